//! The IR, the Gen IR reader, the interpreter, and the tools that test the compiler.

mod dumps;
mod interpreter;
mod memory;
mod random;
mod reader;
mod reduce;
mod ssa;

use genplay::{
    frontend::{self, Content, Input},
    ir::{self, Function},
    run::{
        interpret,
        launch::{Expected, Launch},
    },
    support::options::Simd,
};

use crate::corpus::Case;

fn read(text: &str) -> Input {
    frontend::read(text).unwrap_or_else(|error| {
        panic!("{error}, at `{}`", &text[error.span.start as usize..error.span.end as usize])
    })
}

/// The last kernel, verified.
fn kernel(input: &Input) -> &Function {
    let Content::Kernels(kernels) = &input.content else { panic!("read as {:?}", input.language) };
    kernels.iter().for_each(|kernel| ir::verify(kernel).unwrap());
    kernels.last().unwrap()
}

/// Interprets a kernel on the launch of a corpus case.
fn gives_results(kernel: &Function, case: &Case, simd: Simd) -> Result<(), String> {
    let launch = Launch::from_json(&case.read("launch.json")).unwrap();
    let settings = interpret::Settings { simd, reversed: simd == Simd::X8, ..Default::default() };
    let outcome = interpret::run(kernel, &launch, settings).map_err(|error| error.0)?;
    if let Some(fault) = outcome.faults.first() {
        return Err(fault.message.clone());
    }
    let expected = Expected::from_json(&case.read("expected.json")).unwrap();
    expected.check(&outcome.buffers).map_err(|mismatch| mismatch.to_string())
}
