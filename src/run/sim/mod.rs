//! Runs a kernel image from its bytes, and explains what goes wrong. It knows nothing of the
//! compiler.
//!
//! `program` decodes the code once. `machine` starts groups and gives their threads turns;
//! `execute` runs one instruction, through `alu`, `branch` or `send`, and `sprint` a row of plain
//! ones. Beside every byte of a register, `cells` keeps which bits are undefined and `cause` why.
//! `race` finds unordered accesses, and `dependency` missing waits.

mod alu;
mod branch;
mod cause;
mod cells;
mod debugger;
mod dependency;
mod dispatch;
mod execute;
mod file;
mod finding;
mod group;
mod machine;
mod operand;
mod order;
mod profile;
mod program;
mod race;
mod recycle;
mod row;
mod send;
mod spin;
mod sprint;
mod step;
mod thread;
mod timing;

use super::device::Variable;
use std::{fmt, rc::Rc};

pub use debugger::{Debugger, Trace, Writer};
pub use finding::{Finding, FindingKind};
use machine::{Machine, Setup};
pub use profile::{Bound, Counter, Profile, Traffic};
use serde::{Serialize, Serializer};
pub use step::{FlagBits, OperandLanes, Step};

use crate::{
    hardware::abi::KernelImage,
    run::launch::{self, Buffer, Launch},
    support::limits::Limit,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    /// Shuffles and interleaves the groups and threads, and hands out Gen9's high barrier ids.
    pub order: Option<u64>,
    /// The instructions after which the run stops, with a `Limit` finding.
    pub step_limit: u64,
    /// Only so many groups are run.
    pub groups: Option<u32>,
    /// Lanes of one message that store different values in one place are a race. Where there is
    /// IR, the interpreter finds that and more.
    pub judges_lanes: bool,
    /// The names of the kernel's own data in local memory, for findings.
    pub local_variables: Vec<Variable>,
    /// The offsets of the accesses that the source calls volatile, in order.
    pub volatile: Vec<u32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            order: None,
            step_limit: Limit::Steps.most(),
            groups: None,
            judges_lanes: false,
            local_variables: Vec::new(),
            volatile: Vec::new(),
        }
    }
}

/// Its JSON is what `genplay run` prints.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Outcome {
    #[serde(serialize_with = "by_name")]
    pub buffers: Vec<Buffer>,
    /// Each instruction that a thread executed counts once, whatever its mask or width.
    pub issued: u64,
    pub sends: u64,
    /// A model's estimate for the whole launch on one core.
    pub cycles: u64,
    pub findings: Vec<Finding>,
    /// What the kernel printed.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub output: String,
    /// Where the search for findings stopped short.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// A check that this input allows did not cover the whole run.
    #[serde(skip)]
    pub is_cut_short: bool,
    #[serde(skip)]
    pub profile: Profile,
    /// The names of the memories in which threads have raced.
    #[serde(skip)]
    pub raced: Vec<String>,
}

fn by_name<S: Serializer>(buffers: &[Buffer], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(buffers.iter().map(|buffer| (&buffer.name, StreamedHex(&buffer.data))))
}

/// Bytes that are written as hex a piece at a time, so that a large buffer is never copied whole.
struct StreamedHex<'a>(&'a [u8]);

impl Serialize for StreamedHex<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let write = |f: &mut fmt::Formatter<'_>| {
            let mut digits = [0; 4096];
            self.0.chunks(digits.len() / 2).try_for_each(|piece| {
                let digits = &mut digits[..2 * piece.len()];
                hex::encode_to_slice(piece, digits).map_err(|_| fmt::Error)?;
                f.write_str(str::from_utf8(digits).map_err(|_| fmt::Error)?)
            })
        };
        out.collect_str(&fmt::from_fn(write))
    }
}

impl Outcome {
    pub fn was_stopped(&self) -> bool {
        self.findings.iter().any(|it| matches!(it.kind, FindingKind::Deadlock | FindingKind::Limit))
    }

    pub fn has_fault(&self) -> bool {
        self.findings.iter().any(|finding| finding.kind.is_fault())
    }
}

/// Runs a launch to its end. An error means that it does not fit the kernel; whatever the code
/// itself does wrong is a finding.
pub fn run(image: &KernelImage, launch: &Launch, settings: &Settings) -> launch::Result<Outcome> {
    let mut run = Run::new(image, launch.clone().into(), settings)?;
    while !run.advance(u64::MAX) {}
    Ok(run.finish())
}

/// What the launch's first thread finds from r1 on.
#[cfg(feature = "internals")]
pub fn first_payload(image: &KernelImage, launch: &Launch) -> launch::Result<Vec<u8>> {
    let mut machine = Run::new(image, launch.clone().into(), &Settings::default())?.machine;
    machine.advance(1, Some(&mut |_, _| machine::Flow::Pause));
    let registers = machine.current_thread().map_or(&[][..], |thread| &thread.registers.bytes);
    Ok(registers
        .iter()
        .copied()
        .skip(crate::hardware::isa::GRF_BYTES)
        .take(image.payload_bytes as usize)
        .collect())
}

/// A run that goes forward in slices.
#[derive(Debug)]
pub struct Run {
    machine: Machine,
}

impl Run {
    pub fn new(
        image: &KernelImage,
        launch: Rc<Launch>,
        settings: &Settings,
    ) -> launch::Result<Self> {
        let machine = Machine::new(Setup::new(image, launch, settings)?, Default::default());
        Ok(Self { machine })
    }

    /// Issues up to `steps` instructions, and says whether the run has ended.
    pub fn advance(&mut self, steps: u64) -> bool {
        let machine = &mut self.machine;
        machine.advance(steps, None);
        let is_endless = machine.counts.issued >= machine.setup.settings.step_limit;
        if machine.is_finished
            && !is_endless
            && let Some(races) = machine.shared.races.second_pass()
        {
            // The first pass's memory goes before the second's is made.
            machine.shared.memory.surfaces.clear();
            machine.shared.contests.clear();
            *machine = Machine::new(machine.setup.clone(), races);
        }
        machine.is_finished
    }

    /// Whether it was ended before its threads were.
    pub fn was_stopped(&self) -> bool {
        self.machine.is_finished && self.machine.counts.groups_ended < self.machine.setup.groups
    }

    pub fn issued(&self) -> u64 {
        self.machine.counts.issued
    }

    /// From 0 to 1. A run that may have a race is made twice, and the second time takes the last tenth.
    pub fn progress(&self) -> f64 {
        let Machine { counts, setup, is_finished, .. } = &self.machine;
        let groups = f64::from(counts.groups_ended) / f64::from(setup.groups);
        let done = groups.max(counts.issued as f64 / setup.settings.step_limit.max(1) as f64);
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
        let Machine { counts, shared, setup, .. } = &self.machine;
        let profile =
            Profile::new(setup, shared.memory.local_bytes, shared.counters.clone(), counts.cycles);
        let sends =
            setup.program.ops.iter().zip(&shared.counters).filter(|it| it.0.inst.send().is_some());
        let full = "the race detector's records filled up, so races in the rest of the run went unseen; try fewer groups";
        Outcome {
            buffers: Vec::new(),
            issued: counts.issued,
            sends: sends.map(|(_, counter)| counter.executed).sum(),
            cycles: profile.cycles(),
            profile,
            notes: shared.races.is_full().then(|| full.into()).into_iter().collect(),
            is_cut_short: shared.races.is_full(),
            findings: shared.findings.to_vec(),
            raced: shared.findings.raced.iter().map(|it| it.name(&shared.memory)).collect(),
            output: shared.memory.output(),
        }
    }
}
