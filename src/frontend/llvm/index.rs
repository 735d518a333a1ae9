//! One quick pass over a file, which finds where each thing outside the functions starts.

use rustc_hash::FxHashMap;

use super::lexer::{Lexer, Token, TokenKind};
use crate::{
    frontend::{Remarks, margin},
    ir::Width,
    support::{
        diagnostic::{Diagnostic, Result, Span},
        limits::Limit,
    },
};

/// A function's name must come within so many tokens of its `define`.
const MAX_HEAD_TOKENS: usize = 4096;

#[derive(Clone, Copy, Debug)]
pub enum Symbol {
    /// The whole definition, from its `define`.
    Function(Span),
    /// The whole definition, from its name. It may turn out to be an alias.
    Variable(Span),
}

#[derive(Debug, Default)]
pub struct Index {
    pub pointer_width: Option<Width>,
    pub symbols: FxHashMap<Box<str>, Symbol>,
    pub kernels: Vec<Box<str>>,
    /// Where the definition of each named type, numbered node and group of attributes starts.
    pub types: FxHashMap<Box<str>, usize>,
    pub nodes: FxHashMap<u32, u32>,
    pub attributes: FxHashMap<u32, u32>,
}

impl Index {
    pub fn new(text: &str, remarks: &mut Remarks) -> Result<Self> {
        let (mut index, mut at) = (Self::default(), 0);
        let (mut first_prose, mut first_function) = (None, None);
        loop {
            let mut lexer = Lexer::new(text, at);
            let first = lexer.token();
            let start = first.span.start as usize;
            at = line_end(text, start);
            match (first.kind, first.text) {
                (TokenKind::End, _) => break,
                (TokenKind::Word, "define")
                    if let Some((name, is_kernel)) = function_name(&mut lexer) =>
                {
                    at = definition_end(text, start, true);
                    index.define(name, Symbol::Function(Span::new(start..at)))?;
                    first_function.get_or_insert(name.span);
                    if is_kernel {
                        index.kernels.push(name.text.into());
                        Limit::Kernels.check(index.kernels.len() as u64, name.span)?;
                    }
                }
                (TokenKind::Global, _) if lexer.token().text == "=" => {
                    at = definition_end(text, start, false);
                    index.define(first, Symbol::Variable(Span::new(start..at)))?;
                }
                _ if index.line(first, &mut lexer)? => {}
                _ => first_prose = first_prose.or(Some(first.span)),
            }
        }
        if let Some(span) = first_prose {
            let message =
                "this line is not LLVM IR: it is skipped, as are any others outside functions";
            remarks.warn(span, message.into(), None);
        }
        if index.kernels.is_empty() {
            let message = "this LLVM IR has no kernel: a function needs `kernel` in OpenCL C, \
                           which is `spir_kernel` here";
            return Err(Diagnostic::error(first_function.unwrap_or_default(), message));
        }
        Ok(index)
    }

    fn define(&mut self, name: Token, symbol: Symbol) -> Result<()> {
        match self.symbols.insert(name.text.into(), symbol) {
            Some(_) => {
                Err(Diagnostic::error(name.span, "something of this name is already defined"))
            }
            None => Ok(()),
        }
    }

    /// Takes in something that has one line. Tells whether it is LLVM's, or a fence round that.
    fn line(&mut self, first: Token, lexer: &mut Lexer) -> Result<bool> {
        let (second, third) = (lexer.token(), lexer.token());
        match (first.kind, first.text, second.text, third.text) {
            (TokenKind::Metadata, number, "=", _) => {
                self.nodes.extend(number.parse().ok().zip(Some(third.span.start)));
            }
            (TokenKind::Local, name, "=", "type") => {
                self.types.insert(name.into(), third.span.end as usize);
            }
            // Such a line is left over from a function whose head or brace is damaged.
            (TokenKind::Local, _, "=", _) => {
                let message = "this instruction is outside any function";
                return Err(Diagnostic::error(first.span, message));
            }
            (TokenKind::Word, "attributes", number, "=") => {
                self.attributes.extend(number.parse().ok().zip(Some(third.span.end)));
            }
            (TokenKind::Word, "target", "triple", "=") => {
                self.pointer_width = Some(width_of_triple(lexer.token())?);
            }
            (TokenKind::Word, "target", "datalayout", "=") => {
                self.pointer_width = self.pointer_width.or(width_of_layout(lexer.token())?);
            }
            (TokenKind::Word, "module", "asm", _) => {
                return Err(Diagnostic::error(first.span, "inline assembly is not supported"));
            }
            (_, "declare" | "source_filename" | "`", ..) | (TokenKind::Metadata, ..) => {}
            (_, word, ..) => return Ok(word.starts_with('$')),
        }
        Ok(true)
    }
}

/// Reads on from `define`. Also tells whether the function is a kernel.
fn function_name<'a>(lexer: &mut Lexer<'a>) -> Option<(Token<'a>, bool)> {
    let (mut is_kernel, mut before) = (false, "");
    for token in std::iter::repeat_with(|| lexer.token()).take(MAX_HEAD_TOKENS) {
        match (token.kind, before, token.text) {
            (TokenKind::Global, ..) => return Some((token, is_kernel)),
            (TokenKind::End, ..) | (TokenKind::Word, _, "define" | "declare") => break,
            (_, _, "spir_kernel" | "cc76") | (_, "cc", "76") => is_kernel = true,
            _ => {}
        }
        before = token.text;
    }
    None
}

fn line_end(text: &str, start: usize) -> usize {
    let rest = &text.as_bytes()[start..];
    start + rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(rest.len())
}

/// The end of the line on which a function's or a variable's brackets close. A damaged one ends
/// where something else plainly starts, and is reported only if a kernel needs it.
fn definition_end(text: &str, start: usize, is_function: bool) -> usize {
    let (bytes, mut at, mut depth, mut last) = (text.as_bytes(), start, 0, 0);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\n' | b'\r' => {
                let is_closed = depth <= 0 && if is_function { last == b'}' } else { last != b',' };
                let next = &text[at + 1..];
                let next = &next[margin::space_length(next)..];
                let starts_another = matches!(next.as_bytes(), [b'!', b'0'..=b'9', ..])
                    || next.starts_with("define ")
                    || next.starts_with("attributes #");
                if is_closed || starts_another {
                    return at;
                }
            }
            b';' => at = line_end(text, at) - 1,
            b'"' => {
                let rest = &bytes[at + 1..];
                let end = rest.iter().position(|byte| matches!(byte, b'"' | b'\n' | b'\r'));
                at += end.map_or(rest.len(), |end| end + usize::from(rest[end] == b'"'));
            }
            b'{' => depth += 1,
            b'}' => depth -= 1,
            b'[' | b'(' | b'<' if !is_function => depth += 1,
            b']' | b')' | b'>' if !is_function => depth -= 1,
            _ => {}
        }
        if byte.is_ascii_graphic() && byte != b';' {
            last = byte;
        }
        at += 1;
    }
    bytes.len()
}

fn width_of_triple(triple: Token) -> Result<Width> {
    let machine = triple.text.split('-').next().unwrap_or_default();
    // A version may follow, as in `spirv64v1.2`.
    match machine.split_once("v1.").map_or(machine, |(machine, _)| machine) {
        "spir" | "spirv32" => Ok(Width::Dword),
        "spir64" | "spirv64" => Ok(Width::Qword),
        _ => Err(other_machine(triple.span)),
    }
}

fn width_of_layout(layout: Token) -> Result<Option<Width>> {
    let mut parts = layout.text.split('-');
    if parts.clone().any(|part| part == "E") {
        return Err(other_machine(layout.span));
    }
    Ok(parts.any(|part| part.starts_with("p:32:")).then_some(Width::Dword))
}

fn other_machine(span: Span) -> Diagnostic {
    let message = "this LLVM IR is for another machine; make it with \
                   `clang -x cl -target spir64 -O2 -S -emit-llvm`";
    Diagnostic::error(span, message)
}
