//! What a run counts for each instruction, and the cycles that a model makes of the counts.

use serde::Serialize;

use super::{
    machine::Setup,
    program::{Action, Op},
    send::Envelope,
};
use crate::{
    hardware::{
        isa::{Detail, latency::Port, message::Message},
        target::Core,
    },
    support::table::table,
};

/// Summed over all threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counter {
    /// Of the instruction in the code.
    pub offset: u32,
    pub executed: u64,
    /// Those that the execution mask had on.
    pub lanes: u64,
    /// The same for a mask that is full, or 0 for an instruction that ignores it.
    pub lanes_possible: u64,
    pub stall_cycles: u64,
    /// The longest stall, and the number of the instruction that it waited for.
    pub longest_stall: (u64, u32),
    /// Its own issue, and the stalls of those that waited for it.
    pub caused_cycles: u64,
    /// Its latest stalls for one instruction, and the number of that one, which has yet to be charged.
    owed: (u64, u32),
    pub global: Traffic,
    pub local: Traffic,
}

/// A turn is a cache line of global memory, or a pass over the banks of local memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    pub messages: u64,
    pub turns: u64,
    /// What the same bytes would take if they lay side by side.
    pub fewest_turns: u64,
    pub bytes: u64,
}

impl Counter {
    /// An instruction nearly always waits for the same one, which is therefore charged in bulk.
    #[inline(always)]
    pub(super) fn stall(counters: &mut [Self], waiting: usize, cycles: u64, producer: u32) {
        if counters[waiting].owed.1 != producer {
            Self::settle(counters, waiting, producer);
        }
        let counter = &mut counters[waiting];
        counter.owed.0 += cycles;
        if cycles > counter.longest_stall.0 {
            counter.longest_stall = (cycles, producer);
        }
    }

    #[cold]
    fn settle(counters: &mut [Self], waiting: usize, next_producer: u32) {
        let (cycles, producer) = std::mem::replace(&mut counters[waiting].owed, (0, next_producer));
        counters[waiting].stall_cycles += cycles;
        counters[producer as usize].caused_cycles += cycles;
    }
}

impl Traffic {
    /// Counts a message in which each lane moves `reach` bytes from its start, and gives its turns.
    pub(super) fn add(&mut self, starts: &mut [u64], reach: u64, is_local: bool) -> u64 {
        if !starts.is_sorted() {
            starts.sort_unstable();
        }
        let unit = if is_local { 2 } else { Core::LINE_BYTES.ilog2() };
        let (mut bytes, mut units, mut banks) = (0, 0, [0u16; Core::BANKS]);
        let (mut end, mut next_unit) = (0, 0);
        for &start in &*starts {
            bytes += start + reach - start.max(end);
            end = start + reach;
            let new = (start >> unit).max(next_unit)..((end - 1) >> unit) + 1;
            (units, next_unit) = (units + new.end - new.start, new.end);
            new.filter(|_| is_local).for_each(|dword| banks[dword as usize % Core::BANKS] += 1);
        }
        let turns = if is_local { banks.into_iter().max().unwrap_or(0).into() } else { units };
        self.count(turns, bytes)
    }

    /// Counts a message whose turns and distinct bytes are known, and gives its turns.
    pub(super) fn count(&mut self, turns: u64, bytes: u64) -> u64 {
        self.messages += 1;
        self.turns += turns;
        self.fewest_turns += bytes.div_ceil(Core::LINE_BYTES);
        self.bytes += bytes;
        turns
    }
}

table! {
    /// What can limit a kernel.
    #[derive(Serialize)]
    #[serde(into = "&str")]
    pub enum Bound: &'static str {
        Alu => "ALU",
        Math => "math",
        Global => "global memory",
        Local => "local memory",
        Sampler => "sampler",
        Barriers => "barriers",
        /// The resident threads are too few to hide each other's stalls.
        Latency => "latency",
    }
}

impl From<Bound> for &str {
    fn from(bound: Bound) -> Self {
        bound.row()
    }
}

/// The whole launch on one core.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    pub counters: Vec<Counter>,
    /// The cycles for which each is busy, in the order of [`Bound::ALL`].
    pub units: [u64; Bound::ALL.len()],
    pub resident_threads: u64,
    pub core_threads: u64,
    /// What keeps more threads from being resident.
    pub occupancy_bound: &'static str,
}

/// The units do not overlap perfectly, so one part in this many of the others' work shows too.
const EXPOSED: u64 = 8;

impl Profile {
    /// `thread_cycles` is the sum over the threads, each as if it ran alone.
    pub(super) fn new(
        setup: &Setup,
        local_bytes: u32,
        mut counters: Vec<Counter>,
        thread_cycles: u64,
    ) -> Self {
        let (core, mut units) = (&setup.image.target.core, [0; Bound::ALL.len()]);
        let mut float_cycles = 0;
        (0..counters.len()).for_each(|waiting| Counter::settle(&mut counters, waiting, 0));
        for (op, counter) in setup.program.ops.iter().zip(&mut counters) {
            let issue = counter.executed * u64::from(op.cost.timing.busy);
            counter.offset = op.offset;
            counter.caused_cycles += issue;
            counter.lanes_possible =
                if op.inst.exec.no_mask { 0 } else { counter.executed * op.lanes as u64 };
            let (unit, cycles) = match (message(op), op.inst.detail) {
                (Some(Message::Barrier), _) => (Bound::Barriers, counter.executed),
                (Some(Message::Sampler { .. }), _) => {
                    (Bound::Sampler, counter.lanes / Core::SAMPLER_LANES)
                }
                (Some(Message::Typed { .. } | Message::MediaBlock { .. }), _) => {
                    (Bound::Global, counter.lanes / Core::SAMPLER_LANES)
                }
                (_, Detail::Math(_)) => (Bound::Math, issue),
                _ if op.cost.timing.port == Port::Float => {
                    float_cycles += issue;
                    (Bound::Alu, 0)
                }
                (_, Detail::None | Detail::TruthTable(_))
                    if !matches!(op.action, Action::Wait(_)) =>
                {
                    (Bound::Alu, issue)
                }
                _ => (Bound::Alu, counter.executed),
            };
            units[unit as usize] += cycles;
            units[Bound::Global as usize] += counter.global.turns * Core::CYCLES_PER_LINE;
            units[Bound::Local as usize] += counter.local.turns;
        }
        let (core_threads, group) =
            (core.units * core.threads_per_unit, u64::from(setup.group_threads));
        let has_barrier = setup.program.ops.iter().any(|op| message(op) == Some(Message::Barrier));
        let groups = [
            ((core_threads / group).max(1), "the core's threads"),
            (Core::LOCAL_BYTES / u64::from(local_bytes).max(1), "local memory"),
            (if has_barrier { Core::BARRIERS } else { u64::MAX }, "barriers"),
            (setup.groups.into(), "the size of the launch"),
        ];
        let (groups, occupancy_bound) =
            groups.into_iter().min_by_key(|it| it.0).unwrap_or_default();
        let resident_threads = (groups * group).clamp(1, core_threads);
        // A unit has two pipes that take anything, or from Gen12 one for each kind of work.
        let pipes = if setup.image.target.has_scoreboard() { 1 } else { 2 };
        units[Bound::Alu as usize] =
            units[Bound::Alu as usize].max(float_cycles) / (pipes * core.units);
        units[Bound::Math as usize] /= core.units;
        units[Bound::Latency as usize] = thread_cycles / resident_threads;
        Self { counters, units, resident_threads, core_threads, occupancy_bound }
    }

    pub fn bound(&self) -> Bound {
        Bound::ALL.iter().copied().max_by_key(|&it| self.units[it as usize]).unwrap_or(Bound::Alu)
    }

    pub fn cycles(&self) -> u64 {
        let most = self.units[self.bound() as usize];
        most + (self.units.iter().sum::<u64>() - most) / EXPOSED
    }
}

fn message(op: &Op) -> Option<Message> {
    if let Action::Send(Some(Envelope { message, .. })) = op.action { Some(message) } else { None }
}
