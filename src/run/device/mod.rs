//! What the interpreter and the simulator share, so that they agree to the bit: the range of
//! work-items, memory and images.

mod geometry;
pub mod image;
mod memory;
pub mod printf;

pub use geometry::{Geometry, Group, lanes_of};
pub use memory::{Memory, Surface, load, store};
