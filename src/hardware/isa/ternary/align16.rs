//! The operands of three-source instructions before Gen11.
//!
//! These exist in Align16 mode alone, whose unit is 16 bytes of channels. So one that computes a
//! single value runs as a whole unit with one channel enabled. An [`Inst`] of one channel stands for
//! that form: the encoder widens it, and the decoder narrows it again.

use crate::hardware::isa::{
    Error, Inst, Operand, Place, Region, Result, Type,
    bits::{Reader, Writer},
    codes, decode, encode,
    field::ternary as field,
    rules::Rule,
};

/// The region of a source that is not replicated.
pub const CONTIGUOUS: Region = Region::new(4, 4, 1);
/// The swizzles that repeat the low or the high double of a unit, which cannot be replicated.
const DOUBLE_SWIZZLES: [u8; 2] = [0x44, 0xee];

/// The channels of a unit, and the enable bits of its first.
fn unit(ty: Type) -> (u8, u8) {
    if ty == Type::DF { (2, 0b11) } else { (4, 0b1) }
}

/// The execution mask or a flag ties the result to channel 0, which is the first of its unit.
pub fn can_widen(scalar: &Inst) -> bool {
    let is_free = scalar.exec.no_mask && !scalar.uses_flag();
    is_free || align_to_unit(&mut { scalar.dst }) == 0
}

/// Takes whole elements off the offset until it starts a unit, and gives their number.
fn align_to_unit(operand: &mut Operand) -> u8 {
    let Place::Grf { offset, .. } = &mut operand.place else { return 0 };
    let bytes = u16::from(operand.ty.bytes());
    let channel = *offset / bytes % u16::from(unit(operand.ty).0);
    *offset -= channel * bytes;
    channel as u8
}

fn advance(operand: &mut Operand, channel: u8) {
    if let Place::Grf { offset, .. } = &mut operand.place {
        *offset += u16::from(channel * operand.ty.bytes());
    }
    operand.channels = None;
}

pub fn widen_scalar(scalar: &Inst) -> Result<Inst> {
    let mut inst = *scalar;
    if inst.exec.size != 1 || inst.dst.channels.is_some() {
        return Ok(inst);
    }
    if !can_widen(scalar) {
        return Err(Error(Rule::ScalarTernary.to_string()));
    }
    let (channels, enable) = unit(inst.dst.ty);
    let channel = align_to_unit(&mut inst.dst);
    inst.exec.size = channels;
    inst.dst.channels = Some(enable << (channel * 4 / channels));
    inst.dst.region = Region::stride(1);
    for source in &mut inst.src {
        source.region = Region::SCALAR;
        if source.ty == Type::DF {
            source.region = CONTIGUOUS;
            source.channels = Some(DOUBLE_SWIZZLES[usize::from(align_to_unit(source))]);
        }
    }
    Ok(inst)
}

/// The instruction of one channel that `wide` is the encoding of.
fn narrow_scalar(wide: &Inst) -> Option<Inst> {
    let mut inst = *wide;
    let channel = inst.dst.channels?.trailing_zeros() as u8 * unit(inst.dst.ty).0 / 4;
    inst.exec.size = 1;
    advance(&mut inst.dst, channel);
    for source in &mut inst.src {
        advance(source, u8::from(source.channels == Some(DOUBLE_SWIZZLES[1])));
        source.region = Region::SCALAR;
    }
    (widen_scalar(&inst).ok()? == *wide && inst.opcode != crate::hardware::isa::Opcode::Madm)
        .then_some(inst)
}

fn may_mix(first: Type, target: crate::hardware::target::Target) -> bool {
    target.mixes_floats && matches!(first, Type::F | Type::HF)
}

pub fn read(bits: &mut Reader, inst: &mut Inst) -> Result<()> {
    if !inst.control.align16 {
        return Err(Error("a three-source instruction must be in Align16 mode".into()));
    }
    let reg = decode::general_register(bits, &field::DST_REGISTER)?;
    let place = Place::Grf { reg, offset: bits.get(&field::DST_OFFSET) as u16 * 4 };
    inst.dst =
        Operand::new(place, bits.coded(&field::DST_TYPE, codes::TERNARY_TYPES)?, Region::stride(1));
    let channels = bits.byte(&field::DST_CHANNELS);
    inst.dst.channels =
        (channels != codes::CHANNELS_XYZW || inst.exec.size == 1).then_some(channels);
    let first_type = bits.coded(&field::SRC_TYPE, codes::TERNARY_TYPES)?;
    let may_mix = may_mix(first_type, bits.target);
    for (index, fields) in field::SRC.iter().enumerate() {
        let ty = match index {
            1 | 2 if may_mix && bits.flag(&field::IS_HALF[index - 1]) => Type::HF,
            1 | 2 if may_mix => Type::F,
            _ => first_type,
        };
        let odd_word = may_mix && ty == Type::HF && bits.flag(&fields.odd_word);
        let offset = bits.get(&fields.offset) as u16 * 4 + u16::from(odd_word) * 2;
        let replicates = bits.flag(&fields.replicate);
        let swizzle = if replicates { codes::SWIZZLE_XYZW } else { bits.byte(&fields.swizzle) };
        inst.src[index] = Operand {
            place: Place::Grf { reg: decode::general_register(bits, &fields.register)?, offset },
            ty,
            region: if replicates { Region::SCALAR } else { CONTIGUOUS },
            negate: bits.flag(&fields.negate),
            abs: bits.flag(&fields.abs),
            channels: (swizzle != codes::SWIZZLE_XYZW).then_some(swizzle),
        };
    }
    *inst = narrow_scalar(inst).unwrap_or(*inst);
    Ok(())
}

pub fn write(bits: &mut Writer, inst: &Inst) {
    const ONLY_REGISTERS: &str = "a three-source instruction takes only general registers";
    let Place::Grf { reg, offset } = inst.dst.place else { return bits.fail(ONLY_REGISTERS) };
    if !inst.control.align16 || inst.dst.region.hstride != 1 {
        bits.fail(
            "a three-source instruction is in Align16 mode, and its destination has stride 1",
        );
    }
    encode::general_register(bits, &field::DST_REGISTER, reg);
    bits.set_scaled(&field::DST_OFFSET, offset, 4);
    bits.set_type(&field::DST_TYPE, codes::TERNARY_TYPES, inst.dst.ty);
    bits.set(&field::DST_CHANNELS, inst.dst.channels.unwrap_or(codes::CHANNELS_XYZW));
    let first_type = inst.src[0].ty;
    bits.set_type(&field::SRC_TYPE, codes::TERNARY_TYPES, first_type);
    let may_mix = may_mix(first_type, bits.target);
    for (index, (fields, source)) in field::SRC.iter().zip(&inst.src).enumerate() {
        let Place::Grf { reg, mut offset } = source.place else { return bits.fail(ONLY_REGISTERS) };
        if may_mix && source.ty == Type::HF {
            bits.set(&fields.odd_word, offset & 2 != 0);
            offset &= !2;
            if index > 0 {
                bits.set(&field::IS_HALF[index - 1], true);
            }
        } else if source.ty != if may_mix { Type::F } else { first_type } {
            bits.fail("the sources of a three-source instruction share one type");
        }
        let replicates = source.region.is_scalar();
        if !replicates && source.region.uniform_stride() != Some(1) {
            bits.fail("a source of a three-source instruction is one element, or contiguous");
        }
        encode::general_register(bits, &fields.register, reg);
        bits.set_scaled(&fields.offset, offset, 4);
        bits.set(&fields.replicate, replicates);
        bits.set(&fields.swizzle, source.channels.unwrap_or(codes::SWIZZLE_XYZW));
        bits.set(&fields.negate, source.negate);
        bits.set(&fields.abs, source.abs);
    }
}
