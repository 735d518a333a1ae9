//! A position in assembly text, and the smallest things that can be read there.

use crate::support::diagnostic::{Diagnostic, Result, Span};

#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    text: &'a str,
    pub at: usize,
    /// Where the last token ended, which is before any comment that has been skipped.
    token_end: usize,
}

fn is_line_end(letter: char) -> bool {
    matches!(letter, '\n' | '\r')
}

pub fn is_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, token_end: 0 }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Moves to the next token of this line, over spaces and comments.
    pub fn skip(&mut self) -> &'a str {
        let is_space = |letter: char| {
            (letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}'))
                && !is_line_end(letter)
        };
        loop {
            self.pass(is_space);
            let rest = self.rest();
            if rest.starts_with("//") {
                self.pass(|letter| !is_line_end(letter));
            } else if let Some(length) =
                rest.strip_prefix("/*").and_then(|comment| comment.find("*/"))
            {
                self.at += length + 4;
            } else {
                return rest;
            }
        }
    }

    pub fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let token = self.pass(belongs);
        if !token.is_empty() {
            self.token_end = self.at;
        }
        token
    }

    fn pass(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|letter| !belongs(letter)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    /// Moves to the next statement, and tells whether there is one.
    pub fn next_statement(&mut self) -> bool {
        while !self.skip().is_empty() && self.ends_statement() {
            self.at += 1;
        }
        !self.rest().is_empty()
    }

    pub fn ends_statement(&mut self) -> bool {
        self.skip().chars().next().is_none_or(|letter| is_line_end(letter) || letter == ';')
    }

    pub fn sees(&mut self, token: &str) -> bool {
        self.skip().get(..token.len()).is_some_and(|start| start.eq_ignore_ascii_case(token))
    }

    pub fn sees_digit(&mut self) -> bool {
        self.skip().starts_with(|letter: char| letter.is_ascii_digit())
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let is_next = self.sees(token);
        if is_next {
            self.at += token.len();
            self.token_end = self.at;
        }
        is_next
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    /// Letters, digits and underscores; perhaps none.
    pub fn word(&mut self) -> &'a str {
        self.skip();
        self.take_while(is_word)
    }

    /// What `read` makes of the next word. Where that is nothing, the error says what was `wanted`.
    pub fn word_as<T>(&mut self, wanted: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        let mut before = *self;
        read(&self.word().to_ascii_lowercase()).ok_or_else(|| before.expected(wanted))
    }

    /// Tries `read`, and stays in place if that gives nothing.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    /// A decimal, hexadecimal or binary number, with or without a minus, that fits `T`.
    pub fn number<T: TryFrom<i128>>(&mut self, wanted: &str) -> Result<T> {
        self.skip();
        let start = self.at;
        let sign = if self.eat("-") { -1 } else { 1 };
        let value = self.word_as(wanted, integer)?;
        T::try_from(sign * i128::from(value))
            .map_err(|_| self.error_since(start, format!("this is out of range for {wanted}")))
    }

    pub fn span_since(&self, start: usize) -> Span {
        Span::new(start..self.token_end.max(start))
    }

    pub fn error_since(&self, start: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.span_since(start), message)
    }

    pub fn expected(&mut self, wanted: &str) -> Diagnostic {
        if self.ends_statement() {
            return Diagnostic::error(
                Span::new(self.at..self.at),
                format!("expected {wanted}, but the line ends"),
            );
        }
        let rest = self.rest();
        let word = { *self }.word();
        let found = if word.is_empty() {
            &rest[..rest.chars().next().map_or(0, char::len_utf8)]
        } else {
            word
        };
        let shown: String = found.chars().take(40).flat_map(char::escape_debug).collect();
        Diagnostic::error(
            Span::new(self.at..self.at + found.len()),
            format!("expected {wanted}, found `{shown}`"),
        )
    }
}

/// A lower-case number with no sign.
pub fn integer(word: &str) -> Option<u64> {
    match word.split_at_checked(2) {
        Some(("0x", digits)) => u64::from_str_radix(digits, 16).ok(),
        Some(("0b", digits)) => u64::from_str_radix(digits, 2).ok(),
        _ => word.parse().ok(),
    }
}
