//! Runs a kernel image from its bytes, and explains what goes wrong. It knows nothing of the
//! compiler.
//!
//! `program` decodes the code once. `machine` starts groups and gives their threads turns;
//! `execute` runs one instruction, through `alu`, `branch` or `send`. Beside every byte of a
//! register, `cells` keeps which bits are undefined and `cause` why. `race` finds unordered accesses.

mod alu;
mod branch;
mod cause;
mod cells;
mod debugger;
mod dispatch;
mod execute;
mod file;
mod finding;
mod group;
mod machine;
mod operand;
mod order;
mod program;
mod race;
mod row;
mod send;
mod step;
mod thread;
mod timing;

use std::fmt;

pub use debugger::{Debugger, Trace, Writer};
pub use finding::{Finding, FindingKind};
use machine::{Machine, Setup};
use serde::{Serialize, Serializer};
pub use step::{FlagBits, Lane, OperandLanes, Step};

use crate::{
    hardware::abi::KernelImage,
    run::launch::{self, Buffer, Launch},
    support::limits::Limit,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// Shuffles and interleaves the groups and threads, and hands out Gen9's high barrier ids.
    pub order: Option<u64>,
    /// The steps after which the run stops, with a `Deadlock` finding. Slow work counts for more.
    pub step_limit: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { order: None, step_limit: Limit::Steps.most() }
    }
}

/// Its JSON is what `genplay run` prints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Outcome {
    #[serde(serialize_with = "by_name")]
    pub buffers: Vec<Buffer>,
    /// Each instruction that a thread executed counts once, whatever its mask or width.
    pub issued: u64,
    pub sends: u64,
    /// A model's estimate: the sum over the threads, each as if it ran alone.
    pub cycles: u64,
    pub findings: Vec<Finding>,
    /// What the kernel printed.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub output: String,
}

fn by_name<S: Serializer>(buffers: &[Buffer], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(buffers.iter().map(|buffer| (&buffer.name, StreamedHex(&buffer.data))))
}

/// Bytes that are written as hex a piece at a time, so that a large buffer is never copied whole.
struct StreamedHex<'a>(&'a [u8]);

impl Serialize for StreamedHex<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let write = |f: &mut fmt::Formatter<'_>| {
            self.0.chunks(4096).try_for_each(|piece| f.write_str(&hex::encode(piece)))
        };
        out.collect_str(&fmt::from_fn(write))
    }
}

impl Outcome {
    pub fn has_fault(&self) -> bool {
        self.findings.iter().any(|finding| finding.kind.is_fault())
    }
}

/// Runs a launch to its end. An error means that it does not fit the kernel; whatever the code
/// itself does wrong is a finding.
pub fn run(image: &KernelImage, launch: &Launch, settings: &Settings) -> launch::Result<Outcome> {
    let mut run = Run::new(image, launch, settings)?;
    while !run.advance(u64::MAX) {}
    Ok(run.finish())
}

/// A run that goes forward in slices.
#[derive(Debug)]
pub struct Run {
    machine: Machine,
}

impl Run {
    pub fn new(image: &KernelImage, launch: &Launch, settings: &Settings) -> launch::Result<Self> {
        let machine = Machine::new(Setup::new(image, launch, settings)?, Default::default());
        Ok(Self { machine })
    }

    /// Issues up to `steps` instructions, and says whether the run has ended.
    pub fn advance(&mut self, steps: u64) -> bool {
        let machine = &mut self.machine;
        machine.advance(steps, None);
        let is_endless = machine.counts.steps >= machine.setup.settings.step_limit;
        if machine.is_finished
            && !is_endless
            && let Some(races) = machine.shared.races.second_pass()
        {
            // The first pass's memory goes before the second's is made.
            machine.shared.memory.surfaces.clear();
            machine.shared.summaries.clear();
            *machine = Machine::new(machine.setup.clone(), races);
        }
        machine.is_finished
    }

    pub fn issued(&self) -> u64 {
        self.machine.counts.issued
    }

    /// From 0 to 1. A run that may have a race is made twice, and the second time takes the last tenth.
    pub fn progress(&self) -> f64 {
        let Machine { counts, setup, is_finished, .. } = &self.machine;
        let groups = f64::from(counts.groups_ended) / f64::from(setup.geometry.group_count());
        let done = groups.max(counts.steps as f64 / setup.settings.step_limit.max(1) as f64);
        match () {
            () if *is_finished => 1.0,
            () if self.machine.shared.races.is_second_pass() => 0.9 + 0.1 * done,
            () => 0.9 * done,
        }
    }

    /// Thread numbers lie below this: a group's number × the threads of a whole group + the index.
    pub fn threads(&self) -> u32 {
        self.machine.setup.threads()
    }

    /// The state so far.
    pub fn outcome(&self) -> Outcome {
        Outcome { buffers: self.machine.shared.memory.buffers(), ..self.without_buffers() }
    }

    /// As [`Self::outcome`], with no copy of the buffers.
    pub fn finish(self) -> Outcome {
        let rest = self.without_buffers();
        Outcome { buffers: self.machine.shared.memory.into_buffers(), ..rest }
    }

    fn without_buffers(&self) -> Outcome {
        let Machine { counts, shared, .. } = &self.machine;
        Outcome {
            buffers: Vec::new(),
            issued: counts.issued,
            sends: counts.sends,
            cycles: counts.cycles,
            findings: shared.findings.to_vec(),
            output: shared.memory.output(),
        }
    }
}
