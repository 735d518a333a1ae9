//! Compares the compiler with the interpreter on random kernels, and shrinks those that fail.

use std::{
    collections::{BTreeMap, HashSet},
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use clap::{ArgAction, ArgMatches, Command, arg, value_parser};
use genplay::{
    backend::mir::Rule,
    driver::{
        pipeline::{self, Stage},
        reduce::{Failure, Reducer, Symptom, Trial},
    },
    hardware::target::Target,
    ir::Rewrite,
    random::{self, Case, Feature, Recipe},
};

fn command() -> Command {
    let number = value_parser!(u64);
    let features: Vec<_> = Feature::ALL.iter().map(|feature| feature.name()).collect();
    let feature = |argument: clap::Arg| {
        argument.value_parser(features.clone()).value_delimiter(',').action(ArgAction::Append)
    };
    Command::new("fuzz").about("Compares compiled random kernels with the interpreter").args([
        arg!(--from <SEED> "The first seed").value_parser(number).default_value("0"),
        arg!(--count <N> "How many kernels").value_parser(number).default_value("10000"),
        arg!(--seconds <N> "Start no kernel after this time").value_parser(number),
        arg!(--threads <N> "By default, one for each core").value_parser(number),
        arg!(--failures <N> "Stop after this many").value_parser(number).default_value("5"),
        arg!(--shrink <SECONDS> "For each failure").value_parser(number).default_value("20"),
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
        arg!(--out <FOLDER> "For what fails")
            .value_parser(value_parser!(PathBuf))
            .default_value("target/fuzz"),
    ])
}

fn case(seed: u64, largest: u32, arguments: &ArgMatches) -> Case {
    let mut conditions = random::conditions(seed);
    conditions.target = arguments.get_one("target").copied().unwrap_or(conditions.target);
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
        Stage::Virtual(code) => rules.extend(code.program.instrs().map(|instr| instr.rule)),
        Stage::Physical(program) => rules.extend(program.instrs().map(|instr| instr.rule)),
    };
    _ = trial.read(text).and_then(|kernel| {
        pipeline::compile_checked(kernel, trial.target, &trial.options, &mut observe)
    });
    let mut tally = tally.lock().unwrap();
    let mut count = |name, fired: bool| *tally.entry(name).or_default() += u64::from(fired);
    Rewrite::ALL.iter().for_each(|it| count(format!("Rewrite::{it:?}"), rewrites.contains(it)));
    Rule::ALL.iter().for_each(|it| count(format!("Rule::{it:?}"), rules.contains(it)));
}

/// The options of `genplay run` for a trial.
fn flags(Trial { target, options, order, .. }: &Trial) -> String {
    let mut flags = vec![format!("--target {target}")];
    flags.extend(options.simd.map(|simd| format!("--simd {}", simd.lanes())));
    flags.extend(options.settings().iter().map(|(key, value)| format!("--set {key}={value}")));
    flags.extend(order.map(|order| format!("--order {order}")));
    flags.join(" ")
}

/// Saves the smallest form that there is time to find, and describes it.
fn shrink(
    case: Case,
    mut failure: Failure,
    stem: &Path,
    time: Duration,
) -> std::io::Result<String> {
    let Case { mut text, trial } = case;
    let start = Instant::now();
    if let Ok(mut reducer) = Reducer::new(&text, trial.clone()) {
        while start.elapsed() < time && !reducer.step() {}
        (text, failure) = (reducer.text().to_owned(), reducer.failure().clone());
    }
    let pass = trial.read(&text).ok().and_then(|kernel| trial.guilty_pass(&kernel));
    let pass = pass.map(|name| format!(", from the pass \"{name}\" on")).unwrap_or_default();
    let (kernel, launch) = (stem.with_extension("gir"), stem.with_extension("launch.json"));
    let command =
        format!("genplay run {} --launch {} {}", kernel.display(), launch.display(), flags(&trial));
    let summary = failure.to_string().replace('\n', " ") + &pass;
    fs::write(kernel, format!("// {summary}\n// {}\n{text}", flags(&trial)))?;
    fs::write(launch, trial.launch.to_json())?;
    Ok(format!("{summary}\n  {command}"))
}

fn main() -> std::io::Result<ExitCode> {
    let arguments = command().get_matches();
    let number = |name| arguments.get_one::<u64>(name).copied();
    let [from, count, most, patience] =
        ["from", "count", "failures", "shrink"].map(|name| number(name).unwrap_or_default());
    let threads = number("threads").unwrap_or(thread::available_parallelism()?.get() as u64);
    let time = number("seconds").map_or(Duration::MAX, Duration::from_secs);
    let folder: &PathBuf = arguments.get_one("out").expect("it has a default");
    fs::create_dir_all(folder)?;
    // A panic in the compiler is reported once, as a failure, and not again while it shrinks.
    std::panic::set_hook(Box::new(|_| {}));

    let (start, next, passed) = (Instant::now(), AtomicU64::new(0), AtomicU64::new(0));
    let symptoms = Mutex::new(Vec::<Symptom>::new());
    let tally = Mutex::default();
    let failures = || symptoms.lock().unwrap().len() as u64;
    let work = || -> std::io::Result<()> {
        while start.elapsed() < time && failures() < most {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= count {
                break;
            }
            let seed = from + index;
            let whole = case(seed, u32::MAX, &arguments);
            let Some(failure) = whole.failure() else {
                if arguments.get_flag("tally") {
                    count_reasons(&whole, &tally);
                }
                let passed = passed.fetch_add(1, Ordering::Relaxed) + 1;
                if passed % 5000 == 0 {
                    eprintln!("{passed} passed in {:.0?}", start.elapsed());
                }
                continue;
            };
            let mut seen = symptoms.lock().unwrap();
            let is_repeat = matches!(failure.symptom, Symptom::Internal(_) | Symptom::Refused(_))
                && seen.contains(&failure.symptom);
            seen.push(failure.symptom.clone());
            drop(seen);
            // Fewer statements from the same seed are mostly the start of the same kernel.
            let case = (0..9)
                .map(|power| case(seed, 1 << power, &arguments))
                .find(|it| it.failure().is_some_and(|it| it.symptom == failure.symptom))
                .unwrap_or(whole);
            let patience = Duration::from_secs(if is_repeat { 0 } else { patience });
            println!(
                "seed {seed}: {}",
                shrink(case, failure, &folder.join(seed.to_string()), patience)?
            );
        }
        Ok(())
    };
    thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        let panicked = |_| Err(std::io::Error::other("the generator or the interpreter panicked"));
        workers.into_iter().try_for_each(|worker| worker.join().unwrap_or_else(panicked))
    })?;
    tally.lock().unwrap().iter().for_each(|(reason, kernels)| println!("{kernels:7} {reason}"));
    println!("{} passed and {} failed in {:.0?}", passed.into_inner(), failures(), start.elapsed());
    Ok(ExitCode::from(u8::from(failures() > 0)))
}
