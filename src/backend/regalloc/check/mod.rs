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

use std::collections::{BTreeMap, BTreeSet};

use index_vec::{IndexVec, index_vec};

use self::steps::{Fact, Step, Steps};
use crate::{
    backend::mir::{BlockId, Label, Program, Role, Virtual},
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

struct Checker<'a> {
    before: &'a Virtual,
    steps: Steps,
    /// In code without spills, all that the thread may destroy while a lane waits for each block.
    clobbers: Option<IndexVec<BlockId, Vec<Step>>>,
}

pub fn check(before: &Virtual, after: &Program) -> Result<()> {
    let mut checker = Checker { before, steps: Steps::new(before, after)?, clobbers: None };
    checker.summarise();
    let blocks = &before.program.blocks;
    let mut entries: IndexVec<BlockId, Option<Facts>> = index_vec![None; blocks.len()];
    entries[BlockId::new(0)] = Some(Facts(checker.steps.given.clone()));
    // Facts are only lost, so a read that fails on the way would fail at the end too.
    let mut pending = BTreeSet::from([BlockId::new(0)]);
    while let Some(block) = pending.pop_first() {
        let mut facts = entries[block].clone().expect("it has been reached");
        checker.steps.of_block[block].iter().try_for_each(|step| checker.run(&mut facts, step))?;
        for &next in &blocks[block].logical {
            let arriving = checker.wait(&facts, block, next).meet(entries[next].as_ref());
            if entries[next].as_ref() != Some(&arriving) {
                entries[next] = Some(arriving);
                pending.insert(next);
            }
        }
    }
    Ok(())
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

    /// What is left of the facts when a lane that ends `from` comes back on at `to`.
    fn wait(&self, facts: &Facts, from: BlockId, to: BlockId) -> Facts {
        let mut left = facts.clone();
        let Some(first) = self.before.program.blocks[to].waits_from else { return left };
        let is_between = |block: &BlockId| (first..to).contains(block);
        let mut pending: BTreeSet<_> = self.successors(from).filter(is_between).collect();
        if let Some(clobbers) = &self.clobbers {
            clobbers[to]
                .iter()
                .filter(|_| !pending.is_empty())
                .for_each(|step| self.pass(&mut left, step));
            return left;
        }
        let mut entries: BTreeMap<_, _> =
            pending.iter().map(|&block| (block, facts.clone())).collect();
        while let Some(block) = pending.pop_first() {
            let mut facts = entries[&block].clone();
            self.steps.of_block[block].iter().for_each(|step| self.pass(&mut facts, step));
            for next in self.successors(block) {
                if !is_between(&next) {
                    left = left.meet(Some(&facts));
                    continue;
                }
                let arriving = facts.clone().meet(entries.get(&next));
                if entries.get(&next) != Some(&arriving) {
                    entries.insert(next, arriving);
                    pending.insert(next);
                }
            }
        }
        left
    }

    /// Where the thread may go, which includes where a branch jumps that leaves no lane on.
    fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let blocks = &self.before.program.blocks;
        let jumps = blocks[block].instrs.iter().take(1).chain(blocks[block].instrs.last());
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
    fn starting(&self, from: u32, to: u32) -> std::ops::Range<usize> {
        self.0.partition_point(|it| it.place < from)..self.0.partition_point(|it| it.place < to)
    }

    /// What holds on both paths.
    fn meet(self, other: Option<&Self>) -> Self {
        let Some(other) = other else { return self };
        let mut both: Vec<_> = self.0.iter().copied().filter(|&fact| other.has(fact)).collect();
        both.extend(
            other.0.iter().filter(|&&fact| self.0.binary_search(&fact).is_err() && self.has(fact)),
        );
        sort::ascending(&mut both);
        Self(both)
    }
}
