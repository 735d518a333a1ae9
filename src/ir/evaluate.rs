//! The result of a pure operation on known bits: the one definition that the interpreter and
//! constant folding share.

use std::cmp::Ordering;

use super::{Comparison, MathFn, Op, Rounding, Type, Width};
use crate::support::real::Real;

/// Arguments and the result are zero-extended from their widths, and `floats` is the signature's.
/// Gives `None` for an operation that needs more than its arguments, and for an integer division by
/// zero.
pub fn evaluate(op: Op, ty: Type, args: &[u64], floats: Real) -> Option<u64> {
    if op == Op::Concat {
        let step = ty.width().bits() as usize / args.len();
        return Some(
            args.iter().enumerate().fold(0, |bits, (part, arg)| bits | arg << (part * step)),
        );
    }
    let mut lane = [[0, 1, 2].map(|index| args.get(index).copied().unwrap_or(0))];
    evaluate_lanes(op, ty, &mut lane, floats).then_some(lane[0][0])
}

/// The same for any operation but `Concat`, in many lanes at once. Each lane's result replaces its
/// first argument. Gives false if one has none.
pub fn evaluate_lanes(op: Op, ty: Type, lanes: &mut [[u64; 3]], floats: Real) -> bool {
    lanes.iter_mut().all(|args| result(op, ty, *args, floats).map(|bits| args[0] = bits).is_some())
}

#[inline(always)]
fn result(op: Op, ty: Type, [a, b, c]: [u64; 3], floats: Real) -> Option<u64> {
    let (width, real, is_real) = (ty.width(), ty.format(floats), ty.is_float());
    let count = b & u64::from(width.shift_modulus() - 1);
    let integer = |bits| ty.integer(bits);
    let bits = match op {
        Op::Copy => a,
        Op::Add if is_real => real.add(a, b),
        Op::Add => a.wrapping_add(b),
        Op::Sub if is_real => real.sub(a, b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul if !is_real => a.wrapping_mul(b),
        Op::Mul | Op::LooseMul => real.mul(a, b),
        Op::Div if is_real => real.div(a, b),
        Op::Div => integer(a).checked_div(integer(b))? as u64,
        Op::ExactDiv => real.encode(real.decode(a) / real.decode(b)),
        Op::ExactSqrt => real.sqrt(a),
        Op::Rem => integer(a).checked_rem(integer(b))? as u64,
        Op::MulHigh => (integer(a).wrapping_mul(integer(b)) >> width.bits()) as u64,
        Op::AddSat => clamp(ty, integer(a) + integer(b)),
        Op::SubSat => clamp(ty, integer(a) - integer(b)),
        Op::MadSat => clamp(ty, integer(a).saturating_mul(integer(b)).saturating_add(integer(c))),
        Op::HalfAdd => ((integer(a) + integer(b)) >> 1) as u64,
        Op::RoundedHalfAdd => ((integer(a) + integer(b) + 1) >> 1) as u64,
        Op::Mad => real.mad(a, b, c),
        Op::Lerp => real.lerp(a, b, c),
        Op::Neg if is_real => real.neg(a),
        Op::Neg => a.wrapping_neg(),
        Op::Abs if is_real => real.abs(a),
        Op::Abs => integer(a).unsigned_abs() as u64,
        Op::Min if is_real => real.min(a, b),
        Op::Min => integer(a).min(integer(b)) as u64,
        Op::Max if is_real => real.max(a, b),
        Op::Max => integer(a).max(integer(b)) as u64,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Not => !a,
        Op::Shl => a << count,
        Op::Shr => a >> count,
        Op::Asr => (width.sign_extend(a) >> count) as u64,
        Op::FirstBitHigh | Op::FirstBitLow if a == 0 => u64::MAX,
        Op::LeadingZeros | Op::FirstBitHigh => (a as u32).leading_zeros().into(),
        Op::FirstBitLow => a.trailing_zeros().into(),
        Op::CountBits => a.count_ones().into(),
        Op::ReverseBits => (a as u32).reverse_bits().into(),
        Op::SwapBytes => a.swap_bytes() >> (64 - width.bits()),
        Op::Round(Rounding::Down) => real.floor(a),
        Op::Round(Rounding::Up) => real.ceil(a),
        Op::Round(Rounding::Zero) => real.trunc(a),
        Op::Round(Rounding::Even) => real.round_even(a),
        // The math unit has no halves, so these round twice.
        Op::Math(function) if ty == Type::F16 => {
            let [a, b] = [a, b].map(|half| real.convert(half, floats));
            floats.convert(math(function, floats, a, b), real)
        }
        Op::Math(function) => math(function, real, a, b),
        Op::Compare(how) if is_real => holds(how, real.compare(a, b)).into(),
        Op::Compare(how) => holds(how, Some(integer(a).cmp(&integer(b)))).into(),
        Op::Select => [c, b][a as usize & 1],
        Op::Convert { from, saturate } => convert(from, ty, saturate, a, floats),
        Op::Extract(part) => a >> (u32::from(part) * width.bits()),
        Op::Concat
        | Op::Load(_)
        | Op::Store(_)
        | Op::BlockLoad
        | Op::BlockStore
        | Op::Atomic(_)
        | Op::ReadArgument(_)
        | Op::ReadConstant(_)
        | Op::ReadArray(_)
        | Op::WriteArray(_)
        | Op::Sample { .. }
        | Op::ReadTexel { .. }
        | Op::WriteTexel { .. }
        | Op::MediaLoad { .. }
        | Op::MediaStore { .. }
        | Op::Barrier(_)
        | Op::Fence(_)
        | Op::Collective { .. }
        | Op::Vote { .. }
        | Op::Shuffle
        | Op::Broadcast
        | Op::Timestamp
        | Op::DebuggerWait
        | Op::Keep => return None,
    };
    Some(bits & width.mask())
}

impl Type {
    /// The number that the bits of an integer stand for.
    pub fn integer(self, bits: u64) -> i128 {
        if self.is_signed() { self.width().sign_extend(bits).into() } else { bits.into() }
    }

    /// The lowest and the highest value of an integer type.
    pub fn range(self) -> (i128, i128) {
        let highest = i128::from(self.width().mask() >> u32::from(self.is_signed()));
        (if self.is_signed() { -highest - 1 } else { 0 }, highest)
    }

    /// The number that the bits of a real stand for.
    pub fn real(self, bits: u64) -> f64 {
        self.format(Real::F32WithDenormals).decode(bits)
    }

    /// The bits of the nearest real.
    pub fn real_bits(self, number: f64) -> u64 {
        self.format(Real::F32WithDenormals).encode(number)
    }

    fn format(self, for_dwords: Real) -> Real {
        match self.width() {
            Width::Word => Real::F16,
            Width::Dword => for_dwords,
            _ => Real::F64,
        }
    }
}

fn clamp(ty: Type, number: i128) -> u64 {
    let (lowest, highest) = ty.range();
    number.clamp(lowest, highest) as u64
}

fn math(function: MathFn, real: Real, a: u64, b: u64) -> u64 {
    match function {
        MathFn::Rcp => real.rcp(a),
        MathFn::Rsq => real.rsq(a),
        MathFn::Sqrt => real.sqrt(a),
        MathFn::Sin => real.sin(a),
        MathFn::Cos => real.cos(a),
        MathFn::Log2 => real.log2(a),
        MathFn::Exp2 => real.exp2(a),
        MathFn::Pow => real.pow(a, b),
    }
}

fn holds(comparison: Comparison, order: Option<Ordering>) -> bool {
    match comparison {
        Comparison::Eq => order.is_some_and(Ordering::is_eq),
        Comparison::Ne => order.is_none_or(Ordering::is_ne),
        Comparison::Lt => order.is_some_and(Ordering::is_lt),
        Comparison::Le => order.is_some_and(Ordering::is_le),
        Comparison::Gt => order.is_some_and(Ordering::is_gt),
        Comparison::Ge => order.is_some_and(Ordering::is_ge),
    }
}

fn convert(from: Type, to: Type, saturate: bool, bits: u64, floats: Real) -> u64 {
    match (from.is_float(), to.is_float()) {
        (true, true) => from.format(floats).convert(bits, to.format(floats)),
        (true, false) => from.format(floats).to_integer(bits, to.width().bits(), to.is_signed()),
        (false, true) => to.format(floats).of_integer(from.integer(bits)),
        (false, false) if saturate => clamp(to, from.integer(bits)),
        (false, false) => from.integer(bits) as u64,
    }
}
