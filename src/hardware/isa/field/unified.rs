//! The fields of Gen12's send, whose descriptors lie in pieces wherever the operands leave room.

use super::{Control, Count, Field, Message, NUMBER, bit, switch};
use crate::hardware::isa::bits::Run;

const fn piece(name: &'static str, high: u8, low: u8) -> Field {
    Field::new(Message, name, high, low, NUMBER).new_in_gen12()
}

/// From bit 0 up.
pub const DESCRIPTOR: [Field; 5] = [
    piece("descriptor 10:0", 91, 81),
    piece("descriptor 19:11", 121, 113),
    piece("descriptor 24:20", 55, 51),
    piece("descriptor 29:25", 71, 67),
    piece("descriptor 31:30", 123, 122),
];
/// From bit 6 up.
pub const EX_DESC: [Field; 5] = [
    Field::new(Message, "second payload length", 103, 99, Count("", 1, " registers"))
        .new_in_gen12(),
    piece("extended descriptor 23:11", 47, 35),
    piece("extended descriptor 25:24", 65, 64),
    piece("extended descriptor 27:26", 97, 96),
    piece("extended descriptor 31:28", 127, 124),
];

const IN_A0: &[&str; 2] = &["in the instruction", "in a0"];
pub const DESC_IN_A0: Field = bit(Message, "descriptor's place", 48, IN_A0).new_in_gen12();
pub const EX_DESC_IN_A0: Field =
    bit(Message, "extended descriptor's place", 49, IN_A0).new_in_gen12();
pub const EX_DESC_ADDRESS: Field =
    Field::new(Message, "extended descriptor's address", 42, 40, Count("dword ", 1, " of a0"))
        .new_in_gen12();
pub const EX_BSO: Field = switch(Control, "a0 holds only a surface", 39).new_in_gen12();
pub const SERIALIZE: Field = switch(Control, "serialize fused threads", 33).new_in_gen12();

pub fn runs(pieces: &[Field; 5]) -> [Run; 5] {
    pieces.each_ref().map(|piece| piece.runs(crate::hardware::target::Target::Tgl)[0])
}
