//! Reading one operand, which is one word of the line.

use super::words;
use crate::{
    hardware::isa::{
        Arf, GRF_BYTES, GRF_COUNT, Grf, NO_MACRO_ACCUMULATOR, Operand, Place, Region, Type, codes,
        text::{number, operand::channels, scanner::integer},
    },
    support::real::Real,
};

/// A float of more digits than these is taken to have been cut short.
const ROUND_DIGITS: usize = 4;
/// The digits that C's `%g` prints, and the decimals of its `%f`.
const PRINTED_DIGITS: usize = 6;

/// An operand as it is written. What its place in the instruction implies is still to come.
pub struct Written {
    pub operand: Operand,
    pub has_type: bool,
    pub has_region: bool,
    /// The bits of an immediate that its digits leave open.
    pub unknown: u64,
}

#[derive(Clone, Copy)]
pub struct Slot {
    pub is_destination: bool,
    /// Beignet counts the subregisters of a three-source instruction in dwords.
    pub counts_dwords: bool,
    /// For an operand that has none.
    pub ty: Type,
}

/// The word without the type that ends it. Digits are in lower case, so `0xffF` is a float.
fn split_type(word: &str) -> Option<(&str, Type)> {
    let strip = |&ty: &Type| Some((word.strip_suffix(&ty.name().to_ascii_uppercase())?, ty));
    Type::ALL.iter().filter_map(strip).min_by_key(|found| found.0.len())
}

pub fn is_immediate(word: &str) -> bool {
    let word = word.trim_start_matches('-');
    word.starts_with(|it: char| it.is_ascii_digit())
        || word.starts_with("inf")
        || word.starts_with("nan")
}

/// `wide` is the type that an immediate with too many bits for its own has, as in `dim`.
pub fn immediate(word: &str, wide: Option<Type>) -> Result<Written, String> {
    // Beignet prints a signed qword in decimal after `0x`, and then a half that means nothing.
    let (digits, ty) = match word.split_once('Q').filter(|it| it.1.ends_with("HF")) {
        Some((digits, _)) => (digits.trim_start_matches("0x"), Type::Q),
        None if let Some((digits, ty)) = split_type(word) => (digits, wide.unwrap_or(ty)),
        None if word.contains('.') => (word, Type::DF),
        None => return Err("an immediate ends in its type, as in `4D` or `0x10UD`".into()),
    };
    let magnitude = digits.trim_start_matches('-').to_ascii_lowercase().replace(' ', "");
    let bits = number::parse(&magnitude, digits.starts_with('-'), ty)?;
    let unknown = match ty {
        _ if magnitude.starts_with("0x") => 0,
        Type::F if magnitude == "nan" => (1 << (f32::MANTISSA_DIGITS - 1)) - 1,
        Type::F => open_bits(&magnitude, Real::F32WithDenormals, false),
        Type::DF => open_bits(&magnitude, Real::F64, digits == word),
        _ => 0,
    };
    Ok(Written { operand: Operand::imm(bits, ty), has_type: true, has_region: true, unknown })
}

/// The bits in which the floats differ that print as `digits`: with six of them, or with six
/// decimals where that is `fixed`.
fn open_bits(digits: &str, format: Real, fixed: bool) -> u64 {
    let Ok(value) = digits.parse::<f64>() else { return 0 };
    let mantissa = digits.split('e').next().unwrap_or_default().replace('.', "");
    let count = mantissa.trim_matches('0').len();
    let place = match count {
        // With fixed decimals, a tiny number looks like zero.
        0 if fixed => -(PRINTED_DIGITS as f64),
        ..=ROUND_DIGITS => return 0,
        _ if fixed => -(PRINTED_DIGITS as f64),
        _ if count <= PRINTED_DIGITS => {
            libm::floor(libm::log10(value)) + 1.0 - PRINTED_DIGITS as f64
        }
        _ => return 0,
    };
    let error = libm::pow(10.0, place) / 2.0;
    let differing = format.encode((value - error).max(0.0)) ^ format.encode(value + error);
    u64::MAX.checked_shr(differing.leading_zeros()).unwrap_or(0)
}

pub fn register(word: &str, slot: Slot) -> Result<Written, String> {
    let rest = word.trim_start_matches(['-', '~']);
    let (negate, abs) = (rest.len() < word.len(), rest.starts_with("(abs)"));
    let rest = rest.trim_start_matches("(abs)");
    // Beignet puts a colon before the type, and the swizzle of a three-source operand after it.
    let (rest, ty, late) = match rest.split_once(':') {
        Some((rest, tail)) => {
            let (name, late) = tail.split_once('.').unzip();
            let ty = split_type(name.unwrap_or(tail)).filter(|it| it.0.is_empty());
            (rest, Some(ty.ok_or("this is no type")?.1), late)
        }
        None if rest.starts_with("ARF") && !rest.contains('<') => (rest, None, None),
        None => split_type(rest).map_or((rest, None, None), |it| (it.0, Some(it.1), None)),
    };
    let (name, region, swizzle) = match rest.split_once('<') {
        Some((name, tail)) => {
            let (region, swizzle) = tail.split_once('>').ok_or("the region has no `>`")?;
            if !swizzle.is_empty() && !swizzle.starts_with('.') {
                return Err("a type, such as `F` or `UD`, ends an operand".into());
            }
            (name, Some(region), swizzle.strip_prefix('.').or(late))
        }
        None => (rest, None, late),
    };
    let known = ty.unwrap_or(slot.ty);
    let unit = if slot.counts_dwords { 4 } else { known.bytes().into() };
    let operand = Operand {
        place: place(name, unit).ok_or("this is no register, such as `g2` (the last is `g127`)")?,
        ty: known,
        region: match region {
            Some(region) => strides(region, slot).ok_or("this is no region for this operand")?,
            None if slot.is_destination => Region::stride(1),
            None => Region::SCALAR,
        },
        negate,
        abs,
        channels: swizzle.map(|it| components(it, slot).ok_or("this is no swizzle")).transpose()?,
    };
    Ok(Written { operand, has_type: ty.is_some(), has_region: region.is_some(), unknown: 0 })
}

fn place(name: &str, unit: u64) -> Option<Place> {
    if let Some(inner) = name.strip_prefix("g[a0") {
        let inner = inner.strip_suffix(']')?;
        let (address, offset) = inner.split_once(' ').unwrap_or((inner, "0"));
        let address =
            if address.is_empty() { 0 } else { address.strip_prefix('.')?.parse().ok()? };
        // The offset has ten bits, which are also printed without their sign.
        let offset = offset.trim().parse().ok().filter(|it: &i16| (-512..1024).contains(it))?;
        return Some(Place::Indirect { address, offset: offset << 6 >> 6 });
    }
    let (name, element) = name.split_once('.').unwrap_or((name, "0"));
    let offset = integer(element)?.checked_mul(unit).filter(|it| *it < GRF_BYTES as u64)? as u8;
    let (prefix, digits) =
        name.split_at(name.find(|it: char| it.is_ascii_digit()).unwrap_or(name.len()));
    let reg = match (prefix, digits.parse::<u8>()) {
        ("g", Ok(number)) if usize::from(number) < GRF_COUNT => {
            return Some(Place::Grf { reg: Grf(number), offset: offset.into() });
        }
        ("null", _) if digits.is_empty() => Arf::NULL,
        ("ip", _) if digits.is_empty() => Arf::IP,
        ("ARF", Ok(number)) => Arf(number),
        (_, Ok(number @ ..16)) => Arf(words::meaning(words::REGISTERS, prefix)?.0 + number),
        _ => return None,
    };
    Some(Place::Arf { reg, offset })
}

fn strides(text: &str, slot: Slot) -> Option<Region> {
    let number = |word: &str| match word {
        "VxH" => Some(Region::ADDRESS_PER_ROW),
        _ => word.parse().ok().filter(|it| *it != Region::ADDRESS_PER_ROW),
    };
    Some(match text.split([',', ';']).map(number).collect::<Option<Vec<_>>>()?[..] {
        [stride] if slot.is_destination => Region::stride(stride),
        _ if slot.is_destination => return None,
        [vstride] => Region::new(vstride, 4, 1),
        [vstride, width, hstride] => Region::new(vstride, width, hstride),
        _ => return None,
    })
}

/// A swizzle, channel enables, or the extra accumulator that Beignet names in their place.
fn components(word: &str, slot: Slot) -> Option<u8> {
    match word {
        "" => slot.is_destination.then_some(0),
        "noacc" => Some(NO_MACRO_ACCUMULATOR),
        _ if let Some(number) = word.strip_prefix("acc") => {
            number.parse::<u8>().ok()?.checked_sub(2).filter(|it| *it < NO_MACRO_ACCUMULATOR)
        }
        _ => channels(word, slot.is_destination),
    }
}

/// The operand without the swizzle or the channel enables that change nothing.
pub fn plain(operand: Operand, is_destination: bool) -> Operand {
    let identity = if is_destination { codes::CHANNELS_XYZW } else { codes::SWIZZLE_XYZW };
    Operand { channels: operand.channels.filter(|it| *it != identity), ..operand }
}
