//! The validator: which of the hardware's rules an instruction breaks.
//!
//! It judges instructions that can be encoded. What no field can hold is the encoder's to refuse.

mod message;
mod opcode;
mod region;
mod register;
mod rule;
mod types;

pub use rule::Rule;

use super::swsb::Flow;
use super::{Inst, Operand, Place, Type};
use crate::hardware::target::{Generation, Target};

/// The rules that `inst` breaks, each once.
pub fn check(inst: &Inst, target: Target) -> Vec<Rule> {
    let mut check = Check { inst, target, broken: Vec::new() };
    check.channels();
    check.architecture_registers();
    check.forbid(Rule::Align1Only, inst.control.align16 && target.align1_ternaries);
    let needs_token = inst.flow(target) == Flow::OutOfOrder && target.has_scoreboard();
    check.require(
        Rule::Token,
        needs_token == inst.token().is_some() || inst.send().is_some_and(|send| send.end_of_thread),
    );
    if let Some(send) = inst.send() {
        check.send(send);
    } else if inst.dst.is_absent() || inst.opcode.is_branch() {
        check.control_flow();
    } else {
        check.signature();
        check.particular_opcodes();
        check.types();
        check.regions();
    }
    check.broken
}

struct Check<'a> {
    inst: &'a Inst,
    target: Target,
    broken: Vec<Rule>,
}

impl<'a> Check<'a> {
    #[inline]
    fn forbid(&mut self, rule: Rule, is_broken: bool) {
        if is_broken && !self.broken.contains(&rule) {
            self.broken.push(rule);
        }
    }

    #[inline]
    fn require(&mut self, rule: Rule, holds: bool) {
        self.forbid(rule, !holds);
    }

    /// From Gen8, the parts whose code from IGC the rules are checked against.
    fn is_big_core(&self) -> bool {
        matches!(self.target, Target::Bdw | Target::Skl | Target::Icl | Target::Tgl | Target::Dg2)
    }

    fn before(&self, generation: Generation) -> bool {
        self.target.generation < generation
    }

    /// The destination and the sources.
    fn operands(&self) -> impl Iterator<Item = &'a Operand> + use<'a> {
        let inst = self.inst;
        [&inst.dst].into_iter().filter(|dst| !dst.is_absent()).chain(inst.sources())
    }

    fn has_type(&self, ty: Type) -> bool {
        self.operands().any(|operand| operand.ty == ty)
    }

    /// The bytes that an element counts for in a region. Ivy Bridge counts a double as two floats.
    fn element_bytes(&self, ty: Type) -> u32 {
        if ty == Type::DF && self.target == Target::Ivb { 4 } else { ty.bytes().into() }
    }

    fn channels(&mut self) {
        let Inst { exec, flag, cond, .. } = *self.inst;
        let end = u32::from(exec.offset) + u32::from(exec.size);
        if !exec.no_mask || self.inst.uses_flag() {
            self.require(Rule::ChannelGroup, exec.offset.is_multiple_of(exec.size) && end <= 32);
            self.forbid(Rule::FlagRange, end > 16 && self.inst.uses_flag() && flag.0 % 2 == 1);
            self.forbid(
                Rule::IvbNibble,
                self.target == Target::Ivb && exec.offset % 8 == 4 && !self.has_type(Type::DF),
            );
        }
        if self.before(Generation::Gen8) {
            self.forbid(Rule::Gen7Simd32, exec.size == 32 && (cond.is_some() || !exec.no_mask));
        }
    }

    fn reads_accumulator(&self) -> bool {
        self.inst.opcode.reads_accumulator() || self.inst.sources().any(Operand::is_accumulator)
    }
}

/// The byte at which a direct operand starts in its register.
fn offset(operand: &Operand) -> Option<u32> {
    match operand.place {
        Place::Grf { offset, .. } => Some(offset.into()),
        Place::Arf { offset, .. } => Some(offset.into()),
        _ => None,
    }
}

fn is_indirect(operand: &Operand) -> bool {
    matches!(operand.place, Place::Indirect { .. })
}

fn is_scalar(source: &Operand) -> bool {
    source.is_imm() || source.region.is_scalar()
}

/// The bytes from one element of a source to the next in its row, or with one in a row, to the next row.
fn source_step(source: &Operand) -> u32 {
    let region = source.region;
    u32::from(if region.hstride == 0 { region.vstride } else { region.hstride })
        * u32::from(source.ty.bytes())
}

fn destination_step(dst: &Operand) -> u32 {
    u32::from(dst.region.hstride) * u32::from(dst.ty.bytes())
}
