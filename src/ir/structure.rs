//! The nesting of a function whose control flow is structured.

use std::ops::Range;

use index_vec::IndexVec;

use super::BlockId;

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

/// A loop as the hardware sees it: the run of blocks from `header` to `latch`.
#[derive(Clone, Debug)]
pub struct LoopRegion {
    pub header: BlockId,
    pub latch: BlockId,
    pub parent: Option<usize>,
    /// The blocks that end in a `break` out of it, in order.
    pub breaks: Vec<BlockId>,
}

impl LoopRegion {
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
    pub loops: Vec<LoopRegion>,
    /// The innermost loop of each block.
    pub loop_of: IndexVec<BlockId, Option<usize>>,
}
