//! The native tests, in one binary so that they link once. `harness` says how to write one.

// This `#[test]` takes the place of the standard one in every module.
#[macro_use]
extern crate genplay_test_attribute;

mod backend;
mod cases;
mod corpus;
mod gen_ir;
mod harness;
mod isa;
mod layers;
mod llvm;
mod manual;
mod opt;
mod shell;
mod sim;

fn main() -> std::process::ExitCode {
    harness::run()
}
