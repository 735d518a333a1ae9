//! Compiles and simulates a kernel, and holds the result against the interpreter's.

use std::{fmt, panic};

use crate::{
    driver::{
        blame,
        pipeline::{self, Compiled, Stage},
        reading::{Reading, refusal},
    },
    hardware::target::Target,
    ir::Function,
    run::{
        interpret::{self, FaultKind},
        launch::{Buffer, Expected, Launch, Mismatch},
        sim::{self, FindingKind},
    },
    support::{
        diagnostic::{Diagnostic, Result, Severity, Span},
        limits::Limit,
        options::{Options, Simd},
        text::Text,
    },
};

/// No instruction of the IR becomes this many of the machine's.
const MAX_ISSUED_FOR_A_STEP: u64 = 4000;

#[derive(Clone, Debug)]
pub struct Trial {
    /// It names the kernel, or else the first is meant.
    pub launch: Launch,
    /// With these, results that meet them are right, whatever the interpreter gives.
    pub expected: Option<Expected>,
    pub target: Target,
    pub options: Options,
    pub order: Option<u64>,
}

/// Failures with equal symptoms count as the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Symptom {
    /// An internal error or a panic, with the words that its message starts with.
    Internal(String),
    /// The reader took the kernel, and a later stage did not.
    Refused(String),
    Finding(FindingKind),
    /// The simulator and the interpreter disagree.
    WrongResult,
    /// They agree, and the expected results do not.
    Unexpected(WrongValue),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrongValue {
    buffer: String,
    index: usize,
    actual: u64,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub symptom: Symptom,
    pub message: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.symptom {
            Symptom::Internal(_) => "internal error",
            Symptom::Refused(_) => "refused",
            Symptom::Finding(kind) => kind.name(),
            Symptom::WrongResult | Symptom::Unexpected(_) => "wrong result",
        };
        write!(f, "{kind}: {}", self.message)
    }
}

impl From<Diagnostic> for Failure {
    fn from(Diagnostic { severity, message, .. }: Diagnostic) -> Self {
        let words = message.chars().filter(char::is_ascii_alphabetic).take(24).collect();
        let is_internal = severity == Severity::Internal;
        Self {
            symptom: if is_internal { Symptom::Internal(words) } else { Symptom::Refused(words) },
            message,
        }
    }
}

/// A kernel's results in the simulator and in the interpreter.
struct Results {
    simulated: sim::Outcome,
    interpreted: interpret::Outcome,
    simd: Simd,
}

fn at_fault(fault: &interpret::Fault) -> Diagnostic {
    let blame = match fault.kind {
        FaultKind::StepLimit => "the run is endless, or too long to search; try a smaller launch",
        _ => "the kernel is at fault, even in the interpreter",
    };
    Diagnostic::error(fault.span, format!("{blame}: {}", fault.message))
}

impl Trial {
    const NOTHING_FAILS: &str =
        "nothing fails: there is no internal error, no finding and no wrong result";

    /// Where panics unwind, one becomes an internal error.
    pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
        panic::catch_unwind(panic::AssertUnwindSafe(work)).unwrap_or_else(|payload| {
            let literal = payload.downcast_ref::<&str>().copied();
            let message = literal.or(payload.downcast_ref::<String>().map(String::as_str));
            Err(Diagnostic::internal(Span::default(), message.unwrap_or("a panic")))
        })
    }

    pub fn reading(&self, text: &str) -> Result<Reading> {
        Reading::new(Text::new(text.into()).into(), self.target)
    }

    /// The kernel that the launch names.
    pub fn choose(&self, reading: &mut Reading) -> Result<Function> {
        let name = Some(&*self.launch.kernel).filter(|name| !name.is_empty());
        Self::guarded(|| reading.function(name))
    }

    pub fn read(&self, text: &str) -> Result<Function> {
        self.choose(&mut self.reading(text)?)
    }

    pub fn interpret(
        &self,
        kernel: &Function,
        settings: interpret::Settings,
    ) -> Result<interpret::Outcome> {
        let simd = self.options.simd.unwrap_or(settings.simd);
        let settings = interpret::Settings { simd, target: Some(self.target), ..settings };
        interpret::run(kernel, &self.launch, settings).map_err(|error| refusal(error.0))
    }

    pub fn compile(
        &self,
        kernel: &Function,
        observe: &mut dyn FnMut(&'static str, Stage),
    ) -> Result<Compiled> {
        Self::guarded(|| {
            pipeline::compile_checked(kernel.clone(), self.target, &self.options, observe)
        })
    }

    pub fn width_of(compiled: &Compiled) -> Simd {
        Simd::from_lanes(compiled.image.simd.into()).unwrap_or(Simd::X16)
    }

    /// The steps after which a compiled form of it counts as endless.
    pub fn steps_allowed_after(outcome: &interpret::Outcome) -> u64 {
        (outcome.steps * MAX_ISSUED_FOR_A_STEP).min(Limit::Steps.most())
    }

    /// What goes wrong, if anything. It is an error if the launch does not fit, or if the kernel
    /// is faulty in the interpreter too.
    pub fn judge(&self, kernel: &Function) -> Result<Option<Failure>> {
        let Results { simulated, interpreted, simd } = match self.run(kernel)? {
            Ok(results) => results,
            Err(failure) => return Ok(Some(failure)),
        };
        let failure = match Self::finding(&simulated, &interpreted) {
            Some(finding) => Some(finding),
            None => self.compare(&simulated.buffers, &interpreted)?,
        };
        // Only a failure needs someone to blame, and the search for the kernel's own faults is slow.
        if failure.as_ref().is_some_and(|it| !matches!(it.symptom, Symptom::Unexpected(_))) {
            let settings = interpret::Settings { simd, ..Default::default() };
            let reversed =
                || self.interpret(kernel, interpret::Settings { reversed: true, ..settings }).ok();
            let sanitized = self.sanitize(kernel, simd)?;
            if let Some(reason) = blame::no_one_result(&sanitized, &simulated, &reversed) {
                return Err(refusal(reason));
            }
        }
        Ok(failure)
    }

    /// As [`Self::judge`], but it is also an error if nothing fails.
    pub fn failure(&self, kernel: &Function) -> Result<Failure> {
        match self.judge(kernel)? {
            Some(failure) => Ok(failure),
            None => self.sanitize(kernel, Simd::X16).and(Err(refusal(Self::NOTHING_FAILS))),
        }
    }

    /// It is an error if the kernel has a fault of its own.
    fn sanitize(&self, kernel: &Function, simd: Simd) -> Result<interpret::Outcome> {
        let settings = interpret::Settings { simd, sanitizes: true, ..Default::default() };
        let outcome = self.interpret(kernel, settings)?;
        outcome.blame(true).map(at_fault).map_or(Ok(outcome), Err)
    }

    /// An overrun counts only if the kernel has none of its own.
    fn finding(simulated: &sim::Outcome, interpreted: &interpret::Outcome) -> Option<Failure> {
        let counts = |it: &&sim::Finding| {
            it.kind.is_fault() || (it.kind == FindingKind::OutOfBounds && !interpreted.has_strayed)
        };
        let found = simulated.findings.iter().find(counts)?;
        Some(Failure { symptom: Symptom::Finding(found.kind), message: found.message.clone() })
    }

    fn compare(
        &self,
        simulated: &[Buffer],
        interpreted: &interpret::Outcome,
    ) -> Result<Option<Failure>> {
        let unexpected = match self.expected.as_ref().map(|it| it.check(simulated)) {
            None => None,
            Some(Ok(())) => return Ok(None),
            Some(Err(mismatch)) => {
                let message = mismatch.to_string();
                let Mismatch::Value { buffer, index, actual, .. } = mismatch else {
                    return Err(refusal(message));
                };
                Some(Failure {
                    symptom: Symptom::Unexpected(WrongValue { buffer, index, actual }),
                    message,
                })
            }
        };
        // The interpreter is the better judge where it will do, since it follows each edit.
        let mismatch = blame::reference(interpreted).check(simulated).err();
        let wrong =
            mismatch.map(|it| Failure { symptom: Symptom::WrongResult, message: it.to_string() });
        Ok(wrong.or(unexpected))
    }

    /// Whether the kernel runs with no other failure, and leaves this very value.
    pub fn gives(&self, kernel: &Function, value: &WrongValue) -> bool {
        let (Ok(Ok(results)), Some(expected)) = (self.run(kernel), &self.expected) else {
            return false;
        };
        let Results { simulated, interpreted, .. } = &results;
        let buffers = simulated.buffers.iter().filter(|buffer| buffer.name == value.buffer);
        let mut wrong = buffers.flat_map(|buffer| expected.wrong_elements(buffer));
        Self::finding(simulated, interpreted).is_none()
            && wrong.any(|(index, actual, _)| (index, actual) == (value.index, value.actual))
    }

    fn run(&self, kernel: &Function) -> Result<std::result::Result<Results, Failure>> {
        let compiled = match self.compile(kernel, &mut |_, _| {}) {
            Ok(compiled) => compiled,
            Err(error) => return Ok(Err(error.into())),
        };
        let simd = Self::width_of(&compiled);
        let reference =
            self.interpret(kernel, interpret::Settings { simd, ..Default::default() })?;
        if let Some(fault) = reference.faults.first() {
            return Err(at_fault(fault));
        }
        let step_limit = Self::steps_allowed_after(&reference);
        let settings = sim::Settings { order: self.order, step_limit, ..compiled.simulation() };
        let simulate =
            || sim::run(&compiled.image, &self.launch, &settings).map_err(|it| refusal(it.0));
        let outcome = match Self::guarded(simulate) {
            Ok(outcome) => outcome,
            Err(error) => return Ok(Err(error.into())),
        };
        if !compiled.swaps.is_empty() {
            let message = "the schedule swapped two instructions whose bytes overlap".to_owned();
            return Ok(Err(Failure {
                symptom: Symptom::Finding(FindingKind::Dependency),
                message,
            }));
        }
        Ok(Ok(Results { simulated: outcome, interpreted: reference, simd }))
    }
}
