//! List scheduling, a block at a time.
//!
//! One dependency graph and one list scheduler serve twice. Before allocation the aim is to fit the
//! register file, since a spill costs more than any stall; a block that fits is left as it is. After
//! allocation, which deals registers out in turn so as to leave freedom, the aim is to hide latency.

mod check;
mod graph;
mod latency;
mod list;
mod pressure;
mod timeline;

pub use check::{Swap, check_order};
pub use graph::{Cause, Dependence, Edge, Graph, Precision};
pub use latency::schedule_for_latency;
pub use pressure::reduce_pressure;
pub use timeline::{Slot, Timeline};
