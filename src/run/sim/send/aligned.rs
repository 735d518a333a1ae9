//! A short cut for the commonest messages: elements that are defined, aligned and inside a surface.
//! It finds the surface once, and must do just what `access` does for each lane.

use super::{Envelope, access::Location, data_port::REST_OF_A_BYTE_READ, lines::Lines};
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
        if is_watched || present == 0 || enabled == 0 {
            return false;
        }

        let in_payload = |plane: &[u8], row: usize| -> Row {
            let half = |half: usize| envelope.at(envelope.body() + 4 * row * simd + half);
            row::of_halves(plane, half(0), half(4 * simd - GRF_BYTES))
        };
        let (on, element) = (row::spread(enabled), low_bits(8 * size) as u32);
        let offsets = in_payload(&registers.bytes, 0);
        // A lane that is off reads the first element, so that loops need not ask which are on.
        let offsets: Row =
            row::each(|lane| offsets[lane].wrapping_mul(scale) & !ignored & on[lane]);
        let reach = size * (present.ilog2() as usize + 1);
        let Some(last) = bytes.len().checked_sub(reach) else { return false };
        let strays = row::each(|lane| {
            offsets[lane] & (size as u32 - 1) | u32::from(offsets[lane] > last as u32)
        });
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
        let gather = |plane: &[u8], index: usize| -> Row {
            let (dwords, _) = plane.as_chunks();
            match size {
                4 => row::each(|lane| row::get(dwords, offsets[lane] as usize / 4 + index)),
                _ => row::each(|lane| {
                    let at = start_of(lane, index);
                    row::get(dwords, at / 4) >> (8 * (at % 4)) & element
                }),
            }
        };
        if let (Access::Read, Some(undefined)) = (access, &undefined)
            && lanes_of(present).any(|index| row::any(&gather(undefined, index), &on) != 0)
        {
            return false;
        }

        let kind = if access == Access::Read { AccessKind::Read } else { AccessKind::Write };
        let seen = self.thread.access(kind, self.op.offset, self.group.number, *messages);
        let lines = (size == 4)
            .then(|| Lines::of(lanes_of(enabled).map(|lane| offsets[lane % LANES]), present));
        let mut note =
            |line, dwords, bytes| races.note_line(&seen, summaries, (space, line), dwords, bytes);
        match &lines {
            Some(lines) => lines.iter().for_each(|(line, dwords)| note(line as usize, dwords, 15)),
            None => lanes_of(enabled)
                .map(|lane| start_of(lane, 0))
                .for_each(|at| note(at / 64, 1 << (at / 4 % 16), ((1 << size) - 1) << (at % 4))),
        }
        let count_traffic = |executor: &mut Self| match &lines {
            // Traffic counts the gaps between a lane's elements too.
            Some(lines) if (present + 1).is_power_of_two() => {
                let is_local = space == Space::Local;
                executor.charge(is_local, |it| it.count(lines.turns(is_local), lines.bytes()))
            }
            _ => {
                let location =
                    |lane: usize| Location { space, offset: offsets[lane % LANES].into() };
                executor.count_traffic(lanes_of(enabled).map(location), reach)
            }
        };

        let registers = &mut self.thread.registers;
        if access == Access::Write {
            let (dwords, _) = bytes.as_chunks_mut();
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
            count_traffic(self);
            return true;
        }
        let rest = Cause::Spoiled { at: self.op.offset, what: REST_OF_A_BYTE_READ };
        let rest = (size < 4).then(|| causes.id(rest));
        let junk = u32::from_le_bytes([JUNK as u8; 4]) & !element;
        for (row, index) in lanes_of(present).enumerate() {
            let (start, values) = (envelope.response.start + 4 * row * simd, gather(bytes, index));
            let values = row::each(|lane| values[lane] | junk);
            if let Some(cause) = rest {
                lanes_of(enabled)
                    .for_each(|lane| registers.causes[start + 4 * lane..][..4].fill(cause));
            }
            row::blend(&mut registers.bytes[start..], &values, &on);
            row::blend(&mut registers.undefined[start..], &[!element; LANES], &on);
        }
        count_traffic(self);
        true
    }
}
