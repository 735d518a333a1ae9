//! Known bits: which bits of an integer may be set, together with its signed range.
//!
//! The builder keeps these for every value as it goes. Selection asks for them one value at a time.

use crate::{
    ir::{ArgumentKind, Def, Function, Input, Op, Signature, Space, Type, Value, Width},
    support::{limits::Limit, options::Simd},
};

/// How far [`KnownBits::of_value`] looks into what makes a value.
const MAX_DEPTH: u8 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct KnownBits {
    /// The bits that may be set.
    pub bits: u64,
    /// The bounds of the value when it is read as signed.
    pub low: i64,
    pub high: i64,
}

/// All ones, up to the highest bit of `bits`.
fn smear(bits: u64) -> u64 {
    u64::MAX.checked_shr(bits.leading_zeros()).unwrap_or(0)
}

fn from_bit(zeros: u32) -> u64 {
    u64::MAX.checked_shl(zeros).unwrap_or(0)
}

impl KnownBits {
    pub fn any(width: Width) -> Self {
        let high = (width.mask() >> 1) as i64;
        Self { bits: width.mask(), low: !high, high }
    }

    pub fn exactly(bits: u64, width: Width) -> Self {
        Self { bits, low: width.sign_extend(bits), high: width.sign_extend(bits) }
    }

    /// Lets the bits and the bounds sharpen each other. Bounds past the width's say nothing.
    fn new(width: Width, bits: u64, bounds: Option<(i64, i64)>) -> Self {
        let any = Self::any(width);
        let (mut low, mut high) = bounds
            .filter(|&(low, high)| any.low <= low && high <= any.high)
            .unwrap_or((any.low, any.high));
        let mut bits = bits & any.bits;
        if bits <= any.high as u64 {
            (low, high) = (low.max(0), high.min(bits as i64));
        }
        if low >= 0 {
            bits &= smear(high as u64);
        }
        Self { bits, low, high }
    }

    pub fn multiple_of(zeros: u32, width: Width) -> Self {
        Self::new(width, from_bit(zeros), None)
    }

    /// With the sign bit known to be clear.
    pub fn natural(self, width: Width) -> Self {
        Self::new(width, self.bits & width.mask() >> 1, None)
    }

    /// Of one value in a thread of `lanes`, with no table at hand.
    pub fn of_value(function: &Function, value: Value, lanes: u8) -> Self {
        Self::to_depth(function, value, Simd::from_lanes(lanes.into()), MAX_DEPTH)
    }

    fn to_depth(function: &Function, value: Value, simd: Option<Simd>, depth: u8) -> Self {
        let width = function.width(value);
        match (function.values[value].def, function.producer(value)) {
            (Def::Const(bits), _) => Self::exactly(bits, width),
            (Def::Input(input), _) => Self::of_input(input, width, &function.signature, simd),
            (_, Some(inst))
                if depth > 0
                    && inst.op.is_pure()
                    && inst.ty.is_integer()
                    && inst.ty.width() == width =>
            {
                let mut args = [Self::any(width); 3];
                for (known, &arg) in args.iter_mut().zip(&inst.args) {
                    *known = Self::to_depth(function, arg, simd, depth - 1);
                }
                Self::of_result(inst.op, inst.ty, args)
            }
            _ => Self::any(width),
        }
    }

    /// `simd` is the thread's width, unless that is still open.
    pub fn of_input(input: Input, width: Width, signature: &Signature, simd: Option<Simd>) -> Self {
        let items = Limit::GroupItems.most() as i64;
        let [narrowest, widest] =
            [Simd::ALL[0], Simd::ALL[Simd::ALL.len() - 1]].map(|open| simd.unwrap_or(open) as i64);
        let stack_zeros = signature.stack_bytes.trailing_zeros().min(4);
        let bounds = match input {
            Input::LocalId(_) | Input::ThreadId => (0, items - 1),
            Input::LocalSize(_) | Input::EnqueuedLocalSize(_) | Input::ThreadCount => (1, items),
            Input::WorkDim => (1, 3),
            Input::LaneId => (0, widest - 1),
            Input::SimdWidth => (narrowest, widest),
            Input::StackPointer => return Self::multiple_of(stack_zeros, width),
            Input::Object(index) => {
                let object = &signature.objects[index as usize];
                let zeros = object.align.trailing_zeros().min(object.offset.trailing_zeros());
                let zeros =
                    if object.space == Space::Private { zeros.min(stack_zeros) } else { zeros };
                return Self::multiple_of(zeros, width);
            }
            Input::Argument { index, offset: 0 } => {
                let argument = &signature.arguments[usize::from(index)];
                return match argument.kind {
                    ArgumentKind::Local | ArgumentKind::Constant => {
                        Self::multiple_of(argument.align.max(1).trailing_zeros(), width)
                    }
                    _ => Self::any(width),
                };
            }
            _ => return Self::any(width),
        };
        Self::new(width, u64::MAX, Some(bounds))
    }

    pub fn constant(self) -> Option<u64> {
        (self.low == self.high).then_some(self.low as u64)
    }

    pub fn trailing_zeros(self) -> u32 {
        self.bits.trailing_zeros()
    }

    pub fn is_natural(self) -> bool {
        self.low >= 0
    }

    /// The bounds of the value when it is read as a `ty`.
    pub fn bounds(self, ty: Type) -> (i128, i128) {
        let unsigned = |bound: i64| i128::from(bound as u64 & ty.width().mask());
        match ty.is_signed() || self.low >= 0 {
            true => (self.low.into(), self.high.into()),
            false if self.high < 0 => (unsigned(self.low), unsigned(self.high)),
            false => (0, self.bits.into()),
        }
    }

    /// Whether the value is the extension of its own low part, read as the narrower `ty`.
    pub fn fits(self, ty: Type) -> bool {
        let (lowest, highest) = ty.range();
        lowest <= self.low.into() && i128::from(self.high) <= highest
    }

    /// What holds of both.
    pub fn either(self, other: Self) -> Self {
        Self {
            bits: self.bits | other.bits,
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    /// Of the result of an operation with an integer type, given those of its first arguments.
    pub fn of_result(op: Op, ty: Type, [a, b, c]: [Self; 3]) -> Self {
        let width = ty.width();
        let count = b.constant().map(|count| count as u32 % width.shift_modulus());
        let common_zeros = from_bit(a.trailing_zeros().min(b.trailing_zeros()));
        let natural = a.is_natural() && b.is_natural();
        let (bits, bounds) = match (op, count) {
            (Op::Add, _) => (
                if a.bits & b.bits == 0 { a.bits | b.bits } else { common_zeros },
                a.low.checked_add(b.low).zip(a.high.checked_add(b.high)),
            ),
            (Op::Sub, _) => {
                (common_zeros, a.low.checked_sub(b.high).zip(a.high.checked_sub(b.low)))
            }
            (Op::Neg, _) => {
                (from_bit(a.trailing_zeros()), a.high.checked_neg().zip(a.low.checked_neg()))
            }
            (Op::Mul, _) => (from_bit(a.trailing_zeros() + b.trailing_zeros()), a.times(b)),
            (Op::Abs, _) if ty.is_signed() => {
                (u64::MAX, a.low.checked_neg().map(|negated| (0, negated.max(a.high))))
            }
            (Op::Not, _) => (u64::MAX, Some((!a.high, !a.low))),
            (Op::And, _) => (a.bits & b.bits, a.bitwise(b)),
            (Op::Or | Op::Xor, _) => (a.bits | b.bits, a.bitwise(b)),
            (Op::Shl, Some(count @ ..63)) => {
                (a.bits << count, a.times(Self::exactly(1 << count, Width::Qword)))
            }
            (Op::Shl, _) => (from_bit(a.trailing_zeros()), None),
            (Op::Shr, Some(count)) => {
                (a.bits >> count, a.is_natural().then_some((a.low >> count, a.high >> count)))
            }
            (Op::Shr, None) => (smear(a.bits), None),
            (Op::Asr, Some(count)) => (
                (width.sign_extend(a.bits) >> count) as u64,
                Some((a.low >> count, a.high >> count)),
            ),
            (Op::Asr, None) => (u64::MAX, Some((a.low.min(0), a.high.max(0)))),
            (Op::Div, _) if b.low > 0 && (natural || ty.is_signed()) => {
                (u64::MAX, Some(((a.low / b.low).min(0), (a.high / b.low).max(0))))
            }
            (Op::Rem, _) if b.low > 0 => {
                let may_be_negative = ty.is_signed() && !a.is_natural();
                (u64::MAX, Some((if may_be_negative { 1 - b.high } else { 0 }, b.high - 1)))
            }
            (Op::Min, _) if natural || ty.is_signed() => {
                (a.bits | b.bits, Some((a.low.min(b.low), a.high.min(b.high))))
            }
            (Op::Max, _) if natural || ty.is_signed() => {
                (a.bits | b.bits, Some((a.low.max(b.low), a.high.max(b.high))))
            }
            (Op::Min, _) => {
                let most = a.bounds(ty).1.min(b.bounds(ty).1);
                (smear(most as u64), i64::try_from(most).ok().map(|most| (0, most)))
            }
            (Op::LeadingZeros | Op::CountBits, _) => (u64::MAX, Some((0, 32))),
            (Op::Select, _) => return b.either(c),
            (Op::Extract(0), _) => (a.bits, Some((a.low, a.high))),
            (Op::Extract(part), _) => (a.bits >> (u32::from(part) * width.bits()), None),
            (Op::Convert { from, saturate }, _) if from.is_integer() => {
                let (mut low, mut high) = a.bounds(from);
                let mut bits = from_bit(a.trailing_zeros());
                if saturate {
                    let (lowest, highest) = ty.range();
                    (low, high) = (low.clamp(lowest, highest), high.clamp(lowest, highest));
                    bits = u64::MAX;
                } else if low >= 0 {
                    bits = a.bits;
                }
                (bits, i64::try_from(low).ok().zip(i64::try_from(high).ok()))
            }
            _ => return Self::any(width),
        };
        Self::new(width, bits, bounds)
    }

    fn times(self, other: Self) -> Option<(i64, i64)> {
        let ends = |factor: i64| factor.checked_mul(other.low).zip(factor.checked_mul(other.high));
        let ((a, b), (c, d)) = (ends(self.low)?, ends(self.high)?);
        Some((a.min(b).min(c).min(d), a.max(b).max(c).max(d)))
    }

    /// Logic keeps the copies of the sign bit that both operands have.
    fn bitwise(self, other: Self) -> Option<(i64, i64)> {
        let both = self.either(other);
        let high = smear(both.high.max(!both.low) as u64) as i64;
        Some((!high, high))
    }
}
