//! Work that is measured in a process of its own, which is this program run again.

use std::{
    env,
    ffi::OsString,
    fs,
    hint::black_box,
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

use genplay::{
    driver::pipeline::{self, Compiled},
    frontend,
    hardware::target::Target,
    ir::Function,
    support::options::Options,
    views::{
        BINARY, Session,
        data::{
            listing::{RowsRequest, StageRequest},
            schedule::{GraphRequest, TimelineRequest},
            source::Input,
        },
    },
};

pub const FLAG: &str = "--probe";
pub const TARGET: Target = Target::Skl;

pub fn command(name: &str, file: &Path) -> [OsString; 4] {
    [env::current_exe().unwrap().into(), FLAG.into(), name.into(), file.into()]
}

/// The probe's milliseconds, and its process's peak megabytes before it and after it.
pub fn measure(name: &str, file: &Path) -> [Option<f64>; 3] {
    let [program, arguments @ ..] = command(name, file);
    let output = Command::new(program).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

pub fn run(name: &str, file: &str) {
    let before = peak_megabytes();
    let text = fs::read_to_string(file).unwrap();
    let start = Instant::now();
    match name {
        "compile" => drop(black_box(probe_text_to_code(&text, &Options::default()))),
        "views" => views(text),
        simd => {
            let simd = Some(simd.parse::<u32>().unwrap().try_into().unwrap());
            black_box(probe_text_to_code(&text, &Options { simd, ..Options::default() }));
        }
    }
    let figures = [Some(milliseconds(start.elapsed())), before, peak_megabytes()];
    println!("{}", serde_json::to_string(&figures).unwrap());
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// The peak resident set, where the system is Linux.
fn peak_megabytes() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim_end_matches("kB").trim().parse::<f64>().ok()? / 1024.0)
}

/// Callgrind counts within this function, or the next, by its name.
#[inline(never)]
pub fn probe_text_to_code(text: &str, options: &Options) -> Compiled {
    black_box(probe_ir_to_code(frontend::kernels(text).unwrap().swap_remove(0), options))
}

#[inline(never)]
fn probe_ir_to_code(function: Function, options: &Options) -> Compiled {
    black_box(pipeline::compile(function, TARGET, options).unwrap())
}

pub fn input(text: String) -> Input {
    Input {
        text,
        target: TARGET.name.into(),
        kernel: None,
        simd: None,
        settings: Default::default(),
    }
}

/// Compiles as the page does, and asks for the whole of its three panes and of the register map.
fn views(text: String) {
    let mut session = Session::default();
    session.compile(input(text)).unwrap();
    let (start, count) = (0, u32::MAX);
    for stage in ["selection", BINARY] {
        let stage = || stage.to_owned();
        let block = session.flow(StageRequest { stage: stage() }).unwrap().main;
        black_box(
            session.rows(RowsRequest { stage: stage(), start, count, syntax: None }).unwrap(),
        );
        black_box(
            session
                .graph(GraphRequest { stage: stage(), block, expanded: vec![], all: true })
                .unwrap(),
        );
        black_box(
            session.timeline(TimelineRequest { stage: stage(), block, start, count }).unwrap(),
        );
    }
    black_box(session.registers(()).unwrap());
}
