//! Real arithmetic. Even a product with 1 may flush a denormal, so few rules are exact.

use crate::{
    ir::{MathFn, Op, Type, Value},
    middle::rewrite::Builder,
};

pub fn simplify(b: &mut Builder, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
    let inner = b.function.producer(args[0]).filter(|inner| inner.ty == ty);
    match (op, inner.map(|inner| (inner.op, inner.args.first().copied()))) {
        (Op::Neg, Some((Op::Neg, x))) => x,
        (Op::Abs, Some((Op::Neg | Op::Abs, Some(x)))) => Some(b.op(op, ty, &[x])),
        (Op::Round(_), Some((Op::Round(_), _))) => Some(args[0]),
        (Op::Div, _) => divide(b, ty, args[0], args[1]),
        _ => None,
    }
}

/// Only doubles are divided exactly: the other types multiply by the reciprocal in any case.
fn divide(b: &mut Builder, ty: Type, x: Value, y: Value) -> Option<Value> {
    let reciprocal = Op::Math(MathFn::Rcp);
    if ty == Type::F32 && b.constant_of(x) == Some(ty.real_bits(1.0)) {
        return Some(b.op(reciprocal, ty, &[y]));
    }
    let divisor = ty.real(b.constant_of(y)?);
    let is_power_of_two = divisor.is_normal() && divisor.to_bits() << 12 == 0;
    (ty != Type::F64 || is_power_of_two).then(|| {
        let factor = b.op(reciprocal, ty, &[y]);
        b.op(Op::Mul, ty, &[x, factor])
    })
}
