//! Loads, stores and atomics.

use super::{
    Selector,
    emit::machine_type,
    message::{Operands, Request},
};
use crate::{
    backend::mir::{Memory, MemoryEffect, Rule},
    hardware::{
        abi::surface,
        isa::{
            Exec, Type,
            message::{Access, AtomicOp, Message},
        },
    },
    ir::{self, Inst, Op, Space, Value},
    support::options::Abi,
};

pub fn untyped(access: Access, surface: u8, exec: Exec, dwords: usize) -> Message {
    Message::Untyped { access, surface, simd: exec.size.max(8), channels: (1 << dwords) - 1 }
}

impl Selector<'_> {
    /// The surface of an access's space, or none where its addresses are absolute.
    pub(super) fn surface_of(&self, inst: &Inst) -> Option<u8> {
        Some(match (self.space_of(inst), self.abi) {
            (Space::Absolute, _) => return None,
            (Space::Buffer(binding), _) => binding,
            (Space::Local, _) => surface::LOCAL,
            (Space::Constant, _) => surface::CONSTANT,
            (Space::Private, Abi::Beignet) => surface::STACK,
            (Space::Private, Abi::Intel) => surface::ABSOLUTE,
        })
    }

    fn space_of(&self, inst: &Inst) -> Space {
        self.function.space_of(inst).expect("lowering makes every space a constant")
    }

    pub(super) fn effect_of(&self, inst: &Inst) -> MemoryEffect {
        let writes = inst.op.has_effect();
        let memories: &[Memory] = match self.space_of(inst) {
            Space::Constant if !writes => &[],
            Space::Constant | Space::Buffer(_) => &[Memory::Global],
            Space::Local => &[Memory::Local],
            Space::Private => &[Memory::Stack],
            Space::Absolute => &[Memory::Global, Memory::Stack],
        };
        let order: &[Memory] = if inst.op.synchronises() { &[Memory::Volatile] } else { &[] };
        MemoryEffect::of(memories, writes).and(MemoryEffect::of(order, true))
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
        let (is_absolute, is_untyped) = (surface.is_none(), bytes == 4 && align >= 4);
        let message = |part: Exec| {
            let simd = part.size.max(8);
            match (surface, is_untyped) {
                (Some(surface), true) => untyped(access, surface, part, count),
                (Some(surface), false) => Message::ByteScattered { access, surface, simd, bytes },
                (None, true) => Message::A64Untyped { access, simd, channels: (1 << count) - 1 },
                (None, false) => {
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
        let request = Request::new(rule, exec, &message, &operands, self.effect_of(inst));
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
            None => Message::A64Atomic { op, bytes: ty.bytes(), returns },
            Some(surface) => Message::UntypedAtomic { op, surface, simd: part.size, returns },
        };
        let operands = self.operands(&inst.args[1..]);
        let guard = inst.guard.map(|guard| self.condition(guard, exec));
        let most_lanes = if surface.is_none() { 8 } else { 16 };
        let results = (usize::from(returns), ty);
        let request = Request::new(Rule::Atomic, exec, &message, &operands, self.effect_of(inst));
        let old = self.request(&Request { most_lanes, results, guard, ..request });
        inst.results
            .iter()
            .zip(old)
            .for_each(|(&result, operand)| _ = self.define(result, operand));
    }
}
