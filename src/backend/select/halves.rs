//! Halves that are computed with lie packed, at a word for each lane.
//!
//! Any other narrow value has a dword for each lane, as messages take and give it. But `mad` reads
//! only packed halves, so each is packed once, where it is made, and stays so round loops.

use fixedbitset::FixedBitSet;

use super::Selector;
use crate::{
    backend::mir::{Builder, Rule},
    hardware::{
        isa::{Opcode, Type},
        target::Target,
    },
    ir::{self, Function, Inst, Op, Value},
};

/// The values that should be packed.
pub fn packed(function: &Function, target: Target) -> FixedBitSet {
    let mut packed = FixedBitSet::with_capacity(function.values.len());
    let insts = function.blocks.indices().flat_map(|block| function.insts_of(block));
    let mut computed = packed.clone();
    for inst in insts.filter(|inst| inst.ty == ir::Type::F16 && target.halves) {
        let is_arithmetic =
            matches!(inst.op, Op::Add | Op::Sub | Op::Mul | Op::Mad | Op::Min | Op::Max);
        computed.extend(inst.results.iter().filter(|_| is_arithmetic).map(|it| it.index()));
        if inst.op == Op::Mad || (is_arithmetic && target.aligned_reals) {
            // A modifier is read through.
            let unmodified = |&arg: &Value| {
                function
                    .producer(arg)
                    .filter(|it| matches!(it.op, Op::Neg | Op::Abs))
                    .map_or(arg, |it| it.args[0])
            };
            packed.extend(inst.args.iter().map(|arg| unmodified(arg).index()));
        }
    }
    // The second round carries it from an inner loop to the parameters of an outer one.
    for _ in 0..if computed.is_clear() { 0 } else { 2 } {
        for edge in function.blocks.iter().flat_map(|block| block.terminator.edges()) {
            for (param, arg) in function.blocks[edge.to].params.iter().zip(&edge.args) {
                if computed[arg.index()] || packed[arg.index()] || packed[param.index()] {
                    packed.extend([param.index(), arg.index()]);
                }
            }
        }
    }
    packed
}

impl Selector<'_> {
    pub(super) fn is_packed_half(&self, value: Value) -> bool {
        self.kernel.packed_halves[value.index()] && !self.is_uniform(value)
    }

    pub(super) fn pack_halves(&mut self, inst: &Inst) {
        for &result in &inst.results {
            if self.is_packed_half(result) {
                let spread = self.plain(result, Type::W);
                if spread.stride() > 1 {
                    let packed = self.compute(
                        Rule::PackHalves,
                        Opcode::Mov,
                        self.varying(),
                        Type::W,
                        &[spread],
                    );
                    self.define(result, packed);
                }
            }
        }
    }
}
