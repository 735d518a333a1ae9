//! Operations on halves and doubles that the hardware has only for floats, and those on floats that
//! later hardware has dropped.

use super::{double, exact_float};
use crate::{
    ir::{Comparison, MathFn, Op, Rewrite, Type, Value, Values, Width},
    middle::rewrite::Builder,
};

pub fn lower(b: &mut Builder, op: Op, ty: Type, args: &[Value]) -> Value {
    if matches!(op, Op::ExactDiv | Op::ExactSqrt) {
        return exact_float::lower(b, op, ty, args);
    }
    let is_double = ty == Type::F64 && !matches!(op, Op::Convert { .. });
    b.explain(match op {
        Op::Div | Op::Math(_) | Op::Lerp if ty == Type::F32 => Rewrite::Expanded,
        _ if !is_double => Rewrite::ThroughFloat,
        Op::Round(_) | Op::Lerp => Rewrite::DoubleRounding,
        _ => Rewrite::DoubleMath,
    });
    let one = b.real(1.0, ty);
    match op {
        Op::Convert { from, .. } => {
            let source = if from == Type::F64 { shortened(b, args[0]) } else { args[0] };
            let float = b.convert(source, from, Type::F32);
            b.convert(float, Type::F32, ty)
        }
        Op::Lerp => {
            let rest = b.op(Op::Sub, ty, &[one, args[0]]);
            let second = b.op(Op::Mul, ty, &[rest, args[2]]);
            b.op(Op::Mad, ty, &[args[0], args[1], second])
        }
        Op::Div if is_double => double::divide(b, args[0], args[1]),
        Op::Div | Op::Math(MathFn::Pow) if ty == Type::F32 => of_floats(b, op, args),
        Op::Div => {
            let reciprocal = as_floats(b, Op::Math(MathFn::Rcp), &args[1..]);
            b.op(Op::Mul, ty, &[args[0], reciprocal])
        }
        _ if !is_double => as_floats(b, op, args),
        Op::Round(rounding) => double::round(b, rounding, args[0]),
        Op::Math(MathFn::Sqrt) => double::square_root(b, args[0]),
        Op::Math(MathFn::Rsq) => {
            let root = double::square_root(b, args[0]);
            double::divide(b, one, root)
        }
        _ => double::divide(b, one, args[0]),
    }
}

/// The operation, or the two or three that the target has in its place.
pub fn of_floats(b: &mut Builder, op: Op, args: &[Value]) -> Value {
    let divides = b.target.divides_floats;
    let mut float = |op, args: &[Value]| b.op(op, Type::F32, args);
    match op {
        Op::Div if !divides => {
            let reciprocal = float(Op::Math(MathFn::Rcp), &args[1..]);
            float(Op::Mul, &[args[0], reciprocal])
        }
        Op::Math(MathFn::Pow) if !divides => {
            let size = float(Op::Abs, &args[..1]);
            let logarithm = float(Op::Math(MathFn::Log2), &[size]);
            let product = float(Op::Mul, &[logarithm, args[1]]);
            // x⁰ and 1ʸ are 1, even where the other factor is infinite or NaN.
            let [first, second] =
                [logarithm, args[1]].map(|factor| b.compare(Comparison::Eq, Type::F32, factor, 0));
            let is_one = b.or(first, second);
            let exponent = b.select(is_one, 0, product);
            b.op(Op::Math(MathFn::Exp2), Type::F32, &[exponent])
        }
        _ => float(op, args),
    }
}

fn as_floats(b: &mut Builder, op: Op, halves: &[Value]) -> Value {
    let floats: Values = halves.iter().map(|&half| b.convert(half, Type::F16, Type::F32)).collect();
    let result = of_floats(b, op, &floats);
    b.convert(result, Type::F32, Type::F16)
}

/// A double that a float holds exactly and that rounds to the same half: the low dword shrinks to
/// one sticky bit.
fn shortened(b: &mut Builder, double: Value) -> Value {
    let [low, high] = b.halves(double);
    let (inexact, sticky) = (b.compare(Comparison::Ne, Type::U32, low, 0), b.or(high, 1));
    let halves = [b.constant(0, Width::Dword), b.select(inexact, sticky, high)];
    b.pair(halves)
}
