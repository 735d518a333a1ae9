//! What the waits of Gen12 code refer to, and which of them keeps each dependency.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{
    data::{binary::Awaited, schedule::Enforcer},
    listing::Listing,
};
use crate::{
    backend::{
        mir::lives,
        sched::{Cause, Dependence, Edge},
    },
    hardware::isa::{
        Inst, Opcode,
        footprint::Unit,
        swsb::{self, Flow, Pipe, Swsb, TokenUse},
    },
    support::sort,
};

/// The rows that each wait of `inst` may be for, if it stood at `row`.
pub fn awaited(listing: &Listing, row: usize, inst: &Inst) -> Vec<Awaited> {
    let (target, waits) = (listing.target, inst.waits(listing.target));
    let describe = |swsb: Swsb, mut rows: Vec<u32>| {
        sort::ascending(&mut rows);
        rows.dedup();
        Awaited { text: swsb.to_string(), meaning: swsb.meaning(), rows }
    };
    let by_distance = inst.control.swsb.distance.map(|distance| {
        let in_pipe = |pipe: Pipe| {
            back_from(listing, row, waits.distances[pipe.index()], &|it| {
                it.flow(target) == Flow::InOrder(pipe)
            })
        };
        describe(
            Swsb { distance: Some(distance), token: None },
            [Pipe::Float, Pipe::Integer].map(in_pipe).concat(),
        )
    });
    let by_token = (0..swsb::TOKENS)
        .filter(|&token| waits.sources >> token & 1 == 1 && inst.token() != Some(token))
        .map(|token| {
            let usage =
                if waits.results >> token & 1 == 1 { TokenUse::Result } else { TokenUse::Sources };
            describe(
                Swsb { distance: None, token: Some((usage, token)) },
                back_from(listing, row, 1, &|it| it.token() == Some(token)),
            )
        });
    by_distance.into_iter().chain(by_token).filter(|it| !it.rows.is_empty()).collect()
}

/// On each path that leads to `row`, the instruction that is `count` back among those that `counts`.
fn back_from(listing: &Listing, row: usize, count: u8, counts: &dyn Fn(&Inst) -> bool) -> Vec<u32> {
    let (blocks, instrs) = (&listing.blocks, listing.physical());
    let predecessors = lives::predecessors(blocks);
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending =
        Vec::from_iter((count > 0).then(|| (listing.block_of(row), row, usize::from(count))));
    while let Some((block, end, left)) = pending.pop() {
        let rows: Vec<_> = (blocks[block].rows.start..end)
            .rev()
            .filter(|&it| counts(&instrs[it].inst))
            .take(left)
            .collect();
        let left = left - rows.len();
        found.extend(rows.last().filter(|_| left == 0).map(|&it| it as u32));
        let before = predecessors[block].iter().filter(|&&it| left > 0 && seen.insert((it, left)));
        pending.extend(before.map(|&it| (it, blocks[it].rows.end, left)));
    }
    found
}

/// What keeps the order of the `bundle`, whose edges join two rows of the block from `first_row`.
pub fn enforcer(listing: &Listing, first_row: u32, bundle: &[Edge]) -> Option<Enforcer> {
    listing.binary().filter(|_| listing.target.has_scoreboard())?;
    let [from, to] = [bundle[0].from, bundle[0].to].map(|node| (first_row + node) as usize);
    let [older, later] = [from, to].map(|row| listing.physical()[row].inst.flow(listing.target));
    let says = |label: &str, sentence: &str| {
        Some(Enforcer { label: label.into(), sentence: sentence.into() })
    };
    let of_registers =
        || bundle.iter().filter(|edge| matches!(edge.cause, Cause::Bytes(Unit::Grf(_), _)));
    let is_written = of_registers().any(|edge| edge.kind != Dependence::Anti);
    let is_read = of_registers().any(|edge| edge.kind == Dependence::True);
    if of_registers().next().is_none() || (older == later && older != Flow::OutOfOrder && !is_read)
    {
        return says("hardware", "The hardware keeps this order by itself.");
    }
    let Some((row, wait)) = first_wait(listing, from..to + 1, is_written) else {
        let is_far = older != Flow::OutOfOrder
            && in_pipe(listing, older, from..to) > usize::from(swsb::PIPE_DEPTH);
        return match is_far {
            true => says("hardware", "The first is so far back in its pipe that it is done."),
            false => says("no wait", "No wait in this block is for the first instruction."),
        };
    };
    match (listing.physical()[row].inst.opcode, row == to) {
        (Opcode::Sync, _) => says("sync", &format!("A sync between them waits for {wait}.")),
        (_, true) => says(&wait, &format!("The second waits by {wait}.")),
        (opcode, false) => {
            says(&wait, &format!("The {} between them has waited by {wait}.", opcode.name()))
        }
    }
}

fn in_pipe(listing: &Listing, flow: Flow, rows: Range<usize>) -> usize {
    listing.physical()[rows].iter().filter(|it| it.inst.flow(listing.target) == flow).count()
}

/// The first of `rows` that waits for the one that they start with, and the wait.
fn first_wait(listing: &Listing, rows: Range<usize>, for_result: bool) -> Option<(usize, String)> {
    let (instrs, target) = (listing.physical(), listing.target);
    let older = &instrs[rows.start].inst;
    let (flow, mut distance) = (older.flow(target), 1);
    (rows.start + 1..rows.end).find_map(|row| {
        let inst = &instrs[row].inst;
        let waits = inst.waits(target);
        let wait = match (flow, older.token()) {
            (Flow::InOrder(pipe), _) => (1..=distance)
                .contains(&waits.distances[pipe.index()])
                .then_some(Swsb { token: None, ..inst.control.swsb }),
            (_, Some(token)) => {
                let has = |tokens: u16| tokens >> token & 1 == 1;
                let usage = if has(waits.results) {
                    Some(TokenUse::Result)
                } else {
                    (has(waits.sources) && !for_result).then_some(TokenUse::Sources)
                };
                usage.map(|usage| Swsb { distance: None, token: Some((usage, token)) })
            }
            (_, None) => None,
        };
        distance = distance.saturating_add(u8::from(inst.flow(target) == flow));
        Some((row, wait?.to_string()))
    })
}
