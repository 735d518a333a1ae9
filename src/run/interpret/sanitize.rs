//! Faults of the kernel that its machine code no longer shows: an index past its own array, a
//! misaligned access, and a race between the lanes of one thread.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::{FaultKind, Machine, bits::Bits, thread::Thread};
use crate::{
    ir::{
        ArgumentKind, Cfg, Function, Input, Inst, Op, Space, Value,
        analysis::provenance::{self, Base},
    },
    run::device::Memory,
};

/// For each value, the object that it points into. The local arguments follow the objects.
pub struct Sanitizer(IndexVec<Value, Base>);

/// What a thread's lanes have done to an element since its last barrier or fence.
#[derive(Clone, Copy, Default)]
pub struct Touch {
    readers: u32,
    writers: u32,
    value: u64,
}

/// By surface, or none for local memory, and offset.
pub type Touches = FxHashMap<(Option<usize>, i64), Touch>;

impl Sanitizer {
    pub fn new(function: &Function) -> Self {
        let signature = &function.signature;
        let root = |input| match input {
            Input::Object(index) => Some(index),
            Input::Argument { index, .. }
                if signature.arguments[usize::from(index)].kind == ArgumentKind::Local =>
            {
                Some(signature.objects.len() as u32 + u32::from(index))
            }
            _ => None,
        };
        Self(provenance::bases(function, &Cfg::new(function), &root))
    }
}

impl Machine {
    pub(super) fn sanitize(
        &mut self,
        function: &Function,
        inst: &Inst,
        args: &[Bits],
        thread: &mut Thread,
        lane: usize,
    ) {
        let (Some(Sanitizer(bases)), Op::Load(_) | Op::Store(_) | Op::Atomic(_)) =
            (&self.sanitizer, inst.op)
        else {
            return;
        };
        let (space, address) = (Space::from_tag(args[0].value), args[1].value);
        let (size, is_store) =
            (u64::from(inst.ty.width().bytes()), matches!(inst.op, Op::Store(_)));
        let count = if is_store { args.len() - 2 } else { inst.results.len() } as u64;
        let (verb, span) =
            (if inst.op.has_effect() { "writes" } else { "reads" }, inst.origin.span);
        let (item, memory) = (thread.number * self.simd + lane as u32, &self.storage.memory);
        let (surface, offset) = self
            .storage
            .find(args[0].value, address)
            .map_or((None, address as i64), |it| (Some(it.0), it.1));
        let place = |offset| {
            surface.map_or_else(|| memory.name_local(offset), |it| memory.name_element(it, offset))
        };
        let mut fault = None;

        let signature = &function.signature;
        let variable = match bases[inst.args[1]] {
            Base::One(index) => match signature.objects.get(index as usize) {
                Some(it) => {
                    let start = it.offset
                        + if it.space == Space::Private { item * signature.stack_bytes } else { 0 };
                    Some((&it.name, start..start + it.bytes, it.space))
                }
                None => {
                    let name = &signature.arguments[index as usize - signature.objects.len()].name;
                    memory
                        .local_variables
                        .iter()
                        .find(|it| it.0 == *name)
                        .map(|it| (name, it.1.clone(), Space::Local))
                }
            },
            _ => None,
        };
        if let Some((name, bytes, _)) = variable.filter(|it| Some(it.2) == space) {
            let from = i64::from((address as u32).wrapping_sub(bytes.start) as i32);
            if from < 0 || from as u64 + size * count > bytes.len() as u64 {
                let length = bytes.len() as u64 / size;
                let index = if from < 0 {
                    from.div_euclid(size as i64)
                } else {
                    (from / size as i64).max(length as i64)
                };
                fault = Some((
                    FaultKind::OutOfBounds,
                    format!("{verb} {name}[{index}], but {name} has {length} elements"),
                ));
            }
        }

        let align = if let Op::Load(access) | Op::Store(access) = inst.op {
            size.min(access.align.into())
        } else {
            size
        };
        if !address.is_multiple_of(align) {
            let cause = format!(
                "{verb} {size} bytes at {}, whose offset {offset} is no multiple of {align}",
                place(offset)
            );
            fault = Some((FaultKind::Misaligned, cause));
        }

        // Lanes may rely on running in step within a sub-group whose size the kernel declares.
        let is_shared = surface.map_or(space == Some(Space::Local), |it| it > Memory::STACK);
        if is_shared
            && signature.simd.is_none()
            && !matches!(inst.op, Op::Atomic(_))
            && fault.is_none()
        {
            for index in 0..count {
                let offset = offset.wrapping_add((index * size) as i64);
                let (touch, own) =
                    (thread.touches.entry((surface, offset)).or_default(), 1 << lane);
                let value = if is_store { args[2 + index as usize].value } else { 0 };
                let writers =
                    if is_store && value == touch.value { 0 } else { touch.writers & !own };
                let others = if is_store && writers == 0 { touch.readers & !own } else { writers };
                if others != 0 && fault.is_none() && self.is_new(span) {
                    let other = self
                        .geometry
                        .name_item(self.group, item - lane as u32 + others.trailing_zeros());
                    let does = if writers != 0 { "writes" } else { "reads" };
                    fault = Some((
                        FaultKind::Race,
                        format!(
                            "{verb} {}, and work-item {other} {does} it, with no barrier between",
                            place(offset)
                        ),
                    ));
                }
                match is_store {
                    true => (touch.writers, touch.value) = (touch.writers | own, value),
                    false => touch.readers |= own,
                }
            }
        }
        if let Some((kind, cause)) = fault.filter(|_| self.is_new(span)) {
            let message =
                format!("Work-item {} {cause}.", self.geometry.name_item(self.group, item));
            self.faults.push(super::Fault { kind, span, message });
        }
    }
}
