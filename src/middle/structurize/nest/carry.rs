//! The variables that carry block parameters, guards and the values that leave a loop.

use index_vec::{IndexVec, index_vec};

use super::Nester;
use crate::{
    ir::{
        BlockId, Cfg, Comparison, Edge, Function, LoopId, Op, Origin, Rewrite, Type, Value,
        Variable, Width,
    },
    middle::structurize::multiway::{Slots, is_multiway},
    support::{diagnostic::Result, limits::Limit},
};

/// What tells the lanes that are bound for a block from the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guard {
    Own(Variable),
    /// The targets of a multiway branch share it, and it holds the number of one, or 0.
    Selector(Variable),
}

impl Nester<'_> {
    pub(super) fn find_values_leaving_loops(&mut self, cfg: &Cfg) -> Result<()> {
        if self.loops.all.is_empty() {
            return Ok(());
        }
        let mut home: IndexVec<Value, BlockId> = index_vec![Function::ENTRY; self.renamed.len()];
        // The innermost loop that each value has not yet been seen to leave.
        let mut kept_in: IndexVec<Value, Option<LoopId>> = index_vec![None; home.len()];
        let mut count = 0;
        for &id in &cfg.order {
            let block = &self.old[id];
            for value in block.defined(&self.function.insts) {
                (home[value], kept_in[value]) = (id, self.loops.around(id));
            }
            let uses = block.insts.iter().flat_map(|&inst| self.function.insts[inst].uses());
            for value in uses.chain(block.terminator.uses()) {
                while let Some(left) = kept_in[value]
                    && !self.loops.contains(left, id)
                {
                    self.leaves_loop[value] = Some(home[value]);
                    self.leaving[left].push(value);
                    kept_in[value] = self.loops.all[left].parent;
                    count += 1;
                    Limit::Carried.check(count, block.origin.span)?;
                }
            }
        }
        Ok(())
    }

    fn variable(&mut self, value: Value) -> Variable {
        *self.variable_of[value]
            .get_or_insert_with(|| self.variables.declare(self.function.width(value)))
    }

    fn assign(&mut self, old: Value, value: Value) {
        let variable = self.variable(old);
        self.variables.set(self.current, variable, value);
    }

    fn read(&mut self, old: Value) -> Value {
        let variable = self.variable(old);
        self.variables.get(self.function, self.current, variable)
    }

    /// Keeps a variable from being carried round a loop on the paths that do not set it.
    fn forget(&mut self, old: Value) {
        let undefined = self.function.undefined(self.function.width(old));
        self.assign(old, undefined);
    }

    /// The new value for a use in the old block `user`.
    pub(super) fn rename(&mut self, value: Value, user: BlockId) -> Value {
        match self.leaves_loop[value] {
            Some(home) if !self.loops.is_within(user, home) => {
                let variable = self.carrier(value);
                self.variables.get(self.function, self.current, variable)
            }
            _ => self.renamed[value],
        }
    }

    /// The variable that takes a value out of its loop. A parameter's own holds its next value.
    fn carrier(&mut self, value: Value) -> Variable {
        *self
            .carriers
            .entry(value)
            .or_insert_with(|| self.variables.declare(self.function.width(value)))
    }

    pub(super) fn forget_params(&mut self, followers: &[BlockId]) {
        for &follower in followers {
            self.old[follower].params.clone().into_iter().for_each(|param| self.forget(param));
        }
    }

    fn define(&mut self, old: Value) {
        if self.leaves_loop[old].is_some() {
            let carrier = self.carrier(old);
            self.variables.set(self.current, carrier, self.renamed[old]);
        }
    }

    pub(super) fn copy_code(&mut self, block: BlockId) {
        for param in self.old[block].params.clone() {
            self.renamed[param] = self.read(param);
            self.define(param);
        }
        let insts = std::mem::take(&mut self.old[block].insts);
        for &inst in &insts {
            for index in 0..self.function.insts[inst].args.len() {
                self.function.insts[inst].args[index] =
                    self.rename(self.function.insts[inst].args[index], block);
            }
            self.function.insts[inst].guard =
                self.function.insts[inst].guard.map(|guard| self.rename(guard, block));
            for index in 0..self.function.insts[inst].results.len() {
                self.define(self.function.insts[inst].results[index]);
            }
        }
        self.function.blocks[self.current].insts.extend(insts);
    }

    /// Keeps the values that leave a loop from being carried round it.
    pub(super) fn forget_leaving(&mut self, id: LoopId) {
        for value in std::mem::take(&mut self.leaving[id]) {
            let (carrier, undefined) =
                (self.carrier(value), self.function.undefined(self.function.width(value)));
            self.variables.set(self.current, carrier, undefined);
        }
    }

    fn cleared_variable(&mut self, width: Width) -> Variable {
        let (variable, zero) = (self.variables.declare(width), self.function.constant(0, width));
        self.variables.set(self.current, variable, zero);
        variable
    }

    pub(super) fn clear_guards(&mut self, followers: &[BlockId]) {
        if !is_multiway(followers) {
            for &follower in followers.iter().filter(|&&it| self.plan.entry[it].is_tested()) {
                self.guards[follower] = Some(Guard::Own(self.cleared_variable(Width::Bool)));
            }
            return;
        }
        let (selector, mut slots) = (self.cleared_variable(Width::Dword), Slots::default());
        for &follower in followers {
            self.guards[follower] = Some(Guard::Selector(selector));
            // A latch sets its header's parameters and its exit's at once.
            if self.loops.headed_by(follower).is_none() {
                let params = &self.old[follower].params;
                let widths = params.iter().map(|&param| self.function.width(param));
                let variables = slots.take(widths, |width| self.variables.declare(width));
                params
                    .iter()
                    .zip(variables)
                    .for_each(|(&it, slot)| self.variable_of[it] = Some(slot));
            }
        }
    }

    /// The condition for entering a block, if it has one.
    pub(super) fn test_guard(&mut self, block: BlockId, origin: Origin) -> Option<Value> {
        Some(match self.guards[block].filter(|_| self.plan.entry[block].is_tested())? {
            Guard::Own(guard) => self.variables.get(self.function, self.current, guard),
            Guard::Selector(selector) => {
                let args =
                    [self.variables.get(self.function, self.current, selector), self.number(block)];
                let equal = Op::Compare(Comparison::Eq);
                self.function.append(self.current, equal, Type::S32, &args, origin)
            }
        })
    }

    /// No edge leads to the entry, so its number stands for none.
    fn number(&mut self, block: BlockId) -> Value {
        self.function.constant(block.raw().into(), Width::Dword)
    }

    /// Lanes that go elsewhere set the parameters too, harmlessly.
    pub(super) fn pass_arguments(&mut self, edge: &Edge) {
        for (param, &arg) in self.old[edge.to].params.clone().into_iter().zip(&edge.args) {
            self.assign(param, arg);
        }
    }

    /// Sends the lanes in which `condition` is `when` along an edge.
    pub(super) fn take(&mut self, edge: &Edge, condition: Value, when: bool, origin: Origin) {
        self.pass_arguments(edge);
        let origin = origin.rewritten(Rewrite::Structured);
        let is_sure = self.function.as_constant(condition) == Some(when.into());
        let (variable, value) = match self.guards[edge.to] {
            None => return,
            Some(Guard::Own(guard)) if when => (guard, condition),
            Some(Guard::Own(guard)) => (
                guard,
                self.function.append(self.current, Op::Not, Type::Bool, &[condition], origin),
            ),
            Some(Guard::Selector(selector)) if is_sure => (selector, self.number(edge.to)),
            Some(Guard::Selector(selector)) => {
                let (taken, none) = (self.number(edge.to), self.number(Function::ENTRY));
                let args = if when { [condition, taken, none] } else { [condition, none, taken] };
                (selector, self.function.append(self.current, Op::Select, Type::S32, &args, origin))
            }
        };
        self.variables.set(self.current, variable, value);
    }
}
