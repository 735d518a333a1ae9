//! What a mail, a log or a terminal adds to each line. It becomes spaces, so that every span stays
//! true.

use super::gen_ir;

pub const NOTE: &str = "What stands before each line";
/// A longer start of a line is no log's prefix.
pub const LONGEST_PREFIX: usize = 256;

pub fn blank(text: &str) -> impl Iterator<Item = char> {
    text.bytes().map(|byte| if matches!(byte, b'\n' | b'\r') { byte.into() } else { ' ' })
}

/// Takes out the quote marks of a mail, a terminal's colours, and invisible characters.
pub fn unquote(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let (mut starts_line, mut in_escape) = (true, false);
    for letter in text.chars() {
        let ends_line = matches!(letter, '\n' | '\r');
        let is_invisible = matches!(letter, '\u{feff}' | '\u{200b}' | '\x1a' | '\0');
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

/// Takes the like of `prefix` from the start of each line.
pub fn without_prefix(text: &str, prefix: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for line in text.split_inclusive(['\n', '\r']) {
        let (margin, rest) = line.split_at(gen_ir::prefix_length(line, prefix));
        plain.extend(blank(margin));
        plain += rest;
    }
    plain
}
