//! Why a value cannot be relied on.
//!
//! A load from outside a surface, or one that races with a store, is wrong only if its bytes are
//! used. So those bytes are followed just as undefined ones are, and are reported when they reach
//! a store, an address or a branch.

use std::mem::{self, Discriminant};

use rustc_hash::FxHashMap;

use super::{
    file,
    finding::{FindingKind, Findings, LaneList, Site},
    race::{Race, Space},
};
use crate::run::device::Memory;

/// Past this many causes, a new one stands in for all of its kind at its instruction.
const MAX_EXACT: usize = 1 << 15;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CauseId(u16);

impl CauseId {
    /// Nothing has written the byte. Whoever reads it turns this into a cause that says which byte.
    pub const UNWRITTEN: Self = Self(0);
}

/// `at` is the offset of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// By its first byte in the register file.
    UnwrittenRegister(usize),
    UnwrittenMemory {
        at: u32,
        space: Space,
    },
    /// The lanes of the payload that hold no work-item.
    MaskedPayload {
        lanes: u32,
    },
    /// The lanes that a masked write passed over.
    MaskedWrite {
        at: u32,
        lanes: u32,
    },
    /// Bytes that an instruction spoils beside its result.
    Spoiled {
        at: u32,
        what: &'static str,
    },
    OutOfBounds {
        at: u32,
        space: Space,
        offset: i64,
    },
    Race(Race),
    /// A forwarded message that its recipient has not waited for.
    Unawaited {
        at: u32,
        sender: u32,
    },
}

/// What a value is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Stored,
    Address,
    Branch,
    Predicate,
    Header,
}

impl Use {
    fn phrase(self) -> &'static str {
        match self {
            Self::Stored => "is stored by the send",
            Self::Address => "is an address in the instruction",
            Self::Branch => "decides the branch",
            Self::Predicate => "decides which lanes take part in the send",
            Self::Header => "controls the message",
        }
    }
}

impl Cause {
    fn instruction(self) -> Option<u32> {
        match self {
            Self::UnwrittenRegister(_) | Self::MaskedPayload { .. } => None,
            Self::Race(race) => Some(race.later.at),
            Self::UnwrittenMemory { at, .. }
            | Self::MaskedWrite { at, .. }
            | Self::Spoiled { at, .. }
            | Self::OutOfBounds { at, .. }
            | Self::Unawaited { at, .. } => Some(at),
        }
    }

    /// Reports that a value with this cause was used, at the one instruction and thread of `site`.
    pub fn report(self, used: Use, site: Site, memory: &Memory, findings: &mut Findings) {
        let (here, thread) = (site.instructions[0], site.threads[0]);
        let (instructions, threads) = ([here, self.instruction().unwrap_or(here)], [thread]);
        let count = if instructions[1] == here { 1 } else { 2 };
        let site = Site { instructions: &instructions[..count], threads: &threads, ..site };
        let (items, lanes) = (findings.items, site.lanes);
        let who = || items.name(thread, lanes);
        let fate = || format!("{} at {here:#x}", used.phrase());
        let source: &dyn Fn() -> String = match self {
            Self::Race(race) => return race.report(site.lanes, false, memory, findings),
            Self::OutOfBounds { at, space, offset } => {
                let site = Site { instructions: &[at], ..site };
                return findings.report(FindingKind::OutOfBounds, site, || {
                    let place = space.outside(offset, memory);
                    format!("{} reads {place}. What the send at {at:#x} reads {}.", who(), fate())
                });
            }
            Self::Unawaited { at, sender } => {
                let site = Site { threads: &[thread, sender], ..site };
                return findings.report(FindingKind::Race, site, || {
                    format!(
                        "Thread {thread} reads what thread {sender} forwards to it at {at:#x} with \
                         no wait between, and that value {}.",
                        fate()
                    )
                });
            }
            Self::UnwrittenRegister(start) => {
                &move || format!("part of {} that nothing has written", file::name(start))
            }
            Self::UnwrittenMemory { at, space } => &move || {
                let space = space.name(memory);
                format!("bytes of {space} that nothing had written when they were read at {at:#x}")
            },
            Self::MaskedPayload { lanes } => {
                &move || format!("the local ids of masked {}", LaneList(lanes))
            }
            Self::MaskedWrite { at, lanes } => &move || {
                format!(
                    "masked {}, which the instruction at {at:#x} did not write",
                    LaneList(lanes)
                )
            },
            Self::Spoiled { at, what } => &move || format!("{what} at {at:#x}"),
        };
        let message = || {
            format!("{} has an undefined value that {}. It comes from {}.", who(), fate(), source())
        };
        findings.report(FindingKind::Undefined, site, message);
    }
}

#[derive(Debug, Default)]
pub struct Causes {
    all: Vec<Cause>,
    exact: FxHashMap<Cause, CauseId>,
    by_site: FxHashMap<(Discriminant<Cause>, Option<u32>), CauseId>,
}

impl Causes {
    pub fn id(&mut self, cause: Cause) -> CauseId {
        let is_full = self.all.len() >= MAX_EXACT;
        let add = || {
            // Once the ids have run out too, the last cause stands in for all.
            self.all.extend((self.all.len() < usize::from(u16::MAX)).then_some(cause));
            CauseId(self.all.len() as u16)
        };
        match self.exact.get(&cause) {
            Some(&id) => id,
            None if is_full => {
                let site = (mem::discriminant(&cause), cause.instruction());
                *self.by_site.entry(site).or_insert_with(add)
            }
            None => *self.exact.entry(cause).or_insert_with(add),
        }
    }

    /// The cause of an undefined byte of the register file, whose entry is `id`.
    pub fn of_register(&mut self, id: CauseId, at: usize) -> CauseId {
        let granule = if (file::FLAGS..file::CHANNEL_ENABLE).contains(&at) { 2 } else { 32 };
        match id {
            CauseId::UNWRITTEN => self.id(Cause::UnwrittenRegister(at - at % granule)),
            _ => id,
        }
    }

    pub fn get(&self, id: CauseId) -> Option<Cause> {
        self.all.get(id.0.checked_sub(1)? as usize).copied()
    }

    /// Whether the bytes were only copied from memory that nothing had written, as padding is.
    pub fn is_unwritten_memory(&self, id: CauseId) -> bool {
        matches!(self.get(id), Some(Cause::UnwrittenMemory { .. }))
    }

    /// Of two causes that meet in one value, the one to keep: a fault goes before a mere overrun.
    pub fn graver(&self, first: Option<CauseId>, second: CauseId) -> CauseId {
        first
            .filter(|&id| !matches!(self.get(id), Some(Cause::OutOfBounds { .. })))
            .unwrap_or(second)
    }
}
