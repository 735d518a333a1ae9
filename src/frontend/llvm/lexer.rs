//! The tokens of LLVM's text.

use crate::{frontend::margin, support::diagnostic::Span};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    String,
    /// `%name`
    Local,
    /// `@name`
    Global,
    /// `name:`
    Label,
    /// `!name`, or a bare `!`.
    Metadata,
    /// `#0`, or the name of a debug record.
    Hash,
    /// Any other single character.
    Mark,
    #[default]
    End,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Token<'a> {
    pub kind: TokenKind,
    /// Without its sigil, quotes or colon.
    pub text: &'a str,
    pub span: Span,
    pub starts_line: bool,
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-')
}

#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        Self { text, at }
    }

    pub fn token(&mut self) -> Token<'a> {
        let starts_line = (self.at == 0) | self.skip_blanks();
        let start = self.at;
        let (kind, text) = match self.byte() {
            None => (TokenKind::End, ""),
            Some(b'%') => (TokenKind::Local, self.name_after_sigil()),
            Some(b'@') => (TokenKind::Global, self.name_after_sigil()),
            Some(sigil @ (b'!' | b'#')) => {
                self.at += 1;
                (if sigil == b'!' { TokenKind::Metadata } else { TokenKind::Hash }, self.word())
            }
            Some(b'"') => {
                self.quoted().map_or((TokenKind::Mark, "\""), |text| (TokenKind::String, text))
            }
            Some(b'0'..=b'9' | b'-' | b'+') => {
                self.advance_while(|byte| is_in_name(byte) || byte == b'+');
                (TokenKind::Number, &self.text[start..self.at])
            }
            Some(b'f') if self.text[start..].starts_with("f0x") => (TokenKind::Number, self.word()),
            Some(byte) if is_in_name(byte) => (TokenKind::Word, self.word()),
            Some(_) => {
                self.at = self.text.ceil_char_boundary(start + 1);
                (TokenKind::Mark, &self.text[start..self.at])
            }
        };
        let is_label = matches!(kind, TokenKind::Word | TokenKind::Number | TokenKind::String)
            && self.byte() == Some(b':');
        self.at += usize::from(is_label);
        let kind = if is_label { TokenKind::Label } else { kind };
        Token { kind, text, span: Span::new(start..self.at), starts_line }
    }

    fn skip_line(&mut self) {
        self.advance_while(|byte| !matches!(byte, b'\n' | b'\r'));
    }

    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn advance_while(&mut self, test: impl Fn(u8) -> bool) {
        let rest = &self.text.as_bytes()[self.at..];
        self.at += rest.iter().position(|&byte| !test(byte)).unwrap_or(rest.len());
    }

    /// Tells whether it passed the end of a line.
    fn skip_blanks(&mut self) -> bool {
        let mut passed = false;
        while let Some(character) = self.text[self.at..].chars().next() {
            match character {
                ';' => self.skip_line(),
                _ if margin::is_blank(character) => self.at += character.len_utf8(),
                _ => break,
            }
            passed |= matches!(character, '\n' | '\r');
        }
        passed
    }

    fn word(&mut self) -> &'a str {
        let start = self.at;
        self.advance_while(is_in_name);
        &self.text[start..self.at]
    }

    fn name_after_sigil(&mut self) -> &'a str {
        self.at += 1;
        if self.byte() == Some(b'"') { self.quoted().unwrap_or_default() } else { self.word() }
    }

    /// Passes only the opening quote where the line has no closing one.
    fn quoted(&mut self) -> Option<&'a str> {
        self.at += 1;
        let rest = &self.text[self.at..];
        let length = rest.bytes().position(|byte| matches!(byte, b'"' | b'\n'))?;
        rest[length..].starts_with('"').then(|| {
            self.at += length + 1;
            &rest[..length]
        })
    }
}

/// The bytes of a string or a name, whose escapes are `\\` and two hexadecimal digits.
pub fn unescape(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    let mut at = 0;
    while let Some(&byte) = text.as_bytes().get(at) {
        let digits = text.get(at + 1..at + 3).filter(|_| byte == b'\\');
        let escaped = digits.and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(escaped.unwrap_or(byte));
        at += match escaped {
            Some(_) => 3,
            None if text.as_bytes()[at..].starts_with(br"\\") => 2,
            None => 1,
        };
    }
    bytes
}

/// A string or a name as people read it.
pub fn display(text: &str) -> String {
    String::from_utf8_lossy(&unescape(text)).into_owned()
}
