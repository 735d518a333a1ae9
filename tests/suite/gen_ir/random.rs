//! Random kernels: that they are valid and determined, and that compiled code agrees with them.

use genplay::{
    driver::reduce::Symptom,
    hardware::target::Target,
    run::{
        interpret::{self, Settings},
        sim::FindingKind,
    },
    support::options::Undo,
};
use genplay_random::gen_ir::{self as random, Case, Recipe};

use super::{kernel, read};

#[test]
fn random_kernels_are_defined_and_do_not_depend_on_the_order() {
    for seed in 0..40 {
        let random = Recipe::new(seed, Target::Skl).generate();
        let input = read(&random.text);
        let [forwards, backwards] = [false, true].map(|reversed| {
            let settings = Settings { reversed, ..Settings::default() };
            interpret::run(kernel(&input), &random.launch, settings).unwrap()
        });
        assert_eq!(forwards.faults, [], "seed {seed}");
        assert!(!forwards.has_strayed, "seed {seed}");
        assert!(forwards.buffers == backwards.buffers, "seed {seed}");
    }
}

#[test]
fn compiled_random_kernels_agree_with_the_interpreter() {
    let count = std::env::var("KERNELS").map_or(300, |count| count.parse().unwrap());
    let failure = |seed| random::check(seed).err().map(|failure| format!("seed {seed}: {failure}"));
    let failures: Vec<_> = (0..count).filter_map(failure).collect();
    assert!(failures.is_empty(), "shrink with `./x fuzz --from SEED --count 1`: {failures:#?}");
}

/// Each meets what only one kernel in many thousands does.
#[test]
fn rare_random_kernels_agree_with_the_interpreter() {
    for (seed, what) in [
        (1_034_892, "a write through a0 that is issued in parts"),
        (1_036_252, "the width as the negated addend of a mad"),
        (1_046_798, "one fill that holds a source and the destination"),
    ] {
        random::check(seed).unwrap_or_else(|failure| panic!("{what}: {failure}"));
    }
}

#[test]
fn random_kernels_find_each_undone_fix() {
    for (undo, kind) in [
        (Undo::WgBarrier, FindingKind::Race),
        (Undo::WgMask, FindingKind::Undefined),
        (Undo::LongDeps, FindingKind::Dependency),
    ] {
        let failure = (0..1000).find_map(|seed| {
            let mut conditions = genplay_random::conditions(seed);
            conditions.options.undo = undo;
            Case::new(Recipe::new(seed, conditions.target), conditions).failure()
        });
        assert_eq!(failure.map(|it| it.symptom), Some(Symptom::Finding(kind)));
    }
}
