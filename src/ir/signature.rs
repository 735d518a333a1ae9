//! What a kernel takes from its launch, and the memory that it needs.

use crate::{
    hardware::abi::{ConstantData, Interface, Parameter, ParameterKind},
    support::options::Simd,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentKind {
    /// Its value is the buffer's address.
    Global {
        bti: u8,
    },
    /// Its value is an offset into the constant surface.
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
}

/// Bytes of the constant surface.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constant {
    pub name: String,
    pub offset: u32,
    pub data: Vec<u8>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    pub name: String,
    pub arguments: Vec<Argument>,
    /// The width that the kernel must run at.
    pub simd: Option<Simd>,
    pub slm_bytes: u32,
    pub stack_bytes: u32,
    pub constants: Vec<Constant>,
    /// Each sampler's bits, as in a kernel image.
    pub samplers: Vec<u32>,
}

impl From<&Signature> for Interface {
    fn from(signature: &Signature) -> Self {
        let constant = |Constant { name, offset, data }| ConstantData { name, offset, data };
        Self {
            kernel: signature.name.clone(),
            parameters: signature.arguments.iter().map(Parameter::from).collect(),
            constants: signature.constants.iter().cloned().map(constant).collect(),
            slm_bytes: signature.slm_bytes,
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
        Self { name: argument.name.clone(), kind, size, align: argument.align, bti }
    }
}
