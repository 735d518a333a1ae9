//! Scalar replacement of aggregates (SROA): keeps private arrays in registers.
//!
//! ```text
//! store private[&t], a
//! store private[&t + 4], b              =>     v = select (ne (i & 4), 0), b, a
//! v = load private[&t + (i & 4)]
//! ```
//!
//! Each array goes the way that suits its own accesses: into separate values if few selects can
//! stand for its indices, or else whole into registers if it is small. A copy of an argument needs
//! no place at all.

mod arguments;
mod cells;
mod indexed;
mod reach;

use std::ops::Range;

use rustc_hash::FxHashMap;

use self::{
    cells::Cells,
    reach::{Reach, reaches, uses_any},
};
use crate::{
    ir::{Array, Input, Space, Width},
    middle::rewrite::Unit,
    support::{options::Simd, sort},
};

/// Of all arrays whose indices are constants. One that spills is no worse off than on the stack.
const MAX_DWORDS: i64 = 512;
/// Of all arrays that selects choose from, which needs every element at once.
const MAX_SELECTED: i64 = 48;
/// The share of the register file that whole arrays may take.
const INDEXED_PERCENT: u32 = 40;

#[derive(Clone, Copy)]
enum Home {
    /// Nothing reads it.
    Nowhere,
    Cells,
    /// It is a copy of an argument, whose first byte would lie at this offset in the stack.
    Argument(u16, i64),
    /// With its first dword.
    Indexed(Array, i64),
}

/// How many more dwords each kind of home takes, or registers for the indexed arrays.
struct Room {
    constant: i64,
    selected: i64,
    indexed: i64,
    arrays: u8,
    lanes: u8,
}

impl Room {
    fn find(&mut self, unit: &Unit, array: &[Reach], dwords: &Range<i64>) -> Option<Home> {
        let length = dwords.end - dwords.start;
        let take = |room: &mut i64, wanted: i64| {
            wanted <= *room && {
                *room -= wanted;
                true
            }
        };
        let cost: Option<i64> = array.iter().map(|reach| reach.cost(unit.function)).sum();
        let is_cheap =
            cost.is_some_and(|cost| cost <= unit.target.costs.private_access * array.len() as i64);
        if array.iter().any(|reach| reach.pins) {
            None
        } else if array.iter().all(|reach| unit.function.insts[reach.id].results.is_empty()) {
            Some(Home::Nowhere)
        } else if let Some((index, origin)) =
            arguments::copied(unit.function, array).filter(|_| cost != Some(0))
        {
            Some(Home::Argument(index, origin))
        } else if is_cheap
            && take(if cost == Some(0) { &mut self.constant } else { &mut self.selected }, length)
        {
            Some(Home::Cells)
        } else if array.iter().all(Reach::is_aligned)
            && take(&mut self.indexed, Array::registers(length, self.lanes))
        {
            self.arrays += 1;
            Some(Home::Indexed(
                Array { number: self.arrays - 1, length: length as u8 },
                dwords.start,
            ))
        } else {
            None
        }
    }
}

pub fn run(unit: &mut Unit) -> bool {
    let Some(mut reaches) = reaches(unit) else { return false };
    sort::by_key(&mut reaches, |reach| reach.first);
    let lanes = unit.function.signature.simd.unwrap_or(Simd::X16).lanes();
    let indexed = (unit.options.registers * INDEXED_PERCENT / 100).into();
    let mut room = Room { constant: MAX_DWORDS, selected: MAX_SELECTED, indexed, arrays: 0, lanes };
    let (mut cells, mut promoted, mut end) = (Cells::default(), FxHashMap::default(), 0);
    let mut overlaps = |before: &Reach, after: &Reach| {
        end = before.dwords().end.max(end);
        after.dwords().start < end
    };
    for array in reaches.chunk_by(&mut overlaps) {
        let dwords =
            array[0].dwords().start..array.iter().map(|it| it.dwords().end).max().unwrap_or(0);
        let Some(home) = room.find(unit, array, &dwords) else { continue };
        if let Home::Cells = home {
            cells
                .by_dword
                .extend(dwords.map(|dword| (dword, cells.variables.declare(Width::Dword))));
        }
        promoted.extend(array.iter().map(|reach| (reach.id, (reach, home))));
    }
    if promoted.is_empty() {
        return false;
    }
    let mut indexed = indexed::Indexed::default();
    unit.walk(&mut |b, id| match promoted.get(&id) {
        Some((_, Home::Nowhere)) => {}
        Some(&(reach, Home::Argument(index, origin))) => arguments::access(b, reach, index, origin),
        Some((reach, Home::Cells)) => cells.access(b, reach),
        Some(&(reach, Home::Indexed(array, first))) => indexed.access(b, reach, array, first),
        None => b.keep(id),
    });
    cells.variables.finish(unit.function);
    unit.table.unsettle();
    unit.simplify();
    let tells_size = [Input::StackBuffer, Input::StackPointer, Input::StackSize];
    let signature = &unit.function.signature;
    let is_flat = signature.objects.iter().all(|object| object.space != Space::Private);
    if is_flat && promoted.len() == reaches.len() && !uses_any(unit, &tells_size) {
        unit.function.signature.stack_bytes = 0;
    }
    true
}
