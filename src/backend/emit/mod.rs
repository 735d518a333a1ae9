//! The last steps: errata, branch distances and encoding.

pub mod errata;
pub mod layout;

mod far_branches;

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
