//! From structured IR to bytes. `driver::passes` says in which order the passes run, and why.

pub mod emit;
pub mod mir;
pub mod regalloc;
pub mod sched;
pub mod select;
pub mod width;

mod guard_sends;
mod legalize;
mod split_runs;
mod sweep;
mod unit;

pub use unit::Unit;
