//! Finds races by happens-before, in one pass or two.
//!
//! The first pass keeps a few bits for each dword, and marks the dwords that two threads may be
//! contesting. Most runs have none, and end there. Otherwise the run is repeated, and those dwords
//! are followed byte by byte with vector clocks. Knowing the stores still to come, the second pass
//! can tell at each load whether it races, and so follow the loaded bytes to see if they are used.

mod release;
mod report;

use std::{collections::VecDeque, rc::Rc};

use release::Releases;
pub use release::{Fenced, Moment};
pub use report::{Party, Race, Space};
use rustc_hash::FxHashMap;

pub use crate::run::device::AccessKind;
use crate::run::device::{Claim, Contests, lanes_of};

/// The most stores that the first pass hands to the second, and the most dwords.
const MAX_RECORDS: usize = 1 << 20;
/// The stores to a dword, on either side of an access, that it is compared with.
const WINDOW: usize = 64;

/// For each thread of a group, the latest of its own times that a thread is known to come after.
pub type Clock = Vec<u32>;

pub fn join(clock: &mut Clock, other: &Clock) {
    clock.iter_mut().zip(other).for_each(|(time, other)| *time = *other.max(time));
}

/// A thread's access to memory.
#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub party: Party,
    pub moment: Moment<'a>,
    /// The barriers that it has passed, or `None` between its barrier message and its `wait`.
    pub phase: Option<u32>,
    pub is_volatile: bool,
}

#[derive(Clone, Debug)]
struct Store {
    party: Party,
    group: u32,
    index: usize,
    clock: Rc<Clock>,
    /// A bit for each byte of the dword.
    bytes: u8,
    serial: u64,
}

impl Store {
    fn repeats(&self, old: &Self) -> bool {
        (self.party, self.bytes) == (old.party, old.bytes) && self.clock == old.clock
    }

    fn moment(&self) -> Moment<'_> {
        Moment { group: self.group, index: self.index, clock: &self.clock, serial: self.serial }
    }
}

#[derive(Debug, Default)]
struct History {
    past: VecDeque<Store>,
    to_come: VecDeque<Store>,
}

/// A dword, with the group whose local memory it is in.
type Key = (Space, u32, u32);

fn key(access: &Access, space: Space, dword: usize) -> Key {
    (space, if space == Space::Local { access.moment.group } else { 0 }, dword as u32)
}

#[derive(Debug, Default)]
pub struct Races {
    contested: FxHashMap<Key, History>,
    is_second_pass: bool,
    records: usize,
    releases: Releases,
    /// The clock of the last store, to share with the next.
    clock: Rc<Clock>,
}

impl Races {
    /// The state to repeat the run with, if this was a first pass that found a contest.
    pub fn second_pass(&mut self) -> Option<Self> {
        (!self.is_second_pass && !self.contested.is_empty()).then(|| Self {
            contested: std::mem::take(&mut self.contested),
            releases: std::mem::take(&mut self.releases),
            records: self.records,
            is_second_pass: true,
            ..Self::default()
        })
    }

    pub fn is_second_pass(&self) -> bool {
        self.is_second_pass
    }

    /// Whether the first pass ran out of room, so that later races went unseen.
    pub fn is_full(&self) -> bool {
        self.records >= MAX_RECORDS
    }

    /// Notes an access to some `bytes` of a dword. In the second pass, gives the race on each byte.
    #[inline]
    pub fn note(
        &mut self,
        access: &Access,
        contests: &mut Contests,
        (space, dword): (Space, usize),
        bytes: u8,
    ) -> Option<[Option<Race>; 4]> {
        if self.is_second_pass {
            return self.judge(access, key(access, space, dword), bytes);
        }
        self.note_line(access, contests, (space, dword / 16), 1 << (dword % 16), bytes);
        None
    }

    /// As [`Self::note`] in the first pass, for several of a line's sixteen dwords.
    #[inline(always)]
    pub fn note_line(
        &mut self,
        access: &Access,
        contests: &mut Contests,
        (space, line): (Space, usize),
        dwords: u16,
        bytes: u8,
    ) {
        let claim = Claim {
            kind: access.party.kind,
            group: access.moment.group,
            index: access.moment.index,
            phase: access.phase,
        };
        for dword in lanes_of(contests.note(claim, line, dwords, bytes).into()) {
            self.remember(access, key(access, space, 16 * line + dword), bytes);
        }
    }

    pub fn note_atomic(
        &mut self,
        access: &Access,
        (space, dword): (Space, usize),
        fenced: &Fenced,
    ) {
        if !self.is_second_pass && !self.is_full() {
            self.records += self.releases.note_atomic(access, key(access, space, dword), fenced);
        }
    }

    #[cold]
    fn remember(&mut self, access: &Access, key: Key, bytes: u8) {
        if !self.is_full() {
            let store = self.store(access, bytes);
            self.records += usize::from(store.is_some() || !self.contested.contains_key(&key));
            let to_come = &mut self.contested.entry(key).or_default().to_come;
            let Some(store) = store else { return };
            // A loop's stores race with the same loads, so its last stands for them all.
            let mut recent = to_come.iter().rev().take(WINDOW);
            if let Some(age) = recent.position(|old| store.repeats(old)) {
                to_come.remove(to_come.len() - 1 - age);
                self.records -= 1;
            }
            to_come.push_back(store);
        }
    }

    #[cold]
    fn judge(&mut self, access: &Access, key: Key, bytes: u8) -> Option<[Option<Race>; 4]> {
        let (store, kind, now) = (self.store(access, bytes), access.party.kind, access.moment);
        let History { past, to_come } = self.contested.get_mut(&key)?;
        while to_come.pop_front_if(|store| store.serial <= now.serial).is_some() {}
        // A store that is still to come finds its races with earlier stores for itself.
        let ahead = if kind == AccessKind::Read { WINDOW } else { 0 };
        // Before OpenCL 2.0, a volatile load is the only way to read what atomics update.
        let polls = |store: &Store| {
            access.is_volatile && kind == AccessKind::Read && store.party.kind == AccessKind::Atomic
        };
        let conflicts = |store: &&Store| kind.conflicts(store.party.kind) && !polls(store);
        let precedes = |store: &Store| self.releases.orders(store.moment(), now);
        let follows = |store: &Store| self.releases.orders(now, store.moment());
        let earlier = past.iter().rev().filter(conflicts).filter(|store| !precedes(store));
        let later = to_come.iter().take(ahead).filter(conflicts).filter(|store| !follows(store));
        let mut races = [None; 4];
        for other in earlier.chain(later) {
            for byte in (0..4).filter(|byte| (bytes & other.bytes) >> byte & 1 != 0) {
                let (space, offset) = (key.0, key.2 * 4 + byte as u32);
                races[byte].get_or_insert(Race {
                    space,
                    offset,
                    later: access.party,
                    store: other.party,
                });
            }
        }
        if let Some(store) = store {
            // Whatever races with a store that this one supersedes also races with this one.
            let covers = |old: &Store| {
                old.bytes & !bytes == 0 && (kind == AccessKind::Write || old.party.kind == kind)
            };
            past.retain(|old| !(covers(old) && self.releases.orders_directly(old.moment(), now)));
            if past.len() == WINDOW {
                past.remove(WINDOW / 2);
            }
            past.push_back(store);
        }
        races.iter().any(Option::is_some).then_some(races)
    }

    fn store(&mut self, access: &Access, bytes: u8) -> Option<Store> {
        let Access { party, moment: Moment { group, index, clock, serial }, .. } = *access;
        if party.kind == AccessKind::Read {
            return None;
        }
        if *self.clock != *clock {
            self.clock = Rc::new(clock.clone());
        }
        Some(Store { party, group, index, clock: self.clock.clone(), bytes, serial })
    }
}
