//! Reads, writes and samples images.
//!
//! A texel is four dwords, red first: floats, or integers where the format holds integers.
//! Coordinates that an image does not have are ignored.

use std::array;

use self::sampler::{ADDRESS_MODE, BORDER, LINEAR, MIRROR, NORMALISED, REPEAT};
use super::{load, store};
use crate::{
    hardware::abi::sampler,
    run::launch::{Channel, Encoding, ImageShape},
    support::real::Real,
};

pub type Texel = [u32; 4];

/// The width, height, depth (or number of layers), channel type and channel order.
pub fn info(shape: &ImageShape) -> [u32; 5] {
    [
        shape.width,
        shape.height.unwrap_or(1),
        shape.depth.or(shape.layers).unwrap_or(1),
        shape.format.channel.opencl_code(),
        shape.format.order.opencl_code(),
    ]
}

/// The offset of a texel's first byte, if it is inside the image.
pub fn texel_offset(shape: &ImageShape, at: [i32; 3]) -> Option<usize> {
    let used = shape.coordinates();
    let index =
        at.into_iter().zip(shape.extent()).take(used).try_rfold(0, |index, (at, size)| {
            let at = u32::try_from(at).ok().filter(|&at| at < size)?;
            Some(index * size as usize + at as usize)
        })?;
    Some(index * shape.format.texel_bytes())
}

/// A texel outside the image is all zeros, but for an alpha of one where the format has none.
pub fn read(shape: &ImageShape, bytes: &[u8], at: [i32; 3]) -> Texel {
    let channel = shape.format.channel;
    let one = if holds_integers(channel) { 1 } else { 1f32.to_bits() };
    let mut texel = [0, 0, 0, one];
    let start = texel_offset(shape, at);
    for (index, &component) in shape.format.order.components().iter().enumerate() {
        let offset = start.map(|start| (start + index * channel.bytes()) as i64);
        texel[component] =
            offset.map_or(0, |offset| widen(channel, load(bytes, offset, channel.bytes())));
    }
    texel
}

/// A write outside the image is dropped.
pub fn write(shape: &ImageShape, bytes: &mut [u8], at: [i32; 3], texel: Texel) {
    let Some(start) = texel_offset(shape, at) else { return };
    let channel = shape.format.channel;
    for (index, &component) in shape.format.order.components().iter().enumerate() {
        let offset = (start + index * channel.bytes()) as i64;
        store(bytes, offset, channel.bytes(), narrow(channel, texel[component]));
    }
}

/// Samples with a sampler's bits, as a kernel image gives them.
pub fn sample(shape: &ImageShape, bytes: &[u8], sampler: u32, at: [f32; 3]) -> Texel {
    let mut sum = [0f32; 4];
    for (place, weight) in taps(shape, sampler, at) {
        let texel = read(shape, bytes, place);
        if weight == 1.0 {
            return texel;
        }
        sum = array::from_fn(|index| sum[index] + weight * f32::from_bits(texel[index]));
    }
    sum.map(|value| Real::F32.encode(value.into()) as u32)
}

/// The texels that a sample blends, with their weights.
pub fn taps(
    shape: &ImageShape,
    sampler: u32,
    at: [f32; 3],
) -> impl Iterator<Item = ([i32; 3], f32)> {
    let linear = sampler & LINEAR != 0 && !holds_integers(shape.format.channel);
    let (extent, dimensions) = (shape.extent(), shape.dimensions());
    // For each axis, the two texels around the coordinate and the weight of the second.
    let axes: [([i32; 2], f32); 3] = array::from_fn(|axis| {
        let size = extent[axis] as i32;
        let mut position = Real::F32.decode(at[axis].to_bits().into()) as f32;
        if axis >= dimensions {
            return ([(libm::rintf(position) as i32).clamp(0, size - 1); 2], 0.0);
        }
        if sampler & NORMALISED != 0 {
            position *= size as f32;
        }
        if linear {
            position -= 0.5;
        }
        // The sampler's coordinates have eight bits of fraction, which shows next to a border.
        if !linear && sampler & ADDRESS_MODE == BORDER && (-1.0 / 512.0..0.0).contains(&position) {
            position = 0.0;
        }
        let floor = libm::floorf(position);
        let weight = if linear && position.is_finite() { position - floor } else { 0.0 };
        let texel = |step| wrap(sampler, (floor as i32).saturating_add(step), size);
        ([texel(0), texel(1)], weight)
    });
    let corner = move |corner: usize| {
        let side = |axis: usize| corner >> axis & 1;
        let weight = |axis: usize| [1.0 - axes[axis].1, axes[axis].1][side(axis)];
        (array::from_fn(|axis| axes[axis].0[side(axis)]), weight(0) * weight(1) * weight(2))
    };
    (0..if linear { 1 << dimensions } else { 1 }).map(corner).filter(|tap| tap.1 != 0.0)
}

/// The offset of a byte of a media block, by its byte column and its row, if it is inside.
pub fn block_offset(shape: &ImageShape, column: i32, row: i32) -> Option<usize> {
    let texel_bytes = shape.format.texel_bytes() as i32;
    let start = texel_offset(shape, [column.div_euclid(texel_bytes), row, 0])?;
    Some(start + column.rem_euclid(texel_bytes) as usize)
}

/// The offset that a media block read takes a byte from: outside, it repeats the nearest texel.
pub fn clamped_block_offset(shape: &ImageShape, column: i32, row: i32) -> usize {
    let texel_bytes = shape.format.texel_bytes() as i32;
    let [width, height, _] = shape.extent().map(|size| size as i32);
    let texel =
        row.clamp(0, height - 1) * width + column.div_euclid(texel_bytes).clamp(0, width - 1);
    (texel * texel_bytes + column.rem_euclid(texel_bytes)) as usize
}

fn wrap(sampler: u32, texel: i32, size: i32) -> i32 {
    match sampler & ADDRESS_MODE {
        BORDER => texel,
        REPEAT => texel.rem_euclid(size),
        MIRROR => {
            let phase = texel.rem_euclid(2 * size);
            phase.min(2 * size - 1 - phase)
        }
        _ => texel.clamp(0, size - 1),
    }
}

pub fn holds_integers(channel: Channel) -> bool {
    matches!(channel.encoding(), Encoding::Signed | Encoding::Unsigned)
}

fn widen(channel: Channel, bits: u64) -> u32 {
    let unused = 32 - 8 * channel.bytes();
    let (unsigned, signed) = (bits as u32, (bits << unused) as i32 >> unused);
    match channel.encoding() {
        Encoding::Unorm => (unsigned as f32 / (u32::MAX >> unused) as f32).to_bits(),
        Encoding::Snorm => (signed as f32 / (i32::MAX >> unused) as f32).max(-1.0).to_bits(),
        Encoding::Signed => signed as u32,
        Encoding::Float if channel == Channel::F16 => Real::F16.convert(bits, Real::F32) as u32,
        Encoding::Unsigned | Encoding::Float => unsigned,
    }
}

fn narrow(channel: Channel, dword: u32) -> u64 {
    let unused = 32 - 8 * channel.bytes();
    let (unsigned_max, signed_max) = (u32::MAX >> unused, i32::MAX >> unused);
    let scaled = |low: f32, scale: f32| libm::rintf(f32::from_bits(dword).clamp(low, 1.0) * scale);
    match channel.encoding() {
        Encoding::Unorm => scaled(0.0, unsigned_max as f32) as u64,
        Encoding::Snorm => scaled(-1.0, signed_max as f32) as i64 as u64,
        Encoding::Unsigned => dword.min(unsigned_max).into(),
        Encoding::Signed => (dword as i32).clamp(!signed_max, signed_max) as u64,
        Encoding::Float if channel == Channel::F16 => Real::F32.convert(dword.into(), Real::F16),
        Encoding::Float => dword.into(),
    }
}
