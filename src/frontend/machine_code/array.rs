//! An array of numbers, as a program's source has it.

use super::lines;
use crate::{
    diagnostic::{Diagnostic, Result, Span},
    frontend::{NoteKind, Remarks},
    isa::text::is_word,
};

/// Words of a declaration that give the bytes of an element.
const ELEMENT_TYPES: [(&[&str], usize); 4] = [
    (&["uint8_t", "u8", "char", "uchar", "byte", "BYTE"], 1),
    (&["uint16_t", "u16", "short", "ushort", "WORD"], 2),
    (&["uint64_t", "u64", "ulong", "QWORD"], 8),
    (&["uint32_t", "u32", "int", "uint", "DWORD"], 4),
];

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || "{}[],;&".contains(letter)
}

/// The code and the name of its form, if the text has an array, or is nothing but its rows.
pub fn read(text: &str, remarks: &mut Remarks) -> Result<Option<(Vec<u8>, String)>> {
    let text = lines::without_comments(text);
    let (declaration, start, end) = match initialiser(&text) {
        Some(equals) => {
            let line_start = text[..equals].trim_end().rfind(['\n', '\r']).unwrap_or(0);
            (&text[line_start..equals], equals + 1, equals + 1 + closing(&text[equals + 1..]))
        }
        None if text.contains(',')
            && text.split(is_separator).all(|word| word.is_empty() || word.starts_with("0x")) =>
        {
            ("", 0, text.len())
        }
        None => return Ok(None),
    };
    let mut numbers = Vec::new();
    let mut at = start;
    for word in text[start..end].split_inclusive(is_separator) {
        let literal = word.trim_end_matches(is_separator);
        let span = Span::new(at..at + literal.len());
        at += word.len();
        if !literal.is_empty() {
            let value = number(literal).ok_or_else(|| {
                Diagnostic::error(span, "this element of the array is not a number")
            })?;
            numbers.push((value, span));
        }
    }
    let Some(largest) = numbers.iter().map(|number| number.0).max() else { return Ok(None) };
    let declares = |names: &[&str]| {
        declaration.split(|letter| !is_word(letter)).any(|word| names.contains(&word))
    };
    let bytes = match ELEMENT_TYPES.iter().find(|(names, _)| declares(names)) {
        Some(&(_, bytes)) => bytes,
        None => {
            let bytes = (largest.max(1).ilog2() as usize / 8 + 1).next_power_of_two();
            remarks.note(
                NoteKind::Guessed,
                numbers[0].1,
                format!("each number has {} bits", bytes * 8),
            );
            bytes
        }
    };
    let mut code = Vec::with_capacity(numbers.len() * bytes);
    for (value, span) in numbers {
        if u128::from(value) >> (bytes * 8) != 0 {
            return Err(Diagnostic::error(
                span,
                format!("this does not fit the array's {}-bit elements", bytes * 8),
            ));
        }
        code.extend(&value.to_le_bytes()[..bytes]);
    }
    if let Some(next) = initialiser(&text[end..]) {
        remarks.note(
            NoteKind::Skipped,
            Span::new(end + next..end + next + 1),
            "the arrays after the first".to_owned(),
        );
    }
    Ok(Some((code, format!("an array of {}-bit numbers", bytes * 8))))
}

/// The first `=` that an array of hexadecimal numbers follows.
fn initialiser(text: &str) -> Option<usize> {
    text.match_indices('=').map(|(at, _)| at).find(|at| {
        let after = &text[at + 1..];
        let first = after.trim_start_matches(is_separator);
        after[..after.len() - first.len()].contains(['{', '['])
            && (first.starts_with("0x") || first.starts_with("0X"))
    })
}

/// Where the first bracket of `text` closes, or the end of an array that was cut short.
fn closing(text: &str) -> usize {
    let mut depth = 0;
    let closes = |letter| {
        depth += i32::from(matches!(letter, '{' | '[')) - i32::from(matches!(letter, '}' | ']'));
        depth == 0 && matches!(letter, '}' | ']')
    };
    text.find(closes).unwrap_or(text.len())
}

fn number(literal: &str) -> Option<u64> {
    let literal = literal.trim_end_matches(['u', 'U', 'l', 'L']).replace('_', "");
    match literal.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => u64::from_str_radix(digits, 16).ok(),
        _ if literal.len() > 1 && literal.starts_with('0') => u64::from_str_radix(&literal, 8).ok(),
        _ => literal.parse().ok(),
    }
}
