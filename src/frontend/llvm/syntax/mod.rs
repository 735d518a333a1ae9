//! LLVM's text to a tree. Whatever changes no meaning is skipped here, known or not.

mod body;
mod instruction;
mod lexer;
mod module;
mod operand;
mod parser;
mod tree;
mod types;

pub use module::parse;
pub use tree::{
    BlockIndex, Cast, Exit, Function, Instruction, LocalIndex, MemoryOrder, Module, Opcode,
    Operand, Operation, Parameter, Reading, Symbol, Term, Test, Update, Variable, WIDEST_ALIGN,
    plain,
};
pub use types::{POINTER_LEAVES, Shape, Space, TypeId, Types};
