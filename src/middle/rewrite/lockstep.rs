//! Which loops must keep their blocks.
//!
//! A block that can only leave a loop is no part of it, and runs once all lanes have left. So a
//! shortcut to the exit changes which lanes meet at a collective, and keeps a lock from its release.

use std::cell::OnceCell;

use index_vec::IndexVec;

use crate::ir::{BlockId, Function, Inst, LoopId, Loops};

/// Whether each loop holds an instruction through which lanes see each other. Few kernels ask.
#[derive(Default)]
pub struct Lockstep(OnceCell<IndexVec<LoopId, bool>>);

impl Lockstep {
    /// Whether the way from one block to the other leaves such a loop.
    pub fn is_left(&self, function: &Function, loops: &Loops, from: BlockId, to: BlockId) -> bool {
        let outermost = loops.enclosing(from).take_while(|&id| !loops.contains(id, to)).last();
        outermost.is_some_and(|id| self.0.get_or_init(|| find(function, loops))[id])
    }
}

fn find(function: &Function, loops: &Loops) -> IndexVec<LoopId, bool> {
    let involves_others = |inst: &Inst| inst.op.is_convergent() || inst.op.synchronises();
    loops.fold(|block| function.insts_of(block).any(involves_others), |a, b| a || b)
}
