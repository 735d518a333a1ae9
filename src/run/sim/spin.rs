//! Finds a thread that loops with nothing changing, by Brent's method for cycles.

use super::{file, thread::Thread};

/// Most threads end before this many steps, and are never looked at.
const FIRST_LOOK: u64 = 1 << 12;
/// The passes through the snapshot's instruction that are compared with it.
const MAX_COMPARISONS: u32 = 16;

#[derive(Debug)]
pub struct SpinWatch {
    steps: u64,
    next_look: u64,
    /// The instruction at which the snapshot was taken.
    pub at: u32,
    comparisons: u32,
    snapshot: (u64, u32, Vec<u8>),
    /// The count of changes under which the thread was seen to repeat itself.
    pub spins_under: Option<u64>,
}

impl Default for SpinWatch {
    fn default() -> Self {
        Self {
            steps: 0,
            next_look: FIRST_LOOK,
            at: u32::MAX,
            comparisons: 0,
            snapshot: Default::default(),
            spins_under: None,
        }
    }
}

impl Thread {
    /// Takes a snapshot whenever the thread's steps have doubled.
    pub fn end_turn(&mut self, steps: u64, changes: u64) {
        let watch = &mut self.spin;
        watch.steps += steps;
        if watch.steps >= watch.next_look {
            (watch.next_look, watch.at, watch.comparisons) = (2 * watch.steps, self.next, 0);
            watch.snapshot =
                (changes, self.active, self.registers.bytes[..file::CHANNEL_ENABLE].into());
        }
    }

    #[cold]
    pub fn compare_with_snapshot(&mut self, changes: u64) {
        let (watch, registers) = (&mut self.spin, &self.registers.bytes[..file::CHANNEL_ENABLE]);
        // The first pass is the one at which it was taken.
        if watch.comparisons > 0
            && (changes, self.active, registers)
                == (watch.snapshot.0, watch.snapshot.1, &watch.snapshot.2)
        {
            watch.spins_under = Some(changes);
        }
        watch.comparisons += 1;
        if watch.comparisons > MAX_COMPARISONS {
            watch.at = u32::MAX;
        }
    }
}
