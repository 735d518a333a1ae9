//! What the interpreter and the simulator share, so that they agree to the bit: the range of
//! work-items, memory and images.

mod contests;
mod geometry;
pub mod image;
mod memory;
pub mod printf;
mod variable;

pub use contests::{AccessKind, Claim, Contests};
pub use geometry::{Geometry, Group, lanes_of};
pub use memory::{Memory, Surface, load, store};
pub use variable::Variable;
