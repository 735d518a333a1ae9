//! Moves through Gen IR as it stands in a log or a mail.
//!
//! A line break is only a blank, since mail programs both wrap and join lines. Comments, quotation
//! marks and the log's prefix on each line are blanks too.

use crate::diagnostic::Span;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
    /// What stood before the first statement on its line.
    prefix: &'a str,
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.'
}

/// Byte-order marks and zero-width spaces come along when text is copied.
pub fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}')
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

    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let start = self.at;
        while self.peek().is_some_and(&wanted) {
            self.at += 1;
        }
        &self.text[start..self.at]
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.text.as_bytes()[self.at..].starts_with(text.as_bytes());
        self.at += if found { text.len() } else { 0 };
        found
    }

    /// Everything up to the next blank or comment.
    pub fn token(&mut self) -> &'a str {
        let rest = self.rest();
        let ends = |&(at, letter): &(usize, char)| {
            is_blank(letter) || letter == '\x1b' || rest.as_bytes()[at..].starts_with(b"//")
        };
        let length = rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at);
        self.at += length;
        &rest[..length]
    }

    /// Skips blanks and a comment, up to the end of the line.
    pub fn skip_spaces(&mut self) {
        while let Some(byte) = self.peek() {
            match byte {
                b' ' | b'\t' | b',' => self.at += 1,
                b'/' if self.eat("//") => self.skip_line(),
                0x1b => self.skip_colour(),
                0x80.. => match self.rest().chars().next() {
                    Some(letter) if is_blank(letter) => self.at += letter.len_utf8(),
                    _ => return,
                },
                _ => return,
            }
        }
    }

    pub fn skip_blanks(&mut self) {
        self.skip_spaces();
        while let Some(b'\n' | b'\r' | b'\x0c') = self.peek() {
            self.at += 1;
            if !self.prefix.is_empty() {
                self.skip_prefix();
            }
            self.skip_spaces();
            while self.peek() == Some(b'>') {
                self.at += 1;
                self.skip_spaces();
            }
        }
    }

    pub fn skip_line(&mut self) {
        self.take_while(|byte| byte != b'\n' && byte != b'\r');
    }

    /// A terminal's escape sequence.
    fn skip_colour(&mut self) {
        self.at += 1;
        if self.eat("[") {
            self.take_while(|byte| byte.is_ascii_digit() || byte == b';');
            _ = self.eat("m") || self.eat("K");
        }
    }

    /// Skips what is like the first line's prefix. Words with digits in them, such as times and
    /// line numbers, may differ; anything else that differs is left to be reported.
    fn skip_prefix(&mut self) {
        let mut line = *self;
        let mut model = Cursor::new(self.prefix, 0, "");
        let has_digit = |word: &str| word.bytes().any(|byte| byte.is_ascii_digit());
        loop {
            let expected = model.piece();
            if expected.is_empty() {
                self.at = line.at;
                return;
            }
            let found = line.piece();
            if found != expected && !(has_digit(found) && has_digit(expected)) {
                return;
            }
        }
    }

    /// The next run of letters and digits, or else one character.
    fn piece(&mut self) -> &'a str {
        if !self.rest().starts_with("//") {
            self.skip_spaces();
        }
        let start = self.at;
        if self.take_while(|byte| byte.is_ascii_alphanumeric()).is_empty() {
            self.at += self.rest().chars().next().map_or(0, char::len_utf8);
        }
        &self.text[start..self.at]
    }
}
