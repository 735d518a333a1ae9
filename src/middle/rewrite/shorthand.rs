//! Short ways to make integer instructions, and to ask what made a value.

use std::mem::discriminant;

use super::Builder;
use crate::ir::{Comparison, Def, Inst, Op, Type, Value, Width};

/// A value, or a number that becomes a constant of the width that its place needs.
#[derive(Clone, Copy)]
pub enum Operand {
    Value(Value),
    Bits(u64),
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl From<u64> for Operand {
    fn from(bits: u64) -> Self {
        Self::Bits(bits)
    }
}

macro_rules! binary_operations {
    ($($name:ident => $op:ident, $sign:ident;)*) => {$(
        pub fn $name(&mut self, left: Value, right: impl Into<Operand>) -> Value {
            self.apply(Op::$op, self.width(left).$sign(), left, right.into())
        }
    )*};
}

impl Builder<'_> {
    binary_operations! {
        add => Add, signed;
        sub => Sub, signed;
        mul => Mul, signed;
        and => And, unsigned;
        or => Or, unsigned;
        xor => Xor, unsigned;
        shl => Shl, unsigned;
        shr => Shr, unsigned;
        asr => Asr, signed;
    }

    pub fn width(&self, value: Value) -> Width {
        self.function.width(value)
    }

    pub fn constant(&mut self, bits: u64, width: Width) -> Value {
        self.function.constant(bits, width)
    }

    pub fn real(&mut self, number: f64, ty: Type) -> Value {
        self.constant(ty.real_bits(number), ty.width())
    }

    fn operand(&mut self, operand: Operand, width: Width) -> Value {
        match operand {
            Operand::Value(value) => value,
            Operand::Bits(bits) => self.constant(bits, width),
        }
    }

    pub fn apply(&mut self, op: Op, ty: Type, left: Value, right: Operand) -> Value {
        let is_shift = matches!(op, Op::Shl | Op::Shr | Op::Asr);
        let right = self.operand(right, if is_shift { Width::Dword } else { ty.width() });
        self.op(op, ty, &[left, right])
    }

    pub fn compare(
        &mut self,
        comparison: Comparison,
        ty: Type,
        left: Value,
        right: impl Into<Operand>,
    ) -> Value {
        self.apply(Op::Compare(comparison), ty, left, right.into())
    }

    pub fn neg(&mut self, value: Value) -> Value {
        self.op(Op::Neg, self.width(value).signed(), &[value])
    }

    pub fn not(&mut self, value: Value) -> Value {
        self.op(Op::Not, self.width(value).unsigned(), &[value])
    }

    pub fn select(&mut self, condition: Value, yes: impl Into<Operand>, no: Value) -> Value {
        let yes = self.operand(yes.into(), self.width(no));
        self.op(Op::Select, self.width(no).unsigned(), &[condition, yes, no])
    }

    pub fn convert(&mut self, value: Value, from: Type, to: Type) -> Value {
        self.op(Op::Convert { from, saturate: false }, to, &[value])
    }

    /// Extends or truncates.
    pub fn resize(&mut self, value: Value, signed: bool, to: Width) -> Value {
        self.convert(value, self.width(value).integer(signed), to.integer(signed))
    }

    pub fn extract(&mut self, value: Value, part: u32, width: Width) -> Value {
        self.op(Op::Extract(part as u8), width.unsigned(), &[value])
    }

    /// The low and the high dword of a qword.
    pub fn halves(&mut self, value: Value) -> [Value; 2] {
        [0, 1].map(|part| self.extract(value, part, Width::Dword))
    }

    pub fn pair(&mut self, halves: [Value; 2]) -> Value {
        self.op(Op::Concat, Type::U64, &halves)
    }

    pub fn constant_of(&self, value: Value) -> Option<u64> {
        self.function.as_constant(value)
    }

    pub fn is_undefined(&self, value: Value) -> bool {
        self.function.values[value].def == Def::Undefined
    }

    /// The producer of `value`, if it is `op`, which has no fields, and does no real arithmetic.
    #[inline]
    fn made_by(&self, value: Value, op: Op) -> Option<&Inst> {
        let inst = self.function.producer(value)?;
        (discriminant(&inst.op) == discriminant(&op)
            && (!inst.ty.is_float() || matches!(op, Op::Select)))
        .then_some(inst)
    }

    pub fn unary(&self, value: Value, op: Op) -> Option<Value> {
        self.made_by(value, op).map(|inst| inst.args[0])
    }

    pub fn binary(&self, value: Value, op: Op) -> Option<(Value, Value)> {
        self.made_by(value, op).map(|inst| (inst.args[0], inst.args[1]))
    }

    pub fn with_constant(&self, value: Value, op: Op) -> Option<(Value, u64)> {
        let (left, right) = self.binary(value, op)?;
        Some((left, self.constant_of(right)?))
    }

    /// The other argument, if `value` is the commutative `op` of `known` and something.
    pub fn partner(&self, value: Value, op: Op, known: Value) -> Option<Value> {
        let (left, right) = self.binary(value, op)?;
        (left == known).then_some(right).or((right == known).then_some(left))
    }

    pub fn selection(&self, value: Value) -> Option<[Value; 3]> {
        self.made_by(value, Op::Select).map(|inst| [inst.args[0], inst.args[1], inst.args[2]])
    }

    /// The narrower integer that `value` extends, with its type.
    pub fn extension(&self, value: Value) -> Option<(Value, Type)> {
        let inst = self.function.producer(value)?;
        let Op::Convert { from, saturate: false } = inst.op else { return None };
        (from.is_integer() && inst.ty.is_integer() && from.width() < inst.ty.width())
            .then_some((inst.args[0], from))
    }

    /// The value that `value` is a part of, and the part's offset in bits.
    pub fn extraction(&self, value: Value) -> Option<(Value, u32)> {
        let inst = self.function.producer(value)?;
        let Op::Extract(part) = inst.op else { return None };
        Some((inst.args[0], u32::from(part) * inst.ty.width().bits()))
    }
}
