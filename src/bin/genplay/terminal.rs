//! Messages, output and exit codes. Users' text is escaped here, on its way out.

use std::{
    fs,
    io::{self, IsTerminal, Write},
    path::Path,
    process::ExitCode,
};

use genplay::support::{diagnostic::Diagnostic, escape, text::Text};
use unicode_width::UnicodeWidthStr;

/// Characters of a long source line that are shown on each side of the place.
const REACH: usize = 80;

pub enum Failure {
    Usage(String),
    Refused(String),
    /// The reason has been printed.
    Reported,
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
            Self::Reported => {}
        }
        ExitCode::from(if let Self::Usage(_) = self { 2 } else { 1 })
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
pub fn trace(mut steps: genplay::run::sim::Trace) {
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

/// To the file, or else to standard output, whose reader may leave early.
pub fn write(path: Option<&Path>, bytes: &[u8]) -> Result<()> {
    let Some(path) = path else {
        return match io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(format!("cannot write the output: {error}").into())
            }
            _ => Ok(()),
        };
    };
    fs::write(path, bytes)
        .map_err(|error| format!("cannot write {}: {error}", path.display()).into())
}

pub fn write_binary(path: Option<&Path>, bytes: &[u8]) -> Result<()> {
    if path.is_none() && io::stdout().is_terminal() {
        return Err(usage("a binary would upset the terminal; give -o FILE"));
    }
    write(path, bytes)
}

pub fn write_json(path: Option<&Path>, value: &impl serde::Serialize) -> Result<()> {
    let text = serde_json::to_string(value).expect("every key is a string") + "\n";
    write(path, escape::json(&text).as_bytes())
}
