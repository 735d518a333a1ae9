//! Operands, and the instructions that are neither calls nor control flow.

use super::{Pointer, Translator, container, integer::Piece};
use crate::{
    frontend::llvm::{
        library::Lanes,
        syntax::{Cast, Opcode, Operand, Operation, Reading, Shape, Term, Test, TypeId},
    },
    ir::{Comparison, Op, Type, Value, Values, Width},
    support::{diagnostic::Result, limits::Limit},
};

/// The steps that an operation counts for when it is expanded from the library's text.
const LIBRARY_WEIGHT: usize = 4;

type Operands = smallvec::SmallVec<[Values; 3]>;

impl Translator<'_> {
    /// `undef` and `poison` are zero, since code may store them or mask them out.
    pub fn value(&mut self, operand: &Operand<'_>) -> Result<Values> {
        let Operand { ty, ref term, span } = *operand;
        Limit::Scalars.check(self.types[ty].leaves.into(), span)?;
        self.spend(self.types[ty].leaves.max(1) as usize)?;
        Ok(match term {
            Term::Local(local) => self.local(*local, operand)?,
            Term::Global(name) => self.global(name, span)?.leaves(),
            Term::Number(number) => {
                let (bits, mut limbs) = (self.types.lane_bits(ty), Values::new());
                for low in (0..bits).step_by(64) {
                    let size = (bits - low).min(64);
                    let limb = (number >> low.min(127)) as u64 & u64::MAX >> (64 - size);
                    limbs.push(self.builder.constant(limb, container(size)));
                }
                limbs
            }
            Term::Zero | Term::Undefined => self.zero(ty),
            Term::Members(members) => self.values(members)?.into_iter().flatten().collect(),
            Term::Splat(lane) => {
                let lane = self.value(lane)?;
                lane.iter().copied().cycle().take(self.types[ty].leaves as usize).collect()
            }
            Term::Bytes(bytes) => {
                bytes.iter().map(|&byte| self.builder.constant(byte.into(), Width::Byte)).collect()
            }
            Term::Expression(operation) => self.operation(operation)?,
        })
    }

    pub(super) fn values(&mut self, operands: &[Operand<'_>]) -> Result<Operands> {
        operands.iter().map(|operand| self.value(operand)).collect()
    }

    /// On an edge, an undefined value needs no copy.
    pub(super) fn incoming_value(&mut self, operand: &Operand<'_>) -> Result<Values> {
        let mut leaves = self.value(operand)?;
        if matches!(operand.term, Term::Undefined) {
            let function = &mut self.builder.function;
            leaves.iter_mut().for_each(|leaf| *leaf = function.undefined(function.width(*leaf)));
        }
        Ok(leaves)
    }

    pub fn zero(&mut self, ty: TypeId) -> Values {
        let mut leaves = Values::new();
        for (_, scalar) in self.types.scalars(ty) {
            if self.types.space(scalar).is_some() {
                leaves.extend(self.null().leaves());
                continue;
            }
            for bits in self.types.leaf_bits(scalar) {
                leaves.push(self.builder.constant(0, container(bits)));
            }
        }
        leaves
    }

    pub(super) fn operation(&mut self, operation: &Operation<'_>) -> Result<Values> {
        let Operation { opcode, ty, ref operands } = *operation;
        match opcode {
            Opcode::Load(access) => {
                let pointer = self.pointer(&operands[0])?;
                return self.load(pointer, ty, access);
            }
            Opcode::Store(access) => {
                let (leaves, pointer) = (self.value(&operands[0])?, self.pointer(&operands[1])?);
                self.store(pointer, operands[0].ty, &leaves, access)?;
                return Ok(Values::new());
            }
            Opcode::AtomicLoad(_) | Opcode::Atomic(..) => {
                return self.atomic_instruction(operation);
            }
            Opcode::Fence => {
                self.fence_if(true);
                return Ok(Values::new());
            }
            _ => {}
        }
        let mut values = self.values(operands)?;
        let (first, size) = (operands[0].ty, self.types[ty].leaves as usize);
        Ok(match opcode {
            Opcode::Cast(Cast::Bits) if self.types.lane_bits(ty) != self.types.lane_bits(first) => {
                self.repack(&self.pieces(first, &values[0]), 0, &self.types.leaf_bits(ty))
            }
            Opcode::Cast(Cast::Bits) | Opcode::Freeze => values.swap_remove(0),
            Opcode::ExtractValue(leaf) => Values::from_slice(&values[0][leaf as usize..][..size]),
            Opcode::InsertValue(leaf) => {
                let member = values.swap_remove(1);
                values[0][leaf as usize..][..member.len()].copy_from_slice(&member);
                values.swap_remove(0)
            }
            Opcode::ExtractElement | Opcode::InsertElement | Opcode::Shuffle => {
                self.rearrange(operation, values)?
            }
            _ => {
                let mut leaves = Values::new();
                for index in 0..self.types.lanes(ty).0 {
                    let lane = |(operand, leaves): (&Operand<'_>, &'_ Values)| -> Values {
                        let (count, _) = self.types.lanes(operand.ty);
                        let size = leaves.len() / count;
                        Values::from_slice(&leaves[index % count * size..][..size])
                    };
                    let lanes: Operands = operands.iter().zip(&values).map(lane).collect();
                    leaves.extend(self.lane(operation, &lanes)?);
                    self.spend(lanes.len())?;
                }
                leaves
            }
        })
    }

    fn rearrange(&mut self, operation: &Operation<'_>, mut values: Operands) -> Result<Values> {
        let Operation { opcode, ref operands, .. } = *operation;
        let (count, lane) = self.types.lanes(operands[0].ty);
        let size = self.types[lane].leaves as usize;
        if let Opcode::Shuffle = opcode {
            let mut leaves = Values::new();
            for &index in &values[2] {
                let index = self.builder.known(index).map(|index| index as usize);
                let index = index.filter(|&index| index < 2 * count).ok_or_else(|| {
                    self.builder.error("a shuffle's mask must be constant, and name only its lanes")
                })?;
                leaves.extend_from_slice(&values[index / count][index % count * size..][..size]);
            }
            return Ok(leaves);
        }
        let last = operands.len() - 1;
        let index = self.dword_of(&values[last], operands[last].ty, false);
        let mut vector = std::mem::take(&mut values[0]);
        let inserts = matches!(opcode, Opcode::InsertElement);
        let mut other = Values::from_slice(if inserts { &values[1] } else { &vector[..size] });
        for (position, own) in (0..).zip(vector.chunks_mut(size)) {
            let is_chosen = self.builder.equals(index, position);
            if inserts {
                let chosen = self.choose(is_chosen, lane, &other, own);
                own.copy_from_slice(&chosen);
            } else {
                other = self.choose(is_chosen, lane, own, &other);
            }
        }
        Ok(if inserts { vector } else { other })
    }

    fn choose(&mut self, condition: Value, ty: TypeId, a: &[Value], b: &[Value]) -> Values {
        if let Some(known) = self.builder.known(condition) {
            return Values::from_slice(if known == 1 { a } else { b });
        }
        let mut leaves = Values::new();
        for (_, scalar) in self.types.scalars(ty) {
            let (a, b) = (&a[leaves.len()..], &b[leaves.len()..]);
            match self.types[scalar].shape {
                Shape::Pointer(_) => {
                    leaves.extend(
                        self.select_pointer(condition, Pointer::of(a), Pointer::of(b)).leaves(),
                    );
                }
                Shape::Real(real @ (Type::F32 | Type::F64)) => {
                    leaves.push(self.builder.op(Op::Select, real, &[condition, a[0], b[0]]));
                }
                _ => {
                    let limbs = a.iter().zip(b).take(self.types[scalar].leaves as usize);
                    leaves.extend(limbs.map(|(&a, &b)| self.builder.select(condition, a, b)));
                }
            }
        }
        leaves
    }

    /// One lane of an operation that treats each alike.
    fn lane(&mut self, operation: &Operation<'_>, args: &[Values]) -> Result<Values> {
        let Operation { opcode, ref operands, .. } = *operation;
        let [to, from] = [operation.ty, operands[0].ty].map(|ty| self.types.lanes(ty).1);
        let (a, b) = (&args[0][..], &args[args.len() - 1][..]);
        let value = match (opcode, &self.types[from].shape) {
            (Opcode::Select, _) => return Ok(self.choose(a[0], to, &args[1], b)),
            (Opcode::Address(stepped), _) => {
                let indices = operands.iter().zip(args).skip(1);
                let index = |(operand, limbs): (&Operand<'_>, &Values)| {
                    self.dword_of(limbs, operand.ty, true)
                };
                let indices: Values = indices.map(index).collect();
                return Ok(self.address(Pointer::of(a), stepped, &indices)?.leaves());
            }
            (Opcode::Cast(cast), _) => return self.cast(cast, a, from, to),
            (Opcode::Compare { test, reading, negated }, _) => {
                let holds = self.compare(test, reading, from, [a, b]);
                if negated { self.builder.not(holds) } else { holds }
            }
            (Opcode::Arithmetic(Op::Rem, _), &Shape::Real(ty)) => {
                self.computed("fmod", ty, a[0], b[0])?
            }
            (Opcode::Arithmetic(Op::Neg, _), &Shape::Real(ty)) => self.builder.op(Op::Neg, ty, a),
            (Opcode::Arithmetic(op, _), &Shape::Real(ty)) => self.builder.op(op, ty, &[a[0], b[0]]),
            (Opcode::Arithmetic(op, reading), _) => {
                return self.integer_operation(op, reading == Reading::Signed, from, [a, b]);
            }
            (Opcode::StrictDivide, &Shape::Real(ty)) => self.divide(ty, a[0], b[0])?,
            _ => unreachable!("the parser has checked the types, and the caller takes the rest"),
        };
        Ok(Values::from_slice(&[value]))
    }

    /// The plain division goes wrong only where the divisor's reciprocal is flushed to zero.
    fn divide(&mut self, ty: Type, a: Value, b: Value) -> Result<Value> {
        let is_below = |value, limit| {
            self.builder.known(value).is_some_and(|bits| ty.real(bits).abs() <= limit)
        };
        if ty == Type::F32 && (is_below(a, 1.0) || is_below(b, 1e37)) {
            return Ok(self.builder.op(Op::Div, ty, &[a, b]));
        }
        self.computed("divide", ty, a, b)
    }

    pub fn call_library(&mut self, name: &str, args: &[Lanes]) -> Result<Vec<Lanes>> {
        if args.iter().any(|arg| arg.values.len() > 16) && !name.starts_with("llvm.") {
            return Err(self.builder.error("a built-in takes vectors of at most 16 lanes"));
        }
        let results = self.shared.library.call(&mut self.builder, name, args);
        self.builder.operations *= LIBRARY_WEIGHT;
        self.spend(0)?;
        results.map_err(|why| self.builder.error(format!("{name:?} cannot be called so: {why}")))
    }

    /// Calls a function of the library on two scalars.
    pub fn computed(&mut self, name: &str, ty: Type, a: Value, b: Value) -> Result<Value> {
        let args = [a, b].map(|value| Lanes::scalar(ty, value));
        Ok(self.call_library(name, &args)?[0].lane(0))
    }

    fn compare(
        &mut self,
        test: Test,
        reading: Reading,
        ty: TypeId,
        [a, b]: [&[Value]; 2],
    ) -> Value {
        let real = match (test, &self.types[ty].shape) {
            (_, &Shape::Real(real)) => real,
            (Test::Plain(test), &Shape::Pointer(space)) => {
                let [a, b] = [a, b].map(|leaves| self.pointer_in(space, leaves));
                return self.compare_pointers(test, a, b);
            }
            (Test::Plain(test), _) => {
                return self.compare_integers(test, reading == Reading::Signed, ty, [a, b]);
            }
            _ => unreachable!("only reals have the other tests"),
        };
        let (builder, a, b) = (&mut self.builder, a[0], b[0]);
        let mut compare = |test, a, b| builder.op(Op::Compare(test), real, &[a, b]);
        let (op, first, second) = match test {
            Test::Plain(test) => return compare(test, a, b),
            Test::Never => return builder.constant(0, Width::Bool),
            Test::Apart => (Op::Or, compare(Comparison::Lt, a, b), compare(Comparison::Gt, a, b)),
            Test::Ordered => {
                (Op::And, compare(Comparison::Eq, a, a), compare(Comparison::Eq, b, b))
            }
        };
        builder.binary(op, first, second)
    }

    fn cast(&mut self, cast: Cast, leaves: &[Value], from: TypeId, to: TypeId) -> Result<Values> {
        let (from_bits, to_bits) = (self.types.lane_bits(from), self.types.lane_bits(to));
        let is_signed = |reading| reading == Reading::Signed;
        let value = match (cast, &self.types[from].shape, &self.types[to].shape) {
            (Cast::PointerToInteger, ..) => {
                let pointer = Pointer::of(leaves);
                let whole =
                    Piece { value: self.encode(pointer), bits: self.pointer_width().bits() };
                return Ok(self.repack(&[whole], 0, &self.types.leaf_bits(to)));
            }
            (_, &Shape::Pointer(space), _) => return Ok(self.pointer_in(space, leaves).leaves()),
            (Cast::IntegerToPointer, ..) => {
                let bits = self.builder.resize(leaves[0], self.pointer_width());
                return Ok(self.decode(bits).leaves());
            }
            (_, &Shape::Real(from), &Shape::Real(to)) => self.builder.convert(leaves[0], from, to),
            (Cast::Number(_, reading), &Shape::Real(from), _) if to_bits <= 64 => {
                let width = container(to_bits.max(8));
                let ty = if is_signed(reading) { width.signed() } else { width.unsigned() };
                let whole = self.builder.convert(leaves[0], from, ty);
                self.narrow(whole, to_bits)
            }
            (Cast::Number(Reading::Unsigned, _), _, &Shape::Real(to)) if from_bits == 1 => {
                self.builder.convert(leaves[0], Type::Bool, to)
            }
            (Cast::Number(reading, _), _, &Shape::Real(to)) if from_bits <= 64 => {
                let (whole, ty) = self.widen(leaves[0], from_bits, is_signed(reading));
                self.builder.convert(whole, ty, to)
            }
            (Cast::Number(reading, _), Shape::Integer(_), Shape::Integer(_)) => {
                return Ok(self.resize_integer(leaves, from, to, is_signed(reading)));
            }
            _ => {
                return Err(self
                    .builder
                    .error("only integers of up to 64 bits convert to and from reals"));
            }
        };
        Ok(Values::from_slice(&[value]))
    }
}
