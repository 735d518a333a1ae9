//! The front end for OpenCL kernels, whatever the language that they arrive in.
//!
//! A reader turns its language into a [`Module`]: one kernel, with all that it reaches. `translate`
//! makes one scalar function of that, with every call inlined.
//!
//! | Part | Its job |
//! | --- | --- |
//! | `module`, `types`, `typing` | What a reader makes, and the rules that it must keep |
//! | `translate` | Walks the functions: blocks, calls, operands, arguments and global variables |
//! | `memory` | Pointers, accesses, and private variables that live in registers |
//! | `integer`, `float` | Arithmetic that the IR has no single operation for |
//! | `builtins`, `library` | OpenCL's functions, in Rust and in the library's own notation |
//! | `builder` | Appends instructions, and bounds the work |

mod builder;
mod builtins;
mod extensions;
mod float;
mod integer;
mod library;
mod memory;
pub(super) mod module;
mod translate;
pub(super) mod types;
mod typing;

pub(super) use builtins::no_body;
pub use extensions::{INTEL_DECLARATIONS, extensions};
pub(super) use library::has_builtin;
pub(super) use module::Module;
pub(super) use translate::translate;
