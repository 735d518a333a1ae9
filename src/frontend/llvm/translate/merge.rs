//! Follows pointers through phis, returns and promoted variables, where their values meet.

use smallvec::SmallVec;

use super::{Assumption, Pointer, Subject, Translator, container};
use crate::{
    frontend::llvm::syntax::{LocalIndex, POINTER_LEAVES, TypeId},
    ir::{BlockId, Def, Edge, Value, Values},
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Seen {
    Nothing,
    Only(Value),
    Several,
}

/// The values that have come to one leaf.
struct Channel {
    assumption: Assumption,
    seen: Seen,
    was_relied_on: bool,
}

/// A pointer that may be given several values. While they agree on a constant for a leaf, its users
/// get that constant.
pub struct Merge([Channel; POINTER_LEAVES]);

/// A block whose parameters stand for LLVM values.
#[derive(Clone)]
pub struct Join {
    block: BlockId,
    /// The first leaf of each pointer, and its merge.
    pointers: SmallVec<[(usize, usize); 1]>,
}

impl Translator<'_> {
    pub(super) fn new_merge(&mut self, frame: u32, local: LocalIndex, place: u32) -> usize {
        let channels = std::array::from_fn(|leaf| {
            let assumption =
                Assumption { frame, local, about: Subject::IsConstant(place, leaf as u8) };
            let seen = if self.doubts.allow(assumption) { Seen::Nothing } else { Seen::Several };
            Channel { assumption, seen, was_relied_on: false }
        });
        self.merges.push(Merge(channels));
        self.merges.len() - 1
    }

    pub(super) fn offer(&mut self, merge: usize, pointer: Pointer) {
        // Any surface will do for null.
        let first = usize::from(self.is_null_constant(pointer));
        for (part, value) in pointer.leaves().into_iter().enumerate().skip(first) {
            let channel = &mut self.merges[merge].0[part];
            match (channel.seen, self.builder.function.values[value].def) {
                (_, Def::Undefined) => {}
                (Seen::Nothing, Def::Const(_)) => channel.seen = Seen::Only(value),
                (Seen::Only(only), _) if only == value => {}
                (earlier, _) => {
                    channel.seen = Seen::Several;
                    self.doubts.add(channel.assumption, channel.was_relied_on);
                    if part == 0 {
                        self.expose(value);
                        if let Seen::Only(earlier) = earlier {
                            self.expose(earlier);
                        }
                    }
                }
            }
        }
    }

    /// Replaces the parts of the merged pointer that have had one value so far.
    pub(super) fn merged(&mut self, merge: usize, pointer: Pointer) -> Pointer {
        let mut leaves = pointer.leaves();
        for (channel, leaf) in self.merges[merge].0.iter_mut().zip(&mut leaves) {
            match channel.seen {
                Seen::Only(only) => (*leaf, channel.was_relied_on) = (only, true),
                _ => channel.seen = Seen::Several,
            }
        }
        Pointer::of(&leaves)
    }

    pub(super) fn new_join(&mut self, values: &[(LocalIndex, TypeId)]) -> Join {
        let mut join = Join { block: self.builder.function.add_block(), pointers: SmallVec::new() };
        let frame = self.frame().number;
        for &(local, ty) in values {
            self.variable_count += self.types[ty].leaves as usize;
            for (offset, scalar) in self.types.scalars(ty) {
                if self.types.space(scalar).is_some() {
                    let leaf = self.builder.function.blocks[join.block].params.len();
                    join.pointers.push((leaf, self.new_merge(frame, local, offset)));
                }
                for bits in self.types.leaf_bits(scalar) {
                    self.builder.function.add_param(join.block, container(bits));
                }
            }
        }
        join
    }

    pub(super) fn edge_to(&mut self, join: &Join, args: Values) -> Edge {
        for &(leaf, merge) in &join.pointers {
            self.offer(merge, Pointer::of(&args[leaf..]));
        }
        Edge { to: join.block, args }
    }

    pub(super) fn enter_join(&mut self, join: &Join) -> Values {
        let mut leaves = self.builder.enter(join.block);
        for &(leaf, merge) in &join.pointers {
            let pointer = self.merged(merge, Pointer::of(&leaves[leaf..]));
            leaves[leaf..leaf + POINTER_LEAVES].copy_from_slice(&pointer.leaves());
        }
        leaves
    }
}
