//! Gives each access a constant surface.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::memory::{self, Place};
use crate::{
    hardware::abi::surface,
    ir::{
        ArgumentKind, Comparison, Def, Inst, InstId, Op, Rewrite, Signature, Type, Value, Values,
        Width,
    },
    middle::opt::{Builder, Unit, params::edges_into},
    support::diagnostic::{Diagnostic, Result},
};

/// How many values one search looks at before it settles for every surface.
const MOST_SOURCES: usize = 1024;

/// The surfaces that each access may reach, where its surface is no constant.
pub struct Surfaces(FxHashMap<InstId, FixedBitSet>);

impl Surfaces {
    pub fn new(unit: &Unit) -> Self {
        let mut by_value: FxHashMap<Value, FixedBitSet> = FxHashMap::default();
        let mut by_access = FxHashMap::default();
        for &id in unit.cfg.order.iter().flat_map(|&block| &unit.function.blocks[block].insts) {
            let inst = &unit.function.insts[id];
            if matches!(inst.op, Op::Load(_) | Op::Store(_) | Op::Atomic(_))
                && unit.function.as_constant(inst.args[0]).is_none()
            {
                let found = by_value.entry(inst.args[0]).or_insert_with(|| {
                    trace(unit, inst.args[0]).unwrap_or_else(|| all(&unit.function.signature))
                });
                let mut found = found.clone();
                // A qword atomic needs a buffer's address, which constants and the stack lack.
                if matches!(inst.op, Op::Atomic(_)) && inst.ty.width() == Width::Qword {
                    found.difference_with(
                        &[surface::CONSTANT, surface::STACK].map(usize::from).into_iter().collect(),
                    );
                }
                by_access.insert(id, found);
            }
        }
        Self(by_access)
    }

    pub fn lower(&self, b: &mut Builder, id: InstId) -> Result<()> {
        let Inst { ref args, guard, op, .. } = b.function.insts[id];
        let (chosen, address) = (args[0], args[1]);
        let is_block = matches!(op, Op::BlockLoad | Op::BlockStore);
        if let Some(bti) = b.constant_of(chosen) {
            let is_absolute =
                bti == u64::from(surface::ABSOLUTE) && b.width(address) == Width::Qword;
            if bti >= surface::ABSOLUTE.into() && !is_absolute {
                let message = format!("this access's surface comes to {bti}, which is no surface");
                return Err(Diagnostic::error(b.origin.span, message));
            }
            if is_block || memory::is_message(b, id) {
                b.keep(id);
                return Ok(());
            }
            let values = memory::lower(b, id, Place { surface: chosen, address, guard })?;
            replace_results(b, id, &values);
            return Ok(());
        }
        let Some(possible) = self.0.get(&id) else {
            return Err(Diagnostic::error(
                b.origin.span,
                "a block access needs a constant surface",
            ));
        };
        let undefined = b.function.undefined(b.function.insts[id].ty.width());
        let mut merged: Values = b.function.insts[id].results.iter().map(|_| undefined).collect();
        for bti in possible.ones() {
            b.explain(Rewrite::EachSurface);
            let surface = b.constant(bti as u64, Width::Dword);
            let is_chosen = b.compare(Comparison::Eq, Type::U32, chosen, surface);
            let guard = Some(guard.map_or(is_chosen, |guard| b.and(guard, is_chosen)));
            let values = memory::lower(b, id, Place { surface, address, guard })?;
            b.explain(Rewrite::EachSurface);
            for (merged, value) in merged.iter_mut().zip(values) {
                *merged = b.select(is_chosen, value, *merged);
            }
        }
        replace_results(b, id, &merged);
        Ok(())
    }
}

fn replace_results(b: &mut Builder, id: InstId, values: &[Value]) {
    for (index, &value) in values.iter().enumerate() {
        b.replace(b.function.insts[id].results[index], value);
    }
}

/// The constants that reach `start` through copies, selects and parameters, if nothing else does.
fn trace(unit: &Unit, start: Value) -> Option<FixedBitSet> {
    let function = &*unit.function;
    let mut found = FixedBitSet::with_capacity(surface::ABSOLUTE.into());
    let mut seen = rustc_hash::FxHashSet::default();
    let mut pending = vec![start];
    while let Some(value) = pending.pop() {
        if !seen.insert(value) {
            continue;
        }
        match function.values[value].def {
            _ if seen.len() > MOST_SOURCES => return None,
            Def::Const(bti) if bti < surface::ABSOLUTE.into() => found.insert(bti as usize),
            Def::Const(_) | Def::Undefined => {}
            Def::Input(_) => return None,
            Def::Param(block) => {
                let index = function.blocks[block].params.iter().position(|&p| p == value)?;
                pending.extend(edges_into(function, &unit.cfg, block).map(|(_, e)| e.args[index]));
            }
            Def::Result(inst) => match (function.insts[inst].op, &function.insts[inst].args[..]) {
                (Op::Copy, sources) | (Op::Select, [_, sources @ ..]) => pending.extend(sources),
                _ => return None,
            },
        }
    }
    Some(found)
}

fn all(signature: &Signature) -> FixedBitSet {
    let has = |kind| signature.arguments.iter().any(|argument| argument.kind == kind);
    let fixed = [
        (surface::CONSTANT, !signature.constants.is_empty() || has(ArgumentKind::Constant)),
        (surface::STACK, signature.stack_bytes > 0),
        (surface::LOCAL, signature.slm_bytes > 0 || has(ArgumentKind::Local)),
    ];
    let buffers = signature.arguments.iter().filter_map(|argument| match argument.kind {
        ArgumentKind::Global { bti } => Some(bti),
        _ => None,
    });
    let present = fixed.into_iter().filter_map(|(bti, present)| present.then_some(bti));
    present.chain(buffers).map(usize::from).collect()
}
