//! Register allocation.
//!
//! Machine code has two kinds of edges. A lane follows the logical ones. The thread also runs from
//! one arm of an `if` into the other, and round a loop that some lanes have left. Two values may
//! share a register by logical liveness only if both have one layout and are written under the
//! mask, and only the coalescer uses that. Everything else goes by intervals that span all the code
//! that the thread can run while a value is live.

mod assign;
mod check;
mod coalesce;
mod flags;
mod liveness;
mod rewrite;
mod scratch;
mod spill;
mod spill_code;

pub use flags::allocate_flags;
pub use liveness::Liveness;

use crate::{
    backend::mir::{Program, Rule, VReg, Virtual},
    hardware::{
        isa::{GRF_BYTES, GRF_COUNT},
        target::Target,
    },
    support::diagnostic::{Diagnostic, Result, Span},
};
use assign::{Assignment, Fit};
use coalesce::Groups;

pub struct Allocated {
    pub program: Program,
    pub scratch_bytes: u32,
}

pub struct Settings {
    pub target: Target,
    pub lanes: u8,
    /// The virtual register that is r0.
    pub r0: VReg,
    pub check: bool,
    /// Registers to go without.
    pub withheld: u32,
}

/// The registers that spilling leaves free, in each try, for temporaries and for gaps.
const MARGINS: [u32; 9] = [4, 7, 10, 14, 20, 28, 44, 72, GRF_COUNT as u32];

pub fn allocate(mut code: Virtual, liveness: &Liveness, settings: &Settings) -> Result<Allocated> {
    let groups = Groups::coalesce(&code, liveness, |_| true);
    let fitted = |liveness: &Liveness, groups: &Groups| {
        [Fit::Roomy, Fit::Tight]
            .into_iter()
            .find_map(|fit| assign::assign(liveness, groups, fit, settings.withheld))
    };
    // A payload holds all its registers from when the first is written, which may be the trouble.
    let without_payloads = || {
        let groups = Groups::coalesce(&code, liveness, |rule| rule != Rule::Payload);
        assign::assign(liveness, &groups, Fit::Tight, settings.withheld)
    };
    if let Some(assignment) = fitted(liveness, &groups).or_else(without_payloads) {
        return finish(code, &assignment, 0, settings);
    }

    let r0 = groups.commit(&mut code, liveness)[settings.r0];
    let liveness = Liveness::new(&code)?;
    for margin in MARGINS {
        let room = (GRF_COUNT as u32).saturating_sub(margin + settings.withheld) * GRF_BYTES as u32;
        let (spilled, scratch_bytes) = spill::spill(&code, &liveness, room, settings.target, r0)?;
        if let Some(assignment) =
            fitted(&Liveness::new(&spilled)?, &Groups::apart(&spilled.registers))
        {
            return finish(spilled, &assignment, scratch_bytes, settings);
        }
    }
    Err(Diagnostic::error(
        Span::default(),
        "the kernel's arguments leave too few registers for its messages",
    ))
}

fn finish(
    code: Virtual,
    assignment: &Assignment,
    scratch_bytes: u32,
    settings: &Settings,
) -> Result<Allocated> {
    if settings.check {
        check::check(&code, assignment, settings.lanes)?;
    }
    Ok(Allocated { program: rewrite::to_physical(code, assignment), scratch_bytes })
}
