//! What a run's results are held against, and what may truly be said of them.

use super::data::run::{Reference, Verdict};
use crate::{
    driver::{blame, product::Product},
    run::{interpret, launch::Expected, sim},
};

pub struct Judgement {
    pub verdict: Verdict,
    pub sentence: String,
    pub reference: Option<(Reference, Expected)>,
    /// The run failed, and the kernel itself is not to blame.
    pub blames_compiler: bool,
}

/// Why the kernel's own results are nothing to hold the code against.
fn unsoundness(
    interpreted: &interpret::Outcome,
    ran: &sim::Outcome,
    differ: bool,
    reversed: blame::Reversed,
    code: &Product,
) -> Option<String> {
    let Some(fault) = interpreted.blame(differ) else {
        let strays = "the kernel reaches outside its buffers, so it has no one right result";
        let reason = blame::no_one_result(interpreted, ran, reversed);
        return reason.or((interpreted.has_strayed && differ).then_some(strays)).map(String::from);
    };
    let line =
        fault.location(&code.text, &code.source_map).map_or(String::new(), |it| format!(" ({it})"));
    let blame = format!("the kernel is at fault{line}, even in the interpreter");
    // A finding gives the others in full.
    Some(match fault.is_of_source() {
        true => blame,
        false => format!("{blame}: {}", fault.message.trim_end_matches('.')),
    })
}

/// `interpreted` is an error where the interpreter could not be asked, and says why.
pub fn judge(
    ran: &sim::Outcome,
    interpreted: &Result<interpret::Outcome, String>,
    reversed: blame::Reversed,
    expected: Option<Expected>,
    code: &Product,
) -> Judgement {
    let own = interpreted.as_ref().map_err(String::clone).and_then(|outcome| {
        let own = blame::reference(outcome);
        let differ = own.check(&ran.buffers).is_err();
        unsoundness(outcome, ran, differ, reversed, code).map_or(Ok(own), Err)
    });
    let departs = own.as_ref().is_ok_and(|own| own.check(&ran.buffers).is_err());
    let is_sound = own.is_ok();
    let reference = match expected {
        Some(expected) if expected.buffers.is_empty() => {
            Err("the expected results name no buffer".into())
        }
        Some(expected) => Ok((Reference::Expected, expected)),
        None if ran.buffers.is_empty() => Err("the launch has no buffer".into()),
        None => own.map(|own| (Reference::Interpreter, own)),
    };
    let checked = reference.as_ref().map(|(kind, expected)| (kind, expected.check(&ran.buffers)));
    let (verdict, mut sentence) = match checked {
        Ok((Reference::Interpreter, Ok(()))) => {
            (Verdict::Right, "The results agree with the interpreter's.".into())
        }
        Ok((Reference::Interpreter, Err(mismatch))) => {
            (Verdict::Failed, format!("Unlike the interpreter's result: {mismatch}."))
        }
        Ok((Reference::Expected, Ok(()))) => {
            (Verdict::Right, "The results are the expected ones.".into())
        }
        Ok((Reference::Expected, Err(mismatch))) if is_sound && !departs => (
            Verdict::Failed,
            format!(
                "Not as expected: {mismatch}. The interpreter agrees with the code, so look to the \
                 kernel, the launch or the expected results."
            ),
        ),
        Ok((Reference::Expected, Err(mismatch))) => {
            (Verdict::Failed, format!("Wrong result: {mismatch}."))
        }
        Err(reason) => (Verdict::Unchecked, format!("The results were not compared: {reason}.")),
    };
    match ran.findings.len() {
        0 => {}
        1 => sentence += " There is 1 finding.",
        count => sentence += &format!(" There are {count} findings."),
    }
    let overruns = ran.findings.iter().any(|it| it.kind == sim::FindingKind::OutOfBounds);
    Judgement {
        verdict: match verdict {
            _ if ran.has_fault() => Verdict::Failed,
            Verdict::Right if overruns => Verdict::Doubtful,
            verdict => verdict,
        },
        sentence,
        reference: reference.ok(),
        blames_compiler: is_sound && (departs || ran.has_fault()),
    }
}
