//! Rules about which bytes an operand may name.

use super::{Check, Rule, destination_step, is_indirect, offset};
use crate::hardware::{
    isa::{
        Arf, GRF_COUNT, OWORD, Opcode, Operand, Place, REGISTER, Region, Type, footprint::Through,
        ternary,
    },
    target::{Generation, Target},
};

/// The elements of an Align1 operand, in bytes from the start of its first register.
#[derive(Clone, Copy)]
struct Elements {
    start: u32,
    bytes: u32,
    count: u32,
    width: u32,
    step: u32,
    row_step: u32,
}

impl Elements {
    fn at(self, channel: u32) -> u32 {
        self.start + channel / self.width * self.row_step + channel % self.width * self.step
    }

    fn end(self) -> u32 {
        self.at(self.count - 1) + self.bytes
    }

    fn registers(self) -> u32 {
        self.end().div_ceil(REGISTER)
    }

    /// Whether exactly the first half of the channels lie below `boundary`.
    fn splits_evenly_at(self, boundary: u32) -> bool {
        let half = self.count / 2;
        half > 0 && self.at(half - 1) < boundary && self.at(half) >= boundary
    }
}

impl Check<'_> {
    pub(super) fn regions(&mut self) {
        let inst = self.inst;
        let mut widest = 0;
        for operand in self.operands() {
            widest = widest.max(self.element_bytes(operand.ty));
            let is_aligned = offset(operand)
                .is_none_or(|offset| offset.is_multiple_of(operand.ty.bytes().into()));
            self.require(Rule::ElementAlignment, is_aligned);
        }
        let bytes = u32::from(inst.exec.size) * widest;
        self.require(Rule::OperandBytes, bytes <= 2 * REGISTER);
        self.forbid(
            Rule::IvbAlign16Width,
            self.target == Target::Ivb && inst.control.align16 && bytes > REGISTER,
        );
        self.vector_immediate();
        for (through, operand) in
            [(Through::Destination, &inst.dst), (Through::Source(1), &inst.src[1])]
        {
            self.last_register(operand, inst.whole_registers(through).unwrap_or(0).into());
        }
        if inst.opcode.sources() == 3 && inst.control.align16 {
            self.ternary_regions();
        } else if inst.control.align16 {
            self.align16_regions(bytes);
        } else {
            self.align1_regions();
        }
    }

    fn elements(&self, operand: &Operand, region: Region) -> Elements {
        let (bytes, count) =
            (self.element_bytes(operand.ty), u32::from(self.inst.exec.size).max(1));
        Elements {
            start: offset(operand).unwrap_or(0),
            bytes,
            count,
            width: u32::from(region.width).clamp(1, count),
            step: u32::from(region.hstride) * bytes,
            row_step: u32::from(region.vstride) * bytes,
        }
    }

    fn destination_elements(&self) -> Elements {
        let dst = &self.inst.dst;
        self.elements(dst, Region::new(dst.region.hstride, 1, 0))
    }

    fn extent(&mut self, operand: &Operand, elements: Elements) {
        self.require(Rule::TwoRegisters, elements.registers() <= 2);
        self.last_register(operand, elements.registers());
        // Some others are read with room to spare: the timestamp as eight dwords.
        if let Place::Arf { reg, .. } = operand.place
            && matches!(reg.kind(), Arf::ADDRESS | Arf::FLAG)
        {
            // One that starts outside breaks `RegisterExists`.
            let bytes = self.bytes_of(reg).into();
            self.forbid(Rule::RegisterExtent, elements.start < bytes && elements.end() > bytes);
        }
    }

    fn last_register(&mut self, operand: &Operand, registers: u32) {
        if let Place::Grf { reg, .. } = operand.place {
            self.require(Rule::PastLastRegister, u32::from(reg.0) + registers <= GRF_COUNT as u32);
        }
    }

    fn align1_regions(&mut self) {
        let inst = self.inst;
        let dst = self.destination_elements();
        // Nothing is written to the null register, so it has no extent.
        let dst_registers = if inst.dst.is_null() { 0 } else { dst.registers() };
        self.forbid(Rule::DestinationStrideZero, inst.dst.region.hstride == 0);
        if dst_registers > 0 {
            self.extent(&inst.dst, dst);
            self.addresses(&inst.dst, dst_registers);
        }
        if dst_registers == 2 {
            let must_be_even = self.before(Generation::Gen9) || inst.opcode == Opcode::Math;
            self.forbid(Rule::EvenRegisters, must_be_even && !dst.splits_evenly_at(REGISTER));
            let half = if self.has_type(Type::DF) && self.target != Target::Ivb { 4 } else { 8 };
            let is_masked = !inst.exec.no_mask && self.before(Generation::Gen8);
            self.forbid(Rule::Gen7MaskedHalves, is_masked && inst.exec.size != 2 * half);
        }
        for (index, source) in inst.sources().enumerate().filter(|(_, source)| !source.is_imm()) {
            self.addresses(source, if source.region.is_scalar() { 1 } else { dst_registers });
            if source.region.vstride == Region::ADDRESS_PER_ROW {
                self.require(
                    Rule::AddressPerRow,
                    index == 0 && is_indirect(source) && inst.exec.size < 32,
                );
                self.require(Rule::WidthWithinExec, source.region.width <= inst.exec.size);
                self.forbid(
                    Rule::Gen7AddressPerRow,
                    self.before(Generation::Gen8) && dst_registers > 1,
                );
                continue;
            }
            if inst.opcode.sources() < 3 {
                self.region_parameters(source.region);
            }
            if is_indirect(source) {
                continue;
            }
            let elements = self.elements(source, source.region);
            self.extent(source, elements);
            let registers = elements.registers();
            if registers > 1 {
                let mut rows = (0..elements.count).step_by(elements.width as usize);
                let crosses = |first| {
                    elements.at(first) / REGISTER
                        != (elements.at(first + elements.width - 1) + elements.bytes - 1) / REGISTER
                };
                self.forbid(Rule::RowCrossesRegister, rows.any(crosses));
            }
            if dst_registers == 1 && registers == 2 && self.before(Generation::Gen9) {
                self.require(
                    Rule::EvenOwords,
                    dst.end() <= OWORD || dst.start >= OWORD || dst.splits_evenly_at(OWORD),
                );
            }
            if dst_registers == 2 {
                self.overlap(source, elements, dst);
                if self.before(Generation::Gen8) {
                    self.gen7_two_registers(index, source, elements);
                }
            }
        }
    }

    fn region_parameters(&mut self, Region { vstride, width, hstride }: Region) {
        let size = self.inst.exec.size;
        self.require(Rule::WidthWithinExec, width <= size);
        self.forbid(
            Rule::SingleRow,
            width == size && hstride != 0 && width.checked_mul(hstride) != Some(vstride),
        );
        self.forbid(Rule::WidthOne, width == 1 && hstride != 0);
        self.forbid(Rule::SingleChannel, size == 1 && width == 1 && vstride != 0);
        self.forbid(Rule::ZeroStrides, vstride == 0 && hstride == 0 && width != 1);
    }

    /// Gen7 takes an address for each of the `registers` that an indirect operand covers.
    fn addresses(&mut self, operand: &Operand, registers: u32) {
        let Place::Indirect { address, .. } = operand.place else { return };
        let is_gen7 = self.before(Generation::Gen8);
        let count = match operand.region.vstride {
            Region::ADDRESS_PER_ROW => u32::from(self.inst.exec.size / operand.region.width.max(1)),
            _ if is_gen7 => registers,
            _ => 1,
        };
        self.require(
            Rule::AddressRange,
            u32::from(address) + count <= if is_gen7 { 8 } else { 16 },
        );
    }

    fn gen7_two_registers(&mut self, index: usize, source: &Operand, elements: Elements) {
        if elements.registers() > 1 {
            let is_level = self.inst.source_count() == 1
                || elements.at(elements.count / 2) == elements.start + REGISTER;
            return self
                .require(Rule::Gen7SourceHalves, elements.splits_evenly_at(REGISTER) && is_level);
        }
        let dst = &self.inst.dst;
        let widens = index == 0
            && (source.ty.bytes(), source.region.uniform_stride()) == (2, Some(1))
            && (dst.ty.bytes(), dst.region.hstride) == (4, 1);
        self.require(Rule::Gen7SourceSpan, source.region.is_scalar() || widens);
    }

    fn overlap(&mut self, source: &Operand, elements: Elements, dst: Elements) {
        let (Place::Grf { reg: written, .. }, Place::Grf { reg: read, .. }) =
            (self.inst.dst.place, source.place)
        else {
            return;
        };
        // IGC is seen to rely on the big cores reading both halves first.
        if written.0.abs_diff(read.0) > 1 || self.is_big_core() {
            return;
        }
        let [written, read] = [written, read].map(|reg| u32::from(reg.0) * REGISTER);
        let half = dst.count / 2;
        let by_register = self.target == Target::Bxt;
        let is_overwritten = |later| {
            let read = read + elements.at(later);
            let mut writes = (0..half).map(|earlier| written + dst.at(earlier));
            writes.any(|write| {
                (write < read + elements.bytes && read < write + dst.bytes)
                    || (by_register && write / REGISTER == read / REGISTER)
            })
        };
        self.forbid(Rule::HalvesOverlap, (half..dst.count).any(is_overwritten));
    }

    fn vector_immediate(&mut self) {
        let dst = &self.inst.dst;
        if let Some(vector) = self.inst.sources().find(|source| source.ty.is_vector()) {
            self.require(
                Rule::VectorAlignment,
                offset(dst).is_none_or(|offset| offset.is_multiple_of(OWORD)),
            );
            let step = destination_step(dst);
            let is_short = step == 4 && self.inst.exec.size <= 4;
            self.require(Rule::VectorStride, step == u32::from(vector.ty.bytes()) || is_short);
        }
    }

    fn align16_regions(&mut self, widest_bytes: u32) {
        if !self.inst.dst.is_null() {
            self.extent(&self.inst.dst, self.destination_elements());
        }
        for source in self.inst.sources().filter(|source| !source.is_imm()) {
            let vstride = source.region.vstride;
            self.extent(source, self.elements(source, Region::new(vstride.min(1), 1, 0)));
            self.require(
                Rule::Align16Stride,
                matches!(vstride, 0 | 4) || (vstride == 2 && self.target != Target::Ivb),
            );
            let converts = self.inst.dst.ty.bytes() != source.ty.bytes();
            self.forbid(
                Rule::Align16Conversion,
                converts && widest_bytes > REGISTER && !self.before(Generation::Gen8),
            );
        }
    }

    fn ternary_regions(&mut self) {
        let inst = self.inst;
        let dst = self.destination_elements();
        if inst.exec.size == 1 {
            self.forbid(Rule::TernaryLoneHalf, inst.dst.ty == Type::HF && dst.start % OWORD >= 8);
            return self.require(Rule::ScalarTernary, ternary::can_widen(inst));
        }
        self.require(Rule::TernaryWidth, inst.exec.size >= 4 || inst.dst.ty == Type::DF);
        self.ternary_alignment(&inst.dst, dst);
        for source in inst.sources() {
            let elements = self.elements(source, source.region);
            if source.region.is_scalar() {
                self.forbid(Rule::TernaryScalarDouble, source.ty == Type::DF);
                self.forbid(
                    Rule::TernaryScalarHalf,
                    source.ty == Type::HF && !self.target.replicates_halves,
                );
            } else {
                self.ternary_alignment(source, elements);
            }
            if dst.registers() == 2 {
                self.overlap(source, elements, dst);
            }
        }
    }

    fn ternary_alignment(&mut self, operand: &Operand, elements: Elements) {
        self.extent(operand, elements);
        let unit = (elements.end() - elements.start).next_power_of_two().min(REGISTER);
        let unit = unit.max(OWORD);
        self.require(Rule::TernaryAlignment, elements.start.is_multiple_of(unit));
    }
}
