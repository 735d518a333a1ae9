//! What a run shows to be wrong.

use std::fmt::{self, Write};

use serde::Serialize;

use super::race::Space;
use crate::{
    hardware::abi::LineTable,
    run::device::{Geometry, lanes_of},
    support::table::table,
};

/// A run reports no more findings of one kind than this, and a finding names no more threads.
const MAX_LISTED: usize = 64;

table! {
    /// A row is the name, and whether it makes the run fail.
    #[derive(Serialize)]
    #[serde(into = "&str")]
    pub enum FindingKind: (&'static str, bool) {
        Race => ("race", true),
        Undefined => ("undefined", true),
        /// A wait is missing, or the compiler's check of its schedule found two instructions swapped.
        Dependency => ("dependency", true),
        /// No thread can go on.
        Deadlock => ("deadlock", true),
        OutOfBounds => ("out-of-bounds", false),
        Rule => ("rule", true),
        /// The items of a group do not all reach one barrier.
        Barrier => ("barrier", true),
        Misaligned => ("misaligned", true),
        /// The run was stopped at its step limit.
        Limit => ("limit", true),
        /// It is worth knowing, and does no harm.
        Note => ("note", false),
    }
}

impl FindingKind {
    pub const fn name(self) -> &'static str {
        self.row().0
    }

    pub const fn is_fault(self) -> bool {
        self.row().1
    }
}

impl From<FindingKind> for &str {
    fn from(kind: FindingKind) -> Self {
        kind.name()
    }
}

/// The message describes the first occurrence. Later ones at the same instructions add their
/// threads and lanes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub kind: FindingKind,
    pub message: String,
    /// Byte offsets in the code: where it showed, and then where it came from.
    pub instructions: Vec<u32>,
    pub threads: Vec<u32>,
    pub lanes: Vec<u32>,
    /// Such as "saxpy.cl:3".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind.name(), self.message)
    }
}

/// How the launch's work-items lie in threads and lanes.
#[derive(Clone, Copy, Debug)]
pub struct Items {
    pub geometry: Geometry,
    pub simd: u32,
}

impl Items {
    /// Names the item in the lowest of `lanes`, or with no lane those of the whole thread.
    pub fn name(self, thread: u32, lanes: u32) -> String {
        let Self { geometry, simd } = self;
        let threads = geometry.group(0).threads(simd);
        let (group, first) = (geometry.group(thread / threads), thread % threads * simd);
        let id = |lane: u32| geometry.name_item(group, (first + lane).min(group.items() - 1));
        match lanes {
            0 if id(0) != id(simd - 1) => {
                format!("One of work-items {} to {}", id(0), id(simd - 1))
            }
            _ => format!("Work-item {}", id(lanes.trailing_zeros() % simd)),
        }
    }
}

/// Where a finding occurred.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub instructions: &'a [u32],
    pub threads: &'a [u32],
    /// A bit for each lane.
    pub lanes: u32,
}

#[derive(Debug)]
pub struct Findings {
    pub items: Items,
    /// Each with whether later occurrences merge into it.
    found: Vec<(Finding, bool)>,
    /// Why the run stopped short.
    last: Option<Finding>,
    /// The memories in which threads have raced.
    pub raced: Vec<Space>,
}

impl Findings {
    pub fn new(items: Items) -> Self {
        Self { items, found: Vec::new(), last: None, raced: Vec::new() }
    }

    pub fn note_race(&mut self, space: Space) {
        if !self.raced.contains(&space) {
            self.raced.push(space);
        }
    }

    /// Reports something that can happen many times.
    pub fn report(&mut self, kind: FindingKind, site: Site, message: impl FnOnce() -> String) {
        let is_same = |it: &Finding| it.kind == kind && it.instructions == site.instructions;
        match self.found.iter().position(|(finding, merges)| *merges && is_same(finding)) {
            Some(index) => self.found[index].0.extend(site),
            None if self.has_room(kind) => {
                self.found.push((Finding::new(kind, site, message()), true))
            }
            None => {}
        }
    }

    /// Reports something that happens once.
    pub fn add(&mut self, kind: FindingKind, site: Site, message: String) {
        if self.has_room(kind) {
            self.found.push((Finding::new(kind, site, message), false));
        }
    }

    pub fn conclude(&mut self, kind: FindingKind, site: Site, message: String) {
        self.last = Some(Finding::new(kind, site, message));
    }

    pub fn to_vec(&self) -> Vec<Finding> {
        self.found.iter().map(|(finding, _)| finding).chain(&self.last).cloned().collect()
    }

    fn has_room(&self, kind: FindingKind) -> bool {
        self.found.iter().filter(|(finding, _)| finding.kind == kind).count() < MAX_LISTED
    }
}

impl Finding {
    pub fn at(kind: FindingKind, message: String, instructions: Vec<u32>) -> Self {
        Self { kind, message, instructions, threads: Vec::new(), lanes: Vec::new(), location: None }
    }

    /// Puts the line of its first instruction in front.
    pub fn locate(&mut self, lines: &LineTable) {
        let row = self.instructions.iter().find_map(|&offset| lines.at(offset));
        *self = self.clone().located(row.map(|row| lines.name(row)));
    }

    pub fn located(self, location: Option<String>) -> Self {
        let message =
            location.as_ref().map_or(String::new(), |it| format!("{it}: ")) + &self.message;
        Self { message, location, ..self }
    }

    fn new(kind: FindingKind, site: Site, message: String) -> Self {
        let mut finding = Self::at(kind, message, site.instructions.to_vec());
        finding.extend(site);
        finding
    }

    fn extend(&mut self, site: Site) {
        let insert = |list: &mut Vec<u32>, value| {
            if let (Err(place), true) = (list.binary_search(&value), list.len() < MAX_LISTED) {
                list.insert(place, value);
            }
        };
        site.threads.iter().for_each(|&thread| insert(&mut self.threads, thread));
        lanes_of(site.lanes).for_each(|lane| insert(&mut self.lanes, lane as u32));
    }
}

/// Shows a mask as "lane 3" or "lanes 0, 4–15".
pub struct LaneList(pub u32);

impl fmt::Display for LaneList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.count_ones() == 1 { "lane" } else { "lanes" })?;
        let firsts = lanes_of(self.0 & !(self.0 << 1));
        let lasts = lanes_of(self.0 & !(self.0 >> 1));
        for (index, (first, last)) in firsts.zip(lasts).enumerate() {
            if index > 0 {
                f.write_char(',')?;
            }
            write!(f, " {first}")?;
            if last > first {
                write!(f, "–{last}")?;
            }
        }
        Ok(())
    }
}
