//! Cuts runs of registers apart wherever no operand spans the cut, as Mesa splits its virtual
//! registers. The halves of a wide value can then be placed, spilled and coalesced each by itself.
//!
//! ```text
//! add (16|M0)  v4 …     v4 to v7 were one run,
//! add (16|M16) v6 …     and are now two
//! ```

use fixedbitset::FixedBitSet;

use crate::{backend::mir::Virtual, hardware::isa::footprint::Unit};

pub fn split_runs(code: &mut Virtual) {
    let mut tied = FixedBitSet::with_capacity(code.registers.count());
    for instr in code.program.instrs() {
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
