//! Pointer provenance: which of some base values an integer is an offset from.
//!
//! ```text
//! p = add a, i          p is based on a
//! q = select c, p, b    q may be based on several
//! d = sub p, a          d is a plain number again
//! ```

use index_vec::{IndexVec, index_vec};

use crate::ir::{Cfg, Def, Function, Input, Inst, Op, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    /// The value is undefined, or the walk has yet to reach it.
    Unknown,
    None,
    One(u32),
    Several,
}

impl Base {
    /// Of a value that may be either.
    fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unknown, base) | (base, Self::Unknown) => base,
            _ if self == other => self,
            _ => Self::Several,
        }
    }

    pub fn is_based(self) -> bool {
        matches!(self, Self::One(_) | Self::Several)
    }
}

/// The base of each value. `root` numbers the inputs that are bases.
pub fn bases(
    function: &Function,
    cfg: &Cfg,
    root: &dyn Fn(Input) -> Option<u32>,
) -> IndexVec<Value, Base> {
    let mut bases = index_vec![Base::Unknown; function.values.len()];
    for (value, data) in function.values.iter_enumerated() {
        match data.def {
            Def::Input(input) => bases[value] = root(input).map_or(Base::None, Base::One),
            Def::Const(_) => bases[value] = Base::None,
            Def::Undefined | Def::Param(_) | Def::Result(_) => {}
        }
    }
    // Once a based value has gone through memory or another lane, anything may be it.
    let (mut opaque, mut has_changed) = (Base::None, true);
    while std::mem::take(&mut has_changed) {
        for &block in &cfg.order {
            let mut raise = |bases: &mut IndexVec<Value, Base>, value: Value, base: Base| {
                let joined = bases[value].join(base);
                has_changed |= std::mem::replace(&mut bases[value], joined) != joined;
            };
            let before = opaque;
            for inst in function.insts_of(block) {
                let data = &inst.args[if inst.op.is_access() { 2 } else { 0 }..];
                if !inst.op.is_pure() && data.iter().any(|&arg| bases[arg].is_based()) {
                    opaque = Base::Several;
                }
                let base = if inst.op.is_pure() { derived(function, inst, &bases) } else { opaque };
                inst.results.iter().for_each(|&result| raise(&mut bases, result, base));
            }
            for edge in function.blocks[block].terminator.edges() {
                for (&param, &arg) in function.blocks[edge.to].params.iter().zip(&edge.args) {
                    let base = bases[arg];
                    raise(&mut bases, param, base);
                }
            }
            has_changed |= opaque != before;
        }
    }
    bases
}

fn derived(function: &Function, inst: &Inst, bases: &IndexVec<Value, Base>) -> Base {
    let base = |index: usize| bases[inst.args[index]];
    let is_alignment =
        || function.as_constant(inst.args[1]).is_some_and(|mask| mask >> 31 & 1 == 1);
    match inst.op {
        Op::Compare(_) => Base::None,
        Op::Select => base(1).join(base(2)),
        Op::Copy | Op::Extract(0) | Op::Convert { .. } => base(0),
        Op::Add | Op::Sub | Op::Or | Op::Concat if inst.args.len() == 2 && !base(1).is_based() => {
            base(0)
        }
        Op::Add | Op::Or if !base(0).is_based() => base(1),
        Op::Sub if matches!(base(0), Base::One(_)) && base(0) == base(1) => Base::None,
        Op::And if is_alignment() => base(0),
        _ if inst.args.iter().any(|&arg| bases[arg].is_based()) => Base::Several,
        _ => Base::None,
    }
}
