//! A run in slices: the simulator first, and then the interpreter to compare it with.

use super::{
    Compilation, Result,
    data::run::{Finding, Progress, Reference, RunRequest},
    outcome,
    results::Results,
};
use crate::{
    driver::reduce::TOLERANCE,
    run::{
        interpret::{self, FaultKind, Interpreter},
        launch::{Expected, Launch},
        sim,
    },
    support::options::Simd,
};

/// Instructions in one slice, which takes some tens of milliseconds.
const SLICE: u64 = 100_000;

pub struct Execution {
    launch: Launch,
    pub(super) debugger: sim::Debugger,
    simulator: sim::Run,
    is_simulated: bool,
    /// Until it has given the reference.
    interpreter: Option<Interpreter>,
    /// Until the results have taken it.
    reference: Option<Result<(Reference, Expected)>>,
    results: Option<Results>,
}

impl RunRequest {
    pub fn parse(&self) -> Result<(Launch, Option<Expected>)> {
        let launch = Launch::from_json(&self.launch).map_err(|error| error.0)?;
        let expected = self.expected.as_deref().map(Expected::from_json).transpose();
        Ok((launch, expected.map_err(|error| error.0)?))
    }
}

impl Execution {
    pub fn start(code: &Compilation, request: &RunRequest) -> Result<Self> {
        let (image, (launch, expected)) = (code.image()?, request.parse()?);
        let settings = outcome::settings(request.order);
        let simulator = sim::Run::new(image, &launch, &settings).map_err(|error| error.0)?;
        let debugger = sim::Debugger::new(image, &launch, &settings).map_err(|error| error.0)?;
        let simd = Simd::try_from(u32::from(image.simd)).unwrap_or(Simd::X16);
        let interpret = |function| {
            Interpreter::new(
                function,
                &launch,
                interpret::Settings { simd, target: Some(code.target), ..Default::default() },
            )
        };
        let (interpreter, reference) = match (expected, code.function().cloned().map(interpret)) {
            (Some(expected), _) => (None, Some(Ok((Reference::Expected, expected)))),
            (None, Some(Ok(interpreter))) => (Some(interpreter), None),
            (None, Some(Err(error))) => (None, Some(Err(error.0))),
            (None, None) => {
                (None, Some(Err("there is no IR to interpret, and no expected results".into())))
            }
        };
        Ok(Self {
            launch,
            debugger,
            simulator,
            is_simulated: false,
            interpreter,
            reference,
            results: None,
        })
    }

    pub fn advance(&mut self, code: &Compilation) -> Progress {
        self.is_simulated = self.is_simulated || self.simulator.advance(SLICE);
        let is_simulated = self.is_simulated;
        if let Some(interpreter) = self.interpreter.take_if(|it| is_simulated && it.advance(SLICE))
        {
            self.reference = Some(reference(interpreter.finish()));
        }
        if let Some(reference) = self.reference.take_if(|_| is_simulated) {
            let outcome = self.simulator.outcome().after(code.dependency_findings());
            let findings = outcome.findings.iter().map(|it| finding(code, it)).collect();
            let threads = self.simulator.threads();
            self.results =
                Some(Results::new(&outcome, findings, threads, &self.launch, &reference));
        }
        let simulated = self.simulator.progress();
        Progress {
            issued: self.simulator.issued() as f64,
            fraction: self
                .interpreter
                .as_ref()
                .map_or(simulated, |it| simulated.midpoint(it.progress())),
            result: self.results.as_ref().map(|results| results.summary.clone()),
        }
    }

    pub fn results(&self) -> Result<&Results> {
        self.results.as_ref().ok_or_else(|| "the run has not ended".into())
    }
}

/// A run that the interpreter could not finish is nothing to compare with.
fn reference(outcome: interpret::Outcome) -> Result<(Reference, Expected)> {
    match outcome.faults.into_iter().find(|fault| fault.kind != FaultKind::Undefined) {
        Some(fault) => Err(format!("the interpreter did not finish: {}", fault.message)),
        None => Ok((
            Reference::Interpreter,
            Expected { tolerance: TOLERANCE, ..Expected::exactly(&outcome.buffers) },
        )),
    }
}

fn finding(code: &Compilation, finding: &sim::Finding) -> Finding {
    Finding {
        kind: finding.kind.name().into(),
        message: finding.message.clone(),
        rows: finding.instructions.iter().map(|&offset| code.row_at(offset)).collect(),
        threads: finding.threads.clone(),
        lanes: finding.lanes.clone(),
    }
}
