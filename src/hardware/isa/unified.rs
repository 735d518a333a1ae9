//! Gen12's one send, which always has two payloads, and its branches, in both directions.

use super::Error;
use super::{
    Arf, Detail, Inst, Opcode, Operand, Place, Region, Result, Send, Type,
    bits::{Field, Reader, Writer},
    codes, decode, encode,
    field::{self, PlaceFields, unified},
};
use crate::hardware::target::Generation;

/// A register with no type and no region. Only a branch's has a subregister.
fn read_register(
    bits: &mut Reader,
    fields: &'static PlaceFields,
    has_offset: bool,
) -> Result<Place> {
    let offset = if has_offset { bits.byte(&fields.offset) } else { 0 };
    Ok(match bits.byte(&fields.file) {
        codes::ARF => Place::Arf { reg: Arf(bits.byte(&fields.register)), offset },
        _ => Place::Grf {
            reg: decode::general_register(bits, &fields.register)?,
            offset: offset.into(),
        },
    })
}

fn write_register(bits: &mut Writer, fields: &PlaceFields, place: Place, has_offset: bool) {
    let offset = match place {
        Place::Absent => 0,
        Place::Arf { reg, offset } => {
            bits.set(&fields.register, reg.0);
            offset.into()
        }
        Place::Grf { reg, offset } => {
            bits.set(&fields.file, codes::GRF);
            encode::general_register(bits, &fields.register, reg);
            offset
        }
        Place::Indirect { .. } | Place::Imm(_) => {
            return bits
                .fail(format!("{} must name its register directly", fields.file.role.name()));
        }
    };
    if has_offset {
        bits.set(&fields.offset, offset);
    } else if offset != 0 {
        bits.fail("a send's operands must start at a register's first byte");
    }
}

fn read_pieces(bits: &mut Reader, pieces: &'static [Field]) -> u32 {
    pieces
        .iter()
        .rev()
        .fold(0, |value, piece| value << piece.width(bits.target) | bits.get(piece) as u32)
}

fn write_pieces(bits: &mut Writer, pieces: &[Field], mut value: u32) {
    for piece in pieces {
        let width = piece.width(bits.target);
        bits.set(piece, value & ((1 << width) - 1));
        value >>= width;
    }
}

pub(super) fn read_send(bits: &mut Reader, inst: &mut Inst) -> Result<()> {
    inst.dst = Operand::new(read_register(bits, &field::DST, false)?, Type::UD, Region::stride(1));
    for (source, fields) in inst.src.iter_mut().zip(&field::SRC) {
        *source =
            Operand::new(read_register(bits, &fields.place, false)?, Type::UD, Region::PAYLOAD);
    }
    inst.control.serialize = bits.flag(&unified::SERIALIZE);
    let ex_desc_address =
        bits.flag(&unified::EX_DESC_IN_A0).then(|| bits.byte(&unified::EX_DESC_ADDRESS));
    inst.control.ex_bso = ex_desc_address.is_some()
        && bits.target.generation >= Generation::Gen125
        && bits.flag(&unified::EX_BSO);
    let pieces =
        if ex_desc_address.is_none() { unified::EX_DESC.len() } else { inst.control.ex_bso.into() };
    inst.detail = Detail::Send(Send {
        sfid: bits.byte(&field::SFID),
        desc: (!bits.flag(&unified::DESC_IN_A0)).then(|| read_pieces(bits, &unified::DESCRIPTOR)),
        ex_desc: read_pieces(bits, &unified::EX_DESC[..pieces]) << Send::SECOND_LENGTH_SHIFT,
        ex_desc_address,
        end_of_thread: bits.flag(&field::END_OF_THREAD),
    });
    Ok(())
}

pub(super) fn write_send(bits: &mut Writer, inst: &Inst, send: &Send) {
    write_register(bits, &field::DST, inst.dst.place, false);
    for (source, fields) in inst.src.iter().zip(&field::SRC) {
        write_register(bits, &fields.place, source.place, false);
    }
    bits.set(&unified::DESC_IN_A0, send.desc.is_none());
    write_pieces(bits, &unified::DESCRIPTOR, send.desc.unwrap_or(0));
    let held = match send.ex_desc_address {
        Some(address) => {
            bits.set(&unified::EX_DESC_IN_A0, true);
            bits.set(&unified::EX_DESC_ADDRESS, address);
            if inst.control.ex_bso { 0x1f } else { 0 }
        }
        None => u32::MAX,
    };
    if inst.control.ex_bso
        && (send.ex_desc_address.is_none() || bits.target.generation < Generation::Gen125)
    {
        bits.fail("ExBSO needs Xe-HPG, and an extended descriptor in a0");
    }
    let unwritten = send.ex_desc & !(held << Send::SECOND_LENGTH_SHIFT);
    if unwritten != 0 {
        bits.fail(format!("send has no room for bits {unwritten:#x} of the extended descriptor"));
    }
    write_pieces(bits, &unified::EX_DESC, send.ex_desc >> Send::SECOND_LENGTH_SHIFT);
}

pub(super) fn read_branch(bits: &mut Reader, inst: &mut Inst) -> Result<()> {
    let opcode = inst.opcode;
    if opcode.is_call() {
        inst.dst =
            Operand::new(read_register(bits, &field::DST, true)?, Type::D, Region::stride(1));
    }
    if opcode == Opcode::Ret
        || (codes::distance_source(opcode).is_some() && !bits.flag(&field::SRC[0].is_immediate))
    {
        let region =
            if matches!(opcode, Opcode::Ret | Opcode::Brc) { Region::PAIR } else { Region::SCALAR };
        inst.src[0] =
            Operand::new(read_register(bits, &field::SRC[0].place, true)?, Type::D, region);
        return match inst.src[0].place {
            Place::Arf { .. } if opcode != Opcode::Ret => {
                Err(Error("a branch takes its target from a general register".into()))
            }
            _ => Ok(()),
        };
    }
    let uip =
        if opcode.has_uip(bits.target.generation) { bits.signed(&field::UIP_BYTES) } else { 0 };
    inst.detail = Detail::Branch { jip: bits.signed(&field::JIP_BYTES) as i32, uip: uip as i32 };
    Ok(())
}

/// Unlike before, `jmpi` counts from its own start.
pub(super) fn write_branch(bits: &mut Writer, inst: &Inst) {
    let opcode = inst.opcode;
    if opcode.is_call() {
        write_register(bits, &field::DST, inst.dst.place, true);
    }
    match inst.detail {
        Detail::Branch { jip, uip } => {
            bits.set(&field::SRC[0].is_immediate, true);
            bits.set_signed(&field::JIP_BYTES, jip.into(), 1);
            if opcode.has_uip(bits.target.generation) {
                bits.set(&field::SRC[1].is_immediate, true);
                bits.set_signed(&field::UIP_BYTES, uip.into(), 1);
            }
        }
        _ if opcode == Opcode::Ret || codes::distance_source(opcode).is_some() => {
            write_register(bits, &field::SRC[0].place, inst.src[0].place, true)
        }
        _ => bits.fail(format!("{} needs a label", opcode.name())),
    }
}
