//! A race that has been found, and its words.

use super::AccessKind;
use crate::run::{
    device::Memory,
    sim::finding::{FindingKind, Findings, Site},
};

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
            Self::Local => Memory::LOCAL.into(),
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
        if !is_harmless {
            findings.note_race(space);
        }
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
