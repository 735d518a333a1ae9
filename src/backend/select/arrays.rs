//! Private arrays in registers. Each element is a row, with a dword for each lane.
//!
//! | Index | Read | Write |
//! | --- | --- | --- |
//! | Constant | A move | A move |
//! | Uniform | A move through a0 | A move through a0 |
//! | Varying | One move, with an address for each lane | A move for each lane, or for each element |

use super::{Selector, indirect::addresses, operands::Invariant, types::word};
use crate::{
    backend::mir::{Builder, Condition, Layout, Role, Rule, VOperand, VReg, parts},
    hardware::isa::{Cond, Exec, Opcode, Place, PredMode, REGISTER, Region, Type},
    ir::{Array, Inst, Op, Value},
    support::diagnostic::{Diagnostic, Result},
};

/// Of all arrays, which are never spilled.
const MAX_REGISTERS: u32 = 64;

fn indirect(address: u8, offset: u32, region: Region) -> VOperand {
    VOperand::new(Place::Indirect { address, offset: offset as i16 }, Type::D, region)
}

impl Selector<'_> {
    fn row_bytes(&self) -> u32 {
        4 * u32::from(self.lanes)
    }

    fn array_registers(&self, array: Array) -> u32 {
        Array::registers(array.length.into(), self.lanes) as u32
    }

    pub(super) fn place_arrays(&mut self) -> Result<()> {
        let (kernel, mut taken) = (self.kernel, 0);
        for inst in kernel.insts() {
            let (Op::ReadArray(array) | Op::WriteArray(array)) = inst.op else { continue };
            if self.arrays.contains_key(&array) {
                continue;
            }
            let count = self.array_registers(array);
            taken += count;
            if taken > MAX_REGISTERS {
                return Err(Diagnostic::error(
                    inst.origin.span,
                    format!(
                        "at SIMD{} the arrays take more than {MAX_REGISTERS} registers",
                        self.lanes
                    ),
                ));
            }
            let first = self.shared_registers(count as u8);
            let run = self.code.registers.run_mut(first);
            (run.joined, run.pinned) = (true, true);
            self.arrays.insert(array, first);
            for index in 0..count as usize {
                let reg = first + index;
                let exec =
                    Exec { offset: (index * 8 % usize::from(self.lanes)) as u8, ..Exec::masked(8) };
                self.code.registers.set_layout(reg, 1, Layout::of(exec, 4));
                self.undefine(exec, VOperand::row(reg, Type::D, 1));
            }
        }
        Ok(())
    }

    fn element(&self, array: Array, index: u64) -> VOperand {
        let index = u32::from(array.element(index));
        VOperand::row(self.arrays[&array], Type::D, 1).plus_bytes(index * self.row_bytes())
    }

    /// The index as a word, kept within the array, so that a faulty kernel cannot destroy other values.
    fn bounded(&mut self, array: Array, index: Value) -> VOperand {
        let (operand, exec) =
            (self.register(index, Type::UD).part(Type::UW, 0), self.exec_of(index));
        if self.is_below(index, array.length.into()) {
            return operand;
        }
        let (least, last) = (self.temporary(exec, Type::UW), word((array.length - 1).into()));
        self.emit(Rule::ArrayBound, Opcode::Sel, exec, least, &[operand, last]).inst.cond =
            Some(Cond::Lt);
        least
    }

    /// Points a0 at these byte offsets in the array, and gives the role of what then uses it.
    fn point(&mut self, array: Array, exec: Exec, offsets: VOperand) -> Role<VReg> {
        let (first, count) = (self.arrays[&array], self.array_registers(array) as u8);
        self.emit(Rule::Indirect, Opcode::Add, exec, addresses(), &[offsets, word(0)]).role =
            Role::AddressOf(first, count);
        Role::Indexes(first, count)
    }

    /// The offset of the row, in a word for each lane of the index.
    fn row_offset(&mut self, array: Array, index: Value) -> VOperand {
        let sources = [self.bounded(array, index), word(self.row_bytes().ilog2() as u16)];
        self.compute(Rule::Indirect, Opcode::Shl, self.exec_of(index), Type::UW, &sources)
    }

    /// Writes the offset of each lane's own dword.
    fn lane_offsets(&mut self, array: Array, index: Value, dst: VOperand, merges: bool) {
        let within = self.invariant(Invariant::LaneOffsets, |selector| {
            let numbers = selector.lane_numbers();
            selector.compute(
                Rule::Indirect,
                Opcode::Shl,
                Exec::unmasked(selector.lanes),
                Type::UW,
                &[numbers, word(2)],
            )
        });
        let sources = [self.row_offset(array, index), within];
        self.emit(Rule::Indirect, Opcode::Add, self.varying(), dst, &sources).merging(merges);
    }

    pub(super) fn read_array(&mut self, inst: &Inst, array: Array) {
        let (index, exec) = (inst.args[0], self.varying());
        let dst = self.temporary(exec, Type::D);
        if let Some(index) = self.function.as_constant(index) {
            self.emit(Rule::Direct, Opcode::Mov, exec, dst, &[self.element(array, index)]);
        } else if self.is_uniform(index) {
            let offset = self.row_offset(array, index);
            let role = self.point(array, Exec::SCALAR, offset);
            for part in parts(exec, self.target.address_lanes) {
                let source = indirect(0, 4 * u32::from(part.offset), Region::new(8, 8, 1));
                self.emit(
                    Rule::Indirect,
                    Opcode::Mov,
                    part,
                    dst.at_element(part.offset.into()),
                    &[source],
                )
                .role = role;
            }
        } else {
            let offsets = self.temporary(exec, Type::UW);
            self.lane_offsets(array, index, offsets, false);
            let (base, bytes) = (self.element(array, 0), self.array_registers(array) * REGISTER);
            return self.read_indirectly(inst.results[0], base, bytes, offsets, 1);
        }
        self.define(inst.results[0], dst);
    }

    pub(super) fn write_array(&mut self, inst: &Inst, array: Array) {
        let (index, exec) = (inst.args[0], self.varying());
        let value = self.plain(inst.args[1], Type::D);
        if let Some(index) = self.function.as_constant(index) {
            self.emit(Rule::Direct, Opcode::Mov, exec, self.element(array, index), &[value])
                .merging(true);
        } else if self.is_uniform(index) {
            let offset = self.row_offset(array, index);
            let role = self.point(array, Exec::SCALAR, offset);
            for part in parts(exec, self.target.address_lanes) {
                let dst = indirect(0, 4 * u32::from(part.offset), Region::stride(1));
                self.emit(
                    Rule::Indirect,
                    Opcode::Mov,
                    part,
                    dst,
                    &[value.at_element(part.offset.into())],
                )
                .merging(true)
                .role = role;
            }
        } else if 2 * u32::from(array.length) <= self.lanes.min(16).into() {
            self.write_each_element(array, index, value);
        } else {
            self.write_each_lane(array, index, value);
        }
    }

    fn write_each_element(&mut self, array: Array, index: Value, value: VOperand) {
        let (index, exec) = (self.bounded(array, index), self.varying());
        for element in 0..array.length {
            let flag = self.code.registers.add_flag();
            self.emit(
                Rule::ArrayWrite,
                Opcode::Cmp,
                exec,
                VOperand::null(Type::UW),
                &[index, word(element.into())],
            )
            .setting(Cond::Eq, flag);
            self.emit(
                Rule::ArrayWrite,
                Opcode::Mov,
                exec,
                self.element(array, element.into()),
                &[value],
            )
            .when(Condition::new(flag, PredMode::Normal))
            .merging(true);
        }
    }

    fn write_each_lane(&mut self, array: Array, index: Value, value: VOperand) {
        let all = Exec::unmasked(self.lanes);
        let spare = word(((self.array_registers(array) - 1) * REGISTER) as u16);
        let offsets = self.compute(Rule::ArrayWrite, Opcode::Mov, all, Type::UW, &[spare]);
        self.lane_offsets(array, index, offsets, true);
        for part in parts(all, self.target.address_lanes) {
            let role = self.point(
                array,
                Exec::unmasked(part.size),
                offsets.at_element(part.offset.into()),
            );
            for lane in 0..part.size {
                let own = if value.is_imm() {
                    value
                } else {
                    value.at_element((part.offset + lane).into()).scalar()
                };
                self.emit(
                    Rule::ArrayWrite,
                    Opcode::Mov,
                    Exec::SCALAR,
                    indirect(lane, 0, Region::stride(1)),
                    &[own],
                )
                .merging(true)
                .role = role;
            }
        }
    }
}
