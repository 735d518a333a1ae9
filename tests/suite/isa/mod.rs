//! The instruction set: encodings, text, rules and pasted machine code.

mod encoding;
mod iga;
mod reference;
mod text;
