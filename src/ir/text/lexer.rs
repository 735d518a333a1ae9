//! Cuts a line of the IR's text into words, quoted names and punctuation.

use crate::{
    ir::Width,
    support::diagnostic::{Diagnostic, Result, Span},
};

const PUNCTUATION: &str = "()[],:=";

/// What is left of one line, without its comment.
#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    rest: &'a str,
    /// Of `rest` in the whole text.
    at: usize,
    /// Of the token that was taken last.
    pub last: Span,
}

fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}')
}

/// The lines that hold anything. The marks of a quoted mail and Markdown's fences are skipped.
pub fn lines(text: &str) -> impl Iterator<Item = Lexer<'_>> {
    let lexer = |line: &'_ str| {
        let start = line.trim_start_matches(|it| is_blank(it) || it == '>');
        (start.as_ptr().addr() - text.as_ptr().addr(), start.len())
    };
    let all = text.split(['\n', '\r']).map(lexer);
    let all =
        all.map(|(at, length)| Lexer { rest: &text[at..at + length], at, last: Span::new(at..at) });
    all.filter(|line| !line.peek().is_empty() && !line.rest.starts_with("```"))
}

impl<'a> Lexer<'a> {
    /// The next token, which is empty at the end of the line.
    pub fn peek(&self) -> &'a str {
        let rest = self.rest;
        let length = match rest.chars().next() {
            _ if rest.starts_with("//") => 0,
            Some('"') => {
                let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
                strings.next().and_then(|it| it.ok()).map_or(rest.len(), |_| strings.byte_offset())
            }
            Some(letter) if PUNCTUATION.contains(letter) => 1,
            _ => {
                let ends = |&(at, it): &(usize, char)| {
                    is_blank(it) || PUNCTUATION.contains(it) || rest[at..].starts_with("//")
                };
                rest.char_indices().find(ends).map_or(rest.len(), |end| end.0)
            }
        };
        &rest[..length]
    }

    pub fn take(&mut self) -> &'a str {
        let token = self.peek();
        self.last = Span::new(self.at..self.at + token.len());
        let rest = self.rest[token.len()..].trim_start_matches(is_blank);
        (self.at, self.rest) = (self.at + self.rest.len() - rest.len(), rest);
        token
    }

    /// The line's remaining tokens.
    pub fn tokens(mut self) -> impl Iterator<Item = &'a str> {
        std::iter::from_fn(move || Some(self.take()).filter(|token| !token.is_empty()))
    }

    /// From the next token to the last.
    pub fn span(mut self) -> Span {
        let start = self.at as u32;
        while !self.peek().is_empty() {
            self.take();
        }
        Span { start, end: self.last.end.max(start) }
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.peek() == token && self.take() == token
    }

    /// An error at the token that was taken last.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.last, message)
    }

    /// Takes a token, and has `read` make `what` of it.
    pub fn parse<T>(&mut self, what: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Result<T> {
        let token = self.take();
        read(token).ok_or_else(|| match token {
            "" => self.error(format!("the line ends where it needs {what}")),
            _ => self.error(format!("expected {what}, and found `{token:.40}`")),
        })
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        self.parse(&format!("`{token}`"), |found| (found == token).then_some(()))
    }

    pub fn end(&mut self) -> Result<()> {
        self.parse("the end of the line", |found| found.is_empty().then_some(()))
    }

    pub fn number(&mut self) -> Result<u32> {
        self.parse("a number", |token| token.parse().ok())
    }

    pub fn width(&mut self) -> Result<Width> {
        let named = |token| Width::ALL.iter().copied().find(|width| width.name() == token);
        self.parse("bool, byte, word, dword or qword", named)
    }

    pub fn word(&mut self, what: &str) -> Result<&'a str> {
        self.parse(what, |token| (!PUNCTUATION.contains(token)).then_some(token))
    }

    /// A word, or a JSON string.
    pub fn name(&mut self) -> Result<String> {
        match self.peek().starts_with('"') {
            true => self.parse("a name in quotes", |token| serde_json::from_str(token).ok()),
            false => self.word("a name").map(String::from),
        }
    }

    /// Items between commas in parentheses, which may be left out with them.
    pub fn list(&mut self, item: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if !self.eat("(") || self.eat(")") {
            return Ok(());
        }
        item(self)?;
        while self.eat(",") {
            item(self)?;
        }
        self.expect(")")
    }
}
