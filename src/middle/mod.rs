//! The passes from IR to IR.

pub mod lower;
pub mod opt;
pub mod rewrite;
pub mod structurize;
