//! Loads, stores and atomics.

use super::operands::immediate;
use super::types::dword;
use super::{
    Selector,
    message::{Operands, Request},
    types::machine_type,
};
use crate::{
    backend::mir::{Builder, Condition, Memory, MemoryEffect, Rule, VOperand},
    hardware::{
        abi::surface,
        isa::{
            Cond, Exec, Opcode, Place, PredMode, Type,
            message::{Access, AtomicOp, Lsc, LscOp, Message},
        },
        target::{MemoryMessages, Target},
    },
    ir::{self, BLOCK_DWORDS, Inst, MESSAGE_DWORDS, Op, Space, Value},
    support::options::Abi,
};

/// An access of each lane, whatever message the target has for it.
#[derive(Clone, Copy)]
pub struct Scattered {
    pub access: Access,
    /// With none, the addresses are absolute.
    pub surface: Option<u8>,
    pub bytes: u8,
    pub count: usize,
    pub is_aligned_dwords: bool,
}

impl Scattered {
    pub fn message(self, part: Exec, target: Target) -> Message {
        let (Self { access, surface, bytes, .. }, simd, channels) =
            (self, part.size.max(8), (1 << self.count) - 1);
        match (target.memory, surface, self.is_aligned_dwords) {
            (MemoryMessages::Lsc, ..) => Message::Lsc(Lsc {
                op: LscOp::Move(access),
                surface,
                bytes,
                elements: channels.into(),
                transposed: false,
            }),
            (MemoryMessages::DataPort, Some(surface), true) => {
                Message::Untyped { access, surface, simd, channels }
            }
            (MemoryMessages::DataPort, Some(surface), false) => {
                Message::ByteScattered { access, surface, simd, bytes }
            }
            (MemoryMessages::DataPort, None, true) => {
                Message::A64Untyped { access, simd, channels }
            }
            (MemoryMessages::DataPort, None, false) => {
                Message::A64Scattered { access, simd, element_bytes: 1, count: bytes }
            }
        }
    }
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

    /// The same, with each pair of dwords side by side as a qword.
    fn joined_operands(&mut self, exec: Exec, values: &[Value]) -> Operands {
        let join = |&value: &Value| match self.pairs.get(&value).copied() {
            Some(pair) => self.pack(Rule::Pack, exec, &pair.map(|half| half.retyped(Type::UD))),
            None => self.operands(&[value])[0],
        };
        values.iter().map(join).collect()
    }

    /// Whether the thread may run this block with no lane on.
    pub(super) fn may_be_idle(&mut self) -> bool {
        self.target.fused_threads && self.block().divergent
    }

    /// A guard for an unmasked message, which fails where no lane is on.
    fn in_any_lane(&mut self, value: Value) -> Condition {
        let (flag, same) = (self.code.registers.add_flag(), self.r0_dword(1));
        self.emit(
            Rule::AnyLane,
            Opcode::Cmp,
            Exec::unmasked(self.lanes),
            VOperand::null(Type::UD),
            &[same, same],
        )
        .setting(Cond::Ne, flag);
        self.test(value, false, self.varying(), flag);
        Condition::new(flag, PredMode::Any(self.lanes))
    }

    pub(super) fn access(&mut self, inst: &Inst, access: ir::Access) {
        let count = inst.results.len();
        // Lowering may have taken an address for uniform that is not, or a block may have lost elements since.
        let block =
            BLOCK_DWORDS.into_iter().find(|&it| it <= count && self.is_uniform(inst.results[0]));
        block.inspect(|&count| self.uniform_block(inst, count));
        (block.unwrap_or(0)..count.max(1))
            .step_by(MESSAGE_DWORDS)
            .for_each(|first| self.scatter(inst, access, first));
    }

    /// One message, for the elements from `first` on.
    fn scatter(&mut self, inst: &Inst, ir::Access { align, .. }: ir::Access, first: usize) {
        let (surface, bytes) = (self.surface_of(inst), inst.ty.width().bytes() as u8);
        let values = &inst.results[first..inst.results.len().min(first + MESSAGE_DWORDS)];
        let (access, count, uniform) = match inst.op {
            Op::Load(_) => (Access::Read, values.len(), self.is_uniform(values[0])),
            _ => (
                Access::Write,
                inst.args.len() - 2,
                inst.uses().all(|value| self.is_uniform(value)),
            ),
        };
        let (is_absolute, is_untyped) = (surface.is_none(), bytes == 4 && align >= 4);
        let (wanted, target) = (
            Scattered { access, surface, bytes, count, is_aligned_dwords: is_untyped },
            self.target,
        );
        let message = |part| wanted.message(part, target);
        let rule = match (uniform, is_absolute, is_untyped) {
            (true, ..) => Rule::UniformAccess,
            _ if target.memory == MemoryMessages::Lsc => Rule::Lsc,
            (_, true, _) => Rule::Absolute,
            (_, _, true) => Rule::Untyped,
            _ => Rule::ByteScattered,
        };
        let exec = if uniform { Exec::SCALAR } else { self.varying() };
        let mut operands = self.joined_operands(exec, &inst.args[1..]);
        if first > 0 {
            let (start, distance) = (operands[0], 4 * first as u32);
            operands[0] = match start.place {
                Place::Imm(address) => immediate(address.wrapping_add(distance.into()), start.ty),
                _ => self.compute(
                    Rule::Direct,
                    Opcode::Add,
                    exec,
                    start.ty,
                    &[start, dword(distance)],
                ),
            };
        }
        let guard = inst.guard.filter(|&guard| !uniform || self.is_uniform(guard));
        let guard = guard.map(|guard| match uniform && self.may_be_idle() {
            true => self.in_any_lane(guard),
            false => self.condition(guard, exec),
        });
        let most_lanes = if is_absolute { self.target.absolute_lanes } else { 16 };
        let results = (values.len(), Type::D);
        let request = Request::new(rule, exec, &message, &operands, self.effect_of(inst));
        let loaded = self.request(&Request { most_lanes, results, guard, ..request });
        for (&result, operand) in values.iter().zip(loaded) {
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
        let is_lsc = self.target.memory == MemoryMessages::Lsc;
        let message = |part: Exec| match surface {
            _ if is_lsc => Message::Lsc(Lsc {
                op: LscOp::Atomic { op, returns },
                surface,
                bytes: ty.bytes(),
                elements: 1,
                transposed: false,
            }),
            None => Message::A64Atomic { op, bytes: ty.bytes(), returns },
            Some(surface) => Message::UntypedAtomic { op, surface, simd: part.size, returns },
        };
        let operands = self.joined_operands(exec, &inst.args[1..]);
        let guard = inst.guard.map(|guard| self.condition(guard, exec));
        let most_lanes = if surface.is_none() && !is_lsc { 8 } else { 16 };
        let results = (usize::from(returns), ty);
        let request = Request::new(Rule::Atomic, exec, &message, &operands, self.effect_of(inst));
        let old = self.request(&Request { most_lanes, results, guard, ..request });
        inst.results
            .iter()
            .zip(old)
            .for_each(|(&result, operand)| _ = self.define(result, operand));
    }
}
