//! Finds the first pass after which a kernel's results differ.
//!
//! The IR after each pass runs in the interpreter. Machine code can run only when it is finished,
//! so each optional machine pass is judged by compiling without it and without those after it.

use std::collections::VecDeque;

use super::{
    blame,
    pipeline::{Stage, stage},
    reading::refusal,
    reduce::{Failure, Symptom, Trial},
};
use crate::{
    ir::Function,
    run::{interpret, launch::Expected},
    support::{diagnostic::Result, options::Options},
};

/// The stage that no pass has touched.
pub const READ: &str = "read";
const ENCODING: &str = "compaction";

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Verdict {
    /// A pass's name, or `read` if the kernel is wrong before any. A panic has none.
    pub pass: Option<String>,
    pub sentence: String,
}

impl Verdict {
    fn against(pass: &str, failure: &str) -> Self {
        let sentence = match pass {
            READ => format!("the kernel is wrong as it is read, before any pass: {failure}"),
            _ => format!("the first pass that goes wrong is `{pass}`: {failure}"),
        };
        Self { pass: Some(pass.into()), sentence }
    }
}

enum Suspect {
    Ir(Box<Function>),
    /// The options that leave out every optional pass after it.
    Machine(Options),
}

pub struct Bisection {
    trial: Trial,
    kernel: Function,
    /// How the whole compilation fails.
    failure: Failure,
    /// The expected results, or else the interpreter's for the kernel as it is read.
    reference: Expected,
    settings: interpret::Settings,
    suspects: VecDeque<(&'static str, Suspect)>,
    total: usize,
    last_stage: &'static str,
    verdict: Option<Verdict>,
}

impl Bisection {
    /// It is an error if the kernel does not fail.
    pub fn new(kernel: Function, mut trial: Trial) -> Result<Self> {
        let failure = trial.failure(&kernel)?;
        match failure.symptom {
            Symptom::Refused(_) => return Err(refusal(failure.message)),
            Symptom::Internal(_) | Symptom::Finding(_) => trial.expected = None,
            Symptom::WrongResult | Symptom::Unexpected(_) => {}
        }
        let mut suspects = VecDeque::from([(READ, Suspect::Ir(kernel.clone().into()))]);
        let mut last_stage = READ;
        let compiled = trial.compile(&kernel, &mut |pass, stage| {
            last_stage = pass;
            if let Stage::Ir(function) = stage {
                suspects.push_back((pass, Suspect::Ir(function.clone().into())));
            }
        });
        let mut settings = interpret::Settings::default();
        if let Ok(compiled) = compiled {
            settings.simd = Trial::width_of(&compiled);
            let all = Options { simd: Some(settings.simd), ..trial.options };
            let whole = Options { compact: false, ..all };
            let unscheduled = Options { post_schedule: false, ..whole };
            // The allocation has a checker of its own, which has passed.
            let machine = [
                (stage::SELECTION, Options { pre_schedule: false, ..unscheduled }),
                (stage::FIRST_SCHEDULE, unscheduled),
                (stage::FINAL, whole),
                (ENCODING, all),
            ];
            suspects.extend(machine.map(|(pass, options)| (pass, Suspect::Machine(options))));
        }
        let first = trial.interpret(&kernel, settings)?;
        settings.step_limit = Trial::steps_allowed_after(&first);
        let reference = trial.expected.clone().unwrap_or_else(|| blame::reference(&first));
        let total = suspects.len();
        Ok(Self {
            trial,
            kernel,
            failure,
            reference,
            settings,
            suspects,
            total,
            last_stage,
            verdict: None,
        })
    }

    /// Judges one more pass, and gives the verdict once there is one.
    pub fn step(&mut self) -> Option<&Verdict> {
        if self.verdict.is_none() {
            self.verdict = match self.suspects.pop_front() {
                Some((pass, suspect)) => {
                    self.judge(&suspect).map(|failure| Verdict::against(pass, &failure))
                }
                None => Some(self.unfinished()),
            };
        }
        self.verdict.as_ref()
    }

    pub fn finish(mut self) -> Verdict {
        loop {
            if let Some(verdict) = self.step() {
                return verdict.clone();
            }
        }
    }

    /// The passes that have been judged, and all that may have to be.
    pub fn progress(&self) -> (usize, usize) {
        (self.total - self.suspects.len(), self.total)
    }

    fn judge(&self, suspect: &Suspect) -> Option<String> {
        match suspect {
            Suspect::Ir(function) => {
                let outcome = match self.trial.interpret(function, self.settings) {
                    Ok(outcome) => outcome,
                    Err(error) => return Some(error.message),
                };
                let fault = outcome.faults.first().map(|fault| format!("fault: {}", fault.message));
                let mismatch = self.reference.check(&outcome.buffers).err();
                fault.or(mismatch.map(|mismatch| format!("wrong result: {mismatch}")))
            }
            Suspect::Machine(options) => {
                let trial = Trial { options: *options, ..self.trial.clone() };
                let failure = trial.judge(&self.kernel).ok().flatten();
                failure
                    .filter(|it| !matches!(it.symptom, Symptom::Refused(_)))
                    .map(|it| it.to_string())
            }
        }
    }

    /// Every stage that was made is right, so the compilation stopped in the pass that is at fault.
    fn unfinished(&self) -> Verdict {
        let failure = self.failure.to_string();
        match failure.split_once("in the pass `").and_then(|(_, rest)| rest.split_once("`: ")) {
            Some((pass, cause)) => Verdict::against(pass, &format!("internal error: {cause}")),
            None => Verdict {
                pass: None,
                sentence: format!("the compiler stops after `{}`: {failure}", self.last_stage),
            },
        }
    }
}
