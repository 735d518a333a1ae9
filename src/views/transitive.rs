//! Transitive reduction: the edges of a graph that a path through other nodes implies.

/// The ancestors among this many nodes are followed at once, a bit for each.
const BATCH: usize = u128::BITS as usize;

/// `edges` lead to later nodes, are sorted by their ends, and join no two nodes twice.
pub fn implied(nodes: usize, edges: &[(usize, usize)]) -> Vec<bool> {
    let mut implied = vec![false; edges.len()];
    let mut ancestors = vec![0u128; nodes];
    let mut reach = vec![0; nodes.div_ceil(BATCH)];
    edges.iter().for_each(|&(from, to)| reach[from / BATCH] = reach[from / BATCH].max(to));
    debug_assert!(edges.is_sorted_by_key(|edge| edge.1));
    for (batch, &last) in reach.iter().enumerate() {
        let first = batch * BATCH;
        let bit = |node: usize| if node / BATCH == batch { 1 << (node - first) } else { 0 };
        let mut index = edges.partition_point(|edge| edge.1 < first);
        let end = edges.partition_point(|edge| edge.1 <= last).max(index);
        ancestors[first..=last.max(first)].fill(0);
        for incoming in edges[index..end].chunk_by(|a, b| a.1 == b.1) {
            let parents = || incoming.iter().map(|edge| edge.0).filter(|&from| from >= first);
            let indirect = parents().fold(0, |all, from| all | ancestors[from]);
            ancestors[incoming[0].1] = parents().fold(indirect, |all, from| all | bit(from));
            for &(from, _) in incoming {
                implied[index] |= indirect & bit(from) != 0;
                index += 1;
            }
        }
    }
    implied
}

#[cfg(test)]
mod tests {
    use super::implied;
    use crate::support::sort;

    #[test]
    fn only_an_edge_beside_a_longer_path_is_implied() {
        let mut edges: Vec<_> = (0..300).map(|node| (node, node + 1)).collect();
        edges.extend([(0, 2), (5, 290), (7, 301), (299, 302), (301, 302)]);
        sort::by_key(&mut edges, |edge| edge.1);
        let found = edges.iter().zip(implied(303, &edges)).filter(|it| it.1).map(|it| *it.0);
        assert_eq!(found.collect::<Vec<_>>(), [(0, 2), (5, 290)]);
    }
}
