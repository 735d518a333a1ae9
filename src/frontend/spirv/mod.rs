//! The reader of SPIR-V for OpenCL.
//!
//! A binary is first printed as `spirv-dis` text, so that lines, links and edits work as for any IR.
//! `text` splits that into instructions and indexes them. `link` then makes an `opencl::Module` of
//! one kernel and all that it reaches, with `operation` and `library` for the instructions.

mod atomic;
mod binary;
mod build;
mod entry;
mod fold;
mod grammar;
mod group;
mod image;
mod library;
mod link;
mod literal;
mod operand;
mod operation;
mod text;
mod types;

pub use binary::{is_binary, print};
pub use text::{File, recognises, specialise};
