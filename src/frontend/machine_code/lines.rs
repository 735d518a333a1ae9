//! The text around the code. What is taken out becomes spaces, so that every span stays true.

use std::ops::Range;

use crate::{
    diagnostic::Span,
    frontend::{NoteKind, Remarks},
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

pub fn of(text: &str) -> impl Iterator<Item = Line<'_>> {
    text.split_inclusive(['\n', '\r']).scan(0, |start, whole| {
        let line = Line { start: *start, text: whole.trim_end() };
        *start += whole.len();
        Some(line)
    })
}

pub fn blank(text: &str) -> impl Iterator<Item = char> {
    text.bytes().map(|byte| if matches!(byte, b'\n' | b'\r') { byte.into() } else { ' ' })
}

/// Takes out the quote marks of a mail, a terminal's colours, and invisible characters.
pub fn unquote(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let (mut starts_line, mut in_escape) = (true, false);
    for letter in text.chars() {
        let ends_line = matches!(letter, '\n' | '\r');
        let is_invisible = matches!(letter, '\u{feff}' | '\u{200b}' | '\x1a');
        in_escape = (in_escape || letter == '\x1b') && !ends_line;
        if !ends_line && (is_invisible || in_escape || (starts_line && letter == '>')) {
            plain.extend(std::iter::repeat_n(' ', letter.len_utf8()));
        } else {
            plain.push(letter);
            starts_line = ends_line || (starts_line && letter.is_whitespace());
        }
        in_escape &= !letter.is_ascii_alphabetic();
    }
    plain
}

/// Takes out comments in the two styles of C.
pub fn without_comments(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find('/') {
        let (before, after) = rest.split_at(start);
        plain += before;
        let length = match after.as_bytes().get(1) {
            Some(b'/') => after.find(['\n', '\r']).unwrap_or(after.len()),
            Some(b'*') => after[2..].find("*/").map_or(after.len(), |end| end + 4),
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

/// Takes out the prose before and after the `instructions`, but not the labels next to them.
pub fn keep_assembly(text: &str, instructions: Range<usize>, remarks: &mut Remarks) -> String {
    let text = without_comments(text);
    let is_label = |line: &str| {
        line.strip_suffix(':').is_some_and(|name| {
            name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        })
    };
    let is_prose = |line: &Line| !line.text.is_empty() && !is_label(line.text.trim_start());
    let before =
        of(&text).take_while(|line| line.start < instructions.start).filter(is_prose).last();
    let after = of(&text).skip_while(|line| line.start < instructions.end).find(is_prose);
    let (start, end) =
        (before.map_or(0, |line| line.end()), after.map_or(text.len(), |line| line.start));
    note_skipped(&text, std::iter::once(start..end), remarks);
    blank(&text[..start]).chain(text[start..end].chars()).collect()
}

/// One note for all the lines that are not blank and lie outside the `used` ranges, which are in order.
pub fn note_skipped(text: &str, used: impl Iterator<Item = Range<usize>>, remarks: &mut Remarks) {
    let mut used = used.peekable();
    let mut skipped = of(text).filter(|line| {
        while used.next_if(|range| range.end <= line.start).is_some() {}
        !line.text.is_empty() && used.peek().is_none_or(|range| range.start >= line.end())
    });
    if let Some(first) = skipped.next() {
        let text = match skipped.count() {
            0 => "1 line that holds no code".to_owned(),
            more => format!("{} lines that hold no code", more + 1),
        };
        remarks.note(NoteKind::Skipped, first.span(), text);
    }
}
