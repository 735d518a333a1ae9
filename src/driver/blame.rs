//! Whether the interpreter's results are ones that any compiled form of the kernel must give.

use crate::run::{interpret, launch::Expected, sim};

/// Floats may differ this much, since products may be fused and sums reordered.
const TOLERANCE: f64 = 1e-3;

/// Interprets the kernel again, with its work-items in the opposite order.
pub type Reversed<'a> = &'a dyn Fn() -> Option<interpret::Outcome>;

/// What the compiled code is held to, if the interpreter gave this.
pub fn reference(outcome: &interpret::Outcome) -> Expected {
    Expected { tolerance: TOLERANCE, ..Expected::exactly(&outcome.buffers) }
}

/// Why the compiler is not to blame for a run's races, or for results unlike the interpreter's.
pub fn no_one_result(
    sanitized: &interpret::Outcome,
    ran: &sim::Outcome,
    reversed: Reversed,
) -> Option<&'static str> {
    // A race in a memory that the kernel's threads do not share is the compiler's.
    if !ran.raced.is_empty() && ran.raced.iter().all(|it| sanitized.contested.contains(it)) {
        return Some("the kernel's own work-items race, so it has no one right result");
    }
    let mut settled = reference(sanitized);
    if ran.has_fault() || settled.check(&ran.buffers).is_ok() {
        return None;
    }
    for buffer in reversed().filter(|it| it.faults.is_empty())?.buffers {
        if settled.wrong_elements(&buffer).next().is_some() {
            settled.buffers.remove(&buffer.name);
        }
    }
    let is_order = settled.check(&ran.buffers).is_ok();
    is_order.then_some("the kernel's results depend on the order in which its work-items run")
}
