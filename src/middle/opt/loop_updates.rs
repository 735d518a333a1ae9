//! Computes the next value of a loop's variable only after the last use of its present one, so that
//! both can have one register and the loop needs no copy.
//!
//! ```text
//! b1(x):                      b1(x):
//!     next = add a, 1             y = mul x, b
//!     y = mul x, b      =>        next = add a, 1
//!     jump b1(next)               jump b1(next)
//! ```

use crate::{
    ir::{Def, Function, InstId, Value},
    middle::rewrite::Unit,
};

/// How far an instruction may move, since its arguments must live for as long.
const MAX_DISTANCE: usize = 16;
/// Each variable costs a look at the whole of the latch.
const MAX_WORK: usize = 1 << 14;

pub fn run(unit: &mut Unit) -> bool {
    let (function, mut changed) = (&mut *unit.function, false);
    for this in &unit.loops.all {
        let [latch] = this.latches[..] else { continue };
        let mut insts = std::mem::take(&mut function.blocks[latch].insts);
        let edges = function.blocks[latch].terminator.edges_to(this.header);
        let variables =
            edges.flat_map(|edge| function.blocks[this.header].params.iter().zip(&edge.args));
        for (&present, &next) in variables.take(MAX_WORK / insts.len().max(1)) {
            if let Some((from, to)) = overlap(function, &insts, present, next) {
                insts[from..=to].rotate_left(1);
                changed = true;
            }
        }
        function.blocks[latch].insts = insts;
    }
    changed
}

/// The places of the update and of the last use of `present`, if the first can go behind the second.
fn overlap(
    function: &Function,
    insts: &[InstId],
    present: Value,
    next: Value,
) -> Option<(usize, usize)> {
    let Def::Result(update) = function.values[next].def else { return None };
    let uses = |id: InstId, value: Value| function.insts[id].uses().any(|used| used == value);
    let from = insts.iter().position(|&id| id == update)?;
    let to = insts
        .iter()
        .rposition(|&id| uses(id, present))
        .filter(|&to| to > from && to - from <= MAX_DISTANCE)?;
    (function.insts[update].op.is_pure() && !insts[from + 1..=to].iter().any(|&id| uses(id, next)))
        .then_some((from, to))
}
