//! An estimate of how values vary from lane to lane and from iteration to iteration. It only
//! steers choices between equivalent code, so it may err either way.

use index_vec::IndexVec;

use super::{Unit, params::edges_into};
use crate::ir::{Def, Fold, Input, Inst, Op, Value, Width};

#[derive(Clone, Copy, Default)]
pub struct Variation {
    /// It follows the local id, so neighbouring lanes have much the same.
    pub by_item: bool,
    pub by_group: bool,
    /// Neighbouring lanes have nothing in common.
    pub scattered: bool,
    /// The depth of the innermost loop in which it changes.
    pub depth: u8,
}

impl Variation {
    pub fn is_uniform(self) -> bool {
        !self.by_item && !self.scattered
    }

    pub fn with(self, other: Self) -> Self {
        Self {
            by_item: self.by_item | other.by_item,
            by_group: self.by_group | other.by_group,
            scattered: self.scattered | other.scattered,
            depth: self.depth.max(other.depth),
        }
    }
}

pub struct Variations(IndexVec<Value, Variation>);

impl Variations {
    pub fn new(unit: &Unit) -> Self {
        let (function, cfg) = (&*unit.function, &unit.cfg);
        let of_input = |def| Variation {
            by_item: matches!(def, Def::Input(Input::LocalId(_))),
            by_group: matches!(def, Def::Input(Input::GroupId(_))),
            scattered: matches!(
                def,
                Def::Input(Input::LaneId | Input::StackPointer | Input::Free(_))
            ),
            depth: 0,
        };
        let mut this = Self(function.values.iter().map(|data| of_input(data.def)).collect());
        for _ in 0..if unit.loops.all.is_empty() { 1 } else { 2 } {
            for &block in &cfg.order {
                let depth = unit.loops.depth(block).min(u8::MAX.into()) as u8;
                let above = &function.blocks[cfg.immediate_dominator[block]].terminator;
                let is_header =
                    unit.loops.around(block).is_some_and(|id| unit.loops.all[id].header == block);
                let choice = above.condition().filter(|_| !is_header);
                for (index, &param) in function.blocks[block].params.iter().enumerate() {
                    let args = edges_into(function, cfg, block).map(|(_, edge)| edge.args[index]);
                    this.0[param] = Variation { depth, ..this.of_all(args.chain(choice)) };
                }
                for inst in function.blocks[block].insts.iter().map(|&id| &function.insts[id]) {
                    let variation = this.of_results(inst, depth);
                    inst.results.iter().for_each(|&result| this.0[result] = variation);
                }
            }
        }
        this
    }

    fn of_all(&self, values: impl Iterator<Item = Value>) -> Variation {
        values.fold(Variation::default(), |all, value| all.with(self.0[value]))
    }

    fn of_results(&self, inst: &Inst, depth: u8) -> Variation {
        let args = inst.args.iter().fold(Variation::default(), |all, &arg| all.with(self.0[arg]));
        let varies = !args.is_uniform();
        match inst.op {
            Op::And | Op::Xor | Op::Rem if inst.ty.width() != Width::Bool => {
                Variation { scattered: varies, depth: args.depth.min(depth), ..args }
            }
            Op::Load(_) => Variation { scattered: varies, depth, ..args },
            Op::Vote { .. } | Op::Broadcast | Op::Collective { fold: Fold::Reduce, .. } => {
                Variation { depth, ..Variation::default() }
            }
            op if op.is_pure() => Variation { depth: args.depth.min(depth), ..args },
            _ => Variation { scattered: true, depth, ..args },
        }
    }

    /// A value made since the estimate is taken for a constant, unless it was `set`.
    pub fn of(&self, value: Value) -> Variation {
        self.0.get(value).copied().unwrap_or_default()
    }

    pub fn set(&mut self, value: Value, variation: Variation) {
        if value.index() >= self.0.len() {
            self.0.resize(value.index() + 16, Variation::default());
        }
        self.0[value] = variation;
    }
}
