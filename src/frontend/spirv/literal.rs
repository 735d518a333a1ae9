//! Numbers as SPIR-V's text spells them. An infinity or a NaN is a hex float with the exponent past the last.

use crate::ir::Type;

/// The bits of the fraction, and the bias of the exponent.
fn format(ty: Type) -> (u32, i32) {
    match ty {
        Type::F16 => (10, 15),
        Type::F32 => (23, 127),
        _ => (52, 1023),
    }
}

pub fn integer(word: &str) -> Option<i128> {
    match word.split_once("0x") {
        Some((sign @ ("" | "-"), digits)) => {
            i128::from_str_radix(&format!("{sign}{digits}"), 16).ok()
        }
        _ => word.parse().ok(),
    }
}

pub fn float(word: &str, ty: Type) -> Option<u64> {
    let Some((sign @ ("" | "-"), rest)) = word.split_once("0x") else {
        return match ty {
            Type::F32 => word.parse().ok().map(|number: f32| number.to_bits().into()),
            _ => word.parse().ok().map(|number| ty.real_bits(number)),
        };
    };
    let (digits, exponent) = rest.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let (significand, exponent) = (
        u64::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?,
        exponent.parse::<i16>().ok()?,
    );
    let (scaled, (fraction_bits, bias)) =
        (libm::ldexp(significand as f64, -4 * fraction.len().min(99) as i32), format(ty));
    let size = match ty {
        _ if i32::from(exponent) == bias + 1 => {
            (2 * bias as u64 + 1) << fraction_bits
                | libm::ldexp(scaled % 1.0, fraction_bits as i32) as u64
        }
        Type::F32 => (libm::ldexp(scaled, exponent.into()) as f32).to_bits().into(),
        _ => ty.real_bits(libm::ldexp(scaled, exponent.into())),
    };
    Some(u64::from(!sign.is_empty()) << (ty.width().bits() - 1) | size)
}

pub fn print_float(bits: u64, ty: Type) -> String {
    let ((fraction_bits, bias), sign) =
        (format(ty), if bits >> (ty.width().bits() - 1) & 1 == 1 { "-" } else { "" });
    let (exponent, fraction) =
        ((bits >> fraction_bits) as i32 & (2 * bias + 1), bits & ((1 << fraction_bits) - 1));
    match ty {
        _ if exponent == 2 * bias + 1 => {
            format!("{sign}0x1.{:013x}p+{}", fraction << (52 - fraction_bits), bias + 1)
        }
        Type::F32 => format!("{:?}", f32::from_bits(bits as u32)),
        _ => format!("{:?}", ty.real(bits)),
    }
}
