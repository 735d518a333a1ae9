//! What the launch and the hardware give a thread, and the set-up that it owes them.

use super::{
    Selector,
    emit::{dword, result_type, word},
    operands::{Home, Invariant, immediate},
    payload::Content,
    workgroup::exchanges,
};
use crate::{
    backend::mir::{Layout, Registers, Role, Rule, VOperand, VReg},
    hardware::{
        abi::{What, surface},
        isa::{Arf, Exec, GRF_BYTES, Opcode, Place, Region, ThreadControl, Type},
    },
    ir::{self, ArgumentKind, Def, Input, Inst, Op},
};

/// The bits of cr0.0 that keep double and half denormals.
const KEEP_DENORMALS: u16 = 1 << 6 | 1 << 10;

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
        VOperand::row(self.r0, Type::UD, 0).plus_bytes(4 * index)
    }

    pub(super) fn prologue(&mut self) {
        let function = self.function;
        let insts = || {
            function.blocks.iter().flat_map(|block| &block.insts).map(|&inst| &function.insts[inst])
        };
        let uses_local_memory = |inst: &Inst| match inst.op {
            op if op.is_access() => {
                function.as_constant(inst.args[0]) == Some(surface::LOCAL.into())
            }
            op => exchanges(op),
        };
        if self.target.sets_local_index && insts().any(uses_local_memory) {
            let (state, index) = (architecture_register(Arf::STATE, 1), self.r0_dword(0));
            self.emit(
                Rule::LocalMemorySetup,
                Opcode::Shr,
                Exec::SCALAR,
                state,
                &[index, word(16)],
            )
            .inst
            .control
            .thread = ThreadControl::Switch;
        }
        let has_denormals = |ty| matches!(ty, ir::Type::F16 | ir::Type::F64);
        let needs_denormals = |inst: &Inst| match inst.op {
            Op::Convert { from, .. } => has_denormals(from) || has_denormals(inst.ty),
            Op::Load(_) | Op::Store(_) | Op::Copy | Op::Select | Op::Extract(_) | Op::Concat => {
                false
            }
            _ => has_denormals(inst.ty),
        };
        if self.target.wide_types && insts().any(needs_denormals) {
            let control = architecture_register(Arf::CONTROL, 0);
            self.emit(
                Rule::KeepDenormals,
                Opcode::Or,
                Exec::SCALAR,
                control,
                &[control, word(KEEP_DENORMALS)],
            )
            .inst
            .control
            .thread = ThreadControl::Switch;
        }
        // The inputs that take instructions get them here, where they reach every use.
        for (value, data) in function.values.iter_enumerated() {
            if matches!(data.def, Def::Input(_)) && self.kernel.uses[value] > 0 {
                self.home(value);
            }
        }
    }

    /// The register that the dispatcher fills with `content`.
    pub(super) fn payload(&mut self, content: Content, bytes: u32) -> VReg {
        if let Some(&(_, reg)) = self.inputs.iter().find(|input| input.0 == content) {
            return reg;
        }
        let layout = if matches!(content, Content::Entry(What::LocalId(_), _)) {
            Layout::Lanes(4)
        } else {
            Layout::Shared
        };
        let reg = self.code.registers.add(bytes, layout);
        self.code.registers.run_mut(reg).pinned = true;
        self.inputs.push((content, reg));
        reg
    }

    pub(super) fn launch_value(&mut self, what: What) -> VOperand {
        let (bytes, stride) = match what {
            What::LocalId(_) => (4 * u32::from(self.lanes), 1),
            What::StackBuffer | What::StackSize | What::ConstantAddrspace => (8, 0),
            _ => (4, 0),
        };
        VOperand::row(self.payload(Content::Entry(what, 0), bytes), Type::UD, stride)
    }

    pub(super) fn argument(&mut self, index: u16) -> VReg {
        let bytes = match self.function.signature.arguments[usize::from(index)].kind {
            ArgumentKind::Value { bytes } => bytes.max(4),
            _ if self.target.wide_types => 8,
            _ => 4,
        };
        self.payload(Content::Entry(What::Argument, index), bytes)
    }

    pub(super) fn input(&mut self, input: Input, ty: Type) -> Home {
        let what = match input {
            Input::LocalId(dimension) => What::LocalId(dimension),
            Input::NumGroups(dimension) => What::NumGroups(dimension),
            Input::LocalSize(dimension) => What::LocalSize(dimension),
            Input::EnqueuedLocalSize(dimension) => What::EnqueuedLocalSize(dimension),
            Input::GlobalSize(dimension) => What::GlobalSize(dimension),
            Input::GlobalOffset(dimension) => What::GlobalOffset(dimension),
            Input::WorkDim => What::WorkDim,
            Input::ThreadCount => What::ThreadNumber,
            Input::ThreadId => What::ThreadId,
            Input::StackBuffer => What::StackBuffer,
            Input::StackSize => What::StackSize,
            Input::ConstantBase => What::ConstantAddrspace,
            Input::GroupId(dimension) => {
                return Home::at(self.r0_dword([1, 6, 7][usize::from(dimension)]));
            }
            Input::SimdWidth => return Home::at(immediate(self.lanes.into(), ty)),
            Input::Object(_) => unreachable!("layout gives every object its address"),
            Input::StackPointer => return Home::at(self.stack_pointer(ty)),
            Input::Argument { index, offset } => {
                return Home::at(self.argument_field(index, offset.into(), ty));
            }
            Input::ImageInfo { argument, field } => {
                return Home::at(VOperand::row(
                    self.payload(Content::Image(argument, field), 4),
                    ty,
                    0,
                ));
            }
            Input::LaneId => {
                let numbers = self.lane_numbers();
                return Home {
                    narrow: Some(numbers),
                    ..Home::at(self.compute(
                        Rule::LaneId,
                        Opcode::Mov,
                        self.varying(),
                        ty,
                        &[numbers],
                    ))
                };
            }
            Input::Free(_) => {
                let free = self.temporary(self.varying(), result_type(ty));
                self.undefine(self.varying(), free);
                return Home::at(free.retyped(ty));
            }
        };
        Home::at(self.launch_value(what).retyped(ty))
    }

    fn argument_field(&mut self, index: u16, offset: u32, ty: Type) -> VOperand {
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
                Self::parts(Exec::unmasked(selector.lanes), 8).zip([0x7654_3210, 0xfedc_ba98])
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
            numbers
        })
    }

    fn stack_pointer(&mut self, ty: Type) -> VOperand {
        let (rule, exec, state) =
            (Rule::StackPointer, self.varying(), self.r0_dword(5).retyped(Type::D));
        let is_rotated = self.target.rotated_thread_id;
        let mut scalar = |opcode, a, b| self.compute(rule, opcode, Exec::SCALAR, Type::D, &[a, b]);
        let lane_bits = exec.size.trailing_zeros();
        let first_lane = if is_rotated {
            let high = scalar(Opcode::And, state, dword(0x7f));
            let high = scalar(Opcode::Shl, high, dword(2 + lane_bits));
            let low = scalar(Opcode::And, state, dword(0x180));
            let low = scalar(Opcode::Asr, low, dword(7 - lane_bits));
            scalar(Opcode::Or, high, low)
        } else {
            let thread = scalar(Opcode::And, state, dword(0x1ff));
            scalar(Opcode::Shl, thread, dword(lane_bits))
        };
        let numbers = self.lane_numbers();
        let item = self.compute(rule, Opcode::Add, exec, Type::D, &[numbers, first_lane]);
        let offset = self.multiply_dwords(exec, item, dword(self.function.signature.stack_bytes));
        if ty.bytes() == 8 {
            self.compute(rule, Opcode::Mov, exec, ty, &[offset.retyped(Type::UD)])
        } else {
            offset
        }
    }

    pub(super) fn timestamp(&mut self, inst: &Inst) {
        let dst = self.temporary(Exec::unmasked(self.lanes), Type::UD);
        let source = architecture_register(Arf::TIMESTAMP, 0).with_stride(1);
        for part in Self::parts(self.varying(), 8) {
            self.emit(
                Rule::ArchitectureRegister,
                Opcode::Mov,
                Exec::unmasked(8),
                dst.at_element(part.offset.into()),
                &[source],
            )
            .role = Role::Awaits;
        }
        self.define(inst.results[0], dst);
    }
}
