//! Finds the loads that may have been volatile in the source, which Beignet does not print.
//!
//! Items talk through memory with no barrier in two ways. One polls a flag in a loop. The other
//! relies on lanes running in step, and reads local memory that its neighbours have just written.
//! Taking such a load for volatile costs a little speed if it was not, and is never wrong.

use index_vec::{IndexVec, index_vec};

use crate::ir::{BlockId, Cfg, Def, Function, InstId, Loops, Op, Space, Value, edges_into};

pub fn infer(function: &mut Function) {
    let stores_locally = (function.insts.iter()).any(|inst| {
        matches!(inst.op, Op::Store(_)) && function.space_of(inst) == Some(Space::Local)
    });
    let may_loop = (function.blocks.iter_enumerated())
        .any(|(id, block)| block.terminator.edges().iter().any(|edge| edge.to <= id));
    if !stores_locally && !may_loop {
        return;
    }
    let cfg = Cfg::new(function);
    let mut loads = if may_loop { polls(function, &cfg) } else { Vec::new() };
    if stores_locally {
        loads.extend(after_local_stores(function, &cfg));
    }
    for id in loads {
        if let Op::Load(access) = &mut function.insts[id].op {
            access.volatile = true;
        }
    }
}

/// The loads of one address, over and over, that decide a branch of their loop.
fn polls(function: &Function, cfg: &Cfg) -> Vec<InstId> {
    let loops = Loops::new(cfg);
    let in_loops = || cfg.order.iter().copied().filter(|&block| loops.depth(block) > 0);
    // The depth of the innermost loop in which each value may change.
    let mut depths: IndexVec<Value, u32> = index_vec![0; function.values.len()];
    let mut repeated = Vec::new();
    for block in in_loops() {
        let depth = loops.depth(block);
        function.blocks[block].params.iter().for_each(|&param| depths[param] = depth);
        for &id in &function.blocks[block].insts {
            let inst = &function.insts[id];
            let of_args = inst.args.iter().map(|&arg| depths[arg].min(depth)).max().unwrap_or(0);
            let is_shared =
                !matches!(function.space_of(inst), Some(Space::Private | Space::Constant));
            if matches!(inst.op, Op::Load(_)) && is_shared && of_args < depth {
                repeated.push(id);
            }
            let own = if inst.op.is_pure() { of_args } else { depth };
            inst.results.iter().for_each(|&result| depths[result] = own);
        }
    }
    if repeated.is_empty() {
        return repeated;
    }
    let conditions = in_loops().filter_map(|block| function.blocks[block].terminator.condition());
    let mut pending: Vec<_> = conditions.collect();
    // A value that a condition depends on gets depth 0, which also marks it as seen.
    while let Some(value) = pending.pop() {
        match (std::mem::take(&mut depths[value]), function.values[value].def) {
            (1.., Def::Result(id)) => pending.extend(&function.insts[id].args),
            (1.., Def::Param(block)) => {
                let index = function.blocks[block].params.iter().position(|&it| it == value);
                pending.extend(
                    edges_into(function, cfg, block).filter_map(|(_, edge)| edge.args.get(index?)),
                );
            }
            _ => {}
        }
    }
    repeated.retain(|&id| function.insts[id].results.iter().any(|&result| depths[result] == 0));
    repeated
}

/// The local loads that follow a local store with no barrier between.
fn after_local_stores(function: &Function, cfg: &Cfg) -> Vec<InstId> {
    let is_local = |id: InstId| function.space_of(&function.insts[id]) == Some(Space::Local);
    let mut is_reached: IndexVec<BlockId, bool> = index_vec![false; function.blocks.len()];
    let mut loads = Vec::new();
    // A block is walked once as if no store came before it, and again if one does.
    let mut pending: Vec<_> = cfg.order.iter().map(|&block| (block, false)).collect();
    while let Some((block, mut stored)) = pending.pop() {
        for &id in &function.blocks[block].insts {
            match function.insts[id].op {
                Op::Barrier(_) => stored = false,
                Op::Store(_) if is_local(id) => stored = true,
                Op::Load(_) if stored && is_local(id) => loads.push(id),
                _ => {}
            }
        }
        let next = function.blocks[block].terminator.edges().iter().map(|edge| edge.to);
        pending.extend(
            next.filter(|&to| stored && !std::mem::replace(&mut is_reached[to], true))
                .map(|to| (to, true)),
        );
    }
    loads
}
