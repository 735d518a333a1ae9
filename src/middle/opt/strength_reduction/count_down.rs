//! Linear function test replacement: swaps a counter's test against a bound for a new counter that
//! reaches zero, which the addition itself can test.

use super::{Counter, Inductions};
use crate::{
    ir::{
        BlockId,
        Comparison::{self, Ge, Gt, Le, Lt, Ne},
        Op, Rewrite, Terminator, Type, Value,
    },
    middle::rewrite::Unit,
};
use rustc_hash::FxHashSet;

/// Of a loop whose exits are searched for.
const MAX_BLOCKS: usize = 64;

/// The loop goes round again while `how` holds of a counter and the bound.
#[derive(Clone, Copy)]
pub struct Test {
    pub counter: usize,
    tested: Value,
    how: Comparison,
    ty: Type,
    bound: Value,
}

impl Inductions {
    pub fn find_test(&self, unit: &Unit, is_invariant: &dyn Fn(Value) -> bool) -> Option<Test> {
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
        let how = if edges[0].to == self.header { how } else { how.inverse() };
        let (how, tested, bound) =
            if is_invariant(y) { (how, x, y) } else { (how.mirrored(), y, x) };
        let counter = self.counters.iter().position(|c| tested == c.next || tested == c.param)?;
        let Counter { first, step, next, .. } = self.counters[counter];
        let step = function.as_constant(step).map(|step| compare.ty.width().sign_extend(step));
        let hits_bound = match (how, step) {
            (Ne, _) | (Lt, Some(1)) | (Gt, Some(-1)) => true,
            // Were the bound the type's last value, a loop with no other exit would never end.
            (Le, Some(1)) | (Ge, Some(-1)) => {
                compare.ty.is_signed()
                    && self.has_one_exit(unit)
                    && holds_at(unit, self.entry, how, compare.ty, [first, bound])
            }
            _ => false,
        };
        let is_already =
            tested == next && !matches!(how, Le | Ge) && function.as_constant(bound) == Some(0);
        (hits_bound && !is_already && is_invariant(bound)).then_some(Test {
            counter,
            tested,
            how,
            ty: compare.ty,
            bound,
        })
    }

    pub fn has_one_exit(&self, unit: &Unit) -> bool {
        let mut pending = vec![self.header];
        let mut seen = FxHashSet::from_iter([self.header]);
        let Some(id) = unit.loops.headed_by(self.header) else { return false };
        while let Some(block) = pending.pop() {
            for edge in unit.function.blocks[block]
                .terminator
                .edges()
                .iter()
                .filter(|_| block != self.latch)
            {
                if !unit.loops.contains(id, edge.to) || seen.len() > MAX_BLOCKS {
                    return false;
                }
                pending.extend(seen.insert(edge.to).then_some(edge.to));
            }
        }
        true
    }

    /// Gives the new counter's first value, which is the number of iterations times the old step.
    pub fn count_down(
        &self,
        unit: &mut Unit,
        Test { counter, tested, how, ty, mut bound }: Test,
    ) -> Value {
        let Counter { first, step, next, .. } = self.counters[counter];
        let is_guarded = matches!(how, Ne | Le | Ge)
            || holds_at(unit, self.entry, how, ty, [first, bound])
            || (tested != next
                && holds_at(unit, self.entry, how.mirrored().inverse(), ty, [first, bound]));
        let function = &mut *unit.function;
        let origin = function.blocks[self.latch].origin.rewritten(Rewrite::CountedDown);
        let mut ahead = |op, args: [Value; 2]| function.append(self.entry, op, ty, &args, origin);
        let first_tested = if tested == next { ahead(Op::Add, [first, step]) } else { first };
        if matches!(how, Le | Ge) {
            bound = ahead(Op::Add, [bound, step]);
        }
        if !is_guarded {
            bound = ahead(if how == Lt { Op::Max } else { Op::Min }, [bound, first_tested]);
        }
        // The new counter runs the other way: from 0 up to n, it starts at n.
        let before = ahead(Op::Sub, [first_tested, step]);
        let distance = ahead(Op::Sub, [bound, before]);
        let step = function.append(self.entry, Op::Neg, ty, &[step], origin);
        let [_, left] = self.add_counter(function, distance, step, origin);
        let zero = function.constant(0, ty.width());
        let goes_on = function.append(self.latch, Op::Compare(Ne), ty, &[left, zero], origin);
        if let Terminator::Branch(condition, edges) = &mut function.blocks[self.latch].terminator {
            *condition = goes_on;
            if edges[0].to != self.header {
                edges.swap(0, 1);
            }
        }
        distance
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
        let tested = if terminator.edges()[0].to == block { tested } else { tested.inverse() };
        let tested = match compare.args[..] {
            [a, b] if [a, b] == [x, y] => tested,
            [a, b] if [a, b] == [y, x] => tested.mirrored(),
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
