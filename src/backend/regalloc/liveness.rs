//! Liveness: where each virtual register is live, as live intervals.
//!
//! A register's *segments* follow the edges that its content does: a lane's if it is written under
//! the mask, and otherwise the thread's. Its *hull* is all that the thread may run meanwhile.
//!
//! ```text
//! b0:  x = …            segments of x: b0 and b2, since no lane takes x through b1
//!      if c
//! b1:  y = …            so the coalescer may put y where x is, if both have one layout
//!      else
//! b2:  … = x            hull of x: b0 to b2, since the thread runs b1 while x's lanes wait
//! ```

use std::ops::Range;

use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

use crate::{
    backend::mir::{BlockId, Layout, Registers, Role, VInstr, VReg, Virtual},
    hardware::isa::footprint::{Through, Touch, Unit},
    support::{
        diagnostic::{Result, Span},
        limits::Limit,
        sort,
    },
};

/// An instruction has three positions, because one that writes two registers runs as two halves:
/// the first half reads; it writes as the second reads; the second writes.
pub const STEP: u32 = 3;

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Interval {
    pub start: u32,
    pub end: u32,
}

/// Most registers have one or two.
pub type Intervals = SmallVec<[Interval; 4]>;

impl Interval {
    pub fn spanning(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    Read,
    /// A read as the second part of a split payload, which may not overlap the first.
    ReadApartFrom(VReg, u8),
    /// A write that keeps some of the old content.
    Merge,
    Write,
    CopyOf(VReg),
    /// Starts a life, and writes nothing.
    Undefined,
}

#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub position: u32,
    pub block: BlockId,
    pub kind: AccessKind,
}

impl Access {
    pub fn is_read(&self) -> bool {
        matches!(self.kind, AccessKind::Read | AccessKind::ReadApartFrom(..))
    }

    fn kills(&self) -> bool {
        matches!(self.kind, AccessKind::Write | AccessKind::CopyOf(_) | AccessKind::Undefined)
    }
}

pub struct Liveness {
    /// Each block starts with a position of its own, so that none is empty.
    pub block_starts: IndexVec<BlockId, u32>,
    pub end: u32,
    accesses: Vec<Access>,
    first_access: Vec<u32>,
    segments: Vec<Interval>,
    segments_of: IndexVec<VReg, Range<u32>>,
    /// All that the thread may run while the register matters to some lane.
    pub hulls: IndexVec<VReg, Option<Interval>>,
}

impl Liveness {
    pub fn new(code: &Virtual) -> Result<Self> {
        let count = code.registers.count();
        let mut block_starts = IndexVec::with_capacity(code.program.blocks.len());
        let mut found: Vec<(VReg, Access)> = Vec::with_capacity(4 * code.program.ids.count());
        let mut position = 0;
        for (block, each) in code.program.blocks.iter_enumerated() {
            block_starts.push(position);
            for instr in &each.instrs {
                position += STEP;
                for_each_access(instr, |reg, step, kind| {
                    found.push((reg, Access { position: position + step, block, kind }))
                });
            }
            position += STEP;
        }

        let mut first_access = vec![0; count + 2];
        found.iter().for_each(|(reg, _)| first_access[reg.index() + 2] += 1);
        (2..first_access.len()).for_each(|index| first_access[index] += first_access[index - 1]);
        let mut accesses: Vec<_> = found.iter().map(|entry| entry.1).collect();
        for &(reg, access) in &found {
            accesses[first_access[reg.index() + 1] as usize] = access;
            first_access[reg.index() + 1] += 1;
        }

        let (segments, segments_of, hulls) = (
            Vec::with_capacity(2 * count),
            IndexVec::with_capacity(count),
            IndexVec::with_capacity(count),
        );
        let mut liveness = Self {
            block_starts,
            end: position,
            accesses,
            first_access,
            segments,
            segments_of,
            hulls,
        };
        let mut explorer = Explorer::new(code);
        for index in 0..count {
            liveness.trace(VReg::new(index), code, &mut explorer);
            Limit::Liveness.check(explorer.steps, Span::default())?;
        }
        Ok(liveness)
    }

    /// In the program's order.
    pub fn accesses(&self, reg: VReg) -> &[Access] {
        &self.accesses
            [self.first_access[reg.index()] as usize..self.first_access[reg.index() + 1] as usize]
    }

    /// Where it is live along the edges that its layout follows, in order.
    pub fn segments(&self, reg: VReg) -> &[Interval] {
        let range = &self.segments_of[reg];
        &self.segments[range.start as usize..range.end as usize]
    }

    /// The position of the first step of an instruction.
    pub fn position(&self, block: BlockId, index: usize) -> u32 {
        self.block_starts[block] + STEP * (index as u32 + 1)
    }

    pub fn block_span(&self, block: BlockId) -> Interval {
        Interval {
            start: self.block_starts[block],
            end: self.block_starts.get(block + 1).unwrap_or(&self.end) - 1,
        }
    }

    fn trace(&mut self, reg: VReg, code: &Virtual, explorer: &mut Explorer) {
        let mut segments = std::mem::take(&mut self.segments);
        let (first, accesses) = (segments.len(), self.accesses(reg));
        // Most values are written once and read in the same block.
        if let [write, reads @ ..] = accesses
            && write.kills()
            && reads.iter().all(|read| read.block == write.block && !read.kills())
        {
            let end = reads.last().map_or(write.position, |read| read.position.max(write.position));
            segments.push(Interval { start: write.position, end });
            return self.record(segments, first, u32::MAX);
        }
        let by_block = || accesses.chunk_by(|a, b| a.block == b.block);
        let mut earliest = u32::MAX;
        let is_local = by_block().all(|accesses| accesses[0].kills());
        if !is_local {
            explorer.explore(reg, by_block(), code.registers.layout(reg) == Layout::Shared);
            let passes_through = |block: &BlockId| {
                let marks = explorer.marks.get(*block);
                marks.is_some_and(|it| it.live_in == Some(reg) && it.accessed != Some(reg))
            };
            for &block in &explorer.live_in_blocks {
                if passes_through(&block) && !(block > 0 && passes_through(&(block - 1))) {
                    let run = (block.index()..).map(BlockId::new).take_while(passes_through);
                    let last = run.last().unwrap_or(block);
                    segments.push(self.block_span(block).spanning(self.block_span(last)));
                }
                if let Some(waits_from) = code.program.blocks[block].waits_from {
                    earliest = earliest.min(self.block_starts[waits_from]);
                }
            }
        }
        for accesses in by_block() {
            let span = self.block_span(accesses[0].block);
            let mut live_until =
                (explorer.marks[accesses[0].block].live_out == Some(reg)).then_some(span.end);
            for access in accesses.iter().rev() {
                let end = live_until.map_or(access.position, |end| end.max(access.position));
                live_until = Some(end).filter(|_| !access.kills());
                segments.extend(access.kills().then_some(Interval { start: access.position, end }));
            }
            segments.extend(live_until.map(|end| Interval { start: span.start, end }));
        }
        if segments.len() > first + 1 {
            let mut own = Intervals::from_slice(&segments[first..]);
            segments.truncate(first);
            sort::ascending(&mut own);
            join_neighbours(&mut own);
            segments.extend(own);
        }
        self.record(segments, first, earliest);
    }

    /// Takes the segments back, with the next register's from `first` on.
    fn record(&mut self, segments: Vec<Interval>, first: usize, earliest: u32) {
        let ends = segments[first..].first().zip(segments.last());
        self.hulls.push(
            ends.map(|(first, last)| Interval { start: first.start.min(earliest), end: last.end }),
        );
        self.segments_of.push(first as u32..segments.len() as u32);
        self.segments = segments;
    }

    /// The blocks in which more than `bytes` are live at once, each with those of the registers
    /// that it touches which are live at its end.
    pub fn crowded_blocks(&self, registers: &Registers, bytes: u32) -> Vec<(BlockId, Vec<VReg>)> {
        let total = self
            .hulls
            .iter_enumerated()
            .filter(|(_, hull)| hull.is_some())
            .map(|(reg, _)| registers.weight(reg));
        if total.sum::<u32>() <= bytes {
            return Vec::new();
        }
        let mut changes = vec![0i32; self.end as usize + 1];
        for reg in self.hulls.indices() {
            for segment in self.segments(reg) {
                changes[segment.start as usize] += registers.weight(reg) as i32;
                changes[segment.end as usize + 1] -= registers.weight(reg) as i32;
            }
        }
        let mut level = 0;
        let mut is_crowded = |block: &BlockId| {
            let span = self.block_span(*block);
            let levels = changes[span.start as usize..=span.end as usize].iter().map(|change| {
                level += change;
                level
            });
            levels.max() > Some(bytes as i32)
        };
        let mut crowded: Vec<_> = self
            .block_starts
            .indices()
            .filter(&mut is_crowded)
            .map(|block| (block, Vec::new()))
            .collect();
        if crowded.is_empty() {
            return crowded;
        }
        for reg in self.hulls.indices() {
            let segments = self.segments(reg);
            for accesses in self.accesses(reg).chunk_by(|a, b| a.block == b.block) {
                let (block, end) = (accesses[0].block, self.block_span(accesses[0].block).end);
                let next = segments.get(segments.partition_point(|segment| segment.end < end));
                if next.is_some_and(|segment| segment.start <= end)
                    && let Ok(index) = crowded.binary_search_by_key(&block, |entry| entry.0)
                {
                    crowded[index].1.push(reg);
                }
            }
        }
        crowded
    }
}

/// Makes sorted intervals disjoint.
pub fn join_neighbours(intervals: &mut Intervals) {
    intervals.dedup_by(|next, last| {
        let touches = next.start <= last.end + 1;
        if touches {
            last.end = last.end.max(next.end);
        }
        touches
    });
}

/// Visits the general registers that an instruction touches, with the step at which it does.
fn for_each_access(instr: &VInstr, mut visit: impl FnMut(VReg, u32, AccessKind)) {
    let mut touches: SmallVec<[(VReg, Touch); 8]> = SmallVec::new();
    instr.footprint(|touch| {
        if let Unit::Grf(number) = touch.unit {
            touches.push((VReg::from_raw(number), touch));
        }
    });
    let touches = &touches[..];
    let inst = &instr.inst;
    let first_payload = inst
        .send()
        .filter(|_| inst.src[1].reg().is_some())
        .and_then(|send| Some(send.lengths()?.payload));
    let in_halves = inst.send().is_none()
        && touches.last().is_some_and(|(_, touch)| touch.writes && touch.nth > 0);
    for (index, &(reg, touch)) in touches.iter().enumerate() {
        let has_second = touches
            .get(index + 1)
            .is_some_and(|(_, next)| next.through == touch.through && next.nth > 0);
        let step = match (touch.writes, in_halves) {
            (false, false) => 0,
            (true, false) => 2,
            (writes, true) => u32::from(writes) + u32::from(!has_second),
        };
        let kind = match (touch.writes, inst.src[0].reg(), first_payload) {
            (false, Some(first), Some(count)) if touch.through == Through::Source(1) => {
                AccessKind::ReadApartFrom(first, count)
            }
            (false, ..) => AccessKind::Read,
            (true, ..) if instr.merges => AccessKind::Merge,
            (true, Some(source), _) if instr.is_copy() => {
                AccessKind::CopyOf(source + usize::from(touch.nth))
            }
            (true, ..) if instr.role == Role::Undefined => AccessKind::Undefined,
            (true, ..) => AccessKind::Write,
        };
        visit(reg, step, kind);
    }
}

/// For each fact, the last register of which it was true.
#[derive(Clone, Copy, Default)]
struct Marks {
    accessed: Option<VReg>,
    killed: Option<VReg>,
    live_in: Option<VReg>,
    live_out: Option<VReg>,
}

/// Walks backwards from a register's reads to its writes.
struct Explorer {
    /// With whether the edge is physical only.
    predecessors: IndexVec<BlockId, SmallVec<[(BlockId, bool); 2]>>,
    marks: IndexVec<BlockId, Marks>,
    live_in_blocks: Vec<BlockId>,
    steps: u64,
}

impl Explorer {
    fn new(code: &Virtual) -> Self {
        let blocks = &code.program.blocks;
        let mut predecessors = index_vec![SmallVec::new(); blocks.len()];
        for (id, block) in blocks.iter_enumerated() {
            block.logical.iter().for_each(|&to| predecessors[to].push((id, false)));
            block.physical.iter().for_each(|&to| predecessors[to].push((id, true)));
        }
        Self {
            predecessors,
            marks: index_vec![Marks::default(); blocks.len()],
            live_in_blocks: Vec::new(),
            steps: 0,
        }
    }

    fn explore<'a>(
        &mut self,
        reg: VReg,
        by_block: impl Iterator<Item = &'a [Access]>,
        follows_thread: bool,
    ) {
        self.live_in_blocks.clear();
        for accesses in by_block {
            let marks = &mut self.marks[accesses[0].block];
            marks.accessed = Some(reg);
            marks.killed = accesses.iter().any(Access::kills).then_some(reg);
            if !accesses[0].kills() {
                marks.live_in = Some(reg);
                self.live_in_blocks.push(accesses[0].block);
            }
        }
        let mut done = 0;
        while let Some(&block) = self.live_in_blocks.get(done) {
            done += 1;
            for &(from, _) in self.predecessors[block]
                .iter()
                .filter(|(_, is_physical)| follows_thread || !is_physical)
            {
                let marks = &mut self.marks[from];
                marks.live_out = Some(reg);
                if marks.killed != Some(reg) && marks.live_in.replace(reg) != Some(reg) {
                    self.live_in_blocks.push(from);
                }
            }
        }
        self.steps += done as u64;
    }
}
