//! A short cut for the commonest messages: dwords that are defined, aligned and inside a surface.
//! It finds the surface once, and must do just what `access` does for each lane.

use super::Envelope;
use crate::{
    isa::message::Access,
    sim::{
        cells::{Cells, lanes_of, little_endian},
        execute::{Executor, Shared},
        race::{Kind, Space},
    },
};

/// A row of offsets, and a row of data for each consecutive dword that has a bit in `present`.
#[derive(Clone, Copy)]
pub struct Rows {
    pub bti: u8,
    pub simd: usize,
    /// The bytes that one unit of an offset stands for.
    pub scale: u32,
    pub present: u32,
}

impl Executor<'_> {
    /// Does the message and gives true, or else changes nothing and gives false.
    pub(super) fn move_dwords(
        &mut self,
        envelope: &Envelope,
        enabled: u32,
        access: Access,
        rows: Rows,
    ) -> bool {
        let Rows { bti, simd, scale, present } = rows;
        let space = self.in_surface(bti, 0).space;
        let Shared { memory, summaries, races, watched_byte, .. } = self.shared;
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
        // The summaries are empty until the first access, which takes the long way.
        let is_watched = races.is_second_pass()
            || watched_byte.is_some()
            || self.thread.registers.journal.is_some();
        if is_watched || summaries.is_empty() || present == 0 {
            return false;
        }

        let registers = &self.thread.registers;
        let in_payload =
            |row: usize, lane: usize| envelope.at(envelope.body() + 4 * (row * simd + lane));
        let reach = 4 * (present.ilog2() as usize + 1);
        let mut offsets = [0; 16];
        for lane in lanes_of(enabled) {
            let offset =
                (registers.bits(in_payload(0, lane), 4) as u32).wrapping_mul(scale) as usize;
            if !offset.is_multiple_of(4) || offset.saturating_add(reach) > bytes.len() {
                return false;
            }
            let mut flaws = registers.undefined_bits(in_payload(0, lane), 4);
            for (row, dword) in lanes_of(present).enumerate() {
                flaws |= match (access, &undefined) {
                    (Access::Write, _) => registers.undefined_bits(in_payload(1 + row, lane), 4),
                    (Access::Read, Some(undefined)) => {
                        little_endian(&undefined[offset + 4 * dword..][..4])
                    }
                    (Access::Read, None) => 0,
                };
            }
            if flaws != 0 {
                return false;
            }
            offsets[lane] = offset;
        }

        let kind = if access == Access::Read { Kind::Read } else { Kind::Write };
        let (seen, mut last) = (self.thread.access(kind, self.op.offset, self.group.number), None);
        for lane in lanes_of(enabled) {
            // A second read of the same dwords tells the race detector nothing new.
            if last.replace(offsets[lane]) != Some(offsets[lane]) || kind == Kind::Write {
                for dword in lanes_of(present).map(|dword| offsets[lane] / 4 + dword) {
                    races.note(&seen, &mut summaries[dword], (space, dword as u32), 15);
                }
            }
        }
        let registers = &mut self.thread.registers;
        for lane in lanes_of(enabled) {
            for (row, dword) in lanes_of(present).enumerate() {
                let place = offsets[lane] + 4 * dword..offsets[lane] + 4 * dword + 4;
                if access == Access::Read {
                    registers
                        .write(envelope.response.start + 4 * (row * simd + lane), &bytes[place]);
                    continue;
                }
                bytes[place.clone()]
                    .copy_from_slice(&registers.bytes[in_payload(1 + row, lane)..][..4]);
                if let Some(undefined) = &mut undefined {
                    undefined[place].fill(0);
                }
            }
        }
        true
    }
}
