//! Sixteen dwords at once, in loops that vectorise. The short cuts work on these.

use crate::hardware::isa::GRF_BYTES;

pub const LANES: usize = 16;
pub type Row<const N: usize = LANES> = [u32; N];

/// As `array::from_fn`, which the compiler may leave as a call, and then cannot vectorise.
#[inline(always)]
pub fn each<const N: usize>(value: impl Fn(usize) -> u32) -> Row<N> {
    let mut row = [0; N];
    for (lane, element) in row.iter_mut().enumerate() {
        *element = value(lane);
    }
    row
}

/// All ones in each lane whose bit is set.
#[inline(always)]
pub fn spread<const N: usize>(mask: u32) -> Row<N> {
    each(|lane| if mask & 1 << lane != 0 { u32::MAX } else { 0 })
}

/// The bits that are set in any lane that is `on`.
#[inline(always)]
pub fn any<const N: usize>(row: &Row<N>, on: &Row<N>) -> u32 {
    let mut any = 0;
    for lane in 0..N {
        any |= row[lane] & on[lane];
    }
    any
}

/// Consecutive dwords.
#[inline(always)]
pub fn at<const N: usize>(bytes: &[u8], start: usize) -> Row<N> {
    let (dwords, _) = bytes[start..][..4 * N].as_chunks();
    each(|lane| get(dwords, lane))
}

/// Eight dwords from each of two places.
#[inline(always)]
pub fn of_halves(bytes: &[u8], low: usize, high: usize) -> Row {
    const HALF: usize = GRF_BYTES / 4;
    let mut row = [0; LANES];
    row[..HALF].copy_from_slice(&at::<HALF>(bytes, low));
    row[HALF..].copy_from_slice(&at::<HALF>(bytes, high));
    row
}

/// Writes the lanes that are `on`.
#[inline(always)]
pub fn blend<const N: usize>(bytes: &mut [u8], row: &Row<N>, on: &Row<N>) {
    let old = at::<N>(bytes, 0);
    let new: Row<N> = each(|lane| old[lane] & !on[lane] | row[lane] & on[lane]);
    for (dword, value) in bytes[..4 * N].as_chunks_mut().0.iter_mut().zip(new) {
        *dword = value.to_le_bytes();
    }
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
