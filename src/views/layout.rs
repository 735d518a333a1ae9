//! Draws a directed graph in layers, top down, in near-linear time.
//!
//! The nodes come in program order, which ranks them. An edge that skips layers runs down a trunk,
//! which has a narrow slot in each layer and is shared by all edges from its node, or to it. Three
//! sweeps then pull each slot towards its neighbours. There is no search, so a small edit moves little.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::data::schedule::Rect;
use crate::support::sort;

pub const NODE_HEIGHT: u32 = 24;
/// Of the 12-pixel monospace font, rounded up.
const CHARACTER_WIDTH: f64 = 7.3;
const NODE_PADDING: u32 = 16;
const LAYER_GAP: u32 = 26;
const SLOT_GAP: f64 = 10.0;
const MARGIN: u32 = 20;
/// An edge that spans more layers is one curve behind the nodes, which keeps the work linear.
const LONGEST_TRUNK: usize = 32;

/// A label takes about one cell of this width and height.
const LABEL_CELL: (u32, u32) = (16, 10);

pub struct Layout {
    pub width: u32,
    pub height: u32,
    pub nodes: Vec<Rect>,
    pub edges: Vec<Route>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Routing {
    /// Shares a trunk with the other edges from its upper node.
    FromTrunk,
    /// Shares a trunk with the other edges to its lower node, as those of a barrier do.
    ToTrunk,
    /// One curve behind the nodes, which takes no room and moves nothing.
    Direct,
}

pub struct Route {
    /// The `d` of an SVG path.
    pub path: String,
    pub bounds: Rect,
    pub label: (u32, u32),
}

/// A node, or a trunk's place in one layer. The first slots are the nodes.
#[derive(Default)]
struct Slot {
    width: f64,
    centre: f64,
    above: Vec<usize>,
    below: Vec<usize>,
}

pub fn node_width(text: &str) -> u32 {
    (text.chars().count() as f64 * CHARACTER_WIDTH) as u32 + NODE_PADDING
}

/// An edge to an earlier node is drawn upwards.
pub fn lay_out(widths: &[u32], edges: &[((usize, usize), Routing)]) -> Layout {
    let placed = edges.iter().filter(|&&((a, b), routing)| a != b && routing != Routing::Direct);
    let mut downwards: Vec<_> = placed.map(|&((a, b), it)| ((a.min(b), a.max(b)), it)).collect();
    sort::ascending(&mut downwards);
    downwards.dedup();
    let ends: Vec<_> = downwards.iter().map(|edge| edge.0).collect();
    let mut drawing = Drawing::new(widths, rank(widths.len(), &ends));
    for &((from, to), routing) in &downwards {
        drawing.connect(from, to, routing);
    }
    for downwards in [true, false, true] {
        drawing.sweep(downwards);
    }
    let width = drawing.move_into_view();
    let (layers, mut labels) = (drawing.layers.len() as u32, Labels::default());
    Layout {
        width,
        height: (layers * (NODE_HEIGHT + LAYER_GAP)).saturating_sub(LAYER_GAP) + 2 * MARGIN,
        nodes: (0..widths.len()).map(|node| drawing.rect(node)).collect(),
        edges: edges
            .iter()
            .map(|&(ends, routing)| drawing.route(ends, routing, &mut labels))
            .collect(),
    }
}

/// Each node's layer. `edges` are sorted, and lead to later nodes.
fn rank(nodes: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    let mut ranks = vec![0; nodes];
    for &(from, to) in edges {
        ranks[to] = ranks[to].max(ranks[from] + 1);
    }
    // A node that needs nothing sinks to just above its first user.
    let outgoing = || edges.chunk_by(|a, b| a.0 == b.0);
    for group in outgoing() {
        if ranks[group[0].0] == 0 {
            ranks[group[0].0] = group.iter().map(|&(_, to)| ranks[to] - 1).min().unwrap_or(0);
        }
    }
    // A full layer overflows into the next, so that the picture suits an upright pane.
    let capacity = (nodes.isqrt() * 2 / 3).max(4);
    let mut filled = vec![0; 2 * nodes];
    let mut outgoing = outgoing().peekable();
    for node in 0..nodes {
        ranks[node] += filled[ranks[node]..].iter().take_while(|&&count| count == capacity).count();
        filled[ranks[node]] += 1;
        for &(_, to) in outgoing.next_if(|group| group[0].0 == node).unwrap_or_default() {
            ranks[to] = ranks[to].max(ranks[node] + 1);
        }
    }
    ranks
}

struct Drawing {
    ranks: Vec<usize>,
    slots: Vec<Slot>,
    layers: Vec<Vec<usize>>,
    /// For each node, the slots of the trunk that leaves it and of the one that reaches it, from the
    /// node outwards.
    trunks: Vec<[Vec<usize>; 2]>,
}

impl Drawing {
    fn new(widths: &[u32], ranks: Vec<usize>) -> Self {
        let mut layers = vec![Vec::new(); ranks.iter().max().map_or(0, |last| last + 1)];
        for (node, &rank) in ranks.iter().enumerate() {
            layers[rank].push(node);
        }
        let slot = |&width: &u32| Slot { width: width.into(), ..Slot::default() };
        let trunks = vec![Default::default(); widths.len()];
        Self { ranks, slots: widths.iter().map(slot).collect(), layers, trunks }
    }

    /// Which trunk an edge takes, as its node and whether it runs up from there, and how far.
    fn trunk_of(&self, upper: usize, lower: usize, routing: Routing) -> (usize, bool, usize) {
        let between = self.ranks[lower].saturating_sub(self.ranks[upper] + 1);
        match routing {
            Routing::FromTrunk if between < LONGEST_TRUNK => (upper, false, between),
            Routing::ToTrunk if between < LONGEST_TRUNK => (lower, true, between),
            _ => (upper, false, 0),
        }
    }

    fn connect(&mut self, upper: usize, lower: usize, routing: Routing) {
        let (root, rises, length) = self.trunk_of(upper, lower, routing);
        let mut trunk = std::mem::take(&mut self.trunks[root][usize::from(rises)]);
        let join = |drawing: &mut Self, inner, outer| match rises {
            true => drawing.join(outer, inner),
            false => drawing.join(inner, outer),
        };
        for depth in trunk.len() + 1..=length {
            let slot = self.slots.len();
            self.slots.push(Slot::default());
            let layer = if rises { self.ranks[root] - depth } else { self.ranks[root] + depth };
            self.layers[layer].push(slot);
            join(self, *trunk.last().unwrap_or(&root), slot);
            trunk.push(slot);
        }
        join(self, *trunk[..length].last().unwrap_or(&root), if rises { upper } else { lower });
        self.trunks[root][usize::from(rises)] = trunk;
    }

    fn join(&mut self, upper: usize, lower: usize) {
        self.slots[upper].below.push(lower);
        self.slots[lower].above.push(upper);
    }

    fn sweep(&mut self, downwards: bool) {
        for step in 0..self.layers.len() {
            let layer = if downwards { step } else { self.layers.len() - 1 - step };
            let wish = |&index: &usize| {
                let slot = &self.slots[index];
                let neighbours = if downwards { &slot.above } else { &slot.below };
                let sum: f64 = neighbours.iter().map(|&other| self.slots[other].centre).sum();
                let mean = sum / neighbours.len() as f64;
                (if neighbours.is_empty() { slot.centre } else { mean }, index)
            };
            let mut wishes: Vec<_> = self.layers[layer].iter().map(wish).collect();
            sort::by(&mut wishes, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            self.pack(&wishes);
        }
    }

    /// Puts the slots in this order, as near to their wishes as they can be without overlap: a
    /// run of slots that touch lies at the mean of what its members wish.
    fn pack(&mut self, wishes: &[(f64, usize)]) {
        let mut runs: Vec<(f64, usize)> = Vec::new();
        let mut left = 0.0;
        for &(wish, index) in wishes {
            let slot = &mut self.slots[index];
            slot.centre = left + slot.width / 2.0;
            left += slot.width + SLOT_GAP;
            let (mut shifts, mut count) = (wish - slot.centre, 1);
            while let Some(run) = runs.pop_if(|run| run.0 / run.1 as f64 > shifts / count as f64) {
                shifts += run.0;
                count += run.1;
            }
            runs.push((shifts, count));
        }
        let shifts =
            runs.iter().flat_map(|&(sum, count)| std::iter::repeat_n(sum / count as f64, count));
        for (&(_, index), shift) in wishes.iter().zip(shifts) {
            self.slots[index].centre += shift;
        }
    }

    /// Puts the leftmost slot at the margin, and gives the width of the picture.
    fn move_into_view(&mut self) -> u32 {
        let lefts = self.slots.iter().map(|slot| slot.centre - slot.width / 2.0);
        let shift = f64::from(MARGIN) - lefts.reduce(f64::min).unwrap_or(0.0);
        self.slots.iter_mut().for_each(|slot| slot.centre += shift);
        let rights = self.slots.iter().map(|slot| slot.centre + slot.width / 2.0);
        rights.fold(0.0, f64::max) as u32 + MARGIN
    }

    fn rect(&self, node: usize) -> Rect {
        let Slot { centre, width, .. } = self.slots[node];
        let (x, y) = ((centre - width / 2.0) as u32, top_of(self.ranks[node]));
        Rect { x, y, width: width as u32, height: NODE_HEIGHT }
    }

    /// Where an edge meets a node: off its centre, towards the edge's other end.
    fn port(&self, node: usize, towards: usize) -> u32 {
        let Slot { centre, width, .. } = self.slots[node];
        let reach = (width / 2.0 - 6.0).max(0.0);
        (centre + ((self.slots[towards].centre - centre) / 3.0).clamp(-reach, reach)) as u32
    }

    fn route(&self, (from, to): (usize, usize), routing: Routing, labels: &mut Labels) -> Route {
        if from == to {
            return loop_on(self.rect(from));
        }
        let (upper, lower) = (from.min(to), from.max(to));
        let (root, rises, length) = self.trunk_of(upper, lower, routing);
        let mut trunk = self.trunks[root][usize::from(rises)][..length].to_vec();
        if rises {
            trunk.reverse();
        }
        let start = self.port(upper, *trunk.first().unwrap_or(&lower));
        let mut points = vec![(start, top_of(self.ranks[upper]) + NODE_HEIGHT)];
        for (layer, &slot) in (self.ranks[upper] + 1..).zip(&trunk) {
            let (x, top) = (self.slots[slot].centre as u32, top_of(layer));
            points.extend([(x, top), (x, top + NODE_HEIGHT)]);
        }
        points.push((self.port(lower, *trunk.last().unwrap_or(&upper)), top_of(self.ranks[lower])));
        if from > to {
            // Beside the edge that may lead down between the same two nodes.
            points.iter_mut().for_each(|point| point.0 += 5);
            points.reverse();
        }
        curve_through(&points, (routing != Routing::Direct).then_some(labels))
    }
}

fn top_of(layer: usize) -> u32 {
    MARGIN + layer as u32 * (NODE_HEIGHT + LAYER_GAP)
}

fn loop_on(node: Rect) -> Route {
    let (x, top, bottom) = (node.x + node.width, node.y + 4, node.y + node.height - 4);
    let far = x + MARGIN - 2;
    Route {
        path: format!("M{x} {bottom}C{far} {bottom} {far} {top} {x} {top}"),
        bounds: Rect { x, y: top, width: far - x, height: bottom - top },
        label: (far, top.midpoint(bottom)),
    }
}

/// A curve that is upright at each of its points, of which there are at least two.
fn curve_through(points: &[(u32, u32)], labels: Option<&mut Labels>) -> Route {
    let (first, before_last, last) =
        (points[0], points[points.len() - 2], points[points.len() - 1]);
    let mut path = format!("M{} {}", first.0, first.1);
    for (&(x0, y0), &(x, y)) in points.iter().zip(&points[1..]) {
        let middle = y0.midpoint(y);
        let _ = match x == x0 {
            true => write!(path, "V{y}"),
            false => write!(path, "C{x0} {middle} {x} {middle} {x} {y}"),
        };
    }
    let widen = |(left, right): (u32, u32), &(x, _): &(u32, u32)| (left.min(x), right.max(x));
    let (left, right) = points.iter().fold((first.0, first.0), widen);
    let (y, height) = (first.1.min(last.1), first.1.abs_diff(last.1));
    let middle = (before_last.0.midpoint(last.0), before_last.1.midpoint(last.1));
    let label = labels.map_or(middle, |labels| labels.place(before_last, last));
    Route { path, bounds: Rect { x: left, y, width: right - left, height }, label }
}

/// The cells that labels have taken.
#[derive(Default)]
struct Labels(FxHashSet<(u32, u32)>);

impl Labels {
    /// A point of the curve between two points: its middle, or else a free place on either side.
    fn place(&mut self, from: (u32, u32), to: (u32, u32)) -> (u32, u32) {
        let between = |a: u32, b: u32, share: f64| {
            (f64::from(a) * (1.0 - share) + f64::from(b) * share) as u32
        };
        // How far across and how far down the curve is at 1/2, 1/6 and 5/6 of its way.
        let places = [(0.5, 0.5), (0.074, 0.213), (0.926, 0.787)]
            .map(|(across, down)| (between(from.0, to.0, across), between(from.1, to.1, down)));
        let cells =
            |(x, y): (u32, u32)| [0, 1].map(|next| (x / LABEL_CELL.0 + next, y / LABEL_CELL.1));
        let is_free = |&place: &(u32, u32)| !cells(place).iter().any(|cell| self.0.contains(cell));
        let place = places.into_iter().find(is_free).unwrap_or(places[0]);
        self.0.extend(cells(place));
        place
    }
}
