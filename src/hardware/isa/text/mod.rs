//! Assembly text in the syntax of Intel's `iga64`.
//!
//! That syntax cannot write Align16 operands, so here a swizzle or the channel enables follow the
//! region (`r2.0<4>.xxyy:f`), and the options say `Align16`.

mod assemble;
mod listing;
mod names;
mod number;
mod operand;
mod parse;
mod print;
mod scanner;

#[cfg(feature = "internals")]
pub use assemble::assemble;
pub use assemble::{Spans, assemble_over, assemble_with_spans, looks_like_instruction};
pub use listing::{Annotation, Labels, listing, listing_with};
pub(super) use names::{channel_enables, swizzle};
pub use print::{print, tokens};
pub(crate) use scanner::is_word;
