//! Sixteen dwords at once, in loops that vectorise. The short cuts work on these.

use std::array;

use crate::hardware::isa::GRF_BYTES;

pub const LANES: usize = 16;
pub type Row = [u32; LANES];

/// All ones in each lane whose bit is set.
#[inline]
pub fn spread(mask: u32) -> Row {
    array::from_fn(|lane| if mask & 1 << lane != 0 { u32::MAX } else { 0 })
}

/// The bits that are set in any lane that is `on`.
#[inline]
pub fn any(row: &Row, on: &Row) -> u32 {
    (0..LANES).fold(0, |any, lane| any | row[lane] & on[lane])
}

/// Eight dwords from each of two places.
#[inline]
pub fn of_halves(bytes: &[u8], low: usize, high: usize) -> Row {
    let halves = [low, high].map(|start| bytes[start..][..GRF_BYTES].as_chunks().0);
    array::from_fn(|lane| get(halves[lane / 8], lane % 8))
}

/// Writes the lanes that are `on`.
#[inline]
pub fn blend(bytes: &mut [u8], row: &Row, on: &Row) {
    let (dwords, _) = bytes[..4 * LANES].as_chunks_mut();
    (0..LANES).for_each(|lane| set(dwords, lane, on[lane], row[lane]));
}

#[inline]
pub fn get(dwords: &[[u8; 4]], index: usize) -> u32 {
    u32::from_le_bytes(dwords[index])
}

/// Writes the bits of `mask`.
#[inline]
pub fn set(dwords: &mut [[u8; 4]], index: usize, mask: u32, bits: u32) {
    dwords[index] = (get(dwords, index) & !mask | bits & mask).to_le_bytes();
}
