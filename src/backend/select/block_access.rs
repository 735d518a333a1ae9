//! A sub-group's reads and writes of consecutive bytes, in a buffer or in an image.

use super::{
    Selector,
    types::{dword, machine_type},
};
use crate::{
    backend::mir::{Builder, Memory, MemoryEffect, Rule, VOperand, block_exec, parts},
    hardware::{
        isa::{
            Exec, GRF_BYTES, OWORD, Opcode, REGISTER, Type,
            message::{Access, BlockSize, Cache, Lsc, LscOp, Message},
        },
        target::MemoryMessages,
    },
    ir::{Inst, Op, Value},
    support::diagnostic::{Diagnostic, Result},
};

/// The dword of an oword block's header that holds the offset.
const OFFSET: u32 = 2;
/// The most rows of a media block, each a register at most, in one message.
const ROWS: usize = 8;

impl Selector<'_> {
    /// Sends a header, and for a write the `registers` after it. A read's reply is as long.
    fn send_block(
        &mut self,
        message: Message,
        memory: MemoryEffect,
        header: VOperand,
        registers: u8,
    ) -> VOperand {
        let first = header.reg().expect("a header is in a register");
        let reply =
            (!message.writes_memory()).then(|| (self.shared_registers(registers), registers));
        let payload = [(first, 1 + if reply.is_some() { 0 } else { registers })];
        self.send(Rule::Block, block_exec(registers), message, true, &payload, reply)
            .touching(memory);
        VOperand::row(reply.map_or(first + 1, |span| span.0), Type::UD, 1)
    }

    /// Loads the first `count` dwords from a uniform address, which then share registers.
    pub(super) fn uniform_block(&mut self, inst: &Inst, count: usize) {
        let (surface, access) = (self.surface_of(inst), Access::Read);
        let address = self
            .register(inst.args[1], if surface.is_none() { Type::UQ } else { Type::UD })
            .scalar();
        let registers = (4 * count / GRF_BYTES) as u8;
        let has_header = self.target.memory != MemoryMessages::Lsc;
        let (message, payload, exec) = if has_header {
            let size = *BlockSize::ALL
                .iter()
                .find(|it| usize::from(it.bytes()) == 4 * count)
                .expect("it is a block's size");
            let header = self.header(Rule::Header, 0);
            self.set_header(header, if surface.is_some() { OFFSET } else { 0 }, address);
            let message =
                surface.map_or(Message::A64Block { access, size, aligned: false }, |surface| {
                    Message::OwordBlock {
                        access,
                        cache: Cache::Data,
                        surface,
                        size,
                        aligned: false,
                    }
                });
            (message, header, block_exec(registers))
        } else {
            let payload = VOperand::row(self.shared_registers(1), Type::UD, 0);
            self.emit(Rule::Payload, Opcode::Mov, Exec::SCALAR, payload, &[address]);
            let block = Lsc {
                op: LscOp::Move(access),
                surface,
                bytes: 4,
                elements: (1 << count) - 1,
                transposed: true,
            };
            (Message::Lsc(block), payload, Exec::SCALAR)
        };
        let (payload, reply) =
            (payload.reg().expect("it is in a register"), self.shared_registers(registers));
        let memory = self.effect_of(inst);
        self.send(
            Rule::UniformBlock,
            exec,
            message,
            has_header,
            &[(payload, 1)],
            Some((reply, registers)),
        )
        .touching(memory);
        for (index, &result) in (0..).zip(&inst.results[..count]) {
            self.define(result, VOperand::row(reply, Type::D, 0).plus_bytes(4 * index));
        }
    }

    /// Only a move from bytes can write packed bytes, and no immediate is a byte.
    fn stored(&mut self, value: Value, ty: Type) -> VOperand {
        if ty.bytes() == 1 { self.register(value, ty).retyped(ty) } else { self.plain(value, ty) }
    }

    pub(super) fn block_access(&mut self, inst: &Inst) -> Result<()> {
        let (surface, ty) = (self.surface_of(inst), machine_type(inst.ty.width().unsigned()));
        let (access, mut values) = if inst.op == Op::BlockLoad {
            (Access::Read, &inst.results[..])
        } else {
            (Access::Write, &inst.args[2..])
        };
        let address_type = if surface.is_none() { Type::UQ } else { Type::UD };
        let start = self.register(inst.args[1], address_type).scalar();
        let row = u32::from(self.lanes) * u32::from(ty.bytes());
        if !(row * values.len() as u32).is_multiple_of(OWORD) {
            let message = "a block message moves a multiple of 16 bytes, so at SIMD8 it needs an even number of byte values";
            return Err(Diagnostic::error(inst.origin.span, message));
        }
        let mut done = 0;
        while !values.is_empty() {
            let fits = |size: &&BlockSize| {
                u32::from(size.bytes()) <= row * values.len() as u32
                    && **size != BlockSize::HighOword
            };
            let size = *BlockSize::ALL.iter().rfind(fits).expect("an oword is left");
            let (bytes, registers) =
                (u32::from(size.bytes()), size.bytes().div_ceil(GRF_BYTES as u16) as u8);
            let now;
            (now, values) = values.split_at((bytes / row) as usize);

            // Reads may start at any dword. Writes must start at an oword, and count those.
            let writes = access == Access::Write;
            let header = self.header(Rule::Header, if writes { registers } else { 0 });
            let mut address = if done == 0 {
                start
            } else {
                self.compute(
                    Rule::Header,
                    Opcode::Add,
                    Exec::SCALAR,
                    address_type,
                    &[start, dword(done)],
                )
            };
            let message = if let Some(surface) = surface {
                if writes {
                    address = self.compute(
                        Rule::Header,
                        Opcode::Shr,
                        Exec::SCALAR,
                        Type::UD,
                        &[address, dword(4)],
                    );
                }
                self.set_header(header, OFFSET, address);
                Message::OwordBlock { access, cache: Cache::Data, surface, size, aligned: writes }
            } else {
                self.set_header(header, 0, address);
                Message::A64Block { access, size, aligned: writes }
            };
            let place =
                |data: VOperand, index: u32| VOperand { ty, ..data }.plus_bytes(index * row);
            for (index, &value) in (0..).zip(now).filter(|_| writes) {
                let (dst, source) =
                    (place(header.plus_bytes(REGISTER), index), self.stored(value, ty));
                self.emit(Rule::Payload, Opcode::Mov, self.varying(), dst, &[source])
                    .merging(dst.offset() > 0);
            }
            let data = self.send_block(message, self.effect_of(inst), header, registers);
            (0..)
                .zip(now)
                .filter(|_| !writes)
                .for_each(|(index, &value)| _ = self.define(value, place(data, index)));
            done += bytes;
        }
        Ok(())
    }

    /// A block is at most a register wide, so sixteen dwords are two blocks side by side.
    pub(super) fn media_access(&mut self, inst: &Inst, surface: u8) {
        let ty = machine_type(inst.ty.width().unsigned());
        let reads = matches!(inst.op, Op::MediaLoad { .. });
        let memory = MemoryEffect::of(&[Memory::Global], !reads);
        let corner = [0, 1].map(|index| self.register(inst.args[index], Type::D).scalar());
        let row_of = |&value| {
            if reads { self.temporary(self.varying(), ty) } else { self.stored(value, ty) }
        };
        let rows: Vec<_> =
            if reads { &inst.results[..] } else { &inst.args[2..] }.iter().map(row_of).collect();
        for part in parts(self.varying(), GRF_BYTES as u8 / ty.bytes()) {
            for (top, rows) in (0..).step_by(ROWS).zip(rows.chunks(ROWS)) {
                let (width, height) = (u32::from(part.size * ty.bytes()), rows.len() as u32);
                let registers = (width * height).div_ceil(REGISTER) as u8;
                let header = self.header(Rule::Header, if reads { 0 } else { registers });
                for (index, distance) in [(0, u32::from(part.offset * ty.bytes())), (1, top)] {
                    let field = header.at_element(index as u32).scalar();
                    self.emit(
                        Rule::Header,
                        Opcode::Add,
                        Exec::SCALAR,
                        field,
                        &[corner[index], dword(distance)],
                    )
                    .merging(true);
                }
                self.set_header(header, 2, dword((height - 1) << 16 | (width - 1)));
                let message = Message::MediaBlock {
                    access: if reads { Access::Read } else { Access::Write },
                    surface,
                };
                let data = if reads {
                    self.send_block(message, memory, header, registers)
                } else {
                    header.plus_bytes(REGISTER)
                };
                for (index, row) in (0..).zip(rows) {
                    let (packed, own) = (
                        VOperand { ty, ..data }.plus_bytes(index * width),
                        row.at_element(part.offset.into()),
                    );
                    let (dst, source) = if reads { (own, packed) } else { (packed, own) };
                    self.emit(Rule::Payload, Opcode::Mov, part, dst, &[source])
                        .merging(dst.offset() > 0);
                }
                if !reads {
                    self.send_block(message, memory, header, registers);
                }
            }
        }
        inst.results.iter().zip(rows).for_each(|(&result, row)| _ = self.define(result, row));
    }
}
