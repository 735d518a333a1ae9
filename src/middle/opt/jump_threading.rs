//! Jump threading: where the constants on an edge decide the branch that it leads to, the edge goes
//! straight to the outcome.
//!
//! ```text
//! b1: jump b3(0)                       b1: jump b4
//! b2: jump b3(k)                 =>    b2: jump b3(k)
//! b3(v): branch (eq v, 0), b4, b5      b3(v): branch (eq v, 0), b4, b5
//! ```
//!
//! Code that no optimiser has seen leaves each scope in this way, by a number that says where to.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{
    ir::{BlockId, Edge, Function, Rewrite, Terminator, Value, evaluate},
    middle::rewrite::{Unit, duplicate::Twins, lockstep::Lockstep},
};

/// Of a block that is copied for an edge.
const MAX_INSTRUCTIONS: usize = 3;
/// A `switch` is a chain of tests, and a round threads one of them.
const MAX_ROUNDS: usize = 4;

/// The edge of `from` with the index `side` leads to a block that then takes its own edge `outcome`.
struct Thread {
    from: BlockId,
    side: usize,
    outcome: usize,
}

pub fn run(unit: &mut Unit) -> bool {
    (0..MAX_ROUNDS).take_while(|_| round(unit)).count() > 0
}

fn round(unit: &mut Unit) -> bool {
    let threads = find(unit);
    if threads.is_empty() {
        return false;
    }
    let (function, mut twins) = (&mut *unit.function, Twins::default());
    for Thread { from, side, outcome } in threads {
        let copy = twins.add(
            function,
            function.blocks[from].terminator.edges()[side].to,
            Rewrite::Threaded,
        );
        let taken = function.blocks[copy].terminator.edges()[outcome].clone();
        function.blocks[copy].terminator = Terminator::Jump(taken);
        function.blocks[from].terminator.edges_mut()[side].to = copy;
    }
    twins.finish(unit);
    true
}

fn find(unit: &Unit) -> Vec<Thread> {
    let (function, lockstep, mut threads) = (&*unit.function, Lockstep::default(), Vec::new());
    for &from in &unit.cfg.order {
        for (side, edge) in function.blocks[from].terminator.edges().iter().enumerate() {
            // A way past a loop's header would give the loop a second entry.
            let Some(outcome) = decide(function, edge).filter(|_| !unit.cfg.is_reentered(edge.to))
            else {
                continue;
            };
            let next = function.blocks[edge.to].terminator.edges()[outcome].to;
            if !lockstep.is_left(function, &unit.loops, edge.to, next) {
                threads.push(Thread { from, side, outcome });
            }
        }
    }
    threads
}

/// Which edge the target of `edge` takes, if that is short and the arguments settle it.
fn decide(function: &Function, edge: &Edge) -> Option<usize> {
    let block = &function.blocks[edge.to];
    let condition =
        block.terminator.condition().filter(|_| block.insts.len() <= MAX_INSTRUCTIONS)?;
    let constant = |(&param, &arg): (&Value, &Value)| Some((param, function.as_constant(arg)?));
    let mut known: FxHashMap<_, _> =
        block.params.iter().zip(&edge.args).filter_map(constant).collect();
    for inst in function.insts_of(edge.to) {
        if known.is_empty() || !inst.op.is_pure() {
            return None;
        }
        let bits = |arg: &Value| function.as_constant(*arg).or(known.get(arg).copied());
        let args: Option<SmallVec<[u64; 4]>> = inst.args.iter().map(bits).collect();
        let result =
            args.and_then(|args| evaluate(inst.op, inst.ty, &args, function.signature.floats()));
        known.extend(result.map(|bits| (inst.results[0], bits)));
    }
    Some(usize::from(*known.get(&condition)? == 0))
}
