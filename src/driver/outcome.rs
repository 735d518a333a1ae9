//! Runs a kernel: its code in the simulator, and its IR in the interpreter.

use std::rc::Rc;

use super::{pipeline::Compiled, product::Product};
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

/// The interpreter seldom takes more steps than these for one instruction of the machine.
const STEPS_PER_INSTRUCTION: u64 = 16;

struct Sanitized {
    faults: Vec<Fault>,
    /// How far the run was checked and why no further, unless all of it was.
    gap: Option<String>,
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

impl Compiled {
    /// What the compiler knows of the code, and the simulator cannot see in it.
    pub fn simulation(&self) -> sim::Settings {
        let volatile =
            self.program.instrs().zip(&self.offsets).filter(|it| it.0.memory.is_volatile());
        sim::Settings {
            local_variables: self.local_variables.clone(),
            volatile: volatile.map(|it| *it.1).collect(),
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
        let known = self.compiled().map_or_else(
            || sim::Settings { judges_lanes: true, ..Default::default() },
            Compiled::simulation,
        );
        let step_limit = options.max_steps.unwrap_or(Limit::Steps.most());
        sim::Settings {
            order: options.order.map(u64::from),
            step_limit,
            groups: options.groups,
            ..known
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
        // Its steps are not the simulator's, so a limit that suits those must not cut it short.
        let step_limit = options.max_steps.unwrap_or(0).max(Limit::Steps.most());
        let settings = interpret::Settings {
            simd,
            target: Some(self.kernel.target),
            step_limit,
            ..options.interpreter()
        };
        Interpreter::new(function.clone(), launch, settings).map_err(|error| error.0)
    }

    /// The interpreter's results when the work-items run from the last to the first.
    pub fn reversed(&self, launch: &Launch) -> Option<interpret::Outcome> {
        let settings = interpret::Settings {
            simd: Simd::from_lanes(self.image().ok()?.simd.into())?,
            target: Some(self.kernel.target),
            reversed: true,
            ..Default::default()
        };
        interpret::run(self.function()?, launch, settings).ok()
    }

    /// `report` hears of the instructions issued and the share that is done, now and then.
    pub fn run(
        &self,
        launch: Rc<Launch>,
        options: &RunOptions,
        report: &mut dyn FnMut(u64, f64),
    ) -> Result<Outcome, String> {
        // A short look comes first and is let go, so that its memory and the simulator's do not add up.
        let mut sanitized = self.sanitize(
            &launch,
            options,
            SANITIZED_STEPS.min(
                options
                    .max_steps
                    .map_or(u64::MAX, |most| most.saturating_mul(STEPS_PER_INSTRUCTION)),
            ),
            &mut |_| {},
        );
        let mut run = sim::Run::new(self.image()?, launch.clone(), &self.settings(options))
            .map_err(|error| error.0)?;
        while !run.advance(SLICE) {
            report(run.issued(), run.progress());
        }
        let simulated = run.finish();
        if options.is_thorough && sanitized.gap.is_some() && !simulated.was_stopped() {
            sanitized = self
                .sanitize(&launch, options, u64::MAX, &mut |share| report(simulated.issued, share));
        }
        let mut outcome = self.complete(simulated, &sanitized.faults);
        let is_news = !outcome.was_stopped() && (self.made.is_some() || options.is_thorough);
        let note = sanitized
            .gap
            .filter(|_| is_news)
            .map(|gap| format!("array bounds, alignment and races within a thread were {gap}"));
        outcome.is_cut_short |= note.is_some() && self.made.is_some();
        outcome.notes.extend(note);
        Ok(outcome)
    }

    /// Looks for the source's faults, for about so many steps.
    fn sanitize(
        &self,
        launch: &Launch,
        options: &RunOptions,
        steps: u64,
        report: &mut dyn FnMut(f64),
    ) -> Sanitized {
        let mut interpreter = match self.interpreter(launch, options) {
            Ok(interpreter) => interpreter,
            Err(_) if self.made.is_none() => {
                return Sanitized {
                    faults: Vec::new(),
                    gap: Some("not checked, since that takes the kernel's source or IR".into()),
                };
            }
            Err(why) => {
                return Sanitized { faults: Vec::new(), gap: Some(format!("not checked: {why}")) };
            }
        };
        let slice = steps.clamp(1, SANITIZED_STEPS);
        let has_ended = (0..steps.div_ceil(slice)).any(|_| {
            report(interpreter.progress());
            interpreter.advance(slice)
        });
        let share = (100.0 * interpreter.progress()) as u32;
        let faults = interpreter.finish().faults;
        let gap = match faults
            .last()
            .filter(|fault| matches!(fault.kind, FaultKind::StepLimit | FaultKind::Deadlock))
        {
            Some(fault) => Some(format!(
                "checked in part only, since the interpreter stopped: {}",
                fault.message
            )),
            None => (!has_ended).then(|| {
                format!("checked for the first {share}% of the groups; --strict checks all")
            }),
        };
        Sanitized { faults, gap }
    }

    /// Adds what compiling and interpreting found, and puts the source's line in each finding.
    pub fn complete(&self, mut outcome: Outcome, faults: &[Fault]) -> Outcome {
        outcome
            .findings
            .splice(..0, self.compiled().into_iter().flat_map(|it| it.dependency_findings()));
        outcome.findings.iter_mut().for_each(|finding| finding.locate(&self.kernel.lines));
        let mut own = Vec::new();
        // The simulator traces an undefined value to its cause, but a pass may have given it a value.
        let has_undefined = outcome.findings.iter().any(|it| it.kind == FindingKind::Undefined);
        for fault in faults
            .iter()
            .filter(|it| it.is_of_source() && !(has_undefined && it.kind == FaultKind::Undefined))
        {
            let mut finding = fault.finding(&self.text, &self.source_map);
            let instrs =
                self.compiled().into_iter().flat_map(|it| it.program.instrs().zip(&it.offsets));
            finding
                .instructions
                .extend(instrs.filter(|it| it.0.origin.span == fault.span).map(|it| *it.1).last());
            // The simulator may have seen the same between threads, or at the end of the whole space.
            let is_same =
                |it: &mut Finding| (it.kind, &it.location) == (finding.kind, &finding.location);
            if let Some(seen) =
                outcome.findings.extract_if(.., is_same).collect::<Vec<_>>().into_iter().next()
            {
                finding = Finding { message: finding.message, ..seen };
            }
            own.push(finding);
        }
        outcome.findings.splice(..0, own);
        outcome
    }
}

impl Fault {
    /// Whether the simulator may miss it, so that it joins the findings.
    pub fn is_of_source(&self) -> bool {
        matches!(
            self.kind,
            FaultKind::OutOfBounds | FaultKind::Misaligned | FaultKind::Race | FaultKind::Undefined
        )
    }

    fn finding(&self, text: &Text, source_map: &SourceMap) -> Finding {
        let kind = match self.kind {
            FaultKind::Undefined => FindingKind::Undefined,
            FaultKind::OutOfBounds => FindingKind::OutOfBounds,
            FaultKind::Misaligned => FindingKind::Misaligned,
            FaultKind::Race => FindingKind::Race,
            FaultKind::Barrier => FindingKind::Barrier,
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
        let interpret::Outcome { buffers, issued, output, contested, .. } = outcome;
        let note = |memory| {
            format!(
                "threads share bytes of {memory} with no barrier between, and only the simulator \
                 can tell if that is a race"
            )
        };
        let (is_cut_short, notes) = (!contested.is_empty(), contested.iter().map(note).collect());
        Self { buffers, issued, findings, output, notes, is_cut_short, ..Self::default() }
    }
}
