//! Immediates as text.

use half::f16;

use super::scanner::integer;
use crate::{
    hardware::isa::{Type, bits::sign_extend},
    support::real::Real,
};

/// The bits of a float's fraction, of which the highest makes a NaN quiet.
fn fraction_bits(ty: Type) -> u32 {
    match ty {
        Type::HF => f16::MANTISSA_DIGITS - 1,
        Type::F => f32::MANTISSA_DIGITS - 1,
        _ => f64::MANTISSA_DIGITS - 1,
    }
}

pub fn print(bits: u64, ty: Type) -> String {
    let width = u32::from(ty.bytes()) * 8;
    let value = match ty {
        Type::B | Type::W | Type::D | Type::Q => return sign_extend(bits, width).to_string(),
        Type::HF => f16::from_bits(bits as u16).to_f64(),
        Type::F => f32::from_bits(bits as u32).into(),
        Type::DF => f64::from_bits(bits),
        _ => return format!("0x{bits:X}"),
    };
    if value.is_nan() {
        let sign = if sign_extend(bits, width) < 0 { "-" } else { "" };
        let quiet = 1 << (fraction_bits(ty) - 1);
        let kind = if bits & quiet != 0 { "qnan" } else { "snan" };
        return format!("{sign}{kind}(0x{:X})", bits & (quiet - 1));
    }
    if value.is_infinite() {
        return value.to_string();
    }
    // Like iga64, take a short decimal form where that is exact, and otherwise the bits.
    let is_exact = |text: &String| {
        text.parse().is_ok_and(|read: f64| {
            if ty == Type::DF { read == value } else { read as f32 == value as f32 }
        })
    };
    [six_digits(value), scientific(value, 6, false)]
        .into_iter()
        .find(is_exact)
        .unwrap_or_else(|| format!("0x{bits:X}"))
}

fn digits_and_exponent(value: f64, decimals: usize) -> (String, i32) {
    let text = format!("{value:.decimals$e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (digits.to_owned(), exponent.parse().unwrap_or(0))
}

fn scientific(value: f64, decimals: usize, trim: bool) -> String {
    let (digits, exponent) = digits_and_exponent(value, decimals);
    let digits = if trim { digits.trim_end_matches('0').trim_end_matches('.') } else { &digits };
    format!("{digits}e{exponent:+03}")
}

/// C's `%g`, with a point in every number that has no exponent.
fn six_digits(value: f64) -> String {
    let (_, exponent) = digits_and_exponent(value, 5);
    if !(-4..6).contains(&exponent) {
        return scientific(value, 5, true);
    }
    let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value);
    if rounded.fract() == 0.0 { format!("{rounded:.1}") } else { rounded.to_string() }
}

/// The bits of the lower-case `literal`, or why it is no value of the type.
pub fn parse(literal: &str, is_negative: bool, ty: Type) -> Result<u64, String> {
    let width = u32::from(ty.immediate_bytes()) * 8;
    let all = u64::MAX >> (64 - width);
    let sign = 1 << (width - 1);
    let unfit = || format!("this is no value of type :{}", ty.name());
    if !matches!(ty, Type::HF | Type::F | Type::DF) {
        let most = if is_negative { sign } else { all };
        let value = integer(literal).filter(|value| *value <= most).ok_or_else(unfit)?;
        return Ok(if is_negative { value.wrapping_neg() & all } else { value });
    }
    let quiet: u64 = 1 << (fraction_bits(ty) - 1);
    let infinity = (sign - 1) & !(2 * quiet - 1);
    let payload = |kind: &str| {
        let payload = integer(literal.strip_prefix(kind)?.strip_prefix('(')?.strip_suffix(')')?);
        payload.filter(|payload| *payload < quiet)
    };
    let magnitude = if literal.starts_with("0x") || literal.starts_with("0b") {
        integer(literal).filter(|bits| *bits <= all)
    } else if literal.contains("nan(") {
        let signalling = payload("snan").filter(|payload| *payload != 0);
        payload("qnan")
            .map(|payload| quiet | payload)
            .or(signalling)
            .map(|fraction| infinity | fraction)
    } else if literal == "nan" {
        Some(infinity | quiet)
    } else {
        let bits = literal.parse().ok().map(|value: f64| match ty {
            Type::HF => Real::F16.encode(value),
            Type::F => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        });
        bits.filter(|bits| *bits != infinity || literal == "inf")
    };
    Ok(magnitude.ok_or_else(unfit)? ^ if is_negative { sign } else { 0 })
}
