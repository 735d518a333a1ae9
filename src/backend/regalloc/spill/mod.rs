//! Spilling by next use, after Braun and Hack, "Register Spilling and Live-Range Splitting for
//! SSA-Form Programs" (2009).
//!
//! `walk` goes through the code in the thread's order. Where too much is live it evicts what is
//! needed furthest ahead, and it fills a new temporary at the next use:
//!
//! ```text
//! a = …                  a = …;  spill a
//! ⋮ too much is live     ⋮
//! … = a           =>     t = fill a;  … = t
//! … = a                  … = t
//! ```
//!
//! It departs from the paper in putting no code on edges, since the thread's edges are not the
//! lanes'. A store stands right after the write that it saves, or after the loop that held the
//! write. A temporary ends with its arm or its loop body. What cannot stay in a register all round
//! a loop is evicted ahead of it, which takes another walk to learn.

mod walk;

use std::{cmp::Reverse, collections::BinaryHeap};

use rustc_hash::FxHashSet;

use self::walk::{Move, Walk};
use super::{Liveness, Settings, liveness::Interval};
use crate::{
    backend::mir::{Rewriter, Virtual},
    hardware::{
        isa::{REGISTER, message::Access},
        target::MAX_SCRATCH,
    },
    support::{
        diagnostic::{Diagnostic, Result, Span},
        sort,
    },
};

/// After so many walks, nothing more is carried round any loop.
const MAX_WALKS: usize = 8;

/// Gives the code with about `room` bytes live at most, and the end of its scratch memory.
pub fn spill(
    code: &Virtual,
    liveness: &Liveness,
    room: u32,
    settings: &Settings,
) -> Result<(Virtual, u32)> {
    let spans: Vec<_> = (code.registers.runs().iter())
        .map(|run| run.registers().filter_map(|reg| liveness.hulls[reg]).reduce(Interval::spanning))
        .collect();
    let (mut uncarried, mut walks) = (FxHashSet::default(), 0);
    let (mut spilled, mut moves) = loop {
        let known = uncarried.len();
        let carries = walks < MAX_WALKS;
        let walked =
            Walk::run(code, liveness, &spans, room, settings.target, &mut uncarried, carries);
        if uncarried.len() == known || !carries {
            break walked;
        }
        walks += 1;
    };
    let (slots, end) =
        assign_slots(code, &spans, &moves, settings.scratch_bytes.div_ceil(REGISTER));
    if end > MAX_SCRATCH / REGISTER {
        let message = format!(
            "the live values are past the hardware's limit of {MAX_SCRATCH} bytes of scratch memory"
        );
        return Err(Diagnostic::error(Span::default(), message));
    }
    // At one site the stores come first, since a fill may want what they save.
    sort::by_key(&mut moves, |it| Reverse((it.site, it.transfer.access == Access::Read)));
    let mut make_moves = |b: &mut Rewriter, index: usize| {
        while let Some(Move { value, transfer, .. }) =
            moves.pop_if(|it| it.site <= (b.block, index))
        {
            let within = value.raw() - code.registers.run(value).first.raw();
            b.transfer(transfer, slots[code.registers.run_index(value)] + within);
        }
    };
    Rewriter::run_to_ends(&mut spilled, settings.target, |b, index, instr| {
        make_moves(b, index);
        instr.into_iter().for_each(|instr| _ = b.keep(instr));
    });
    Ok((spilled, end * REGISTER))
}

/// Gives each run that is moved an offset in registers, from `end` on, and gives the new end.
fn assign_slots(
    code: &Virtual,
    spans: &[Option<Interval>],
    moves: &[Move],
    mut end: u32,
) -> (Vec<u32>, u32) {
    let runs = moves.iter().map(|it| code.registers.run_index(it.value));
    let mut runs: Vec<_> = runs.filter_map(|index| Some((spans[index]?, index))).collect();
    sort::ascending(&mut runs);
    runs.dedup();
    let mut slots = vec![0; spans.len()];
    let mut in_use: BinaryHeap<Reverse<(u32, u32, usize)>> = BinaryHeap::new();
    let mut free: Vec<Vec<u32>> = Vec::new();
    for (span, index) in runs {
        let count = code.registers.runs()[index].count() as usize;
        free.resize(free.len().max(count + 1), Vec::new());
        while let Some(&Reverse((_, offset, count))) =
            in_use.peek().filter(|entry| entry.0.0 < span.start)
        {
            in_use.pop();
            free[count].push(offset);
        }
        slots[index] = free[count].pop().unwrap_or(end);
        end = end.max(slots[index] + count as u32);
        in_use.push(Reverse((span.end, slots[index], count)));
    }
    (slots, end)
}
