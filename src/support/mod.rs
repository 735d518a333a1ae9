//! What every layer needs, and that knows nothing of GPUs.

pub mod diagnostic;
pub mod escape;
pub mod index;
pub mod json;
pub mod limits;
pub mod options;
pub mod real;
pub mod sort;
pub mod table;
pub mod text;
