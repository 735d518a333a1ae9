//! When each instruction of a block would issue, by the timing model.

use super::Graph;
use crate::hardware::isa::latency::Clock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// The cycle at which the instruction before it had issued, and its pipe was free.
    pub free: u32,
    pub issue: u32,
    /// The cycle at which its result can be read.
    pub done: u32,
    /// The index in the graph's edges of what it stalled for.
    pub waits_for: Option<usize>,
}

/// One thread, alone on its unit, issuing in order with all the block's inputs ready.
pub struct Timeline {
    pub slots: Vec<Slot>,
    /// The cycle at which the last instruction has issued.
    pub cycles: u32,
}

impl Timeline {
    pub fn new(graph: &Graph) -> Self {
        let mut slots: Vec<Slot> = Vec::with_capacity(graph.len());
        let (mut clock, mut first_edge) = (Clock::default(), 0);
        for (node, timing) in graph.timings.iter().enumerate() {
            let (incoming, free) = (graph.incoming(node), clock.earliest(timing) as u32);
            let ready = incoming.iter().map(|edge| slots[edge.from as usize].issue + edge.latency);
            let stall = ready.zip(first_edge..).max().filter(|&(cycle, _)| cycle > free);
            let issue = stall.map_or(free, |(cycle, _)| cycle);
            slots.push(Slot {
                free,
                issue,
                done: issue + timing.result,
                waits_for: stall.map(|(_, edge)| edge),
            });
            clock.issue(timing, issue.into());
            first_edge += incoming.len();
        }
        Self { slots, cycles: clock.now as u32 }
    }
}
