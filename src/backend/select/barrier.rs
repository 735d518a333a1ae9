//! Fences, barriers, notifications and the end of a thread.

use super::types::dword;
use super::{
    R0, Selector,
    inputs::{architecture_register, fixed_register},
    operands::Invariant,
};
use crate::{
    backend::mir::{Builder, InstrId, MemoryEffect, Rule, VOperand},
    hardware::{
        isa::{
            Arf, Detail, Exec, GRF_COUNT, Opcode, SyncFn, ThreadControl, Type,
            message::{FencedMemory, Message},
        },
        target::MemoryMessages,
    },
    ir::{Fence, Inst, Op, Space},
};

/// The dwords of n0.
pub const BARRIER_NOTIFICATION: u8 = 0;
pub const HOST_NOTIFICATION: u8 = 1;
pub const FORWARD_NOTIFICATION: u8 = 2;

impl Selector<'_> {
    pub(super) fn fence(&mut self, fence: Fence, is_barrier: bool) {
        let flushes = fence.image && self.target.flushes_sampler;
        let last = self.block().instrs.last().map(|last| last.id);
        if flushes || ((fence.global || fence.image) && (last.is_none() || last != self.last_fence))
        {
            self.memory_fence(FencedMemory::Global, flushes);
        }
        if fence.local {
            self.local_fence();
        }
        if fence.image
            && (self.target.images_in_render_cache || self.target.memory == MemoryMessages::Lsc)
        {
            self.memory_fence(FencedMemory::RenderCache, false);
        }
        if is_barrier {
            self.barrier(Rule::Barrier);
        }
        // Only now have all the threads written.
        if flushes {
            self.send_and_wait(Rule::SamplerFlush, Message::FlushSampler);
        }
        // With no instruction of its own, the fence holds the scheduler through the last access.
        let mut accesses =
            self.block().instrs.iter_mut().filter(|it| it.memory != MemoryEffect::NONE);
        if let Some(last) = accesses.next_back() {
            last.memory = last.memory.and(MemoryEffect::BARRIER);
        }
    }

    /// Before Gen11, local memory serves its messages in order, and needs none.
    pub(super) fn local_fence(&mut self) {
        if self.target.fences_local_memory {
            self.send_and_wait(
                Rule::Fence,
                Message::Fence { memory: FencedMemory::Local, commit: true, flushes: false },
            );
        }
    }

    pub(super) fn memory_fence(&mut self, memory: FencedMemory, flushes: bool) {
        let id = self.send_and_wait(Rule::Fence, Message::Fence { memory, commit: true, flushes });
        self.last_fence = Some(id);
    }

    fn send_and_wait(&mut self, rule: Rule, message: Message) -> InstrId {
        let (exec, reply) = (Exec::unmasked(8), self.shared_registers(1));
        let is_lsc = self.target.memory == MemoryMessages::Lsc && message != Message::FlushSampler;
        self.send(
            rule,
            if is_lsc { Exec::SCALAR } else { exec },
            message,
            true,
            &[(R0, 1)],
            Some((reply, 1)),
        );
        let (nowhere, reply) = (VOperand::null(Type::UD), VOperand::row(reply, Type::UD, 1));
        self.emit(rule, Opcode::Mov, exec, nowhere, &[reply]).touching(MemoryEffect::BARRIER).id
    }

    pub(super) fn barrier(&mut self, rule: Rule) {
        let exec = Exec::unmasked(8);
        let mask = VOperand::imm(self.target.barrier_id_mask.into(), Type::UD);
        let payload = self.invariant(Invariant::BarrierPayload, |selector| {
            let id = selector.r0_dword(2);
            if selector.target.barrier_id_mask != 0 {
                return selector.compute(rule, Opcode::And, exec, Type::UD, &[id, mask]);
            }
            // All the group's threads arrive, and all wait.
            let payload = selector.compute(rule, Opcode::Mov, exec, Type::D, &[dword(0)]);
            let counts = payload.retyped(Type::UB).with_stride(1).plus_bytes(10);
            selector
                .emit(rule, Opcode::Mov, Exec::unmasked(2), counts, &[id.part(Type::UB, 3)])
                .merging(true);
            payload
        });
        if self.target.resets_notification {
            let counter = architecture_register(Arf::NOTIFICATION, BARRIER_NOTIFICATION);
            let reset = self.emit(
                Rule::ResetNotification,
                Opcode::Mov,
                Exec::SCALAR,
                counter,
                &[VOperand::imm(0, Type::UD)],
            );
            reset.touching(MemoryEffect::BARRIER).inst.control.thread = ThreadControl::Switch;
        }
        self.needs.has_barrier = true;
        self.send(
            rule,
            exec,
            Message::Barrier,
            false,
            &[(payload.reg().expect("it was computed"), 1)],
            None,
        );
        self.wait(rule, BARRIER_NOTIFICATION);
        self.areas.in_use = 0;
    }

    pub(super) fn wait(&mut self, rule: Rule, notification: u8) {
        if self.target.has_scoreboard() {
            let function =
                if notification == HOST_NOTIFICATION { SyncFn::Host } else { SyncFn::Barrier };
            self.emit(rule, Opcode::Sync, Exec::SCALAR, VOperand::ABSENT, &[])
                .touching(MemoryEffect::BARRIER)
                .inst
                .detail = Detail::Sync(function);
            return;
        }
        let counter = architecture_register(Arf::NOTIFICATION, notification);
        self.emit(rule, Opcode::Wait, Exec::SCALAR, VOperand::ABSENT, &[counter])
            .touching(MemoryEffect::BARRIER);
    }

    /// Whether the thread could end with such a write still under way.
    fn needs_last_fence(&self, inst: &Inst) -> bool {
        let is_global = self.function.space_of(inst) != Some(Space::Local);
        match inst.op {
            Op::Atomic(_) if self.target.memory == MemoryMessages::Lsc => {
                is_global && inst.results.iter().all(|&old| self.kernel.uses[old] == 0)
            }
            Op::WriteTexel { .. } | Op::MediaStore { .. } => self.target.fences_at_end,
            op => self.target.fences_at_end && op.is_access() && op.has_effect() && is_global,
        }
    }

    pub(super) fn end_thread(&mut self) {
        if self.target.has_scoreboard()
            && self.kernel.insts().any(|inst| self.needs_last_fence(inst))
        {
            self.send_and_wait(
                Rule::LastFence,
                Message::Fence { memory: FencedMemory::Global, commit: true, flushes: false },
            );
        }
        let (exec, last) =
            (Exec::unmasked(8), fixed_register(&mut self.code.registers, GRF_COUNT as u16 - 1));
        let [dst, source] = [last, R0].map(|reg| VOperand::row(reg, Type::UD, 1));
        self.emit(Rule::EndThread, Opcode::Mov, exec, dst, &[source]);
        self.send(Rule::EndThread, exec, Message::EndThread, false, &[(last, 1)], None);
    }
}
