//! Divergence analysis: finds the values that are equal in all the active lanes of a thread.
//!
//! Variation spreads from the lane's own inputs to whatever reads them, and from a condition to the
//! parameters where its paths meet again.

use fixedbitset::FixedBitSet;

use crate::ir::{Def, Divergence, Exit, Function, Inst, Op, Space, Structure, Value};

pub struct Uniformity {
    /// A bit for each value, then one for each loop.
    varies: FixedBitSet,
    first_loop: usize,
}

impl Uniformity {
    /// Where threads are fused, one may run a block that it did not branch to. Every branch then
    /// counts as divergent, so that only the lanes that were on carry values out of it.
    pub fn new(function: &Function, structure: &Structure, is_fused: bool) -> Self {
        let first_loop = function.values.len();
        let mut graph = Influence::new(first_loop + structure.loops.len());
        for (value, data) in function.values.iter_enumerated() {
            if matches!(data.def, Def::Input(input) if input.varies(&function.signature)) {
                graph.pending.push(value.index());
            }
        }
        graph.pending.extend((first_loop..first_loop + structure.loops.len()).filter(|_| is_fused));
        // The conditions of the open `if`s that no `break` has been found in yet.
        let mut open_ifs = Vec::new();
        for (id, block) in function.blocks.iter_enumerated() {
            while open_ifs.pop_if(|(_, _, join)| *join <= id).is_some() {}
            block.insts.iter().for_each(|&inst| graph.add_inst(function, &function.insts[inst]));
            for edge in block.terminator.edges() {
                edge.args
                    .iter()
                    .zip(&function.blocks[edge.to].params)
                    .for_each(|(arg, param)| graph.add(arg.index(), param.index()));
            }
            let Some(condition) = block.terminator.condition() else { continue };
            let inside = structure.loop_of[id];
            if let Exit::If { join, .. } = structure.exits[id] {
                function.blocks[join]
                    .params
                    .iter()
                    .for_each(|param| graph.add(condition.index(), param.index()));
                graph.pending.extend(
                    function.blocks[join]
                        .params
                        .iter()
                        .filter(|_| is_fused)
                        .map(|param| param.index()),
                );
                open_ifs.push((condition, inside, join));
            } else if let Some(index) = inside {
                graph.add(condition.index(), first_loop + index);
                while let Some((around, ..)) = open_ifs.pop_if(|open| open.1 == inside) {
                    graph.add(around.index(), first_loop + index);
                }
            }
        }
        for (index, each) in structure.loops.iter().enumerate() {
            function.blocks[each.exit()]
                .params
                .iter()
                .for_each(|param| graph.add(first_loop + index, param.index()));
        }
        Self { varies: graph.spread(), first_loop }
    }

    pub fn is_uniform(&self, value: Value) -> bool {
        !self.varies[value.index()]
    }

    /// Whether all lanes leave the loop together.
    pub fn is_uniform_loop(&self, index: usize) -> bool {
        !self.varies[self.first_loop + index]
    }
}

/// What makes what vary, as a linked list of edges for each node.
struct Influence {
    first_edge: Vec<usize>,
    /// The node that it leads to, and the next edge.
    edges: Vec<(usize, usize)>,
    pending: Vec<usize>,
}

impl Influence {
    fn new(nodes: usize) -> Self {
        Self {
            first_edge: vec![usize::MAX; nodes],
            edges: Vec::with_capacity(nodes),
            pending: Vec::new(),
        }
    }

    fn add(&mut self, from: usize, to: usize) {
        let next = std::mem::replace(&mut self.first_edge[from], self.edges.len());
        self.edges.push((to, next));
    }

    fn add_inst(&mut self, function: &Function, inst: &Inst) {
        let (args, guard) = match inst.op.properties().divergence {
            Divergence::Never => return,
            Divergence::Always => {
                return self.pending.extend(inst.results.iter().map(|result| result.index()));
            }
            Divergence::OfLaneNumber => (&inst.args[inst.args.len() - 1..], None),
            // A surface answers any address, so a lane that is off may as well load too.
            Divergence::Inherited
                if matches!(inst.op, Op::Load(_))
                    && function.space_of(inst) != Some(Space::Absolute) =>
            {
                (&inst.args[..], None)
            }
            Divergence::Inherited => (&inst.args[..], inst.guard),
        };
        for result in &inst.results {
            args.iter().chain(&guard).for_each(|arg| self.add(arg.index(), result.index()));
        }
    }

    fn spread(mut self) -> FixedBitSet {
        let mut varies = FixedBitSet::with_capacity(self.first_edge.len());
        while let Some(node) = self.pending.pop() {
            let mut edge = if varies.put(node) { usize::MAX } else { self.first_edge[node] };
            while let Some(&(to, next)) = self.edges.get(edge) {
                self.pending.push(to);
                edge = next;
            }
        }
        varies
    }
}
