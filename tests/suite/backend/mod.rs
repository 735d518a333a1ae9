//! The backend, from the IR to simulated results.

mod against_igc;
mod checker;
mod corpus;
mod files;
mod fixes;
mod quality;

use genplay::{
    driver::pipeline::{self, Compiled},
    frontend,
    hardware::target::Target,
    run::{
        launch::{Expected, Launch},
        sim,
    },
    support::options::Options,
};

pub fn compile(text: &str, target: Target, options: &Options) -> Result<Compiled, String> {
    let function = frontend::kernels(text).map_err(|error| error.to_string())?.remove(0);
    pipeline::compile_checked(function, target, options, &mut |_, _| {})
        .map_err(|error| error.to_string())
}

/// Runs with no finding allowed.
pub fn run(
    compiled: &Compiled,
    launch: &Launch,
    expected: &Expected,
    order: Option<u64>,
) -> Result<sim::Outcome, String> {
    if let Some(swap) = compiled.swaps.first() {
        return Err(format!("{swap:?}"));
    }
    let outcome = sim::run(&compiled.image, launch, &sim::Settings { order, ..Default::default() })
        .map_err(|error| error.to_string())?;
    if let Some(finding) = outcome.findings.first() {
        return Err(finding.to_string());
    }
    expected.check(&outcome.buffers).map_err(|mismatch| mismatch.to_string())?;
    Ok(outcome)
}

pub fn compile_cramped(
    text: &str,
    target: Target,
    options: &Options,
    registers: u32,
) -> Result<Compiled, String> {
    let function = frontend::kernels(text).map_err(|error| error.to_string())?.remove(0);
    pipeline::compile_checked(function, target, &Options { registers, ..*options }, &mut |_, _| {})
        .map_err(|error| error.to_string())
}
