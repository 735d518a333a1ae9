//! The result of a pure operation on known bits: the one definition that the interpreter and
//! constant folding share.

use std::cmp::Ordering;

use half::f16;

use super::{Comparison, MathFn, Op, Rounding, Type, Width};

/// Arguments and the result are zero-extended from their widths. Gives `None` for an operation
/// that needs more than its arguments, and for an integer division by zero.
pub fn evaluate(op: Op, ty: Type, args: &[u64]) -> Option<u64> {
    let width = ty.width();
    let arg = |index: usize| args.get(index).copied().unwrap_or(0);
    let (a, b, c) = (arg(0), arg(1), arg(2));
    let count = b % u64::from(width.bits().max(32));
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
        Op::Concat => {
            let step = width.bits() as usize / args.len();
            args.iter().enumerate().fold(0, |bits, (part, arg)| bits | arg << (part * step))
        }
        Op::Compare(comparison) => compare(comparison, ty, a, b).into(),
        Op::Convert { from, saturate } => convert(from, ty, saturate, a),
        _ if ty.is_float() => real(op, ty, [a, b, c])?,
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
        match self.width() {
            Width::Word => f16::from_bits(bits as u16).to_f64(),
            Width::Dword => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    /// The bits of the nearest real. Every NaN becomes the same one, since hosts differ in theirs.
    pub fn real_bits(self, number: f64) -> u64 {
        match self.width() {
            Width::Word if number.is_nan() => f16::NAN.to_bits().into(),
            Width::Dword if number.is_nan() => 0x7fc0_0000,
            _ if number.is_nan() => 0x7ff8 << 48,
            Width::Word => f16::from_f32(round_to_odd(number)).to_bits().into(),
            Width::Dword => (number as f32).to_bits().into(),
            _ => number.to_bits(),
        }
    }
}

/// Keeps the trace of lost bits that a second rounding needs.
fn round_to_odd(number: f64) -> f32 {
    let nearest = number as f32;
    if f64::from(nearest) == number {
        return nearest;
    }
    let towards_zero = nearest.to_bits() - u32::from(f64::from(nearest).abs() > number.abs());
    f32::from_bits(towards_zero | 1)
}

fn flush(ty: Type, bits: u64) -> u64 {
    if ty == Type::F32 && bits & 0x7f80_0000 == 0 { bits & 0x8000_0000 } else { bits }
}

fn operand(ty: Type, bits: u64) -> f64 {
    ty.real(flush(ty, bits))
}

fn result(ty: Type, number: f64) -> u64 {
    flush(ty, ty.real_bits(number))
}

fn clamp(ty: Type, number: i128) -> i128 {
    let (lowest, highest) = ty.range();
    number.clamp(lowest, highest)
}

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

/// A double has over twice the digits of the narrower types, so rounding twice does no harm.
fn real(op: Op, ty: Type, bits: [u64; 3]) -> Option<u64> {
    let [a, b, c] = bits.map(|bits| operand(ty, bits));
    let rounded = |number| operand(ty, ty.real_bits(number));
    let sign = 1 << (ty.width().bits() - 1);
    let number = match op {
        Op::Neg => return Some(bits[0] ^ sign),
        Op::Abs => return Some(bits[0] & !sign),
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul | Op::LooseMul => a * b,
        Op::Div if ty == Type::F64 => a / b,
        Op::Div => a * rounded(1.0 / b),
        Op::Mad if ty == Type::F32 => libm::fmaf(a as f32, b as f32, c as f32).into(),
        Op::Mad => libm::fma(a, b, c),
        Op::Lerp => rounded(a * b) + rounded(rounded(1.0 - a) * c),
        Op::Min if b.is_nan() || (!a.is_nan() && a.total_cmp(&b).is_le()) => a,
        Op::Max if b.is_nan() || (!a.is_nan() && a.total_cmp(&b).is_ge()) => a,
        Op::Min | Op::Max => b,
        Op::Round(Rounding::Down) => a.floor(),
        Op::Round(Rounding::Up) => a.ceil(),
        Op::Round(Rounding::Zero) => a.trunc(),
        Op::Round(Rounding::Even) => a.round_ties_even(),
        Op::Math(MathFn::Rcp) => 1.0 / a,
        Op::Math(MathFn::Rsq) => 1.0 / a.sqrt(),
        Op::Math(MathFn::Sqrt) => a.sqrt(),
        Op::Math(MathFn::Sin) => libm::sin(a),
        Op::Math(MathFn::Cos) => libm::cos(a),
        Op::Math(MathFn::Log2) => libm::log2(a),
        Op::Math(MathFn::Exp2) => libm::exp2(a),
        Op::Math(MathFn::Pow) => libm::pow(a, b),
        _ => return None,
    };
    Some(result(ty, number))
}

fn compare(comparison: Comparison, ty: Type, a: u64, b: u64) -> bool {
    let order = match ty.is_float() {
        true => operand(ty, a).partial_cmp(&operand(ty, b)),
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
        (true, true) => result(to, operand(from, bits)),
        (true, false) => clamp(to, operand(from, bits) as i128) as u64,
        // A qword has more digits than a double, so it is rounded straight to a float.
        (false, true) if to == Type::F32 => (from.integer(bits) as f32).to_bits().into(),
        (false, true) => to.real_bits(from.integer(bits) as f64),
        (false, false) if saturate => clamp(to, from.integer(bits)) as u64,
        (false, false) => from.integer(bits) as u64,
    }
}
