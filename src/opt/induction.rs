//! Gives a value that grows by a fixed step its own addition, and lets a counter that only counts
//! run to zero.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::{
    Unit, hoist,
    loops::LoopId,
    rules::{inverse, mirrored},
};
use crate::ir::{
    BlockId,
    Comparison::{self, Gt, Lt, Ne},
    Def, Edge, Function, InstId, Op, Origin, Rewrite, Terminator, Type, Value, Values,
};

/// Shares of an instruction are counted in these parts.
const WHOLE: u32 = 12;
const MOST_NEW_PARAMS: usize = 12;

/// Relies on the entries and latches that hoisting has made.
pub fn run(unit: &mut Unit) -> bool {
    if unit.loops.all.is_empty() {
        return false;
    }
    let homes = hoist::homes(unit);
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

/// The loop goes round again while `how` holds of a counter and the bound.
#[derive(Clone, Copy)]
struct Test {
    counter: usize,
    tested: Value,
    how: Comparison,
    ty: Type,
    bound: Value,
}

fn edge_to(function: &mut Function, from: BlockId, to: BlockId) -> Option<&mut Edge> {
    function.blocks[from].terminator.edges_mut().iter_mut().find(|edge| edge.to == to)
}

impl Inductions {
    fn find(unit: &Unit, id: LoopId, homes: &IndexVec<Value, BlockId>) -> Option<Self> {
        let (function, this) = (&*unit.function, &unit.loops.all[id]);
        let (header, entry, latch) = (this.header, this.entry(&unit.cfg)?, this.latches[0]);
        // What was made for an inner loop counts as changing.
        let is_invariant =
            |value: Value| homes.get(value).is_some_and(|&home| !unit.loops.contains(id, home));
        let args = |from: BlockId| {
            let mut edges = function.blocks[from].terminator.edges().iter();
            edges.find(|edge| edge.to == header).map(|edge| &edge.args)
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

    fn find_test(&self, unit: &Unit, is_invariant: &dyn Fn(Value) -> bool) -> Option<Test> {
        let function = &*unit.function;
        let Terminator::Branch(condition, edges) = &function.blocks[self.latch].terminator else {
            return None;
        };
        let compare = function.producer(*condition).filter(|inst| inst.ty.is_integer())?;
        let (Op::Compare(how), &[x, y], 1) =
            (compare.op, &compare.args[..], *unit.uses.get(*condition)?)
        else {
            return None;
        };
        let how = if edges[0].to == self.header { how } else { inverse(how) };
        let (how, tested, bound) =
            if is_invariant(y) { (how, x, y) } else { (mirrored(how), y, x) };
        let counter = self.counters.iter().position(|c| tested == c.next || tested == c.param)?;
        let Counter { step, next, .. } = self.counters[counter];
        let step = function.as_constant(step).map(|step| compare.ty.width().sign_extend(step));
        let hits_bound = matches!((how, step), (Ne, _) | (Lt, Some(1)) | (Gt, Some(-1)));
        let is_already = tested == next && function.as_constant(bound) == Some(0);
        (hits_bound && !is_already && is_invariant(bound)).then_some(Test {
            counter,
            tested,
            how,
            ty: compare.ty,
            bound,
        })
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
        if roots.len() > MOST_NEW_PARAMS {
            return false;
        }
        self.step(function, &roots);
        for counter in self.counters.iter().filter(|counter| uses(counter.next) == 1) {
            self.add_last(function, counter.next);
        }
        if let Some(test) = retired {
            self.count_down(unit, test);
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

    fn count_down(&self, unit: &mut Unit, Test { counter, tested, how, ty, mut bound }: Test) {
        let Counter { first, step, next, .. } = self.counters[counter];
        let is_guarded = how == Ne
            || holds_at(unit, self.entry, how, ty, [first, bound])
            || (tested != next
                && holds_at(unit, self.entry, inverse(mirrored(how)), ty, [first, bound]));
        let function = &mut *unit.function;
        let origin = function.blocks[self.latch].origin.rewritten(Rewrite::CountedDown);
        let mut ahead = |op, args: [Value; 2]| function.append(self.entry, op, ty, &args, origin);
        let first_tested = if tested == next { ahead(Op::Add, [first, step]) } else { first };
        if !is_guarded {
            bound = ahead(if how == Lt { Op::Max } else { Op::Min }, [bound, first_tested]);
        }
        // The new counter runs the other way: from 0 up to n, it starts at n.
        let before = ahead(Op::Sub, [first_tested, step]);
        let left = ahead(Op::Sub, [bound, before]);
        let step = function.append(self.entry, Op::Neg, ty, &[step], origin);
        let [_, left] = self.add_counter(function, left, step, origin);
        let zero = function.constant(0, ty.width());
        let goes_on = function.append(self.latch, Op::Compare(Ne), ty, &[left, zero], origin);
        if let Terminator::Branch(condition, edges) = &mut function.blocks[self.latch].terminator {
            *condition = goes_on;
            if edges[0].to != self.header {
                edges.swap(0, 1);
            }
        }
    }
}

/// Whether one of the nearest branches above `block` has shown that `how` holds of the values.
fn holds_at(unit: &Unit, block: BlockId, how: Comparison, ty: Type, [x, y]: [Value; 2]) -> bool {
    let (function, cfg) = (&*unit.function, &unit.cfg);
    let shows = |block: BlockId| {
        let [from] = cfg.predecessors[block][..] else { return None };
        let terminator = &function.blocks[from].terminator;
        let compare = function.producer(terminator.condition()?)?;
        let Op::Compare(tested) = compare.op else { return None };
        let tested = if terminator.edges()[0].to == block { tested } else { inverse(tested) };
        let tested = match compare.args[..] {
            [a, b] if [a, b] == [x, y] => tested,
            [a, b] if [a, b] == [y, x] => mirrored(tested),
            _ => return None,
        };
        let is_above_zero = how == Lt && !ty.is_signed() && function.as_constant(x) == Some(0);
        Some(
            (tested == how && compare.ty == ty)
                || (tested == Ne && is_above_zero && compare.ty.is_integer()),
        )
    };
    let above = std::iter::successors(Some(block), |&block| Some(cfg.immediate_dominator[block]));
    above.take(6).any(|block| shows(block) == Some(true))
}
