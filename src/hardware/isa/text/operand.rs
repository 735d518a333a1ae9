//! Reading one operand.

use super::{
    names::{self, ArfName},
    number,
    scanner::{Scanner, integer},
};
use crate::{
    hardware::{
        isa::{Arf, GRF_COUNT, Grf, NO_MACRO_ACCUMULATOR, Operand, Place, Region, Type, ternary},
        target::Target,
    },
    support::diagnostic::Result,
};

/// What a region must look like in Align1 mode, and in Align16 mode.
pub const REGION_SHAPES: [&str; 2] = [
    "a source's region has three numbers, such as `<8;8,1>`",
    "in Align16 mode a source has one stride, such as `<4>`, and a destination has `<1>`",
];

/// What an operand's place in its instruction says about it.
#[derive(Clone, Copy)]
pub struct Slot {
    pub target: Target,
    pub is_destination: bool,
    pub is_ternary: bool,
    /// What it has where the text gives none.
    pub region: Region,
    pub ty: Option<Type>,
}

pub struct Parsed {
    pub operand: Operand,
    /// Whether it is written in a way that only Align16 mode has.
    pub is_align16: bool,
    /// Whether its region has a shape that Align1 mode lacks, and one that Align16 mode lacks.
    pub misfits: [bool; 2],
}

pub fn read(text: &mut Scanner, slot: Slot) -> Result<Parsed> {
    text.skip();
    let start = text.at;
    let inverts = text.eat("~");
    let negate = inverts || text.eat("-");
    let abs = text.eat("(abs)");
    if text.sees_digit() || ["inf", "nan", "qnan", "snan"].iter().any(|word| text.sees(word)) {
        if inverts || abs {
            return Err(text.error_since(start, "an immediate has no modifier"));
        }
        let operand = immediate(text, start, negate)?;
        return Ok(Parsed { operand, is_align16: false, misfits: [false; 2] });
    }
    let (mut place, unit) = register(text, slot.target)?;
    let macro_accumulator = suffix(text, |word| match word {
        "nomme" => Some(NO_MACRO_ACCUMULATOR),
        _ => word.strip_prefix("mme")?.parse().ok().filter(|number| *number < NO_MACRO_ACCUMULATOR),
    });
    let subregister = suffix(text, |word| match word.strip_prefix('b') {
        Some(bytes) => Some((integer(bytes)?, Some(1))),
        None => Some((integer(word)?, unit)),
    });
    let written = if text.eat("<") { Some(region(text, slot)?) } else { None };
    let channels = suffix(text, |word| channels(word, slot.is_destination)).or(macro_accumulator);
    let ty = match slot.ty {
        // The colon of a payload may also start its length.
        Some(ty)
            if !text.sees(":") || {
                let mut ahead = *text;
                ahead.eat(":") && ahead.sees_digit()
            } =>
        {
            ty
        }
        _ => ty(text)?,
    };
    // Sends and branches, which need no types, need no regions either.
    let is_implied = slot.ty.is_some() && written.is_none();
    let (index, unit) = subregister.unwrap_or_default();
    let bytes = index.saturating_mul(unit.unwrap_or(ty.bytes()).into());
    match &mut place {
        Place::Grf { offset, .. } if bytes < 32 => *offset = bytes as u16,
        Place::Arf { offset, .. } if bytes < 32 => *offset = bytes as u8,
        _ if bytes == 0 => {}
        _ => return Err(text.error_since(start, "this subregister lies outside its register")),
    }
    let (region, is_one_stride) = written.unwrap_or((
        match (macro_accumulator, subregister) {
            _ if slot.is_destination || is_implied => slot.region,
            (Some(_), _) if !slot.is_ternary => Region::new(16 / ty.bytes(), 4, 1),
            (None, Some(_)) => Region::SCALAR,
            _ => slot.region,
        },
        false,
    ));
    let fits_align16 = region.hstride == 1 && (slot.is_destination || region.width == 4);
    let misfits = [is_one_stride, !(fits_align16 || slot.is_ternary || is_implied)];
    let operand = Operand { place, ty, region, negate, abs, channels };
    Ok(Parsed {
        operand,
        is_align16: channels.is_some()
            && (macro_accumulator.is_none() || !slot.target.align1_ternaries),
        misfits,
    })
}

/// A dot and a word that `read` accepts.
fn suffix<T>(text: &mut Scanner, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
    text.attempt(|text| text.eat(".").then(|| read(&text.word().to_ascii_lowercase()))?)
}

fn ty(text: &mut Scanner) -> Result<Type> {
    if !text.eat(":") {
        return Err(text.expected("a type, such as `:f`"));
    }
    text.word_as("a type, such as `f`", |word| {
        Type::ALL.iter().copied().find(|ty| ty.name() == word)
    })
}

fn immediate(text: &mut Scanner, start: usize, is_negative: bool) -> Result<Operand> {
    let literal =
        text.take_while(|letter| letter.is_ascii_alphanumeric() || ".+-()".contains(letter));
    let ty = ty(text)?;
    let bits = number::parse(&literal.to_ascii_lowercase(), is_negative, ty);
    Ok(Operand::imm(bits.map_err(|reason| text.error_since(start, reason))?, ty))
}

/// The register, and the bytes that its subregisters count where that is not an element.
fn register(text: &mut Scanner, target: Target) -> Result<(Place, Option<u8>)> {
    if text.eat("r[") {
        text.expect("a0")?;
        let address = if text.eat(".") { text.number("an address's number")? } else { 0 };
        let has_offset = text.eat(",") || text.eat("+") || text.sees("-");
        let offset = if has_offset { text.number("an offset")? } else { 0 };
        text.expect("]")?;
        return Ok((Place::Indirect { address, offset }, None));
    }
    text.word_as("a register, such as `r2` (the last is `r127`)", |word| {
        let (prefix, digits) =
            word.split_at(word.find(|letter: char| letter.is_ascii_digit()).unwrap_or(word.len()));
        if prefix == "r" {
            let number = digits.parse().ok().filter(|number| usize::from(*number) < GRF_COUNT)?;
            return Some((Place::Grf { reg: Grf(number), offset: 0 }, None));
        }
        let ArfName { first, count, counts_bytes, .. } =
            ArfName::all(target).find(|family| family.prefix == prefix)?;
        let number: u8 = if digits.is_empty() && *count == 1 { 0 } else { digits.parse().ok()? };
        let reg = (number < *count || first.0 == 0 && *count > 1).then(|| Arf(first.0 + number))?;
        Some((Place::Arf { reg, offset: 0 }, counts_bytes.then_some(1)))
    })
}

/// What follows a `<`, and whether it is a source's single stride.
fn region(text: &mut Scanner, slot: Slot) -> Result<(Region, bool)> {
    let start = text.at - 1;
    let first = text.number("a stride")?;
    let after_semicolon = if text.eat(";") { Some(text.number("a width")?) } else { None };
    let after_comma = if text.eat(",") { Some(text.number("a stride")?) } else { None };
    text.expect(">")?;
    let region = match (after_semicolon, after_comma) {
        _ if first == Region::ADDRESS_PER_ROW => {
            return Err(text.error_since(start, "this is out of range for a stride"));
        }
        (None, None) if slot.is_destination => Region::stride(first),
        _ if slot.is_destination => {
            return Err(text.error_since(start, "a destination has only a stride, such as `<1>`"));
        }
        (Some(width), Some(hstride)) => Region::new(first, width, hstride),
        (None, Some(hstride)) => Region::new(Region::ADDRESS_PER_ROW, first, hstride),
        (None, None) if slot.is_ternary => Region::new(first, 1, 0),
        (None, None) => return Ok((Region::new(first, 4, 1), true)),
        (Some(hstride), None) if slot.is_ternary && slot.target.align1_ternaries => {
            Region::implied(first, hstride)
        }
        (Some(0), None) if slot.is_ternary => Region::new(first, 1, 0),
        (Some(1), None) if slot.is_ternary && first > 0 => ternary::CONTIGUOUS,
        _ if slot.is_ternary => {
            return Err(text.error_since(start, "this source is `<0;0>` or `<2;1>`"));
        }
        _ => return Err(text.error_since(start, REGION_SHAPES[0])),
    };
    Ok((region, false))
}

pub fn channels(word: &str, is_destination: bool) -> Option<u8> {
    if is_destination {
        (0..16).find(|bits| names::channel_enables(*bits) == word)
    } else if word.len() == 1 {
        channels(&word.repeat(4), false)
    } else {
        let component =
            |letter| names::COMPONENTS.iter().position(|component| *component == letter);
        let bits = word
            .chars()
            .rev()
            .try_fold(0, |bits: u8, letter| Some(bits << 2 | component(letter)? as u8));
        bits.filter(|_| word.len() == 4)
    }
}
