//! The columns that debuggers, profilers and Beignet print beside an instruction.
//!
//! ```text
//! => 0xfffd0020 <damp+32>:  (W) mul (1|M0) …      gdb
//! [        64] 0x0020:      (W) mul (1|M0) …      a count and an offset
//!     (       8)  mul(1) …                        Beignet, which counts qwords
//! ```

use std::ops::Range;

use crate::hardware::isa::{
    COMPACT_BYTES,
    text::{self, Syntax, mesa},
};

/// More numbers than these before an instruction are its bytes.
const MAX_COLUMNS: usize = 6;

/// Where an instruction stands in its line.
pub struct Placed {
    pub text: Range<usize>,
    pub has_margin: bool,
    pub address: Option<u64>,
}

fn is_column(word: &str) -> bool {
    let number = word.trim_matches(|it| "[]()=>|*:%".contains(it));
    let is_symbol = word.starts_with('<') && word.ends_with(">:");
    let has_figure = number.contains(|it: char| it.is_ascii_digit());
    let is_number = number.chars().all(|it| it.is_ascii_hexdigit() || "xX.,_".contains(it));
    is_symbol || number.is_empty() || has_figure && is_number
}

fn address(margin: &str) -> Option<u64> {
    let margin = margin.trim();
    if let Some(qwords) = margin.strip_prefix('(').and_then(|it| it.strip_suffix(')')) {
        return qwords.trim().parse::<u64>().ok()?.checked_mul(COMPACT_BYTES as u64);
    }
    // A plain number may be a count or a line's number.
    margin.split_whitespace().find_map(|word| {
        let word = word.trim_matches(['[', ']']);
        let padded = word.strip_suffix(':').filter(|it| it.starts_with('0') && it.len() >= 4);
        u64::from_str_radix(word.trim_end_matches(':').strip_prefix("0x").or(padded)?, 16).ok()
    })
}

/// The instruction of a line, if nothing but columns stands before it.
pub fn find_instruction(line: &str, syntax: Syntax) -> Option<Placed> {
    let starts = match syntax {
        Syntax::Iga => text::looks_like_instruction,
        Syntax::Mesa => |it: &str| mesa::looks_like_instruction(it) || it.starts_with(".byte "),
    };
    let mut rest = line.trim_start();
    for _ in 0..=MAX_COLUMNS {
        if starts(rest) {
            let margin = &line[..line.len() - rest.len()];
            let has_margin = !margin.trim().is_empty();
            // A table that was copied from a profiler has more cells after the instruction.
            while let Some((before, cell)) = rest.rsplit_once('\t')
                && margin.trim_start().contains('\t')
                && cell
                    .split_whitespace()
                    .all(|word| is_column(word.trim_end_matches(['s', 'm', 'u'])))
            {
                rest = before;
            }
            let text = margin.len()..margin.len() + rest.len();
            return Some(Placed { text, has_margin, address: address(margin) });
        }
        let (word, later) = rest.split_once(char::is_whitespace)?;
        rest = Some(later.trim_start()).filter(|_| is_column(word))?;
    }
    None
}
