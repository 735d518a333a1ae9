//! A compiler backend for Intel Gen7 to Gen9 GPUs.

// The hidden modules are public for this repository's tests and tools. They may change at any time.
#[doc(hidden)]
pub mod device;
#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod flow;
#[doc(hidden)]
pub mod frontend;
#[doc(hidden)]
pub mod ir;
#[doc(hidden)]
pub mod isa;
#[doc(hidden)]
pub mod launch;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod link;
#[doc(hidden)]
pub mod lower;
#[doc(hidden)]
pub mod machine;
#[doc(hidden)]
pub mod opt;
#[doc(hidden)]
pub mod options;
#[doc(hidden)]
pub mod pipeline;
#[doc(hidden)]
pub mod random;
#[doc(hidden)]
pub mod reduce;
#[doc(hidden)]
pub mod regalloc;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod sched;
#[doc(hidden)]
pub mod select;
#[doc(hidden)]
pub mod sim;
#[doc(hidden)]
pub mod target;

mod table;
