//! CFG simplification: one exit, no needless blocks, and no branch whose outcome
//! an edge into it already decides.

use super::{Unit, lockstep::Lockstep, params};
use crate::ir::{Edge, Op, Rewrite, Terminator, Value};

/// Says whether anything changed.
pub fn tidy(unit: &mut Unit) -> bool {
    let mut changed = false;
    for step in [join_returns, thread_edges, merge_chains] {
        if step(unit) {
            unit.edges_changed();
            changed = true;
        }
    }
    changed
}

fn join_returns(unit: &mut Unit) -> bool {
    unit.function.join_returns(&unit.cfg.order)
}

/// Goes backwards, so that the edges of a block which is skipped are already final.
fn thread_edges(unit: &mut Unit) -> bool {
    let (mut changed, lockstep) = (false, Lockstep::default());
    for &block in unit.cfg.order.iter().rev() {
        for index in 0..unit.function.blocks[block].terminator.edges().len() {
            let edge = &unit.function.blocks[block].terminator.edges()[index];
            let stays =
                |next: &Edge| !lockstep.is_left(unit.function, &unit.loops, edge.to, next.to);
            if let Some(edge) = shortcut(unit, edge).filter(stays) {
                // The counts only ever err upwards, which keeps `shortcut` safe.
                edge.args.iter().for_each(|&arg| unit.uses[arg] += 1);
                unit.function.blocks[block].terminator.edges_mut()[index] = edge;
                changed = true;
            }
        }
        let terminator = &mut unit.function.blocks[block].terminator;
        if let Terminator::Branch(_, [yes, no]) = terminator
            && yes == no
        {
            *terminator = Terminator::Jump(yes.clone());
            changed = true;
        }
    }
    changed
}

/// Where `edge` leads next, if its target does nothing but pass it on.
fn shortcut(unit: &Unit, edge: &Edge) -> Option<Edge> {
    let (function, cfg) = (&*unit.function, &unit.cfg);
    let block = &function.blocks[edge.to];
    if !block.insts.is_empty() || block.params.len() > 32 {
        return None;
    }
    let passed = |value: Value| {
        block.params.iter().position(|&param| param == value).map_or(value, |at| edge.args[at])
    };
    let next = match &block.terminator {
        Terminator::Return => return None,
        Terminator::Jump(next) => next,
        Terminator::Branch(condition, edges) => {
            &edges[usize::from(function.as_constant(passed(*condition))? == 0)]
        }
    };
    let stays_inside = |&param: &Value| {
        block.terminator.uses().filter(|&used| used == param).count() == unit.uses[param] as usize
    };
    // A loop keeps its one way in and its one way round.
    let gathers = cfg.predecessors[edge.to].len() > 1;
    let shapes_loop = gathers && (cfg.is_reentered(edge.to) || cfg.is_reentered(next.to));
    (block.params.iter().all(stays_inside) && !shapes_loop)
        .then(|| Edge { to: next.to, args: next.args.iter().map(|&arg| passed(arg)).collect() })
}

fn merge_chains(unit: &mut Unit) -> bool {
    let mut changed = false;
    for &block in &unit.cfg.order {
        while let Terminator::Jump(edge) = &unit.function.blocks[block].terminator
            && unit.cfg.predecessors[edge.to].len() == 1
        {
            let edge = edge.clone();
            let next = std::mem::take(&mut unit.function.blocks[edge.to]);
            for (&param, &arg) in next.params.iter().zip(&edge.args) {
                let copy = (Op::Copy, unit.function.width(param).unsigned());
                let origin = next.origin.rewritten(Rewrite::Simplified);
                let id = params::define(unit.function, param, copy, &[arg], origin);
                unit.function.blocks[block].insts.push(id);
            }
            let merged = &mut unit.function.blocks[block];
            merged.insts.extend(next.insts);
            (merged.terminator, merged.origin) = (next.terminator, next.origin);
            changed = true;
        }
    }
    changed
}
