//! Bytes to instructions.

use super::{
    Arf, COMPACT_BYTES, Detail, Error, Exec, FULL_BYTES, Flag, GRF_COUNT, Grf, Inst, MathFn,
    Opcode, Operand, Place, Predicate, Region, Result, Send, Type,
    bits::{Field, Reader},
    codes, compact,
    field::{self, PlaceFields, split},
    ternary,
};
use super::{SyncFn, bits::Layout, swsb::Swsb, unified};
use crate::hardware::target::{Generation, Target};

/// One instruction of a program, or the bytes that stand in its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decoded {
    pub offset: usize,
    pub length: usize,
    pub inst: Result<Inst>,
}

/// Decodes every instruction of `bytes`, and goes on after one that cannot be decoded.
pub fn decode_program(bytes: &[u8], target: Target) -> Vec<Decoded> {
    let mut program = Vec::with_capacity(bytes.len() / FULL_BYTES);
    let mut offset = 0;
    while offset < bytes.len() {
        let rest = &bytes[offset..];
        let length = length(rest).min(rest.len());
        program.push(Decoded { offset, length, inst: decode(rest, target).map(|(inst, _)| inst) });
        offset += length;
    }
    program
}

/// Decodes the instruction that `bytes` start with, and gives its length.
pub fn decode(bytes: &[u8], target: Target) -> Result<(Inst, usize)> {
    let length = length(bytes);
    let inst = read(&mut Reader::new(full_word(bytes, target)?, target), length)?;
    Ok((inst, length))
}

/// The length that the instruction at the start of `bytes` claims.
pub fn length(bytes: &[u8]) -> usize {
    let is_compact = field::COMPACT.get(word(bytes), Target::Ivb) != 0;
    if is_compact { COMPACT_BYTES } else { FULL_BYTES }
}

/// The first 16 bytes as one number, with zeroes for any that are missing.
pub(super) fn word(bytes: &[u8]) -> u128 {
    u128::from_le_bytes(bytes.first_chunk().copied().unwrap_or_else(|| {
        let mut word = [0; FULL_BYTES];
        word[..bytes.len()].copy_from_slice(bytes);
        word
    }))
}

/// The first instruction of `bytes` in its full-size form.
pub(super) fn full_word(bytes: &[u8], target: Target) -> Result<u128> {
    match length(bytes) {
        length if bytes.len() < length => Err(Error(format!(
            "the code ends after {} of an instruction's {length} bytes",
            bytes.len()
        ))),
        COMPACT_BYTES => compact::expand(word(bytes) as u64, target),
        _ => Ok(word(bytes)),
    }
}

/// The instruction in a full-size word, and the bits that it was read from.
pub(super) fn significant_bits(word: u128, length: usize, target: Target) -> Result<(Inst, u128)> {
    let mut bits = Reader::tracing(word, target);
    let inst = read(&mut bits, length)?;
    Ok((inst, bits.trace.into_iter().flatten().fold(0, |mask, field| mask | field.mask(target))))
}

/// Reads the fields that count in an instruction of `length` bytes, and no others.
pub(super) fn read(bits: &mut Reader, length: usize) -> Result<Inst> {
    let generation = bits.target.generation;
    let is_gen12 = Layout::of(bits.target) == Layout::Gen12;
    if let Some((_, name)) = codes::MATRIX_OPCODES
        .iter()
        .find(|it| generation == Generation::Gen125 && u64::from(it.0) == bits.peek(&field::OPCODE))
    {
        return Err(Error(format!("{name} is a matrix instruction, which genplay does not model")));
    }
    let opcode = bits.find(&field::OPCODE, |code| Opcode::from_code(code, generation))?;
    let mut inst = Inst::new(opcode, Exec::masked(1), Operand::ABSENT, &[]);
    bits.get(&field::COMPACT);
    inst.control.breakpoint = bits.flag(&field::BREAKPOINT);
    if is_gen12 {
        let target = bits.target;
        inst.control.swsb = bits.find(&field::SWSB, |code| Swsb::decode(code, opcode, target))?;
    }
    if matches!(opcode, Opcode::Nop | Opcode::Illegal) {
        return Ok(inst);
    }
    controls(bits, &mut inst)?;
    let align16 = inst.control.align16;
    match opcode {
        _ if is_gen12 && opcode == Opcode::Math && length < FULL_BYTES => {
            return Err(Error("from Gen12, math has no compact form".into()));
        }
        Opcode::Math | Opcode::Sync if is_gen12 && has_wide_immediate(bits) => {
            return Err(Error(codes::IMMEDIATE_OVER_FUNCTION.into()));
        }
        _ if is_gen12 && opcode.is_branch() => unified::read_branch(bits, &mut inst)?,
        _ if is_gen12 && opcode.is_send() => unified::read_send(bits, &mut inst)?,
        // The hardware takes its tokens from an immediate, and otherwise waits for all.
        Opcode::Sync if is_immediate(bits, 0) => inst.src[0] = immediate(bits, 0)?,
        Opcode::Sync => {}
        Opcode::Wait | Opcode::Ret => {
            inst.src[0] = source(bits, 0, align16)?;
            if inst.src[0].is_imm() {
                return Err(Error(format!("{} takes a register", opcode.name())));
            }
        }
        Opcode::Dim => {
            inst.dst = destination(bits, align16)?;
            inst.src[0] = Operand::imm(bits.get(&field::IMM64), Type::DF);
        }
        _ if opcode.is_branch() => branch(bits, &mut inst, length)?,
        _ if opcode.is_send() => send(bits, &mut inst)?,
        _ if opcode.sources() == 3 && bits.target.align1_ternaries => {
            ternary::align1::read(bits, &mut inst)?
        }
        _ if opcode.sources() == 3 => ternary::align16::read(bits, &mut inst)?,
        _ => {
            inst.dst = destination(bits, align16)?;
            inst.src[0] = source(bits, 0, align16)?;
            if inst.source_count() == 2 {
                if inst.src[0].is_imm() {
                    return Err(Error("only the last source can be an immediate".into()));
                }
                inst.src[1] = source(bits, 1, align16)?;
            }
            if inst.is_macro_start() && align16 && bits.target.align1_ternaries {
                return Err(Error("from Gen11, a macro is Align1".into()));
            }
            if inst.is_macro_start() && !align16 && bits.target.align1_ternaries {
                name_accumulators(bits, &mut inst);
            }
        }
    }
    Ok(inst)
}

/// In Align1 mode, the subregisters of a macro's operands name its extra accumulators, and their
/// regions do not count.
fn name_accumulators(bits: &mut Reader, inst: &mut Inst) {
    for (index, operand) in [&mut inst.dst].into_iter().chain(&mut inst.src).enumerate() {
        if let Place::Grf { offset, .. } = &mut operand.place {
            operand.channels = Some(std::mem::take(offset) as u8);
            operand.region = match index.checked_sub(1).map(|source| &field::SRC[source]) {
                Some(source) => {
                    bits.ignore(&[&source.vstride, &source.width, &source.hstride]);
                    ternary::CONTIGUOUS
                }
                None => {
                    bits.ignore(&[&field::DST_STRIDE]);
                    Region::stride(1)
                }
            };
        }
    }
}

fn controls(bits: &mut Reader, inst: &mut Inst) -> Result<()> {
    let opcode = inst.opcode;
    let control = &mut inst.control;
    control.align16 = bits.flag(&field::ALIGN16);
    control.no_dd_clear = bits.flag(&field::NO_DD_CLEAR);
    control.no_dd_check = bits.flag(&field::NO_DD_CHECK);
    control.thread = bits.coded(&field::THREAD, codes::thread_controls(bits.target))?;
    if opcode.is_branch() && bits.target.generation >= Generation::Gen8 {
        control.branch_ctrl = opcode.has_branch_ctrl() && bits.flag(&field::BRANCH_CTRL);
    } else if !opcode.is_send() || Layout::of(bits.target) != Layout::Gen12 {
        control.acc_write = bits.flag(&field::ACC_WRITE);
    }
    inst.exec = Exec {
        size: bits.coded(&field::EXEC_SIZE, codes::EXEC_SIZES)?,
        offset: bits.byte(&field::QUARTER) * 8 + bits.byte(&field::NIBBLE) * 4,
        no_mask: bits.flag(&field::NO_MASK),
    };
    let (predicate, modes) = codes::predicates(control.align16);
    inst.pred = bits
        .coded(predicate, modes)?
        .map(|mode| Predicate { mode, invert: bits.flag(&field::INVERT) });
    if opcode == Opcode::Math {
        inst.detail = Detail::Math(bits.find(&field::MATH_FN, MathFn::from_code)?);
    } else if opcode == Opcode::Sync {
        inst.detail = Detail::Sync(bits.find(&field::SYNC_FN, |code| {
            SyncFn::ALL.iter().copied().find(|it| it.row().1 == code)
        })?);
    } else if has_cond(bits, opcode) {
        inst.cond = bits.coded(&field::COND, codes::CONDS)?;
    }
    if !opcode.is_send() && !opcode.is_branch() && opcode != Opcode::Sync {
        inst.saturate = bits.flag(&field::SATURATE);
    }
    if inst.uses_flag() {
        if opcode == Opcode::Dim {
            return Err(Error(codes::DIM_HAS_NO_FLAG.into()));
        }
        inst.flag = Flag(bits.byte(if opcode.sources() == 3 && !bits.target.align1_ternaries {
            &field::ternary::FLAG
        } else {
            &field::FLAG
        }));
    }
    Ok(())
}

/// Of Gen12.
fn has_wide_immediate(bits: &Reader) -> bool {
    is_immediate(bits, 0) && bits.peek(&field::SRC[0].place.ty) & 3 == 3
}

fn has_cond(bits: &Reader, opcode: Opcode) -> bool {
    // On Gen12 a 64-bit immediate lies over the field.
    let is_covered = || {
        Layout::of(bits.target) == Layout::Gen12
            && opcode.sources() == 1
            && has_wide_immediate(bits)
    };
    !opcode.is_send() && !opcode.is_branch() && opcode != Opcode::Bfn && !is_covered()
}

#[inline(always)]
pub(super) fn is_immediate(bits: &Reader, index: usize) -> bool {
    let fields = &field::SRC[index];
    bits.peek(&fields.is_immediate) != 0 || bits.peek(&fields.place.file) == u64::from(codes::IMM)
}

pub(super) fn general_register(bits: &mut Reader, field: &'static Field) -> Result<Grf> {
    bits.find(field, |number| (usize::from(number) < GRF_COUNT).then_some(Grf(number)))
}

/// `unit` is the bytes that the offset counts: 1, 16 in Align16 mode, or 32 where there is none.
fn place(bits: &mut Reader, fields: &'static PlaceFields, file: u8, unit: u8) -> Result<Place> {
    if file != codes::ARF && file != codes::GRF {
        return Err(bits.reserved(&fields.file));
    }
    if bits.flag(&fields.indirect) {
        if file != codes::GRF {
            return Err(Error("only general registers can be addressed indirectly".into()));
        }
        let offset = match unit {
            1 => bits.signed(&fields.address_offset),
            _ => bits.signed(&fields.address_offset16) * 16,
        };
        return Ok(Place::Indirect { address: bits.byte(&fields.address), offset: offset as i16 });
    }
    let offset = match unit {
        1 => bits.byte(&fields.offset),
        16 => bits.byte(&fields.offset16) * 16,
        _ => 0,
    };
    Ok(match file {
        codes::ARF => Place::Arf { reg: Arf(bits.byte(&fields.register)), offset },
        _ => Place::Grf { reg: general_register(bits, &fields.register)?, offset: offset.into() },
    })
}

fn typed_place(
    bits: &mut Reader,
    fields: &'static PlaceFields,
    unit: u8,
    region: Region,
) -> Result<Operand> {
    // On Gen12 an address offset lies over the file.
    let is_covered = Layout::of(bits.target) == Layout::Gen12 && bits.peek(&fields.indirect) != 0;
    let file = if is_covered { codes::GRF } else { bits.byte(&fields.file) };
    let place = place(bits, fields, file, unit)?;
    Ok(Operand::new(place, bits.coded(&fields.ty, codes::types(bits.target)[0])?, region))
}

fn unless(identity: u8, channels: u8) -> Option<u8> {
    (channels != identity).then_some(channels)
}

fn destination(bits: &mut Reader, align16: bool) -> Result<Operand> {
    if align16 {
        let channels = unless(codes::CHANNELS_XYZW, bits.byte(&field::DST_CHANNELS));
        return Ok(Operand { channels, ..typed_place(bits, &field::DST, 16, Region::stride(1))? });
    }
    let stride = bits.coded(&field::DST_STRIDE, codes::HSTRIDES)?;
    typed_place(bits, &field::DST, 1, Region::stride(stride))
}

fn source(bits: &mut Reader, index: usize, align16: bool) -> Result<Operand> {
    let fields = &field::SRC[index];
    if is_immediate(bits, index) {
        return immediate(bits, index);
    }
    bits.get(&fields.is_immediate);
    let vstride = bits.coded(&fields.vstride, codes::VSTRIDES)?;
    let operand = if align16 {
        let channels = unless(codes::SWIZZLE_XYZW, bits.byte(&fields.swizzle));
        Operand { channels, ..typed_place(bits, &fields.place, 16, Region::new(vstride, 4, 1))? }
    } else {
        let width = bits.coded(&fields.width, codes::WIDTHS)?;
        let hstride = bits.coded(&fields.hstride, codes::HSTRIDES)?;
        typed_place(bits, &fields.place, 1, Region::new(vstride, width, hstride))?
    };
    Ok(Operand { abs: bits.flag(&fields.abs), negate: bits.flag(&fields.negate), ..operand })
}

fn immediate(bits: &mut Reader, index: usize) -> Result<Operand> {
    let fields = &field::SRC[index].place;
    bits.get(if Layout::of(bits.target) == Layout::Gen12 {
        &field::SRC[index].is_immediate
    } else {
        &fields.file
    });
    let ty = bits.coded(&fields.ty, codes::types(bits.target)[1])?;
    let value = match ty.immediate_bytes() {
        2 => &field::IMM16[index],
        4 => &field::IMM32[index],
        _ if index == 0 => &field::IMM64,
        _ => return Err(Error("a 64-bit immediate leaves no room for another source".into())),
    };
    Ok(Operand::imm(bits.get(value), ty))
}

fn branch(bits: &mut Reader, inst: &mut Inst, length: usize) -> Result<()> {
    let (opcode, target) = (inst.opcode, bits.target);
    if opcode.is_call() {
        inst.dst = destination(bits, inst.control.align16)?;
    }
    if let Some(index) = codes::distance_source(opcode) {
        let file = bits.peek(&field::SRC[index].place.file) as u8;
        if file == codes::GRF {
            inst.src[0] = source(bits, index, inst.control.align16)?;
            return Ok(());
        } else if index == 1 {
            bits.coded(&field::SRC[1].place.file, &[(codes::IMM, ())])?;
        }
    }
    let (jip, uip, unit) = codes::distances(opcode, target);
    let jip = bits.signed(jip) * unit + if opcode == Opcode::Jmpi { length as i64 } else { 0 };
    let uip = if opcode.has_uip(target.generation) { bits.signed(uip) * unit } else { 0 };
    let jip = jip.try_into().map_err(|_| Error("the jump leaves the address space".into()))?;
    inst.detail = Detail::Branch { jip, uip: uip as i32 };
    Ok(())
}

fn send(bits: &mut Reader, inst: &mut Inst) -> Result<()> {
    let mut send = Send {
        sfid: bits.byte(&field::SFID),
        desc: None,
        ex_desc: 0,
        ex_desc_address: None,
        end_of_thread: bits.flag(&field::END_OF_THREAD),
    };
    let is_immediate;
    if inst.opcode.is_split_send() {
        inst.dst = typed_place(bits, &split::DST_PLACE, 32, Region::stride(1))?;
        let first = place(bits, &split::SRC0_PLACE, codes::GRF, 32)?;
        let second = match bits.byte(&split::SRC1_FILE) {
            codes::ARF => Place::Arf { reg: Arf(bits.byte(&split::SRC1_REGISTER)), offset: 0 },
            _ => Place::Grf { reg: general_register(bits, &split::SRC1_REGISTER)?, offset: 0 },
        };
        inst.src[0] = Operand::new(first, Type::UD, Region::PAYLOAD);
        inst.src[1] = Operand::new(second, Type::UD, Region::PAYLOAD);
        if bits.flag(&split::EX_DESC_IN_A0) {
            send.ex_desc_address = Some(bits.byte(&split::EX_DESC_ADDRESS));
        } else {
            send.ex_desc = (bits.get(&split::EX_DESC_HIGH) << 16
                | bits.get(&split::SECOND_LENGTH) << Send::SECOND_LENGTH_SHIFT)
                as u32;
        }
        is_immediate = !bits.flag(&split::DESC_IN_A0);
    } else {
        inst.dst = match inst.control.align16 {
            true => destination(bits, true)?,
            false => typed_place(bits, &field::DST, 1, Region::stride(1))?,
        };
        inst.src[0] = typed_place(bits, &field::SRC[0].place, 32, Region::PAYLOAD)?;
        if bits.target.generation >= Generation::Gen9 {
            send.ex_desc =
                (bits.get(&field::EX_DESC[1]) << 24 | bits.get(&field::EX_DESC[0]) << 16) as u32;
        }
        is_immediate =
            bits.coded(&field::SRC[1].place.file, &[(codes::ARF, false), (codes::IMM, true)])?;
    }
    send.desc = is_immediate.then(|| bits.get(&field::DESCRIPTOR) as u32);
    inst.detail = Detail::Send(send);
    Ok(())
}
