//! Faults of the kernel that its machine code no longer shows: an index past its own array, a
//! misaligned access, and a race between the lanes of one thread.

use index_vec::IndexVec;

use super::{Fault, FaultKind, Machine, bits::Bits, thread::Thread};
use crate::{
    ir::{
        ArgumentKind, Cfg, Function, Input, Inst, Op, Signature, Space, Value,
        analysis::provenance::{self, Base},
    },
    run::device::{AccessKind, Claim, Contests, Memory, Variable},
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
    /// Two threads touch the same bytes, one of them writing, with no barrier between.
    pub is_contested: bool,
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
            is_contested: false,
        }
    }

    pub fn start_group(&mut self) {
        (self.group, self.phase, self.local) = (self.group + 1, 0, Contests::new(true));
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
            // An address of the kernel's own constants is a plain number, so only their ends show.
            let mut own = signature
                .constants
                .iter()
                .map(|it| i64::from(it.offset)..i64::from(it.offset) + it.data.len() as i64);
            let is_inside = self.bases[address].is_based()
                || reach.space != Some(Space::Constant)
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
            self.is_contested |=
                contests.note(claim, at / 64, 1 << (at / 4 % 16), bytes as u8) != 0;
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
            .filter(|_| matches!(inst.op, Op::Barrier(_)) && self.is_new(inst.origin.span))
        {
            let item = self
                .geometry
                .name_item(self.group, thread.number * self.simd + absent(thread).trailing_zeros());
            let message = format!(
                "Work-item {item} does not reach this barrier, and others of its group do."
            );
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
        let Some(sanitizer) = &mut self.sanitizer else { return };
        let size = inst.ty.width().bytes();
        let (kind, count, align) = match inst.op {
            Op::Load(access) => (AccessKind::Read, inst.results.len(), access.align.into()),
            Op::Store(access) => (AccessKind::Write, args.len() - 2, access.align.into()),
            Op::Atomic(_) => (AccessKind::Atomic, 1, size),
            _ => return,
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
            item: thread.number * self.simd + lane as u32,
        };
        let room =
            reach.surface.map_or(memory.local_bytes as usize, |it| memory.surfaces[it].bytes.len());
        let is_shared =
            reach.surface.map_or(reach.space == Some(Space::Local), |it| it > Memory::STACK);
        let (kind, cause) = if !args[1].value.is_multiple_of(align.into()) {
            let (verb, bytes, offset) = (kind.verb(), reach.bytes, reach.offset);
            (
                FaultKind::Misaligned,
                format!(
                    "{verb} {bytes} bytes at {}, whose offset {offset} is no multiple of {align}",
                    reach.name(offset, memory)
                ),
            )
        } else if let Some(cause) =
            sanitizer.overrun(&reach, inst.args[1], &function.signature, memory)
        {
            (FaultKind::OutOfBounds, cause)
        } else if is_shared && (0..room as i64).contains(&reach.offset) {
            sanitizer.claim(&reach, thread.number);
            // Lanes may rely on running in step within a sub-group whose size the kernel declares.
            if function.signature.simd.is_some() {
                return;
            }
            let polls = matches!(inst.op, Op::Load(access) if access.volatile);
            let stored = args[2..]
                .iter()
                .flat_map(|bits| bits.value.to_le_bytes().into_iter().take(size as usize));
            let Some(clash) = thread.touches.add(
                (reach.surface, reach.offset),
                reach.bytes,
                stored,
                (kind, polls),
                lane,
            ) else {
                return;
            };
            if !self.is_new(inst.origin.span) {
                return;
            }
            let other = self.geometry.name_item(self.group, reach.item - lane as u32 + clash.lane);
            let (verb, place, does) =
                (kind.verb(), reach.name(clash.offset, memory), clash.kind.verb());
            (
                FaultKind::Race,
                format!("{verb} {place}, and work-item {other} {does} it, with no barrier between"),
            )
        } else {
            return;
        };
        if self.is_new(inst.origin.span) {
            let message =
                format!("Work-item {} {cause}.", self.geometry.name_item(self.group, reach.item));
            self.faults.push(Fault { kind, span: inst.origin.span, message });
        }
    }
}
