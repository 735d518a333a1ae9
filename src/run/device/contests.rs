//! Finds the dwords that two threads may be racing for. It goes by barriers alone, so it may see too
//! much, and never too little.

use wide::u16x8;

/// Bit 0 stands for a plain read and bit 1 for an atomic, and a write has both. Two accesses conflict
/// if together they have both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AccessKind {
    Read = 1,
    Atomic = 2,
    Write = 3,
}

impl AccessKind {
    pub fn conflicts(self, other: Self) -> bool {
        self as u8 | other as u8 == Self::Write as u8
    }

    pub fn verb(self) -> &'static str {
        match self {
            Self::Read => "reads",
            Self::Atomic => "atomically updates",
            Self::Write => "writes",
        }
    }
}

/// A thread's access to memory, as far as barriers order it.
#[derive(Clone, Copy)]
pub struct Claim {
    pub kind: AccessKind,
    pub group: u32,
    /// The thread's index in its group.
    pub index: usize,
    /// The barriers that it has passed, or `None` between its barrier message and its `wait`.
    pub phase: Option<u32>,
}

/// The dwords of a line that have seen each bit of [`AccessKind`], so a write counts in both.
#[derive(Clone, Copy, Debug, Default)]
struct Seen {
    reads: u16,
    atomics: u16,
}

impl Seen {
    fn of(kind: AccessKind, dwords: u16) -> Self {
        let with = |bit: AccessKind| if kind as u8 & bit as u8 != 0 { dwords } else { 0 };
        Self { reads: with(AccessKind::Read), atomics: with(AccessKind::Atomic) }
    }

    fn add(&mut self, other: Self) {
        self.reads |= other.reads;
        self.atomics |= other.atomics;
    }

    /// As [`AccessKind::conflicts`], for each dword.
    fn conflicts(self, other: Self) -> u16 {
        self.reads & other.atomics | self.atomics & other.reads
    }
}

/// Sixteen dwords, with a bit for each in every word.
#[derive(Clone, Copy, Debug, Default)]
struct Line {
    /// The last to touch any of the dwords.
    group: u32,
    phase: u16,
    in_phase: Seen,
    in_group: Seen,
    in_other_groups: Seen,
    contested: u16,
    /// By the byte of the dword.
    touched: [u16; 4],
    /// Word k has bit k of the index of the thread that has touched each dword in this phase. The
    /// last word marks the dwords that several have.
    thread: [u16; 8],
}

const INDEX_BITS: u16x8 = u16x8::from_array([1, 2, 4, 8, 16, 32, 64, 128]);

/// Of one surface, or of a group's local memory.
#[derive(Debug)]
pub struct Contests {
    /// Memory that nothing writes has no races, and needs no lines.
    is_written: bool,
    lines: Vec<Line>,
}

impl Contests {
    pub fn new(is_written: bool) -> Self {
        Self { is_written, lines: Vec::new() }
    }

    pub fn is_written(&self) -> bool {
        self.is_written
    }

    /// Notes an access to the same `bytes` of some `dwords` of a line, and gives those that are contested.
    #[inline(always)]
    pub fn note(&mut self, access: Claim, line: usize, dwords: u16, bytes: u8) -> u16 {
        if !self.is_written {
            return 0;
        }
        if line >= self.lines.len() {
            self.lines.resize(line + 1, Line::default());
        }
        let (line, phase) = (&mut self.lines[line], access.phase.unwrap_or(0) as u16);
        if line.group != access.group {
            line.in_other_groups.add(std::mem::take(&mut line.in_group));
        }
        if (line.group, line.phase) != (access.group, phase) {
            (line.group, line.phase, line.in_phase) = (access.group, phase, Seen::default());
        }
        let (seen, thread) = (Seen::of(access.kind, dwords), u16x8::from_array(line.thread));
        let own = (u16x8::splat(access.index as u16) & INDEX_BITS).simd_eq(INDEX_BITS);
        let mut differs = u128::from_ne_bytes((thread ^ own).to_ne_bytes());
        [64, 32, 16].into_iter().for_each(|half| differs |= differs >> half);
        let differs = differs as u16;
        let shared = (line.in_phase.reads | line.in_phase.atomics) & differs;
        let conflicts =
            seen.conflicts(line.in_other_groups) | seen.conflicts(line.in_phase) & shared;
        let mut overlaps = 0;
        for (byte, touched) in line.touched.iter_mut().enumerate() {
            let mask = u16::from(bytes >> byte & 1).wrapping_neg();
            overlaps |= *touched & mask;
            *touched |= dwords & mask;
        }
        line.contested |= if access.phase.is_none() { dwords } else { conflicts & overlaps };
        line.thread = u16x8::splat(dwords).bitselect(own, thread).to_array();
        line.thread[7] |= shared & dwords;
        line.in_phase.add(seen);
        line.in_group.add(seen);
        line.contested & dwords
    }
}
