//! Reassociation: regroups integer sums, so that the least work is left in loops and in the lanes.
//!
//! ```text
//! (i + n) + m                  =>     i + (n + m)        where only i changes in the loop
//! a = (i + 1) * 4, b = (i + 2) * 4    =>     a, b = a + 4
//! ```
//!
//! The second form lets the vectorizer see that two addresses are neighbours.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use crate::{
    ir::{
        InstId, Op, Rewrite, Value, Width,
        analysis::{
            linear::{Sum, Terms, operands},
            variation::{Variation, Variations},
        },
    },
    middle::rewrite::{Builder, Unit},
    support::sort,
};

#[derive(Clone, Copy, Default)]
struct Role {
    /// Its only use is in a larger sum.
    is_inner: bool,
    is_address: bool,
}

pub fn run(unit: &mut Unit) -> bool {
    let mut roles: IndexVec<Value, Role> = index_vec![Role::default(); unit.function.values.len()];
    for inst in unit.insts() {
        if inst.op.is_access() {
            roles[inst.args[1]].is_address = true;
        }
        for (operand, _) in operands(unit.function, inst).unwrap_or_default().into_iter().flatten()
        {
            roles[operand].is_inner = unit.uses[operand] == 1;
        }
    }
    let variations = unit.variations();
    let mut pass = Pass { roles, variations, addresses: FxHashMap::default() };
    unit.rewrite(&mut |b, id| pass.visit(b, id));
    true
}

/// Roughly how dear one instruction is that varies so.
fn weight(variation: Variation) -> u32 {
    (if variation.is_uniform() { 3 } else { 4 }) << (3 * variation.depth.min(6))
}

struct Pass {
    roles: IndexVec<Value, Role>,
    variations: Variations,
    /// An address for each set of terms, with its constant.
    addresses: FxHashMap<Terms, (Value, u64)>,
}

impl Pass {
    fn role(&self, value: Value) -> Role {
        self.roles.get(value).copied().unwrap_or_default()
    }

    fn visit(&mut self, b: &mut Builder, id: InstId) {
        b.keep(id);
        let [result] = b.function.insts[id].results[..] else { return };
        let role = self.role(result);
        let mut value = b.resolved(result);
        if value != result {
            self.variations.set(value, self.variations.of(result));
        }
        let inner = b.function.producer(value).and_then(|inst| operands(b.function, inst));
        let Some(inner) = inner.filter(|_| !role.is_inner) else { return };
        if !role.is_address && !inner.iter().flatten().any(|term| self.role(term.0).is_inner) {
            return;
        }
        let mut whole = role.is_address.then(|| Sum::gather(b.function, value, &|_| true));
        whole.iter_mut().for_each(|whole| sort::ascending(&mut whole.terms));
        let neighbour = whole.as_ref().and_then(|whole| {
            let &(other, constant) = self.addresses.get(&whole.terms)?;
            let is_near = b.is_available(other) && b.loops.is_within(b.block, b.home(other));
            is_near.then_some((other, whole.constant.wrapping_sub(constant)))
        });
        if let Some((other, distance)) = neighbour {
            b.explain(Rewrite::Neighbour);
            value = b.add(other, distance);
        } else {
            // One product is as good as any way to it, and leaves what was between free to die.
            if let Some(Sum { terms, constant: 0, expanded }) = &whole
                && let ([(term, factor)], 2..) = (&terms[..], expanded.len())
            {
                b.explain(Rewrite::Regrouped);
                value = b.mul(*term, *factor);
            } else {
                value = self.regroup(b, value, role.is_address).unwrap_or(value);
            }
            if let Some(whole) = whole.filter(|whole| !whole.terms.is_empty()) {
                self.addresses.insert(whole.terms, (value, whole.constant));
            }
        }
        if value != result {
            self.variations.set(value, self.variations.of(result));
            b.replace(result, value);
        }
    }

    fn regroup(&mut self, b: &mut Builder, value: Value, is_address: bool) -> Option<Value> {
        let is_inner =
            |value| self.role(value).is_inner && b.loops.is_within(b.block, b.home(value));
        let mut sum = Sum::gather(b.function, value, &is_inner);
        // A constant that is added last folds into the distance to a neighbouring address.
        let buries_constant =
            is_address && sum.constant != 0 && b.with_constant(value, Op::Add).is_none();
        // Nothing cancels, and every order costs the same.
        let own = weight(self.variations.of(value));
        let is_plain =
            |&(term, factor): &(Value, u64)| factor == 1 && weight(self.variations.of(term)) == own;
        let additions = sum.terms.len() + usize::from(sum.constant != 0);
        if sum.expanded.len() < 2
            || (additions > sum.expanded.len()
                && sum.terms.iter().all(is_plain)
                && !buries_constant)
        {
            return None;
        }
        let is_free = |value: Value| b.unary(value, Op::Neg).is_some();
        let old = sum.expanded.iter().filter(|&&value| !is_free(value));
        let old_cost: u32 = old.map(|&value| weight(self.variations.of(value))).sum();
        sort::by_key(&mut sum.terms, |term| weight(self.variations.of(term.0)));
        b.explain(Rewrite::Regrouped);
        let mut emitter = Emitter { b, variations: &mut self.variations, sum: &sum, cost: 0 };
        let regrouped = emitter.emit(emitter.b.width(value));
        (emitter.cost < old_cost + u32::from(buries_constant)).then_some(regrouped)
    }
}

/// Builds a sum whose terms are sorted by their weight, and adds up the cost.
struct Emitter<'a, 'b> {
    b: &'a mut Builder<'b>,
    variations: &'a mut Variations,
    sum: &'a Sum,
    cost: u32,
}

impl Emitter<'_, '_> {
    fn apply(&mut self, op: Op, x: Value, y: Value) -> Value {
        match (op, self.b.constant_of(x), self.b.constant_of(y)) {
            (Op::Add, Some(0), _) => return y,
            (Op::Add, _, Some(0)) | (Op::Mul, _, Some(1)) => return x,
            _ => {}
        }
        let value = self.b.op(op, self.b.width(x).signed(), &[x, y]);
        let is_needed_anyway = self.b.uses(value) > 0 && !self.sum.expanded.contains(&value);
        let is_free = self.b.function.producer(value).is_none_or(|inst| inst.op == Op::Neg);
        if value != x && value != y && !is_needed_anyway {
            let variation = self.variations.of(x).with(self.variations.of(y));
            self.variations.set(value, variation);
            self.cost += if is_free { 0 } else { weight(variation) };
        }
        value
    }

    fn emit(&mut self, width: Width) -> Value {
        let zero = self.b.constant(0, width);
        let mut constant = self.b.constant(self.sum.constant, width);
        let mut total = zero;
        let mut terms = self.sum.terms.clone();
        let sum_or_difference =
            |factor: u64| if width.sign_extend(factor) < 0 { Op::Sub } else { Op::Add };
        let size = |factor: u64| width.sign_extend(factor).unsigned_abs();
        while let Some(&(first, factor)) = terms.first() {
            let depth = self.variations.of(first).depth;
            // Terms that share a factor and a loop share the product.
            let mut group = zero;
            terms.retain(|&mut (term, own)| {
                let joins = size(own) == size(factor) && self.variations.of(term).depth == depth;
                if joins {
                    group = self.apply(if own == factor { Op::Add } else { Op::Sub }, group, term);
                }
                !joins
            });
            let scale = self.b.constant(size(factor), width);
            let product = self.apply(Op::Mul, group, scale);
            total = self.apply(sum_or_difference(factor), total, product);
            if terms.first().is_none_or(|next| self.variations.of(next.0).depth > depth) {
                total = self.apply(Op::Add, total, std::mem::replace(&mut constant, zero));
            }
        }
        self.apply(Op::Add, total, constant)
    }
}
