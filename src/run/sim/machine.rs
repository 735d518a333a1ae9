//! One pass over a launch: starts the groups, and gives their threads turns.

use std::rc::Rc;

use super::{
    Settings,
    cells::{Cells, Journal},
    dispatch,
    dispatch::Dispatch,
    execute::{Executor, Fatal, GroupState, Shared},
    file,
    finding::{FindingKind, Site},
    group::Group,
    order::Order,
    program::{Op, Program},
    race::Races,
    send::Request,
    thread::{Status, Thread},
};
use crate::{
    hardware::abi::KernelImage,
    run::{
        device::{Geometry, Memory},
        launch::{self, Launch, within},
    },
    support::{json::ensure, limits::Limit},
};

/// Hardware thread ids start here, so that code which forgets them goes wrong.
const FIRST_HARDWARE_ID: u32 = 1;

/// All that stays the same when a run is repeated.
#[derive(Debug)]
pub struct Setup {
    pub image: KernelImage,
    pub program: Program,
    pub geometry: Geometry,
    pub settings: Settings,
    pub memory: Memory,
    /// In a whole group.
    pub group_threads: u32,
}

impl Setup {
    pub fn new(
        image: &KernelImage,
        launch: &Launch,
        settings: &Settings,
    ) -> launch::Result<Rc<Self>> {
        image.validate()?;
        launch.validate()?;
        let geometry = Geometry::new(launch);
        let group_threads = geometry.group(0).threads(image.simd.into());
        let (target, most) = (image.target, image.target.group_threads);
        ensure!(
            group_threads <= most,
            "at SIMD{} the launch's groups have {group_threads} threads, and {target} allows {most}; \
             choose a smaller group or a greater width",
            image.simd
        );
        let threads = u64::from(geometry.group_count()) * u64::from(group_threads);
        within(Limit::Steps, threads, "even one instruction for each of the launch's threads")?;
        let order = Order::new(settings.order, geometry.group_count());
        let resident = u64::from(order.resident_groups(group_threads) * group_threads);
        let stack = u64::from(image.stack_bytes_per_lane) * u64::from(image.simd);
        let private = stack + u64::from(image.scratch_bytes);
        let in_flight = "the stacks and scratch space of the threads in flight";
        within(Limit::Buffers, resident * private, in_flight)?;
        let memory = Memory::bind(
            &image.interface(),
            launch,
            (u64::from(FIRST_HARDWARE_ID) + resident) * stack,
        )?;
        // Clearing these takes time that no instruction counts.
        let local = u64::from(geometry.group_count()) * u64::from(memory.local_bytes);
        within(Limit::PrivateMemory, threads * private + local, "what the threads start with")?;
        let image = dispatch::loaded(image, &memory);
        let (program, settings) = (Program::new(&image), *settings);
        Ok(Rc::new(Self { image, program, geometry, settings, memory, group_threads }))
    }

    /// Thread numbers lie below this. Where the last groups are smaller, some are not used.
    pub fn threads(&self) -> u32 {
        self.geometry.group_count() * self.group_threads
    }
}

/// Looks at a thread before each of its instructions, and may pause the run there.
pub type Observer<'a> = &'a mut dyn FnMut(&Op, &Thread) -> Flow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Go,
    Pause,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub issued: u64,
    /// Towards the step limit: the instructions by their weight, and the accesses that may race.
    pub steps: u64,
    pub sends: u64,
    /// Of the threads that have ended.
    pub cycles: u64,
    pub groups_ended: u32,
}

/// The thread whose turn it is.
#[derive(Clone, Copy, Debug, Default)]
struct Turn {
    group: usize,
    thread: usize,
    left: u64,
}

#[derive(Debug)]
pub struct Machine {
    pub setup: Rc<Setup>,
    pub shared: Shared,
    pub counts: Counts,
    pub is_finished: bool,
    /// The thread whose registers keep a journal.
    pub journalled: Option<u32>,
    order: Order,
    groups: Vec<Group>,
    groups_started: u32,
    turn: Turn,
    /// Whether each instruction's broken rules have been reported.
    is_reported: Vec<bool>,
}

impl Machine {
    pub fn new(setup: Rc<Setup>, races: Races) -> Self {
        let shared = Shared {
            memory: setup.memory.clone(),
            summaries: vec![Vec::new(); setup.memory.surfaces.len()],
            races,
            causes: Default::default(),
            findings: Default::default(),
            workspace: Default::default(),
            watched_byte: None,
            watched_store: None,
            written_images: Vec::new(),
        };
        Self {
            shared,
            counts: Counts::default(),
            is_finished: false,
            journalled: None,
            order: Order::new(setup.settings.order, setup.geometry.group_count()),
            groups: Vec::new(),
            groups_started: 0,
            turn: Turn::default(),
            is_reported: vec![false; setup.program.ops.len()],
            setup,
        }
    }

    /// The thread that ran last, or that the observer paused.
    pub fn current_thread(&self) -> Option<&Thread> {
        self.groups.get(self.turn.group)?.threads.get(self.turn.thread)
    }

    /// Issues up to `steps` instructions. How a run is sliced does not change its order.
    pub fn advance(&mut self, steps: u64, mut observer: Option<Observer>) {
        let (setup, end) = (self.setup.clone(), self.counts.issued.saturating_add(steps));
        while !self.is_finished && self.counts.issued < end {
            if self.turn.left == 0 {
                self.pass_turn();
            } else if self.counts.steps >= setup.settings.step_limit {
                let limit = setup.settings.step_limit;
                self.stop(
                    FindingKind::Deadlock,
                    &format!("it has reached the limit of {limit} {}", Limit::Steps.unit()),
                );
            } else {
                let steps = (end - self.counts.issued).min(self.turn.left);
                match self.take_turn(&setup, steps, &mut observer) {
                    Ok(Flow::Go) => {}
                    Ok(Flow::Pause) => return,
                    Err(Fatal(reason)) => self.stop(FindingKind::Rule, &reason),
                }
            }
        }
    }

    fn take_turn(
        &mut self,
        setup: &Setup,
        steps: u64,
        observer: &mut Option<Observer>,
    ) -> Result<Flow, Fatal> {
        let group = &mut self.groups[self.turn.group];
        for _ in 0..steps {
            let thread = &mut group.threads[self.turn.thread];
            let number = thread.next as usize;
            let Some(op) = setup.program.ops.get(number) else {
                return Err(Fatal("the code ends before the thread does".into()));
            };
            thread.wake_channels();
            if thread.blocks_at(op) {
                self.turn.left = 0;
                break;
            }
            if observer.as_mut().is_some_and(|observer| observer(op, thread) == Flow::Pause) {
                return Ok(Flow::Pause);
            }
            self.turn.left -= 1;
            self.counts.issued += 1;
            self.counts.sends += u64::from(op.inst.send().is_some());
            if setup.program.forwards {
                thread.note_uses(op);
            }
            let (image, shared) = (&setup.image, &mut self.shared);
            let mut executor = Executor { image, op, thread, group: &mut group.state, shared };
            if !op.broken.is_empty() && !std::mem::replace(&mut self.is_reported[number], true) {
                executor.report_broken_rules();
            }
            let index = self.turn.thread;
            let done = executor.step().and_then(|request| {
                match request {
                    None => {}
                    Some(Request::Barrier) => {
                        group.arrive(index, op.offset, &mut self.shared.findings)
                    }
                    Some(Request::Forward(message)) => {
                        group.forward(index, op.offset, *message, &mut self.shared)?
                    }
                    Some(Request::End) => group.threads[index].status = Status::Ended,
                }
                Ok(())
            });
            self.counts.steps += op.weight + self.shared.races.take_contests();
            let thread = &mut group.threads[index];
            done.inspect_err(|_| thread.next = number as u32)?;
            if thread.status == Status::Ended {
                self.counts.cycles += thread.scoreboard.now();
                self.turn.left = 0;
                break;
            }
            if self.counts.steps >= setup.settings.step_limit {
                break;
            }
        }
        Ok(Flow::Go)
    }

    /// Retires the last turn's group if it can go no further, starts new ones, and picks a thread.
    fn pass_turn(&mut self) {
        let is_ready = |thread: &Thread| thread.status == Status::Ready;
        let mut next = self.turn.thread + 1;
        if self.groups.get(self.turn.group).is_some_and(|group| !group.threads.iter().any(is_ready))
        {
            let group = self.groups.remove(self.turn.group);
            group.report_deadlock(&self.setup.program, &mut self.shared.findings);
            self.counts.groups_ended += 1;
        }
        for slot in 0..self.order.resident_groups(self.setup.group_threads) {
            let is_free = self.groups.iter().all(|group| group.slot != slot);
            if is_free && self.groups_started < self.setup.geometry.group_count() {
                self.start_group(slot);
                next = 0;
            }
        }
        if self.groups.is_empty() {
            self.is_finished = true;
            return;
        }
        let group = self.order.pick(self.groups.len(), 0);
        let threads = &self.groups[group].threads;
        let first = self.order.pick(threads.len(), next);
        let thread =
            (first..threads.len()).chain(0..first).find(|&index| is_ready(&threads[index]));
        self.turn = Turn {
            group,
            thread: thread.unwrap_or(0),
            left: thread.map_or(0, |_| self.order.turn()),
        };
    }

    fn start_group(&mut self, slot: u32) {
        let Setup { image, geometry, group_threads, .. } = &*self.setup;
        let state = GroupState {
            number: self.order.nth_group(self.groups_started),
            barrier_id: self.order.barrier_id(self.groups_started, slot, image.target),
            local_index: slot + 1,
            local: Cells::new(self.shared.memory.local_bytes as usize),
            summaries: Vec::new(),
        };
        self.groups_started += 1;
        let mut dispatch = Dispatch { image, geometry, state: &state, shared: &mut self.shared };
        let start = |index| {
            let mut thread =
                dispatch.thread(index, FIRST_HARDWARE_ID + slot * group_threads + index);
            if self.journalled == Some(thread.number) {
                thread.registers.journal =
                    Some(Journal { now: 0, writers: vec![None; file::BYTES] });
            }
            thread
        };
        let threads =
            (0..geometry.group(state.number).threads(image.simd.into())).map(start).collect();
        self.groups.push(Group {
            slot,
            state,
            threads,
            arrived: Vec::new(),
            barrier_clock: Vec::new(),
        });
    }

    /// Ends the run at the current thread's next instruction.
    fn stop(&mut self, kind: FindingKind, reason: &str) {
        let Some(thread) = self.current_thread() else { return };
        let op = self.setup.program.ops.get(thread.next as usize);
        let at = op.map_or(self.setup.image.code.len() as u32, |op| op.offset);
        let message = format!("The run stops with thread {} at {at:#x}: {reason}.", thread.number);
        let site = Site { instructions: &[at], threads: &[thread.number], lanes: 0 };
        self.shared.findings.conclude(kind, site, message);
        self.is_finished = true;
    }
}
