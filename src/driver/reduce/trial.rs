//! Compiles and simulates a kernel, and holds the result against the interpreter's.

use std::{fmt, panic};

use crate::{
    driver::pipeline::{self, Compiled, Stage},
    frontend,
    hardware::target::Target,
    ir::Function,
    run::{
        interpret,
        launch::{Expected, Launch},
        sim::{self, FindingKind},
    },
    support::{
        diagnostic::{Diagnostic, Result, Severity, Span},
        limits::Limit,
        options::{Options, Simd},
    },
};

/// Reals may differ this much, since products may be fused and sums reordered.
pub const TOLERANCE: f64 = 1e-3;
/// No instruction of the IR becomes this many of the machine's.
const MOST_ISSUED_FOR_A_STEP: u64 = 4000;

#[derive(Clone, Debug)]
pub struct Trial {
    /// It names the kernel, or else the first is meant.
    pub launch: Launch,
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
    WrongResult,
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
            Symptom::WrongResult => "wrong result",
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

fn placeless(message: String) -> Diagnostic {
    Diagnostic::error(Span::default(), message)
}

/// Where panics unwind, one becomes an internal error.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(panic::AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let literal = payload.downcast_ref::<&str>().copied();
        let message = literal.or(payload.downcast_ref::<String>().map(String::as_str));
        Err(Diagnostic::internal(Span::default(), message.unwrap_or("a panic")))
    })
}

impl Trial {
    pub fn read(&self, text: &str) -> Result<Function> {
        let mut kernels = frontend::kernels(text)?;
        let name = &self.launch.kernel;
        let names: Vec<_> = kernels.iter().map(|kernel| kernel.signature.name.clone()).collect();
        let position = names.iter().position(|it| it == name || name.is_empty());
        Ok(kernels.swap_remove(position.ok_or_else(|| frontend::no_kernel(name, &names))?))
    }

    pub fn interpret(
        &self,
        kernel: &Function,
        settings: interpret::Settings,
    ) -> Result<interpret::Outcome> {
        let simd = self.options.simd.unwrap_or(settings.simd);
        let settings = interpret::Settings { simd, target: Some(self.target), ..settings };
        interpret::run(kernel, &self.launch, settings).map_err(|error| placeless(error.0))
    }

    fn compile(
        &self,
        kernel: &Function,
        observe: &mut dyn FnMut(&'static str, Stage),
    ) -> Result<Compiled> {
        guarded(|| pipeline::compile_checked(kernel.clone(), self.target, &self.options, observe))
    }

    /// What goes wrong, if anything. It is an error if the launch does not fit, or if the kernel
    /// is faulty in the interpreter too.
    pub fn judge(&self, kernel: &Function) -> Result<Option<Failure>> {
        let compiled = match self.compile(kernel, &mut |_, _| {}) {
            Ok(compiled) => compiled,
            Err(error) => return Ok(Some(error.into())),
        };
        let simd = Simd::from_lanes(compiled.image.simd.into()).unwrap_or(Simd::X16);
        let reference =
            self.interpret(kernel, interpret::Settings { simd, ..Default::default() })?;
        if let Some(fault) = reference.faults.first() {
            let message =
                format!("the kernel is at fault, even in the interpreter: {}", fault.message);
            return Err(Diagnostic::error(fault.span, message));
        }
        let step_limit = (reference.steps * MOST_ISSUED_FOR_A_STEP).min(Limit::Steps.most());
        let settings = sim::Settings { order: self.order, step_limit };
        let simulate =
            || sim::run(&compiled.image, &self.launch, &settings).map_err(|it| placeless(it.0));
        let outcome = match guarded(simulate) {
            Ok(outcome) => outcome,
            Err(error) => return Ok(Some(error.into())),
        };
        let finding = |kind, message| Failure { symptom: Symptom::Finding(kind), message };
        if !compiled.swaps.is_empty() {
            let message = "the schedule swapped two instructions whose bytes overlap".to_owned();
            return Ok(Some(finding(FindingKind::Dependency, message)));
        }
        let counts = |it: &sim::Finding| it.kind.is_fault() || !reference.has_strayed;
        if let Some(found) = outcome.findings.into_iter().find(counts) {
            return Ok(Some(finding(found.kind, found.message)));
        }
        let expected = Expected { tolerance: TOLERANCE, ..Expected::exactly(&reference.buffers) };
        let mismatch = expected.check(&outcome.buffers).err();
        Ok(mismatch.map(|it| Failure { symptom: Symptom::WrongResult, message: it.to_string() }))
    }

    /// The first pass on the IR after which the interpreter gives other results, or a fault.
    pub fn guilty_pass(&self, kernel: &Function) -> Option<&'static str> {
        let reference = self.interpret(kernel, Default::default()).ok()?;
        let expected = Expected { tolerance: TOLERANCE, ..Expected::exactly(&reference.buffers) };
        let step_limit = reference.steps * MOST_ISSUED_FOR_A_STEP;
        let mut guilty = None;
        _ = self.compile(kernel, &mut |name, stage| {
            if let (None, Stage::Ir(function)) = (guilty, stage) {
                let outcome = self
                    .interpret(function, interpret::Settings { step_limit, ..Default::default() });
                let agrees = outcome
                    .is_ok_and(|it| it.faults.is_empty() && expected.check(&it.buffers).is_ok());
                guilty = (!agrees).then_some(name);
            }
        });
        guilty
    }
}
