//! The instructions that compute: they read all their sources, and then write.

mod dwords;
mod integer;
mod real;
mod rounding;
mod short_cut;
mod undefined;

use std::cmp::Ordering;

pub use short_cut::ShortCut;
use smallvec::SmallVec;

use super::{
    cause::{Cause, Use},
    cells::JUNK,
    execute::{Executor, Fatal, LaneBits},
    file,
    operand::{Lanes, Operand, Place},
    program::{Computation, Domain, Op},
};
use crate::{
    hardware::isa::{Cond, MathFn, Opcode, PredMode, Predicate, Type},
    run::device::lanes_of,
};

/// The lanes of the instruction in hand. It is kept between instructions so as not to be cleared.
#[derive(Debug, Default)]
pub struct Workspace {
    /// The bits of each source.
    raw: [Lanes<u64>; 3],
    /// Integer sources, after their modifiers.
    integers: [Lanes<i128>; 3],
    /// An integer result, before it is narrowed.
    exact: Lanes<i128>,
    /// What the accumulator gets, or the remainder.
    second: Lanes<i128>,
    /// The bits of the destination.
    result: Lanes<u64>,
    /// The outcome of the conditional modifier.
    flags: u32,
    taints: Lanes<undefined::Taint>,
}

/// An instruction, with the operands that it has this time.
#[derive(Clone, Copy)]
struct Job<'a> {
    op: &'a Op,
    computation: &'a Computation,
    dst: &'a Operand,
    sources: &'a [Operand],
    /// The lanes that take the first source of a `sel`.
    predicate: LaneBits,
}

impl Job<'_> {
    /// The lanes in which a predicated `cmp` gives its flag the value that would have skipped it.
    fn settled_either_way(&self, flags: u32) -> u32 {
        let inst = &self.op.inst;
        let only_sets_flag = inst.opcode == Opcode::Cmp && inst.dst.is_null();
        match inst.pred.filter(|_| only_sets_flag) {
            Some(Predicate { mode: PredMode::Normal, invert: true }) => flags,
            Some(Predicate { mode: PredMode::Normal, invert: false }) => !flags,
            _ => 0,
        }
    }

    fn writes_flag(&self) -> bool {
        let is_macro = matches!(self.computation.function, Some(MathFn::Invm | MathFn::Rsqrtm));
        let only_selects = matches!(self.computation.opcode, Opcode::Sel | Opcode::Csel);
        is_macro || (self.op.inst.cond.is_some() && !only_selects)
    }
}

impl Executor<'_> {
    #[inline(never)]
    pub fn compute(&mut self, computation: &Computation) -> Result<(), Fatal> {
        if computation.does_nothing || self.take_short_cut() {
            return Ok(());
        }
        if computation.reads_state {
            self.thread.mirror_state(self.op.offset);
        }
        let (dst, sources, predicate) = (&computation.dst, &*computation.sources, self.predicate());
        let job = Job { op: self.op, computation, dst, sources, predicate };
        if computation.is_indirect { self.compute_indirectly(job) } else { self.run(job) }
    }

    fn compute_indirectly(&mut self, job: Job) -> Result<(), Fatal> {
        let registers = &self.thread.registers;
        let addressed =
            |it: &Operand| it.addressed(registers, job.op.lanes).unwrap_or_else(|| it.clone());
        let sources: SmallVec<[_; 3]> = job.sources.iter().map(addressed).collect();
        let dst = addressed(job.dst);
        if let Place::Indirect { words, .. } = &job.dst.place {
            let mut lanes =
                lanes_of(self.unmasked() & job.predicate.value & job.computation.write_mask);
            if let Some(lane) = lanes.find(|&lane| dst.at(lane) == Some(file::NULL)) {
                self.require(
                    file::ADDRESS + 2 * usize::from(words[lane]),
                    0xffff,
                    Use::Address,
                    Some(lane),
                );
                return Err(Fatal("a0 points its destination at no general register".into()));
            }
        }
        self.run(Job { dst: &dst, sources: &sources, ..job })
    }

    fn run(&mut self, job: Job) -> Result<(), Fatal> {
        let Job { op, computation, dst, sources, predicate } = job;
        let unmasked = self.unmasked();
        let live = unmasked & computation.write_mask;
        let enabled = if computation.opcode == Opcode::Sel { live } else { live & predicate.value };
        let unsure = live & predicate.undefined;
        self.note_masked_dst(dst, unmasked);
        if enabled | unsure == 0 {
            return Ok(());
        }

        let (workspace, thread) = (&mut *self.shared.workspace, &*self.thread);
        let mut is_defined = unsure == 0;
        for (source, raw) in sources.iter().zip(&mut workspace.raw) {
            is_defined &= source.read(&thread.registers, &mut raw[..op.lanes]);
        }
        match computation.kind {
            Domain::Raw => workspace.select(job),
            Domain::Integer => workspace.compute_integers(job, thread, self.image.target)?,
            Domain::Real(ty) => {
                workspace.compute_reals(job, ty, thread.single(), self.image.target)?
            }
        }
        if let Some(direction) = thread.rounding().filter(|_| computation.kind != Domain::Raw) {
            workspace.round_towards(direction, job, thread.single());
        }
        let settled = job.settled_either_way(workspace.flags) & unsure;
        let (enabled, unsure) = (enabled | settled, unsure & !settled);
        let tainted = if is_defined { 0 } else { self.find_taints(job, enabled, unsure) };
        self.write_results(job, enabled);
        if tainted != 0 {
            self.apply_taints(job, tainted);
        }
        self.apply_side_effects(job, enabled)
    }

    fn write_results(&mut self, job: Job, enabled: u32) {
        let (workspace, thread) = (&mut *self.shared.workspace, &mut *self.thread);
        let lanes = job.op.lanes;
        if let Place::Direct { layout, .. } = &job.dst.place {
            layout.scatter(
                &mut thread.registers,
                job.dst.size,
                &workspace.result[..lanes],
                enabled,
            );
        }
        let mut write_wide = |operand: &Operand, values: &Lanes<i128>, is_written: bool| {
            for (lane, at) in lanes_of(enabled).filter_map(|lane| Some((lane, operand.at(lane)?))) {
                if !is_written {
                    thread.registers.set(at, operand.size, values[lane] as u64);
                }
                if operand.is_accumulator() {
                    let high =
                        if operand.ty.is_float() { 0 } else { values[lane] >> (8 * operand.size) };
                    thread.accumulator_high.resize(super::thread::ACCUMULATOR_WORDS, 0);
                    thread.accumulator_high[(at - file::ACCUMULATOR) / 2] = high as i64;
                }
            }
        };
        if job.dst.is_accumulator() {
            write_wide(job.dst, &workspace.exact, true);
        }
        if let Some(second) = &job.computation.second_dst {
            write_wide(second, &workspace.second, false);
        }
        if job.writes_flag() {
            let (at, shift) = (file::flag(job.op.inst.flag), job.op.inst.exec.offset);
            thread.registers.set_field(at, enabled << shift, workspace.flags << shift);
        }
    }

    fn note_masked_dst(&mut self, dst: &Operand, unmasked: u32) {
        let masked = self.op.all & !unmasked;
        if dst.stays_unwritten(&self.thread.registers, masked) {
            self.note_masked(lanes_of(masked).filter_map(|lane| dst.at(lane)), dst.size, masked);
        }
    }

    fn apply_side_effects(&mut self, job: Job, enabled: u32) -> Result<(), Fatal> {
        let Place::Direct { layout, span } = &job.dst.place else { return Ok(()) };
        let narrows_double = job.computation.kind == Domain::Real(Type::DF) && job.dst.size == 4;
        if narrows_double && job.computation.opcode == Opcode::Mov && span.end < file::GENERAL_BYTES
        {
            let what = "the upper dword that a conversion from a double destroys";
            let cause = self.shared.causes.id(Cause::Spoiled { at: job.op.offset, what });
            for at in lanes_of(enabled).map(|lane| layout.at(lane)).filter(|at| at % 8 == 0) {
                self.thread.registers.set(at + 4, 4, JUNK);
                self.thread.registers.taint(at + 4, u32::MAX.into(), cause);
            }
        }
        if span.start == file::CONTROL && self.thread.registers.bytes[file::CONTROL] & 1 != 0 {
            return Err(Fatal("the simulator models only IEEE mode".into()));
        }
        Ok(())
    }
}

impl Workspace {
    /// Copies the first source, or the second where a `sel`'s predicate is false.
    fn select(&mut self, job: Job) {
        let lanes = job.op.lanes;
        self.result[..lanes].copy_from_slice(&self.raw[0][..lanes]);
        if job.computation.opcode == Opcode::Sel {
            for lane in lanes_of(job.op.all & !job.predicate.value) {
                self.result[lane] = self.raw[1][lane];
            }
        }
    }
}

/// Whether a condition holds of an ordering, which is `None` with a NaN.
#[inline]
fn holds(cond: Cond, order: Option<Ordering>) -> bool {
    // A bit each for less, equal, greater and unordered.
    let outcomes = match cond {
        Cond::Lt => 0b0001,
        Cond::Eq => 0b0010,
        Cond::Le => 0b0011,
        Cond::Gt => 0b0100,
        Cond::Ge => 0b0110,
        Cond::Ne => 0b1101,
        Cond::Unordered => 0b1000,
        Cond::Overflow => 0,
    };
    outcomes >> order.map_or(3, |order| order as i32 + 1) & 1 != 0
}

/// A bit for each lane that passes.
#[inline]
fn mask_of(lanes: usize, test: impl Fn(usize) -> bool) -> u32 {
    (0..lanes).fold(0, |mask, lane| mask | u32::from(test(lane)) << lane)
}

fn no_such_form(job: Job, what: &str) -> Fatal {
    let name =
        job.computation.function.map_or(job.op.inst.opcode.name(), |function| function.name());
    Fatal(format!("{name} does not take {what}"))
}
