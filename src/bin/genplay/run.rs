//! The commands that run a kernel.

use std::panic;

use genplay::{
    driver::reduce::Trial,
    run::{
        interpret,
        launch::Expected,
        sim::{self, Outcome},
    },
    support::{escape, options::Simd},
    views::{Care, data::run::Reduction, outcome, shrinking::Shrinking},
};

use crate::{
    job::Job,
    terminal::{self, Failure, Result},
};

pub fn run(job: &Job) -> Result<()> {
    let outcome = if job.arguments.interpret { interpreted(job) } else { simulated(job) }?;
    terminal::write(None, escape::json(&(outcome.to_json() + "\n")).as_bytes())?;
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
    let code = job.compile(job.read()?, Care::Checked)?;
    let outcome =
        outcome::simulate(code.image()?, launch, job.order)?.after(code.dependency_findings());
    if job.arguments.trace {
        let steps = sim::Trace::new(code.image()?, launch, &outcome::settings(job.order));
        terminal::trace(steps.map_err(|error| error.0)?);
    }
    if let Some(pinned) = job.pinned()?.filter(|pinned| pinned.code() != code.code()) {
        let then = outcome::simulate(pinned.image()?, launch, job.order)?;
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

/// Each smaller kernel is saved at once, so a reduction that is stopped leaves the best so far.
pub fn reduce(job: &Job) -> Result<()> {
    let (target, mut launch) = (job.target, job.launch()?.clone());
    launch.kernel = job.kernel(&job.read()?).unwrap_or_default().into();
    let trial = Trial { launch, target, options: job.options, order: job.order.map(u64::from) };
    // A panic in the compiler is a failure to keep, and would be printed at every try.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let reduced = panic::catch_unwind(panic::AssertUnwindSafe(|| shrink(job, trial)));
    panic::set_hook(hook);
    reduced.unwrap_or_else(|_| {
        Err("the reducer itself failed; this is a fault in genplay".to_owned().into())
    })
}

fn shrink(job: &Job, trial: Trial) -> Result<()> {
    let mut shrinking =
        Shrinking::start(&job.text.string, trial).map_err(|error| job.refuse(&error))?;
    let (output, mut best) = (job.arguments.output.as_deref(), shrinking.progress());
    terminal::say("keeping", &best.failure);
    while !best.done {
        let next = shrinking.advance();
        if next.instructions < best.instructions {
            let Reduction { instructions, original_instructions: all, attempts, .. } = next;
            terminal::say(
                "progress",
                &format!("{instructions} of {all} instructions, after {attempts} tries"),
            );
            output.map(|path| terminal::write(Some(path), next.text.as_bytes())).transpose()?;
        }
        best = next;
    }
    terminal::say("done", &format!("{} instructions; {}", best.instructions, best.failure));
    terminal::write(
        output,
        if output.is_some() { best.text } else { escape::lines(&best.text) }.as_bytes(),
    )
}
