//! Tests of what lies between the compiler and its users.

mod command_line;
mod findings;
mod launches;
mod links;
mod listings;
mod opencl;
mod pasted;
mod profiles;
#[cfg(feature = "typescript")]
mod protocol;
mod runs;
mod searches;
mod spirv;
mod text_stays_text;
mod views;
mod written;
mod zebins;

use std::path::PathBuf;

use genplay::views::{
    Session,
    data::{
        listing::{Row, RowsRequest},
        run::{RunRequest, RunResult},
        share::State,
        source::{Code, Input},
    },
};

use crate::{
    corpus::Case,
    harness::command::{Exit, genplay, genplay_with},
};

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
    State {
        input,
        source: None,
        other: None,
        launch: None,
        order: None,
        expected: None,
        view: None,
        selection: None,
    }
}

#[track_caller]
fn open(input: Input) -> (Session, Code) {
    let mut session = Session::default();
    let summary = session.compile(input).unwrap();
    (session, summary.code.unwrap_or_else(|| panic!("{:?}", summary.problems)))
}

fn rows(session: &mut Session, stage: &str) -> Vec<Row> {
    session
        .rows(RowsRequest { stage: stage.into(), start: 0, count: u32::MAX, syntax: None })
        .unwrap()
        .rows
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
