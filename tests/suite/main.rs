//! The native tests, in one binary so that they link once.

mod backend;
mod corpus;
mod gen_ir;
mod isa;
mod llvm;
mod opt;
mod shell;
mod sim;
