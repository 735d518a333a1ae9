//! Puts the fills and the stores of spilled runs into the code.
//!
//! Each write goes through a temporary and is stored at once. Each read takes the last temporary if
//! there is room to keep it, or else a fill.

use smallvec::SmallVec;

use super::{
    liveness::{Liveness, STEP},
    scratch::Scratch,
};
use crate::{
    backend::mir::{Block, Ids, Layout, Role, Rule, VFlag, VInst, VInstr, VReg},
    hardware::isa::{
        GRF_BYTES, Place,
        footprint::{Through, Unit},
        message::Access,
    },
};

/// The furthest that a temporary is kept for its next use, in instructions.
const KEEP: u32 = 48;

#[derive(Clone, Copy)]
pub enum Home {
    /// An offset in registers.
    Scratch(u32),
    /// The one `mov` of an immediate that makes it.
    Recomputed(VInst),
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

pub struct Rewriter<'a> {
    scratch: Scratch<'a>,
    ids: &'a mut Ids,
    liveness: &'a Liveness,
    homes: Vec<Option<Home>>,
    levels: Vec<u32>,
    room: u32,
    held: Vec<Held>,
    out: Vec<VInstr>,
}

impl<'a> Rewriter<'a> {
    /// `homes` has an entry for each run, and `levels` the bytes live at each position.
    pub fn new(
        scratch: Scratch<'a>,
        ids: &'a mut Ids,
        liveness: &'a Liveness,
        homes: Vec<Option<Home>>,
        levels: Vec<u32>,
        room: u32,
    ) -> Self {
        Self { scratch, ids, liveness, homes, levels, room, held: Vec::new(), out: Vec::new() }
    }

    pub fn rewrite_block(&mut self, block: &mut Block<VReg, VFlag>, start: u32) {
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
        let bytes = count * GRF_BYTES as u32;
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
