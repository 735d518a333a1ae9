//! Arrays whose dwords become values of their own. An index that is no constant chooses with selects.

use rustc_hash::FxHashMap;

use super::reach::Reach;
use crate::{
    ir::{
        Comparison, Rewrite, Type, Value, Values, Variable, Variables, Width,
        analysis::alias::elements,
    },
    middle::rewrite::{
        Builder,
        bytes::{Bytes, bytes_of},
    },
};

#[derive(Default)]
pub struct Cells {
    pub variables: Variables,
    pub by_dword: FxHashMap<i64, Variable>,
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

    pub fn access(&mut self, b: &mut Builder, reach: &Reach) {
        b.explain(Rewrite::Promoted);
        let place = reach.place(b, reach.first);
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
