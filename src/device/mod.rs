//! What the interpreter and the simulator share, so that they agree to the bit: the range of
//! work-items, memory, images and real arithmetic.

mod geometry;
pub mod image;
mod memory;
mod real;

pub use geometry::{Geometry, Group, lanes_of};
pub use memory::{Memory, Surface, load, store};
pub use real::Real;
