//! Tail merging, or common code sinking: where every way into a block ends in the same instruction,
//! does it once, in the block.
//!
//! ```text
//! b1: store a; jump b3            b1: jump b3(a)
//! b2: store b; jump b3     =>     b2: jump b3(b)
//! b3:                             b3(v): store v
//! ```
//!
//! A divergent thread runs all of those ways, and a way that is left empty needs no branch.

use smallvec::SmallVec;

use crate::{
    ir::{BlockId, Function, Inst, InstId, Op, Rewrite, Terminator, Value, Values, evaluate},
    middle::rewrite::{Unit, params},
};

const MAX_WAYS: usize = 8;
const MAX_SUNK: usize = 8;

pub fn run(unit: &mut Unit) -> bool {
    let mut changed = false;
    for position in 1..unit.cfg.order.len() {
        let join = unit.cfg.order[position];
        let ways = &unit.cfg.predecessors[join];
        let is_plain = |&from: &BlockId| {
            unit.cfg.position(from) < position
                && ways.iter().filter(|&&way| way == from).count() == 1
        };
        if (2..=MAX_WAYS).contains(&ways.len()) && ways.iter().all(is_plain) {
            changed |= (0..MAX_SUNK).take_while(|_| sink(unit, join).is_some()).count() > 0;
        }
    }
    if changed {
        unit.simplify();
    }
    changed
}

fn passed(function: &Function, from: BlockId, join: BlockId) -> &[Value] {
    function.blocks[from].terminator.edges_to(join).next().map_or(&[], |edge| &edge.args)
}

/// The last instruction of a block that leads nowhere else, if only its jump uses it.
fn last(unit: &Unit, block: BlockId) -> Option<InstId> {
    let block = &unit.function.blocks[block];
    let Terminator::Jump(edge) = &block.terminator else { return None };
    let id = *block.insts.last()?;
    let inst = &unit.function.insts[id];
    let can_move = match inst.results[..] {
        [result] => {
            inst.op.is_pure() && unit.uses.get(result) == Some(&1) && edge.args.contains(&result)
        }
        _ => matches!(inst.op, Op::Store(access) if !access.volatile),
    };
    can_move.then_some(id)
}

/// The arguments that a way would pass to `model` in place of `value`, and whether it would lose
/// its last instruction.
fn plan(
    unit: &mut Unit,
    model: &Inst,
    way: BlockId,
    value: Option<Value>,
) -> Option<(Values, bool)> {
    let function = &*unit.function;
    let width = |arg: &Value| function.width(*arg);
    let is_alike = |inst: &&Inst| {
        (inst.op, inst.ty, inst.guard) == (model.op, model.ty, model.guard)
            && inst.args.iter().map(width).eq(model.args.iter().map(width))
    };
    let own = last(unit, way).map(|id| &function.insts[id]).filter(is_alike);
    if let Some(own) = own.filter(|own| own.results.first() == value.as_ref()) {
        return Some((own.args.clone(), true));
    }
    let (value, &[like]) = (value?, &model.args[..]) else { return None };
    if let Some(earlier) = function.producer(value).filter(is_alike) {
        return Some((earlier.args.clone(), false));
    }
    // In place of a constant, this way can pass another that the operation turns into it. Math
    // operations are left out, since the hardware only estimates them.
    let bits = function.as_constant(value).filter(|_| !matches!(model.op, Op::Math(_)))?;
    let width = function.width(like);
    let mut sources = [bits, !bits, bits.wrapping_neg()].into_iter().map(|it| it & width.mask());
    let floats = function.signature.floats();
    let source =
        sources.find(|&source| evaluate(model.op, model.ty, &[source], floats) == Some(bits))?;
    Some((Values::from_slice(&[unit.function.constant(source, width)]), false))
}

fn sink(unit: &mut Unit, join: BlockId) -> Option<()> {
    let ways = unit.cfg.predecessors[join].clone();
    let (model_way, model) = ways.iter().find_map(|&way| Some((way, last(unit, way)?)))?;
    let model = unit.function.insts[model].clone();
    let result = model.results.first();
    let index = passed(unit.function, model_way, join).iter().position(|arg| Some(arg) == result);
    let plans = ways.iter().map(|&way| {
        let value = index.map(|index| passed(unit.function, way, join)[index]);
        plan(unit, &model, way, value)
    });
    let plans: SmallVec<[_; 2]> = plans.collect::<Option<_>>()?;
    let differs = |at: &usize| plans.iter().any(|plan| plan.0[*at] != model.args[*at]);
    let differing: SmallVec<[usize; 2]> = (0..model.args.len()).filter(differs).collect();
    let is_immediate =
        |at: usize| plans.iter().all(|plan| unit.function.as_constant(plan.0[at]).is_some());
    let is_worthwhile = match differing[..] {
        [] => true,
        // A store's space stays constant.
        [at] if index.is_none() => at > 0,
        [at] => {
            !is_immediate(at)
                && unit.function.width(model.args[at]).bytes() <= model.ty.width().bytes().max(4)
        }
        _ => false,
    };
    if !is_worthwhile {
        return None;
    }

    let function = &mut *unit.function;
    let mut args = model.args.clone();
    for at in differing {
        args[at] = function.add_param(join, function.width(args[at]));
        for (&way, plan) in ways.iter().zip(&plans) {
            let edges = function.blocks[way].terminator.edges_to_mut(join);
            edges.for_each(|edge| edge.args.push(plan.0[at]));
        }
    }
    for (&way, _) in ways.iter().zip(&plans).filter(|(_, plan)| plan.1) {
        function.blocks[way].insts.pop();
    }
    let origin = model.origin.rewritten(Rewrite::Sunk);
    let id = match index {
        Some(index) => {
            let param = function.blocks[join].params.remove(index);
            for &way in &ways {
                let edges = function.blocks[way].terminator.edges_to_mut(join);
                edges.for_each(|edge| _ = edge.args.remove(index));
            }
            params::define(function, param, (model.op, model.ty), &args, origin)
        }
        None => function.add_inst(model.op, model.ty, &args, 0, origin),
    };
    function.insts[id].guard = model.guard;
    function.blocks[join].insts.insert(0, id);
    Some(())
}
