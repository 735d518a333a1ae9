//! The corpus gives its results in the interpreter after the passes.

use genplay::{
    frontend,
    hardware::target::Target,
    run::launch::{Expected, Launch},
    support::options::{ByteGather, Options},
};

use super::{interpreted, optimised};
use crate::corpus::cases;

fn keeps_results(target: Target, options: Options) {
    let mut failures = Vec::new();
    for case in cases().iter().filter(|case| case.targets().contains(&target)) {
        let kernel = frontend::kernels(&case.read("kernel.gir")).unwrap().pop().unwrap();
        let launch = Launch::from_json(&case.read("launch.json")).unwrap();
        let expected = Expected::from_json(&case.read("expected.json")).unwrap();
        let checked = interpreted(&optimised(&kernel, target, &options), &launch)
            .and_then(|buffers| expected.check(&buffers).map_err(|wrong| wrong.to_string()));
        failures.extend(checked.err().map(|error| format!("{}: {error}", case.name)));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn optimised_for_pairs_and_slow_byte_gather() {
    keeps_results(Target::Ivb, Options::default());
}

#[test]
fn optimised_for_wide_types_and_byte_gather() {
    keeps_results(Target::Bxt, Options { byte_gather: ByteGather::On, ..Options::default() });
}

#[test]
fn only_lowered() {
    for target in [Target::Hsw, Target::Skl] {
        keeps_results(target, Options { optimize: false, ..Options::default() });
    }
}
