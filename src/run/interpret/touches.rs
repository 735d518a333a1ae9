//! What the lanes of one thread have done to shared memory since anything last ordered them all.

use rustc_hash::FxHashMap;

use crate::run::device::AccessKind;

/// A surface, or none for local memory, and an offset in it.
pub type Place = (Option<usize>, i64);

/// The lanes that have made each kind of access to a byte, and what was last stored there.
#[derive(Clone, Copy, Default)]
struct Touch {
    readers: u32,
    /// Those whose load was volatile, and so may watch an atomic.
    pollers: u32,
    updaters: u32,
    writers: u32,
    value: u8,
}

/// One lane's access to a byte.
#[derive(Clone, Copy)]
struct Visit {
    kind: AccessKind,
    polls: bool,
    stored: u8,
}

impl Touch {
    /// One of `lanes` whose access conflicts with the visit.
    fn rival(&self, Visit { kind, polls, stored }: Visit, lanes: u32) -> Option<(u32, AccessKind)> {
        let [writers, updaters, readers] = match kind {
            AccessKind::Read if polls => [self.writers, 0, 0],
            AccessKind::Read => [self.writers, self.updaters, 0],
            AccessKind::Atomic => [self.writers, 0, self.readers],
            AccessKind::Write => {
                let writers = if stored == self.value { 0 } else { self.writers };
                [writers, self.updaters, self.readers | self.pollers]
            }
        };
        [(writers, AccessKind::Write), (updaters, AccessKind::Atomic), (readers, AccessKind::Read)]
            .into_iter()
            .find(|(rivals, _)| rivals & lanes != 0)
            .map(|(rivals, kind)| ((rivals & lanes).trailing_zeros(), kind))
    }

    fn note(&mut self, visit: Visit, lane: usize) {
        *match visit.kind {
            AccessKind::Read if visit.polls => &mut self.pollers,
            AccessKind::Read => &mut self.readers,
            AccessKind::Atomic => &mut self.updaters,
            AccessKind::Write => {
                self.value = visit.stored;
                &mut self.writers
            }
        } |= 1 << lane;
    }

    fn absorb(&mut self, later: Self) {
        self.readers |= later.readers;
        self.pollers |= later.pollers;
        self.updaters |= later.updaters;
        self.writers |= later.writers;
        self.value = if later.writers == 0 { self.value } else { later.value };
    }
}

/// An earlier access that races with the one in hand.
pub struct Clash {
    pub offset: i64,
    pub lane: u32,
    pub kind: AccessKind,
}

#[derive(Default)]
pub struct Touches {
    /// By dword, the accesses since the last fence.
    recent: FxHashMap<Place, [Touch; 4]>,
    /// Those before it, which an atomic can hand on to other lanes.
    fenced: FxHashMap<Place, [Touch; 4]>,
    has_fenced: bool,
    /// The lanes whose fenced accesses have been released at each place.
    released: FxHashMap<Place, u32>,
    /// For each lane, those whose fenced accesses it has acquired.
    acquired: [u32; 32],
}

impl Touches {
    pub fn clear(&mut self) {
        self.recent.clear();
        self.fenced.clear();
        self.released.clear();
        (self.has_fenced, self.acquired) = Default::default();
    }

    pub fn fence(&mut self) {
        self.has_fenced = true;
        for (dword, touches) in self.recent.drain() {
            let fenced = self.fenced.entry(dword).or_default();
            fenced.iter_mut().zip(touches).for_each(|(old, new)| old.absorb(new));
        }
    }

    pub fn has_fenced(&self) -> bool {
        self.has_fenced
    }

    /// A lane's atomic acquires what was released at its place, and releases what the lane has seen.
    /// Another thread that `has_released` there may have passed on any lane's accesses.
    pub fn synchronise(&mut self, place: Place, lane: usize, has_released: bool) {
        let released = self.released.entry(place).or_default();
        self.acquired[lane] |= if has_released { u32::MAX } else { *released };
        *released |= self.acquired[lane] | 1 << lane;
    }

    /// Notes a lane's access to `bytes` from `start`.
    pub fn add(
        &mut self,
        (surface, start): Place,
        bytes: u32,
        mut stored: impl Iterator<Item = u8>,
        (kind, polls): (AccessKind, bool),
        lane: usize,
    ) -> Option<Clash> {
        let (others, end, mut clash) = (!(1 << lane), start + i64::from(bytes), None);
        for dword in start / 4..=(end - 1) / 4 {
            let recent = self.recent.entry((surface, dword)).or_default();
            let fenced = self.fenced.get(&(surface, dword));
            let offsets = start.max(4 * dword)..end.min(4 * dword + 4);
            // Most accesses read a whole dword that the thread has not changed.
            let is_unchanged =
                fenced.is_none() && recent.iter().all(|it| it.writers | it.updaters == 0);
            if kind == AccessKind::Read && !polls && offsets.clone().count() == 4 && is_unchanged {
                recent.iter_mut().for_each(|touch| touch.readers |= 1 << lane);
                continue;
            }
            for offset in offsets {
                let visit = Visit { kind, polls, stored: stored.next().unwrap_or_default() };
                let byte = offset as usize % 4;
                let rival = recent[byte]
                    .rival(visit, others)
                    .or_else(|| fenced?[byte].rival(visit, others & !self.acquired[lane]));
                recent[byte].note(visit, lane);
                clash = clash.or(rival.map(|(lane, kind)| Clash { offset, lane, kind }));
            }
        }
        clash
    }
}
