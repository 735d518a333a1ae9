//! The IR as text, both ways. `docs/ir.md` describes it.

mod header;
mod lexer;
mod print;
mod read;
mod words;

pub use self::{
    print::Line,
    read::{read, recognises},
};
