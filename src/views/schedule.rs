//! The control-flow graph, and a block's dependency graph and timeline.

use super::waits;
use super::{
    Compilation, Result,
    data::schedule::{
        Edge, EdgeKind, FlowBlock, FlowEdge, FlowGraph, Graph, GraphRequest, Node, Timeline,
        TimelineRequest, TimelineRow, Wait,
    },
    layout::{self, Routing},
    listing::Listing,
    registers, transitive, window,
};
use crate::{
    backend::{
        mir::{Memory, VFlag},
        sched::{self, Cause, Dependence, Precision},
    },
    hardware::isa::{Arf, Flag, footprint::Unit},
    support::{options::Undo, sort},
};

/// A larger block opens on its critical path.
const MAX_NODES_AT_FIRST: usize = 64;
/// More causes than these are counted, not named.
const MAX_CAUSES: usize = 4;

/// The edges between one pair of instructions, the strongest first.
type Bundle<'a> = &'a [sched::Edge];

/// A block's dependencies.
struct Dependencies {
    graph: sched::Graph,
    first_row: u32,
    /// The pairs of nodes along the critical path, in order.
    critical: Vec<(u32, u32)>,
    is_critical: Vec<bool>,
    critical_cycles: u32,
}

impl Dependencies {
    fn of(listing: &Listing, block: u32) -> Result<Self> {
        let graph = listing.graph(block as usize, Precision::Exact).ok_or_else(|| match listing
            .is_machine()
        {
            true => format!(
                "there is no block {block}; the blocks are 0 to {}",
                listing.blocks.len().max(1) - 1
            ),
            false => "only a stage of machine instructions has a schedule".to_owned(),
        })?;
        let path: Vec<_> =
            graph.critical_path().into_iter().map(|edge| graph.edges[edge]).collect();
        let mut is_critical = vec![false; graph.len()];
        for node in path.iter().flat_map(|edge| [edge.from, edge.to]) {
            is_critical[node as usize] = true;
        }
        let mut critical: Vec<_> = path.iter().map(|edge| (edge.from, edge.to)).collect();
        sort::ascending(&mut critical);
        Ok(Self {
            first_row: listing.blocks[block as usize].rows.start as u32,
            critical,
            is_critical,
            critical_cycles: path.iter().map(|edge| edge.latency).sum(),
            graph,
        })
    }

    /// Which nodes the request asks to see.
    fn shown(&self, request: &GraphRequest) -> Vec<bool> {
        if request.all || self.graph.len() <= MAX_NODES_AT_FIRST || self.critical.is_empty() {
            return vec![true; self.graph.len()];
        }
        let mut expanded = vec![false; self.graph.len()];
        for row in &request.expanded {
            if let Some(node) = expanded.get_mut(row.wrapping_sub(self.first_row) as usize) {
                *node = true;
            }
        }
        let mut shown: Vec<_> =
            self.is_critical.iter().zip(&expanded).map(|(a, b)| a | b).collect();
        for edge in &self.graph.edges {
            shown[edge.from as usize] |= expanded[edge.to as usize];
            shown[edge.to as usize] |= expanded[edge.from as usize];
        }
        shown
    }
}

impl Compilation {
    pub fn flow(&self, stage: &str) -> Result<FlowGraph> {
        let listing = self.listing(stage)?;
        let blocks = || listing.blocks.iter().enumerate();
        let edges: Vec<_> = blocks()
            .flat_map(|(from, block)| block.successors.iter().map(move |&to| (from, to)))
            .collect();
        let caption = |index, rows: usize| format!("{} · {rows}", listing.label(index));
        let widths: Vec<_> = blocks()
            .map(|(index, block)| layout::node_width(&caption(index, block.rows.len())))
            .collect();
        let plain: Vec<_> = edges.iter().map(|&ends| (ends, Routing::FromTrunk)).collect();
        let drawn = layout::lay_out(&widths, &plain);
        let block = |(index, rect): (usize, _)| FlowBlock {
            label: listing.label(index),
            first_row: listing.blocks[index].rows.start as u32,
            rows: listing.blocks[index].rows.len() as u32,
            cycles: listing.cycles()[index],
            rect,
        };
        let edge = |(&(from, to), route): (&(usize, usize), layout::Route)| FlowEdge {
            from: from as u32,
            to: to as u32,
            back: to <= from,
            path: route.path,
        };
        Ok(FlowGraph {
            width: drawn.width,
            height: drawn.height,
            blocks: drawn.nodes.into_iter().enumerate().map(block).collect(),
            edges: edges.iter().zip(drawn.edges).map(edge).collect(),
            main: main_block(listing),
        })
    }

    pub fn graph(&self, request: &GraphRequest) -> Result<Graph> {
        let listing = self.listing(&request.stage)?;
        let dependencies = Dependencies::of(listing, request.block)?;
        let Dependencies { graph, first_row, critical, is_critical, .. } = &dependencies;
        let mut all_edges = graph.edges.clone();
        sort::by_key(&mut all_edges, |edge| (edge.to, edge.from, edge.kind));
        let lost = self.lost_pairs(listing, request.block, &all_edges);

        let mut shown = dependencies.shown(request);
        lost.iter().flat_map(|&(from, to)| [from, to]).for_each(|node| shown[node as usize] = true);
        let nodes: Vec<u32> =
            (0..graph.len() as u32).filter(|&node| shown[node as usize]).collect();
        let place = |node: u32| nodes.binary_search(&node).ok();
        let mut hidden = vec![0; nodes.len()];
        let (mut bundles, mut ends): (Vec<Bundle>, Vec<_>) = Default::default();
        for bundle in all_edges.chunk_by(|a, b| (a.from, a.to) == (b.from, b.to)) {
            match (place(bundle[0].from), place(bundle[0].to)) {
                (Some(from), Some(to)) => {
                    bundles.push(bundle);
                    ends.push((from, to));
                }
                (Some(end), None) | (None, Some(end)) => hidden[end] += 1,
                (None, None) => {}
            }
        }

        let texts: Vec<_> = nodes
            .iter()
            .map(|node| self.short_text(listing, (first_row + node) as usize))
            .collect();
        let widths: Vec<_> = texts.iter().map(|text| layout::node_width(text)).collect();
        let is_among = |pairs: &[(u32, u32)], bundle: Bundle| {
            pairs.binary_search(&(bundle[0].from, bundle[0].to)).is_ok()
        };
        // The flow of data is always drawn, even where the order would hold without it.
        let routing = |(bundle, implied): (&Bundle, bool)| match bundle[0].kind {
            _ if is_among(critical, bundle) || is_among(&lost, bundle) => Routing::FromTrunk,
            Dependence::True => Routing::FromTrunk,
            _ if implied => Routing::Direct,
            Dependence::Barrier => Routing::ToTrunk,
            Dependence::Anti | Dependence::Output | Dependence::Memory => Routing::FromTrunk,
        };
        let implied = transitive::implied(nodes.len(), &ends);
        let routes = ends.into_iter().zip(bundles.iter().zip(implied).map(routing));
        let routes: Vec<_> = routes.collect();
        let drawn = layout::lay_out(&widths, &routes);
        let node = |(index, text): (usize, String)| {
            let row = first_row + nodes[index];
            Node {
                row,
                text,
                title: self.row_text(listing, row as usize),
                line: self.line_of(listing, row as usize),
                rect: drawn.nodes[index],
                critical: is_critical[nodes[index] as usize],
                hidden: hidden[index],
            }
        };
        let edge = |(index, route): (usize, layout::Route)| {
            let bundle = bundles[index];
            let sched::Edge { from, to, kind, .. } = bundle[0];
            Edge {
                from: first_row + from,
                to: first_row + to,
                kind: edge_kind(kind),
                latency: bundle.iter().map(|edge| edge.latency).max().unwrap_or(0),
                cause: causes(listing, bundle),
                enforcer: waits::enforcer(listing, *first_row, bundle),
                critical: is_among(critical, bundle),
                lost: is_among(&lost, bundle),
                implied: routes[index].1 == Routing::Direct,
                path: route.path,
                bounds: route.bounds,
                label: route.label,
            }
        };
        Ok(Graph {
            width: drawn.width,
            height: drawn.height,
            nodes: texts.into_iter().enumerate().map(node).collect(),
            edges: drawn.edges.into_iter().enumerate().map(edge).collect(),
            hidden: (graph.len() - nodes.len()) as u32,
            critical_cycles: dependencies.critical_cycles,
        })
    }

    /// The pairs of nodes whose `edges` the last scheduler does not see, with `undo=long-deps`.
    fn lost_pairs(&self, listing: &Listing, block: u32, edges: &[sched::Edge]) -> Vec<(u32, u32)> {
        if self.options.undo != Undo::LongDeps || listing.physical().is_empty() {
            return Vec::new();
        }
        let pairs = |edges: &[sched::Edge]| {
            let of_data = edges.iter().filter(|edge| edge.cause != Cause::Control);
            let mut pairs: Vec<_> = of_data.map(|edge| (edge.from, edge.to)).collect();
            sort::ascending(&mut pairs);
            pairs
        };
        let seen = listing.graph(block as usize, Precision::FirstRegisterOfStrided);
        let (mut lost, seen) = (pairs(edges), pairs(&seen.map_or_else(Vec::new, |it| it.edges)));
        lost.retain(|pair| seen.binary_search(pair).is_err());
        lost
    }

    pub fn timeline(&self, request: &TimelineRequest) -> Result<Timeline> {
        let listing = self.listing(&request.stage)?;
        let Dependencies { graph, first_row, is_critical, .. } =
            Dependencies::of(listing, request.block)?;
        let timeline = sched::Timeline::new(&graph);
        let wait = |edge: sched::Edge| {
            let (row, cause) = (first_row + edge.from, cause(listing, edge.cause));
            let other = self.short_text(listing, row as usize);
            let reason = match edge.kind {
                Dependence::True => format!("waits for {cause} from {other}"),
                Dependence::Output => {
                    format!("waits to overwrite {cause}, which {other} is writing")
                }
                Dependence::Anti => format!("waits to overwrite {cause}, which {other} reads"),
                Dependence::Memory | Dependence::Barrier => format!("stays after {other}: {cause}"),
            };
            Wait { row, reason }
        };
        let token_of =
            |node: usize| listing.physical().get(first_row as usize + node)?.inst.token();
        let row = |node: usize| {
            let sched::Slot { free, issue, done, waits_for } = timeline.slots[node];
            let issued = issue + graph.timings[node].issue;
            TimelineRow {
                row: first_row + node as u32,
                text: listing.text(first_row as usize + node),
                name: self.value_name(listing, first_row as usize + node),
                stall: issue - free,
                issue,
                issued,
                done: done.max(issued),
                waits_for: waits_for.map(|edge| wait(graph.edges[edge])),
                pipe: self
                    .target
                    .has_scoreboard()
                    .then(|| (*graph.timings[node].port.row()).into()),
                token: token_of(node),
                tokens_in_flight: (0..node)
                    .filter(|&it| timeline.slots[it].done > issue)
                    .filter_map(token_of)
                    .collect(),
                critical: is_critical[node],
            }
        };
        let rows = window(request.start, request.count, graph.len()).map(row).collect();
        Ok(Timeline { total: graph.len() as u32, cycles: timeline.cycles, rows })
    }
}

/// The first of the blocks with the most instructions.
pub fn main_block(listing: &Listing) -> u32 {
    let blocks = listing.blocks.iter().enumerate().rev();
    blocks.max_by_key(|(_, block)| block.rows.len()).map_or(0, |(index, _)| index as u32)
}

fn edge_kind(kind: Dependence) -> EdgeKind {
    match kind {
        Dependence::True => EdgeKind::True,
        Dependence::Output => EdgeKind::Output,
        Dependence::Anti => EdgeKind::Anti,
        Dependence::Memory => EdgeKind::Memory,
        Dependence::Barrier => EdgeKind::Barrier,
    }
}

fn causes(listing: &Listing, bundle: Bundle) -> String {
    let mut merged: Vec<Cause> = Vec::new();
    for edge in bundle.iter().filter(|edge| edge.kind == bundle[0].kind) {
        match (merged.last_mut(), edge.cause) {
            (Some(Cause::Bytes(last, bytes)), Cause::Bytes(unit, more)) if *last == unit => {
                *bytes |= more;
            }
            (_, cause) => merged.push(cause),
        }
    }
    let mut names: Vec<_> = merged.into_iter().map(|it| cause(listing, it)).collect();
    names.dedup();
    if names.len() > MAX_CAUSES {
        let more = names.drain(MAX_CAUSES - 1..).count();
        names.push(format!("{more} more"));
    }
    names.join(" and ")
}

pub fn cause(listing: &Listing, cause: Cause) -> String {
    let prefix = if listing.physical().is_empty() { 'v' } else { 'r' };
    match cause {
        Cause::Bytes(Unit::Grf(number), mask) => {
            registers::name_bytes(&format!("{prefix}{number}"), mask)
        }
        Cause::Bytes(Unit::Flag(number), _) if prefix == 'v' => format!("flag {}", VFlag(number)),
        Cause::Bytes(Unit::Flag(number), _) => format!("flag {}", Flag(number as u8)),
        Cause::Bytes(Unit::Arf(number), _) => match Arf(number).kind() {
            Arf::ACCUMULATOR => "the accumulator".into(),
            Arf::ADDRESS => "the address register".into(),
            Arf::NOTIFICATION => "the notification register".into(),
            _ => format!("architecture register {number:#04x}"),
        },
        Cause::Memory(Memory::Global) => "global memory".into(),
        Cause::Memory(Memory::Local) => "local memory".into(),
        Cause::Memory(Memory::Volatile) => "the order of volatile accesses".into(),
        Cause::Memory(Memory::Stack) => "the stack".into(),
        Cause::Memory(Memory::Scratch(register)) => format!("scratch register {register}"),
        Cause::Control => "control flow".into(),
    }
}
