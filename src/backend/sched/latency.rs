//! The policy after allocation: of the instructions that can issue now, the one on the longest path.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    Graph, Precision,
    graph::Builder,
    list::{self, Policy},
};
use crate::{
    backend::mir::{Instr, Program},
    hardware::{isa::latency::Clock, target::Target},
    support::sort,
};

const MAX_LATE: usize = 16;

/// A reply that is still on its way when the next block in the code starts.
struct Late {
    registers: u128,
    cycles: u32,
}

pub fn schedule_for_latency(program: &mut Program, target: Target, precision: Precision) {
    let (mut builder, mut late) = (Builder::default(), Vec::new());
    let windows = program.blocks.iter_mut().flat_map(|block| block.instrs.chunks_mut(list::WINDOW));
    for instrs in
        windows.filter(|instrs| instrs.iter().filter(|instr| !instr.is_control()).nth(1).is_some())
    {
        let graph = builder.build(instrs, target, precision);
        let arrival = |instr: &Instr| {
            let touched = if late.is_empty() {
                0
            } else {
                instr.general_registers().into_iter().fold(0, |all, set| all | set)
            };
            late.iter()
                .filter(|it: &&Late| it.registers & touched != 0)
                .map(|it| it.cycles)
                .max()
                .unwrap_or(0)
        };
        let mut policy = Latency {
            graph: &graph,
            heights: graph.heights(),
            earliest: instrs.iter().map(arrival).collect(),
            stalled: BinaryHeap::with_capacity(graph.len()),
            ready: BinaryHeap::with_capacity(graph.len()),
            picked: 0,
            clock: Clock::default(),
        };
        let order = list::schedule(&graph, &mut policy);
        let end = policy.clock.now as u32;
        late.retain_mut(|it| {
            it.cycles = it.cycles.saturating_sub(end);
            it.cycles > 0
        });
        for (node, instr) in instrs.iter().enumerate().filter(|it| it.1.inst.send().is_some()) {
            let cycles = (policy.earliest[node] + graph.timings[node].result).saturating_sub(end);
            late.extend(
                (cycles > 0 && late.len() < MAX_LATE)
                    .then(|| Late { registers: instr.general_registers()[1], cycles }),
            );
        }
        sort::reorder_copies(instrs, order);
    }
}

struct Latency<'a> {
    graph: &'a Graph,
    heights: Vec<u32>,
    /// Once a node is picked, the cycle of its issue.
    earliest: Vec<u32>,
    /// By the cycle at which they can issue.
    stalled: BinaryHeap<Reverse<(u32, u32)>>,
    /// By height, then in their old order.
    ready: BinaryHeap<(u32, Reverse<u32>)>,
    picked: usize,
    clock: Clock,
}

impl Policy for Latency<'_> {
    const BACKWARDS: bool = false;

    fn release(&mut self, node: u32) {
        self.stalled.push(Reverse((self.earliest[node as usize], node)));
    }

    fn pick(&mut self) -> u32 {
        while let Some(&Reverse((cycle, node))) = self.stalled.peek() {
            if u64::from(cycle) > self.clock.now && !self.ready.is_empty() {
                break;
            }
            self.clock.now = self.clock.now.max(cycle.into());
            self.stalled.pop();
            self.ready.push((self.heights[node as usize], Reverse(node)));
        }
        let (_, Reverse(node)) = self.ready.pop().expect("a node has been released");
        let timing = &self.graph.timings[node as usize];
        let cycle = self.clock.earliest(timing);
        self.clock.issue(timing, cycle);
        self.picked = node as usize;
        self.earliest[self.picked] = cycle as u32;
        node
    }

    fn constrain(&mut self, node: u32, latency: u32) {
        self.earliest[node as usize] =
            self.earliest[node as usize].max(self.earliest[self.picked] + latency);
    }
}
