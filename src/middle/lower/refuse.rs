//! Names what a target cannot do. It runs first, so the answer does not depend on the options. What
//! turns on a space, which optimisation may pin down, is refused as the access is lowered.

use crate::{
    ir::{Def, Function, Input, Inst, MathFn, Op, Space, Type, Value, Width},
    middle::rewrite::Unit,
    support::diagnostic::{Diagnostic, Result},
};

pub fn refuse_unsupported(unit: &Unit) -> Result<()> {
    let (function, cfg, target) = (&*unit.function, &unit.cfg, unit.target);
    for &block in &cfg.order {
        for inst in function.blocks[block].insts.iter().map(|&inst| &function.insts[inst]) {
            let wide = (!target.wide_types).then(|| wide_feature(function, inst)).flatten();
            let message = match wide {
                Some(feature) => format!("{} has no {feature}: choose Gen8 or later", target.title),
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

fn wide_feature(function: &Function, inst: &Inst) -> Option<&'static str> {
    let is_address = |&value: &Value| {
        matches!(function.values[value].def, Def::Input(Input::StackBuffer | Input::ConstantBase))
    };
    let is_absolute = || function.space_of(inst) == Some(Space::Absolute);
    let is_access = inst.op.is_access();
    if (is_access && is_absolute()) || inst.args.iter().any(is_address) {
        return Some("64-bit pointers");
    }
    let types = match inst.op {
        Op::Atomic(_) if inst.ty.width() == Width::Qword => return Some("64-bit atomics"),
        _ if is_access => return None,
        Op::Copy | Op::Select | Op::Extract(_) | Op::Concat | Op::Keep => return None,
        Op::Shuffle | Op::Broadcast | Op::ReadArgument(_) => return None,
        Op::MediaLoad { .. } | Op::MediaStore { .. } => return None,
        Op::Convert { from, .. } => [from, inst.ty],
        _ => [inst.ty; 2],
    };
    match types {
        _ if types.contains(&Type::F64) => Some("double arithmetic"),
        _ if types.contains(&Type::F16) && !types.contains(&Type::F32) => Some("half arithmetic"),
        _ => None,
    }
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
