//! Leads edges elsewhere, as the passes on loops need.

use super::Unit;
use crate::ir::{BlockId, Edge, Function, Terminator, Values};

/// Gives each loop one entry, which ends in a jump, and one latch.
pub fn add_entries_and_latches(unit: &mut Unit) {
    let Unit { function, cfg, loops, .. } = unit;
    let count = function.blocks.len();
    for this in &loops.all {
        let jumps =
            |block: BlockId| matches!(function.blocks[block].terminator, Terminator::Jump(_));
        if !this.entry(cfg).is_some_and(jumps) {
            let mut entries = cfg.predecessors[this.header].clone();
            entries.retain(|from| !cfg.dominates(this.header, *from));
            gather(function, &entries, this.header);
        }
        if this.latches.len() > 1 {
            gather(function, &this.latches, this.header);
        }
    }
    if function.blocks.len() > count {
        unit.edges_changed();
    }
}

/// Leads the edges from `sources` to `target` through a new block.
pub fn gather(function: &mut Function, sources: &[BlockId], target: BlockId) {
    let block = function.add_block();
    let params = function.blocks[target].params.clone();
    let mut args: Values =
        params.iter().map(|&p| function.add_param(block, function.width(p))).collect();
    redirect(function, sources, target, block);
    // One edge needs no parameters.
    if let [source] = *sources
        && let Some(edge) =
            function.blocks[source].terminator.edges_mut().iter_mut().find(|e| e.to == block)
    {
        args = std::mem::take(&mut edge.args);
        function.blocks[block].params.clear();
    }
    function.blocks[block].terminator = Terminator::Jump(Edge { to: target, args });
    function.blocks[block].origin = function.blocks[sources[0]].origin;
}

pub fn redirect(function: &mut Function, sources: &[BlockId], from: BlockId, to: BlockId) {
    for &source in sources {
        let edges = function.blocks[source].terminator.edges_to_mut(from);
        edges.for_each(|edge| edge.to = to);
    }
}
