//! Encodes a program, and gives its branches their distances.

use super::far_branches;
use crate::{
    diagnostic::Result,
    isa::{
        self, Arf, Control, Detail, Encoding, Exec, FULL_BYTES, Inst, Opcode, Operand, Place,
        Region, ThreadControl, Type,
    },
    machine::{Instr, Label, Program, Role, cut_into_blocks},
    target::Target,
};

/// An instruction, with the indices of those that it branches to.
#[derive(Clone, Copy)]
pub struct Entry {
    pub instr: Instr,
    pub jip: Option<usize>,
    pub uip: Option<usize>,
}

/// Gives the code and each instruction's offset. Branches are never compacted, so every size is
/// known before any distance.
pub fn lay_out(
    program: &mut Program,
    target: Target,
    compact: bool,
) -> Result<(Vec<u8>, Vec<u32>)> {
    let mut entries = flatten(program);
    let (mut code, mut offsets) = encode_all(&entries, target, compact)?;
    let has_far_branches = code.len() > target.branch_reach as usize;
    if has_far_branches {
        entries = far_branches::gather(&entries, &offsets, target, &mut program.ids);
        (code, offsets) = encode_all(&entries, target, compact)?;
    }
    for (entry, &offset) in
        entries.iter_mut().zip(&offsets).filter(|(entry, _)| entry.jip.is_some())
    {
        let distance =
            |to: Option<usize>| to.map_or(0, |index| offsets[index] as i32 - offset as i32);
        let inst = &mut entry.instr.inst;
        inst.detail = Detail::Branch {
            jip: distance(entry.jip),
            uip: if inst.opcode.has_uip(target.generation) { distance(entry.uip) } else { 0 },
        };
        if inst.opcode == Opcode::Jmpi && distance(entry.jip).unsigned_abs() > target.jump_reach {
            *inst = long_jump(inst, distance(entry.jip));
        }
        code[offset as usize..][..FULL_BYTES]
            .copy_from_slice(encode(&entry.instr, target, false)?.bytes());
    }
    if has_far_branches {
        let placed: Vec<_> =
            offsets.iter().copied().zip(entries.iter().map(|entry| entry.instr)).collect();
        *program = cut_into_blocks(&placed, std::mem::take(&mut program.ids));
    } else {
        let instrs = program.blocks.iter_mut().flat_map(|block| &mut block.instrs);
        instrs.zip(&entries).for_each(|(instr, entry)| instr.inst.detail = entry.instr.inst.detail);
    }
    Ok((code, offsets))
}

fn flatten(program: &Program) -> Vec<Entry> {
    let mut starts = vec![0];
    program
        .blocks
        .iter()
        .for_each(|block| starts.push(starts[starts.len() - 1] + block.instrs.len()));
    let index_of = |label: Label| match label {
        Label::Start(block) => starts[block.index()],
        Label::End(block) => starts[block.index() + 1] - 1,
    };
    let mut entries = Vec::with_capacity(starts[starts.len() - 1]);
    for &instr in program.instrs() {
        let (jip, uip) = match instr.role {
            Role::Branch { jip, .. }
                if instr.inst.opcode == Opcode::Endif && index_of(jip) == entries.len() =>
            {
                (Some(entries.len() + 1), None)
            }
            Role::Branch { jip, uip } => (Some(index_of(jip)), uip.map(index_of)),
            _ => (None, None),
        };
        entries.push(Entry { instr, jip, uip });
    }
    entries
}

/// Leaves room for the branches.
fn encode_all(entries: &[Entry], target: Target, compact: bool) -> Result<(Vec<u8>, Vec<u32>)> {
    let (mut code, mut offsets) =
        (Vec::with_capacity(entries.len() * FULL_BYTES), Vec::with_capacity(entries.len()));
    for entry in entries {
        offsets.push(code.len() as u32);
        match entry.jip {
            Some(_) => code.extend_from_slice(&[0; FULL_BYTES]),
            None => code.extend_from_slice(encode(&entry.instr, target, compact)?.bytes()),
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
