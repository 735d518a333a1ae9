//! Scalar replacement of aggregates (SROA): keeps a private array in registers, where each access to
//! it is known to stay within a few dwords. An index that is no constant chooses with selects.
//!
//! ```text
//! store private[&t], a
//! store private[&t + 4], b              =>     v = select (ne (i & 4), 0), b, a
//! v = load private[&t + (i & 4)]
//! ```
//!
//! Each object stands or falls by its own accesses, unless the address of one has escaped.

use std::{cell::LazyCell, ops::Range};

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::{
    ir::{
        Comparison, Def, Function, Input, InstId, Object, Op, Rewrite, Space, Type, Value, Values,
        Variable, Variables, Width,
        analysis::{
            alias::{Spaces, elements},
            known_bits::KnownBits,
            linear::{Sum, Terms},
        },
    },
    middle::rewrite::{
        Builder, Unit,
        bytes::{Bytes, bytes_of},
    },
    support::sort,
};

const MAX_DWORDS: i64 = 48;

/// Where an access may start: at `first`, or any multiple of `stride` further, `count` places in all.
struct Reach {
    id: InstId,
    /// These add up to the place, with `constant`.
    terms: Terms,
    constant: i64,
    first: i64,
    stride: i64,
    count: i64,
    size: i64,
    /// It is volatile, or only known to stay within its object, which must then stay in memory.
    pins: bool,
}

impl Reach {
    fn dwords(&self) -> Range<i64> {
        self.first / 4..(self.first + self.stride * (self.count - 1) + self.size + 3) / 4
    }

    /// In selects, or `None` if they cannot do it.
    fn cost(&self, function: &Function) -> Option<i64> {
        let is_whole = (self.first | self.stride | self.size) % 4 == 0;
        let each = if function.insts[self.id].results.is_empty() { 4 } else { 3 };
        if self.pins {
            None
        } else if self.count == 1 {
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
        let has_room = cells.by_dword.len() as i64 + dwords.end - dwords.start <= MAX_DWORDS;
        if has_room
            && cost
                .is_some_and(|cost| cost <= unit.target.costs.private_access * array.len() as i64)
        {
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
    unit.table.unsettle();
    unit.simplify();
    let tells_size = [Input::StackBuffer, Input::StackPointer, Input::StackSize];
    let signature = &unit.function.signature;
    let is_flat = signature.objects.iter().all(|object| object.space != Space::Private);
    if is_flat && promoted.len() == reaches.len() && !uses_any(unit, &tells_size) {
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
        let is_absolute = || function.space_of(inst) == Some(Space::Absolute);
        inst.op.is_access()
            && Spaces::reached_by(function, inst).meets(Spaces::PRIVATE)
            && (is_exposed || !is_absolute())
    };
    let ids = unit.cfg.order.iter().flat_map(|&block| &function.blocks[block].insts);
    let has_escaped = LazyCell::new(|| is_exposed || has_escaped(unit));
    ids.filter(may_reach).map(|&id| reach(unit, id, &|| *has_escaped)).collect()
}

/// The offset in the stack that a value stands for, with its object if it has one.
fn base_of(function: &Function, value: Value) -> Option<(i64, Option<&Object>)> {
    match function.values[value].def {
        Def::Input(Input::StackPointer) => Some((0, None)),
        Def::Input(Input::Object(index)) => {
            let object = &function.signature.objects[index as usize];
            (object.space == Space::Private).then_some((object.offset.into(), Some(object)))
        }
        _ => None,
    }
}

/// Whether a private address is used for anything but adding to it and accessing it. Then a term of
/// another address could lead from one object into the next.
fn has_escaped(unit: &Unit) -> bool {
    let function = &*unit.function;
    let mut is_address: IndexVec<Value, bool> =
        function.values.indices().map(|it| base_of(function, it).is_some()).collect();
    for inst in unit.insts() {
        let count = inst.args.iter().filter(|&&arg| is_address[arg]).count();
        match (count, inst.op) {
            (0, _) => {}
            (1, Op::Add) => is_address[inst.results[0]] = true,
            (1, op) if op.is_access() && is_address[inst.args[1]] => {}
            _ => return true,
        }
    }
    unit.cfg
        .order
        .iter()
        .any(|&block| function.blocks[block].terminator.uses().any(|it| is_address[it]))
}

fn reach(unit: &Unit, id: InstId, has_escaped: &dyn Fn() -> bool) -> Option<Reach> {
    let function = &*unit.function;
    let inst = &function.insts[id];
    function.space_of(inst).filter(|&space| space == Space::Private && !inst.op.is_convergent())?;
    let is_bounded = |value| unit.known_bits(value).fits(Type::S16);
    let Sum { mut terms, constant, .. } =
        Sum::gather(function, inst.args[1], &|it| !is_bounded(it));
    let (at, (offset, object)) = (terms.iter().enumerate()).find_map(|(at, &(term, factor))| {
        Some((at, base_of(function, term).filter(|_| factor == 1)?))
    })?;
    terms.remove(at);
    let constant = offset + Width::Dword.sign_extend(constant);
    let size = elements(inst).len() as i64 * i64::from(inst.ty.width().bytes());
    let scaled = || {
        terms.iter().map(|&(term, factor)| {
            let factor = KnownBits::exactly(factor, Width::Dword);
            KnownBits::of_result(Op::Mul, Type::S32, [unit.known_bits(term), factor, factor])
        })
    };
    if !scaled().all(|known| known.fits(Type::S16)) {
        let size = object.filter(|_| !has_escaped())?.bytes.into();
        return Some(Reach {
            id,
            terms,
            constant,
            first: offset,
            stride: 1,
            count: 1,
            size,
            pins: true,
        });
    }
    let stride: i64 = 1 << scaled().map(|known| known.trailing_zeros().min(16)).min().unwrap_or(2);
    let lowest = (scaled().map(|known| known.low).sum::<i64>() + stride - 1).div_euclid(stride);
    let highest = scaled().map(|known| known.high).sum::<i64>().div_euclid(stride);
    let (first, count) = (constant + lowest * stride, highest - lowest + 1);
    let pins = inst.op.synchronises();
    (first >= 0 && count >= 1).then_some(Reach {
        id,
        terms,
        constant,
        first,
        stride,
        count,
        size,
        pins,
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
        for &(term, factor) in &reach.terms {
            let product = b.mul(b.resolved(term), factor);
            place = b.add(place, product);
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
