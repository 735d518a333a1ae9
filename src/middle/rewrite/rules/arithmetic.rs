//! Integer sums, products, quotients and extremes.

use crate::{
    ir::{Comparison, Op, Rewrite, Type, Value},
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
        // Only a quotient that is not whole must be rounded towards zero.
        let is_whole = op == Op::Div && ty.integer(divisor) > 0 && is_shown_multiple(b, x, divisor);
        return is_whole.then(|| {
            b.suggest(Rewrite::PowerOfTwo);
            b.asr(x, u64::from(divisor.trailing_zeros()))
        });
    }
    b.suggest(Rewrite::PowerOfTwo);
    Some(match op {
        Op::Rem => b.and(x, divisor - 1),
        _ => b.shr(x, u64::from(divisor.trailing_zeros())),
    })
}

/// Whether its known bits, or a branch above, show `x` to be a multiple of a power of two.
fn is_shown_multiple(b: &mut Builder, x: Value, power: u64) -> bool {
    let ty = b.width(x).unsigned();
    let [mask, zero] = [power - 1, 0].map(|bits| b.constant(bits, ty.width()));
    let is_shown = |low_bits: Value, how: Comparison| {
        b.existing(Op::Compare(how), ty, &[low_bits, zero]).and_then(|test| b.outcome(test))
            == Some(how == Comparison::Eq)
    };
    b.known_bits(x).trailing_zeros() >= power.ilog2()
        || b.existing(Op::And, ty, &[x, mask]).is_some_and(|low_bits| {
            is_shown(low_bits, Comparison::Eq) || is_shown(low_bits, Comparison::Ne)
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
