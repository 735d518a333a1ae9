//! A work-group in flight: its threads, and the gateway through which they synchronise.

use std::rc::Rc;

use super::{
    cause::Cause,
    cells::Cell,
    dispatch,
    execute::{Fatal, GroupState, Shared},
    file,
    finding::{FindingKind, Findings, Site},
    program::Program,
    race::{self, Clock},
    send::Forward,
    thread::{Delivery, Notification, Status, Thread},
};
use crate::hardware::isa::GRF_BYTES;

#[derive(Debug)]
pub struct Group {
    /// Which of the places for a group on the GPU it holds.
    pub slot: u32,
    pub state: GroupState,
    pub threads: Vec<Thread>,
    /// The threads that have reached the barrier, by index, and all that they had seen.
    pub arrived: Vec<usize>,
    pub barrier_clock: Clock,
    /// The offset of the first one's message.
    pub barrier_at: u32,
}

impl Group {
    /// Takes a barrier message, which thread `index` sent from the offset `at`.
    pub fn arrive(&mut self, index: usize, at: u32, findings: &mut Findings) {
        let thread = &mut self.threads[index];
        if self.arrived.contains(&index) {
            let site = Site { instructions: &[at], threads: &[thread.number], lanes: 0 };
            let message =
                || format!("Thread {} reaches one barrier twice, at {at:#x}.", thread.number);
            findings.report(FindingKind::Rule, site, message);
        }
        let (items, number, absent) =
            (findings.items, thread.number, thread.dispatched & !thread.active);
        if self.arrived.is_empty() {
            self.barrier_at = at;
        }
        if absent != 0 {
            let site = Site { instructions: &[at], threads: &[number], lanes: absent };
            findings.report(FindingKind::Barrier, site, || format!("{} does not reach a barrier that others of its group reach (thread {number}, at {at:#x}).", items.name(number, absent)));
        } else if at != self.barrier_at {
            let other = self.barrier_at;
            let site = Site { instructions: &[at, other], threads: &[number], lanes: 0 };
            findings.report(FindingKind::Barrier, site, || format!("{} is at another barrier than others of its group (thread {number} at {at:#x}, and they at {other:#x}).", items.name(number, 1)));
        }
        self.barrier_clock.resize(thread.clock.len(), 0);
        race::join(&mut self.barrier_clock, &thread.clock);
        thread.clock[index] += 1;
        self.arrived.push(index);
        if self.arrived.len() == self.threads.len() {
            let clock = Rc::new(std::mem::take(&mut self.barrier_clock));
            for index in self.arrived.drain(..) {
                self.threads[index]
                    .notify(0, Notification { clock: clock.clone(), is_barrier: true });
            }
        }
    }

    /// Delivers a forwarded message at once. Its bytes count as racing until a `wait` covers them.
    pub fn forward(
        &mut self,
        sender: usize,
        at: u32,
        message: Forward,
        shared: &mut Shared,
    ) -> Result<(), Fatal> {
        let Forward { recipient, bytes, data, notifies } = message;
        let (from, clock) =
            (self.threads[sender].number, Rc::new(self.threads[sender].clock.clone()));
        self.threads[sender].clock[sender] += 1;
        let is_recipient =
            |it: &&mut Thread| dispatch::place(it) == recipient && it.status != Status::Ended;
        let thread = self.threads.iter_mut().find(is_recipient).ok_or_else(|| {
            let (eu, slot) = (recipient >> 8, recipient & 7);
            Fatal(format!(
                "it forwards to slot {slot} of EU {eu}, where no thread of its group is running"
            ))
        })?;
        let start = thread.gateway_base * GRF_BYTES + bytes.start;
        if !(GRF_BYTES..file::GENERAL_BYTES).contains(&start) {
            return Err(Fatal(format!(
                "it forwards to r{}, outside r1 to r127",
                start / GRF_BYTES
            )));
        }

        let dwords = start / 4..(start + data.len()).div_ceil(4);
        let uses = thread.last_uses.get(dwords).unwrap_or_default();
        let last_use = uses.iter().find(|used| used.0 > clock[thread.index]).map(|used| used.1);
        let overlaps =
            |it: &&Delivery| it.start < start + data.len() && start < it.start + it.data.len();
        let unread = thread.deliveries.iter().find(overlaps).map(|it| it.at);
        if let Some(other) = last_use.or(unread) {
            let site =
                Site { instructions: &[at, other], threads: &[from, thread.number], lanes: 0 };
            shared.findings.report(FindingKind::Race, site, || {
                format!(
                    "Thread {from} forwards to {} of thread {} at {at:#x}, and those bytes are used \
                     at {other:#x}, with no barrier or notification between.",
                    file::name(start),
                    thread.number
                )
            });
        }
        thread.deliveries.retain(|it| !overlaps(&it));

        let cause = shared.causes.id(Cause::Unawaited { at, sender: from });
        for (at, cell) in (start..).zip(&data) {
            thread.registers.set_cell(at, Cell { byte: cell.byte, undefined: 0xff, cause });
        }
        thread.deliveries.push(Delivery { at, start, data, cause, sender, time: clock[sender] });
        if let Some(register) = notifies {
            thread.notify(register, Notification { clock, is_barrier: false });
        }
        Ok(())
    }

    /// Reports that no thread is ready although some have not ended.
    pub fn report_deadlock(&self, program: &Program, findings: &mut Findings) {
        let ended = self.threads.iter().filter(|thread| thread.status == Status::Ended).count();
        if let Some(gone) = self.threads.iter().find(|it| {
            it.status == Status::Ended
                && !self.arrived.is_empty()
                && !self.arrived.contains(&it.index)
        }) {
            let (items, at) = (findings.items, self.barrier_at);
            let site = Site { instructions: &[at], threads: &[gone.number], lanes: 0 };
            findings.report(FindingKind::Barrier, site, || {
                format!(
                    "{} ends while others of its group wait at a barrier (thread {}, at {at:#x}).",
                    items.name(gone.number, 1),
                    gone.number
                )
            });
        }
        for thread in &self.threads {
            let Status::Waiting(register) = thread.status else { continue };
            let at = program.ops[thread.next as usize].offset;
            let site = Site { instructions: &[at], threads: &[thread.number], lanes: 0 };
            findings.report(FindingKind::Deadlock, site, || {
                let (arrived, all) = (self.arrived.len(), self.threads.len());
                let awaited = match self.arrived.contains(&thread.index) && register == 0 {
                    true => format!(
                        "at a barrier that only {arrived} of its group's {all} threads reach"
                    ),
                    false => format!(
                        "for a notification on n0.{register} that no thread of its group sends"
                    ),
                };
                let others =
                    if ended > 0 { format!("; {ended} of them ended") } else { String::new() };
                format!("Thread {} waits for ever at {at:#x}, {awaited}{others}.", thread.number)
            });
        }
    }
}
