//! Decides where each block goes in the nesting, and which blocks need a guard.
//!
//! The nesting follows the dominator tree. A block with one way in goes inside the arm that leads
//! to it. Any other follows its dominator's `if` or loop, and the edges to it are *pending* until
//! then. It needs a guard just when other edges are pending too.

use index_vec::{IndexVec, index_vec};

use crate::ir::{BlockId, Cfg, Function, LoopId, Loops, Terminator};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Entry {
    /// At the one edge that leads to it.
    #[default]
    Inline,
    /// Every lane that gets this far runs it.
    Always,
    Guarded,
    /// It takes just the lanes that the guarded block before it does not.
    Otherwise,
    /// It only leaves a further loop, so its guard is the condition of a `break`.
    Break,
}

impl Entry {
    pub fn is_tested(self) -> bool {
        matches!(self, Self::Guarded | Self::Break)
    }
}

pub struct Plan {
    pub entry: IndexVec<BlockId, Entry>,
    /// The blocks that follow each block's own branch, in order.
    pub after_branch: IndexVec<BlockId, Vec<BlockId>>,
    /// The blocks that follow each loop, in order.
    pub after_loop: IndexVec<LoopId, Vec<BlockId>>,
    /// The number of edges that leave each loop.
    pub exits: IndexVec<LoopId, usize>,
}

impl Plan {
    pub fn new(function: &Function, cfg: &Cfg, loops: &Loops) -> Self {
        let count = function.blocks.len();
        let mut plan = Self {
            entry: index_vec![Entry::Inline; count],
            after_branch: index_vec![Vec::new(); count],
            after_loop: index_vec![Vec::new(); loops.all.len()],
            exits: index_vec![0; loops.all.len()],
        };
        let sources = |block: BlockId| {
            cfg.predecessors[block]
                .iter()
                .copied()
                .filter(move |&from| !loops.is_back_edge(from, block))
        };
        for &block in &cfg.order[1..] {
            let dominator = cfg.immediate_dominator[block];
            let left = loops
                .enclosing(dominator)
                .take_while(|&id| Some(id) != loops.arriving_in(block))
                .last();
            let is_break = match &function.blocks[block].terminator {
                Terminator::Jump(edge) => loops.is_exit_edge(block, edge.to),
                _ => false,
            };
            let followers = match left {
                Some(left) => &mut plan.after_loop[left],
                None if sources(block).count() > 1 => &mut plan.after_branch[dominator],
                None => continue,
            };
            followers.insert(if is_break { 0 } else { followers.len() }, block);
            plan.entry[block] = if is_break { Entry::Break } else { Entry::Guarded };
            for left in sources(block)
                .filter(|&from| loops.is_exit_edge(from, block))
                .filter_map(|from| loops.around(from))
            {
                plan.exits[left] += 1;
            }
        }

        // The edges still pending after each block and all that it dominates.
        let mut left_pending: IndexVec<BlockId, usize> = index_vec![0; count];
        for &block in cfg.order.iter().rev() {
            let targets = function.blocks[block].terminator.edges().iter().map(|edge| edge.to);
            let forward = targets
                .filter(|&to| !loops.is_back_edge(block, to) && !loops.is_exit_edge(block, to));
            let own = forward
                .map(|to| if plan.entry[to] == Entry::Inline { left_pending[to] } else { 1 })
                .sum();
            let mut place = |followers: &[BlockId], mut pending: usize| {
                for (index, &follower) in followers.iter().enumerate() {
                    let arriving = sources(follower).count();
                    if plan.entry[follower] == Entry::Guarded {
                        let takes_the_rest = |&&next: &&BlockId| {
                            pending == arriving + sources(next).count()
                                && sources(next).all(|from| !cfg.dominates(follower, from))
                        };
                        if pending == arriving {
                            plan.entry[follower] = Entry::Always;
                        } else if let Some(&next) = followers.get(index + 1).filter(takes_the_rest)
                        {
                            plan.entry[next] = Entry::Otherwise;
                        }
                    }
                    pending = pending + left_pending[follower] - arriving;
                }
                pending
            };
            let mut pending = place(&plan.after_branch[block], own);
            if let Some(id) = loops.headed_by(block) {
                pending = place(&plan.after_loop[id], plan.exits[id]);
            }
            left_pending[block] = pending;
        }
        plan
    }
}
