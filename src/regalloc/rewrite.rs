//! Puts the assigned registers into the code.

use super::assign::Assignment;
use crate::{
    isa::{Flag, GRF_BYTES, Grf, Place},
    machine::{Block, Instr, Program, Role, VInstr, VReg, Virtual},
};

pub fn to_physical(code: Virtual, assignment: &Assignment) -> Program {
    let place = |reg: VReg, offset: u16| {
        let address = assignment[reg] + offset;
        (Grf((address / GRF_BYTES as u16) as u8), address % GRF_BYTES as u16)
    };
    let rewrite = |instr: &VInstr| -> Option<Instr> {
        let mut physical = instr.map_registers(place, |flag| Flag(flag.0 as u8));
        if let (Role::AddressOf(first, _), Place::Imm(offset)) =
            (instr.role, &mut physical.inst.src[1].place)
        {
            *offset += u64::from(assignment[first]);
        }
        (physical.role != Role::Undefined && !physical.is_idle_copy()).then_some(physical)
    };
    let blocks = code.program.blocks.into_iter().map(
        |Block { instrs, logical, physical, depth, divergent, waits_from }| {
            let mut rewritten = Vec::with_capacity(instrs.len());
            rewritten.extend(instrs.iter().filter_map(rewrite));
            Block { instrs: rewritten, logical, physical, depth, divergent, waits_from }
        },
    );
    Program { blocks: blocks.collect(), ids: code.program.ids }
}
