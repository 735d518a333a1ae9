//! Structured control flow, and the values that are uniform under it.
//!
//! Gen7 has no `goto`, so every graph becomes nested `if`s and loops with `break`s, on all targets.
//! No block is ever duplicated: where the nesting cannot say which lanes run a block, a boolean
//! guard does. The result is again a plain SSA function, which the interpreter can run.

mod close_loops;
mod crowds;
mod irreducible;
mod loops;
mod nest;
mod normalize;
mod plan;
mod uniformity;

use std::ops::Range;

use index_vec::{IndexVec, index_vec};

pub use uniformity::Uniformity;

use crate::{
    ir::{BlockId, Function, Terminator},
    support::diagnostic::Result,
};

/// What a block's terminator is in the nesting. The blocks lie in the order of their ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Exit {
    /// A jump to the next block.
    Next,
    /// The true arm starts at the next block. Neither arm's first block has parameters.
    If { otherwise: BlockId, join: BlockId },
    /// A jump from the end of the true arm, over the false one.
    Else,
    /// A branch to the next block, or out of the innermost loop.
    Break,
    /// The one way back to the innermost loop's header. The next block is the loop's one exit.
    While,
    #[default]
    Return,
}

/// The blocks from `header` to `latch`.
#[derive(Clone, Debug)]
pub struct Loop {
    pub header: BlockId,
    pub latch: BlockId,
    pub parent: Option<usize>,
    /// The blocks that end in a `break` out of it, in order.
    pub breaks: Vec<BlockId>,
}

impl Loop {
    pub fn exit(&self) -> BlockId {
        self.latch + 1
    }

    pub fn contains(&self, block: BlockId) -> bool {
        (self.header..=self.latch).contains(&block)
    }

    pub fn breaks_in(&self, blocks: Range<BlockId>) -> bool {
        let first = self.breaks.partition_point(|&block| block < blocks.start);
        self.breaks.get(first).is_some_and(|block| blocks.contains(block))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Structure {
    pub exits: IndexVec<BlockId, Exit>,
    pub loops: Vec<Loop>,
    /// The innermost loop of each block.
    pub loop_of: IndexVec<BlockId, Option<usize>>,
}

/// Afterwards a value that a loop defines is used outside it only through its exit's parameters.
pub fn structure(function: &mut Function) -> Result<Structure> {
    if function.blocks[Function::ENTRY].terminator == Terminator::Return {
        function.blocks.truncate(1);
        return Ok(Structure {
            exits: index_vec![Exit::Return],
            loops: Vec::new(),
            loop_of: index_vec![None],
        });
    }
    let (cfg, loops) = normalize::normalize(function)?;
    let plan = plan::Plan::new(function, &cfg, &loops);
    crowds::pass_values_to_exits(function, &cfg, &loops, &plan);
    let structure = nest::nest(function, &cfg, &loops, &plan)?;
    close_loops::close_loops(function, &structure)?;
    Ok(structure)
}
