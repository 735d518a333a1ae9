//! The dwords that a message touches, by their 64-byte lines, as traffic and races count them.

use crate::run::sim::row::LANES;

/// Each lane may reach into a second line.
const MAX_LINES: usize = 2 * LANES;

#[derive(Default)]
pub struct Lines {
    count: usize,
    /// The number of each line, and a bit for each of its dwords.
    lines: [(u32, u16); MAX_LINES],
}

impl Lines {
    /// Each of the `offsets`, which are those of dwords, stands for the dwords of `present` from there.
    #[inline]
    pub fn of(offsets: impl Iterator<Item = u32>, present: u32) -> Self {
        let (mut all, mut line, mut dwords) = (Self::default(), 0, 0);
        for offset in offsets {
            if offset / 64 != line {
                all.add(line, std::mem::take(&mut dwords));
                line = offset / 64;
            }
            dwords |= present << (offset / 4 % 16);
        }
        all.add(line, dwords);
        all
    }

    /// The upper half of `dwords` lies in the next line.
    #[inline]
    fn add(&mut self, line: u32, dwords: u32) {
        for (line, dwords) in [(line, dwords as u16), (line + 1, (dwords >> 16) as u16)] {
            if dwords == 0 {
                continue;
            }
            match self.lines[..self.count].iter_mut().find(|known| known.0 == line) {
                Some(known) => known.1 |= dwords,
                None => {
                    self.lines[self.count] = (line, dwords);
                    self.count += 1;
                }
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, u16)> {
        self.lines[..self.count].iter().copied()
    }

    pub fn bytes(&self) -> u64 {
        self.iter().map(|(_, dwords)| 4 * u64::from(dwords.count_ones())).sum()
    }

    /// A line has a dword in each bank of local memory, which takes a turn for each that is wanted.
    pub fn turns(&self, is_local: bool) -> u64 {
        if !is_local {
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
