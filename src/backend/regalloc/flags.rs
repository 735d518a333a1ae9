//! Gives each virtual flag one of the four real ones, or a pair of them if it has 32 lanes.
//!
//! No flag lives from one block to the next. When there is no room, the flag whose next use is
//! furthest waits in a general register.

use crate::{
    backend::mir::{Builder, Rewriter, Rule, VFlag, VInstr, VOperand, Virtual},
    hardware::{
        isa::{Arf, Exec, Opcode, Place, PredMode, Region, Type},
        target::Target,
    },
};
use smallvec::SmallVec;

const FLAGS: usize = 4;

#[derive(Clone, Default)]
struct Life {
    /// The real flags that it takes.
    width: usize,
    /// The indices of its uses in its block, the last first.
    uses: SmallVec<[usize; 4]>,
    home: Option<VOperand>,
}

fn uses_flag(instr: &VInstr) -> bool {
    instr.inst.pred.is_some() || instr.inst.writes_flag()
}

/// Afterwards the flags are numbered 0 to 3. Says whether it added instructions.
pub fn allocate_flags(code: &mut Virtual, target: Target) -> bool {
    let mut lives = vec![Life::default(); code.registers.flag_count() / 2];
    for block in &code.program.blocks {
        for (index, VInstr { inst, .. }) in
            block.instrs.iter().enumerate().rev().filter(|it| uses_flag(it.1))
        {
            let life = &mut lives[inst.flag.0 as usize / 2];
            let is_wide = inst.exec.offset + inst.exec.size > 16
                || inst
                    .pred
                    .is_some_and(|it| matches!(it.mode, PredMode::Any(32) | PredMode::All(32)));
            life.width = life.width.max(1 + usize::from(is_wide));
            life.uses.push(index);
        }
    }
    if lives.is_empty() {
        return false;
    }
    let (mut held, before) = ([None; FLAGS], code.program.ids.count());
    Rewriter::run(code, target, |b, _, instr| {
        if uses_flag(instr) {
            let flag = instr.inst.flag.0 as usize / 2;
            let real = held
                .iter()
                .position(|&it| it == Some(flag))
                .unwrap_or_else(|| fetch(b, &mut held, &mut lives, flag));
            instr.inst.flag = VFlag(real as u32);
            lives[flag].uses.pop();
            if lives[flag].uses.is_empty() {
                held[real..][..lives[flag].width].fill(None);
            }
        }
        b.keep(*instr);
    });
    code.program.ids.count() > before
}

/// Makes room for a flag, and brings it back if it was evicted.
fn fetch(
    b: &mut Rewriter,
    held: &mut [Option<usize>; FLAGS],
    lives: &mut [Life],
    flag: usize,
) -> usize {
    let width = lives[flag].width;
    let next_use = |holder: &Option<usize>| {
        holder.and_then(|it| lives[it].uses.last().copied()).unwrap_or(usize::MAX)
    };
    // Of equals the lowest is taken, since it has the most compact forms.
    let places = (0..FLAGS).step_by(width).rev();
    let real =
        places.max_by_key(|&real| held[real..][..width].iter().map(next_use).min()).unwrap_or(0);
    for place in real..real + width {
        let Some(victim) = held[place] else { continue };
        let first = place - place % lives[victim].width;
        let bits = register(first, lives[victim].width);
        lives[victim].home = Some(b.temporary(Exec::SCALAR, bits.ty));
        move_bits(b, lives[victim].home, Some(bits));
        held[first..][..lives[victim].width].fill(None);
    }
    move_bits(b, Some(register(real, width)), lives[flag].home);
    held[real..][..width].fill(Some(flag));
    real
}

fn register(real: usize, width: usize) -> VOperand {
    let place = Place::Arf { reg: Arf(Arf::FLAG.0 + real as u8 / 2), offset: real as u8 % 2 * 2 };
    VOperand::new(place, if width == 2 { Type::UD } else { Type::UW }, Region::SCALAR)
}

fn move_bits(b: &mut Rewriter, dst: Option<VOperand>, source: Option<VOperand>) {
    if let Some((dst, source)) = dst.zip(source) {
        let dst = VOperand { region: Region::stride(1), ..dst };
        b.emit(Rule::FlagEvicted, Opcode::Mov, Exec::SCALAR, dst, &[source]);
    }
}
