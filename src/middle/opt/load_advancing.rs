//! Moves a load from a join up above its branch, so that the arms hide its latency.
//!
//! ```text
//! if c { … }                v = load @x[a]
//! v = load @x[a]     =>     if c { … }
//! ```
//!
//! Every lane that comes to the branch goes on to the join, so no load is made that was not asked for.

use index_vec::IndexVec;

use crate::{
    ir::{BlockId, Def, Function, InstId, Op, Rewrite, Value, analysis::alias::Spaces},
    middle::rewrite::Unit,
};

/// What is loaded is live throughout the arms, so they must be short and it must be little.
const MAX_BLOCKS: usize = 8;
const MAX_INSTRUCTIONS: usize = 64;
const MAX_DWORDS: u32 = 4;
/// Of the instructions that move along to make the address.
const MAX_DEPTH: u32 = 3;

pub fn run(unit: &mut Unit) -> bool {
    // There a send may not be under way at the end of a block.
    if !unit.has_branches() || unit.target.live_sends > 0 {
        return false;
    }
    let (mut homes, mut has_moved) = (None, false);
    for position in 1..unit.cfg.order.len() {
        let join = unit.cfg.order[position];
        let Some(mut changed) = changed_by_arms(unit, join) else { continue };
        let (top, mut room) = (unit.cfg.immediate_dominator[join], MAX_DWORDS);
        for id in unit.function.blocks[join].insts.clone() {
            let inst = &unit.function.insts[id];
            changed = changed.with(Spaces::changed_by(unit.function, inst));
            let dwords = inst.results.len() as u32 * inst.ty.width().bytes().div_ceil(4);
            if !matches!(inst.op, Op::Load(_))
                || inst.op.has_effect()
                || dwords > room
                || changed.meets(Spaces::reached_by(unit.function, inst))
            {
                continue;
            }
            let (homes, mut moved) = (homes.get_or_insert_with(|| unit.homes()), Vec::new());
            if !gather(unit.function, homes, join, id, MAX_DEPTH, &mut moved) {
                continue;
            }
            unit.function.blocks[join].insts.retain(|it| !moved.contains(it));
            unit.function.blocks[top].insts.extend(&moved);
            moved
                .iter()
                .flat_map(|&it| &unit.function.insts[it].results)
                .for_each(|&result| homes[result] = top);
            unit.function.insts[id].origin.rewrite = Some(Rewrite::Advanced);
            (room, has_moved) = (room - dwords, true);
        }
    }
    has_moved
}

/// What the blocks between `join` and its dominator may change, if they have no other way in or out.
fn changed_by_arms(unit: &Unit, join: BlockId) -> Option<Spaces> {
    let (function, cfg) = (&*unit.function, &unit.cfg);
    let top = cfg.immediate_dominator[join];
    let region = &cfg.order[cfg.position(top)..cfg.position(join)];
    let is_sealed = |&block: &BlockId| cfg.predecessors[block].iter().all(|it| region.contains(it));
    if !(2..=MAX_BLOCKS).contains(&region.len())
        || !region[1..].iter().chain([&join]).all(is_sealed)
    {
        return None;
    }
    let leads_on = |(index, &block): (usize, &BlockId)| {
        let edges = function.blocks[block].terminator.edges();
        !edges.is_empty()
            && edges.iter().all(|edge| edge.to == join || region[index + 1..].contains(&edge.to))
    };
    let insts = || region[1..].iter().flat_map(|&block| function.insts_of(block));
    (region.iter().enumerate().all(leads_on) && insts().count() <= MAX_INSTRUCTIONS).then(|| {
        insts().fold(Spaces::default(), |all, inst| all.with(Spaces::changed_by(function, inst)))
    })
}

/// Lists the instruction after those of `join` that it needs, if they can all move.
fn gather(
    function: &Function,
    homes: &IndexVec<Value, BlockId>,
    join: BlockId,
    id: InstId,
    depth: u32,
    moved: &mut Vec<InstId>,
) -> bool {
    let can_move =
        function.insts[id].uses().filter(|&value| homes[value] == join).all(|value| match function
            .values[value]
            .def
        {
            Def::Result(maker) if moved.contains(&maker) => true,
            Def::Result(maker) => {
                depth > 0
                    && function.insts[maker].op.may_speculate()
                    && gather(function, homes, join, maker, depth - 1, moved)
            }
            _ => false,
        });
    moved.push(id);
    can_move
}
