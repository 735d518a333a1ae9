//! Integer sums, products, quotients and extremes.

use crate::{
    ir::{Op, Rewrite, Type, Value},
    middle::rewrite::Builder,
};

pub fn add(b: &mut Builder, x: Value, y: Value) -> Option<Value> {
    if let Some(constant) = b.constant_of(y) {
        if constant == 0 {
            return Some(x);
        }
        if let Some((inner, first)) = b.with_constant(x, Op::Add) {
            return Some(b.add(inner, first.wrapping_add(constant)));
        }
        let (minuend, subtrahend) = match b.binary(x, Op::Sub) {
            Some((minuend, subtrahend)) => (b.constant_of(minuend)?, subtrahend),
            None => (u64::MAX, b.unary(x, Op::Not)?),
        };
        let minuend = b.constant(minuend.wrapping_add(constant), b.width(x));
        return Some(b.sub(minuend, subtrahend));
    }
    [(x, y), (y, x)].into_iter().find_map(|(x, y)| match b.binary(y, Op::Sub) {
        Some((minuend, subtrahend)) => (subtrahend == x).then_some(minuend),
        None => b.unary(y, Op::Neg).map(|negated| b.sub(x, negated)),
    })
}

pub fn sub(b: &mut Builder, x: Value, y: Value) -> Option<Value> {
    if x == y {
        return Some(b.constant(0, b.width(x)));
    }
    if let Some(constant) = b.constant_of(y) {
        return Some(b.add(x, constant.wrapping_neg()));
    }
    if let Some(rest) = b.partner(x, Op::Add, y) {
        return Some(rest);
    }
    if let Some(rest) = b.partner(y, Op::Add, x) {
        return Some(b.neg(rest));
    }
    if let Some(negated) = b.unary(y, Op::Neg) {
        return Some(b.add(x, negated));
    }
    if let Some((minuend, subtrahend)) = b.binary(y, Op::Sub)
        && minuend == x
    {
        return Some(subtrahend);
    }
    let constant = b.constant_of(x)?;
    if constant == 0 {
        return Some(b.neg(y));
    }
    let (inner, added) = b.with_constant(y, Op::Add)?;
    let minuend = b.constant(constant.wrapping_sub(added), b.width(x));
    Some(b.sub(minuend, inner))
}

pub fn mul(b: &mut Builder, x: Value, y: Value) -> Option<Value> {
    match b.constant_of(y)? {
        0 => Some(y),
        factor if factor == b.width(x).mask() => Some(b.neg(x)),
        factor if factor.is_power_of_two() => {
            b.suggest(Rewrite::PowerOfTwo);
            Some(b.shl(x, u64::from(factor.trailing_zeros())))
        }
        factor => {
            let (inner, first) = b.with_constant(x, Op::Mul)?;
            Some(b.mul(inner, first.wrapping_mul(factor)))
        }
    }
}

pub fn divide(b: &mut Builder, op: Op, ty: Type, x: Value, y: Value) -> Option<Value> {
    let (dividend, divisor) = (b.known_bits(x).bounds(ty), b.known_bits(y).bounds(ty));
    if dividend.0 >= 0 && dividend.1 < divisor.0 {
        return Some(if op == Op::Rem { x } else { b.constant(0, ty.width()) });
    }
    if ty.is_signed() && dividend.0 >= 0 && divisor.0 >= 0 {
        return Some(b.op(op, ty.width().unsigned(), &[x, y]));
    }
    let divisor = b.constant_of(y).filter(|divisor| divisor.is_power_of_two())?;
    if ty.is_signed() && divisor != 1 {
        return None;
    }
    b.suggest(Rewrite::PowerOfTwo);
    Some(match op {
        Op::Rem => b.and(x, divisor - 1),
        _ => b.shr(x, u64::from(divisor.trailing_zeros())),
    })
}

pub fn extreme(b: &mut Builder, op: Op, ty: Type, x: Value, y: Value) -> Option<Value> {
    let (first, second) = (b.known_bits(x).bounds(ty), b.known_bits(y).bounds(ty));
    let (lesser, greater) = match () {
        _ if x == y || first.1 <= second.0 => (x, y),
        _ if second.1 <= first.0 => (y, x),
        _ => return None,
    };
    Some(if op == Op::Min { lesser } else { greater })
}
