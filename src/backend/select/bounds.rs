//! How large an unsigned dword can be, by a short look at what makes it.

use super::Selector;
use crate::{
    ir::{Def, Input, Op, Type, Value, ValueData, Width},
    middle::opt::facts::{Facts, smear},
};

const DEEPEST: u8 = 4;

fn up_to(most: u64, width: Width) -> Facts {
    let any = Facts::any(width);
    if most > any.high as u64 {
        any
    } else {
        Facts { bits: smear(most), low: 0, high: most as i64 }
    }
}

impl Selector<'_> {
    pub(super) fn is_below(&self, value: Value, bound: u32) -> bool {
        self.facts(value, DEEPEST).bounds(Type::U32).1 < bound.into()
    }

    fn facts(&self, value: Value, depth: u8) -> Facts {
        let ValueData { def, width } = self.function.values[value];
        let lanes = u64::from(self.lanes);
        match def {
            Def::Const(bits) => Facts::exactly(bits, width),
            // The signature may leave the width open.
            Def::Input(Input::SimdWidth) => Facts::exactly(lanes, width),
            Def::Input(Input::LaneId) => up_to(lanes - 1, width),
            Def::Input(input) => Facts::of_input(input, width, &self.function.signature),
            Def::Result(id) if depth > 0 => {
                let inst = &self.function.insts[id];
                let mut args = [Facts::any(width); 3];
                if !inst.op.is_pure() || !inst.ty.is_integer() || inst.ty.width() != width {
                    return args[0];
                }
                args.iter_mut()
                    .zip(&inst.args)
                    .for_each(|(facts, &arg)| *facts = self.facts(arg, depth - 1));
                let most = |facts: Facts| facts.bounds(Type::U32).1 as u64;
                match (inst.op, inst.ty) {
                    (Op::Min, Type::U32) => up_to(most(args[0]).min(most(args[1])), width),
                    // The remainder of a division by zero is undefined.
                    (Op::Rem, Type::U32) => up_to(most(args[1]).saturating_sub(1), width),
                    (op, ty) => Facts::of_result(op, ty, args),
                }
            }
            _ => Facts::any(width),
        }
    }
}
