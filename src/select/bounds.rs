//! How large an unsigned dword can be, by a short look at what makes it.

use super::Selector;
use crate::{
    ir::{Def, Input, Op, Type, Value},
    limits::Limit,
};

const DEEPEST: u8 = 4;

impl Selector<'_> {
    pub(super) fn upper_bound(&self, value: Value) -> u64 {
        self.bound_within(value, DEEPEST)
    }

    fn bound_within(&self, value: Value, depth: u8) -> u64 {
        let all = self.function.width(value).mask();
        let inst = match self.function.values[value].def {
            Def::Const(bits) => return bits,
            Def::Input(Input::LaneId) => return (self.lanes - 1).into(),
            Def::Input(Input::SimdWidth) => return self.lanes.into(),
            Def::Input(
                Input::LocalId(_)
                | Input::LocalSize(_)
                | Input::EnqueuedLocalSize(_)
                | Input::ThreadCount
                | Input::ThreadId,
            ) => {
                return Limit::GroupItems.most();
            }
            Def::Result(inst) if depth > 0 => &self.function.insts[inst],
            _ => return all,
        };
        let of = |index: usize| self.bound_within(inst.args[index], depth - 1);
        match (inst.op, inst.ty) {
            (Op::And, _) | (Op::Min, Type::U32) => of(0).min(of(1)),
            (Op::Or | Op::Xor, _) => {
                u64::MAX.checked_shr((of(0) | of(1)).leading_zeros()).unwrap_or(0)
            }
            (Op::Shr, Type::U32 | Type::S32) => {
                of(0) >> self.function.as_constant(inst.args[1]).map_or(0, |count| count % 32)
            }
            // The remainder of a division by zero is undefined.
            (Op::Rem, Type::U32) => of(1).saturating_sub(1),
            _ => all,
        }
    }
}
