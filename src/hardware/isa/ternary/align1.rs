//! The operands of three-source instructions from Gen11, which have strides, and may be integers,
//! the accumulator or word immediates.

use crate::hardware::{
    isa::{
        Arf, Detail, Error, Inst, Opcode, Operand, Place, Region, Result,
        bits::{Field, Layout, Reader, Writer},
        codes, decode, encode,
        field::align1::{self as field, SourceFields},
    },
    target::Target,
};

const DST_STRIDES: codes::Codes<u8> = &[(0, 1), (1, 2)];

/// The value of a file field that names a general register.
fn general(target: Target) -> bool {
    Layout::of(target) == Layout::Gen12
}

fn dst_offset(target: Target) -> (&'static Field, u16) {
    if target.ternary_alignment == 1 { (&field::DST_OFFSET, 1) } else { (&field::DST_QWORD, 8) }
}

fn read_place(
    bits: &mut Reader,
    file: &'static Field,
    register: &'static Field,
    offset: u8,
) -> Result<Place> {
    Ok(match bits.flag(file) == general(bits.target) {
        true => {
            Place::Grf { reg: decode::general_register(bits, register)?, offset: offset.into() }
        }
        false => Place::Arf { reg: Arf(bits.byte(register)), offset },
    })
}

/// Gives the offset.
fn write_place(bits: &mut Writer, file: &Field, register: &Field, place: Place) -> u16 {
    match place {
        Place::Grf { reg, offset } => {
            bits.set(file, general(bits.target));
            encode::general_register(bits, register, reg);
            offset
        }
        Place::Arf { reg, offset } => {
            bits.set(file, !general(bits.target));
            bits.set(register, reg.0);
            offset.into()
        }
        _ => {
            bits.fail(format!(
                "{} of a three-source instruction must name its register directly",
                register.role.name()
            ));
            0
        }
    }
}

pub fn read(bits: &mut Reader, inst: &mut Inst) -> Result<()> {
    if inst.control.align16 {
        return Err(Error("from Gen11 a three-source instruction must be in Align1 mode".into()));
    }
    let (is_macro, (offset, unit)) = (inst.opcode == Opcode::Madm, dst_offset(bits.target));
    let types = codes::align1_types(bits.target, bits.flag(&field::IS_REAL));
    let offset = if is_macro { 0 } else { bits.byte(offset) * unit as u8 };
    let place = read_place(bits, &field::DST_FILE, &field::DST_REGISTER, offset)?;
    let stride = Region::stride(bits.coded(&field::DST_STRIDE, DST_STRIDES)?);
    inst.dst = Operand::new(place, bits.coded(&field::DST_TYPE, types)?, stride);
    inst.dst.channels = is_macro.then(|| bits.byte(&field::DST_MACRO));
    if inst.opcode == Opcode::Bfn {
        inst.detail = Detail::TruthTable(bits.byte(&field::FUNCTION));
    }
    for (source, fields) in inst.src.iter_mut().zip(&field::SRC) {
        let ty = bits.coded(&fields.ty, types)?;
        if let Some([is_immediate, value]) = &fields.immediate
            && bits.flag(is_immediate)
        {
            if is_macro {
                return Err(Error("a macro takes no immediate".into()));
            }
            if ty.bytes() != 2 {
                return Err(Error("an immediate of a three-source instruction has 16 bits".into()));
            }
            *source = Operand::imm(bits.get(value), ty);
            continue;
        }
        let (offset, region) = if is_macro {
            (0, super::CONTIGUOUS)
        } else {
            (bits.byte(&fields.offset), read_region(bits, fields)?)
        };
        *source =
            Operand::new(read_place(bits, &fields.file, &fields.register, offset)?, ty, region);
        source.channels = is_macro.then(|| bits.byte(&fields.accumulator));
        if inst.opcode != Opcode::Bfn {
            (source.abs, source.negate) = (bits.flag(&fields.abs), bits.flag(&fields.negate));
        }
    }
    Ok(())
}

fn read_region(bits: &mut Reader, fields: &'static SourceFields) -> Result<Region> {
    let hstride = bits.coded(&fields.hstride, codes::HSTRIDES)?;
    Ok(match &fields.vstride {
        Some(field) => {
            Region::implied(bits.coded(field, codes::align1_vstrides(bits.target))?, hstride)
        }
        None => Region::new(hstride, 1, 0),
    })
}

pub fn write(bits: &mut Writer, inst: &Inst) {
    if inst.control.align16 {
        bits.fail("from Gen11 a three-source instruction is in Align1 mode");
    }
    let types = codes::align1_types(bits.target, inst.dst.ty.is_float());
    bits.set(&field::IS_REAL, inst.dst.ty.is_float());
    bits.set_type(&field::DST_TYPE, types, inst.dst.ty);
    bits.set_coded(&field::DST_STRIDE, DST_STRIDES, inst.dst.region.hstride);
    let (offset, (field, unit)) = (
        write_place(bits, &field::DST_FILE, &field::DST_REGISTER, inst.dst.place),
        dst_offset(bits.target),
    );
    bits.set_scaled(field, offset, unit);
    bits.set(&field::DST_MACRO, inst.dst.channels.unwrap_or(0));
    if let Detail::TruthTable(table) = inst.detail {
        bits.set(&field::FUNCTION, table);
        if inst.cond.is_some() || inst.sources().any(Operand::has_modifier) {
            bits.fail("bfn has no condition and no source modifier");
        }
    }
    for (source, fields) in inst.src.iter().zip(&field::SRC) {
        bits.set_type(&fields.ty, types, source.ty);
        if let (Place::Imm(bits16), Some([is_immediate, value])) = (source.place, &fields.immediate)
        {
            if source.ty.immediate_bytes() != 2 || source.has_modifier() {
                bits.fail(
                    "an immediate of a three-source instruction has 16 bits, and no modifier",
                );
            }
            bits.set(is_immediate, true);
            bits.set(value, bits16);
            continue;
        }
        let offset = write_place(bits, &fields.file, &fields.register, source.place);
        bits.set(&fields.offset, offset);
        bits.set(&fields.accumulator, source.channels.unwrap_or(0));
        bits.set(&fields.abs, source.abs);
        bits.set(&fields.negate, source.negate);
        write_region(bits, fields, source.region);
    }
}

fn write_region(bits: &mut Writer, fields: &SourceFields, region: Region) {
    let vstrides = codes::align1_vstrides(bits.target);
    let is_spelt_so = Region::implied(region.vstride, region.hstride) == region
        && vstrides.iter().any(|it| it.1 == region.vstride);
    let (vstride, hstride) = match region.uniform_stride() {
        _ if is_spelt_so && fields.vstride.is_some() => (region.vstride, region.hstride),
        Some(stride) => (if stride == 0 { 0 } else { 8 }, stride),
        None => return bits.fail("a three-source instruction has no such region"),
    };
    bits.set_coded(&fields.hstride, codes::HSTRIDES, hstride);
    fields.vstride.iter().for_each(|field| bits.set_coded(field, vstrides, vstride));
}
