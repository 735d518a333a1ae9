//! The last steps: the prologue, errata, waits, branch distances and encoding.

pub mod constant_pairs;
pub mod constants;
pub mod errata;
pub mod layout;
pub mod prologue;
pub mod scoreboard;

mod far_branches;
mod xe_errata;

use std::fmt::Display;

use crate::{
    backend::mir::Instr,
    hardware::{isa, target::Target},
    support::diagnostic::Diagnostic,
};

pub fn invalid(instr: &Instr, target: Target, why: &dyn Display) -> Diagnostic {
    let text = isa::text::print(&instr.inst, target, &|distance| distance.to_string());
    Diagnostic::internal(
        instr.origin.span,
        format!("the compiler made an invalid instruction, `{}`: {why}", text.trim()),
    )
}
