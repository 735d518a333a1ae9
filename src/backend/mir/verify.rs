//! Checks what every pass on virtual code may rely on and must keep:
//!
//! 1. A branch stands last in its block, or first if it is an `endif`.
//! 2. Each operand stays within its run of registers.
//! 3. A register is written above its reads, unless the dispatcher fills it or it is `joined`.
//! 4. A flag is written in the block that reads it.
//! 5. A copy is a plain `mov` between registers.

use fixedbitset::FixedBitSet;

use super::{Role, VInstr, VReg, Virtual};
use crate::{
    hardware::isa::{
        GRF_BYTES, Opcode,
        footprint::{Through, Touch, Unit},
    },
    support::diagnostic::{Diagnostic, Result},
};

pub fn verify(code: &Virtual) -> Result<()> {
    let mut written = FixedBitSet::with_capacity(code.registers.count());
    let mut flags = Vec::new();
    for block in &code.program.blocks {
        flags.clear();
        for (index, instr) in block.instrs.iter().enumerate() {
            let edge = if instr.inst.opcode == Opcode::Endif { 0 } else { block.instrs.len() - 1 };
            let mut problem = match instr.role {
                Role::Branch { .. } if index != edge => Some("stands inside its block".into()),
                Role::Copy { .. } if !is_plain_move(instr) => Some("is no plain copy".into()),
                _ => None,
            };
            instr.footprint(|touch| match touch.unit {
                Unit::Grf(number) => {
                    problem = problem.take().or(misuse(
                        code,
                        instr,
                        touch,
                        VReg::from_raw(number),
                        &written,
                    ));
                    if touch.writes {
                        written.grow_and_insert(number as usize);
                    }
                }
                Unit::Flag(number) if touch.writes => flags.push(number),
                Unit::Flag(number)
                    if touch.nth == 0 && !flags.iter().rev().any(|&it| it / 2 == number / 2) =>
                {
                    problem = Some("reads a flag that its block has not written".into());
                }
                _ => {}
            });
            if let Some(problem) = problem {
                let message = format!("a `{}` {problem}", instr.inst.opcode.name());
                return Err(Diagnostic::internal(instr.origin.span, message));
            }
        }
    }
    Ok(())
}

fn is_plain_move(instr: &VInstr) -> bool {
    let inst = &instr.inst;
    let (dst, source) = (inst.dst, inst.src[0]);
    inst.opcode == Opcode::Mov
        && dst.ty == source.ty
        && dst.reg().and(source.reg()).is_some()
        && !source.has_modifier()
        && !inst.saturate
        && inst.pred.is_none()
}

fn misuse(
    code: &Virtual,
    instr: &VInstr,
    touch: Touch,
    reg: VReg,
    written: &FixedBitSet,
) -> Option<String> {
    let registers = &code.registers;
    if reg.index() >= registers.count() {
        return Some(format!("names {reg}, which does not exist"));
    }
    let run = registers.run(reg);
    let is_indexed = matches!(instr.role, Role::Indexes(..)) || touch.through == Through::Implicit;
    let bytes = GRF_BYTES as u32 - touch.mask.leading_zeros();
    if reg.raw() - run.first.raw() < touch.nth.into() || (!is_indexed && bytes > run.bytes) {
        return Some(format!("reaches past the end of its operand, at {reg}"));
    }
    let is_given = run.pinned || run.joined;
    (!touch.writes && !is_given && !written[reg.index()])
        .then(|| format!("reads {reg} before it is written"))
}
