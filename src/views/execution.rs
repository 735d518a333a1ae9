//! A run in slices: the simulator first, and then the interpreter to compare it with.

use std::rc::Rc;

use super::{
    Compilation, Result,
    data::run::{Finding, Progress, RunRequest},
    results::Results,
    verdict,
};
use crate::{
    driver::{outcome::RunOptions, profile::Profile},
    hardware::abi::Interface,
    run::{
        interpret::{self, Interpreter},
        launch::{Expected, Launch, WrittenExpected, WrittenLaunch},
        sim,
    },
};

/// Instructions in one slice, which takes some tens of milliseconds.
const SLICE: u64 = 100_000;

pub struct Execution {
    launch: Rc<Launch>,
    pub(super) debugger: sim::Debugger,
    simulator: sim::Run,
    is_simulated: bool,
    /// The interpreter's steps since a simulation that was stopped.
    steps_in_vain: u64,
    /// Until the results have taken it. An error says why there is none.
    interpreter: Option<Result<Interpreter>>,
    expected: Option<Expected>,
    results: Option<Results>,
}

impl RunRequest {
    pub fn parse(&self, kernel: Option<&Interface>) -> Result<(Launch, Option<Expected>)> {
        let launch = WrittenLaunch::from_json(&self.launch)
            .and_then(|it| it.resolve(kernel))
            .map_err(|error| error.0)?;
        let expected = self
            .expected
            .as_deref()
            .map(|text| WrittenExpected::from_json(text)?.resolve(Some(&launch)));
        Ok((launch, expected.transpose().map_err(|error| error.0)?))
    }
}

impl Execution {
    pub fn start(code: &Compilation, request: &RunRequest) -> Result<Self> {
        let image = code.image()?;
        let (launch, expected) = request.parse(Some(&image.interface()))?;
        let options = RunOptions { order: request.order, ..RunOptions::default() };
        let (launch, settings) = (Rc::new(launch), code.settings(&options));
        let simulator = sim::Run::new(image, launch.clone(), &settings).map_err(|error| error.0)?;
        let debugger =
            sim::Debugger::new(image, launch.clone(), &settings).map_err(|error| error.0)?;
        let interpreter = code.interpreter(&launch, &options);
        Ok(Self {
            launch,
            debugger,
            simulator,
            is_simulated: false,
            steps_in_vain: 0,
            interpreter: Some(interpreter),
            expected,
            results: None,
        })
    }

    pub fn advance(&mut self, code: &Compilation) -> Progress {
        self.is_simulated = self.is_simulated || self.simulator.advance(SLICE);
        let is_simulated = self.is_simulated;
        self.steps_in_vain += if self.simulator.was_stopped() { SLICE } else { 0 };
        if self.steps_in_vain > interpret::PATIENCE
            && let Some(interpreter @ Ok(_)) = &mut self.interpreter
        {
            *interpreter = Err("the kernel does not end in the interpreter either".into());
        }
        let has_ended = |it: &mut Result<Interpreter>| {
            is_simulated && it.as_mut().map_or(true, |it| it.advance(SLICE))
        };
        if let Some(interpreter) = self.interpreter.take_if(has_ended) {
            let (threads, interpreted) =
                (self.simulator.threads(), interpreter.map(Interpreter::finish));
            let faults = interpreted.as_ref().map_or(&[][..], |it| &it.faults);
            let outcome = code.complete(self.simulator.outcome(), faults);
            let findings = outcome.findings.iter().map(|it| finding(code, it)).collect();
            let reversed = || code.reversed(&self.launch);
            let judgement =
                verdict::judge(&outcome, &interpreted, &reversed, self.expected.take(), code);
            self.results = Some(Results::new(
                &outcome,
                findings,
                Profile::new(&outcome.profile, &code.kernel.lines),
                threads,
                &self.launch,
                judgement,
            ));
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
