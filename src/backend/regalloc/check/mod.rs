//! Proves an allocation right by abstract interpretation, as regalloc2's checker does, and with
//! nothing of the allocator's liveness.
//!
//! It lays the code from before allocation beside the code after it, and follows one lane through
//! both. Its facts say which virtual registers and flags stand at which places. Each read must find
//! its own, whatever copies, spills and fills lie between.
//!
//! ```text
//! before            after                    facts
//! a = …             r2 = …                   a in r2
//!                   spill r2 to slot 0       a in r2, slot 0
//! if c              if c                     the lane waits, and the thread goes on without it
//!   a = …             r5 = …                 masked, so it spares this lane, but r5 never had a
//!                     spill r5 to slot 0     a in r2
//! endif             endif
//!                   r7 = fill slot 0
//! … = a             … = r7                   refused: r7 may not hold a
//! ```

mod steps;

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use index_vec::IndexVec;

use self::steps::{Fact, Step, Steps};
use crate::{
    backend::mir::{BlockId, Label, Program, Role, Virtual},
    hardware::isa::Opcode,
    support::{
        diagnostic::{Diagnostic, Result},
        sort,
    },
};

/// The place of a value that has no content, and so is right wherever it is read.
const ANYWHERE: u32 = u32::MAX;

/// Sorted.
#[derive(Clone, PartialEq)]
struct Facts(Vec<Fact>);

/// The thread at the start of a block, with the lane on or waiting for a later block.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    block: BlockId,
    waits_for: Option<BlockId>,
}

#[derive(Default)]
struct Search {
    entries: BTreeMap<Point, Facts>,
    pending: BTreeSet<Point>,
    last: Option<Point>,
}

struct Checker<'a> {
    before: &'a Virtual,
    steps: Steps,
    /// In code without spills, all that the thread may destroy while a lane waits for each block.
    clobbers: Option<IndexVec<BlockId, Vec<Step>>>,
    /// For each name, the blocks into which a lane carries facts of it.
    scopes: Vec<Range<usize>>,
}

pub fn check(before: &Virtual, after: &Program) -> Result<()> {
    let steps = Steps::new(before, after)?;
    let mut checker = Checker { before, scopes: steps.scopes(before), steps, clobbers: None };
    checker.summarise();
    let mut search = Search::default();
    search.reach(
        Point { block: BlockId::new(0), waits_for: None },
        &Facts(checker.steps.given.clone()),
    );
    // Facts are only lost, so a read that fails on the way would fail at the end too.
    while let Some(point) = search.take_next() {
        let (mut facts, steps) =
            (search.entries[&point].clone(), &checker.steps.of_block[point.block]);
        if let Some(end) = point.waits_for {
            steps.iter().for_each(|step| checker.pass(&mut facts, step));
            checker
                .successors(point.block)
                .for_each(|next| search.reach(checker.waiting(next, end), &facts));
        } else {
            steps.iter().try_for_each(|step| checker.run(&mut facts, step))?;
            for &next in &before.program.blocks[point.block].logical {
                checker.take_edge(&facts, point.block, next, &mut search);
            }
        }
    }
    Ok(())
}

impl Search {
    /// Sweeps to the end before it goes back, so that all loops settle together.
    fn take_next(&mut self) -> Option<Point> {
        let ahead = self.last.and_then(|last| self.pending.range(last..).next());
        self.last = ahead.or(self.pending.first()).copied();
        self.pending.take(&self.last?)
    }

    fn reach(&mut self, point: Point, facts: &Facts) {
        let known = self.entries.get(&point);
        let both = known.map_or_else(|| facts.clone(), |known| known.meet(facts));
        if known != Some(&both) {
            self.entries.insert(point, both);
            self.pending.insert(point);
        }
    }
}

impl Checker<'_> {
    /// A step of the thread while the lane is on.
    fn run(&self, facts: &mut Facts, step: &Step) -> Result<()> {
        match *step {
            Step::Need(fact, span) if !facts.has(fact) => {
                let (name, place) = self.steps.describe(fact);
                let message = format!("an instruction needs {name}, which {place} may not hold");
                return Err(Diagnostic::internal(span, message));
            }
            Step::Need(..) => {}
            Step::Define(fact) => {
                self.forget(facts, fact.name);
                facts.insert(fact);
            }
            Step::Undefine(name) => {
                self.forget(facts, name);
                facts.insert(Fact { place: ANYWHERE, name });
            }
            Step::Alias { name, of } => {
                let copies: Vec<_> = facts
                    .0
                    .iter()
                    .filter(|it| it.name == of)
                    .map(|it| Fact { name, ..*it })
                    .collect();
                self.forget(facts, name);
                copies.into_iter().for_each(|fact| facts.insert(fact));
            }
            Step::Clobber { place, bytes, .. } => {
                self.pass(facts, &Step::Clobber { place, bytes, spares: None })
            }
            Step::Move { .. } => self.pass(facts, step),
        }
        Ok(())
    }

    /// A step of the thread while the lane waits.
    fn pass(&self, facts: &mut Facts, step: &Step) {
        let (place, bytes, spares, moved) = match *step {
            Step::Clobber { place, bytes, spares } => (place, bytes, spares, Vec::new()),
            Step::Move { from, to, bytes } => {
                let whole = facts.0[facts.starting(from, from + bytes)].iter();
                let whole = whole.filter(|it| it.place + self.steps.bytes(it.name) <= from + bytes);
                (
                    to,
                    bytes,
                    None,
                    whole.map(|it| Fact { place: it.place - from + to, ..*it }).collect(),
                )
            }
            _ => return,
        };
        let near = facts.starting(place - place % steps::ROW, place + bytes);
        let is_hit = |it: &mut Fact| {
            it.place + self.steps.bytes(it.name) > place
                && (spares.is_none() || spares != self.steps.lanes(it.name))
        };
        facts.0.extract_if(near, is_hit).for_each(drop);
        moved.into_iter().for_each(|fact| facts.insert(fact));
    }

    fn forget(&self, facts: &mut Facts, name: u32) {
        if self.steps.is_rewritten(name) {
            facts.0.retain(|fact| fact.name != name);
        }
    }

    /// The thread at `block`, while the lane waits for `end`. It is on again once the thread has left
    /// the blocks that it waits through.
    fn waiting(&self, block: BlockId, end: BlockId) -> Point {
        match self.before.program.blocks[end].waits_from {
            Some(first) if (first..end).contains(&block) => Point { block, waits_for: Some(end) },
            _ => Point { block: end, waits_for: None },
        }
    }

    /// The lane leaves `from` for `to`, and the thread may go another way first.
    fn take_edge(&self, facts: &Facts, from: BlockId, to: BlockId, search: &mut Search) {
        let mut detours = self
            .successors(from)
            .map(|next| self.waiting(next, to))
            .filter(|it| it.waits_for.is_some());
        let matters = |fact: &&Fact| self.scopes[fact.name as usize].contains(&to.index());
        let mut left = Facts(facts.0.iter().filter(matters).copied().collect());
        match &self.clobbers {
            Some(clobbers) if detours.next().is_some() => {
                clobbers[to].iter().for_each(|step| self.pass(&mut left, step))
            }
            _ => detours.for_each(|point| search.reach(point, &left)),
        }
        search.reach(Point { block: to, waits_for: None }, &left);
    }

    /// Where the thread may go, which includes where a branch jumps that leaves no lane on. An `if`
    /// with no predicate leaves all on.
    fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let blocks = &self.before.program.blocks;
        let jumps = blocks[block].instrs.iter().take(1).chain(blocks[block].instrs.last());
        let jumps =
            jumps.filter(|instr| instr.inst.opcode != Opcode::If || instr.inst.pred.is_some());
        let skipped = jumps.flat_map(move |instr| {
            let (start, end) = match instr.role {
                Role::Branch { jip: Label::Start(to), .. } if to != block => (Some(to), None),
                Role::Branch { jip: Label::End(to), .. } => (None, Some(to)),
                _ => (None, None),
            };
            start.into_iter().chain(end.into_iter().flat_map(|to| blocks[to].successors()))
        });
        blocks[block].successors().chain(skipped)
    }

    /// Without spills no value moves, so the order of what a waiting lane suffers does not matter.
    /// Each region is then gathered from those inside it, and deep nests take linear time.
    fn summarise(&mut self) {
        if self.steps.has_spills {
            return;
        }
        let blocks = &self.before.program.blocks;
        let mut all: IndexVec<BlockId, Vec<Step>> = IndexVec::with_capacity(blocks.len());
        for block in blocks.indices() {
            let (first, mut end, mut clobbers) =
                (blocks[block].waits_from.unwrap_or(block), block, Vec::new());
            while end > first {
                end -= 1;
                clobbers.extend(self.steps.of_block[end].iter().filter_map(Step::as_clobber));
                if let Some(from) = blocks[end].waits_from.filter(|&from| from >= first) {
                    clobbers.extend(&all[end]);
                    end = from;
                }
            }
            sort::ascending(&mut clobbers);
            clobbers.dedup();
            all.push(clobbers);
        }
        self.clobbers = Some(all);
    }
}

impl Facts {
    fn has(&self, fact: Fact) -> bool {
        [fact, Fact { place: ANYWHERE, ..fact }].iter().any(|it| self.0.binary_search(it).is_ok())
    }

    fn insert(&mut self, fact: Fact) {
        if let Err(index) = self.0.binary_search(&fact) {
            self.0.insert(index, fact);
        }
    }

    /// The indices of the facts whose places start in a range.
    fn starting(&self, from: u32, to: u32) -> Range<usize> {
        self.0.partition_point(|it| it.place < from)..self.0.partition_point(|it| it.place < to)
    }

    /// What holds on both paths.
    fn meet(&self, other: &Self) -> Self {
        let mut theirs = other.0.iter().peekable();
        let is_shared = |fact: &Fact| {
            while theirs.next_if(|it| *it < fact).is_some() {}
            theirs.peek() == Some(&fact)
        };
        let mut both = Self(self.0.iter().copied().filter(is_shared).collect());
        // A value that has no content on one path stands wherever the other path has it.
        for (one, other) in [(self, other), (other, self)] {
            let empty = &one.0[one.0.partition_point(|it| it.place < ANYWHERE)..];
            let is_empty =
                |fact: &&Fact| empty.binary_search_by_key(&fact.name, |it| it.name).is_ok();
            other.0.iter().filter(is_empty).for_each(|&fact| both.insert(fact));
        }
        both
    }
}
