//! LLVM's atomic instructions, and the steps that OpenCL's atomics share with them.

use super::{Pointer, Translator};
use crate::{
    frontend::llvm::syntax::{Opcode, Operand, Operation, Reading, Shape, TypeId, Types, Update},
    hardware::abi::surface,
    ir::{AtomicOp, Comparison, Edge, Fence, Op, Terminator, Type, Value, Values, Width},
    support::diagnostic::Result,
};

/// Orders all that a pointer can reach.
pub const BUFFER_FENCE: Fence = Fence { local: true, global: true, image: false };

impl Translator<'_> {
    pub(super) fn atomic_instruction(&mut self, operation: &Operation<'_>) -> Result<Values> {
        let pointer = self.pointer(&operation.operands[0])?;
        let ty = operation.operands.get(1).map_or(operation.ty, |operand| operand.ty);
        let is_pointer = self.types.space(ty).is_some();
        let number = self.atomic_type(ty)?;
        let operands = operation.operands[1..].iter().map(|operand| self.atomic_operand(operand));
        let operands: Values = operands.collect::<Result<_>>()?;
        let (Opcode::AtomicLoad(order) | Opcode::Atomic(_, order)) = operation.opcode else {
            unreachable!("only atomic instructions come here")
        };
        self.fence_if(order.releases);
        let old = match operation.opcode {
            Opcode::Atomic(Update::Native(op, reading), _) => {
                let width = number.width();
                let ty = if reading == Reading::Signed { width.signed() } else { width.unsigned() };
                self.update(op, ty, pointer, &operands)?
            }
            Opcode::Atomic(Update::Computed(function), _) => {
                self.update_in_loop(function, number, pointer, operands[0])?
            }
            _ => self.atomic_load(pointer, number.width())?,
        };
        self.fence_if(order.acquires);
        let mut leaves =
            if is_pointer { self.decode(old).leaves() } else { Values::from_slice(&[old]) };
        if self.types.member(operation.ty, 1).is_some_and(|second| second.ty == Types::BOOL) {
            leaves.push(self.builder.binary(Op::Compare(Comparison::Eq), old, operands[0]));
        }
        Ok(leaves)
    }

    fn atomic_type(&self, ty: TypeId) -> Result<Type> {
        match self.types[ty].shape {
            Shape::Pointer(_) => Some(self.pointer_width().unsigned()),
            Shape::Vector(..) => None,
            _ => self.lane_type(ty, false),
        }
        .ok_or_else(|| self.builder.error("an atomic must be on a number or a pointer"))
    }

    fn atomic_operand(&mut self, operand: &Operand<'_>) -> Result<Value> {
        if self.types.space(operand.ty).is_none() {
            return Ok(self.value(operand)?[0]);
        }
        let pointer = self.pointer(operand)?;
        Ok(self.encode(pointer))
    }

    pub fn fence_if(&mut self, is_needed: bool) {
        if is_needed {
            self.builder.emit(Op::Fence(BUFFER_FENCE), Type::U32, &[], 0);
        }
    }

    pub fn atomic_load(&mut self, pointer: Pointer, width: Width) -> Result<Value> {
        let nothing = self.builder.constant(0, width);
        self.update(AtomicOp::Or, width.unsigned(), pointer, &[nothing])
    }

    pub fn update(
        &mut self,
        op: AtomicOp,
        ty: Type,
        pointer: Pointer,
        operands: &[Value],
    ) -> Result<Value> {
        let width = ty.width();
        if width < Width::Dword
            || operands.iter().any(|&each| self.builder.function.width(each) != width)
        {
            return Err(self
                .builder
                .error("an atomic's operands must all have 32 bits, or all 64"));
        }
        if width == Width::Qword
            && self.builder.known(pointer.surface) == Some(surface::LOCAL.into())
        {
            return Err(self.builder.error("the hardware has no 64-bit atomics on local memory"));
        }
        Ok(self.access(Op::Atomic(op), ty, pointer, operands, 1)[0])
    }

    /// Tries until no other item has changed the memory between the read and the exchange.
    pub fn update_in_loop(
        &mut self,
        function: &str,
        ty: Type,
        pointer: Pointer,
        operand: Value,
    ) -> Result<Value> {
        let first = self.atomic_load(pointer, ty.width())?;
        let expected = self.builder.pass_to_new_block(&[first])[0];
        let header = self.builder.block;
        let wanted = self.computed(function, ty, expected, operand)?;
        let old = self.update(
            AtomicOp::CompareExchange,
            ty.width().unsigned(),
            pointer,
            &[expected, wanted],
        )?;
        let is_done = self.builder.binary(Op::Compare(Comparison::Eq), old, expected);
        let done = self.builder.function.add_block();
        let again = Edge { to: header, args: Values::from_slice(&[old]) };
        self.builder.close(Terminator::Branch(is_done, [Edge::to(done), again]));
        self.builder.block = done;
        Ok(old)
    }
}
