//! From structured IR to bytes.

pub mod emit;
pub mod mir;
pub mod regalloc;
pub mod sched;
pub mod select;
pub mod width;
