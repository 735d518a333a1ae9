//! What a mail, a log or a terminal adds to each line. It becomes spaces, so that every span stays
//! true.

use std::borrow::Cow;

pub const NOTE: &str = "What stands before each line";
/// A longer start of a line is no log's prefix.
pub const LONGEST_PREFIX: usize = 256;

pub fn blank(text: &str) -> impl Iterator<Item = char> {
    text.bytes().map(|byte| if matches!(byte, b'\n' | b'\r') { byte.into() } else { ' ' })
}

/// These come along when text is copied, or saved by an old editor.
fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{feff}' | '\u{200b}' | '\x1a' | '\0')
}

pub fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || is_invisible(letter)
}

/// The bytes of the invisible character or terminal's escape that the text starts with, or 0.
fn unseen_length(text: &str) -> usize {
    match text.chars().next() {
        Some('\x1b') => {
            let rest = text[1..]
                .trim_start_matches(|it: char| it.is_ascii_graphic() && !it.is_ascii_alphabetic());
            text.len() - rest.len()
                + usize::from(rest.starts_with(|it: char| it.is_ascii_alphabetic()))
        }
        Some(letter) if is_invisible(letter) => letter.len_utf8(),
        _ => 0,
    }
}

/// The bytes at the start of a line's rest that show nothing.
pub fn space_length(text: &str) -> usize {
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|it: char| it.is_whitespace() && it != '\n' && it != '\r');
        match unseen_length(rest) {
            0 => return text.len() - rest.len(),
            length => rest = &rest[length..],
        }
    }
}

/// The bytes of a mail's quote marks at the start of a line.
pub fn quote_length(line: &str) -> usize {
    let mut length = 0;
    while let Some(rest) = line[length + space_length(&line[length..])..].strip_prefix('>') {
        length = line.len() - rest.len();
    }
    length
}

/// How much of a line is like `prefix`, which stood before another. Words with digits in them, such
/// as times and line numbers, may differ; if anything else does, none of it is.
pub fn prefix_length(line: &str, mut prefix: &str) -> usize {
    let has_digit = |word: &str| word.bytes().any(|byte| byte.is_ascii_digit());
    let mut rest = line;
    loop {
        let expected = take_piece(&mut prefix);
        if expected.is_empty() {
            return line.len() - rest.len();
        }
        let found = take_piece(&mut rest);
        if found != expected && !(has_digit(found) && has_digit(expected)) {
            return 0;
        }
    }
}

/// The next run of letters and digits, or else one character.
fn take_piece<'a>(text: &mut &'a str) -> &'a str {
    let rest = &text[space_length(text)..];
    let length = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
    let piece;
    (piece, *text) = rest.split_at(rest.ceil_char_boundary(length.max(1)));
    piece
}

/// Takes out the quote marks of a mail, a terminal's colours, and invisible characters.
pub fn unquote(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for line in text.split_inclusive(['\n', '\r']) {
        let (mut rest, mut unseen) = (line, quote_length(line));
        while let Some(letter) = rest.chars().next() {
            match unseen.max(unseen_length(rest)) {
                0 => {
                    plain.push(letter);
                    rest = &rest[letter.len_utf8()..];
                }
                length => {
                    plain.extend(blank(&rest[..length]));
                    (rest, unseen) = (&rest[length..], 0);
                }
            }
        }
    }
    plain
}

/// Copies only a text that has a terminal's colours.
pub fn without_colours(text: &str) -> Cow<'_, str> {
    if text.contains('\x1b') { unquote(text).into() } else { text.into() }
}

/// Takes the like of `prefix` from the start of each line.
pub fn without_prefix(text: &str, prefix: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for line in text.split_inclusive(['\n', '\r']) {
        let (margin, rest) = line.split_at(prefix_length(line, prefix));
        plain.extend(blank(margin));
        plain += rest;
    }
    plain
}
