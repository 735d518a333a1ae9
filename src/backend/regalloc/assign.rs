//! Linear scan, after Poletto and Sarkar, over the groups in the order in which they become live.

use index_vec::IndexVec;

use super::{
    coalesce::Groups,
    liveness::{Interval, Liveness},
};
use crate::{
    backend::mir::{Run, VReg},
    hardware::isa::{GRF_BYTES, GRF_COUNT},
};

/// Each virtual register's byte address in the register file.
pub type Assignment = IndexVec<VReg, u16>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    /// Deals registers out in turn, so that the last schedule meets few false dependencies.
    Roomy,
    /// Packs from the ends of the file.
    Tight,
}

const WORD: usize = 4;
const WORDS: usize = GRF_BYTES / WORD;
/// A reply may not end in r127 if it overlaps its payload, so that one only ends the thread.
const USABLE: usize = GRF_COUNT - 1;

struct File {
    /// The first position at which each register, and each dword of it, is free.
    registers: [u32; GRF_COUNT],
    words: [[u32; WORDS]; GRF_COUNT],
    /// The registers that have held small values.
    shared: Vec<usize>,
    /// The position at which the last of them was taken.
    opened: u32,
    next: usize,
    fit: Fit,
}

pub fn assign(liveness: &Liveness, groups: &Groups, fit: Fit, withheld: u32) -> Option<Assignment> {
    // The interval of each register of each group, side by side.
    let mut firsts = Vec::with_capacity(groups.shapes.len() + 1);
    firsts.push(0);
    groups
        .shapes
        .iter()
        .for_each(|shape| firsts.push(firsts[firsts.len() - 1] + shape.count() as usize));
    let mut intervals: Vec<Option<Interval>> = vec![None; firsts[groups.shapes.len()]];
    for (place, hull) in groups.places.iter().zip(&liveness.hulls) {
        let interval = &mut intervals[firsts[place.group as usize] + place.index as usize];
        *interval =
            hull.map(|hull| interval.map_or(hull, |other| other.spanning(hull))).or(*interval);
    }
    let of_group = |group: usize| &intervals[firsts[group]..firsts[group + 1]];

    let mut file = File {
        registers: [0; GRF_COUNT],
        words: [[0; WORDS]; GRF_COUNT],
        shared: Vec::new(),
        opened: 0,
        next: 1,
        fit,
    };
    file.registers[USABLE - withheld as usize..].fill(u32::MAX);
    let mut addresses = vec![0; groups.shapes.len()];
    let mut order = Vec::with_capacity(groups.shapes.len());
    for (group, shape) in groups.shapes.iter().enumerate() {
        let Some(start) = of_group(group).iter().flatten().map(|interval| interval.start).min()
        else {
            continue;
        };
        match shape.fixed {
            Some(address) => {
                addresses[group] = address;
                file.take(address.into(), shape, of_group(group));
                // What the dispatcher does not fill, another thread or the hardware owns throughout.
                if start > 0 {
                    file.registers[usize::from(address) / GRF_BYTES] = u32::MAX;
                }
            }
            None => order.push(u64::from(start) << 32 | group as u64),
        }
    }
    order.sort_unstable();
    for key in order {
        let (start, group) = ((key >> 32) as u32, key as u32 as usize);
        let shape = &groups.shapes[group];
        let packed = if shape.is_small() { file.find_words(shape, start) } else { None };
        let address = packed.or_else(|| file.find_registers(of_group(group)))?;
        file.take(address, shape, of_group(group));
        addresses[group] = address as u16;
    }
    Some(
        groups
            .places
            .iter()
            .map(|place| addresses[place.group as usize] + place.index as u16 * GRF_BYTES as u16)
            .collect(),
    )
}

impl File {
    fn find_words(&self, shape: &Run, start: u32) -> Option<usize> {
        let size = (shape.bytes as usize).div_ceil(WORD);
        // With room to spare, a dword that has been used before is left alone.
        let (latest, candidates) = match self.fit {
            Fit::Roomy => (self.opened, &self.shared[self.shared.len().saturating_sub(1)..]),
            Fit::Tight => (start, &self.shared[..]),
        };
        candidates.iter().find_map(|&register| {
            let is_free = |words: &[u32]| words.iter().all(|&free| free <= latest);
            let index = self.words[register].chunks(size).position(is_free)?;
            Some(register * GRF_BYTES + index * size * WORD)
        })
    }

    fn find_registers(&mut self, intervals: &[Option<Interval>]) -> Option<usize> {
        let count = intervals.len();
        let is_free = |first: &usize| {
            let wanted = self.registers[*first..].iter().zip(intervals);
            wanted
                .into_iter()
                .all(|(&free, interval)| interval.is_none_or(|interval| free <= interval.start))
        };
        let all = 1..USABLE.checked_sub(count)? + 1;
        let first = match (self.fit, count) {
            (Fit::Roomy, _) => {
                (self.next.min(all.end)..all.end).chain(1..self.next.min(all.end)).find(is_free)
            }
            // Pairs keep to even registers and long runs to the top, so that few gaps are left.
            (Fit::Tight, 1) => all.clone().find(is_free),
            (Fit::Tight, 2) => {
                all.clone().skip(1).step_by(2).find(is_free).or_else(|| all.clone().find(is_free))
            }
            (Fit::Tight, _) => all.clone().rev().find(is_free),
        }?;
        self.next = first + count;
        Some(first * GRF_BYTES)
    }

    fn take(&mut self, address: usize, shape: &Run, intervals: &[Option<Interval>]) {
        let first_word = address % GRF_BYTES / WORD;
        let words = first_word..first_word + (shape.bytes as usize).div_ceil(WORD).min(WORDS);
        for (register, interval) in (address / GRF_BYTES..).zip(intervals) {
            let Some(Interval { start, end }) = interval else { continue };
            self.registers[register] = self.registers[register].max(end + 1);
            self.words[register][words.clone()].fill(end + 1);
            if shape.is_small() && first_word == 0 {
                self.shared.retain(|&other| other != register);
                self.shared.push(register);
                self.opened = *start;
            }
        }
    }
}
