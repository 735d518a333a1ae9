//! Pointers as a surface and a 32-bit offset: their arithmetic, comparisons and integer form.

use super::Translator;
use crate::{
    diagnostic::{Diagnostic, Result},
    frontend::llvm::syntax::{Operand, Shape, Space, TypeId},
    ir::{ArgumentKind, Comparison, Input, Op, Type, Value, Values, Width, surface},
};

/// The offset of a null pointer. No surface is that large, and 0 is a place in each.
const NULL_OFFSET: u32 = 1 << 31;

#[derive(Clone, Copy)]
pub struct Pointer {
    pub surface: Value,
    pub offset: Value,
}

impl Pointer {
    pub fn of(leaves: &[Value]) -> Self {
        Self { surface: leaves[0], offset: leaves[1] }
    }

    pub fn leaves(self) -> Values {
        Values::from_slice(&[self.surface, self.offset])
    }
}

impl Translator<'_> {
    pub fn pointer_at(&mut self, surface: u8, offset: u32) -> Pointer {
        Pointer { surface: self.builder.dword(surface.into()), offset: self.builder.dword(offset) }
    }

    pub fn null(&mut self) -> Pointer {
        self.pointer_at(0, NULL_OFFSET)
    }

    pub(super) fn is_null_constant(&self, pointer: Pointer) -> bool {
        self.builder.known(pointer.offset) == Some(NULL_OFFSET.into())
    }

    /// Where the surface was lost on the way, most address spaces still tell it.
    pub fn pointer_in(&mut self, space: Space, leaves: &[Value]) -> Pointer {
        let pointer = Pointer::of(leaves);
        let only = match space {
            _ if self.builder.known(pointer.surface).is_some() => return pointer,
            Space::Private => surface::STACK,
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
        }
    }

    pub(super) fn compare_pointers(&mut self, test: Comparison, a: Pointer, b: Pointer) -> Value {
        let is_equality = matches!(test, Comparison::Eq | Comparison::Ne);
        if is_equality && (self.is_null_constant(a) || self.is_null_constant(b)) {
            let is_null = self.is_null(if self.is_null_constant(a) { b } else { a });
            return if test == Comparison::Eq { is_null } else { self.builder.not(is_null) };
        }
        if a.surface == b.surface {
            // Signed, for the loops that count down to just before their array.
            return self.builder.op(Op::Compare(test), Type::S32, &[a.offset, b.offset]);
        }
        let addresses = [a, b].map(|pointer| self.comparable_address(pointer));
        self.builder.op(Op::Compare(test), Type::U64, &addresses)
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

    /// A launch may pass a null buffer too.
    fn is_null(&mut self, pointer: Pointer) -> Value {
        let anywhere = self.builder.constant(1, self.pointer_width());
        let buffer = self.buffer_address(pointer.surface, anywhere);
        let has_no_buffer = self.builder.equals(buffer, 0);
        let has_null_offset = self.builder.equals(pointer.offset, NULL_OFFSET.into());
        self.builder.binary(Op::Or, has_null_offset, has_no_buffer)
    }

    /// Two arguments may be one buffer, so those go by their real addresses. The other surfaces
    /// are put far above them.
    fn comparable_address(&mut self, pointer: Pointer) -> Value {
        let far = [self.builder.dword(0), self.builder.not(pointer.surface)];
        let far = self.builder.op(Op::Concat, Type::U64, &far);
        let base = self.buffer_address(pointer.surface, far);
        let offset = self.builder.convert(pointer.offset, Type::S32, Type::S64);
        let address = self.builder.binary(Op::Add, base, offset);
        let is_null = self.builder.equals(pointer.offset, NULL_OFFSET.into());
        let zero = self.builder.constant(0, Width::Qword);
        self.builder.select(is_null, zero, address)
    }

    pub fn pointer_width(&self) -> Width {
        super::container(self.types.pointer_bytes * 8)
    }

    /// The bits that a 32-bit pointer has left below a tag for each surface, and one for null.
    fn offset_bits(&self) -> u32 {
        let arguments = self.builder.function.signature.arguments.iter();
        let bound = arguments.filter(|argument| {
            matches!(argument.kind, ArgumentKind::Global { .. } | ArgumentKind::Image { .. })
        });
        (bound.count() as u32 + 3).leading_zeros()
    }

    /// A pointer in memory or as an integer: one more than its surface, above its offset.
    pub fn encode(&mut self, pointer: Pointer) -> Value {
        self.expose(pointer.surface);
        let tag = self.builder.with_constant(Op::Add, pointer.surface, 1);
        let bits = if self.pointer_width() == Width::Qword {
            self.builder.op(Op::Concat, Type::U64, &[pointer.offset, tag])
        } else {
            // Local memory's tag is all ones, however few of its bits remain.
            let tag = self.builder.with_constant(Op::Shl, tag, self.offset_bits().into());
            self.builder.binary(Op::Add, tag, pointer.offset)
        };
        let is_null = self.is_null(pointer);
        let zero = self.builder.constant(0, self.pointer_width());
        self.builder.select(is_null, zero, bits)
    }

    pub fn decode(&mut self, bits: Value) -> Pointer {
        let offset_bits = self.offset_bits();
        let (builder, null) = (&mut self.builder, NULL_OFFSET);
        let (tag, offset) = if builder.function.width(bits) == Width::Qword {
            let [low, high] = [0, 1].map(|part| builder.op(Op::Extract(part), Type::U32, &[bits]));
            (high, low)
        } else {
            let tag = builder.with_constant(Op::Shr, bits, offset_bits.into());
            let is_local = builder.equals(tag, (u32::MAX >> offset_bits).into());
            let local = builder.dword(u32::from(surface::LOCAL) + 1);
            let offset = builder.with_constant(Op::And, bits, (1 << offset_bits) - 1);
            (builder.select(is_local, local, tag), offset)
        };
        let (is_null, null) = (builder.equals(bits, 0), builder.dword(null));
        let surface = builder.with_constant(Op::Sub, tag, 1);
        Pointer { surface, offset: builder.select(is_null, null, offset) }
    }
}
