//! The messages that move whole registers to and from scratch memory.

use smallvec::SmallVec;

use crate::{
    backend::{
        mir::{Layout, Registers, VInst, VOperand, VReg},
        select,
    },
    hardware::{
        isa::{
            Exec, GRF_BYTES, Opcode, Region, Type,
            message::{Access, Message},
        },
        target::Target,
    },
};

/// A descriptor's offset has twelve bits. Further registers are reached by moving the base in r0.5.
const REACH: u32 = 1 << 12;
const BASE: u32 = 5;
const BASE_BITS: u32 = !0x3ff;
const LARGEST_BLOCK: u32 = 4;

pub struct Scratch<'a> {
    pub target: Target,
    pub r0: VReg,
    pub registers: &'a mut Registers,
}

/// Instructions, each with whether it merges into its destination.
pub type Code = SmallVec<[(VInst, bool); 2]>;

fn copy_register(dst: VReg, source: VReg) -> (VInst, bool) {
    let dst = VOperand { region: Region::stride(1), ..VOperand::row(dst, Type::UD, 1) };
    (VInst::new(Opcode::Mov, Exec::unmasked(8), dst, &[VOperand::row(source, Type::UD, 1)]), false)
}

impl Scratch<'_> {
    fn new_registers(&mut self, count: u32) -> VReg {
        self.registers.add(count * GRF_BYTES as u32, Layout::Shared)
    }

    /// Registers to stand in for spilled ones. Without split sends, a header must fit before them.
    pub fn temporary(&mut self, count: u32) -> VReg {
        let lead = u32::from(!self.target.split_sends);
        self.new_registers(lead + count) + lead as usize
    }

    /// Moves `count` registers, whatever the mask, at `offset` registers into scratch memory.
    pub fn transfer(&mut self, access: Access, first: VReg, count: u32, offset: u32) -> Code {
        let mut code = Code::new();
        let mut done = 0;
        while done < count {
            let size = 1 << (count - done).min(LARGEST_BLOCK).ilog2();
            self.block(&mut code, access, first + done as usize, size, offset + done);
            done += size;
        }
        code
    }

    fn block(&mut self, code: &mut Code, access: Access, data: VReg, count: u32, offset: u32) {
        let is_joined = access == Access::Write && !self.target.split_sends;
        let header = if is_joined && data == self.registers.run(data).first + 1 {
            data - 1
        } else if is_joined {
            let header = self.new_registers(1 + count);
            code.extend(
                (0..count as usize).map(|index| copy_register(header + 1 + index, data + index)),
            );
            header
        } else if offset >= REACH {
            self.new_registers(1)
        } else {
            self.r0
        };
        if header != self.r0 {
            code.push(copy_register(header, self.r0));
        }
        if offset >= REACH {
            let base = VOperand::row(header, Type::UD, 0).plus_bytes(4 * BASE);
            let dst = VOperand { region: Region::stride(1), ..base };
            for (opcode, bits) in
                [(Opcode::And, BASE_BITS), (Opcode::Add, offset / REACH * REACH * GRF_BYTES as u32)]
            {
                code.push((
                    VInst::new(
                        opcode,
                        Exec::SCALAR,
                        dst,
                        &[base, VOperand::imm(bits.into(), Type::UD)],
                    ),
                    true,
                ));
            }
        }
        let count = count as u8;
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
        code.push((
            select::send(self.target, select::block_exec(count), message, true, payload, response),
            false,
        ));
    }
}
