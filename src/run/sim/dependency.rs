//! Finds the waits that Gen12 code lacks.
//!
//! Nothing here knows time. An instruction is in flight until a later one has waited for it, so a
//! missing wait shows whether or not the timing would have hidden it. An instruction that does not
//! wait for a token also reads what the registers held before the token's holder wrote them.
//!
//! IGC takes three short cuts, which pass: a taken jump drains the pipes, a0 needs no wait, and a
//! unit reads the sources of equally masked instructions in order.

use std::{collections::VecDeque, ops::Range, rc::Rc};

use smallvec::SmallVec;

use super::{
    cells::Cells,
    execute::Executor,
    file,
    finding::{FindingKind, Site},
    operand::Operand,
    program::{Action, Op},
    send::Envelope,
};
use crate::{
    hardware::{
        isa::{
            Exec, GRF_BYTES, Inst, Opcode, Predicate,
            message::Memory,
            swsb::{self, Flow, Pipe, Waits},
        },
        target::{Dependencies, Target},
    },
    run::device::lanes_of,
};

/// Bytes of the general registers and of the accumulators.
#[derive(Debug, Default)]
struct Bytes {
    /// A bit for each register, modulo 128.
    summary: u128,
    registers: SmallVec<[(u8, u32); 6]>,
}

impl Bytes {
    fn add(&mut self, bytes: Range<usize>) {
        for at in bytes.filter(|&at| {
            at < file::GENERAL_BYTES || (file::ACCUMULATOR..file::FLAGS).contains(&at)
        }) {
            let register = (at / GRF_BYTES) as u8;
            self.summary |= 1 << (register % 128);
            match self.registers.last_mut() {
                Some(last) if last.0 == register => last.1 |= 1 << (at % GRF_BYTES),
                _ => self.registers.push((register, 1 << (at % GRF_BYTES))),
            }
        }
    }

    /// The first byte of a register below `end` that both have a part of.
    #[inline]
    fn shared(&self, other: &Self, end: usize) -> Option<usize> {
        let meets =
            |own: &&(u8, u32)| other.registers.iter().any(|it| it.0 == own.0 && it.1 & own.1 != 0);
        self.registers
            .iter()
            .filter(meets)
            .map(|it| usize::from(it.0) * GRF_BYTES)
            .find(|&at| at < end)
    }
}

/// The shared function, whether the memory is local, and the lanes.
type Queue = (Option<u8>, bool, Exec, Option<(Predicate, u8)>);

/// What the scoreboard must know of an instruction.
#[derive(Debug)]
pub struct Usage {
    at: u32,
    opcode: Opcode,
    flow: Flow,
    waits: Waits,
    token: Option<u8>,
    queue: Queue,
    reads: Bytes,
    writes: Bytes,
    /// It touches cr0 or sr0, or ends the thread, and so must run alone.
    steers: bool,
    /// Its registers depend on a0.
    is_open: bool,
}

impl Usage {
    /// With no `registers`, it leaves out what depends on a0.
    pub fn new(
        at: u32,
        inst: &Inst,
        action: &Action,
        registers: Option<&Cells>,
        target: Target,
    ) -> Self {
        let (mut reads, mut writes, lanes) =
            (Bytes::default(), Bytes::default(), inst.exec.size.into());
        let (mut steers, mut is_local) =
            (inst.send().is_some_and(|send| send.end_of_thread), false);
        match action {
            Action::Compute(computation) => {
                let mut add = |bytes: &mut Bytes, operand: &Operand| {
                    let addressed =
                        registers.and_then(|registers| operand.addressed(registers, lanes));
                    for at in
                        (0..lanes).filter_map(|lane| addressed.as_ref().unwrap_or(operand).at(lane))
                    {
                        steers |= (file::STATE..file::NOTIFICATION).contains(&at);
                        bytes.add(at..at + operand.size);
                    }
                };
                computation.sources.iter().for_each(|source| add(&mut reads, source));
                [&computation.dst]
                    .into_iter()
                    .chain(&computation.second_dst)
                    .for_each(|dst| add(&mut writes, dst));
            }
            Action::Send(known) => {
                let found = || Envelope::new(inst, &registers?.bytes[file::ADDRESS..], target).ok();
                if let Some(envelope) = known.clone().or_else(found) {
                    is_local = envelope.message.memory() == Some(Memory::Local);
                    envelope.payloads.into_iter().for_each(|payload| reads.add(payload));
                    writes.add(envelope.response);
                }
            }
            &Action::Call { link, .. } => writes.add(link..link + 8),
            &Action::Return { link } => reads.add(link..link + 8),
            _ => {}
        }
        let is_open = matches!(action, Action::Send(None))
            || matches!(action, Action::Compute(it) if it.is_indirect);
        let queue = (
            inst.send().map(|send| send.sfid),
            is_local,
            inst.exec,
            inst.pred.map(|pred| (pred, inst.flag.0)),
        );
        Self {
            at,
            opcode: inst.opcode,
            flow: inst.flow(target),
            waits: inst.waits(target),
            token: inst.token(),
            queue,
            reads,
            writes,
            steers,
            is_open,
        }
    }

    /// The registers that it reads, and those that it writes.
    #[inline(always)]
    fn summary(&self) -> [u128; 2] {
        [self.reads.summary, self.writes.summary]
    }

    /// Tells most pairs apart at once, given the older one's summary.
    #[inline(always)]
    fn may_meet(&self, [read, written]: [u128; 2]) -> bool {
        (self.reads.summary | self.writes.summary) & written | self.writes.summary & read != 0
    }

    /// How it collides with an instruction in flight, and on which register.
    #[inline]
    fn hazard(&self, older: &Self, older_has_read: bool) -> Option<(Hazard, usize)> {
        // A pipe keeps its own writes in order, and follows the accumulator itself.
        if self.flow == older.flow && self.flow != Flow::OutOfOrder {
            return older
                .writes
                .shared(&self.reads, file::GENERAL_BYTES)
                .map(|at| (Hazard::Read, at));
        }
        let may_read = !older_has_read && (self.flow != older.flow || self.queue != older.queue);
        let on = |hazard, first: &Bytes, second| {
            first.shared(second, file::BYTES).map(|at| (hazard, at))
        };
        on(Hazard::Read, &older.writes, &self.reads)
            .or_else(|| on(Hazard::Write, &older.writes, &self.writes))
            .or_else(|| on(Hazard::Overwrite, &older.reads, &self.writes).filter(|_| may_read))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Hazard {
    Read,
    Write,
    /// Of what the older one reads.
    Overwrite,
}

#[derive(Debug)]
struct Holder {
    usage: Rc<Usage>,
    step: u32,
    has_read: bool,
    /// What the registers that it writes held before.
    before: SmallVec<[[u8; GRF_BYTES]; 4]>,
}

impl Holder {
    #[cold]
    fn take_back(&self, reader: &Usage, registers: &mut [u8], late: &mut Vec<(usize, u8)>) {
        for (&(register, mask), before) in self.usage.writes.registers.iter().zip(&self.before) {
            let overwritten = reader
                .writes
                .registers
                .iter()
                .filter(|it| it.0 == register)
                .fold(0, |all, it| all | it.1);
            for byte in lanes_of(mask) {
                let at = usize::from(register) * GRF_BYTES + byte;
                let result = std::mem::replace(&mut registers[at], before[byte]);
                late.extend((overwritten >> byte & 1 == 0).then_some((at, result)));
            }
        }
    }
}

/// The instructions in each pipe that nothing has waited for, by [`Pipe::index`], the latest first.
#[derive(Debug, Default)]
struct Pipes([VecDeque<Rc<Usage>>; 2]);

/// An older instruction, with its pipe, its distance, and the register that stands between the two.
type Clash<'a> = (&'a Usage, Pipe, u8, Option<(Hazard, usize)>);

impl Pipes {
    /// Gives `found` the first clash in each pipe.
    fn issue(&mut self, usage: &Rc<Usage>, mut found: impl FnMut(Clash)) {
        for (queue, distance) in self.0.iter_mut().zip(usage.waits.distances).filter(|it| it.1 > 0)
        {
            queue.truncate(usize::from(distance) - 1);
        }
        if usage.flow == Flow::Idle {
            return;
        }
        for (queue, pipe) in self.0.iter().zip([Pipe::Float, Pipe::Integer]) {
            for (older, distance) in queue.iter().zip(1..) {
                let hazard =
                    usage.may_meet(older.summary()).then(|| usage.hazard(older, false)).flatten();
                if hazard.is_some() || usage.steers || older.steers {
                    found((older, pipe, distance, hazard));
                    break;
                }
            }
        }
        if let Flow::InOrder(pipe) = usage.flow {
            let queue = &mut self.0[pipe.index()];
            queue.truncate(usize::from(swsb::PIPE_DEPTH) - 1);
            queue.push_front(usage.clone());
        }
    }

    fn drain(&mut self) {
        self.0.iter_mut().for_each(VecDeque::clear);
    }
}

/// Since a jump drains the pipes, they are fullest in a thread that takes none.
pub fn pipes_may_clash(ops: &[Op]) -> bool {
    let mut pipes = Pipes::default();
    ops.iter().any(|op| {
        let Some(usage) = &op.usage else { return false };
        let mut clashes = usage.is_open;
        pipes.issue(usage, |_| clashes = true);
        clashes
    })
}

/// The instructions of one thread that nothing has waited for.
#[derive(Debug, Default)]
pub struct InFlight {
    pipes: Pipes,
    /// By token. Threads that have no scoreboard keep it empty.
    tokens: Vec<Option<Holder>>,
    /// A bit for each token that has a holder.
    held: u16,
    /// Covers the summaries of the holders.
    summary: [u128; 2],
    /// The bytes of results that the present instruction has not waited for, and so must not see.
    taken_back: Vec<(usize, u8)>,
}

fn each(tokens: u16) -> impl Iterator<Item = usize> {
    lanes_of(tokens.into())
}

impl InFlight {
    /// Does an instruction's waits for tokens, and says whether it is clear of the holders that are left.
    #[inline(always)]
    pub fn lets_pass(&mut self, usage: &Usage) -> bool {
        if (usage.waits.sources | usage.waits.results) & self.held != 0 {
            self.wait(usage.waits);
        }
        !usage.may_meet(self.summary) || usage.flow == Flow::Idle || !self.has_holder_near(usage)
    }

    #[inline(never)]
    fn has_holder_near(&self, usage: &Usage) -> bool {
        let mut holders = each(self.held).filter_map(|token| self.tokens[token].as_ref());
        holders.any(|it| {
            usage.may_meet(it.usage.summary()) && usage.hazard(&it.usage, it.has_read).is_some()
        })
    }

    #[inline(never)]
    fn wait(&mut self, waits: Waits) {
        for token in each(waits.sources & self.held) {
            let Some((queue, step)) =
                self.tokens[token].as_ref().map(|it| (it.usage.queue, it.step))
            else {
                continue;
            };
            for other in each(self.held) {
                if let Some(other) = &mut self.tokens[other] {
                    other.has_read |= other.step <= step && other.usage.queue == queue;
                }
            }
        }
        self.held &= !waits.results;
        self.summary = Default::default();
        for token in each(self.held) {
            self.cover(token);
        }
    }

    fn cover(&mut self, token: usize) {
        if let Some(holder) = &self.tokens[token] {
            let [read, written] = holder.usage.summary();
            self.summary[0] |= if holder.has_read { 0 } else { read };
            self.summary[1] |= written;
        }
    }
}

impl Executor<'_> {
    /// Follows [`Self::check_dependencies`] and the instruction itself.
    #[inline]
    pub fn settle_dependencies(&mut self) {
        let thread = &mut *self.thread;
        while let Some((at, byte)) = thread.in_flight.taken_back.pop() {
            thread.registers.bytes[at] = byte;
        }
        if self.pipes_may_clash && thread.next != self.op.number + 1 {
            thread.in_flight.pipes.drain();
        }
    }

    #[inline(never)]
    pub fn check_dependencies(&mut self, usage: &Rc<Usage>) {
        let (op, target) = (self.op, self.image.target);
        let usage = match usage.is_open {
            true => &Rc::new(Usage::new(
                op.offset,
                &op.inst,
                &op.action,
                Some(&self.thread.registers),
                target,
            )),
            false => usage,
        };
        let flight = &mut self.thread.in_flight;
        let (is_clear, registers) = (flight.lets_pass(usage), &mut self.thread.registers.bytes);
        let (findings, threads) = (&mut self.shared.findings, [self.thread.number]);
        let mut report = |older: &Usage,
                          hazard: Option<(Hazard, usize)>,
                          wait: &dyn Fn() -> String| {
            let site = Site { instructions: &[usage.at, older.at], threads: &threads, lanes: 0 };
            findings
                .report(FindingKind::Dependency, site, || describe(usage, older, hazard, &wait()));
        };
        if self.pipes_may_clash {
            flight.pipes.issue(usage, |(older, pipe, distance, hazard)| {
                let letter =
                    if target.dependencies == Dependencies::TwoPipes { pipe.row().0 } else { "" };
                report(older, hazard, &|| format!("{letter}@{}", swsb::MAX_DISTANCE.min(distance)));
            });
        }
        for token in each(if is_clear { 0 } else { flight.held }) {
            if let Some(holder) = &flight.tokens[token]
                && usage.may_meet(holder.usage.summary())
                && let Some(hazard) = usage.hazard(&holder.usage, holder.has_read)
            {
                if hazard.0 == Hazard::Read {
                    holder.take_back(usage, registers, &mut flight.taken_back);
                }
                report(&holder.usage, Some(hazard), &|| {
                    format!(
                        "${token}.{}",
                        if hazard.0 == Hazard::Overwrite { "src" } else { "dst" }
                    )
                });
            }
        }
        if let (Flow::OutOfOrder, Some(token)) = (usage.flow, usage.token) {
            flight.held |= 1 << token;
            let before = usage
                .writes
                .registers
                .iter()
                .map(|it| registers.as_chunks().0[usize::from(it.0)])
                .collect();
            flight.tokens.resize_with(swsb::TOKENS.into(), || None);
            flight.tokens[usize::from(token)] = Some(Holder {
                usage: usage.clone(),
                step: self.thread.steps,
                has_read: false,
                before,
            });
            flight.cover(token.into());
        }
    }
}

#[cold]
fn describe(later: &Usage, older: &Usage, hazard: Option<(Hazard, usize)>, wait: &str) -> String {
    let [later, older] = [later, older].map(|it| format!("{} at {:#x}", it.opcode.name(), it.at));
    let clash = match hazard.map(|(hazard, at)| (hazard, file::name(at))) {
        Some((Hazard::Read, name)) => {
            format!("reads {name}, which the {older} may not have written yet")
        }
        Some((Hazard::Write, name)) => {
            format!("writes {name}, which the {older} may write later still")
        }
        Some((Hazard::Overwrite, name)) => {
            format!("writes {name}, which the {older} may not have read yet")
        }
        None => format!("may overlap the {older}, though one of them changes the thread's state"),
    };
    format!("The {later} {clash}. It needs the wait {{{wait}}}.")
}
