//! Assembly text in the syntax of Intel's `iga64`. `mesa` has the other syntax.
//!
//! That syntax cannot write Align16 operands, so here a swizzle or the channel enables follow the
//! region (`r2.0<4>.xxyy:f`), and the options say `Align16`.

mod assemble;
mod listing;
pub mod mesa;
mod names;
mod number;
mod operand;
mod parse;
mod print;
mod scanner;
mod truth_table;
mod unknown;
mod waits;

#[cfg(feature = "internals")]
pub use assemble::assemble;
pub use assemble::{Assembled, Margins, assemble_listing, assemble_over, looks_like_instruction};
pub use listing::{Annotation, Labels, Style, Syntax, listing, listing_with};
pub(super) use names::{arf_name, channel_enables, swizzle};
pub use print::{Token, print, tokens};
pub(crate) use scanner::is_word;
pub use unknown::{Part, Unknown};
