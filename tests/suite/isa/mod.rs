//! The instruction set: encodings, text, rules and pasted machine code.

mod encoding;
mod explain;
mod iga;
mod pasted;
mod reference;
mod rules;
mod text;
