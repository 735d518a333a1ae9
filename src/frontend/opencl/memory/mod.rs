//! Pointers, and all that is done through them.
//!
//! The translation is speculative. It takes each private variable to fit in registers, and each
//! pointer to stay in the memory where it starts. When a guess fails after code was made on it, the
//! kernel is translated again without that guess.

mod access;
mod addresses;
mod atomic;
mod pointer;
mod provenance;
mod slots;
mod speculation;
mod transfer;

pub use self::{
    access::{Unit, from_stored, to_stored, units},
    atomic::{BUFFER_FENCE, fence_if},
    pointer::Pointer,
    provenance::Merge,
    slots::read_argument,
    speculation::{Site, Speculation},
};
use self::{addresses::AddressMap, provenance::Provenance, slots::Slots, speculation::Guess};
use super::{
    builder::Builder,
    module::{Module, aligned},
    types::{AddressSpace, TypeId},
};
use crate::{
    ir::{Input, Object, Op, Space, Type, Value, Values},
    support::{diagnostic::Result, limits::Limit},
};

/// A larger variable is never tried in registers.
const MAX_SLOT_BYTES: u32 = 512;

pub struct Memory {
    pub provenance: Provenance,
    pub slots: Slots,
    /// The stack's bytes that the calls under way have taken.
    pub stack_top: u32,
    map: AddressMap,
}

/// A private variable that is to be made.
#[derive(Clone, Copy)]
pub struct Allocation<'a> {
    pub site: Site,
    pub name: &'a str,
    pub ty: TypeId,
    pub align: u32,
}

impl Memory {
    pub fn new(module: &Module, speculation: Speculation) -> Self {
        let provenance = Provenance::new(speculation);
        Self { provenance, slots: Slots::default(), stack_top: 0, map: AddressMap::new(module) }
    }

    pub fn allocate(&mut self, b: &mut Builder, variable: Allocation) -> Result<Pointer> {
        let Allocation { site, name, ty, align } = variable;
        let (guess, bytes) = (Guess::StaysInRegisters(site), b.types[ty].size);
        if bytes <= MAX_SLOT_BYTES && self.provenance.speculation.holds(guess) {
            return Ok(self.slots.add(b, &mut self.provenance, guess, ty, None));
        }
        let align = align.max(4);
        let start = u64::from(self.stack_top).next_multiple_of(align.into());
        let end = start + u64::from(bytes);
        Limit::Stack.check(end.max(align.into()), b.span)?;
        self.stack_top = end as u32;
        let (name, offset) = (name.into(), start as u32);
        let object = Object {
            name,
            space: Space::Private,
            offset,
            bytes,
            align,
            strides: b.types.strides(ty),
        };
        Ok(add_object(b, object))
    }

    /// A structure argument is read where the launch put it, unless the kernel changes it.
    pub fn structure_argument(
        &mut self,
        b: &mut Builder,
        index: u16,
        variable: Allocation,
    ) -> Result<Pointer> {
        let guess = Guess::IsOnlyRead(variable.site);
        let original = self.slots.add(b, &mut self.provenance, guess, variable.ty, Some(index));
        if self.provenance.speculation.holds(guess) {
            return Ok(original);
        }
        self.private_copy(b, variable, original)
    }

    pub fn private_copy(
        &mut self,
        b: &mut Builder,
        variable: Allocation,
        original: Pointer,
    ) -> Result<Pointer> {
        let copy = self.allocate(b, variable)?;
        let size = b.dword(b.types[variable.ty].size);
        self.copy(b, [copy, original], size, aligned(variable.align), false)?;
        Ok(copy)
    }

    /// Makes one load, store or atomic.
    pub fn access(
        &mut self,
        b: &mut Builder,
        (op, ty): (Op, Type),
        at: Pointer,
        data: &[Value],
        results: usize,
    ) -> Values {
        self.provenance.escape(b, at.tag);
        let mut args = Values::from_slice(&self.map.locate_access(b, at));
        args.extend_from_slice(data);
        b.emit(op, ty, &args, results)
    }

    /// The offset of a pointer in the memory that it leads to.
    pub fn offset(&self, b: &mut Builder, pointer: Pointer) -> Value {
        self.map.locate(b, pointer)[1]
    }

    /// Whether a generic pointer is to private, to local or to global memory.
    pub fn points_into(&self, b: &mut Builder, space: AddressSpace, pointer: Pointer) -> Value {
        let tag = match self.provenance.slot_at(b, pointer.tag) {
            Some(_) => b.function.space(Space::Private),
            None => self.map.locate(b, pointer)[0],
        };
        let [is_private, is_local] =
            [Space::Private, Space::Local].map(|space| b.equals(tag, space.tag().into()));
        match space {
            AddressSpace::Private => is_private,
            AddressSpace::Local => is_local,
            _ => {
                let is_elsewhere = b.binary(Op::Or, is_local, is_private);
                b.not(is_elsewhere)
            }
        }
    }

    /// Keeps what the old address space says of where the pointer leads.
    pub fn cast(&self, b: &mut Builder, pointer: Pointer, space: AddressSpace) -> Pointer {
        let pointer = if space == pointer.space { pointer } else { self.map.narrow(b, pointer) };
        Pointer { space, ..pointer }
    }
}

/// Adds a variable to the kernel's signature, and points to it.
pub fn add_object(b: &mut Builder, object: Object) -> Pointer {
    let (signature, space) = (&mut b.function.signature, object.space);
    let end = (object.offset + object.bytes).next_multiple_of(4);
    match space {
        Space::Local => signature.slm_bytes = signature.slm_bytes.max(end),
        Space::Private => signature.stack_bytes = signature.stack_bytes.max(end),
        _ => {}
    }
    let index = signature.objects.len() as u32;
    signature.objects.push(object);
    b.declared += 1;
    let offset = b.input(Input::Object(index));
    Pointer::in_window(b, space, offset)
}
