//! Fences, barriers, notifications and the end of a thread.

use super::{Selector, inputs::fixed_register, operands::Invariant};
use crate::{
    backend::mir::{Role, Rule, VOperand},
    hardware::isa::{Arf, Exec, GRF_COUNT, Opcode, Place, Region, Type, message::Message},
    ir::Fence,
};

/// The dwords of n0.
pub const BARRIER_NOTIFICATION: u8 = 0;
pub const HOST_NOTIFICATION: u8 = 1;
pub const FORWARD_NOTIFICATION: u8 = 2;

impl Selector<'_> {
    /// Local memory serves its messages in order, so only the other kinds need a fence.
    pub(super) fn fence(&mut self, fence: Fence, is_barrier: bool) {
        let flushes = fence.image && self.target.flushes_sampler;
        let follows_fence = self.block().instrs.last().is_some_and(|last| last.rule == Rule::Fence);
        if flushes || ((fence.global || fence.image) && !follows_fence) {
            self.send_and_wait(Rule::Fence, Message::Fence { commit: true, flushes });
        }
        if is_barrier {
            self.barrier(Rule::Barrier);
        }
        // Only now have all the threads written.
        if flushes {
            self.send_and_wait(Rule::SamplerFlush, Message::FlushSampler);
        }
    }

    pub(super) fn memory_fence(&mut self) {
        self.send_and_wait(Rule::Fence, Message::Fence { commit: true, flushes: false });
    }

    fn send_and_wait(&mut self, rule: Rule, message: Message) {
        let (exec, reply) = (Exec::unmasked(8), self.shared_registers(1));
        self.send(rule, exec, message, true, &[(self.r0, 1)], Some((reply, 1)));
        self.emit(
            rule,
            Opcode::Mov,
            exec,
            VOperand::null(Type::UD),
            &[VOperand::row(reply, Type::UD, 1)],
        )
        .role = Role::Awaits;
    }

    pub(super) fn barrier(&mut self, rule: Rule) {
        let exec = Exec::unmasked(8);
        let mask = VOperand::imm(self.target.barrier_id_mask.into(), Type::UD);
        let payload = self.invariant(Invariant::BarrierPayload, |selector| {
            let id = selector.r0_dword(2);
            selector.compute(rule, Opcode::And, exec, Type::UD, &[id, mask])
        });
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
        let counter = VOperand::new(
            Place::Arf { reg: Arf::NOTIFICATION, offset: 4 * notification },
            Type::UD,
            Region::SCALAR,
        );
        self.emit(rule, Opcode::Wait, Exec::SCALAR, VOperand::ABSENT, &[counter]);
    }

    pub(super) fn end_thread(&mut self) {
        let (exec, last) =
            (Exec::unmasked(8), fixed_register(&mut self.code.registers, GRF_COUNT as u16 - 1));
        let [dst, source] = [last, self.r0].map(|reg| VOperand::row(reg, Type::UD, 1));
        self.emit(Rule::EndThread, Opcode::Mov, exec, dst, &[source]);
        self.send(Rule::EndThread, exec, Message::EndThread, false, &[(last, 1)], None);
    }
}
