//! What a kernel takes from its launch, and the memory that it needs.

use super::Space;
use crate::{
    hardware::abi::{ConstantData, Interface, Parameter, ParameterKind},
    support::{options::Simd, real::Real, sort},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentKind {
    /// Its value is the buffer's address.
    Global {
        bti: u8,
    },
    /// Its value is an offset into constant memory.
    Constant,
    /// Its value is an offset into local memory.
    Local,
    /// A scalar, a vector or a structure of this many bytes.
    Value {
        bytes: u32,
    },
    Image {
        bti: u8,
    },
}

impl ArgumentKind {
    /// The surface that it is bound at.
    pub fn bti(self) -> Option<u8> {
        match self {
            Self::Global { bti } | Self::Image { bti } => Some(bti),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    pub name: String,
    pub kind: ArgumentKind,
    /// Of the value, or of what a pointer points to.
    pub align: u32,
    /// Its type in OpenCL C, or empty where the input does not give that.
    pub type_name: String,
}

/// The largest piece of constant data that `ReadConstant` reads.
pub const MAX_TABLE_BYTES: usize = 64;

/// Bytes of constant memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constant {
    pub name: String,
    pub offset: u32,
    pub data: Vec<u8>,
}

/// A variable in private, local or constant memory. Those whose lives are apart may share their bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object {
    pub name: String,
    pub space: Space,
    /// From the start of its memory, or of the item's stack. The `layout` pass may lower it.
    pub offset: u32,
    pub bytes: u32,
    pub align: u32,
    /// The bytes between the elements of each dimension of an array, outermost first.
    pub strides: Vec<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    pub name: String,
    pub arguments: Vec<Argument>,
    /// The width that the kernel must run at.
    pub simd: Option<Simd>,
    /// The local size that every launch must have.
    pub group_size: Option<[u32; 3]>,
    /// Whether `f32` arithmetic keeps denormals. Halves and doubles always do.
    pub keeps_denormals: bool,
    /// Even if arithmetic does not, `neg` and `abs` of an `f32` change nothing but its sign.
    pub has_exact_signs: bool,
    /// Every absolute address lies in a buffer argument, so a target without them can look it up.
    pub stays_in_buffers: bool,
    /// The fixed local memory and each item's stack, with the objects in them.
    pub slm_bytes: u32,
    pub stack_bytes: u32,
    pub objects: Vec<Object>,
    /// The code holds the objects' offsets as numbers, so none may move.
    pub is_laid_out: bool,
    pub constants: Vec<Constant>,
    /// Each sampler's bits, as in a kernel image.
    pub samplers: Vec<u32>,
}

impl Signature {
    /// How the kernel computes with `f32`.
    pub fn floats(&self) -> Real {
        if self.keeps_denormals { Real::F32WithDenormals } else { Real::F32 }
    }

    /// Where constant data overlaps, gives all of it the bytes of the last, so that no reader has to
    /// choose. Gives the index of one that overlaps another.
    pub fn resolve_overlaps(&mut self) -> Option<usize> {
        let range = |it: &Constant| it.offset as usize..it.offset as usize + it.data.len();
        let mut ranges: Vec<_> = self.constants.iter().map(range).enumerate().collect();
        sort::by_key(&mut ranges, |(_, range)| range.start);
        let pair = ranges.windows(2).find(|pair| pair[1].1.start < pair[0].1.end)?;
        let mut memory = vec![0; ranges.iter().map(|it| it.1.end).max()?];
        self.constants.iter().for_each(|it| memory[range(it)].copy_from_slice(&it.data));
        self.constants.iter_mut().for_each(|it| it.data = memory[range(it)].to_vec());
        Some(pair[0].0.max(pair[1].0))
    }

    /// The index of the buffer or image with this binding.
    pub fn bound_at(&self, binding: u8) -> Option<usize> {
        self.arguments.iter().position(|argument| argument.kind.bti() == Some(binding))
    }
}

impl From<&Signature> for Interface {
    fn from(signature: &Signature) -> Self {
        let constant = |Constant { name, offset, data }| ConstantData { name, offset, data };
        Self {
            kernel: signature.name.clone(),
            parameters: signature.arguments.iter().map(Parameter::from).collect(),
            constants: signature.constants.iter().cloned().map(constant).collect(),
            slm_bytes: signature.slm_bytes,
            group_size: signature.group_size,
            ..Self::default()
        }
    }
}

impl From<&Argument> for Parameter {
    fn from(argument: &Argument) -> Self {
        let (kind, size, bti) = match argument.kind {
            ArgumentKind::Global { bti } => (ParameterKind::Global, 8, Some(bti)),
            ArgumentKind::Constant => (ParameterKind::Constant, 8, None),
            ArgumentKind::Local => (ParameterKind::Local, 0, None),
            ArgumentKind::Value { bytes } => (ParameterKind::Value, bytes, None),
            ArgumentKind::Image { bti } => (ParameterKind::Image, 8, Some(bti)),
        };
        let Argument { name, align, type_name, .. } = argument.clone();
        Self { name, kind, size, align, bti, type_name, sampler: None }
    }
}
