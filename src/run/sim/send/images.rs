//! The sampler, and the data port's messages to images.

use std::array;

use super::{Envelope, access::Location};
use crate::{
    hardware::{
        abi::sampler::{ADDRESS_MODE, BORDER},
        isa::{
            GRF_BYTES,
            message::{Access, Message, SIMD4X2, SamplerOp},
        },
        target::{Generation, Target},
    },
    run::{
        device::{
            image::{self, Texel},
            lanes_of,
        },
        launch::{Channel, ChannelOrder, ImageFormat, ImageShape},
        sim::{
            cause::{Cause, CauseId, Use},
            cells::low_bits,
            execute::{Executor, Fatal},
            race::{AccessKind, Space},
        },
    },
};

const DWORD: u64 = u32::MAX as u64;

/// An image, with its index among the surfaces.
#[derive(Clone, Copy)]
struct Bound {
    index: usize,
    shape: ImageShape,
}

impl Executor<'_> {
    pub(super) fn send_to_image(&mut self, envelope: &Envelope, enabled: u32) -> Result<(), Fatal> {
        match envelope.message {
            Message::Sampler { op, surface, sampler, simd } => {
                self.sampler(envelope, enabled, op, (surface, sampler), simd)
            }
            Message::Typed { access, surface, channels, high_slots } => {
                envelope.expect_header().or_else(|error| {
                    (self.image.target.generation >= Generation::Gen9).then_some(()).ok_or(error)
                })?;
                let enabled =
                    self.sampled(envelope, enabled & 0xff, if high_slots { 8 } else { 0 })?;
                self.typed(envelope, enabled, access, self.bound_image(surface)?, channels)
            }
            Message::MediaBlock { access, surface } => {
                self.media_block(envelope, access, self.bound_image(surface)?)
            }
            _ => Err(Fatal("its message is not for an image".into())),
        }
    }

    fn bound_image(&self, bti: u8) -> Result<Bound, Fatal> {
        let memory = &self.shared.memory;
        let bound = |index: usize| Some(Bound { index, shape: memory.surfaces[index].image? });
        memory
            .bound_at(bti)
            .and_then(bound)
            .ok_or_else(|| Fatal(format!("surface {bti} is not an image")))
    }

    /// Reads the coordinates that an image has, from the given bytes of the payload. One that
    /// the payload stops short of is zero.
    fn coordinates(
        &mut self,
        envelope: &Envelope,
        count: usize,
        places: [usize; 3],
        lane: usize,
    ) -> [u32; 3] {
        array::from_fn(|axis| match places[axis] {
            place if axis < count && place < envelope.payload_bytes() => {
                self.require(envelope.at(place), DWORD, Use::Address, Some(lane)) as u32
            }
            _ => 0,
        })
    }

    fn sampler(
        &mut self,
        envelope: &Envelope,
        enabled: u32,
        op: SamplerOp,
        (bti, sampler): (u8, u8),
        simd: u8,
    ) -> Result<(), Fatal> {
        // Where u, v and r stand among the parameters, and the level of detail if there is one.
        let (parameters, lod) = match op {
            SamplerOp::Sample | SamplerOp::SampleLodZero | SamplerOp::LoadLodZero => {
                ([0, 1, 2], None)
            }
            SamplerOp::SampleLod if simd == SIMD4X2 => ([0, 1, 2], Some(4)),
            SamplerOp::SampleLod => ([1, 2, 3], Some(0)),
            SamplerOp::Load if simd == SIMD4X2 => ([0, 1, 2], Some(3)),
            SamplerOp::Load if self.image.target.generation >= Generation::Gen9 => {
                ([0, 1, 3], Some(2))
            }
            SamplerOp::Load => ([0, 2, 3], Some(1)),
            _ => {
                return Err(Fatal(format!(
                    "the simulator does not model the sampler's {}",
                    op.row().0
                )));
            }
        };
        let is_load = matches!(op, SamplerOp::Load | SamplerOp::LoadLodZero);
        let mut channels = 15;
        if envelope.has_header {
            envelope.expect_header()?;
            channels = !(self.header(envelope, 2, 0xf000) >> 12) & 15;
        }
        let place = |index: usize, slot: usize| match simd {
            SIMD4X2 => index / 4 * GRF_BYTES + 16 * slot + 4 * (index % 4),
            _ => 4 * (index * usize::from(simd) + slot),
        };
        // Only a SIMD16 response closes up over the channels that the header leaves out.
        let rows = lanes_of(channels)
            .enumerate()
            .map(|(row, channel)| (channel, if simd == 16 { row } else { channel }));
        let rows: Vec<_> =
            rows.filter(|&(_, row)| place(row, 0) < envelope.response.len()).collect();
        let slots = match simd {
            SIMD4X2 => u32::from(enabled & 15 != 0) | u32::from(enabled & 0xf0 != 0) << 1,
            _ => enabled & low_bits(simd.into()) as u32,
        };
        let bound = self.bound_image(bti);
        let count = bound.as_ref().map_or(1, |bound| bound.shape.coordinates());
        let mut requests = Vec::new();
        for slot in lanes_of(slots) {
            let places =
                |indices: [usize; 3]| indices.map(|index| envelope.body() + place(index, slot));
            if let Some(lod) = lod.filter(|_| bound.is_ok()) {
                self.coordinates(envelope, 1, places([lod; 3]), slot);
            }
            requests.push((slot, self.coordinates(envelope, count, places(parameters), slot)));
        }
        let bits = self.image.samplers.get(usize::from(sampler)).copied();
        if let Ok(bound) = bound {
            self.check_sampling(bound, bits.filter(|_| !is_load));
        }
        for (slot, at) in requests {
            let targets = rows.iter().map(|&(channel, row)| (channel, place(row, slot)));
            let targets = targets.filter(|target| target.1 < envelope.response.len());
            let targets = targets.map(|(channel, byte)| (channel, envelope.response.start + byte));
            match (&bound, bits) {
                // A buffer gives four dwords from a byte offset.
                (Err(_), _) if is_load => {
                    let start = self.in_surface(bti, at[0]);
                    targets.for_each(|(channel, to)| self.load(start.plus(4 * channel), 4, to));
                }
                (Err(Fatal(reason)), _) => return Err(Fatal(reason.clone())),
                (&Ok(bound), _) if is_load => {
                    self.read_texel(bound, at.map(|at| at as i32), targets)
                }
                (&Ok(bound), Some(bits)) => {
                    self.sample(bound, bits, at.map(f32::from_bits), targets)
                }
                (Ok(_), None) => {
                    return Err(Fatal(format!("the kernel image has no sampler {sampler}")));
                }
            }
        }
        Ok(())
    }

    /// What Gen7's sampler cannot do. `sampler` is absent for a plain read.
    fn check_sampling(&mut self, Bound { index, shape }: Bound, sampler: Option<u32>) {
        let target = self.image.target;
        if !target.flushes_sampler && self.shared.written_images.contains(&index) {
            self.break_rule(None, format_args!("reads an image that the kernel has written, through a cache that {target} cannot empty"));
        }
        let has_border = sampler.is_some_and(|bits| bits & ADDRESS_MODE == BORDER);
        if target.generation == Generation::Gen7
            && has_border
            && image::holds_integers(shape.format.channel)
        {
            self.break_rule(
                None,
                format_args!("samples integers with a border, whose colour is wrong on {target}"),
            );
        }
    }

    /// `targets` has each channel that is wanted, with its place in the registers.
    fn read_texel(
        &mut self,
        bound: Bound,
        at: [i32; 3],
        targets: impl Iterator<Item = (usize, usize)>,
    ) {
        let texel = image::read(&bound.shape, &self.shared.memory.surfaces[bound.index].bytes, at);
        let race = self.watch_texel(bound, at);
        self.reply(texel, race, targets);
    }

    fn sample(
        &mut self,
        bound: Bound,
        bits: u32,
        at: [f32; 3],
        targets: impl Iterator<Item = (usize, usize)>,
    ) {
        let texel =
            image::sample(&bound.shape, &self.shared.memory.surfaces[bound.index].bytes, bits, at);
        let race = image::taps(&bound.shape, bits, at)
            .filter_map(|(at, _)| self.watch_texel(bound, at))
            .last();
        self.reply(texel, race, targets);
    }

    fn reply(
        &mut self,
        texel: Texel,
        race: Option<CauseId>,
        targets: impl Iterator<Item = (usize, usize)>,
    ) {
        for (channel, to) in targets {
            self.thread.registers.set(to, 4, texel[channel].into());
            if let Some(cause) = race {
                self.thread.registers.taint(to, DWORD, cause);
            }
        }
    }

    /// The race that a read of a texel has, if any.
    fn watch_texel(&mut self, Bound { index, shape }: Bound, at: [i32; 3]) -> Option<CauseId> {
        let (start, mut found) = (image::texel_offset(&shape, at)?, None);
        let bytes = start..start + shape.format.texel_bytes();
        self.watch(Space::Surface(index), bytes, AccessKind::Read, &mut |_, race| {
            found = Some(race)
        });
        found.map(|race| self.shared.causes.id(Cause::Race(race)))
    }

    /// The payload has a register each for u, v, r and the level of detail, then one for each channel.
    fn typed(
        &mut self,
        envelope: &Envelope,
        enabled: u32,
        access: Access,
        bound: Bound,
        channels: u8,
    ) -> Result<(), Fatal> {
        let (target, format) = (self.image.target, bound.shape.format);
        if access == Access::Read && !has_typed_read(target, format) {
            return Err(Fatal(format!(
                "{target} cannot both read and write an image of the format {format}"
            )));
        }
        let data = channels.count_ones() as usize * GRF_BYTES;
        let (sent, returned) = if access == Access::Write { (data, 0) } else { (0, data) };
        let addresses = envelope.payload_bytes().saturating_sub(envelope.body() + sent);
        let can_be_short = access == Access::Read || !envelope.payloads[1].is_empty();
        let addresses =
            if can_be_short { addresses.clamp(GRF_BYTES, 4 * GRF_BYTES) } else { 4 * GRF_BYTES };
        envelope.expect(addresses + sent, returned)?;
        let count = bound.shape.coordinates().min(addresses / GRF_BYTES);
        let place = |row: usize, lane: usize| envelope.body() + row * GRF_BYTES + 4 * lane;
        let mut requests = Vec::new();
        for lane in lanes_of(enabled) {
            self.coordinates(envelope, addresses / (4 * GRF_BYTES), [place(3, lane); 3], lane);
            let at = self.coordinates(envelope, count, [0, 1, 2].map(|row| place(row, lane)), lane);
            requests.push((lane, at.map(|at| at as i32)));
        }
        for (lane, at) in requests {
            let rows = lanes_of(channels.into()).enumerate();
            if access == Access::Read {
                let to = |row| envelope.response.start + row * GRF_BYTES + 4 * lane;
                self.read_texel(bound, at, rows.map(|(row, channel)| (channel, to(row))));
            } else {
                let from = |row| envelope.at(place(addresses / GRF_BYTES + row, lane));
                self.write_texel(bound, at, lane, rows.map(|(row, channel)| (channel, from(row))));
            }
        }
        Ok(())
    }

    fn write_texel(
        &mut self,
        Bound { index, shape }: Bound,
        at: [i32; 3],
        lane: usize,
        sources: impl Iterator<Item = (usize, usize)>,
    ) {
        let space = Space::Surface(index);
        let Some(start) = image::texel_offset(&shape, at) else {
            return self.report_overrun(Location { space, offset: -1 }, Some(lane));
        };
        if !self.shared.written_images.contains(&index) {
            self.shared.written_images.push(index);
        }
        let mut texel = image::read(&shape, &self.shared.memory.surfaces[index].bytes, at);
        let (stored, size) = (shape.format.order.components(), shape.format.channel.bytes());
        for (channel, from) in sources {
            if let Some(position) = stored.iter().position(|&component| component == channel) {
                texel[channel] = self.require(from, DWORD, Use::Stored, Some(lane)) as u32;
                let start = start + position * size;
                self.watch_store(
                    space,
                    start..start + size,
                    (AccessKind::Write, false),
                    (from, Some(lane)),
                );
            }
        }
        image::write(&shape, &mut self.shared.memory.surfaces[index].bytes, at, texel);
    }

    /// The header has the byte column, the row, and the block's size less one in each direction.
    fn media_block(
        &mut self,
        envelope: &Envelope,
        access: Access,
        Bound { index, shape }: Bound,
    ) -> Result<(), Fatal> {
        envelope.expect_header()?;
        let [x, y] =
            [0, 4].map(|at| self.require(envelope.at(at), DWORD, Use::Address, None) as i32);
        let size = self.header(envelope, 2, 0x003f_003f) as usize;
        let (width, height) = ((size & 0x3f) + 1, (size >> 16) + 1);
        let pitch = width.next_power_of_two().max(4);
        if pitch * height > 256 || (width > 32 && self.image.target.generation < Generation::Gen8) {
            return Err(Fatal(format!("a media block cannot have {height} rows of {width} bytes")));
        }
        match access {
            Access::Read => envelope.expect(0, pitch * height)?,
            Access::Write => envelope.expect(pitch * height, 0)?,
        }
        if access == Access::Write && (x % 4 != 0 || width % 4 != 0) {
            self.break_rule(
                None,
                format_args!("writes a media block that is not whole, aligned dwords"),
            );
        }
        let space = Space::Surface(index);
        for (row, column) in (0..height).flat_map(|row| (0..width).map(move |column| (row, column)))
        {
            let (x, y, byte) = (
                x.saturating_add(column as i32),
                y.saturating_add(row as i32),
                row * pitch + column,
            );
            if access == Access::Read {
                let offset = image::clamped_block_offset(&shape, x, y) as i64;
                self.load(Location { space, offset }, 1, envelope.response.start + byte);
            } else if let Some(offset) = image::block_offset(&shape, x, y) {
                self.store(
                    Location { space, offset: offset as i64 },
                    1,
                    envelope.at(GRF_BYTES + byte),
                    None,
                    false,
                );
            }
        }
        Ok(())
    }
}

/// Before Gen8 the data port reads few formats.
fn has_typed_read(target: Target, format: ImageFormat) -> bool {
    let is_one_dword = format.order == ChannelOrder::R && format.channel.bytes() == 4;
    let is_narrow_unsigned =
        matches!(format.channel, Channel::U8 | Channel::U16) && format.order != ChannelOrder::Bgra;
    match target.generation {
        Generation::Gen7 => is_one_dword,
        Generation::Gen75 => is_one_dword || is_narrow_unsigned,
        _ => true,
    }
}
