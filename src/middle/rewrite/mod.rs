//! What every pass rewrites the IR with: the builder, its peephole rules, and the cleaning after it.

mod builder;
pub mod bytes;
pub mod dead_code;
pub mod duplicate;
pub mod edges;
pub mod lockstep;
pub mod params;
mod rules;
pub mod shorthand;
mod simplify_cfg;
mod unit;

pub use self::{builder::Builder, unit::Unit};
