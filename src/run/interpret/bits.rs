//! A lane's value, and which of its bits are undefined.

use crate::{
    ir::{Op, Type, Width, evaluate},
    support::real::Real,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bits {
    pub value: u64,
    pub undefined: u64,
}

impl Bits {
    pub fn known(value: u64) -> Self {
        Self { value, undefined: 0 }
    }

    pub fn unknown(width: Width) -> Self {
        Self { value: 0, undefined: width.mask() }
    }

    /// A pure operation, whose result is `width` wide.
    pub fn evaluate(op: Op, ty: Type, width: Width, args: &[Self], floats: Real) -> Self {
        let (mut values, mut masks) = ([0; 8], [0; 8]);
        let mut any = 0;
        for (index, arg) in args.iter().enumerate() {
            (values[index], masks[index]) = (arg.value, arg.undefined);
            any |= arg.undefined;
        }
        let Some(value) = evaluate(op, ty, &values[..args.len()], floats) else {
            return Self::unknown(width);
        };
        if any == 0 {
            return Self::known(value);
        }
        let ([a, b, ..], [of_a, of_b, of_c, ..]) = (values, masks);
        let moved = |args: &[u64]| evaluate(op, ty, args, floats).unwrap_or(u64::MAX);
        // A carry only goes up.
        let carried = |mask: u64| mask | mask.wrapping_neg();
        let undefined = match op {
            Op::Copy | Op::Not | Op::Xor => any,
            Op::And => (of_a & of_b) | (of_a & b) | (of_b & a),
            Op::Or => (of_a & of_b) | (of_a & !b) | (of_b & !a),
            Op::Extract(_) | Op::Concat | Op::SwapBytes | Op::ReverseBits => {
                moved(&masks[..args.len()])
            }
            Op::Convert { from, saturate: false } if from.is_integer() && ty.is_integer() => {
                moved(&[of_a])
            }
            Op::Shl | Op::Shr | Op::Asr if of_b == 0 => moved(&[of_a, b]),
            Op::Select if of_a == 0 => moved(&[a, of_b, of_c]),
            Op::Select => of_b | of_c | (b ^ values[2]),
            Op::Add | Op::Sub | Op::Neg if ty.is_integer() => carried(any),
            // The lowest bit that might be set in one factor moves the other's undefined bits up.
            Op::Mul if ty.is_integer() => {
                let scaled = |mask: u64, by: u64| mask.unbounded_shl(by.trailing_zeros());
                carried(scaled(of_a, b | of_b) | scaled(of_b, a | of_a))
            }
            _ => u64::MAX,
        };
        Self { value, undefined: undefined & width.mask() }
    }
}
