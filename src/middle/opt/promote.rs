//! Keeps private memory in registers, where each access is known to stay within a few dwords.
//! An index that is no constant chooses among them with selects.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{
    Builder, Unit,
    access::{Spaces, elements},
    bytes::{Bytes, bytes_of},
};
use crate::{
    hardware::abi::surface,
    ir::{
        Comparison, Def, Function, Input, Inst, InstId, Op, Rewrite, Type, Value, Values, Variable,
        Variables, Width,
    },
    support::sort,
};

const MOST_DWORDS: i64 = 48;
/// What an access to the stack costs, in instructions that select.
const ACCESS_COST: i64 = 7;
/// How many additions an address may be made of.
const MOST_TERMS: usize = 16;

/// Where an access may start: at `first`, or any multiple of `stride` further, `count` places in all.
struct Reach {
    id: InstId,
    /// These add up to the place, with `constant`.
    terms: Values,
    constant: i64,
    first: i64,
    stride: i64,
    count: i64,
    size: i64,
}

impl Reach {
    fn dwords(&self) -> Range<i64> {
        self.first / 4..(self.first + self.stride * (self.count - 1) + self.size + 3) / 4
    }

    /// In selects, or `None` if they cannot do it.
    fn cost(&self, function: &Function) -> Option<i64> {
        let is_whole = (self.first | self.stride | self.size) % 4 == 0;
        let each = if function.insts[self.id].results.is_empty() { 4 } else { 3 };
        if self.count == 1 {
            Some(0)
        } else {
            is_whole.then_some(self.count * self.size / 4 * each / 2)
        }
    }
}

pub fn run(unit: &mut Unit) -> bool {
    let Some(mut reaches) = reaches(unit) else { return false };
    sort::by_key(&mut reaches, |reach| reach.first);
    let mut cells = Cells::default();
    let mut promoted = FxHashMap::default();
    let mut end = 0;
    let mut overlaps = |before: &Reach, after: &Reach| {
        end = before.dwords().end.max(end);
        after.dwords().start < end
    };
    for array in reaches.chunk_by(&mut overlaps) {
        let dwords =
            array[0].dwords().start..array.iter().map(|r| r.dwords().end).max().unwrap_or(0);
        let cost: Option<i64> = array.iter().map(|reach| reach.cost(unit.function)).sum();
        let has_room = cells.by_dword.len() as i64 + dwords.end - dwords.start <= MOST_DWORDS;
        if has_room && cost.is_some_and(|cost| cost <= ACCESS_COST * array.len() as i64) {
            cells
                .by_dword
                .extend(dwords.map(|dword| (dword, cells.variables.declare(Width::Dword))));
            promoted.extend(array.iter().map(|reach| (reach.id, reach)));
        }
    }
    if promoted.is_empty() {
        return false;
    }
    unit.walk(&mut |b, id| match promoted.get(&id) {
        Some(reach) => cells.access(b, reach),
        None => b.keep(id),
    });
    cells.variables.finish(unit.function);
    unit.known.unsettle();
    unit.simplify();
    let tells_size = [Input::StackBuffer, Input::StackPointer, Input::StackSize];
    if promoted.len() == reaches.len() && !uses_any(unit, &tells_size) {
        unit.function.signature.stack_bytes = 0;
    }
    true
}

fn uses_any(unit: &Unit, inputs: &[Input]) -> bool {
    let mut values = unit.function.values.iter().zip(&unit.uses);
    values
        .any(|(data, &uses)| uses > 0 && matches!(data.def, Def::Input(it) if inputs.contains(&it)))
}

/// Of all accesses to the stack, if each is known.
fn reaches(unit: &Unit) -> Option<Vec<Reach>> {
    let function = &*unit.function;
    if function.signature.stack_bytes == 0 {
        return None;
    }
    let is_exposed = uses_any(unit, &[Input::StackBuffer]);
    let may_reach = |&&id: &&InstId| {
        let inst = &function.insts[id];
        let is_absolute = || function.as_constant(inst.args[0]) == Some(surface::ABSOLUTE.into());
        inst.op.is_access()
            && Spaces::reached_by(function, inst).meets(Spaces::STACK)
            && (is_exposed || !is_absolute())
    };
    let ids = unit.cfg.order.iter().flat_map(|&block| &function.blocks[block].insts);
    ids.filter(may_reach).map(|&id| reach(unit, id)).collect()
}

fn reach(unit: &Unit, id: InstId) -> Option<Reach> {
    let function = &*unit.function;
    let inst = &function.insts[id];
    let (Op::Load(access) | Op::Store(access)) = inst.op else { return None };
    if access.volatile || function.as_constant(inst.args[0])? != u64::from(surface::STACK) {
        return None;
    }
    let (mut terms, mut constant, mut pointers) = (Values::new(), 0, 0);
    let mut pending = vec![inst.args[1]];
    for _ in 0..2 * MOST_TERMS {
        let Some(value) = pending.pop() else { break };
        let is_bounded = unit.facts(value).fits(Type::S16);
        match (function.values[value].def, function.producer(value)) {
            (Def::Input(Input::StackPointer), _) => pointers += 1,
            (Def::Const(bits), _) => constant += Width::Dword.sign_extend(bits),
            _ if is_bounded => terms.push(value),
            (_, Some(Inst { op: Op::Add, ty, args, .. })) if ty.is_integer() => {
                pending.extend(args)
            }
            _ => return None,
        }
    }
    let facts = || terms.iter().map(|&term| unit.facts(term));
    let stride: i64 = 1 << facts().map(|facts| facts.trailing_zeros().min(16)).min().unwrap_or(2);
    let lowest = (facts().map(|facts| facts.low).sum::<i64>() + stride - 1).div_euclid(stride);
    let highest = facts().map(|facts| facts.high).sum::<i64>().div_euclid(stride);
    let (first, count) = (constant + lowest * stride, highest - lowest + 1);
    let size = elements(inst).len() as i64 * i64::from(inst.ty.width().bytes());
    (pointers == 1 && pending.is_empty() && first >= 0 && count >= 1).then_some(Reach {
        id,
        terms,
        constant,
        first,
        stride,
        count,
        size,
    })
}

#[derive(Default)]
struct Cells {
    variables: Variables,
    by_dword: FxHashMap<i64, Variable>,
}

impl Cells {
    fn read(&mut self, b: &mut Builder, dword: i64) -> Value {
        let count = b.function.values.len();
        let value = self.variables.get(b.function, b.block, self.by_dword[&dword]);
        if value.index() >= count {
            b.adopt(value);
        }
        value
    }

    fn access(&mut self, b: &mut Builder, reach: &Reach) {
        b.explain(Rewrite::Promoted);
        let mut place = b.constant((reach.constant - reach.first) as u64, Width::Dword);
        for &term in &reach.terms {
            place = b.add(place, b.resolved(term));
        }
        let inst = b.function.insts[reach.id].clone();
        let (first, skew) = (reach.first / 4, reach.first as usize % 4);
        let span = (skew as i64 + reach.size + 3) / 4;
        if !inst.results.is_empty() {
            let dwords: Values =
                (first..first + span).map(|dword| self.choose(b, reach, place, dword)).collect();
            return b.replace_with_bytes(&inst.results, &bytes_of(b.function, &dwords)[skew..]);
        }
        let stored = bytes_of(b.function, elements(&inst));
        for distance in (0..reach.count).map(|index| index * reach.stride) {
            let is_here = match reach.count {
                1 => b.constant(1, Width::Bool),
                _ => b.compare(Comparison::Eq, Type::U32, place, distance as u64),
            };
            let is_here = inst.guard.map_or(is_here, |guard| b.and(guard, is_here));
            let dwords = first + distance / 4..first + distance / 4 + span;
            let old: Values = dwords.clone().map(|dword| self.read(b, dword)).collect();
            let mut bytes: Bytes = bytes_of(b.function, &old);
            bytes[skew..][..stored.len()].copy_from_slice(&stored);
            for ((dword, old), bytes) in dwords.zip(old).zip(bytes.chunks(4)) {
                let new = b.join(bytes, Width::Dword);
                let new = b.select(is_here, new, old);
                self.variables.set(b.block, self.by_dword[&dword], new);
            }
        }
    }

    /// Halves the candidates with each bit of the place.
    fn choose(&mut self, b: &mut Builder, reach: &Reach, place: Value, first: i64) -> Value {
        let dwords = (0..reach.count).map(|index| first + index * reach.stride / 4);
        let mut candidates: Values = dwords.map(|dword| self.read(b, dword)).collect();
        let mut bit = reach.stride as u64;
        while candidates.len() > 1 {
            let masked = b.and(place, bit);
            let is_set = b.compare(Comparison::Ne, Type::U32, masked, 0);
            let pick = |pair: &[Value]| b.select(is_set, pair[pair.len() - 1], pair[0]);
            candidates = candidates.chunks(2).map(pick).collect();
            bit *= 2;
        }
        candidates[0]
    }
}
