//! Order through memory: a fence and then an atomic releases what its thread has seen to each group
//! that later does an atomic at the same place.

use rustc_hash::FxHashMap;

use super::{Access, Clock, Key};

#[derive(Debug)]
struct Release {
    place: Key,
    serial: u64,
    clock: Clock,
}

/// The first pass fills these in, so the second also knows those that are still to come.
#[derive(Debug, Default)]
pub struct Releases {
    by_group: FxHashMap<u32, Vec<Release>>,
    /// The serial of the last release at each place.
    last: FxHashMap<Key, u64>,
    /// The serials at which a group did an atomic at a place with a new release.
    acquisitions: FxHashMap<(u32, Key), Vec<u64>>,
}

/// The releases after an access that are tried.
const WINDOW: usize = 64;

impl Releases {
    /// Gives the number of records that it adds.
    pub fn note_atomic(&mut self, access: &Access, place: Key, is_fenced: bool) -> usize {
        let Access { group, serial, clock, .. } = *access;
        let mut added = usize::from(is_fenced);
        if let Some(&released) = self.last.get(&place) {
            let serials = self.acquisitions.entry((group, place)).or_default();
            if serials.last().is_none_or(|&last| last <= released && last != serial) {
                serials.push(serial);
                added += 1;
            }
        }
        if is_fenced {
            self.last.insert(place, serial);
            self.by_group.entry(group).or_default().push(Release {
                place,
                serial,
                clock: clock.clone(),
            });
        }
        added
    }

    /// Whether what a thread did at its own `time` comes before what a group does at `serial`.
    pub fn orders(
        &self,
        (group, index, time): (u32, usize, u32),
        since: u64,
        (other, serial): (u32, u64),
    ) -> bool {
        let releases = self.by_group.get(&group).map_or(&[][..], Vec::as_slice);
        let later = &releases[releases.partition_point(|it| it.serial < since)..];
        later.iter().filter(|it| it.clock[index] >= time).take(WINDOW).any(|release| {
            let serials =
                self.acquisitions.get(&(other, release.place)).map_or(&[][..], Vec::as_slice);
            serials
                .get(serials.partition_point(|&it| it <= release.serial))
                .is_some_and(|&it| it <= serial)
        })
    }
}
