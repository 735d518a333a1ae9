//! Chooses the values that go to scratch memory, where they then live throughout.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    liveness::{Interval, Kind, Liveness, STEP},
    scratch::Scratch,
    spill_code::{Home, Rewriter},
};
use crate::{
    backend::mir::{Run, VInst, VReg, Virtual},
    hardware::{
        isa::{Opcode, REGISTER},
        target::{MOST_SCRATCH, Target},
    },
    support::{
        diagnostic::{Diagnostic, Result, Span},
        sort,
    },
};

/// Gives the code with at most `room` bytes live, temporaries aside, and its bytes of scratch.
pub fn spill(
    code: &Virtual,
    liveness: &Liveness,
    room: u32,
    target: Target,
    r0: VReg,
) -> Result<(Virtual, u32)> {
    let runs = code.registers.runs();
    let spans: Vec<_> = runs
        .iter()
        .map(|run| run.registers().filter_map(|reg| liveness.hulls[reg]).reduce(Interval::spanning))
        .collect();
    let constants: Vec<_> = runs.iter().map(|run| constant_of(run, code, liveness)).collect();
    let (victims, levels) = choose(code, liveness, &spans, &constants, room);

    let mut homes = vec![None; runs.len()];
    let mut in_use: BinaryHeap<Reverse<(u32, u32, usize)>> = BinaryHeap::new();
    let mut free: Vec<Vec<u32>> = Vec::new();
    let mut total = 0;
    for (span, index) in victims {
        if let Some(inst) = constants[index] {
            homes[index] = Some(Home::Recomputed(inst));
            continue;
        }
        let count = runs[index].count() as usize;
        free.resize(free.len().max(count + 1), Vec::new());
        while let Some(&Reverse((_, offset, count))) =
            in_use.peek().filter(|entry| entry.0.0 < span.start)
        {
            in_use.pop();
            free[count].push(offset);
        }
        let offset = free[count].pop().unwrap_or(total);
        total = total.max(offset + count as u32);
        in_use.push(Reverse((span.end, offset, count)));
        homes[index] = Some(Home::Scratch(offset));
    }
    if total > MOST_SCRATCH / REGISTER {
        return Err(Diagnostic::error(
            Span::default(),
            format!(
                "the live values are past the hardware's limit of {MOST_SCRATCH} bytes of scratch memory"
            ),
        ));
    }

    let mut spilled = code.clone();
    let scratch = Scratch { target, r0, registers: &mut spilled.registers };
    let mut rewriter =
        Rewriter::new(scratch, &mut spilled.program.ids, liveness, homes, levels, room);
    for (id, block) in spilled.program.blocks.iter_mut_enumerated() {
        rewriter.rewrite_block(block, liveness.block_starts[id]);
    }
    let bytes = (total * REGISTER).next_multiple_of(target.least_scratch);
    Ok((
        spilled,
        if target.scratch_doubles && bytes > 0 { bytes.next_power_of_two() } else { bytes },
    ))
}

fn constant_of(run: &Run, code: &Virtual, liveness: &Liveness) -> Option<VInst> {
    let mut writes = run
        .registers()
        .flat_map(|reg| liveness.accesses(reg))
        .filter(|access| !matches!(access.kind, Kind::Read | Kind::ReadApartFrom(..)));
    let write = writes.next().filter(|_| run.count() == 1 && writes.next().is_none())?;
    let instr = &code.program.blocks[write.block].instrs
        [((write.position - liveness.block_starts[write.block]) / STEP - 1) as usize];
    Some(instr.inst).filter(|inst| {
        inst.opcode == Opcode::Mov
            && inst.src[0].is_imm()
            && inst.exec.no_mask
            && inst.pred.is_none()
    })
}

/// Wherever too much is live, spills the live run that costs least for the room that it frees.
/// Gives the victims by their start, and the bytes still live at each position.
fn choose(
    code: &Virtual,
    liveness: &Liveness,
    spans: &[Option<Interval>],
    constants: &[Option<VInst>],
    room: u32,
) -> (Vec<(Interval, usize)>, Vec<u32>) {
    let runs = code.registers.runs();
    // The allocator holds all of a run from its start.
    let for_each_interval = |index: usize, start: u32, visit: &mut dyn FnMut(u32, u32, i32)| {
        for (reg, hull) in
            runs[index].registers().filter_map(|reg| Some((reg, liveness.hulls[reg]?)))
        {
            visit(start, hull.end + 1, code.registers.weight(reg) as i32);
        }
    };
    let mut changes = vec![0; liveness.end as usize + 1];
    let mut waiting: Vec<_> = spans
        .iter()
        .enumerate()
        .filter_map(|(index, span)| Some((span.as_ref().copied()?, index)))
        .collect();
    for &(span, index) in &waiting {
        for_each_interval(index, span.start, &mut |from, to, bytes| {
            changes[from as usize] += bytes;
            changes[to as usize] -= bytes;
        });
    }
    sort::by_key(&mut waiting, |&entry| Reverse(entry));

    let (mut candidates, mut victims, mut level) = (BinaryHeap::new(), Vec::new(), 0);
    for now in 0..liveness.end {
        level += changes[now as usize];
        while let Some((span, index)) = waiting.pop_if(|entry| entry.0.start <= now) {
            let accesses = runs[index].registers().flat_map(|reg| liveness.accesses(reg));
            let cost: u64 = accesses.map(|access| code.program.blocks[access.block].weight()).sum();
            let gain = u64::from(span.end - span.start)
                * u64::from(runs[index].bytes)
                * if constants[index].is_some() { 16 } else { 1 };
            candidates.extend((!runs[index].pinned).then_some(((gain << 24) / cost, span, index)));
        }
        while level > room as i32 {
            let Some((_, span, index)) = candidates.pop() else { break };
            if span.end >= now {
                for_each_interval(index, span.start, &mut |from, to, bytes| {
                    changes[from as usize] -= bytes;
                    changes[to as usize] += bytes;
                    level -= if to > now { bytes } else { 0 };
                });
                victims.push((span, index));
            }
        }
    }
    sort::ascending(&mut victims);
    let levels = changes.iter().scan(0, |level, change| {
        *level += change;
        Some(*level as u32)
    });
    (victims, levels.collect())
}
