//! Places in the user's text, as lines, columns and the editor's UTF-16 positions.

use serde::Serialize;

use crate::support::diagnostic::{Diagnostic, Severity, Span};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Level {
    Error,
    Warning,
    /// A fault in genplay itself.
    Internal,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TextRange {
    pub from: u32,
    pub to: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Place {
    pub range: TextRange,
    pub line: u32,
    /// Counts characters, from 1.
    pub column: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Problem {
    pub level: Level,
    pub message: String,
    pub place: Option<Place>,
    pub fix: Option<TextEdit>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TextEdit {
    pub range: TextRange,
    pub insert: String,
}

/// Counts are kept at this spacing, so that a place in a very long line is found quickly too.
const STRIDE: usize = 256;

pub struct Text {
    pub string: String,
    line_starts: Vec<u32>,
    /// What comes before each multiple of `STRIDE` bytes.
    checkpoints: Vec<Counts>,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    characters: u32,
    units: u32,
}

impl Counts {
    fn after(mut self, bytes: &[u8]) -> Self {
        if bytes.is_ascii() {
            let count = bytes.len() as u32;
            return Self { characters: self.characters + count, units: self.units + count };
        }
        for &byte in bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80) {
            self.characters += 1;
            self.units += if byte >= 0xf0 { 2 } else { 1 };
        }
        self
    }
}

impl Text {
    pub fn new(string: String) -> Self {
        let bytes = string.as_bytes();
        let ends_line = |&at: &usize| !bytes[at..].starts_with(b"\r\n");
        let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes);
        let later_lines = breaks.filter(ends_line).map(|at| at as u32 + 1);
        let mut checkpoints = vec![Counts::default()];
        for chunk in bytes.chunks(STRIDE) {
            checkpoints.push(checkpoints[checkpoints.len() - 1].after(chunk));
        }
        Self { line_starts: [0].into_iter().chain(later_lines).collect(), checkpoints, string }
    }

    fn counts(&self, byte: u32) -> Counts {
        let byte = (byte as usize).min(self.string.len());
        self.checkpoints[byte / STRIDE].after(&self.string.as_bytes()[byte / STRIDE * STRIDE..byte])
    }

    /// The byte at a UTF-16 position.
    pub fn byte_at(&self, position: u32) -> usize {
        let checkpoint = self.checkpoints.partition_point(|counts| counts.units <= position) - 1;
        let start = self.string.ceil_char_boundary(checkpoint * STRIDE);
        let mut units = self.checkpoints[checkpoint].units;
        let passes = |&(_, c): &(usize, char)| {
            units += c.len_utf16() as u32;
            units > position
        };
        self.string[start..]
            .char_indices()
            .find(passes)
            .map_or(self.string.len(), |it| start + it.0)
    }

    pub fn line_of(&self, span: Span) -> Option<u32> {
        let line = || self.line_starts.partition_point(|&start| start <= span.start) as u32;
        (!span.is_nowhere()).then(line)
    }

    /// Empty for a line that the text lacks.
    pub fn line(&self, number: u32) -> &str {
        let start = |index: usize| self.line_starts.get(index).map(|&start| start as usize);
        let Some(from) = (number as usize).checked_sub(1).and_then(start) else { return "" };
        let to = start(number as usize).unwrap_or(self.string.len());
        self.string[from..to].trim_end_matches(['\r', '\n'])
    }

    pub fn line_count(&self) -> u32 {
        self.line_starts.len() as u32
    }

    /// The character at a line and a column of bytes, both from 1, or the nearest to it.
    pub fn span_at(&self, line: u32, column: u32) -> Span {
        let Some(&start) = self.line_starts.get(line.saturating_sub(1) as usize) else {
            return Span::default();
        };
        let text = self.line(line);
        let indent = text.len() - text.trim_start().len();
        let at = start as usize
            + text.floor_char_boundary((column.saturating_sub(1) as usize).max(indent));
        Span::new(at..self.string.ceil_char_boundary(at + 1))
    }

    pub fn range(&self, span: Span) -> TextRange {
        TextRange { from: self.counts(span.start).units, to: self.counts(span.end).units }
    }

    pub fn place(&self, span: Span) -> Option<Place> {
        let line = self.line_of(span)?;
        let line_start = self.counts(self.line_starts[line as usize - 1]).characters;
        let mark = u32::from(line == 1 && self.string.starts_with('\u{feff}'));
        let column = (self.counts(span.start).characters - line_start).saturating_sub(mark) + 1;
        Some(Place { range: self.range(span), line, column })
    }

    pub fn problem(&self, diagnostic: &Diagnostic) -> Problem {
        Problem {
            level: match diagnostic.severity {
                Severity::Error => Level::Error,
                Severity::Warning => Level::Warning,
                Severity::Internal => Level::Internal,
            },
            message: diagnostic.message.clone(),
            place: self.place(diagnostic.span),
            fix: diagnostic.fix.as_ref().map(|fix| TextEdit {
                range: self.range(Span { start: fix.at, end: fix.at + fix.replaces }),
                insert: fix.text.clone(),
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Span, Text};

    #[test]
    fn positions_count_utf16_units_and_columns_count_characters() {
        let string = format!("a\r\nb\r{}x", "é😀\u{a0}€".repeat(100));
        let text = Text::new(string.clone());
        let mut units = 0;
        for (byte, c) in string.char_indices() {
            assert_eq!(text.range(Span::new(byte..byte)).from, units);
            assert_eq!(text.byte_at(units), byte);
            units += c.len_utf16() as u32;
        }
        let last = text.place(Span::new(string.len() - 1..string.len())).unwrap();
        assert_eq!((last.line, last.column), (3, 401));
        assert_eq!([text.line(0), text.line(1), text.line(2), text.line(4)], ["", "a", "b", ""]);
    }
}
