//! The instruction set, from Gen7 to Xe-HPG.

mod bits;
mod codes;
mod compact;
mod decode;
mod encode;
mod explain;
mod field;
pub mod footprint;
mod inst;
pub mod latency;
pub mod message;
mod opcode;
mod operand;
mod role;
pub mod rules;
pub mod swsb;
mod ternary;
pub mod text;
mod unified;

pub use compact::{encode_compact, encode_compact_exactly};
pub use decode::{Decoded, decode, decode_program, length};
#[cfg(feature = "internals")]
pub use encode::reencode;
pub use encode::{Encoding, encode};
pub use explain::{Explained, explain, set_field};
pub use inst::{Cond, Control, Detail, Exec, Inst, PredMode, Predicate, Send, ThreadControl};
pub use opcode::{MathFn, Opcode, SyncFn};
pub use operand::{Arf, Flag, Grf, NO_MACRO_ACCUMULATOR, Operand, Place, Region, Type};
pub use role::Role;

/// Bytes in one general register.
pub const GRF_BYTES: usize = 32;
/// The bytes of a register and of half of one, for sums of offsets.
pub const REGISTER: u32 = GRF_BYTES as u32;
pub const OWORD: u32 = 16;
/// General registers in one thread.
pub const GRF_COUNT: usize = 128;
/// Bytes in a full-size instruction.
pub const FULL_BYTES: usize = 16;
/// Bytes in a compact instruction.
pub const COMPACT_BYTES: usize = 8;

/// Why an instruction or a message cannot be decoded or encoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub String);

pub type Result<T> = std::result::Result<T, Error>;

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
