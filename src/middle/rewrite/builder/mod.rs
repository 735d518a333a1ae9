//! The builder: global value numbering, constant folding and peephole rules, in one walk.
//!
//! ```text
//! a = mul x, 4               a = shl x, 2
//! b = shl x, 2        =>     c = add a, a
//! c = add a, b
//! ```
//!
//! Every pass that makes instructions makes them here, so its output is already folded and free of
//! repeats, and no pass has to run to a fixed point.

mod value_table;
mod walk;

use index_vec::IndexVec;
use rustc_hash::FxHashSet;

use self::value_table::Key;
pub use self::value_table::ValueTable;
use super::{Unit, rules};
use crate::{
    hardware::target::Target,
    ir::{
        BlockId, Cfg, Def, Function, Inst, InstId, Loops, Op, Origin, Rewrite, Type, Value, Values,
        Width, analysis::known_bits::KnownBits,
    },
    support::options::{Abi, Options},
};

/// How deeply rules may call on rules.
const MAX_NESTED_RULES: u32 = 8;

/// The longest block that gives up an instruction to be shared.
const MAX_SHARED_FROM: usize = 32;

/// What this walk has found out about a value.
#[derive(Clone, Copy, Default)]
struct Info {
    /// Its users must be looked at again.
    is_touched: bool,
    replacement: Option<Value>,
    /// Set once the walk has passed its definition.
    home: Option<BlockId>,
    /// This bool is false in the blocks that the first dominates, and true below the second.
    decided_in: [Option<BlockId>; 2],
}

pub struct Builder<'a> {
    pub function: &'a mut Function,
    pub target: Target,
    pub abi: Abi,
    pub options: &'a Options,
    pub cfg: &'a Cfg,
    pub loops: &'a Loops,
    pub block: BlockId,
    /// What new instructions get. It starts as that of the instruction being visited.
    pub origin: Origin,
    uses: &'a IndexVec<Value, u32>,
    table: &'a mut ValueTable,
    shown: &'a FxHashSet<Value>,
    listed: Vec<InstId>,
    values: IndexVec<Value, Info>,
    /// Whether an argument of the instruction being visited is touched, and whether one is replaced.
    is_disturbed: bool,
    is_changed: bool,
    nesting: u32,
}

impl<'a> Builder<'a> {
    pub(super) fn new(unit: &'a mut Unit) -> Self {
        let Unit { function, target, abi, options, cfg, loops, uses, table, shown, .. } = unit;
        table.reserve(function);
        let mut values = IndexVec::with_capacity(function.values.raw.capacity() + 16);
        values.resize(function.values.len() + 16, Info::default());
        Self {
            function,
            target: *target,
            abi: *abi,
            options,
            cfg,
            loops,
            block: Function::ENTRY,
            origin: Origin::default(),
            uses,
            table,
            shown,
            listed: Vec::new(),
            values,
            is_disturbed: false,
            is_changed: false,
            nesting: 0,
        }
    }

    #[inline]
    fn info(&mut self, value: Value) -> &mut Info {
        if value.index() >= self.values.len() {
            self.values.resize(value.index() + 16, Info::default());
        }
        &mut self.values[value]
    }

    /// What stands for a value of the function as it was before this walk.
    pub fn resolved(&self, value: Value) -> Value {
        self.values.get(value).and_then(|info| info.replacement).unwrap_or(value)
    }

    /// What a branch above has found a condition to be.
    pub fn outcome(&self, condition: Value) -> Option<bool> {
        let is_here = |block: &Option<_>| block.is_some_and(|b| self.cfg.dominates(b, self.block));
        Some(self.values.get(condition)?.decided_in.iter().position(is_here)? == 1)
    }

    /// As `resolved`, but a condition that a branch above has tested becomes a constant.
    fn decided(&mut self, value: Value) -> Value {
        let value = self.resolved(value);
        self.outcome(value).map_or(value, |holds| self.function.constant(holds.into(), Width::Bool))
    }

    pub fn replace(&mut self, old: Value, new: Value) {
        let info = self.info(old);
        (info.replacement, info.is_touched) = (Some(new), true);
        self.function.names.inherit(new, old);
    }

    /// Takes note of a value that something else has defined at the top of this block.
    pub fn adopt(&mut self, value: Value) {
        self.info(value).home = Some(self.block);
    }

    /// The block that defines a value which has been visited.
    pub fn home(&self, value: Value) -> BlockId {
        self.values.get(value).and_then(|info| info.home).unwrap_or(Function::ENTRY)
    }

    /// Whether the walk has passed the definition of a result, and that dominates this block.
    pub fn is_available(&self, value: Value) -> bool {
        let home = self.values.get(value).and_then(|info| info.home);
        home.is_some_and(|home| self.cfg.dominates(home, self.block))
    }

    /// How often the value was used before this walk. One made since has no count.
    pub fn uses(&self, value: Value) -> u32 {
        self.uses.get(value).copied().unwrap_or(0)
    }

    pub fn known_bits(&self, value: Value) -> KnownBits {
        self.table.known_bits(self.function, value)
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
        let is_copy = matches!(inst.op, Op::Copy);
        if !self.options.optimize || (is_copy && self.shown.contains(&inst.results[0])) {
            return self.list(id);
        }
        if inst.op.is_pure() {
            let result = inst.results[0];
            // Conditions have rules that depend on what else is at hand.
            let is_plain = !is_copy && self.function.width(result) != Width::Bool;
            if !self.is_disturbed && is_plain && self.table.entry(result).is_settled {
                return self.list(id);
            }
            let args = Values::from_slice(&inst.args);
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
        if self.values.len() < self.function.values.len() {
            self.values.resize(self.function.values.len() + 16, Info::default());
        }
        for &result in &self.function.insts[id].results {
            self.values[result].home = Some(self.block);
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
        let found = self.table.find(self.function, &Key::new(op, ty, args)?);
        found.filter(|&value| self.is_available(value))
    }

    fn build(&mut self, op: Op, ty: Type, args: &[Value], original: Option<InstId>) -> Value {
        if let [left, right] = *args
            && op.commutes()
            && self.constant_of(left).is_some()
            && self.constant_of(right).is_none()
        {
            original.inspect(|&id| self.function.insts[id].args.swap(0, 1));
            return self.build(op, ty, &[right, left], original);
        }
        if self.nesting < MAX_NESTED_RULES {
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
    fn share(&mut self, value: Value) -> Option<()> {
        let Def::Result(id) = self.function.values[value].def else { return None };
        let home = self.values.get(value)?.home?;
        let above = self.cfg.immediate_dominator[home];
        let Inst { op, ref args, .. } = self.function.insts[id];
        let is_cheap = op != Op::Div && self.width(value) != Width::Bool;
        let is_near = self.cfg.dominates(above, self.block) && self.loops.is_within(home, above);
        // Once a branch has folded, a value may be used where this walk's dominators do not reach.
        let reaches = |&arg: &Value| self.cfg.dominates(self.home(arg), above);
        let moves = is_cheap && op.may_speculate() && is_near && args.iter().all(reaches);
        let insts = &mut self.function.blocks[home].insts;
        if !moves || !self.options.optimize || insts.len() > MAX_SHARED_FROM {
            return None;
        }
        insts.remove(insts.iter().position(|&inst| inst == id)?);
        self.function.blocks[above].insts.push(id);
        self.function.insts[id].origin.rewrite = Some(Rewrite::Shared);
        self.info(value).home = Some(above);
        Some(())
    }

    fn number(&mut self, op: Op, ty: Type, args: &[Value], original: Option<InstId>) -> Value {
        let key = Key::new(op, ty, args);
        let own = original.map(|id| self.function.insts[id].results[0]);
        let found = key.as_ref().and_then(|key| self.table.find(self.function, key));
        let twin = found.filter(|&value| Some(value) != own);
        if let Some(twin) = twin {
            if self.is_available(twin) || self.share(twin).is_some() {
                return twin;
            }
            self.table.entry(twin).is_settled = false;
        }
        let has_facts =
            (ty.is_integer() || matches!(op, Op::Select)) && !matches!(op, Op::Compare(_));
        let facts = (has_facts && ty != Type::Bool).then(|| {
            let mut known = [self.known_bits(args[0]); 3];
            known
                .iter_mut()
                .zip(args)
                .skip(1)
                .for_each(|(facts, &arg)| *facts = self.known_bits(arg));
            KnownBits::of_result(op, ty, known)
        });
        if let Some(bits) = facts.and_then(KnownBits::constant) {
            return self.function.constant(bits, ty.width());
        }
        let id = original.inspect(|&id| self.list(id));
        let id = id.unwrap_or_else(|| self.emit(op, ty, args, 1));
        let result = self.function.insts[id].results[0];
        let entry = value_table::Entry { facts, is_settled: twin.is_none() };
        let before = std::mem::replace(self.table.entry(result), entry);
        self.values[result].is_touched =
            self.is_changed || !before.is_settled || before.facts != facts;
        if let Some(key) = key.filter(|_| found != Some(result)) {
            self.table.numbered.insert(key, result);
        }
        result
    }
}
