//! Order through memory. After a fence, an atomic releases what its thread has seen. A thread that
//! later does an atomic at the same place acquires that, and may release it in turn.

use std::{cell::Cell, rc::Rc};

use rustc_hash::FxHashMap;

use super::{Access, Clock, Key};

/// The most releases that are kept of the atomics which are not the first after their fence. Every
/// atomic that follows a barrier is one, and few of them hand anything on.
const MAX_LATE_RELEASES: usize = 1 << 16;
/// The releases and acquisitions that all the searches of a run may look at.
const MAX_SEARCHED: usize = 1 << 28;

/// A point in the life of a thread.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub group: u32,
    /// The thread's index in its group.
    pub index: usize,
    pub clock: &'a Clock,
    /// The place of its message among all those of the run.
    pub serial: u64,
}

impl Moment<'_> {
    /// Whether it comes before what a thread of `group` does with this clock, by barriers and
    /// notifications alone.
    fn is_known_to(self, group: u32, clock: &Clock) -> bool {
        self.group == group && self.clock[self.index] <= clock[self.index]
    }
}

/// What a thread's atomics release.
#[derive(Clone, Debug, Default)]
pub enum Fenced {
    #[default]
    Nothing,
    /// All that it has seen, since a fence has come after its last atomic.
    All,
    /// What it had seen at the first atomic after its last fence.
    UpTo(Rc<Clock>),
}

#[derive(Debug)]
struct Release {
    group: u32,
    serial: u64,
    clock: Rc<Clock>,
}

#[derive(Debug)]
struct Acquisition {
    place: Key,
    serial: u64,
    /// The thread's index in its group, and its own time.
    index: usize,
    time: u32,
}

/// The first pass fills these in, so the second also knows those that are still to come. Each list
/// is in the order of serials.
#[derive(Debug, Default)]
pub struct Releases {
    by_place: FxHashMap<Key, Vec<Release>>,
    by_group: FxHashMap<u32, Vec<Acquisition>>,
    /// The serial of each thread's last acquisition at each place.
    acquired: FxHashMap<(u32, usize, Key), u64>,
    late: usize,
    searched: Cell<usize>,
}

impl Releases {
    /// Gives the number of records that it adds.
    pub fn note_atomic(&mut self, access: &Access, place: Key, fenced: &Fenced) -> usize {
        let Moment { group, index, clock, serial } = access.moment;
        let mut added = 0;
        let releases = self.by_place.get(&place).map_or(&[][..], Vec::as_slice);
        if let Some(newest) = releases.iter().rfind(|it| it.serial < serial) {
            let last = self.acquired.entry((group, index, place)).or_default();
            if *last <= newest.serial {
                *last = serial;
                let acquisition = Acquisition { place, serial, index, time: clock[index] };
                self.by_group.entry(group).or_default().push(acquisition);
                added += 1;
            }
        }
        let last = releases.last();
        let clock = match fenced {
            Fenced::All if last.is_none_or(|it| it.serial != serial) => Rc::new(clock.clone()),
            Fenced::UpTo(clock)
                if self.late < MAX_LATE_RELEASES
                    && last.is_none_or(|it| !Rc::ptr_eq(&it.clock, clock)) =>
            {
                self.late += 1;
                clock.clone()
            }
            _ => return added,
        };
        self.by_place.entry(place).or_default().push(Release { group, serial, clock });
        added + 1
    }

    /// After this, every access counts as ordered, so that no race is reported falsely.
    pub fn has_given_up(&self) -> bool {
        self.searched.get() > MAX_SEARCHED
    }

    /// Whether `earlier` happens before `later`. The search goes back from `later`, through what its
    /// thread has acquired, to the releases there, and on to what their threads had acquired.
    pub fn orders(&self, earlier: Moment, later: Moment) -> bool {
        if earlier.is_known_to(later.group, later.clock) {
            return true;
        }
        if !self.by_group.contains_key(&later.group) {
            return false;
        }
        // At each place, the releases before this serial have been seen.
        let mut seen: FxHashMap<Key, u64> = FxHashMap::default();
        let mut pending = vec![(later.group, later.clock, later.serial)];
        while let Some((group, clock, serial)) = pending.pop() {
            let all = self.by_group.get(&group).map_or(&[][..], Vec::as_slice);
            let before = all[..all.partition_point(|it| it.serial <= serial)].iter().rev();
            for acquisition in before.take_while(|it| it.serial > earlier.serial) {
                self.searched.update(|count| count + 1);
                if self.has_given_up() {
                    return true;
                }
                if clock[acquisition.index] < acquisition.time {
                    continue;
                }
                let from = seen.entry(acquisition.place).or_insert(earlier.serial);
                let all = &self.by_place[&acquisition.place];
                let unseen = all[all.partition_point(|it| it.serial < *from)..].iter();
                for release in unseen.take_while(|it| it.serial < acquisition.serial) {
                    if earlier.is_known_to(release.group, &release.clock) {
                        return true;
                    }
                    self.searched.update(|count| count + 1);
                    pending.push((release.group, &release.clock, release.serial));
                }
                *from = acquisition.serial.max(*from);
            }
        }
        false
    }
}
