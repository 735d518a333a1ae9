//! Faults of the kernel that its machine code no longer shows: an index past its own array, a
//! misaligned access, and a race between the lanes of one thread.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::{Fault, FaultKind, Machine, bits::Bits, thread::Thread, touches::Place};
use crate::{
    ir::{
        ArgumentKind, Cfg, Function, Input, Inst, Op, Signature, Space, Value,
        analysis::provenance::{self, Base},
    },
    run::device::{AccessKind, Claim, Contests, Memory, Variable, image},
};

pub struct Sanitizer {
    /// For each value, the index of the variable that it points into.
    bases: IndexVec<Value, Base>,
    /// The objects, and then what each argument points to.
    variables: Vec<Option<(Space, Variable)>>,
    /// For each surface, and for the group's local memory.
    contests: Vec<Contests>,
    local: Contests,
    /// The groups that have started, and the barriers that the last has passed.
    group: u32,
    phase: u32,
    /// The surfaces, or none for local memory, where two threads touch the same bytes, one of them
    /// writing, with no barrier between.
    contested: Vec<Option<usize>>,
    /// The group and the thread that has done an atomic at each place after a fence, or none if
    /// several have.
    releasers: FxHashMap<Place, Option<(u32, u32)>>,
}

/// One lane's load, store or atomic.
struct Reach {
    kind: AccessKind,
    space: Option<Space>,
    /// None for local memory.
    surface: Option<usize>,
    offset: i64,
    /// Of one element, and of all.
    size: u32,
    bytes: u32,
    /// The index of the lane's work-item in its group.
    item: u32,
}

impl Reach {
    fn name(&self, offset: i64, memory: &Memory) -> String {
        self.surface.map_or_else(|| memory.name_local(offset), |it| memory.name_element(it, offset))
    }
}

impl Sanitizer {
    pub fn new(function: &Function, memory: &Memory) -> Self {
        let Signature { objects, arguments, .. } = &function.signature;
        let own = objects.iter().map(|object| Some((object.space, object.into())));
        let given = arguments.iter().enumerate().map(|(index, argument)| {
            let space =
                if argument.kind == ArgumentKind::Local { Space::Local } else { Space::Constant };
            Some((space, memory.pointee(index)?.clone()))
        });
        let variables: Vec<_> = own.chain(given).collect();
        let root = |input| match input {
            Input::Object(index) => Some(index),
            Input::Argument { index, .. } => Some(objects.len() as u32 + u32::from(index))
                .filter(|&it| variables[it as usize].is_some()),
            _ => None,
        };
        Self {
            bases: provenance::bases(function, &Cfg::new(function), &root),
            variables,
            contests: memory.surfaces.iter().map(|_| Contests::new(true)).collect(),
            local: Contests::new(true),
            group: 0,
            phase: 0,
            contested: Vec::new(),
            releasers: FxHashMap::default(),
        }
    }

    pub fn start_group(&mut self) {
        (self.group, self.phase, self.local) = (self.group + 1, 0, Contests::new(true));
    }

    pub fn contested(&self, memory: &Memory) -> Vec<String> {
        let name = |surface: &Option<usize>| {
            surface.map_or(Memory::LOCAL, |index| &memory.surfaces[index].name).to_owned()
        };
        self.contested.iter().map(name).collect()
    }

    /// Notes a thread's release, and says whether another thread has released at the same place.
    fn release(&mut self, place: Place, thread: u32) -> bool {
        let own = Some((self.group, thread));
        let releaser = self.releasers.entry(place).or_insert(own);
        *releaser = own.filter(|_| *releaser == own);
        releaser.is_none()
    }

    fn overrun(
        &self,
        reach: &Reach,
        address: Value,
        signature: &Signature,
        memory: &Memory,
    ) -> Option<String> {
        let verb = if reach.kind == AccessKind::Read { "reads" } else { "writes" };
        let outside = |from: i64, length: usize| {
            (from < 0 || from + i64::from(reach.bytes) > length as i64).then_some(if from < 0 {
                from
            } else {
                from.max(length as i64)
            })
        };
        let based = match self.bases[address] {
            Base::One(index) => self.variables[index as usize].as_ref(),
            _ => None,
        };
        if let Some((space, variable)) = based.filter(|it| Some(it.0) == reach.space) {
            let stack =
                if *space == Space::Private { reach.item * signature.stack_bytes } else { 0 };
            let from = (reach.offset as u32).wrapping_sub(variable.bytes.start + stack) as i32;
            let at = outside(from.into(), variable.bytes.len())?;
            return Some(format!("{verb} {}, but {}", variable.element(at), variable.size()));
        }
        let surface = reach.surface?;
        if surface == Memory::CONSTANTS {
            // Where an address does not say which of the constants it is in, only their ends show.
            let mut own = signature
                .constants
                .iter()
                .map(|it| i64::from(it.offset)..i64::from(it.offset) + it.data.len() as i64);
            let is_inside = reach.space != Some(Space::Constant)
                || own.any(|bytes| bytes.contains(&reach.offset));
            let is_given = self.variables.iter().flatten().any(|(space, it)| {
                *space == Space::Constant && it.bytes.contains(&(reach.offset as u32))
            });
            return (!is_inside && !is_given && reach.kind == AccessKind::Read).then(|| {
                format!("reads byte {} of the constants, which is in none of them", reach.offset)
            });
        }
        // A load may fetch more than is used, so only its start is judged.
        let length = memory.buffer_bytes(surface)?;
        let at = outside(reach.offset, length)
            .filter(|&at| reach.kind != AccessKind::Read || at == reach.offset)?;
        Some(format!(
            "{verb} {}, but {}",
            memory.name_element(surface, at),
            memory.name_size(surface)
        ))
    }

    fn claim(&mut self, reach: &Reach, thread: u32) {
        let claim = Claim {
            kind: reach.kind,
            group: self.group,
            index: thread as usize,
            phase: Some(self.phase),
        };
        let contests = reach.surface.map_or(&mut self.local, |surface| &mut self.contests[surface]);
        for at in (reach.offset as usize..)
            .step_by(reach.size.min(4) as usize)
            .take((reach.bytes / reach.size.min(4)) as usize)
        {
            let bytes = ((1u32 << reach.size.min(4)) - 1) << (at % 4);
            let is_contested = contests.note(claim, at / 64, 1 << (at / 4 % 16), bytes as u8) != 0;
            if is_contested && !self.contested.contains(&reach.surface) {
                self.contested.push(reach.surface);
            }
        }
    }
}

impl Machine {
    /// All the group's `threads` are at an instruction that waits for them.
    pub(super) fn pass_barrier(&mut self, inst: &Inst, threads: &[Thread]) {
        let Some(sanitizer) = &mut self.sanitizer else { return };
        sanitizer.phase += 1;
        let absent = |thread: &Thread| {
            self.group.dispatch_mask(thread.number, self.simd)
                & !thread.paths.last().map_or(0, |path| path.mask)
        };
        if let Some(thread) = threads
            .iter()
            .find(|&thread| absent(thread) != 0)
            .filter(|_| self.is_new(inst.origin.span))
        {
            let item = self
                .geometry
                .name_item(self.group, thread.number * self.simd + absent(thread).trailing_zeros());
            let what = if let Op::Barrier(_) = inst.op { "barrier" } else { "work-group function" };
            let message =
                format!("Work-item {item} does not reach this {what}, and others of its group do.");
            self.faults.push(Fault { kind: FaultKind::Barrier, span: inst.origin.span, message });
        }
    }

    pub(super) fn sanitize(
        &mut self,
        function: &Function,
        inst: &Inst,
        args: &[Bits],
        thread: &mut Thread,
        lane: usize,
    ) {
        if self.sanitizer.is_none() {
            return;
        }
        let item = thread.number * self.simd + lane as u32;
        let fault = match inst.op {
            Op::WriteTexel { bti } => self.texel_fault(bti, args, thread, item),
            _ => self.access_fault(function, inst, args, thread, item),
        };
        if let Some((kind, cause)) = fault.filter(|_| self.is_new(inst.origin.span)) {
            let message =
                format!("Work-item {} {cause}.", self.geometry.name_item(self.group, item));
            self.faults.push(Fault { kind, span: inst.origin.span, message });
        }
    }

    fn access_fault(
        &mut self,
        function: &Function,
        inst: &Inst,
        args: &[Bits],
        thread: &mut Thread,
        item: u32,
    ) -> Option<(FaultKind, String)> {
        let size = inst.ty.width().bytes();
        let (kind, count, align, polls) = match inst.op {
            Op::Load(it) => (AccessKind::Read, inst.results.len(), it.align.into(), it.volatile),
            Op::Store(it) => (AccessKind::Write, args.len() - 2, it.align.into(), false),
            Op::Atomic(_) => (AccessKind::Atomic, 1, size, false),
            _ => return None,
        };
        let (found, memory) =
            (self.storage.find(args[0].value, args[1].value), &self.storage.memory);
        let reach = Reach {
            kind,
            space: Space::from_tag(args[0].value),
            surface: found.map(|it| it.0),
            offset: found.map_or(args[1].value as i64, |it| it.1),
            size,
            bytes: size * count as u32,
            item,
        };
        if !args[1].value.is_multiple_of(align.into()) {
            let (verb, bytes, offset) = (kind.verb(), reach.bytes, reach.offset);
            let place = reach.name(offset, memory);
            let cause = format!(
                "{verb} {bytes} bytes at {place}, whose offset {offset} is no multiple of {align}"
            );
            return Some((FaultKind::Misaligned, cause));
        }
        let sanitizer = self.sanitizer.as_ref()?;
        if let Some(cause) = sanitizer.overrun(&reach, inst.args[1], &function.signature, memory) {
            return Some((FaultKind::OutOfBounds, cause));
        }
        let (room, is_shared) = match reach.surface {
            Some(index) => (memory.surfaces[index].bytes.len(), index > Memory::STACK),
            None => (memory.local_bytes as usize, reach.space == Some(Space::Local)),
        };
        let bytes = |bits: &Bits| bits.value.to_le_bytes().into_iter().take(size as usize);
        if !is_shared || !(0..room as i64).contains(&reach.offset) {
            return None;
        }
        self.race(&reach, &mut args[2..].iter().flat_map(bytes), polls, thread)
    }

    fn texel_fault(
        &mut self,
        bti: u8,
        args: &[Bits],
        thread: &mut Thread,
        item: u32,
    ) -> Option<(FaultKind, String)> {
        let surface = self.storage.memory.bound_at(bti)?;
        let shape = self.storage.memory.surfaces[surface].image?;
        let at = std::array::from_fn(|axis| args.get(4 + axis).map_or(0, |it| it.value as i32));
        let (offset, bytes) = (image::texel_offset(&shape, at)?, shape.format.texel_bytes());
        // What counts is the texel as it is stored, so it is written to an image of its own first.
        let mut stored = vec![0; bytes];
        image::write(&shape, &mut stored, [0; 3], std::array::from_fn(|it| args[it].value as u32));
        let reach = Reach {
            kind: AccessKind::Write,
            space: None,
            surface: Some(surface),
            offset: offset as i64,
            size: bytes as u32,
            bytes: bytes as u32,
            item,
        };
        self.race(&reach, &mut stored.into_iter(), false, thread)
    }

    /// Notes an access to memory that work-items share, and gives its race with another lane.
    fn race(
        &mut self,
        reach: &Reach,
        stored: &mut dyn Iterator<Item = u8>,
        polls: bool,
        thread: &mut Thread,
    ) -> Option<(FaultKind, String)> {
        let (sanitizer, place) = (self.sanitizer.as_mut()?, (reach.surface, reach.offset));
        let lane = reach.item % self.simd;
        sanitizer.claim(reach, thread.number);
        // Before OpenCL 2.0, a volatile load is how a lane reads a flag that an atomic has set.
        if (reach.kind == AccessKind::Atomic || polls) && thread.touches.has_fenced() {
            let is_shared = sanitizer.release(place, thread.number);
            thread.touches.synchronise(place, lane as usize, is_shared);
        }
        let manner = (reach.kind, polls);
        let clash = thread.touches.add(place, reach.bytes, stored, manner, lane as usize)?;
        let other = self.geometry.name_item(self.group, reach.item - lane + clash.lane);
        let (verb, does) = (reach.kind.verb(), clash.kind.verb());
        let place = reach.name(clash.offset, &self.storage.memory);
        let cause =
            format!("{verb} {place}, and work-item {other} {does} it, with no barrier between");
        Some((FaultKind::Race, cause))
    }
}
