//! Correctly rounded division and square root of floats.
//!
//! The math unit estimates the result's 24 bits and one more. The estimate's remainder is small, so
//! 32-bit integers hold it exactly, and it says how far the estimate is off. Nothing here relies on a
//! fused multiply-add, or on how the hardware treats denormals.

use crate::{
    ir::{
        Comparison::{Lt, Ne},
        Function, MathFn, Op, Rewrite, Rounding,
        Type::{self, F16, F32, S32, U32},
        Value, Values, Width,
    },
    middle::rewrite::Builder,
};

const FRACTION_BITS: u64 = 23;
/// The implicit bit of a significand, and the bits of the least normal number.
const ONE: u64 = 1 << FRACTION_BITS;
const BIAS: u64 = 127;
const INFINITY: u64 = 255 << FRACTION_BITS;
const SIGN: u64 = 1 << 31;

/// Doubles are divided exactly in any case.
pub fn prepare_doubles(function: &mut Function) {
    for inst in function.insts.iter_mut().filter(|inst| inst.ty == Type::F64) {
        match inst.op {
            Op::ExactDiv => inst.op = Op::Div,
            Op::ExactSqrt => inst.op = Op::Math(MathFn::Sqrt),
            _ => {}
        }
    }
}

/// A float has so many more digits than a half that rounding twice changes nothing.
pub fn lower(b: &mut Builder, op: Op, ty: Type, args: &[Value]) -> Value {
    b.explain(Rewrite::ExactFloat);
    let widen = |&arg: &Value| if ty == F16 { b.convert(arg, F16, F32) } else { arg };
    let args: Values = args.iter().map(widen).collect();
    let result =
        if op == Op::ExactDiv { divide(b, args[0], args[1]) } else { square_root(b, args[0]) };
    if ty == F16 { b.convert(result, F32, F16) } else { result }
}

/// A positive number as a significand of 24 bits and a biased exponent, which may be below 1.
struct Unpacked {
    /// It is neither zero nor infinite nor a NaN, and had no sign.
    is_ordinary: Value,
    significand: Value,
    exponent: Value,
}

fn unpack(b: &mut Builder, bits: Value) -> Unpacked {
    let keeps_denormals = b.function.signature.keeps_denormals;
    let least = if keeps_denormals { 1 } else { ONE };
    let above_least = b.sub(bits, least);
    let is_ordinary = b.compare(Lt, U32, above_least, INFINITY - least);
    let shift = if keeps_denormals {
        let zeros = b.op(Op::LeadingZeros, U32, &[bits]);
        let missing = b.sub(zeros, 31 - FRACTION_BITS);
        b.apply(Op::Max, S32, missing, 0.into())
    } else {
        b.constant(0, Width::Dword)
    };
    let normal = b.shl(bits, shift);
    let (fraction, field) = (b.and(normal, ONE - 1), b.shr(normal, FRACTION_BITS));
    Unpacked { is_ordinary, significand: b.or(fraction, ONE), exponent: b.sub(field, shift) }
}

/// The integer nearest to `value` × `factor`.
fn scaled(b: &mut Builder, value: Value, factor: Value) -> Value {
    let real = b.convert(value, S32, F32);
    let product = b.op(Op::Mul, F32, &[real, factor]);
    let nearest = b.op(Op::Round(Rounding::Even), F32, &[product]);
    b.convert(nearest, F32, S32)
}

fn times(b: &mut Builder, value: Value, number: f64) -> Value {
    b.apply(Op::Mul, F32, value, F32.real_bits(number).into())
}

/// Corrects `estimate` to the greatest q for which q × `partner(q)` is at most `whole`, and says
/// whether anything is left. `slope` is about what a unit of the remainder changes q by.
fn corrected(
    b: &mut Builder,
    whole: Value,
    estimate: Value,
    slope: Value,
    partner: &dyn Fn(Value) -> Value,
) -> (Value, Value) {
    let remainder = |b: &mut Builder, guess: Value| {
        let product = b.mul(guess, partner(guess));
        b.sub(whole, product)
    };
    let left = remainder(b, estimate);
    let step = scaled(b, left, slope);
    let nearest = b.add(estimate, step);
    let left = remainder(b, nearest);
    let borrow = b.asr(left, 31);
    (b.add(nearest, borrow), b.compare(Ne, U32, left, 0))
}

fn divide(b: &mut Builder, dividend: Value, divisor: Value) -> Value {
    let [x, y] = [dividend, divisor].map(|value| {
        let magnitude = b.and(value, SIGN - 1);
        unpack(b, magnitude)
    });
    // The dividend is doubled where that puts the quotient between 1 and 2.
    let gap = b.sub(x.significand, y.significand);
    let is_less = b.shr(gap, 31);
    let top = b.shl(x.significand, is_less);
    let bottom = b.convert(y.significand, S32, F32);
    let slope = b.op(Op::Math(MathFn::Rcp), F32, &[bottom]);
    let factor = times(b, slope, (2 * ONE) as f64);
    let (estimate, whole) = (scaled(b, top, factor), b.shl(top, FRACTION_BITS + 1));
    let (quotient, is_inexact) = corrected(b, whole, estimate, slope, &|_| y.significand);

    let difference = b.sub(x.exponent, y.exponent);
    let difference = b.sub(difference, is_less);
    let field = b.add(difference, BIAS - 1);
    let magnitude = round(b, quotient, is_inexact, field);
    let signs = b.xor(dividend, divisor);
    let sign = b.and(signs, SIGN);
    let result = b.or(magnitude, sign);

    // Beside a zero, an infinity or a NaN, an ordinary divisor counts only for its sign.
    let own_sign = b.and(divisor, SIGN);
    let unit = b.or(own_sign, BIAS << FRACTION_BITS);
    let tame = b.select(y.is_ordinary, unit, divisor);
    let (special, is_ordinary) = (
        super::real::of_floats(b, Op::Div, &[dividend, tame]),
        b.and(x.is_ordinary, y.is_ordinary),
    );
    b.select(is_ordinary, result, special)
}

/// Rounds 25 bits to even. The implicit bit adds the 1 that the exponent's `field` lacks.
fn round(b: &mut Builder, bits: Value, is_inexact: Value, field: Value) -> Value {
    let clamp = |b: &mut Builder, value, most: u64| {
        let natural = b.apply(Op::Max, S32, value, 0.into());
        b.apply(Op::Min, S32, natural, most.into())
    };
    let deficit = b.neg(field);
    let (extra, field) = (clamp(b, deficit, FRACTION_BITS + 3), clamp(b, field, 254));
    let kept = b.shr(bits, extra);
    let restored = b.shl(kept, extra);
    let has_lost = b.compare(Ne, U32, restored, bits);
    let (is_sticky, truncated) = (b.or(is_inexact, has_lost), b.shr(kept, 1));
    let odd = b.and(truncated, 1);
    let tip = b.select(is_sticky, 1, odd);
    let tipped = b.add(kept, tip);
    let (significand, exponent) = (b.shr(tipped, 1), b.shl(field, FRACTION_BITS));
    let sum = b.add(significand, exponent);
    let finite = b.apply(Op::Min, U32, sum, INFINITY.into());
    if b.function.signature.keeps_denormals {
        return finite;
    }
    let is_denormal = b.compare(Lt, U32, finite, ONE);
    b.select(is_denormal, 0, finite)
}

/// A root is never denormal, and never a tie.
fn square_root(b: &mut Builder, square: Value) -> Value {
    let x = unpack(b, square);
    let unbiased = b.sub(x.exponent, BIAS);
    let is_odd = b.and(unbiased, 1);
    let significand = b.shl(x.significand, is_odd);
    let real = b.convert(significand, S32, F32);
    let real = times(b, real, (4 * ONE) as f64);
    let near = b.op(Op::Math(MathFn::Sqrt), F32, &[real]);
    let inverse = b.op(Op::Math(MathFn::Rcp), F32, &[near]);
    let (slope, estimate) = (times(b, inverse, 0.5), b.convert(near, F32, S32));
    let whole = b.shl(significand, FRACTION_BITS + 2);
    let (root, _) = corrected(b, whole, estimate, slope, &|root| root);

    let (tipped, half) = (b.add(root, 1), b.asr(unbiased, 1));
    let field = b.add(half, BIAS - 1);
    let (significand, exponent) = (b.shr(tipped, 1), b.shl(field, FRACTION_BITS));
    let (result, special) =
        (b.add(significand, exponent), b.op(Op::Math(MathFn::Sqrt), F32, &[square]));
    b.select(x.is_ordinary, result, special)
}
