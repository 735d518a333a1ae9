//! Register allocation: coalescing, linear scan, and spilling where that fails.
//!
//! Two values may share a register by a lane's liveness only if both have one layout and are written
//! under the mask, and only the coalescer uses that. Everything else goes by intervals that span all
//! the code that the thread can run while a value is live.

mod assign;
mod check;
mod coalesce;
mod flags;
mod liveness;
mod rewrite;
mod scratch;
mod spill;

pub use check::check;
pub use flags::allocate_flags;
pub use liveness::Liveness;

use self::{
    assign::Fit,
    coalesce::{Groups, Reach},
};
use crate::{
    backend::mir::{Program, Virtual},
    hardware::{
        isa::{GRF_BYTES, GRF_COUNT},
        target::Target,
    },
    support::diagnostic::{Diagnostic, Result, Span},
};

pub struct Settings {
    pub target: Target,
    /// How many registers may be used.
    pub registers: u32,
    /// The bytes at the start of scratch space that are taken.
    pub scratch_bytes: u32,
    pub may_spill: bool,
}

/// The registers that spilling leaves free, in each try, for its own messages and for gaps.
const MARGINS: [u32; 9] = [2, 5, 8, 12, 18, 28, 44, 72, GRF_COUNT as u32];

/// Also gives the end of what is taken of scratch space.
pub fn allocate(
    mut code: Virtual,
    liveness: Liveness,
    settings: &Settings,
) -> Result<(Program, u32)> {
    let withheld = GRF_COUNT as u32 - settings.registers;
    let fitted = |liveness: &Liveness, groups: &Groups| {
        [Fit::Roomy, Fit::Tight]
            .into_iter()
            .find_map(|fit| assign::assign(liveness, groups, fit, withheld))
    };
    let mut groups = Groups::coalesce(&code, &liveness, Reach::Copies);
    let assignment = fitted(&liveness, &groups)
        .or_else(|| {
            // A payload holds all its registers from when the first is written, which may be the trouble.
            let apart = Groups::coalesce(&code, &liveness, Reach::CopiesButPayloads);
            assign::assign(&liveness, &apart, Fit::Tight, withheld)
        })
        .or_else(|| {
            groups = Groups::coalesce(&code, &liveness, Reach::InPlace);
            fitted(&liveness, &groups)
        });
    if let Some(assignment) = assignment {
        drop((groups, liveness));
        return Ok((rewrite::to_physical(code, &assignment), settings.scratch_bytes));
    }
    if !settings.may_spill {
        return Err(Diagnostic::error(Span::default(), "the values do not fit in the registers"));
    }
    groups.commit(&mut code, &liveness);
    drop((groups, liveness));
    let liveness = Liveness::new(&code)?;
    for margin in MARGINS {
        let room = settings.registers.saturating_sub(margin) * GRF_BYTES as u32;
        let (spilled, scratch_bytes) = spill::spill(&code, &liveness, room, settings)?;
        if let Some(assignment) =
            fitted(&Liveness::new(&spilled)?, &Groups::apart(&spilled.registers))
        {
            return Ok((rewrite::to_physical(spilled, &assignment), scratch_bytes));
        }
    }
    let message = "the kernel's arguments leave too few registers for its messages";
    Err(Diagnostic::error(Span::default(), message))
}
