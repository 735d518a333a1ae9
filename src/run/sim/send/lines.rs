//! The dwords that a message touches, by their 64-byte lines, as traffic and races count them.

use crate::run::device::lanes_of;
use crate::run::sim::row::{self, LANES, Row};

/// Each lane may reach into a second line.
const MAX_LINES: usize = 2 * LANES;

#[derive(Debug, Default)]
pub struct Lines {
    count: usize,
    /// The number of each line, and a bit for each of its dwords.
    lines: [(u32, u16); MAX_LINES],
}

impl Lines {
    /// Each of the `offsets` stands for the dwords of `present` from the one that it lies in.
    #[inline(always)]
    pub fn find(&mut self, offsets: Row, present: u32) {
        self.count = 0;
        let first = offsets.as_array()[0] / 64;
        let dwords: Row = (offsets >> 2) - Row::splat(16 * first);
        // Mostly all lanes are at one place, side by side, or at least near the first.
        if row::is_zero(dwords ^ Row::splat(dwords.as_array()[0])) {
            return self.add(first, u64::from(present) << dwords.as_array()[0]);
        }
        if row::is_zero(dwords - row::NUMBERS ^ Row::splat(dwords.as_array()[0])) && present == 1 {
            return self.add(first, 0xffff << dwords.as_array()[0]);
        }
        if row::is_zero(dwords >> 5) {
            let starts =
                dwords.to_array().into_iter().fold(0, |all, dword| all | 1 << (dword % 32));
            return self.add(first, lanes_of(present).fold(0, |all, index| all | starts << index));
        }
        for offset in offsets.to_array() {
            self.add(offset / 64, u64::from(present) << (offset / 4 % 16));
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

    pub fn bytes(&self) -> u64 {
        self.lines[..self.count].iter().map(|line| 4 * u64::from(line.1.count_ones())).sum()
    }

    /// A line has a dword in each bank of local memory, which takes a turn for each that is wanted.
    pub fn turns(&self, is_local: bool) -> u64 {
        if !is_local || self.count == 1 {
            return self.count as u64;
        }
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
