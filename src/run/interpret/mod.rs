//! Runs a function on a launch: the reference that compiled code is compared with.
//!
//! Groups run one after another. Within a group, each thread runs until it ends, must wait for
//! the others, or has had a long turn. Every bit of a value may be undefined, which is reported when
//! it reaches a store, an address or a branch.

mod bits;
mod collective;
mod order;
mod sanitize;
mod step;
mod storage;
mod thread;
mod touches;

use self::{order::Turns, storage::Storage, thread::Thread};
use super::device::Variable;
use crate::{
    hardware::{abi::Interface, target::Target},
    ir::{Cfg, Def, Function, Input, Inst, InstId, Value},
    middle::lower::denormals,
    run::{
        device::{Geometry, Group, Memory},
        launch::{self, Buffer, Launch},
    },
    support::{diagnostic::Span, limits::Limit, options::Simd, sort},
};

/// The steps after which a kernel that may be endless is taken to be.
pub const PATIENCE: u64 = 10_000_000;
/// The steps after which a thread gives way, since it may be polling for another.
const TURN: u64 = 1 << 14;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// For a kernel that fixes no width.
    pub simd: Simd,
    /// A step is one instruction in one thread. A slow one counts for more.
    pub step_limit: u64,
    /// Runs groups, threads and lanes from the last to the first. A result that changes with this
    /// is not determined by the kernel.
    pub reversed: bool,
    /// Whose floats to imitate, since Gen7 flushes denormals whatever the kernel asks for.
    pub target: Option<Target>,
    /// Also looks for the faults that machine code no longer shows.
    pub sanitizes: bool,
    /// Only so many groups are run.
    pub groups: Option<u32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            simd: Simd::X16,
            step_limit: PATIENCE,
            reversed: false,
            target: None,
            sanitizes: false,
            groups: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    Undefined,
    OutOfBounds,
    Misaligned,
    Race,
    /// Some lanes of a thread reach a barrier or a work-group function, and others do not.
    Barrier,
    /// Ends the run.
    Deadlock,
    /// Ends the run.
    StepLimit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub buffers: Vec<Buffer>,
    /// What the kernel printed.
    pub output: String,
    pub issued: u64,
    /// Towards the step limit.
    pub steps: u64,
    pub faults: Vec<Fault>,
    /// Whether an access began outside its surface, where it read zeros or wrote nothing.
    pub has_strayed: bool,
    /// The names of the memories in which the sanitizer saw two threads touch the same bytes with no
    /// barrier between. Only the simulator can tell if atomics order them, or if the bytes go unused.
    pub contested: Vec<String>,
}

impl Outcome {
    /// A fault of the kernel's own, after which it has no one right result. An overrun is none
    /// unless the results `differ`, since its value may be lost or unused.
    pub fn blame(&self, differ: bool) -> Option<&Fault> {
        self.faults.iter().find(|fault| differ || fault.kind != FaultKind::OutOfBounds)
    }
}

pub fn run(function: &Function, launch: &Launch, settings: Settings) -> launch::Result<Outcome> {
    let mut interpreter = Interpreter::new(function.clone(), launch, settings)?;
    interpreter.advance(u64::MAX);
    Ok(interpreter.finish())
}

/// All that the threads share.
struct Machine {
    simd: u32,
    is_reversed: bool,
    geometry: Geometry,
    group: Group,
    storage: Storage,
    turns: Turns,
    inputs: Vec<(Value, Input)>,
    issued: u64,
    steps: u64,
    faults: Vec<Fault>,
    sanitizer: Option<sanitize::Sanitizer>,
}

impl Machine {
    /// The number of the next of `count` groups or threads to start.
    fn next(&self, started: &mut u32, count: u32) -> u32 {
        *started += 1;
        if self.is_reversed { count - *started } else { *started - 1 }
    }

    fn count(&mut self, instructions: u64, weight: u64) {
        self.issued += instructions;
        self.steps += instructions * weight;
    }
}

/// A run that can be paused.
pub struct Interpreter {
    function: Function,
    machine: Machine,
    step_limit: u64,
    groups: u32,
    groups_started: u32,
    threads_started: u32,
    /// The last one is running.
    ready: Vec<Thread>,
    interleaves: bool,
    turn_ends: u64,
    waiting: Vec<Thread>,
    /// Threads that have ended, kept for their space.
    spare: Vec<Thread>,
    is_done: bool,
}

impl Interpreter {
    pub fn new(
        mut function: Function,
        launch: &Launch,
        settings: Settings,
    ) -> launch::Result<Self> {
        launch.validate()?;
        let flushes = settings.target.is_some_and(|target| !target.float_denormals);
        if flushes || function.signature.has_exact_signs {
            let cfg = Cfg::new(&function);
            denormals::run(&mut function, &cfg, flushes);
        }
        let simd = u32::from(function.signature.simd.unwrap_or(settings.simd).lanes());
        let geometry = Geometry::new(launch);
        let lanes = u64::from(geometry.group(0).threads(simd) * simd);
        let stack_bytes = lanes * u64::from(function.signature.stack_bytes);
        let mut memory = Memory::bind(&Interface::from(&function.signature), launch, stack_bytes)?;
        memory.local_variables.extend(Variable::locals(&function.signature));
        // Only threads that wait or poll are in flight together.
        let waits = |inst: &Inst| inst.op.waits_for_group() || inst.op.synchronises();
        let interleaves = function.insts.iter().any(waits);
        let live = function.values.len() as u64 * if interleaves { lanes } else { simd.into() };
        let fits = Limit::InterpretedValues.check(live, Span::default());
        fits.map_err(|refusal| launch::Error(refusal.message))?;
        let input = |(value, data): (Value, &crate::ir::ValueData)| match data.def {
            Def::Input(input) => Some((value, input)),
            _ => None,
        };
        let machine = Machine {
            simd,
            is_reversed: settings.reversed,
            geometry,
            // No thread starts until a group has.
            group: Group { size: [0; 3], ..geometry.group(0) },
            sanitizer: settings.sanitizes.then(|| sanitize::Sanitizer::new(&function, &memory)),
            storage: Storage::new(memory),
            turns: Turns::new(&function),
            inputs: function.values.iter_enumerated().filter_map(input).collect(),
            issued: 0,
            steps: 0,
            faults: Vec::new(),
        };
        Ok(Self {
            function,
            machine,
            step_limit: settings.step_limit,
            groups: geometry.group_count().min(settings.groups.unwrap_or(u32::MAX)).max(1),
            groups_started: 0,
            threads_started: 0,
            ready: Vec::new(),
            interleaves,
            turn_ends: TURN,
            waiting: Vec::new(),
            spare: Vec::new(),
            is_done: false,
        })
    }

    /// Runs about this many more steps, and tells whether the run is over.
    pub fn advance(&mut self, steps: u64) -> bool {
        let pause = self.machine.steps.saturating_add(steps);
        while !self.is_done && self.machine.steps < pause {
            let Some(thread) = self.ready.last_mut() else {
                self.find_work();
                continue;
            };
            if self.machine.steps >= self.step_limit {
                let span = span_at(&self.function, thread);
                let (unit, group) = (Limit::Steps.unit(), self.machine.group.id);
                let message = format!(
                    "stopped at the limit of {} {unit}, in thread {} of group {group:?}",
                    self.step_limit, thread.number
                );
                self.stop(FaultKind::StepLimit, span, message);
            } else if self.interleaves && self.machine.steps >= self.turn_ends {
                self.turn_ends = self.machine.steps + TURN;
                self.ready.rotate_right(1);
                self.start_thread();
            } else if !self.machine.step(&self.function, thread) {
                let rest =
                    if thread.paths.is_empty() { &mut self.spare } else { &mut self.waiting };
                rest.extend(self.ready.pop());
                self.turn_ends = self.machine.steps + TURN;
            }
        }
        self.is_done
    }

    /// The share of the groups that have finished, from 0 to 1.
    pub fn progress(&self) -> f64 {
        let finished = self.groups_started.saturating_sub((!self.is_done).into());
        f64::from(finished) / f64::from(self.groups)
    }

    pub fn finish(self) -> Outcome {
        let Machine { storage, issued, steps, faults, sanitizer, .. } = self.machine;
        Outcome {
            contested: sanitizer.map(|it| it.contested(&storage.memory)).unwrap_or_default(),
            output: storage.memory.output(),
            buffers: storage.memory.into_buffers(),
            issued,
            steps,
            faults,
            has_strayed: storage.has_strayed,
        }
    }

    fn stop(&mut self, kind: FaultKind, span: Span, message: String) {
        self.machine.faults.push(Fault { kind, span, message });
        self.is_done = true;
    }

    /// Starts a thread, releases those that wait, or starts a group.
    fn find_work(&mut self) {
        if self.start_thread() {
            return;
        }
        let (machine, groups) = (&self.machine, self.groups);
        if !self.waiting.is_empty() {
            self.release(machine.group.threads(machine.simd) as usize);
        } else if self.groups_started < groups {
            let machine = &mut self.machine;
            machine.group = machine.geometry.group(machine.next(&mut self.groups_started, groups));
            // Clearing memory takes time too, which the limit must bound.
            machine.steps += machine.storage.start_group() as u64 / 1024;
            machine.sanitizer.iter_mut().for_each(sanitize::Sanitizer::start_group);
            self.threads_started = 0;
            self.turn_ends = machine.steps + TURN;
        } else {
            self.is_done = true;
        }
    }

    /// Gives false if the group has no more.
    fn start_thread(&mut self) -> bool {
        let machine = &mut self.machine;
        let threads = machine.group.threads(machine.simd);
        if self.threads_started == threads {
            return false;
        }
        let mut thread = self.spare.pop().unwrap_or_default();
        machine.start(
            &self.function,
            &mut thread,
            machine.next(&mut self.threads_started, threads),
        );
        machine.count(machine.inputs.len() as u64, 1);
        self.ready.push(thread);
        true
    }

    fn release(&mut self, threads: usize) {
        let place = inst_at(&self.function, &self.waiting[0]);
        let here = self.waiting.iter().filter(|it| inst_at(&self.function, it) == place).count();
        let Some(inst) = place.filter(|_| here == threads) else {
            let group = self.machine.group.id;
            let message = format!(
                "only {here} of the {threads} threads of group {group:?} reach this, and wait for the rest"
            );
            return self.stop(
                FaultKind::Deadlock,
                span_at(&self.function, &self.waiting[0]),
                message,
            );
        };
        self.waiting.iter_mut().for_each(|thread| thread.touches.clear());
        self.machine.pass_barrier(&self.function.insts[inst], &self.waiting);
        sort::by_key(&mut self.waiting, |thread| thread.number);
        collective::run(
            &self.function.insts[inst],
            &mut self.waiting,
            self.machine.group,
            self.function.signature.floats(),
        );
        self.waiting.iter_mut().filter_map(|it| it.paths.last_mut()).for_each(|it| it.index += 1);
        if !self.machine.is_reversed {
            self.waiting.reverse();
        }
        self.machine.count(threads as u64, step::weight(&self.function.insts[inst]));
        std::mem::swap(&mut self.ready, &mut self.waiting);
    }
}

fn inst_at(function: &Function, thread: &Thread) -> Option<InstId> {
    let path = thread.paths.last()?;
    function.blocks[path.block].insts.get(path.index).copied()
}

fn span_at(function: &Function, thread: &Thread) -> Span {
    match (inst_at(function, thread), thread.paths.last()) {
        (Some(inst), _) => function.insts[inst].origin.span,
        (None, Some(path)) => function.blocks[path.block].origin.span,
        (None, None) => Span::default(),
    }
}
