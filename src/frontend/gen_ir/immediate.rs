//! The values of `LOADI`.

use std::f64::consts;

use crate::ir::Type;

/// The bits of a value as Beignet prints it, or as someone types it.
pub fn parse(text: &str, ty: Type) -> Option<u64> {
    if !ty.is_float() {
        return integer(text, ty);
    }
    let text = half_argument(text).filter(|_| ty == Type::F16).unwrap_or(text);
    let (is_negative, magnitude) = split_sign(text)?;
    let bits = match magnitude.strip_prefix("0x").or(magnitude.strip_prefix("0X")) {
        Some(digits) => ty.real_bits(hexadecimal(digits, ty)?),
        None => {
            let digits = magnitude.strip_suffix('f').filter(|rest| !rest.ends_with('n'));
            match (ty, digits.unwrap_or(magnitude)) {
                (Type::F32, digits) => ty.real_bits(digits.parse::<f32>().ok()?.into()),
                (_, digits) => ty.real_bits(digits.parse().ok()?),
            }
        }
    };
    Some(bits | u64::from(is_negative) << (ty.width().bits() - 1))
}

pub fn half_argument(text: &str) -> Option<&str> {
    text.strip_prefix("half(")?.strip_suffix(')')
}

fn split_sign(text: &str) -> Option<(bool, &str)> {
    let magnitude = text.strip_prefix(['-', '+']).unwrap_or(text);
    (!magnitude.starts_with(['-', '+'])).then_some((text.starts_with('-'), magnitude))
}

/// Either sign is allowed, whatever the type's.
fn integer(text: &str, ty: Type) -> Option<u64> {
    let (is_negative, magnitude) = split_sign(text)?;
    let magnitude = match magnitude.strip_prefix("0x").or(magnitude.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok()?,
        None if ty == Type::Bool && matches!(text, "true" | "false") => u64::from(text == "true"),
        None => magnitude.parse().ok()?,
    };
    let mask = ty.width().mask();
    match is_negative {
        true => (magnitude <= mask / 2 + 1).then_some(magnitude.wrapping_neg() & mask),
        false => (magnitude <= mask).then_some(magnitude),
    }
}

fn hexadecimal(text: &str, ty: Type) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent = exponent.parse::<i32>().ok()?.checked_sub(4 * fraction.len() as i32)?;
    // Bits that a double has no room for set its last one, so that a float is still rounded rightly.
    let excess = (128 - mantissa.leading_zeros()).saturating_sub(f64::MANTISSA_DIGITS);
    let is_inexact = ty != Type::F64 && mantissa.trailing_zeros() < excess;
    let kept = if is_inexact { (mantissa >> excess | 1) << excess } else { mantissa };
    Some(libm::scalbn(kept as f64, exponent))
}

/// The significant digits of a decimal real. A hexadecimal one has all that it needs.
fn digits(text: &str) -> usize {
    if text.contains(['x', 'X']) {
        return usize::MAX;
    }
    let mantissa = text.bytes().take_while(|byte| !matches!(byte, b'e' | b'E'));
    mantissa.filter(u8::is_ascii_digit).skip_while(|&digit| digit == b'0').count()
}

/// If a stock dump's six digits seem to have cut this real short, the likeliest full text for it.
pub fn full_digits(text: &str, ty: Type) -> Option<String> {
    // A trailing zero is not printed, so five digits may be six.
    if !(5..=6).contains(&digits(text)) || overflows(text, ty, parse(text, ty)?) {
        return None;
    }
    let number: f64 = text.parse().ok()?;
    let is_short_in_binary = number.to_bits().trailing_zeros() >= 52 - 23;
    if is_short_in_binary && number.abs() < 1e6 {
        return None;
    }
    let power = libm::exp2(libm::log2(number.abs()).round());
    let known = [consts::PI, consts::E, consts::LN_2, consts::LN_10, consts::SQRT_2, 3.0, 6.0];
    // The largest reals come before the powers of two just past them.
    let mut candidates = (known.into_iter().flat_map(|it| [it, 1.0 / it, 2.0 * it, it / 2.0]))
        .chain([f32::MAX.into(), f64::MAX, power]);
    let six = |number: f64| format!("{:.5e}", number.abs());
    let full = candidates.find(|&it| six(it) == six(number)).unwrap_or(number).copysign(number);
    Some(in_full(full, ty))
}

fn in_full(number: f64, ty: Type) -> String {
    if ty == Type::F32 { format!("{:.8e}", number as f32) } else { format!("{number:.16e}") }
}

/// Whether neither a stock dump nor `full_digits` can have written this real.
pub fn is_from_a_full_dump(text: &str, ty: Type) -> bool {
    digits(text) > 6 && !text.parse().is_ok_and(|number| in_full(number, ty) == text)
}

/// Whether the text is a finite number, and its bits are an infinity.
pub fn overflows(text: &str, ty: Type, bits: u64) -> bool {
    ty.is_float() && ty.real(bits).is_infinite() && !text.contains(['i', 'I'])
}
