//! Gives each division of doubles a short way for moderate numbers, and a branch to the full one.

use rustc_hash::FxHashSet;

use crate::{
    ir::{
        BlockId,
        Comparison::{Gt, Lt},
        Edge, Function, InstId, Op, Rewrite, Terminator, Type, Value, Values, Width,
    },
    middle::rewrite::Unit,
};

/// The largest moderate exponents of a dividend and of a divisor, which a float must hold.
const LIMITS: [u64; 2] = [800, 120];

/// Gives the divisions whose operands are known to be moderate wherever their result is used.
pub fn split(unit: &mut Unit) -> FxHashSet<InstId> {
    let mut moderate = FxHashSet::default();
    if unit.target.division_macro {
        return moderate;
    }
    let function = &mut *unit.function;
    let divides = |function: &Function, id: InstId| {
        matches!((function.insts[id].op, function.insts[id].ty), (Op::Div, Type::F64))
    };
    for &first in &unit.cfg.order {
        if !function.blocks[first].insts.iter().any(|&id| divides(function, id)) {
            continue;
        }
        let mut block = first;
        for id in std::mem::take(&mut function.blocks[first].insts) {
            if divides(function, id) {
                block = branch(function, block, id);
                moderate.insert(id);
            } else {
                function.blocks[block].insts.push(id);
            }
        }
    }
    if !moderate.is_empty() {
        unit.edges_changed();
    }
    moderate
}

/// Ends `block` with the division, and gives the block that goes on from it.
fn branch(function: &mut Function, block: BlockId, id: InstId) -> BlockId {
    let inst = function.insts[id].clone();
    let origin = inst.origin.rewritten(Rewrite::DoubleMath);
    let mut is_moderate = function.constant(1, Width::Bool);
    for (&operand, limit) in inst.args.iter().zip(LIMITS) {
        // High dwords are ordered like floats, which are cheaper to compare than doubles.
        let high = function.append(block, Op::Extract(1), Type::F32, &[operand], origin);
        let size = function.append(block, Op::Abs, Type::F32, &[high], origin);
        for (how, exponent) in [(Gt, 1023 - limit), (Lt, 1023 + limit)] {
            let bound = function.constant(exponent << 20, Width::Dword);
            let holds = function.append(block, Op::Compare(how), Type::F32, &[size, bound], origin);
            is_moderate =
                function.append(block, Op::And, Type::Bool, &[is_moderate, holds], origin);
        }
    }
    let (full, rest) = (function.add_block(), function.add_block());
    let exact = function.append(full, Op::Div, Type::F64, &inst.args, origin);
    // The old result becomes the parameter, and the parameter the short way's result.
    let (result, quick) = (inst.results[0], function.add_param(rest, Width::Qword));
    function.values.swap(result, quick);
    (function.blocks[rest].params[0], function.insts[id].results[0]) = (result, quick);
    function.blocks[block].insts.push(id);

    let to_rest = |value: Value| Edge { to: rest, args: Values::from_slice(&[value]) };
    let choice = Terminator::Branch(is_moderate, [to_rest(quick), Edge::to(full)]);
    function.blocks[rest].terminator =
        std::mem::replace(&mut function.blocks[block].terminator, choice);
    function.blocks[rest].origin = std::mem::replace(&mut function.blocks[block].origin, origin);
    (function.blocks[full].terminator, function.blocks[full].origin) =
        (Terminator::Jump(to_rest(exact)), origin);
    rest
}
