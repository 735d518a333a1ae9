//! The order in which groups start and threads take turns.

use fastrand::Rng;

use super::dispatch;
use crate::hardware::target::{Generation, Target};

/// In the plain order a thread runs until it waits, but for this limit, which lets a spin loop end.
const PLAIN_TURN: u64 = 1 << 14;
/// The most groups in flight in a shuffled order.
const MAX_RESIDENT: u32 = 4;

/// Without a seed, groups run one at a time and their threads in turn.
#[derive(Clone, Debug)]
pub struct Order {
    random: Option<Rng>,
    groups: u32,
    /// Group number `first + n × stride`, modulo `groups`, starts nth.
    first: u64,
    stride: u64,
}

impl Order {
    pub fn new(seed: Option<u64>, groups: u32) -> Self {
        let mut order = Self { random: seed.map(Rng::with_seed), groups, first: 0, stride: 1 };
        if let Some(random) = &mut order.random {
            order.first = random.u32(..groups).into();
            let start = random.u32(1..=groups);
            let coprime = (start..).find(|&stride| greatest_common_divisor(stride, groups) == 1);
            order.stride = coprime.unwrap_or(1).into();
        }
        order
    }

    /// How many groups of this many threads are in flight at once.
    pub fn resident_groups(&self, threads: u32) -> u32 {
        match self.random {
            Some(_) => (dispatch::PLACES / threads).clamp(1, MAX_RESIDENT).min(self.groups),
            None => 1,
        }
    }

    pub fn nth_group(&self, n: u32) -> u32 {
        ((self.first + u64::from(n) * self.stride) % u64::from(self.groups)) as u32
    }

    /// The barrier id of the nth group to start, in a slot, as it stands in r0.2.
    pub fn barrier_id(&self, n: u32, slot: u32, target: Target) -> u32 {
        let is_high = self.random.is_some() && target.generation >= Generation::Gen9;
        u32::from(is_high) << dispatch::barrier_id_mask(target).ilog2()
            | ((n % 4 * MAX_RESIDENT + slot + 1) % 16) << 24
    }

    /// Which of `count` candidates to start looking at, where `next` is the one in turn.
    pub fn pick(&mut self, count: usize, next: usize) -> usize {
        self.random.as_mut().map_or(next % count, |random| random.u32(..count as u32) as usize)
    }

    /// The instructions in a thread's next turn: from a few, to as many as it can run.
    pub fn turn(&mut self) -> u64 {
        self.random.as_mut().map_or(PLAIN_TURN, |random| {
            let most = 4 << random.u32(..12);
            random.u32(1..=most).into()
        })
    }
}

fn greatest_common_divisor(mut a: u32, mut b: u32) -> u32 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
