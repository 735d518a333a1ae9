//! The Gen7 to Gen9 instruction set.

pub mod footprint;
mod inst;
pub mod latency;
mod opcode;
mod operand;

pub use inst::{Cond, Control, Detail, Exec, Inst, PredMode, Predicate, Send, ThreadControl};
pub use opcode::{MathFn, Opcode};
pub use operand::{Arf, Flag, Grf, Operand, Place, Region, Type};

/// Bytes in one general register.
pub const GRF_BYTES: usize = 32;
/// General registers in one thread.
pub const GRF_COUNT: usize = 128;
