//! Legalisation: makes each instruction obey its target's rules for regions and widths.
//!
//! Selection writes operands as rows of any stride and length. Here a source that an instruction
//! cannot take is copied to one that it can, an instruction that is too wide is split, and the rows
//! get their regions.
//!
//! ```text
//! add (32) v4:d v0:d 1     =>     add (16|M0)  v4:d v0<8;8,1>:d 1
//!                                 add (16|M16) v6:d v2<8;8,1>:d 1
//! ```

use crate::{
    backend::mir::{
        Builder, Layout, Rewriter, Role, Rule, VInst, VInstr, VOperand, Virtual, integer_type,
    },
    hardware::{
        isa::{Detail, Exec, MathFn, OWORD, Opcode, Place, REGISTER, Region, Type},
        target::Target,
    },
};
use smallvec::SmallVec;

pub fn legalize(code: &mut Virtual, target: Target) {
    let mut recent = Recent::default();
    Rewriter::run(code, target, |b, index, instr| {
        if index == 0 {
            recent.clear();
        }
        if instr.inst.send().is_some() || instr.inst.dst.is_absent() {
            b.keep(*instr);
        } else if !target.qwords
            && instr.inst.dst.ty.bytes() == 8
            && !matches!(instr.role, Role::Undefined | Role::Keep)
        {
            b.move_in_halves(instr);
        } else {
            b.widen_bytes(instr);
            b.match_select_types(instr);
            b.fix_sources(instr, &mut recent);
            b.split(instr);
        }
        let run = |operand: &VOperand| operand.reg().map(|reg| b.code.registers.run_index(reg));
        recent.retain(|copy| {
            run(&copy.0.0) != run(&instr.inst.dst)
                && !matches!(instr.role, Role::Indexes(..) | Role::Receives(_))
        });
    });
}

/// The latest copies of a block, each after its source, lanes, stride and offset. More would hold
/// too many registers.
type Recent = SmallVec<[((VOperand, Exec, u32, u32), VOperand); MAX_RECENT]>;
const MAX_RECENT: usize = 3;

fn is_row(operand: &VOperand) -> bool {
    operand.reg().is_some() && operand.stride() != 0
}

/// The bytes from the start of an operand's register to the end of its last element.
fn extent(operand: &VOperand, count: u8) -> u32 {
    operand.offset() + u32::from(count - 1) * operand.stride_bytes() + u32::from(operand.ty.bytes())
}

/// Whether the second half of the elements starts just where `boundary` is crossed.
fn splits_evenly(operand: &VOperand, count: u8, boundary: u32) -> bool {
    extent(operand, count / 2) <= boundary
        && operand.offset() + u32::from(count / 2) * operand.stride_bytes() >= boundary
}

fn widest(inst: &VInst) -> u8 {
    inst.sources().map(|source| source.ty.bytes()).fold(inst.dst.ty.bytes(), u8::max)
}

impl Rewriter<'_> {
    /// Only a payload holds whole qwords on a target that has no such type.
    fn move_in_halves(&mut self, instr: &VInstr) {
        for half in 0..2 {
            let [dst, source] =
                [instr.inst.dst, instr.inst.src[0]].map(|operand| operand.part(Type::UD, half));
            self.split_new(
                Rule::QwordMove,
                instr,
                VInst::new(Opcode::Mov, instr.inst.exec, dst, &[source]),
                instr.merges || half > 0,
            );
        }
    }

    fn widen_bytes(&mut self, instr: &mut VInstr) {
        let source = instr.inst.src[1];
        if self.target.bytes_in_src0_only && source.ty.bytes() == 1 {
            let exec = if source.stride() == 0 { Exec::SCALAR } else { instr.inst.exec };
            let word = self.temporary(exec, integer_type(2, source.ty.is_signed_integer()));
            self.split_new(
                Rule::ByteSource,
                instr,
                VInst::new(
                    Opcode::Mov,
                    exec,
                    word,
                    &[VOperand { negate: false, abs: false, ..source }],
                ),
                false,
            );
            instr.inst.src[1] = VOperand { negate: source.negate, abs: source.abs, ..word };
        }
    }

    /// A `sel` may not convert, so one of its sources must be as wide as its destination.
    fn match_select_types(&mut self, instr: &mut VInstr) {
        let inst = &instr.inst;
        if inst.opcode != Opcode::Sel
            || inst.sources().any(|it| it.ty.bytes() >= inst.dst.ty.bytes())
        {
            return;
        }
        let (inst, second) = (*inst, inst.src[1]);
        let wide =
            integer_type(inst.dst.ty.bytes(), inst.sources().any(|it| it.ty.is_signed_integer()));
        instr.inst.src[1] = match (second.place, second.ty) {
            (Place::Imm(bits), Type::W) => VOperand::imm((bits as i16 as u32).into(), wide),
            (Place::Imm(bits), _) => VOperand::imm(bits, wide),
            _ => {
                let exec = if second.stride() == 0 { Exec::SCALAR } else { inst.exec };
                let copy = self.temporary(exec, wide);
                self.split_new(
                    Rule::SameTypes,
                    instr,
                    VInst::new(Opcode::Mov, exec, copy, &[second]),
                    false,
                );
                copy
            }
        };
    }

    fn split_new(&mut self, rule: Rule, user: &VInstr, inst: VInst, merges: bool) {
        let instr = self.code.program.ids.instr(inst, user.origin, rule);
        self.split(&VInstr { merges, ..instr });
    }

    fn fix_sources(&mut self, instr: &mut VInstr, recent: &mut Recent) {
        let needs_level = self.target.aligned_reals && instr.inst.dst.ty.is_float();
        let source = instr.inst.src[0];
        if needs_level
            && instr.inst.opcode == Opcode::Mov
            && source.ty == instr.inst.dst.ty
            && !source.has_modifier()
            && !instr.inst.saturate
            && instr.inst.cond.is_none()
            && source.reg().is_some()
        {
            let raw = integer_type(source.ty.bytes(), false);
            (instr.inst.dst, instr.inst.src[0]) =
                (instr.inst.dst.retyped(raw), source.retyped(raw));
            return;
        }
        let inst = &instr.inst;
        let needs_plain = inst.opcode.sources() == 3 || inst.opcode == Opcode::Math;
        let needs_qwords = self.target.restricted_regions && widest(inst) == 8;
        if inst.exec.size == 1
            || !(needs_plain || needs_qwords || needs_level)
            || matches!(instr.role, Role::Undefined | Role::Keep)
            || self.goes_lane_by_lane(inst)
        {
            return;
        }
        let inst = *inst;
        let (stride, offset) = if inst.dst.is_null() {
            (if needs_level { inst.dst.ty.bytes().into() } else { 8 }, 0)
        } else {
            (inst.dst.stride_bytes(), inst.dst.offset())
        };
        for index in 0..3 {
            let source = inst.src[index];
            // Align16 replicates only a dword, or a half that starts one.
            let replicates = !inst.control.align16
                || (source.ty.bytes() < 8
                    && source.offset().is_multiple_of(4)
                    && (source.ty != Type::HF || self.target.replicates_halves));
            let has_region = match inst.opcode.sources() {
                3 => {
                    self.target.align1_ternaries
                        && index < 2
                        && !needs_level
                        && source.stride() <= 4
                        && source.offset() < source.stride_bytes()
                }
                // IGC is seen to convert packed halves.
                _ => {
                    inst.opcode == Opcode::Mov
                        && needs_level
                        && source.ty == Type::HF
                        && inst.dst.ty == Type::F
                        && source.stride() == 1
                        && source.offset() == 0
                }
            };
            let is_aligned =
                has_region || (source.stride_bytes() == stride && source.offset() == offset);
            if source.reg().is_some()
                && !(if source.stride() == 0 { replicates } else { is_aligned })
            {
                let rule = if needs_plain {
                    Rule::PlainOperand
                } else if needs_level {
                    Rule::AlignedReals
                } else {
                    Rule::QwordRegion
                };
                let wanted =
                    (VOperand { negate: false, abs: false, ..source }, inst.exec, stride, offset);
                let copy = match recent.iter().position(|it| it.0 == wanted) {
                    Some(known) => recent.remove(known).1,
                    None => self.realigned(instr, wanted.0, stride, offset, rule),
                };
                if recent.len() == MAX_RECENT {
                    recent.remove(0);
                }
                recent.push((wanted, copy));
                instr.inst.src[index] = VOperand { negate: source.negate, abs: source.abs, ..copy };
            }
        }
    }

    /// A copy of `source` at another stride and offset, made with no 64-bit region.
    fn realigned(
        &mut self,
        user: &VInstr,
        source: VOperand,
        stride: u32,
        offset: u32,
        rule: Rule,
    ) -> VOperand {
        let exec = user.inst.exec;
        let layout = if offset > 0 { Layout::Shared } else { Layout::of(exec, stride as u8) };
        let reg =
            self.code.registers.add((offset + u32::from(exec.size) * stride).max(REGISTER), layout);
        let copy = VOperand::row(reg, source.ty, (stride / u32::from(source.ty.bytes())) as u8)
            .plus_bytes(offset);
        let in_halves =
            source.ty.bytes() == 8 && self.target.restricted_regions && source.stride() != 0;
        let raw = integer_type(if in_halves { 4 } else { source.ty.bytes() }, false);

        for half in 0..source.ty.bytes() / raw.bytes() {
            let inst =
                VInst::new(Opcode::Mov, exec, copy.part(raw, half), &[source.part(raw, half)]);
            self.split_new(rule, user, inst, half > 0);
        }
        copy
    }

    /// The most lanes that the opcode runs on, whatever its regions.
    fn most_lanes(&self, inst: &VInst) -> u8 {
        match (inst.opcode, inst.detail) {
            (_, Detail::Math(MathFn::IntQuotient | MathFn::IntRemainder)) => 8,
            (Opcode::Bfi2, _) => self.target.bit_insert_lanes,
            (Opcode::Cmp, _) if !inst.dst.is_null() => self.target.compare_lanes,
            (opcode, _) if opcode.sources() == 3 => self.target.three_source_lanes,
            _ if inst.dst.ty == Type::F && inst.src[0].ty == Type::HF => 8,
            _ => 16,
        }
    }

    /// With restricted regions, a row of qwords has at least two in a register.
    fn goes_lane_by_lane(&self, inst: &VInst) -> bool {
        self.target.restricted_regions
            && inst.dst.ty.bytes() == 8
            && inst.dst.stride_bytes() > OWORD
    }

    fn regions_fit(&self, inst: &VInst) -> bool {
        let (count, dst) = (inst.exec.size, &inst.dst);
        let spans_two = |operand: &VOperand| extent(operand, count) > REGISTER;
        let mut rows = inst.src.iter().enumerate().filter(|(_, source)| is_row(source));
        if count == 1 || self.goes_lane_by_lane(inst) {
            return count == 1;
        }
        if u32::from(count) * u32::from(widest(inst)) > 2 * REGISTER
            || rows.clone().any(|(_, source)| extent(source, count) > 2 * REGISTER)
        {
            return false;
        }
        let dst_is_two = if dst.reg().is_some() {
            spans_two(dst)
        } else {
            u32::from(count * dst.ty.bytes()) > REGISTER
        };
        if dst.reg().is_some()
            && (dst.stride() > 4
                || extent(dst, count) > 2 * REGISTER
                || (dst_is_two && !splits_evenly(dst, count, REGISTER)))
        {
            return false;
        }
        if dst_is_two {
            // Each register of the destination takes its elements from one register of a source.
            return rows.all(|(index, source)| match spans_two(source) {
                true => splits_evenly(source, count, REGISTER),
                false => {
                    !self.target.paired_registers
                        || (index == 0
                            && source.stride_bytes() == 2
                            && source.ty.bytes() == 2
                            && dst.ty.bytes() == 4
                            && !dst.ty.is_float())
                }
            });
        }
        let in_one_oword = extent(dst, count) <= OWORD || dst.offset() >= OWORD;
        dst.reg().is_none()
            || in_one_oword
            || splits_evenly(dst, count, OWORD)
            || !rows.any(|(_, source)| spans_two(source))
    }

    fn split(&mut self, instr: &VInstr) {
        let exec = instr.inst.exec;
        let too_wide = exec.size > self.most_lanes(&instr.inst);
        if !too_wide && self.regions_fit(&instr.inst) {
            return give_regions(&mut self.keep(*instr).inst);
        }
        let size = exec.size / 2;
        let uses_channels = !exec.no_mask || instr.inst.pred.is_some() || instr.inst.writes_flag();
        let mut half = *instr;
        half.inst.exec.size = size;
        self.split(&half);

        half.inst.exec =
            Exec { size, offset: if uses_channels { exec.offset + size } else { 0 }, ..exec };
        half.inst.src = instr.inst.src.map(|source| source.at_element(size.into()));
        half.inst.dst = instr.inst.dst.at_element(size.into());
        half.merges |= half.inst.dst.reg().is_some()
            && half.inst.dst.reg() == instr.inst.dst.at_element(u32::from(size) - 1).reg();
        half.id = self.code.program.ids.fresh();
        if instr.role == Role::Plain {
            half.rule = if too_wide && size <= 8 { Rule::EightLanes } else { Rule::Split };
        }
        self.split(&half);
    }
}

fn give_regions(inst: &mut VInst) {
    let count = inst.exec.size;
    let (is_align16, is_macro_start) = (inst.control.align16, inst.is_macro_start());
    for source in inst
        .src
        .iter_mut()
        .filter(|source| matches!(source.place, Place::Grf { .. } | Place::Arf { .. }))
    {
        let (stride, step) = (source.stride(), source.stride_bytes());
        // The elements of one row may not cross into the next register.
        let stays_inside = |&width: &u8| {
            let row = u32::from(width) * step;
            width <= count
                && row <= REGISTER
                && (extent(source, count) <= REGISTER || source.offset() % row < step)
        };
        source.region = match stride {
            _ if stride == 0 || count == 1 => Region::SCALAR,
            _ if is_macro_start => Region::new(OWORD as u8 / source.ty.bytes(), 4, 1),
            _ if is_align16 => Region::new(4, 4, 1),
            1 if count >= 8 && step <= 4 && source.offset() == 0 => Region::new(8, 8, 1),
            _ => match [8, 4, 2].into_iter().find(stays_inside).filter(|_| stride <= 4) {
                Some(width) => Region::new(width * stride, width, stride),
                None => Region::new(stride, 1, 0),
            },
        };
    }
    // A destination narrower than the execution type has that type's stride, even for one lane.
    let execution = inst.sources().map(|source| source.ty.bytes()).fold(2, u8::max);
    let is_byte_move =
        inst.opcode == Opcode::Mov && inst.src[0].ty == inst.dst.ty && !inst.saturate;
    let least = if is_byte_move { 1 } else { (execution / inst.dst.ty.bytes()).max(1) };
    inst.dst.region = Region::stride(if count == 1 { least } else { inst.dst.stride().max(least) });
}
