//! The optimisations. `driver::passes` says in which order they run, and why.

pub mod access_vectorizer;
pub mod booleans;
pub mod constant_tables;
pub mod if_conversion;
pub mod jump_threading;
pub mod licm;
pub mod load_advancing;
pub mod load_forwarding;
pub mod loop_rotation;
pub mod loop_updates;
pub mod messages;
pub mod narrow;
pub mod reassociate;
pub mod rebase;
pub mod relocate;
pub mod sroa;
pub mod strength_reduction;
pub mod tail_merging;
pub mod unroll;

use super::rewrite::Unit;

/// The builder alone.
pub fn simplify(unit: &mut Unit) -> bool {
    unit.simplify();
    true
}
