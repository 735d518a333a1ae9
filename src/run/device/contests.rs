//! What the first pass knows of each dword. It goes by barriers alone, so it may see too much.

use super::Access;
use crate::run::device::lanes_of;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Summary {
    group: u32,
    /// The low bits of the phase, above a bit for each byte that has been touched.
    phase_and_bytes: u16,
    /// The one thread that has touched it in this phase, or `SEVERAL`.
    index: u8,
    /// Two bits of `AccessKind` each for this phase, this group and other groups, then `CONTESTED`.
    seen: u8,
}

const SEVERAL: u8 = u8::MAX;
const CONTESTED: u8 = 1 << 6;

impl Summary {
    #[inline]
    fn after(self, access: &Access, bytes: u8) -> Self {
        let [mut in_phase, mut in_group, mut elsewhere] =
            [0, 2, 4].map(|shift| self.seen >> shift & 3);
        let (kind, index) = (access.party.kind, access.index as u8);
        let (phase, touched) = ((access.phase.unwrap_or(0) as u16) << 4, self.phase_and_bytes & 15);
        if self.group != access.group {
            (in_phase, in_group, elsewhere) = (0, 0, elsewhere | in_group);
        } else if self.phase_and_bytes - touched != phase {
            in_phase = 0;
        }
        let is_alone = in_phase == 0 || self.index == index;
        let conflicts = kind.conflicts(elsewhere) || (!is_alone && kind.conflicts(in_phase));
        let is_contested = self.is_contested()
            || access.phase.is_none()
            || (conflicts && touched & u16::from(bytes) != 0);
        let seen = (in_phase | kind as u8) | (in_group | kind as u8) << 2 | elsewhere << 4;
        Self {
            group: access.group,
            phase_and_bytes: phase | touched | u16::from(bytes),
            index: if is_alone { index } else { SEVERAL },
            seen: if is_contested { seen | CONTESTED } else { seen },
        }
    }

    fn is_contested(self) -> bool {
        self.seen & CONTESTED != 0
    }
}

/// Sixteen dwords. Mostly one thread touches them all alike, and then they share a summary.
#[derive(Clone, Copy, Debug, Default)]
struct Line {
    shared: Summary,
    /// The dwords that have it. The others are untouched.
    touched: u16,
    /// Once they differ, this is one more than the index of their own summaries.
    own: u32,
}

#[derive(Debug, Default)]
pub struct Summaries {
    lines: Vec<Line>,
    own: Vec<[Summary; 16]>,
}

impl Summaries {
    /// Notes an access to the same `bytes` of some `dwords` of a line, and gives those that are contested.
    #[inline]
    pub(super) fn note(&mut self, access: &Access, line: usize, dwords: u16, bytes: u8) -> u16 {
        if line >= self.lines.len() {
            self.lines.resize(line + 1, Line::default());
        }
        let line = &mut self.lines[line];
        if line.own == 0 {
            let are_old = dwords & !line.touched == 0;
            let new = if are_old { line.shared } else { Summary::default() }.after(access, bytes);
            let are_alike = are_old || dwords & line.touched == 0;
            if are_alike && (line.touched & !dwords == 0 || new == line.shared) {
                (line.shared, line.touched) = (new, line.touched | dwords);
                return if new.is_contested() { dwords } else { 0 };
            }
            let own = |dword| {
                if line.touched >> dword & 1 != 0 { line.shared } else { Summary::default() }
            };
            self.own.push(std::array::from_fn(own));
            line.own = self.own.len() as u32;
        }
        let own = &mut self.own[line.own as usize - 1];
        // Neighbours mostly have the same past.
        let mut known = None;
        lanes_of(dwords.into()).fold(0, |contested, dword| {
            let old = own[dword];
            own[dword] = match known {
                Some((before, after)) if before == old => after,
                _ => known.insert((old, old.after(access, bytes))).1,
            };
            contested | u16::from(own[dword].is_contested()) << dword
        })
    }
}
