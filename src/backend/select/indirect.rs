//! Reads of a register that the kernel picks as it runs: shuffles, fields of an argument,
//! and elements of a constant table.

use super::operands::Invariant;
use super::{
    Selector,
    types::{machine_type, result_type, word},
};
use crate::{
    backend::mir::{Builder, Role, Rule, VOperand, parts},
    hardware::isa::{Arf, Exec, Opcode, Place, REGISTER, Region, Type},
    ir::{Inst, Value},
};

/// a0, with a word for each lane.
pub fn addresses() -> VOperand {
    VOperand::new(Place::Arf { reg: Arf::ADDRESS, offset: 0 }, Type::UW, Region::stride(1))
}

impl Selector<'_> {
    pub(super) fn shuffle(&mut self, inst: &Inst) {
        let (result, ty) = (inst.results[0], machine_type(inst.ty.width().signed()));
        let source = self.register(inst.args[0], ty);
        let lane = self.function.as_constant(inst.args[1]).or((source.stride() == 0).then_some(0));
        if let Some(lane) = lane {
            // A copy, since that lane may go on to overwrite its part of the register.
            let element = source.at_element(lane as u32 % u32::from(self.lanes)).scalar();
            self.make(inst, Rule::Direct, Opcode::Mov, ty, &[element]);
            return;
        }
        let mut lane = self.register(inst.args[1], Type::UD);
        if !self.is_below(inst.args[1], self.lanes.into()) {
            // Whatever a defined index is, the address must stay inside the source.
            let mask = VOperand::imm((self.lanes - 1).into(), Type::UD);
            lane = self.compute(
                Rule::Indirect,
                Opcode::And,
                self.exec_of(result),
                Type::UD,
                &[lane, mask],
            );
        }
        let bytes = source.offset()
            + source.stride_bytes() * u32::from(self.lanes - 1)
            + u32::from(source.ty.bytes());
        self.read_indirectly(result, source, bytes, lane, source.stride_bytes());
    }

    pub(super) fn read_argument(&mut self, inst: &Inst, index: u16) {
        let (argument, ty) = (self.argument(index), machine_type(inst.ty.width().signed()));
        let offset = self.register(inst.args[0], Type::UD);
        let bytes = self.code.registers.run(argument).bytes;
        self.read_indirectly(inst.results[0], VOperand::row(argument, ty, 0), bytes, offset, 1);
    }

    pub(super) fn read_constant(&mut self, inst: &Inst, index: u16) {
        let data = &self.function.signature.constants[usize::from(index)].data;
        let bytes = (data.len() as u32).max(1).next_multiple_of(REGISTER);
        let table = self.invariant(Invariant::Table(index), |selector| {
            let table =
                VOperand::row(selector.shared_registers((bytes / REGISTER) as u8), Type::UD, 0);
            for at in (0..data.len().max(1) as u32).step_by(4) {
                let bits = data
                    .iter()
                    .skip(at as usize)
                    .take(4)
                    .rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
                selector
                    .emit(
                        Rule::Table,
                        Opcode::Mov,
                        Exec::SCALAR,
                        table.plus_bytes(at),
                        &[VOperand::imm(bits, Type::UD)],
                    )
                    .merging(!at.is_multiple_of(REGISTER));
            }
            table
        });
        let offset = self.register(inst.args[0], Type::UD);
        self.read_indirectly(
            inst.results[0],
            table.retyped(machine_type(inst.ty.width().signed())),
            bytes,
            offset,
            1,
        );
    }

    /// Gives each lane the element `index` × `scale` bytes from `base`, whose registers hold `bytes`.
    pub(super) fn read_indirectly(
        &mut self,
        result: Value,
        base: VOperand,
        bytes: u32,
        index: VOperand,
        scale: u32,
    ) {
        let (first, count) = (base.reg().expect("it is in a register"), bytes.div_ceil(32) as u8);
        let exec = self.exec_of(result);
        // Some targets cannot address qwords indirectly, so those go as two dwords.
        let element = if base.ty.bytes() == 8 { Type::D } else { base.ty };
        let dst = self.temporary(exec, result_type(base.ty));
        let most = if base.ty.bytes() == 8 { 8 } else { self.target.address_lanes };
        for part in parts(exec, most) {
            let addresses = addresses();
            let mut offsets = index.part(Type::UW, 0).at_element(part.offset.into());
            if scale > 1 {
                self.emit(
                    Rule::Indirect,
                    Opcode::Shl,
                    part,
                    addresses,
                    &[offsets, word(scale.ilog2() as u16)],
                );
                offsets = addresses.with_stride(1);
            }
            let sources = [offsets, word(base.offset() as u16)];
            self.emit(Rule::Indirect, Opcode::Add, part, addresses, &sources).role =
                Role::AddressOf(first, count);
            for half in 0..base.ty.bytes() / element.bytes() {
                let region = if part == Exec::SCALAR {
                    Region::SCALAR
                } else {
                    Region::new(Region::ADDRESS_PER_ROW, 1, 0)
                };
                let source = VOperand::new(
                    Place::Indirect { address: 0, offset: 4 * i16::from(half) },
                    element,
                    region,
                );
                let place = dst.part(Type::D, half).at_element(part.offset.into());
                self.emit(Rule::Indirect, Opcode::Mov, part, place, &[source])
                    .merging(half > 0)
                    .role = Role::Indexes(first, count);
            }
        }
        self.define(result, dst);
    }
}
