//! The value numbers and known bits that one walk leaves to the next, so that an instruction that
//! nothing has disturbed costs little.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::{
    ir::{Def, Function, Op, Type, Value, analysis::known_bits::KnownBits},
    middle::rewrite::rules,
};

/// The arguments are packed in pairs, which hash faster. The first stands in for absent ones.
#[derive(PartialEq, Eq, Hash)]
pub struct Key(Op, Type, u64, u64);

impl Key {
    /// Instructions that give the same bits get the same key. One with many arguments gets none.
    #[inline]
    pub fn new(op: Op, ty: Type, args: &[Value]) -> Option<Self> {
        let [a, b, c, d] = match *args {
            [a] => [a; 4],
            [a, b] if a > b && op.commutes() => [b, a, b, b],
            [a, b] => [a, b, a, a],
            [a, b, c] => [a, b, c, a],
            [a, b, c, d] => [a, b, c, d],
            _ => return None,
        };
        let pair = |low: Value, high: Value| u64::from(low.raw()) | u64::from(high.raw()) << 32;
        let ty = if rules::ignores_sign(op, ty) { ty.width().unsigned() } else { ty };
        Some(Self(op, ty, pair(a, b), pair(c, d)))
    }
}

#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub facts: Option<KnownBits>,
    /// No rule applied to its instruction, which has no twin.
    pub is_settled: bool,
}

#[derive(Default)]
pub struct ValueTable {
    values: IndexVec<Value, Entry>,
    /// An entry may have gone stale.
    pub numbered: FxHashMap<Key, Value>,
}

impl ValueTable {
    pub fn reserve(&mut self, function: &Function) {
        self.values
            .reserve((function.values.raw.capacity() + 16).saturating_sub(self.values.len()));
        self.values.resize(self.values.len().max(function.values.len() + 16), Entry::default());
        self.numbered.reserve(function.insts.len().saturating_sub(self.numbered.len()));
    }

    /// For a pass that has changed arguments behind the builder's back.
    pub fn unsettle(&mut self) {
        self.values.iter_mut().for_each(|entry| entry.is_settled = false);
    }

    #[inline]
    pub fn entry(&mut self, value: Value) -> &mut Entry {
        if value.index() >= self.values.len() {
            self.values.resize(value.index() + 16, Entry::default());
        }
        &mut self.values[value]
    }

    #[inline]
    pub fn known_bits(&self, function: &Function, value: Value) -> KnownBits {
        let data = &function.values[value];
        match (self.values.get(value).and_then(|entry| entry.facts), data.def) {
            (Some(facts), _) => facts,
            (_, Def::Const(bits)) => KnownBits::exactly(bits, data.width),
            (_, Def::Input(input)) => {
                KnownBits::of_input(input, data.width, &function.signature, function.signature.simd)
            }
            _ => KnownBits::any(data.width),
        }
    }

    /// The value that was last given this key, if its instruction still has it.
    pub fn find(&self, function: &Function, key: &Key) -> Option<Value> {
        let value = *self.numbered.get(key)?;
        let inst = function.producer(value)?;
        (Key::new(inst.op, inst.ty, &inst.args)? == *key).then_some(value)
    }
}
