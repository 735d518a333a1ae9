//! The loops of a reducible graph by their headers, kept up to date as blocks are added.

use index_vec::{IndexVec, index_vec};

use crate::ir::{self, BlockId, Cfg};

pub struct Loops {
    /// The innermost loop of each block.
    pub of: IndexVec<BlockId, Option<BlockId>>,
    /// Of each loop.
    pub parent: IndexVec<BlockId, Option<BlockId>>,
    /// Knows every header, but no block that was added.
    tree: ir::Loops,
}

impl Loops {
    pub fn new(cfg: &Cfg) -> Self {
        let tree = ir::Loops::new(cfg);
        let header = |id: Option<ir::LoopId>| id.map(|id| tree.all[id].header);
        let of = cfg.predecessors.indices().map(|block| header(tree.around(block))).collect();
        let mut parent = index_vec![None; cfg.predecessors.len()];
        tree.all.iter().for_each(|each| parent[each.header] = header(each.parent));
        Self { of, parent, tree }
    }

    pub fn is_header(&self, block: BlockId) -> bool {
        self.of[block] == Some(block)
    }

    pub fn depth(&self, header: Option<BlockId>) -> u32 {
        header.map_or(0, |header| self.tree.depth(header))
    }

    /// With no header, the whole function is meant.
    pub fn contains(&self, header: Option<BlockId>, block: BlockId) -> bool {
        header.is_none_or(|outer| self.of[block].is_some_and(|it| self.tree.is_within(it, outer)))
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
    }
}
