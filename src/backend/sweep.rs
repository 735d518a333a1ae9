//! Dead code elimination on machine code. Selection leaves behind the instructions that all their
//! users have looked through.
//!
//! ```text
//! mov v1:d v0:uw
//! add v2:d v0:uw 1     =>     add v2:d v0:uw 1
//! ```

use fixedbitset::FixedBitSet;

use crate::{
    backend::mir::{MemoryEffect, Role, VInstr, VOperand, Virtual},
    hardware::isa::{Arf, Opcode, Place},
};

fn has_effect(instr: &VInstr) -> bool {
    let inst = &instr.inst;
    let writes_architecture = matches!(inst.dst.place, Place::Arf { .. }) && !inst.dst.is_null();
    inst.send().is_some()
        || inst.dst.is_absent()
        || writes_architecture
        || matches!(inst.dst.place, Place::Indirect { .. })
        || instr.memory != MemoryEffect::NONE
        || instr.role == Role::Keep
}

/// Gives the first register of each run that is still read. One pass backwards is enough, since only
/// a joined register is read above the place where it is written.
pub fn sweep(code: &mut Virtual) -> FixedBitSet {
    let Virtual { program, registers, .. } = code;
    let mut read = FixedBitSet::with_capacity(registers.count());
    let mut flags = FixedBitSet::with_capacity(registers.flag_count());
    let (mut kept, mut is_address_read) = (Vec::new(), false);
    for block in program.blocks.iter_mut().rev() {
        kept.reserve(block.instrs.len());
        for instr in block.instrs.iter_mut().rev() {
            let inst = &mut instr.inst;
            let is_read = inst
                .dst
                .reg()
                .map(|reg| registers.run(reg))
                .is_some_and(|run| run.joined || read[run.first.index()]);
            let sets_flag = inst.writes_flag() && flags[inst.flag.0 as usize];
            if sets_flag && !is_read {
                inst.dst = VOperand::null(inst.dst.ty);
            } else if inst.writes_flag() && !sets_flag && inst.opcode != Opcode::Cmp {
                inst.cond = None;
            }
            let is_address =
                |it: &VOperand| matches!(it.place, Place::Arf { reg: Arf::ADDRESS, .. });
            let keeps = if is_address(&inst.dst) {
                let keeps = is_address_read;
                is_address_read &= is_address(&inst.src[0]);
                keeps
            } else {
                is_read || sets_flag || has_effect(instr)
            };
            kept.push(keeps);
            if keeps {
                let operands = instr.inst.src.iter().filter_map(VOperand::reg);
                let indexed =
                    if let Role::Indexes(first, _) = instr.role { Some(first) } else { None };
                is_address_read |= indexed.is_some();
                operands
                    .chain(indexed)
                    .for_each(|reg| read.insert(registers.run(reg).first.index()));
                if instr.inst.pred.is_some() {
                    flags.insert(instr.inst.flag.0 as usize);
                }
            }
        }
        block.instrs.retain(|_| kept.pop() == Some(true));
    }
    read
}
