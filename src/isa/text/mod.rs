//! Assembly text in the syntax of Intel's `iga64`.
//!
//! That syntax cannot write Align16 operands, so here a swizzle or the channel enables follow the
//! region (`r2.0<4>.xxyy:f`), and the options say `Align16`.

mod listing;
mod names;
mod number;
mod print;

pub use listing::{Labels, listing};
pub use print::{Token, print, tokens};
