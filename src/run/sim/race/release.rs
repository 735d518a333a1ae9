//! Order through memory. After a fence, an atomic releases what its thread has seen. A thread that
//! later does an atomic at the same place acquires that, and may release it in turn.

use std::{cell::Cell, hash::Hash, rc::Rc};

use rustc_hash::FxHashMap;

use super::{Access, Clock, Key};

/// The most releases that are kept of the atomics which are not the first after their fence. Every
/// atomic that follows a barrier is one, and few of them hand anything on.
const MAX_LATE_RELEASES: usize = 1 << 16;
/// The releases after an access that are tried one by one.
const WINDOW: usize = 64;
/// The steps that a run may spend on following chains. After them, only a direct handover counts.
const MAX_CHAIN_STEPS: usize = 1 << 22;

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

#[derive(Clone, Debug)]
struct Release {
    group: u32,
    place: Key,
    serial: u64,
    clock: Rc<Clock>,
}

#[derive(Clone, Copy, Debug)]
struct Acquisition {
    place: Key,
    serial: u64,
    /// The thread's index in its group, and its own time.
    index: usize,
    time: u32,
}

impl Acquisition {
    /// Whether it comes before what a thread of its group does with this clock, if that is later.
    fn is_known_to(&self, clock: &Clock) -> bool {
        self.time <= clock[self.index]
    }
}

/// The first pass fills these in, so the second also knows those that are still to come. Each list
/// is in the order of serials.
#[derive(Debug, Default)]
pub struct Releases {
    by_group: FxHashMap<u32, Vec<Release>>,
    by_place: FxHashMap<Key, Vec<Release>>,
    acquired_by: FxHashMap<u32, Vec<Acquisition>>,
    acquired_at: FxHashMap<(u32, Key), Vec<Acquisition>>,
    late: usize,
    chain_steps: Cell<usize>,
}

fn list<'a, K: Hash + Eq, T>(lists: &'a FxHashMap<K, Vec<T>>, key: &K) -> &'a [T] {
    lists.get(key).map_or(&[], Vec::as_slice)
}

impl Releases {
    /// Gives the number of records that it adds.
    pub fn note_atomic(&mut self, access: &Access, place: Key, fenced: &Fenced) -> usize {
        let Moment { group, index, clock, serial } = access.moment;
        let (releases, mut added) = (list(&self.by_place, &place), 0);
        if let Some(newest) = releases.iter().rfind(|it| it.serial < serial) {
            let here = self.acquired_at.entry((group, place)).or_default();
            let mut since = here.iter().rev().take_while(|it| it.serial > newest.serial);
            if since.all(|it| it.index != index) {
                let acquisition = Acquisition { place, serial, index, time: clock[index] };
                here.push(acquisition);
                self.acquired_by.entry(group).or_default().push(acquisition);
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
        let release = Release { group, place, serial, clock };
        self.by_group.entry(group).or_default().push(release.clone());
        self.by_place.entry(place).or_default().push(release);
        added + 1
    }

    /// Whether `earlier` happens before `later`.
    pub fn orders(&self, earlier: Moment, later: Moment) -> bool {
        self.orders_directly(earlier, later)
            || (self.releasing(earlier, later).next().is_some() && self.chains(earlier, later))
    }

    /// As [`Self::orders`], with no third thread between them.
    pub fn orders_directly(&self, earlier: Moment, later: Moment) -> bool {
        earlier.is_known_to(later.group, later.clock)
            || self.releasing(earlier, later).take(WINDOW).any(|release| {
                let all = list(&self.acquired_at, &(later.group, release.place));
                let after = all[all.partition_point(|it| it.serial <= release.serial)..].iter();
                after
                    .take_while(|it| it.serial <= later.serial)
                    .any(|it| it.is_known_to(later.clock))
            })
    }

    /// The releases that hand `earlier` on in time for `later`.
    fn releasing(&self, earlier: Moment, later: Moment) -> impl Iterator<Item = &Release> {
        let all = list(&self.by_group, &earlier.group);
        let since = all[all.partition_point(|it| it.serial < earlier.serial)..].iter();
        since
            .take_while(move |it| it.serial < later.serial)
            .filter(move |it| earlier.is_known_to(it.group, &it.clock))
    }

    /// Searches back from `later`, through what its thread has acquired, to the releases there, and
    /// on to what their threads had acquired.
    fn chains(&self, earlier: Moment, later: Moment) -> bool {
        let has_step = || self.chain_steps.replace(self.chain_steps.get() + 1) < MAX_CHAIN_STEPS;
        // At each place, the releases before this serial have been seen.
        let mut seen: FxHashMap<Key, u64> = FxHashMap::default();
        let mut pending = vec![(later.group, later.clock, later.serial)];
        while let Some((group, clock, serial)) = pending.pop() {
            let all = list(&self.acquired_by, &group);
            let before = all[..all.partition_point(|it| it.serial <= serial)].iter().rev();
            let between = before.take_while(|it| it.serial > earlier.serial && has_step());
            for acquisition in between.filter(|it| it.is_known_to(clock)) {
                let from = seen.entry(acquisition.place).or_insert(earlier.serial);
                let all = list(&self.by_place, &acquisition.place);
                let unseen = all[all.partition_point(|it| it.serial < *from)..].iter();
                for release in unseen.take_while(|it| it.serial < acquisition.serial && has_step())
                {
                    if earlier.is_known_to(release.group, &release.clock) {
                        return true;
                    }
                    pending.push((release.group, &release.clock, release.serial));
                }
                *from = acquisition.serial.max(*from);
            }
        }
        false
    }
}
