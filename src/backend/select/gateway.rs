//! Collectives whose partial results pass from thread to thread in gateway forward messages.
//!
//! The running total goes once along the threads, which is all that a scan needs. For a reduce the
//! last thread then sends the total round again.

use super::{
    Selector,
    barrier::FORWARD_NOTIFICATION,
    fold::{Operation, Planes},
    inputs::{architecture_register, fixed_register},
    message::Operands,
    types::dword,
};
use crate::{
    backend::mir::{Builder, Condition, Role, Rule, VOperand},
    hardware::{
        abi::PayloadKind,
        isa::{Arf, Cond, Exec, GRF_COUNT, Opcode, PredMode, Type, message::Message},
    },
};

const RULE: Rule = Rule::Gateway;
/// The register that receives messages, in every thread.
const INBOX: u16 = GRF_COUNT as u16 - 2;
/// The dword of a forward message that names the recipient, by the low half of its sr0.0 on top.
const RECIPIENT: u32 = 4;
/// The bits of sr0.0 that give the execution unit and the thread's slot in it.
const THREAD_PLACE: u32 = 0x0f07;
/// The dword that has the destination register in bits 28:21, and the length in bits 10:8.
const DESTINATION: u32 = 5;

impl Selector<'_> {
    pub(super) fn hand_on(
        &mut self,
        operation: &Operation,
        partial: &Planes,
        of_all: bool,
    ) -> Planes {
        let thread = self.launch_value(PayloadKind::ThreadId).retyped(Type::D);
        let threads = self.launch_value(PayloadKind::ThreadNumber).retyped(Type::D);
        let last =
            self.compute(RULE, Opcode::Add, Exec::SCALAR, Type::D, &[threads, dword(u32::MAX)]);
        let following = self.compute(RULE, Opcode::Add, Exec::SCALAR, Type::D, &[thread, dword(1)]);
        let (is_before_last, next) =
            (self.differ(thread, last), self.temporary(Exec::SCALAR, Type::D));
        self.emit(RULE, Opcode::Sel, Exec::SCALAR, next, &[following, dword(0)])
            .when(is_before_last);

        let area = self.publish(RULE, false, |selector, area| {
            let state = [architecture_register(Arf::STATE, 0), dword(THREAD_PLACE)];
            let place = selector.compute(RULE, Opcode::And, Exec::SCALAR, Type::UD, &state);
            let id =
                selector.compute(RULE, Opcode::Shl, Exec::SCALAR, Type::UD, &[place, dword(16)]);
            let address = selector.element_address(RULE, Exec::SCALAR, area, thread, 1);
            selector.local_access(RULE, Exec::SCALAR, address, &[id], 0, None);
        });
        let address = self.element_address(RULE, Exec::SCALAR, area, next, 1);
        let recipient = self.local_access(RULE, Exec::SCALAR, address, &[], 1, None)[0];

        let before = self
            .copy_planes(Rule::Identity, Exec::SCALAR, &operation.identity)
            .map(|plane| self.joined(plane));
        self.unless_equal(thread, dword(0), |selector| selector.receive(&before));
        let total = self.copy_planes(RULE, Exec::SCALAR, &before).map(|plane| self.joined(plane));
        self.combine(RULE, operation.combine, Exec::SCALAR, &total, partial);
        self.unless_equal(thread, last, |selector| {
            selector.forward(recipient, &total);
            if of_all {
                selector.receive(&total);
            }
        });
        if !of_all {
            return before;
        }
        self.unless_equal(next, last, |selector| selector.forward(recipient, &total));
        total
    }

    fn differ(&mut self, a: VOperand, b: VOperand) -> Condition {
        let flag = self.code.registers.add_flag();
        self.emit(RULE, Opcode::Cmp, Exec::SCALAR, VOperand::null(Type::D), &[a, b])
            .setting(Cond::Ne, flag);
        Condition::new(flag, PredMode::Normal)
    }

    fn unless_equal(&mut self, a: VOperand, b: VOperand, body: impl FnOnce(&mut Self)) {
        let condition = self.differ(a, b);
        self.start_if(Some(condition), false);
        body(self);
        self.end_if();
    }

    fn forward(&mut self, recipient: VOperand, value: &Planes) {
        let message = self.header(RULE, 0);
        let dwords = self.split_into_dwords(Exec::SCALAR, value);
        (0..).zip(&dwords).for_each(|(index, &part)| self.set_header(message, index, part));
        self.set_header(message, RECIPIENT, recipient);
        // A length of 2 is one dword, and 3 is two.
        self.set_header(
            message,
            DESTINATION,
            dword(u32::from(INBOX) << 21 | (1 + dwords.len() as u32) << 8),
        );
        let payload = [(message.reg().expect("it was computed"), 1)];
        self.send(
            RULE,
            Exec::unmasked(8),
            Message::Forward { notify: FORWARD_NOTIFICATION },
            false,
            &payload,
            None,
        );
    }

    fn receive(&mut self, into: &Planes) {
        let inbox =
            *self.inbox.get_or_insert_with(|| fixed_register(&mut self.code.registers, INBOX));
        self.wait(RULE, FORWARD_NOTIFICATION);
        if let Some(wait) = self.block().instrs.last_mut() {
            wait.role = Role::Receives(inbox);
        }
        let count = into.0.iter().map(|plane| u32::from(plane.ty.bytes()).div_ceil(4)).sum();
        let dwords: Operands = (0..count)
            .map(|index| VOperand::row(inbox, Type::D, 0).plus_bytes(4 * index))
            .collect();
        let received = self.join_dwords(Exec::SCALAR, &dwords, into);
        self.move_planes(RULE, Exec::SCALAR, into, &received, false);
    }
}
