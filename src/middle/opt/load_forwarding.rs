//! Store-to-load forwarding and redundant load elimination: drops a load whose bytes are at hand,
//! because they were just loaded, just stored, or are constant.
//!
//! ```text
//! store @x[a], v               store @x[a], v
//! w = load @x[a]        =>     w = v
//! ```

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{
    ir::{
        BlockId, Function, InstId, Op, Rewrite, Space, Values, Width,
        analysis::alias::{Extent, Spaces, changed_spaces, elements},
    },
    middle::rewrite::{
        Unit,
        bytes::{Bytes, bytes_of},
    },
    support::sort,
};

/// How many of the latest accesses are remembered.
const MAX_REMEMBERED: usize = 24;

/// Accesses whose bytes memory still holds, in the order in which they were met.
type Memory = SmallVec<[u32; 8]>;

pub fn run(unit: &mut Unit) -> bool {
    let forwarded = find(unit);
    if forwarded.is_empty() {
        return false;
    }
    unit.rewrite(&mut |b, id| {
        let Some(bytes) = forwarded.get(&id) else { return b.keep(id) };
        let mut bytes = bytes.clone();
        bytes.iter_mut().for_each(|byte| byte.value = b.resolved(byte.value));
        b.explain(Rewrite::Forwarded);
        b.replace_with_bytes(&b.function.insts[id].results.clone(), &bytes);
    });
    true
}

fn find(unit: &mut Unit) -> FxHashMap<InstId, Bytes> {
    let changed = changed_spaces(unit.function, &unit.loops);
    let Unit { function, cfg, loops, .. } = unit;
    let constants = &function.signature.constants;
    let mut by_offset: Vec<usize> = (0..constants.len()).collect();
    sort::by_key(&mut by_offset, |&index| constants[index].offset);
    let mut forwarded = FxHashMap::default();
    let mut accesses: Vec<(InstId, Extent)> = Vec::new();
    let mut at_end: IndexVec<BlockId, Memory> = index_vec![Memory::new(); function.blocks.len()];
    for &block in &cfg.order {
        let mut memory = at_end[cfg.immediate_dominator[block]].clone();
        for &from in &cfg.predecessors[block] {
            if cfg.position(from) < cfg.position(block) {
                memory.retain(|access| at_end[from].contains(access));
            } else {
                let own_loop = loops.around(block).filter(|_| cfg.dominates(block, from));
                let changed = own_loop.map_or(Spaces::ALL, |id| changed[id]);
                memory.retain(|access| !accesses[*access as usize].1.spaces.meets(changed));
            }
        }
        for index in 0..function.blocks[block].insts.len() {
            let id = function.blocks[block].insts[index];
            let inst = &function.insts[id];
            let Some(extent) = Extent::of(function, inst) else {
                if inst.op.has_effect() {
                    let changed = Spaces::changed_by(function, inst);
                    memory.retain(|access| !accesses[*access as usize].1.spaces.meets(changed));
                }
                continue;
            };
            if matches!(inst.op, Op::Store(_)) {
                memory.retain(|access| !accesses[*access as usize].1.may_overlap(&extent));
            } else {
                let mut earlier = memory.iter().map(|&access| &accesses[access as usize]);
                let source = earlier.find(|(_, other)| {
                    other.covers(&extent) && (other.guard.is_none() || other.guard == extent.guard)
                });
                let held = source.map(|(source, other)| {
                    let bytes = bytes_of(function, elements(&function.insts[*source]));
                    Bytes::from_slice(&bytes[(extent.start - other.start) as usize..])
                });
                if let Some(bytes) = held.or_else(|| constant_bytes(function, &by_offset, &extent))
                {
                    forwarded.insert(id, bytes);
                    continue;
                }
            }
            if memory.len() == MAX_REMEMBERED {
                memory.remove(0);
            }
            memory.push(accesses.len() as u32);
            accesses.push((id, extent));
        }
        at_end[block] = memory;
    }
    forwarded
}

fn constant_bytes(function: &mut Function, by_offset: &[usize], extent: &Extent) -> Option<Bytes> {
    if extent.base.is_some() || function.as_space(extent.space)? != Space::Constant {
        return None;
    }
    let constants = &function.signature.constants;
    let below = by_offset.partition_point(|&it| i64::from(constants[it].offset) <= extent.start);
    let constant = &constants[*by_offset[..below].last()?];
    let start = (extent.start - i64::from(constant.offset)) as usize;
    let data = constant.data.get(start..start + extent.size() as usize)?.to_vec();
    let values: Values =
        data.into_iter().map(|byte| function.constant(byte.into(), Width::Byte)).collect();
    Some(bytes_of(function, &values))
}
