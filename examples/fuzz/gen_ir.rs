//! Random Gen IR, against the interpreter.

use genplay::driver::reduce::Symptom;
use std::{
    collections::{BTreeMap, HashSet},
    sync::Mutex,
    time::Instant,
};

use clap::{Arg, ArgAction, ArgMatches, arg, value_parser};
use genplay::{
    backend::mir::Rule,
    driver::{
        pipeline::{self, Stage},
        reduce::Reducer,
    },
    hardware::target::Target,
    ir::Rewrite,
};
use genplay_random::{
    conditions_on,
    gen_ir::{Case, Feature, Recipe},
};

use super::{Campaign, Result};

/// The manual's limits that a random kernel may meet: Ivy Bridge's 12 KB of scratch memory, and a
/// 64-bit pointer whose constant argument is unknown.
const LIMITS: [&str; 2] = ["bytes of scratch memory", "one of several constant arguments"];

pub fn flags() -> [Arg; 6] {
    let features: Vec<_> = Feature::ALL.iter().map(|feature| feature.name()).collect();
    let feature = |argument: Arg| {
        argument.value_parser(features.clone()).value_delimiter(',').action(ArgAction::Append)
    };
    [
        arg!(--size <N> "Statements in each kernel").value_parser(value_parser!(u32)),
        arg!(--target <NAME> "By default, the seed chooses").value_parser(value_parser!(Target)),
        feature(arg!(--with <FEATURES> "Features that every kernel has")),
        feature(arg!(--without <FEATURES> "Features that no kernel has")),
        arg!(--undo <FIX> "Take a fix away, to see its fault found").value_parser([
            "wg-barrier",
            "wg-mask",
            "long-deps",
        ]),
        arg!(--tally "Also count the kernels in which each rewrite and rule fires"),
    ]
}

fn case(seed: u64, largest: u32, arguments: &ArgMatches) -> Case {
    let mut conditions = conditions_on(seed, arguments.get_one("target").copied());
    if let Some(fix) = arguments.get_one::<String>("undo") {
        conditions.options.set("undo", fix).expect("clap has checked the name");
    }
    let mut recipe = Recipe::new(seed, conditions.target);
    recipe.size = arguments.get_one("size").copied().unwrap_or(recipe.size).min(largest);
    for (flag, is_on) in [("with", true), ("without", false)] {
        let names: Vec<&String> = arguments.get_many(flag).into_iter().flatten().collect();
        for &feature in Feature::ALL.iter().filter(|it| names.iter().any(|name| *name == it.name()))
        {
            recipe = recipe.with(feature, is_on && feature.suits(conditions.target));
        }
    }
    Case::new(recipe, conditions)
}

/// Counts the case for each rewrite and rule that leaves its mark on some stage.
fn count_reasons(Case { text, trial }: &Case, tally: &Mutex<BTreeMap<String, u64>>) {
    let (mut rewrites, mut rules) = (HashSet::new(), HashSet::new());
    let mut observe = |_, stage: Stage| match stage {
        Stage::Ir(function) => {
            rewrites.extend(function.lines().iter().filter_map(|line| line.origin.rewrite));
        }
        Stage::Virtual(code) => {
            rules.extend(code.program.instrs().map(|it| format!("{:?}", it.rule)))
        }
        Stage::Physical(program) => {
            rules.extend(program.instrs().map(|it| format!("{:?}", it.rule)))
        }
    };
    _ = trial.read(text).and_then(|kernel| {
        pipeline::compile_checked(kernel, trial.target, &trial.options, &mut observe)
    });
    let mut tally = tally.lock().unwrap();
    let mut count = |name, fired: bool| *tally.entry(name).or_default() += u64::from(fired);
    Rewrite::ALL.iter().for_each(|it| count(format!("Rewrite::{it:?}"), rewrites.contains(it)));
    Rule::ALL
        .iter()
        .for_each(|it| count(format!("Rule::{it:?}"), rules.contains(&format!("{it:?}"))));
}

pub fn run(campaign: &Campaign) -> Result<()> {
    let (arguments, tally) = (campaign.arguments, Mutex::default());
    campaign.in_threads(|| {
        while let Some(seed) = campaign.seeds(1).map(|seeds| seeds.start) {
            let whole = case(seed, u32::MAX, arguments);
            let Some(mut failure) = whole.failure() else {
                if arguments.get_flag("tally") {
                    count_reasons(&whole, &tally);
                }
                campaign.pass(1);
                continue;
            };
            if matches!(failure.symptom, Symptom::Refused(_))
                && LIMITS.iter().any(|it| failure.message.contains(it))
            {
                println!("seed {seed} is left out: {}", failure.message);
                continue;
            }
            let deadline = campaign.fail(&failure);
            // Fewer statements from the same seed are mostly the start of the same kernel.
            let Case { mut text, trial } = (0..9)
                .map(|power| case(seed, 1 << power, arguments))
                .find(|it| it.failure().is_some_and(|it| it.symptom == failure.symptom))
                .unwrap_or(whole);
            if let Ok(mut reducer) = Reducer::new(&text, trial.clone()) {
                while Instant::now() < deadline && !reducer.step() {}
                (text, failure) = (reducer.text().to_owned(), reducer.failure().clone());
            }
            campaign.report(seed, ("gir", &text), &trial, &failure)?;
        }
        Ok(())
    })?;
    tally.lock().unwrap().iter().for_each(|(reason, kernels)| println!("{kernels:7} {reason}"));
    Ok(())
}
