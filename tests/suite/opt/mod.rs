//! The passes from IR to IR.

mod corpus;
mod files;
mod operations;
mod random;
mod text;

use genplay::{
    driver::{passes, pipeline},
    hardware::target::Target,
    ir::Function,
    middle::rewrite::Unit,
    run::{
        interpret,
        launch::{Buffer, Launch},
    },
    support::options::Options,
};

/// Runs the passes from IR to IR, with the verifiers after each.
fn optimised(kernel: &Function, target: Target, options: &Options) -> Function {
    let mut function = kernel.clone();
    pipeline::run_passes(
        &mut Unit::new(&mut function, target, options),
        passes::IR,
        &mut |_, _| {},
    )
    .unwrap_or_else(|error| panic!("{} on {target}: {error}", kernel.signature.name));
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
