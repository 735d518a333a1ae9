//! Loop-invariant code motion (LICM): moves what a loop does not change to just before it.
//!
//! ```text
//! b1(i): t = mul n, 4            t = mul n, 4
//!        a = add t, i     =>     b1(i): a = add t, i
//! ```
//!
//! A hoisted value is live throughout the loop, so this stops once the loop's registers are spoken for.

use index_vec::{IndexVec, index_vec};

use crate::{
    ir::{
        BlockId, Function, Inst, LoopId, Op, Rewrite, Value,
        analysis::{
            alias::{Spaces, changed_spaces},
            variation::Variations,
        },
    },
    middle::rewrite::{Unit, edges},
    support::options::Simd,
};

/// How many loops one instruction may leave.
const MAX_LEVELS: usize = 8;

pub fn run(unit: &mut Unit) -> bool {
    if unit.loops.all.is_empty() {
        return false;
    }
    edges::add_entries_and_latches(unit);
    let mut hoister = Hoister::new(unit);
    let mut changed = false;
    for position in 0..unit.cfg.order.len() {
        let block = unit.cfg.order[position];
        let Some(innermost) = unit.loops.around(block) else { continue };
        let mut insts = std::mem::take(&mut unit.function.blocks[block].insts);
        insts.retain(|&id| {
            let Some(outermost) = hoister.hoist(unit, &unit.function.insts[id], block, innermost)
            else {
                return true;
            };
            let entry = unit.cfg.immediate_dominator[unit.loops.all[outermost].header];
            unit.function.blocks[entry].insts.push(id);
            let inst = &mut unit.function.insts[id];
            inst.results.iter().for_each(|&result| hoister.homes[result] = entry);
            inst.origin.rewrite = Some(Rewrite::Hoisted);
            changed = true;
            false
        });
        unit.function.blocks[block].insts = insts;
    }
    changed
}

/// For the last run, after which no other pass removes the blocks that it left empty.
pub fn run_and_clean(unit: &mut Unit) -> bool {
    let has_moved = run(unit);
    if !unit.loops.all.is_empty() {
        unit.clean();
    }
    has_moved
}

struct Hoister {
    homes: IndexVec<Value, BlockId>,
    variations: Variations,
    changed: IndexVec<LoopId, Spaces>,
    /// How many more dwords each loop has room for.
    room: IndexVec<LoopId, u32>,
}

impl Hoister {
    fn new(unit: &Unit) -> Self {
        let function = &*unit.function;
        let mut this = Self {
            homes: unit.homes(),
            variations: unit.variations(),
            changed: changed_spaces(unit.function, &unit.loops),
            room: IndexVec::new(),
        };
        let lanes = function.signature.simd.unwrap_or(Simd::X16).lanes();
        let most = unit.target.costs.held_in_loop * 16 / u32::from(lanes);
        let mut counted_in: IndexVec<Value, Option<LoopId>> =
            index_vec![None; function.values.len()];
        for (id, each) in unit.loops.all.iter_enumerated() {
            let insts = each.blocks.iter().flat_map(|&block| &function.blocks[block].insts);
            let used = insts.flat_map(|&inst| &function.insts[inst].args);
            let outside = used.filter(|&&value| {
                !unit.loops.contains(id, this.homes[value])
                    && counted_in[value].replace(id) != Some(id)
            });
            let held = outside.chain(&function.blocks[each.header].params);
            let held = held.map(|&value| this.dwords(function, value)).sum();
            this.room.push(most.saturating_sub(held));
        }
        this
    }

    fn dwords(&self, function: &Function, value: Value) -> u32 {
        if self.variations.of(value).is_uniform() {
            0
        } else {
            function.width(value).bytes().div_ceil(4)
        }
    }

    /// The outermost loop that the instruction should leave.
    fn hoist(
        &mut self,
        unit: &Unit,
        inst: &Inst,
        block: BlockId,
        innermost: LoopId,
    ) -> Option<LoopId> {
        let (function, loops) = (&*unit.function, &unit.loops);
        let is_invariant = |id| inst.uses().all(|value| !loops.contains(id, self.homes[value]));
        // What could go out of bounds moves only if the loop was sure to run it.
        let is_sure = loops.all[innermost].header == block;
        let levels = match inst.op {
            _ if !is_invariant(innermost) => 0,
            Op::Load(access) => {
                let is_changed = self.changed[innermost].meets(Spaces::reached_by(function, inst));
                usize::from(is_sure && !access.volatile && !is_changed)
            }
            op if op.may_speculate() => MAX_LEVELS,
            op if op.is_pure() => usize::from(is_sure),
            _ => 0,
        };
        if levels == 0 {
            return None;
        }
        let last_uses = inst.args.iter().filter(|&&arg| unit.uses[arg] == 1);
        let freed: u32 = last_uses.map(|&arg| self.dwords(function, arg)).sum();
        let taken: u32 = inst.results.iter().map(|&result| self.dwords(function, result)).sum();
        let mut outermost = None;
        for id in loops.enclosing(block).take(levels) {
            match self.room[id].checked_sub(taken.saturating_sub(freed)) {
                Some(room) if is_invariant(id) => (self.room[id], outermost) = (room, Some(id)),
                _ => break,
            }
        }
        outermost
    }
}
