//! What a listing says between its instructions: the names of kernels, and source lines.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{columns::find_instruction, lines};
use crate::{
    hardware::{
        abi::{LineRow, LineTable},
        isa::text::Syntax,
    },
    support::diagnostic::Span,
};

/// The name in a line that starts a kernel of IGC's, of Mesa's or of Beignet's.
pub fn heading(line: &str) -> Option<&str> {
    let line = line.trim();
    let mesas = || {
        let name = line.strip_prefix("Native code for ")?.trim_start_matches("unnamed ");
        name.split([':', '(']).next()
    };
    let name = line.strip_prefix("//.kernel ").or_else(mesas);
    name.or(line.strip_suffix("'s disassemble begin:")).map(str::trim).filter(|it| !it.is_empty())
}

/// The number before a line of source, as debuggers and profilers print it: `12  x = …` or `[12] x = …`.
pub fn numbered(line: &str) -> Option<u32> {
    let (number, rest) = match line.strip_prefix('[') {
        Some(rest) => rest.split_once(']')?,
        None => line.split_once([' ', '\t', ':'])?,
    };
    number.trim().parse().ok().filter(|_| !rest.trim().is_empty())
}

fn is_file(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |it| it.1);
    !extension.is_empty()
        && extension.bytes().all(|it| it.is_ascii_lowercase())
        && !name.contains(char::is_whitespace)
}

/// The lines of source that a listing names, each with its place in the text.
#[derive(Default)]
pub struct SourceLines {
    files: Vec<String>,
    marks: Vec<(usize, usize, u32)>,
}

impl SourceLines {
    pub fn of(text: &str, range: Range<usize>, syntax: Syntax) -> Self {
        let (mut found, mut numbers, mut file) = (Self::default(), FxHashMap::default(), None);
        for line in lines::of(&text[range.clone()]) {
            let comment = line.text.trim().strip_prefix("//").map(str::trim);
            let said = comment.unwrap_or(line.text.trim());
            let number = if let Some(name) = said.strip_prefix("File: ") {
                file = Some(name.trim());
                None
            } else if let Some(rest) = said.strip_prefix("Line ") {
                rest.split(':').next().and_then(|it| it.parse().ok())
            } else if let Some((name, number)) = said.rsplit_once(':').filter(|it| is_file(it.0)) {
                file = Some(name);
                number.parse().ok()
            } else {
                // Mesa numbers the lines of its own IR.
                let is_source = comment.is_none()
                    && syntax == Syntax::Iga
                    && find_instruction(said, syntax).is_none();
                numbered(said).filter(|_| is_source)
            };
            if let Some(number) = number {
                let name = file.unwrap_or("source");
                let index = *numbers.entry(name).or_insert_with(|| {
                    found.files.push(name.into());
                    found.files.len() - 1
                });
                found.marks.push((range.start + line.start, index, number));
            }
        }
        found
    }

    /// `spans` has each instruction's offset and its place in the text.
    pub fn table(self, spans: &[(u32, Span)]) -> LineTable {
        let row = |&(offset, span): &(u32, Span)| {
            let before = self.marks.partition_point(|mark| mark.0 < span.start as usize);
            let (_, file, line) = self.marks[before.checked_sub(1)?];
            Some(LineRow { offset, file, line })
        };
        LineTable { rows: spans.iter().filter_map(row).collect(), files: self.files }
    }
}
