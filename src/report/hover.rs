//! What the editor shows for the word under the pointer.

use super::{data::source::Hover, text::Text};
use crate::{
    diagnostic::Span,
    frontend::gen_ir::{self, Outline},
    isa::Opcode,
};

/// More places than these are left out.
const MOST_PLACES: usize = 500;

/// `outlines` gives the Gen IR functions of the text, which only a register needs.
pub fn at<'a>(text: &Text, position: u32, outlines: &dyn Fn() -> &'a [Outline]) -> Option<Hover> {
    let (string, at) = (&text.string, text.byte_at(position));
    let is_word = |c: char| c.is_ascii_alphanumeric() || "_.%".contains(c);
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

    if let Some(number) = word.strip_prefix('%').and_then(|digits| digits.parse::<u32>().ok()) {
        let function = outlines().iter().rfind(|function| function.span.start <= span.start)?;
        let register = function.registers.iter().find(|register| register.number == number)?;
        let places = |spans: &[Span]| {
            spans.iter().filter_map(|&span| text.place(span)).take(MOST_PLACES).collect()
        };
        return Some(Hover {
            definitions: places(&register.definitions),
            uses: places(&register.uses),
            ..hover(format!("{word} {}", register.name).trim_end().into(), None)
        });
    }
    if let Some(opcode) = gen_ir::help(word) {
        return Some(hover(opcode.form(), Some(opcode.help.into())));
    }
    // LLVM IR spells some of its operations as the hardware does.
    let is_assembly = !text.line(text.line_of(span)?).contains('%');
    let mnemonic = word.split('.').next().filter(|_| is_assembly)?;
    let opcode = Opcode::ALL.iter().find(|opcode| opcode.name() == mnemonic)?;
    Some(hover(mnemonic.into(), Some(opcode.summary().into())))
}
