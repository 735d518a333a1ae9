//! Loop rotation: turns a loop that tests at its top into a test, and a loop that tests at its bottom.
//!
//! ```text
//! while c { body }     =>     if c { do { body } while c }
//! ```
//!
//! The hardware's `while` tests at the bottom, so this saves a `break` in every iteration.

use crate::{
    ir::{BlockId, InstId, LoopId, Rewrite, Terminator},
    middle::rewrite::{Unit, duplicate::Twins, edges},
};

const MAX_TEST_INSTRUCTIONS: usize = 12;

pub fn run(unit: &mut Unit) -> bool {
    // Outer loops go first, so that an inner test which is their latch is copied with its new edge.
    let chosen: Vec<_> =
        unit.loops.all.indices().rev().filter_map(|id| Some((id, body(unit, id)?))).collect();
    if chosen.is_empty() {
        return false;
    }
    let (function, mut twins) = (&mut *unit.function, Twins::default());
    for (id, body) in chosen {
        let header = unit.loops.all[id].header;
        let body = function.blocks[header].terminator.edges()[body].to;
        edges::gather(function, &[header], body);
        let bottom = twins.add(function, header, Rewrite::Rotated);
        edges::redirect(function, &unit.loops.all[id].latches, header, bottom);
    }
    twins.finish(unit);
    true
}

/// Which of the header's edges leads into the body, if the loop should be rotated.
fn body(unit: &Unit, id: LoopId) -> Option<usize> {
    let (function, this) = (&*unit.function, &unit.loops.all[id]);
    let leaves = |block: BlockId| {
        let edges = function.blocks[block].terminator.edges().iter();
        edges.map(|edge| edge.to).position(|to| !unit.loops.contains(id, to))
    };
    let test = &function.blocks[this.header];
    let is_movable = |&inst: &InstId| {
        let op = function.insts[inst].op;
        !op.is_convergent() && !op.has_effect()
    };
    let is_short = test.insts.len() <= MAX_TEST_INSTRUCTIONS && test.insts.iter().all(is_movable);
    let tests_at_bottom = this.latches.iter().any(|&latch| leaves(latch).is_some());
    (matches!(test.terminator, Terminator::Branch(..)) && is_short && !tests_at_bottom)
        .then(|| Some(1 - leaves(this.header)?))?
}
