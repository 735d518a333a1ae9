//! Immediate dominators by the method of Lengauer and Tarjan, which no graph makes quadratic.

use index_vec::IndexVec;

use crate::ir::BlockId;

const NONE: u32 = u32::MAX;

/// A block of the depth-first tree. All links are numbers in that tree's preorder.
#[derive(Clone, Copy)]
struct Node {
    block: BlockId,
    parent: u32,
    semidominator: u32,
    dominator: u32,
    /// A compressed path towards the root, and the node on it with the least semidominator.
    ancestor: u32,
    best: u32,
    /// A list of the nodes whose semidominator this is.
    first_waiting: u32,
    next_waiting: u32,
}

pub struct SearchTree {
    nodes: Vec<Node>,
    numbers: IndexVec<BlockId, u32>,
}

impl SearchTree {
    pub fn new(blocks: usize) -> Self {
        Self { nodes: Vec::with_capacity(blocks), numbers: index_vec::index_vec![NONE; blocks] }
    }

    /// Adds a block if it is new, and tells whether it was. The root is its own parent.
    pub fn visit(&mut self, block: BlockId, parent: BlockId) -> bool {
        if self.numbers[block] != NONE {
            return false;
        }
        let number = self.nodes.len() as u32;
        self.numbers[block] = number;
        let parent = self.numbers[parent];
        self.nodes.push(Node {
            block,
            parent,
            semidominator: number,
            dominator: 0,
            ancestor: parent,
            best: number,
            first_waiting: NONE,
            next_waiting: NONE,
        });
        true
    }

    pub fn find_dominators<'a>(
        mut self,
        predecessors: impl Fn(BlockId) -> &'a [BlockId],
        dominators: &mut IndexVec<BlockId, BlockId>,
    ) {
        let mut path = Vec::new();
        for number in (1..self.nodes.len() as u32).rev() {
            let Node { block, parent, .. } = *self.node(number);
            let mut least = parent;
            for &predecessor in predecessors(block) {
                let best = self.best_above(self.numbers[predecessor], number + 1, &mut path);
                least = least.min(self.node(best).semidominator);
            }
            self.node(number).semidominator = least;
            self.node(number).next_waiting =
                std::mem::replace(&mut self.node(least).first_waiting, number);
            let mut waiting = std::mem::replace(&mut self.node(parent).first_waiting, NONE);
            while waiting != NONE {
                let best = self.best_above(waiting, number, &mut path);
                let is_settled = self.node(best).semidominator == parent;
                self.node(waiting).dominator = if is_settled { parent } else { best };
                waiting = self.node(waiting).next_waiting;
            }
        }
        for number in 1..self.nodes.len() as u32 {
            let Node { block, semidominator, mut dominator, .. } = *self.node(number);
            if dominator != semidominator {
                dominator = self.node(dominator).dominator;
                self.node(number).dominator = dominator;
            }
            dominators[block] = self.node(dominator).block;
        }
    }

    fn node(&mut self, number: u32) -> &mut Node {
        &mut self.nodes[number as usize]
    }

    /// Of `start` and its ancestors from number `linked` on, the one with the least semidominator.
    fn best_above(&mut self, start: u32, linked: u32, path: &mut Vec<u32>) -> u32 {
        let mut top = start;
        while self.node(top).ancestor >= linked {
            path.push(top);
            top = self.node(top).ancestor;
        }
        while let Some(below) = path.pop() {
            let (Node { ancestor, best, .. }, own) = (*self.node(top), self.node(below).best);
            if self.node(best).semidominator < self.node(own).semidominator {
                self.node(below).best = best;
            }
            self.node(below).ancestor = ancestor;
            top = below;
        }
        self.node(start).best
    }
}
