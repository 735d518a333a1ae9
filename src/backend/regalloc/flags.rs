//! Gives each virtual flag one of the four real ones.
//!
//! No flag lives from one block to the next. When all four are taken, the one whose next use is
//! furthest goes to a register, as 0 or −1 in each lane, and is compared again when it is needed.

use crate::{
    backend::mir::{Layout, Rule, VFlag, VInst, VInstr, VOperand, VReg, Virtual},
    hardware::isa::{Cond, Exec, Opcode, PredMode, Predicate, Region, Type},
    support::sort,
};

const FLAGS: usize = 4;
const ALL_CHANNELS: Exec = Exec::unmasked(16);

/// Afterwards the flags are numbered 0 to 3. Says whether it added instructions.
pub fn allocate_flags(code: &mut Virtual) -> bool {
    let Virtual { program, registers } = code;
    let mut next_use = vec![usize::MAX; registers.flag_count()];
    let mut homes: Vec<Option<VReg>> = vec![None; registers.flag_count()];
    let mut evicted = false;
    let mut uses = Vec::new();
    for block in &mut program.blocks {
        // Each use, with the index of the same flag's next.
        uses.clear();
        for (index, instr) in block
            .instrs
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, instr)| instr.inst.pred.is_some() || instr.inst.writes_flag())
        {
            uses.push((index, std::mem::replace(&mut next_use[instr.inst.flag.0 as usize], index)));
        }
        let mut held: [Option<(VFlag, usize)>; FLAGS] = [None; FLAGS];
        let mut added: Vec<(usize, VInstr)> = Vec::new();
        for &(index, next) in uses.iter().rev() {
            let VInstr { inst: VInst { flag, .. }, origin, .. } = block.instrs[index];
            let mut add =
                |inst| added.push((index, program.ids.instr(inst, origin, Rule::FlagEvicted)));
            let real = held
                .iter()
                .position(|entry| entry.is_some_and(|entry| entry.0 == flag))
                .unwrap_or_else(|| {
                    // The lowest flags have the most compact forms.
                    let free = held.iter().position(Option::is_none);
                    let real = free
                        .or((0..FLAGS).max_by_key(|&real| held[real].map(|entry| entry.1)))
                        .unwrap_or(0);
                    if let Some((victim, _)) = held[real] {
                        let home =
                            *homes[victim.0 as usize].insert(registers.add(32, Layout::Shared));
                        save(VFlag(real as u32), home).into_iter().for_each(&mut add);
                    }
                    homes[flag.0 as usize]
                        .into_iter()
                        .for_each(|home| add(restore(VFlag(real as u32), home)));
                    real
                });
            held[real] = (next != usize::MAX).then_some((flag, next));
            block.instrs[index].inst.flag = VFlag(real as u32);
        }
        if !added.is_empty() {
            evicted = true;
            added.extend(std::mem::take(&mut block.instrs).into_iter().enumerate());
            sort::by_key(&mut added, |entry| entry.0);
            block.instrs.extend(added.into_iter().map(|(_, instr)| VInstr {
                merges: instr.merges
                    || (instr.rule == Rule::FlagEvicted && instr.inst.pred.is_some()),
                ..instr
            }));
        }
    }
    evicted
}

fn save(flag: VFlag, home: VReg) -> [VInst; 2] {
    let dst = VOperand { region: Region::stride(1), ..VOperand::row(home, Type::W, 1) };
    let fill = |bits| VInst::new(Opcode::Mov, ALL_CHANNELS, dst, &[VOperand::imm(bits, Type::W)]);
    [
        fill(0),
        VInst {
            pred: Some(Predicate { mode: PredMode::Normal, invert: false }),
            flag,
            ..fill(0xffff)
        },
    ]
}

fn restore(flag: VFlag, home: VReg) -> VInst {
    let sources = [VOperand::row(home, Type::W, 1), VOperand::imm(0, Type::W)];
    VInst {
        cond: Some(Cond::Ne),
        flag,
        ..VInst::new(Opcode::Cmp, ALL_CHANNELS, VOperand::null(Type::W), &sources)
    }
}
