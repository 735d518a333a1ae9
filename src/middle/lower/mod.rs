//! Lowering, or legalisation of the IR: rewrites what the target has no instruction or message for.
//! `check` states what is left.

pub mod buffer_search;
mod check;
mod constant_arguments;
mod constant_division;
pub mod denormals;
pub mod dispatch;
mod division;
mod double;
mod double_paths;
mod exact_float;
pub mod layout;
mod memory;
mod pairs;
mod real;
mod refuse;
mod shape;
mod spaces;
mod wide;

pub use self::{check::check, refuse::refuse_unsupported};
use crate::{
    hardware::target::Target,
    ir::{Inst, InstId, Op, Rewrite, Type, Values, Width},
    middle::rewrite::{Builder, Unit},
    support::{diagnostic::Result, limits::Limit},
};

pub fn run(unit: &mut Unit) -> Result<()> {
    exact_float::prepare_doubles(unit.function);
    let will_split = !unit.target.qwords && pairs::has_qwords(unit.function, &unit.cfg);
    let moderate = double_paths::split(unit);
    let spaces = spaces::Accesses::new(unit);
    let given = unit.function.insts.len();
    rewrite(unit, given, &mut |b, id| {
        if b.function.insts[id].op.is_access() {
            spaces.lower(b, id)?;
        } else if moderate.contains(&id) {
            let inst = b.function.insts[id].clone();
            b.explain(Rewrite::DoubleMath);
            let quotient = double::divide_moderate(b, inst.args[0], inst.args[1]).quotient;
            b.replace(inst.results[0], quotient);
        } else if !arithmetic(b, id) {
            if will_split { b.keep(id) } else { shape::visit(b, id) }
        }
        Ok(())
    })?;
    if will_split || (!unit.target.qwords && pairs::has_qwords(unit.function, &unit.cfg)) {
        pairs::split_params(unit);
        rewrite(unit, given, &mut |b, id| {
            pairs::visit(b, id);
            Ok(())
        })?;
    }
    unit.is_lowered = true;
    unit.function.insts.iter_mut().for_each(|inst| settle(inst, unit.target));
    Ok(())
}

/// A product that has not fused by now is an ordinary one, and without half arithmetic a half is only moved.
fn settle(inst: &mut Inst, target: Target) {
    match (inst.op, inst.ty) {
        (Op::LooseMul, _) => inst.op = Op::Mul,
        (Op::Convert { .. }, _) => {}
        (_, Type::F16) if !target.halves => inst.ty = Type::U16,
        _ => {}
    }
}

type Visit<'a> = &'a mut dyn FnMut(&mut Builder, InstId) -> Result<()>;

/// Stops at the first refusal, or once the `given` instructions have grown by too many.
fn rewrite(unit: &mut Unit, given: usize, visit: Visit) -> Result<()> {
    let mut outcome = Ok(());
    unit.walk(&mut |b, id| {
        if outcome.is_ok() {
            let added = (b.function.insts.len() - given) as u64;
            outcome = visit(b, id).and(Limit::Lowering.check(added, b.origin.span));
        }
    });
    outcome.map(|()| unit.clean())
}

/// Says whether it replaced the instruction.
fn arithmetic(b: &mut Builder, id: InstId) -> bool {
    let inst = &b.function.insts[id];
    let (op, ty) = (inst.op, inst.ty);
    let is_division = matches!(op, Op::Div | Op::Rem) && ty.is_integer();
    if !is_division && !check::lacks_instruction(op, ty, b.target) {
        return false;
    }
    let (args, result) = (Values::from_slice(&inst.args), inst.results[0]);
    let by_constant = is_division && b.options.optimize;
    let lowered = by_constant.then(|| constant_division::lower(b, op, ty, &args)).flatten();
    let lowered = match lowered {
        Some(value) => value,
        None if !check::lacks_instruction(op, ty, b.target) => return false,
        None if ty == Type::Bool => b.op(op, ty, &args),
        None if ty.is_float() || matches!(op, Op::Convert { .. }) => real::lower(b, op, ty, &args),
        None if is_division && ty.width() < Width::Qword => {
            division::lower(b, op, ty, args[0], args[1])
        }
        None => wide::lower(b, op, ty, &args),
    };
    b.replace(result, lowered);
    true
}
