//! Copies blocks.

use rustc_hash::FxHashMap;

use crate::ir::{BlockId, Function, Rewrite, Value};

/// What each value of the blocks copied so far became.
#[derive(Default)]
pub struct Copies(FxHashMap<Value, Value>);

impl Copies {
    pub fn of(&self, value: Value) -> Value {
        self.0.get(&value).copied().unwrap_or(value)
    }

    /// The copy's edges lead where the original's do.
    pub fn block(&mut self, function: &mut Function, original: BlockId, why: Rewrite) -> BlockId {
        let copy = function.add_block();
        let mut block = function.blocks[original].clone();
        for param in &mut block.params {
            let new = function.add_param(copy, function.width(*param));
            function.names.inherit(new, *param);
            self.0.insert(std::mem::replace(param, new), new);
        }
        for id in &mut block.insts {
            let mut inst = function.insts[*id].clone();
            inst.uses_mut().for_each(|value| *value = self.of(*value));
            let origin = inst.origin.rewritten(why);
            *id = function.add_inst(inst.op, inst.ty, &inst.args, inst.results.len(), origin);
            function.insts[*id].guard = inst.guard;
            for (old, &new) in inst.results.into_iter().zip(&function.insts[*id].results) {
                function.names.inherit(new, old);
                self.0.insert(old, new);
            }
        }
        block.terminator.uses_mut().for_each(|value| *value = self.of(*value));
        block.origin = block.origin.rewritten(why);
        function.blocks[copy] = block;
        copy
    }
}
