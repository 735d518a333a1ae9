//! What selection may rely on once a function is lowered:
//!
//! 1. Each access has a constant space, and fits one message: one to four aligned dwords, or one
//!    byte, word or dword at any alignment. Qword atomics have absolute addresses. A load that
//!    looks uniform may have up to 16 dwords.
//! 2. No operation that `lacks_instruction` is left, nor any `LooseMul` or object.
//! 3. Without 64-bit types, a qword is only put together for a collective or a message, or taken
//!    apart after one. An input may be taken apart too, and structuring may pass any of them on.

use crate::{
    hardware::target::Target,
    ir::{
        Cfg, Def, Function, Input, Inst, MESSAGE_DWORDS, MathFn, Op, Space, Type, Value, Width,
        analysis::alias::elements,
    },
    support::diagnostic::{Diagnostic, Result},
};

/// Whether selection knows no way to do it.
pub(super) fn lacks_instruction(op: Op, ty: Type, target: Target) -> bool {
    let is_qword = ty.width() == Width::Qword;
    match op {
        Op::MadSat | Op::ExactDiv | Op::ExactSqrt => true,
        Op::Compare(_) => ty == Type::Bool,
        Op::Div | Op::Rem if ty.is_integer() && !target.divides_integers => true,
        Op::Div if ty == Type::F64 => !target.division_macro,
        Op::Div | Op::Math(MathFn::Pow) if ty.is_float() && !target.divides_floats => true,
        Op::Lerp if target.align1_ternaries => true,
        Op::Div | Op::Math(_) | Op::Round(_) | Op::Lerp => is_qword || ty == Type::F16,
        Op::Rem | Op::MulHigh | Op::AddSat | Op::SubSat | Op::HalfAdd | Op::RoundedHalfAdd => {
            is_qword
        }
        Op::Convert { from, .. } => {
            (from == Type::F16 && is_qword) || (ty == Type::F16 && from.width() == Width::Qword)
        }
        _ => false,
    }
}

pub fn check(function: &Function, target: Target, is_structured: bool) -> Result<()> {
    let must_split = !target.qwords && !is_structured;
    for block in Cfg::new(function).order.iter().map(|&block| &function.blocks[block]) {
        if must_split && block.params.iter().any(|&p| function.width(p) == Width::Qword) {
            return Err(Diagnostic::internal(block.origin.span, "a qword parameter is not split"));
        }
        for inst in block.insts.iter().map(|&inst| &function.insts[inst]) {
            if !is_lowered(function, target, inst) {
                let message = format!("`{}` is not lowered for {target}", function.show(inst));
                return Err(Diagnostic::internal(inst.origin.span, message));
            }
        }
    }
    Ok(())
}

fn is_lowered(function: &Function, target: Target, inst: &Inst) -> bool {
    let width = inst.ty.width();
    let space =
        function.space_of(inst).filter(|it| it.address_width() == function.width(inst.args[1]));
    let fits = match inst.op {
        Op::Load(access) | Op::Store(access) => {
            let most = if width == Width::Dword && access.align >= 4 { MESSAGE_DWORDS } else { 1 };
            let is_block = most > 1 && matches!(inst.op, Op::Load(_)) && inst.guard.is_none();
            space.is_some() && width <= Width::Dword && (elements(inst).len() <= most || is_block)
        }
        Op::Atomic(_) => {
            space.is_some_and(|space| width == Width::Dword || space == Space::Absolute)
        }
        Op::BlockLoad | Op::BlockStore => space.is_some(),
        op => op != Op::LooseMul && !lacks_instruction(op, inst.ty, target),
    };
    let is_qword = |value: &Value| function.width(*value) == Width::Qword;
    let comes_from = |value: Value, test: fn(Op) -> bool| {
        function.producer(value).is_some_and(|it| test(it.op))
            || matches!(function.values[value].def, Def::Param(_))
    };
    let made_by = |test| comes_from(inst.args[0], test);
    let is_split = || match inst.op {
        _ if !inst.args.iter().chain(&inst.results).any(is_qword) => true,
        Op::Concat => inst.args.len() == 2,
        Op::Collective { .. } => made_by(|op| op == Op::Concat),
        Op::Extract(_) => {
            width == Width::Dword
                && (made_by(|op| matches!(op, Op::Collective { .. } | Op::Atomic(_)))
                    || matches!(function.values[inst.args[0]].def, Def::Input(_)))
        }
        op if op.is_access() => inst
            .args
            .iter()
            .filter(|arg| is_qword(arg))
            .all(|&arg| comes_from(arg, |op| op == Op::Concat)),
        _ => false,
    };
    let is_object = |&arg: &Value| matches!(function.values[arg].def, Def::Input(Input::Object(_)));
    fits && !inst.args.iter().any(is_object) && (target.qwords || is_split())
}
