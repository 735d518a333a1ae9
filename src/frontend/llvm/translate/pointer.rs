//! Pointers: their arithmetic, comparisons and integer form.

use super::Translator;
use crate::{
    frontend::llvm::syntax::{Operand, Shape, Space, TypeId},
    hardware::abi::surface,
    ir::{ArgumentKind, Comparison, Input, Op, Type, Value, Values, Width},
    support::diagnostic::{Diagnostic, Result},
};

const NULL_TAG: u64 = 0;
const LOCAL_TAG: u32 = 1;
/// The other surfaces have the tags from here on, in order.
const FIRST_TAG: u32 = 2;

/// Null's offsets start past the end of every surface, so that no access through it hits data.
const NULL_OFFSET: u32 = 1 << 31;

/// How far before its surface a pointer may be and still come back from 32 bits.
const REACH_BEFORE: u64 = 1 << 20;

/// The tag and the offset are the pointer's value, and hold any integer exactly.
#[derive(Clone, Copy)]
pub struct Pointer {
    /// Where an access goes. Null may have any, which keeps this constant more often than the tag.
    pub surface: Value,
    pub offset: Value,
    pub tag: Value,
}

impl Pointer {
    pub fn of(leaves: &[Value]) -> Self {
        Self { surface: leaves[0], offset: leaves[1], tag: leaves[2] }
    }

    pub fn leaves(self) -> Values {
        Values::from_slice(&[self.surface, self.offset, self.tag])
    }
}

impl Translator<'_> {
    pub fn pointer_into(&mut self, surface: u32, offset: Value) -> Pointer {
        let tag =
            if surface == u32::from(surface::LOCAL) { LOCAL_TAG } else { FIRST_TAG + surface };
        Pointer { surface: self.builder.dword(surface), offset, tag: self.builder.dword(tag) }
    }

    pub fn pointer_at(&mut self, surface: u8, offset: u32) -> Pointer {
        let offset = self.builder.dword(offset);
        self.pointer_into(surface.into(), offset)
    }

    pub fn null(&mut self) -> Pointer {
        let tag = self.builder.constant(NULL_TAG, Width::Dword);
        Pointer { tag, ..self.pointer_at(surface::CONSTANT, NULL_OFFSET) }
    }

    pub(super) fn is_null_constant(&self, pointer: Pointer) -> bool {
        self.builder.known(pointer.tag) == Some(NULL_TAG)
            && self.builder.known(pointer.offset) == Some(NULL_OFFSET.into())
    }

    /// Such a pointer is an argument's or null, never any integer, so its offset tells which.
    fn has_known_buffer(&self, pointer: Pointer) -> bool {
        let buffers = surface::FIRST_ARGUMENT.into()..self.no_surface.into();
        self.builder.known(pointer.surface).is_some_and(|surface| buffers.contains(&surface))
    }

    /// Where the surface was lost on the way, most address spaces still tell it.
    pub fn pointer_in(&mut self, space: Space, leaves: &[Value]) -> Pointer {
        let pointer = Pointer::of(leaves);
        let only = match space {
            _ if self.builder.known(pointer.surface).is_some() => return pointer,
            Space::Private if !self.module.has_private_constants => surface::STACK,
            Space::Constant | Space::Sampler => surface::CONSTANT,
            Space::Local => surface::LOCAL,
            _ => return pointer,
        };
        Pointer { surface: self.builder.dword(only.into()), ..pointer }
    }

    pub fn pointer(&mut self, operand: &Operand<'_>) -> Result<Pointer> {
        let space = self.types.space(operand.ty);
        let space = space.ok_or_else(|| Diagnostic::error(operand.span, "expected a pointer"))?;
        let leaves = self.value(operand)?;
        Ok(self.pointer_in(space, &leaves))
    }

    /// Whether a generic pointer is to private, to local or to global memory.
    pub fn points_into(&mut self, space: Space, pointer: Pointer) -> Value {
        if self.slot_at(pointer.surface).is_some() {
            return self.builder.constant((space == Space::Private).into(), Width::Bool);
        }
        match space {
            Space::Private => self.builder.equals(pointer.surface, surface::STACK.into()),
            Space::Local => self.builder.equals(pointer.surface, surface::LOCAL.into()),
            _ => {
                let is_private = self.points_into(Space::Private, pointer);
                let is_local = self.points_into(Space::Local, pointer);
                let is_elsewhere = self.builder.binary(Op::Or, is_local, is_private);
                self.builder.not(is_elsewhere)
            }
        }
    }

    /// Moves on by a dword index of elements of `size` bytes.
    pub fn advance(&mut self, pointer: Pointer, index: Value, size: u32) -> Pointer {
        let bytes = self.builder.with_constant(Op::Mul, index, size.into());
        Pointer { offset: self.builder.binary(Op::Add, pointer.offset, bytes), ..pointer }
    }

    pub fn displace(&mut self, pointer: Pointer, bytes: u32) -> Pointer {
        let offset = self.builder.with_constant(Op::Add, pointer.offset, bytes.into());
        Pointer { offset, ..pointer }
    }

    /// One lane of `getelementptr`. The sum wraps at 32 bits, which gives the right offset whenever
    /// the result lies in its surface.
    pub(super) fn address(
        &mut self,
        mut pointer: Pointer,
        mut ty: TypeId,
        indices: &[Value],
    ) -> Result<Pointer> {
        let Some((&first, inner)) = indices.split_first() else { return Ok(pointer) };
        pointer = self.advance(pointer, first, self.types[ty].size);
        for &index in inner {
            if let Shape::Array(_, element) | Shape::Vector(_, element) = self.types[ty].shape {
                (pointer, ty) = (self.advance(pointer, index, self.types[element].size), element);
                continue;
            }
            let field = self.builder.known(index).and_then(|at| self.types.member(ty, at as u32));
            let field = field.ok_or_else(|| self.builder.error("an index names no member"))?;
            (pointer, ty) = (self.displace(pointer, field.offset), field.ty);
        }
        Ok(pointer)
    }

    pub fn select_pointer(&mut self, condition: Value, mut a: Pointer, mut b: Pointer) -> Pointer {
        if self.is_null_constant(a) {
            a.surface = b.surface;
        } else if self.is_null_constant(b) {
            b.surface = a.surface;
        } else if a.surface != b.surface {
            self.expose(a.surface);
            self.expose(b.surface);
        }
        Pointer {
            surface: self.builder.select(condition, a.surface, b.surface),
            offset: self.builder.select(condition, a.offset, b.offset),
            tag: self.builder.select(condition, a.tag, b.tag),
        }
    }

    pub(super) fn compare_pointers(&mut self, test: Comparison, a: Pointer, b: Pointer) -> Value {
        let is_equality = matches!(test, Comparison::Eq | Comparison::Ne);
        if is_equality && (self.is_null_constant(a) || self.is_null_constant(b)) {
            let is_null = self.is_null(if self.is_null_constant(a) { b } else { a });
            return if test == Comparison::Eq { is_null } else { self.builder.not(is_null) };
        }
        if a.surface != b.surface {
            let addresses = [a, b].map(|pointer| self.comparable_address(pointer));
            return self.builder.op(Op::Compare(test), Type::U64, &addresses);
        }
        // Signed, for the loops that count down to just before their array.
        let by_offset = self.builder.op(Op::Compare(test), Type::S32, &[a.offset, b.offset]);
        if !is_equality || a.tag == b.tag || self.has_known_buffer(a) {
            return by_offset;
        }
        let by_tag = self.builder.binary(Op::Compare(test), a.tag, b.tag);
        self.builder.binary(
            if test == Comparison::Eq { Op::And } else { Op::Or },
            by_offset,
            by_tag,
        )
    }

    /// The address of a global argument's buffer, and `otherwise` for any other surface.
    fn buffer_address(&mut self, surface: Value, otherwise: Value) -> Value {
        let mut address = otherwise;
        for index in 0..self.builder.function.signature.arguments.len() {
            let kind = self.builder.function.signature.arguments[index].kind;
            let ArgumentKind::Global { bti } = kind else { continue };
            let is_this = self.builder.equals(surface, bti.into());
            if self.builder.known(is_this) != Some(0) {
                let input = Input::Argument { index: index as u16, offset: 0 };
                let base = self.builder.function.input(input, self.pointer_width());
                let base = self.builder.resize(base, self.builder.function.width(otherwise));
                address = self.builder.select(is_this, base, address);
            }
        }
        address
    }

    /// A launch may pass a null buffer.
    fn has_no_buffer(&mut self, pointer: Pointer) -> Value {
        let anywhere = self.builder.constant(1, self.pointer_width());
        let buffer = self.buffer_address(pointer.surface, anywhere);
        self.builder.equals(buffer, 0)
    }

    fn is_null(&mut self, pointer: Pointer) -> Value {
        let has_no_buffer = self.has_no_buffer(pointer);
        let mut is_null = self.builder.equals(pointer.offset, NULL_OFFSET.into());
        if !self.has_known_buffer(pointer) {
            let has_null_tag = self.builder.equals(pointer.tag, NULL_TAG);
            is_null = self.builder.binary(Op::And, has_null_tag, is_null);
        }
        self.builder.binary(Op::Or, is_null, has_no_buffer)
    }

    /// Takes `NULL_OFFSET` out of an offset from null, or puts it in.
    fn flip_null_offset(&mut self, tag: Value, offset: Value) -> Value {
        let has_null_tag = self.builder.equals(tag, NULL_TAG);
        let flipped = self.builder.with_constant(Op::Xor, offset, NULL_OFFSET.into());
        self.builder.select(has_null_tag, flipped, offset)
    }

    /// Two arguments may be one buffer, so those go by their real addresses. The other surfaces
    /// are put far above them.
    fn comparable_address(&mut self, pointer: Pointer) -> Value {
        let far = [self.builder.dword(0), self.builder.not(pointer.tag)];
        let far = self.builder.op(Op::Concat, Type::U64, &far);
        let base = self.buffer_address(pointer.surface, far);
        let has_null_tag = self.builder.equals(pointer.tag, NULL_TAG);
        let zero = self.builder.constant(0, Width::Qword);
        let base = self.builder.select(has_null_tag, zero, base);
        let offset = self.flip_null_offset(pointer.tag, pointer.offset);
        let offset = self.builder.convert(offset, Type::S32, Type::S64);
        self.builder.binary(Op::Add, base, offset)
    }

    pub fn pointer_width(&self) -> Width {
        super::container(self.types.pointer_bytes * 8)
    }

    /// The bits that a 32-bit pointer has left below the kernel's highest tag.
    fn offset_bits(&self) -> u64 {
        (FIRST_TAG + u32::from(self.no_surface) - 1).leading_zeros().into()
    }

    /// A pointer in memory or as an integer: its tag in the top bits, plus its signed offset.
    pub fn encode(&mut self, pointer: Pointer) -> Value {
        self.expose(pointer.surface);
        let offset = self.flip_null_offset(pointer.tag, pointer.offset);
        let bits = if self.pointer_width() == Width::Qword {
            let borrow = self.builder.with_constant(Op::Shr, offset, 31);
            let high = self.builder.binary(Op::Sub, pointer.tag, borrow);
            self.builder.op(Op::Concat, Type::U64, &[offset, high])
        } else {
            let start = self.builder.with_constant(Op::Shl, pointer.tag, self.offset_bits());
            self.builder.binary(Op::Add, start, offset)
        };
        // Any other may be data that only happens to have a null buffer's tag.
        if !self.has_known_buffer(pointer) {
            return bits;
        }
        let has_no_buffer = self.has_no_buffer(pointer);
        let zero = self.builder.constant(0, self.pointer_width());
        self.builder.select(has_no_buffer, zero, bits)
    }

    pub fn decode(&mut self, bits: Value) -> Pointer {
        let (offset_bits, no_surface) = (self.offset_bits(), u32::from(self.no_surface));
        let builder = &mut self.builder;
        let (tag, offset) = if builder.function.width(bits) == Width::Qword {
            let [low, high] = [0, 1].map(|part| builder.op(Op::Extract(part), Type::U32, &[bits]));
            let borrow = builder.with_constant(Op::Shr, low, 31);
            (builder.binary(Op::Add, high, borrow), low)
        } else {
            let raised = builder.with_constant(Op::Add, bits, REACH_BEFORE);
            let tag = builder.with_constant(Op::Shr, raised, offset_bits);
            let start = builder.with_constant(Op::Shl, tag, offset_bits);
            (tag, builder.binary(Op::Sub, bits, start))
        };
        let numbered = builder.with_constant(Op::Sub, tag, FIRST_TAG.into());
        let numbered = match builder.known(numbered) {
            // No buffer's address is a constant.
            Some(known) if known >= surface::FIRST_ARGUMENT.into() => builder.dword(no_surface),
            _ => builder.with_constant(Op::Min, numbered, no_surface.into()),
        };
        let is_local = builder.equals(tag, LOCAL_TAG.into());
        let local = builder.dword(surface::LOCAL.into());
        let surface = builder.select(is_local, local, numbered);
        Pointer { surface, offset: self.flip_null_offset(tag, offset), tag }
    }
}
