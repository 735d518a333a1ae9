//! The policy after allocation: of the instructions that can issue now, the one on the longest path.

use crate::hardware::isa::latency::Clock;
use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    Graph, Precision,
    graph::Builder,
    list::{self, Policy},
};
use crate::{backend::mir::Program, hardware::target::Target, support::sort};

pub fn schedule_for_latency(program: &mut Program, target: Target, precision: Precision) {
    let mut builder = Builder::default();
    let windows = program.blocks.iter_mut().flat_map(|block| block.instrs.chunks_mut(list::WINDOW));
    for instrs in
        windows.filter(|instrs| instrs.iter().filter(|instr| !instr.is_control()).nth(1).is_some())
    {
        let graph = builder.build(instrs, target, precision);
        let mut policy = Latency {
            graph: &graph,
            heights: graph.heights(),
            earliest: vec![0; graph.len()],
            stalled: BinaryHeap::with_capacity(graph.len()),
            ready: BinaryHeap::with_capacity(graph.len()),
            issued_at: 0,
            clock: Clock::default(),
        };
        sort::reorder(instrs, list::schedule(&graph, &mut policy));
    }
}

struct Latency<'a> {
    graph: &'a Graph,
    heights: Vec<u32>,
    earliest: Vec<u32>,
    /// By the cycle at which they can issue.
    stalled: BinaryHeap<Reverse<(u32, u32)>>,
    /// By height, then in their old order.
    ready: BinaryHeap<(u32, Reverse<u32>)>,
    issued_at: u32,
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
        self.issued_at = cycle as u32;
        node
    }

    fn constrain(&mut self, node: u32, latency: u32) {
        let earliest = &mut self.earliest[node as usize];
        *earliest = (*earliest).max(self.issued_at + latency);
    }
}
