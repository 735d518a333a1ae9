//! Decoded code of any origin, as a program.

use super::{Block, BlockId, Ids, Instr, Label, MemoryEffect, Program, Role, Rule};
use crate::{
    hardware::{
        isa::{Decoded, Detail, Exec, GRF_COUNT, Grf, Inst, Opcode, Operand, Place},
        target::Target,
    },
    ir::Origin,
};

/// The ids count the instructions from 0. One that cannot be decoded stands as a `nop`.
pub fn from_decoded(code: &[Decoded], target: Target) -> Program {
    let mut ids = Ids::default();
    // Nothing is known beyond the fields, so whatever may be so is taken to be.
    let mut instr = |inst: Inst| {
        let is_indirect = |it: &Operand| matches!(it.place, Place::Indirect { .. });
        let anywhere = Role::Indexes(Grf(0), GRF_COUNT as u8);
        Instr {
            role: if inst.sources().chain([&inst.dst]).any(is_indirect) {
                anywhere
            } else {
                Role::Plain
            },
            merges: true,
            memory: MemoryEffect::decoded(&inst, target),
            ..ids.instr(inst, Origin::default(), Rule::Foreign)
        }
    };
    let nop = Inst::new(Opcode::Nop, Exec::SCALAR, Operand::ABSENT, &[]);
    let code: Vec<_> = code
        .iter()
        .map(|it| (it.offset as u32, instr(*it.inst.as_ref().unwrap_or(&nop))))
        .collect();
    cut_into_blocks(&code, ids)
}

/// Finds the blocks and their edges from the branches' distances.
pub fn cut_into_blocks(code: &[(u32, Instr)], ids: Ids) -> Program {
    let index_at = |from: u32, distance: i32| {
        let offset = from.checked_add_signed(distance)?;
        code.binary_search_by_key(&offset, |entry| entry.0).ok()
    };
    let targets = |&(offset, instr): &(u32, Instr)| match instr.inst.detail {
        Detail::Branch { jip, uip } => {
            [index_at(offset, jip), index_at(offset, uip).filter(|_| uip != 0)]
        }
        _ => [None, None],
    };
    let mut program = Program { ids, ..Program::default() };
    let is_join = |inst: &Inst| matches!(inst.opcode, Opcode::Endif | Opcode::Join);

    let mut starts_block = vec![false; code.len() + 1];
    starts_block[0] = true;
    for (index, (_, instr)) in code.iter().enumerate() {
        if is_join(&instr.inst) {
            starts_block[index] = true;
        } else if instr.is_control() {
            starts_block[index + 1] = true;
            targets(&code[index])
                .into_iter()
                .flatten()
                .for_each(|target| starts_block[target] = true);
        }
    }
    let mut block_of = Vec::with_capacity(code.len());
    for (index, &(_, instr)) in code.iter().enumerate() {
        if starts_block[index] {
            program.blocks.push(Block::default());
        }
        let block = program.blocks.last_idx();
        block_of.push(block);
        program.blocks[block].instrs.push(instr);
    }

    let (count, mut end) = (program.blocks.len(), 0);
    for (id, block) in program.blocks.iter_mut_enumerated() {
        end += block.instrs.len();
        let Some(last) = block.instrs.last_mut() else { continue };
        let next: Option<BlockId> = (id + 1 < count).then_some(id + 1);
        let [jip, uip] = targets(&code[end - 1]).map(|target| target.map(|index| block_of[index]));
        if let Some(jip) = jip.filter(|_| !is_join(&last.inst)) {
            last.role = Role::Branch { jip: Label::Start(jip), uip: uip.map(Label::Start) };
            block.logical.push(jip);
        }
        let ends = last.inst.send().is_some_and(|send| send.end_of_thread);
        let always_jumps = last.inst.opcode == Opcode::Jmpi && last.inst.pred.is_none();
        match next.filter(|next| !ends && !always_jumps && !block.logical.contains(next)) {
            Some(next) if last.inst.opcode == Opcode::Else => block.physical.push(next),
            next => block.logical.extend(next),
        }
    }
    program
}
