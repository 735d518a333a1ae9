//! A whole program as text that assembles again.

use std::fmt::Write;

use super::{Margins, Unknown, assemble_listing, assemble_over, mesa, print::Token, tokens};
use crate::{
    hardware::{
        isa::{self, COMPACT_BYTES, Decoded, Detail, Inst, Role, decode_program, message::Message},
        target::Target,
    },
    support::sort,
};

/// Whose syntax assembly is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    #[default]
    Iga,
    Mesa,
}

/// How the instructions of one program are written.
#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub target: Target,
    pub syntax: Syntax,
    pub unknown: &'a Unknown,
}

impl Style<'_> {
    /// Gives nothing for what cannot be decoded.
    pub fn tokens(self, decoded: &Decoded, labels: &Labels) -> Option<Vec<Token>> {
        let (target, is_compact) = (self.target, decoded.length == COMPACT_BYTES);
        let label = |distance| labels.spelt(reach(decoded, distance)?, self.syntax);
        let print = |inst: &Inst| match self.syntax {
            Syntax::Iga => tokens(inst, target, is_compact, &|it| labels.name(decoded, it)),
            Syntax::Mesa => mesa::tokens(inst, target, is_compact, &label),
        };
        Some(self.unknown.tokens(decoded, decoded.inst.as_ref().ok()?, &print))
    }

    /// Neither syntax can write all that the bits can hold. A compact form may also owe its existence
    /// to table entries that the text does not show.
    fn reads_back(self, line: &str, decoded: &Decoded) -> bool {
        let Self { target, syntax, unknown } = self;
        match (syntax, &decoded.inst) {
            _ if unknown.0.contains_key(&decoded.offset) => true,
            (Syntax::Iga, _) => assemble_over(line, decoded.offset, decoded.length, target).is_ok(),
            (Syntax::Mesa, Ok(inst)) => {
                let again = assemble_listing(line, target, syntax, &Margins::default());
                let again = again.ok().and_then(|it| isa::decode(&it.code, target).ok());
                again.is_some_and(|again| mesa::is_like(&again.0, inst, target))
            }
            (Syntax::Mesa, Err(_)) => false,
        }
    }
}

/// The offsets that a program's branches name, which are called `L` and the offset.
pub struct Labels(Vec<usize>);

impl Labels {
    pub fn of(program: &[Decoded], target: Target) -> Self {
        let end = program.last().map_or(0, |last| last.offset + last.length);
        let starts_a_line = |place: &usize| {
            *place == end || program.binary_search_by_key(place, |line| line.offset).is_ok()
        };
        let mut places = Vec::new();
        for line in program {
            if let Ok(inst @ Inst { detail: Detail::Branch { jip, uip }, .. }) = &line.inst {
                let distances =
                    [Some(*jip), inst.opcode.has_uip(target.generation).then_some(*uip)];
                let named =
                    distances.into_iter().flatten().filter_map(|distance| reach(line, distance));
                places.extend(named.filter(starts_a_line));
            }
        }
        sort::ascending(&mut places);
        places.dedup();
        Self(places)
    }

    /// The label that stands at `offset`.
    pub fn at(&self, offset: usize) -> Option<String> {
        self.spelt(offset, Syntax::Iga)
    }

    fn spelt(&self, offset: usize, syntax: Syntax) -> Option<String> {
        let number = self.0.binary_search(&offset).ok()?;
        Some(match syntax {
            Syntax::Iga => format!("L{offset}"),
            Syntax::Mesa => format!("LABEL{number}"),
        })
    }

    /// The label that a distance of `branch` names, or the distance where it names no instruction.
    pub fn name(&self, branch: &Decoded, distance: i32) -> String {
        reach(branch, distance)
            .and_then(|place| self.at(place))
            .unwrap_or_else(|| distance.to_string())
    }
}

fn reach(branch: &Decoded, distance: i32) -> Option<usize> {
    branch.inst.as_ref().ok()?.opcode.origin(branch.offset).checked_add_signed(distance as isize)
}

/// The column at which each role's token starts, where the line is not yet longer.
const fn columns(syntax: Syntax) -> &'static [(Role, usize)] {
    use Role::{Control, Dst, Jump, Message, Opcode, Src0, Src1, Src2};
    match syntax {
        Syntax::Iga => {
            &[(Opcode, 8), (Dst, 30), (Jump, 30), (Src0, 46), (Src1, 66), (Src2, 84), (Message, 56)]
        }
        Syntax::Mesa => {
            &[(Dst, 16), (Src0, 32), (Src1, 48), (Src2, 64), (Message, 48), (Control, 64)]
        }
    }
}

/// What a listing says of an instruction beyond its bytes.
#[derive(Default)]
pub struct Annotation<'a> {
    /// The text of a comment on the line before, such as the source's file and line.
    pub above: Option<String>,
    /// What is bound at the surface of its message.
    pub surface_name: Option<&'a str>,
}

/// Disassembles `code`. What cannot be decoded stands as its bytes, with the reason.
pub fn listing(code: &[u8], target: Target) -> String {
    let style = Style { target, syntax: Syntax::Iga, unknown: &Unknown::default() };
    listing_with(code, style, &mut |_, _| Annotation::default())
}

/// As [`listing`]. `annotate` takes each instruction's offset, and its message if it is a send.
pub fn listing_with<'a>(
    code: &[u8],
    style: Style,
    annotate: &mut dyn FnMut(u32, Option<Message>) -> Annotation<'a>,
) -> String {
    let Style { target, syntax, unknown } = style;
    let program = decode_program(code, target);
    let labels = Labels::of(&program, target);
    let label_line =
        |offset| labels.spelt(offset, syntax).map_or_else(String::new, |it| it + ":\n");
    let mut text = String::new();
    for decoded in &program {
        text += &label_line(decoded.offset);
        let message = unknown.message(decoded, target);
        let Annotation { above, surface_name } = annotate(decoded.offset as u32, message);
        if let Some(comment) = above {
            let _ = writeln!(text, "// {}", comment.replace(char::is_control, " "));
        }
        let mut line = aligned(style.tokens(decoded, &labels).unwrap_or_default(), syntax);
        if let Some(message) = message {
            let _ = write!(line, " // {}", message.describe(surface_name));
        }
        let bytes = &code[decoded.offset..][..decoded.length];
        text += &match &decoded.inst {
            Ok(_) if style.reads_back(&line, decoded) => line,
            Ok(_) => as_bytes(bytes, line.trim_start()),
            Err(reason) => as_bytes(bytes, &format!("cannot be decoded: {reason}")),
        };
        text.push('\n');
    }
    text + &label_line(code.len())
}

fn as_bytes(bytes: &[u8], comment: &str) -> String {
    let bytes: String = bytes.iter().map(|byte| format!(" 0x{byte:02x}")).collect();
    format!("        .byte{bytes} // {comment}")
}

fn aligned(tokens: Vec<Token>, syntax: Syntax) -> String {
    let mut line = String::with_capacity(128);
    for token in tokens {
        let starts_a_word = line.is_empty() || line.ends_with(' ');
        let role = if token.text == "(sat)" { Role::Dst } else { token.role };
        let column = columns(syntax).iter().find(|column| column.0 == role && starts_a_word);
        let padding = column.map_or(0, |column| column.1.saturating_sub(line.len()));
        line.extend(std::iter::repeat_n(' ', padding));
        line += &token.text;
    }
    line
}
