//! The operations that kernels spend their time in, on rows of dwords. Each must give just what the
//! general path gives.

use std::cmp::Ordering;

use wide::{f32x16, i32x16};

use super::holds;
use crate::{
    hardware::{
        isa::{Cond, Inst, Opcode, Type},
        target::Target,
    },
    run::device::lanes_of,
    run::sim::{
        file,
        operand::{Operand, Place},
        program::{Computation, Domain},
        row::{self, LANES, Row},
    },
    support::real::Real,
};

#[derive(Clone, Copy, Debug)]
pub enum Operation {
    Move,
    Select,
    And,
    Or,
    Xor,
    Add,
    Multiply,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    Compare(Test),
    /// A `sel` with a condition: the least or the greatest.
    Extreme(Test),
    ToFloat,
    FloatAdd,
    FloatMultiply,
    FloatMad,
    FloatCompare(Test),
}

/// A condition, as all ones for each outcome that passes it.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    less: u32,
    equal: u32,
    greater: u32,
    unordered: u32,
    /// Flipping this bit lets integers of either sign be compared as signed ones.
    bias: u32,
}

const SIGN: u32 = 1 << 31;

impl Test {
    pub fn new(cond: Cond, is_signed: bool) -> Self {
        let [less, equal, greater, unordered] =
            [Some(Ordering::Less), Some(Ordering::Equal), Some(Ordering::Greater), None]
                .map(|order| u32::from(holds(cond, order)).wrapping_neg());
        Self { less, equal, greater, unordered, bias: if is_signed { 0 } else { SIGN } }
    }

    #[inline(always)]
    pub fn of_integers(self, a: Row, b: Row) -> Row {
        let (a, b) =
            ((a ^ Row::splat(self.bias)).cast_signed(), (b ^ Row::splat(self.bias)).cast_signed());
        let outcome =
            |truths: i32x16, passes: u32| truths.cast_unsigned() & Row::splat(passes ^ self.equal);
        Row::splat(self.equal)
            ^ (outcome(a.simd_lt(b), self.less) | outcome(a.simd_gt(b), self.greater))
    }

    #[inline(always)]
    fn of_floats(self, a: f32x16, b: f32x16) -> Row {
        let outcome =
            |truths: f32x16, passes: u32| truths.to_bits() & Row::splat(passes ^ self.unordered);
        let ordered = outcome(a.simd_lt(b), self.less)
            | outcome(a.simd_eq(b), self.equal)
            | outcome(a.simd_gt(b), self.greater);
        Row::splat(self.unordered) ^ ordered
    }
}

/// As [`Real::flush`].
#[inline(always)]
fn flush(bits: Row, float: Real) -> Row {
    if float != Real::F32 {
        return bits;
    }
    bits & !((bits & Row::splat(0x7f80_0000)).simd_eq(Row::ZERO) & Row::splat(!SIGN))
}

#[inline(always)]
fn decode(bits: Row, float: Real) -> f32x16 {
    f32x16::from_bits(flush(bits, float))
}

#[inline(always)]
fn encode(values: f32x16, float: Real) -> Row {
    let nan = Row::splat(Real::F32.encode(f64::NAN) as u32);
    values.is_nan().to_bits().bitselect(nan, flush(values.to_bits(), float))
}

/// Hosts shift all lanes by one count far faster than each by its own.
#[inline(always)]
fn shift<T>(values: T, counts: Row, alike: impl Fn(T, u32) -> T, each: impl Fn(T, Row) -> T) -> T {
    let count = counts.as_array()[0];
    if row::is_zero(counts ^ Row::splat(count)) {
        alike(values, count)
    } else {
        each(values, counts)
    }
}

/// a·b + c. Rounding the sum to a double first does no harm, unless that lands half way between
/// two floats, or among the denormals.
#[inline(never)]
pub fn fused(&[a, b, c]: &[Row; 3], float: Real) -> Row {
    let [x, y, z] =
        [decode(a, float).to_array(), decode(b, float).to_array(), decode(c, float).to_array()];
    let (mut rounded, mut low, mut high) = ([0.0; LANES], [0; LANES], [0; LANES]);
    for lane in 0..LANES {
        let sum = f64::from(x[lane]) * f64::from(y[lane]) + f64::from(z[lane]);
        (rounded[lane], low[lane], high[lane]) =
            (sum as f32, sum.to_bits() as u32, (sum.to_bits() >> 32) as u32);
    }
    let rounded = f32x16::from_array(rounded);
    let is_tiny = rounded.abs().simd_le(f32x16::splat(f32::MIN_POSITIVE)).to_bits();
    let is_tie = (Row::from_array(low) << 3u32).simd_eq(Row::splat(SIGN));
    let doubts = is_tie | is_tiny & Row::from_array(high) & Row::splat(!SIGN);
    let result = encode(rounded, Real::F32WithDenormals);
    if row::is_zero(doubts) {
        return result;
    }
    let (mut result, [a, b, c]) = (result.to_array(), [a, b, c].map(Row::to_array));
    for lane in lanes_of(row::nonzero(doubts)) {
        result[lane] = float.mad(a[lane].into(), b[lane].into(), c[lane].into()) as u32;
    }
    Row::from_array(result)
}

impl Operation {
    pub fn find(inst: &Inst, computation: &Computation, target: Target) -> Option<Self> {
        let Computation { opcode, dst, sources, kind, .. } = computation;
        let is_plain = |operand: &Operand| match &operand.place {
            Place::Direct { span, .. } => operand.size <= 4 && span.start < file::GENERAL_BYTES,
            place => operand.size <= 4 && matches!(place, Place::Null | Place::Immediate(_)),
        };
        let has_extras =
            inst.saturate || computation.second_dst.is_some() || computation.write_mask != u32::MAX;
        let has_plain_condition = match inst.cond {
            None => true,
            Some(cond) => {
                *opcode == Opcode::Cmp || (*kind == Domain::Integer && cond != Cond::Overflow)
            }
        };
        if usize::from(inst.exec.size) > LANES
            || has_extras
            || !has_plain_condition
            || !sources.iter().chain([dst]).all(is_plain)
        {
            return None;
        }
        let all = |test: &dyn Fn(&Operand) -> bool| sources.iter().all(test);
        let is_signed = |source: &Operand| source.ty.is_signed_integer();
        let is_unmodified = all(&|source| !source.has_modifier());
        let test = || {
            let as_signed = all(&|it| is_signed(it) || it.size < 4);
            let cond = inst.cond.filter(|_| as_signed || all(&|it| !is_signed(it)))?;
            Some(Test::new(cond, as_signed))
        };
        Some(match (kind, opcode) {
            (Domain::Raw, Opcode::Mov) => Self::Move,
            (Domain::Raw, _) => Self::Select,
            (_, Opcode::Mov)
                if dst.ty == Type::F
                    && inst.cond.is_none()
                    && is_unmodified
                    && matches!(
                        sources[0].ty,
                        Type::D | Type::W | Type::UW | Type::B | Type::UB
                    ) =>
            {
                Self::ToFloat
            }
            (Domain::Real(_), _) if !all(&|source| source.ty == Type::F) => return None,
            (Domain::Real(_), Opcode::Cmp) => Self::FloatCompare(Test::new(inst.cond?, true)),
            (Domain::Real(_), Opcode::Add) if dst.ty == Type::F => Self::FloatAdd,
            (Domain::Real(_), Opcode::Mul) if dst.ty == Type::F => Self::FloatMultiply,
            (Domain::Real(_), Opcode::Mad) if dst.ty == Type::F => Self::FloatMad,
            _ if *kind != Domain::Integer || dst.ty.is_float() || !all(&|source| !source.abs) => {
                return None;
            }
            (_, Opcode::Mov) => Self::Move,
            (_, Opcode::Add) => Self::Add,
            (_, Opcode::Mul) if target.dword_multiply || sources[1].size < 4 => Self::Multiply,
            _ if !is_unmodified => return None,
            (_, Opcode::And) => Self::And,
            (_, Opcode::Or) => Self::Or,
            (_, Opcode::Xor) => Self::Xor,
            (_, Opcode::Shl) => Self::ShiftLeft,
            (_, Opcode::Shr) => Self::ShiftRight,
            (_, Opcode::Asr) if is_signed(&sources[0]) => Self::ShiftRightSigned,
            (_, Opcode::Cmp) => Self::Compare(test()?),
            (_, Opcode::Sel) => Self::Extreme(test()?),
            _ => return None,
        })
    }

    /// Of the operations with two sources at most.
    #[inline(always)]
    pub fn apply(&self, a: Row, b: Row, predicate: u32, float: Real) -> Row {
        match *self {
            Self::Move => a,
            Self::Select => row::spread(predicate).bitselect(a, b),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Add => a + b,
            Self::Multiply => a * b,
            Self::ShiftLeft => shift(a, b, |a, by| a << by, |a, by| a << by),
            Self::ShiftRight => shift(a, b, |a, by| a >> by, |a, by| a >> by),
            Self::ShiftRightSigned => {
                shift(a.cast_signed(), b, |a, by| a >> by, |a, by| a >> by).cast_unsigned()
            }
            Self::Compare(test) => test.of_integers(a, b),
            Self::Extreme(test) => test.of_integers(a, b).bitselect(a, b),
            Self::ToFloat => a.cast_signed().round_float().to_bits(),
            Self::FloatAdd => encode(decode(a, float) + decode(b, float), float),
            Self::FloatMultiply => encode(decode(a, float) * decode(b, float), float),
            Self::FloatMad => unreachable!("it has three sources"),
            Self::FloatCompare(test) => test.of_floats(decode(a, float), decode(b, float)),
        }
    }
}
