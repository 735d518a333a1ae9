//! Copies blocks.

use super::Unit;
use rustc_hash::FxHashMap;

use crate::ir::{BlockId, Function, Rewrite, Value, Variable, Variables};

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

/// Restores SSA form where copies of a block stand beside it, as LLVM's SSA updater does.
#[derive(Default)]
pub struct Twins {
    variables: Variables,
    homes: FxHashMap<Value, (BlockId, Variable)>,
}

impl Twins {
    /// Copies a block, whose values the blocks below then get from whichever of the two ran.
    pub fn add(&mut self, function: &mut Function, original: BlockId, why: Rewrite) -> BlockId {
        let mut copies = Copies::default();
        let copy = copies.block(function, original, why);
        for value in function.blocks[original].defined(&function.insts) {
            let (_, variable) = *self.homes.entry(value).or_insert_with(|| {
                let variable = self.variables.declare(function.width(value));
                self.variables.set(original, variable, value);
                (original, variable)
            });
            self.variables.set(copy, variable, copies.of(value));
        }
        copy
    }

    /// Comes once all edges lead where they should.
    pub fn finish(mut self, unit: &mut Unit) {
        for block in unit.function.blocks.indices() {
            unit.function.rewrite_uses(
                block,
                &mut |function, value| match self.homes.get(&value) {
                    Some(&(home, variable)) if home != block => {
                        self.variables.get(function, block, variable)
                    }
                    _ => value,
                },
            );
        }
        self.variables.finish(unit.function);
        unit.table.unsettle();
        unit.edges_changed();
        unit.simplify();
    }
}
