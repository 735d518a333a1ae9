//! The result of a pure operation on known bits: the one definition that the interpreter and
//! constant folding share.

use std::cmp::Ordering;

use super::{Comparison, MathFn, Op, Rounding, Type, Width};
use crate::support::real::Real;

/// Arguments and the result are zero-extended from their widths. Gives `None` for an operation
/// that needs more than its arguments, and for an integer division by zero.
pub fn evaluate(op: Op, ty: Type, args: &[u64]) -> Option<u64> {
    if op == Op::Concat {
        let step = ty.width().bits() as usize / args.len();
        return Some(
            args.iter().enumerate().fold(0, |bits, (part, arg)| bits | arg << (part * step)),
        );
    }
    let mut lane = [[0, 1, 2].map(|index| args.get(index).copied().unwrap_or(0))];
    evaluate_lanes(op, ty, &mut lane).then_some(lane[0][0])
}

/// The same for any operation but `Concat`, in many lanes at once. Each lane's result replaces its
/// first argument. Gives false if one has none.
pub fn evaluate_lanes(op: Op, ty: Type, lanes: &mut [[u64; 3]]) -> bool {
    lanes.iter_mut().all(|args| result(op, ty, *args).map(|bits| args[0] = bits).is_some())
}

#[inline(always)]
fn result(op: Op, ty: Type, [a, b, c]: [u64; 3]) -> Option<u64> {
    let width = ty.width();
    let count = b & u64::from(width.shift_modulus() - 1);
    let bits = match op {
        Op::Copy => a,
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
        Op::Select => [c, b][a as usize & 1],
        Op::Extract(part) => a >> (u32::from(part) * width.bits()),
        Op::Compare(comparison) => compare(comparison, ty, a, b).into(),
        Op::Convert { from, saturate } => convert(from, ty, saturate, a),
        // The math unit has no halves, so these round twice.
        Op::Math(_) if ty == Type::F16 => {
            let floats = [a, b, c].map(|half| Real::F16.convert(half, Real::F32));
            Real::F32.convert(evaluate(op, Type::F32, &floats)?, Real::F16)
        }
        _ if ty.is_float() => real(op, ty.arithmetic(), [a, b, c])?,
        _ => integer(op, ty, [a, b, c].map(|bits| ty.integer(bits)))? as u64,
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

    fn arithmetic(self) -> Real {
        self.format(Real::F32)
    }
}

fn clamp(ty: Type, number: i128) -> i128 {
    let (lowest, highest) = ty.range();
    number.clamp(lowest, highest)
}

#[inline(always)]
fn integer(op: Op, ty: Type, [a, b, c]: [i128; 3]) -> Option<i128> {
    Some(match op {
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul => a.wrapping_mul(b),
        Op::Div => a.checked_div(b)?,
        Op::Rem => a.checked_rem(b)?,
        Op::MulHigh => a.wrapping_mul(b) >> ty.width().bits(),
        Op::AddSat => clamp(ty, a + b),
        Op::SubSat => clamp(ty, a - b),
        Op::MadSat => clamp(ty, a.saturating_mul(b).saturating_add(c)),
        Op::HalfAdd => (a + b) >> 1,
        Op::RoundedHalfAdd => (a + b + 1) >> 1,
        Op::Neg => -a,
        Op::Abs => a.abs(),
        Op::Min => a.min(b),
        Op::Max => a.max(b),
        _ => return None,
    })
}

#[inline(always)]
fn real(op: Op, real: Real, [a, b, c]: [u64; 3]) -> Option<u64> {
    Some(match op {
        Op::Neg => real.neg(a),
        Op::Abs => real.abs(a),
        Op::Add => real.add(a, b),
        Op::Sub => real.sub(a, b),
        Op::Mul | Op::LooseMul => real.mul(a, b),
        Op::Div => real.div(a, b),
        Op::Mad => real.mad(a, b, c),
        Op::Lerp => real.lerp(a, b, c),
        Op::Min => real.min(a, b),
        Op::Max => real.max(a, b),
        Op::Round(Rounding::Down) => real.floor(a),
        Op::Round(Rounding::Up) => real.ceil(a),
        Op::Round(Rounding::Zero) => real.trunc(a),
        Op::Round(Rounding::Even) => real.round_even(a),
        Op::Math(MathFn::Rcp) => real.rcp(a),
        Op::Math(MathFn::Rsq) => real.rsq(a),
        Op::Math(MathFn::Sqrt) => real.sqrt(a),
        Op::Math(MathFn::Sin) => real.sin(a),
        Op::Math(MathFn::Cos) => real.cos(a),
        Op::Math(MathFn::Log2) => real.log2(a),
        Op::Math(MathFn::Exp2) => real.exp2(a),
        Op::Math(MathFn::Pow) => real.pow(a, b),
        _ => return None,
    })
}

fn compare(comparison: Comparison, ty: Type, a: u64, b: u64) -> bool {
    let order = match ty.is_float() {
        true => ty.arithmetic().compare(a, b),
        false => Some(ty.integer(a).cmp(&ty.integer(b))),
    };
    match comparison {
        Comparison::Eq => order.is_some_and(Ordering::is_eq),
        Comparison::Ne => order.is_none_or(Ordering::is_ne),
        Comparison::Lt => order.is_some_and(Ordering::is_lt),
        Comparison::Le => order.is_some_and(Ordering::is_le),
        Comparison::Gt => order.is_some_and(Ordering::is_gt),
        Comparison::Ge => order.is_some_and(Ordering::is_ge),
    }
}

fn convert(from: Type, to: Type, saturate: bool, bits: u64) -> u64 {
    match (from.is_float(), to.is_float()) {
        (true, true) => from.arithmetic().convert(bits, to.arithmetic()),
        (true, false) => from.arithmetic().to_integer(bits, to.width().bits(), to.is_signed()),
        (false, true) => to.arithmetic().of_integer(from.integer(bits)),
        (false, false) if saturate => clamp(to, from.integer(bits)) as u64,
        (false, false) => from.integer(bits) as u64,
    }
}
