//! Integer operations that have no instruction, in terms of those that do.

use crate::{
    ir::{
        Comparison::{Ge, Lt, Ne},
        Op, Rewrite, Type, Value, Width,
    },
    middle::rewrite::Builder,
};

pub fn lower(b: &mut Builder, op: Op, ty: Type, args: &[Value]) -> Value {
    let (x, y) = (args[0], args[1]);
    let halve = if ty.is_signed() { Op::Asr } else { Op::Shr };
    b.explain(Rewrite::WideArithmetic);
    match op {
        Op::MadSat => mad_sat(b, ty, x, y, args[2]),
        Op::MulHigh => mul_high(b, ty, x, y),
        Op::AddSat | Op::SubSat => saturating(b, op == Op::AddSat, ty, x, y),
        Op::HalfAdd | Op::RoundedHalfAdd => {
            let differing = b.xor(x, y);
            let half = b.apply(halve, ty, differing, 1.into());
            let (logic, sum) =
                if op == Op::HalfAdd { (Op::And, Op::Add) } else { (Op::Or, Op::Sub) };
            let shared = b.op(logic, ty, &[x, y]);
            b.op(sum, ty, &[shared, half])
        }
        _ => divide(b, op, ty, x, y),
    }
}

fn is_negative(b: &mut Builder, value: Value) -> Value {
    let high = b.extract(value, 1, Width::Dword);
    b.compare(Lt, Type::S32, high, 0)
}

/// The signed limit on the side of `value`'s sign.
fn limit_towards(b: &mut Builder, value: Value) -> Value {
    let sign = b.asr(value, 63);
    b.xor(sign, i64::MAX as u64)
}

fn widened_halves(b: &mut Builder, value: Value) -> [Value; 2] {
    b.halves(value).map(|half| b.resize(half, false, Width::Qword))
}

pub fn mul_high(b: &mut Builder, ty: Type, x: Value, y: Value) -> Value {
    let ([x0, x1], [y0, y1]) = (widened_halves(b, x), widened_halves(b, y));
    let multiply_add = |b: &mut Builder, x, y, addend: Value| {
        let product = b.mul(x, y);
        b.add(product, addend)
    };
    let lowest = b.mul(x0, y0);
    let [_, carry] = widened_halves(b, lowest);
    let first = multiply_add(b, x1, y0, carry);
    let [first_low, first_high] = widened_halves(b, first);
    let second = multiply_add(b, x0, y1, first_low);
    let [_, second_high] = widened_halves(b, second);
    let high = multiply_add(b, x1, y1, first_high);
    let mut high = b.add(high, second_high);
    if ty.is_signed() {
        for (factor, other) in [(x, y), (y, x)] {
            let (negative, less) = (is_negative(b, factor), b.sub(high, other));
            high = b.select(negative, less, high);
        }
    }
    high
}

fn saturating(b: &mut Builder, adds: bool, ty: Type, x: Value, y: Value) -> Value {
    if !ty.is_signed() {
        let (extreme, bound) = if adds { (Op::Min, b.not(y)) } else { (Op::Max, y) };
        let within = b.op(extreme, ty, &[x, bound]);
        return if adds { b.add(within, y) } else { b.sub(within, y) };
    }
    let wrapped = if adds { b.add(x, y) } else { b.sub(x, y) };
    let [x_top, y_top, top] = [x, y, wrapped].map(|value| b.extract(value, 1, Width::Dword));
    let flipped = b.xor(x_top, top);
    let could_not = b.xor(y_top, if adds { top } else { x_top });
    let both = b.and(flipped, could_not);
    let (overflows, limit) = (b.compare(Lt, Type::S32, both, 0), limit_towards(b, x));
    b.select(overflows, limit, wrapped)
}

fn mad_sat(b: &mut Builder, ty: Type, x: Value, y: Value, z: Value) -> Value {
    let signed = ty.is_signed();
    if ty.width() < Width::Qword {
        let wide = if ty.width() == Width::Dword { Width::Qword } else { Width::Dword };
        let [x, y, z] = [x, y, z].map(|value| b.resize(value, signed, wide));
        let product = b.mul(x, y);
        let sum = b.add(product, z);
        return b.op(Op::Convert { from: wide.integer(signed), saturate: true }, ty, &[sum]);
    }
    let (product, high) = (b.mul(x, y), mul_high(b, ty, x, y));
    let low = b.add(product, z);
    let (carries, more) = (b.compare(Lt, Type::U64, low, z), b.add(high, 1));
    let high = b.select(carries, more, high);
    if !signed {
        let overflows = b.compare(Ne, ty, high, 0);
        return b.select(overflows, u64::MAX, low);
    }
    let [z_sign, low_sign] = [z, low].map(|value| b.asr(value, 63));
    let high = b.add(high, z_sign);
    let (overflows, limit) = (b.compare(Ne, ty, high, low_sign), limit_towards(b, high));
    b.select(overflows, limit, low)
}

fn divide(b: &mut Builder, op: Op, ty: Type, x: Value, y: Value) -> Value {
    b.explain(Rewrite::WideDivision);
    let magnitudes = [x, y].map(|value| b.op(Op::Abs, ty, &[value]));
    let (quotient, remainder) = divide_unsigned(b, magnitudes[0], magnitudes[1]);
    let result = if op == Op::Div { quotient } else { remainder };
    if !ty.is_signed() {
        return result;
    }
    let [x_top, y_top] = [x, y].map(|value| b.extract(value, 1, Width::Dword));
    let sign = if op == Op::Div { b.xor(x_top, y_top) } else { x_top };
    let (negative, negated) = (b.compare(Lt, Type::S32, sign, 0), b.neg(result));
    b.select(negative, negated, result)
}

/// The reciprocal errs low by less than 2⁻¹⁹, so no estimate overshoots, and each takes 19 bits off
/// what is left of the quotient. After four, at most one divisor is left over.
fn divide_unsigned(b: &mut Builder, dividend: Value, divisor: Value) -> (Value, Value) {
    let approximate = approximate(b, divisor);
    let reciprocal = super::division::low_reciprocal(b, approximate);
    let (mut quotient, mut remainder) = (b.constant(0, Width::Qword), dividend);
    for digits in [Type::U64, Type::U64, Type::U32, Type::U32] {
        let left = self::approximate(b, remainder);
        let estimate = b.op(Op::Mul, Type::F32, &[left, reciprocal]);
        let estimate = b.convert(estimate, Type::F32, digits);
        let estimate = b.resize(estimate, false, Width::Qword);
        let taken = b.mul(divisor, estimate);
        (quotient, remainder) = (b.add(quotient, estimate), b.sub(remainder, taken));
    }
    let is_short = b.compare(Ge, Type::U64, remainder, divisor);
    let (more, less) = (b.add(quotient, 1), b.sub(remainder, divisor));
    (b.select(is_short, more, quotient), b.select(is_short, less, remainder))
}

/// A float within 2⁻²³ of the qword, which from a pair is much cheaper than the nearest one.
fn approximate(b: &mut Builder, value: Value) -> Value {
    if b.target.qwords {
        return b.convert(value, Type::U64, Type::F32);
    }
    let [low, high] = b.halves(value).map(|half| b.convert(half, Type::U32, Type::F32));
    let scale = b.real(4_294_967_296.0, Type::F32);
    b.op(Op::Mad, Type::F32, &[high, scale, low])
}
