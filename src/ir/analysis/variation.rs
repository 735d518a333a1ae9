//! An estimate of how values vary from lane to lane and from iteration to iteration.
//!
//! It only steers choices between equivalent code, so it may err either way. The exact answer needs
//! structured control flow, and [`super::uniformity`] gives it then.

use index_vec::IndexVec;

use crate::ir::{
    BlockId, Cfg, Def, Function, Input, Inst, Loops, Op, Value, ValueData, Width, edges_into,
};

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
    pub fn new(function: &Function, cfg: &Cfg, loops: &Loops) -> Self {
        let of_value = |data: &ValueData| match data.def {
            Def::Input(Input::LocalId(_)) => Variation { by_item: true, ..Variation::default() },
            Def::Input(Input::GroupId(_)) => Variation { by_group: true, ..Variation::default() },
            Def::Input(input) => {
                Variation { scattered: input.varies(&function.signature), ..Variation::default() }
            }
            _ => Variation::default(),
        };
        let mut this = Self(function.values.iter().map(of_value).collect());
        // The stretch with loops is gone through twice, for what comes round them.
        let is_in_loop = |&block: &BlockId| loops.around(block).is_some();
        let start = cfg.order.iter().position(is_in_loop).unwrap_or(0);
        let end = cfg.order.iter().rposition(is_in_loop).map_or(0, |last| last + 1);
        for &block in cfg.order[..end].iter().chain(&cfg.order[start..]) {
            this.visit(function, cfg, loops, block);
        }
        this
    }

    fn visit(&mut self, function: &Function, cfg: &Cfg, loops: &Loops, block: BlockId) {
        let depth = loops.depth(block).min(u8::MAX.into()) as u8;
        for (index, &param) in function.blocks[block].params.iter().enumerate() {
            let above = &function.blocks[cfg.immediate_dominator[block]].terminator;
            let choice = above.condition().filter(|_| !cfg.is_reentered(block));
            let args = edges_into(function, cfg, block).map(|(_, edge)| edge.args[index]);
            self.0[param] = Variation { depth, ..self.of_all(args.chain(choice)) };
        }
        for inst in function.blocks[block].insts.iter().map(|&id| &function.insts[id]) {
            let variation = self.of_results(inst, depth);
            inst.results.iter().for_each(|&result| self.0[result] = variation);
        }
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
            op if op.is_uniform() => Variation { depth, ..Variation::default() },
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
