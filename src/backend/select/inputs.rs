//! What the launch and the hardware give a thread.

use super::{
    R0, Selector,
    operands::{Home, Invariant, immediate},
    payload::Content,
    types::{dword, result_type, word},
};
use crate::{
    backend::mir::{Builder, Layout, MemoryEffect, Registers, Rule, VOperand, VReg, parts},
    hardware::{
        abi::{PayloadKind, SCRATCH_BASE, printf},
        isa::{Arf, Exec, GRF_BYTES, Opcode, Place, Region, Type},
        target::ThreadId,
    },
    ir::{ArgumentKind, Input, Inst},
    support::options::Abi,
};

pub fn fixed_register(registers: &mut Registers, number: u16) -> VReg {
    let reg = registers.add(GRF_BYTES as u32, Layout::Shared);
    let run = registers.run_mut(reg);
    (run.fixed, run.pinned) = (Some(number * GRF_BYTES as u16), true);
    reg
}

pub fn architecture_register(reg: Arf, dword: u8) -> VOperand {
    VOperand::new(Place::Arf { reg, offset: 4 * dword }, Type::UD, Region::SCALAR)
}

impl Selector<'_> {
    pub(super) fn r0_dword(&self, index: u32) -> VOperand {
        VOperand::row(R0, Type::UD, 0).plus_bytes(4 * index)
    }

    /// The register that the dispatcher fills with `content`.
    fn payload(&mut self, content: Content, bytes: u32, layout: Layout) -> VReg {
        if let Some(&(_, reg)) = self.needs.inputs.iter().find(|input| input.0 == content) {
            return reg;
        }
        let reg = self.code.registers.add(bytes, layout);
        self.code.registers.run_mut(reg).pinned = true;
        self.needs.inputs.push((content, reg));
        reg
    }

    fn payload_dword(&mut self, content: Content, bytes: u32) -> VOperand {
        VOperand::row(self.payload(content, bytes, Layout::Shared), Type::UD, 0)
    }

    pub(super) fn launch_value(&mut self, what: PayloadKind) -> VOperand {
        match (what, self.abi) {
            (PayloadKind::LocalId(_), abi) => {
                let ty = if abi == Abi::Intel { Type::UW } else { Type::UD };
                let (bytes, layout) =
                    (u32::from(self.lanes * ty.bytes()), Layout::of(self.varying(), ty.bytes()));
                VOperand::row(self.payload(Content::Entry(what, 0), bytes, layout), ty, 1)
            }
            (PayloadKind::ThreadId, Abi::Intel) => {
                self.invariant(Invariant::ThreadIndex, Self::thread_index)
            }
            (PayloadKind::ThreadNumber, Abi::Intel) => {
                self.invariant(Invariant::ThreadCount, Self::thread_count)
            }
            // Intel's driver writes all three dimensions side by side.
            (_, Abi::Intel) if let Some((kind, axis)) = what.by_dimension() => {
                self.payload_dword(Content::Entry(kind(0), 0), 12).plus_bytes(4 * u32::from(axis))
            }
            (
                PayloadKind::StackBuffer
                | PayloadKind::StackSize
                | PayloadKind::ConstantAddrspace
                | PayloadKind::PrintBuffer,
                _,
            ) => self.payload_dword(Content::Entry(what, 0), 8),
            _ => self.payload_dword(Content::Entry(what, 0), 4),
        }
    }

    pub(super) fn about_argument(&mut self, what: PayloadKind, index: u16) -> VOperand {
        self.payload_dword(Content::Entry(what, index), 4)
    }

    pub(super) fn argument(&mut self, index: u16) -> VReg {
        let bytes = match self.function.signature.arguments[usize::from(index)].kind {
            ArgumentKind::Value { bytes } => bytes.max(4),
            _ if self.target.has_absolute_addresses() => 8,
            _ => 4,
        };
        self.payload(Content::Entry(PayloadKind::Argument, index), bytes, Layout::Shared)
    }

    pub(super) fn input(&mut self, input: Input, ty: Type) -> Home {
        if self.abi == Abi::Intel
            && let Some(home) = self.derived_input(input, ty)
        {
            return home;
        }
        let what = match input {
            Input::PrintBuffer => PayloadKind::PrintBuffer,
            Input::Strings => return Home::at(immediate(printf::STRING_BASE, ty)),
            Input::BufferOffset(index) => {
                return Home::at(self.about_argument(PayloadKind::BufferOffset, index).retyped(ty));
            }
            Input::LocalId(dimension) => PayloadKind::LocalId(dimension),
            Input::NumGroups(dimension) => PayloadKind::NumGroups(dimension),
            Input::LocalSize(dimension) => PayloadKind::LocalSize(dimension),
            Input::EnqueuedLocalSize(dimension) => PayloadKind::EnqueuedLocalSize(dimension),
            Input::GlobalSize(dimension) => PayloadKind::GlobalSize(dimension),
            Input::GlobalOffset(dimension) => PayloadKind::GlobalOffset(dimension),
            Input::WorkDim => PayloadKind::WorkDim,
            Input::ThreadCount => PayloadKind::ThreadNumber,
            Input::ThreadId => PayloadKind::ThreadId,
            Input::StackBuffer => PayloadKind::StackBuffer,
            Input::StackSize => PayloadKind::StackSize,
            Input::ConstantBase => PayloadKind::ConstantAddrspace,
            Input::GroupId(dimension) => {
                return Home::at(self.r0_dword([1, 6, 7][usize::from(dimension)]));
            }
            Input::SimdWidth => return Home::at(immediate(self.lanes.into(), ty)),
            Input::Object(_) => unreachable!("layout gives every object its address"),
            Input::StackPointer => return Home::at(self.stack_pointer()),
            Input::Argument { index, offset } => {
                return Home::at(self.argument_field(index, offset.into(), ty));
            }
            Input::ImageInfo { argument, field } => {
                return Home::at(
                    self.payload_dword(Content::Image(argument, field), 4).retyped(ty),
                );
            }
            Input::LaneId => {
                let numbers = self.lane_numbers();
                return self.widened(Rule::LaneId, numbers, ty);
            }
            Input::Free(_) => {
                let free = self.temporary(self.varying(), result_type(ty));
                self.undefine(self.varying(), free);
                return Home::at(free.retyped(ty));
            }
        };
        Home::at(self.launch_value(what).retyped(ty))
    }

    /// Users that can read the words need no instruction.
    pub(super) fn widened(&mut self, rule: Rule, words: VOperand, ty: Type) -> Home {
        let whole = self.compute(rule, Opcode::Mov, self.varying(), ty, &[words]);
        Home { narrow: Some(words), ..Home::at(whole) }
    }

    pub(super) fn argument_field(&mut self, index: u16, offset: u32, ty: Type) -> VOperand {
        let reg = self.argument(index);
        let (start, size) = (VOperand::row(reg, Type::UB, 0), self.code.registers.run(reg).bytes);
        let bytes = u32::from(ty.bytes());
        if offset.is_multiple_of(bytes) && offset + bytes <= size {
            return start.plus_bytes(offset).retyped(ty);
        }
        // A packed structure's field is not aligned, and what lies past an argument's end is zero.
        let byte = |at| if at < size { start.plus_bytes(at) } else { VOperand::imm(0, Type::UB) };
        let parts: Vec<_> = (offset..offset + bytes).map(byte).collect();
        self.pack(Rule::Pack, Exec::SCALAR, &parts).retyped(ty)
    }

    /// Each lane's number, as a word, whatever the mask.
    pub(super) fn lane_numbers(&mut self) -> VOperand {
        self.invariant(Invariant::LaneNumbers, |selector| {
            let numbers = selector.temporary(Exec::unmasked(selector.lanes), Type::UW);
            for (part, nibbles) in
                parts(Exec::unmasked(selector.lanes.min(16)), 8).zip([0x7654_3210, 0xfedc_ba98])
            {
                let dst = numbers.at_element(part.offset.into());
                selector
                    .emit(
                        Rule::LaneId,
                        Opcode::Mov,
                        Exec::unmasked(8),
                        dst,
                        &[VOperand::imm(nibbles, Type::UV)],
                    )
                    .merging(part.offset > 0);
            }
            if selector.lanes > 16 {
                let upper = numbers.at_element(16);
                selector.emit(
                    Rule::LaneId,
                    Opcode::Add,
                    Exec::unmasked(16),
                    upper,
                    &[numbers, word(16)],
                );
            }
            numbers
        })
    }

    /// The number of the thread's first lane, among those of all the GPU's threads.
    pub(super) fn first_hardware_lane(&mut self) -> VOperand {
        let (state, lane_bits) = (self.r0_dword(5).retyped(Type::D), self.lanes.trailing_zeros());
        let place = self.target.thread_id;
        let mut scalar =
            |opcode, a, b| self.compute(Rule::StackPointer, opcode, Exec::SCALAR, Type::D, &[a, b]);
        match place {
            ThreadId::InHeader(mask) => {
                let thread = scalar(Opcode::And, state, dword(mask));
                scalar(Opcode::Shl, thread, dword(lane_bits))
            }
            ThreadId::Rotated => {
                let high = scalar(Opcode::And, state, dword(0x7f));
                let high = scalar(Opcode::Shl, high, dword(2 + lane_bits));
                let low = scalar(Opcode::And, state, dword(0x180));
                let low = scalar(Opcode::Asr, low, dword(7 - lane_bits));
                scalar(Opcode::Or, high, low)
            }
            ThreadId::InState => {
                let id = scalar(Opcode::And, architecture_register(Arf::STATE, 0), dword(0x3fff));
                let [slot, unit, rest] = [(0x7, 0), (0x30, 1), (0x3f80, 2)].map(|(mask, gaps)| {
                    let part = scalar(Opcode::And, id, dword(mask));
                    scalar(Opcode::Shl, part, dword(lane_bits - gaps))
                });
                let low = scalar(Opcode::Or, slot, unit);
                scalar(Opcode::Or, low, rest)
            }
        }
    }

    fn stack_pointer(&mut self) -> VOperand {
        let (rule, exec, bytes) =
            (Rule::StackPointer, self.varying(), dword(self.function.signature.stack_bytes));
        let numbers = self.lane_numbers();
        if self.needs.scratch_bytes > 0 {
            let base = self.compute(
                rule,
                Opcode::And,
                Exec::SCALAR,
                Type::D,
                &[self.r0_dword(5), dword(SCRATCH_BASE)],
            );
            let lane = self.compute(rule, Opcode::Mov, exec, Type::D, &[numbers]);
            let offset = self.multiply_dwords(exec, lane, bytes);
            return self.compute(rule, Opcode::Add, exec, Type::D, &[offset, base]);
        }
        let first_lane = self.first_hardware_lane();
        let item = self.compute(rule, Opcode::Add, exec, Type::D, &[numbers, first_lane]);
        self.multiply_dwords(exec, item, bytes)
    }

    pub(super) fn timestamp(&mut self, inst: &Inst) {
        let dst = self.temporary(Exec::unmasked(self.lanes), Type::UD);
        let source = architecture_register(Arf::TIMESTAMP, 0).with_stride(1);
        for part in parts(self.varying(), 8) {
            self.emit(
                Rule::ArchitectureRegister,
                Opcode::Mov,
                Exec::unmasked(8),
                dst.at_element(part.offset.into()),
                &[source],
            )
            .touching(MemoryEffect::BARRIER);
        }
        self.define(inst.results[0], dst);
    }
}
