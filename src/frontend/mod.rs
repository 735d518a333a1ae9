//! The readers of everything that people paste.

pub mod llvm;
pub mod machine_code;
