//! The commands that run a kernel.

use genplay::{
    ir::interpret,
    launch::Expected,
    options::Simd,
    report::{
        Care, escape,
        outcome::{self, Outcome},
    },
    target::Target,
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
    // IR reads the same for every target, and anything else is refused next.
    let reading = job.read(Target::Skl)?;
    let kernel = job.kernel(&reading);
    let function = reading.into_function(kernel).map_err(|error| job.refuse(&error))?;
    let simd = job.options.simd.unwrap_or(Simd::X16);
    let outcome =
        interpret::run(&function, launch, interpret::Settings { simd, ..Default::default() });
    Ok(Outcome::interpreted(outcome.map_err(|error| error.0)?, &job.text))
}

fn simulated(job: &Job) -> Result<Outcome> {
    let (target, launch) = (job.target()?, job.launch()?);
    let code = job.compile(job.read(target)?, Care::Checked)?;
    let outcome =
        outcome::simulate(code.image()?, launch, job.order)?.after(code.dependency_findings());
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

pub fn reduce(_job: &Job) -> Result<()> {
    Err(Failure::Refused("the reducer is not connected yet".into()))
}
