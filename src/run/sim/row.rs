//! Sixteen dwords at once, in the host's vector registers. The short cuts work on these.

use crate::hardware::isa::GRF_BYTES;
use wide::{u32x4, u32x16};

pub const LANES: usize = 16;
pub type Row = u32x16;

const _: () = assert!(cfg!(target_endian = "little"), "rows are read in the host's byte order");

pub const NUMBERS: Row = Row::from_array([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
/// Each lane has its own bit.
const BITS: Row =
    Row::from_array([1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768]);

/// All ones in each lane whose bit is set.
#[inline(always)]
pub fn spread(mask: u32) -> Row {
    (Row::splat(mask) & BITS).simd_eq(BITS)
}

/// A bit for each lane that is all ones, where the others are zero.
#[inline(always)]
pub fn mask(truths: Row) -> u32 {
    truths.to_bitmask()
}

/// A bit for each lane that is not zero.
#[inline(always)]
pub fn nonzero(row: Row) -> u32 {
    !mask(row.simd_eq(Row::ZERO)) & 0xffff
}

#[inline(always)]
pub fn is_zero(row: Row) -> bool {
    let bytes = row.to_ne_bytes();
    let (quarters, _) = bytes.as_chunks();
    let quarter = |index: usize| u32x4::from_ne_bytes(quarters[index]);
    (quarter(0) | quarter(1) | quarter(2) | quarter(3)).simd_eq(u32x4::ZERO).all()
}

#[inline(always)]
pub fn dword(bytes: &[u8], start: usize) -> u32 {
    u32::from_le_bytes(*bytes[start..].first_chunk().expect("the dword is inside"))
}

/// Consecutive dwords.
#[inline(always)]
pub fn at(bytes: &[u8], start: usize) -> Row {
    Row::from_ne_bytes(*bytes[start..].first_chunk().expect("the row is inside"))
}

/// Consecutive words, each extended with zeros.
#[inline(always)]
pub fn words(bytes: &[u8], start: usize) -> Row {
    let (words, _) = bytes[start..][..2 * LANES].as_chunks();
    Row::from_array(std::array::from_fn(|lane| u16::from_le_bytes(words[lane]).into()))
}

/// Eight dwords from each of two places.
#[inline(always)]
pub fn of_halves(bytes: &[u8], [low, high]: [usize; 2]) -> Row {
    let mut both = [0; 2 * GRF_BYTES];
    both[..GRF_BYTES].copy_from_slice(&bytes[low..][..GRF_BYTES]);
    both[GRF_BYTES..].copy_from_slice(&bytes[high..][..GRF_BYTES]);
    Row::from_ne_bytes(both)
}

#[inline(always)]
pub fn write(bytes: &mut [u8], start: usize, row: Row) {
    bytes[start..][..4 * LANES].copy_from_slice(&row.to_ne_bytes());
}

/// Writes the bits that are set in `on`.
#[inline(always)]
pub fn blend(bytes: &mut [u8], start: usize, row: Row, on: Row) {
    write(bytes, start, on.bitselect(row, at(bytes, start)));
}

/// Writes the bits of `mask` in one dword.
#[inline(always)]
pub fn blend_dword(bytes: &mut [u8], start: usize, bits: u32, mask: u32) {
    let new = dword(bytes, start) & !mask | bits & mask;
    bytes[start..][..4].copy_from_slice(&new.to_le_bytes());
}
