//! Moves values to scratch memory until the rest fit.
//!
//! A spilled run lives in scratch memory throughout. Each write goes through a temporary and is
//! stored at once; each read takes the last temporary if there is room to keep it, or else a fill.

use std::{cmp::Reverse, collections::BinaryHeap};

use smallvec::SmallVec;

use super::{
    liveness::{Interval, Kind, Liveness, STEP},
    scratch::Scratch,
};
use crate::{
    diagnostic::{Diagnostic, Result, Span},
    isa::{
        GRF_BYTES, Opcode, Place,
        footprint::{Through, Unit},
        message::Access,
    },
    machine::{Block, Ids, Layout, Role, Rule, Run, VFlag, VInst, VInstr, VReg, Virtual},
    target::Target,
};

const REGISTER: u32 = GRF_BYTES as u32;
/// The most scratch memory that the hardware gives a thread.
const MOST_BYTES: u32 = 2 << 20;
/// The furthest that a temporary is kept for its next use, in instructions.
const KEEP: u32 = 48;

#[derive(Clone, Copy)]
enum Home {
    /// An offset in registers.
    Scratch(u32),
    /// The one `mov` of an immediate that makes it.
    Recomputed(VInst),
}

/// Gives the code with at most `room` bytes live, temporaries aside, and its bytes of scratch.
pub fn spill(
    code: &Virtual,
    liveness: &Liveness,
    room: u32,
    target: Target,
    r0: VReg,
) -> Result<(Virtual, u32)> {
    let runs = code.registers.runs();
    let spans: Vec<_> = runs
        .iter()
        .map(|run| run.registers().filter_map(|reg| liveness.hulls[reg]).reduce(Interval::spanning))
        .collect();
    let constants: Vec<_> = runs.iter().map(|run| constant_of(run, code, liveness)).collect();
    let (victims, levels) = choose(code, liveness, &spans, &constants, room);

    let mut homes = vec![None; runs.len()];
    let mut in_use: BinaryHeap<Reverse<(u32, u32, usize)>> = BinaryHeap::new();
    let mut free: Vec<Vec<u32>> = Vec::new();
    let mut total = 0;
    for (span, index) in victims {
        if let Some(inst) = constants[index] {
            homes[index] = Some(Home::Recomputed(inst));
            continue;
        }
        let count = runs[index].count() as usize;
        free.resize(free.len().max(count + 1), Vec::new());
        while let Some(&Reverse((_, offset, count))) =
            in_use.peek().filter(|entry| entry.0.0 < span.start)
        {
            in_use.pop();
            free[count].push(offset);
        }
        let offset = free[count].pop().unwrap_or(total);
        total = total.max(offset + count as u32);
        in_use.push(Reverse((span.end, offset, count)));
        homes[index] = Some(Home::Scratch(offset));
    }
    if total > MOST_BYTES / REGISTER {
        return Err(Diagnostic::error(
            Span::default(),
            format!(
                "the live values are past the hardware's limit of {MOST_BYTES} bytes of scratch memory"
            ),
        ));
    }

    let mut spilled = code.clone();
    let scratch = Scratch { target, r0, registers: &mut spilled.registers };
    let mut rewriter = Rewriter {
        scratch,
        ids: &mut spilled.program.ids,
        liveness,
        homes,
        levels,
        room,
        held: Vec::new(),
        out: Vec::new(),
    };
    for (id, block) in spilled.program.blocks.iter_mut_enumerated() {
        rewriter.rewrite_block(block, liveness.block_starts[id]);
    }
    // The hardware hands scratch memory out in kilobytes, by powers of two.
    Ok((spilled, if total == 0 { 0 } else { (total * REGISTER).next_power_of_two().max(1024) }))
}

fn constant_of(run: &Run, code: &Virtual, liveness: &Liveness) -> Option<VInst> {
    let mut writes = run
        .registers()
        .flat_map(|reg| liveness.accesses(reg))
        .filter(|access| !matches!(access.kind, Kind::Read | Kind::ReadApartFrom(..)));
    let write = writes.next().filter(|_| run.count() == 1 && writes.next().is_none())?;
    let instr = &code.program.blocks[write.block].instrs
        [((write.position - liveness.block_starts[write.block]) / STEP - 1) as usize];
    Some(instr.inst).filter(|inst| {
        inst.opcode == Opcode::Mov
            && inst.src[0].is_imm()
            && inst.exec.no_mask
            && inst.pred.is_none()
    })
}

/// Wherever too much is live, spills the live run that costs least for the room that it frees.
/// Gives the victims by their start, and the bytes still live at each position.
fn choose(
    code: &Virtual,
    liveness: &Liveness,
    spans: &[Option<Interval>],
    constants: &[Option<VInst>],
    room: u32,
) -> (Vec<(Interval, usize)>, Vec<u32>) {
    let runs = code.registers.runs();
    // The allocator holds all of a run from its start.
    let for_each_interval = |index: usize, start: u32, visit: &mut dyn FnMut(u32, u32, i32)| {
        for (reg, hull) in
            runs[index].registers().filter_map(|reg| Some((reg, liveness.hulls[reg]?)))
        {
            visit(start, hull.end + 1, code.registers.weight(reg) as i32);
        }
    };
    let mut changes = vec![0; liveness.end as usize + 1];
    let mut waiting: Vec<_> = spans
        .iter()
        .enumerate()
        .filter_map(|(index, span)| Some((span.as_ref().copied()?, index)))
        .collect();
    for &(span, index) in &waiting {
        for_each_interval(index, span.start, &mut |from, to, bytes| {
            changes[from as usize] += bytes;
            changes[to as usize] -= bytes;
        });
    }
    waiting.sort_unstable_by_key(|&entry| Reverse(entry));

    let (mut candidates, mut victims, mut level) = (BinaryHeap::new(), Vec::new(), 0);
    for now in 0..liveness.end {
        level += changes[now as usize];
        while let Some((span, index)) = waiting.pop_if(|entry| entry.0.start <= now) {
            let accesses = runs[index].registers().flat_map(|reg| liveness.accesses(reg));
            let cost: u64 = accesses.map(|access| code.program.blocks[access.block].weight()).sum();
            let gain = u64::from(span.end - span.start)
                * u64::from(runs[index].bytes)
                * if constants[index].is_some() { 16 } else { 1 };
            candidates.extend((!runs[index].pinned).then_some(((gain << 24) / cost, span, index)));
        }
        while level > room as i32 {
            let Some((_, span, index)) = candidates.pop() else { break };
            if span.end >= now {
                for_each_interval(index, span.start, &mut |from, to, bytes| {
                    changes[from as usize] -= bytes;
                    changes[to as usize] += bytes;
                    level -= if to > now { bytes } else { 0 };
                });
                victims.push((span, index));
            }
        }
    }
    victims.sort_unstable();
    let levels = changes.iter().scan(0, |level, change| {
        *level += change;
        Some(*level as u32)
    });
    (victims, levels.collect())
}

/// Consecutive registers of a spilled run, and the temporary that has their content.
#[derive(Clone, Copy)]
struct Held {
    first: VReg,
    count: u32,
    temporary: VReg,
    last_use: u32,
    /// An address of the temporary is in a0, so it must stay.
    is_addressed: bool,
}

impl Held {
    fn overlaps(&self, first: VReg, count: u32) -> bool {
        self.first < first + count as usize && first < self.first + self.count as usize
    }
}

struct Rewriter<'a> {
    scratch: Scratch<'a>,
    ids: &'a mut Ids,
    liveness: &'a Liveness,
    homes: Vec<Option<Home>>,
    levels: Vec<u32>,
    room: u32,
    held: Vec<Held>,
    out: Vec<VInstr>,
}

impl Rewriter<'_> {
    fn rewrite_block(&mut self, block: &mut Block<VReg, VFlag>, start: u32) {
        self.held.clear();
        for (position, instr) in (start + STEP..).step_by(STEP as usize).zip(&block.instrs) {
            self.held.retain(|held| held.is_addressed || held.last_use + KEEP * STEP >= position);
            self.rewrite(*instr, position, block.divergent);
        }
        block.instrs = std::mem::take(&mut self.out);
    }

    fn home(&self, reg: VReg) -> Option<Home> {
        let run = self.scratch.registers.run(reg);
        self.homes[self.scratch.registers.run_index(reg)].map(|home| match home {
            Home::Scratch(offset) => Home::Scratch(offset + reg.raw() - run.first.raw()),
            recomputed => recomputed,
        })
    }

    fn rewrite(&mut self, mut instr: VInstr, position: u32, divergent: bool) {
        // The spilled registers of each operand.
        let mut operands: SmallVec<[(Through, VReg, u32); 4]> = SmallVec::new();
        instr.footprint(|touch| match (touch.unit, operands.last_mut()) {
            (Unit::Grf(number), _) if self.home(VReg::from_raw(number)).is_none() => {}
            (Unit::Grf(number), Some((through, first, count))) if *through == touch.through => {
                *count = number - first.raw() + 1
            }
            (Unit::Grf(number), _) => operands.push((touch.through, VReg::from_raw(number), 1)),
            _ => {}
        });
        let mut store = None;
        for (through, first, count) in operands {
            let temporary = if through != Through::Destination {
                self.fetch(first, count, position, &instr)
            } else {
                let Some(Home::Scratch(offset)) = self.home(first) else { return };
                // A store takes all lanes, so it must not lose those that this write leaves alone.
                let is_older = self.liveness.hulls[first].is_some_and(|hull| hull.start < position);
                let has_other_lanes = divergent
                    && is_older
                    && self.scratch.registers.run(first).layout != Layout::Shared;
                if instr.role == Role::Undefined {
                    return;
                }
                instr.merges |= has_other_lanes;
                let temporary = if instr.merges {
                    self.fetch(first, count, position, &instr)
                } else {
                    self.reserve(first, count, position).temporary
                };
                self.held.retain(|held| {
                    !held.overlaps(first, count)
                        || held.temporary + (first.index() - held.first.index().min(first.index()))
                            == temporary
                });
                store = Some((temporary, count, offset));
                temporary
            };
            let operand = match (through, &mut instr.role) {
                (Through::Destination, _) => &mut instr.inst.dst,
                (_, Role::AddressOf(base, _)) if through == Through::Implicit => {
                    *base = temporary;
                    continue;
                }
                (_, Role::Indexes(base, _)) => {
                    *base = temporary;
                    continue;
                }
                (Through::Source(index), _) => &mut instr.inst.src[usize::from(index)],
                (Through::Implicit, _) => continue,
            };
            if let Place::Grf { reg, .. } = &mut operand.place {
                *reg = temporary;
            }
        }
        self.out.push(instr);
        if let Some((temporary, count, offset)) = store {
            let code = self.scratch.transfer(Access::Write, temporary, count, offset);
            self.add(code, &instr, Rule::Spill);
        }
    }

    fn add(&mut self, code: impl IntoIterator<Item = (VInst, bool)>, user: &VInstr, rule: Rule) {
        self.out.extend(
            code.into_iter()
                .map(|(inst, merges)| VInstr { merges, ..self.ids.instr(inst, user.origin, rule) }),
        );
    }

    fn reserve(&mut self, first: VReg, count: u32, position: u32) -> &mut Held {
        let temporary = self.scratch.temporary(count);
        self.held.push_mut(Held {
            first,
            count,
            temporary,
            last_use: position,
            is_addressed: false,
        })
    }

    /// A temporary with the registers' content.
    fn fetch(&mut self, first: VReg, count: u32, position: u32, user: &VInstr) -> VReg {
        let is_addressed =
            matches!(user.role, Role::AddressOf(base, _) | Role::Indexes(base, _) if base == first);
        let covers = |held: &&mut Held| {
            held.first <= first && first + count as usize <= held.first + held.count as usize
        };
        let bytes = count * REGISTER;
        for held in self.held.iter_mut().rev().filter(covers) {
            let between = &mut self.levels[held.last_use as usize..position as usize];
            let must_stay = held.is_addressed && matches!(user.role, Role::Indexes(..));
            if must_stay
                || (!is_addressed && between.iter().all(|level| level + bytes <= self.room))
            {
                between.iter_mut().for_each(|level| *level += bytes);
                held.last_use = position;
                return held.temporary + (first.index() - held.first.index());
            }
        }
        if is_addressed {
            self.held.iter_mut().for_each(|held| held.is_addressed = false);
        }
        let held = self.reserve(first, count, position);
        held.is_addressed = is_addressed;
        let temporary = held.temporary;
        match self.home(first) {
            Some(Home::Scratch(offset)) => {
                let code = self.scratch.transfer(Access::Read, temporary, count, offset);
                self.add(code, user, Rule::Fill);
            }
            Some(Home::Recomputed(mut inst)) => {
                inst.dst.place = Place::Grf { reg: temporary, offset: inst.dst.offset() as u16 };
                self.add([(inst, false)], user, Rule::Recompute);
            }
            None => unreachable!("only spilled registers are fetched"),
        }
        temporary
    }
}
