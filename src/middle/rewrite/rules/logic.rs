//! Logic, on integers and bools, and shifts.

use super::interval;
use crate::{
    ir::{Op, Rewrite, Type, Value, Width},
    middle::rewrite::Builder,
};

fn are_opposite(b: &Builder, x: Value, y: Value) -> bool {
    b.unary(x, Op::Not) == Some(y) || b.unary(y, Op::Not) == Some(x)
}

pub fn and_or(b: &mut Builder, op: Op, x: Value, y: Value) -> Option<Value> {
    let width = b.width(x);
    let ty = width.unsigned();
    let (dual, absorbing) = if op == Op::And { (Op::Or, 0) } else { (Op::And, width.mask()) };
    if let Some(constant) = b.constant_of(y) {
        return if constant == absorbing { Some(y) } else { with_mask(b, op, x, constant) };
    }
    if x == y {
        return Some(x);
    }
    if width == Width::Qword && op == Op::Or {
        return join_halves(b, x, y).or_else(|| join_halves(b, y, x));
    }
    // The rest arise from the conditions of flattened branches.
    if width != Width::Bool {
        return None;
    }
    if are_opposite(b, x, y) {
        return Some(b.constant(absorbing, width));
    }
    for (x, y) in [(x, y), (y, x)] {
        if b.partner(y, op, x).is_some() {
            return Some(y);
        }
        let Some((first, second)) = b.binary(y, dual) else { continue };
        for (shared, rest) in [(first, second), (second, first)] {
            if shared == x {
                return Some(x);
            }
            if are_opposite(b, shared, x) {
                return Some(b.op(op, ty, &[x, rest]));
            }
            if b.partner(x, dual, shared).is_some_and(|other| are_opposite(b, other, rest)) {
                return Some(shared);
            }
        }
    }
    interval::join(b, op, x, y)
}

fn with_mask(b: &mut Builder, op: Op, x: Value, mask: u64) -> Option<Value> {
    let possible = b.known_bits(x).bits;
    if if op == Op::And { possible & !mask == 0 } else { mask == 0 } {
        return Some(x);
    }
    if let Some((inner, first)) = b.with_constant(x, op) {
        return Some(if op == Op::And {
            b.and(inner, first & mask)
        } else {
            b.or(inner, first | mask)
        });
    }
    // Addresses are found to be neighbours by the constants that they add.
    (op == Op::Or && possible & mask == 0 && b.width(x) >= Width::Dword).then(|| b.add(x, mask))
}

fn join_halves(b: &mut Builder, high: Value, low: Value) -> Option<Value> {
    let (high, 32) = b.with_constant(high, Op::Shl)? else { return None };
    b.known_bits(low).fits(Type::U32).then(|| {
        let halves = [low, high].map(|half| b.extract(half, 0, Width::Dword));
        b.pair(halves)
    })
}

pub fn xor(b: &mut Builder, x: Value, y: Value) -> Option<Value> {
    match b.constant_of(y) {
        Some(0) => Some(x),
        Some(mask) if mask == b.width(x).mask() => Some(b.not(x)),
        Some(mask) => b.with_constant(x, Op::Xor).map(|(inner, first)| b.xor(inner, first ^ mask)),
        None if x == y => Some(b.constant(0, b.width(x))),
        None => b.partner(x, Op::Xor, y).or_else(|| b.partner(y, Op::Xor, x)),
    }
}

pub fn shift(b: &mut Builder, op: Op, ty: Type, x: Value, count: Value) -> Option<Value> {
    let width = ty.width();
    let (bits, modulus) = (u64::from(width.bits()), u64::from(width.shift_modulus()));
    if b.constant_of(x) == Some(0) {
        return Some(x);
    }
    if op == Op::Asr && b.known_bits(x).is_natural() {
        return Some(b.shr(x, count));
    }
    let Some(written) = b.constant_of(count) else {
        let count = plainer_count(b, count, modulus)?;
        return Some(b.op(op, ty, &[x, count]));
    };
    let by = written % modulus;
    let total = |b: &mut Builder, x: Value, by: u64| match by < bits || op == Op::Asr {
        true => b.apply(op, ty, x, by.min(bits - 1).into()),
        false => b.constant(0, width),
    };
    if by == 0 {
        return Some(x);
    }
    if by != written || by >= bits || b.width(count) != Width::Dword {
        return Some(total(b, x, by));
    }
    if let Some((inner, first)) = b.with_constant(x, op) {
        return Some(total(b, inner, first % modulus + by));
    }
    if op == Op::Shl {
        return shift_back_left(b, x, by).or_else(|| scale(b, x, by));
    }
    let kept = bits - by;
    let part = Width::of_bits(kept as u32);
    if let Some((inner, first)) = b.with_constant(x, Op::Shl)
        && first == by
    {
        return match part {
            _ if op == Op::Shr => Some(b.and(inner, width.mask() >> by)),
            Some(part) => {
                let low = b.extract(inner, 0, part);
                Some(b.resize(low, true, width))
            }
            None => None,
        };
    }
    if let Some((inner, 32)) = b.with_constant(x, Op::Shl)
        && by < 32
    {
        let low = b.extract(inner, 0, Width::Dword);
        let extended = b.resize(low, op == Op::Asr, width);
        return Some(b.shl(extended, 32 - by));
    }
    (by >= 32).then(|| {
        b.suggest(Rewrite::Narrowed);
        let high = b.extract(x, 1, Width::Dword);
        let shifted = b.apply(op, Type::U32, high, (by - 32).into());
        b.resize(shifted, op == Op::Asr, width)
    })
}

/// A product takes the shift into its factor while that stays a word, and a negation moves out to
/// where its user can absorb it.
fn scale(b: &mut Builder, x: Value, by: u64) -> Option<Value> {
    if let Some(negated) = b.unary(x, Op::Neg).filter(|_| b.uses(x) <= 1) {
        let shifted = b.shl(negated, by);
        return Some(b.neg(shifted));
    }
    let (inner, factor) = b.with_constant(x, Op::Mul).filter(|_| b.width(x) == Width::Dword)?;
    (factor << by < 1 << 15).then(|| b.mul(inner, factor << by))
}

/// A field that is shifted down, perhaps masked, and shifted up again needs one shift at most.
fn shift_back_left(b: &mut Builder, x: Value, by: u64) -> Option<Value> {
    let (field, mask) = b.with_constant(x, Op::And).unwrap_or((x, b.width(x).mask()));
    let (inner, down) = b.with_constant(field, Op::Shr)?;
    let only_user = field != x && b.uses(x) == 1 && b.uses(field) == 1;
    (down == by || (only_user && down > by && down < 64)).then(|| {
        let shifted = b.shr(inner, down - by);
        b.and(shifted, mask << by)
    })
}

/// Only the count's remainder by `modulus` matters.
fn plainer_count(b: &mut Builder, count: Value, modulus: u64) -> Option<Value> {
    if b.width(count) == Width::Qword {
        return Some(b.extract(count, 0, Width::Dword));
    }
    if let Some((inner, mask)) = b.with_constant(count, Op::And) {
        return (!mask).is_multiple_of(modulus).then_some(inner);
    }
    if let Some((inner, added)) = b.with_constant(count, Op::Add) {
        return added.is_multiple_of(modulus).then_some(inner);
    }
    if let Some(negated) = b.unary(count, Op::Neg) {
        let (inner, mask) = b.with_constant(negated, Op::And)?;
        return (!mask).is_multiple_of(modulus).then(|| b.neg(inner));
    }
    let (minuend, subtrahend) = b.binary(count, Op::Sub)?;
    b.constant_of(minuend)?.is_multiple_of(modulus).then(|| b.neg(subtrahend))
}
