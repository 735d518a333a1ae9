//! Cuts runs of registers apart wherever no operand spans the cut, as Mesa splits its virtual
//! registers. The halves of a wide value can then be placed, spilled and coalesced each by itself.
//!
//! ```text
//! add (16|M0)  v4 …     v4 to v7 were one run,
//! add (16|M16) v6 …     and are now two
//! ```

use crate::{
    backend::mir::{Role, VOperand, Virtual},
    hardware::isa::{REGISTER, footprint::Unit},
};
use fixedbitset::FixedBitSet;

pub fn split_runs(code: &mut Virtual) {
    let mut tied = FixedBitSet::with_capacity(code.registers.count());
    for instr in code.program.instrs() {
        let inst = &instr.inst;
        // Most values are written whole, and then no later instruction has anything to add.
        let fills_a_pair = inst.send().is_none()
            && inst.dst.offset() == 0
            && inst.dst.stride() == 1
            && u32::from(inst.exec.size) * u32::from(inst.dst.ty.bytes()) == 2 * REGISTER;
        tied.extend(inst.dst.reg().filter(|_| fills_a_pair).map(|reg| reg.index() + 1));
        let is_settled = |operand: &VOperand| {
            operand
                .reg()
                .map(|reg| code.registers.run(reg))
                .is_none_or(|run| run.registers().skip(1).all(|reg| tied[reg.index()]))
        };
        if matches!(instr.role, Role::Plain | Role::Copy { .. })
            && is_settled(&inst.dst)
            && inst.src.iter().all(is_settled)
        {
            continue;
        }
        let mut last = None;
        instr.footprint(|touch| {
            let Unit::Grf(number) = touch.unit else { return };
            let first = match last.replace((touch.through, number)) {
                Some((through, before)) if through == touch.through && before < number => before,
                _ => number - u32::from(touch.nth),
            };
            tied.insert_range(first as usize + 1..number as usize + 1);
        });
    }
    code.registers.split_runs(&tied);
}
