//! A short cut for the commonest messages: elements that are defined, aligned and inside a surface.
//! It finds the surface once, and must do just what `access` does for each lane.

use super::{
    Envelope,
    access::Location,
    data_port::{Elements, REST_OF_A_BYTE_READ},
    lines::Spread,
};
use crate::{
    hardware::isa::{
        GRF_BYTES,
        message::{Access, LOCAL_SURFACE},
    },
    run::{
        device::{Memory, lanes_of},
        sim::{
            cause::Cause,
            cells::{Cells, JUNK, low_bits},
            execute::{Executor, Shared},
            race::{AccessKind, Space},
            row::{self, LANES, Row},
        },
    },
};
use smallvec::SmallVec;

/// A row of offsets, and a row of data for each element.
#[derive(Clone, Debug)]
pub struct Rows {
    access: Access,
    bti: u8,
    /// A bit for each lane.
    lanes: u32,
    /// The bytes that one unit of an offset stands for, as a shift.
    scale: u32,
    /// Of an element: a dword, unless it is the only one.
    size: usize,
    /// A bit for each consecutive element that moves.
    present: u32,
    /// The bits of each dword that a read leaves undefined.
    spoiled: u32,
    /// From a lane's first byte to the end of its last element.
    reach: usize,
    /// Where the two halves of a row lie among the registers.
    offsets: [usize; 2],
    /// Each with the index of its element.
    data: SmallVec<[(usize, [usize; 2]); 4]>,
}

impl Rows {
    pub fn new(
        envelope: &Envelope,
        access: Access,
        (bti, scale): (u8, u32),
        simd: usize,
        Elements { size, present, zero_extends }: Elements,
    ) -> Self {
        let in_payload = |row: usize| {
            [0, 4 * simd - GRF_BYTES]
                .map(|half| envelope.at(envelope.body() + 4 * row * simd + half))
        };
        let place = |(row, index)| match access {
            Access::Read => (index, [envelope.response.start + 4 * row * simd; 2]),
            Access::Write => (index, in_payload(row + 1)),
        };
        Self {
            access,
            bti,
            lanes: low_bits(simd) as u32,
            scale: scale.ilog2(),
            size,
            present,
            spoiled: if zero_extends { 0 } else { !low_bits(8 * size) as u32 },
            reach: size * (present.ilog2() as usize + 1),
            offsets: in_payload(0),
            data: lanes_of(present).enumerate().map(place).collect(),
        }
    }
}

impl Executor<'_> {
    /// Does the message and gives true, or else changes nothing and gives false.
    #[inline(never)]
    pub(super) fn move_aligned(&mut self, rows: &Rows, enabled: u32) -> bool {
        let (&Rows { access, bti, scale, size, reach, .. }, enabled) = (rows, enabled & rows.lanes);
        let space = match self.shared.memory.bound_at(bti) {
            Some(index) if index != Memory::STACK => Space::Surface(index),
            None if bti == LOCAL_SURFACE => self.in_local_memory(0).space,
            _ => return false,
        };
        let ignored = self.ignored_bits(space);
        let Shared { memory, races, lines, watched_byte, judges_lanes, .. } = self.shared;
        let (bytes, undefined) = match space {
            Space::Surface(index) => (&mut memory.surfaces[index].bytes, None),
            Space::Local => {
                let Cells { bytes, undefined, .. } = &mut self.group.local;
                (bytes, Some(undefined))
            }
            _ => return false,
        };
        let registers = &mut self.thread.registers;
        let is_watched =
            races.is_second_pass() || watched_byte.is_some() || registers.journal.is_some();
        if is_watched || enabled == 0 {
            return false;
        }
        let (on, element) = (row::spread(enabled), low_bits(8 * size) as u32);
        let given = row::of_halves(&registers.bytes, rows.offsets) << scale & Row::splat(!ignored);
        // A lane that is off follows the first that is on, so that loops need not ask which are on.
        let first = || Row::splat(given.as_array()[enabled.trailing_zeros() as usize % LANES]);
        let offsets = if enabled == 0xffff { given } else { on.bitselect(given, first()) };
        let Some(last) = bytes.len().checked_sub(reach) else { return false };
        let strays =
            offsets & Row::splat(size as u32 - 1) | offsets.simd_gt(Row::splat(last as u32));
        if !row::is_zero(strays | row::of_halves(&registers.undefined, rows.offsets) & on) {
            return false;
        }
        let spread = Spread::of(offsets, size);
        if size == 4 {
            lines.find(&offsets, spread, rows.present);
        }
        if access == Access::Read {
            if let Some(plane) = &undefined {
                // Whole lines are faster to look at than single elements, and mostly defined.
                let is_clean =
                    |(line, _)| plane[64 * line as usize..].first_chunk() == Some(&[0; 64]);
                let is_defined =
                    |&(index, _): &_| row::is_zero(gather(plane, &offsets, spread, size, index));
                if !(size == 4 && lines.iter().all(is_clean) || rows.data.iter().all(is_defined)) {
                    return false;
                }
            }
            let junk = Row::splat(u32::from_le_bytes([JUNK as u8; 4]) & rows.spoiled);
            for &(index, [start, _]) in &rows.data {
                let values = gather(bytes, &offsets, spread, size, index) | junk;
                if enabled == 0xffff {
                    row::write(&mut registers.bytes, start, values);
                    row::write(&mut registers.undefined, start, Row::splat(rows.spoiled));
                } else {
                    row::blend(&mut registers.bytes, start, values, on);
                    row::blend(&mut registers.undefined, start, Row::splat(rows.spoiled), on);
                }
            }
            if rows.spoiled != 0 {
                let cause = self
                    .shared
                    .causes
                    .id(Cause::Spoiled { at: self.op.offset, what: REST_OF_A_BYTE_READ });
                lanes_of(enabled).for_each(|lane| {
                    registers.causes[rows.data[0].1[0] + 4 * lane..][..4].fill(cause)
                });
            }
        } else {
            let (mut data, mut flaws) = ([Row::ZERO; 4], Row::ZERO);
            for (&(_, halves), data) in rows.data.iter().zip(&mut data) {
                *data = row::of_halves(&registers.bytes, halves);
                flaws |= row::of_halves(&registers.undefined, halves);
            }
            let start = |lane: usize| offsets.as_array()[lane % LANES] as usize;
            let may_meet = || !lanes_of(enabled).map(start).is_sorted_by(|a, b| a + reach <= *b);
            if !row::is_zero(flaws & on & Row::splat(element)) || (*judges_lanes && may_meet()) {
                return false;
            }
            scatter(bytes, offsets, enabled, rows, &data);
            if let Some(undefined) = undefined {
                scatter(undefined, offsets, enabled, rows, &[Row::ZERO; 4]);
            }
        }
        self.record(space, &offsets, enabled, rows);
        true
    }

    /// Shows a message to the race detector, and counts its traffic. If it moves dwords, their lines have been found.
    #[inline(always)]
    fn record(
        &mut self,
        space: Space,
        offsets: &Row,
        enabled: u32,
        &Rows { access, size, present, reach, .. }: &Rows,
    ) {
        let Shared { contests, races, lines, messages, .. } = self.shared;
        let contests = if let Space::Surface(index) = space {
            &mut contests[index]
        } else {
            &mut self.group.contests
        };
        let kind = if access == Access::Read { AccessKind::Read } else { AccessKind::Write };
        let seen = self.thread.access(kind, self.op, self.group.number, *messages);
        if size == 4 {
            if contests.is_written() {
                for (line, dwords) in lines.iter() {
                    races.note_line(&seen, contests, (space, line as usize), dwords, 15);
                }
            }
            // Traffic counts the gaps between a lane's elements too.
            if (present + 1).is_power_of_two() {
                let (turns, bytes) = (lines.turns(space == Space::Local), lines.bytes());
                return self.charge(space == Space::Local, |traffic| traffic.count(turns, bytes));
            }
        } else if contests.is_written() {
            for at in lanes_of(enabled).map(|lane| offsets.as_array()[lane % LANES] as usize) {
                races.note_line(
                    &seen,
                    contests,
                    (space, at / 64),
                    1 << (at / 4 % 16),
                    ((1 << size) - 1) << (at % 4),
                );
            }
        }
        let location =
            |lane: usize| Location { space, offset: offsets.as_array()[lane % LANES].into() };
        self.count_traffic(lanes_of(enabled).map(location), reach);
    }
}

/// Each lane's element of this index. An element lies within one dword.
#[inline(always)]
fn gather(plane: &[u8], offsets: &Row, spread: Spread, size: usize, index: usize) -> Row {
    let first = offsets.as_array()[0] as usize + 4 * index;
    match spread {
        Spread::Equal => Row::splat(row::dword(plane, first)),
        Spread::Consecutive => row::at(plane, first),
        Spread::Any => gather_any(&plane[4 * index..], offsets, size),
    }
}

#[inline(never)]
fn gather_any(plane: &[u8], offsets: &Row, size: usize) -> Row {
    let ((dwords, _), mut whole) = (plane.as_chunks(), [0; LANES]);
    for (dword, offset) in whole.iter_mut().zip(offsets.as_array()) {
        *dword = u32::from_le_bytes(dwords[*offset as usize / 4]);
    }
    let (whole, element) = (Row::from_array(whole), Row::splat(low_bits(8 * size) as u32));
    element & if size == 4 { whole } else { whole >> (*offsets << 3u32) }
}

/// Where lanes meet, the last of them stays, whichever of its elements that is.
fn scatter(plane: &mut [u8], offsets: Row, enabled: u32, rows: &Rows, data: &[Row; 4]) {
    if rows.present == 1 && Spread::of(offsets, rows.size) == Spread::Consecutive {
        return row::write(plane, offsets.as_array()[0] as usize, data[0]);
    }
    let element = low_bits(8 * rows.size) as u32;
    for lane in lanes_of(enabled).map(|lane| lane % LANES) {
        let (start, shift) =
            (offsets.as_array()[lane] as usize & !3, 8 * (offsets.as_array()[lane] % 4));
        for ((index, _), data) in rows.data.iter().zip(data) {
            row::blend_dword(
                plane,
                start + 4 * index,
                data.as_array()[lane] << shift,
                element << shift,
            );
        }
    }
}
