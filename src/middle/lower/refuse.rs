//! Names what a target cannot do. It runs first, so the answer does not depend on the options. What
//! turns on a space, which optimisation may pin down, is refused as the access is lowered.

use crate::{
    hardware::target::{Capabilities, Target},
    ir::{Def, Function, Input, Inst, MathFn, Op, Space, Type, Value, Width},
    middle::rewrite::Unit,
    support::diagnostic::{Diagnostic, Result},
};

pub fn refuse_unsupported(unit: &Unit) -> Result<()> {
    let (function, cfg, target) = (&*unit.function, &unit.cfg, unit.target);
    for &block in &cfg.order {
        for inst in function.blocks[block].insts.iter().map(|&inst| &function.insts[inst]) {
            let message = match missing_feature(function, inst, target) {
                Some((feature, has)) => {
                    let others: Vec<_> =
                        Target::ALL.iter().filter(|&it| has(it)).map(|it| it.name).collect();
                    format!(
                        "{} has no {feature}: choose one of {}",
                        target.title,
                        others.join(", ")
                    )
                }
                None => match impossible(inst) {
                    Some(message) => message,
                    None => continue,
                },
            };
            return Err(Diagnostic::error(inst.origin.span, message));
        }
    }
    Ok(())
}

/// A feature's name, and which targets have it.
type Feature = (&'static str, fn(&Capabilities) -> bool);

fn missing_feature(function: &Function, inst: &Inst, target: Target) -> Option<Feature> {
    needed_feature(function, inst).filter(|(_, has)| !has(&target))
}

fn needed_feature(function: &Function, inst: &Inst) -> Option<Feature> {
    let is_address = |&value: &Value| {
        matches!(function.values[value].def, Def::Input(Input::StackBuffer | Input::ConstantBase))
    };
    let is_absolute = function.space_of(inst) == Some(Space::Absolute);
    if (is_absolute && !function.signature.stays_in_buffers) || inst.args.iter().any(is_address) {
        return Some(("64-bit pointers", Capabilities::has_absolute_addresses));
    }
    let types = match inst.op {
        Op::Atomic(_) if inst.ty.width() == Width::Qword => {
            return Some(("64-bit atomics", Capabilities::has_absolute_addresses));
        }
        op if op.is_access() => return None,
        Op::Copy | Op::Select | Op::Extract(_) | Op::Concat | Op::Keep => return None,
        Op::Shuffle | Op::Broadcast | Op::ReadArgument(_) => return None,
        Op::MediaLoad { .. } | Op::MediaStore { .. } => return None,
        Op::Convert { from, .. } => [from, inst.ty],
        _ => [inst.ty; 2],
    };
    if types.contains(&Type::F64) {
        return Some(("double arithmetic", |it| it.doubles));
    }
    let computes_halves = types.contains(&Type::F16) && !types.contains(&Type::F32);
    computes_halves.then_some(("half arithmetic", |it| it.halves))
}

fn impossible(inst: &Inst) -> Option<String> {
    match inst.op {
        _ if inst.ty.width() != Width::Qword => None,
        Op::Math(MathFn::Rcp | MathFn::Rsq | MathFn::Sqrt) => None,
        Op::Math(_) => Some(format!("the hardware has no `{}` of a double", inst.op)),
        Op::BlockLoad | Op::BlockStore | Op::MediaLoad { .. } | Op::MediaStore { .. } => {
            Some("a block access cannot have 64-bit elements".to_owned())
        }
        _ => None,
    }
}
