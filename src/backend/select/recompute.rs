//! Rematerialisation: where the registers do not suffice, a cheap value is computed again at each
//! use, so that only what it is made from stays live.
//!
//! ```text
//! a = add base, 64
//! b = add base, 128            loop {
//! loop {                =>       load (add base, 64)
//!   load a;  load b              load (add base, 128)
//! }                            }
//! ```

use fixedbitset::FixedBitSet;
use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

use super::{Kernel, Selector, operands::Home};
use crate::{
    backend::mir::{Builder, Rule},
    ir::{BlockId, Def, Function, Inst, Op, Value, Width},
    support::diagnostic::Result,
};

/// A value that lives through more instructions than this is worth the trouble.
const LONG_LIFE: u32 = 48;
const MAX_USES: u32 = 8;
/// The uses of a value that is only computed again for the sake of another.
const MAX_SHARED: u32 = 3;
/// Of the tree of instructions that is repeated.
const MAX_DEPTH: u32 = 4;

#[derive(Clone, Copy)]
struct Life {
    block: BlockId,
    start: u32,
    is_long: bool,
    /// Some use could not compute it: an edge, another lane, or code after the loop that made it.
    is_fixed: bool,
}

impl Kernel<'_> {
    /// The values that are better computed again than held.
    pub fn recomputable(&self) -> FixedBitSet {
        let lives = self.lives();
        let trees: Vec<_> = (lives.iter_enumerated())
            .filter(|&(value, life)| life.is_long && self.is_cheap(value, &lives))
            .map(|(value, _)| {
                let (mut inner, mut leaves) = (Vec::new(), Vec::new());
                self.explore(value, &lives, MAX_DEPTH, &mut inner, &mut leaves);
                (inner, leaves)
            })
            .collect();
        let mut sharers: IndexVec<Value, u32> = index_vec![0; lives.len()];
        trees.iter().flat_map(|tree| &tree.1).for_each(|&leaf| sharers[leaf] += 1);
        // A leaf that must now be held costs each of its sharers a part of a register.
        // An input, such as a local id, takes only a word for each lane.
        let size = |leaf: Value| {
            if matches!(self.function.values[leaf].def, Def::Input(_)) { 0.5 } else { 1.0 }
        };
        let share = |&leaf: &Value| {
            if lives[leaf].is_long { 0.0 } else { size(leaf) / sharers[leaf] as f32 }
        };
        let gains = trees.iter().filter(|(_, leaves)| leaves.iter().map(share).sum::<f32>() < 1.0);
        let mut chosen = FixedBitSet::with_capacity(lives.len());
        chosen.extend(gains.flat_map(|tree| &tree.0).map(|value| value.index()));
        chosen
    }

    fn lives(&self) -> IndexVec<Value, Life> {
        let (function, structure) = (self.function, self.structure);
        let mut lives = index_vec![Life { block: Function::ENTRY, start: 0, is_long: false, is_fixed: false }; function.values.len()];
        let mut now = 0;
        for (id, block) in function.blocks.iter_enumerated() {
            let read = |life: &mut Life, now: u32, can_compute: bool| {
                let [made_in, used_in] = [life.block, id].map(|block| structure.loop_of[block]);
                life.is_long |= now - life.start > LONG_LIFE || made_in != used_in;
                life.is_fixed |=
                    !can_compute || made_in.is_some_and(|it| !structure.loops[it].contains(id));
            };
            block.params.iter().for_each(|&it| (lives[it].block, lives[it].start) = (id, now));
            for inst in function.insts_of(id) {
                now += 1;
                inst.args
                    .iter()
                    .for_each(|&arg| read(&mut lives[arg], now, !inst.op.is_convergent()));
                inst.results.iter().for_each(|&it| (lives[it].block, lives[it].start) = (id, now));
            }
            block.terminator.uses().for_each(|value| read(&mut lives[value], now, false));
        }
        lives
    }

    fn is_cheap(&self, value: Value, lives: &IndexVec<Value, Life>) -> bool {
        let is_one_instruction = |inst: &Inst| {
            inst.ty.is_integer()
                && inst.ty.width() >= Width::Dword
                && match inst.op {
                    Op::Add | Op::Sub | Op::Shl | Op::Shr | Op::And | Op::Or | Op::Xor => true,
                    Op::Mul => inst.ty.width() == Width::Dword,
                    Op::Convert { from, saturate } => from.is_integer() && !saturate,
                    _ => false,
                }
        };
        self.function.producer(value).is_some_and(is_one_instruction)
            && !self.uniformity.is_uniform(value)
            && !lives[value].is_fixed
            && self.uses[value] <= MAX_USES
    }

    /// Finds the values that would be computed along with `value`, and the varying ones that they need.
    fn explore(
        &self,
        value: Value,
        lives: &IndexVec<Value, Life>,
        depth: u32,
        inner: &mut Vec<Value>,
        leaves: &mut Vec<Value>,
    ) {
        inner.push(value);
        let args = self.function.producer(value).into_iter().flat_map(|inst| &inst.args);
        for &arg in args.filter(|&&arg| !self.uniformity.is_uniform(arg)) {
            if depth > 1
                && self.uses[arg] <= MAX_SHARED
                && !lives[arg].is_long
                && self.is_cheap(arg, lives)
            {
                self.explore(arg, lives, depth - 1, inner, leaves);
            } else {
                leaves.push(arg);
            }
        }
    }
}

impl Selector<'_> {
    /// Selects an instruction, with new copies of those of its arguments that are to be recomputed.
    pub(super) fn select_recomputing(&mut self, inst: &Inst) -> Result<()> {
        self.select_with_copies(inst, MAX_DEPTH)
    }

    fn select_with_copies(&mut self, inst: &Inst, depth: u32) -> Result<()> {
        let mut originals: SmallVec<[(Value, Option<Home>); 2]> = SmallVec::new();
        for &arg in
            inst.args.iter().filter(|arg| depth > 0 && self.recomputed.contains(arg.index()))
        {
            if let Some(producer) = self.function.producer(arg) {
                originals.push((arg, self.homes[arg]));
                let start = self.block().instrs.len();
                self.select_with_copies(producer, depth - 1)?;
                self.block().instrs[start..].iter_mut().for_each(|it| it.rule = Rule::Recompute);
            }
        }
        self.select(inst)?;
        originals.into_iter().rev().for_each(|(value, home)| self.homes[value] = home);
        Ok(())
    }
}
