//! Rebuilds a function block by block, simplifying and numbering each instruction as it goes.
//!
//! Every pass that makes instructions makes them here, so its output is already folded and free of
//! repeats, and no pass has to run to a fixed point.

use std::collections::hash_map::Entry;

use index_vec::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Unit,
    facts::{Facts, Known},
    loops::Loops,
    params::edges_into,
    rules,
};
use crate::{
    ir::{
        BlockId, Cfg, Def, Function, Input, InstId, Op, Origin, Rewrite, Terminator, Type, Value,
        Values, Width,
    },
    options::Options,
    target::Target,
};

/// How deeply rules may call on rules.
const MOST_NESTED_RULES: u32 = 8;

/// The longest block that gives up an instruction to be shared.
const MOST_SHARED_FROM: usize = 32;

#[derive(Clone, Copy)]
struct Info {
    replacement: Option<Value>,
    home: BlockId,
    /// A block in whose dominion this bool is false, and one where it is true.
    decided_in: [Option<BlockId>; 2],
}

const UNSEEN: Info = Info { replacement: None, home: Function::ENTRY, decided_in: [None; 2] };

#[derive(PartialEq, Eq, Hash)]
struct Key(Op, Type, [Value; 4]);

impl Key {
    /// Instructions that give the same bits get the same key. One with many arguments gets none.
    fn new(op: Op, ty: Type, args: &[Value]) -> Option<Self> {
        let mut padded = [*args.first()?; 4];
        padded.get_mut(..args.len())?.copy_from_slice(args);
        if rules::commutes(op) && args[0] > args[1] {
            padded = [args[1], args[0], args[1], args[1]];
        }
        let ty = if rules::ignores_sign(op, ty) { ty.width().unsigned() } else { ty };
        Some(Self(op, ty, padded))
    }
}

pub struct Builder<'a> {
    pub function: &'a mut Function,
    pub target: Target,
    pub options: &'a Options,
    pub cfg: &'a Cfg,
    pub loops: &'a Loops,
    pub block: BlockId,
    /// What new instructions get. It starts as that of the instruction being visited.
    pub origin: Origin,
    uses: &'a IndexVec<Value, u32>,
    known: &'a mut Known,
    shown: &'a FxHashSet<Value>,
    listed: Vec<InstId>,
    values: IndexVec<Value, Info>,
    numbered: FxHashMap<Key, Value>,
    nesting: u32,
}

impl<'a> Builder<'a> {
    pub(super) fn new(unit: &'a mut Unit) -> Self {
        let Unit { function, target, options, cfg, loops, uses, known, shown } = unit;
        known.forget(function);
        let count = cfg.order.iter().map(|&block| function.blocks[block].insts.len()).sum();
        let mut values = IndexVec::with_capacity(function.values.len() + 32);
        values.resize(function.values.len(), UNSEEN);
        Self {
            function,
            target: *target,
            options,
            cfg,
            loops,
            block: Function::ENTRY,
            origin: Origin::default(),
            uses,
            known,
            shown,
            listed: Vec::new(),
            values,
            numbered: FxHashMap::with_capacity_and_hasher(count, Default::default()),
            nesting: 0,
        }
    }

    /// Says whether a branch became a jump.
    pub(super) fn walk(mut self, visit: &mut dyn FnMut(&mut Self, InstId)) -> bool {
        let mut is_live: IndexVec<BlockId, bool> = index_vec![false; self.function.blocks.len()];
        let mut folded = false;
        if let Some(simd) = self.function.signature.simd.filter(|_| self.options.optimize) {
            let lanes = self.constant(simd.lanes().into(), Width::Dword);
            let input = self.function.input(Input::SimdWidth, Width::Dword);
            self.replace(input, lanes);
        }
        for &block in &self.cfg.order {
            self.block = block;
            if block != Function::ENTRY && !self.enter(&is_live) {
                continue;
            }
            is_live[block] = true;
            let insts = std::mem::take(&mut self.function.blocks[block].insts);
            self.listed.reserve(insts.len());
            for id in insts {
                for index in 0..self.function.insts[id].args.len() {
                    let arg = self.decided(self.function.insts[id].args[index]);
                    self.function.insts[id].args[index] = arg;
                }
                self.origin = self.function.insts[id].origin;
                let guard = self.function.insts[id].guard.map(|guard| self.decided(guard));
                self.function.insts[id].guard = guard;
                visit(&mut self, id);
            }
            folded |= self.finish_block();
        }
        folded
    }

    /// Learns what the edges into the block say of it, and whether any can be taken.
    fn enter(&mut self, is_live: &IndexVec<BlockId, bool>) -> bool {
        let (block, cfg) = (self.block, self.cfg);
        let is_ahead = |from: BlockId| cfg.position(from) >= cfg.position(block);
        let mut sources: smallvec::SmallVec<[(BlockId, Values); 2]> =
            edges_into(self.function, cfg, block)
                .filter(|&(from, _)| is_live[from] || is_ahead(from))
                .map(|(from, edge)| (from, Values::from_slice(&edge.args)))
                .collect();
        if !is_live[cfg.immediate_dominator[block]]
            || sources.iter().all(|&(from, _)| cfg.dominates(block, from))
        {
            return false;
        }
        if let [(from, _)] = sources[..]
            && let Terminator::Branch(condition, edges) = &self.function.blocks[from].terminator
            && self.options.optimize
        {
            let (condition, holds) = (*condition, edges[0].to == block);
            self.info(condition).decided_in[usize::from(holds)] = Some(block);
        }
        // Those that come from above go first.
        sources.sort_by_key(|&(from, _)| is_ahead(from));
        let settled = sources.iter().filter(|source| !is_ahead(source.0)).count();
        let mut seen: FxHashMap<Values, Value> = FxHashMap::default();
        for index in 0..self.function.blocks[block].params.len() {
            let param = self.function.blocks[block].params[index];
            let args: Values = sources.iter().map(|source| source.1[index]).collect();
            self.info(param).home = block;
            if !self.options.optimize {
                continue;
            }
            self.known.learn(param, self.param_facts(param, &args, settled));
            if let Some(only) = self.only_argument(param, &args[..settled], &args[settled..]) {
                self.replace(param, only);
            } else if self.function.blocks[block].params.len() > 1 {
                match seen.entry(args) {
                    Entry::Occupied(twin) => self.replace(param, *twin.get()),
                    Entry::Vacant(place) => _ = place.insert(param),
                }
            }
        }
        true
    }

    /// The one value that a parameter can have, given its arguments from above and from below.
    fn only_argument(&self, param: Value, above: &[Value], below: &[Value]) -> Option<Value> {
        let is_defined = |arg: &Value| self.function.values[*arg].def != Def::Undefined;
        let only = above.iter().copied().find(is_defined).or(above.first().copied())?;
        let mut all = above.iter().copied().chain(below.iter().map(|&arg| self.resolved(arg)));
        let home = self.home(only);
        let dominates = home != self.block && self.cfg.dominates(home, self.block);
        all.all(|arg| arg == only || arg == param || (dominates && !is_defined(&arg)))
            .then_some(only)
    }

    /// Of a value that goes round a loop, only the alignment that its steps keep is known.
    fn param_facts(&self, param: Value, args: &[Value], settled: usize) -> Facts {
        let width = self.function.width(param);
        let entering = args[..settled].iter().map(|&arg| self.facts(arg)).reduce(Facts::either);
        let entering = entering.unwrap_or(Facts::any(width));
        let step_zeros = |&next: &Value| match self.with_constant(next, Op::Add) {
            Some((from, step)) if from == param => step.trailing_zeros(),
            _ => 0,
        };
        match args[settled..].iter().map(step_zeros).min() {
            Some(zeros) => Facts::multiple_of(zeros.min(entering.trailing_zeros()), width),
            None => entering,
        }
    }

    fn finish_block(&mut self) -> bool {
        let mut terminator = std::mem::take(&mut self.function.blocks[self.block].terminator);
        terminator.uses_mut().for_each(|value| *value = self.resolved(*value));
        let mut folded = false;
        if let Terminator::Branch(condition, edges) = &mut terminator
            && self.options.optimize
        {
            if let Some(opposite) = self.unary(*condition, Op::Not) {
                *condition = opposite;
                edges.swap(0, 1);
            }
            *condition = self.decided(*condition);
            if let Some(holds) = self.constant_of(*condition) {
                terminator = Terminator::Jump(edges[usize::from(holds == 0)].clone());
                folded = true;
            }
        }
        let block = &mut self.function.blocks[self.block];
        (block.insts, block.terminator) = (std::mem::take(&mut self.listed), terminator);
        folded
    }

    fn info(&mut self, value: Value) -> &mut Info {
        if value.index() >= self.values.len() {
            self.values.resize(value.index() + 16, UNSEEN);
        }
        &mut self.values[value]
    }

    /// What stands for a value of the function as it was before this walk.
    pub fn resolved(&self, value: Value) -> Value {
        self.values.get(value).and_then(|info| info.replacement).unwrap_or(value)
    }

    /// As `resolved`, but a condition that a branch above has tested becomes a constant.
    fn decided(&mut self, value: Value) -> Value {
        let value = self.resolved(value);
        let Some(info) = self.values.get(value) else { return value };
        let is_here = |block: &Option<_>| block.is_some_and(|b| self.cfg.dominates(b, self.block));
        match info.decided_in.iter().position(is_here) {
            Some(holds) => self.function.constant(holds as u64, Width::Bool),
            None => value,
        }
    }

    pub fn replace(&mut self, old: Value, new: Value) {
        self.info(old).replacement = Some(new);
    }

    /// Takes note of a value that something else has defined at the top of this block.
    pub fn adopt(&mut self, value: Value) {
        self.info(value).home = self.block;
    }

    /// The block that defines a value which has been visited.
    pub fn home(&self, value: Value) -> BlockId {
        self.values.get(value).map_or(Function::ENTRY, |info| info.home)
    }

    pub fn is_available(&self, value: Value) -> bool {
        self.cfg.dominates(self.home(value), self.block)
    }

    /// How often the value was used before this walk. One made since has no count.
    pub fn uses(&self, value: Value) -> u32 {
        self.uses.get(value).copied().unwrap_or(0)
    }

    pub fn facts(&self, value: Value) -> Facts {
        self.known.of(self.function, value)
    }

    /// Gives the reason for the instructions that follow.
    pub fn explain(&mut self, rewrite: Rewrite) {
        self.origin.rewrite = Some(rewrite);
    }

    /// As `explain`, for a rule, whose reason gives way to that of the pass which called on it.
    pub fn suggest(&mut self, rewrite: Rewrite) {
        if matches!(self.origin.rewrite, None | Some(Rewrite::Simplified)) {
            self.explain(rewrite);
        }
    }

    /// Lists the instruction being visited, or a simpler way to its result.
    pub fn keep(&mut self, id: InstId) {
        let inst = &self.function.insts[id];
        if !self.options.optimize || (inst.op == Op::Copy && self.shown.contains(&inst.results[0]))
        {
            return self.list(id);
        }
        if inst.op.is_pure() {
            let (result, args) = (inst.results[0], Values::from_slice(&inst.args));
            let value = self.build(inst.op, inst.ty, &args, Some(id));
            if value != result {
                self.replace(result, value);
            }
            return;
        }
        match inst.guard.and_then(|guard| self.constant_of(guard)) {
            Some(0) => {
                for result in inst.results.clone() {
                    let undefined = self.function.undefined(self.width(result));
                    self.replace(result, undefined);
                }
                return;
            }
            Some(_) => self.function.insts[id].guard = None,
            None => {}
        }
        self.list(id);
    }

    /// Lists an instruction as it is.
    pub fn list(&mut self, id: InstId) {
        self.listed.push(id);
        for index in 0..self.function.insts[id].results.len() {
            self.info(self.function.insts[id].results[index]).home = self.block;
        }
    }

    /// Makes and lists an instruction, which no rule sees.
    pub fn emit(&mut self, op: Op, ty: Type, args: &[Value], results: usize) -> InstId {
        let origin = self.origin.rewritten(self.origin.rewrite.unwrap_or(Rewrite::Simplified));
        let id = self.function.add_inst(op, ty, args, results, origin);
        self.list(id);
        id
    }

    /// The result of a pure operation.
    pub fn op(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        self.build(op, ty, args, None)
    }

    /// The result of a pure operation, if it is already at hand.
    pub fn existing(&self, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
        let found = self.numbered.get(&Key::new(op, ty, args)?);
        found.copied().filter(|&value| self.is_available(value))
    }

    fn build(&mut self, op: Op, ty: Type, args: &[Value], original: Option<InstId>) -> Value {
        if let [left, right] = *args
            && rules::commutes(op)
            && self.constant_of(left).is_some()
            && self.constant_of(right).is_none()
        {
            original.inspect(|&id| self.function.insts[id].args.swap(0, 1));
            return self.build(op, ty, &[right, left], original);
        }
        if self.nesting < MOST_NESTED_RULES {
            self.nesting += 1;
            let simpler = rules::simplify(self, op, ty, args);
            self.nesting -= 1;
            if let Some(value) = simpler {
                return value;
            }
        }
        self.number(op, ty, args, original)
    }

    /// As `op`, in exactly this form.
    pub fn verbatim(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        self.number(op, ty, args, None)
    }

    /// Moves the instruction of a value out of a short branch, to where this block can use it too.
    /// Its arguments are those of the instruction at hand, so they are available there.
    fn share(&mut self, value: Value) -> Option<()> {
        let Def::Result(id) = self.function.values[value].def else { return None };
        let home = self.home(value);
        let above = self.cfg.immediate_dominator[home];
        let is_cheap = self.function.insts[id].op != Op::Div && self.width(value) != Width::Bool;
        let is_safe = !matches!(self.function.insts[id].op, Op::ReadArgument(_));
        let is_near = self.cfg.dominates(above, self.block) && self.loops.is_within(home, above);
        let insts = &mut self.function.blocks[home].insts;
        if !(is_cheap
            && is_safe
            && is_near
            && self.options.optimize
            && insts.len() <= MOST_SHARED_FROM)
        {
            return None;
        }
        insts.remove(insts.iter().position(|&inst| inst == id)?);
        self.function.blocks[above].insts.push(id);
        self.function.insts[id].origin.rewrite = Some(Rewrite::Shared);
        self.info(value).home = above;
        Some(())
    }

    fn number(&mut self, op: Op, ty: Type, args: &[Value], original: Option<InstId>) -> Value {
        let key = Key::new(op, ty, args);
        if let Some(&value) = key.as_ref().and_then(|key| self.numbered.get(key))
            && (self.is_available(value) || self.share(value).is_some())
        {
            return value;
        }
        let has_facts = (ty.is_integer() || op == Op::Select) && !matches!(op, Op::Compare(_));
        let facts = (has_facts && ty != Type::Bool).then(|| {
            let mut known = [self.facts(args[0]); 3];
            known.iter_mut().zip(args).skip(1).for_each(|(facts, &arg)| *facts = self.facts(arg));
            Facts::of_result(op, ty, known)
        });
        if let Some(bits) = facts.and_then(Facts::constant) {
            return self.function.constant(bits, ty.width());
        }
        let id = original.inspect(|&id| self.list(id));
        let id = id.unwrap_or_else(|| self.emit(op, ty, args, 1));
        let result = self.function.insts[id].results[0];
        facts.inspect(|&facts| self.known.learn(result, facts));
        if let Some(key) = key {
            self.numbered.insert(key, result);
        }
        result
    }
}
