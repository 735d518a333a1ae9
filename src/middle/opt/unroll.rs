//! Full loop unrolling, where constants decide the exit and the copies are small.
//!
//! ```text
//! for i in 0..2 { f(i) }     =>     f(0); f(1)
//! ```
//!
//! The loop is run on the constants that enter it. That finds counters of any shape, and counts
//! only the instructions that will be left after folding.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::{
    ir::{
        BlockId, Edge, Function, InstId, Loop, LoopId, Op, Rewrite, Space, Terminator, Value,
        edges_into, evaluate,
    },
    middle::rewrite::{Unit, duplicate::Copies, edges},
};

const MAX_ITERATIONS: usize = 32;
const MAX_INSTRUCTIONS: usize = 128;
/// Unrolling may let a private array into registers, which is worth more code.
const MAX_WITH_STACK: usize = 320;
/// Bounds the work of copying what then folds away.
const MAX_COPIED: usize = 2048;
/// Of the copies of all loops.
const MAX_IN_KERNEL: usize = 16 * MAX_COPIED;
const MAX_NESTED: usize = 3;

/// The blocks that one iteration reaches, each with the edge that it takes, if that is decided.
type Iteration = Vec<(BlockId, Option<usize>)>;

pub fn run(unit: &mut Unit) -> bool {
    let most = unit.function.insts.len() + MAX_IN_KERNEL;
    let unroll_innermost = |_: &usize| {
        let traces = unit.loops.all.indices().filter_map(|id| Some((id, trace(unit, id)?)));
        let mut has_unrolled = false;
        for (id, iterations) in traces.collect::<Vec<_>>() {
            if unit.function.insts.len() < most {
                let this = &unit.loops.all[id];
                unroll(unit.function, this, unit.cfg.predecessors[this.header][0], &iterations);
                has_unrolled = true;
            }
        }
        if has_unrolled {
            unit.edges_changed();
            unit.simplify();
        }
        has_unrolled
    };
    (0..MAX_NESTED).take_while(unroll_innermost).count() > 0
}

struct Run<'a> {
    function: &'a Function,
    known: FxHashMap<Value, u64>,
    reached: FxHashSet<BlockId>,
}

impl Run<'_> {
    fn bits(&self, value: Value) -> Option<u64> {
        self.function.as_constant(value).or_else(|| self.known.get(&value).copied())
    }

    fn set(&mut self, value: Value, bits: Option<u64>) {
        match bits {
            Some(bits) => self.known.insert(value, bits),
            None => self.known.remove(&value),
        };
    }

    /// A parameter is known if all the edges taken agree on it.
    fn arrive(&mut self, block: BlockId, args: &[Option<u64>]) {
        let is_first = self.reached.insert(block);
        for (&param, &bits) in self.function.blocks[block].params.iter().zip(args) {
            self.set(param, bits.filter(|&bits| is_first || self.bits(param) == Some(bits)));
        }
    }

    fn arguments(&self, edge: &Edge) -> Vec<Option<u64>> {
        edge.args.iter().map(|&arg| self.bits(arg)).collect()
    }

    /// Gives the number of instructions that do not fold.
    fn execute(&mut self, block: BlockId) -> usize {
        let function = self.function;
        let stays = |&&id: &&InstId| {
            let inst = &function.insts[id];
            let args: Option<SmallVec<[u64; 4]>> =
                inst.args.iter().map(|&arg| self.bits(arg)).collect();
            let bits = args
                .filter(|_| inst.op.is_pure())
                .and_then(|args| evaluate(inst.op, inst.ty, &args, function.signature.floats()));
            inst.results.first().inspect(|&&result| self.set(result, bits));
            bits.is_none()
        };
        function.blocks[block].insts.iter().filter(stays).count()
    }
}

fn trace(unit: &Unit, id: LoopId) -> Option<Vec<Iteration>> {
    let (function, cfg, this) = (&*unit.function, &unit.cfg, &unit.loops.all[id]);
    this.entry(cfg).filter(|_| this.is_innermost())?;
    let insts = || this.blocks.iter().flat_map(|&block| &function.blocks[block].insts);
    let size = insts().count() + this.blocks.len();
    let mut run = Run { function, known: FxHashMap::default(), reached: FxHashSet::default() };
    let mut entering = vec![run.arguments(edges_into(function, cfg, this.header).next()?.1)];
    if size > MAX_COPIED / 4 || entering[0].iter().all(Option::is_none) {
        return None;
    }
    let uses_stack = insts().map(|&inst| &function.insts[inst]).any(|inst| {
        matches!(inst.op, Op::Load(_) | Op::Store(_))
            && function.space_of(inst) == Some(Space::Private)
    });
    let mut budget = if uses_stack { MAX_WITH_STACK } else { MAX_INSTRUCTIONS };
    let mut iterations = Vec::new();
    while !entering.is_empty() {
        run.reached.clear();
        entering.drain(..).for_each(|args| run.arrive(this.header, &args));
        let (mut iteration, mut leaves) = (Iteration::new(), false);
        for &block in &this.blocks {
            if !run.reached.contains(&block) {
                continue;
            }
            budget = budget.checked_sub(run.execute(block))?;
            let terminator = &function.blocks[block].terminator;
            let taken =
                terminator.condition().and_then(|c| run.bits(c)).map(|c| usize::from(c == 0));
            iteration.push((block, taken));
            for edge in taken.map_or(terminator.edges(), |side| &terminator.edges()[side..=side]) {
                match edge.to {
                    to if to == this.header => entering.push(run.arguments(edge)),
                    to if !unit.loops.contains(id, to) => leaves = true,
                    to if cfg.position(to) <= cfg.position(block) => return None,
                    to => run.arrive(to, &run.arguments(edge)),
                }
            }
        }
        iterations.push(iteration);
        let is_long = iterations.len() > MAX_ITERATIONS.min(MAX_COPIED / size);
        if is_long || (leaves && !entering.is_empty()) {
            return None;
        }
    }
    Some(iterations)
}

/// Only the last iteration leaves, and it keeps the original blocks, so uses below stay valid.
fn unroll(function: &mut Function, this: &Loop, entry: BlockId, iterations: &[Iteration]) {
    let Some((last, earlier)) = iterations.split_last() else { return };
    let mut sources = vec![entry];
    for iteration in earlier {
        let mut copies = Copies::default();
        let copy =
            |&(block, _): &(BlockId, _)| (block, copies.block(function, block, Rewrite::Unrolled));
        let blocks: FxHashMap<BlockId, BlockId> = iteration.iter().map(copy).collect();
        edges::redirect(function, &sources, this.header, blocks[&this.header]);
        sources.clear();
        for &(block, taken) in iteration {
            let terminator = &mut function.blocks[blocks[&block]].terminator;
            decide(terminator, taken);
            for edge in terminator.edges_mut().iter_mut().filter(|edge| edge.to != this.header) {
                edge.to = blocks[&edge.to];
            }
            sources.push(blocks[&block]);
        }
    }
    for &(block, taken) in last {
        decide(&mut function.blocks[block].terminator, taken);
        for &inst in &function.blocks[block].insts {
            function.insts[inst].origin.rewrite = Some(Rewrite::Unrolled);
        }
    }
}

fn decide(terminator: &mut Terminator, taken: Option<usize>) {
    if let Some(side) = taken {
        *terminator = Terminator::Jump(terminator.edges()[side].clone());
    }
}
