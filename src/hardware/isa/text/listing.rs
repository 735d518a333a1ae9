//! A whole program as text that assembles again.

use std::fmt::Write;

use super::{assemble_over, tokens};
use crate::{
    hardware::{
        isa::{COMPACT_BYTES, Decoded, Detail, Inst, Role, decode_program, message::Message},
        target::Target,
    },
    support::sort,
};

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
        self.0.binary_search(&offset).is_ok().then(|| format!("L{offset}"))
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
const COLUMNS: [(Role, usize); 7] = [
    (Role::Opcode, 8),
    (Role::Dst, 30),
    (Role::Jump, 30),
    (Role::Src0, 46),
    (Role::Src1, 66),
    (Role::Src2, 84),
    (Role::Message, 56),
];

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
    listing_with(code, target, &mut |_, _| Annotation::default())
}

/// As [`listing`]. `annotate` takes each instruction's offset, and its message if it is a send.
pub fn listing_with<'a>(
    code: &[u8],
    target: Target,
    annotate: &mut dyn FnMut(u32, Option<Message>) -> Annotation<'a>,
) -> String {
    let program = decode_program(code, target);
    let labels = Labels::of(&program, target);
    let label_line = |offset| labels.at(offset).map_or_else(String::new, |label| label + ":\n");
    let mut text = String::new();
    for decoded in &program {
        text += &label_line(decoded.offset);
        let message = decoded.inst.as_ref().ok().and_then(|inst| inst.send()?.message(target).ok());
        let Annotation { above, surface_name } = annotate(decoded.offset as u32, message);
        if let Some(comment) = above {
            let _ = writeln!(text, "// {}", comment.replace(char::is_control, " "));
        }
        let commented = |inst| match (line(inst, decoded, &labels, target), message) {
            (line, Some(message)) => format!("{line} // {}", message.describe(surface_name)),
            (line, None) => line,
        };
        let bytes = &code[decoded.offset..][..decoded.length];
        // A compact form may owe its existence to table entries that the text does not show.
        let reads_back = |line: &str| {
            bytes.len() != COMPACT_BYTES
                || assemble_over(line, decoded.offset, COMPACT_BYTES, target).is_ok()
        };
        text += &match decoded.inst.as_ref().map(commented) {
            Ok(line) if reads_back(&line) => line,
            Ok(line) => as_bytes(bytes, line.trim_start()),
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

fn line(inst: &Inst, decoded: &Decoded, labels: &Labels, target: Target) -> String {
    let mut line = String::with_capacity(128);
    let label = |distance| labels.name(decoded, distance);
    for token in tokens(inst, target, decoded.length == COMPACT_BYTES, &label) {
        let starts_a_word = line.is_empty() || line.ends_with(' ');
        let role = if token.text == "(sat)" { Role::Dst } else { token.role };
        let column = COLUMNS.iter().find(|column| column.0 == role && starts_a_word);
        let padding = column.map_or(0, |column| column.1.saturating_sub(line.len()));
        line.extend(std::iter::repeat_n(' ', padding));
        line += &token.text;
    }
    line
}
