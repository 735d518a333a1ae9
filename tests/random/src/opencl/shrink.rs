//! Cuts a failing kernel down in its source, where the reference can still say what is right.

use std::{ops::Range, time::Instant};

use genplay::driver::reduce::Symptom;

use super::{Build, Failed, Kernel, Line, Tools};

/// Drops ever shorter runs of lines, from the last to the first, until the deadline.
pub fn shrink(mut failed: Failed, tools: &Tools, build: &Build, deadline: Instant) -> Failed {
    for length in [8, 4, 2, 1, 1] {
        let mut end = failed.kernel.lines.len();
        while end > 0 && Instant::now() < deadline {
            let start = end.saturating_sub(length);
            let lines = without(&failed.kernel.lines, start..end.min(failed.kernel.lines.len()));
            end = start;
            if lines.len() == failed.kernel.lines.len() {
                continue;
            }
            let smaller = Kernel { lines, ..failed.kernel.clone() };
            // What clang refuses has lost a declaration or a label that is still used.
            let again = tools.check(&[smaller], build).unwrap_or_default().pop();
            if let Some(again) =
                again.filter(|it| is_alike(&it.failure.symptom, &failed.failure.symptom))
            {
                failed = again;
            }
        }
    }
    failed
}

/// A wrong value may move, since each smaller kernel has a reference of its own.
fn is_alike(a: &Symptom, b: &Symptom) -> bool {
    a == b || matches!((a, b), (Symptom::Unexpected(_), Symptom::Unexpected(_)))
}

/// Leaves out each line of the range that may go, with the deeper lines after it.
fn without(lines: &[Line], range: Range<usize>) -> Vec<Line> {
    let mut dropped_depth = None;
    let is_kept = |(index, line): &(usize, &Line)| {
        if dropped_depth.is_none_or(|depth| line.depth <= depth) {
            dropped_depth = (range.contains(index) && !line.is_needed).then_some(line.depth);
        }
        dropped_depth.is_none()
    };
    lines.iter().enumerate().filter(is_kept).map(|(_, line)| line.clone()).collect()
}
