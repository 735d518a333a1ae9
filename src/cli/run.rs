//! The commands that run a kernel.

use std::{
    panic,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use signal_hook::{consts::SIGINT, flag};

use super::{
    job::Job,
    output,
    terminal::{self, Failure, Result},
};
use crate::{
    driver::{
        bisect::Bisection,
        outcome,
        reading::Reading,
        reduce::{Reducer, Trial},
    },
    run::{
        interpret,
        launch::Expected,
        sim::{self, Outcome},
    },
    support::{escape, options::Simd},
    views::Scrutiny,
};

pub fn run(job: &Job) -> Result<()> {
    let outcome = if job.arguments.interpret { interpreted(job) } else { simulated(job) }?;
    output::write_json(None, &outcome)?;
    for finding in &outcome.findings {
        terminal::say(finding.kind.name(), &finding.message);
    }
    let mismatch = job.expected.as_ref().and_then(|it| it.check(&outcome.buffers).err());
    match mismatch {
        Some(mismatch) => Err(format!("wrong result: {mismatch}").into()),
        None if outcome.has_fault() => Err(Failure::Reported),
        None => Ok(()),
    }
}

fn interpreted(job: &Job) -> Result<Outcome> {
    let launch = job.launch()?;
    let function = job.function(job.read()?)?;
    if job.arguments.order.is_some() {
        terminal::say("warning", "the interpreter has one order, so --order changes nothing");
    }
    let simd = job.options.simd.unwrap_or(Simd::X16);
    let outcome = interpret::run(
        &function,
        launch,
        interpret::Settings { simd, target: Some(job.target), ..Default::default() },
    );
    Ok(Outcome::interpreted(outcome.map_err(|error| error.0)?, &job.text))
}

fn simulated(job: &Job) -> Result<Outcome> {
    let launch = job.launch()?;
    let code = job.compile(job.read()?, Scrutiny::Checked)?;
    let outcome = outcome::simulate(
        &code.kernel,
        launch,
        &outcome::settings(job.order),
        code.dependency_findings(),
    )?;
    if job.arguments.trace {
        let steps = sim::Trace::new(code.image()?, launch, &outcome::settings(job.order));
        terminal::trace(steps.map_err(|error| error.0)?);
    }
    if let Some(pinned) = job.pinned()?.filter(|pinned| pinned.code() != code.code()) {
        let then =
            outcome::simulate(&pinned.kernel, launch, &outcome::settings(job.order), Vec::new())?;
        let results = match Expected::exactly(&then.buffers).check(&outcome.buffers) {
            Ok(()) => "today's code gives the same results".into(),
            Err(mismatch) => format!("with today's code {mismatch} from the pinned code"),
        };
        let (issued, findings) = (then.issued, then.findings.len());
        terminal::say(
            "note",
            &format!(
                "the pinned code issues {issued} instructions, with {findings} findings; {results}"
            ),
        );
    }
    Ok(outcome)
}

/// Runs `work` on the job's trial. A panic in the compiler is then a failure to study, and would
/// be printed at every try.
fn study(job: &Job, work: fn(&Job, Reading, Trial) -> Result<()>) -> Result<()> {
    let (target, mut launch, reading) = (job.target, job.launch()?.clone(), job.read()?);
    launch.kernel = job.kernel(&reading).unwrap_or_default().into();
    let (expected, order) = (job.expected.clone(), job.order.map(u64::from));
    let trial = Trial { launch, expected, target, options: job.options, order };
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let done = panic::catch_unwind(panic::AssertUnwindSafe(|| work(job, reading, trial)));
    panic::set_hook(hook);
    done.unwrap_or_else(|_| {
        Err("the search itself failed; this is a fault in genplay".to_owned().into())
    })
}

pub fn bisect(job: &Job) -> Result<()> {
    study(job, |job, reading, trial| {
        let bisection = Bisection::new(job.function(reading)?, trial);
        let verdict = bisection.map_err(|error| job.refuse(&error))?.finish();
        output::write(None, (escape::line(&verdict.sentence) + "\n").as_bytes())
    })
}

/// Each smaller kernel is saved at once. The first Ctrl-C ends the search with the best so far,
/// and a second ends the program.
pub fn reduce(job: &Job) -> Result<()> {
    study(job, |job, _, trial| {
        let mut reducer =
            Reducer::new(&job.text.string, trial).map_err(|error| job.refuse(&error))?;
        let is_stopped = Arc::new(AtomicBool::new(false));
        flag::register_conditional_default(SIGINT, is_stopped.clone())
            .and_then(|_| flag::register(SIGINT, is_stopped.clone()))
            .map_err(|error| format!("cannot wait for Ctrl-C: {error}"))?;
        terminal::say("keeping", &reducer.failure().to_string());

        let (path, all) = (job.arguments.output.as_deref(), reducer.original_instructions());
        let (mut saved, mut is_done) = (all, false);
        while !is_done && !is_stopped.load(Ordering::Relaxed) {
            is_done = reducer.advance();
            if reducer.instructions() < saved {
                saved = reducer.instructions();
                path.map(|path| output::write(Some(path), reducer.text().as_bytes()))
                    .transpose()?;
                let tries = reducer.trials();
                terminal::say(
                    "progress",
                    &format!("{saved} of {all} instructions, after {tries} tries"),
                );
            }
        }
        let state = if is_done { "done" } else { "stopped" };
        terminal::say(state, &format!("{saved} instructions; {}", reducer.failure()));
        let text =
            if path.is_some() { reducer.text().into() } else { escape::lines(reducer.text()) };
        output::write(path, text.as_bytes())?;
        if is_done { Ok(()) } else { Err(Failure::Interrupted) }
    })
}
