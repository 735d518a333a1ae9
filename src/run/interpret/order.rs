//! When lanes that have parted meet again.
//!
//! A thread always runs the lanes with the earliest turn. Turns follow the forward edges, a loop's
//! blocks have consecutive ones, and lanes that repeat a loop wait for a turn after them all. So
//! lanes meet at each join, at each iteration and after each loop, as in structured code.

use index_vec::{IndexVec, index_vec};

use crate::ir::{BlockId, Cfg, Function};

pub struct Turns {
    cfg: Cfg,
    /// A block's turn, and the one for repeating it.
    turns: IndexVec<BlockId, (u32, u32)>,
}

impl Turns {
    pub fn new(function: &Function) -> Self {
        let cfg = Cfg::new(function);
        let count = function.blocks.len();
        let mut header = index_vec![Function::ENTRY; count];
        // Inner loops are found first, and then stand for their blocks.
        let mut outermost: IndexVec<BlockId, BlockId> = function.blocks.indices().collect();
        let mut size = index_vec![2; count];
        for &top in cfg.order.iter().rev() {
            let mut pending = cfg.predecessors[top].to_vec();
            while let Some(mut block) = pending.pop() {
                while outermost[block] != block {
                    outermost[block] = outermost[outermost[block]];
                    block = outermost[block];
                }
                if cfg.position(block) > cfg.position(top) {
                    (outermost[block], header[block]) = (top, top);
                    size[top] += size[block];
                    pending.extend(&cfg.predecessors[block]);
                }
            }
        }
        // A header's second turn moves back as the blocks of its loop take theirs.
        let mut turns = index_vec![(0, 1); count];
        for &block in &cfg.order[1..] {
            let start = turns[header[block]].1;
            turns[header[block]].1 += size[block];
            turns[block] = (start, start + 1);
        }
        Self { cfg, turns }
    }

    pub fn of_edge(&self, from: BlockId, to: BlockId) -> u32 {
        let (first, again) = self.turns[to];
        if self.cfg.position(to) <= self.cfg.position(from) { again } else { first }
    }
}
