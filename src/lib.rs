//! A compiler backend and a simulator for Intel Gen7 to Gen9 GPUs.
//!
//! [`compile`] turns Beignet's Gen IR, or the LLVM IR that clang makes of OpenCL C, into a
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

pub use api::{
    Kernel, Message, Options, Run, VERSION, assemble, compile, disassemble, kernels, open, zebin,
};
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub use cli::command_line;

// The hidden modules are public for this repository's tests and tools. They may change at any time.
#[doc(hidden)]
pub mod backend;
#[doc(hidden)]
pub mod driver;
#[doc(hidden)]
pub mod frontend;
#[doc(hidden)]
pub mod hardware;
#[doc(hidden)]
pub mod ir;
#[doc(hidden)]
pub mod middle;
#[doc(hidden)]
pub mod run;
#[doc(hidden)]
pub mod support;
#[doc(hidden)]
pub mod views;
#[cfg(all(target_arch = "wasm32", any(feature = "page", feature = "package")))]
#[doc(hidden)]
pub mod wasm;

mod api;
#[cfg(not(target_arch = "wasm32"))]
mod cli;
