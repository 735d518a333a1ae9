//! What the views show, as plain data.
//!
//! A [`Reading`] of the input becomes a [`Compilation`], which answers questions about its code.
//! The command line uses the two directly. The page goes through a [`Session`], whose queries are
//! listed in `protocol` and whose answers are the types in [`data`].

mod align;
mod bug;
mod compare;
mod compilation;
pub mod data;
mod execution;
mod export;
mod fate;
mod form;
mod hover;
mod instruction;
mod layout;
mod listing;
mod matching;
mod names;
mod picture;
#[cfg(any(feature = "typescript", all(feature = "page", target_arch = "wasm32")))]
pub(crate) mod protocol;
mod reaching;
mod registers;
mod results;
mod rows;
mod schedule;
mod session;
pub mod share;
pub mod shrinking;
mod stepping;
mod transitive;
#[cfg(feature = "typescript")]
pub mod typescript;
mod verdict;
mod waits;

pub use compilation::{BINARY, Clock, Compilation, Scrutiny};
pub use session::Session;

/// The error is a sentence for the user.
pub type Result<T> = std::result::Result<T, String>;

/// Those of `count` rows from `start` that a list of `total` has.
fn window(start: u32, count: u32, total: usize) -> std::ops::Range<usize> {
    (start as usize).min(total)..(start.saturating_add(count) as usize).min(total)
}
