//! Atomic accesses, for the instructions and for the built-in functions.

use super::{Memory, Pointer};
use crate::{
    frontend::opencl::{builder::Builder, library, types::AddressSpace},
    ir::{AtomicOp, Comparison, Edge, Fence, Op, Space, Terminator, Type, Value, Values, Width},
    support::diagnostic::Result,
};

/// Orders all that a pointer can reach.
pub const BUFFER_FENCE: Fence = Fence { local: true, global: true, image: false, lanes: false };

pub fn fence_if(b: &mut Builder, is_needed: bool) {
    if is_needed {
        b.emit(Op::Fence(BUFFER_FENCE), Type::U32, &[], 0);
    }
}

impl Memory {
    pub fn atomic_load(&mut self, b: &mut Builder, at: Pointer, width: Width) -> Result<Value> {
        let nothing = b.constant(0, width);
        self.atomic(b, (AtomicOp::Or, width.unsigned()), at, &[nothing])
    }

    /// Gives the old value.
    pub fn atomic(
        &mut self,
        b: &mut Builder,
        (op, ty): (AtomicOp, Type),
        at: Pointer,
        operands: &[Value],
    ) -> Result<Value> {
        let width = ty.width();
        if width < Width::Dword || operands.iter().any(|&each| b.function.width(each) != width) {
            return Err(b.error("an atomic's operands must all have 32 bits, or all 64"));
        }
        let is_local =
            at.space == AddressSpace::Local || b.function.as_space(at.tag) == Some(Space::Local);
        if width == Width::Qword && is_local {
            return Err(b.error("the hardware has no 64-bit atomics on local memory"));
        }
        Ok(self.access(b, (Op::Atomic(op), ty), at, operands, 1)[0])
    }

    /// Applies a function of the library in a compare-and-swap loop, and gives the old value.
    pub fn atomic_in_loop(
        &mut self,
        b: &mut Builder,
        (function, ty): (&str, Type),
        at: Pointer,
        operand: Value,
    ) -> Result<Value> {
        let first = self.atomic_load(b, at, ty.width())?;
        let expected = b.pass_to_new_block(&[first])[0];
        let header = b.block;
        let wanted = library::scalar(b, function, ty, &[expected, operand])?;
        let exchange = (AtomicOp::CompareExchange, ty.width().unsigned());
        let old = self.atomic(b, exchange, at, &[expected, wanted])?;
        let is_done = b.binary(Op::Compare(Comparison::Eq), old, expected);
        let done = b.function.add_block();
        let again = Edge { to: header, args: Values::from_slice(&[old]) };
        b.close(Terminator::Branch(is_done, [Edge::to(done), again]));
        b.block = done;
        Ok(old)
    }
}
