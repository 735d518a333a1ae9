//! Finds races by happens-before, in one pass or two.
//!
//! The first pass keeps a few bits for each dword, and marks the dwords that two threads may be
//! contesting. Most runs have none, and end there. Otherwise the run is repeated, and those dwords
//! are followed byte by byte with vector clocks. Knowing the stores still to come, the second pass
//! can tell at each load whether it races, and so follow the loaded bytes to see if they are used.

mod release;

use crate::run::device::{Claim, Contests};
use std::{collections::VecDeque, rc::Rc};

pub use crate::run::device::AccessKind;
use release::Releases;
use rustc_hash::FxHashMap;

use super::finding::{FindingKind, Findings, Site};
use crate::run::device::{Memory, lanes_of};

/// The most stores that the first pass hands to the second, and the most dwords.
const MAX_RECORDS: usize = 1 << 20;
/// The stores to a dword, on either side of an access, that it is compared with.
const WINDOW: usize = 64;

/// For each thread of a group, the latest of its own times that a thread is known to come after.
pub type Clock = Vec<u32>;

pub fn join(clock: &mut Clock, other: &Clock) {
    clock.iter_mut().zip(other).for_each(|(time, other)| *time = *other.max(time));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// By its index in `Memory::surfaces`.
    Surface(usize),
    Local,
    Stack,
    Scratch,
    /// A binding table index at which there is nothing.
    Unbound(u8),
}

impl Space {
    pub fn name(self, memory: &Memory) -> String {
        match self {
            Self::Surface(index) => memory.surfaces[index].name.clone(),
            Self::Local => "local memory".into(),
            Self::Stack => "the thread's stack".into(),
            Self::Scratch => "the thread's scratch space".into(),
            Self::Unbound(bti) => format!("surface {bti}"),
        }
    }

    /// Such as "y[5]" or "byte 8 of tile".
    pub fn element(self, offset: i64, memory: &Memory) -> String {
        match self {
            Self::Surface(index) => memory.name_element(index, offset),
            Self::Local => memory.name_local(offset),
            _ => format!("byte {offset} of {}", self.name(memory)),
        }
    }

    /// Names a byte that is out of bounds.
    pub fn outside(self, offset: i64, memory: &Memory) -> String {
        let name = self.name(memory);
        match self {
            Self::Surface(index) if memory.surfaces[index].image.is_some() => {
                format!("a texel outside {name}")
            }
            Self::Surface(index) => {
                format!("{}, but {}", self.element(offset, memory), memory.name_size(index))
            }
            Self::Local => format!("byte {offset} of {name}, which has {}", memory.local_bytes),
            Self::Stack | Self::Scratch => format!("outside {name}, at byte {offset}"),
            Self::Unbound(_) => format!("{name}, where nothing is bound"),
        }
    }
}

/// One side of a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Party {
    pub kind: AccessKind,
    /// The offset of the send.
    pub at: u32,
    pub thread: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Race {
    pub space: Space,
    pub offset: u32,
    pub later: Party,
    /// Always a store or an atomic.
    pub store: Party,
}

impl Race {
    /// Two stores that leave the same value get only a note.
    pub fn report(self, lanes: u32, is_same_value: bool, memory: &Memory, findings: &mut Findings) {
        let Self { space, offset, later, store } = self;
        let instructions = [later.at, store.at];
        let instructions = &instructions[..if later.at == store.at { 1 } else { 2 }];
        let site = Site { instructions, threads: &[later.thread, store.thread], lanes };
        let is_harmless = is_same_value && [later.kind, store.kind] == [AccessKind::Write; 2];
        let (kind, items) =
            (if is_harmless { FindingKind::Note } else { FindingKind::Race }, findings.items);
        findings.report(kind, site, || {
            format!(
                "{} {} {}, and {} {} it{}, with no barrier or notification between (thread {} at {:#x}, and thread {} at {:#x}).",
                items.name(later.thread, lanes),
                later.kind.verb(),
                space.element(offset.into(), memory),
                items.name(store.thread, 0).to_lowercase(),
                store.kind.verb(),
                if is_harmless { " with the same value" } else { "" },
                later.thread, later.at, store.thread, store.at,
            )
        });
    }
}

/// A thread's access to memory.
#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub party: Party,
    pub group: u32,
    /// The thread's index in its group.
    pub index: usize,
    /// The barriers that it has passed, or `None` between its barrier message and its `wait`.
    pub phase: Option<u32>,
    pub clock: &'a Clock,
    pub is_volatile: bool,
    /// The place of its message among all those of the run.
    pub serial: u64,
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

    fn precedes(&self, access: &Access, releases: &Releases) -> bool {
        let time = self.clock[self.index];
        (self.group == access.group && time <= access.clock[self.index])
            || releases.orders(
                (self.group, self.index, time),
                self.serial,
                (access.group, access.serial),
            )
    }

    fn follows(&self, access: &Access, releases: &Releases) -> bool {
        let time = access.clock[access.index];
        (self.group == access.group && time <= self.clock[access.index])
            || releases.orders(
                (access.group, access.index, time),
                access.serial,
                (self.group, self.serial),
            )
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
    (space, if space == Space::Local { access.group } else { 0 }, dword as u32)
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
            group: access.group,
            index: access.index,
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
        is_fenced: bool,
    ) {
        if !self.is_second_pass && !self.is_full() {
            self.records += self.releases.note_atomic(access, key(access, space, dword), is_fenced);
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
        let (store, kind) = (self.store(access, bytes), access.party.kind);
        let History { past, to_come } = self.contested.get_mut(&key)?;
        while to_come.pop_front_if(|store| store.serial <= access.serial).is_some() {}
        // A store that is still to come finds its races with earlier stores for itself.
        let ahead = if kind == AccessKind::Read { WINDOW } else { 0 };
        let earlier = past.iter().rev().filter(|store| !store.precedes(access, &self.releases));
        let later =
            to_come.iter().take(ahead).filter(|store| !store.follows(access, &self.releases));
        let mut races = [None; 4];
        // Before OpenCL 2.0, a volatile load is the only way to read what atomics update.
        let polls = |store: &Store| {
            access.is_volatile && kind == AccessKind::Read && store.party.kind == AccessKind::Atomic
        };
        for other in
            earlier.chain(later).filter(|store| kind.conflicts(store.party.kind) && !polls(store))
        {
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
            past.retain(|old| !(covers(old) && old.precedes(access, &self.releases)));
            if past.len() == WINDOW {
                past.remove(WINDOW / 2);
            }
            past.push_back(store);
        }
        races.iter().any(Option::is_some).then_some(races)
    }

    fn store(&mut self, access: &Access, bytes: u8) -> Option<Store> {
        let Access { party, group, index, clock, .. } = *access;
        if party.kind == AccessKind::Read {
            return None;
        }
        if *self.clock != *clock {
            self.clock = Rc::new(clock.clone());
        }
        Some(Store { party, group, index, clock: self.clock.clone(), bytes, serial: access.serial })
    }
}
