//! The facts about the GPUs: the targets, their instructions, and how a kernel is dispatched.

pub mod abi;
pub mod isa;
pub mod target;
