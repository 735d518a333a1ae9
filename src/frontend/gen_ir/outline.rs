//! Where things stand in the text, for the editor and for the reducer.

use rustc_hash::FxHashMap;

use super::{dump, release::Numbering, statement::Operand, translate::translate};
use crate::{
    frontend::Remarks,
    ir::Width,
    support::diagnostic::{Result, Span},
};

pub struct Outline {
    pub span: Span,
    pub registers: Vec<RegisterOutline>,
    pub instructions: Vec<InstructionOutline>,
}

pub struct RegisterOutline {
    pub number: u32,
    /// Of a special register or an argument, or else empty.
    pub name: String,
    /// Where it is written, or declared to hold an argument.
    pub definitions: Vec<Span>,
    pub uses: Vec<Span>,
}

pub struct InstructionOutline {
    pub span: Span,
    /// Indices into the registers, each with its place.
    pub writes: Vec<(usize, Span)>,
    pub reads: Vec<(usize, Span)>,
    /// The label that it places, and the one that it may jump to.
    pub label: Option<u32>,
    pub target: Option<u32>,
}

/// Each function of the text, or its fragment. Only the syntax has to be right.
pub fn outline(text: &str) -> Result<Vec<Outline>> {
    Ok(dump::parse(text)?.iter().map(outline_of).collect())
}

/// By number, the width of each register of a lone kernel: as declared, or else as first used.
pub fn widths(text: &str) -> Result<FxHashMap<u32, Width>> {
    let mut widths = FxHashMap::default();
    for dump in dump::parse(text)? {
        let (_, states) = translate(&dump, Numbering::of(&dump), &mut Remarks::default(), &mut 0)?;
        for (register, state) in dump.registers.all.iter().zip(states) {
            if let Some(width) = state.width {
                widths.insert(register.number, width);
            }
        }
    }
    Ok(widths)
}

fn outline_of(dump: &dump::Dump) -> Outline {
    let numbering = Numbering::of(dump);
    let mut registers: Vec<_> = (dump.registers.all.iter())
        .map(|register| RegisterOutline {
            number: register.number,
            name: match numbering.special(register.number) {
                Some((name, _)) if register.width.is_none() => name.to_owned(),
                _ => register.name.to_owned(),
            },

            definitions: Vec::new(),
            uses: Vec::new(),
        })
        .collect();
    for (_, directive) in &dump.directives {
        for operand in directive.reads() {
            let register = &mut registers[operand.register.index()];
            register.definitions.push(operand.span);
            directive.word.clone_into(&mut register.name);
        }
    }
    let place = |operand: Operand| (operand.register.index(), operand.span);
    let instructions: Vec<_> = (dump.instructions.iter())
        .map(|statement| InstructionOutline {
            span: statement.span,
            writes: statement.destinations.iter().copied().map(place).collect(),
            reads: statement.reads().map(place).collect(),
            label: statement.label(),
            target: statement.target(),
        })
        .collect();
    for instruction in &instructions {
        instruction.writes.iter().for_each(|&(at, span)| registers[at].definitions.push(span));
        instruction.reads.iter().for_each(|&(at, span)| registers[at].uses.push(span));
    }
    Outline { span: dump.span, registers, instructions }
}
