//! The instruction set: encodings, text, rules and pasted machine code.

mod compiled;
mod encoding;
mod explain;
mod footprint;
mod iga;
mod mesa;
mod message;
mod pasted;
mod properties;
mod reference;
mod rules;
mod text;
