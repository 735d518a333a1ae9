//! The command line.

mod arguments;
mod code;
mod input;
mod job;
mod output;
mod run;
mod terminal;

use std::process::ExitCode;

use terminal::Failure;

/// All that the program `genplay` does.
pub fn command_line() -> ExitCode {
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
            arguments::Command::Bisect => run::bisect(&job),
            arguments::Command::Reduce => run::reduce(&job),
        }
    });
    match outcome.unwrap_or(Err(Failure::Reported)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
