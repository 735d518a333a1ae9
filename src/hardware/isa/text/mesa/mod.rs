//! Assembly in Mesa's syntax, as `INTEL_DEBUG` prints it, and in Beignet's, which is its ancestor.
//!
//! ```text
//! (+f0.1) add.sat(16) g4<1>F  g2<8,8,1>F   0x3fc00000F  { align1 1H };            Mesa
//! (+f0.1) add.sat(16) g4<1>:F g2<8,8,1>:F  1.5F         { align1 WE_normal 1H };  Beignet
//! ```
//!
//! Today's Mesa prints every bit that counts. Beignet and older Mesa do not, and the reader says
//! what they leave out.

mod filler;
mod message;
mod operand;
mod parse;
mod print;
mod send;
mod words;

pub(super) use filler::{Written, fill, is_like};
pub use parse::looks_like_instruction;
pub(super) use parse::statement;
pub(super) use print::tokens;
