//! The bits that the hardware ignores, as Mesa's assembler leaves them.
//!
//! It gives every instruction a destination and two sources, whether or not it reads them. With the
//! same bits there, a listing assembles to the very bytes that it was printed from.

use crate::hardware::{
    isa::{
        self, Arf, COMPACT_BYTES, Detail, Encoding, Exec, FULL_BYTES, Inst, Opcode, Operand, Place,
        Region, Send, Type, bits::Writer, decode, field,
    },
    target::{Generation, Target},
};

/// The destination and the sources as the text has them.
pub type Written = [Option<Operand>; 4];

const VECTOR: Region = Region::PAYLOAD;

fn named(reg: Arf, ty: Type, region: Region) -> Option<Operand> {
    Some(Operand::new(Place::Arf { reg, offset: 0 }, ty, region))
}

/// The operands that Mesa gives an instruction beyond those that it prints.
fn implied(inst: &Inst, [dst, first, second, _]: Written, target: Target) -> [Option<Operand>; 3] {
    let (null, ip) =
        (|ty, region| named(Arf::NULL, ty, region), |region| named(Arf::IP, Type::UD, region));
    let zero = |ty| Some(Operand::imm(0, ty));
    let sink = null(Type::D, Region::stride(1));
    let is_gen7 = target.generation < Generation::Gen8;
    match inst.opcode {
        Opcode::Wait => [dst, None, null(Type::F, VECTOR)],
        Opcode::If if is_gen7 => [sink, null(Type::D, Region::SCALAR), zero(Type::W)],
        Opcode::Else | Opcode::Endif | Opcode::While if is_gen7 => {
            [sink, null(Type::D, VECTOR), zero(Type::W)]
        }
        Opcode::Break | Opcode::Halt if is_gen7 => [sink, null(Type::D, VECTOR), zero(Type::D)],
        Opcode::Cont if is_gen7 => [ip(Region::stride(1)), ip(Region::new(4, 1, 0)), zero(Type::D)],
        Opcode::Cont => [ip(Region::stride(1)), zero(Type::D), None],
        Opcode::Endif => [None, zero(Type::D), None],
        Opcode::If | Opcode::Else | Opcode::While | Opcode::Break | Opcode::Halt => {
            [sink, zero(Type::D), None]
        }
        Opcode::Dim => [dst, zero(Type::F), None],
        _ => [dst, first, second],
    }
}

/// The fields of one operand: the destination for `index` 0, and then each source.
fn operand_bits(index: usize, operand: Operand, align16: bool, target: Target) -> u128 {
    let blank = Operand { channels: align16.then_some(0), ..Operand::null(Type::UD) };
    let blank = Operand { region: Region::SCALAR, ..blank };
    let mut operands = [blank; 3];
    operands[index] = operand;
    // In Align16 mode a row of eight is two of four.
    if align16 && operand.region == VECTOR {
        operands[index].region.vstride = 4;
    }
    let opcode = if index == 2 { Opcode::Add } else { Opcode::Mov };
    let mut carrier = Inst::new(opcode, Exec::masked(1), operands[0], &operands[1..]);
    carrier.control.align16 = align16;
    let word = isa::encode(&carrier, target).map_or(0, |it| decode::word(it.bytes()));
    let mut bits = Writer::new(target);
    if index == 1 && operand.is_imm() && operand.ty.immediate_bytes() < 8 {
        bits.set(&field::SRC[1].place.ty, field::SRC[0].place.ty.get(word, target));
    }
    // The first dword has the opcode and the controls.
    (word | bits.finish().unwrap_or(0)) >> 32 << 32
}

/// Whether a send has two payloads, as every one has from Gen12.
pub fn is_split(opcode: Opcode, target: Target) -> bool {
    opcode.is_split_send() || target.has_scoreboard()
}

/// Where the distance of a `jmpi` counts from, in bytes past its start.
pub fn jump_origin(is_compact: bool, target: Target) -> i32 {
    match is_compact {
        _ if target.has_scoreboard() => 0,
        true => COMPACT_BYTES as i32,
        false => FULL_BYTES as i32,
    }
}

/// The region that Mesa reads in the bits of a `send`'s extended descriptor, from Gen9.
pub fn payload_region(ex_desc: u32) -> Region {
    let stride = |code: u32| ((1u32 << code) >> 1) as u8;
    Region::new(stride(ex_desc >> 24 & 7), 1 << (ex_desc >> 22 & 3), stride(ex_desc >> 20 & 3))
}

/// The full-size `encoding` of `inst`, with Mesa's bits in the fields that it does not read.
pub fn fill(encoding: Encoding, inst: &Inst, written: Written, target: Target) -> Encoding {
    let word = decode::word(encoding.bytes());
    let Ok((_, mut kept)) = decode::significant_bits(word, FULL_BYTES, target) else {
        return encoding;
    };
    if inst.opcode == Opcode::Sync {
        return Encoding::new(word & kept);
    }
    // Of the newer formats, only `math` has an operand that is not read.
    if inst.opcode.sources() == 3 && !inst.control.align16
        || target.has_scoreboard() && inst.opcode != Opcode::Math
    {
        return encoding;
    }
    if inst.opcode.sources() == 3 {
        let mut bits = Writer::new(target);
        for (fields, source) in field::ternary::SRC.iter().zip(&inst.src) {
            kept |= if source.region.is_scalar() { 0 } else { fields.swizzle.mask(target) };
            bits.set(&fields.swizzle, 0u8);
        }
        return Encoding::new(word & kept);
    }
    if inst.opcode.is_split_send() {
        return encoding;
    }
    if inst.opcode.is_send() {
        // From Gen9 the payload's region lies over the extended descriptor, and Mesa writes it still.
        kept &= !field::EX_DESC.iter().fold(0, |mask, field| mask | field.mask(target));
    }
    let mut operands = implied(inst, written, target);
    if let Some(send) = inst.send() {
        let a0 = named(Arf::ADDRESS, Type::UD, Region::SCALAR);
        operands[2] = send.desc.map_or(a0, |_| Some(Operand::imm(0, Type::UD)));
    }
    let operands = operands.into_iter().enumerate().filter_map(|(index, it)| Some((index, it?)));
    let filler = operands
        .fold(0, |all, (index, it)| all | operand_bits(index, it, inst.control.align16, target));
    if filler == 0 { encoding } else { Encoding::new(word & kept | filler & !kept) }
}

/// Whether two instructions are the same, but for distances and for what the filler covers.
pub fn is_like(first: &Inst, second: &Inst, target: Target) -> bool {
    let essence = |inst: &Inst| match inst.detail {
        Detail::Branch { .. } => Inst { detail: Detail::None, ..*inst },
        Detail::Send(send)
            if !is_split(inst.opcode, target) && (inst.control.align16 || send.desc.is_none()) =>
        {
            Inst { detail: Detail::Send(Send { ex_desc: 0, ..send }), ..*inst }
        }
        _ => *inst,
    };
    essence(first) == essence(second)
}
