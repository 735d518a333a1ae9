//! Estimates a thread's cycles: it issues in order, and stalls until its registers are ready.

use std::ops::Range;

use smallvec::SmallVec;

use super::{
    file,
    operand::Place,
    program::{Action, Op},
    send::Envelope,
};
use crate::{
    hardware::{
        isa::{
            GRF_BYTES, Inst, Opcode,
            latency::{self, Clock, Timing},
        },
        target::Target,
    },
    support::sort,
};

/// A slot for each register, and then one for each of the four flags.
const REGISTER_SLOTS: usize = file::BYTES / GRF_BYTES;
/// Any byte names a slot, so that no index needs a check.
const SLOTS: usize = 256;
const NEVER_WRITTEN: u8 = 254;
const NEVER_READ: u8 = 255;
/// Enough for the number of any instruction.
const PRODUCER_BITS: u32 = 24;

/// What an instruction waits for and what it makes others wait for, as slots.
#[derive(Debug)]
pub struct Cost {
    pub timing: Timing,
    /// Those that it reads or writes.
    awaited: Slots<6>,
    written: Slots<3>,
}

/// Most instructions have no more than `N`, which then take no loop.
#[derive(Debug)]
struct Slots<const N: usize> {
    first: [u8; N],
    rest: Box<[u8]>,
}

impl<const N: usize> Slots<N> {
    fn new(mut slots: SmallVec<[u8; 16]>, spare: u8) -> Self {
        sort::ascending(&mut slots);
        slots.dedup();
        slots.resize(slots.len().max(N), spare);
        Self { first: std::array::from_fn(|index| slots[index]), rest: slots[N..].into() }
    }

    #[inline(always)]
    fn for_each(&self, mut visit: impl FnMut(usize)) {
        self.first.iter().for_each(|&slot| visit(slot.into()));
        self.rest.iter().for_each(|&slot| visit(slot.into()));
    }
}

fn slots(bytes: Range<usize>) -> impl Iterator<Item = u8> {
    (bytes.start / GRF_BYTES..bytes.end.div_ceil(GRF_BYTES)).flat_map(move |slot| {
        let start = slot * GRF_BYTES;
        if !(file::FLAGS..file::CHANNEL_ENABLE).contains(&start) {
            return slot as u8..slot as u8 + 1;
        }
        let first = REGISTER_SLOTS + (start - file::FLAGS) / GRF_BYTES * 2;
        (first + usize::from(bytes.start >= start + 2)) as u8
            ..(first + 1 + usize::from(bytes.end > start + 2)) as u8
    })
}

impl Cost {
    pub fn new(inst: &Inst, action: &Action, target: Target) -> Self {
        let (mut writes, mut reads): (SmallVec<[u8; 16]>, SmallVec<[u8; 16]>) = Default::default();
        let flag = || slots(file::flag(inst.flag)..file::flag(inst.flag) + 2);
        let address = || slots(file::ADDRESS..file::ADDRESS + 1);
        match action {
            Action::Compute(computation) => {
                let written = [&computation.dst].into_iter().chain(&computation.second_dst);
                writes.extend(written.filter_map(|it| it.span()).flat_map(slots));
                reads.extend(computation.sources.iter().filter_map(|it| it.span()).flat_map(slots));
                let mut operands = computation.sources.iter().chain([&computation.dst]);
                if operands.any(|it| matches!(it.place, Place::Indirect { .. })) {
                    reads.extend(address());
                }
                if inst.cond.is_some() && !matches!(inst.opcode, Opcode::Sel | Opcode::Csel) {
                    writes.extend(flag());
                }
            }
            Action::Send(Some(envelope)) => return Self::of_send(inst, envelope, target),
            Action::Send(None) => reads.extend(address()),
            _ => {}
        }
        if inst.pred.is_some() {
            reads.extend(flag());
        }
        Self::with_slots(latency::timing(inst, target), &writes, &reads)
    }

    fn with_slots(timing: Timing, written: &[u8], read: &[u8]) -> Self {
        Self {
            timing,
            awaited: Slots::new(written.iter().chain(read).copied().collect(), NEVER_WRITTEN),
            written: Slots::new(written.into(), NEVER_READ),
        }
    }

    fn of_send(inst: &Inst, envelope: &Envelope, target: Target) -> Self {
        let written: Vec<_> = slots(envelope.response.clone()).collect();
        let mut read: Vec<_> = envelope.payloads.iter().cloned().flat_map(slots).collect();
        if inst.pred.is_some() {
            read.extend(slots(file::flag(inst.flag)..file::flag(inst.flag) + 2));
        }
        Self::with_slots(latency::timing(&envelope.resolved(inst), target), &written, &read)
    }
}

#[derive(Debug)]
pub struct Scoreboard {
    clock: Clock,
    /// The cycle at which each slot is ready, above the number of the instruction that wrote it.
    ready: Box<[u64; SLOTS]>,
}

impl Default for Scoreboard {
    fn default() -> Self {
        Self { clock: Clock::default(), ready: Box::new([0; SLOTS]) }
    }
}

impl Scoreboard {
    pub fn now(&self) -> u64 {
        self.clock.now
    }

    /// Gives the cycles that it stalls, if any, and the instruction that it waits for.
    #[inline(always)]
    pub fn issue(&mut self, cost: &Cost, number: u32) -> Option<(u64, u32)> {
        // As a tree, the comparisons need not wait for one another.
        let [a, b, c, d, e, f] = cost.awaited.first.map(|slot| self.ready[usize::from(slot)]);
        let latest = (a.max(b).max(c.max(d))).max(e.max(f));
        let rest = cost.awaited.rest.iter().map(|&slot| self.ready[usize::from(slot)]);
        let latest = rest.fold(latest, u64::max);
        let free = self.clock.earliest(&cost.timing);
        let start = free.max(latest >> PRODUCER_BITS);
        let result = (start + u64::from(cost.timing.result)) << PRODUCER_BITS | u64::from(number);
        cost.written.for_each(|slot| self.ready[slot] = result);
        self.clock.issue(&cost.timing, start);
        (start > free).then_some((start - free, latest as u32 % (1 << PRODUCER_BITS)))
    }

    /// The message just issued holds the thread, and its own response, for so much longer.
    pub fn delay(&mut self, cost: &Cost, cycles: u64) {
        self.clock.now += cycles;
        cost.written.for_each(|slot| self.ready[slot] += cycles << PRODUCER_BITS);
    }

    /// Issues a send again, now that a0 has told which registers it moves.
    pub fn reissue(&mut self, op: &Op, envelope: &Envelope, target: Target) {
        self.clock.take_back(&op.cost.timing);
        self.issue(&Cost::of_send(&op.inst, envelope, target), op.number);
    }
}
