//! Every field of a full-size instruction, once. The encoder, the decoder and the bit view read it.

pub mod align1;
pub mod ternary;
pub mod unified;

use super::{
    Role::{
        self, Control, Dst, Exec, Jump, Message, Modifier, Opcode, Predicate, Src0, Src1, Src2,
    },
    bits::{
        Field,
        Values::{self, Channels, Count, Names, Register, Signed, Swizzle, Tokens, Type},
    },
};

const fn bit(role: Role, name: &'static str, at: u8, names: &'static [&'static str; 2]) -> Field {
    Field::new(role, name, at, at, Names(names))
}

const fn switch(role: Role, name: &'static str, at: u8) -> Field {
    bit(role, name, at, &["off", "on"])
}

pub const OPCODE: Field = Field::new(Opcode, "opcode", 6, 0, Tokens).unmoved();
pub const ALIGN16: Field = bit(Control, "access mode", 8, &["Align1", "Align16"]);
pub const NO_MASK: Field =
    bit(Predicate, "mask control", 9, &["enabled channels only", "NoMask: all channels"])
        .gen8(34, 34)
        .gen12(31, 31);
pub const NO_DD_CLEAR: Field = switch(Control, "NoDDClr", 10).gen8(9, 9);
pub const NO_DD_CHECK: Field = switch(Control, "NoDDChk", 11).gen8(10, 10);
pub const QUARTER: Field =
    Field::new(Exec, "quarter", 13, 12, Count("from channel ", 8, "")).gen12(21, 20);
pub const NIBBLE: Field =
    Field::new(Exec, "nibble", 47, 47, Count("plus ", 4, " channels")).gen8(11, 11).gen12(19, 19);
pub const THREAD: Field = Field::new(
    Control,
    "thread control",
    15,
    14,
    Names(&["normal", "atomic", "switch", "no pre-emption"]),
)
.gen12(32, 32);
pub const PREDICATE: Field = Field::new(
    Predicate,
    "predicate",
    19,
    16,
    Names(&[
        "none",
        "each channel's own bit",
        "any of both flag registers",
        "all of both flag registers",
        "any of 2",
        "all of 2",
        "any of 4",
        "all of 4",
        "any of 8",
        "all of 8",
        "any of 16",
        "all of 16",
        "any of 32",
        "all of 32",
    ]),
)
.gen12(27, 24);
pub const PREDICATE16: Field = Field::new(
    Predicate,
    "predicate",
    19,
    16,
    Names(&[
        "none",
        "each channel's own bit",
        "the bit of x",
        "the bit of y",
        "the bit of z",
        "the bit of w",
        "any of 4",
        "all of 4",
    ]),
);
pub const INVERT: Field = switch(Predicate, "invert predicate", 20).gen12(28, 28);
pub const EXEC_SIZE: Field = Field::new(
    Exec,
    "execution size",
    23,
    21,
    Names(&["1 channel", "2 channels", "4 channels", "8 channels", "16 channels", "32 channels"]),
)
.gen12(18, 16);
pub const COND: Field = Field::new(
    Modifier,
    "conditional modifier",
    27,
    24,
    Names(&[
        "none",
        "equal",
        "not equal",
        "greater",
        "greater or equal",
        "less",
        "less or equal",
        "",
        "overflow",
        "unordered",
    ]),
)
.gen12(95, 92);
pub const MATH_FN: Field = Field::new(Opcode, "function", 27, 24, Tokens).gen12(95, 92);
pub const ACC_WRITE: Field = switch(Control, "accumulator write", 28).gen12(33, 33);
pub const BRANCH_CTRL: Field = switch(Opcode, "branch control", 28).gen12(33, 33);
pub const COMPACT: Field = bit(Control, "compact", 29, &["16 bytes", "8 bytes"]).unmoved();
pub const BREAKPOINT: Field = switch(Control, "breakpoint", 30).unmoved();
pub const SATURATE: Field = switch(Modifier, "saturate", 31).gen12(34, 34);
pub const SWSB: Field =
    Field::new(Control, "software scoreboard", 15, 8, Values::Scoreboard).new_in_gen12();
pub const SYNC_FN: Field = Field::new(Opcode, "function", 95, 92, Tokens).new_in_gen12();

const FLAGS: Values = Names(&["f0.0", "f0.1", "f1.0", "f1.1"]);
pub const FLAG: Field = Field::new(Predicate, "flag", 90, 89, FLAGS).gen8(33, 32).gen12(23, 22);

/// Where an operand lies. The fields for Align16, and those for indirect addressing, overlay others.
pub struct PlaceFields {
    pub file: Field,
    pub ty: Field,
    pub indirect: Field,
    pub register: Field,
    pub offset: Field,
    pub offset16: Field,
    pub address: Field,
    pub address_offset: Field,
    pub address_offset16: Field,
}

const FILES: Values = Names(&["architecture register", "general register", "", "immediate"]);
const ADDRESSING: &[&str; 2] = &["direct", "indirect"];

const fn byte_offset(role: Role, high: u8, low: u8, unit: u8) -> Field {
    Field::new(role, "subregister", high, low, Count("byte ", unit, ""))
}

const fn address_offset(role: Role, high: u8, low: u8, unit: u8) -> Field {
    Field::new(role, "address offset", high, low, Signed("", unit, " bytes"))
}

/// `file` is where the file and then the type start, before Gen8 and from it. `sign` is where Gen8
/// keeps the top bit of an address offset. `gen12` has where the type starts there, the bit that
/// chooses indirect addressing, and the file's bit, after which the rest follows.
const fn place(role: Role, file: [u8; 2], at: u8, sign: u8, gen12: [u8; 3]) -> PlaceFields {
    let ([old, new], [ty, indirect, xe]) = (file, gen12);
    PlaceFields {
        file: Field::new(role, "file", old + 1, old, FILES).gen8(new + 1, new).gen12(xe, xe),
        ty: Field::new(role, "type", old + 4, old + 2, Type)
            .gen8(new + 5, new + 2)
            .gen12(ty + 3, ty),
        indirect: bit(role, "addressing", at + 15, ADDRESSING).gen12(indirect, indirect),
        register: Field::new(role, "register", at + 12, at + 5, Register).gen12(xe + 13, xe + 6),
        offset: byte_offset(role, at + 4, at, 1).gen12(xe + 5, xe + 1),
        offset16: byte_offset(role, at + 4, at + 4, 16),
        address: Field::new(role, "address", at + 12, at + 10, Count("a0.", 1, ""))
            .gen8(at + 12, at + 9)
            .gen12(xe + 13, xe + 10),
        address_offset: address_offset(role, at + 9, at, 1)
            .gen8(at + 8, at)
            .gen8_then(sign, sign)
            .gen12(xe + 9, xe),
        address_offset16: address_offset(role, at + 9, at + 4, 16)
            .gen8(at + 8, at + 4)
            .gen8_then(sign, sign),
    }
}

pub const DST: PlaceFields = place(Dst, [32, 35], 48, 47, [36, 35, 50]);
pub const DST_CHANNELS: Field = Field::new(Dst, "channel enables", 51, 48, Channels(true));
pub const DST_STRIDE: Field =
    Field::new(Dst, "stride", 62, 61, Names(&["", "1", "2", "4"])).gen12(49, 48);

pub struct SourceFields {
    pub place: PlaceFields,
    /// Before Gen12 the file says so.
    pub is_immediate: Field,
    pub abs: Field,
    pub negate: Field,
    pub hstride: Field,
    pub width: Field,
    pub vstride: Field,
    pub swizzle: Field,
}

/// `gen12` has where its type and its modifiers start there, and the bit that marks an immediate.
const fn source(role: Role, file: [u8; 2], at: u8, sign: u8, gen12: [u8; 3]) -> SourceFields {
    let [ty, abs, immediate] = gen12;
    const VSTRIDES: Values = Names(&[
        "0",
        "1",
        "2",
        "4",
        "8",
        "16",
        "32",
        "",
        "",
        "",
        "",
        "",
        "",
        "",
        "",
        "an address for each row",
    ]);
    SourceFields {
        place: place(role, file, at, sign, [ty, at + 16, at + 2]),
        is_immediate: bit(role, "is immediate", immediate, &["no", "yes"]).new_in_gen12(),
        abs: switch(role, "absolute", at + 13).gen12(abs, abs),
        negate: switch(role, "negate", at + 14).gen12(abs + 1, abs + 1),
        hstride: Field::new(
            role,
            "horizontal stride",
            at + 17,
            at + 16,
            Names(&["0", "1", "2", "4"]),
        )
        .gen12(at + 1, at),
        width: Field::new(role, "width", at + 20, at + 18, Names(&["1", "2", "4", "8", "16"]))
            .gen12(at + 19, at + 17),
        vstride: Field::new(role, "vertical stride", at + 24, at + 21, VSTRIDES)
            .gen12(at + 23, at + 20),
        swizzle: Field::new(role, "swizzle", at + 3, at, Swizzle).then(at + 19, at + 16),
    }
}

pub const SRC: [SourceFields; 2] =
    [source(Src0, [37, 41], 64, 95, [40, 44, 46]), source(Src1, [42, 89], 96, 121, [88, 120, 47])];

const fn immediate(role: Role, high: u8, low: u8) -> Field {
    Field::new(role, "immediate", high, low, Tokens).unmoved()
}

/// By source. A word stands in both halves of the dword, and the low one counts.
pub const IMM16: [Field; 2] = [immediate(Src0, 111, 96), immediate(Src1, 111, 96)];
pub const IMM32: [Field; 2] = [immediate(Src0, 127, 96), immediate(Src1, 127, 96)];
pub const IMM64: Field = immediate(Src0, 127, 64).gen12(127, 96).gen12_then(95, 64);

const fn distance(name: &'static str, high: u8, low: u8, unit: u8) -> Field {
    Field::new(Jump, name, high, low, Signed("", unit, " bytes"))
}

/// Distances count qwords on Gen7, and bytes later.
pub const JIP_QWORDS: Field = distance("JIP", 111, 96, 8);
pub const UIP_QWORDS: Field = distance("UIP", 127, 112, 8);
pub const JIP_BYTES: Field = distance("JIP", 127, 96, 1).unmoved();
pub const UIP_BYTES: Field = distance("UIP", 95, 64, 1).unmoved();

pub const SFID: Field =
    Field::new(Message, "shared function", 27, 24, Values::Function).gen12(95, 92);
pub const DESCRIPTOR: Field = Field::new(Message, "descriptor", 126, 96, Values::Message);
pub const END_OF_THREAD: Field = switch(Control, "end of thread", 127).gen12(34, 34);
const NUMBER: Values = Count("", 1, "");
/// A Gen9 `send` keeps bits 31:16 of its extended descriptor where its payload's region would be.
pub const EX_DESC: [Field; 2] = [
    Field::new(Message, "extended descriptor 23:16", 67, 64, NUMBER).then(83, 80),
    Field::new(Message, "extended descriptor 31:24", 88, 85, NUMBER).then(94, 91),
];

/// The fields of `sends` that `send` lacks or has elsewhere.
pub mod split {
    use super::{
        Count, DST, Dst, FILES, Field, Message, NUMBER, PlaceFields, Register, SRC, Src1, bit,
    };

    const IN_A0: &[&str; 2] = &["in the instruction", "in a0"];

    pub const DST_PLACE: PlaceFields = PlaceFields {
        file: Field::new(Dst, "file", 35, 35, FILES),
        address_offset16: DST.address_offset16.gen8_then(62, 62),
        ..DST
    };
    pub const SRC0_PLACE: PlaceFields = PlaceFields {
        address_offset16: SRC[0].place.address_offset16.gen8_then(78, 78),
        ..SRC[0].place
    };
    pub const SRC1_FILE: Field = Field::new(Src1, "file", 36, 36, FILES);
    pub const SRC1_REGISTER: Field = Field::new(Src1, "register", 51, 44, Register);
    pub const DESC_IN_A0: Field = bit(Message, "descriptor's place", 77, IN_A0);
    pub const EX_DESC_IN_A0: Field = bit(Message, "extended descriptor's place", 61, IN_A0);
    pub const EX_DESC_ADDRESS: Field =
        Field::new(Message, "extended descriptor's address", 82, 80, Count("dword ", 1, " of a0"));
    pub const SECOND_LENGTH: Field =
        Field::new(Message, "second payload length", 67, 64, Count("", 1, " registers"));
    pub const EX_DESC_HIGH: Field =
        Field::new(Message, "extended descriptor 31:16", 95, 80, NUMBER);
}
