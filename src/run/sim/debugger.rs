//! Steps through one thread, forwards and back. A run is deterministic, so going back is replay.

use std::rc::Rc;

use super::{
    Settings,
    machine::{Flow, Machine, Setup},
    program::Op,
    step::Step,
    thread::Thread,
};
use crate::{
    hardware::abi::KernelImage,
    run::launch::{self, Launch},
};

/// One lane of one operand of a step: what wrote a register, or what a store took its data from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Writer {
    pub thread: u32,
    pub step: u32,
    /// Of the instruction.
    pub offset: u32,
    /// An index into `Step::operands`.
    pub operand: usize,
    pub lane: usize,
}

#[derive(Debug)]
pub struct Debugger {
    setup: Rc<Setup>,
    /// Where the last step left the run, from which later steps of that thread can go on.
    cursor: Option<(Machine, u32)>,
    path: Option<(u32, Vec<u32>)>,
}

impl Debugger {
    pub fn new(
        image: &KernelImage,
        launch: Rc<Launch>,
        settings: &Settings,
    ) -> launch::Result<Self> {
        Ok(Self { setup: Setup::new(image, launch, settings)?, cursor: None, path: None })
    }

    fn restart(&self) -> Machine {
        Machine::new(self.setup.clone(), Default::default())
    }

    /// The offset of the instruction at each step of a thread.
    pub fn path(&mut self, thread: u32) -> &[u32] {
        if self.path.as_ref().is_none_or(|path| path.0 != thread) {
            let mut offsets = Vec::new();
            let mut record = |op: &Op, running: &Thread| {
                if running.number != thread {
                    return Flow::Go;
                }
                offsets.push(op.offset);
                if op.inst.send().is_some_and(|send| send.end_of_thread) {
                    Flow::Pause
                } else {
                    Flow::Go
                }
            };
            self.restart().advance(u64::MAX, Some(&mut record));
            self.path = Some((thread, offsets));
        }
        self.path.as_ref().map_or(&[], |path| &path.1)
    }

    /// The lanes that control flow has on at each of a thread's first steps.
    pub fn masks(&self, thread: u32, most: usize) -> Vec<u32> {
        let mut masks = Vec::new();
        self.restart().advance(
            u64::MAX,
            Some(&mut |op, running| {
                let is_own = running.number == thread;
                masks.extend(is_own.then_some(running.active));
                let ends = is_own && op.inst.send().is_some_and(|send| send.end_of_thread);
                if ends || masks.len() == most { Flow::Pause } else { Flow::Go }
            }),
        );
        masks
    }

    /// `None` if the thread does not get that far.
    pub fn step(&mut self, thread: u32, step: u32) -> Option<Step> {
        let is_behind =
            |(machine, done): &(Machine, u32)| machine.journalled == Some(thread) && *done < step;
        let mut machine =
            self.cursor.take().filter(is_behind).map_or_else(|| self.restart(), |cursor| cursor.0);
        machine.journalled = Some(thread);
        let mut seek = |_: &Op, running: &Thread| {
            if (running.number, running.steps) == (thread, step) { Flow::Pause } else { Flow::Go }
        };
        machine.advance(u64::MAX, Some(&mut seek));
        let found = Step::take(&mut machine);
        self.cursor = Some((machine, step));
        found
    }

    /// The step that last wrote a lane of a source before this step read it, or `None` if the
    /// value is an immediate or came with the dispatch.
    pub fn writer(
        &mut self,
        thread: u32,
        step: u32,
        operand: usize,
        lane: usize,
    ) -> Option<Writer> {
        let lane = *self.step(thread, step)?.operands.get(operand)?.lanes.get(lane)?;
        self.locate(thread, lane.writer?, lane.byte?, true)
    }

    /// The store that last wrote a byte of a buffer argument.
    pub fn last_store(&mut self, buffer: &str, byte: usize) -> Option<Writer> {
        let mut machine = self.restart();
        let (surface, range) = machine.shared.memory.place_of(buffer)?;
        machine.shared.watched_byte = Some((surface, range.into_iter().nth(byte)?));
        machine.advance(u64::MAX, None);
        let store = machine.shared.watched_store?;
        self.locate(store.thread, store.step, store.register_byte, false)
    }

    /// Finds the lane of a step that holds a byte of the register file.
    fn locate(&mut self, thread: u32, step: u32, byte: usize, is_written: bool) -> Option<Writer> {
        let found = self.step(thread, step)?;
        let operands =
            found.operands.iter().enumerate().filter(|(_, it)| it.is_written() == is_written);
        let mut lanes =
            operands.filter_map(|(index, operand)| Some((index, operand.lane_at(byte)?)));
        let (operand, lane) = lanes.next().unwrap_or_default();
        Some(Writer { thread, step, offset: found.offset, operand, lane })
    }
}

/// Every step of a run, in the order of their issue.
#[derive(Debug)]
pub struct Trace(Machine);

impl Trace {
    pub fn new(
        image: &KernelImage,
        launch: Rc<Launch>,
        settings: &Settings,
    ) -> launch::Result<Self> {
        Ok(Self(Machine::new(Setup::new(image, launch, settings)?, Default::default())))
    }
}

impl Iterator for Trace {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        Step::take(&mut self.0)
    }
}
