//! Conversions to and from pairs.

use super::{
    Pair,
    arithmetic::{magnitude, negate, select},
};
use crate::{
    ir::{
        Comparison::{Eq, Ge, Lt, Ne},
        Op,
        Type::{self, F32, S32, U32},
        Value, Width,
    },
    middle::rewrite::Builder,
};

const DWORD_RANGE: f64 = 4_294_967_296.0;

fn constant(b: &mut Builder, bits: u64) -> Pair {
    [bits, bits >> 32].map(|half| b.constant(half, Width::Dword))
}

/// A narrower source comes as both halves of `x`.
pub fn to_pair(b: &mut Builder, from: Type, to: Type, saturate: bool, mut x: Pair) -> Pair {
    if from.is_float() {
        return from_float(b, to, x[0]);
    }
    if from.width() < Width::Qword {
        let low = b.resize(x[0], from.is_signed(), Width::Dword);
        x = [low, if from.is_signed() { b.asr(low, 31) } else { b.constant(0, Width::Dword) }];
    }
    if !saturate || from.is_signed() == to.is_signed() {
        return x;
    }
    let limit = constant(b, if to.is_signed() { i64::MAX as u64 } else { 0 });
    let is_outside = b.compare(Lt, S32, x[1], 0);
    select(b, is_outside, limit, x)
}

pub fn from_pair(b: &mut Builder, from: Type, to: Type, saturate: bool, x: Pair) -> Value {
    if to.is_float() {
        return to_float(b, from, x);
    }
    let [low, high] = x;
    if !saturate {
        return b.extract(low, 0, to.width());
    }
    let dword = Width::Dword.integer(from.is_signed() && to.is_signed());
    let zero = b.constant(0, Width::Dword);
    let sign = if from.is_signed() { b.asr(high, 31) } else { zero };
    let extension = if dword.is_signed() { b.asr(low, 31) } else { zero };
    let (fits, limit) = (b.compare(Eq, U32, high, extension), b.xor(sign, dword.range().1 as u64));
    let clamped = b.select(fits, low, limit);
    b.op(Op::Convert { from: dword, saturate }, to, &[clamped])
}

/// Converts the top 32 significant bits, with a sticky bit for the rest, so it rounds only once.
fn to_float(b: &mut Builder, from: Type, x: Pair) -> Value {
    let [low, high] = if from.is_signed() { magnitude(b, x) } else { x };
    let zeros = b.op(Op::LeadingZeros, U32, &[high]);
    let (first_step, rest) = (b.shr(low, 1), b.not(zeros));
    let (kept, crossed, dropped) = (b.shl(high, zeros), b.shr(first_step, rest), b.shl(low, zeros));
    let (top, sticky) = (b.or(kept, crossed), b.apply(Op::Min, U32, dropped, 1.into()));
    let (top, is_long) = (b.or(top, sticky), b.compare(Ne, U32, high, 0));
    let digits = b.select(is_long, top, low);
    let float = b.convert(digits, U32, F32);
    let width = b.constant(32, Width::Dword);
    let exponent = b.sub(width, zeros);
    let exponent = b.shl(exponent, 23);
    let float = b.add(float, exponent);
    let sign = b.and(x[1], u64::from(from.is_signed()) << 31);
    b.or(float, sign)
}

fn from_float(b: &mut Builder, to: Type, x: Value) -> Pair {
    let scaled =
        |b: &mut Builder, value, factor| b.apply(Op::Mul, F32, value, F32.real_bits(factor).into());
    let size = if to.is_signed() { b.op(Op::Abs, F32, &[x]) } else { x };
    let top = scaled(b, size, 1.0 / DWORD_RANGE);
    let high = b.convert(top, F32, U32);
    let whole = b.convert(high, U32, F32);
    let whole = scaled(b, whole, DWORD_RANGE);
    let rest = b.op(Op::Sub, F32, &[size, whole]);
    let mut pair = [b.convert(rest, F32, U32), high];
    let highest = to.range().1;
    let is_past = b.compare(Ge, F32, size, F32.real_bits(highest as f64));
    let mut limit = constant(b, highest as u64);
    if to.is_signed() {
        let is_negative = b.compare(Lt, F32, x, 0);
        let (negated, lowest) = (negate(b, pair), constant(b, 1 << 63));
        (pair, limit) =
            (select(b, is_negative, negated, pair), select(b, is_negative, lowest, limit));
    }
    select(b, is_past, limit, pair)
}
