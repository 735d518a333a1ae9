//! Branches. Each channel has an IP of its own, and is enabled while that equals the thread's.

use super::{
    cause::Use,
    execute::{Executor, Fatal},
};
use crate::hardware::{
    isa::{Detail, Opcode},
    target::Generation,
};
use fastrand::Rng;
use fixedbitset::FixedBitSet;

/// The other thread of each fused pair, which shares a thread's instruction pointer. Where it takes
/// a way that the thread does not, the thread follows with no lane on.
///
/// The hardware holds back such a thread's unmasked instructions, but lets go of them by mistake if
/// the partner then branches again.
///
/// Its ways are drawn at random, but only at the branches that have been seen to part lanes.
/// A compiler may know that all of a group's threads agree at the others.
#[derive(Debug)]
pub struct Partner {
    random: Rng,
    parting: FixedBitSet,
}

impl Partner {
    pub fn new(seed: u64, instructions: usize) -> Self {
        Self { random: Rng::with_seed(seed), parting: FixedBitSet::with_capacity(instructions) }
    }

    fn drags(&mut self, branch: usize, parts: bool) -> bool {
        if parts {
            self.parting.insert(branch);
        }
        self.parting[branch] && self.random.bool()
    }
}

fn target(number: Option<u32>, name: &str) -> Result<u32, Fatal> {
    number.ok_or_else(|| Fatal(format!("its {name} is not the start of an instruction")))
}

impl Executor<'_> {
    /// Moves the thread, and its enabled channels with it, by the first lane's predicate.
    pub fn jump(&mut self, to: Option<u32>) -> Result<(), Fatal> {
        let predicate = self.predicate();
        self.report_predicate(predicate.undefined & 1, Use::Branch);
        if predicate.value & 1 != 0 {
            self.thread.next = target(to, "target")?;
        }
        Ok(())
    }

    /// The channels that an instruction which steers them applies to.
    fn steered(&mut self) -> u32 {
        let predicate = self.predicate();
        self.report_predicate(predicate.undefined & self.unmasked(), Use::Branch);
        match self.op.lanes {
            1 => self.thread.active & (predicate.value & 1).wrapping_neg(),
            _ => self.thread.active & predicate.value << self.op.inst.exec.offset,
        }
    }

    /// The register gets the number of the next instruction in place of its address.
    pub fn call(&mut self, to: Option<u32>, link: usize) -> Result<(), Fatal> {
        let (callers, thread) = (self.steered(), &mut *self.thread);
        if callers != 0 {
            thread.registers.set(link, 8, u64::from(callers) << 32 | u64::from(thread.next));
            thread.park(thread.active & !callers, thread.next);
            thread.next = target(to, "target")?;
        }
        Ok(())
    }

    /// The thread goes back once all the channels that called have returned.
    pub fn return_to(&mut self, link: usize) -> Result<(), Fatal> {
        let (leaving, saved) = (self.steered(), self.require(link, u64::MAX, Use::Branch, None));
        let (back, callers) = (saved as u32, (saved >> 32) as u32 & !leaving);
        self.thread.park(leaving, back);
        self.thread.registers.set(link + 4, 4, callers.into());
        if callers == 0 {
            self.thread.next = back;
        }
        Ok(())
    }

    pub fn branch(&mut self, jip: Option<u32>, uip: Option<u32>) -> Result<(), Fatal> {
        let inst = &self.op.inst;
        let (jip, uip) = (|| target(jip, "JIP"), || target(uip, "UIP"));
        let predicate = self.predicate();

        // A branch of one lane decides for the whole thread.
        let (active, shift) = (self.thread.active, inst.exec.offset);
        let (scope, holds, undefined) = match self.op.lanes {
            1 => (
                u32::MAX,
                (predicate.value & 1).wrapping_neg(),
                predicate.undefined & u32::from(active != 0),
            ),
            _ => (
                self.op.all << shift,
                predicate.value << shift,
                predicate.undefined & active >> shift,
            ),
        };
        self.report_predicate(undefined, Use::Branch);
        let (yes, no) = (active & scope & holds, active & scope & !holds);
        // Before Gen11, the lanes whose predicate is false jump, unless the branch control is set.
        let jumps_on_true =
            inst.control.branch_ctrl || self.image.target.generation >= Generation::Gen11;
        let goto_takes = if inst.pred.is_none() || jumps_on_true { yes } else { no };
        let is_backward = matches!(inst.detail, Detail::Branch { uip, .. } if uip <= 0);
        let after = self.thread.next;

        // Either some channels take the thread with them, or some leave it and wait further on.
        let number = self.op.number as usize;
        let parts = match inst.opcode {
            Opcode::Else => active != 0 && self.thread.parked.iter().any(|it| it.0 == after),
            _ => yes != 0 && no != 0,
        };
        let is_dragged = self.shared.partner.as_mut().is_some_and(|it| it.drags(number, parts));
        // A thread that goes round for its partner's sake is not spinning.
        self.shared.changes += u64::from(is_dragged && active == 0);
        let is_loop = inst.opcode == Opcode::While || is_backward && inst.opcode == Opcode::Goto;
        self.thread.is_held_back =
            active != 0 || (self.thread.is_held_back && (is_loop || !is_dragged));
        let mut lead = |taken: u32, to: u32| {
            if taken != 0 || is_dragged {
                self.thread.park(active & scope & !taken, after);
                self.thread.next = to;
            }
            Ok(())
        };
        let (leaving, to) = match inst.opcode {
            Opcode::While | Opcode::Brd => return lead(yes, jip()?),
            Opcode::Goto if is_backward => return lead(goto_takes, uip()?),
            Opcode::Goto => (goto_takes, uip()?),
            Opcode::If => (no, jip()?),
            Opcode::Else if inst.control.branch_ctrl => (active & scope, uip()?),
            Opcode::Else => (active & scope, jip()?),
            // UIP names the loop's `while`, and the channels resume after it.
            Opcode::Break => (yes, uip()? + 1),
            Opcode::Cont | Opcode::Halt | Opcode::Brc => (yes, uip()?),
            _ => (0, after),
        };
        self.thread.park(leaving, to);
        self.thread.wake_channels();
        // A JIP that names the instruction itself, as on Beignet's `endif`, means no jump.
        if self.thread.active & scope == 0 && jip()? != after - 1 && !is_dragged {
            self.thread.next = jip()?;
        }
        Ok(())
    }
}
