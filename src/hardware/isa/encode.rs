//! Instructions to bytes. A value that its field cannot hold is an error, and unused bits are zero.

use super::{
    Arf, Detail, FULL_BYTES, GRF_BYTES, GRF_COUNT, Grf, Inst, Opcode, Operand, Place, Region,
    Result, Send, Type,
    bits::{Field, Writer},
    codes, decode,
    field::{self, PlaceFields, split},
    ternary,
};
use super::{SyncFn, bits::Layout, field::unified as unified_field, unified};
use crate::hardware::target::{Generation, Target};

/// The bytes of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding([u8; FULL_BYTES]);

impl Encoding {
    pub(super) fn new(word: u128) -> Self {
        Self(word.to_le_bytes())
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0[..decode::length(&self.0)]
    }
}

/// The full-size form of `inst`.
pub fn encode(inst: &Inst, target: Target) -> Result<Encoding> {
    full_word(inst, target, FULL_BYTES).map(Encoding::new)
}

/// `length` is the size that the instruction will have, from which `jmpi` counts.
pub(super) fn full_word(inst: &Inst, target: Target, length: usize) -> Result<u128> {
    let mut bits = Writer::new(target);
    let opcode = inst.opcode;
    if !opcode.exists_on(target.generation) {
        bits.fail(format!("{target} has no {}", opcode.name()));
    }
    bits.set(&field::OPCODE, opcode.code(target.generation));
    let is_gen12 = Layout::of(target) == Layout::Gen12;
    if inst.control.swsb != Default::default() {
        match inst.control.swsb.encode(opcode, target).filter(|_| is_gen12) {
            Some(code) => bits.set(&field::SWSB, code),
            None => bits.fail(format!(
                "{} cannot have {{{}}} on {target}",
                opcode.name(),
                inst.control.swsb
            )),
        }
    }
    bits.set(&field::BREAKPOINT, inst.control.breakpoint);
    let align16 = inst.control.align16;
    match (opcode, inst.detail) {
        (Opcode::Nop | Opcode::Illegal, _) => return bits.finish(),
        (_, Detail::Send(message)) if is_gen12 && opcode.is_send() => {
            bits.set(&field::SFID, message.sfid);
            bits.set(&field::END_OF_THREAD, message.end_of_thread);
            unified::write_send(&mut bits, inst, &message);
        }
        _ if is_gen12 && opcode.is_branch() => unified::write_branch(&mut bits, inst),
        (Opcode::Sync, detail) => {
            let function = if let Detail::Sync(function) = detail { function } else { SyncFn::Nop };
            bits.set(&field::SYNC_FN, function.row().1);
            bits.set(&field::DST_STRIDE, 1u8);
            if inst.src[0].is_imm() {
                source(&mut bits, 0, &inst.src[0], false);
            }
        }
        _ if opcode.sources() == 3 && target.align1_ternaries => {
            ternary::align1::write(&mut bits, inst)
        }
        _ if inst.is_macro_start()
            && !align16
            && inst.src.iter().chain([&inst.dst]).any(names_accumulator) =>
        {
            let by_subregister = |mut operand: Operand| {
                if let Place::Grf { offset, .. } = &mut operand.place {
                    *offset = operand.channels.take().unwrap_or(0).into();
                }
                operand
            };
            return full_word(
                &Inst { dst: by_subregister(inst.dst), src: inst.src.map(by_subregister), ..*inst },
                target,
                length,
            );
        }
        _ if opcode.sources() == 3 => {
            let inst = ternary::align16::widen_scalar(inst)?;
            controls(&mut bits, &inst);
            ternary::align16::write(&mut bits, &inst);
            return bits.finish();
        }
        (Opcode::Wait, _) => {
            let notification = Operand::new(inst.src[0].place, inst.src[0].ty, Region::stride(1));
            destination(&mut bits, &notification, align16);
            source(&mut bits, 0, &inst.src[0], align16);
        }
        (Opcode::Ret, _) => {
            destination(&mut bits, &Operand::null(Type::UD), align16);
            source(&mut bits, 0, &inst.src[0], align16);
        }
        (Opcode::Dim, _) => {
            destination(&mut bits, &inst.dst, align16);
            source(&mut bits, 0, &Operand::imm(0, Type::F), align16);
            match inst.src[0].place {
                Place::Imm(value) if inst.src[0].ty == Type::DF => bits.set(&field::IMM64, value),
                _ => bits.fail("dim takes an immediate of type :df"),
            }
        }
        _ if opcode.is_branch() => branch(&mut bits, inst, length),
        (_, Detail::Send(message)) if opcode.is_send() => send(&mut bits, inst, &message),
        _ if opcode.is_send() => bits.fail("a send needs a message"),
        _ => {
            destination(&mut bits, &inst.dst, align16);
            source(&mut bits, 0, &inst.src[0], align16);
            if inst.source_count() == 2 {
                if inst.src[0].is_imm() {
                    bits.fail("only the last source can be an immediate");
                }
                source(&mut bits, 1, &inst.src[1], align16);
            }
        }
    }
    controls(&mut bits, inst);
    bits.finish()
}

/// Of a macro's operand in Align1 mode.
fn names_accumulator(operand: &Operand) -> bool {
    matches!(operand.place, Place::Grf { .. }) && operand.channels.is_some()
}

fn controls(bits: &mut Writer, inst: &Inst) {
    let (opcode, control) = (inst.opcode, &inst.control);
    bits.set(&field::ALIGN16, control.align16);
    bits.set(&field::NO_DD_CLEAR, control.no_dd_clear);
    bits.set(&field::NO_DD_CHECK, control.no_dd_check);
    bits.set_coded(&field::THREAD, codes::thread_controls(bits.target), control.thread);
    if control.serialize || control.ex_bso {
        bits.set(&unified_field::SERIALIZE, control.serialize);
        bits.set(&unified_field::EX_BSO, control.ex_bso);
        if !opcode.is_send() {
            bits.fail("only a send has Serialize or ExBSO");
        }
    }
    if Layout::of(bits.target) == Layout::Gen12 {
        if control.acc_write && opcode.is_send() {
            bits.fail("a send has no AccWrEn");
        }
        if inst.cond.is_some() && inst.src[0].is_imm() && inst.src[0].ty.bytes() == 8 {
            bits.fail("a 64-bit immediate leaves no room for a condition");
        }
    }
    let is_gen8_branch = opcode.is_branch() && bits.target.generation >= Generation::Gen8;
    if control.branch_ctrl && !(is_gen8_branch && opcode.has_branch_ctrl()) {
        bits.fail("only if, else and goto have branch control, from Gen8");
    }
    if control.acc_write && is_gen8_branch {
        bits.fail("a branch has no AccWrEn");
    }
    bits.set(&field::ACC_WRITE, control.acc_write || control.branch_ctrl);
    bits.set_coded(&field::EXEC_SIZE, codes::EXEC_SIZES, inst.exec.size);
    if !inst.exec.offset.is_multiple_of(4) {
        bits.fail("the first channel must be a multiple of 4");
    }
    bits.set(&field::QUARTER, inst.exec.offset / 8);
    bits.set(&field::NIBBLE, inst.exec.offset / 4 % 2);
    bits.set(&field::NO_MASK, inst.exec.no_mask);
    if let Some(pred) = inst.pred {
        let (_, modes) = codes::predicates(control.align16);
        bits.set_coded(&field::PREDICATE, modes, Some(pred.mode));
        bits.set(&field::INVERT, pred.invert);
    }
    let computes = !opcode.is_send() && !opcode.is_branch() && opcode != Opcode::Sync;
    if inst.cond.is_some() && (!computes || opcode == Opcode::Math) {
        bits.fail(format!("{} has no conditional modifier", opcode.name()));
    }
    if inst.dst.has_modifier() {
        bits.fail("a destination has no modifier");
    }
    if inst.saturate && !computes {
        bits.fail(format!("{} cannot saturate", opcode.name()));
    }
    let is_wide = inst.src[0].is_imm() && inst.src[0].ty.bytes() == 8;
    let has_function = matches!(opcode, Opcode::Math | Opcode::Sync);
    if is_wide && has_function && Layout::of(bits.target) == Layout::Gen12 {
        bits.fail(codes::IMMEDIATE_OVER_FUNCTION);
    }
    match inst.detail {
        Detail::Math(function) => bits.set(&field::MATH_FN, function.code()),
        _ if opcode == Opcode::Math => bits.fail("math needs a function"),
        _ => bits.set_coded(&field::COND, codes::CONDS, inst.cond),
    }
    bits.set(&field::SATURATE, inst.saturate);
    if inst.uses_flag() {
        if opcode == Opcode::Dim {
            bits.fail(codes::DIM_HAS_NO_FLAG);
        }
        bits.set(
            if opcode.sources() == 3 && !bits.target.align1_ternaries {
                &field::ternary::FLAG
            } else {
                &field::FLAG
            },
            inst.flag.0,
        );
    }
}

#[inline(always)]
pub(super) fn general_register(bits: &mut Writer, field: &Field, reg: Grf) {
    if usize::from(reg.0) >= GRF_COUNT {
        bits.refuse(field, &reg);
    }
    bits.set(field, reg.0);
}

/// Writes all but the file, which it gives. `unit` is the bytes that the offset counts.
#[inline(always)]
fn place(bits: &mut Writer, fields: &PlaceFields, place: Place, unit: u16) -> u8 {
    let (file, offset) = match place {
        Place::Grf { reg, offset } => {
            general_register(bits, &fields.register, reg);
            (codes::GRF, offset)
        }
        Place::Arf { reg, offset } => {
            bits.set(&fields.register, reg.0);
            (codes::ARF, offset.into())
        }
        Place::Indirect { address, offset } => {
            bits.set(&fields.indirect, true);
            bits.set(&fields.address, address);
            match unit {
                1 => bits.set_signed(&fields.address_offset, offset.into(), 1),
                _ => bits.set_signed(&fields.address_offset16, offset.into(), 16),
            }
            return codes::GRF;
        }
        Place::Absent | Place::Imm(_) => {
            bits.fail(format!("{} must be a register", fields.file.role.name()));
            return codes::ARF;
        }
    };
    match unit {
        1 => bits.set(&fields.offset, offset),
        16 => bits.set_scaled(&fields.offset16, offset, 16),
        _ if offset != 0 => bits.fail("a send's operands must start at a register's first byte"),
        _ => {}
    }
    file
}

#[inline(always)]
fn typed_place(bits: &mut Writer, fields: &PlaceFields, operand: &Operand, unit: u16) {
    let file = place(bits, fields, operand.place, unit);
    // On Gen12 an address offset lies over the file.
    if !matches!(operand.place, Place::Indirect { .. }) || Layout::of(bits.target) != Layout::Gen12
    {
        bits.set(&fields.file, file);
    }
    bits.set_type(&fields.ty, codes::types(bits.target)[0], operand.ty);
}

fn destination(bits: &mut Writer, dst: &Operand, align16: bool) {
    typed_place(bits, &field::DST, dst, if align16 { 16 } else { 1 });
    bits.set_coded(&field::DST_STRIDE, codes::HSTRIDES, dst.region.hstride);
    if align16 {
        bits.set(&field::DST_CHANNELS, dst.channels.unwrap_or(codes::CHANNELS_XYZW));
    }
}

fn source(bits: &mut Writer, index: usize, operand: &Operand, align16: bool) {
    // Each source gets its own copy of the code, in which the fields' places are constants.
    match index {
        0 => source_at::<0>(bits, operand, align16),
        _ => source_at::<1>(bits, operand, align16),
    }
}

fn source_at<const INDEX: usize>(bits: &mut Writer, operand: &Operand, align16: bool) {
    let fields = &field::SRC[INDEX];
    if let Place::Imm(value) = operand.place {
        match Layout::of(bits.target) {
            Layout::Gen12 => bits.set(&fields.is_immediate, true),
            Layout::Gen7 | Layout::Gen8 => bits.set(&fields.place.file, codes::IMM),
        }
        bits.set_type(&fields.place.ty, codes::types(bits.target)[1], operand.ty);
        match operand.ty.immediate_bytes() {
            _ if operand.has_modifier() => bits.fail("an immediate has no modifier"),
            2 => {
                bits.set(&field::IMM16[INDEX], value);
                bits.set(&field::IMM32[INDEX], value << 16);
            }
            8 if INDEX == 0 => bits.set(&field::IMM64, value),
            8 => bits.fail("a 64-bit immediate leaves no room for another source"),
            _ => bits.set(&field::IMM32[INDEX], value),
        }
        return;
    }
    typed_place(bits, &fields.place, operand, if align16 { 16 } else { 1 });
    bits.set(&fields.abs, operand.abs);
    bits.set(&fields.negate, operand.negate);
    bits.set_coded(&fields.vstride, codes::VSTRIDES, operand.region.vstride);
    if align16 {
        bits.set(&fields.swizzle, operand.channels.unwrap_or(codes::SWIZZLE_XYZW));
    } else {
        bits.set_coded(&fields.width, codes::WIDTHS, operand.region.width);
        bits.set_coded(&fields.hstride, codes::HSTRIDES, operand.region.hstride);
    }
}

fn branch(bits: &mut Writer, inst: &Inst, length: usize) {
    let (opcode, target, align16) = (inst.opcode, bits.target, inst.control.align16);
    let is_gen7 = target.generation < Generation::Gen8;
    let ip = |region| Operand::new(Place::Arf { reg: Arf::IP, offset: 0 }, Type::UD, region);
    match opcode {
        Opcode::Call | Opcode::Calla => {
            destination(bits, &inst.dst, align16);
            let pair = Operand { region: Region::PAIR, ..Operand::null(Type::UD) };
            source(bits, 0, &pair, align16);
        }
        Opcode::Jmpi => {
            destination(bits, &ip(Region::stride(1)), align16);
            source(bits, 0, &ip(Region::SCALAR), align16);
        }
        Opcode::Brd | Opcode::Brc => {
            destination(bits, &Operand { ty: Type::D, ..ip(Region::stride(1)) }, align16);
        }
        _ => destination(bits, &Operand::null(Type::UD), align16),
    }
    let Detail::Branch { jip, uip } = inst.detail else {
        match codes::distance_source(opcode) {
            Some(index) if !inst.src[0].is_imm() => source(bits, index, &inst.src[0], align16),
            _ => bits.fail(format!("{} needs a label", opcode.name())),
        }
        return;
    };
    let has_uip = opcode.has_uip(target.generation);
    let (jip_field, uip_field, unit) = codes::distances(opcode, target);
    let is_word = is_gen7 && !opcode.is_jump();
    let is_in_src0 =
        if opcode == Opcode::Brd { target != Target::Ivb } else { has_uip && !is_gen7 };
    let holder = usize::from(!is_in_src0);
    source(bits, holder, &Operand::imm(0, if is_word { Type::W } else { Type::D }), align16);
    let jip = i64::from(jip) - if opcode == Opcode::Jmpi { length as i64 } else { 0 };
    bits.set_signed(jip_field, jip, unit);
    if has_uip {
        bits.set_signed(uip_field, uip.into(), unit);
    } else if unit > 1 && jip < 0 && (!is_word || opcode == Opcode::Brd) {
        // The distance has 16 bits, but stands in a dword.
        bits.set_signed(uip_field, -unit, unit);
    }
}

fn send(bits: &mut Writer, inst: &Inst, send: &Send) {
    let whole = GRF_BYTES as u16;
    bits.set(&field::SFID, send.sfid);
    bits.set(&field::END_OF_THREAD, send.end_of_thread);
    bits.set(&field::DESCRIPTOR, send.desc.unwrap_or(0));
    if inst.src.iter().any(|payload| payload.has_modifier() || payload.channels.is_some()) {
        bits.fail("a payload has no modifier and no swizzle");
    }
    let mut unwritten = send.ex_desc;
    if inst.opcode.is_split_send() {
        if inst.dst.channels.is_some() {
            bits.fail("a split send has no channel enables");
        }
        typed_place(bits, &split::DST_PLACE, &inst.dst, whole);
        if place(bits, &split::SRC0_PLACE, inst.src[0].place, whole) != codes::GRF {
            bits.fail("a payload must lie in general registers");
        }
        match inst.src[1].place {
            Place::Grf { reg, offset: 0 } => {
                bits.set(&split::SRC1_FILE, codes::GRF);
                general_register(bits, &split::SRC1_REGISTER, reg);
            }
            Place::Arf { reg, offset: 0 } => bits.set(&split::SRC1_REGISTER, reg.0),
            _ => bits.fail("a second payload must be null, or start at a register's first byte"),
        }
        bits.set(&split::DESC_IN_A0, send.desc.is_none());
        if let Some(address) = send.ex_desc_address {
            bits.set(&split::EX_DESC_IN_A0, true);
            bits.set(&split::EX_DESC_ADDRESS, address);
        } else {
            bits.set(&split::SECOND_LENGTH, send.second_payload_length());
            bits.set(&split::EX_DESC_HIGH, send.ex_desc >> 16);
            unwritten &= 0xffff & !(0x1f << Send::SECOND_LENGTH_SHIFT);
        }
    } else {
        let dst = Operand { region: Region::stride(1), ..inst.dst };
        destination(bits, &dst, inst.control.align16);
        typed_place(bits, &field::SRC[0].place, &inst.src[0], whole);
        let a0 =
            Operand::new(Place::Arf { reg: Arf::ADDRESS, offset: 0 }, Type::UD, Region::SCALAR);
        source(bits, 1, &send.desc.map_or(a0, |_| Operand::imm(0, Type::UD)), false);
        if bits.target.generation >= Generation::Gen9 {
            bits.set(&field::EX_DESC[0], send.ex_desc >> 16 & 0xff);
            bits.set(&field::EX_DESC[1], send.ex_desc >> 24);
            unwritten &= 0xffff;
        }
        if send.ex_desc_address.is_some() {
            bits.fail("only a split send takes its extended descriptor from a0");
        }
    }
    if unwritten != 0 {
        let name = inst.opcode.name();
        bits.fail(format!("{name} has no room for bits {unwritten:#x} of the extended descriptor"));
    }
}

/// Decodes the first instruction of `bytes` and encodes it again. Only the bits that the hardware
/// ignores, where other compilers leave what they like, are carried over as they are.
#[cfg(feature = "internals")]
pub fn reencode(bytes: &[u8], target: Target) -> Result<Encoding> {
    let (original, length) = (decode::full_word(bytes, target)?, decode::length(bytes));
    let (inst, significant) = decode::significant_bits(original, length, target)?;
    let word = full_word(&inst, target, length)? & significant | original & !significant;
    let compact =
        (length == super::COMPACT_BYTES).then(|| super::compact::shrink(word, u128::MAX, target));
    Ok(Encoding::new(compact.flatten().map_or(word, u128::from)))
}
