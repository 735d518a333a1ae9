//! The operands of a three-source instruction in Align1 mode, on Gen11 and then on Gen12.

use super::{
    Dst, Field, Names, Register, Role, Src0, Src1, Src2, Tokens, Type, Values, bit, byte_offset,
    switch,
};
use crate::hardware::isa::Role::Opcode;

const fn field(
    role: Role,
    name: &'static str,
    bits: u8,
    [gen11, gen12]: [u8; 2],
    values: Values,
) -> Field {
    Field::new(role, name, gen11 + bits - 1, gen11, values).gen12(gen12 + bits - 1, gen12)
}

pub const IS_REAL: Field = bit(Dst, "kind of types", 35, &["integers", "reals"]).gen12(39, 39);
/// Gen11 sets it for the accumulator, and Gen12 for a general register.
pub const DST_FILE: Field = field(Dst, "file", 1, [36, 50], Register);
pub const DST_TYPE: Field = field(Dst, "type", 3, [46, 36], Type);
pub const DST_STRIDE: Field = field(Dst, "stride", 1, [49, 48], Names(&["1", "2"]));
pub const DST_QWORD: Field = byte_offset(Dst, 55, 54, 8).unmoved();
/// Xe-HPG has this in place of the qword.
pub const DST_OFFSET: Field = byte_offset(Dst, 55, 51, 1).new_in_gen12();
pub const DST_MACRO: Field = field(Dst, "extra accumulator", 4, [52, 51], Tokens);
pub const DST_REGISTER: Field = field(Dst, "register", 8, [56, 56], Register);
/// The truth table of `bfn`, which lies over the condition and the modifiers.
pub const FUNCTION: Field =
    Field::new(Opcode, "function", 87, 84, Tokens).then(95, 92).new_in_gen12();

pub struct SourceFields {
    /// Only src0 and src2 can be immediates.
    pub immediate: Option<[Field; 2]>,
    /// As the destination's. On Gen11 only src1 has it.
    pub file: Field,
    pub ty: Field,
    pub abs: Field,
    pub negate: Field,
    /// src2 has none.
    pub vstride: Option<Field>,
    pub hstride: Field,
    pub offset: Field,
    pub accumulator: Field,
    pub register: Field,
}

/// Each pair has Gen11's lowest bit and Gen12's. `stride` is the horizontal one, which the
/// subregister and the register follow.
const fn source(role: Role, ty: [u8; 2], abs: [u8; 2], stride: [u8; 2]) -> SourceFields {
    let [old, new] = stride;
    SourceFields {
        immediate: None,
        file: Field::new(role, "file", new + 2, new + 2, Register).new_in_gen12(),
        ty: field(role, "type", 3, ty, Type),
        abs: switch(role, "absolute", abs[0]).gen12(abs[1], abs[1]),
        negate: switch(role, "negate", abs[0] + 1).gen12(abs[1] + 1, abs[1] + 1),
        vstride: None,
        hstride: field(role, "horizontal stride", 2, stride, Names(&["0", "1", "2", "4"])),
        offset: byte_offset(role, old + 6, old + 2, 1).gen12(new + 7, new + 3),
        accumulator: field(role, "extra accumulator", 4, [old + 3, new + 3], Tokens),
        register: field(role, "register", 8, [old + 7, new + 8], Register),
    }
}

const fn immediate(role: Role, mark: [u8; 2], value: [u8; 2]) -> Option<[Field; 2]> {
    Some([
        field(role, "is immediate", 1, mark, Names(&["no", "yes"])),
        field(role, "immediate", 16, value, Tokens),
    ])
}

const fn vstride(role: Role, gen11: u8, [low, high]: [u8; 2]) -> Option<Field> {
    Some(
        Field::new(role, "vertical stride", gen11 + 1, gen11, Tokens)
            .gen12(low, low)
            .gen12_then(high, high),
    )
}

pub const SRC: [SourceFields; 3] = [
    SourceFields {
        immediate: immediate(Src0, [43, 46], [67, 64]),
        vstride: vstride(Src0, 67, [35, 43]),
        ..source(Src0, [64, 40], [37, 44], [69, 64])
    },
    SourceFields {
        file: field(Src1, "file", 1, [44, 98], Register),
        vstride: vstride(Src1, 88, [83, 91]),
        ..source(Src1, [85, 88], [39, 86], [90, 96])
    },
    SourceFields {
        immediate: immediate(Src2, [45, 47], [109, 112]),
        ..source(Src2, [106, 80], [41, 84], [111, 112])
    },
];
