//! An array of numbers, as a program's source has it.

use std::ops::Range;

use super::lines;
use crate::{
    frontend::{NoteKind, Remarks},
    hardware::isa::text::is_word,
    support::diagnostic::{Diagnostic, Result, Span},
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
    let (declaration, body) = if let Some(body) = initialiser(&text, 0) {
        let line_start = text[..body.start - 1].trim_end().rfind(['\n', '\r']).unwrap_or(0);
        (&text[line_start..body.start], body)
    } else if let Some(body) = bare_rows(&text) {
        lines::note_skipped(&text, std::slice::from_ref(&body), remarks);
        ("", body)
    } else {
        return Ok(None);
    };
    let mut numbers = Vec::new();
    let (mut at, mut widest) = (body.start, 1);
    for word in text[body.clone()].split_inclusive(is_separator) {
        let literal = word.trim_end_matches(is_separator);
        let (start, end) = (at, at + literal.len());
        at += word.len();
        if literal.is_empty() {
            continue;
        }
        let refuse = |message| Diagnostic::error(Span::new(start..end), message);
        if text[..start].trim_end().ends_with(';') && text[end..].trim_start().starts_with(']') {
            return Err(refuse("this repeats an element: write each one out"));
        }
        let (value, bytes) = number(literal).ok_or_else(|| {
            refuse(match literal.starts_with('#') {
                true => "the array's content depends on the preprocessor: keep only its numbers",
                false => "this element of the array is not a number",
            })
        })?;
        widest = widest.max(bytes);
        numbers.push((value, Span::new(start..end)));
    }
    if numbers.is_empty() {
        return Ok(None);
    }
    let declares = |names: &[&str]| {
        declaration.split(|letter| !is_word(letter)).any(|word| names.contains(&word))
    };
    let bytes = match ELEMENT_TYPES.iter().find(|(names, _)| declares(names)) {
        Some(&(_, bytes)) => bytes,
        None => {
            let bytes = widest.min(8).next_power_of_two();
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
    if let Some(next) = initialiser(&text, body.end) {
        remarks.note(
            NoteKind::Skipped,
            Span::new(next.start - 1..next.start),
            "the arrays after the first".to_owned(),
        );
    }
    Ok(Some((code, format!("an array of {}-bit numbers", bytes * 8))))
}

fn is_hex(word: &str) -> bool {
    word.starts_with("0x") || word.starts_with("0X")
}

/// What follows the `=` of the first array of code after `from`. Prose has lists of decimal numbers
/// too, so such an array counts only if it has most of the text's digits.
fn initialiser(text: &str, mut from: usize) -> Option<Range<usize>> {
    let digits = |text: &str| text.bytes().filter(u8::is_ascii_digit).count();
    let all_digits = digits(text);
    loop {
        from += text[from..].find('=')? + 1;
        let after = &text[from..];
        let first = after.trim_start_matches(is_separator);
        if after[..after.len() - first.len()].contains(['{', '['])
            && first.starts_with(|letter: char| letter.is_ascii_digit() || letter == '#')
        {
            let body = &after[..closing(after)];
            if body.split(is_separator).any(is_hex) || 2 * digits(body) > all_digits {
                return Some(from..from + body.len());
            }
            from += body.len();
        }
    }
}

/// From the first line to the last that is largely numbers, if nothing else stands there.
fn bare_rows(text: &str) -> Option<Range<usize>> {
    let counts = |text: &str| {
        let words = text.split(is_separator).filter(|word| !word.is_empty());
        words.fold((0, 0), |(numbers, others), word| match is_hex(word) || word == "0" {
            true => (numbers + 1, others),
            false => (numbers, others + 1),
        })
    };
    let mut rows: Option<Range<usize>> = None;
    for line in lines::of(text) {
        let (numbers, others) = counts(line.text);
        if numbers >= others.max(1) {
            rows = Some(rows.map_or(line.start, |rows| rows.start)..line.end());
        }
    }
    rows.filter(|rows| {
        let rows = &text[rows.clone()];
        // A colon ends a debugger's offset.
        rows.contains(',') && !rows.contains(':') && counts(rows).1 == 0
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

/// The value, and the bytes that it is written with.
fn number(literal: &str) -> Option<(u64, usize)> {
    let plain = ["u8", "u16", "u32", "u64"].iter().find_map(|ty| literal.strip_suffix(ty));
    let literal = plain.unwrap_or(literal).trim_end_matches(['u', 'U', 'l', 'L']).replace('_', "");
    if is_hex(&literal) {
        let digits = &literal[2..];
        return Some((u64::from_str_radix(digits, 16).ok()?, digits.len().div_ceil(2)));
    }
    let value =
        u64::from_str_radix(&literal, if literal.starts_with('0') { 8 } else { 10 }).ok()?;
    Some((value, value.max(1).ilog2() as usize / 8 + 1))
}
