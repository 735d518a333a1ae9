//! Runs a kernel: its code in the simulator, and its IR in the interpreter.

use std::rc::Rc;

use super::product::Product;
use crate::{
    frontend::SourceMap,
    run::{
        interpret::{self, Fault, FaultKind, Interpreter},
        launch::{Launch, WrittenLaunch},
        sim::{self, Finding, FindingKind, Outcome},
    },
    support::{limits::Limit, options::Simd, text::Text},
};

/// The interpreter is slow, so by default it looks for the source's faults for only so many steps.
const SANITIZED_STEPS: u64 = 1 << 20;
/// Instructions between two reports of progress.
const SLICE: u64 = 1 << 22;

#[derive(Clone, Copy, Debug, Default)]
pub struct RunOptions {
    pub order: Option<u32>,
    pub max_steps: Option<u64>,
    pub groups: Option<u32>,
    /// The interpreter checks the whole run, however long that takes.
    pub is_thorough: bool,
}

impl RunOptions {
    pub fn interpreter(&self) -> interpret::Settings {
        let step_limit = self.max_steps.unwrap_or(Limit::Steps.most());
        interpret::Settings {
            step_limit,
            groups: self.groups,
            sanitizes: true,
            ..Default::default()
        }
    }
}

impl Product {
    /// The launch of a file, whose numbers may take the kernel's types.
    pub fn launch(&self, json: &str) -> Result<Launch, String> {
        let kernel = self.image()?.interface();
        WrittenLaunch::from_json(json)
            .and_then(|it| it.resolve(Some(&kernel)))
            .map_err(|error| error.0)
    }

    pub fn settings(&self, options: &RunOptions) -> sim::Settings {
        sim::Settings {
            order: options.order.map(u64::from),
            step_limit: options.max_steps.unwrap_or(Limit::Steps.most()),
            groups: options.groups,
            judges_lanes: self.made.is_none(),
            local_variables: self
                .compiled()
                .map(|it| it.local_variables.clone())
                .unwrap_or_default(),
        }
    }

    /// At the code's width, and with the target's floats.
    pub fn interpreter(
        &self,
        launch: &Launch,
        options: &RunOptions,
    ) -> Result<Interpreter, String> {
        let function =
            self.function().ok_or("there is no IR to interpret, and no expected results")?;
        let simd = Simd::try_from(u32::from(self.image()?.simd))?;
        let settings =
            interpret::Settings { simd, target: Some(self.kernel.target), ..options.interpreter() };
        Interpreter::new(function.clone(), launch, settings).map_err(|error| error.0)
    }

    /// `report` hears of the instructions issued and the share that is done, now and then.
    pub fn run(
        &self,
        launch: Rc<Launch>,
        options: &RunOptions,
        report: &mut dyn FnMut(u64, f64),
    ) -> Result<Outcome, String> {
        let (mut faults, mut note) = (Vec::new(), None);
        if let Ok(mut interpreter) = self.interpreter(&launch, options) {
            if !interpreter.advance(if options.is_thorough { u64::MAX } else { SANITIZED_STEPS }) {
                let share = (100.0 * interpreter.progress()) as u32;
                note = Some(format!(
                    "array bounds, alignment and races within a thread were checked for the first {share}% of the groups; --strict checks all"
                ));
            }
            faults = interpreter.finish().faults;
        }
        let mut run = sim::Run::new(self.image()?, launch, &self.settings(options))
            .map_err(|error| error.0)?;
        while !run.advance(SLICE) {
            report(run.issued(), run.progress());
        }
        let mut outcome = self.complete(run.finish(), &faults);
        outcome.notes.extend(note);
        Ok(outcome)
    }

    /// Adds what compiling and interpreting found, and puts the source's line in each finding.
    pub fn complete(&self, mut outcome: Outcome, faults: &[Fault]) -> Outcome {
        outcome
            .findings
            .splice(..0, self.compiled().into_iter().flat_map(|it| it.dependency_findings()));
        outcome.findings.iter_mut().for_each(|finding| finding.locate(&self.kernel.lines));
        let mut own = Vec::new();
        for fault in faults.iter().filter(|it| it.is_of_source()) {
            let mut finding = fault.finding(&self.text, &self.source_map);
            let instrs =
                self.compiled().into_iter().flat_map(|it| it.program.instrs().zip(&it.offsets));
            finding
                .instructions
                .extend(instrs.filter(|it| it.0.origin.span == fault.span).map(|it| *it.1).last());
            // The simulator may have seen the same between threads, or at the end of the whole space.
            outcome
                .findings
                .retain(|it| (it.kind, &it.location) != (finding.kind, &finding.location));
            own.push(finding);
        }
        outcome.findings.splice(..0, own);
        outcome
    }
}

impl Fault {
    /// Whether the simulator may miss it, so that it joins the findings.
    pub fn is_of_source(&self) -> bool {
        matches!(self.kind, FaultKind::OutOfBounds | FaultKind::Misaligned | FaultKind::Race)
    }

    fn finding(&self, text: &Text, source_map: &SourceMap) -> Finding {
        let kind = match self.kind {
            FaultKind::Undefined => FindingKind::Undefined,
            FaultKind::OutOfBounds => FindingKind::OutOfBounds,
            FaultKind::Misaligned => FindingKind::Misaligned,
            FaultKind::Race => FindingKind::Race,
            FaultKind::Deadlock => FindingKind::Deadlock,
            FaultKind::StepLimit => FindingKind::Limit,
        };
        Finding::at(kind, self.message.clone(), Vec::new()).located(self.location(text, source_map))
    }

    /// Such as "saxpy.cl:3", or "line 12" of an input with no debug information.
    pub fn location(&self, text: &Text, source_map: &SourceMap) -> Option<String> {
        let in_source = source_map.in_main_file(self.span).map(|it| source_map.name(it));
        in_source.or_else(|| Some(format!("line {}", text.line_of(self.span)?)))
    }
}

impl Outcome {
    /// The interpreter's steps count as issued. It has no messages and no cycles.
    pub fn interpreted(outcome: interpret::Outcome, text: &Text, source_map: &SourceMap) -> Self {
        let findings = outcome.faults.iter().map(|fault| fault.finding(text, source_map)).collect();
        let interpret::Outcome { buffers, issued, output, .. } = outcome;
        Self { buffers, issued, findings, output, ..Self::default() }
    }
}
