//! clang's errors and warnings, read from what it prints.

use std::collections::BTreeMap;

use crate::support::{
    diagnostic::{Diagnostic, Fix, Severity, Span},
    text::{Problem, Text},
};

/// With these flags, the log also has each message's range and the edit that would settle it.
pub const RANGE_FLAGS: [&str; 2] =
    ["-fdiagnostics-print-source-range-info", "-fdiagnostics-parseable-fixits"];

const LEVELS: [(&str, Option<Severity>); 4] = [
    ("fatal error: ", Some(Severity::Error)),
    ("error: ", Some(Severity::Error)),
    ("warning: ", Some(Severity::Warning)),
    ("note: ", None),
];

#[derive(Clone, Debug, serde::Serialize)]
pub struct FileProblem {
    /// The one of the given files that the problem's place is in.
    pub file: Option<String>,
    #[serde(flatten)]
    pub problem: Problem,
}

/// The errors and warnings of a log. `files` are the texts that clang was given, by path.
pub fn problems(log: &str, files: &BTreeMap<String, String>) -> Vec<FileProblem> {
    let texts: Vec<_> = files.iter().map(|(path, text)| (path, Text::new(text.clone()))).collect();
    let mut problems = Vec::new();
    let mut lines = log.lines().peekable();
    while let Some(line) = lines.next() {
        let Some((place, Some(severity), message)) = split(line) else { continue };
        let mut diagnostic = Diagnostic { severity, ..Diagnostic::error(Span::default(), message) };
        let details: Vec<_> =
            std::iter::from_fn(|| lines.next_if(|line| split(line).is_none())).collect();
        let plain = |path| str::trim_start_matches(path, "./");
        let found = texts.iter().find_map(|(path, text)| {
            let numbers = plain(place).strip_prefix(plain(path))?.strip_prefix(':')?;
            Some((*path, text, span(text, numbers)?))
        });
        let Some((path, text, span)) = found else {
            diagnostic.message.insert_str(0, place);
            let problem = Text::new(String::new()).problem(&diagnostic);
            problems.push(FileProblem { file: None, problem });
            continue;
        };
        diagnostic.span = span;
        // An edit in several parts is not offered.
        let mut fixes = details.iter().filter_map(|line| line.strip_prefix("fix-it:"));
        diagnostic.fix =
            fixes.next().filter(|_| fixes.next().is_none()).and_then(|it| fix(text, it));
        problems.push(FileProblem { file: Some(path.clone()), problem: text.problem(&diagnostic) });
    }
    problems
}

/// The place, the level and the message of a line that starts one. Quoted source is indented.
fn split(line: &str) -> Option<(&str, Option<Severity>, &str)> {
    let found = LEVELS.iter().filter_map(|&(word, level)| Some((line.find(word)?, word, level)));
    let (at, word, level) = found.min_by_key(|found| found.0)?;
    let place = &line[..at];
    let is_start = !line.starts_with(' ') && (place.is_empty() || place.ends_with(": "));
    is_start.then(|| (place, level, &line[at + word.len()..]))
}

/// The bytes at each `line:column` of something like `3:9:{3:5-3:8}:`.
fn positions(text: &Text, numbers: &str) -> Vec<u32> {
    let numbers: Vec<u32> = numbers.split([':', '{', '}', '-']).flat_map(str::parse).collect();
    let byte = |&[line, column]: &[u32; 2]| {
        let line = text.line(line);
        let start = (line.as_ptr() as usize).checked_sub(text.string.as_ptr() as usize)?;
        let at = start + line.floor_char_boundary((column as usize).saturating_sub(1));
        (at <= text.string.len()).then_some(at as u32)
    };
    numbers.as_chunks().0.iter().filter_map(byte).collect()
}

/// From the first position to the last, or the word at a lone one.
fn span(text: &Text, numbers: &str) -> Option<Span> {
    let positions = positions(text, numbers);
    let (&caret, &start) = (positions.first()?, positions.iter().min()?);
    let rest = &text.string[caret as usize..];
    let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
    let end = caret + word.max(rest.ceil_char_boundary(1)) as u32;
    Some(Span { start, end: positions.into_iter().fold(end, u32::max) })
}

/// Reads `"kernel.cl":{3:9-3:9}:";"`.
fn fix(text: &Text, line: &str) -> Option<Fix> {
    let (numbers, quoted) = line.split_once("\":{")?.1.split_once("}:")?;
    let [at, end] = positions(text, numbers)[..] else { return None };
    let text = quoted.strip_prefix('"')?.strip_suffix('"').filter(|it| !it.contains('\\'))?;
    Some(Fix { at, replaces: end.checked_sub(at)?, text: text.into() })
}
