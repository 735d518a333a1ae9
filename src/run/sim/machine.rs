//! One pass over a launch: starts the groups, and gives their threads turns.

use super::branch::Partner;
use std::rc::Rc;

use super::{
    Settings,
    cells::{Cells, Journal},
    dispatch,
    dispatch::Dispatch,
    execute::{Executor, Fatal, GroupState, Shared},
    file,
    finding::{FindingKind, Findings, Items, Site},
    group::Group,
    order::Order,
    program::{Op, Program},
    race::Races,
    recycle::RegisterFiles,
    send::Request,
    thread::{Status, Thread},
};
use crate::{
    hardware::abi::KernelImage,
    run::{
        device::{Contests, Geometry, Memory},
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
    pub launch: Rc<Launch>,
    stack_bytes: u64,
    /// How many are run.
    pub groups: u32,
    /// In a whole group.
    pub group_threads: u32,
}

impl Setup {
    pub fn new(
        image: &KernelImage,
        launch: Rc<Launch>,
        settings: &Settings,
    ) -> launch::Result<Rc<Self>> {
        image.validate()?;
        launch.validate()?;
        let walks_freely =
            image.intel.as_ref().is_some_and(|it| it.entry_with_ids > 0 && !it.has_ordered_ids);
        let geometry = Geometry { walks_freely, ..Geometry::new(&launch) };
        let group_threads = geometry.group(0).threads(image.simd.into());
        let (target, most) = (image.target, image.target.group_threads);
        ensure!(
            group_threads <= most,
            "at SIMD{} the launch's groups have {group_threads} threads, and {target} allows {most}; \
             choose a smaller group or a greater width",
            image.simd
        );
        let groups = geometry.group_count().min(settings.groups.unwrap_or(u32::MAX)).max(1);
        let threads = u64::from(groups) * u64::from(group_threads);
        within(Limit::Steps, threads, "even one instruction for each of the launch's threads")?;
        let order = Order::new(settings.order, groups);
        let resident = u64::from(order.resident_groups(group_threads) * group_threads);
        let stack = u64::from(image.stack_bytes_per_lane) * u64::from(image.simd);
        let private = stack + u64::from(image.scratch_bytes);
        let in_flight = "the stacks and scratch space of the threads in flight";
        within(Limit::Buffers, resident * private, in_flight)?;
        let stack_bytes = (u64::from(FIRST_HARDWARE_ID) + resident) * stack;
        let memory = Memory::bind(&image.interface(), &launch, stack_bytes)?;
        // Clearing these takes time that no instruction counts.
        let local = u64::from(groups) * u64::from(memory.local_bytes);
        within(Limit::PrivateMemory, threads * private + local, "what the threads start with")?;
        let image = dispatch::loaded(image, &memory);
        let (program, settings) = (Program::new(&image, &settings.volatile), settings.clone());
        Ok(Rc::new(Self {
            image,
            program,
            geometry,
            settings,
            launch,
            stack_bytes,
            groups,
            group_threads,
        }))
    }

    /// Each pass makes its own from the launch, so that no third copy of the buffers is kept.
    fn memory(&self) -> Memory {
        let memory = Memory::bind(&self.image.interface(), &self.launch, self.stack_bytes);
        let mut memory = memory.expect("the launch was bound once already");
        memory.local_variables.extend_from_slice(&self.settings.local_variables);
        memory
    }

    /// Thread numbers lie below this. Where the last groups are smaller, some are not used.
    pub fn threads(&self) -> u32 {
        self.groups * self.group_threads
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

    /// Of the threads that have ended.
    pub cycles: u64,
    pub groups_ended: u32,
}

/// Why a thread has stopped issuing.
enum Halt {
    OutOfSteps,
    Paused,
    Blocked,
    Request(Request),
}

fn past_the_end() -> Fatal {
    Fatal("the code ends before the thread does".into())
}

impl<'a> Executor<'a> {
    /// Issues instructions for as long as the thread needs nothing of the others.
    #[inline(never)]
    fn issue(
        &mut self,
        program: &'a Program,
        steps: u64,
        observer: &mut Option<Observer>,
        is_reported: &mut [bool],
    ) -> Result<Halt, Fatal> {
        let is_watched = observer.is_some() || program.forwards;
        let mut left = steps;
        while left > 0 {
            let op = program.ops.get(self.thread.next as usize).ok_or_else(past_the_end)?;
            self.thread.wake_channels();
            if op.sprints && !is_watched {
                let done = self.thread.sprint(&program.ops, &mut self.shared.counters, left);
                left -= done;
                if done > 0 {
                    continue;
                }
            }
            (self.op, left) = (op, left - 1);
            if self.thread.blocks_at(op) {
                return Ok(Halt::Blocked);
            }
            if is_watched {
                if observer
                    .as_mut()
                    .is_some_and(|observer| observer(op, self.thread) == Flow::Pause)
                {
                    return Ok(Halt::Paused);
                }
                if program.forwards {
                    self.thread.note_uses(op);
                }
            }
            if op.number == self.thread.spin.at {
                self.thread.compare_with_snapshot(self.shared.changes);
            }
            if !op.broken.is_empty()
                && !std::mem::replace(&mut is_reported[op.number as usize], true)
            {
                self.report_broken_rules();
            }
            let request = self.step();
            self.thread.steps = self.thread.steps.wrapping_add(1);
            if let Some(request) = request.inspect_err(|_| self.thread.next = op.number)? {
                return Ok(Halt::Request(request));
            }
        }
        Ok(Halt::OutOfSteps)
    }
}

/// The thread whose turn it is.
#[derive(Clone, Copy, Debug, Default)]
struct Turn {
    group: usize,
    thread: usize,
    left: u64,
    /// The instructions issued before it began.
    since: u64,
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
    register_files: RegisterFiles,
    turn: Turn,
    /// Whether each instruction's broken rules have been reported.
    is_reported: Vec<bool>,
}

impl Machine {
    pub fn new(setup: Rc<Setup>, races: Races) -> Self {
        let memory = setup.memory();
        let shared = Shared {
            contests: (0..memory.surfaces.len())
                .map(|index| Contests::new(setup.program.may_write(index, &memory)))
                .collect(),
            memory,
            races,
            causes: Default::default(),
            findings: Findings::new(Items {
                geometry: setup.geometry,
                simd: setup.image.simd.into(),
            }),
            workspace: Default::default(),
            lines: Default::default(),
            watched_byte: None,
            watched_store: None,
            written_images: Vec::new(),
            counters: vec![Default::default(); setup.program.ops.len()],
            messages: 0,
            changes: 0,
            judges_lanes: setup.settings.judges_lanes,
            partner: setup
                .settings
                .order
                .filter(|_| setup.image.target.runs_idle_blocks)
                .map(|seed| Partner::new(seed, setup.program.ops.len())),
        };
        Self {
            shared,
            counts: Counts::default(),
            is_finished: false,
            journalled: None,
            order: Order::new(setup.settings.order, setup.groups),
            groups: Vec::new(),
            groups_started: 0,
            register_files: RegisterFiles::new(&setup.program, setup.image.payload_bytes as usize),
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
            } else if self.counts.issued >= setup.settings.step_limit {
                let limit = setup.settings.step_limit;
                self.stop(
                    FindingKind::Limit,
                    &format!("it has reached the limit of {limit} {}", Limit::Steps.unit()),
                );
            } else {
                let steps =
                    (end.min(setup.settings.step_limit) - self.counts.issued).min(self.turn.left);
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
        let (group, index) = (&mut self.groups[self.turn.group], self.turn.thread);
        let (thread, ops) = (&mut group.threads[index], &setup.program.ops[..]);
        let before = thread.steps;
        let op = ops.first().ok_or_else(past_the_end)?;
        let mut executor = Executor {
            image: &setup.image,
            op,
            pipes_may_clash: setup.program.pipes_may_clash,
            thread,
            group: &mut group.state,
            shared: &mut self.shared,
        };
        let halt = executor.issue(&setup.program, steps, observer, &mut self.is_reported);
        let (number, offset) = (executor.op.number, executor.op.offset);
        let issued = u64::from(executor.thread.steps.wrapping_sub(before));
        self.turn.left -= issued;
        self.counts.issued += issued;
        match halt? {
            Halt::OutOfSteps => {}
            Halt::Paused => return Ok(Flow::Pause),
            Halt::Blocked => self.turn.left = 0,
            Halt::Request(Request::Barrier) => {
                group.arrive(index, offset, &mut self.shared.findings)
            }
            Halt::Request(Request::Forward(message)) => group
                .forward(index, offset, *message, &mut self.shared)
                .inspect_err(|_| group.threads[index].next = number)?,
            Halt::Request(Request::End) => {
                group.threads[index].status = Status::Ended;
                self.counts.cycles += group.threads[index].scoreboard.now();
                self.turn.left = 0;
            }
        }
        Ok(Flow::Go)
    }

    /// Ends the turn, and says whether every thread that is ready only repeats itself.
    fn is_spinning(&mut self) -> bool {
        let (changes, steps) = (self.shared.changes, self.counts.issued - self.turn.since);
        let Some(group) = self.groups.get_mut(self.turn.group) else { return false };
        let thread = &mut group.threads[self.turn.thread];
        thread.end_turn(steps, changes);
        let spins = |thread: &Thread| {
            thread.status == Status::Ready && thread.spin.spins_under == Some(changes)
        };
        spins(thread)
            && self
                .groups
                .iter()
                .flat_map(|group| &group.threads)
                .all(|it| it.status != Status::Ready || spins(it))
    }

    /// Retires the last turn's group if it can go no further, starts new ones, and picks a thread.
    fn pass_turn(&mut self) {
        let is_ready = |thread: &Thread| thread.status == Status::Ready;
        if self.is_spinning() {
            return self.stop(
                FindingKind::Deadlock,
                "it loops with nothing changing, and no other thread can run",
            );
        }
        let mut next = self.turn.thread + 1;
        if self.groups.get(self.turn.group).is_some_and(|group| !group.threads.iter().any(is_ready))
        {
            let group = self.groups.remove(self.turn.group);
            group.report_deadlock(&self.setup.program, &mut self.shared.findings);
            self.counts.groups_ended += 1;
            group.threads.into_iter().for_each(|it| self.register_files.give_back(it.registers));
        }
        for slot in 0..self.order.resident_groups(self.setup.group_threads) {
            let is_free = self.groups.iter().all(|group| group.slot != slot);
            if is_free && self.groups_started < self.setup.groups {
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
            since: self.counts.issued,
        };
    }

    fn start_group(&mut self, slot: u32) {
        let Setup { image, geometry, group_threads, program, .. } = &*self.setup;
        let number = self.order.nth_group(self.groups_started);
        let state = GroupState {
            number,
            barrier_id: match image.target.barrier_id_mask {
                0 => geometry.group(number).threads(image.simd.into()) << 24,
                _ => self.order.barrier_id(self.groups_started, slot, image.target),
            },
            local_index: slot + 1,
            local: Cells::new(self.shared.memory.local_bytes as usize),
            contests: Contests::new(true),
        };
        self.groups_started += 1;
        let mut dispatch = Dispatch {
            image,
            geometry,
            ops: &program.ops,
            state: &state,
            shared: &mut self.shared,
        };
        let start = |index| {
            let mut thread = dispatch.thread(
                index,
                FIRST_HARDWARE_ID + slot * group_threads + index,
                self.register_files.take(),
            );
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
            barrier_at: 0,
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
