//! The lanes of one thread: their values, and where each is in the function.

use smallvec::SmallVec;

use super::{bits::Bits, order::Turns};
use crate::ir::{BlockId, Edge, Function, Value};

/// Lanes that are at the same place.
#[derive(Clone, Copy)]
pub struct Path {
    turn: u32,
    pub block: BlockId,
    /// Of the next instruction in the block.
    pub index: usize,
    pub mask: u32,
}

#[derive(Default)]
pub struct Thread {
    /// Within the group.
    pub number: u32,
    pub simd: usize,
    /// The lanes of each value in a row.
    pub values: Vec<Bits>,
    /// By falling turn, so the last one runs.
    pub paths: Vec<Path>,
}

pub fn lanes(mask: u32) -> impl DoubleEndedIterator<Item = usize> {
    (0..16).filter(move |lane| mask >> lane & 1 != 0)
}

impl Thread {
    pub fn start(&mut self, number: u32, mask: u32) {
        self.number = number;
        self.paths.push(Path { turn: 0, block: Function::ENTRY, index: 0, mask });
    }

    #[inline]
    pub fn get(&self, value: Value, lane: usize) -> Bits {
        self.values[value.index() * self.simd + lane]
    }

    #[inline]
    pub fn set(&mut self, value: Value, lane: usize, bits: Bits) {
        self.values[value.index() * self.simd + lane] = bits;
    }

    pub fn follow(
        &mut self,
        function: &Function,
        turns: &Turns,
        from: BlockId,
        edge: &Edge,
        mask: u32,
    ) {
        if mask == 0 {
            return;
        }
        let mut passed: SmallVec<[Bits; 8]> = SmallVec::new();
        for lane in lanes(if edge.args.is_empty() { 0 } else { mask }) {
            passed.clear();
            passed.extend(edge.args.iter().map(|&arg| self.get(arg, lane)));
            for (&param, &bits) in function.blocks[edge.to].params.iter().zip(&passed) {
                self.set(param, lane, bits);
            }
        }
        let turn = turns.of_edge(from, edge.to);
        match self.paths.binary_search_by(|path| turn.cmp(&path.turn)) {
            Ok(at) => self.paths[at].mask |= mask,
            Err(at) => self.paths.insert(at, Path { turn, block: edge.to, index: 0, mask }),
        }
    }
}
