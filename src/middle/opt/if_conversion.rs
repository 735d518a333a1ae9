//! If-conversion: turns a short branch into selects and guarded accesses.
//!
//! ```text
//!     branch c, b1, b2(a)          v = add a, 1
//! b1: v = add a, 1          =>     store v if c
//!     store v                      r = select c, v, a
//!     jump b2(v)
//! b2(r):
//! ```
//!
//! From a branch, a region grows by blocks that only it leads to. It is converted where it is left
//! with one exit, as after an `if`, or with two, as after `a && b`. Inner branches go first. It pays
//! when the branch's own instructions cost more than those that a thread could have skipped.

use std::cmp::Reverse;

use index_vec::IndexVec;
use smallvec::SmallVec;

use crate::{
    hardware::target::Costs,
    ir::{
        BlockId, Comparison, Edge, Function, Inst, MESSAGE_DWORDS, Op, Origin, Rewrite, Terminator,
        Type, Value, Width,
        analysis::{alias::elements, variation::Variations},
    },
    middle::rewrite::{Unit, params},
    support::sort,
};

/// Costs are in instructions.
const MAX_COST: f32 = 44.0;
const MAX_BLOCKS: usize = 24;
/// Of the flag that structures a further edge into a block, less the logic that flattens it.
const JOIN_COST: f32 = 1.0;

pub fn run(unit: &mut Unit) -> bool {
    if !unit.has_branches() {
        return false;
    }
    let entering = unit.cfg.predecessors.iter().map(SmallVec::len).collect();
    let mut pass = Pass { variations: unit.variations(), entering };
    let mut changed = false;
    for position in (0..unit.cfg.order.len()).rev() {
        let head = unit.cfg.order[position];
        if let Some(region) = pass.region(unit, head) {
            pass.flatten(unit.function, head, &region);
            changed = true;
        }
    }
    if changed {
        unit.edges_changed();
        unit.simplify();
    }
    changed
}

struct Pass {
    variations: Variations,
    /// How many edges lead to each block.
    entering: IndexVec<BlockId, usize>,
}

/// The edges that leave a region for one block.
struct Exit<'a> {
    to: BlockId,
    edges: SmallVec<[&'a Edge; 2]>,
    /// That some lane of a thread takes one of them.
    chance: f32,
}

impl Exit<'_> {
    /// A select counts for half, since the parameter that it replaces would often have needed a copy.
    fn select_cost(&self) -> f32 {
        let differences =
            |pair: &[&Edge]| pair[0].args.iter().zip(&pair[1].args).filter(|(a, b)| a != b).count();
        self.edges.windows(2).map(differences).sum::<usize>() as f32 / 2.0
    }
}

impl Pass {
    /// The blocks that should join `head`, each after those that lead to it.
    fn region(&self, unit: &Unit, head: BlockId) -> Option<Vec<BlockId>> {
        let (function, cfg) = (&*unit.function, &unit.cfg);
        function.blocks[head].terminator.condition()?;
        let (mut region, mut exits) = (Vec::new(), Vec::new());
        let branch_cost = self.leave(unit, head, 1.0, &mut exits);
        let (mut total, mut gain, mut branches) = (0.0, branch_cost, 1);
        let mut best = None;
        loop {
            let selects: f32 = exits.iter().map(Exit::select_cost).sum();
            match exits.len() {
                1 if gain >= selects => return Some(region),
                1 => break,
                2 if branches > 1
                    && gain - branch_cost >= selects
                    && best.is_none_or(|(_, most)| branches > most) =>
                {
                    best = Some((region.len(), branches));
                }
                _ => {}
            }
            let cost_inside = |exit: &Exit| {
                let is_own = exit.edges.len() == self.entering[exit.to]
                    && cfg.position(exit.to) > cfg.position(head)
                    && unit.loops.around(exit.to) == unit.loops.around(head);
                is_own.then(|| cost(function, &unit.target.costs, exit.to, MAX_COST - total))?
            };
            let candidates =
                exits.iter().enumerate().filter_map(|(at, exit)| Some((at, cost_inside(exit)?)));
            let next = candidates.min_by_key(|&(at, _)| cfg.position(exits[at].to));
            let Some((at, cost)) = next.filter(|_| region.len() < MAX_BLOCKS) else { break };
            let exit = exits.swap_remove(at);
            total += cost;
            gain += JOIN_COST * (exit.edges.len() - 1) as f32;
            gain -= cost * (1.0 - exit.chance) + exit.select_cost();
            gain += self.leave(unit, exit.to, exit.chance, &mut exits) * exit.chance;
            branches += usize::from(function.blocks[exit.to].terminator.condition().is_some());
            region.push(exit.to);
        }
        region.truncate(best?.0);
        Some(region)
    }

    /// Adds the block's edges to the exits, and gives what its branch costs.
    fn leave<'a>(
        &self,
        unit: &'a Unit,
        block: BlockId,
        chance: f32,
        exits: &mut Vec<Exit<'a>>,
    ) -> f32 {
        let terminator = &unit.function.blocks[block].terminator;
        let chances = terminator.condition().map_or([1.0; 2], |c| self.chances(unit, block, c));
        for (edge, own) in terminator.edges().iter().zip(chances) {
            let at = exits.iter().position(|exit| exit.to == edge.to).unwrap_or_else(|| {
                exits.push(Exit { to: edge.to, edges: SmallVec::new(), chance: 0.0 });
                exits.len() - 1
            });
            exits[at].edges.push(edge);
            exits[at].chance = (exits[at].chance + chance * own).min(1.0);
        }
        let has_else = terminator.edges().iter().all(|edge| self.entering[edge.to] == 1);
        match terminator.condition().map(|condition| self.variations.of(condition).is_uniform()) {
            None => 0.0,
            Some(true) => unit.target.costs.uniform_branch[usize::from(has_else)],
            Some(false) => unit.target.costs.divergent_branch[usize::from(has_else)],
        }
    }

    /// For each side of a branch, the guessed chance that some lane of a thread takes it.
    fn chances(&self, unit: &Unit, block: BlockId, condition: Value) -> [f32; 2] {
        let variation = self.variations.of(condition);
        let how = unit.function.producer(condition).and_then(|inst| match inst.op {
            Op::Compare(how) => Some((how, unit.known_bits(inst.args[0]).bits.count_ones())),
            _ => None,
        });
        // A value of many bits seldom equals one in particular.
        let is_rare = |side: fn(Comparison) -> Comparison| {
            how.is_some_and(|(how, bits)| side(how) == Comparison::Eq && bits > 3)
        };
        [is_rare(|how| how), is_rare(Comparison::inverse)].map(|is_rare| match () {
            _ if variation.is_uniform() => 0.5,
            _ if variation.scattered && is_rare => 0.6,
            _ if variation.scattered && unit.loops.depth(block) > 0 => 0.8,
            _ if variation.scattered => 0.9,
            _ if is_rare => 0.1,
            // A global id is checked against a bound that few items pass. A local one picks threads.
            _ if variation.by_group => 0.91,
            _ => 0.5,
        })
    }

    fn flatten(&mut self, function: &mut Function, head: BlockId, region: &[BlockId]) {
        let origin = function.blocks[head].origin.rewritten(Rewrite::Flattened);
        let mut flat = Flat { function, head, origin, exits: Vec::new() };
        let always = Condition { value: flat.function.constant(1, Width::Bool), size: 0 };
        flat.leave(head, always);
        for &block in region {
            let (runs, edge) = flat.take(block);
            flat.absorb(block, runs.value, &edge);
            flat.leave(block, runs);
        }
        let mut exits = SmallVec::<[_; 2]>::new();
        while let Some(to) = flat.exits.first().map(|exit| exit.1.to) {
            self.entering[to] -= flat.exits.iter().filter(|exit| exit.1.to == to).count() - 1;
            exits.push(flat.take(to));
        }
        sort::by_key(&mut exits, |exit| exit.0.size);
        let terminator = match &exits[..] {
            [(runs, yes), (_, no)] => Terminator::Branch(runs.value, [yes.clone(), no.clone()]),
            _ => Terminator::Jump(exits[0].1.clone()),
        };
        function.blocks[head].terminator = terminator;
        let made = function.blocks[head].insts.iter().map(|&id| &function.insts[id]);
        for inst in
            made.filter(|inst| inst.ty == Type::Bool && inst.origin == origin && inst.op.is_pure())
        {
            let args = inst.args.iter().map(|&arg| self.variations.of(arg));
            self.variations.set(inst.results[0], args.fold(Default::default(), |a, b| b.with(a)));
        }
    }
}

/// What it costs to run the block in every thread, if that is allowed and at most `most`.
fn cost(function: &Function, costs: &Costs, block: BlockId, most: f32) -> Option<f32> {
    let block = &function.blocks[block];
    if block.terminator == Terminator::Return || block.insts.len() > 4 * MAX_COST as usize {
        return None;
    }
    let of = |inst: &Inst| {
        let wide = if inst.ty.width() == Width::Qword { 2.0 } else { 1.0 };
        Some(match inst.op {
            Op::Load(_) | Op::Store(_) | Op::Atomic(_) => {
                let dwords = elements(inst).len() as f32 * wide;
                costs.message * (dwords / MESSAGE_DWORDS as f32).ceil()
            }
            Op::Keep | Op::Copy | Op::Neg | Op::Not | Op::Abs | Op::Extract(_) => 0.0,
            Op::Convert { from, saturate: false } if from.is_integer() && inst.ty.is_integer() => {
                0.0
            }
            Op::Div | Op::Rem | Op::Math(_) | Op::MadSat if wide > 1.0 => costs.emulated,
            Op::ExactDiv | Op::ExactSqrt => costs.emulated,
            Op::Div | Op::Rem | Op::Math(_) | Op::MulHigh | Op::MadSat => costs.math * wide,
            op if op.may_speculate() => wide,
            _ => return None,
        })
    };
    let total = block.insts.iter().map(|&id| of(&function.insts[id])).sum::<Option<f32>>();
    total.filter(|&total| total <= most)
}

#[derive(Clone, Copy)]
struct Condition {
    value: Value,
    /// How many tests it is made of.
    size: u32,
}

/// A region on its way into its head.
struct Flat<'a> {
    function: &'a mut Function,
    head: BlockId,
    origin: Origin,
    /// Each edge that is yet to be followed, with the bool that says where it is taken.
    exits: Vec<(Condition, Edge)>,
}

impl Flat<'_> {
    fn append(&mut self, op: Op, args: &[Value]) -> Value {
        let ty = self.function.width(args[args.len() - 1]).unsigned();
        self.function.append(self.head, op, ty, args, self.origin)
    }

    fn leave(&mut self, block: BlockId, runs: Condition) {
        match std::mem::take(&mut self.function.blocks[block].terminator) {
            Terminator::Branch(condition, edges) => {
                let sides = [condition, self.append(Op::Not, &[condition])];
                for (holds, edge) in sides.into_iter().zip(edges) {
                    let value = self.append(Op::And, &[runs.value, holds]);
                    self.exits.push((Condition { value, size: runs.size + 1 }, edge));
                }
            }
            Terminator::Jump(edge) => self.exits.push((runs, edge)),
            Terminator::Return => {}
        }
    }

    /// Makes one edge of those to `block`. The selects never test the largest condition.
    fn take(&mut self, block: BlockId) -> (Condition, Edge) {
        let mut edges: Vec<_> = self.exits.extract_if(.., |exit| exit.1.to == block).collect();
        sort::by_key(&mut edges, |exit| Reverse(exit.0.size));
        let merged = edges.into_iter().reduce(|(runs, mut merged), (taken, edge)| {
            for (old, &new) in merged.args.iter_mut().zip(&edge.args) {
                *old = self.append(Op::Select, &[taken.value, new, *old]);
            }
            let value = self.append(Op::Or, &[runs.value, taken.value]);
            (Condition { value, size: runs.size + taken.size }, merged)
        });
        merged.expect("the region was found along these edges")
    }

    fn absorb(&mut self, block: BlockId, runs: Value, edge: &Edge) {
        let params = std::mem::take(&mut self.function.blocks[block].params);
        for (param, &arg) in params.into_iter().zip(&edge.args) {
            let copy = (Op::Copy, self.function.width(param).unsigned());
            let id = params::define(self.function, param, copy, &[arg], self.origin);
            self.function.blocks[self.head].insts.push(id);
        }
        for id in std::mem::take(&mut self.function.blocks[block].insts) {
            if self.function.insts[id].op.is_access() {
                let own = self.function.insts[id].guard;
                self.function.insts[id].guard =
                    Some(own.map_or(runs, |own| self.append(Op::And, &[runs, own])));
            }
            self.function.insts[id].origin.rewrite = Some(Rewrite::Flattened);
            self.function.blocks[self.head].insts.push(id);
        }
    }
}
