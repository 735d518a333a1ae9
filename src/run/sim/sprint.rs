//! The inner loop, for a row of instructions that all take the [short cut](super::alu::ShortCut).
//!
//! None of them can change which lanes are on, wake another thread or cause a finding, so that is
//! asked once for the row. Whatever is in doubt is left to [`Executor::step`](super::execute::Executor::step).

use super::{execute::unmasked, profile::Counter, program::Op, thread::Thread};

impl Thread {
    /// Runs up to `most` instructions, and says how many. No channel may wait at the first.
    #[inline(never)]
    pub fn sprint(&mut self, ops: &[Op], counters: &mut [Counter], most: u64) -> u64 {
        let is_dragged = self.active == 0;
        if is_dragged || self.registers.journal.is_some() || self.rounding().is_some() {
            return 0;
        }
        let (first, float) = (self.next, self.single());
        let stops = self.parked.iter().map(|parked| parked.0).chain([self.spin.at]);
        let most = stops.map(|at| at.wrapping_sub(first).into()).fold(most, u64::min);
        let mut done = 0;
        for op in ops[first as usize..].iter().take(most.min(ops.len() as u64) as usize) {
            let Some(cut) = op.short_cut.as_ref().filter(|_| op.sprints) else { break };
            let unmasked = unmasked(op, self);
            if op.usage.as_ref().is_some_and(|usage| !self.in_flight.lets_pass(usage))
                || cut.dst.stays_unwritten(&self.registers, op.all & !unmasked)
                || !cut.run(op, &mut self.registers, unmasked, float)
            {
                break;
            }
            self.count(op, unmasked, counters);
            done += 1;
        }
        (self.next, self.steps) = (first + done, self.steps.wrapping_add(done));
        done.into()
    }

    /// Adds an instruction to the profile, and to the thread's time.
    #[inline(always)]
    pub fn count(&mut self, op: &Op, unmasked: u32, counters: &mut [Counter]) {
        let stalled = self.scoreboard.issue(&op.cost, op.number);
        let counter = &mut counters[op.number as usize];
        counter.executed += 1;
        counter.lanes +=
            if unmasked == op.all { op.lanes as u64 } else { unmasked.count_ones().into() };
        if let Some((stall, producer)) = stalled {
            Counter::stall(counters, op.number as usize, stall, producer);
        }
    }
}
