//! Which loops must keep their blocks.
//!
//! A block that can only leave a loop is no part of it, and runs once all lanes have left. So a
//! shortcut to the exit changes which lanes meet at a collective, and keeps a lock from its release.

use std::{cell::OnceCell, iter::successors};

use index_vec::{IndexVec, index_vec};

use crate::ir::{BlockId, Function, InstId, LoopId, Loops};

/// Whether each loop holds an instruction through which lanes see each other. Few kernels ask.
#[derive(Default)]
pub struct Lockstep(OnceCell<IndexVec<LoopId, bool>>);

impl Lockstep {
    /// Whether the way from one block to the other leaves such a loop.
    pub fn is_left(&self, function: &Function, loops: &Loops, from: BlockId, to: BlockId) -> bool {
        let around = successors(loops.around(from), |&id| loops.all[id].parent);
        let outermost = around.take_while(|&id| !loops.contains(id, to)).last();
        outermost.is_some_and(|id| self.0.get_or_init(|| find(function, loops))[id])
    }
}

fn find(function: &Function, loops: &Loops) -> IndexVec<LoopId, bool> {
    let involves_others = |&id: &InstId| {
        let op = function.insts[id].op;
        op.is_convergent() || op.synchronises()
    };
    let mut holds = index_vec![false; loops.all.len()];
    for (id, this) in loops.all.iter_enumerated() {
        let mut insts = this.blocks.iter().flat_map(|&block| &function.blocks[block].insts);
        holds[id] |= insts.any(involves_others);
        this.parent.inspect(|&parent| holds[parent] |= holds[id]);
    }
    holds
}
