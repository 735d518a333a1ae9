//! A short cut for the commonest messages: elements that are defined, aligned and inside a surface.
//! It finds the surface once, and must do just what `access` does for each lane.

use super::{Envelope, access::Location, data_port::REST_OF_A_BYTE_READ};
use crate::{
    hardware::isa::{GRF_BYTES, message::Access},
    run::{
        device::lanes_of,
        sim::{
            cause::Cause,
            cells::{Cells, JUNK, low_bits},
            execute::{Executor, Shared},
            race::{AccessKind, Space},
            row::{self, LANES, Row},
        },
    },
};

/// A row of offsets, and a row of data for each consecutive element that has a bit in `present`.
#[derive(Clone, Copy)]
pub struct Rows {
    pub bti: u8,
    pub simd: usize,
    /// The bytes that one unit of an offset stands for.
    pub scale: u32,
    /// Of an element: a dword, unless it is the only one.
    pub size: usize,
    pub present: u32,
}

impl Executor<'_> {
    /// Does the message and gives true, or else changes nothing and gives false.
    pub(super) fn move_aligned(
        &mut self,
        envelope: &Envelope,
        enabled: u32,
        access: Access,
        rows: Rows,
    ) -> bool {
        let Rows { bti, simd, scale, size, present } = rows;
        let space = self.in_surface(bti, 0).space;
        let ignored = self.ignored_bits(space);
        let Shared {
            memory, summaries, races, causes, watched_byte, messages, judges_lanes, ..
        } = self.shared;
        let (bytes, mut undefined, summaries) = match space {
            Space::Surface(index) if memory.bound_at(bti).is_some() => {
                (&mut memory.surfaces[index].bytes, None, &mut summaries[index])
            }
            Space::Local => {
                let Cells { bytes, undefined, .. } = &mut self.group.local;
                (bytes, Some(undefined), &mut self.group.summaries)
            }
            _ => return false,
        };
        let registers = &self.thread.registers;
        let is_watched =
            races.is_second_pass() || watched_byte.is_some() || registers.journal.is_some();
        if is_watched || present == 0 {
            return false;
        }

        let in_payload = |plane: &[u8], row: usize| -> Row {
            let half = |half: usize| envelope.at(envelope.body() + 4 * row * simd + half);
            row::of_halves(plane, half(0), half(4 * simd - GRF_BYTES))
        };
        let (on, element) = (row::spread(enabled), low_bits(8 * size) as u32);
        let offsets =
            in_payload(&registers.bytes, 0).map(|offset| offset.wrapping_mul(scale) & !ignored);
        let reach = size * (present.ilog2() as usize + 1);
        let Some(last) = bytes.len().checked_sub(reach) else { return false };
        let strays = offsets.map(|at| at & (size as u32 - 1) | u32::from(at > last as u32));
        let mut flaws =
            row::any(&strays, &on) | row::any(&in_payload(&registers.undefined, 0), &on);
        if access == Access::Write {
            for row in 1..=present.count_ones() as usize {
                flaws |= row::any(&in_payload(&registers.undefined, row), &on) & element;
            }
        }
        if *judges_lanes && access == Access::Write {
            flaws |= u32::from(
                !lanes_of(enabled)
                    .map(|lane| offsets[lane % LANES] as usize)
                    .is_sorted_by(|a, b| a + reach <= *b),
            );
        }
        if flaws != 0 {
            return false;
        }
        // Each element lies within one dword, at a shift in bits.
        let start_of = |lane: usize, index: usize| offsets[lane % LANES] as usize + size * index;
        let places = |index: usize| {
            lanes_of(enabled).map(move |lane| {
                let at = start_of(lane, index);
                (lane % LANES, at / 4, 8 * (at % 4))
            })
        };
        if let (Access::Read, Some(undefined)) = (access, &undefined) {
            let (dwords, _) = undefined.as_chunks();
            let is_flawed = |(_, dword, shift)| row::get(dwords, dword) >> shift & element != 0;
            if lanes_of(present).any(|index| places(index).any(is_flawed)) {
                return false;
            }
        }

        let kind = if access == Access::Read { AccessKind::Read } else { AccessKind::Write };
        let seen = self.thread.access(kind, self.op.offset, self.group.number, *messages);
        // Neighbouring elements are shown to the race detector together.
        let (mut line, mut in_line, mut in_dword) = (0, 0u16, 0);
        for lane in lanes_of(enabled) {
            for index in lanes_of(present) {
                let at = start_of(lane, index);
                let next = (at / 64, ((1u8 << size) - 1) << (at % 4));
                if next != (line, in_dword) && in_line != 0 {
                    races.note_line(
                        &seen,
                        summaries,
                        (space, line),
                        std::mem::take(&mut in_line),
                        in_dword,
                    );
                }
                (line, in_dword) = next;
                in_line |= 1 << (at / 4 % 16);
            }
        }
        if in_line != 0 {
            races.note_line(&seen, summaries, (space, line), in_line, in_dword);
        }
        let locations =
            lanes_of(enabled).map(|lane| Location { space, offset: offsets[lane % LANES].into() });

        let (dwords, _) = bytes.as_chunks_mut();
        let registers = &mut self.thread.registers;
        if access == Access::Write {
            // Where lanes meet, the last of them stays, whichever of its elements that is.
            let mut data = [[0; LANES]; 4];
            for (row, data) in (1..=present.count_ones() as usize).zip(&mut data) {
                *data = in_payload(&registers.bytes, row);
            }
            for lane in lanes_of(enabled) {
                for (index, data) in lanes_of(present).zip(&data) {
                    let at = start_of(lane, index);
                    let (mask, bits) =
                        (element << (8 * (at % 4)), data[lane % LANES] << (8 * (at % 4)));
                    row::set(dwords, at / 4, mask, bits);
                    if let Some(undefined) = &mut undefined {
                        row::set(undefined.as_chunks_mut().0, at / 4, mask, 0);
                    }
                }
            }
            self.count_traffic(locations, reach);
            return true;
        }
        let rest = Cause::Spoiled { at: self.op.offset, what: REST_OF_A_BYTE_READ };
        let rest = (size < 4).then(|| causes.id(rest));
        let junk = u32::from_le_bytes([JUNK as u8; 4]) & !element;
        for (row, index) in lanes_of(present).enumerate() {
            let (start, mut values) = (envelope.response.start + 4 * row * simd, [0; LANES]);
            for (lane, dword, shift) in places(index) {
                values[lane] = row::get(dwords, dword) >> shift & element | junk;
                if let Some(cause) = rest {
                    registers.causes[start + 4 * lane..][..4].fill(cause);
                }
            }
            row::blend(&mut registers.bytes[start..], &values, &on);
            row::blend(&mut registers.undefined[start..], &[!element; LANES], &on);
        }
        self.count_traffic(locations, reach);
        true
    }
}
