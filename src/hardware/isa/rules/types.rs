//! Rules about how types combine.

use super::{Check, Rule, destination_step, is_indirect, is_scalar, offset, source_step};
use crate::hardware::{
    isa::{Opcode, Operand, Place, Region, Type},
    target::Generation,
};

impl Check<'_> {
    pub(super) fn types(&mut self) {
        let inst = self.inst;
        let has_half = self.has_type(Type::HF);
        let has_qword = self.operands().any(|operand| operand.ty.bytes() == 8);
        if has_half || has_qword {
            let exists = |operand: &Operand| match operand.ty {
                Type::HF => self.target.halves,
                Type::Q | Type::UQ => self.target.qwords,
                Type::DF => self.before(Generation::Gen11),
                _ => true,
            };
            self.require(Rule::TypeExists, self.operands().all(exists));
            self.forbid(Rule::HalfAndQword, has_half && has_qword);
            let sizes = |source: &Operand| [source.ty.bytes(), inst.dst.ty.bytes()];
            self.forbid(
                Rule::ByteAndQword,
                inst.sources().any(|source| matches!(sizes(source), [1, 8] | [8, 1])),
            );
        }
        self.kinds();
        self.forbid(
            Rule::ByteSource,
            self.target.bytes_in_src0_only
                && inst.sources().skip(1).any(|source| source.ty.bytes() == 1),
        );
        if self.target.aligned_reals {
            self.aligned_reals();
        }
        let is_mixed = has_half && self.has_type(Type::F);
        if is_mixed {
            self.mixed_floats();
        }
        if !inst.control.align16 {
            self.narrow_destination(is_mixed && self.target.mixes_floats);
        }
        let multiplies_dwords =
            inst.opcode == Opcode::Mul && inst.sources().all(|source| source.ty.is_dword());
        if self.target.restricted_regions
            && (has_qword || multiplies_dwords)
            && inst.opcode.sources() < 3
        {
            self.qword_regions();
        }
    }

    fn aligned_reals(&mut self) {
        let dst = &self.inst.dst;
        for source in self.inst.sources().filter(|source| !is_scalar(source)) {
            self.forbid(
                Rule::IndirectReals,
                source.ty.is_float() && source.region.vstride == Region::ADDRESS_PER_ROW,
            );
            // IGC is seen to convert between packed halves and floats.
            let converts = source.ty.is_float() && source.ty != dst.ty;
            if dst.ty.is_float()
                && !dst.is_null()
                && !converts
                && !is_indirect(source)
                && self.inst.exec.size > 1
            {
                let is_level = source.region.uniform_stride().is_some()
                    && source_step(source) == destination_step(dst);
                self.require(Rule::AlignedReals, is_level && offset(source) == offset(dst));
            }
        }
    }

    fn kinds(&mut self) {
        let inst = self.inst;
        let kind = |operand: &Operand| (operand.ty.is_float(), operand.ty == Type::DF);
        let first = kind(&inst.src[0]);
        self.require(Rule::MixedSources, inst.sources().all(|source| kind(source) == first));
        let converts =
            matches!(inst.opcode, Opcode::Mov | Opcode::Cmp | Opcode::Cmpn | Opcode::F32to16);
        let is_plain = kind(&inst.dst) == first || (!first.0 && inst.dst.ty != Type::DF);
        self.require(Rule::FloatResult, converts || is_plain);
    }

    fn narrow_destination(&mut self, may_pack_halves: bool) {
        let (inst, dst) = (self.inst, &self.inst.dst);
        let (bytes, step) = (u32::from(dst.ty.bytes()), destination_step(dst));
        let start = offset(dst).unwrap_or(0);
        let has_steps = inst.exec.size > 1;
        let is_half_and_integer = |source: &Operand| match (source.ty, dst.ty) {
            (Type::HF, other) | (other, Type::HF) => !other.is_float(),
            _ => false,
        };
        if inst.sources().any(is_half_and_integer)
            && !matches!(inst.opcode, Opcode::Cmp | Opcode::Cmpn)
        {
            self.require(
                Rule::HalfAndInteger,
                start.is_multiple_of(4) && (step == 4 || !has_steps),
            );
        }
        // Bytes are computed as words.
        let execution =
            inst.sources().map(|source| u32::from(source.ty.bytes()).max(2)).max().unwrap_or(0);
        // Ivy Bridge counts two channels for a double, so it writes a dword to every other one.
        if bytes >= execution || (bytes == 4 && self.element_bytes(inst.src[0].ty) == 4) {
            return;
        }
        let source = &inst.src[0];
        if inst.opcode == Opcode::Mov
            && source.ty.bytes() == 1
            && !inst.saturate
            && !source.has_modifier()
        {
            return;
        }
        if bytes == 1 && step == 1 && has_steps {
            return self.forbid(Rule::PackedBytes, true);
        }
        if may_pack_halves && step == 2 {
            return self.forbid(Rule::MixedFloatsPacked, has_steps && !start.is_multiple_of(16));
        }
        if has_steps {
            self.require(
                Rule::DestinationStride,
                step == execution || (bytes, step) == (1, 4) && execution == 2,
            );
            // A byte may also be the second of its channel, and later so may a word.
            let may_be_second = bytes == 1 || (bytes == 2 && self.target.mixes_floats);
            self.require(
                Rule::DestinationAlignment,
                start % execution <= if may_be_second { bytes } else { 0 },
            );
        }
    }

    fn mixed_floats(&mut self) {
        let (inst, dst) = (self.inst, &self.inst.dst);
        let is_move = inst.opcode == Opcode::Mov;
        self.require(
            Rule::MixedFloatsExist,
            is_move || self.target.mixes_floats || self.before(Generation::Gen8),
        );
        self.forbid(Rule::MixedFloatsIndirect, inst.sources().any(is_indirect));
        let is_narrow = if dst.ty == Type::HF { dst.region.hstride == 1 } else { !is_move };
        self.forbid(Rule::MixedFloatsWidth, is_narrow && inst.exec.size > 8);
        let reads_accumulator = self.reads_accumulator();
        if inst.control.align16 {
            let is_packed = |source: &Operand| source.is_imm() || source.region.vstride == 4;
            let are_packed = inst.opcode.sources() == 3 || inst.sources().all(is_packed);
            return self.require(Rule::MixedFloatsAlign16, are_packed && !reads_accumulator);
        }
        self.forbid(
            Rule::MixedFloatsAccumulator,
            reads_accumulator && dst.ty == Type::HF && dst.region.hstride != 2,
        );
        let is_packed_half = |source: &Operand| {
            source.ty == Type::HF && !is_scalar(source) && source_step(source) == 2
        };
        self.forbid(
            Rule::MixedFloatsMath,
            inst.opcode == Opcode::Math && inst.sources().any(is_packed_half),
        );
    }

    fn qword_regions(&mut self) {
        let (inst, control) = (self.inst, self.inst.control);
        self.forbid(Rule::QwordIndirect, self.operands().any(is_indirect));
        let is_architecture =
            |operand: &Operand| matches!(operand.place, Place::Arf { .. }) && !operand.is_null();
        let is_implied = control.acc_write || self.reads_accumulator();
        self.forbid(Rule::QwordArchitecture, is_implied || self.operands().any(is_architecture));
        self.forbid(Rule::QwordDependencies, control.no_dd_check || control.no_dd_clear);
        if control.align16 {
            return;
        }
        let step = destination_step(&inst.dst);
        for source in inst.sources().filter(|source| !is_scalar(source)) {
            let region = source.region;
            self.require(Rule::QwordStride, step.is_multiple_of(8) && source_step(source) == step);
            self.require(
                Rule::QwordRows,
                region.width.checked_mul(region.hstride) == Some(region.vstride),
            );
            self.require(
                Rule::QwordOffset,
                offset(source).zip(offset(&inst.dst)).is_none_or(|(from, to)| from == to),
            );
        }
    }
}
