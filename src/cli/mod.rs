//! The command line.

mod arguments;
mod code;
mod input;
mod job;
mod output;
mod run;
mod stats;
mod terminal;

use std::process::ExitCode;

use arguments::Command;
use terminal::Failure;

/// All that the program `genplay` does.
pub fn command_line() -> ExitCode {
    terminal::report_panics();
    let outcome = std::panic::catch_unwind(|| {
        let (command, arguments) = arguments::parse()?;
        let job = || job::Job::new(arguments.clone());
        match command {
            Command::Compile => code::compile(&job()?),
            Command::Run => run::run(job()?),
            Command::Disasm => code::disassemble(&job()?),
            Command::Asm => code::assemble(&job()?),
            Command::Link => code::link(&job()?),
            Command::Bisect => run::bisect(job()?),
            Command::Reduce => run::reduce(job()?),
            Command::Launch => run::launch(job()?),
            Command::Stats => stats::stats(&arguments),
        }
    });
    match outcome.unwrap_or(Err(Failure::Reported)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
