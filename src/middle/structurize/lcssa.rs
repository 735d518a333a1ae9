//! Loop-closed SSA (LCSSA): routes each value that leaves a loop through a parameter of its exit.
//!
//! ```text
//! b1: v = add i, 1; branch c, b1, b2   =>   b1: v = add i, 1; branch c, b1, b2(v)
//! b2: store v                               b2(w): store w
//! ```
//!
//! Lanes leave at different times, so what is uniform inside a loop need not be after it, and a
//! register that the loop goes on writing cannot serve the lanes that have left.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use crate::{
    ir::{BlockId, Function, Structure, Value},
    support::{diagnostic::Result, limits::Limit},
};

pub fn run(function: &mut Function, structure: &Structure) -> Result<()> {
    if structure.loops.is_empty() {
        return Ok(());
    }
    let mut closer = Closer {
        structure,
        defined_in: index_vec![None; function.values.len()],
        params: FxHashMap::default(),
        carried: 0,
    };
    for block in function.blocks.indices() {
        for value in function.blocks[block].defined(&function.insts) {
            closer.defined_in[value] = structure.loop_of[block];
        }
        function.rewrite_uses(block, &mut |function, value| closer.close(function, value, block));
        Limit::Carried.check(closer.carried, function.blocks[block].origin.span)?;
    }
    Ok(())
}

struct Closer<'a> {
    structure: &'a Structure,
    defined_in: IndexVec<Value, Option<usize>>,
    /// The parameter that carries a value out of the innermost loop that defines it.
    params: FxHashMap<Value, Value>,
    carried: u64,
}

impl Closer<'_> {
    fn close(&mut self, function: &mut Function, mut value: Value, user: BlockId) -> Value {
        while let Some(left) = self.defined_in[value].map(|index| &self.structure.loops[index])
            && !left.contains(user)
            && self.carried <= Limit::Carried.most()
        {
            let inner = value;
            value = *self.params.entry(inner).or_insert_with(|| {
                for &block in left.breaks.iter().chain([&left.latch]) {
                    let edges = function.blocks[block].terminator.edges_mut();
                    edges
                        .iter_mut()
                        .filter(|edge| edge.to == left.exit())
                        .for_each(|edge| edge.args.push(inner));
                }
                self.carried += 1 + left.breaks.len() as u64;
                self.defined_in.push(left.parent);
                function.add_param(left.exit(), function.width(inner))
            });
        }
        value
    }
}
