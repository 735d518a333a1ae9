//! What the views show, as plain data.

pub mod data;
#[cfg(feature = "typescript")]
mod protocol;
#[cfg(feature = "typescript")]
pub mod typescript;
