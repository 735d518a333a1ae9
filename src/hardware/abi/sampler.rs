//! The bits of a sampler, as OpenCL numbers them.

pub const NORMALISED: u32 = 1;
pub const ADDRESS_MODE: u32 = 14;
pub const EDGE: u32 = 2;
pub const BORDER: u32 = 4;
pub const REPEAT: u32 = 6;
pub const MIRROR: u32 = 8;
pub const NEAREST: u32 = 16;
pub const LINEAR: u32 = 32;

/// The bits above these say which argument a sampler stands for one value of, counting from 1.
const OWN_BITS: u32 = 8;

pub const TYPE_NAME: &str = "sampler_t";

pub fn is_valid(bits: u32) -> bool {
    let own = without_argument(bits);
    own < NEAREST | LINEAR && own & ADDRESS_MODE <= MIRROR && bits >> (2 * OWN_BITS) == 0
}

pub fn with_argument(bits: u32, argument: u16) -> u32 {
    bits | (u32::from(argument) + 1) << OWN_BITS
}

pub fn without_argument(bits: u32) -> u32 {
    bits % (1 << OWN_BITS)
}

pub fn argument(bits: u32) -> Option<u32> {
    (bits >> OWN_BITS).checked_sub(1)
}

/// What Intel's payload holds for a sampler with normalised coordinates.
pub const INTEL_NORMALISED: u32 = 8;
/// Each addressing mode, with its number in Intel's payload and its name in a zebin.
pub const INTEL_MODES: [(u32, u32, &str); 5] = [
    (0, 0, "none"),
    (BORDER, 1, "clamp_border"),
    (EDGE, 2, "clamp_edge"),
    (REPEAT, 3, "repeat"),
    (MIRROR, 4, "mirror"),
];
