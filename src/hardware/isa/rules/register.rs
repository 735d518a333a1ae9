//! Rules about the accumulator and the other architecture registers.

use super::{
    Check, Rule,
    opcode::{allows, signature},
};
use crate::hardware::{
    isa::{Arf, Opcode, Operand, Place, ThreadControl},
    target::{Generation, Target},
};

impl Check<'_> {
    pub(super) fn architecture_registers(&mut self) {
        let inst = self.inst;
        let needs_write = inst.opcode.writes_accumulator()
            && (inst.opcode != Opcode::Mach || self.before(Generation::Gen11));
        self.forbid(Rule::AccumulatorWriteNeeded, needs_write && !inst.control.acc_write);
        let mut uses_accumulator = inst.control.acc_write || inst.opcode == Opcode::Mac;
        for operand in self.operands() {
            let Place::Arf { reg, offset } = operand.place else { continue };
            self.require(
                Rule::RegisterExists,
                reg.kind() == Arf::NULL || offset < self.bytes_of(reg),
            );
            let steers = matches!(reg, Arf::STATE | Arf::TIMESTAMP | Arf::IP)
                && operand.place == inst.dst.place;
            let switches =
                inst.control.thread == ThreadControl::Switch || self.target.has_scoreboard();
            self.forbid(Rule::ControlSwitch, (reg == Arf::CONTROL || steers) && !switches);
            uses_accumulator |= operand.is_accumulator();
        }
        if !inst.opcode.is_send() {
            self.forbid(Rule::NullSource, inst.sources().any(Operand::is_null));
            self.forbid(
                Rule::ArchitectureSource,
                matches!(inst.src[1].place, Place::Arf { .. })
                    && !inst.src[1].is_null()
                    && (self.before(Generation::Gen11) || !inst.src[1].is_accumulator()),
            );
        }
        if uses_accumulator {
            self.accumulator();
        }
    }

    /// 0 for a register that the target lacks.
    pub(super) fn bytes_of(&self, reg: Arf) -> u8 {
        let is_gen7 = self.before(Generation::Gen8);
        let (count, bytes) = match reg.kind() {
            Arf::ADDRESS => (1, if is_gen7 { 16 } else { 32 }),
            Arf::ACCUMULATOR => (
                if is_gen7 {
                    2
                } else if self.before(Generation::Gen12) {
                    10
                } else {
                    16
                },
                32,
            ),
            Arf::FLAG => (2, 4),
            Arf::CHANNEL_ENABLE => (u8::from(!self.before(Generation::Gen75)), 4),
            Arf::IP => (1, 4),
            Arf::NOTIFICATION => (1, 12),
            Arf::CONTROL => (1, 16),
            Arf::STATE => (2, 16),
            Arf::TIMESTAMP => (1, 20),
            Arf(0xe0) => (0, 0),
            // Registers for debugging and context switches.
            _ => (16, 32),
        };
        if reg.index() < count { bytes } else { 0 }
    }

    fn accumulator(&mut self) {
        let inst = self.inst;
        let (dst, first) = (&inst.dst, &inst.src[0]);
        let allowed = signature(inst.opcode, self.target.generation).2;
        if first.is_accumulator() {
            // From Gen8 a multiply can read floats there.
            let multiplies = inst.opcode == Opcode::Mul
                && (self.before(Generation::Gen8)
                    || (!first.ty.is_float() && self.before(Generation::Gen12)));
            self.forbid(
                Rule::AccumulatorSource,
                allowed & allows::ACCUMULATOR_SOURCE == 0 || multiplies,
            );
            self.forbid(Rule::AccumulatorModifier, inst.opcode.is_logic() && first.has_modifier());
            let is_move = inst.opcode == Opcode::Mov && self.target == Target::Ivb;
            self.forbid(Rule::IvbAccumulatorMove, is_move && dst.is_accumulator());
            self.forbid(Rule::AccumulatorSwizzle, first.channels.is_some());
            let number = |operand: &Operand| match operand.place {
                Place::Arf { reg, .. } if operand.is_accumulator() => Some(reg),
                _ => None,
            };
            self.require(
                Rule::AccumulatorsDiffer,
                number(dst).is_none_or(|reg| Some(reg) == number(first))
                    || !self.before(Generation::Gen12),
            );
        }
        if inst.control.acc_write || dst.is_accumulator() {
            self.forbid(
                Rule::AccumulatorDestination,
                allowed & allows::ACCUMULATOR_DESTINATION == 0,
            );
            self.forbid(
                Rule::AccumulatorWrittenTwice,
                inst.control.acc_write && dst.is_accumulator(),
            );
        }
        let is_implied = inst.control.acc_write || inst.opcode == Opcode::Mac;
        self.forbid(
            Rule::AccumulatorIntegers,
            is_implied && dst.ty.is_dword() && inst.exec.size > 8,
        );
        for operand in self.operands().filter(|operand| operand.is_accumulator()) {
            let is_first = matches!(operand.place, Place::Arf { reg: Arf::ACCUMULATOR, .. });
            let overflows = operand.ty.is_dword()
                && (inst.exec.size > 8 || !is_first)
                && self.before(Generation::Gen12);
            self.forbid(Rule::AccumulatorIntegers, overflows || operand.ty.bytes() == 1);
        }
    }
}
