//! What the lanes of one thread have done to shared memory since anything last ordered them.

use rustc_hash::FxHashMap;

use crate::run::device::AccessKind;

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

/// An earlier access that races with the one in hand.
pub struct Clash {
    pub offset: i64,
    pub lane: u32,
    pub kind: AccessKind,
}

#[derive(Default)]
pub struct Touches {
    /// By surface, or none for local memory, and dword.
    dwords: FxHashMap<(Option<usize>, i64), [Touch; 4]>,
    /// A fence has come since the last atomic.
    is_fenced: bool,
}

impl Touches {
    pub fn clear(&mut self) {
        self.dwords.clear();
        self.is_fenced = false;
    }

    pub fn fence(&mut self) {
        self.is_fenced = true;
    }

    /// A fence and then an atomic hand on what came before them.
    pub fn release(&mut self) {
        if self.is_fenced {
            self.clear();
        }
    }

    /// Notes a lane's access to `bytes` from `start`.
    pub fn add(
        &mut self,
        (surface, start): (Option<usize>, i64),
        bytes: u32,
        mut stored: impl Iterator<Item = u8>,
        (kind, polls): (AccessKind, bool),
        lane: usize,
    ) -> Option<Clash> {
        let (own, end, mut clash) = (1 << lane, start + i64::from(bytes), None);
        for dword in start / 4..=(end - 1) / 4 {
            let touches = self.dwords.entry((surface, dword)).or_default();
            let offsets = start.max(4 * dword)..end.min(4 * dword + 4);
            // Most accesses read a whole dword that the thread has not changed.
            let is_unchanged = touches.iter().all(|it| it.writers | it.updaters == 0);
            if kind == AccessKind::Read
                && !polls
                && offsets.end - offsets.start == 4
                && is_unchanged
            {
                touches.iter_mut().for_each(|touch| touch.readers |= own);
                continue;
            }
            for offset in offsets {
                let touch = &mut touches[offset as usize % 4];
                let Touch { readers, pollers, updaters, writers, .. } = *touch;
                let [readers, updaters, writers] = match kind {
                    AccessKind::Read if polls => {
                        touch.pollers |= own;
                        [0, 0, writers]
                    }
                    AccessKind::Read => {
                        touch.readers |= own;
                        [0, updaters, writers]
                    }
                    AccessKind::Atomic => {
                        touch.updaters |= own;
                        [readers, 0, writers]
                    }
                    AccessKind::Write => {
                        let value = stored.next().unwrap_or_default();
                        let is_same = std::mem::replace(&mut touch.value, value) == value;
                        touch.writers |= own;
                        [readers | pollers, updaters, if is_same { 0 } else { writers }]
                    }
                };
                let earlier = [
                    (writers, AccessKind::Write),
                    (updaters, AccessKind::Atomic),
                    (readers, AccessKind::Read),
                ];
                let found = earlier.into_iter().find(|(lanes, _)| lanes & !own != 0);
                clash = clash.or(found.map(|(lanes, kind)| Clash {
                    offset,
                    lane: (lanes & !own).trailing_zeros(),
                    kind,
                }));
            }
        }
        clash
    }
}
