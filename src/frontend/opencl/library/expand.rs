//! Expands a definition into instructions, working out its types as it goes.

use smallvec::{SmallVec, smallvec};

use super::{
    Expansion, Lanes, entries,
    notation::{Definition, Expression, Literal, Statement},
};
use crate::{
    frontend::opencl::builder::Builder,
    ir::{self, Op, Type, Values, Width},
    support::real::Real,
};

pub const MISMATCH: &str = "it does not take these types";

#[derive(Clone)]
pub enum Item {
    Literal(Literal),
    Lanes(Lanes),
}

impl Item {
    pub fn ty(&self) -> Type {
        match self {
            Self::Literal(literal) => literal.ty,
            Self::Lanes(lanes) => lanes.ty,
        }
    }

    pub fn lanes(&self) -> Expansion<&Lanes> {
        match self {
            Self::Literal(_) => Err(MISMATCH),
            Self::Lanes(lanes) => Ok(lanes),
        }
    }

    fn count(&self) -> usize {
        self.lanes().map_or(1, |lanes| lanes.values.len())
    }
}

pub type Items = SmallVec<[Item; 2]>;
type Scope = Vec<(&'static str, Item)>;

pub struct Expander<'a, 't> {
    pub builder: &'a mut Builder<'t>,
}

impl Expander<'_, '_> {
    /// What has no definition for halves is worked out in floats.
    pub fn call_from_kernel(&mut self, name: &str, args: &[Lanes]) -> Expansion<Vec<Lanes>> {
        let mut args: Items = args.iter().cloned().map(Item::Lanes).collect();
        let widens = find(name, &args).is_err() && args.iter().any(|arg| arg.ty() == Type::F16);
        for arg in args.iter_mut().filter(|arg| widens && arg.ty() == Type::F16) {
            *arg = Item::Lanes(self.convert(arg, Type::F32));
        }
        let mut results = Vec::new();
        for result in self.call(name, &args)? {
            let ty = result.lanes()?.ty;
            results.push(
                self.convert(&result, if widens && ty == Type::F32 { Type::F16 } else { ty }),
            );
        }
        Ok(results)
    }

    pub fn call(&mut self, name: &str, args: &[Item]) -> Expansion<Items> {
        let definition = find(name, args)?;
        let count = lane_count(args);
        if definition.takes_vectors || count == 1 {
            return self.expand(definition, args.iter().cloned().collect());
        }
        let mut gathered: SmallVec<[Lanes; 2]> = SmallVec::new();
        for index in 0..count {
            let lane = |arg: &Item| match arg {
                Item::Lanes(lanes) => Item::Lanes(Lanes::scalar(lanes.ty, lanes.lane(index))),
                literal => literal.clone(),
            };
            let results = self.expand(definition, args.iter().map(lane).collect())?;
            for (position, result) in results.iter().enumerate() {
                match gathered.get_mut(position) {
                    Some(lanes) => lanes.values.push(result.lanes()?.lane(0)),
                    None => gathered.push(result.lanes()?.clone()),
                }
            }
        }
        Ok(gathered.into_iter().map(Item::Lanes).collect())
    }

    fn expand(&mut self, definition: &Definition, args: Items) -> Expansion<Items> {
        let names = definition.parameters.iter().map(|parameter| parameter.name);
        let mut scope: Scope = names.zip(args).collect();
        self.run(&definition.statements, &mut scope)?;
        self.evaluate_all(&definition.results, &scope)
    }

    fn run(&mut self, statements: &[Statement], scope: &mut Scope) -> Expansion<()> {
        for statement in statements {
            match statement {
                Statement::Assign(names, expressions) => {
                    for (&name, item) in names.iter().zip(self.evaluate_all(expressions, scope)?) {
                        match scope.iter_mut().find(|entry| entry.0 == name) {
                            Some(entry) => entry.1 = item,
                            None => scope.push((name, item)),
                        }
                    }
                }
                Statement::If(condition, then, otherwise) => {
                    self.run_if(condition, [then, otherwise], scope)?;
                }
                Statement::While(condition, body) => {
                    let entering = scalars(scope)?;
                    let params = self.builder.pass_to_new_block(&entering);
                    let header = self.builder.block;
                    rebind(scope, &params);
                    let exit = self.branch(condition, scope)?;
                    let mut inner = scope.clone();
                    self.run(body, &mut inner)?;
                    self.rejoin(header, &inner[..scope.len()])?;
                    self.builder.block = exit;
                }
            }
        }
        Ok(())
    }

    /// Names that are first set in an arm end with it.
    fn run_if(
        &mut self,
        condition: &Expression,
        [then, otherwise]: [&[Statement]; 2],
        scope: &mut Scope,
    ) -> Expansion<()> {
        let other_block = self.branch(condition, scope)?;
        let join = self.builder.block_taking(&scalars(scope)?);
        for (statements, block) in [(then, self.builder.block), (otherwise, other_block)] {
            let mut inner = scope.clone();
            self.builder.block = block;
            self.run(statements, &mut inner)?;
            self.rejoin(join, &inner[..scope.len()])?;
        }
        rebind(scope, &self.builder.enter(join));
        Ok(())
    }

    fn branch(&mut self, condition: &Expression, scope: &Scope) -> Expansion<ir::BlockId> {
        let condition = self.evaluate(condition, scope)?;
        let condition = self.fit(&condition, Type::Bool)?.lane(0);
        Ok(self.builder.branch(condition))
    }

    /// Every name passes through a parameter. The optimiser drops those that never change.
    fn rejoin(&mut self, block: ir::BlockId, scope: &[(&'static str, Item)]) -> Expansion<()> {
        let values = scalars(scope)?;
        let function = &self.builder.function;
        let width = |&value: &ir::Value| function.width(value);
        if !values.iter().map(width).eq(function.blocks[block].params.iter().map(width)) {
            return Err(MISMATCH);
        }
        self.builder.jump(block, &values);
        Ok(())
    }

    /// A call that stands alone gives all its results, and any other only its first.
    fn evaluate_all(&mut self, expressions: &[Expression], scope: &Scope) -> Expansion<Items> {
        match expressions {
            [Expression::Call(name, args)] => self.evaluate_call(name, args, scope),
            _ => self.evaluate_each(expressions, scope),
        }
    }

    fn evaluate_each(&mut self, expressions: &[Expression], scope: &Scope) -> Expansion<Items> {
        expressions.iter().map(|expression| self.evaluate(expression, scope)).collect()
    }

    fn evaluate_call(
        &mut self,
        name: &str,
        args: &[Expression],
        scope: &Scope,
    ) -> Expansion<Items> {
        if let ("@fold", [Expression::Name(function), vector]) = (name, args) {
            let vector = self.evaluate(vector, scope)?;
            let Lanes { ty, values } = vector.lanes()?;
            let mut lanes = values.iter().map(|&value| Item::Lanes(Lanes::scalar(*ty, value)));
            let mut total: Items = lanes.next().into_iter().collect();
            for lane in lanes {
                total.push(lane);
                total = self.call(function, &total)?;
            }
            return Ok(total);
        }
        let args = self.evaluate_each(args, scope)?;
        if let Some(primitive) = name.strip_prefix('@') {
            return Ok(smallvec![self.primitive(primitive, &args)?]);
        }
        match (Type::ALL.iter().find(|ty| ty.name() == name), &args[..]) {
            (Some(&ty), [value]) => Ok(smallvec![Item::Lanes(self.convert(value, ty))]),
            _ => self.call(name, &args),
        }
    }

    fn evaluate(&mut self, expression: &Expression, scope: &Scope) -> Expansion<Item> {
        match expression {
            Expression::Literal(literal) => Ok(Item::Literal(*literal)),
            Expression::Name(name) => match scope.iter().find(|entry| entry.0 == *name) {
                Some(entry) => Ok(entry.1.clone()),
                None => Ok(self.call(name, &[])?.swap_remove(0)),
            },
            Expression::Call(name, args) => {
                Ok(self.evaluate_call(name, args, scope)?.swap_remove(0))
            }
            Expression::Operator(Op::Select, operands) => {
                match self.evaluate(&operands[0], scope)? {
                    Item::Literal(known) => {
                        self.evaluate(&operands[2 - known.bits as usize], scope)
                    }
                    condition => {
                        let mut args = self.evaluate_each(&operands[1..], scope)?;
                        args.insert(0, condition);
                        self.apply(Op::Select, &args)
                    }
                }
            }
            Expression::Operator(op, operands) => {
                let args = self.evaluate_each(operands, scope)?;
                self.apply(*op, &args)
            }
        }
    }

    /// Applies an operation to each lane, in the type of its first operand that has one.
    pub fn apply(&mut self, op: Op, args: &[Item]) -> Expansion<Item> {
        let typed = args.iter().skip(usize::from(op == Op::Select));
        let Some(ty) = typed.filter_map(|arg| arg.lanes().ok()).map(|lanes| lanes.ty).next() else {
            return fold_literals(op, args).map(Item::Literal).ok_or(MISMATCH);
        };
        let op = if op == Op::Shr && ty.is_signed() { Op::Asr } else { op };
        let mut operands: SmallVec<[Lanes; 3]> = SmallVec::new();
        for (position, arg) in args.iter().enumerate() {
            let wanted = match (op, position) {
                (Op::Select, 0) => Type::Bool,
                (Op::Shl | Op::Shr | Op::Asr, 1) if arg.lanes().is_ok() => {
                    arg.ty().width().unsigned()
                }
                (Op::Shuffle | Op::Broadcast, 1..) => Type::U32,
                _ => ty,
            };
            operands.push(self.fit(arg, wanted)?);
        }
        // Gen7 can move a half, but has no arithmetic on one.
        let op_type = if op == Op::Select && ty == Type::F16 { Type::U16 } else { ty };
        if !op.takes(op_type) {
            return Err(MISMATCH);
        }
        let lane = |index| {
            let values: Values = operands.iter().map(|operand| operand.lane(index)).collect();
            self.builder.op(op, op_type, &values)
        };
        let values = (0..lane_count(args)).map(lane).collect();
        let ty = if matches!(op, Op::Compare(_)) { Type::Bool } else { ty };
        Ok(Item::Lanes(Lanes { ty, values }))
    }

    /// Gives a literal the type. Anything else must have it already, but for its sign.
    pub fn fit(&mut self, item: &Item, ty: Type) -> Expansion<Lanes> {
        let given = item.ty();
        match item {
            Item::Literal(_) => Ok(self.convert(item, ty)),
            Item::Lanes(lanes)
                if (given.width(), given.is_float()) == (ty.width(), ty.is_float()) =>
            {
                Ok(lanes.clone())
            }
            Item::Lanes(_) => Err(MISMATCH),
        }
    }

    pub fn convert(&mut self, item: &Item, ty: Type) -> Lanes {
        match item {
            Item::Literal(literal) => {
                Lanes::scalar(ty, self.builder.constant(literal.bits_as(ty), ty.width()))
            }
            Item::Lanes(Lanes { ty: from, values }) => {
                let values = values.iter().map(|&value| self.builder.convert(value, *from, ty));
                Lanes { ty, values: values.collect() }
            }
        }
    }
}

/// The first definition of the name that takes these arguments.
fn find(name: &str, args: &[Item]) -> Expansion<&'static Definition> {
    for entry in entries(name) {
        let definition = entry.definition()?;
        let suits = definition.parameters.iter().zip(args).all(|(parameter, arg)| {
            parameter.types.is_empty()
                || arg.lanes().is_ok_and(|lanes| parameter.types.contains(&lanes.ty))
        });
        if suits && definition.parameters.len() == args.len() {
            return Ok(definition);
        }
    }
    Err(MISMATCH)
}

impl Literal {
    fn bits_as(self, ty: Type) -> u64 {
        match (self.ty.is_float(), ty.is_float()) {
            (true, true) => ty.real_bits(f64::from_bits(self.bits)),
            (false, true) => ty.real_bits(self.bits as i64 as f64),
            (true, false) => f64::from_bits(self.bits) as i64 as u64,
            (false, false) => self.bits,
        }
    }
}

fn fold_literals(op: Op, args: &[Item]) -> Option<Literal> {
    let ty = args.iter().map(Item::ty).max()?;
    let bits = |arg: &Item| match arg {
        Item::Literal(literal) => Some(literal.bits_as(ty)),
        Item::Lanes(_) => None,
    };
    let bits: Vec<_> = args.iter().map(bits).collect::<Option<_>>()?;
    let bits = ir::evaluate(op, ty, &bits, Real::F32)?;
    let is_bool = matches!(op, Op::Compare(_)) || ty.width() == Width::Bool;
    Some(Literal { ty: if is_bool { Type::Bool } else { ty }, bits })
}

fn lane_count(args: &[Item]) -> usize {
    args.iter().map(Item::count).max().unwrap_or(1)
}

/// The values of the names that have a type. A literal cannot change under a branch or a loop.
fn scalars(scope: &[(&'static str, Item)]) -> Expansion<Values> {
    let typed = scope.iter().filter_map(|entry| entry.1.lanes().ok());
    typed
        .map(|lanes| if let [value] = lanes.values[..] { Ok(value) } else { Err(MISMATCH) })
        .collect()
}

fn rebind(scope: &mut Scope, values: &[ir::Value]) {
    let mut values = values.iter();
    for (_, item) in scope {
        if let Item::Lanes(lanes) = item {
            lanes.values = values.next().into_iter().copied().collect();
        }
    }
}
