//! Keeps the code linear after a multiway branch: a switch, or a loop with many exits.
//!
//! Every join on the way to its targets passes on the variables of them all. But a lane is bound for
//! only one at a time, so the targets share one numbered guard and one set of parameters.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::plan::Plan;
use crate::ir::{BlockId, Cfg, Function, LoopId, Loops, Value, Width};

/// Up to this many, a boolean for each block costs less than comparing numbers.
const FEW: usize = 6;

pub fn is_multiway(followers: &[BlockId]) -> bool {
    followers.len() > FEW
}

/// As many places of each width as any one block has parameters.
pub struct Slots<T>([Vec<T>; Width::ALL.len()]);

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<T: Copy> Slots<T> {
    /// A place for each parameter of one block. `add` makes those that are lacking.
    pub fn take(
        &mut self,
        widths: impl Iterator<Item = Width>,
        mut add: impl FnMut(Width) -> T,
    ) -> Vec<T> {
        let mut taken = [0; Width::ALL.len()];
        let next = |width: Width| {
            let (slots, taken) = (&mut self.0[width as usize], &mut taken[width as usize]);
            if *taken == slots.len() {
                slots.push(add(width));
            }
            *taken += 1;
            slots[*taken - 1]
        };
        widths.map(next).collect()
    }
}

/// Turns what the code after one exit of a loop reads of that loop into parameters, where they can
/// be shared.
pub fn pass_values_to_exits(function: &mut Function, cfg: &Cfg, loops: &Loops, plan: &Plan) {
    if !plan.after_loop.iter().any(|followers| is_multiway(followers)) {
        return;
    }
    let mut loop_of: IndexVec<Value, Option<LoopId>> = index_vec![None; function.values.len()];
    // The nearest edge out of such a loop that dominates each block.
    let mut exits: IndexVec<BlockId, Option<(BlockId, BlockId)>> =
        index_vec![None; function.blocks.len()];
    let mut params = FxHashMap::default();
    for &id in &cfg.order {
        let is_multiway_exit = |from: BlockId| {
            loops.is_exit_edge(from, id)
                && loops.around(from).is_some_and(|left| is_multiway(&plan.after_loop[left]))
        };
        exits[id] = match cfg.predecessors[id][..] {
            [from] if is_multiway_exit(from) => Some((from, id)),
            _ => exits[cfg.immediate_dominator[id]],
        };
        function.blocks[id].defined(&function.insts).for_each(|it| loop_of[it] = loops.around(id));

        let Some((from, to)) = exits[id] else { continue };
        function.rewrite_uses(id, &mut |function, value| {
            if loop_of[value] != loops.around(from) {
                return value;
            }
            *params.entry((to, value)).or_insert_with(|| {
                let edges = function.blocks[from].terminator.edges_to_mut(to);
                edges.for_each(|edge| edge.args.push(value));
                loop_of.push(None);
                function.add_param(to, function.width(value))
            })
        });
    }
}
