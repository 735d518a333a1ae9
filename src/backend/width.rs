//! The choice of a thread's width.

use super::{
    Unit,
    mir::{MemoryEffect, Program},
};
use crate::{
    hardware::{abi, isa::latency, target::Target},
    ir::Signature,
    support::{
        diagnostic::{Diagnostic, Result, Severity, Span},
        options::{Abi, Options, Simd},
        table::table,
    },
};

table! {
    /// A row is the sentence that the page shows.
    pub enum Reason: &'static str {
        Required => "The kernel requires this width.",
        Chosen => "The options chose this width.",
        Fits => "SIMD16 does twice the work of SIMD8 in each instruction, and fits in the registers.",
        WiderIsCheaper => "SIMD32 fits in the registers, and shares scalar work and branches among twice the items.",
        SpillsLessThanHalving => "SIMD16 spills, but the timing model finds that cheaper than twice the threads at SIMD8.",
        HalvingIsCheaper => "SIMD16 would spill, and the timing model finds twice the threads at SIMD8 cheaper.",
        OnlyOneCompiles => "The kernel is refused at the other widths.",
        GroupIsLarge => "At a narrower width the required work-group would have more threads than the hardware allows.",
    }
}

/// What an attempt does where the registers do not suffice.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relief {
    /// It gives up.
    None,
    Spill,
    /// It computes cheap values again at each use, and spills what still does not fit.
    Recompute,
}

/// Compiles as far as allocation.
pub type Attempt<'a, 'b> = &'b mut dyn FnMut(Simd, Relief) -> Result<Unit<'a>>;

/// Cycles that an instruction costs at any width: its fetch, and the latency that is not hidden.
const OVERHEAD: u32 = 2;
/// SIMD32 leaves more lanes idle in small groups and in branches, so it must gain this much, in percent.
const WIDE_GAIN: u64 = 5;
/// The items in a group, where the kernel does not say.
const USUAL_GROUP: u32 = 64;

/// The width that the kernel or the options fix, and why.
pub fn fixed(signature: &Signature, options: &Options) -> Result<Option<(Simd, Reason)>> {
    match (signature.simd, options.simd) {
        (Some(required), Some(asked)) if required != asked => {
            let (required, asked) = (required.lanes(), asked.lanes());
            let message = format!(
                "the kernel requires SIMD{required}, so it cannot be compiled for SIMD{asked}"
            );
            Err(Diagnostic::error(Span::default(), message))
        }
        (Some(simd), _) => Ok(Some((simd, Reason::Required))),
        (None, asked) => Ok(asked.map(|simd| (simd, Reason::Chosen))),
    }
}

fn group_items(signature: &Signature) -> Option<u32> {
    signature.group_size.map(|size| size.iter().product())
}

/// The narrowest width at which the hardware can run the kernel's required group.
pub fn narrowest(signature: &Signature, target: Target) -> Simd {
    let items = group_items(signature).unwrap_or(1);
    let fits = |simd: &Simd| items.div_ceil(simd.lanes().into()) <= target.group_threads;
    Simd::ALL.into_iter().find(fits).unwrap_or(Simd::X32)
}

/// The cheapest code of one width.
pub fn fit<'a>(simd: Simd, attempt: Attempt<'a, '_>) -> Result<Unit<'a>> {
    let plain = attempt(simd, Relief::Spill)?;
    if !plain.could_recompute() {
        return Ok(plain);
    }
    let cost = |unit: &Unit| unit.program.as_ref().map(|program| cycles(program, unit.target));
    Ok(match attempt(simd, Relief::Recompute) {
        Err(fault) if fault.severity == Severity::Internal => return Err(fault),
        Ok(other) if cost(&other) < cost(&plain) => other,
        _ => plain,
    })
}

pub fn choose<'a>(
    signature: &Signature,
    target: Target,
    abi: Abi,
    attempt: Attempt<'a, '_>,
) -> Result<(Unit<'a>, Reason)> {
    let least = narrowest(signature, target);
    // A refusal rules a width out, and a fault ends the search.
    let mut attempt = |simd: Simd| match if simd == Simd::X32 {
        attempt(simd, Relief::None)
    } else {
        fit(simd, attempt)
    } {
        Err(fault) if fault.severity == Severity::Internal => Err(fault),
        outcome => Ok(outcome),
    };
    let items = group_items(signature).unwrap_or(USUAL_GROUP);
    let cost = |unit: &Unit| {
        let threads = items.div_ceil(unit.simd.lanes().into());
        unit.program.as_ref().map_or(0, |program| cycles(program, target)) * u64::from(threads)
    };
    let usual = match attempt(Simd::X16)? {
        Err(_) if least == Simd::X8 => return Ok((attempt(Simd::X8)??, Reason::OnlyOneCompiles)),
        usual => usual?,
    };
    if !usual.spills() {
        let wide = abi::widths(abi).contains(&Simd::X32).then(|| attempt(Simd::X32)).transpose()?;
        return Ok(match wide {
            Some(Ok(wide)) if cost(&wide) * 100 <= cost(&usual) * (100 - WIDE_GAIN) => {
                (wide, Reason::WiderIsCheaper)
            }
            _ => (usual, Reason::Fits),
        });
    }
    if least > Simd::X8 {
        return Ok((usual, Reason::GroupIsLarge));
    }
    Ok(match attempt(Simd::X8)? {
        Ok(narrow) if cost(&narrow) < cost(&usual) => (narrow, Reason::HalvingIsCheaper),
        Ok(_) => (usual, Reason::SpillsLessThanHalving),
        Err(_) => (usual, Reason::OnlyOneCompiles),
    })
}

/// A thread's estimated cycles, with loops weighted. Other threads hide most latency, but not that
/// of scratch memory, which all of them want at once and just before its use.
fn cycles(program: &Program, target: Target) -> u64 {
    let block_costs = program.blocks.iter().map(|block| {
        let cycles = block.instrs.iter().map(|instr| {
            let timing = latency::timing(&instr.inst, target);
            let is_scratch = matches!(instr.memory, MemoryEffect::Scratch { .. });
            u64::from(OVERHEAD + if is_scratch { timing.result } else { timing.busy })
        });
        cycles.sum::<u64>() * block.weight()
    });
    block_costs.sum()
}
