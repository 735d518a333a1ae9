//! Checks a schedule against the order before it, without the dependency graph.

use rustc_hash::FxHashMap;

use crate::{
    backend::mir::{Instr, InstrId, Memory, Program},
    hardware::isa::footprint::{Numbered, Unit},
};

/// Two instructions that changed places although one writes what the other touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swap {
    /// The one that stood first, and now stands second.
    pub first: InstrId,
    pub second: InstrId,
    /// `None` for memory, or where one of the two is a branch.
    pub unit: Option<Unit>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Resource {
    Register(Unit),
    Memory(Memory),
    Control,
}

/// Of the instructions so far in the new order, the last by the old order that touched a byte.
#[derive(Clone, Copy, Default)]
struct Latest {
    touch: u32,
    write: u32,
}

pub fn check_order<R: Numbered, F: Numbered>(
    old_order: &[InstrId],
    after: &Program<R, F>,
) -> Vec<Swap> {
    let mut old_position = vec![0; after.ids.count()];
    (0..).zip(old_order).for_each(|(position, id)| old_position[id.index()] = position);

    let mut latest: FxHashMap<Resource, [Latest; 32]> = FxHashMap::default();
    let mut swaps: Vec<Swap> = Vec::new();
    for instr in after.instrs() {
        let position = old_position[instr.id.index()];
        for_each_place(instr, |place, mask, writes| {
            let bytes = latest.entry(place).or_default();
            for (_, byte) in
                bytes.iter_mut().enumerate().filter(|(index, _)| mask >> index & 1 != 0)
            {
                let conflict = if writes { byte.touch } else { byte.write };
                if conflict > position {
                    let unit = if let Resource::Register(unit) = place { Some(unit) } else { None };
                    let swap = Swap { first: instr.id, second: old_order[conflict as usize], unit };
                    if swaps
                        .last()
                        .is_none_or(|last| (last.first, last.second) != (swap.first, swap.second))
                    {
                        swaps.push(swap);
                    }
                }
                byte.touch = byte.touch.max(position);
                if writes {
                    byte.write = byte.write.max(position);
                }
            }
        });
    }
    swaps
}

fn for_each_place<R: Numbered, F: Numbered>(
    instr: &Instr<R, F>,
    mut visit: impl FnMut(Resource, u32, bool),
) {
    instr.footprint(|touch| visit(Resource::Register(touch.unit), touch.mask, touch.writes));
    instr.memory.for_each(|memory, writes| visit(Resource::Memory(memory), 1, writes));
    visit(Resource::Control, 1, instr.is_control());
}
