//! The jobs that users ask for: reading, compiling, reducing and sharing.

pub mod bisect;
pub mod blame;
pub mod clang;
pub mod link;
pub mod outcome;
pub mod passes;
pub mod pipeline;
pub mod product;
pub mod profile;
pub mod reading;
pub mod reduce;
pub mod trial_launch;
