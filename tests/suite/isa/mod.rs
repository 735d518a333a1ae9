//! The instruction set: encodings, text, rules and pasted machine code.

mod encoding;
mod iga;
mod reference;
mod rules;
mod text;
