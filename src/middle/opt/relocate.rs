//! Moves local and constant data down to the start of its space, which saves an addition for each
//! access to the first array. Beignet leaves the first bytes of both unused.
//!
//! ```text
//! load local[(i & 60) + 4]     =>     load local[i & 60]
//! ```

use crate::{
    hardware::abi::printf,
    ir::{ArgumentKind, Inst, Rewrite, Space, Type},
    middle::rewrite::Unit,
};

pub fn run(unit: &mut Unit) -> bool {
    let signature = &unit.function.signature;
    let lowest_constant = signature.constants.iter().map(|constant| constant.offset).min();
    // The layout of objects leaves no gap.
    let has_objects = signature.objects.iter().any(|object| object.space == Space::Local);
    let lowest_local = if has_objects { 0 } else { signature.slm_bytes };
    let local_gap = unused_bytes(unit, Space::Local, ArgumentKind::Local, lowest_local);
    let constant_gap =
        unused_bytes(unit, Space::Constant, ArgumentKind::Constant, lowest_constant.unwrap_or(0));
    // The runtime of `printf` finds its header and its strings by their offsets.
    let prints = signature.constants.iter().any(|constant| constant.name == printf::HEADER);
    let constant_gap = if prints { 0 } else { constant_gap };
    if local_gap == 0 && constant_gap == 0 {
        return false;
    }
    unit.function.signature.slm_bytes -= local_gap;
    unit.function
        .signature
        .constants
        .iter_mut()
        .for_each(|constant| constant.offset -= constant_gap);
    unit.rewrite(&mut |b, id| {
        let inst = &b.function.insts[id];
        let gap = match b.function.space_of(inst) {
            Some(Space::Local) => local_gap,
            Some(Space::Constant) => constant_gap,
            _ => 0,
        };
        if gap > 0 {
            let address = inst.args[1];
            b.explain(Rewrite::Relocated);
            b.function.insts[id].args[1] = b.sub(address, u64::from(gap));
        }
        b.keep(id);
    });
    true
}

/// How many of the space's first bytes, up to `most`, no access can reach, in whole dwords.
fn unused_bytes(unit: &Unit, wanted: Space, argument: ArgumentKind, most: u32) -> u32 {
    // The launch places arguments, so accesses to them could not move with the rest.
    if most == 0 || unit.function.signature.arguments.iter().any(|each| each.kind == argument) {
        return 0;
    }
    let lowest = |inst: &Inst| match unit.function.space_of(inst) {
        Some(Space::Absolute) if wanted == Space::Constant => Some(0),
        Some(space) if space != wanted => None,
        // A block needs more than a dword's alignment.
        Some(_) if !inst.op.is_convergent() => {
            Some(unit.known_bits(inst.args[1]).bounds(Type::U32).0 as u32)
        }
        _ => Some(0),
    };
    let accesses = unit.insts().filter(|inst| inst.op.is_access());
    accesses.filter_map(lowest).min().map_or(0, |lowest| lowest.min(most) & !3)
}
