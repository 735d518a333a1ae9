//! What a pointer is translated to, and its arithmetic.

use super::addresses::window;
use crate::{
    frontend::opencl::{builder::Builder, types::AddressSpace},
    ir::{Op, Space, Type, Value, Values, Width},
};

/// The tag of a pointer that is known only by its address. No access ever takes it.
const UNTRACED: u32 = 0x100;

/// Null's offset lies outside every memory, so that no access through it hits data.
const NULL_OFFSET: i32 = -1 << 30;

/// A pointer's address is always `base + offset`. Arithmetic changes only the offset, and an access
/// takes only the tag and the offset, so the base is dead unless the address itself is needed.
///
/// | The pointer | `tag` | `offset` | `base` |
/// | --- | --- | --- | --- |
/// | `&buffer[i]` | The buffer's | 4·i | The buffer's address |
/// | To a local, private or constant variable | That memory's | The variable's | That memory's window |
/// | Loaded, or made of an integer | Untraced | 0 | The address |
/// | Null | That of any pointer that it meets | −2³⁰ | 2³⁰ |
///
/// Images, samplers and events are untraced pointers, whose address is their number.
#[derive(Clone, Copy)]
pub struct Pointer {
    pub space: AddressSpace,
    /// The [`Space`] that an access goes to, as a dword.
    pub tag: Value,
    /// A signed dword.
    pub offset: Value,
    pub base: Value,
}

impl Pointer {
    pub fn of(space: AddressSpace, leaves: &[Value]) -> Self {
        Self { space, tag: leaves[0], offset: leaves[1], base: leaves[2] }
    }

    /// For work that does not depend on the address space.
    pub fn generic(leaves: &[Value]) -> Self {
        Self::of(AddressSpace::Generic, leaves)
    }

    pub fn leaves(self) -> Values {
        Values::from_slice(&[self.tag, self.offset, self.base])
    }

    pub fn in_buffer(b: &mut Builder, binding: u8, address: Value) -> Self {
        let (tag, offset) = (b.function.space(Space::Buffer(binding)), b.dword(0));
        Self { space: AddressSpace::Global, tag, offset, base: address }
    }

    /// A pointer to constant, private or local memory.
    pub fn in_window(b: &mut Builder, space: Space, offset: Value) -> Self {
        Self::generic(&[b.function.space(space), offset, window(b, space)])
    }

    pub fn null(b: &mut Builder) -> Self {
        let base = b.constant(NULL_OFFSET.unsigned_abs().into(), b.types.pointer_width);
        Self::generic(&[b.function.space(Space::Constant), b.dword(NULL_OFFSET as u32), base])
    }

    pub fn from_address(b: &mut Builder, address: Value) -> Self {
        let address = b.resize(address, b.types.pointer_width);
        match b.known(address) {
            Some(0) => Self::null(b),
            _ => Self::generic(&[untraced(b), b.dword(0), address]),
        }
    }

    /// A variable that lives in registers has no address, so see `Provenance::address`.
    pub fn address(self, b: &mut Builder) -> Value {
        let offset = b.convert(self.offset, Type::S32, b.types.pointer_width.signed());
        b.binary(Op::Add, self.base, offset)
    }

    /// The same pointer, in a memory that it is known to lead to.
    pub fn relocated(self, b: &mut Builder, [tag, offset]: [Value; 2]) -> Self {
        let address = self.address(b);
        let wide = b.convert(offset, Type::S32, b.types.pointer_width.signed());
        Self { tag, offset, base: b.binary(Op::Sub, address, wide), ..self }
    }

    pub fn is_null_constant(self, b: &Builder) -> bool {
        b.known(self.base) == Some(NULL_OFFSET.unsigned_abs().into())
            && b.known(self.offset) == Some((NULL_OFFSET as u32).into())
    }

    pub fn is_untraced(self, b: &Builder) -> bool {
        b.known(self.tag) == Some(UNTRACED.into())
    }

    /// The width at which indices count. An offset may wrap at 32 bits, since it is right whenever
    /// it ends inside its memory, but an address may be moved any distance.
    pub fn index_width(self, b: &Builder) -> Width {
        let is_address = self.is_untraced(b) || self.is_null_constant(b);
        if is_address { b.types.pointer_width } else { Width::Dword }
    }

    /// Moves on by `index` elements of `size` bytes.
    pub fn advance(self, b: &mut Builder, index: Value, size: u32) -> Self {
        let bytes = b.with_constant(Op::Mul, index, size.into());
        if b.known(bytes) == Some(0) {
            return self;
        }
        if self.is_untraced(b) || self.is_null_constant(b) {
            let from = b.function.width(bytes).signed();
            let bytes = b.convert(bytes, from, b.types.pointer_width.signed());
            return Self { tag: untraced(b), base: b.binary(Op::Add, self.base, bytes), ..self };
        }
        let bytes = b.resize(bytes, Width::Dword);
        Self { offset: b.binary(Op::Add, self.offset, bytes), ..self }
    }

    pub fn displace(self, b: &mut Builder, bytes: u32) -> Self {
        let bytes = b.dword(bytes);
        self.advance(b, bytes, 1)
    }
}

pub fn untraced(b: &mut Builder) -> Value {
    b.dword(UNTRACED)
}
