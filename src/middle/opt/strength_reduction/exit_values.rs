//! Works out ahead what a counter will be after a loop whose iterations are counted, so that the loop
//! need not keep it.

use super::{Counter, Inductions};
use crate::{
    ir::{Op, Rewrite, Value},
    middle::rewrite::Unit,
};

impl Inductions {
    /// The loop runs `iterations` times, and its latch's second edge is its only exit.
    pub fn foresee_exit_values(&self, unit: &mut Unit, iterations: Value) {
        let function = &mut *unit.function;
        let exit = function.blocks[self.latch].terminator.edges()[1].to;
        let owns_exit = unit.cfg.predecessors.get(exit).is_some_and(|from| from.len() == 1);
        let origin = function.blocks[self.latch].origin.rewritten(Rewrite::Foreseen);
        for &Counter { param, first, step, next } in &self.counters {
            let passed = function.blocks[self.latch].terminator.edges()[1].args.iter().copied();
            let in_exit = function
                .insts_of(exit)
                .flat_map(|inst| inst.uses())
                .chain(function.blocks[exit].terminator.uses());
            let uses = passed.chain(in_exit.take_while(|_| owns_exit));
            let below = uses.filter(|&value| value == next).count() as u32;
            // One use is the edge back.
            let is_idle = unit.uses.get(next) == Some(&(below + 1))
                && unit.uses.get(param) == Some(&self.linear[&param].inner_uses);
            if below > 0 && is_idle && function.width(next) == function.width(iterations) {
                let ty = function.width(next).signed();
                let growth = function.append(self.entry, Op::Mul, ty, &[iterations, step], origin);
                let last = function.append(self.entry, Op::Add, ty, &[first, growth], origin);
                let foreseen = |value| if value == next { last } else { value };
                for value in &mut function.blocks[self.latch].terminator.edges_mut()[1].args {
                    *value = foreseen(*value);
                }
                if owns_exit {
                    function.rewrite_uses(exit, &mut |_, value| foreseen(value));
                }
            }
        }
    }
}
