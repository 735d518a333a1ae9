//! Counts the cache lines and the bank conflicts of a message, and charges its thread for them.

use smallvec::SmallVec;

use super::access::Location;
use crate::run::sim::{execute::Executor, profile::Traffic, race::Space};

/// What each turn beyond the first adds to its thread's time.
const CYCLES_PER_TURN: u64 = 4;

impl Executor<'_> {
    /// Each lane moves `reach` bytes from its location.
    pub(super) fn count_traffic(
        &mut self,
        locations: impl Iterator<Item = Location>,
        reach: usize,
    ) {
        let mut is_local = false;
        // Each space starts on a line, and far from the others.
        let start = |Location { space, offset }| {
            is_local = space == Space::Local;
            let number = if let Space::Surface(index) = space { index as u64 + 1 } else { 0 };
            number << 32 | u64::from(offset as u32)
        };
        let mut starts: SmallVec<[u64; 16]> = locations.map(start).collect();
        if !starts.is_empty() && reach > 0 {
            self.charge(is_local, |traffic| traffic.add(&mut starts, reach as u64, is_local));
        }
    }

    /// `count` adds the message to its traffic, and gives its turns.
    #[inline(always)]
    pub(super) fn charge(&mut self, is_local: bool, count: impl FnOnce(&mut Traffic) -> u64) {
        let counter = &mut self.shared.counters[self.op.number as usize];
        let traffic = if is_local { &mut counter.local } else { &mut counter.global };
        let delay = (count(traffic) - 1) * CYCLES_PER_TURN;
        if delay > 0 {
            counter.caused_cycles += delay;
            self.thread.scoreboard.delay(&self.op.cost, delay);
        }
    }
}
