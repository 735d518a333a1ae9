//! The natural loops of a function. A cycle with several entries is none.

use std::ops::Range;

use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

use super::cfg::Cfg;
use crate::{ir::BlockId, support::index::index_type};

index_type! { pub struct LoopId; }

pub struct Loop {
    pub header: BlockId,
    /// The blocks with an edge back to the header.
    pub latches: SmallVec<[BlockId; 2]>,
    /// Those in no inner loop, in the graph's order.
    pub blocks: Vec<BlockId>,
    pub parent: Option<LoopId>,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// The preorder numbers of itself and the loops inside it.
    nest: Range<u32>,
}

impl Loop {
    pub fn is_innermost(&self) -> bool {
        self.nest.len() == 1
    }

    /// The block that the loop is entered from, if there is just one.
    pub fn entry(&self, cfg: &Cfg) -> Option<BlockId> {
        let predecessors = &cfg.predecessors[self.header];
        (predecessors.len() == self.latches.len() + 1).then(|| predecessors[0])
    }
}

#[derive(Default)]
pub struct Loops {
    /// Each comes before those round it.
    pub all: IndexVec<LoopId, Loop>,
    innermost: IndexVec<BlockId, Option<LoopId>>,
}

impl Loops {
    pub fn new(cfg: &Cfg) -> Self {
        let mut loops = Self::default();
        // For each loop, one round it that has been found: the links of a union-find.
        let mut outer: IndexVec<LoopId, LoopId> = IndexVec::new();
        for &header in cfg.order.iter().rev() {
            let from = cfg.predecessors[header].iter().copied();
            let latches: SmallVec<_> = from.filter(|&from| cfg.dominates(header, from)).collect();
            if !latches.is_empty() {
                loops.innermost.resize(cfg.predecessors.len(), None);
                loops.discover(cfg, header, latches, &mut outer);
            }
        }
        if !loops.all.is_empty() {
            loops.number(cfg);
        }
        loops
    }

    fn discover(
        &mut self,
        cfg: &Cfg,
        header: BlockId,
        latches: SmallVec<[BlockId; 2]>,
        outer: &mut IndexVec<LoopId, LoopId>,
    ) {
        let mut pending = latches.to_vec();
        let found =
            Loop { header, latches, blocks: Vec::new(), parent: None, depth: 1, nest: 0..1 };
        let id = self.all.push(found);
        outer.push(id);
        self.innermost[header] = Some(id);
        while let Some(block) = pending.pop() {
            let Some(mut inner) = self.innermost[block] else {
                self.innermost[block] = Some(id);
                pending.extend(&cfg.predecessors[block]);
                continue;
            };
            while outer[inner] != inner {
                outer[inner] = outer[outer[inner]];
                inner = outer[inner];
            }
            if inner != id {
                (outer[inner], self.all[inner].parent) = (id, Some(id));
                self.all[id].nest.end += self.all[inner].nest.end;
                pending.extend(&cfg.predecessors[self.all[inner].header]);
            }
        }
    }

    fn number(&mut self, cfg: &Cfg) {
        // The next free number inside each loop, and outside all.
        let mut next: IndexVec<LoopId, u32> = index_vec![0; self.all.len()];
        let mut next_outside = 0;
        for id in self.all.indices().rev() {
            let Loop { parent, nest: Range { end: size, .. }, .. } = self.all[id];
            let free = parent.map_or(&mut next_outside, |parent| &mut next[parent]);
            let start = std::mem::replace(free, *free + size);
            next[id] = start + 1;
            self.all[id].nest = start..start + size;
            self.all[id].depth += parent.map_or(0, |parent| self.all[parent].depth);
        }
        for &block in &cfg.order {
            self.innermost[block].inspect(|&id| self.all[id].blocks.push(block));
        }
    }

    /// The innermost loop round a block.
    pub fn around(&self, block: BlockId) -> Option<LoopId> {
        self.innermost.get(block).copied().flatten()
    }

    pub fn depth(&self, block: BlockId) -> u32 {
        self.around(block).map_or(0, |id| self.all[id].depth)
    }

    pub fn contains(&self, id: LoopId, block: BlockId) -> bool {
        self.around(block)
            .is_some_and(|inner| self.all[id].nest.contains(&self.all[inner].nest.start))
    }

    /// Whether `block` is inside every loop that `other` is in.
    pub fn is_within(&self, block: BlockId, other: BlockId) -> bool {
        self.around(other).is_none_or(|id| self.contains(id, block))
    }

    /// The loops round a block, from the innermost out.
    pub fn enclosing(&self, block: BlockId) -> impl Iterator<Item = LoopId> {
        std::iter::successors(self.around(block), |&id| self.all[id].parent)
    }

    pub fn headed_by(&self, block: BlockId) -> Option<LoopId> {
        self.around(block).filter(|&id| self.all[id].header == block)
    }

    /// The loop that a forward edge to `block` is in when it arrives.
    pub fn arriving_in(&self, block: BlockId) -> Option<LoopId> {
        self.headed_by(block).map_or(self.around(block), |id| self.all[id].parent)
    }

    /// Whether the edge goes round the innermost loop of `from`.
    pub fn is_back_edge(&self, from: BlockId, to: BlockId) -> bool {
        self.around(from).is_some_and(|id| self.all[id].header == to)
    }

    pub fn is_exit_edge(&self, from: BlockId, to: BlockId) -> bool {
        !self.is_back_edge(from, to) && self.around(from) != self.arriving_in(to)
    }

    /// Records that the function's newest block is in a loop. The loop's own lists stay as they are.
    pub fn place_newest(&mut self, block: BlockId, id: LoopId) {
        self.innermost.resize(block.index() + 1, None);
        self.innermost[block] = Some(id);
    }

    /// Sums up each loop's blocks, with those of the loops inside it.
    pub fn fold<T: Copy + Default>(
        &self,
        of_block: impl Fn(BlockId) -> T,
        combine: fn(T, T) -> T,
    ) -> IndexVec<LoopId, T> {
        let mut totals = index_vec![T::default(); self.all.len()];
        for (id, this) in self.all.iter_enumerated() {
            totals[id] = this.blocks.iter().map(|&block| of_block(block)).fold(totals[id], combine);
            this.parent.inspect(|&parent| totals[parent] = combine(totals[parent], totals[id]));
        }
        totals
    }
}
