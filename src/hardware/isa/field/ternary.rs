//! The operands of a three-source instruction in Align16 mode, which are all general registers.

use super::{
    Channels, Count, Dst, FLAGS, Field, Names, Predicate, Register, Role, Src0, Src1, Src2,
    Swizzle, Values, bit, byte_offset, switch,
};

const TYPES: Values = Names(&[":f", ":d", ":ud", ":df", ":hf"]);

pub const FLAG: Field = Field::new(Predicate, "flag", 34, 33, FLAGS).gen8(33, 32);
pub const SRC_TYPE: Field = Field::new(Src0, "type", 43, 42, TYPES).gen8(45, 43);
/// Where floats and halves mix, these give the types of src1 and src2.
pub const IS_HALF: [Field; 2] =
    [bit(Src1, "type", 36, &[":f", ":hf"]), bit(Src2, "type", 35, &[":f", ":hf"])];
pub const DST_TYPE: Field = Field::new(Dst, "type", 45, 44, TYPES).gen8(48, 46);
pub const DST_CHANNELS: Field = Field::new(Dst, "channel enables", 52, 49, Channels(true));
pub const DST_OFFSET: Field = byte_offset(Dst, 55, 53, 4);
pub const DST_REGISTER: Field = Field::new(Dst, "register", 63, 56, Register);

pub struct SourceFields {
    pub abs: Field,
    pub negate: Field,
    pub replicate: Field,
    pub swizzle: Field,
    pub offset: Field,
    /// Reaches the odd halves, where floats and halves mix.
    pub odd_word: Field,
    pub register: Field,
}

const fn source(role: Role, abs: u8, at: u8) -> SourceFields {
    SourceFields {
        abs: switch(role, "absolute", abs).gen8(abs + 1, abs + 1),
        negate: switch(role, "negate", abs + 1).gen8(abs + 2, abs + 2),
        replicate: bit(
            role,
            "replicate",
            at,
            &["an element for each channel", "one element for all"],
        ),
        swizzle: Field::new(role, "swizzle", at + 8, at + 1, Swizzle),
        offset: byte_offset(role, at + 11, at + 9, 4),
        odd_word: Field::new(role, "odd word", at + 20, at + 20, Count("plus ", 2, " bytes")),
        register: Field::new(role, "register", at + 19, at + 12, Register),
    }
}

pub const SRC: [SourceFields; 3] =
    [source(Src0, 36, 64), source(Src1, 38, 85), source(Src2, 40, 106)];
