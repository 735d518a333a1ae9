//! The messages that move whole registers to and from scratch memory.

use crate::{
    backend::{
        mir::{Builder, MemoryEffect, Rewriter, Rule, VOperand, VReg, block_exec},
        select::R0,
    },
    hardware::{
        abi::SCRATCH_BASE,
        isa::{
            Exec, Opcode, REGISTER, Region, Type,
            message::{Access, Message},
        },
    },
};

/// A descriptor's offset has twelve bits. Further registers are reached by moving the base in r0.5.
const REACH: u32 = 1 << 12;
const LARGEST_BLOCK: u32 = 4;

/// Consecutive registers on their way, whatever the mask.
#[derive(Clone, Copy)]
pub struct Transfer {
    pub access: Access,
    pub data: VReg,
    pub count: u32,
    /// The register before the data is free to be a header.
    pub has_lead: bool,
}

fn whole(reg: VReg) -> VOperand {
    VOperand::row(reg, Type::UD, 1)
}

fn as_destination(operand: VOperand) -> VOperand {
    VOperand { region: Region::stride(1), ..operand }
}

impl Rewriter<'_> {
    /// `offset` counts registers from the start of scratch memory.
    pub(super) fn transfer(&mut self, mut rest: Transfer, mut offset: u32) {
        while rest.count > 0 {
            let count = 1 << rest.count.min(LARGEST_BLOCK).ilog2();
            self.transfer_block(Transfer { count, ..rest }, offset);
            rest = Transfer {
                data: rest.data + count as usize,
                count: rest.count - count,
                has_lead: false,
                ..rest
            };
            offset += count;
        }
    }

    fn copy_register(&mut self, rule: Rule, dst: VReg, source: VReg) {
        self.emit(
            rule,
            Opcode::Mov,
            Exec::unmasked(8),
            as_destination(whole(dst)),
            &[whole(source)],
        );
    }

    fn transfer_block(
        &mut self,
        Transfer { access, data, count, has_lead }: Transfer,
        offset: u32,
    ) {
        let (writes, count) = (access == Access::Write, count as u8);
        let rule = if writes { Rule::Spill } else { Rule::Fill };
        let is_joined = writes && !self.target.split_sends;
        let header = if is_joined && has_lead {
            data - 1
        } else if is_joined {
            let header = self.shared_registers(1 + count);
            (0..count.into())
                .for_each(|nth: usize| self.copy_register(rule, header + 1 + nth, data + nth));
            header
        } else if offset >= REACH {
            self.shared_registers(1)
        } else {
            R0
        };
        if header != R0 {
            self.copy_register(rule, header, R0);
        }
        if offset >= REACH {
            let base = whole(header).at_element(5).scalar();
            for (opcode, bits) in
                [(Opcode::And, SCRATCH_BASE), (Opcode::Add, offset / REACH * REACH * REGISTER)]
            {
                let sources = [base, VOperand::imm(bits.into(), Type::UD)];
                self.emit(rule, opcode, Exec::SCALAR, as_destination(base), &sources).merging(true);
            }
        }
        let message = Message::Scratch {
            access,
            registers: count,
            offset: (offset % REACH) as u16,
            per_dword: false,
        };
        let (payload, response): (&[_], _) = match access {
            Access::Read => (&[(header, 1)], Some((data, count))),
            Access::Write if is_joined => (&[(header, 1 + count)], None),
            Access::Write => (&[(header, 1), (data, count)], None),
        };
        let memory = MemoryEffect::Scratch { first: offset as u16, count, writes };
        self.send(rule, block_exec(count), message, true, payload, response).touching(memory);
    }
}
