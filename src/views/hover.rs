//! What the editor shows for the word under the pointer.

use super::data::source::Hover;
use crate::{
    frontend::{
        gen_ir::{self, Outline, RegisterOutline},
        llvm,
    },
    hardware::isa::Opcode,
    support::{diagnostic::Span, text::Text},
};

/// More places than these are left out.
const MAX_PLACES: usize = 500;

/// `outlines` gives the Gen IR functions of the text, which only a register needs.
pub fn at<'a>(text: &Text, position: u32, outlines: &dyn Fn() -> &'a [Outline]) -> Option<Hover> {
    let (string, at) = (&text.string, text.byte_at(position));
    let start = string[..at].trim_end_matches(is_word).len();
    let end = string.len() - string[at..].trim_start_matches(is_word).len();
    let (word, span) = (&string[start..end], Span::new(start..end));
    let hover = |title, help| Hover {
        range: text.range(span),
        title,
        help,
        definitions: Vec::new(),
        uses: Vec::new(),
    };

    if word.starts_with('%') {
        let Register { name, definitions, uses } =
            gen_ir_register(outlines(), word, span).or_else(|| llvm_value(string, word, start))?;
        let places = |spans: Vec<Span>| {
            spans.into_iter().filter_map(|span| text.place(span)).take(MAX_PLACES).collect()
        };
        let hover = hover(format!("{word} {name}").trim_end().into(), None);
        return Some(Hover { definitions: places(definitions), uses: places(uses), ..hover });
    }
    if let Some(opcode) = gen_ir::help(word) {
        return Some(hover(opcode.form(), Some(opcode.help.into())));
    }
    // LLVM IR spells some of its instructions as the hardware does.
    if llvm::find(string).is_some() {
        return Some(hover(word.into(), Some(llvm::help(word)?.into())));
    }
    let mnemonic = word.split('.').next()?;
    let opcode = Opcode::ALL.iter().find(|opcode| opcode.name() == mnemonic)?;
    Some(hover(mnemonic.into(), Some(opcode.summary().into())))
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_.%".contains(c)
}

struct Register {
    name: String,
    definitions: Vec<Span>,
    uses: Vec<Span>,
}

fn gen_ir_register(outlines: &[Outline], word: &str, span: Span) -> Option<Register> {
    let number: u32 = word[1..].parse().ok()?;
    let function = outlines.iter().rfind(|function| function.span.start <= span.start)?;
    let RegisterOutline { name, definitions, uses, .. } =
        function.registers.iter().find(|register| register.number == number)?;
    Some(Register { name: name.clone(), definitions: definitions.clone(), uses: uses.clone() })
}

/// In LLVM IR a name means one value throughout its function, so the text alone tells.
fn llvm_value(text: &str, word: &str, at: usize) -> Option<Register> {
    let start = text[..at].rfind("define ")?;
    let body = start + text[start..].find('\n')?;
    let end = text[body..].find("\n}").map_or(text.len(), |length| body + length);
    let ranges =
        text[start..end].match_indices(word).map(|(at, _)| start + at..start + at + word.len());
    let (definitions, uses): (Vec<_>, Vec<_>) = ranges
        .filter(|range| !text[range.end..].starts_with(is_word))
        .map(Span::new)
        .partition(|span| {
            (span.end as usize) < body || text[span.end as usize..].trim_start().starts_with('=')
        });
    (at < end).then_some(Register { name: String::new(), definitions, uses })
}
