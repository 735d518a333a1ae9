//! Private variables: in registers while every access is at a known place, else on the stack.

use super::{
    Assumption, Pointer, STEPS_TO_KEEP, Subject, Translator,
    access::{Unit, UnitKind},
};
use crate::{
    frontend::llvm::syntax::{LocalIndex, Parameter, TypeId},
    hardware::abi::surface,
    ir::{Function, Input, Value, Values, Variable},
    support::{diagnostic::Result, limits::Limit},
};

/// A pointer to a slot has a surface from here on, which no instruction ever takes. The number keeps
/// its tag far from those of the integers that pointers are compared with.
const FIRST_SLOT: u32 = 0x5107_0000;
const MOST_SLOT_BYTES: u32 = 512;

/// A variable that has no memory.
pub struct Slot {
    assumption: Assumption,
    ty: TypeId,
    /// The number of the structure argument that it is, if it is one.
    argument: Option<u16>,
    /// In the order of their offsets.
    cells: Vec<Cell>,
}

/// The bytes that one access has named. Any other access to them must name just the same.
#[derive(Clone, Copy)]
struct Cell {
    unit: Unit,
    /// The variable of the first leaf. Those of the others follow it.
    first: Variable,
    /// A pointer's.
    merge: Option<usize>,
}

impl Translator<'_> {
    pub(super) fn allocate(
        &mut self,
        local: LocalIndex,
        ty: TypeId,
        align: u32,
    ) -> Result<Pointer> {
        let frame = self.frame().number;
        let assumption = Assumption { frame, local, about: Subject::StaysInRegisters };
        let size = self.types[ty].size;
        if size <= MOST_SLOT_BYTES && self.doubts.allow(assumption) {
            return Ok(self.add_slot(assumption, ty, None));
        }
        let start = u64::from(self.stack_top).next_multiple_of(align.max(4).into());
        let end = start + u64::from(size);
        Limit::Stack.check(end.max(align.into()), self.builder.span)?;
        (self.stack_top, self.stack_align) = (end as u32, self.stack_align.max(align));
        let stack_bytes = &mut self.builder.function.signature.stack_bytes;
        *stack_bytes = self.stack_top.max(*stack_bytes);
        let offset = self.builder.input(Input::StackPointer);
        let stack = self.pointer_into(surface::STACK.into(), offset);
        Ok(self.displace(stack, start as u32))
    }

    fn add_slot(&mut self, assumption: Assumption, ty: TypeId, argument: Option<u16>) -> Pointer {
        let (surface, offset) = (FIRST_SLOT + self.slots.len() as u32, self.builder.dword(0));
        self.slots.push(Slot { assumption, ty, argument, cells: Vec::new() });
        self.pointer_into(surface, offset)
    }

    /// A structure argument is read where the launch put it, unless the kernel changes it.
    pub(super) fn structure_argument(
        &mut self,
        index: u16,
        parameter: &Parameter,
        ty: TypeId,
    ) -> Result<Pointer> {
        let frame = self.frame().number;
        let assumption = Assumption { frame, local: parameter.local, about: Subject::IsOnlyRead };
        let original = self.add_slot(assumption, ty, Some(index));
        if self.doubts.allow(assumption) {
            return Ok(original);
        }
        self.private_copy(parameter, ty, original)
    }

    pub(super) fn private_copy(
        &mut self,
        parameter: &Parameter,
        ty: TypeId,
        original: Pointer,
    ) -> Result<Pointer> {
        let align = parameter.align.unwrap_or(self.types[ty].align);
        let copy = self.allocate(parameter.local, ty, align)?;
        let size = self.builder.dword(self.types[ty].size);
        self.copy_memory(copy, original, size, align, false)?;
        Ok(copy)
    }

    pub(super) fn slot_at(&self, surface: Value) -> Option<usize> {
        let index = self.builder.known(surface)?.checked_sub(FIRST_SLOT.into())? as usize;
        (index < self.slots.len()).then_some(index)
    }

    /// Notes that a surface is needed at run time, which a slot does not have.
    pub fn expose(&mut self, surface: Value) {
        if let Some(slot) = self.slot_at(surface) {
            self.doubts.add(self.slots[slot].assumption, true);
        }
    }

    /// The units that a range of a slot is best moved in: its cells, or else its fields.
    pub(super) fn slot_units(&mut self, pointer: Pointer, size: u32) -> Option<Vec<Unit>> {
        let slot = &self.slots[self.slot_at(pointer.surface)?];
        let start = self.builder.known(pointer.offset)? as u32;
        if slot.argument.is_some() || start.checked_add(size)? > self.types[slot.ty].size {
            return None;
        }
        let cells: Vec<Unit> = slot.cells.iter().map(|cell| cell.unit).collect();
        let fields = self.units(slot.ty);
        self.shared.work += cells.len().max(fields.len()) as u64;
        let (mut units, mut at, mut ahead) = (Vec::new(), start, [&cells[..], &fields[..]]);
        while at < start + size {
            let (mut kind, mut end) = (None, start + size);
            for known in &mut ahead {
                while let [unit, rest @ ..] = known {
                    if unit.offset > at {
                        end = end.min(unit.offset);
                        break;
                    }
                    if unit.offset == at && at + unit.bytes() <= start + size {
                        kind.get_or_insert(unit.kind);
                    }
                    *known = rest;
                }
            }
            let padding = super::container(8 << (at | 4).trailing_zeros().min((end - at).ilog2()));
            units.push(Unit { offset: at - start, kind: kind.unwrap_or(UnitKind::Bits(padding)) });
            at += units[units.len() - 1].bytes();
        }
        Some(units)
    }

    /// Where the access does not suit the slot, gives up on that and gives nothing.
    fn cell(&mut self, index: usize, pointer: Pointer, unit: Unit) -> Option<Cell> {
        let slot = &self.slots[index];
        let start = self.builder.known(pointer.offset).map(|start| start + u64::from(unit.offset));
        let size = u64::from(self.types[slot.ty].size);
        let start = start.filter(|start| start + u64::from(unit.bytes()) <= size);
        if let (Some(start), None) = (start, slot.argument) {
            let unit = Unit { offset: start as u32, ..unit };
            let place = slot.cells.partition_point(|cell| cell.unit.end() <= unit.offset);
            match slot.cells.get(place).filter(|cell| cell.unit.offset < unit.end()) {
                Some(&cell) if cell.unit == unit => return Some(cell),
                Some(_) => {}
                None => return Some(self.add_cell(index, place, unit)),
            }
        }
        self.expose(pointer.surface);
        None
    }

    /// A cell starts as zero, since programs copy structures that they have only partly set.
    fn add_cell(&mut self, slot: usize, place: usize, unit: Unit) -> Cell {
        let Assumption { frame, local, .. } = self.slots[slot].assumption;
        let (mut first, initial) = (None, self.zero_of(unit.kind));
        for &value in &initial {
            let variable = self.variables.declare(self.builder.function.width(value));
            self.variables.set(Function::ENTRY, variable, value);
            first.get_or_insert(variable);
        }
        let merge = (initial.len() > 1).then(|| self.new_merge(frame, local, unit.offset));
        let cell = Cell { unit, first: first.expect("a unit has a leaf"), merge };
        self.slots[slot].cells.insert(place, cell);
        self.shared.work += STEPS_TO_KEEP as u64;
        self.variable_count += 1;
        cell
    }

    fn zero_of(&mut self, kind: UnitKind) -> Values {
        match kind {
            UnitKind::Bits(width) => Values::from_slice(&[self.builder.constant(0, width)]),
            UnitKind::Pointer(_) => self.null().leaves(),
        }
    }

    pub(super) fn read_slot(
        &mut self,
        slot: usize,
        pointer: Pointer,
        unit: Unit,
        align: u32,
    ) -> Values {
        if let Some(argument) = self.slots[slot].argument {
            let offset = self.displace(pointer, unit.offset).offset;
            let size = self.types[self.slots[slot].ty].size;
            let bits = self.read_argument(argument, size, offset, unit.width(), align);
            return self.leaves_of(unit, bits);
        }
        let Some(cell) = self.cell(slot, pointer, unit) else { return self.zero_of(unit.kind) };
        let (function, block) = (&mut self.builder.function, self.builder.block);
        let mut leaves = Values::new();
        for leaf in 0..unit.leaves() {
            leaves.push(self.variables.get(function, block, cell.first + leaf));
        }
        match cell.merge {
            Some(merge) => self.merged(merge, Pointer::of(&leaves)).leaves(),
            None => leaves,
        }
    }

    pub(super) fn write_slot(
        &mut self,
        slot: usize,
        pointer: Pointer,
        unit: Unit,
        leaves: &[Value],
    ) {
        let Some(cell) = self.cell(slot, pointer, unit) else { return };
        for (leaf, &value) in leaves[..unit.leaves()].iter().enumerate() {
            self.variables.set(self.builder.block, cell.first + leaf, value);
        }
        if let Some(merge) = cell.merge {
            self.offer(merge, Pointer::of(leaves));
        }
    }
}
