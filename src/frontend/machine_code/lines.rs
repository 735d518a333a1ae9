//! The text around the code. What is taken out becomes spaces, so that every span stays true.

use std::{ops::Range, slice};

use crate::{
    frontend::{NoteKind, Remarks, margin::blank},
    hardware::isa::text::is_word,
    support::diagnostic::Span,
};

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub start: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(&self) -> Span {
        Span::new(self.end() - self.text.trim_start().len()..self.end())
    }
}

/// Lines may end in LF, CRLF or CR.
pub fn of(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let length = rest.find(['\n', '\r']).unwrap_or(rest.len());
        let line = Line { start, text: rest[..length].trim_end() };
        start += length + 1 + usize::from(rest[length..].starts_with("\r\n"));
        Some(line)
    })
}

/// Takes out comments in the two styles of C. A `/*` that nothing closes is plain text, and so is
/// one that continues a word and is not closed in its line, as in `kernels/*.cl`.
pub fn without_comments(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    // Where the next `*/` and the next line's end are. Keeping them saves searching again.
    let (mut close, mut line_end) = (0, 0);
    while let Some(start) = rest.find('/') {
        let (before, after) = rest.split_at(start);
        plain += before;
        let at = plain.len();
        if line_end <= at {
            line_end = at + after.find(['\n', '\r']).unwrap_or(after.len());
        }
        let length = match after.as_bytes().get(1) {
            Some(b'/') => line_end - at,
            Some(b'*') => {
                if close < at + 2 {
                    close = after[2..].find("*/").map_or(usize::MAX, |end| at + 2 + end);
                }
                let limit = if plain.ends_with(is_word) { line_end } else { text.len() };
                if close < limit { close + 2 - at } else { 0 }
            }
            _ => 0,
        };
        if length == 0 {
            plain.push('/')
        } else {
            plain.extend(blank(&after[..length]))
        }
        rest = &after[length.max(1)..];
    }
    plain + rest
}

/// Takes out the prose before and after the `instructions`. A line that touches them is taken for
/// one of them, so that a mistyped first or last instruction is an error and does not vanish.
/// `plain` is the `written` text without its comments.
pub fn keep_assembly(
    plain: &str,
    written: &str,
    instructions: Range<usize>,
    remarks: &mut Remarks,
) -> String {
    // Each line, and whether it is blank as written: a comment does not part a paragraph.
    let lines: Vec<_> =
        of(plain).zip(of(written)).map(|(line, written)| (line, written.text.is_empty())).collect();
    let before = lines.iter().rev().filter(|(line, _)| line.start < instructions.start);
    let after = lines.iter().filter(|(line, _)| line.start >= instructions.end);
    let start = first_prose(before).map_or(0, |line| line.end());
    let end = first_prose(after).map_or(plain.len(), |line| line.start);
    if let Some(first) = note_skipped(plain, slice::from_ref(&(start..end)), remarks) {
        remarks.warn(first, "this line is taken for prose, and is not assembled".to_owned(), None);
    }
    blank(&plain[..start]).chain(plain[start..end].chars()).collect()
}

/// The first of the lines that lead away from the code which is surely no part of it.
fn first_prose<'a>(lines: impl Iterator<Item = &'a (Line<'a>, bool)>) -> Option<Line<'a>> {
    let mut is_apart = false;
    for &(line, is_blank) in lines {
        let text = line.text.trim_start();
        let heading = text.strip_suffix(':');
        let is_label = heading.is_some_and(|name| name.chars().all(is_word));
        let is_frame =
            heading.is_some() || text.starts_with(['`', '~', '$', '#']) || text.starts_with("--");
        is_apart |= is_blank;
        if !text.is_empty() && !is_label && (is_apart || is_frame) {
            return Some(line);
        }
    }
    None
}

/// One note for all the lines that are not blank and lie outside the `used` ranges, which are in
/// order. Gives the first of them.
pub fn note_skipped(text: &str, used: &[Range<usize>], remarks: &mut Remarks) -> Option<Span> {
    let mut used = used.iter().peekable();
    let mut skipped = of(text).filter(|line| {
        while used.next_if(|range| range.end <= line.start).is_some() {}
        !line.text.is_empty() && used.peek().is_none_or(|range| range.start >= line.end())
    });
    let first = skipped.next()?.span();
    let text = match skipped.count() {
        0 => "1 line that holds no code".to_owned(),
        more => format!("{} lines that hold no code", more + 1),
    };
    remarks.note(NoteKind::Skipped, first, text);
    Some(first)
}
