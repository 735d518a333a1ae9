//! Every corpus case on every target, at each width.

use genplay::{
    driver::pipeline::Compiled,
    hardware::{abi, target::Target},
    run::launch::{Expected, Launch},
    support::options::{Abi, ByteGather, Options, Workgroup},
};

use crate::corpus::cases;

fn check(filter: &str, orders: &[Option<u64>], options: Options) {
    check_with(super::compile, filter, orders, options);
}

fn check_with(
    compile: fn(&str, Target, &Options) -> Result<Compiled, String>,
    filter: &str,
    orders: &[Option<u64>],
    options: Options,
) {
    let mut failures = Vec::new();
    for case in cases().iter().filter(|case| case.name.contains(filter)) {
        let text = case.read("kernel.gir");
        let launch = Launch::from_json(&case.read("launch.json")).unwrap();
        let expected = Expected::from_json(&case.read("expected.json")).unwrap();
        let is_fixed = text.contains("\n.simd");
        let widths = |target: Target| match abi::choose(options.abi, target, None) {
            Ok(_) if options.workgroup == Workgroup::Gateway && !target.forwards => Vec::new(),
            // The later targets have no other dispatch, and so have been tried under it.
            Ok(_) if options.abi.is_some() && target.align1_ternaries => Vec::new(),
            Ok(_) if is_fixed => vec![None],
            Ok(abi) => abi::widths(abi).iter().copied().map(Some).collect(),
            Err(_) => Vec::new(),
        };
        for (target, simd) in case
            .all_targets()
            .into_iter()
            .flat_map(|target| widths(target).into_iter().map(move |simd| (target, simd)))
        {
            let outcome =
                compile(&text, target, &Options { simd, ..options }).and_then(|compiled| {
                    orders.iter().try_for_each(|&order| {
                        super::run(&compiled, &launch, &expected, order).map(drop)
                    })
                });
            failures.extend(
                outcome
                    .err()
                    .map(|error| format!("{} on {target} at {simd:?}: {error}", case.name)),
            );
        }
    }
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn as_built_under_three_orders() {
    check("", &[None, Some(1), Some(2), Some(3)], Options::default());
}

#[test]
fn under_intels_dispatch() {
    check("", &[None, Some(1)], Options { abi: Some(Abi::Intel), ..Options::default() });
}

#[test]
fn unoptimized() {
    check("", &[None], Options { optimize: false, ..Options::default() });
}

#[test]
fn without_the_first_schedule() {
    check("", &[None], Options { pre_schedule: false, ..Options::default() });
}

#[test]
fn without_the_last_schedule() {
    check("", &[None], Options { post_schedule: false, ..Options::default() });
}

#[test]
fn uncompacted() {
    check("", &[None], Options { compact: false, ..Options::default() });
}

#[test]
fn with_byte_gather_on_and_off() {
    for byte_gather in [ByteGather::On, ByteGather::Off] {
        check("", &[None], Options { byte_gather, ..Options::default() });
    }
}

#[test]
fn through_the_gateway() {
    check(
        "wg_",
        &[None, Some(1), Some(2)],
        Options { workgroup: Workgroup::Gateway, ..Options::default() },
    );
}

#[test]
fn in_a_quarter_of_the_registers() {
    check_with(
        |text, target, options| super::compile_cramped(text, target, options, 32),
        "",
        &[None],
        Options::default(),
    );
}
