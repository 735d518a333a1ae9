//! Pointer provenance: follows where each pointer leads through selects, phis, returns and
//! promoted variables, and notices when a promoted variable's address escapes.
//!
//! ```text
//! p = phi [a, entry], [q, loop]      Both have the tag of `a`, as a constant,
//! q = getelementptr p, 1             so only their offsets go round the loop.
//! ```

use index_vec::IndexVec;

use super::{
    Pointer,
    pointer::untraced,
    speculation::{Guess, Site, Speculation},
};
use crate::{
    frontend::opencl::{builder::Builder, types::POINTER_LEAVES},
    ir::{Comparison, Def, Op, Space, Type, Value},
    support::index::index_type,
};

index_type! {
    /// A place where pointers meet: a phi, a function's result, or a part of a variable.
    pub struct Merge;
}

/// A pointer to a promoted variable has a tag from here on, which no instruction ever takes.
const FIRST_SLOT_TAG: u32 = 0x1000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Lattice {
    Unset,
    Only(Value),
    Varies,
}

struct MergeState {
    site: Site,
    byte: u32,
    leaves: [Lattice; POINTER_LEAVES],
    is_traced: bool,
    /// Whether code has been made from the state so far.
    was_read: bool,
}

pub struct Provenance {
    pub speculation: Speculation,
    merges: IndexVec<Merge, MergeState>,
    /// The guess that keeps each promoted variable out of memory.
    slots: Vec<Guess>,
}

impl Provenance {
    pub fn new(speculation: Speculation) -> Self {
        Self { speculation, merges: IndexVec::new(), slots: Vec::new() }
    }

    /// Points to a new promoted variable. They are numbered in order.
    pub fn add_slot(&mut self, b: &mut Builder, guess: Guess) -> Pointer {
        let (tag, offset) = (b.dword(FIRST_SLOT_TAG + self.slots.len() as u32), b.dword(0));
        self.slots.push(guess);
        Pointer { tag, ..Pointer::in_window(b, Space::Private, offset) }
    }

    pub fn slot_at(&self, b: &Builder, tag: Value) -> Option<usize> {
        let index = b.known(tag)?.checked_sub(FIRST_SLOT_TAG.into())? as usize;
        (index < self.slots.len()).then_some(index)
    }

    /// Notes that a tag is needed at run time, which a promoted variable cannot give.
    pub fn escape(&mut self, b: &Builder, tag: Value) {
        if let Some(slot) = self.slot_at(b, tag) {
            self.speculation.refute(self.slots[slot], true);
        }
    }

    /// The pointer as an integer, or as memory holds it.
    pub fn address(&mut self, b: &mut Builder, pointer: Pointer) -> Value {
        self.escape(b, pointer.tag);
        pointer.address(b)
    }

    pub fn select(&mut self, b: &mut Builder, condition: Value, [x, y]: [Pointer; 2]) -> Pointer {
        let tag = match b.known(condition) {
            Some(known) => return if known == 1 { x } else { y },
            None if x.is_null_constant(b) => y.tag,
            None if y.is_null_constant(b) || x.tag == y.tag => x.tag,
            None => {
                self.escape(b, x.tag);
                self.escape(b, y.tag);
                let is_traced = !x.is_untraced(b) && !y.is_untraced(b);
                if is_traced { b.select(condition, x.tag, y.tag) } else { untraced(b) }
            }
        };
        let offset = b.select(condition, x.offset, y.offset);
        Pointer { tag, offset, base: b.select(condition, x.base, y.base), ..x }
    }

    pub fn compare(
        &mut self,
        b: &mut Builder,
        (test, signed): (Comparison, bool),
        [x, y]: [Pointer; 2],
    ) -> Value {
        if (x.tag, x.base) == (y.tag, y.base) {
            // An offset is negative where a loop counts down to just before its array.
            return b.op(Op::Compare(test), Type::S32, &[x.offset, y.offset]);
        }
        // All promoted variables share one address, which is enough to tell them from null.
        if x.tag != y.tag && !x.is_null_constant(b) && !y.is_null_constant(b) {
            self.escape(b, x.tag);
            self.escape(b, y.tag);
        }
        let addresses = [x, y].map(|pointer| pointer.address(b));
        b.op(Op::Compare(test), b.types.pointer_width.integer(signed), &addresses)
    }

    pub fn add_merge(&mut self, site: Site, byte: u32) -> Merge {
        let is_traced = self.speculation.holds(Guess::IsTraced { site, byte });
        let mut leaves = std::array::from_fn(|leaf| {
            let guess = Guess::IsInvariant { site, byte, leaf: leaf as u8 };
            if self.speculation.holds(guess) { Lattice::Unset } else { Lattice::Varies }
        });
        if !is_traced {
            leaves[0] = Lattice::Varies;
        }
        self.merges.push(MergeState { site, byte, leaves, is_traced, was_read: false })
    }

    /// Takes note of one of the pointers that meet.
    pub fn offer(&mut self, b: &Builder, merge: Merge, pointer: Pointer) {
        let MergeState { site, byte, was_read, is_traced, .. } = self.merges[merge];
        if is_traced && pointer.is_untraced(b) {
            self.merges[merge].is_traced = false;
            self.speculation.refute(Guess::IsTraced { site, byte }, was_read);
        }
        // Any tag will do for null.
        let first = usize::from(pointer.is_null_constant(b));
        for (leaf, value) in pointer.leaves().into_iter().enumerate().skip(first) {
            let earlier = self.merges[merge].leaves[leaf];
            if b.function.values[value].def == Def::Undefined || earlier == Lattice::Only(value) {
                continue;
            }
            if earlier == Lattice::Unset && b.is_invariant(value) {
                self.merges[merge].leaves[leaf] = Lattice::Only(value);
                continue;
            }
            self.merges[merge].leaves[leaf] = Lattice::Varies;
            let guess = Guess::IsInvariant { site, byte, leaf: leaf as u8 };
            self.speculation.refute(guess, was_read && earlier != Lattice::Varies);
            if leaf == 0 {
                self.escape(b, value);
                if let Lattice::Only(earlier) = earlier {
                    self.escape(b, earlier);
                }
            }
        }
    }

    /// Replaces each leaf of the merged pointer that has had only one value so far.
    pub fn refine(&mut self, b: &mut Builder, merge: Merge, leaves: &mut [Value]) {
        let state = &mut self.merges[merge];
        state.was_read = true;
        for (known, leaf) in state.leaves.iter_mut().zip(&mut *leaves) {
            match *known {
                Lattice::Only(only) => *leaf = only,
                _ => *known = Lattice::Varies,
            }
        }
        if !state.is_traced {
            leaves[0] = untraced(b);
        }
    }
}
