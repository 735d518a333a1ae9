//! How a kernel hands what it prints to whoever runs it.
//!
//! A kernel that prints has a constant named [`HEADER`]. It holds two offsets into the constant
//! surface: where the next record goes, and where the room for records ends. Both are zero in the
//! kernel image, and the kernel writes nothing unless its runner has set them. So the image also
//! runs where nothing is known of `printf`.
//!
//! A call takes room with an atomic addition, and writes a record there. The record's first dword
//! is the offset of the call's description, which is a constant too: a [`Field`] for the format
//! and for each argument, then a zero byte. Their values follow, each lane in one or two dwords.

use crate::support::table::table;

pub const HEADER: &str = "printf.header";
pub const HEADER_BYTES: u32 = 8;
/// The places of the two offsets in the header.
pub const NEXT: u32 = 0;
pub const END: u32 = 4;

table! {
    /// How a field's bits are read. A row is its code in a description.
    pub enum Class: u8 {
        Integer => 1,
        Float => 2,
        /// An offset into the constant surface.
        String => 3,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub class: Class,
    pub lane_bytes: u8,
    pub lanes: u8,
}

impl Field {
    pub fn encode(self) -> [u8; 3] {
        [*self.class.row(), self.lane_bytes, self.lanes]
    }

    /// Gives nothing for the byte that ends a description.
    pub fn decode([code, lane_bytes, lanes]: [u8; 3]) -> Option<Self> {
        let class = *Class::ALL.iter().find(|class| *class.row() == code)?;
        matches!(lane_bytes, 1 | 2 | 4 | 8).then_some(Self { class, lane_bytes, lanes })
    }

    /// The bytes that each lane takes in a record.
    pub fn stride(self) -> u32 {
        self.lane_bytes.max(4).into()
    }
}
