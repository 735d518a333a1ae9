//! The end of a run, in the simulator or in the interpreter.

use crate::{
    hardware::abi::{KernelCode, LineTable},
    run::{
        interpret::{self, FaultKind},
        launch::Launch,
        sim::{self, Finding, FindingKind, Outcome},
    },
    support::text::Text,
};

pub fn settings(order: Option<u32>) -> sim::Settings {
    sim::Settings { order: order.map(u64::from), ..sim::Settings::default() }
}

/// `compiled` are the findings from compiling the kernel.
pub fn simulate(
    kernel: &KernelCode,
    launch: &Launch,
    settings: &sim::Settings,
    compiled: Vec<Finding>,
) -> Result<Outcome, String> {
    let outcome = sim::run(kernel.image.as_ref()?, launch, settings).map_err(|error| error.0)?;
    Ok(outcome.completed(compiled, &kernel.lines))
}

impl Outcome {
    /// The interpreter's steps count as issued. It has no messages and no cycles.
    pub fn interpreted(outcome: interpret::Outcome, text: &Text) -> Self {
        let finding = |fault: interpret::Fault| {
            let kind = match fault.kind {
                FaultKind::Undefined => FindingKind::Undefined,
                FaultKind::Deadlock | FaultKind::StepLimit => FindingKind::Deadlock,
            };
            let line =
                text.line_of(fault.span).map_or(String::new(), |line| format!("line {line}: "));
            Finding::at(kind, line + &fault.message, Vec::new())
        };
        let findings = outcome.faults.into_iter().map(finding).collect();
        let interpret::Outcome { buffers, issued, output, .. } = outcome;
        Self { buffers, issued, sends: 0, cycles: 0, findings, output }
    }

    /// With what was found while compiling in front, and with the source's line in each finding.
    pub fn completed(mut self, compiled: Vec<Finding>, lines: &LineTable) -> Self {
        self.findings.splice(..0, compiled);
        self.findings.iter_mut().for_each(|finding| finding.locate(lines));
        self
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("every key is a string")
    }
}
