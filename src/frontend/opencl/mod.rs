//! OpenCL, whatever the language that it arrives in.

mod extensions;

pub use extensions::{INTEL_DECLARATIONS, extensions};
