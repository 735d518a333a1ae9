//! The address map: where each memory lies among a kernel's addresses, and the way back from an
//! address to a memory and an offset.
//!
//! A buffer lies at its real address. Constant, private and local memory have no address that
//! another kernel could use, so each gets a window at the very top, far from any buffer.

use smallvec::SmallVec;

use super::Pointer;
use crate::{
    frontend::opencl::{builder::Builder, module::Module, types::AddressSpace},
    ir::{ArgumentKind, Comparison, Input, Op, Space, Value, Width},
};

/// The address of the start of constant, private or local memory.
pub fn window(b: &mut Builder, space: Space) -> Value {
    let below_top: u64 = match space {
        Space::Private => 1 << 30,
        Space::Constant => 1 << 28,
        Space::Local => 1 << 17,
        Space::Buffer(_) | Space::Absolute => unreachable!("global memory has real addresses"),
    };
    b.constant(below_top.wrapping_neg(), b.types.pointer_width)
}

/// The memories that a pointer of each address space can lead to, in one kernel.
pub struct AddressMap {
    has_local_memory: bool,
    /// An optimiser puts its tables among the constants, but gives them private pointers.
    has_private_constants: bool,
    has_global_constants: bool,
}

impl AddressMap {
    pub fn new(module: &Module) -> Self {
        let has_global = |space| module.globals.iter().any(|global| global.space == space);
        let mut parameters = module.functions[Module::KERNEL].parameters.iter();
        let takes_local =
            parameters.any(|it| module.types.space(it.ty) == Some(AddressSpace::Local));
        Self {
            has_local_memory: takes_local || has_global(AddressSpace::Local),
            has_private_constants: has_global(AddressSpace::Private),
            has_global_constants: has_global(AddressSpace::Global),
        }
    }

    /// The memory that all pointers of an address space lead to, if there is one.
    fn only_memory(&self, space: AddressSpace) -> Option<Space> {
        match space {
            AddressSpace::Private if !self.has_private_constants => Some(Space::Private),
            AddressSpace::Constant => Some(Space::Constant),
            AddressSpace::Local => Some(Space::Local),
            _ => None,
        }
    }

    /// Each memory that a pointer may lead to, with its address.
    fn candidates(&self, b: &mut Builder, space: AddressSpace) -> SmallVec<[(Space, Value); 8]> {
        let (is_private, is_global) =
            (space != AddressSpace::Global, space != AddressSpace::Private);
        let mut candidates = SmallVec::new();
        for index in 0..b.function.signature.arguments.len() {
            if let ArgumentKind::Global { bti } = b.function.signature.arguments[index].kind
                && is_global
            {
                let input = Input::Argument { index: index as u16, offset: 0 };
                candidates
                    .push((Space::Buffer(bti), b.function.input(input, b.types.pointer_width)));
            }
        }
        let has_constants =
            is_private && self.has_private_constants || is_global && self.has_global_constants;
        for (memory, is_reached) in [
            (Space::Constant, has_constants || candidates.is_empty()),
            (Space::Private, is_private),
            (Space::Local, is_private && is_global && self.has_local_memory),
        ] {
            if is_reached {
                candidates.push((memory, window(b, memory)));
            }
        }
        candidates
    }

    /// As [`Self::locate`], but a pointer that can lead only to some buffer keeps its real address.
    pub fn locate_access(&self, b: &mut Builder, pointer: Pointer) -> [Value; 2] {
        let is_real = pointer.space == AddressSpace::Global
            && !self.has_global_constants
            && b.types.pointer_width == Width::Qword;
        if is_real && pointer.is_untraced(b) {
            b.function.signature.stays_in_buffers = true;
            return [b.function.space(Space::Absolute), pointer.address(b)];
        }
        self.locate(b, pointer)
    }

    /// The tag and the offset that an access takes.
    pub fn locate(&self, b: &mut Builder, pointer: Pointer) -> [Value; 2] {
        match (self.only_memory(pointer.space), pointer.is_untraced(b)) {
            (Some(memory), true) => {
                let start = window(b, memory);
                let [base, start] = [pointer.base, start].map(|it| b.resize(it, Width::Dword));
                let distance = b.binary(Op::Sub, base, start);
                [b.function.space(memory), b.binary(Op::Add, distance, pointer.offset)]
            }
            (None, true) => self.search(b, pointer),
            (Some(memory), false) if b.known(pointer.tag).is_none() => {
                [b.function.space(memory), pointer.offset]
            }
            (_, false) => [pointer.tag, pointer.offset],
        }
    }

    /// Finds the memory that starts nearest below an address. This waits for the access, since
    /// until then the address may lie before its buffer.
    fn search(&self, b: &mut Builder, pointer: Pointer) -> [Value; 2] {
        let address = pointer.address(b);
        let candidates = self.candidates(b, pointer.space);
        let mut tag = b.function.space(candidates[0].0);
        let mut nearest = b.constant(Space::NOWHERE, b.types.pointer_width);
        for (memory, start) in candidates {
            // Below a memory's start the distance wraps, and is too great to be chosen.
            let distance = b.binary(Op::Sub, address, start);
            let is_nearer = b.binary(Op::Compare(Comparison::Lt), distance, nearest);
            let candidate = b.function.space(memory);
            tag = b.select(is_nearer, candidate, tag);
            nearest = b.select(is_nearer, distance, nearest);
        }
        [tag, b.resize(nearest, Width::Dword)]
    }

    /// Gives the pointer the tag that its address space implies.
    pub fn narrow(&self, b: &mut Builder, pointer: Pointer) -> Pointer {
        if self.only_memory(pointer.space).is_none() {
            return pointer;
        }
        let location = self.locate(b, pointer);
        if pointer.is_untraced(b) {
            pointer.relocated(b, location)
        } else {
            Pointer { tag: location[0], ..pointer }
        }
    }
}
