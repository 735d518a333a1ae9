//! What a kernel takes from its launch, and the memory that it needs.

use crate::options::Simd;

/// Binding table indices with a fixed meaning.
pub mod surface {
    pub const CONSTANT: u8 = 0;
    pub const STACK: u8 = 1;
    /// Global pointers and images are numbered from here, in argument order.
    pub const FIRST_ARGUMENT: u8 = 2;
    pub const LOCAL: u8 = 254;
    /// No surface: the address is a qword, and absolute.
    pub const ABSOLUTE: u8 = 255;
}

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
