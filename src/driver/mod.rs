//! The jobs that users ask for: reading, compiling, reducing and sharing.

pub mod link;
pub mod passes;
pub mod pipeline;
pub mod reading;
pub mod reduce;
