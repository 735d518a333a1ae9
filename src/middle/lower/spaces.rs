//! Gives each access a constant address space, since a message names one surface.
//!
//! ```text
//! s = select c, @x, local            v = load @x[a] if c
//! v = load space(s)[a]        =>     w = load local[a] if !c
//!                                    r = select c, v, w
//! ```

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::LazyCell;

use super::memory::{self, Location};
use crate::{
    hardware::{abi::surface, target::MemoryMessages},
    ir::{
        ArgumentKind, BLOCK_DWORDS, Comparison, Def, Input, Inst, InstId, Op, Rewrite, Signature,
        Space, Type, Value, Values, Width, edges_into,
    },
    middle::rewrite::{Builder, Unit},
    support::{
        diagnostic::{Diagnostic, Result},
        options::{Abi, Simd},
    },
};

/// How many values one search looks at before it settles for every space.
const MAX_SOURCES: usize = 1024;

/// What lowering must know of the accesses before it changes any.
pub struct Accesses {
    /// The tags of the spaces that each may reach, where its lanes choose.
    by_access: FxHashMap<InstId, FixedBitSet>,
    /// The loads that may become block messages.
    blocks: FxHashSet<InstId>,
    /// The address of each space that the dispatch gives no surface.
    unbound: Vec<(Space, Input)>,
}

impl Accesses {
    pub fn new(unit: &Unit) -> Self {
        let mut by_value: FxHashMap<Value, FixedBitSet> = FxHashMap::default();
        let (mut by_access, mut blocks) = (FxHashMap::default(), FxHashSet::default());
        let variations = LazyCell::new(|| unit.variations());
        for &id in unit.cfg.order.iter().flat_map(|&block| &unit.function.blocks[block].insts) {
            let inst = &unit.function.insts[id];
            if is_long_load(unit, inst) && variations.of(inst.args[1]).is_uniform() {
                blocks.insert(id);
            }
            if inst.op.is_access() && unit.function.space_of(inst).is_none() {
                let found = by_value.entry(inst.args[0]).or_insert_with(|| {
                    trace(unit, inst.args[0]).unwrap_or_else(|| all(&unit.function.signature))
                });
                let mut found = found.clone();
                // A qword atomic needs a buffer's address, which constants and the stack lack.
                if matches!(inst.op, Op::Atomic(_)) && inst.ty.width() == Width::Qword {
                    found.difference_with(&tags([Space::Constant, Space::Private]));
                }
                by_access.insert(id, found);
            }
        }
        Self { by_access, blocks, unbound: unbound_spaces(unit) }
    }

    pub fn lower(&self, b: &mut Builder, id: InstId) -> Result<()> {
        let Inst { ref args, guard, op, .. } = b.function.insts[id];
        let (chosen, address, span) = (args[0], args[1], b.origin.span);
        if let Some(tag) = b.constant_of(chosen) {
            if Space::from_tag(tag).is_none_or(|space| space.address_width() != b.width(address)) {
                let message = format!("this access's surface comes to {tag}, which is no surface");
                return Err(Diagnostic::error(span, message));
            }
            let location = self.bound(
                b,
                Location { space: chosen, address, guard, takes_blocks: self.blocks.contains(&id) },
            )?;
            b.function.insts[id].args[..2].copy_from_slice(&[location.space, location.address]);
            if op.is_convergent() && !has_blocks(b, location) {
                let values = memory::block_by_lanes(b, id, location);
                replace_results(b, id, &values);
            } else if op.is_convergent() || memory::is_message(b, id) {
                b.keep(id);
            } else {
                let values = memory::lower(b, id, location)?;
                replace_results(b, id, &values);
            }
            return Ok(());
        }
        let possible = &self.by_access[&id];
        let undefined = b.function.undefined(b.function.insts[id].ty.width());
        let mut merged: Values = b.function.insts[id].results.iter().map(|_| undefined).collect();
        for tag in possible.ones() {
            b.explain(Rewrite::EachSurface);
            let space = b.constant(tag as u64, Width::Dword);
            let is_chosen = b.compare(Comparison::Eq, Type::U32, chosen, space);
            let guard = Some(guard.map_or(is_chosen, |guard| b.and(guard, is_chosen)));
            let location =
                self.bound(b, Location { space, address, guard, takes_blocks: false })?;
            let values = if op.is_convergent() {
                memory::block_by_lanes(b, id, location)
            } else {
                memory::lower(b, id, location)?
            };
            b.explain(Rewrite::EachSurface);
            for (merged, value) in merged.iter_mut().zip(values) {
                *merged = b.select(is_chosen, value, *merged);
            }
        }
        replace_results(b, id, &merged);
        Ok(())
    }

    /// Memory that has no surface is reached by its address.
    fn bound(&self, b: &mut Builder, location: Location) -> Result<Location> {
        match b.function.as_space(location.space) {
            Some(Space::Buffer(binding)) if binding > surface::LAST_ARGUMENT => {
                if !b.target.has_absolute_addresses() {
                    let (title, most) =
                        (b.target.title, surface::LAST_ARGUMENT + 1 - Space::FIRST_BINDING);
                    let message = format!(
                        "{title} reaches only the first {most} buffers and images: choose Gen8 or later"
                    );
                    return Err(Diagnostic::error(b.origin.span, message));
                }
                b.explain(Rewrite::NoSurface);
                memory::absolute(b, location)
            }
            space if let Some(&(_, base)) = self.unbound.iter().find(|it| Some(it.0) == space) => {
                b.explain(Rewrite::Dispatch);
                Ok(memory::based_at(b, base, location))
            }
            _ => Ok(location),
        }
    }
}

/// The most private memory of a thread that Intel's scratch space is asked to hold.
const MAX_STACK_IN_SCRATCH: u32 = 256 << 10;

fn unbound_spaces(unit: &Unit) -> Vec<(Space, Input)> {
    if unit.abi == Abi::Beignet {
        return Vec::new();
    }
    let is_address = |value: Value| {
        matches!(unit.function.values[value].def, Def::Input(Input::StackBuffer | Input::StackSize))
    };
    let lanes = unit.function.signature.simd.unwrap_or(Simd::X32).lanes();
    // Scratch space has no absolute address.
    let fits_scratch = unit.target.addressable_scratch
        && unit.function.signature.stack_bytes * u32::from(lanes) <= MAX_STACK_IN_SCRATCH
        && !unit.insts().flat_map(Inst::uses).any(is_address);
    let stack = (!fits_scratch).then_some((Space::Private, Input::StackBuffer));
    [(Space::Constant, Input::ConstantBase)].into_iter().chain(stack).collect()
}

fn is_long_load(unit: &Unit, inst: &Inst) -> bool {
    let is_long = inst.results.len() * inst.ty.width().bytes() as usize >= 4 * BLOCK_DWORDS[1];
    is_long
        && unit.options.optimize
        && inst.guard.is_none()
        && matches!(inst.op, Op::Load(access) if !access.volatile)
        && match unit.function.space_of(inst) {
            Some(Space::Buffer(_) | Space::Constant) => true,
            Some(Space::Local) => unit.target.memory == MemoryMessages::Lsc,
            Some(Space::Absolute) => unit.target.qwords,
            Some(Space::Private) | None => false,
        }
}

fn has_blocks(b: &Builder, location: Location) -> bool {
    match b.function.as_space(location.space) {
        _ if b.target.memory == MemoryMessages::Lsc => false,
        Some(Space::Local) => b.target.local_blocks,
        Some(Space::Absolute) => b.target.qwords,
        _ => true,
    }
}

fn tags(spaces: impl IntoIterator<Item = Space>) -> FixedBitSet {
    spaces.into_iter().map(|space| space.tag().into()).collect()
}

fn replace_results(b: &mut Builder, id: InstId, values: &[Value]) {
    for (index, &value) in values.iter().enumerate() {
        b.replace(b.function.insts[id].results[index], value);
    }
}

/// The constants that reach `start` through copies, selects and parameters, if nothing else does.
fn trace(unit: &Unit, start: Value) -> Option<FixedBitSet> {
    let function = &*unit.function;
    let mut found = FixedBitSet::with_capacity(Space::Absolute.tag().into());
    let mut seen = FxHashSet::default();
    let mut pending = vec![start];
    while let Some(value) = pending.pop() {
        if !seen.insert(value) {
            continue;
        }
        match function.values[value].def {
            _ if seen.len() > MAX_SOURCES => return None,
            Def::Const(tag) if tag < Space::Absolute.tag().into() => found.insert(tag as usize),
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
    let own = [
        (!signature.constants.is_empty()).then_some(Space::Constant),
        (signature.stack_bytes > 0).then_some(Space::Private),
        (signature.slm_bytes > 0).then_some(Space::Local),
    ];
    let given = signature.arguments.iter().map(|argument| match argument.kind {
        ArgumentKind::Global { bti } => Some(Space::Buffer(bti)),
        ArgumentKind::Constant => Some(Space::Constant),
        ArgumentKind::Local => Some(Space::Local),
        ArgumentKind::Value { .. } | ArgumentKind::Image { .. } => None,
    });
    tags(given.chain(own).flatten())
}
