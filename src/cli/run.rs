//! The commands that run a kernel.

use std::{
    panic,
    rc::Rc,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use serde_json::Value;
use signal_hook::{consts::SIGINT, flag};

use super::{
    arguments::Arguments,
    job::Job,
    output,
    terminal::{self, Failure, Result},
};
use crate::{
    driver::{
        bisect::Bisection,
        outcome::RunOptions,
        profile::Profile,
        reduce::{Reducer, Trial},
        trial_launch::PROPOSAL_SEED,
    },
    ir::Function,
    run::{
        interpret,
        launch::{Buffer, Expected, Launch, npy},
        sim::{self, Outcome},
    },
    support::{escape, options::Simd},
    views::Scrutiny,
};

/// With the results that were expected.
type Ran = (Outcome, Option<Expected>);

pub fn run(mut job: Job) -> Result<()> {
    let Arguments { max_steps, groups, strict, .. } = job.arguments;
    let max_steps = max_steps.or(job.launch.is_none().then_some(interpret::PATIENCE));
    let options = RunOptions { order: job.order, max_steps, groups, is_thorough: strict };
    let (outcome, expected) = if job.arguments.interpret {
        interpreted(&mut job, &options)
    } else {
        simulated(&mut job, &options)
    }?;
    for (name, path) in &job.arguments.saves {
        for buffer in outcome.buffers.iter().filter(|buffer| buffer.name == *name) {
            output::write(Some(path), &npy::write(buffer))?;
        }
    }
    match job.arguments.numbers {
        true => output::write_json(None, &with_numbers(&outcome))?,
        false => output::write_json(None, &outcome)?,
    }
    outcome
        .findings
        .iter()
        .for_each(|finding| terminal::say(finding.kind.name(), &finding.message));
    outcome.notes.iter().for_each(|note| terminal::say("note", note));
    let is_spotless = outcome.findings.is_empty() && !outcome.is_cut_short;
    if expected.as_ref().is_some_and(|it| it.buffers.is_empty()) && !outcome.buffers.is_empty() {
        return Err("the expected results name no buffer, so nothing was compared"
            .to_owned()
            .into());
    }
    match expected.and_then(|it| it.check(&outcome.buffers).err()) {
        Some(mismatch) => Err(format!("wrong result: {mismatch}").into()),
        None if outcome.has_fault() || (strict && !is_spotless) => Err(Failure::Reported),
        None => Ok(()),
    }
}

/// What JSON has no number for, such as NaN, stands as a string.
fn with_numbers(outcome: &Outcome) -> Value {
    let mut json = serde_json::to_value(outcome).expect("every key is a string");
    for Buffer { name, element, data } in
        outcome.buffers.iter().filter(|it| it.data.len().is_multiple_of(it.element.bytes()))
    {
        let number = |text: String| text.parse::<Value>().unwrap_or(text.into());
        json["buffers"][name] =
            element.split(data).map(|bits| number(element.show(bits))).collect();
    }
    json
}

fn proposed(launch: std::result::Result<Launch, String>) -> Result<Launch> {
    terminal::say(
        "note",
        "there is no --launch, so this is the one that `genplay launch` proposes; it may be the cause of a finding",
    );
    Ok(launch?)
}

pub fn launch(mut job: Job) -> Result<()> {
    let code = job.compile(job.read()?, Scrutiny::Fast)?;
    let (launch, _) =
        job.take_launch(&code.image()?.interface(), || Ok(code.propose(PROPOSAL_SEED)?))?;
    output::write(job.arguments.output.as_deref(), escape::json(&launch.to_json()).as_bytes())
}

fn interpreted(job: &mut Job, options: &RunOptions) -> Result<Ran> {
    let reading = job.read()?;
    let (source_map, function) = (reading.source_map.clone(), job.function(reading)?);
    let proposal =
        job.launch.is_none().then(|| job.compile(job.read()?, Scrutiny::Fast)).transpose()?;
    let propose = || proposed(proposal.expect("there is no launch").propose(PROPOSAL_SEED));
    let (launch, expected) = job.take_launch(&(&function.signature).into(), propose)?;
    if job.arguments.order.is_some() {
        terminal::say("warning", "the interpreter has one order, so --order changes nothing");
    }
    let simd = job.options.simd.unwrap_or(Simd::X16);
    let settings = interpret::Settings { simd, target: Some(job.target), ..options.interpreter() };
    let outcome = interpret::run(&function, &launch, settings).map_err(|error| error.0)?;
    Ok((Outcome::interpreted(outcome, &job.text, &source_map), expected))
}

fn simulated(job: &mut Job, options: &RunOptions) -> Result<Ran> {
    let code = job.compile(job.read()?, Scrutiny::Checked)?;
    let (launch, expected) =
        job.take_launch(&code.image()?.interface(), || proposed(code.propose(PROPOSAL_SEED)))?;
    let (launch, mut progress) = (Rc::new(launch), terminal::Progress::default());
    let outcome =
        code.run(launch.clone(), options, &mut |issued, share| progress.show(issued, share))?;
    drop(progress);
    if let Some(path) = &job.arguments.profile {
        let profile = Profile::new(&outcome.profile, &code.kernel.lines);
        output::write_json(Some(path), &profile)?;
        terminal::say(
            "profile",
            &format!("by the model, the kernel is limited by {}", profile.bound),
        );
        profile.advice.iter().for_each(|advice| terminal::say("profile", advice));
    }
    if job.arguments.trace {
        let steps = sim::Trace::new(code.image()?, launch.clone(), &code.settings(options));
        terminal::trace(steps.map_err(|error| error.0)?);
    }
    if let Some(pinned) = job.pinned()?.filter(|pinned| pinned.code() != code.code()) {
        let then = pinned.run(launch, options, &mut |_, _| {})?;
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
    Ok((outcome, expected))
}

/// Runs `work` on the job's trial. A panic in the compiler is then a failure to study, and would
/// be printed at every try.
fn study(mut job: Job, work: fn(&Job, Function, Trial) -> Result<()>) -> Result<()> {
    let reading = job.read()?;
    let kernel = job.kernel(&reading).unwrap_or_default().into();
    let function = job.function(reading)?;
    let (launch, expected) = job.take_launch(&(&function.signature).into(), || {
        Err(terminal::usage("give --launch FILE"))
    })?;
    let (launch, order) = (Launch { kernel, ..launch }, job.order.map(u64::from));
    let trial = Trial { launch, expected, target: job.target, options: job.options, order };
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let done = panic::catch_unwind(panic::AssertUnwindSafe(|| work(&job, function, trial)));
    panic::set_hook(hook);
    done.unwrap_or_else(|_| {
        Err("the search itself failed; this is a fault in genplay".to_owned().into())
    })
}

pub fn bisect(job: Job) -> Result<()> {
    study(job, |job, function, trial| {
        let bisection = Bisection::new(function, trial);
        let verdict = bisection.map_err(|error| job.refuse(&error))?.finish();
        output::write(None, (escape::line(&verdict.sentence) + "\n").as_bytes())
    })
}

/// Each smaller kernel is saved at once. The first Ctrl-C ends the search with the best so far,
/// and a second ends the program.
pub fn reduce(job: Job) -> Result<()> {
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
