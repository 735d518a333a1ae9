//! Assembly text to bytes.

use rustc_hash::FxHashMap;

use super::{
    parse::{self, Goal, Statement},
    scanner::Scanner,
};
use crate::{
    hardware::{
        isa::{self, COMPACT_BYTES, Detail, Exec, FULL_BYTES, Inst, Opcode, Operand},
        target::Target,
    },
    support::{
        diagnostic::{Diagnostic, Result, Span},
        limits::Limit,
    },
};

/// Assembles what [`listing`](super::listing) prints, and what `iga64` prints.
#[cfg(feature = "internals")]
pub fn assemble(text: &str, target: Target) -> Result<Vec<u8>> {
    assemble_with_spans(text, target).map(|(code, _)| code)
}

/// The byte offset of each statement's code, with the statement's place in the text.
pub type Spans = Vec<(u32, Span)>;

pub fn assemble_with_spans(text: &str, target: Target) -> Result<(Vec<u8>, Spans)> {
    let mut text = Scanner::new(text);
    let mut spans = Spans::new();
    let mut labels = FxHashMap::default();
    let mut code = Vec::new();
    let mut branches = Vec::new();
    while text.next_statement() {
        let (start, offset) = (text.at, code.len());
        if let Some(label) = label(&mut text) {
            if labels.insert(label, code.len()).is_some() {
                return Err(text.error_since(start, format!("the label {label} is defined twice")));
            }
        } else if text.eat(".byte") {
            while !text.ends_statement() {
                code.push(text.number("a byte")?);
                text.eat(",");
            }
        } else {
            let statement = parse::statement(&mut text, target)?;
            if statement.goals[0].is_some() {
                code.resize(
                    offset + if statement.is_compact { COMPACT_BYTES } else { FULL_BYTES },
                    0,
                );
                branches.push((offset, statement));
            } else {
                code.extend(encode(&statement, 0, target, &|_| None)?.bytes());
            }
        }
        spans.extend((code.len() > offset).then(|| (offset as u32, text.span_since(start))));
        Limit::Instructions.check((code.len() / FULL_BYTES) as u64, text.span_since(start))?;
    }
    for (offset, branch) in branches {
        let encoding = encode(&branch, offset, target, &|label| labels.get(label).copied())?;
        code[offset..][..encoding.bytes().len()].copy_from_slice(encoding.bytes());
    }
    if code.is_empty() {
        return Err(Diagnostic::error(Span::default(), "there is no instruction to assemble"));
    }
    Ok((code, spans))
}

/// Assembles one instruction to take the place of the `length` bytes at `offset`, so that nothing
/// else moves: it is compacted, or followed by a `nop`, as needed. The label `L96` means offset 96.
pub fn assemble_over(line: &str, offset: usize, length: usize, target: Target) -> Result<Vec<u8>> {
    let mut text = Scanner::new(line);
    text.next_statement();
    let mut statement = parse::statement(&mut text, target)?;
    if text.next_statement() {
        return Err(text.expected("only one instruction"));
    }
    statement.is_compact |= length < FULL_BYTES;
    let mut code =
        encode(&statement, offset, target, &|label| label.strip_prefix('L')?.parse().ok())?
            .bytes()
            .to_vec();
    if code.len() < length {
        let nop = Inst::new(Opcode::Nop, Exec::SCALAR, Operand::ABSENT, &[]);
        let padding = Statement { inst: nop, is_compact: true, goals: [None; 2], ..statement };
        code.extend(encode(&padding, offset, target, &|_| None)?.bytes());
    }
    if code.len() != length {
        return Err(Diagnostic::error(
            statement.span,
            format!("no instruction has {length} bytes"),
        ));
    }
    Ok(code)
}

/// Whether the line starts as an instruction does, though it may go wrong later.
pub fn looks_like_instruction(line: &str) -> bool {
    let mut text = Scanner::new(line);
    label(&mut text);
    if text.eat("(") {
        text.take_while(|letter| letter != ')');
        text.eat(")");
    }
    let is_data = text.eat(".byte");
    let opcode = parse::opcode(text.word());
    if text.eat(".") {
        text.word();
    }
    match opcode {
        _ if is_data => true,
        Some(Opcode::Nop | Opcode::Illegal) => text.ends_statement() || text.sees("{"),
        Some(Opcode::Jmpi) => true,
        Some(Opcode::Wait) => text.sees("n0") || text.sees("("),
        Some(_) => text.eat("(") && text.sees_digit(),
        // A misspelt opcode must not pass for prose.
        None => {
            text.eat("(") && text.sees_digit() && text.number::<u8>("").is_ok() && text.eat("|M")
        }
    }
}

fn label<'a>(text: &mut Scanner<'a>) -> Option<&'a str> {
    text.attempt(|text| {
        let is_number = text.sees_digit();
        Some(text.word()).filter(|word| !word.is_empty() && !is_number && text.eat(":"))
    })
}

fn encode(
    statement: &Statement,
    offset: usize,
    target: Target,
    find: &dyn Fn(&str) -> Option<usize>,
) -> Result<isa::Encoding> {
    let mut inst = statement.inst;
    let origin = inst.opcode.origin(offset);
    let distance = |goal: Option<Goal>| match goal {
        Some(Goal::Label(label, span)) => find(label)
            .and_then(|place| i32::try_from(place.checked_signed_diff(origin)?).ok())
            .ok_or_else(|| Diagnostic::error(span, format!("the label {label} is not defined"))),
        Some(Goal::Distance(distance)) => Ok(distance),
        None => Ok(0),
    };
    if let [jip @ Some(_), uip] = statement.goals {
        inst.detail = Detail::Branch { jip: distance(jip)?, uip: distance(uip)? };
    }
    let encode = if statement.is_compact { isa::encode_compact_exactly } else { isa::encode };
    encode(&inst, target).map_err(|error| Diagnostic::error(statement.span, error.0))
}
