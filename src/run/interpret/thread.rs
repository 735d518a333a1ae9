//! The lanes of one thread: their values, and where each is in the function.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{bits::Bits, order::Turns};
use crate::{
    ir::{Array, BlockId, Edge, Function, Inst, Op, Value, Width, evaluate::evaluate_lanes},
    run::device::lanes_of,
    support::real::Real,
};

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
    /// What was written to an array, by the lane and the index.
    pub arrays: FxHashMap<(Array, usize, u64), Bits>,
    /// By falling turn, so the last one runs.
    pub paths: Vec<Path>,
    /// Room for an edge's arguments, which move in parallel.
    passed: Vec<Bits>,
    pub touches: super::touches::Touches,
}

const MAX_LANES: usize = 32;

impl Thread {
    pub fn start(&mut self, number: u32, mask: u32) {
        self.number = number;
        self.arrays.clear();
        self.touches.clear();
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

    fn row(&self, value: Value) -> &[Bits] {
        &self.values[value.index() * self.simd..][..self.simd]
    }

    fn set_row(&mut self, value: Value, mask: u32, bits: impl Iterator<Item = Bits>) {
        let row = &mut self.values[value.index() * self.simd..][..self.simd];
        lanes_of(mask).zip(bits).for_each(|(lane, bits)| row[lane] = bits);
    }

    /// A pure operation, whose result is `width` wide.
    pub fn compute(&mut self, inst: &Inst, width: Width, mask: u32, floats: Real) {
        let (op, ty, result) = (inst.op, inst.ty, inst.results[0]);
        // Most have only defined arguments, and are quicker done for all lanes at once.
        let (mut args, mut undefined) = ([[0; 3]; MAX_LANES], 0);
        for (index, &arg) in inst.args.iter().enumerate().take(3) {
            let row = self.row(arg);
            for (args, lane) in args.iter_mut().zip(lanes_of(mask)) {
                args[index] = row[lane].value;
                undefined |= row[lane].undefined;
            }
        }
        let args = &mut args[..mask.count_ones() as usize];
        if op != Op::Concat && undefined == 0 && evaluate_lanes(op, ty, args, floats) {
            return self.set_row(result, mask, args.iter().map(|args| Bits::known(args[0])));
        }
        for lane in lanes_of(mask) {
            let args: SmallVec<[_; 8]> = inst.args.iter().map(|&arg| self.get(arg, lane)).collect();
            self.set(result, lane, Bits::evaluate(op, ty, width, &args, floats));
        }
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
        let mut passed = std::mem::take(&mut self.passed);
        passed.clear();
        edge.args.iter().for_each(|&arg| passed.extend_from_slice(self.row(arg)));
        for (&param, row) in function.blocks[edge.to].params.iter().zip(passed.chunks(self.simd)) {
            self.set_row(param, mask, lanes_of(mask).map(|lane| row[lane]));
        }
        self.passed = passed;
        let turn = turns.of_edge(from, edge.to);
        match self.paths.binary_search_by(|path| turn.cmp(&path.turn)) {
            Ok(at) => self.paths[at].mask |= mask,
            Err(at) => self.paths.insert(at, Path { turn, block: edge.to, index: 0, mask }),
        }
    }
}
