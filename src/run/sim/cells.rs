//! Bytes that know which of their bits are defined.

use std::ops::Range;

use super::cause::CauseId;

/// What undefined bytes hold: not zero, so that code which relies on them computes a wrong result.
pub const JUNK: u64 = 0x4b5d_6d3b_4b5d_6d3b;

/// Registers, local memory, a stack or scratch space.
#[derive(Clone, Debug, Default)]
pub struct Cells {
    pub bytes: Vec<u8>,
    /// A set bit is undefined.
    pub undefined: Vec<u8>,
    /// Meaningful only where a byte has an undefined bit.
    pub causes: Vec<CauseId>,
    /// Kept only for a thread that is being stepped through.
    pub journal: Option<Journal>,
}

/// The step that last wrote each byte.
#[derive(Clone, Debug)]
pub struct Journal {
    pub now: u32,
    pub writers: Vec<Option<u32>>,
}

/// One byte, on its way between registers and memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cell {
    pub byte: u8,
    pub undefined: u8,
    pub cause: CauseId,
}

impl Cell {
    pub fn junk(cause: CauseId) -> Self {
        Self { byte: JUNK as u8, undefined: 0xff, cause }
    }
}

impl Cells {
    /// Cells that nothing has written.
    pub fn new(length: usize) -> Self {
        if length == 0 {
            return Self::default();
        }
        let mut bytes = JUNK.to_le_bytes().repeat(length.div_ceil(8));
        bytes.truncate(length);
        let causes = vec![CauseId::UNWRITTEN; length];
        Self { bytes, undefined: vec![0xff; length], causes, journal: None }
    }

    /// Makes whole registers as they were when new.
    pub fn forget(&mut self, range: Range<usize>) {
        self.bytes[range.clone()].as_chunks_mut().0.fill(JUNK.to_le_bytes());
        self.undefined[range.clone()].fill(0xff);
        self.causes[range].fill(CauseId::UNWRITTEN);
    }

    #[inline]
    pub fn bits(&self, at: usize, size: usize) -> u64 {
        little_endian(&self.bytes[at..at + size])
    }

    #[inline]
    pub fn undefined_bits(&self, at: usize, size: usize) -> u64 {
        little_endian(&self.undefined[at..at + size])
    }

    #[inline]
    pub fn is_defined(&self, range: Range<usize>) -> bool {
        self.undefined[range].iter().fold(0, |any, bits| any | bits) == 0
    }

    /// Whether a byte is undefined for no better reason than that nothing has written it.
    #[inline]
    pub fn is_unwritten(&self, at: usize) -> bool {
        self.undefined[at] != 0 && self.causes[at] == CauseId::UNWRITTEN
    }

    /// Writes the low `size` bytes of a defined value.
    #[inline]
    pub fn set(&mut self, at: usize, size: usize, bits: u64) {
        self.write(at, &bits.to_le_bytes()[..size]);
    }

    #[inline]
    pub fn write(&mut self, at: usize, bytes: &[u8]) {
        self.bytes[at..at + bytes.len()].copy_from_slice(bytes);
        self.define(at..at + bytes.len());
    }

    /// Marks bytes as written and defined.
    #[inline]
    pub fn define(&mut self, range: Range<usize>) {
        self.undefined[range.clone()].fill(0);
        self.record(range);
    }

    pub fn cell(&self, at: usize) -> Cell {
        Cell { byte: self.bytes[at], undefined: self.undefined[at], cause: self.causes[at] }
    }

    #[inline]
    pub fn set_cell(&mut self, at: usize, cell: Cell) {
        self.fill(at..at + 1, cell);
    }

    #[inline]
    pub fn fill(&mut self, range: Range<usize>, cell: Cell) {
        self.bytes[range.clone()].fill(cell.byte);
        self.undefined[range.clone()].fill(cell.undefined);
        self.causes[range.clone()].fill(cell.cause);
        self.record(range);
    }

    /// Writes the bits of `mask` in a dword, and leaves the others.
    #[inline]
    pub fn set_field(&mut self, at: usize, mask: u32, bits: u32) {
        let value = self.bits(at, 4) as u32 & !mask | bits & mask;
        let undefined = self.undefined_bits(at, 4) as u32 & !mask;
        self.bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
        self.undefined[at..at + 4].copy_from_slice(&undefined.to_le_bytes());
        if mask != 0 {
            self.record(
                at + mask.trailing_zeros() as usize / 8..at + mask.ilog2() as usize / 8 + 1,
            );
        }
    }

    /// Marks the bits of `mask` as undefined, and keeps their values.
    pub fn taint(&mut self, at: usize, mask: u64, cause: CauseId) {
        for (index, mask) in mask.to_le_bytes().into_iter().enumerate() {
            if mask != 0 {
                self.undefined[at + index] |= mask;
                self.causes[at + index] = cause;
            }
        }
    }

    #[inline]
    fn record(&mut self, range: Range<usize>) {
        if let Some(journal) = &mut self.journal {
            journal.writers[range].fill(Some(journal.now));
        }
    }
}

/// The value of up to 8 bytes.
#[inline]
pub fn little_endian(bytes: &[u8]) -> u64 {
    match *bytes {
        [a] => a.into(),
        [a, b] => u16::from_le_bytes([a, b]).into(),
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        _ => bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)),
    }
}

/// A mask of the lowest `count` bits, from 1 to 64.
pub const fn low_bits(count: usize) -> u64 {
    u64::MAX >> (64 - count)
}
