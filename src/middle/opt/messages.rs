//! Peepholes on messages: drops a fence that a barrier makes needless, and loads a value whole that
//! was loaded in pieces.
//!
//! ```text
//! fence.local; barrier.global           =>     barrier.local.global
//! a, b = load.u8 p; v = concat a, b     =>     v = load.u16 p
//! ```

use crate::{
    ir::{Def, Fence, Function, InstId, Op, Rewrite},
    middle::rewrite::Unit,
};

pub fn run(unit: &mut Unit) -> bool {
    if !unit.insts().any(|inst| matches!(inst.op, Op::Fence(_) | Op::Concat)) {
        return false;
    }
    let mut changed = false;
    for &block in &unit.cfg.order {
        let mut insts = std::mem::take(&mut unit.function.blocks[block].insts);
        let count = insts.len();
        let mut latest = None;
        insts.retain(|&id| {
            let inst = &unit.function.insts[id];
            let is_used_once = inst.args.iter().all(|&arg| unit.uses[arg] == 1);
            let op = inst.op;
            match op {
                Op::Concat => !(is_used_once && load_whole(unit.function, id)),
                _ if op.is_pure() => true,
                _ if latest.is_some_and(|earlier| join_fences(unit.function, earlier, id)) => false,
                _ => {
                    latest = Some(id);
                    true
                }
            }
        });
        changed |= insts.len() < count;
        unit.function.blocks[block].insts = insts;
    }
    changed
}

/// Beignet loads an unaligned scalar as bytes, and joins them.
fn load_whole(function: &mut Function, concat: InstId) -> bool {
    let joined = function.insts[concat].clone();
    let Def::Result(id) = function.values[joined.args[0]].def else { return false };
    let load = &mut function.insts[id];
    let is_whole = matches!(load.op, Op::Load(_)) && load.results == joined.args;
    if is_whole {
        function.values[joined.results[0]].def = Def::Result(id);
        (load.ty, load.results) = (joined.ty, joined.results);
        load.origin.rewrite = Some(Rewrite::Merged);
    }
    is_whole
}

/// Has `earlier` do the work of `later`, if no access lies between them and one is a mere fence.
fn join_fences(function: &mut Function, earlier: InstId, later: InstId) -> bool {
    let both = |a: Fence, b: Fence| Fence {
        local: a.local | b.local,
        global: a.global | b.global,
        image: a.image | b.image,
        lanes: a.lanes | b.lanes,
    };
    let joined = match (function.insts[earlier].op, function.insts[later].op) {
        (Op::Fence(first), Op::Fence(second)) => Op::Fence(both(first, second)),
        (Op::Fence(first), Op::Barrier(second)) => Op::Barrier(both(first, second)),
        _ => return false,
    };
    let origin = function.insts[later].origin;
    let inst = &mut function.insts[earlier];
    (inst.op, inst.origin) = (joined, origin.rewritten(Rewrite::Fenced));
    true
}
