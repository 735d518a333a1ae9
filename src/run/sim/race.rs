//! Finds races by happens-before, in one pass or two.
//!
//! The first pass keeps a few bits for each dword, and marks the dwords that two threads may be
//! contesting. Most runs have none, and end there. Otherwise the run is repeated, and those dwords
//! are followed byte by byte with vector clocks. Knowing the stores still to come, the second pass
//! can tell at each load whether it races, and so follow the loaded bytes to see if they are used.

use std::{collections::VecDeque, rc::Rc};

use rustc_hash::FxHashMap;

use super::finding::{FindingKind, Findings, Site};
use crate::run::device::Memory;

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

    /// Names a byte that is out of bounds.
    pub fn outside(self, offset: i64, memory: &Memory) -> String {
        let name = self.name(memory);
        let size = match self {
            Self::Surface(index) if memory.surfaces[index].image.is_some() => {
                return format!("a texel outside {name}");
            }
            Self::Surface(index) => memory.surfaces[index].bytes.len(),
            Self::Local => memory.local_bytes as usize,
            Self::Stack | Self::Scratch => return format!("outside {name}, at byte {offset}"),
            Self::Unbound(_) => return format!("{name}, where nothing is bound"),
        };
        format!("byte {offset} of {name}, which has {size}")
    }
}

/// The values are sets of bits, such that two kinds conflict if they cover both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AccessKind {
    Read = 1,
    Atomic = 2,
    Write = 3,
}

impl AccessKind {
    fn conflicts(self, seen: u8) -> bool {
        seen != 0 && self as u8 | seen == Self::Write as u8
    }

    fn verb(self) -> &'static str {
        match self {
            Self::Read => "reads",
            Self::Atomic => "atomically updates",
            Self::Write => "writes",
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
    pub fn report(self, lanes: u32, memory: &Memory, findings: &mut Findings) {
        let Self { space, offset, later, store } = self;
        let instructions = [later.at, store.at];
        let instructions = &instructions[..if later.at == store.at { 1 } else { 2 }];
        let site = Site { instructions, threads: &[later.thread, store.thread], lanes };
        findings.report(FindingKind::Race, site, || {
            let [later, store] = [later, store].map(|it| (it.thread, it.kind.verb(), it.at));
            format!(
                "Thread {} {} byte {offset} of {} at {:#x}, and thread {} {} it at {:#x}, with no \
                 barrier or notification between.",
                later.0,
                later.1,
                space.name(memory),
                later.2,
                store.0,
                store.1,
                store.2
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
}

/// What the first pass knows of a dword. It goes by barriers alone, so it may see too much.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    group: u32,
    phase: u16,
    /// The one thread that has touched it in this phase, or `SEVERAL`.
    index: u8,
    /// Two bits of `AccessKind` each for this phase, this group and other groups, then `CONTESTED`.
    seen: u8,
}

impl Summary {
    const SEVERAL: u8 = u8::MAX;
    const CONTESTED: u8 = 1 << 6;

    /// Notes an access, and says whether the dword is now contested.
    #[inline]
    fn note(&mut self, access: &Access) -> bool {
        let [mut in_phase, mut in_group, mut elsewhere] =
            [0, 2, 4].map(|shift| self.seen >> shift & 3);
        let (kind, index, phase) =
            (access.party.kind, access.index as u8, access.phase.unwrap_or(0) as u16);
        if self.group != access.group {
            (in_phase, in_group, elsewhere) = (0, 0, elsewhere | in_group);
        } else if self.phase != phase {
            in_phase = 0;
        }
        let is_alone = in_phase == 0 || self.index == index;
        let is_contested = self.seen & Self::CONTESTED != 0
            || access.phase.is_none()
            || kind.conflicts(elsewhere)
            || (!is_alone && kind.conflicts(in_phase));
        let seen = (in_phase | kind as u8) | (in_group | kind as u8) << 2 | elsewhere << 4;
        *self = Self {
            group: access.group,
            phase,
            index: if is_alone { index } else { Self::SEVERAL },
            seen: if is_contested { seen | Self::CONTESTED } else { seen },
        };
        is_contested
    }
}

/// The summaries of a space of so many bytes, which are made at its first access.
#[inline]
pub fn summaries(summaries: &mut Vec<Summary>, bytes: usize) -> &mut [Summary] {
    if summaries.is_empty() {
        summaries.resize(bytes / 4, Summary::default());
    }
    summaries
}

#[derive(Clone, Debug)]
struct Store {
    party: Party,
    group: u32,
    index: usize,
    clock: Rc<Clock>,
    /// A bit for each byte of the dword.
    bytes: u8,
    /// Its place among all the stores of the run.
    serial: u64,
}

impl Store {
    fn repeats(&self, old: &Self) -> bool {
        (self.party, self.bytes) == (old.party, old.bytes) && self.clock == old.clock
    }

    fn precedes(&self, access: &Access) -> bool {
        self.group == access.group && self.clock[self.index] <= access.clock[self.index]
    }

    fn follows(&self, access: &Access) -> bool {
        self.group == access.group && access.clock[access.index] <= self.clock[access.index]
    }
}

#[derive(Debug, Default)]
struct History {
    past: VecDeque<Store>,
    to_come: VecDeque<Store>,
}

/// A dword, with the group whose local memory it is in.
type Key = (Space, u32, u32);

#[derive(Debug, Default)]
pub struct Races {
    contested: FxHashMap<Key, History>,
    is_second_pass: bool,
    records: usize,
    stores: u64,
    /// The accesses to contested dwords since the last [`Self::take_contests`].
    contests: u64,
    /// The clock of the last store, to share with the next.
    clock: Rc<Clock>,
}

impl Races {
    /// The state to repeat the run with, if this was a first pass that found a contest.
    pub fn second_pass(&mut self) -> Option<Self> {
        (!self.is_second_pass && !self.contested.is_empty()).then(|| Self {
            contested: std::mem::take(&mut self.contested),
            is_second_pass: true,
            ..Self::default()
        })
    }

    pub fn is_second_pass(&self) -> bool {
        self.is_second_pass
    }

    /// Each takes the first pass about as long as an instruction.
    pub fn take_contests(&mut self) -> u64 {
        std::mem::take(&mut self.contests)
    }

    /// Notes an access to some `bytes` of a dword. In the second pass, gives the race on each byte.
    #[inline(always)]
    pub fn note(
        &mut self,
        access: &Access,
        summary: &mut Summary,
        (space, dword): (Space, u32),
        bytes: u8,
    ) -> Option<[Option<Race>; 4]> {
        self.stores += u64::from(access.party.kind != AccessKind::Read);
        let key = || (space, if space == Space::Local { access.group } else { 0 }, dword);
        if self.is_second_pass {
            return self.judge(access, key(), bytes);
        }
        if summary.note(access) {
            self.remember(access, key(), bytes);
        }
        None
    }

    /// As [`Self::note`] in the first pass, for the many dwords of one access. Most of them have the
    /// summary that the one before had, and so get the one that it got.
    #[inline]
    pub fn first_pass(
        &mut self,
        access: &Access,
        summaries: &mut [Summary],
        space: Space,
    ) -> impl FnMut(usize, u8) {
        let mut last = None;
        move |dword, bytes| match (&mut summaries[dword], last) {
            (summary, Some((old, new))) if *summary == old => {
                self.stores += u64::from(access.party.kind != AccessKind::Read);
                *summary = new;
            }
            (summary, _) => {
                let old = *summary;
                self.note(access, summary, (space, dword as u32), bytes);
                last = (summary.seen & Summary::CONTESTED == 0).then_some((old, *summary));
            }
        }
    }

    #[cold]
    fn remember(&mut self, access: &Access, key: Key, bytes: u8) {
        self.contests += 1;
        if self.records < MAX_RECORDS {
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
        while to_come.pop_front_if(|store| store.serial <= self.stores).is_some() {}
        // A store that is still to come finds its races with earlier stores for itself.
        let ahead = if kind == AccessKind::Read { WINDOW } else { 0 };
        let earlier = past.iter().rev().filter(|store| !store.precedes(access));
        let later = to_come.iter().take(ahead).filter(|store| !store.follows(access));
        let mut races = [None; 4];
        for other in earlier.chain(later).filter(|store| kind.conflicts(store.party.kind as u8)) {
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
            past.retain(|old| !(covers(old) && old.precedes(access)));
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
        Some(Store { party, group, index, clock: self.clock.clone(), bytes, serial: self.stores })
    }
}
