//! Iterated dominance frontiers, in time that follows the size of the answer.
//!
//! A block's frontier is the targets of those edges that start in its subtree of the dominator
//! tree and end at a block whose immediate dominator is above it. Listing all frontiers can take
//! quadratic space, so the edges lie in a tree of minima instead, in the preorder of their sources.

use index_vec::{IndexVec, index_vec};

use super::cfg::Cfg;
use crate::{
    ir::{BlockId, Function},
    support::sort,
};

const TAKEN: u32 = u32::MAX;

pub struct Frontiers {
    /// The source's preorder number and the target of each edge, sorted.
    edges: Vec<(u32, BlockId)>,
    /// A binary heap. A leaf has the preorder number of the immediate dominator of its edge's target.
    highest: Vec<u32>,
    is_found: IndexVec<BlockId, bool>,
    /// The edges that the last search followed.
    pub followed: usize,
}

impl Frontiers {
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let mut edges = Vec::new();
        for &block in &cfg.order {
            let targets = function.blocks[block].terminator.edges().iter().map(|edge| edge.to);
            let joins = targets.filter(|&to| cfg.immediate_dominator[to] != block);
            edges.extend(joins.map(|to| (cfg.subtree(block).start, to)));
        }
        sort::ascending(&mut edges);
        let highest = vec![TAKEN; 2 * edges.len().next_power_of_two()];
        let mut frontiers = Self {
            edges,
            highest,
            is_found: index_vec![false; function.blocks.len()],
            followed: 0,
        };
        (0..frontiers.edges.len()).for_each(|edge| frontiers.restore(cfg, edge));
        frontiers
    }

    /// The blocks where paths from different `blocks`, or from one and from the entry, first meet.
    /// Only those that `top` strictly dominates are found.
    pub fn iterated(
        &mut self,
        cfg: &Cfg,
        blocks: impl Iterator<Item = BlockId>,
        top: BlockId,
    ) -> Vec<BlockId> {
        let mut pending: Vec<_> = blocks.collect();
        let (mut found, mut taken) = (Vec::new(), Vec::new());
        while let Some(block) = pending.pop() {
            let subtree = cfg.subtree(block);
            let mut from = self.edges.partition_point(|edge| edge.0 < subtree.start);
            while let Some(edge) = self.first_above(from, subtree.start) {
                let (source, target) = self.edges[edge];
                if source >= subtree.end {
                    break;
                }
                self.update(edge, TAKEN);
                taken.push(edge);
                from = edge;
                let is_below = target != top && cfg.dominates(top, target);
                if is_below && !std::mem::replace(&mut self.is_found[target], true) {
                    found.push(target);
                    pending.push(target);
                }
            }
        }
        self.followed = taken.len();
        taken.into_iter().for_each(|edge| self.restore(cfg, edge));
        found.iter().for_each(|&block| self.is_found[block] = false);
        found
    }

    /// The first edge from number `from` on whose leaf is less than `bound`.
    fn first_above(&self, from: usize, bound: u32) -> Option<usize> {
        let leaves = self.highest.len() / 2;
        let mut node = leaves + from;
        while *self.highest.get(node)? >= bound {
            node += 1;
            node >>= node.trailing_zeros();
            if node == 1 {
                return None;
            }
        }
        while node < leaves {
            node = 2 * node + usize::from(self.highest[2 * node] >= bound);
        }
        Some(node - leaves)
    }

    fn restore(&mut self, cfg: &Cfg, edge: usize) {
        self.update(edge, cfg.subtree(cfg.immediate_dominator[self.edges[edge].1]).start);
    }

    fn update(&mut self, edge: usize, number: u32) {
        let mut node = self.highest.len() / 2 + edge;
        self.highest[node] = number;
        while node > 1 {
            node /= 2;
            self.highest[node] = self.highest[2 * node].min(self.highest[2 * node + 1]);
        }
    }
}
