//! The choice between SIMD16 and SIMD8.

use crate::{
    backend::mir::{Program, Rule},
    hardware::{isa::latency, target::Target},
    ir::Signature,
    support::{
        diagnostic::{Diagnostic, Result, Span},
        options::{Options, Simd},
    },
};

pub const REQUIRED: &str = "The kernel requires this width.";
pub const CHOSEN: &str = "The options chose this width.";
pub const FITS: &str =
    "SIMD16 does twice the work of SIMD8 in each instruction, and fits in the registers.";
pub const SPILLS_LESS_THAN_HALVING: &str =
    "SIMD16 spills, but the timing model finds that cheaper than twice the threads at SIMD8.";
pub const HALVING_IS_CHEAPER: &str =
    "SIMD16 would spill, and the timing model finds twice the threads at SIMD8 cheaper.";
pub const ONLY_ONE_COMPILES: &str = "The kernel is refused at the other width.";
pub const SPILLS_TOO_MUCH: &str =
    "SIMD16 would need more scratch memory than a thread gets on this target.";

/// Cycles that an instruction costs at any width: its fetch, and the latency that is not hidden.
const OVERHEAD: u32 = 2;

/// The width that the kernel or the options fix, and why.
pub fn fixed(signature: &Signature, options: &Options) -> Result<Option<(Simd, &'static str)>> {
    match (signature.simd, options.simd) {
        (Some(required), Some(asked)) if required != asked => {
            let message = format!(
                "the kernel requires SIMD{}, so it cannot be compiled for SIMD{}",
                required.lanes(),
                asked.lanes()
            );
            Err(Diagnostic::error(Span::default(), message))
        }
        (Some(simd), _) => Ok(Some((simd, REQUIRED))),
        (None, asked) => Ok(asked.map(|simd| (simd, CHOSEN))),
    }
}

/// Estimated cycles for sixteen items. Other threads hide most latency, but not a fill's, which
/// stands just before its use in all of them.
pub fn cost(program: &Program, simd: Simd, target: Target) -> u64 {
    let block_costs = program.blocks.iter().map(|block| {
        let cycles = block.instrs.iter().map(|instr| {
            let timing = latency::timing(&instr.inst, target);
            u64::from(
                OVERHEAD + if instr.rule == Rule::Fill { timing.result } else { timing.issue },
            )
        });
        cycles.sum::<u64>() * block.weight()
    });
    block_costs.sum::<u64>() * u64::from(16 / simd.lanes())
}
