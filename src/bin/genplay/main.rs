//! The command line.

// Cargo builds this for the wasm tests too, where there is no terminal.
#![cfg_attr(target_arch = "wasm32", no_main)]
#![cfg(not(target_arch = "wasm32"))]

mod arguments;
mod code;
mod job;
mod run;
mod terminal;

use std::process::ExitCode;

use terminal::Failure;

fn main() -> ExitCode {
    terminal::report_panics();
    let outcome = std::panic::catch_unwind(|| {
        let (command, arguments) = arguments::parse()?;
        let job = job::Job::new(arguments)?;
        match command {
            arguments::Command::Compile => code::compile(&job),
            arguments::Command::Run => run::run(&job),
            arguments::Command::Disasm => code::disassemble(&job),
            arguments::Command::Asm => code::assemble(&job),
            arguments::Command::Link => code::link(&job),
            arguments::Command::Reduce => run::reduce(&job),
        }
    });
    match outcome.unwrap_or(Err(Failure::Reported)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
