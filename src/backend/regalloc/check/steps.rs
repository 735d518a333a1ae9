//! Pairs each instruction with what allocation made of it, as the steps that the checker follows.

use std::ops::Range;

use index_vec::IndexVec;
use smallvec::SmallVec;

use crate::{
    backend::mir::{BlockId, Instr, Layout, MemoryEffect, Program, Role, VInstr, VReg, Virtual},
    hardware::isa::{
        Arf, GRF_COUNT, Opcode, Operand, Place, REGISTER,
        footprint::{Numbered, Touch, Unit},
    },
    support::{
        diagnostic::{Diagnostic, Result, Span},
        sort,
    },
};

/// Places are bytes: the general registers, then the flags, then scratch memory. No value crosses
/// from one row into the next.
pub const ROW: u32 = REGISTER;
const FLAGS: u32 = GRF_COUNT as u32 * ROW;
const FLAG_BYTES: u32 = 2;
const SCRATCH: u32 = FLAGS + ROW;

/// Names count the virtual registers, and then the virtual flags.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fact {
    pub place: u32,
    pub name: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Need(Fact, Span),
    /// A masked write spares a waiting lane's values of its own layout.
    Clobber {
        place: u32,
        bytes: u32,
        spares: Option<Layout>,
    },
    Define(Fact),
    Undefine(u32),
    /// A copy that allocation has removed.
    Alias {
        name: u32,
        of: u32,
    },
    /// An instruction that allocation has added, which moves all lanes.
    Move {
        from: u32,
        to: u32,
        bytes: u32,
    },
}

impl Step {
    fn names(&self) -> [Option<u32>; 2] {
        match *self {
            Self::Need(Fact { name, .. }, _)
            | Self::Define(Fact { name, .. })
            | Self::Undefine(name) => [Some(name), None],
            Self::Alias { name, of } => [Some(name), Some(of)],
            Self::Clobber { .. } | Self::Move { .. } => [None; 2],
        }
    }

    pub fn as_clobber(&self) -> Option<Self> {
        match *self {
            Self::Clobber { .. } => Some(*self),
            Self::Move { to, bytes, .. } => Some(Self::Clobber { place: to, bytes, spares: None }),
            _ => None,
        }
    }
}

pub struct Steps {
    pub of_block: IndexVec<BlockId, Vec<Step>>,
    /// What the dispatcher has put in place, sorted.
    pub given: Vec<Fact>,
    pub has_spills: bool,
    /// The bytes and the layout of each register.
    shapes: Vec<(u32, Layout)>,
    /// How often each name is given a value, up to 2.
    writes: Vec<u8>,
}

fn touches<R: Numbered, F: Numbered>(instr: &Instr<R, F>) -> SmallVec<[Touch; 8]> {
    let mut touches = SmallVec::new();
    instr.footprint(|touch| touches.extend((!matches!(touch.unit, Unit::Arf(_))).then_some(touch)));
    touches
}

fn place_of(operand: &Operand) -> Option<u32> {
    match operand.place {
        Place::Grf { reg, offset } => Some(reg.number() * ROW + u32::from(offset)),
        Place::Arf { reg, offset } if reg.kind() == Arf::FLAG => {
            Some(FLAGS + 2 * FLAG_BYTES * u32::from(reg.index()) + u32::from(offset))
        }
        _ => None,
    }
}

impl Steps {
    pub fn new(before: &Virtual, after: &Program) -> Result<Self> {
        let registers = &before.registers;
        let fixed = registers.runs().iter().filter_map(|run| Some((run, u32::from(run.fixed?))));
        let places =
            fixed.flat_map(|(run, start)| run.registers().zip((start..).step_by(ROW as usize)));
        let mut given: Vec<_> =
            places.map(|(reg, place)| Fact { place, name: reg.raw() }).collect();
        sort::ascending(&mut given);
        let shape = |reg| (registers.weight(reg), registers.layout(reg));
        let shapes = (0..registers.count()).map(VReg::new).map(shape).collect();
        let mut writes = vec![0; registers.count() + registers.flag_count()];
        given.iter().for_each(|fact| writes[fact.name as usize] = 1);
        let mut all = Self { of_block: IndexVec::new(), given, has_spills: false, shapes, writes };
        for (old, new) in before.program.blocks.iter().zip(&after.blocks) {
            let (mut steps, mut new) = (Vec::new(), new.instrs.iter().peekable());
            for instr in old.instrs.iter().map(Some).chain([None]) {
                // A removed instruction counts as soon as it can, so that a spill after it sees it.
                let is_added = |it: &&Instr| it.id.index() >= before.program.ids.count();
                let next_kept = new.clone().find(|it| !is_added(it));
                if let Some(instr) =
                    instr.filter(|it| next_kept.is_none_or(|next| next.id != it.id))
                {
                    all.removed(instr, &mut steps)?;
                    continue;
                }
                while let Some(added) = new.next_if(is_added) {
                    all.added(added, &mut steps);
                }
                match (instr, new.next()) {
                    (Some(old), Some(new)) => all.kept(old, new, &mut steps)?,
                    (None, Some(stray)) => return Err(refusal(stray, "has changed its place")),
                    _ => {}
                }
            }
            all.of_block.push(steps);
        }
        Ok(all)
    }

    /// For each name, the blocks after its first mention, up to its last or to the end of a loop that
    /// starts between the two. Forgetting it elsewhere proves nothing false, and ends the search sooner.
    pub fn scopes(&self, code: &Virtual) -> Vec<Range<usize>> {
        let mut scopes = vec![None; self.writes.len()];
        self.given.iter().for_each(|fact| scopes[fact.name as usize] = Some(0..0));
        let mut loop_ends = vec![0; self.of_block.len()];
        for (block, steps) in self.of_block.iter_enumerated() {
            let after = block.index() + 1;
            for name in steps.iter().flat_map(Step::names).flatten() {
                scopes[name as usize].get_or_insert(after..after).end = after;
            }
            let headers = code.program.blocks[block].logical.iter().filter(|&&to| to <= block);
            headers.for_each(|header| loop_ends[header.index()] = after);
        }
        let widen = |scope: Range<usize>| {
            scope.start..loop_ends[scope.clone()].iter().copied().fold(scope.end, usize::max)
        };
        scopes.into_iter().map(|scope| scope.map_or(0..0, widen)).collect()
    }

    pub fn bytes(&self, name: u32) -> u32 {
        self.shapes.get(name as usize).map_or(FLAG_BYTES, |shape| shape.0)
    }

    /// Its layout, if each lane has bytes of its own.
    pub fn lanes(&self, name: u32) -> Option<Layout> {
        self.shapes.get(name as usize).map(|shape| shape.1).filter(|&it| it != Layout::Shared)
    }

    pub fn is_rewritten(&self, name: u32) -> bool {
        self.writes[name as usize] > 1
    }

    pub fn describe(&self, Fact { place, name }: Fact) -> (String, String) {
        match name.checked_sub(self.shapes.len() as u32) {
            Some(flag) => (format!("p{}", flag / 2), "its flag".into()),
            None => (format!("v{name}"), format!("r{}", place / ROW)),
        }
    }

    fn count_write(&mut self, name: u32) {
        self.writes[name as usize] = (self.writes[name as usize] + 1).min(2);
    }

    fn removed(&mut self, instr: &VInstr, steps: &mut Vec<Step>) -> Result<()> {
        let source = instr.inst.src[0].reg().map_or(0, VReg::raw);
        for touch in touches(instr).into_iter().filter(|touch| touch.writes) {
            let Unit::Grf(name) = touch.unit else { continue };
            self.count_write(name);
            steps.push(match instr.role {
                Role::Undefined => Step::Undefine(name),
                Role::Copy { .. } => Step::Alias { name, of: source + u32::from(touch.nth) },
                _ => return Err(refusal(instr, "has been lost")),
            });
        }
        Ok(())
    }

    fn kept(&mut self, old: &VInstr, new: &Instr, steps: &mut Vec<Step>) -> Result<()> {
        let (was, is) = (touches(old), touches(new));
        if was.len() != is.len() {
            return Err(refusal(old, "touches other registers than it did"));
        }
        for (was, is) in was.into_iter().zip(is) {
            let fact = match (was.unit, is.unit) {
                (Unit::Grf(name), Unit::Grf(number)) => {
                    // An indirect operand's touch is of whole registers, and hides where a scalar lies.
                    let is_hidden = is.mask == u32::MAX && self.bytes(name) < ROW;
                    if is_hidden {
                        continue;
                    }
                    let shift = is.mask.trailing_zeros().wrapping_sub(was.mask.trailing_zeros());
                    Fact { place: (number * ROW).wrapping_add(shift), name }
                }
                (Unit::Flag(flag), Unit::Flag(real)) => {
                    Fact { place: FLAGS + FLAG_BYTES * real, name: self.shapes.len() as u32 + flag }
                }
                _ => return Err(refusal(old, "touches other registers than it did")),
            };
            if !was.writes || (old.merges && matches!(was.unit, Unit::Grf(_))) {
                steps.push(Step::Need(fact, old.origin.span));
            }
            if was.writes {
                // An indirect write has an address for each lane that is on, and no other.
                let is_masked =
                    !old.inst.exec.no_mask || matches!(old.inst.dst.place, Place::Indirect { .. });
                let spares = self.lanes(fact.name).filter(|_| is_masked);
                steps.extend([
                    Step::Clobber { place: fact.place, bytes: self.bytes(fact.name), spares },
                    Step::Define(fact),
                ]);
                self.count_write(fact.name);
            }
        }
        Ok(())
    }

    fn added(&mut self, instr: &Instr, steps: &mut Vec<Step>) {
        let inst = &instr.inst;
        let [dst, first, second] = [&inst.dst, &inst.src[0], &inst.src[1]].map(place_of);
        let moved = match instr.memory {
            _ if !inst.exec.no_mask || inst.pred.is_some() => None,
            MemoryEffect::Scratch { first: slot, count, writes } => {
                self.has_spills = true;
                let (slot, bytes) = (SCRATCH + u32::from(slot) * ROW, u32::from(count) * ROW);
                match writes {
                    true => {
                        second.or(first.map(|header| header + ROW)).map(|data| (data, slot, bytes))
                    }
                    false => dst.map(|data| (slot, data, bytes)),
                }
            }
            _ if inst.opcode == Opcode::Mov && inst.dst.ty == inst.src[0].ty => {
                let bytes = u32::from(inst.exec.size * inst.dst.ty.bytes());
                first.zip(dst).map(|(from, to)| (from, to, bytes))
            }
            _ => None,
        };
        if let Some((from, to, bytes)) = moved {
            return steps.push(Step::Move { from, to, bytes });
        }
        for touch in touches(instr).into_iter().filter(|touch| touch.writes) {
            let (place, bytes) = match touch.unit {
                Unit::Grf(number) => (
                    number * ROW + touch.mask.trailing_zeros(),
                    touch.mask.ilog2() + 1 - touch.mask.trailing_zeros(),
                ),
                Unit::Flag(number) => (FLAGS + FLAG_BYTES * number, FLAG_BYTES),
                Unit::Arf(_) => continue,
            };
            steps.push(Step::Clobber { place, bytes, spares: None });
        }
    }
}

fn refusal<R, F>(instr: &Instr<R, F>, problem: &str) -> Diagnostic {
    Diagnostic::internal(instr.origin.span, format!("a `{}` {problem}", instr.inst.opcode.name()))
}
