//! A compiler backend and a simulator for Intel GPUs, from Gen7 to Arc.
//!
//! [`compile`] turns OpenCL C, SPIR-V, LLVM IR or Beignet's Gen IR into a
//! [`Kernel`], whose machine code can be shown, saved and run in the simulator.
//!
//! ```
//! let source = "
//!     .decl_function triple
//!     .decl.dword %0 local_id_0
//!     .decl.dword %41
//!     decl_input.global %41 out
//!     LOADI.uint32 %42 3
//!     LOADI.uint32 %43 4
//!     MUL.int32 %44 %0 %42
//!     MUL.int32 %45 %0 %43
//!     STORE.int32.global.aligned %45 {%44} bti:2
//!     RET
//!     .end_function";
//! let kernel = genplay::compile(source, &genplay::Options::new("skl")?)?;
//! println!("{}", kernel.assembly());
//!
//! let run = kernel.run(r#"{
//!     "global": [2], "local": [2],
//!     "args": [{"name": "out", "buffer": "ffffffffffffffff"}]
//! }"#)?;
//! assert_eq!(run.buffer("out"), Some(&[0, 0, 0, 0, 3, 0, 0, 0][..]));
//! # Ok::<(), genplay::Message>(())
//! ```

// Much of the crate serves only the command line, so the lint for dead code runs natively.
#![cfg_attr(target_arch = "wasm32", allow(dead_code, unused_imports))]

pub use api::{
    Kernel, Message, Options, Run, VERSION, assemble, compile, disassemble, kernels, open, zebin,
};
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub use cli::command_line;
// The page's queries count as used, so that the lint for dead code sees what they need.
#[doc(hidden)]
pub use views::Session;

// The layers are public only for this repository's tests and tools.
#[cfg(feature = "internals")]
pub mod backend;
#[cfg(not(feature = "internals"))]
mod backend;
#[cfg(feature = "internals")]
pub mod driver;
#[cfg(not(feature = "internals"))]
mod driver;
#[cfg(feature = "internals")]
pub mod frontend;
#[cfg(not(feature = "internals"))]
mod frontend;
#[cfg(feature = "internals")]
pub mod hardware;
#[cfg(not(feature = "internals"))]
mod hardware;
#[cfg(feature = "internals")]
pub mod ir;
#[cfg(not(feature = "internals"))]
mod ir;
#[cfg(feature = "internals")]
pub mod middle;
#[cfg(not(feature = "internals"))]
mod middle;
#[cfg(feature = "internals")]
pub mod run;
#[cfg(not(feature = "internals"))]
mod run;
#[cfg(feature = "internals")]
pub mod support;
#[cfg(not(feature = "internals"))]
mod support;
#[cfg(feature = "internals")]
pub mod views;
#[cfg(not(feature = "internals"))]
mod views;
#[cfg(all(target_arch = "wasm32", any(feature = "page", feature = "package")))]
#[doc(hidden)]
pub mod wasm;

mod api;
#[cfg(not(target_arch = "wasm32"))]
mod cli;
