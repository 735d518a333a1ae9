//! A run in slices: the simulator first, and then the interpreter to compare it with.

use super::{
    Compilation, Result,
    data::run::{Finding, Progress, RunRequest},
    results::Results,
    verdict,
};
use crate::{
    driver::outcome,
    run::{
        interpret::{self, Interpreter},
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
    /// Until the results have taken it. An error says why there is none.
    interpreter: Option<Result<Interpreter>>,
    expected: Option<Expected>,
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
        let interpreter = match code.function().cloned().map(interpret) {
            Some(interpreter) => interpreter.map_err(|error| error.0),
            None => Err("there is no IR to interpret, and no expected results".into()),
        };
        Ok(Self {
            launch,
            debugger,
            simulator,
            is_simulated: false,
            interpreter: Some(interpreter),
            expected,
            results: None,
        })
    }

    pub fn advance(&mut self, code: &Compilation) -> Progress {
        self.is_simulated = self.is_simulated || self.simulator.advance(SLICE);
        let is_simulated = self.is_simulated;
        let has_ended = |it: &mut Result<Interpreter>| {
            is_simulated && it.as_mut().map_or(true, |it| it.advance(SLICE))
        };
        if let Some(interpreter) = self.interpreter.take_if(has_ended) {
            let outcome =
                self.simulator.outcome().completed(code.dependency_findings(), &code.kernel.lines);
            let findings = outcome.findings.iter().map(|it| finding(code, it)).collect();
            let (threads, interpreted) =
                (self.simulator.threads(), interpreter.map(Interpreter::finish));
            let judgement =
                verdict::judge(&outcome, &interpreted, self.expected.take(), &code.text);
            self.results = Some(Results::new(&outcome, findings, threads, &self.launch, judgement));
        }
        let simulated = self.simulator.progress();
        Progress {
            issued: self.simulator.issued() as f64,
            fraction: match &self.interpreter {
                Some(Ok(interpreter)) => simulated.midpoint(interpreter.progress()),
                _ => simulated,
            },
            result: self.results.as_ref().map(|results| results.summary.clone()),
        }
    }

    pub fn results(&self) -> Result<&Results> {
        self.results.as_ref().ok_or_else(|| "the run has not ended".into())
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
