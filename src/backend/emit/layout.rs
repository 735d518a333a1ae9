//! Encodes a program, and gives its branches their distances.

use super::far_branches::{self, Targets};
use crate::{
    backend::mir::{Instr, Label, Program, Role, cut_into_blocks},
    hardware::{
        isa::{
            self, Arf, Control, Detail, Encoding, Exec, FULL_BYTES, Inst, Opcode, Operand, Place,
            Region, ThreadControl, Type,
        },
        target::Target,
    },
    support::diagnostic::{Diagnostic, Result},
};

/// Gives the code and each instruction's offset. Branches are never compacted, so every size is
/// known before any distance.
pub fn lay_out(
    program: &mut Program,
    target: Target,
    compact: bool,
) -> Result<(Vec<u8>, Vec<u32>)> {
    let targets = targets_of(program);
    let (mut code, offsets) = encode_all(program.instrs(), target, compact)?;
    let is_far = |(index, to): (usize, &Targets)| to.is_far(index, &offsets, target);
    if !targets.iter().enumerate().any(is_far) {
        let instrs = program.blocks.iter_mut().flat_map(|block| &mut block.instrs);
        patch(instrs.zip(targets), &mut code, &offsets, target)?;
        return Ok((code, offsets));
    }
    let entries: Vec<_> = program.instrs().copied().zip(targets).collect();
    program.blocks.clear();
    let mut entries = far_branches::gather(&{ entries }, &offsets, target, &mut program.ids);
    let (mut code, offsets) = encode_all(entries.iter().map(|entry| &entry.0), target, compact)?;
    let branches = entries.iter_mut().map(|(instr, targets)| (instr, *targets));
    patch(branches, &mut code, &offsets, target)?;
    let placed: Vec<_> =
        offsets.iter().copied().zip(entries.into_iter().map(|entry| entry.0)).collect();
    *program = cut_into_blocks(&placed, std::mem::take(&mut program.ids));
    Ok((code, offsets))
}

fn patch<'a>(
    instrs: impl Iterator<Item = (&'a mut Instr, Targets)>,
    code: &mut [u8],
    offsets: &[u32],
    target: Target,
) -> Result<()> {
    for ((instr, targets), &offset) in
        instrs.zip(offsets).filter(|((_, targets), _)| targets.jip.is_some())
    {
        let [jip, uip] = [targets.jip, targets.uip]
            .map(|to| to.map_or(0, |index| offsets[index] as i32 - offset as i32));
        let inst = &mut instr.inst;
        inst.detail = Detail::Branch {
            jip,
            uip: if inst.opcode.has_uip(target.generation) { uip } else { 0 },
        };
        if inst.opcode == Opcode::Jmpi && jip.unsigned_abs() > target.jump_reach {
            *inst = long_jump(inst, jip);
        } else if inst.opcode != Opcode::Jmpi
            && jip.abs().max(uip.abs()) as u32 > target.branch_reach
        {
            let message = format!(
                "too many branches here are further apart than the {} bytes that they reach on {target}",
                target.branch_reach
            );
            return Err(Diagnostic::error(instr.origin.span, message));
        }
        code[offset as usize..][..FULL_BYTES]
            .copy_from_slice(encode(instr, target, false)?.bytes());
    }
    Ok(())
}

pub(super) fn targets_of(program: &Program) -> Vec<Targets> {
    let mut starts = vec![0];
    program
        .blocks
        .iter()
        .for_each(|block| starts.push(starts[starts.len() - 1] + block.instrs.len()));
    let index_of = |label: Label| match label {
        Label::Start(block) => starts[block.index()],
        Label::End(block) => starts[block.index() + 1] - 1,
    };
    let mut targets = vec![Targets::default(); starts[starts.len() - 1]];
    for (index, instr) in program.instrs().enumerate() {
        if let Role::Branch { jip, uip } = instr.role {
            let goes_on = instr.inst.opcode == Opcode::Endif && index_of(jip) == index;
            targets[index] =
                Targets { jip: Some(index_of(jip) + usize::from(goes_on)), uip: uip.map(index_of) };
        }
    }
    targets
}

/// Leaves room for the branches.
fn encode_all<'a>(
    instrs: impl Iterator<Item = &'a Instr>,
    target: Target,
    compact: bool,
) -> Result<(Vec<u8>, Vec<u32>)> {
    let (mut code, mut offsets) = (Vec::with_capacity(1024), Vec::with_capacity(128));
    for instr in instrs {
        offsets.push(code.len() as u32);
        match instr.inst.detail {
            Detail::Branch { .. } => code.extend_from_slice(&[0; FULL_BYTES]),
            _ => {
                // A relocation needs the whole immediate.
                let compact =
                    compact && !matches!(instr.role, Role::Relocated(..) | Role::FullSize);
                code.extend_from_slice(encode(instr, target, compact)?.bytes());
            }
        }
    }
    Ok((code, offsets))
}

fn encode(instr: &Instr, target: Target, compact: bool) -> Result<Encoding> {
    let encoding = if compact {
        isa::encode_compact(&instr.inst, target)
    } else {
        isa::encode(&instr.inst, target)
    };
    encoding.map_err(|error| super::invalid(instr, target, &error))
}

/// An addition to the instruction pointer reaches anywhere.
fn long_jump(jump: &Inst, distance: i32) -> Inst {
    let pointer = |region| Operand::new(Place::Arf { reg: Arf::IP, offset: 0 }, Type::UD, region);
    let sources = [pointer(Region::SCALAR), Operand::imm((distance as u32).into(), Type::D)];
    let control = Control { thread: ThreadControl::Switch, ..Control::default() };
    Inst {
        pred: jump.pred,
        flag: jump.flag,
        control,
        ..Inst::new(Opcode::Add, Exec::SCALAR, pointer(Region::stride(1)), &sources)
    }
}
