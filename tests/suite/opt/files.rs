//! Each file of `tests/passes` goes through one pass alone, and has a snapshot of the result.
//!
//! A file starts `// PASS on TARGET: …`, or `// no PASS on TARGET: …` if the pass must leave it alone.

use std::{fs, path::PathBuf};

use genplay::{
    driver::{passes, pipeline},
    frontend,
    hardware::abi::Interface,
    ir::{Function, Line},
    middle::rewrite::Unit,
    run::{
        interpret,
        launch::{self, Usage},
    },
    support::options::Options,
};

use crate::harness::{files, snapshot};

/// The text, with the reason for each instruction that a pass made or moved.
fn explained(function: &Function) -> String {
    let line = |(text, line): (&str, Line)| match line.origin.rewrite {
        Some(rewrite) => format!("{text:56} // {rewrite:?}\n"),
        None => format!("{text}\n"),
    };
    function.to_string().lines().zip(function.lines()).map(line).collect()
}

#[test(each = files("tests/passes", "ir"))]
fn pass(path: PathBuf) {
    let text = fs::read_to_string(&path).unwrap();
    let (name, target) = text[3..text.find(':').unwrap()].split_once(" on ").unwrap();
    let (should_fire, name) = name.strip_prefix("no ").map_or((true, name), |name| (false, name));
    let (target, options) = (target.parse().unwrap(), Options::default());
    let position = |name| passes::IR.iter().position(|pass| pass.name == name).unwrap();

    let before = frontend::kernels(&text).unwrap().remove(0);
    let mut after = before.clone();
    let mut unit = Unit::new(&mut after, target, &options);
    if position(name) > position("simplify") {
        // The builder's walk is what finds the known bits and the uses.
        unit.simplify();
        assert_eq!(unit.function.to_string(), before.to_string(), "the input must be simplified");
    }
    let (pass, mut fired) = (&passes::IR[position(name)..][..1], false);
    pipeline::run_passes(&mut unit, pass, &mut |_, _| fired = true).unwrap();
    assert_eq!(fired, should_fire);

    let launch = launch::propose(&Interface::from(&before.signature), &Usage::default(), 1);
    let settings = interpret::Settings { target: Some(target), ..Default::default() };
    let [expected, actual] =
        [&before, &after].map(|it| interpret::run(it, &launch, settings).unwrap());
    assert_eq!([expected.faults, actual.faults], [[], []]);
    assert!(expected.buffers == actual.buffers, "the pass changes the results");
    if should_fire {
        snapshot(&path, &explained(&after));
    }
}

/// The body has a buffer on surface 2, and two qwords from it in `%50` and `%51`.
fn refusal(body: &str) -> String {
    let text = format!(
        ".decl_function k\ndecl_input.global %41 a\nLOAD.int64.global.aligned {{%50 %51}} %27 bti:2
        {body}\nSTORE.int64.global.aligned %27 {{%50}} bti:2\nRET\n.end_function"
    );
    let kernel = frontend::kernels(&text).unwrap().remove(0);
    pipeline::compile_checked(kernel, "hsw".parse().unwrap(), &Options::default(), &mut |_, _| {})
        .unwrap_err()
        .message
}

#[test]
fn lowering_stops_at_its_limit() {
    let message = refusal(&"DIV.uint64 %50 %50 %51\n".repeat(10_000));
    assert!(message.ends_with("instructions that lowering adds to a kernel"), "{message}");
}

#[test]
fn selection_stops_at_its_limit() {
    let message = refusal(&"WORKGROUP_EXCLUSIVE_MIN.int64 %50 %50\n".repeat(20_000));
    assert!(message.ends_with("machine instructions selected for a kernel"), "{message}");
}

#[test]
fn a_computed_surface_must_be_one() {
    for (before, bti) in [(254, 255), (510, 511)] {
        let body = format!(
            "LOADI.uint32 %52 {before}\nADD.uint32 %53 %52 %28
            STORE.int32.mixed.aligned %27 {{%0}} bti: %53"
        );
        assert!(refusal(&body).contains(&format!("comes to {bti},")));
    }
}
