//! Register coalescing: gives both ends of a copy one place, wherever that is safe.
//!
//! Runs join into groups, each at an offset, so that a value can lie inside a payload. Two
//! registers may share a place unless one is written while the other is live, by anything but a
//! copy between them.

use std::cmp::Reverse;

use index_vec::IndexVec;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::liveness::{Access, AccessKind, Interval, Intervals, Liveness, STEP, join_neighbours};
use crate::{
    backend::mir::{Layout, Registers, Role, Run, VInstr, VOperand, VReg, Virtual},
    hardware::isa::GRF_BYTES,
    support::sort,
};

/// Larger groups are hard to place, and no message is longer.
const MAX_REGISTERS: i32 = 16;

/// What is worth one place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    CopiesButPayloads,
    Copies,
    /// Also the values that a loop makes from a variable on the way to its next value. The variable
    /// holds its registers all round the loop, and these fill the time in which it has no use for them.
    InPlace,
}

/// A register of a group.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Member {
    pub group: u32,
    pub index: i32,
}

/// What happens at one place, in order.
#[derive(Default)]
struct Life {
    /// Only registers of one layout may share a place.
    layout: Option<Layout>,
    segments: Intervals,
    /// All accesses but plain reads.
    events: SmallVec<[Access; 2]>,
}

pub struct Groups {
    pub places: IndexVec<VReg, Member>,
    /// Each group as one run, by the index of the run that it grew from. Emptied ones stay.
    pub shapes: Vec<Run>,
    /// The positions at which a register becomes undefined while another in its place is live.
    shadowed: FxHashSet<u32>,
}

/// The members of a group, and the life of each of its places.
struct Web {
    runs: SmallVec<[u32; 4]>,
    lives: SmallVec<[Life; 2]>,
}

impl Groups {
    pub fn apart(registers: &Registers) -> Self {
        let places_of = |(group, run): (u32, &Run)| {
            (0..run.count() as i32).map(move |index| Member { group, index })
        };
        let mut places = IndexVec::with_capacity(registers.count());
        (0..).zip(registers.runs()).for_each(|run| places.extend(places_of(run)));
        Self { places, shapes: registers.runs().to_vec(), shadowed: FxHashSet::default() }
    }

    /// Tries the copies in the deepest loops first.
    pub fn coalesce(code: &Virtual, liveness: &Liveness, reach: Reach) -> Self {
        let (mut copies, with_payloads) = (Vec::new(), reach != Reach::CopiesButPayloads);
        for block in &code.program.blocks {
            let is_candidate = |instr: &&VInstr| matches!(instr.role, Role::Copy { gathers } if with_payloads || !gathers);
            for inst in block.instrs.iter().filter(is_candidate).map(|instr| &instr.inst) {
                let ends = inst.dst.reg().zip(inst.src[0].reg());
                copies.extend(ends.map(|ends| (Reverse(block.depth), ends)));
            }
        }
        sort::by_key(&mut copies, |copy| copy.0);
        let mut coalescer = Coalescer {
            groups: Self::apart(&code.registers),
            registers: &code.registers,
            liveness,
            webs: Vec::new(),
        };
        coalescer
            .webs
            .resize_with(if copies.is_empty() { 0 } else { code.registers.runs().len() }, || None);
        copies.into_iter().for_each(|(_, (dst, source))| coalescer.try_join(dst, source));
        let looped = code.program.blocks.iter().filter(|block| {
            block.depth > 0 && reach == Reach::InPlace && !coalescer.webs.is_empty()
        });
        for block in looped.collect::<Vec<_>>() {
            block.instrs.iter().for_each(|instr| coalescer.try_in_place(instr));
        }

        for life in coalescer.webs.iter().flatten().flat_map(|web| &web.lives) {
            let markers = life.events.iter().filter(|event| event.kind == AccessKind::Undefined);
            let shadowed = markers.filter(|marker| life.is_live(marker.position - 1));
            coalescer.groups.shadowed.extend(shadowed.map(|marker| marker.position / STEP * STEP));
        }
        coalescer.groups
    }

    /// Rewrites the code so that each group is one run. The first register keeps its name.
    pub fn commit(&self, code: &mut Virtual, liveness: &Liveness) {
        let mut registers = Registers::default();
        let mut firsts = vec![None; self.shapes.len()];
        let rename = |place: &Member| {
            let shape = self.shapes[place.group as usize];
            let first = *firsts[place.group as usize].get_or_insert_with(|| {
                let first = registers.add(shape.bytes, Layout::Shared);
                *registers.run_mut(first) = Run { first, ..shape };
                first
            });
            first + place.index as usize
        };
        let names: IndexVec<VReg, VReg> = self.places.iter().map(rename).collect();
        for (old, &new) in names.iter_enumerated() {
            registers.set_layout(new, 1, code.registers.layout(old));
        }
        code.registers = registers;
        for (id, block) in code.program.blocks.iter_mut_enumerated() {
            let mut positions = (0..).map(|index| liveness.position(id, index));
            block.instrs.retain_mut(|instr| {
                *instr = instr.map_registers(|reg, offset| (names[reg], offset), |flag| flag);
                !positions.next().is_some_and(|position| self.shadowed.contains(&position))
                    && !instr.is_idle_copy()
            });
        }
    }
}

struct Coalescer<'a> {
    groups: Groups,
    registers: &'a Registers,
    liveness: &'a Liveness,
    /// Made when a group is first tried.
    webs: Vec<Option<Box<Web>>>,
}

impl Coalescer<'_> {
    fn take_web(&mut self, group: u32) -> Box<Web> {
        self.webs[group as usize].take().unwrap_or_else(|| {
            let life = |reg| Life {
                layout: Some(self.registers.layout(reg)),
                segments: SmallVec::from_slice(self.liveness.segments(reg)),
                events: self
                    .liveness
                    .accesses(reg)
                    .iter()
                    .copied()
                    .filter(|access| access.kind != AccessKind::Read)
                    .collect(),
            };
            Box::new(Web {
                runs: SmallVec::from_slice(&[group]),
                lives: self.registers.runs()[group as usize].registers().map(life).collect(),
            })
        })
    }

    fn try_in_place(&mut self, instr: &VInstr) {
        let inst = &instr.inst;
        let row = |it: &VOperand| {
            it.reg().filter(|_| {
                it.offset() == 0 && it.stride() == 1 && it.ty.bytes() == inst.dst.ty.bytes()
            })
        };
        let Some(dst) = row(&inst.dst).filter(|_| inst.send().is_none() && !inst.exec.no_mask)
        else {
            return;
        };
        for source in inst.sources().filter_map(row) {
            let [own, other] =
                [dst, source].map(|reg| self.groups.shapes[self.groups.places[reg].group as usize]);
            if other.joined && !own.joined && own.bytes <= other.bytes {
                self.try_join(dst, source);
            }
        }
    }

    fn try_join(&mut self, a: VReg, b: VReg) {
        let (mut kept, mut moved) = (self.groups.places[a], self.groups.places[b]);
        if kept.group == moved.group {
            return;
        }
        let (mut kept_web, mut moved_web) = (self.take_web(kept.group), self.take_web(moved.group));
        if kept_web.runs.len() < moved_web.runs.len() {
            (kept, moved, kept_web, moved_web) = (moved, kept, moved_web, kept_web);
        }
        let shift = kept.index - moved.index;
        let shape = joint_shape(
            &self.groups.shapes[kept.group as usize],
            &self.groups.shapes[moved.group as usize],
            shift,
        );
        let is_free = |(index, life): (i32, &Life)| {
            let places = [Member { index: index + shift, ..kept }, Member { index, ..moved }];
            let other =
                usize::try_from(index + shift).ok().and_then(|index| kept_web.lives.get(index));
            other.is_none_or(|other| !self.interfere(life, other, places))
        };
        match shape.filter(|_| (0..).zip(&moved_web.lives).all(is_free)) {
            Some(shape) => {
                self.groups.shapes[kept.group as usize] = shape;
                self.absorb(kept.group, &mut kept_web, *moved_web, shift);
            }
            None => self.webs[moved.group as usize] = Some(moved_web),
        }
        self.webs[kept.group as usize] = Some(kept_web);
    }

    /// Whether two lives conflict at the one place that `places` would become.
    fn interfere(&self, small: &Life, large: &Life, places: [Member; 2]) -> bool {
        let lies_here = |reg: VReg| places.contains(&self.groups.places[reg]);
        let conflicts = |event: &Access| match event.kind {
            AccessKind::CopyOf(source) => !lies_here(source),
            AccessKind::Undefined => false,
            AccessKind::ReadApartFrom(first, count) => {
                (0..usize::from(count)).any(|index| lies_here(first + index))
            }
            _ => true,
        };
        let disturbs = |segment: &Interval| {
            let first = large.events.partition_point(|event| event.position < segment.start);
            large.events[first..]
                .iter()
                .take_while(|event| event.position <= segment.end)
                .any(conflicts)
        };
        small.layout.zip(large.layout).is_some_and(|(small, large)| small != large)
            || small.events.iter().any(|event| large.is_live(event.position) && conflicts(event))
            || small.segments.iter().any(disturbs)
    }

    fn absorb(&mut self, group: u32, web: &mut Web, other: Web, shift: i32) {
        let mut renumber = |runs: &[u32], shift: i32| {
            for reg in runs.iter().flat_map(|&run| self.registers.runs()[run as usize].registers())
            {
                self.groups.places[reg] =
                    Member { group, index: self.groups.places[reg].index + shift };
            }
        };
        if shift < 0 {
            renumber(&web.runs, -shift);
            web.lives.insert_many(0, (shift..0).map(|_| Life::default()));
        }
        renumber(&other.runs, shift.max(0));
        web.runs.extend(other.runs);
        for (index, life) in (shift.max(0) as usize..).zip(other.lives) {
            match web.lives.get_mut(index) {
                Some(own) => own.absorb(life),
                None => web.lives.push(life),
            }
        }
    }
}

impl Life {
    fn is_live(&self, position: u32) -> bool {
        let index = self.segments.partition_point(|segment| segment.end < position);
        self.segments.get(index).is_some_and(|segment| segment.start <= position)
    }

    /// Sorts only the stretch that `other` falls into.
    fn absorb(&mut self, other: Self) {
        self.layout = self.layout.or(other.layout);
        if let (Some(first), Some(last)) = (other.segments.first(), other.segments.last()) {
            let from = self.segments.partition_point(|segment| segment.end + 1 < first.start);
            let to = self.segments.partition_point(|segment| segment.start <= last.end + 1);
            let mut stretch = other.segments;
            stretch.extend_from_slice(&self.segments[from..to]);
            sort::ascending(&mut stretch);
            join_neighbours(&mut stretch);
            self.segments.drain(from..to);
            self.segments.insert_from_slice(from, &stretch);
        }
        for event in other.events {
            let after = self.events.partition_point(|own| own.position <= event.position);
            self.events.insert(after, event);
        }
    }
}

/// The run that holds `a`, and `b` starting `shift` registers after it.
fn joint_shape(a: &Run, b: &Run, shift: i32) -> Option<Run> {
    let count = (a.count() as i32).max(shift + b.count() as i32) - shift.min(0);
    let bytes = if count == 1 { a.bytes.max(b.bytes) } else { count as u32 * GRF_BYTES as u32 };
    let stays_put = |run: &Run| run.fixed.is_none() || run.bytes == bytes;
    let fits =
        count <= MAX_REGISTERS && stays_put(a) && stays_put(b) && a.fixed.and(b.fixed).is_none();
    fits.then_some(Run {
        bytes,
        fixed: a.fixed.or(b.fixed),
        pinned: a.pinned || b.pinned,
        joined: a.joined || b.joined,
        ..*a
    })
}
