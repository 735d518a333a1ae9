//! The set-up that a thread owes the hardware, and the inputs that take instructions.

use super::{Selector, inputs::architecture_register, types::word, workgroup::exchanges};
use crate::{
    backend::mir::{Builder, Rule, VOperand},
    hardware::isa::{Arf, Exec, Opcode, ThreadControl},
    ir::{ArgumentKind, Def, Input, Inst, Op, Space, Type},
    support::{
        diagnostic::{Diagnostic, Result, Span},
        options::{Abi, Workgroup},
    },
};

/// The bit of cr0.0 that keeps a type's denormals.
const KEEP_DENORMALS: [(Type, u16); 3] =
    [(Type::F64, 1 << 6), (Type::F32, 1 << 7), (Type::F16, 1 << 10)];

impl Selector<'_> {
    pub(super) fn prologue(&mut self) -> Result<()> {
        let (kernel, function) = (self.kernel, self.function);
        let uses_local_memory =
            |inst: &Inst| function.space_of(inst) == Some(Space::Local) || exchanges(inst.op);
        if self.target.sets_local_index && kernel.insts().any(uses_local_memory) {
            let (state, index) = (architecture_register(Arf::STATE, 1), self.r0_dword(0));
            self.steer(Rule::LocalMemorySetup, Opcode::Shr, state, &[index, word(16)]);
        }
        if let bits @ 1.. = self.denormal_bits() {
            let control = architecture_register(Arf::CONTROL, 0);
            self.steer(Rule::KeepDenormals, Opcode::Or, control, &[control, word(bits)]);
        }
        if !kernel.exchanging_blocks.is_empty()
            && self.options.workgroup == Workgroup::Gateway
            && !self.target.forwards
        {
            let message = format!(
                "{} cannot forward messages between threads: leave workgroup=gateway out",
                self.target.title
            );
            return Err(Diagnostic::error(Span::default(), message));
        }
        // Sub-groups are made of items in the order of their local ids.
        self.needs.has_ordered_ids = self.target.loads_payload
            && (kernel.reads(Input::LaneId)
                || kernel
                    .insts()
                    .any(|inst| inst.op.is_convergent() && !matches!(inst.op, Op::Barrier(_))));
        self.place_arrays()?;
        self.place_private_memory();
        let local = function.signature.arguments.iter().filter(|it| it.kind == ArgumentKind::Local);
        if let (Abi::Intel, Some(align)) = (self.abi, local.map(|it| it.align).max()) {
            self.needs.slm_bytes =
                self.areas.reserve(!kernel.exchanging_blocks.is_empty(), align)?;
        }
        // Here the inputs' instructions reach every use.
        for (value, data) in function.values.iter_enumerated() {
            if matches!(data.def, Def::Input(_)) && kernel.uses[value] > 0 {
                self.home(value);
            }
        }
        Ok(())
    }

    /// Writes a register that changes how later instructions run.
    fn steer(&mut self, rule: Rule, opcode: Opcode, dst: VOperand, sources: &[VOperand]) {
        // From Gen12 the scoreboard makes its neighbours wait instead.
        let thread = if self.target.has_scoreboard() {
            ThreadControl::Normal
        } else {
            ThreadControl::Switch
        };
        self.emit(rule, opcode, Exec::SCALAR, dst, sources).inst.control.thread = thread;
    }

    fn denormal_bits(&self) -> u16 {
        let keeps_floats = self.function.signature.keeps_denormals;
        let bit = |ty: Type| match KEEP_DENORMALS.iter().find(|row| row.0 == ty) {
            Some(&(_, bit)) if self.target.float_denormals && (ty != Type::F32 || keeps_floats) => {
                bit
            }
            _ => 0,
        };
        let of_inst = |inst: &Inst| match inst.op {
            // No integer is a denormal, and every denormal becomes the integer 0.
            Op::Convert { from, .. } if from.is_float() != inst.ty.is_float() => 0,
            Op::Convert { from, .. } => bit(from) | bit(inst.ty),
            Op::Copy | Op::Extract(_) | Op::Concat | Op::Shuffle | Op::Broadcast | Op::Keep => 0,
            op if op.is_pure() || matches!(op, Op::Collective { .. }) => bit(inst.ty),
            _ => 0,
        };
        self.kernel.insts().map(of_inst).fold(0, |all, bits| all | bits)
    }

    fn place_private_memory(&mut self) {
        let bytes = self.function.signature.stack_bytes;
        // Lowering has made its addresses absolute unless scratch space is to hold it.
        if self.abi == Abi::Intel
            && self.target.addressable_scratch
            && !self.kernel.reads(Input::StackBuffer)
        {
            self.needs.scratch_bytes = bytes * u32::from(self.lanes);
        } else {
            self.needs.stack_bytes = bytes;
        }
    }
}
