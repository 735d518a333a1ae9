//! Proves an assignment without the allocator's liveness.
//!
//! It follows a lane through the code, and tracks which virtual registers' values stand in their
//! assigned places. Every read must find its own. While a lane waits, whatever the thread runs for
//! other lanes destroys its values too, unless it writes under the mask in the same layout.

use std::collections::BTreeSet;

use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

use super::assign::Assignment;
use crate::{
    backend::mir::{BlockId, Layout, Role, VInstr, VOperand, VReg, Virtual},
    hardware::isa::{GRF_BYTES, GRF_COUNT, footprint::Unit},
    support::{
        diagnostic::{Diagnostic, Result},
        sort,
    },
};

/// Sorted.
type Present = Vec<VReg>;

/// The bytes that each lane owns in a register, and which of a value's registers it is.
type Lanes = Option<(u8, u32)>;

/// The places that some code writes, as `Checker::place` gives them, sorted.
type Harm = Vec<(usize, u32, Lanes)>;

struct Checker<'a> {
    code: &'a Virtual,
    assignment: &'a Assignment,
    lanes: u32,
}

pub fn check(code: &Virtual, assignment: &Assignment, lanes: u8) -> Result<()> {
    let checker = Checker { code, assignment, lanes: lanes.into() };
    let blocks = &code.program.blocks;
    let fixed = code.registers.runs().iter().filter(|run| run.fixed.is_some());
    let mut entries: IndexVec<BlockId, Option<Present>> = index_vec![None; blocks.len()];
    entries[BlockId::new(0)] = Some(fixed.flat_map(|run| run.registers()).collect());
    let mut harms = IndexVec::with_capacity(blocks.len());
    for block in blocks.indices() {
        harms.push(checker.harm_while_waiting(block, &harms));
    }

    // Sets only shrink, so a read that fails on the way would fail at the end too.
    let mut pending = BTreeSet::from([BlockId::new(0)]);
    while let Some(block) = pending.pop_first() {
        let present = checker.run(block, entries[block].as_deref().unwrap_or_default())?;
        for &next in &blocks[block].logical {
            let ends_loop = blocks[next]
                .waits_from
                .is_some_and(|first| blocks[block].logical.contains(&first) && first <= block);
            let waits = block + 1 != next || ends_loop;
            let survives = |reg: &VReg| {
                let (register, bytes, lanes) = checker.place(*reg);
                let all = if waits { &harms[next][..] } else { &[] };
                let here = all[all.partition_point(|harm| harm.0 < register)..].iter();
                here.take_while(|harm| harm.0 == register)
                    .all(|harm| harm.1 & bytes == 0 || (lanes.is_some() && harm.2 == lanes))
            };
            let was_present = |reg: &VReg| {
                entries[next].as_ref().is_none_or(|old| old.binary_search(reg).is_ok())
            };
            let arriving: Present =
                present.iter().copied().filter(|reg| was_present(reg) && survives(reg)).collect();
            if entries[next].as_ref() != Some(&arriving) {
                entries[next] = Some(arriving);
                pending.insert(next);
            }
        }
    }
    Ok(())
}

impl Checker<'_> {
    /// The physical register, a bit for each byte taken, and who owns those.
    fn place(&self, reg: VReg) -> (usize, u32, Lanes) {
        let (address, run) = (usize::from(self.assignment[reg]), self.code.registers.run(reg));
        let bytes = (u32::MAX >> (GRF_BYTES as u32 - self.code.registers.weight(reg)))
            << (address % GRF_BYTES);
        let lanes = match run.layout {
            Layout::Lanes(stride) => Some((
                stride,
                (reg.raw() - run.first.raw())
                    % (self.lanes * u32::from(stride)).div_ceil(GRF_BYTES as u32),
            )),
            Layout::Shared => None,
        };
        (address / GRF_BYTES, bytes, lanes)
    }

    /// Whether it leaves the register file as it was.
    fn is_idle(&self, instr: &VInstr) -> bool {
        let address = |operand: &VOperand| {
            operand.reg().map(|reg| u32::from(self.assignment[reg]) + operand.offset())
        };
        instr.role == Role::Undefined
            || (instr.role == Role::Copy && address(&instr.inst.dst) == address(&instr.inst.src[0]))
    }

    /// `earlier` has the same for the blocks before, so that nested code is walked only once.
    fn harm_while_waiting(&self, block: BlockId, earlier: &IndexVec<BlockId, Harm>) -> Harm {
        let blocks = &self.code.program.blocks;
        let (mut harm, mut running) = (Harm::new(), Vec::new());
        let (first, mut end) = (blocks[block].waits_from.unwrap_or(block), block);
        while end > first {
            end -= 1;
            running.extend(&blocks[end].instrs);
            if let Some(from) = blocks[end].waits_from.filter(|&from| from >= first) {
                harm.extend(&earlier[end]);
                end = from;
            }
        }
        for instr in running.into_iter().filter(|instr| !self.is_idle(instr)) {
            instr.footprint(|touch| {
                if let (Unit::Grf(number), true) = (touch.unit, touch.writes) {
                    let (register, bytes, lanes) = self.place(VReg::from_raw(number));
                    harm.push((register, bytes, lanes.filter(|_| !instr.inst.exec.no_mask)));
                }
            });
        }
        sort::ascending(&mut harm);
        harm.dedup();
        harm
    }

    fn run(&self, block: BlockId, entry: &[VReg]) -> Result<Present> {
        let mut file: Vec<SmallVec<[VReg; 4]>> = vec![SmallVec::new(); GRF_COUNT];
        entry.iter().for_each(|&reg| file[self.place(reg).0].push(reg));
        for instr in &self.code.program.blocks[block].instrs {
            let mut missing = None;
            instr.footprint(|touch| {
                let Unit::Grf(number) = touch.unit else { return };
                let reg = VReg::from_raw(number);
                let (register, bytes, _) = self.place(reg);
                if (!touch.writes || instr.merges) && !file[register].contains(&reg) {
                    missing = Some((reg, register));
                }
                if touch.writes {
                    let is_idle = self.is_idle(instr);
                    file[register].retain(|other| {
                        *other != reg && (is_idle || self.place(*other).1 & bytes == 0)
                    });
                    file[register].push(reg);
                }
            });
            if let Some((reg, register)) = missing {
                let message = format!(
                    "register allocation failed its check: `{}` needs {reg}, which r{register} may not hold",
                    instr.inst.opcode.name()
                );
                return Err(Diagnostic::internal(instr.origin.span, message));
            }
        }
        let mut present: Present = file.into_iter().flatten().collect();
        sort::ascending(&mut present);
        Ok(present)
    }
}

#[cfg(test)]
mod tests {
    use index_vec::index_vec;

    use super::check;
    use crate::{
        backend::mir::{Block, BlockId, Layout, Rule, VInst, VOperand, Virtual},
        hardware::isa::{Exec, Opcode, Type},
    };

    /// Whether a value that only the false arm reads may share its register with one that the true
    /// arm writes, or with one that is written before the branch.
    fn may_share(layout: Layout, exec: Exec, writer: usize) -> bool {
        let mut code = Virtual::default();
        let kept = VOperand::row(code.registers.add(32, Layout::Lanes(4)), Type::D, 1);
        let other = VOperand::row(code.registers.add(32, layout), Type::D, 1);
        code.program.blocks = index_vec![Block::default(); 4];
        for (from, to) in [(0, 1), (0, 2), (1, 3), (2, 3)] {
            code.program.blocks[from].logical.push(BlockId::new(to));
        }
        code.program.blocks[2].waits_from = Some(BlockId::new(1));
        let (all, one) = (Exec::masked(8), VOperand::imm(1, Type::D));
        for (block, exec, dst, source) in
            [(0, all, kept, one), (writer, exec, other, one), (2, all, kept, kept)]
        {
            let instr = code.program.ids.instr(
                VInst::new(Opcode::Mov, exec, dst, &[source]),
                Default::default(),
                Rule::Direct,
            );
            code.program.blocks[block].instrs.push(instr);
        }
        assert!(check(&code, &index_vec![32, 64], 8).is_ok());
        check(&code, &index_vec![32, 32], 8).is_ok()
    }

    #[test]
    fn only_masked_writes_of_one_layout_spare_waiting_lanes() {
        assert!(may_share(Layout::Lanes(4), Exec::masked(8), 1));
        assert!(!may_share(Layout::Lanes(4), Exec::masked(8), 0));
        assert!(!may_share(Layout::Lanes(4), Exec::unmasked(8), 1));
        assert!(!may_share(Layout::Lanes(8), Exec::masked(8), 1));
        assert!(!may_share(Layout::Shared, Exec::SCALAR, 1));
    }
}
