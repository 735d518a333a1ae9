//! Real arithmetic on bits, with the same results on every host.
//!
//! Everything rounds to nearest even, and a computed NaN is always the same quiet one. Halves and
//! floats are worked out as doubles, which have digits enough that rounding twice changes nothing.

use std::cmp::Ordering;

use half::f16;

/// A format, with its treatment of denormals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Real {
    F16,
    /// Denormal sources and results are flushed to zero.
    F32,
    /// As when cr0.0 bit 7 is set.
    F32WithDenormals,
    F64,
}

macro_rules! functions {
    ($($name:ident($($argument:ident),+) => $value:expr;)*) => {$(
        #[inline]
        pub fn $name(self, $($argument: u64),+) -> u64 {
            $(let $argument = self.decode($argument);)+
            self.encode($value)
        }
    )*};
}

impl Real {
    #[inline]
    pub fn decode(self, bits: u64) -> f64 {
        match self {
            Self::F16 => f16::from_bits(bits as u16).to_f64(),
            Self::F32 | Self::F32WithDenormals => f32::from_bits(self.flush(bits) as u32).into(),
            Self::F64 => f64::from_bits(bits),
        }
    }

    #[inline]
    pub fn encode(self, value: f64) -> u64 {
        match self {
            Self::F16 if value.is_nan() => 0x7e00,
            Self::F64 if value.is_nan() => 0x7ff8 << 48,
            _ if value.is_nan() => 0x7fc0_0000,
            Self::F16 => f16::from_f32(round_to_odd(value)).to_bits().into(),
            Self::F32 | Self::F32WithDenormals => self.flush((value as f32).to_bits().into()),
            Self::F64 => value.to_bits(),
        }
    }

    /// Turns a denormal into a zero of its sign, in the format that does so.
    #[inline]
    pub fn flush(self, bits: u64) -> u64 {
        if self == Self::F32 && bits & 0x7f80_0000 == 0 { bits & self.sign() } else { bits }
    }

    /// The sign bit.
    #[inline]
    pub const fn sign(self) -> u64 {
        match self {
            Self::F16 => 1 << 15,
            Self::F32 | Self::F32WithDenormals => 1 << 31,
            Self::F64 => 1 << 63,
        }
    }

    functions! {
        add(a, b) => a + b;
        sub(a, b) => a - b;
        mul(a, b) => a * b;
        rcp(a) => 1.0 / a;
        sqrt(a) => libm::sqrt(a);
        rsq(a) => 1.0 / libm::sqrt(a);
        sin(a) => libm::sin(a);
        cos(a) => libm::cos(a);
        log2(a) => libm::log2(a);
        exp2(a) => libm::exp2(a);
        pow(a, b) => libm::pow(a.abs(), b);
        floor(a) => libm::floor(a);
        ceil(a) => libm::ceil(a);
        trunc(a) => libm::trunc(a);
        round_even(a) => libm::rint(a);
        saturate(a) => if a > 0.0 { a.min(1.0) } else { 0.0 };
    }

    /// Keeps a NaN's other bits, as a source modifier does.
    pub fn neg(self, a: u64) -> u64 {
        self.flush(a) ^ self.sign()
    }

    pub fn abs(self, a: u64) -> u64 {
        self.flush(a) & !self.sign()
    }

    /// a × (1 ÷ b), as the hardware divides; but a double's quotient is correctly rounded.
    pub fn div(self, a: u64, b: u64) -> u64 {
        match self {
            Self::F64 => self.encode(self.decode(a) / self.decode(b)),
            _ => self.mul(a, self.rcp(b)),
        }
    }

    /// a·b + c, rounded once.
    #[inline]
    pub fn mad(self, a: u64, b: u64, c: u64) -> u64 {
        let (a, b, c) = (self.decode(a), self.decode(b), self.decode(c));
        self.encode(if self == Self::F64 { libm::fma(a, b, c) } else { sum_to_odd(a * b, c) })
    }

    /// t·a + (1 − t)·b.
    pub fn lerp(self, t: u64, a: u64, b: u64) -> u64 {
        self.mad(t, a, self.mul(self.sub(self.encode(1.0), t), b))
    }

    /// Of a number and a NaN, the number. −0 is below +0.
    pub fn min(self, a: u64, b: u64) -> u64 {
        self.extreme(a, b, Ordering::Less)
    }

    pub fn max(self, a: u64, b: u64) -> u64 {
        self.extreme(a, b, Ordering::Greater)
    }

    fn extreme(self, a: u64, b: u64, side: Ordering) -> u64 {
        let (a, b) = (self.decode(a), self.decode(b));
        self.encode(if b.is_nan() || (!a.is_nan() && a.total_cmp(&b) == side) { a } else { b })
    }

    /// `None` if either is a NaN.
    #[inline]
    pub fn compare(self, a: u64, b: u64) -> Option<Ordering> {
        self.decode(a).partial_cmp(&self.decode(b))
    }

    pub fn convert(self, bits: u64, to: Self) -> u64 {
        to.encode(self.decode(bits))
    }

    /// The nearest real to an integer of up to 64 bits.
    pub fn of_integer(self, value: i128) -> u64 {
        match self {
            Self::F32 | Self::F32WithDenormals => (value as f32).to_bits().into(),
            Self::F16 | Self::F64 => self.encode(value as f64),
        }
    }

    /// Truncates, and clamps to an integer of `width` bits, whose bits it gives. A NaN gives 0.
    pub fn to_integer(self, bits: u64, width: u32, signed: bool) -> u64 {
        let (value, unused) = (self.decode(bits), 64 - width);
        let mask = u64::MAX >> unused;
        if signed {
            (value as i64).clamp(i64::MIN >> unused, i64::MAX >> unused) as u64 & mask
        } else {
            (value as u64).min(mask)
        }
    }
}

/// Narrows so that an inexact result is odd, which a later rounding then treats correctly.
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if f64::from(nearest) == value {
        return nearest;
    }
    let overshot = f64::from(nearest).abs() > value.abs();
    f32::from_bits((nearest.to_bits() - u32::from(overshot)) | 1)
}

/// The sum, rounded to odd in the same way. Knuth's two-sum gives what rounding lost.
#[inline]
fn sum_to_odd(a: f64, b: f64) -> f64 {
    let sum = a + b;
    let b_part = sum - a;
    let lost = (a - (sum - b_part)) + (b - b_part);
    let overshot = (lost < 0.0) != (sum < 0.0);
    let odd = f64::from_bits(sum.to_bits().wrapping_sub(overshot.into()) | 1);
    // What an infinite sum lost is a NaN.
    if lost.abs() > 0.0 { odd } else { sum }
}
