//! The state of one hardware thread.

use std::{collections::VecDeque, ops::Range, rc::Rc};

use super::{
    cause::CauseId,
    cells::{Cell, Cells},
    dependency::InFlight,
    file,
    program::{Action, Op},
    race::{Access, AccessKind, Clock, Fenced, Moment, Party},
    spin::SpinWatch,
    timing::Scoreboard,
};
use crate::{hardware::isa::Opcode, ir::Rounding, support::real::Real};

pub const ACCUMULATOR_WORDS: usize = (file::FLAGS - file::ACCUMULATOR) / 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Ready,
    /// At a `wait` on this sub-register of n0.
    Waiting(usize),
    Ended,
}

/// Bytes that another thread forwarded to this one's registers, and that no `wait` has covered yet.
#[derive(Clone, Debug)]
pub struct Delivery {
    /// The offset of the send.
    pub at: u32,
    pub start: usize,
    pub data: Vec<Cell>,
    /// What marks the bytes until then.
    pub cause: CauseId,
    /// The sender's index in the group, and its own time when it sent them.
    pub sender: usize,
    pub time: u32,
}

#[derive(Clone, Debug)]
pub struct Notification {
    /// What its senders had seen.
    pub clock: Rc<Clock>,
    pub is_barrier: bool,
}

#[derive(Debug)]
pub struct Thread {
    /// In the launch: the group's number × the threads in a whole group + `index`.
    pub number: u32,
    /// In the group.
    pub index: usize,
    /// Among the threads on the GPU, which decides its stack, its scratch space and its EU.
    pub hardware_id: u32,
    pub status: Status,
    /// The number of the next instruction.
    pub next: u32,
    pub steps: u32,
    pub dispatched: u32,
    /// The channels whose own IP is the thread's.
    pub active: u32,
    /// With no lane on, its unmasked instructions do nothing either.
    pub is_held_back: bool,
    /// The other channels, with the number of the instruction at which they wait.
    pub parked: Vec<(u32, u32)>,
    pub registers: Cells,
    /// The bits of each integer in the accumulator above those of its type, by its first word.
    /// It is empty until the accumulator is written.
    pub accumulator_high: Vec<i64>,
    /// The stacks of all its lanes.
    pub stack: Cells,
    pub scratch: Cells,
    pub notifications: [VecDeque<Notification>; 3],
    pub deliveries: Vec<Delivery>,
    /// The register from which forwarded messages count.
    pub gateway_base: usize,
    /// Its own time when it last used each dword of the general registers, and the offset of the
    /// instruction that did. Kept only for code that forwards.
    pub last_uses: Vec<(u32, u32)>,
    pub clock: Clock,
    /// Barrier messages that it has sent, and those that it has waited for.
    pub barriers_sent: u32,
    pub barriers_passed: u32,
    pub scoreboard: Scoreboard,
    pub in_flight: InFlight,
    /// The memory from which it loads its own payload.
    pub payload: Cells,
    pub fenced: Fenced,
    pub spin: SpinWatch,
}

impl Thread {
    /// Wakes the channels that wait at the next instruction.
    #[inline(always)]
    pub fn wake_channels(&mut self) {
        if let Some(place) = self.parked.iter().position(|&(at, _)| at == self.next) {
            self.active |= self.parked.swap_remove(place).1;
        }
    }

    pub fn park(&mut self, channels: u32, at: u32) {
        self.active &= !channels;
        match self.parked.iter_mut().find(|parked| parked.0 == at) {
            Some(parked) => parked.1 |= channels,
            None if channels != 0 => self.parked.push((at, channels)),
            None => {}
        }
    }

    /// Whether it must stop before this instruction until a notification comes.
    #[inline]
    pub fn blocks_at(&mut self, op: &Op) -> bool {
        let Action::Wait(register) = op.action else { return false };
        // n0.1 is the debugger's, which is taken to answer at once.
        // `sync.bar` waits only for a barrier that the thread has signalled.
        let is_due = op.inst.opcode != Opcode::Sync || self.barriers_sent > self.barriers_passed;
        let blocks = register != 1 && is_due && self.notifications[register].is_empty();
        if blocks {
            self.status = Status::Waiting(register);
        }
        blocks
    }

    pub fn notify(&mut self, register: usize, notification: Notification) {
        self.notifications[register].push_back(notification);
        if self.status == Status::Waiting(register) {
            self.status = Status::Ready;
        }
    }

    /// Its access to memory by a send.
    #[inline]
    pub fn access(&self, kind: AccessKind, send: &Op, group: u32, serial: u64) -> Access<'_> {
        let phase = (self.barriers_sent == self.barriers_passed).then_some(self.barriers_passed);
        let party = Party { kind, at: send.offset, thread: self.number };
        let moment = Moment { group, index: self.index, clock: &self.clock, serial };
        Access { party, moment, phase, is_volatile: send.is_volatile }
    }

    /// After an atomic. What the thread does next is no part of what its last fence releases.
    pub fn end_release(&mut self) {
        if let Fenced::All = self.fenced {
            self.fenced = Fenced::UpTo(Rc::new(self.clock.clone()));
            self.clock[self.index] += 1;
        }
    }

    pub fn note_uses(&mut self, op: &Op) {
        self.last_uses.resize(file::BYTES / 4, (0, 0));
        let used = (self.clock[self.index], op.offset);
        let mut note =
            |bytes: Range<usize>| self.last_uses[bytes.start / 4..bytes.end.div_ceil(4)].fill(used);
        match &op.action {
            Action::Compute(it) => {
                it.sources.iter().chain([&it.dst]).filter_map(|it| it.span()).for_each(note)
            }
            Action::Send(Some(it)) => {
                it.payloads.iter().chain([&it.response]).for_each(|it| note(it.clone()))
            }
            _ => {}
        }
    }

    /// How floats treat denormals, by cr0.0 bit 7.
    #[inline]
    pub fn single(&self) -> Real {
        if self.registers.bytes[file::CONTROL] & 0x80 == 0 {
            Real::F32
        } else {
            Real::F32WithDenormals
        }
    }

    /// By cr0.0 bits 5:4, unless results go to the nearest.
    #[inline]
    pub fn rounding(&self) -> Option<Rounding> {
        match self.registers.bytes[file::CONTROL] >> 4 & 3 {
            0 => None,
            1 => Some(Rounding::Up),
            2 => Some(Rounding::Down),
            _ => Some(Rounding::Zero),
        }
    }

    /// Brings the read-only registers up to date, for an instruction at `offset` that reads one.
    pub fn mirror_state(&mut self, offset: u32) {
        // ce0 ignores the dispatch mask.
        let parked = self.parked.iter().fold(0, |all, parked| all | parked.1);
        self.registers.set(file::CHANNEL_ENABLE, 4, (!parked).into());
        for (index, queue) in self.notifications.iter().enumerate() {
            self.registers.set(file::NOTIFICATION + 4 * index, 4, queue.len() as u64);
        }
        self.registers.set(file::IP, 4, offset.into());
        self.registers.write(file::TIMESTAMP, &[0; 32]);
        self.registers.set(file::TIMESTAMP, 8, self.scoreboard.now());
    }
}
