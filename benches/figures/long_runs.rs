//! The simulator's speed on launches of a real size, where set-up does not count.

use genplay::{
    driver::pipeline,
    frontend,
    hardware::target::Target,
    run::{launch::Launch, sim},
    support::options::{Options, Simd},
};

use crate::{
    corpus::{self, Case},
    speed::fastest_after,
    table::Table,
};

/// A case, its range, and its arguments: a number of random floats, or a value.
const RUNS: [(&str, &str, &[&str]); 6] = [
    ("saxpy", "[2097152], [256]", &["2097152", "2097152", "=f32 2", "=i32 2097152"]),
    ("matmul_tiled", "[256, 256], [8, 8]", &["65536", "65536", "65536", "=i32 256"]),
    ("convolve_2d", "[640, 360], [16, 8]", &["230400", "25", "230400", "=i32 2"]),
    ("nbody", "[2048], [64]", &["8192", "8192", "=i32 2048", "=f32 0.01"]),
    ("mandelbrot", "[512, 512], [16, 8]", &["65536", "=i32 [-8192, -4096]", "=i32 16", "=i32 100"]),
    ("collatz", "[131072], [64], \"offset\": [1]", &["262144"]),
];

fn launch(range: &str, arguments: &[&str]) -> Launch {
    let argument = |(index, written): (usize, &&str)| match written
        .strip_prefix('=')
        .and_then(|it| it.split_once(' '))
    {
        Some((ty, value)) => format!(r#"{{"name": "a{index}", "type": "{ty}", "value": {value}}}"#),
        None => format!(
            r#"{{"name": "a{index}", "type": "f32", "count": {written}, "random": [0, 1]}}"#
        ),
    };
    let arguments: Vec<_> = arguments.iter().enumerate().map(argument).collect();
    let range = range.replacen("], [", "], \"local\": [", 1);
    Launch::from_json(&format!(r#"{{"global": {range}, "args": [{}]}}"#, arguments.join(", ")))
        .unwrap()
}

pub fn table() {
    let title = "Millions of SIMD16 instructions a second in long runs, with the findings on";
    let mut table = Table::new(title, &["issued on skl", "skl", "tgl"]);
    let chosen = corpus::cases();
    for (name, range, arguments) in
        RUNS.into_iter().filter(|it| chosen.iter().any(|case| case.name == it.0))
    {
        let launch = std::rc::Rc::new(launch(range, arguments));
        let [skl, tgl] = [Target::Skl, Target::Tgl].map(|target| {
            let kernel = frontend::kernels(&Case::named(name).read("kernel.ll")).unwrap().remove(0);
            let image = pipeline::compile(
                kernel,
                target,
                &Options { simd: Some(Simd::X16), ..Options::default() },
            )
            .unwrap()
            .image;
            let set_up =
                || sim::Run::new(&image, launch.clone(), &sim::Settings::default()).unwrap();
            let finish = |mut run: sim::Run| {
                while !run.advance(u64::MAX) {}
                run.finish()
            };
            let outcome = finish(set_up());
            assert_eq!(outcome.findings, [], "{name}");
            (outcome.issued as f64, outcome.issued as f64 / fastest_after(set_up, finish) / 1e3)
        });
        table.row(name, &[skl.0, skl.1, tgl.1].map(Some));
    }
    table.geometric_mean();
}
