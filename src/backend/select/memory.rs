//! Loads, stores and atomics.

use super::{
    Selector,
    emit::machine_type,
    message::{Operands, Request},
};
use crate::{
    backend::mir::Rule,
    hardware::{
        abi::surface,
        isa::{
            Exec, Type,
            message::{Access, AtomicOp, Message},
        },
    },
    ir::{self, Inst, Op, Value},
};

pub fn untyped(access: Access, surface: u8, exec: Exec, dwords: usize) -> Message {
    Message::Untyped { access, surface, simd: exec.size.max(8), channels: (1 << dwords) - 1 }
}

impl Selector<'_> {
    pub(super) fn surface_of(&self, inst: &Inst) -> u8 {
        self.function.as_constant(inst.args[0]).expect("lowering makes every surface a constant")
            as u8
    }

    pub(super) fn operands(&mut self, values: &[Value]) -> Operands {
        let typed =
            |&value: &Value| self.plain(value, machine_type(self.function.width(value).unsigned()));
        values.iter().map(typed).collect()
    }

    pub(super) fn access(&mut self, inst: &Inst, ir::Access { align, .. }: ir::Access) {
        let (surface, bytes) = (self.surface_of(inst), inst.ty.width().bytes() as u8);
        let (access, count, uniform) = match inst.op {
            Op::Load(_) => (Access::Read, inst.results.len(), self.is_uniform(inst.results[0])),
            _ => (
                Access::Write,
                inst.args.len() - 2,
                inst.uses().all(|value| self.is_uniform(value)),
            ),
        };
        let (is_absolute, is_untyped) = (surface == surface::ABSOLUTE, bytes == 4 && align >= 4);
        let message = |part: Exec| {
            let simd = part.size.max(8);
            match (is_absolute, is_untyped) {
                (false, true) => untyped(access, surface, part, count),
                (false, false) => Message::ByteScattered { access, surface, simd, bytes },
                (true, true) => Message::A64Untyped { access, simd, channels: (1 << count) - 1 },
                (true, false) => {
                    Message::A64Scattered { access, simd, element_bytes: 1, count: bytes }
                }
            }
        };
        let rule = match (uniform, is_absolute, is_untyped) {
            (true, ..) => Rule::UniformAccess,
            (_, true, _) => Rule::Absolute,
            (_, _, true) => Rule::Untyped,
            _ => Rule::ByteScattered,
        };
        let exec = if uniform { Exec::SCALAR } else { self.varying() };
        let operands = self.operands(&inst.args[1..]);
        let guard = inst
            .guard
            .filter(|&guard| !uniform || self.is_uniform(guard))
            .map(|guard| self.condition(guard, exec));
        let most_lanes = if is_absolute { self.target.absolute_lanes } else { 16 };
        let results = (inst.results.len(), Type::D);
        let request = Request::new(rule, exec, &message, &operands);
        let loaded = self.request(&Request { most_lanes, results, guard, ..request });
        for (&result, operand) in inst.results.iter().zip(loaded) {
            // The rest of a byte's dword is undefined.
            self.define(result, operand.retyped(machine_type(inst.ty)));
        }
    }

    pub(super) fn atomic(&mut self, inst: &Inst, op: ir::AtomicOp) {
        let op = match (op, inst.ty.is_signed()) {
            (ir::AtomicOp::Inc, _) => AtomicOp::Inc,
            (ir::AtomicOp::Dec, _) => AtomicOp::Dec,
            (ir::AtomicOp::Add, _) => AtomicOp::Add,
            (ir::AtomicOp::Sub, _) => AtomicOp::Sub,
            (ir::AtomicOp::And, _) => AtomicOp::And,
            (ir::AtomicOp::Or, _) => AtomicOp::Or,
            (ir::AtomicOp::Xor, _) => AtomicOp::Xor,
            (ir::AtomicOp::Min, true) => AtomicOp::SignedMin,
            (ir::AtomicOp::Min, false) => AtomicOp::UnsignedMin,
            (ir::AtomicOp::Max, true) => AtomicOp::SignedMax,
            (ir::AtomicOp::Max, false) => AtomicOp::UnsignedMax,
            (ir::AtomicOp::Exchange, _) => AtomicOp::Exchange,
            (ir::AtomicOp::CompareExchange, _) => AtomicOp::CompareExchange,
        };
        let (surface, ty, exec) =
            (self.surface_of(inst), machine_type(inst.ty.width().signed()), self.varying());
        let returns = inst.results.first().is_some_and(|&old| self.kernel.uses[old] > 0);
        let message = |part: Exec| match surface {
            surface::ABSOLUTE => Message::A64Atomic { op, bytes: ty.bytes(), returns },
            _ => Message::UntypedAtomic { op, surface, simd: part.size, returns },
        };
        let operands = self.operands(&inst.args[1..]);
        let guard = inst.guard.map(|guard| self.condition(guard, exec));
        let most_lanes = if surface == surface::ABSOLUTE { 8 } else { 16 };
        let results = (usize::from(returns), ty);
        let request = Request::new(Rule::Atomic, exec, &message, &operands);
        let old = self.request(&Request { most_lanes, results, guard, ..request });
        inst.results
            .iter()
            .zip(old)
            .for_each(|(&result, operand)| _ = self.define(result, operand));
    }
}
