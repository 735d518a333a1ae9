//! Messages, output and exit codes. Users' text is escaped here, on its way out.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use unicode_width::UnicodeWidthStr;

use crate::support::{diagnostic::Diagnostic, escape, text::Text};

/// Characters of a long source line that are shown on each side of the place.
const REACH: usize = 80;

pub enum Failure {
    Usage(String),
    Refused(String),
    /// The reason has been printed.
    Reported,
    /// By Ctrl-C.
    Interrupted,
}

pub type Result<T> = std::result::Result<T, Failure>;

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Refused(message)
    }
}

impl Failure {
    pub fn report(self) -> ExitCode {
        match &self {
            Self::Usage(message) => say_lines(message),
            Self::Refused(message) => say("error", message),
            Self::Reported | Self::Interrupted => {}
        }
        ExitCode::from(match self {
            Self::Refused(_) | Self::Reported => 1,
            Self::Usage(_) => 2,
            Self::Interrupted => 130,
        })
    }
}

pub fn usage(message: &str) -> Failure {
    Failure::Usage(format!("error: {}", escape::line(message)))
}

/// A closed standard error is no reason to stop.
pub fn say_lines(text: &str) {
    let _ = io::stderr().write_all(escape::lines(text).as_bytes());
}

pub fn say(level: &str, message: &str) {
    say_lines(&format!("{level}: {}", escape::line(message)));
}

/// Ends early if the reader leaves.
pub fn trace(mut steps: crate::run::sim::Trace) {
    let mut out = io::BufWriter::new(io::stderr());
    let _ = steps.try_for_each(|step| writeln!(out, "{step}"));
}

pub fn report_panics() {
    std::panic::set_hook(Box::new(|info| {
        say("internal error", &info.to_string().replace('\n', " "));
        say("note", "this is a fault in genplay; please report it with the input and the command");
        let backtrace = std::backtrace::Backtrace::capture();
        if backtrace.status() == std::backtrace::BacktraceStatus::Captured {
            say_lines(&backtrace.to_string());
        }
    }));
}

/// Prints the message with its place, the source line, and the text that would settle it.
pub fn diagnose(name: &str, text: &Text, diagnostic: &Diagnostic) {
    let problem = text.problem(diagnostic);
    let (name, level) = (escape::line(name), problem.level.name());
    let Some(place) = problem.place else {
        return say(&format!("{name}: {level}"), &problem.message);
    };
    say(&format!("{name}:{}:{}: {level}", place.line, place.column), &problem.message);

    let line: Vec<char> = text.line(place.line).trim_start_matches('\u{feff}').chars().collect();
    let start = (place.column as usize - 1).min(line.len());
    let end = (start + ((place.range.to - place.range.from) as usize).min(REACH)).min(line.len());
    let shown = |characters: &[char]| escape::line(&characters.iter().collect::<String>());
    let before = shown(&line[start.saturating_sub(REACH)..start]);
    let (marked, after) =
        (shown(&line[start..end]), shown(&line[end..line.len().min(end + REACH)]));
    let (indent, carets) = (before.width(), "^".repeat(marked.width().max(1)));
    say_lines(&format!(
        "{:>5} | {before}{marked}{after}\n      | {:indent$}{carets}",
        place.line, ""
    ));
    if let Some(fix) = problem.fix {
        let verb = if fix.range.from == fix.range.to { "add" } else { "write" };
        say("      = help", &format!("{verb} `{}`", fix.insert.trim()));
    }
}

/// A line on a terminal that says how far a run has come, and that goes when it is dropped.
#[derive(Default)]
pub struct Progress {
    is_shown: bool,
}

impl Progress {
    pub fn show(&mut self, issued: u64, share: f64) {
        self.is_shown = io::IsTerminal::is_terminal(&io::stderr());
        if self.is_shown {
            let _ = write!(
                io::stderr(),
                "\r{:3.0}%, {} million instructions",
                100.0 * share,
                issued / 1_000_000
            );
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_shown {
            let _ = write!(io::stderr(), "\r\x1b[K");
        }
    }
}
