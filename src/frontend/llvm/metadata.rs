//! Metadata nodes, which are read only when something asks for them.

use super::{
    index::Index,
    lexer::{Lexer, Token, TokenKind},
};

/// No node that matters has more tokens than this, so a longer one is cut short.
const MAX_TOKENS: usize = 2048;

/// `!{!"name", i32 1, !7}`, or `!DILocation(line: 3, scope: !7)`.
pub struct Node<'a> {
    /// As in `DILocation`. A tuple has none.
    pub kind: &'a str,
    /// The strings, numbers and references, each with its label if it has one.
    items: Vec<(&'a str, Token<'a>)>,
    /// The bytes of text that were read.
    pub length: usize,
}

impl<'a> Node<'a> {
    /// People often leave the nodes out when they paste, so there may be none.
    pub fn read(text: &'a str, index: &Index, number: u32) -> Option<Self> {
        let start = *index.nodes.get(&number)? as usize;
        let mut lexer = Lexer::new(text, start);
        let (mut node, mut label) = (Self { kind: "", items: Vec::new(), length: 0 }, "");
        for count in 0..MAX_TOKENS {
            let token = lexer.token();
            match token.kind {
                _ if token.starts_line && count > 0 => break,
                TokenKind::End => break,
                TokenKind::Label => label = token.text,
                TokenKind::Metadata if token.text.parse::<u32>().is_err() => {
                    node.kind = if node.kind.is_empty() { token.text } else { node.kind };
                }
                TokenKind::Metadata | TokenKind::String | TokenKind::Number => {
                    node.items.push((std::mem::take(&mut label), token));
                }
                _ => {}
            }
            node.length = token.span.end as usize - start;
        }
        Some(node)
    }

    /// A reference is given as its number.
    pub fn items(&self) -> impl Iterator<Item = &'a str> {
        self.items.iter().map(|(_, token)| token.text)
    }

    pub fn field(&self, label: &str) -> Option<&'a str> {
        self.items.iter().find(|item| item.0 == label).map(|(_, token)| token.text)
    }

    pub fn number(&self, label: &str) -> Option<u32> {
        self.field(label)?.parse().ok()
    }
}
