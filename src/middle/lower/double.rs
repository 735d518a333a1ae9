//! Correctly rounded division, square root and rounding of doubles, from fused multiply-adds.

use crate::{
    ir::{
        Comparison::{Eq, Ge, Gt, Le, Lt, Ne},
        MathFn, Op, Rounding,
        Type::{self, F32, F64, S32},
        Value, Width,
    },
    middle::rewrite::Builder,
};

/// Exponents are kept where the high dword has them, as multiples of this.
const UNIT: u64 = 1 << 20;
const BIAS: u64 = 1023 * UNIT;

fn mul(b: &mut Builder, x: Value, y: Value) -> Value {
    b.op(Op::Mul, F64, &[x, y])
}

fn mad(b: &mut Builder, x: Value, y: Value, z: Value) -> Value {
    b.op(Op::Mad, F64, &[x, y, z])
}

/// z − x·y.
fn residual(b: &mut Builder, x: Value, y: Value, z: Value) -> Value {
    let negated = b.op(Op::Neg, F64, &[x]);
    mad(b, negated, y, z)
}

fn with_number(b: &mut Builder, op: Op, x: Value, number: f64) -> Value {
    b.apply(op, F64, x, number.to_bits().into())
}

fn clamp(b: &mut Builder, value: Value, lowest: u64, highest: u64) -> Value {
    let raised = b.apply(Op::Max, S32, value, lowest.into());
    b.apply(Op::Min, S32, raised, highest.into())
}

/// The biased exponent, or the nearest one that a normal number has.
fn exponent(b: &mut Builder, x: Value) -> Value {
    let high = b.extract(x, 1, Width::Dword);
    let field = b.and(high, 2047 * UNIT);
    clamp(b, field, UNIT, 2046 * UNIT)
}

/// The power of two whose biased exponent is `bias` plus or minus `exponent`.
fn power(b: &mut Builder, bias: u64, op: Op, exponent: Value) -> Value {
    let bias = b.constant(bias, Width::Dword);
    let halves = [b.constant(0, Width::Dword), b.op(op, S32, &[bias, exponent])];
    b.pair(halves)
}

/// Half of an exponent, rounded down.
fn halve(b: &mut Builder, exponent: Value) -> Value {
    let half = b.asr(exponent, 1);
    b.and(half, UNIT.wrapping_neg())
}

fn estimate(b: &mut Builder, function: MathFn, x: Value) -> Value {
    let float = b.convert(x, F64, F32);
    let result = b.op(Op::Math(function), F32, &[float]);
    b.convert(result, F32, F64)
}

pub struct Division {
    rough: Value,
    reciprocal: Value,
    pub quotient: Value,
}

/// For numbers that are far from overflow and underflow, and a divisor that a float can hold.
pub fn divide_moderate(b: &mut Builder, x: Value, y: Value) -> Division {
    let rough = estimate(b, MathFn::Rcp, y);
    let reciprocal = refine(b, y, rough);
    // With a reciprocal that is good to 2⁻⁵³, one step makes the quotient faithful and the next exact.
    let mut quotient = mul(b, x, reciprocal);
    for _ in 0..2 {
        let left = residual(b, y, quotient, x);
        quotient = mad(b, left, reciprocal, quotient);
    }
    Division { rough, reciprocal, quotient }
}

pub fn divide(b: &mut Builder, dividend: Value, divisor: Value) -> Value {
    if b.target.division_macro {
        return b.op(Op::Div, F64, &[dividend, divisor]);
    }
    // Both are scaled to between 2⁻⁵¹ and 4, where nothing below overflows or underflows.
    let exponents = [dividend, divisor].map(|value| exponent(b, value));
    let [x, y] = [(dividend, exponents[0]), (divisor, exponents[1])].map(|(value, exponent)| {
        let scale = power(b, 2047 * UNIT, Op::Sub, exponent);
        mul(b, value, scale)
    });
    let Division { rough, reciprocal, quotient } = divide_moderate(b, x, y);
    let left = residual(b, y, quotient, x);
    let shortfall = mul(b, left, reciprocal);
    let difference = b.sub(exponents[0], exponents[1]);
    let result = scale_back(b, quotient, shortfall, difference);
    // A zero, an infinity or a NaN leaves a quotient that is zero or NaN.
    let size = b.op(Op::Abs, F64, &[quotient]);
    let (is_ordinary, special) = (b.compare(Gt, F64, size, 0), mul(b, x, rough));
    b.select(is_ordinary, result, special)
}

/// Two of Newton's steps. They err low by 2⁻⁸⁶, which would round the reciprocal of a divisor just
/// under a power of two the wrong way, so the second is tipped upwards.
fn refine(b: &mut Builder, y: Value, rough: Value) -> Value {
    let one = b.real(1.0, F64);
    let error = residual(b, y, rough, one);
    let closer = mad(b, rough, error, rough);
    let error = residual(b, y, closer, one);
    let tipped = with_number(b, Op::Add, error, libm::exp2(-82.0));
    mad(b, closer, tipped, closer)
}

/// Multiplies by a power of two in two steps, of which only the second can round. If that breaks a
/// tie between denormals, the sign of the quotient's `shortfall` says which way it should have gone.
fn scale_back(b: &mut Builder, quotient: Value, shortfall: Value, exponent: Value) -> Value {
    let exponent = clamp(b, exponent, (1200 * UNIT).wrapping_neg(), 1200 * UNIT);
    let first = halve(b, exponent);
    let second = b.sub(exponent, first);
    let [first, undo, second] = [(Op::Add, first), (Op::Sub, second), (Op::Add, second)]
        .map(|(op, exponent)| power(b, BIAS, op, exponent));
    let exact = mul(b, quotient, first);
    let rounded = mul(b, exact, second);
    let lost = residual(b, rounded, undo, exact);
    let step = b.op(Op::Add, F64, &[lost, lost]);
    let (size, spacing) =
        (b.op(Op::Abs, F64, &[step]), with_number(b, Op::Mul, undo, f64::from_bits(1)));
    let agreement = mul(b, step, shortfall);
    let (is_tie, is_wrong) = (b.compare(Eq, F64, size, spacing), b.compare(Gt, F64, agreement, 0));
    // Half a step on from a tie lies the other neighbour, which keeps the sign even if it is zero.
    let other = b.op(Op::Add, F64, &[exact, lost]);
    let other = mul(b, other, second);
    let (flips, sign) = (b.and(is_tie, is_wrong), b.and(rounded, 1 << 63));
    let other = b.or(other, sign);
    b.select(flips, other, rounded)
}

pub fn square_root(b: &mut Builder, square: Value) -> Value {
    let biased = exponent(b, square);
    let unbiased = b.sub(biased, BIAS);
    let half = halve(b, unbiased);
    let even = b.shl(half, 1);
    let scale = power(b, BIAS, Op::Sub, even);
    let x = mul(b, square, scale);

    let inverse = estimate(b, MathFn::Rsq, x);
    let (root, slope) = (mul(b, x, inverse), with_number(b, Op::Mul, inverse, 0.5));
    let one_half = b.real(0.5, F64);
    let error = residual(b, root, slope, one_half);
    let (root, slope) = (mad(b, root, error, root), mad(b, slope, error, slope));
    let left = residual(b, root, root, x);
    let near = mad(b, left, slope, root);
    // Tuckerman's test: the nearest root has x between its products with its two neighbours.
    let mut root = near;
    for (step, beyond) in [(1, Gt), (u64::MAX, Le)] {
        let neighbour = b.add(near, step);
        let left = residual(b, near, neighbour, x);
        let is_nearer = b.compare(beyond, F64, left, 0);
        root = b.select(is_nearer, neighbour, root);
    }
    let scale = power(b, BIAS, Op::Add, half);
    let root = mul(b, root, scale);
    // Zeros and infinity are their own roots, and have made a NaN.
    let (failed, has_root) = (b.compare(Ne, F64, near, near), b.compare(Ge, F64, square, 0));
    let is_own = b.and(failed, has_root);
    b.select(is_own, square, root)
}

/// From 2⁵² on, a double has no fraction, so adding that much rounds a smaller one to even.
pub fn round(b: &mut Builder, rounding: Rounding, x: Value) -> Value {
    let whole_from = libm::exp2(52.0);
    let (size, sign) = (b.op(Op::Abs, F64, &[x]), b.and(x, 1 << 63));
    let shifted = with_number(b, Op::Add, size, whole_from);
    let mut whole = with_number(b, Op::Sub, shifted, whole_from);
    let correction = match rounding {
        Rounding::Even => None,
        Rounding::Zero => Some((Gt, size, -1.0)),
        Rounding::Down => Some((Gt, x, -1.0)),
        Rounding::Up => Some((Lt, x, 1.0)),
    };
    if let Some((overshoots, exact, step)) = correction {
        whole = if exact == x { b.or(whole, sign) } else { whole };
        let (is_past, back) =
            (b.compare(overshoots, F64, whole, exact), with_number(b, Op::Add, whole, step));
        whole = b.select(is_past, back, whole);
    }
    let (has_fraction, whole) = (b.compare(Lt, F64, size, whole_from.to_bits()), b.or(whole, sign));
    b.op(Op::Select, Type::F64, &[has_fraction, whole, x])
}
