//! Division of integers up to a dword, on a target whose math unit has none.
//!
//! A float reciprocal that errs low by less than 2⁻¹⁹ gives an estimate that never overshoots. A
//! second estimate divides what the first has left, after which at most one divisor is left over.

use crate::{
    ir::{Comparison, MathFn, Op, Rewrite, Type, Value, Width},
    middle::rewrite::Builder,
};

/// The reciprocal of a float, made smaller by more than all the roundings of an estimate can add.
pub fn low_reciprocal(b: &mut Builder, divisor: Value) -> Value {
    let reciprocal = b.op(Op::Math(MathFn::Rcp), Type::F32, &[divisor]);
    let margin = b.real(1.0 - 1.0 / f64::from(1 << 20), Type::F32);
    b.op(Op::Mul, Type::F32, &[reciprocal, margin])
}

pub fn lower(b: &mut Builder, op: Op, ty: Type, x: Value, y: Value) -> Value {
    b.explain(Rewrite::FloatDivision);
    let [x, y] = [x, y].map(|value| b.resize(value, ty.is_signed(), Width::Dword));
    let is_signed = ty.is_signed() && [x, y].iter().any(|&value| !b.known_bits(value).is_natural());
    let [mut remainder, divisor] =
        [x, y].map(|value| if is_signed { b.op(Op::Abs, Type::S32, &[value]) } else { value });
    let float = b.convert(divisor, Type::U32, Type::F32);
    let (reciprocal, mut quotient) = (low_reciprocal(b, float), b.constant(0, Width::Dword));
    let is_short = ty.width() < Width::Dword || b.known_bits(remainder).fits(Type::U16);
    for digits in [Width::Dword, Width::Word].into_iter().skip(is_short.into()) {
        let left = b.convert(remainder, Type::U32, Type::F32);
        let estimate = b.op(Op::Mul, Type::F32, &[left, reciprocal]);
        let estimate = b.convert(estimate, Type::F32, Type::U32);
        let factor = b.resize(estimate, false, digits);
        let factor = b.resize(factor, false, Width::Dword);
        let taken = b.mul(divisor, factor);
        (quotient, remainder) = (b.add(quotient, estimate), b.sub(remainder, taken));
    }
    let mut result = if op == Op::Div {
        let (is_left, more) =
            (b.compare(Comparison::Ge, Type::U32, remainder, divisor), b.add(quotient, 1));
        b.select(is_left, more, quotient)
    } else {
        let less = b.sub(remainder, divisor);
        b.op(Op::Min, Type::U32, &[remainder, less])
    };
    if is_signed {
        let sign = if op == Op::Div { b.xor(x, y) } else { x };
        let (is_negative, negated) = (b.compare(Comparison::Lt, Type::S32, sign, 0), b.neg(result));
        result = b.select(is_negative, negated, result);
    }
    b.resize(result, false, ty.width())
}
