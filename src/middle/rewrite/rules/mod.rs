//! Peephole rules. Each gives the same bits at no greater cost, whatever else uses its operands.

mod arithmetic;
mod byte_swap;
mod compare;
mod interval;
mod logic;
mod real;
mod resize;
mod select;

use smallvec::SmallVec;

use super::Builder;
use crate::ir::{Comparison, Op, Type, Value, Width, evaluate};

/// Whether every type of the width gives the same bits.
pub fn ignores_sign(op: Op, ty: Type) -> bool {
    match op {
        Op::Select | Op::Extract(_) | Op::Concat | Op::ReadArgument(_) => true,
        Op::Add | Op::Sub | Op::Mul | Op::Neg | Op::Compare(Comparison::Eq | Comparison::Ne) => {
            !ty.is_float()
        }
        Op::And | Op::Or | Op::Xor | Op::Not | Op::Shl | Op::Shr | Op::Asr => true,
        Op::Convert { from, saturate } => !saturate && from.is_integer() && ty.is_integer(),
        _ => false,
    }
}

/// A simpler way to the result of a pure operation. A commutative one has any constant second.
pub fn simplify(b: &mut Builder, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
    if let Some(folded) = fold(b, op, ty, args) {
        return Some(folded);
    }
    let simpler = match (op, args) {
        (Op::Copy, &[x]) => Some(x),
        (Op::Select, &[condition, yes, no]) => select::select(b, ty, condition, yes, no),
        (Op::Compare(comparison), &[x, y]) => compare::compare(b, comparison, ty, x, y),
        (Op::Convert { from, saturate }, &[x]) => resize::convert(b, from, ty, saturate, x),
        (Op::Extract(part), &[x]) => resize::extract(b, x, part.into(), ty.width()).or_else(|| {
            byte_swap::recognise(b, b.binary(x, Op::Or).filter(|_| part == 0)?, ty.width())
        }),
        (Op::Concat, _) => resize::concat(b, args, ty.width()),
        (Op::ReadArgument(index), &[at]) => resize::read_argument(b, index, at, ty.width()),
        _ if ty.is_float() => real::simplify(b, op, ty, args),
        (Op::Add, &[x, y]) => arithmetic::add(b, x, y),
        (Op::Sub, &[x, y]) => arithmetic::sub(b, x, y),
        (Op::Mul, &[x, y]) => arithmetic::mul(b, x, y),
        (Op::Div | Op::Rem, &[x, y]) => arithmetic::divide(b, op, ty, x, y),
        (Op::Min | Op::Max, &[x, y]) => arithmetic::extreme(b, op, ty, x, y),
        (Op::Neg | Op::Not, &[x]) => b.unary(x, op),
        (Op::Abs, &[x]) => (!ty.is_signed() || b.known_bits(x).is_natural()).then_some(x),
        (Op::And, &[x, y]) => logic::and_or(b, op, x, y),
        (Op::Or, &[x, y]) => {
            logic::and_or(b, op, x, y).or_else(|| byte_swap::recognise(b, (x, y), ty.width()))
        }
        (Op::Xor, &[x, y]) => logic::xor(b, x, y),
        (Op::Shl | Op::Shr | Op::Asr, &[x, count]) => logic::shift(b, op, ty, x, count),
        _ => None,
    };
    simpler.or_else(|| select::distribute(b, op, ty, args)).or_else(|| {
        (ty.width() == Width::Qword && ty.is_integer()).then(|| resize::narrow(b, op, ty, args))?
    })
}

fn fold(b: &mut Builder, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
    b.constant_of(args[0])?;
    let bits =
        args.iter().map(|&arg| b.constant_of(arg)).collect::<Option<SmallVec<[u64; 4]>>>()?;
    Some(b.constant(evaluate(op, ty, &bits, b.function.signature.floats())?, op.result_width(ty)))
}
