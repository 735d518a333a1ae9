//! How a kernel is dispatched, and the containers that say so.

mod interface;
mod kernel_image;
pub mod printf;
pub mod sampler;
pub mod surface;

pub use interface::{ConstantData, Interface, Parameter, ParameterKind};
pub use kernel_image::{ImageBinding, KernelImage, PayloadEntry, What};
