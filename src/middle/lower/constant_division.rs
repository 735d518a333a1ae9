//! Division by a constant, as a product with its reciprocal.

use super::wide;
use crate::{
    ir::{Comparison, Op, Rewrite, Type, Value, Width},
    middle::rewrite::Builder,
};

pub fn lower(b: &mut Builder, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
    let divisor = ty.integer(b.constant_of(args[1])?);
    let magnitude = divisor.unsigned_abs() as u64;
    if magnitude < 2 {
        return None;
    }
    let (low, high) = b.known_bits(args[0]).bounds(ty);
    let dividend = Dividend { largest: high.max(-low) as u128, signed: low < 0 };
    let width = ty.width().max(Width::Dword);
    let method = dividend.method(magnitude, width)?;
    // The divider is slow, but it gives a remainder in two instructions, where this needs five or more.
    if width == Width::Dword
        && matches!(method, Method::HighProduct { .. })
        && op == Op::Rem
        && b.target.divides_integers
    {
        return None;
    }
    b.explain(if magnitude.is_power_of_two() { Rewrite::PowerOfTwo } else { Rewrite::Reciprocal });
    let x = b.resize(args[0], ty.is_signed(), width);
    let quotient = dividend.quotient(b, x, method);
    let result = match op {
        Op::Div if divisor < 0 => b.neg(quotient),
        Op::Div => quotient,
        _ => {
            let multiple = b.mul(quotient, magnitude);
            b.sub(x, multiple)
        }
    };
    Some(b.extract(result, 0, ty.width()))
}

#[derive(Clone, Copy)]
enum Method {
    Shift(u64),
    /// The product fits in the dividend's width.
    Product {
        factor: u64,
        shift: u64,
    },
    /// The factor may have one bit more than the width holds.
    HighProduct {
        factor: u128,
        shift: u64,
    },
}

#[derive(Clone, Copy)]
struct Dividend {
    /// In magnitude.
    largest: u128,
    signed: bool,
}

impl Dividend {
    fn method(self, divisor: u64, width: Width) -> Option<Method> {
        if divisor.is_power_of_two() {
            return Some(Method::Shift(divisor.trailing_zeros().into()));
        }
        let (divisor, bits) = (u128::from(divisor), u64::from(width.bits()));
        // ⌈2^shift ÷ divisor⌉, if its excess is too small to reach the next quotient.
        let exact = |shift: u64| {
            let factor = (1u128 << shift).div_ceil(divisor);
            let excess = (factor * divisor - (1 << shift)) * self.largest;
            (excess < 1 << shift).then_some((factor, shift))
        };
        let room = u128::from(width.mask() >> u32::from(self.signed));
        // A shift by 16 or 24 costs nothing: a region reads the top of the product.
        let mut shifts = [16, 24].into_iter().chain(1..32).filter(|_| width == Width::Dword);
        let fits = |&(factor, _): &(u128, u64)| factor * self.largest <= room;
        if let Some((factor, shift)) = shifts.find_map(|shift| exact(shift).filter(fits)) {
            return Some(Method::Product { factor: factor as u64, shift });
        }
        let (factor, shift) = (bits..2 * bits).find_map(exact)?;
        (factor <= room || width == Width::Qword)
            .then_some(Method::HighProduct { factor, shift: shift - bits })
    }

    fn quotient(self, b: &mut Builder, x: Value, method: Method) -> Value {
        let ty = b.width(x).integer(self.signed);
        let bits = u64::from(ty.width().bits());
        let (scaled, shift) = match method {
            // The test mostly comes with the instruction that made the dividend, and the sum needs no copy.
            Method::Shift(shift)
                if self.signed && ty.width() == Width::Dword && (shift > 1 || b.uses(x) == 1) =>
            {
                let (is_negative, raised) =
                    (b.compare(Comparison::Lt, ty, x, 0), b.add(x, (1 << shift) - 1));
                let biased = b.select(is_negative, raised, x);
                return b.asr(biased, shift);
            }
            Method::Shift(shift) if self.signed => {
                let sign = if shift == 1 { x } else { b.asr(x, bits - 1) };
                let bias = b.shr(sign, bits - shift);
                let biased = b.add(x, bias);
                return b.asr(biased, shift);
            }
            Method::Shift(shift) => (x, shift),
            Method::Product { factor, shift } => (b.mul(x, factor), shift),
            Method::HighProduct { factor, shift } => {
                let constant = b.constant(factor as u64, ty.width());
                let high = match ty.width() {
                    Width::Qword => wide::mul_high(b, ty, x, constant),
                    _ => b.op(Op::MulHigh, ty, &[x, constant]),
                };
                // The bit that the constant lost stands for the dividend itself.
                match factor as i128 > ty.range().1 {
                    false => (high, shift),
                    true if self.signed => (b.add(high, x), shift),
                    true => {
                        let gap = b.sub(x, high);
                        let half = b.shr(gap, 1);
                        (b.add(half, high), shift - 1)
                    }
                }
            }
        };
        if !self.signed {
            return b.shr(scaled, shift);
        }
        let (floor, negative) = (b.asr(scaled, shift), b.shr(x, bits - 1));
        b.add(floor, negative)
    }
}
