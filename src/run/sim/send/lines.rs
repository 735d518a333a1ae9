//! The dwords that a message touches, by their 64-byte lines, as traffic and races count them.

use crate::run::{
    device::lanes_of,
    sim::row::{self, LANES, Row},
};

/// Each lane may reach into a second line.
const MAX_LINES: usize = 2 * LANES;

/// How the lanes' offsets lie.
#[derive(Clone, Copy, PartialEq)]
pub enum Spread {
    /// They are of dwords, which are the same or consecutive.
    Equal,
    Consecutive,
    Any,
}

impl Spread {
    #[inline(always)]
    pub fn of(offsets: Row, size: usize) -> Self {
        let distances = offsets - Row::splat(offsets.as_array()[0]);
        match size {
            4 if row::is_zero(distances) => Self::Equal,
            4 if row::is_zero(distances ^ row::NUMBERS << 2u32) => Self::Consecutive,
            _ => Self::Any,
        }
    }
}

#[derive(Debug, Default)]
pub struct Lines {
    count: usize,
    /// The number of each line, and a bit for each of its dwords.
    lines: [(u32, u16); MAX_LINES],
}

impl Lines {
    /// Each of the `offsets` stands for the dwords of `present` from the one that it lies in.
    #[inline(always)]
    pub fn find(&mut self, offsets: &Row, spread: Spread, present: u32) {
        let (first, offsets) = (offsets.as_array()[0], offsets.as_array());
        let starts: u64 = match spread {
            Spread::Equal => 1 << (first / 4 % 16),
            Spread::Consecutive => 0xffff << (first / 4 % 16),
            Spread::Any => return self.find_any(offsets, present),
        };
        self.start(first / 64, starts, present);
    }

    #[inline(never)]
    fn find_any(&mut self, offsets: &[u32; LANES], present: u32) {
        let first = offsets[0] / 64;
        let dwords: Row = (Row::from_array(*offsets) >> 2) - Row::splat(16 * first);
        // Mostly the lanes lie near the first.
        if row::is_zero(dwords >> 5) {
            return self.start(
                first,
                dwords.to_array().into_iter().fold(0, |all, dword| all | 1 << (dword % 32)),
                present,
            );
        }
        self.count = 0;
        for offset in offsets {
            self.add(offset / 64, u64::from(present) << (offset / 4 % 16));
        }
    }

    /// The lanes' first dwords are the bits of `starts`, which count from the start of `line`.
    #[inline(always)]
    fn start(&mut self, line: u32, starts: u64, present: u32) {
        let dwords = if present == 1 {
            starts
        } else {
            lanes_of(present).fold(0, |all, index| all | starts << index)
        };
        self.count = 0;
        if let Ok(dwords) = u16::try_from(dwords) {
            (self.lines[0], self.count) = ((line, dwords), 1);
        } else {
            self.add(line, dwords);
        }
    }

    /// The upper bits of `dwords` lie in the next lines.
    #[inline]
    fn add(&mut self, mut line: u32, mut dwords: u64) {
        while dwords != 0 {
            match self.lines[..self.count].iter_mut().rfind(|known| known.0 == line) {
                Some(known) => known.1 |= dwords as u16,
                None => {
                    self.lines[self.count] = (line, dwords as u16);
                    self.count += usize::from(dwords as u16 != 0);
                }
            }
            (line, dwords) = (line + 1, dwords >> 16);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, u16)> {
        self.lines[..self.count].iter().copied()
    }

    #[inline]
    pub fn bytes(&self) -> u64 {
        self.lines[..self.count].iter().map(|line| 4 * u64::from(line.1.count_ones())).sum()
    }

    /// A line has a dword in each bank of local memory, which takes a turn for each that is wanted.
    #[inline(always)]
    pub fn turns(&self, is_local: bool) -> u64 {
        if is_local && self.count > 1 { self.turns_of_banks() } else { self.count as u64 }
    }

    fn turns_of_banks(&self) -> u64 {
        // The banks that are wanted more than 0, 1, 2, … times.
        let (mut levels, mut turns) = ([0; MAX_LINES], 0);
        for (_, mut dwords) in self.iter() {
            let mut level = 0;
            while dwords != 0 {
                (levels[level], dwords) = (levels[level] | dwords, levels[level] & dwords);
                level += 1;
            }
            turns = turns.max(level);
        }
        turns as u64
    }
}
