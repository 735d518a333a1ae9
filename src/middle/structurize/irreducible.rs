//! Gives each loop with several entries one header, which dispatches on a selector.

use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

use super::multiway::Slots;
use crate::{
    ir::{BlockId, Cfg, Comparison, Edge, Function, Op, Rewrite, Terminator, Type, Values, Width},
    support::{diagnostic::Result, limits::Limit, sort},
};

pub fn is_reducible(cfg: &Cfg) -> bool {
    cfg.order.iter().all(|&block| {
        let is_natural = |&from: &BlockId| {
            cfg.position(from) < cfg.position(block) || cfg.dominates(block, from)
        };
        cfg.predecessors[block].iter().all(is_natural)
    })
}

type Sources = SmallVec<[BlockId; 2]>;

/// Works from the outermost cycles inwards: without its first entry, a cycle falls into smaller ones.
pub fn make_reducible(function: &mut Function, cfg: &Cfg) -> Result<()> {
    let mut search = Search {
        predecessors: cfg.predecessors.clone(),
        mark: index_vec![0; function.blocks.len()],
        marks: 0,
    };
    let (mut regions, mut carried) = (vec![(cfg.order.clone(), 0)], 0);
    while let Some((region, depth)) = regions.pop() {
        for mut cycle in search.cycles(&region) {
            Limit::Nesting.check(depth + 1, function.blocks[cycle[0]].origin.span)?;
            let inside = search.mark_all(&cycle);
            sort::by_key(&mut cycle, |&block| cfg.position(block));
            let is_outside = |from: BlockId| search.mark[from] != inside;
            let is_entry =
                |&block: &BlockId| search.predecessors[block].iter().any(|&from| is_outside(from));
            let entries: Vec<_> = cycle.iter().copied().filter(is_entry).collect();
            if entries.len() > 1 {
                // The edges within the cycle to its other entries stay, as forward edges of the loop.
                let sort = |&entry: &BlockId| {
                    search.predecessors[entry]
                        .iter()
                        .copied()
                        .partition(|&from| entry == entries[0] || is_outside(from))
                };
                let (redirected, kept): (Vec<Sources>, Vec<Sources>) =
                    entries.iter().map(sort).unzip();
                // Each such edge will pass as many values as the widest entry takes.
                let params = entries.iter().map(|&entry| function.blocks[entry].params.len());
                let edges: usize = redirected.iter().map(Sources::len).sum();
                carried += edges as u64 * params.max().unwrap_or(0) as u64;
                Limit::Carried.check(carried, function.blocks[entries[0]].origin.span)?;
                for ((&entry, mut sources), test) in
                    entries.iter().zip(kept).zip(dispatch(function, &entries, &redirected))
                {
                    sources.push(test);
                    search.predecessors[entry] = sources;
                }
                search.mark.resize(function.blocks.len(), 0);
            }
            cycle.retain(|&block| block != entries[0]);
            regions.push((cycle, depth + 1));
        }
    }
    Ok(())
}

struct Search {
    predecessors: IndexVec<BlockId, Sources>,
    mark: IndexVec<BlockId, u32>,
    marks: u32,
}

impl Search {
    fn mark_all(&mut self, blocks: &[BlockId]) -> u32 {
        self.marks += 1;
        blocks.iter().for_each(|&block| self.mark[block] = self.marks);
        self.marks
    }

    /// The strongly connected components of `region` with several blocks, by Tarjan's algorithm on
    /// the reversed edges.
    fn cycles(&mut self, region: &[BlockId]) -> Vec<Vec<BlockId>> {
        let unseen = self.mark_all(region);
        // A block on the stack is marked with its height above `unseen`, and a finished one with 0.
        self.marks += region.len() as u32;
        let (mut cycles, mut stack, mut path) = (Vec::new(), Vec::new(), Vec::new());
        for &root in region {
            let mut next = Some(root).filter(|&root| self.mark[root] == unseen);
            while next.is_some() || !path.is_empty() {
                if let Some(block) = next.take() {
                    stack.push(block);
                    self.mark[block] = unseen + stack.len() as u32;
                    path.push((block, self.predecessors[block].iter(), self.mark[block]));
                }
                let Some((block, edges, lowest)) = path.last_mut() else { break };
                match edges.next() {
                    Some(&other) if self.mark[other] == unseen => next = Some(other),
                    Some(&other) if self.mark[other] > unseen => {
                        *lowest = self.mark[other].min(*lowest)
                    }
                    Some(_) => {}
                    None => {
                        let (is_root, lowest) = (self.mark[*block] == *lowest, *lowest);
                        path.pop();
                        if is_root {
                            let component = stack.split_off((lowest - unseen - 1) as usize);
                            component.iter().for_each(|&block| self.mark[block] = 0);
                            cycles.extend(Some(component).filter(|blocks| blocks.len() > 1));
                        } else if let Some((_, _, above)) = path.last_mut() {
                            *above = lowest.min(*above);
                        }
                    }
                }
            }
        }
        cycles
    }
}

/// The header takes the selector, then as many parameters of each width as any entry has.
/// Gives the block that leads to each entry.
fn dispatch(function: &mut Function, entries: &[BlockId], sources: &[Sources]) -> Vec<BlockId> {
    let origin = function.blocks[entries[0]].origin.rewritten(Rewrite::Structured);
    let header = function.add_block();
    let selector = function.add_param(header, Width::Dword);
    let (mut slots, mut positions) = (Slots::default(), Vec::new());
    for &entry in entries {
        let params = function.blocks[entry].params.iter();
        let widths: Vec<_> = params.map(|&param| function.width(param)).collect();
        positions.push(slots.take(widths.into_iter(), |width| {
            function.add_param(header, width);
            function.blocks[header].params.len() - 1
        }));
    }

    let params = function.blocks[header].params.clone();
    let undefined: Values =
        params.iter().map(|&param| function.undefined(function.width(param))).collect();
    let (mut test, mut tests) = (header, Vec::new());
    for (number, (&entry, taken)) in (0..).zip(entries.iter().zip(&positions)) {
        let selected = function.constant(number, Width::Dword);
        tests.push(test);
        for &from in &sources[number as usize] {
            for edge in function.blocks[from].terminator.edges_to_mut(entry) {
                let mut args = undefined.clone();
                args[0] = selected;
                taken.iter().zip(&edge.args).for_each(|(&position, &arg)| args[position] = arg);
                *edge = Edge { to: header, args };
            }
        }
        let edge =
            Edge { to: entry, args: taken.iter().map(|&position| params[position]).collect() };
        function.blocks[test].origin = origin;
        if entries.last() == Some(&entry) {
            function.blocks[test].terminator = Terminator::Jump(edge);
        } else {
            let is_selected = function.append(
                test,
                Op::Compare(Comparison::Eq),
                Type::S32,
                &[selector, selected],
                origin,
            );
            let next = function.add_block();
            function.blocks[test].terminator =
                Terminator::Branch(is_selected, [edge, Edge::to(next)]);
            test = next;
        }
    }
    tests
}
