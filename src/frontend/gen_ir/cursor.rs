//! Moves through Gen IR as it stands in a log or a mail.
//!
//! A line break is only a blank, since mail programs both wrap and join lines. Comments, quotation
//! marks and the log's prefix on each line are blanks too.

use crate::{frontend::margin, support::diagnostic::Span};

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
    /// What stood before the first statement on its line.
    prefix: &'a str,
}

const fn name_bytes_and(mut others: &[u8]) -> [bool; 256] {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    while let [other, rest @ ..] = others {
        (table[*other as usize], others) = (true, rest);
    }
    table
}

pub fn is_word_byte(byte: u8) -> bool {
    static WORD_BYTES: [bool; 256] = name_bytes_and(b".");
    WORD_BYTES[usize::from(byte)]
}

pub fn is_name_byte(byte: u8) -> bool {
    static NAME_BYTES: [bool; 256] = name_bytes_and(b"");
    NAME_BYTES[usize::from(byte)]
}

/// For short words this is quicker than the call that `==` makes.
#[inline]
pub fn is_same(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).all(|(a, b)| a == b)
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, at: usize, prefix: &'a str) -> Self {
        Self { text, at, prefix }
    }

    pub fn has_prefix(&self) -> bool {
        !self.prefix.is_empty()
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    pub fn span_from(&self, start: usize) -> Span {
        Span::new(start..self.at)
    }

    #[inline]
    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let (start, rest) = (self.at, &self.text.as_bytes()[self.at..]);
        self.at += rest.iter().position(|&byte| !wanted(byte)).unwrap_or(rest.len());
        &self.text[start..self.at]
    }

    /// Decimal digits, if there are any. A number past 32 bits may come out as another such one.
    #[inline]
    pub fn number(&mut self) -> Option<u64> {
        let (start, mut number) = (self.at, 0);
        while let Some(digit @ b'0'..=b'9') = self.peek() {
            number = (number * 10 + u64::from(digit - b'0')).min(1 << 32);
            self.at += 1;
        }
        (self.at > start).then_some(number)
    }

    #[inline]
    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.text.as_bytes()[self.at..].starts_with(text.as_bytes());
        self.at += if found { text.len() } else { 0 };
        found
    }

    /// Everything up to the next blank or comment.
    pub fn token(&mut self) -> &'a str {
        let start = self.at;
        loop {
            self.take_while(|byte| byte.is_ascii_graphic() && byte != b'/');
            let is_inside = |letter: &char| !margin::is_blank(*letter) && *letter != '\x1b';
            match self.rest().chars().next().filter(is_inside) {
                Some(letter) if !self.rest().starts_with("//") => self.at += letter.len_utf8(),
                _ => return &self.text[start..self.at],
            }
        }
    }

    /// Skips blanks and a comment, up to the end of the line.
    pub fn skip_spaces(&mut self) {
        while let Some(byte) = self.peek() {
            match byte {
                b' ' | b'\t' | b',' => self.at += 1,
                b'/' if self.eat("//") => self.skip_line(),
                b'!'..=b'~' | b'\n' => return,
                _ => match margin::space_length(self.rest()) {
                    0 => return,
                    length => self.at += length,
                },
            }
        }
    }

    #[inline(always)]
    pub fn skip_blanks(&mut self) {
        static STARTS_TOKEN: [bool; 256] = name_bytes_and(b".%{}:");
        let starts_token = |byte: u8| STARTS_TOKEN[usize::from(byte)];
        match self.text.as_bytes()[self.at..] {
            [b' ', next, ..] if starts_token(next) => self.at += 1,
            [next, ..] if starts_token(next) => {}
            [b'\n', next, ..] if starts_token(next) && self.prefix.is_empty() => self.at += 1,
            _ => self.skip_any_blanks(),
        }
    }

    #[inline(never)]
    fn skip_any_blanks(&mut self) {
        self.skip_spaces();
        while let Some(b'\n' | b'\r') = self.peek() {
            self.at += 1;
            if !self.prefix.is_empty() {
                self.at += margin::prefix_length(self.rest(), self.prefix);
            }
            self.skip_spaces();
            if self.peek() == Some(b'>') {
                self.at += margin::quote_length(self.rest());
                self.skip_spaces();
            }
        }
    }

    pub fn skip_line(&mut self) {
        self.take_while(|byte| byte != b'\n' && byte != b'\r');
    }
}
