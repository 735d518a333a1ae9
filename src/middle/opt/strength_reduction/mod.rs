//! Strength reduction of induction variables: gives a value that grows by a fixed step its own
//! addition, and lets a counter that only counts run to zero.
//!
//! ```text
//! b1(i): a = add p, (mul i, 12)           b1(a, left): load a
//!        load a                    =>            a' = add a, 12
//!        i' = add i, 1                           left' = add left, -1
//!        branch (lt i', n), b1(i')               branch (ne left', 0), b1(a', left')
//! ```

mod count_down;
mod exit_values;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use self::count_down::Test;
use crate::{
    ir::{BlockId, Def, Edge, Function, InstId, LoopId, Op, Origin, Rewrite, Value, Values},
    middle::rewrite::{Unit, edges},
};

/// Shares of an instruction are counted in these parts.
const WHOLE: u32 = 12;
const MAX_NEW_PARAMS: usize = 12;

pub fn run(unit: &mut Unit) -> bool {
    if unit.loops.all.is_empty() {
        return false;
    }
    edges::add_entries_and_latches(unit);
    let homes = unit.homes();
    let mut changed = false;
    for id in unit.loops.all.indices() {
        if let Some(found) = Inductions::find(unit, id, &homes) {
            changed |= found.reduce(unit);
        }
    }
    if changed {
        unit.simplify();
    }
    changed
}

/// A parameter to which each iteration adds an invariant.
#[derive(Clone, Copy)]
struct Counter {
    param: Value,
    first: Value,
    step: Value,
    next: Value,
}

/// A sum of invariant multiples of the counters.
#[derive(Clone, Copy, Default)]
struct Linear {
    /// By other linear values.
    inner_uses: u32,
    /// Its own instruction, and its share of those that it is made from.
    cost: u32,
    /// One bit for each counter that it depends on.
    counters: u64,
}

struct Inductions {
    header: BlockId,
    entry: BlockId,
    latch: BlockId,
    counters: Vec<Counter>,
    linear: FxHashMap<Value, Linear>,
    insts: Vec<InstId>,
    test: Option<Test>,
}

fn edge_to(function: &mut Function, from: BlockId, to: BlockId) -> Option<&mut Edge> {
    function.blocks[from].terminator.edges_to_mut(to).next()
}

impl Inductions {
    fn find(unit: &Unit, id: LoopId, homes: &IndexVec<Value, BlockId>) -> Option<Self> {
        let (function, this) = (&*unit.function, &unit.loops.all[id]);
        let (header, entry, latch) = (this.header, this.entry(&unit.cfg)?, this.latches[0]);
        // What was made for an inner loop counts as changing.
        let is_invariant =
            |value: Value| homes.get(value).is_some_and(|&home| !unit.loops.contains(id, home));
        let args = |from: BlockId| {
            function.blocks[from].terminator.edges_to(header).next().map(|edge| &edge.args)
        };
        let ends = args(entry)?.iter().zip(args(latch)?);
        let counter = |(&param, (&first, &next)): (&Value, (&Value, &Value))| {
            let sum =
                function.producer(next).filter(|sum| sum.op == Op::Add && sum.ty.is_integer())?;
            let step = sum.args[1 - sum.args.iter().position(|&arg| arg == param)?];
            is_invariant(step).then_some(Counter { param, first, step, next })
        };
        let counters: Vec<_> =
            function.blocks[header].params.iter().zip(ends).filter_map(counter).take(64).collect();
        if counters.is_empty() {
            return None;
        }
        let start = |(index, counter): (usize, &Counter)| {
            (counter.param, Linear { counters: 1 << index, ..Linear::default() })
        };
        let linear = counters.iter().enumerate().map(start).collect();
        let mut found =
            Self { header, entry, latch, counters, linear, insts: Vec::new(), test: None };
        for &block in this.blocks.iter().filter(|&&block| unit.cfg.dominates(block, latch)) {
            function.blocks[block]
                .insts
                .iter()
                .for_each(|&inst| found.visit(function, inst, &is_invariant));
        }
        found.test = found.find_test(unit, &is_invariant);
        Some(found)
    }

    fn visit(&mut self, function: &Function, id: InstId, is_invariant: &dyn Fn(Value) -> bool) {
        let inst = &function.insts[id];
        let is_linear = |value: Value| self.linear.contains_key(&value);
        let scales = |x, y| is_linear(x) && is_invariant(y);
        let follows = match (inst.op, &inst.args[..]) {
            _ if !inst.ty.is_integer() => false,
            (Op::Add | Op::Sub, &[x, y]) => {
                scales(x, y) || scales(y, x) || (is_linear(x) && is_linear(y))
            }
            (Op::Mul, &[x, y]) => scales(x, y) || scales(y, x),
            (Op::Shl, &[x, y]) => scales(x, y),
            _ => false,
        };
        if follows {
            let mut counters = 0;
            for arg in &inst.args {
                if let Some(linear) = self.linear.get_mut(arg) {
                    linear.inner_uses += 1;
                    counters |= linear.counters;
                }
            }
            self.linear.insert(inst.results[0], Linear { counters, ..Linear::default() });
            self.insts.push(id);
        }
    }

    fn reduce(mut self, unit: &mut Unit) -> bool {
        let uses = |value: Value| unit.uses.get(value).copied().unwrap_or(u32::MAX);
        let function = &mut *unit.function;
        let retired = self.test.filter(|test| {
            let Counter { param, next, .. } = self.counters[test.counter];
            let outer_uses = |value| uses(value).checked_sub(self.linear.get(&value)?.inner_uses);
            // The test and the edge back.
            outer_uses(param).zip(outer_uses(next)).is_some_and(|(a, b)| a.saturating_add(b) == 2)
        });
        let retired_bit = retired.map_or(0, |test| 1 << test.counter);
        let mut roots = Vec::new();
        for &id in &self.insts {
            let (inst, result) = (&function.insts[id], function.insts[id].results[0]);
            let share = |arg: &Value| {
                self.linear.get(arg).map_or(0, |linear| linear.cost / uses(*arg).max(1))
            };
            let cost = WHOLE + inst.args.iter().map(share).sum::<u32>();
            let Linear { inner_uses, counters, .. } = self.linear[&result];
            let is_root = uses(result) > inner_uses;
            let is_step = self.counters.iter().any(|counter| counter.next == result);
            let frees_counter = counters & retired_bit != 0;
            let reduces = is_root && !is_step && (cost > WHOLE + WHOLE / 4 || frees_counter);
            if reduces {
                roots.push(id);
            }
            let left = Linear {
                inner_uses,
                cost: if is_root || is_step { 0 } else { cost.min(8 * WHOLE) },
                counters: if reduces { 0 } else { counters },
            };
            self.linear.insert(result, left);
        }
        if roots.len() > MAX_NEW_PARAMS {
            return false;
        }
        self.step(function, &roots);
        for counter in self.counters.iter().filter(|counter| uses(counter.next) == 1) {
            self.add_last(function, counter.next);
        }
        if let Some(test) = retired {
            let distance = self.count_down(unit, test);
            if unit.function.as_constant(self.counters[test.counter].step) == Some(1)
                && self.counters.len() > 1
                && self.has_one_exit(unit)
            {
                self.foresee_exit_values(unit, distance);
            }
        }
        !roots.is_empty() || retired.is_some()
    }

    /// Keeps a counter's new value from overlapping the old one, which would cost a copy.
    fn add_last(&self, function: &mut Function, next: Value) {
        let Def::Result(id) = function.values[next].def else { return };
        let insts = &mut function.blocks[self.latch].insts;
        if let Some(at) = insts.iter().position(|&inst| inst == id) {
            insts[at..].rotate_left(1);
        }
    }

    /// A new counter's parameter and next value.
    fn add_counter(
        &self,
        function: &mut Function,
        first: Value,
        step: Value,
        origin: Origin,
    ) -> [Value; 2] {
        let width = function.width(first);
        let param = function.add_param(self.header, width);
        let next = function.append(self.latch, Op::Add, width.signed(), &[param, step], origin);
        for (from, arg) in [(self.entry, first), (self.latch, next)] {
            if let Some(edge) = edge_to(function, from, self.header) {
                edge.args.push(arg);
            }
        }
        [param, next]
    }

    fn step(&self, function: &mut Function, roots: &[InstId]) {
        let Some(last) = self.insts.iter().position(|id| Some(id) == roots.last()) else { return };
        let start = |counter: &Counter| (counter.param, [counter.first, counter.step]);
        let mut series: FxHashMap<Value, [Value; 2]> = self.counters.iter().map(start).collect();
        for &id in &self.insts[..=last] {
            let inst = function.insts[id].clone();
            let origin = inst.origin.rewritten(Rewrite::Stepped);
            let zero = function.constant(0, inst.ty.width());
            let is_sum = matches!(inst.op, Op::Add | Op::Sub);
            let of = |arg: &Value| {
                series.get(arg).copied().unwrap_or([*arg, if is_sum { zero } else { *arg }])
            };
            let [first, step] = [0, 1].map(|part| {
                let args: Values = inst.args.iter().map(|arg| of(arg)[part]).collect();
                function.append(self.entry, inst.op, inst.ty, &args, origin)
            });
            series.insert(inst.results[0], [first, step]);
            if roots.contains(&id) {
                let [param, _] = self.add_counter(function, first, step, origin);
                let root = &mut function.insts[id];
                (root.op, root.args) = (Op::Copy, Values::from_slice(&[param]));
            }
        }
    }
}
