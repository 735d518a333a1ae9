//! Sums, products, shifts and comparisons of pairs.

use super::Pair;
use crate::{
    ir::{
        Comparison::{self, Eq, Ge, Gt, Le, Lt, Ne},
        Op, Type, Value, Width,
    },
    middle::rewrite::Builder,
};

pub fn lower(b: &mut Builder, op: Op, ty: Type, args: &[Pair]) -> Pair {
    match (op, args) {
        (Op::Add | Op::Sub, &[x, y]) => sum(b, op, x, y),
        (Op::Mul, &[x, y]) => product(b, x, y),
        (Op::Min | Op::Max, &[x, y]) => {
            let is_first = compare(b, if op == Op::Min { Lt } else { Gt }, ty, x, y);
            select(b, is_first, x, y)
        }
        (_, &[x, [count, _]]) => shift(b, op, x, count),
        (Op::Neg, _) => negate(b, args[0]),
        _ if ty.is_signed() => magnitude(b, args[0]),
        _ => args[0],
    }
}

pub fn select(b: &mut Builder, condition: Value, yes: Pair, no: Pair) -> Pair {
    [0, 1].map(|half| b.select(condition, yes[half], no[half]))
}

pub fn negate(b: &mut Builder, x: Pair) -> Pair {
    let zero = b.constant(0, Width::Dword);
    sum(b, Op::Sub, [zero; 2], x)
}

pub fn magnitude(b: &mut Builder, x: Pair) -> Pair {
    let (is_negative, negated) = (b.compare(Lt, Type::S32, x[1], 0), negate(b, x));
    select(b, is_negative, negated, x)
}

fn sum(b: &mut Builder, op: Op, x: Pair, y: Pair) -> Pair {
    let [low, high] = [0, 1].map(|half| b.op(op, Type::S32, &[x[half], y[half]]));
    let carries = b.compare(Lt, Type::U32, if op == Op::Add { low } else { x[0] }, y[0]);
    let carried = b.apply(op, Type::S32, high, 1.into());
    [low, b.select(carries, carried, high)]
}

fn product(b: &mut Builder, x: Pair, y: Pair) -> Pair {
    let low = b.mul(x[0], y[0]);
    let extends_sign = |[low, high]: Pair| {
        b.with_constant(high, Op::Asr) == Some((low, 31))
            || (b.known_bits(low).is_natural() && b.constant_of(high) == Some(0))
    };
    if extends_sign(x) && extends_sign(y) {
        return [low, b.op(Op::MulHigh, Type::S32, &[x[0], y[0]])];
    }
    let mut high = b.op(Op::MulHigh, Type::U32, &[x[0], y[0]]);
    for (first, second) in [(x[0], y[1]), (x[1], y[0])] {
        let cross = b.mul(first, second);
        high = b.add(high, cross);
    }
    [low, high]
}

/// Bits leave the `source` half for the `sink` half, whichever way the shift goes.
fn shift(b: &mut Builder, op: Op, [low, high]: Pair, count: Value) -> Pair {
    let (source, sink, along, against) = match op {
        Op::Shl => (low, high, Op::Shl, Op::Shr),
        _ => (high, low, Op::Shr, Op::Shl),
    };
    let count = b.resize(count, false, Width::Dword);
    let emptied = b.op(op, Type::U32, &[source, count]);
    let kept = b.op(along, Type::U32, &[sink, count]);
    // In two steps, since a count of 32 would be taken for 0.
    let (first_step, rest) = (b.apply(against, Type::U32, source, 1.into()), b.not(count));
    let crossed = b.op(against, Type::U32, &[first_step, rest]);
    let filled = b.or(kept, crossed);
    let fill = if op == Op::Asr { b.asr(high, 31) } else { b.constant(0, Width::Dword) };
    let far_bit = b.and(count, 32);
    let is_far = b.compare(Ne, Type::U32, far_bit, 0);
    let [source, sink] = select(b, is_far, [fill, emptied], [emptied, filled]);
    if op == Op::Shl { [source, sink] } else { [sink, source] }
}

pub fn compare(b: &mut Builder, how: Comparison, ty: Type, x: Pair, y: Pair) -> Value {
    let by_low = b.compare(how, Type::U32, x[0], y[0]);
    let high_type = Width::Dword.integer(ty.is_signed());
    let (strict, loose) = match how {
        Eq | Ne => {
            let by_high = b.compare(how, Type::U32, x[1], y[1]);
            return if how == Eq { b.and(by_low, by_high) } else { b.or(by_low, by_high) };
        }
        Lt | Le => (Lt, Le),
        Gt | Ge => (Gt, Ge),
    };
    let [decided, open] = [strict, loose].map(|how| b.compare(how, high_type, x[1], y[1]));
    if let Some(holds) = b.constant_of(by_low) {
        return if holds == 0 { decided } else { open };
    }
    let tied = b.and(by_low, open);
    b.or(tied, decided)
}
