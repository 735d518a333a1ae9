//! Branches that reach further than their fields.
//!
//! Lanes that an `if` or a `break` turns off come back on at the very address that it names, so
//! such a branch cannot hop. It moves instead, with all the branches that it pairs with, to an
//! island after the code. A `jmpi` takes its place, and another leads back.

use crate::{
    backend::mir::{Ids, Instr, Rule},
    hardware::{
        isa::{Detail, Exec, Inst, Opcode, Operand},
        target::Target,
    },
};

/// The indices of the instructions that one branches to.
#[derive(Clone, Copy, Default)]
pub struct Targets {
    pub jip: Option<usize>,
    pub uip: Option<usize>,
}

impl Targets {
    /// Whether the instruction at `index` is further from one of them than a branch reaches.
    pub fn is_far(&self, index: usize, offsets: &[u32], target: Target) -> bool {
        let is_far = |to: usize| offsets[to].abs_diff(offsets[index]) > target.branch_reach;
        self.jip.into_iter().chain(self.uip).any(is_far)
    }
}

pub type Entry = (Instr, Targets);

pub fn gather(entries: &[Entry], offsets: &[u32], target: Target, ids: &mut Ids) -> Vec<Entry> {
    let is_moved = choose(entries, offsets, target);
    let mut jump = |like: &Instr, to: usize| {
        let inst = Inst {
            detail: Detail::Branch { jip: 0, uip: 0 },
            ..Inst::new(Opcode::Jmpi, Exec::SCALAR, Operand::ABSENT, &[])
        };
        (ids.instr(inst, like.origin, Rule::FarBranch), Targets { jip: Some(to), uip: None })
    };
    let mut result = entries.to_vec();
    let mut new_index: Vec<_> = (0..entries.len()).collect();
    let moved = || entries.iter().enumerate().filter(|(index, _)| is_moved[*index]);
    for (index, &(instr, targets)) in moved() {
        if instr.inst.opcode == Opcode::While {
            result.extend(targets.jip.map(|header| jump(&instr, header)));
        }
        new_index[index] = result.len();
        result[index] = jump(&instr, result.len());
        result.extend([(instr, targets), jump(&instr, index + 1)]);
    }
    for (index, &(instr, Targets { jip, uip })) in moved() {
        let own = new_index[index];
        result[own].1.uip = uip.map(|to| new_index[to]);
        result[own].1.jip = jip.map(|to| match instr.inst.opcode {
            Opcode::While => own - 1,
            Opcode::Endif if to == index + 1 => own + 1,
            // Just after the `else`.
            Opcode::If if jip != uip => new_index[to - 1] + 1,
            _ => new_index[to],
        });
    }
    result
}

/// The branches that the one at `index` names.
fn partners(entries: &[Entry], index: usize) -> impl Iterator<Item = usize> {
    let (instr, Targets { jip, uip }) = entries[index];
    let jip = match instr.inst.opcode {
        Opcode::Jmpi | Opcode::While => None,
        Opcode::If if jip != uip => jip.map(|after_else| after_else - 1),
        // Going on to the next instruction needs no partner, even if that is a branch.
        Opcode::Endif => jip.filter(|&to| to != index + 1),
        _ => jip,
    };
    jip.into_iter().chain(uip)
}

/// The branches that are too far, and all that pair with them.
fn choose(entries: &[Entry], offsets: &[u32], target: Target) -> Vec<bool> {
    let mut neighbours = vec![Vec::new(); entries.len()];
    let mut pending = Vec::new();
    for (index, (instr, targets)) in entries.iter().enumerate() {
        if instr.inst.opcode == Opcode::Jmpi {
            continue;
        }
        for partner in partners(entries, index) {
            neighbours[index].push(partner);
            neighbours[partner].push(index);
        }
        pending.extend(targets.is_far(index, offsets, target).then_some(index));
    }
    let mut is_moved = vec![false; entries.len()];
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut is_moved[index], true) {
            pending.extend(&neighbours[index]);
        }
    }
    is_moved
}
