//! The passes, in order.

use crate::{
    diagnostic::{Diagnostic, Result, Span},
    ir::Function,
    launch::KernelImage,
    machine::{Program, Virtual},
    options::Options,
    sched::Swap,
    target::Target,
};

/// The kernel after one pass.
#[derive(Clone, Copy)]
pub enum Stage<'a> {
    Ir(&'a Function),
    Virtual(&'a Virtual),
    Physical(&'a Program),
}

/// The names of the machine stages.
pub mod stage {
    pub const SELECTION: &str = "selection";
    pub const FIRST_SCHEDULE: &str = "first schedule";
    pub const ALLOCATION: &str = "allocation";
    pub const FINAL: &str = "final order";
}

#[derive(Clone, Debug)]
pub struct Compiled {
    pub image: KernelImage,
    /// The final program. Its instructions, in order, are those of the image's code.
    pub program: Program,
    /// The byte offset of each.
    pub offsets: Vec<u32>,
    /// A sentence on why the kernel runs at its width.
    pub width_reason: &'static str,
    /// What the last schedule swapped although it must not: the `dependency` findings.
    pub swaps: Vec<Swap>,
}

pub fn compile(function: Function, target: Target, options: &Options) -> Result<Compiled> {
    compile_checked(function, target, options, &mut |_, _| {})
}

pub fn compile_checked(
    _function: Function,
    _target: Target,
    _options: &Options,
    _observe: &mut dyn FnMut(&'static str, Stage),
) -> Result<Compiled> {
    Err(Diagnostic::internal(Span::default(), "instruction selection is not written yet"))
}
