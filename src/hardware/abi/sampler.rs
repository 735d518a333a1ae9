//! The bits of a sampler, as OpenCL numbers them.

pub const NORMALISED: u32 = 1;
pub const ADDRESS_MODE: u32 = 14;
pub const EDGE: u32 = 2;
pub const BORDER: u32 = 4;
pub const REPEAT: u32 = 6;
pub const MIRROR: u32 = 8;
pub const NEAREST: u32 = 16;
pub const LINEAR: u32 = 32;

pub fn is_valid(bits: u32) -> bool {
    bits < NEAREST | LINEAR && bits & ADDRESS_MODE <= MIRROR
}
