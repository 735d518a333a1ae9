//! Puts the assigned registers into the code.

use super::assign::Assignment;
use crate::{
    backend::mir::{Block, Instr, Program, Role, VInstr, VReg, Virtual},
    hardware::isa::{Flag, GRF_BYTES, Grf, Place},
};

/// An indirect operand's own offset has ten signed bits.
const INDIRECT_REACH: u64 = 512;

pub fn to_physical(code: Virtual, assignment: &Assignment) -> Program {
    let place = |reg: VReg, offset: u16| {
        let address = assignment[reg] + offset;
        (Grf((address / GRF_BYTES as u16) as u8), address % GRF_BYTES as u16)
    };
    // The base that the indirect reads after an `AddressOf` must add themselves.
    let mut folded_base = 0;
    // Adds the instruction, and says whether it is needed.
    let mut rewrite = |instr: &VInstr, rewritten: &mut Vec<Instr>| {
        let physical = rewritten.push_mut(instr.map_registers(place, |flag| Flag(flag.0 as u8)));
        let [first_source, second_source, _] = &mut physical.inst.src;
        match (instr.role, &mut first_source.place, &mut second_source.place) {
            (Role::AddressOf(first, _), addend, Place::Imm(base)) => {
                *base += u64::from(assignment[first]);
                // A carry out of an indirect offset's low five bits is lost.
                let folds = matches!(addend, Place::Arf { .. })
                    && *base < INDIRECT_REACH
                    && base.is_multiple_of(GRF_BYTES as u64);
                folded_base = if folds { *base as i16 } else { 0 };
                if folds {
                    return false;
                }
            }
            (Role::Indexes(..), Place::Indirect { offset, .. }, _) => *offset += folded_base,
            _ => {}
        }
        !physical.is_idle_copy()
    };
    let blocks = code.program.blocks.into_iter().map(
        |Block { instrs, logical, physical, depth, divergent, waits_from }| {
            let mut rewritten = Vec::with_capacity(instrs.len());
            for instr in instrs.iter().filter(|it| !matches!(it.role, Role::Undefined | Role::Keep))
            {
                if !rewrite(instr, &mut rewritten) {
                    rewritten.pop();
                }
            }
            Block { instrs: rewritten, logical, physical, depth, divergent, waits_from }
        },
    );
    Program { blocks: blocks.collect(), ids: code.program.ids }
}
