//! The passes from IR to IR.

mod corpus;
mod files;
mod operations;
mod random;

use genplay::{
    driver::pipeline,
    hardware::target::Target,
    ir::{self, Function},
    middle::lower,
    run::{
        interpret,
        launch::{Buffer, Launch},
    },
    support::options::Options,
};

/// Runs the passes, with the verifier after each.
fn optimised(kernel: &Function, target: Target, options: &Options) -> Function {
    let mut function = kernel.clone();
    let name = &kernel.signature.name;
    let mut verify = |pass: &str, function: &Function| {
        ir::verify(function).unwrap_or_else(|error| panic!("{name} after {pass}: {error}"));
    };
    pipeline::optimise_and_lower(&mut function, target, options, &mut verify)
        .unwrap_or_else(|error| panic!("{name} on {target}: {error}"));
    verify("all", &function);
    lower::check(&function, target).unwrap();
    function
}

fn interpreted(kernel: &Function, launch: &Launch) -> Result<Vec<Buffer>, String> {
    let outcome = interpret::run(kernel, launch, Default::default()).map_err(|error| error.0)?;
    outcome.faults.first().map_or(Ok(outcome.buffers), |fault| Err(fault.message.clone()))
}

/// `ROUNDS=100` tries a hundred times as many random cases.
fn scaled(count: usize) -> usize {
    count * std::env::var("ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}
