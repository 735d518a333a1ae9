//! Brings a graph to the form that nesting needs: one return, one header and one latch for each
//! loop, and no edge that leaves two loops at once.

use rustc_hash::FxHashMap;

use super::irreducible;
use crate::{
    ir::{BlockId, Cfg, Edge, Function, LoopId, Loops, Rewrite, Terminator},
    support::{diagnostic::Result, limits::Limit},
};

pub fn normalize(function: &mut Function) -> Result<(Cfg, Loops)> {
    let mut cfg = Cfg::new(function);
    let refresh = |function: &Function, cfg: &mut Cfg| {
        if function.blocks.len() != cfg.predecessors.len() {
            *cfg = Cfg::new(function);
        }
    };
    function.join_returns(&cfg.order);
    split_twin_edges(function, &cfg);
    refresh(function, &mut cfg);
    if !irreducible::is_reducible(&cfg) {
        irreducible::make_reducible(function, &cfg)?;
        split_twin_edges(function, &Cfg::new(function));
        refresh(function, &mut cfg);
    }
    let mut loops = Loops::new(&cfg);
    for &block in &cfg.order {
        Limit::Nesting.check(loops.depth(block).into(), function.blocks[block].origin.span)?;
    }
    merge_back_edges(function, &cfg, &mut loops);
    split_deep_exits(function, &cfg, &mut loops)?;
    refresh(function, &mut cfg);
    Ok((cfg, loops))
}

/// A new block that passes its parameters on to `to`.
fn relay(function: &mut Function, to: BlockId, from: BlockId) -> BlockId {
    let block = function.add_block();
    let params = function.blocks[to].params.clone();
    let args =
        params.into_iter().map(|param| function.add_param(block, function.width(param))).collect();
    function.blocks[block].terminator = Terminator::Jump(Edge { to, args });
    function.blocks[block].origin = function.blocks[from].origin.rewritten(Rewrite::Structured);
    block
}

/// The two edges of a branch may carry different arguments to one block.
fn split_twin_edges(function: &mut Function, cfg: &Cfg) {
    for &block in &cfg.order {
        if let [first, second] = function.blocks[block].terminator.edges()
            && first.to == second.to
        {
            let through = relay(function, first.to, block);
            function.blocks[block].terminator.edges_mut()[0].to = through;
        }
    }
}

fn merge_back_edges(function: &mut Function, cfg: &Cfg, loops: &mut Loops) {
    for &header in &cfg.order {
        let sources =
            || cfg.predecessors[header].iter().copied().filter(|&from| cfg.dominates(header, from));
        let Some((last, id)) = sources().next_back().zip(loops.around(header)) else { continue };
        if sources().count() > 1 || loops.around(last) != Some(id) {
            let latch = relay(function, header, last);
            loops.place_newest(latch, id);
            for from in sources() {
                let edges = function.blocks[from].terminator.edges_to_mut(header);
                edges.for_each(|edge| edge.to = latch);
            }
        }
    }
}

/// `break` leaves one loop, so such an edge stops at a relay in each loop between. A relay serves
/// one inner loop, so that it can stand right after it.
fn split_deep_exits(function: &mut Function, cfg: &Cfg, loops: &mut Loops) -> Result<()> {
    let mut relays: FxHashMap<(LoopId, BlockId), BlockId> = FxHashMap::default();
    let (mut pending, given) = (cfg.order.clone(), function.values.len());
    while let Some(block) = pending.pop() {
        let Some((inner, outer)) =
            loops.around(block).and_then(|inner| Some((inner, loops.all[inner].parent?)))
        else {
            continue;
        };
        // Each relay becomes a `break`.
        let span = function.blocks[block].origin.span;
        Limit::Relays.check(relays.len() as u64, span)?;
        Limit::Carried.check((function.values.len() - given) as u64, span)?;
        for index in 0..function.blocks[block].terminator.edges().len() {
            let to = function.blocks[block].terminator.edges()[index].to;
            if loops.all[outer].depth > loops.arriving_in(to).map_or(0, |id| loops.all[id].depth) {
                function.blocks[block].terminator.edges_mut()[index].to =
                    *relays.entry((inner, to)).or_insert_with(|| {
                        let through = relay(function, to, block);
                        loops.place_newest(through, outer);
                        pending.push(through);
                        through
                    });
            }
        }
    }
    Ok(())
}
