//! OpenCL 1.2's atomics, those of 2.0, and LLVM's own.

use super::{Call, Outcome};
use crate::{
    diagnostic::Result,
    frontend::llvm::{
        syntax::{MemoryOrder, Opcode, Operand, Operation, Reading, Shape, TypeId, Types, Update},
        translate::{Pointer, Translator},
    },
    ir::{AtomicOp, Comparison, Edge, Fence, Op, Terminator, Type, Value, Values, Width, surface},
};

/// `memory_order_relaxed`
const RELAXED: u64 = 0;

fn named_operation(name: &str) -> Option<AtomicOp> {
    Some(match name {
        "inc" => AtomicOp::Inc,
        "dec" => AtomicOp::Dec,
        "add" => AtomicOp::Add,
        "sub" => AtomicOp::Sub,
        "and" => AtomicOp::And,
        "or" => AtomicOp::Or,
        "xor" => AtomicOp::Xor,
        "min" => AtomicOp::Min,
        "max" => AtomicOp::Max,
        "xchg" | "exchange" | "store" => AtomicOp::Exchange,
        "cmpxchg" => AtomicOp::CompareExchange,
        _ => return None,
    })
}

impl Translator<'_> {
    pub(super) fn atomic(&mut self, call: &Call<'_>) -> Outcome {
        let Some(("atom" | "atomic", name)) = call.name.split_once('_') else { return Ok(None) };
        let (is_explicit, name) = (name.ends_with("_explicit"), name.trim_end_matches("_explicit"));
        let op = named_operation(name.trim_start_matches("fetch_"));
        let operands = match (name, op) {
            (_, Some(op)) => op.operands(),
            ("load" | "flag_test_and_set" | "flag_clear", _) => 0,
            ("init", _) => 1,
            ("compare_exchange_strong" | "compare_exchange_weak", _) => 2,
            _ => return Ok(None),
        };
        let pointer = self.pointer_operand(call, 0)?;
        let is_old =
            op.is_some() && !name.starts_with("fetch_") && !matches!(name, "exchange" | "store");
        let mut is_ordered = !is_old && name != "init";
        if is_explicit {
            let orders =
                operands + 1..call.operands.len().min(operands + 2 + usize::from(operands == 2));
            is_ordered = false;
            for index in orders {
                let order = self.dword_operand(call, index)?;
                is_ordered |= self.builder.known(order) != Some(RELAXED);
            }
        }
        let order = MemoryOrder {
            acquires: is_ordered && !matches!(name, "store" | "flag_clear"),
            releases: is_ordered && name != "load",
        };
        self.fence_if(order.releases);
        let old = self.atomic_builtin(call, name, op, pointer)?;
        self.fence_if(order.acquires);
        Ok(Some(Values::from_slice(&[old])))
    }

    fn atomic_builtin(
        &mut self,
        call: &Call<'_>,
        name: &str,
        op: Option<AtomicOp>,
        pointer: Pointer,
    ) -> Result<Value> {
        let signed = call.parameters.first().is_some_and(|pointee| pointee.is_signed);
        if name.starts_with("flag_") {
            let flag = self.builder.dword((name != "flag_clear").into());
            let old = self.update(AtomicOp::Exchange, Type::U32, pointer, &[flag])?;
            return Ok(self.builder.with_constant(Op::Compare(Comparison::Ne), old, 0));
        }
        if name == "load" || matches!(op, Some(AtomicOp::Inc | AtomicOp::Dec)) {
            let ty = self.result_width(call)?.unsigned();
            return match op {
                Some(op) => self.update(op, ty, pointer, &[]),
                None => self.atomic_load(pointer, ty.width()),
            };
        }
        let takes_two = op.map_or(name != "init", |op| op.operands() == 2);
        let last = self.number_operand(call, 1 + usize::from(takes_two))?;
        let (value, width) = (last.lane(0), last.ty.width());
        let ty = if signed { width.signed() } else { width.unsigned() };
        match op {
            Some(AtomicOp::CompareExchange) => {
                let expected = self.number_operand(call, 1)?.lane(0);
                self.update(AtomicOp::CompareExchange, ty, pointer, &[expected, value])
            }
            Some(op) if last.ty.is_float() && op != AtomicOp::Exchange => {
                let function = name.trim_start_matches("fetch_").replace("sub", "subtract");
                self.update_in_loop(&function, last.ty, pointer, value)
            }
            Some(op) => self.update(op, ty, pointer, &[value]),
            None if name == "init" => {
                self.store_row(pointer, &[value], width.bytes()).map(|()| value)
            }
            None => {
                let place = self.pointer_operand(call, 1)?;
                let expected = self.load_row(place, 1, width, width.bytes())?[0];
                let old =
                    self.update(AtomicOp::CompareExchange, ty, pointer, &[expected, value])?;
                self.store_row(place, &[old], width.bytes())?;
                Ok(self.builder.binary(Op::Compare(Comparison::Eq), old, expected))
            }
        }
    }

    pub fn atomic_instruction(&mut self, operation: &Operation<'_>) -> Result<Values> {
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

    fn fence_if(&mut self, is_needed: bool) {
        if is_needed {
            let fence = Fence { local: true, global: true, image: false };
            self.builder.emit(Op::Fence(fence), Type::U32, &[], 0);
        }
    }

    fn atomic_load(&mut self, pointer: Pointer, width: Width) -> Result<Value> {
        let nothing = self.builder.constant(0, width);
        self.update(AtomicOp::Or, width.unsigned(), pointer, &[nothing])
    }

    fn update(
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
        self.expose(pointer.surface);
        let mut args = pointer.leaves();
        args.extend_from_slice(operands);
        Ok(self.builder.emit(Op::Atomic(op), ty, &args, 1)[0])
    }

    /// Tries until no other item has changed the memory between the read and the exchange.
    fn update_in_loop(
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
