//! Types, with their layout on the SPIR targets.
//!
//! A value is translated to a list of IR values, its leaves: one for each lane or field, one for
//! each 64 bits of a wide integer, and three for a pointer.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::{
    ir::{Type, Width},
    support::index::index_type,
};

pub const POINTER_LEAVES: usize = 3;

index_type! { pub struct TypeId; }

/// What a pointer points into. OpenCL's opaque objects count as pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressSpace {
    Private,
    Global,
    Constant,
    Local,
    Generic,
    Image,
    Sampler,
    /// An event, a pipe or a queue.
    Handle,
}

/// Types of one shape are one type, so a pointer forgets what it points to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// `void`, and all else that has no size.
    Void,
    Integer(u32),
    Float(Type),
    Pointer(AddressSpace),
    Vector(u32, TypeId),
    Array(u32, TypeId),
    Structure {
        fields: Vec<TypeId>,
        packed: bool,
    },
}

/// The counts saturate, and a limit refuses them where they are used.
#[derive(Debug)]
pub struct Layout {
    pub shape: Shape,
    /// With the padding at its end.
    pub size: u32,
    pub align: u32,
    /// How many IR values hold it. A number has one for each 64 bits.
    pub leaves: u32,
    pub depth: u32,
    /// Whether it holds a vector whose lanes are not whole bytes, words, dwords or qwords.
    pub has_packed_lanes: bool,
    /// The first byte and the first leaf of each field.
    starts: Vec<(u32, u32)>,
}

impl Layout {
    /// A bound on the steps of a walk over its members.
    pub fn steps(&self) -> usize {
        self.leaves.max(1) as usize * self.depth.max(1) as usize
    }
}

/// The narrowest width that holds so many bits.
pub fn container(bits: u32) -> Width {
    Width::ALL.iter().copied().find(|width| width.bits() >= bits).unwrap_or(Width::Qword)
}

/// The bits in each leaf of an integer.
pub fn limb_bits(bits: u32) -> impl Iterator<Item = u32> {
    (0..bits).step_by(64).map(move |low| (bits - low).min(64))
}

/// A field or an element.
#[derive(Clone, Copy)]
pub struct Member {
    pub ty: TypeId,
    pub offset: u32,
    pub first_leaf: u32,
}

pub struct Types {
    pub pointer_width: Width,
    layouts: IndexVec<TypeId, Layout>,
    ids: FxHashMap<Shape, TypeId>,
}

impl std::ops::Index<TypeId> for Types {
    type Output = Layout;

    fn index(&self, ty: TypeId) -> &Layout {
        &self.layouts[ty]
    }
}

impl Types {
    pub const VOID: TypeId = TypeId::from_raw_unchecked(0);
    pub const BOOL: TypeId = TypeId::from_raw_unchecked(1);

    pub fn new(pointer_width: Width) -> Self {
        let mut types = Self { pointer_width, layouts: IndexVec::new(), ids: FxHashMap::default() };
        types.intern(Shape::Void);
        types.intern(Shape::Integer(1));
        types
    }

    pub fn intern(&mut self, shape: Shape) -> TypeId {
        if let Some(&ty) = self.ids.get(&shape) {
            return ty;
        }
        let ty = self.layouts.push(self.lay_out(shape.clone()));
        self.ids.insert(shape, ty);
        ty
    }

    fn lay_out(&self, shape: Shape) -> Layout {
        let padded = |size: u32, align| size.checked_next_multiple_of(align).unwrap_or(u32::MAX);
        let mut starts = Vec::new();
        let (size, align, leaves, depth) = match shape {
            Shape::Void => (0, 1, 0, 0),
            Shape::Integer(bits) => {
                let bytes = bits.div_ceil(8);
                (bytes, bytes.next_power_of_two().min(8), bits.div_ceil(64), 0)
            }
            Shape::Float(ty) => (ty.width().bytes(), ty.width().bytes(), 1, 0),
            Shape::Pointer(_) => {
                let bytes = self.pointer_width.bytes();
                (bytes, bytes, POINTER_LEAVES as u32, 0)
            }
            Shape::Vector(count, element) | Shape::Array(count, element) => {
                let Layout { size, align, leaves, depth, .. } = self[element];
                let size = size.saturating_mul(count);
                let is_vector = matches!(shape, Shape::Vector(..));
                let align = if is_vector { size.next_power_of_two() } else { align };
                (size, align, leaves.saturating_mul(count), depth + 1)
            }
            Shape::Structure { ref fields, packed } => {
                fields.iter().fold((0, 1, 0u32, 1), |(size, align, leaves, depth), &field| {
                    let field = &self[field];
                    let field_align = if packed { 1 } else { field.align };
                    let start = padded(size, field_align);
                    starts.push((start, leaves));
                    (
                        start.saturating_add(field.size),
                        field_align.max(align),
                        leaves.saturating_add(field.leaves),
                        (field.depth + 1).max(depth),
                    )
                })
            }
        };
        let has_packed_lanes = match &shape {
            Shape::Vector(_, lane) => !matches!(self.lane_bits(*lane), 0 | 8 | 16 | 32 | 64),
            Shape::Array(_, element) => self[*element].has_packed_lanes,
            Shape::Structure { fields, .. } => fields.iter().any(|&it| self[it].has_packed_lanes),
            _ => false,
        };
        Layout { shape, size: padded(size, align), align, leaves, depth, has_packed_lanes, starts }
    }

    /// The number and the type of a vector's elements. Anything else is its own only lane.
    pub fn lanes(&self, ty: TypeId) -> (usize, TypeId) {
        match self[ty].shape {
            Shape::Vector(count, element) => (count as usize, element),
            _ => (1, ty),
        }
    }

    pub fn lane_shape(&self, ty: TypeId) -> &Shape {
        &self[self.lanes(ty).1].shape
    }

    pub fn is_vector(&self, ty: TypeId) -> bool {
        matches!(self[ty].shape, Shape::Vector(..))
    }

    /// The bits in each lane of a number, and 0 for anything else.
    pub fn lane_bits(&self, ty: TypeId) -> u32 {
        match *self.lane_shape(ty) {
            Shape::Integer(bits) => bits,
            Shape::Float(ty) => ty.width().bits(),
            _ => 0,
        }
    }

    /// The type of a number's lanes, if the IR has it.
    pub fn lane_type(&self, ty: TypeId, signed: bool) -> Option<Type> {
        match *self.lane_shape(ty) {
            Shape::Float(ty) => Some(ty),
            Shape::Integer(bits) => Width::of_bits(bits).map(|width| width.integer(signed)),
            _ => None,
        }
    }

    /// The bytes between the elements of each dimension of an array, outermost first.
    pub fn strides(&self, ty: TypeId) -> Vec<u32> {
        let element = |ty: &TypeId| {
            if let Shape::Array(_, element) = self[*ty].shape { Some(element) } else { None }
        };
        std::iter::successors(element(&ty), element).map(|ty| self[ty].size.max(1)).collect()
    }

    pub fn space(&self, ty: TypeId) -> Option<AddressSpace> {
        match self[ty].shape {
            Shape::Pointer(space) => Some(space),
            _ => None,
        }
    }

    pub fn member(&self, ty: TypeId, index: u32) -> Option<Member> {
        match self[ty].shape {
            Shape::Vector(count, ty) | Shape::Array(count, ty) if index < count => Some(Member {
                ty,
                offset: self[ty].size.saturating_mul(index),
                first_leaf: self[ty].leaves.saturating_mul(index),
            }),
            Shape::Structure { ref fields, .. } => {
                let &(offset, first_leaf) = self[ty].starts.get(index as usize)?;
                Some(Member { ty: fields[index as usize], offset, first_leaf })
            }
            _ => None,
        }
    }

    /// The numbers and pointers in a type, each with its offset.
    pub fn scalars(&self, ty: TypeId) -> Vec<(u32, TypeId)> {
        let mut scalars = Vec::new();
        self.gather_scalars(ty, 0, &mut scalars);
        scalars
    }

    fn gather_scalars(&self, ty: TypeId, offset: u32, scalars: &mut Vec<(u32, TypeId)>) {
        match self[ty] {
            Layout { leaves: 0, .. } => {}
            Layout { depth: 0, .. } => scalars.push((offset, ty)),
            Layout { leaves, .. } => {
                let mut leaf = 0;
                while leaf < leaves
                    && let Some(member) = self.member_with_leaf(ty, leaf)
                {
                    self.gather_scalars(member.ty, offset.saturating_add(member.offset), scalars);
                    leaf += self[member.ty].leaves;
                }
            }
        }
    }

    /// Passes over empty fields, of which there may be any number.
    fn member_with_leaf(&self, ty: TypeId, leaf: u32) -> Option<Member> {
        let index = match self[ty].shape {
            Shape::Vector(_, element) | Shape::Array(_, element) => leaf / self[element].leaves,
            _ => self[ty].starts.partition_point(|start| start.1 <= leaf) as u32 - 1,
        };
        self.member(ty, index)
    }

    /// The bits in each leaf of a type.
    pub fn leaf_bits(&self, ty: TypeId) -> smallvec::SmallVec<[u32; 4]> {
        let mut leaves = smallvec::SmallVec::new();
        for (_, scalar) in self.scalars(ty) {
            match self.lane_bits(scalar) {
                0 => leaves.extend([32, 32, self.pointer_width.bits()]),
                bits => leaves.extend(limb_bits(bits)),
            }
        }
        leaves
    }
}
