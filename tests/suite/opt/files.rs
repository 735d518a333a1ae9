//! Small kernels under `tests/passes`, each with a snapshot of what the passes make of it, and why.
//!
//! A file starts `// PASS on TARGET: …`, or `// no PASS on TARGET: …` if the pass must leave it alone.

use std::fs;

use genplay::{
    driver::pipeline,
    frontend,
    hardware::abi::Interface,
    ir::{Function, Line},
    run::launch::{self, Usage},
    support::options::Options,
};

use super::{interpreted, optimised};
use crate::corpus;

fn explained(function: &Function) -> String {
    let line = |(text, line): (&str, Line)| match line.origin.rewrite {
        Some(rewrite) => format!("{text:56} // {rewrite:?}\n"),
        None => format!("{text}\n"),
    };
    function.to_string().lines().zip(function.lines()).map(line).collect()
}

#[test]
fn passes() {
    let folder = corpus::root().join("tests/passes");
    insta::glob!(&folder, "*.gir", |path| {
        let text = fs::read_to_string(path).unwrap();
        let (pass, target) = text[3..text.find(':').unwrap()].split_once(" on ").unwrap();
        let (target, options) = (target.parse().unwrap(), Options::default());
        let kernel = frontend::kernels(&text).unwrap().pop().unwrap();

        let mut fired = Vec::new();
        pipeline::optimise_and_lower(&mut kernel.clone(), target, &options, &mut |pass, _| {
            fired.push(pass)
        })
        .unwrap();
        let (should_fire, pass) =
            pass.strip_prefix("no ").map_or((true, pass), |pass| (false, pass));
        assert_eq!(fired.contains(&pass), should_fire, "{}: {fired:?}", path.display());

        let after = optimised(&kernel, target, &options);
        let launch = launch::propose(&Interface::from(&kernel.signature), &Usage::default(), 1);
        let expected = interpreted(&kernel, &launch).unwrap();
        assert!(interpreted(&after, &launch) == Ok(expected), "{}", path.display());

        let name = path.file_stem().unwrap().to_str().unwrap();
        insta::with_settings!({
            snapshot_path => &folder,
            snapshot_suffix => "",
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, { insta::assert_snapshot!(name, explained(&after)) });
    });
}

/// The body has a buffer on surface 2, and two qwords from it in `%50` and `%51`.
fn refusal(body: &str) -> String {
    let text = format!(
        ".decl_function k\ndecl_input.global %41 a\nLOAD.int64.global.aligned {{%50 %51}} %27 bti:2
        {body}\nSTORE.int64.global.aligned %27 {{%50}} bti:2\nRET\n.end_function"
    );
    let kernel = frontend::kernels(&text).unwrap().remove(0);
    pipeline::compile(kernel, "hsw".parse().unwrap(), &Options::default()).unwrap_err().message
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
