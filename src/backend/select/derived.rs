//! The inputs that Beignet's dispatch gives, and that under Intel's the kernel must work out.

use super::{Selector, operands::Home, types::dword};
use crate::{
    backend::mir::{Builder, Role, Rule, VOperand},
    hardware::{
        abi::{Patch, PayloadKind, Section, sampler},
        isa::{Exec, Opcode, Type},
    },
    ir::{ArgumentKind, Input},
};

const RULE: Rule = Rule::Dispatch;

impl Selector<'_> {
    /// Gives nothing for an input that both dispatches have alike.
    pub(super) fn derived_input(&mut self, input: Input, ty: Type) -> Option<Home> {
        let value = match input {
            Input::LocalId(axis) => {
                let ids = self.launch_value(PayloadKind::LocalId(axis));
                return Some(self.widened(Rule::Conversion, ids, ty));
            }
            Input::ConstantBase => self.relocated(Section::Constants),
            Input::Strings => self.relocated(Section::Strings),
            // The end of this thread's stacks serves to tell its pointers from all others.
            Input::StackSize => {
                let first = self.first_hardware_lane();
                let end = self.scalar(Opcode::Add, first, dword(self.lanes.into()));
                self.multiply_dwords(Exec::SCALAR, end, dword(self.function.signature.stack_bytes))
            }
            Input::Argument { index, offset } => {
                let argument = &self.function.signature.arguments[usize::from(index)];
                let low = match argument.kind {
                    _ if argument.type_name == sampler::TYPE_NAME => self.sampler_bits(index),
                    ArgumentKind::Local => self.local_pointer(index),
                    _ => return None,
                };
                match (offset, ty.bytes()) {
                    (0, 8) => self.pack(Rule::Pack, Exec::SCALAR, &[low, dword(0)]),
                    (0..4, _) => low.plus_bytes(offset.into()),
                    _ => dword(0),
                }
            }
            _ => return None,
        };
        Some(Home::at(value.retyped(ty)))
    }

    fn scalar(&mut self, opcode: Opcode, a: VOperand, b: VOperand) -> VOperand {
        self.compute(RULE, opcode, Exec::SCALAR, Type::D, &[a, b])
    }

    fn relocated(&mut self, section: Section) -> VOperand {
        let address = self.temporary(Exec::SCALAR, Type::UQ);
        for (half, patch) in [(0, Patch::Low), (1, Patch::High)] {
            let (dst, blank) = (address.part(Type::UD, half), VOperand::imm(0, Type::UD));
            self.emit(Rule::Relocation, Opcode::Mov, Exec::SCALAR, dst, &[blank])
                .merging(half > 0)
                .role = Role::Relocated(patch, section);
        }
        address
    }

    fn local_pointer(&mut self, index: u16) -> VOperand {
        let offset = self.about_argument(PayloadKind::Argument, index).retyped(Type::D);
        match self.needs.slm_bytes {
            0 => offset,
            own => self.scalar(Opcode::Add, offset, dword(own)),
        }
    }

    /// The hardware applies the argument itself, so these bits need only tell apart the cases that
    /// the code treats differently.
    fn sampler_bits(&mut self, index: u16) -> VOperand {
        let [normalised, snaps] = [PayloadKind::SamplerNormalised, PayloadKind::SamplerSnap]
            .map(|what| self.about_argument(what, index).retyped(Type::D));
        let normalised =
            self.scalar(Opcode::Shr, normalised, dword(sampler::INTEL_NORMALISED.ilog2()));
        let border = self.scalar(Opcode::And, snaps, dword(sampler::BORDER - sampler::EDGE));
        let mode = self.scalar(Opcode::Add, border, dword(sampler::NEAREST | sampler::EDGE));
        self.scalar(Opcode::Or, mode, normalised)
    }

    fn local_size(&mut self, axis: u8) -> VOperand {
        self.launch_value(PayloadKind::LocalSize(axis)).part(Type::UW, 0)
    }

    /// The first lane always holds an item, whose linear id tells the thread.
    pub(super) fn thread_index(&mut self) -> VOperand {
        self.needs.has_ordered_ids = true;
        let mut item = self.launch_value(PayloadKind::LocalId(2)).scalar();
        for axis in [1, 0] {
            let (size, id) =
                (self.local_size(axis), self.launch_value(PayloadKind::LocalId(axis)).scalar());
            let before = self.scalar(Opcode::Mul, item, size);
            item = self.scalar(Opcode::Add, before, id);
        }
        self.scalar(Opcode::Shr, item, dword(self.lanes.ilog2()))
    }

    pub(super) fn thread_count(&mut self) -> VOperand {
        let [x, y, z] = [0, 1, 2].map(|axis| self.local_size(axis));
        let plane = self.scalar(Opcode::Mul, x, y);
        let items = self.scalar(Opcode::Mul, plane, z);
        let padded = self.scalar(Opcode::Add, items, dword(u32::from(self.lanes) - 1));
        self.scalar(Opcode::Shr, padded, dword(self.lanes.ilog2()))
    }
}
