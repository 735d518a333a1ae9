//! What can be worked out about a function without changing it.

pub mod alias;
pub(super) mod cfg;
mod dominators;
pub(super) mod frontier;
pub mod known_bits;
pub mod linear;
pub(super) mod loops;
pub mod provenance;
pub mod uniformity;
pub mod variation;
