//! Routes each value that leaves a loop through a parameter of the loop's exit.
//!
//! Lanes leave at different times, so what is uniform inside a loop need not be after it, and a
//! register that the loop goes on writing cannot serve the lanes that have left.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::Structure;
use crate::ir::{BlockId, Function, Value};

pub fn close_loops(function: &mut Function, structure: &Structure) {
    if structure.loops.is_empty() {
        return;
    }
    let mut closer = Closer {
        structure,
        defined_in: index_vec![None; function.values.len()],
        params: FxHashMap::default(),
    };
    for block in function.blocks.indices() {
        let inside = structure.loop_of[block];
        function.blocks[block].params.iter().for_each(|&param| closer.defined_in[param] = inside);
        for position in 0..function.blocks[block].insts.len() {
            let inst = function.blocks[block].insts[position];
            function.insts[inst]
                .results
                .iter()
                .for_each(|&result| closer.defined_in[result] = inside);
            if function.insts[inst].uses().any(|value| closer.loop_left(value, block).is_some()) {
                let mut copy = function.insts[inst].clone();
                copy.uses_mut().for_each(|value| closer.close(function, value, block));
                function.insts[inst] = copy;
            }
        }
        let mut terminator = std::mem::take(&mut function.blocks[block].terminator);
        terminator.uses_mut().for_each(|value| closer.close(function, value, block));
        function.blocks[block].terminator = terminator;
    }
}

struct Closer<'a> {
    structure: &'a Structure,
    defined_in: IndexVec<Value, Option<usize>>,
    /// The parameter that carries a value out of the innermost loop that defines it.
    params: FxHashMap<Value, Value>,
}

impl Closer<'_> {
    fn loop_left(&self, value: Value, user: BlockId) -> Option<usize> {
        self.defined_in[value].filter(|&index| !self.structure.loops[index].contains(user))
    }

    fn close(&mut self, function: &mut Function, value: &mut Value, user: BlockId) {
        while let Some(index) = self.loop_left(*value, user) {
            let (inner, left) = (*value, &self.structure.loops[index]);
            *value = *self.params.entry(inner).or_insert_with(|| {
                for &block in left.breaks.iter().chain([&left.latch]) {
                    let edges = function.blocks[block].terminator.edges_mut();
                    edges
                        .iter_mut()
                        .filter(|edge| edge.to == left.exit())
                        .for_each(|edge| edge.args.push(inner));
                }
                self.defined_in.push(left.parent);
                function.add_param(left.exit(), function.width(inner))
            });
        }
    }
}
