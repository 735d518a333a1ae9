//! The natural loops of a reducible graph.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use crate::ir::{BlockId, Cfg};

/// A loop is named by its header.
pub struct Loops {
    /// The innermost loop of each block.
    pub of: IndexVec<BlockId, Option<BlockId>>,
    /// Of each loop.
    pub parent: IndexVec<BlockId, Option<BlockId>>,
    places: IndexVec<BlockId, Place>,
}

/// Where a loop stands in the tree of loops.
#[derive(Clone, Copy, Default)]
struct Place {
    depth: u32,
    /// In preorder, so the loops inside it have the next numbers.
    number: u32,
    inside: u32,
}

impl Loops {
    pub fn new(cfg: &Cfg) -> Self {
        let count = cfg.predecessors.len();
        let mut loops = Self {
            of: index_vec![None; count],
            parent: index_vec![None; count],
            places: index_vec![Place::default(); count],
        };
        // The header of the outermost loop found so far, so that a walk steps over inner loops.
        let mut outermost: IndexVec<BlockId, BlockId> = cfg.predecessors.indices().collect();
        let mut pending: Vec<BlockId> = Vec::new();
        for &header in cfg.order.iter().rev() {
            pending.extend(
                cfg.predecessors[header].iter().filter(|&&from| cfg.dominates(header, from)),
            );
            if !pending.is_empty() {
                loops.of[header] = Some(header);
            }
            while let Some(mut block) = pending.pop() {
                while outermost[block] != block {
                    outermost[block] = outermost[outermost[block]];
                    block = outermost[block];
                }
                if block != header {
                    let entry =
                        if loops.is_header(block) { &mut loops.parent } else { &mut loops.of };
                    entry[block] = Some(header);
                    if loops.is_header(block) {
                        loops.places[header].inside += 1 + loops.places[block].inside;
                    }
                    outermost[block] = header;
                    pending.extend(&cfg.predecessors[block]);
                }
            }
        }
        // The next free number inside each loop, and outside them all.
        let mut free = FxHashMap::default();
        for &block in &cfg.order {
            if loops.is_header(block) {
                let (parent, inside) = (loops.parent[block], loops.places[block].inside);
                let number = free.get(&parent).copied().unwrap_or(0);
                free.extend([(parent, number + 1 + inside), (Some(block), number + 1)]);
                loops.places[block] = Place { depth: loops.depth(parent) + 1, number, inside };
            }
        }
        loops
    }

    pub fn is_header(&self, block: BlockId) -> bool {
        self.of[block] == Some(block)
    }

    pub fn depth(&self, header: Option<BlockId>) -> u32 {
        header.map_or(0, |header| self.places[header].depth)
    }

    /// With no header, the whole function is meant.
    pub fn contains(&self, header: Option<BlockId>, block: BlockId) -> bool {
        let Some(Place { number, inside, .. }) = header.map(|it| self.places[it]) else {
            return true;
        };
        self.of[block]
            .is_some_and(|it| (number..=number + inside).contains(&self.places[it].number))
    }

    /// The loop that a forward edge to `block` is in when it arrives.
    pub fn around(&self, block: BlockId) -> Option<BlockId> {
        if self.is_header(block) { self.parent[block] } else { self.of[block] }
    }

    pub fn is_back_edge(&self, from: BlockId, to: BlockId) -> bool {
        self.of[from] == Some(to)
    }

    pub fn is_exit_edge(&self, from: BlockId, to: BlockId) -> bool {
        !self.is_back_edge(from, to) && self.of[from] != self.around(to)
    }

    /// Records the function's newest block.
    pub fn push(&mut self, header: Option<BlockId>) {
        self.of.push(header);
        self.parent.push(None);
        self.places.push(Place::default());
    }
}
