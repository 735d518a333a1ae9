//! The end of a run, in the simulator or in the interpreter.

use super::{Compilation, Result, schedule};
use crate::{
    backend::{
        mir::InstrId,
        sched::{Cause, Swap},
    },
    hardware::abi::KernelImage,
    run::{
        interpret::{self, FaultKind},
        launch::Launch,
        sim::{self, Finding, FindingKind, Outcome},
    },
    support::text::Text,
};

/// More findings than these would not be read.
const MOST_SWAPS: usize = 64;

pub fn settings(order: Option<u32>) -> sim::Settings {
    sim::Settings { order: order.map(u64::from), ..sim::Settings::default() }
}

pub fn simulate(image: &KernelImage, launch: &Launch, order: Option<u32>) -> Result<Outcome> {
    sim::run(image, launch, &settings(order)).map_err(|error| error.0)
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
            finding(kind, line + &fault.message, Vec::new())
        };
        let findings = outcome.faults.into_iter().map(finding).collect();
        Self { buffers: outcome.buffers, issued: outcome.issued, sends: 0, cycles: 0, findings }
    }

    /// With what was found while compiling in front.
    pub fn after(mut self, findings: Vec<Finding>) -> Self {
        self.findings.splice(..0, findings);
        self
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("every key is a string")
    }
}

fn finding(kind: FindingKind, message: String, instructions: Vec<u32>) -> Finding {
    Finding { kind, message, instructions, threads: Vec::new(), lanes: Vec::new() }
}

impl Compilation {
    /// The pairs that the last schedule swapped although their bytes overlap.
    pub fn dependency_findings(&self) -> Vec<Finding> {
        let swaps = self.compiled().map_or(&[][..], |compiled| &compiled.swaps);
        let describe = |swap: &Swap| {
            let binary = self.binary();
            let row = |id: InstrId| (0..binary.len()).find(|&row| binary.id(row) == Some(id));
            let rows = [row(swap.first)?, row(swap.second)?];
            let [first, second] = rows.map(|row| self.offset_of(row as u32));
            let [earlier, later] = rows.map(|row| self.short_text(binary, row));
            let place = swap.unit.map(|unit| schedule::cause(binary, Cause::Bytes(unit, u32::MAX)));
            let message = format!(
                "the schedule put `{later}` at {second:#x} before `{earlier}` at {first:#x}, \
                 although both touch {} and one of them writes it",
                place.as_deref().unwrap_or("the same memory")
            );
            Some(finding(FindingKind::Dependency, message, vec![second, first]))
        };
        swaps.iter().take(MOST_SWAPS).filter_map(describe).collect()
    }
}
