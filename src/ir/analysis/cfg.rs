//! The order, predecessors and dominators of a function's blocks.

use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

use super::dominators::SearchTree;
use crate::ir::{BlockId, Edge, Function};

const UNREACHABLE: u32 = u32::MAX;

pub struct Cfg {
    /// The reachable blocks in reverse postorder.
    pub order: Vec<BlockId>,
    /// Once for each edge from a reachable block.
    pub predecessors: IndexVec<BlockId, SmallVec<[BlockId; 2]>>,
    /// The entry is its own.
    pub immediate_dominator: IndexVec<BlockId, BlockId>,
    position: IndexVec<BlockId, u32>,
    /// The preorder numbers that a block's subtree of the dominator tree spans.
    subtree: IndexVec<BlockId, std::ops::Range<u32>>,
}

impl Cfg {
    pub fn new(function: &Function) -> Self {
        let count = function.blocks.len();
        let mut tree = SearchTree::new(count);
        let mut cfg = Self {
            order: reverse_postorder(function, &mut tree),
            predecessors: index_vec![SmallVec::new(); count],
            immediate_dominator: index_vec![Function::ENTRY; count],
            position: index_vec![UNREACHABLE; count],
            subtree: index_vec![0..1; count],
        };
        for (position, &block) in cfg.order.iter().enumerate() {
            cfg.position[block] = position as u32;
            for edge in function.blocks[block].terminator.edges() {
                cfg.predecessors[edge.to].push(block);
            }
        }
        tree.find_dominators(|block| &cfg.predecessors[block], &mut cfg.immediate_dominator);
        cfg.number_dominator_tree();
        cfg
    }

    /// The predecessors, with one that branches to the block twice listed once.
    pub fn sources(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.predecessors[block].chunk_by(PartialEq::eq).map(|same| same[0])
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.position[block] != UNREACHABLE
    }

    /// The index of a reachable block in `order`.
    pub fn position(&self, block: BlockId) -> usize {
        self.position[block] as usize
    }

    /// Whether an edge leads back to the block, from itself or from later in the order.
    pub fn is_reentered(&self, block: BlockId) -> bool {
        let latest = self.predecessors[block].last();
        latest.is_some_and(|&from| self.position[from] >= self.position[block])
    }

    /// The preorder numbers of the blocks that `block` dominates. Its own is the first.
    pub fn subtree(&self, block: BlockId) -> std::ops::Range<u32> {
        self.subtree[block].clone()
    }

    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        self.subtree[above].contains(&self.subtree[below].start)
    }

    fn number_dominator_tree(&mut self) {
        let mut size: IndexVec<BlockId, u32> = index_vec![1; self.subtree.len()];
        for &block in self.order[1..].iter().rev() {
            size[self.immediate_dominator[block]] += size[block];
        }
        // A parent's range grows as its children, which follow it in the order, take their numbers.
        for &block in &self.order[1..] {
            let parent = &mut self.subtree[self.immediate_dominator[block]];
            let start = parent.end;
            parent.end += size[block];
            self.subtree[block] = start..start + 1;
        }
    }
}

/// Each edge into `block`, with the block that it leaves.
pub fn edges_into<'a>(
    function: &'a Function,
    cfg: &'a Cfg,
    block: BlockId,
) -> impl Iterator<Item = (BlockId, &'a Edge)> {
    cfg.sources(block).flat_map(move |from| {
        function.blocks[from].terminator.edges_to(block).map(move |edge| (from, edge))
    })
}

/// Of a branch's two targets, the first comes first where the graph allows it.
fn reverse_postorder(function: &Function, tree: &mut SearchTree) -> Vec<BlockId> {
    let edges = |block: BlockId| function.blocks[block].terminator.edges().iter();
    let mut order = Vec::with_capacity(function.blocks.len());
    let mut stack = Vec::with_capacity(function.blocks.len());
    stack.push((Function::ENTRY, edges(Function::ENTRY)));
    tree.visit(Function::ENTRY, Function::ENTRY);
    while let Some((block, remaining)) = stack.last_mut() {
        match remaining.next_back() {
            Some(edge) if tree.visit(edge.to, *block) => stack.push((edge.to, edges(edge.to))),
            Some(_) => {}
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}
