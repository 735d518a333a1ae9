//! The operands of three-source instructions, in both directions.

pub mod align1;
pub mod align16;

pub use align16::{CONTIGUOUS, can_widen};
