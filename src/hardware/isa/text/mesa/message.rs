//! The line under a send, which names its shared function and describes its descriptor.

use super::words;
use crate::hardware::isa::text::scanner::integer;

const SAMPLER: u8 = 2;
const DATA: u8 = 10;
const DATA_1: u8 = 12;

/// A field of a descriptor: its lowest bit, and its width.
type Field = (u32, u32);

const PAYLOAD: Field = (25, 4);
const RESPONSE: Field = (20, 5);
const SURFACE: Field = (0, 8);
/// A sampler's index lies where an untyped message has its disabled channels.
const SECOND: Field = (8, 4);
const PORT_TYPE: Field = (14, 5);

/// The words before a number that is a field.
const NUMBERS: &[(&str, Field)] = &[
    (" mlen ", PAYLOAD),
    (" rlen ", RESPONSE),
    ("bti: ", SURFACE),
    ("Surface = ", SURFACE),
    ("Sampler = ", SECOND),
    ("rgba: ", SECOND),
];

/// The words of Beignet's that stand for a value of a field, each beside a word that must be there too.
const PHRASES: &[(&str, &str, Field, u32)] = &[
    ("SIMD4x2,", "rgba:", (12, 2), 0),
    ("SIMD16,", "rgba:", (12, 2), 1),
    ("SIMD8,", "rgba:", (12, 2), 2),
    ("SIMD8,", "Byte Scattered", (8, 1), 0),
    ("SIMD16,", "Byte Scattered", (8, 1), 1),
    ("1 byte", "Byte Scattered", (10, 2), 0),
    ("2 bytes", "Byte Scattered", (10, 2), 1),
    ("4 bytes", "Byte Scattered", (10, 2), 2),
];

/// Beignet's names for the types of the data port's messages.
const TYPES: &[(u8, &str, u32)] = &[
    (DATA, ", Byte Scattered Read", 4),
    (DATA, ", Untyped Surface Read", 5),
    (DATA, ", Untyped Atomic Operation", 6),
    (DATA, ", Byte Scattered Write", 12),
    (DATA, ", Untyped Surface Write", 13),
    (DATA_1, ", Untyped Surface Read", 1),
    (DATA_1, ", Untyped Atomic Operation", 2),
    (DATA_1, ", Typed Surface Read", 5),
    (DATA_1, ", Untyped Surface Write", 9),
    (DATA_1, ", Typed Surface Write", 13),
];

pub fn spaced(line: &str) -> String {
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The shared function whose name starts the line.
pub fn shared_function(line: &str) -> Option<u8> {
    let line = spaced(line);
    let named = words::SHARED_FUNCTIONS.iter().filter(|row| line.starts_with(row.0));
    named.max_by_key(|row| row.0.len()).map(|row| row.1)
}

pub fn number_after(line: &str, words: &str) -> Option<u32> {
    let digits = line.split_once(words)?.1.split(|it: char| !it.is_ascii_alphanumeric()).next()?;
    integer(digits)?.try_into().ok()
}

/// What the line tells of a descriptor that is not printed: its bits, and those that stay unknown.
/// It must give the lengths, without which not even the registers are known.
pub fn descriptor(line: &str, sfid: u8) -> Option<(u32, u32)> {
    let line = format!(" {}", spaced(line));
    let mut facts: Vec<(Field, u32)> = Vec::new();
    facts.extend(NUMBERS.iter().filter_map(|it| Some((it.1, number_after(&line, it.0)?))));
    if ![PAYLOAD, RESPONSE].iter().all(|field| facts.iter().any(|it| it.0 == *field)) {
        return None;
    }
    let phrases = PHRASES.iter().filter(|it| line.contains(it.0) && line.contains(it.1));
    facts.extend(phrases.map(|it| (it.2, it.3)));
    let types =
        TYPES.iter().filter(|it| it.0 == sfid && line.contains("legacy") && line.contains(it.1));
    facts.extend(types.map(|it| (PORT_TYPE, it.2)));
    if sfid == SAMPLER
        && let Some((_, list)) = line.split_once('(')
    {
        let numbers = list.split([',', ')']).map_while(|it| it.trim().parse::<u32>().ok());
        facts.extend([SURFACE, SECOND, (12, 5), (17, 2)].into_iter().zip(numbers));
    }

    let unknown = u32::MAX >> 1;
    facts.into_iter().try_fold((0, unknown), |(bits, unknown), ((low, width), value)| {
        let mask = ((1 << width) - 1) << low;
        (value >> width == 0).then(|| (bits & !mask | value << low, unknown & !mask))
    })
}
