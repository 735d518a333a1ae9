//! Checks the compiler on random kernels, and shrinks those that fail.

mod gen_ir;
mod opencl;

use std::{
    error::Error,
    fs,
    ops::Range,
    path::PathBuf,
    process::ExitCode,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use clap::{ArgMatches, Command, arg, value_parser};
use genplay::{
    driver::{
        bisect::Bisection,
        reduce::{Failure, Symptom, Trial},
    },
    support::options::Simd,
};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

fn command() -> Command {
    let number = value_parser!(u64);
    let about =
        "Compares random Gen IR with the interpreter, and random OpenCL C with this machine";
    Command::new("fuzz")
        .about(about)
        .args([
            arg!([LANGUAGE] "By default, one after the other").value_parser(["gen-ir", "opencl"]),
            arg!(--from <SEED> "The first seed").value_parser(number).default_value("0"),
            arg!(--count <N> "How many kernels").value_parser(number).default_value("10000"),
            arg!(--seconds <N> "Start no kernel after this time").value_parser(number),
            arg!(--threads <N> "By default, one for each core").value_parser(number),
            arg!(--failures <N> "Stop after this many").value_parser(number).default_value("5"),
            arg!(--shrink <SECONDS> "For each failure").value_parser(number).default_value("20"),
            arg!(--out <FOLDER> "For what fails")
                .value_parser(value_parser!(PathBuf))
                .default_value("target/fuzz"),
        ])
        .next_help_heading("For Gen IR")
        .args(gen_ir::flags())
}

/// One language's run, which the threads share.
struct Campaign<'a> {
    arguments: &'a ArgMatches,
    start: Instant,
    next: AtomicU64,
    passed: AtomicU64,
    symptoms: Mutex<Vec<Symptom>>,
}

impl Campaign<'_> {
    fn number(&self, name: &str) -> Option<u64> {
        self.arguments.get_one(name).copied()
    }

    fn failures(&self) -> u64 {
        self.symptoms.lock().unwrap().len() as u64
    }

    /// The next seeds, up to a multiple of `batch`.
    fn seeds(&self, batch: u64) -> Option<Range<u64>> {
        let end = self.number("from")? + self.number("count")?;
        let after = |seed: u64| (seed + 1).next_multiple_of(batch).min(end);
        let first = self.next.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |seed| {
            (seed < end).then(|| after(seed))
        });
        let is_late =
            self.number("seconds").is_some_and(|most| self.start.elapsed().as_secs() >= most);
        let first =
            first.ok().filter(|_| !is_late && Some(self.failures()) < self.number("failures"))?;
        Some(first..after(first))
    }

    fn pass(&self, count: u64) {
        let before = self.passed.fetch_add(count, Ordering::Relaxed);
        if (before + count) / 1000 > before / 1000 {
            eprintln!("{} passed in {:.0?}", before + count, self.start.elapsed());
        }
    }

    /// Gives the time by which the failure must have been shrunk. An error that repeats gets none.
    fn fail(&self, Failure { symptom, .. }: &Failure) -> Instant {
        let mut seen = self.symptoms.lock().unwrap();
        let is_repeat =
            matches!(symptom, Symptom::Internal(_) | Symptom::Refused(_)) && seen.contains(symptom);
        seen.push(symptom.clone());
        Instant::now()
            + Duration::from_secs(self.number("shrink").filter(|_| !is_repeat).unwrap_or(0))
    }

    fn save(&self, seed: u64, extension: &str, text: &str) -> Result<String> {
        let folder: &PathBuf = self.arguments.get_one("out").expect("it has a default");
        let path = folder.join(format!("{seed}.{extension}"));
        fs::create_dir_all(folder).and_then(|()| fs::write(&path, text))?;
        Ok(path.display().to_string())
    }

    /// Saves a failing kernel, and prints the command that shows its failure.
    fn report(
        &self,
        seed: u64,
        (extension, text): (&str, &str),
        trial: &Trial,
        failure: &Failure,
    ) -> Result<()> {
        let Trial { launch, expected, target, options, order } = trial;
        let mut words = vec![self.save(seed, extension, text)?, format!("--target {target}")];
        words.push(format!(
            "--launch {}",
            self.save(seed, &format!("{extension}.launch.json"), &launch.to_json())?
        ));
        if let Some(expected) = expected {
            words.push(format!(
                "--expect {}",
                self.save(seed, "expected.json", &expected.to_json())?
            ));
        }
        words.extend(options.simd.map(Simd::lanes).map(|lanes| format!("--simd {lanes}")));
        words.extend(options.settings().iter().map(|(key, value)| format!("--set {key}={value}")));
        words.extend(order.map(|order| format!("--order {order}")));
        let bisection = trial.read(text).and_then(|kernel| Bisection::new(kernel, trial.clone()));
        let verdict = bisection.map_or_else(|_| failure.to_string(), |it| it.finish().sentence);
        println!("seed {seed}: {}\n  genplay run {}", verdict.replace('\n', " "), words.join(" "));
        Ok(())
    }

    fn in_threads(&self, work: impl Fn() -> Result<()> + Sync) -> Result<()> {
        let threads =
            self.number("threads").unwrap_or(thread::available_parallelism()?.get() as u64);
        thread::scope(|scope| {
            let workers: Vec<_> = (0..threads).map(|_| scope.spawn(&work)).collect();
            let panicked = |_| Err("the generator or the interpreter panicked".into());
            workers.into_iter().try_for_each(|worker| worker.join().unwrap_or_else(panicked))
        })
    }
}

fn main() -> Result<ExitCode> {
    let arguments = &command().get_matches();
    // A panic in the compiler is reported once, as a failure, and not again while it shrinks.
    std::panic::set_hook(Box::new(|_| {}));
    let mut failures = 0;
    let languages =
        [("gen-ir", gen_ir::run as fn(&Campaign) -> Result<()>), ("opencl", opencl::run)];
    for (language, run) in languages {
        if arguments.get_one::<String>("LANGUAGE").is_some_and(|chosen| chosen != language) {
            continue;
        }
        let next = AtomicU64::new(*arguments.get_one("from").expect("it has a default"));
        let (passed, symptoms) = Default::default();
        let campaign = Campaign { arguments, start: Instant::now(), next, passed, symptoms };
        run(&campaign)?;
        failures += campaign.failures();
        let (failed, time) = (campaign.failures(), campaign.start.elapsed());
        println!(
            "{language}: {} passed and {failed} failed in {time:.0?}",
            campaign.passed.into_inner()
        );
    }
    Ok(ExitCode::from(u8::from(failures > 0)))
}
