//! Appends to a function, folding only what the translation itself needs to see as constant.

use smallvec::SmallVec;

use super::types::Types;
use crate::{
    ir::{
        self, BlockId, Comparison, Constant, Def, Edge, Function, Input, InstId, Op, Origin, Space,
        Terminator, Type, Value, Values, Width,
    },
    support::{
        diagnostic::{Diagnostic, Result, Span},
        limits::Limit,
    },
};

pub struct Builder<'a> {
    pub function: Function,
    pub types: &'a Types,
    pub block: BlockId,
    /// The text that new instructions stand for.
    pub span: Span,
    /// The work so far, whether or not it made instructions, that of discarded rounds too.
    pub steps: u64,
    /// The phis and the variables, which count towards the kernel's size as instructions do.
    pub declared: usize,
    /// The instructions before this one set the arguments up, ahead of all other code.
    pub end_of_prologue: InstId,
}

/// A loop over a dword index, whose body is being built.
pub struct Loop {
    pub index: Value,
    header: BlockId,
    exit: BlockId,
}

impl<'a> Builder<'a> {
    pub fn new(function: Function, types: &'a Types, span: Span, steps: u64) -> Self {
        let (block, end_of_prologue) = (Function::ENTRY, InstId::new(0));
        Self { function, types, block, span, steps, declared: 0, end_of_prologue }
    }

    /// Counts work, so that no input takes long.
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps as u64;
        Limit::Instructions.check(self.size() as u64, self.span)?;
        Limit::Translation.check(self.steps, self.span)
    }

    /// The instructions so far. A block's exit counts as one.
    pub fn size(&self) -> usize {
        self.function.insts.len() + self.function.blocks.len() + self.declared
    }

    /// Whether a value is the same, and may be used, anywhere in the kernel.
    pub fn is_invariant(&self, value: Value) -> bool {
        match self.function.values[value].def {
            Def::Const(_) | Def::Input(_) => true,
            Def::Result(inst) => inst < self.end_of_prologue,
            Def::Undefined | Def::Param(_) => false,
        }
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.span, message)
    }

    pub fn constant(&mut self, bits: u64, width: Width) -> Value {
        self.function.constant(bits, width)
    }

    pub fn dword(&mut self, bits: u32) -> Value {
        self.constant(bits.into(), Width::Dword)
    }

    pub fn input(&mut self, input: Input) -> Value {
        self.function.input(input, Width::Dword)
    }

    /// A variable in constant memory never moves, so its address is as good as a number.
    pub fn known(&self, value: Value) -> Option<u64> {
        let Def::Input(Input::Object(index)) = self.function.values[value].def else {
            return self.function.as_constant(value);
        };
        let object = &self.function.signature.objects[index as usize];
        (object.space == Space::Constant).then_some(object.offset.into())
    }

    pub fn unsigned_type(&self, value: Value) -> Type {
        self.function.width(value).unsigned()
    }

    pub fn emit(&mut self, op: Op, ty: Type, args: &[Value], results: usize) -> Values {
        let inst = self.function.add_inst(op, ty, args, results, Origin::at(self.span));
        self.function.blocks[self.block].insts.push(inst);
        self.function.insts[inst].results.clone()
    }

    pub fn op(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        self.steps += 1;
        self.fold(op, ty, args).unwrap_or_else(|| self.emit(op, ty, args, 1)[0])
    }

    fn fold(&mut self, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
        let bits: SmallVec<[u64; 4]> = args.iter().map_while(|&arg| self.known(arg)).collect();
        if bits.len() == args.len() && op.is_pure() {
            let folded = ir::evaluate(op, ty, &bits, self.function.signature.floats())?;
            return Some(self.constant(folded, op.result_width(ty)));
        }
        let (neutral, commutes) = match (op, args) {
            (Op::Select, &[_, a, b]) if a == b => return Some(a),
            (Op::Select, &[_, a, b]) => return bits.first().map(|&c| if c == 1 { a } else { b }),
            _ if ty.is_float() => return None,
            (Op::Convert { from, saturate: false }, &[wide]) if from.is_integer() => {
                return self.before_extension(wide, ty.width());
            }
            (Op::Add | Op::Or | Op::Xor, _) => (0, true),
            (Op::Sub | Op::Shl | Op::Shr | Op::Asr, _) => (0, false),
            (Op::Mul, _) => (1, true),
            (Op::And, _) => (ty.width().mask(), true),
            _ => return None,
        };
        // An address stays in its sum even if it is 0, to say which variable is meant.
        match (self.function.as_constant(args[0]), self.function.as_constant(args[1])) {
            (_, Some(bits)) if bits == neutral => Some(args[0]),
            (Some(bits), _) if bits == neutral && commutes => Some(args[1]),
            (_, Some(0)) if op == Op::And => Some(args[1]),
            (Some(0), _) if op == Op::And => Some(args[0]),
            _ => None,
        }
    }

    fn before_extension(&self, wide: Value, width: Width) -> Option<Value> {
        let inst = self.function.producer(wide)?;
        let Op::Convert { from, saturate: false } = inst.op else { return None };
        let extends = from.is_integer() && inst.ty.is_integer() && inst.ty.width() > width;
        (extends && from.width() == width).then(|| inst.args[0])
    }

    /// An operation on unsigned integers, or on bools.
    pub fn binary(&mut self, op: Op, a: Value, b: Value) -> Value {
        self.op(op, self.unsigned_type(a), &[a, b])
    }

    pub fn with_constant(&mut self, op: Op, a: Value, bits: u64) -> Value {
        let b = self.constant(bits, self.function.width(a));
        self.binary(op, a, b)
    }

    pub fn equals(&mut self, a: Value, bits: u64) -> Value {
        self.with_constant(Op::Compare(Comparison::Eq), a, bits)
    }

    pub fn not(&mut self, a: Value) -> Value {
        self.op(Op::Not, self.unsigned_type(a), &[a])
    }

    pub fn select(&mut self, condition: Value, a: Value, b: Value) -> Value {
        self.op(Op::Select, self.unsigned_type(a), &[condition, a, b])
    }

    /// All ones for a true bool.
    pub fn mask(&mut self, condition: Value, width: Width) -> Value {
        let [ones, zero] = [u64::MAX, 0].map(|bits| self.constant(bits, width));
        self.select(condition, ones, zero)
    }

    /// The choice that a dword counts to, or the first if it counts to none.
    pub fn pick(&mut self, index: Value, choices: &[Value]) -> Value {
        if let Some(index) = self.known(index) {
            return *choices.get(index as usize).unwrap_or(&choices[0]);
        }
        (1..).zip(&choices[1..]).fold(choices[0], |picked, (position, &choice)| {
            let is_chosen = self.equals(index, position);
            self.select(is_chosen, choice, picked)
        })
    }

    /// A true bool becomes 1, and an integer becomes its lowest bit as a bool.
    pub fn convert(&mut self, value: Value, from: Type, to: Type) -> Value {
        if from == to || from.is_integer() && to.is_integer() && from.width() == to.width() {
            value
        } else if from == Type::Bool {
            let one = if to.is_float() { to.real_bits(1.0) } else { 1 };
            let [one, zero] = [one, 0].map(|bits| self.constant(bits, to.width()));
            self.select(value, one, zero)
        } else if to == Type::Bool {
            let lowest = self.with_constant(Op::And, value, 1);
            self.with_constant(Op::Compare(Comparison::Ne), lowest, 0)
        } else {
            self.op(Op::Convert { from, saturate: false }, to, &[value])
        }
    }

    /// Truncates, or extends with zeros.
    pub fn resize(&mut self, value: Value, width: Width) -> Value {
        self.convert(value, self.unsigned_type(value), width.unsigned())
    }

    /// Ends the current block.
    pub fn close(&mut self, terminator: Terminator) {
        let block = &mut self.function.blocks[self.block];
        (block.terminator, block.origin) = (terminator, Origin::at(self.span));
    }

    pub fn jump(&mut self, to: BlockId, args: &[Value]) {
        self.close(Terminator::Jump(Edge { to, args: Values::from_slice(args) }));
    }

    /// Goes on where the condition is true, and gives the block for where it is false.
    pub fn branch(&mut self, condition: Value) -> BlockId {
        let targets = [(); 2].map(|()| self.function.add_block());
        self.close(Terminator::Branch(condition, targets.map(Edge::to)));
        self.block = targets[0];
        targets[1]
    }

    /// Ends the arm that [`Self::branch`] opened, and goes on where the other lanes went.
    pub fn end_branch(&mut self, otherwise: BlockId) {
        self.jump(otherwise, &[]);
        self.block = otherwise;
    }

    /// A new block, with a parameter as wide as each of the values.
    pub fn block_taking(&mut self, values: &[Value]) -> BlockId {
        let block = self.function.add_block();
        for &value in values {
            self.function.add_param(block, self.function.width(value));
        }
        block
    }

    /// Goes on in a block, and gives its parameters.
    pub fn enter(&mut self, block: BlockId) -> Values {
        self.block = block;
        self.function.blocks[block].params.clone()
    }

    /// Jumps to a new block that others may jump to as well, and gives the values as it has them.
    pub fn pass_to_new_block(&mut self, values: &[Value]) -> Values {
        let block = self.block_taking(values);
        self.jump(block, values);
        self.enter(block)
    }

    /// Opens a loop from `start` up to, but not at, `end`.
    pub fn open_loop(&mut self, start: Value, end: Value) -> Loop {
        let index = self.pass_to_new_block(&[start])[0];
        let header = self.block;
        let goes_on = self.binary(Op::Compare(Comparison::Lt), index, end);
        Loop { index, header, exit: self.branch(goes_on) }
    }

    pub fn close_loop(&mut self, Loop { index, header, exit }: Loop, step: Value) {
        let next = self.binary(Op::Add, index, step);
        self.jump(header, &[next]);
        self.block = exit;
    }

    /// Puts data in constant memory unless it is there already, and gives its offset.
    pub fn intern_constant(&mut self, name: &str, data: Vec<u8>, align: u32) -> Result<u32> {
        let constants = &self.function.signature.constants;
        self.steps += constants.len() as u64 / 16;
        let placed = constants.iter().rposition(|each| each.name == name && each.data == data);
        let entry = placed.map_or_else(|| self.add_constant(name, data.len() as u32, align), Ok)?;
        let constant = &mut self.function.signature.constants[entry];
        constant.data = data;
        Ok(constant.offset)
    }

    /// Makes room in constant memory, and gives the index of the entry in the signature.
    pub fn add_constant(&mut self, name: &str, size: u32, align: u32) -> Result<usize> {
        let constants = &mut self.function.signature.constants;
        let end =
            constants.last().map_or(0, |last| u64::from(last.offset) + last.data.len() as u64);
        let offset = end.next_multiple_of(align.max(4).into());
        Limit::Constants.check(offset + u64::from(size), self.span)?;
        let data = vec![0; size as usize];
        constants.push(Constant { name: name.into(), offset: offset as u32, data });
        Ok(constants.len() - 1)
    }
}
