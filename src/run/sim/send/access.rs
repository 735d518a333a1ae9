//! Moves bytes between registers and memory, watching for overruns, races and undefined data.

use std::ops::Range;

use crate::{
    hardware::{
        abi::LOCAL_POINTER_MARK,
        isa::message::{INCOHERENT_SURFACE, LOCAL_SURFACE, STATELESS_SURFACE},
        target::Generation,
    },
    run::{
        device::Memory,
        sim::{
            cause::{Cause, CauseId, Use},
            cells::{Cell, Cells, little_endian, low_bits},
            dispatch,
            execute::{Executor, WatchedStore},
            file,
            finding::FindingKind,
            race::{AccessKind, Race, Space},
        },
    },
};

/// A byte of memory. The offset may be outside the space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub space: Space,
    pub offset: i64,
}

impl Location {
    pub fn plus(self, bytes: usize) -> Self {
        Self { offset: self.offset.wrapping_add(bytes as i64), ..self }
    }
}

impl Executor<'_> {
    #[inline]
    pub(super) fn in_surface(&mut self, bti: u8, offset: u32) -> Location {
        let memory = &self.shared.memory;
        match (bti, memory.bound_at(bti)) {
            (_, Some(index)) => self.in_bound_surface(index, offset.into()),
            (LOCAL_SURFACE, _) => self.in_local_memory(offset),
            // Intel's driver counts stateless offsets from the scratch space of all threads.
            (STATELESS_SURFACE | INCOHERENT_SURFACE, _) if self.image.intel.is_some() => {
                let offset = i64::from(offset) - i64::from(dispatch::scratch_base(self.thread));
                Location { space: Space::Scratch, offset }
            }
            // Where pointers have 32 bits, they are the low dwords of the addresses.
            (STATELESS_SURFACE | INCOHERENT_SURFACE, _)
                if !self.image.target.has_absolute_addresses() =>
            {
                self.at_address(memory.surfaces[0].address >> 32 << 32 | u64::from(offset))
            }
            (STATELESS_SURFACE | INCOHERENT_SURFACE, _) => self.at_address(offset.into()),
            _ => Location { space: Space::Unbound(bti), offset: offset.into() },
        }
    }

    #[inline(always)]
    pub(super) fn in_local_memory(&mut self, offset: u32) -> Location {
        if self.image.target.generation == Generation::Gen75 {
            self.check_local_index();
        }
        Location { space: Space::Local, offset: (offset & !self.ignored_bits(Space::Local)).into() }
    }

    #[inline]
    pub(super) fn ignored_bits(&self, space: Space) -> u32 {
        if space == Space::Local && self.image.intel.is_some() { LOCAL_POINTER_MARK } else { 0 }
    }

    pub(super) fn at_address(&self, address: u64) -> Location {
        let (index, offset) = self.shared.memory.locate(address);
        self.in_bound_surface(index, offset)
    }

    /// A thread's part of the stack surface is a space of its own, so that a stray access shows.
    #[inline]
    fn in_bound_surface(&self, index: usize, offset: i64) -> Location {
        if index != Memory::STACK {
            return Location { space: Space::Surface(index), offset };
        }
        let start = i64::from(self.thread.hardware_id) * self.thread.stack.bytes.len() as i64;
        Location { space: Space::Stack, offset: offset.wrapping_sub(start) }
    }

    /// Haswell finds a group's local memory by sr0.1, which the dispatcher leaves to the kernel.
    fn check_local_index(&mut self) {
        let index = self.thread.registers.cell(file::STATE + 5);
        let is_set =
            index.undefined & 15 == 0 && u32::from(index.byte & 15) == self.group.local_index;
        if !is_set {
            let what =
                "uses local memory, but r0.0 bits 27:24 have not been copied to sr0.1 bits 11:8";
            self.break_rule(None, format_args!("{what}"));
        }
    }

    /// The bytes of a space, and what is known of their definedness where that can vary.
    #[inline]
    fn space(&self, space: Space) -> (&[u8], Option<&Cells>) {
        let cells = match space {
            Space::Surface(index) => return (&self.shared.memory.surfaces[index].bytes, None),
            Space::Unbound(_) => return (&[], None),
            Space::Local => &self.group.local,
            Space::Stack => &self.thread.stack,
            Space::Scratch => &self.thread.scratch,
        };
        (&cells.bytes, Some(cells))
    }

    /// The range of `size` bytes, if they all lie inside.
    #[inline]
    fn inside(&self, at: Location, size: usize) -> Option<Range<usize>> {
        let start = usize::try_from(at.offset).ok()?;
        let end = start.checked_add(size)?;
        (end <= self.space(at.space).0.len()).then_some(start..end)
    }

    /// Loads up to 8 bytes into the registers at `to`.
    #[inline]
    pub(super) fn load(&mut self, from: Location, size: usize, to: usize) {
        let Some(range) = self.inside(from, size) else {
            return self.load_across_the_edge(from, size, to);
        };
        let (bytes, cells) = self.space(from.space);
        if cells.is_none_or(|cells| cells.is_defined(range.clone())) {
            let bits = little_endian(&bytes[range.clone()]);
            self.thread.registers.set(to, size, bits);
        } else {
            self.load_undefined(from.space, range.clone(), to);
        }
        self.watch(from.space, range.clone(), AccessKind::Read, &mut |this, race| {
            let cause = this.shared.causes.id(Cause::Race(race));
            this.thread.registers.taint(to + race.offset as usize - range.start, 0xff, cause);
        });
    }

    #[cold]
    fn load_across_the_edge(&mut self, from: Location, size: usize, to: usize) {
        for byte in 0..size {
            let Location { space, offset } = from.plus(byte);
            if self.inside(from.plus(byte), 1).is_some() {
                self.load(from.plus(byte), 1, to + byte);
            } else {
                let cause =
                    self.shared.causes.id(Cause::OutOfBounds { at: self.op.offset, space, offset });
                self.thread.registers.set_cell(to + byte, Cell { byte: 0, undefined: 0xff, cause });
            }
        }
    }

    #[cold]
    fn load_undefined(&mut self, space: Space, range: Range<usize>, to: usize) {
        for (from, to) in range.zip(to..) {
            let mut cell = self.space(space).1.map(|cells| cells.cell(from)).unwrap_or_default();
            if cell.undefined != 0 && cell.cause == CauseId::UNWRITTEN {
                cell.cause =
                    self.shared.causes.id(Cause::UnwrittenMemory { at: self.op.offset, space });
            }
            self.thread.registers.set_cell(to, cell);
        }
    }

    /// Stores up to 8 bytes from the registers at `from`. The stack and scratch space only carry
    /// undefined bits, as registers do. Unwritten bytes may also be copied within local memory, and
    /// anywhere as the padding of an aggregate that has defined ones.
    #[inline]
    pub(super) fn store(
        &mut self,
        to: Location,
        size: usize,
        from: usize,
        lane: Option<usize>,
        is_aggregate: bool,
    ) {
        let (registers, causes) = (&self.thread.registers, &self.shared.causes);
        let is_copy = || {
            (from..from + size).all(|at| {
                registers.undefined[at] == 0 || causes.is_unwritten_memory(registers.causes[at])
            })
        };
        let is_private = matches!(to.space, Space::Stack | Space::Scratch);
        let bits = match is_private || ((is_aggregate || to.space == Space::Local) && is_copy()) {
            true => registers.bits(from, size),
            false => self.require(from, low_bits(8 * size), Use::Stored, lane),
        };
        self.write(to, size, bits, AccessKind::Write, (from, lane));
    }

    /// Writes a value that was made from the registers at `source`, for its lane.
    pub(super) fn write(
        &mut self,
        to: Location,
        size: usize,
        bits: u64,
        kind: AccessKind,
        source: (usize, Option<usize>),
    ) {
        let (from, lane) = source;
        let Some(range) = self.inside(to, size) else {
            if size == 1 {
                return self.report_overrun(to, lane);
            }
            return (0..size).for_each(|byte| {
                self.write(to.plus(byte), 1, bits >> (8 * byte), kind, (from + byte, lane))
            });
        };
        let is_same = self.space(to.space).0[range.clone()] == bits.to_le_bytes()[..size];
        match to.space {
            Space::Surface(index) => {
                let bytes = &mut self.shared.memory.surfaces[index].bytes;
                bytes[range.clone()].copy_from_slice(&bits.to_le_bytes()[..size]);
            }
            Space::Local => {
                self.group.local.set(range.start, size, bits);
                for (to, from) in range.clone().zip(from..).filter(|_| kind == AccessKind::Write) {
                    let Cell { undefined, cause, .. } = self.thread.registers.cell(from);
                    if undefined != 0 && self.shared.causes.is_unwritten_memory(cause) {
                        self.group.local.taint(to, undefined.into(), cause);
                    }
                }
            }
            Space::Stack | Space::Scratch => {
                self.write_private(to.space, range.clone(), bits, from)
            }
            Space::Unbound(_) => {}
        }
        self.watch_store(to.space, range, (kind, is_same), source);
    }

    fn write_private(&mut self, space: Space, range: Range<usize>, bits: u64, from: usize) {
        let thread = &mut *self.thread;
        let cells = if space == Space::Stack { &mut thread.stack } else { &mut thread.scratch };
        cells.set(range.start, range.len(), bits);
        for (to, from) in range.zip(from..) {
            let Cell { undefined, cause, .. } = thread.registers.cell(from);
            if undefined != 0 {
                cells.taint(to, undefined.into(), self.shared.causes.of_register(cause, from));
            }
        }
    }

    pub(super) fn report_overrun(
        &mut self,
        Location { space, offset }: Location,
        lane: Option<usize>,
    ) {
        let what = |memory: &Memory| format!("writes {}", space.outside(offset, memory));
        self.report(FindingKind::OutOfBounds, lane, &what);
    }

    /// The bits that an atomic finds, and the cause if some are undefined.
    pub(super) fn peek(&mut self, at: Location, size: usize) -> (u64, Option<CauseId>) {
        let (space, offset, here) = (at.space, at.offset, self.op.offset);
        let Some(range) = self.inside(at, size) else {
            return (
                0,
                Some(self.shared.causes.id(Cause::OutOfBounds { at: here, space, offset })),
            );
        };
        let (bytes, cells) = self.space(space);
        let is_undefined = cells.is_some_and(|cells| !cells.is_defined(range.clone()));
        let bits = little_endian(&bytes[range]);
        (
            bits,
            is_undefined.then(|| self.shared.causes.id(Cause::UnwrittenMemory { at: here, space })),
        )
    }

    /// Reports the races of a store, and notes it if it writes the watched byte.
    pub(super) fn watch_store(
        &mut self,
        space: Space,
        range: Range<usize>,
        (kind, is_same): (AccessKind, bool),
        (from, lane): (usize, Option<usize>),
    ) {
        if let Some((surface, offset)) = self.shared.watched_byte
            && space == Space::Surface(surface)
            && range.contains(&offset)
        {
            let (thread, step) = (self.thread.number, self.thread.steps);
            let register_byte = from + offset - range.start;
            self.shared.watched_store = Some(WatchedStore { thread, step, register_byte });
        }
        self.watch(space, range, kind, &mut |this, race| {
            race.report(
                this.channel(lane),
                is_same,
                &this.shared.memory,
                &mut this.shared.findings,
            );
        });
    }

    /// Shows an access to the race detector, and calls `found` for each byte that races.
    #[inline]
    pub(super) fn watch(
        &mut self,
        space: Space,
        range: Range<usize>,
        kind: AccessKind,
        found: &mut dyn FnMut(&mut Self, Race),
    ) {
        for dword in range.start / 4..range.end.div_ceil(4) {
            let (shared, thread) = (&mut *self.shared, &*self.thread);
            let contests = match space {
                Space::Surface(index) => &mut shared.contests[index],
                Space::Local => &mut self.group.contests,
                Space::Stack | Space::Scratch | Space::Unbound(_) => return,
            };
            let access = thread.access(kind, self.op, self.group.number, shared.messages);
            let before = range.start.saturating_sub(4 * dword);
            let after = (4 * dword + 4).saturating_sub(range.end);
            let bytes = 15 >> after & 15 << before;
            if let Some(races) = shared.races.note(&access, contests, (space, dword), bytes) {
                races.into_iter().flatten().for_each(|race| found(self, race));
            }
        }
    }
}
