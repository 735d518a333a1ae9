//! How a kernel hands what it prints to whoever runs it.
//!
//! A call takes room in a buffer with an atomic addition, and writes a record there as Intel's
//! driver reads it: the format's address, and then for each conversion a [`Tag`] and the value. A
//! vector has its length before its lanes.
//!
//! Beignet's dispatch has no such buffer, so there it is part of the constant surface. The kernel
//! has a constant named [`HEADER`] with two offsets: where the next record goes, and where the room
//! ends. Both are zero in the kernel image, and the kernel writes nothing unless its runner has set
//! them. So the image also runs where nothing is known of `printf`.

use crate::support::table::table;

pub const HEADER: &str = "printf.header";
pub const HEADER_BYTES: u32 = 8;
/// The places of the two offsets in the header.
pub const NEXT: u32 = 0;
pub const END: u32 = 4;
/// The size of Intel's buffer, whose first dword is the offset of the next record.
pub const BUFFER_BYTES: u32 = 4 << 20;
/// Under Beignet's dispatch a string's address is its offset plus this, so that none is null.
pub const STRING_BASE: u64 = 1 << 32;

table! {
    /// A row is the code of a scalar, that of a vector, and the bytes of a lane.
    pub enum Tag: (u32, Option<u32>, u32) {
        Byte => (1, Some(9), 1),
        Short => (2, Some(10), 2),
        Int => (3, Some(11), 4),
        Float => (4, Some(13), 4),
        String => (5, None, 8),
        Long => (6, Some(12), 8),
        Pointer => (7, None, 8),
        Double => (8, Some(14), 8),
    }
}

impl Tag {
    pub fn code(self, is_vector: bool) -> u32 {
        self.row().1.filter(|_| is_vector).unwrap_or(self.row().0)
    }

    /// Also says whether the code is a vector's.
    pub fn from_code(code: u32) -> Option<(Self, bool)> {
        let tag = *Self::ALL.iter().find(|tag| tag.row().0 == code || tag.row().1 == Some(code))?;
        Some((tag, tag.row().0 != code))
    }

    /// Lanes are packed, and padding follows as though each took a dword at least.
    pub const fn lane_bytes(self) -> u32 {
        self.row().2
    }
}

/// How many values a format takes. The driver reads just so many from a record.
pub fn conversions(format: &[u8]) -> usize {
    let mut bytes = format.iter().take_while(|&&byte| byte != 0).peekable();
    let mut count = 0;
    while let Some(&byte) = bytes.next() {
        count += usize::from(byte == b'%' && bytes.next_if_eq(&&b'%').is_none());
    }
    count
}
