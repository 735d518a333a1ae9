//! Moves local and constant data down to the start of its surface, which saves an addition for
//! each access to the first array. Beignet leaves the first bytes of both unused.

use super::Unit;
use crate::{
    hardware::abi::surface,
    ir::{ArgumentKind, Function, Inst, Rewrite, Type},
};

pub fn run(unit: &mut Unit) -> bool {
    let signature = &unit.function.signature;
    let lowest_constant = signature.constants.iter().map(|constant| constant.offset).min();
    let local_gap = unused_bytes(unit, surface::LOCAL, ArgumentKind::Local, signature.slm_bytes);
    let constant_gap =
        unused_bytes(unit, surface::CONSTANT, ArgumentKind::Constant, lowest_constant.unwrap_or(0));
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
        let gap = match bti(b.function, inst) {
            Some(surface::LOCAL) => local_gap,
            Some(surface::CONSTANT) => constant_gap,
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

fn bti(function: &Function, inst: &Inst) -> Option<u8> {
    inst.op.is_access().then(|| function.as_constant(inst.args[0]))?.map(|bti| bti as u8)
}

/// How many of the surface's first bytes, up to `most`, no access can reach, in whole dwords.
fn unused_bytes(unit: &Unit, wanted: u8, argument: ArgumentKind, most: u32) -> u32 {
    // The launch places arguments, so accesses to them could not move with the rest.
    if most == 0 || unit.function.signature.arguments.iter().any(|each| each.kind == argument) {
        return 0;
    }
    let lowest = |inst: &Inst| match bti(unit.function, inst) {
        Some(surface::ABSOLUTE) if wanted == surface::CONSTANT => Some(0),
        Some(bti) if bti != wanted => None,
        // A block needs more than a dword's alignment.
        Some(_) if !inst.op.is_convergent() => {
            Some(unit.facts(inst.args[1]).bounds(Type::U32).0 as u32)
        }
        _ => Some(0),
    };
    let accesses = unit.insts().filter(|inst| inst.op.is_access());
    accesses.filter_map(lowest).min().map_or(0, |lowest| lowest.min(most) & !3)
}
