//! Scalar replacement of aggregates (SROA) and promotion to registers (mem2reg), done while the
//! code is translated. A private variable has no memory while each access to it is at a known place.
//!
//! ```text
//! s = alloca {i32, float}
//! store x, s.1              =>     y is x
//! y = load s.1
//! ```

use super::{
    Pointer, Unit,
    provenance::{Merge, Provenance},
    speculation::Guess,
};
use crate::{
    frontend::opencl::{
        builder::Builder,
        types::{TypeId, container},
    },
    ir::{Function, Input, Op, Value, Values, Variable, Variables, Width},
    support::diagnostic::Result,
};

/// The steps that a new cell counts for, which bounds their memory.
const STEPS_PER_CELL: u64 = 4;

#[derive(Default)]
pub struct Slots {
    slots: Vec<Slot>,
    variables: Variables,
}

/// A variable that has no memory.
struct Slot {
    guess: Guess,
    ty: TypeId,
    /// The number of the structure argument that it is, if it is one.
    argument: Option<u16>,
    /// These are in the order of their offsets.
    cells: Vec<Cell>,
}

/// The bytes that one access has named. Any other access to them must name just the same.
#[derive(Clone, Copy)]
struct Cell {
    unit: Unit,
    /// The variable of the first leaf. Those of the others follow it.
    first: Variable,
    /// Only a pointer has one.
    merge: Option<Merge>,
}

impl Slots {
    pub(super) fn add(
        &mut self,
        b: &mut Builder,
        provenance: &mut Provenance,
        guess: Guess,
        ty: TypeId,
        argument: Option<u16>,
    ) -> Pointer {
        self.slots.push(Slot { guess, ty, argument, cells: Vec::new() });
        b.declared += 1;
        provenance.add_slot(b, guess)
    }

    /// Joins each variable's values where paths meet, once all the code is there.
    pub fn finish(self, b: &mut Builder) -> Result<()> {
        self.variables.finish_limited(&mut b.function, &mut 0, b.span)
    }

    /// The units that a range of a slot is best moved in: its cells, or else its fields.
    pub(super) fn units(
        &self,
        b: &mut Builder,
        provenance: &Provenance,
        pointer: Pointer,
        size: u32,
    ) -> Option<Vec<Unit>> {
        let slot = &self.slots[provenance.slot_at(b, pointer.tag)?];
        let start = b.known(pointer.offset)? as u32;
        if slot.argument.is_some() || start.checked_add(size)? > b.types[slot.ty].size {
            return None;
        }
        let cells: Vec<Unit> = slot.cells.iter().map(|cell| cell.unit).collect();
        let fields = super::units(b, slot.ty).ok()?;
        b.steps += cells.len() as u64;
        let (mut units, mut at, mut ahead) = (Vec::new(), start, [&cells[..], &fields[..]]);
        while at < start + size {
            let (mut found, mut end) = (None, start + size);
            for known in &mut ahead {
                while let [unit, rest @ ..] = known {
                    if unit.offset > at {
                        end = end.min(unit.offset);
                        break;
                    }
                    if unit.offset == at && unit.end() <= start + size {
                        found.get_or_insert(*unit);
                    }
                    *known = rest;
                }
            }
            let width = container(8 << (at | 4).trailing_zeros().min((end - at).ilog2()));
            let unit = found.unwrap_or(Unit { offset: at, width, is_pointer: false });
            units.push(Unit { offset: at - start, ..unit });
            at = unit.end();
        }
        Some(units)
    }

    /// Where the access does not suit the slot, gives up on promoting it, and gives nothing.
    fn cell(
        &mut self,
        b: &mut Builder,
        provenance: &mut Provenance,
        pointer: Pointer,
        unit: Unit,
    ) -> Option<Cell> {
        let slot = &mut self.slots[provenance.slot_at(b, pointer.tag)?];
        let start = b.known(pointer.offset).map(|start| start + u64::from(unit.offset));
        let size = u64::from(b.types[slot.ty].size);
        let start = start.filter(|start| start + u64::from(unit.width.bytes()) <= size);
        if let (Some(start), Guess::StaysInRegisters(site)) = (start, slot.guess) {
            let unit = Unit { offset: start as u32, ..unit };
            let position = slot.cells.partition_point(|cell| cell.unit.end() <= unit.offset);
            match slot.cells.get(position).filter(|cell| cell.unit.offset < unit.end()) {
                Some(&cell) if cell.unit == unit => return Some(cell),
                Some(_) => {}
                None => {
                    let merge = unit.is_pointer.then(|| provenance.add_merge(site, unit.offset));
                    let cell = Cell { unit, first: declare(b, &mut self.variables, unit), merge };
                    slot.cells.insert(position, cell);
                    return Some(cell);
                }
            }
        }
        provenance.escape(b, pointer.tag);
        None
    }

    pub(super) fn read(
        &mut self,
        b: &mut Builder,
        provenance: &mut Provenance,
        pointer: Pointer,
        unit: Unit,
        align: u32,
    ) -> Values {
        let slot = provenance.slot_at(b, pointer.tag).map(|slot| &self.slots[slot]);
        if let Some(&Slot { argument: Some(index), ty, .. }) = slot {
            let offset = pointer.displace(b, unit.offset).offset;
            let bits = read_argument(b, (index, b.types[ty].size), offset, unit.width, align);
            return unit.decode(b, bits);
        }
        let Some(cell) = self.cell(b, provenance, pointer, unit) else { return zero(b, unit) };
        let get = |leaf| self.variables.get(&mut b.function, b.block, cell.first + leaf);
        let mut leaves: Values = (0..unit.leaves()).map(get).collect();
        if let Some(merge) = cell.merge {
            provenance.refine(b, merge, &mut leaves);
        }
        leaves
    }

    pub(super) fn write(
        &mut self,
        b: &mut Builder,
        provenance: &mut Provenance,
        pointer: Pointer,
        unit: Unit,
        leaves: &[Value],
    ) {
        let Some(cell) = self.cell(b, provenance, pointer, unit) else { return };
        for (leaf, &value) in leaves.iter().enumerate() {
            self.variables.set(b.block, cell.first + leaf, value);
        }
        if let Some(merge) = cell.merge {
            provenance.offer(b, merge, Pointer::generic(leaves));
        }
    }
}

fn zero(b: &mut Builder, unit: Unit) -> Values {
    let bits = b.constant(0, unit.width);
    unit.decode(b, bits)
}

/// A cell starts as zero, since programs copy structures that they have only partly set.
fn declare(b: &mut Builder, variables: &mut Variables, unit: Unit) -> Variable {
    b.steps += STEPS_PER_CELL;
    b.declared += 1;
    let mut first = None;
    for value in zero(b, unit) {
        let variable = variables.declare(b.function.width(value));
        variables.set(Function::ENTRY, variable, value);
        first.get_or_insert(variable);
    }
    first.expect("a unit has a leaf")
}

/// Reads from an argument of `size` bytes, at an offset that is a multiple of `align`.
pub fn read_argument(
    b: &mut Builder,
    (index, size): (u16, u32),
    offset: Value,
    width: Width,
    align: u32,
) -> Value {
    let (known, bytes) = (b.known(offset), width.bytes());
    if known.map_or(align < bytes, |offset| offset % u64::from(bytes) != 0) {
        let byte = |at: u32| {
            let offset = b.with_constant(Op::Add, offset, at.into());
            read_argument(b, (index, size), offset, Width::Byte, 1)
        };
        let parts: Values = (0..bytes).map(byte).collect();
        return b.op(Op::Concat, width.unsigned(), &parts);
    }
    match known {
        Some(offset) if offset + u64::from(bytes) > size.into() => b.constant(0, width),
        Some(offset) => b.function.input(Input::Argument { index, offset: offset as u16 }, width),
        None => b.emit(Op::ReadArgument(index), width.unsigned(), &[offset], 1)[0],
    }
}
