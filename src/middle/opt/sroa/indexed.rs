//! Arrays that stay whole in registers, where the address register picks a dword.

use rustc_hash::FxHashMap;

use super::reach::Reach;
use crate::{
    ir::{Array, BlockId, Op, Rewrite, Type, Value, Values, Width, analysis::alias::elements},
    middle::rewrite::{
        Builder,
        bytes::{Bytes, bytes_of},
    },
};

#[derive(Default)]
pub struct Indexed {
    /// The elements that are at hand at the end of `block`, by their indices.
    known: FxHashMap<(Array, Value), Value>,
    block: Option<BlockId>,
}

impl Indexed {
    fn read(&mut self, b: &mut Builder, array: Array, index: Value) -> Value {
        *self.known.entry((array, index)).or_insert_with(|| {
            let id = b.emit(Op::ReadArray(array), Type::U32, &[index], 1);
            b.function.insts[id].results[0]
        })
    }

    fn write(&mut self, b: &mut Builder, array: Array, index: Value, value: Value) {
        b.emit(Op::WriteArray(array), Type::U32, &[index, value], 0);
        self.known.retain(|element, _| element.0 != array);
        self.known.insert((array, index), value);
    }

    /// The array starts at the dword `first` of the stack.
    pub fn access(&mut self, b: &mut Builder, reach: &Reach, array: Array, first: i64) {
        let last = self.block.replace(b.block);
        if !last.is_some_and(|last| last == b.block || b.cfg.predecessors[b.block][..] == [last]) {
            self.known.clear();
        }
        b.explain(Rewrite::Indexed);
        let inst = b.function.insts[reach.id].clone();
        let start = reach.dword(b, first);
        // Where in its dword the access starts is known, unless the stride is less than a dword.
        if reach.count > 1 && reach.stride < 4 {
            let place = reach.place(b, 4 * first);
            let (shift, old) = (b.shl(place, 3), self.read(b, array, start));
            if !inst.results.is_empty() {
                let seen = b.shr(old, shift);
                return b.replace_with_bytes(&inst.results, &bytes_of(b.function, &[seen]));
            }
            let width = if reach.size == 1 { Width::Byte } else { Width::Word };
            let stored = b.join(&bytes_of(b.function, elements(&inst)), width);
            // The old bits may be undefined, so they are cleared, and not cancelled by an `xor`.
            let (ones, stored) =
                (b.constant(width.mask(), Width::Dword), b.resize(stored, false, Width::Dword));
            let (field, stored) = (b.shl(ones, shift), b.shl(stored, shift));
            let others = b.op(Op::Not, Type::U32, &[field]);
            let kept = b.and(old, others);
            let new = b.or(kept, stored);
            let new = inst.guard.map_or(new, |guard| b.select(guard, new, old));
            return self.write(b, array, start, new);
        }
        let skew = reach.first as usize % 4;
        let indices: Values = (0..(skew as u64 + reach.size as u64).div_ceil(4))
            .map(|dword| b.add(start, dword))
            .collect();
        let is_whole_store =
            inst.results.is_empty() && inst.guard.is_none() && skew == 0 && reach.size % 4 == 0;
        let old: Values = indices
            .iter()
            .map(|&index| {
                if is_whole_store {
                    b.constant(0, Width::Dword)
                } else {
                    self.read(b, array, index)
                }
            })
            .collect();
        let mut bytes: Bytes = bytes_of(b.function, &old);
        if !inst.results.is_empty() {
            return b.replace_with_bytes(&inst.results, &bytes[skew..]);
        }
        let stored = bytes_of(b.function, elements(&inst));
        bytes[skew..][..stored.len()].copy_from_slice(&stored);
        for ((index, old), bytes) in indices.into_iter().zip(old).zip(bytes.chunks(4)) {
            let new = b.join(bytes, Width::Dword);
            let new = inst.guard.map_or(new, |guard| b.select(guard, new, old));
            self.write(b, array, index, new);
        }
    }
}
