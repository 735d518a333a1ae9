//! The list scheduler.

use super::Graph;

/// Longer blocks are scheduled in pieces, which bounds the cost of choosing among ready nodes.
pub const WINDOW: usize = 2048;

/// Chooses among the nodes whose dependencies are met.
pub trait Policy {
    /// Whether the order is built from the end of the block.
    const BACKWARDS: bool;

    fn release(&mut self, node: u32);
    /// Takes one of the released nodes, of which there is at least one.
    fn pick(&mut self) -> u32;
    /// `node` must keep `latency` cycles from the one just picked.
    fn constrain(&mut self, _node: u32, _latency: u32) {}
}

/// The nodes in their new order.
pub fn schedule<P: Policy>(graph: &Graph, policy: &mut P) -> Vec<u32> {
    let ends =
        |edge: &super::Edge| if P::BACKWARDS { (edge.to, edge.from) } else { (edge.from, edge.to) };
    // Each node's edges, as a linked list through their indices.
    let mut head = vec![usize::MAX; graph.len()];
    let mut next = Vec::with_capacity(graph.edges.len());
    let mut waiting = vec![0u32; graph.len()];
    for (index, edge) in graph.edges.iter().enumerate() {
        let (first, second) = ends(edge);
        next.push(std::mem::replace(&mut head[first as usize], index));
        waiting[second as usize] += 1;
    }
    (0..)
        .zip(&waiting)
        .filter(|(_, count)| **count == 0)
        .for_each(|(node, _)| policy.release(node));

    let mut order = Vec::with_capacity(graph.len());
    while order.len() < graph.len() {
        let node = policy.pick();
        order.push(node);
        let mut index = head[node as usize];
        while let Some(edge) = graph.edges.get(index) {
            let (_, second) = ends(edge);
            policy.constrain(second, edge.latency);
            waiting[second as usize] -= 1;
            if waiting[second as usize] == 0 {
                policy.release(second);
            }
            index = next[index];
        }
    }
    if P::BACKWARDS {
        order.reverse();
    }
    order
}
