//! Tests of what lies between the compiler and its users.

mod command_line;
mod links;
mod pasted;
#[cfg(feature = "typescript")]
mod protocol;
mod runs;
mod text_stays_text;
mod views;

use std::{
    io::Write,
    path::PathBuf,
    process::{Command, Stdio},
};

use genplay::views::{
    Session,
    data::{
        listing::{Row, RowsRequest},
        run::{RunRequest, RunResult},
        share::State,
        source::{Code, Input},
    },
};

use crate::corpus::Case;

/// What the command line did.
#[derive(Debug)]
struct Exit {
    code: i32,
    stdout: Vec<u8>,
    stderr: String,
}

impl Exit {
    /// The output of a command that must have succeeded.
    #[track_caller]
    fn text(&self) -> &str {
        assert_eq!(self.code, 0, "{}", self.stderr);
        str::from_utf8(&self.stdout).unwrap()
    }

    fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.stdout).unwrap_or_else(|_| panic!("{}", self.stderr))
    }

    #[track_caller]
    fn refuses(&self, code: i32, cause: &str) {
        assert!(self.code == code && self.stderr.contains(cause), "{}: {}", self.code, self.stderr);
    }
}

/// Runs in `tests/corpus`. The words of `line` come first, and then `more` as they are.
fn genplay_with(line: &str, more: &[&str], stdin: &[u8]) -> Exit {
    let mut child = Command::new(env!("CARGO_BIN_EXE_genplay"))
        .args(line.split_whitespace())
        .args(more)
        .current_dir(crate::corpus::root().join("tests/corpus"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A command that refuses its flags reads nothing.
    let _ = child.stdin.take().unwrap().write_all(stdin);
    let output = child.wait_with_output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    Exit { code: output.status.code().unwrap(), stdout: output.stdout, stderr }
}

fn genplay(line: &str) -> Exit {
    genplay_with(line, &[], b"")
}

fn scratch(name: &str) -> String {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name).into_os_string().into_string().unwrap()
}

/// `settings` are `KEY=VALUE` between spaces.
fn input(text: &str, target: &str, settings: &str) -> Input {
    let pairs = settings.split_whitespace().filter_map(|pair| pair.split_once('='));
    let settings = pairs.map(|(key, value)| (key.into(), value.into())).collect();
    Input { text: text.into(), target: target.into(), kernel: None, simd: None, settings }
}

fn case_input(case: &str, target: &str, settings: &str) -> Input {
    input(&Case::named(case).read("kernel.gir"), target, settings)
}

fn state(input: Input) -> State {
    State { input, launch: None, order: None, expected: None, view: None, selection: None }
}

#[track_caller]
fn open(input: Input) -> (Session, Code) {
    let mut session = Session::default();
    let summary = session.compile(input).unwrap();
    (session, summary.code.unwrap_or_else(|| panic!("{:?}", summary.problems)))
}

fn rows(session: &mut Session, stage: &str) -> Vec<Row> {
    session.rows(RowsRequest { stage: stage.into(), start: 0, count: u32::MAX }).unwrap().rows
}

fn text_of(row: &Row) -> String {
    row.tokens.iter().map(|token| &*token.text).collect()
}

fn run(session: &mut Session, launch: String, expected: Option<String>) -> RunResult {
    let mut progress = session.start_run(RunRequest { launch, order: None, expected }).unwrap();
    loop {
        match progress.result {
            Some(result) => return result,
            None => progress = session.continue_run(()).unwrap(),
        }
    }
}
