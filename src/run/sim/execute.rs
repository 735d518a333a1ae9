//! Runs one instruction of one thread.

use super::send::Lines;
use super::{
    alu::Workspace,
    cause::{Cause, Causes, Use},
    cells::{Cells, low_bits},
    file,
    finding::{FindingKind, Findings, Site},
    profile::Counter,
    program::{Action, Op},
    race::Races,
    row,
    send::Request,
    thread::Thread,
};
use crate::{
    hardware::{
        abi::KernelImage,
        isa::{Flag, PredMode, Predicate},
    },
    run::device::{Contests, Memory, lanes_of},
};

/// What all the threads of a run share.
#[derive(Debug)]
pub struct Shared {
    pub memory: Memory,
    /// For each surface.
    pub contests: Vec<Contests>,
    pub races: Races,
    pub causes: Causes,
    pub findings: Findings,
    pub workspace: Box<Workspace>,
    /// Those of the message in hand.
    pub lines: Lines,
    /// A byte of a surface, by index and offset, whose last store is wanted.
    pub watched_byte: Option<(usize, usize)>,
    pub watched_store: Option<WatchedStore>,
    /// By their indices among the surfaces.
    pub written_images: Vec<usize>,
    /// For each instruction.
    pub counters: Vec<Counter>,
    pub messages: u64,
    /// Goes up whenever something happens that another thread could be waiting for.
    pub changes: u64,
    pub judges_lanes: bool,
    /// In a shuffled run of fused threads.
    pub partner: Option<super::branch::Partner>,
}

/// A step of a thread that stored to the watched byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WatchedStore {
    pub thread: u32,
    pub step: u32,
    /// The byte of the register file that it took the data from.
    pub register_byte: usize,
}

/// What the threads of a group share.
#[derive(Debug)]
pub struct GroupState {
    pub number: u32,
    /// As it stands in r0.2.
    pub barrier_id: u32,
    /// Haswell's index of the group's local memory.
    pub local_index: u32,
    pub local: Cells,
    pub contests: Contests,
}

/// Why the whole run cannot go on.
pub struct Fatal(pub String);

/// A bit for each lane, some of which may be undefined.
#[derive(Clone, Copy, Debug, Default)]
pub struct LaneBits {
    pub value: u32,
    pub undefined: u32,
}

/// A thread at an instruction, with all that it can reach.
pub struct Executor<'a> {
    pub image: &'a KernelImage,
    pub op: &'a Op,
    /// See [`Program::pipes_may_clash`](super::program::Program::pipes_may_clash).
    pub pipes_may_clash: bool,
    pub thread: &'a mut Thread,
    pub group: &'a mut GroupState,
    pub shared: &'a mut Shared,
}

impl Executor<'_> {
    /// Runs the instruction, and gives what it asks of the other threads or of the dispatcher.
    #[inline(always)]
    pub fn step(&mut self) -> Result<Option<Request>, Fatal> {
        let op = self.op;
        self.thread.next += 1;
        self.thread.count(op, self.unmasked(), &mut self.shared.counters);
        if let Some(journal) = &mut self.thread.registers.journal {
            journal.now = self.thread.steps;
        }
        if let Some(usage) = &op.usage {
            self.check_dependencies(usage);
        }
        let mut request = None;
        match &op.action {
            Action::Compute(_) | Action::Send(_)
                if self.thread.active == 0
                    && self.thread.is_held_back
                    && self.shared.partner.is_some() => {}
            Action::Compute(computation) => self.compute(computation)?,
            &Action::Jump(to) => self.jump(to)?,
            &Action::Branch { jip, uip } => self.branch(jip, uip)?,
            &Action::Call { to, link } => self.call(to, link)?,
            &Action::Return { link } => self.return_to(link)?,
            Action::Send(envelope) => request = self.send(envelope.as_ref())?,
            &Action::Wait(register) => self.wait(register),
            Action::Nothing => {}
            Action::Refuse(reason) => return Err(Fatal(reason.clone())),
        }
        if op.usage.is_some() {
            self.settle_dependencies();
        }

        Ok(request)
    }

    #[cold]
    pub fn report_broken_rules(&mut self) {
        let (at, name) = (self.op.offset, self.op.inst.opcode.name());
        let site = Site { instructions: &[at], threads: &[self.thread.number], lanes: 0 };
        for rule in &self.op.broken {
            let message = format!("The {name} at {at:#x} breaks a rule of the hardware. {rule}");
            self.shared.findings.add(FindingKind::Rule, site, message);
        }
    }

    /// The lanes that the execution mask enables.
    #[inline]
    pub fn unmasked(&self) -> u32 {
        unmasked(self.op, self.thread)
    }

    #[inline(always)]
    pub fn predicate(&self) -> LaneBits {
        predicate(self.op, &self.thread.registers)
    }

    /// The byte of the flag from which a lane's predicate has its undefined bit.
    pub fn undefined_flag_byte(&self, lane: usize) -> usize {
        let start = file::flag(self.op.inst.flag);
        let own = start + (usize::from(self.op.inst.exec.offset) + lane) / 8;
        let other = file::flag(Flag(self.op.inst.flag.0 ^ 2));
        let mut candidates = [own].into_iter().chain(start..start + 4).chain(other..other + 4);
        candidates.find(|&at| self.thread.registers.undefined[at] != 0).unwrap_or(own)
    }

    /// Reports each of these lanes, whose predicate is undefined.
    pub fn report_predicate(&mut self, lanes: u32, used: Use) {
        for lane in lanes_of(lanes) {
            self.report_use(self.undefined_flag_byte(lane), used, Some(lane));
        }
    }

    /// The bits of `mask` at a place in the registers, which are reported unless they are defined.
    #[inline]
    pub fn require(&mut self, at: usize, mask: u64, used: Use, lane: Option<usize>) -> u64 {
        let size = 8 - mask.leading_zeros() as usize / 8;
        let undefined = self.thread.registers.undefined_bits(at, size) & mask;
        if undefined != 0 {
            for byte in (0..size).filter(|byte| undefined >> (8 * byte) & 0xff != 0) {
                self.report_use(at + byte, used, lane);
            }
        }
        self.thread.registers.bits(at, size) & mask
    }

    #[cold]
    fn report_use(&mut self, at: usize, used: Use, lane: Option<usize>) {
        let lanes = self.channel(lane);
        let Shared { memory, causes, findings, .. } = self.shared;
        let id = causes.of_register(self.thread.registers.causes[at], at);
        let site = Site { instructions: &[self.op.offset], threads: &[self.thread.number], lanes };
        if let Some(cause) = causes.get(id) {
            cause.report(used, site, memory, findings);
        }
    }

    /// Names the mask as the cause where the elements of its `masked` lanes stay unwritten.
    pub fn note_masked(&mut self, starts: impl Iterator<Item = usize>, size: usize, masked: u32) {
        let (at, lanes) = (self.op.offset, masked << self.op.inst.exec.offset);
        let (registers, mut cause) = (&mut self.thread.registers, None);
        for start in starts {
            if registers.is_unwritten(start) {
                let id = || self.shared.causes.id(Cause::MaskedWrite { at, lanes });
                registers.causes[start..start + size].fill(*cause.get_or_insert_with(id));
            }
        }
    }

    /// The bit of a lane of this instruction among the thread's channels.
    pub fn channel(&self, lane: Option<usize>) -> u32 {
        let exec = self.op.inst.exec;
        // A scalar stands for every lane that is on.
        let first = if exec.size == 1 && exec.no_mask {
            self.thread.active.trailing_zeros()
        } else {
            exec.offset.into()
        };
        lane.map_or(0, |lane| 1 << ((first as usize + lane) % 32))
    }

    /// Reports a finding that involves this instruction and this thread alone.
    #[cold]
    pub fn report(
        &mut self,
        kind: FindingKind,
        lane: Option<usize>,
        what: &dyn Fn(&Memory) -> String,
    ) {
        let (at, lanes) = (self.op.offset, self.channel(lane));
        let site = Site { instructions: &[at], threads: &[self.thread.number], lanes };
        let (name, memory) = (self.op.inst.opcode.name(), &self.shared.memory);
        let (items, thread) = (self.shared.findings.items, self.thread.number);
        let message = || match kind {
            FindingKind::Rule => format!("The {name} at {at:#x} {}.", what(memory)),
            _ => format!("{} {} (the {name} at {at:#x}).", items.name(thread, lanes), what(memory)),
        };
        self.shared.findings.report(kind, site, message);
    }

    pub fn break_rule(&mut self, lane: Option<usize>, what: std::fmt::Arguments) {
        self.report(FindingKind::Rule, lane, &|_| what.to_string());
    }
}

#[inline]
pub fn unmasked(op: &Op, thread: &Thread) -> u32 {
    if op.inst.exec.no_mask { op.all } else { thread.active >> op.inst.exec.offset & op.all }
}

/// The predicate of each lane, which is true where there is none.
#[inline(always)]
pub fn predicate(op: &Op, registers: &Cells) -> LaneBits {
    match op.inst.pred {
        None => LaneBits { value: op.all, undefined: 0 },
        Some(Predicate { mode: PredMode::Normal, invert })
            if op.lanes + usize::from(op.inst.exec.offset) <= 16 << (!op.inst.flag.0 & 1) =>
        {
            let read = |plane| row::dword(plane, file::flag(op.inst.flag)) >> op.inst.exec.offset;
            let value = read(&registers.bytes) ^ u32::from(invert).wrapping_neg();
            LaneBits { value: value & op.all, undefined: read(&registers.undefined) & op.all }
        }
        Some(predicate) => read_predicate(op, predicate, registers),
    }
}

#[inline(never)]
fn read_predicate(op: &Op, predicate: Predicate, registers: &Cells) -> LaneBits {
    // A bit that is undefined might be 1, and is not surely 1. Any and all keep those two apart.
    let read = |flag: Flag| {
        let (at, size) = (file::flag(flag), if flag.0.is_multiple_of(2) { 4 } else { 2 });
        let (value, undefined) = (registers.bits(at, size), registers.undefined_bits(at, size));
        [value, value & !undefined, value | undefined].map(|bits| bits as u32)
    };
    let flag = op.inst.flag;
    let own = read(flag);
    let vertical = |combine: fn(u32, u32) -> u32| {
        let other = read(Flag(flag.0 ^ 2));
        [0, 1, 2].map(|index| combine(own[index], other[index]))
    };
    let [value, surely, maybe] = match predicate.mode {
        PredMode::Normal => own,
        PredMode::Any(size) => own.map(|bits| by_group(bits, size, |part, _| part != 0)),
        PredMode::All(size) => own.map(|bits| by_group(bits, size, |part, whole| part == whole)),
        PredMode::AnyVertical => vertical(|a, b| a | b),
        PredMode::AllVertical => vertical(|a, b| a & b),
        PredMode::Replicate(component) => own.map(|bits| (bits >> component & 0x1111_1111) * 15),
    };
    let value = if predicate.invert { !value } else { value };
    let shift = op.inst.exec.offset;
    LaneBits { value: value >> shift & op.all, undefined: (surely ^ maybe) >> shift & op.all }
}

/// Sets all the bits of each aligned group that passes a test of its bits and its mask.
fn by_group(bits: u32, size: u8, test: fn(u32, u32) -> bool) -> u32 {
    let groups = (0..32).step_by(size.into()).map(|first| (low_bits(size.into()) as u32) << first);
    groups.filter(|&group| test(bits & group, group)).fold(0, |all, group| all | group)
}
