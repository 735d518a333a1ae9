//! How fast the compiler and the simulator are, over the corpus, on Skylake.

use std::{
    fs,
    hint::black_box,
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, Instant},
};

use genplay::{
    run::{launch::Launch, sim},
    support::options::Options,
    views::Session,
};

use crate::{
    corpus::{self, Case},
    probe::{self, TARGET},
    table::{Table, skip},
};

/// Work is repeated for this long, and at least three times. `wasm.mts` is told the same.
const PATIENCE: Duration = Duration::from_millis(200);

pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

fn cases() -> Vec<Case> {
    corpus::cases().into_iter().filter(|case| case.targets().contains(&TARGET)).collect()
}

fn is_installed(program: impl AsRef<Path>) -> bool {
    Command::new(program.as_ref()).arg("--help").output().is_ok()
}

fn output_of(command: &mut Command) -> std::process::Output {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {output:?}");
    output
}

/// The milliseconds of the fastest repetition, which other processes disturb the least.
fn fastest<T>(mut work: impl FnMut() -> T) -> f64 {
    fastest_after(|| (), |()| work())
}

pub fn fastest_after<S, T>(prepare: impl Fn() -> S, mut work: impl FnMut(S) -> T) -> f64 {
    let (begun, mut times) = (Instant::now(), Vec::new());
    while times.len() < 3 || begun.elapsed() < PATIENCE {
        let prepared = prepare();
        let start = Instant::now();
        black_box(work(prepared));
        times.push(start.elapsed());
    }
    probe::milliseconds(times.into_iter().min().unwrap())
}

fn ratio(ours: f64, theirs: Option<f64>) -> Option<f64> {
    Some(ours / theirs?)
}

pub fn instructions() {
    let title = "CPU instructions to compile kernel.gir, by callgrind, at Beignet's width";
    if !is_installed("valgrind") {
        return skip(title, "valgrind is not installed");
    }
    let columns = ["from IR", "from text", "Beignet", "IR / Beignet", "text / Beignet"];
    let mut table = Table::new(title, &columns);
    for case in cases() {
        let peer = &case.peers()["beignet"][TARGET.name];
        let width = peer["simd"].as_u64().map_or("compile".into(), |simd| simd.to_string());
        let [from_ir, from_text] = ["probe_ir_to_code", "probe_text_to_code"].map(|function| {
            let profile = scratch(&format!("{function}.callgrind"));
            output_of(
                Command::new("valgrind")
                    .args(["--tool=callgrind", &format!("--toggle-collect=*::{function}")])
                    .arg(format!("--callgrind-out-file={}", profile.display()))
                    .args(probe::command(&width, &case.path("kernel.gir"))),
            );
            let profile = fs::read_to_string(profile).unwrap();
            let total = profile.lines().find_map(|line| line.strip_prefix("totals: "));
            total.and_then(|total| total.parse::<f64>().ok()).filter(|&total| total > 0.0).unwrap()
        });
        let beignet = peer["backend_cpu_instructions"].as_f64();
        let ratios = [from_ir, from_text].map(|ours| ratio(ours, beignet));
        table.row(&case.name, &[Some(from_ir), Some(from_text), beignet, ratios[0], ratios[1]]);
    }
    table.geometric_mean();
}

pub fn process() {
    let title = "Milliseconds of the whole process: genplay on kernel.ll, ocloc on kernel.cl";
    if !is_installed("ocloc") {
        return skip(title, "ocloc is not installed");
    }
    let mut table = Table::new(title, &["genplay", "ocloc", "ratio"]);
    for case in cases() {
        let mut ours = Command::new(env!("CARGO_BIN_EXE_genplay"));
        ours.arg("compile").arg(case.path("kernel.ll")).args(["--target", TARGET.name]);
        ours.args(["--emit", "bin", "-o"]).arg(scratch("kernel.bin"));
        let mut ocloc = Command::new("ocloc");
        ocloc.args(["compile", "-q", "-device", TARGET.name, "-options", "-cl-std=CL2.0", "-file"]);
        ocloc.arg(case.path("kernel.cl")).current_dir(scratch(""));
        let ours = fastest(|| output_of(&mut ours));
        let is_accepted = ocloc.output().unwrap().status.success();
        let theirs = is_accepted.then(|| fastest(|| output_of(&mut ocloc)));
        table.row(&case.name, &[Some(ours), theirs, ratio(ours, theirs)]);
    }
    table.geometric_mean();
}

pub fn wasm() {
    let title = "Milliseconds to compile kernel.gir as the package and as the page do, in Node";
    let (root, cases) = (corpus::root(), cases());
    let (package, tsc) = (root.join("pkg/dist/index.js"), root.join("web/node_modules/.bin/tsc"));
    if !package.exists() || !tsc.exists() {
        return skip(title, "./x build has not made the package");
    }
    output_of(
        Command::new(tsc)
            .arg("--project")
            .arg(root.join("benches"))
            .arg("--outDir")
            .arg(scratch("")),
    );
    let mut node = Command::new("node");
    node.arg(scratch("wasm.mjs")).arg(root).arg(TARGET.name).arg(PATIENCE.as_millis().to_string());
    let output = output_of(node.args(cases.iter().map(|case| case.path("kernel.gir"))));
    let in_wasm: Vec<(f64, f64, Vec<u8>)> = serde_json::from_slice(&output.stdout).unwrap();

    let mut table = Table::new(title, &["package", "native", "ratio", "page", "native", "ratio"]);
    let options = genplay::Options::new(TARGET.name).unwrap();
    for (case, (package, page, code)) in cases.iter().zip(in_wasm) {
        let text = case.read("kernel.gir");
        let compile = || genplay::compile(&text, &options).unwrap();
        assert!(compile().code() == code, "{}: the package is stale, or differs", case.name);
        let native = fastest(|| {
            let kernel = compile();
            (kernel.assembly(), kernel.image())
        });
        let mut session = Session::default();
        let natively = fastest(|| session.compile(probe::input(text.clone())).unwrap());
        let figures = [package, native, package / native, page, natively, page / natively];
        table.row(&case.name, &figures.map(Some));
    }
    table.geometric_mean();
}

pub fn memory() {
    let mut table =
        Table::new("Peak resident megabytes of the process", &["compile", "with all views"]);
    for case in cases() {
        let peak = |name| probe::measure(name, &case.path("kernel.gir"))[2];
        table.row(&case.name, &[peak("compile"), peak("views")]);
    }
    table.geometric_mean();
}

pub fn simulator() {
    let title = "Millions of SIMD16 instructions a second in the simulator, with its findings on";
    let mut table = Table::new(title, &["issued", "with set-up", "running"]);
    for case in cases() {
        let image = probe::probe_text_to_code(&case.read("kernel.gir"), &Options::default()).image;
        if image.simd == 16 {
            let launch = Launch::from_json(&case.read("launch.json")).unwrap();
            let set_up =
                || sim::Run::new(&image, launch.clone().into(), &sim::Settings::default()).unwrap();
            let finish = |mut run: sim::Run| {
                while !run.advance(u64::MAX) {}
                run.outcome()
            };
            let issued = finish(set_up()).issued as f64;
            let times = [fastest(|| finish(set_up())), fastest_after(set_up, finish)];
            let [whole, running] = times.map(|time| Some(issued / time / 1e3));
            table.row(&case.name, &[Some(issued), whole, running]);
        }
    }
    table.geometric_mean();
}
