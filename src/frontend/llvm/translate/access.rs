//! Loads and stores of any type, as runs of like elements.

use super::{Pointer, Translator, container, integer::Piece};
use crate::{
    frontend::llvm::syntax::{POINTER_LEAVES, Shape, TypeId, plain},
    ir::{Access, Op, Type, Value, Values, Width},
    support::diagnostic::Result,
};

/// The most elements that one load or store takes.
const RUN: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UnitKind {
    Bits(Width),
    Pointer(Width),
}

/// What memory is accessed in: a byte, a word, a dword, a qword or a pointer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Unit {
    pub offset: u32,
    pub kind: UnitKind,
}

impl Unit {
    /// `count` of one width, end to end from `start`.
    pub fn row(start: u32, count: u32, width: Width) -> impl Iterator<Item = Self> {
        let offset = move |index| start.wrapping_add(index * width.bytes());
        (0..count).map(move |index| Self { offset: offset(index), kind: UnitKind::Bits(width) })
    }

    pub fn width(self) -> Width {
        let (UnitKind::Bits(width) | UnitKind::Pointer(width)) = self.kind;
        width
    }

    pub fn bytes(self) -> u32 {
        self.width().bytes()
    }

    pub fn leaves(self) -> usize {
        if matches!(self.kind, UnitKind::Pointer(_)) { POINTER_LEAVES } else { 1 }
    }

    pub fn end(self) -> u32 {
        self.offset + self.bytes()
    }
}

/// An integer of an odd width lies in memory as this many units of this width.
fn storage(bits: u32) -> (u32, Width) {
    let bytes = bits.div_ceil(8);
    let unit = 1 << (bytes | 8).trailing_zeros();
    (bytes / unit, container(unit * 8))
}

fn align_at(access: Access, offset: u32) -> Access {
    Access { volatile: access.volatile, ..plain(u32::from(access.align) | offset) }
}

fn runs(units: &[Unit]) -> impl Iterator<Item = &[Unit]> {
    let adjoins =
        |a: &Unit, b: &Unit| a.width() == b.width() && b.offset.wrapping_sub(a.offset) == a.bytes();
    units.chunk_by(adjoins).flat_map(|run| run.chunks(RUN))
}

impl Translator<'_> {
    pub(super) fn units(&self, ty: TypeId) -> Vec<Unit> {
        let mut units = Vec::new();
        for (offset, scalar) in self.types.scalars(ty) {
            match self.types.lane_bits(scalar) {
                0 => units.push(Unit { offset, kind: UnitKind::Pointer(self.pointer_width()) }),
                bits => units.extend(Unit::row(offset, storage(bits).0, storage(bits).1)),
            }
        }
        units
    }

    /// LLVM packs such a vector bit by bit, and OpenCL has none.
    fn refuse_packed(&self, ty: TypeId) -> Result<()> {
        match self.types[ty].shape {
            Shape::Vector(_, lane) if self.is_odd(lane) => {
                Err(self.builder.error("a vector of bits or odd integers cannot be in memory"))
            }
            _ => Ok(()),
        }
    }

    fn is_odd(&self, scalar: TypeId) -> bool {
        !matches!(self.types.lane_bits(scalar), 0 | 8 | 16 | 32 | 64)
    }

    pub fn load(&mut self, pointer: Pointer, ty: TypeId, access: Access) -> Result<Values> {
        self.refuse_packed(ty)?;
        let stored = self.read_units(pointer, &self.units(ty), access)?;
        Ok(self.leaves_from_memory(ty, &stored))
    }

    pub fn store(
        &mut self,
        pointer: Pointer,
        ty: TypeId,
        leaves: &[Value],
        access: Access,
    ) -> Result<()> {
        self.refuse_packed(ty)?;
        let stored = self.leaves_to_memory(ty, leaves);
        self.write_units(pointer, &self.units(ty), &stored, access)
    }

    pub(super) fn leaves_from_memory(&mut self, ty: TypeId, stored: &[Value]) -> Values {
        let (mut leaves, mut stored) = (Values::new(), stored.iter().copied());
        for (_, scalar) in self.types.scalars(ty) {
            if self.is_odd(scalar) {
                let (count, width) = storage(self.types.lane_bits(scalar));
                let units = stored.by_ref().take(count as usize);
                let pieces: Vec<_> =
                    units.map(|value| Piece { value, bits: width.bits() }).collect();
                leaves.extend(self.repack(&pieces, 0, &self.types.leaf_bits(scalar)));
            } else {
                leaves.extend(stored.by_ref().take(self.types[scalar].leaves as usize));
            }
        }
        leaves
    }

    pub(super) fn leaves_to_memory(&mut self, ty: TypeId, mut leaves: &[Value]) -> Values {
        let mut stored = Values::new();
        for (_, scalar) in self.types.scalars(ty) {
            let own;
            (own, leaves) = leaves.split_at(self.types[scalar].leaves as usize);
            if self.is_odd(scalar) {
                let (count, width) = storage(self.types.lane_bits(scalar));
                let pieces = self.pieces(scalar, own);
                stored.extend(self.repack(&pieces, 0, &vec![width.bits(); count as usize]));
            } else {
                stored.extend_from_slice(own);
            }
        }
        stored
    }

    pub(super) fn leaves_of(&mut self, unit: Unit, bits: Value) -> Values {
        match unit.kind {
            UnitKind::Bits(_) => Values::from_slice(&[bits]),
            UnitKind::Pointer(_) => self.decode(bits).leaves(),
        }
    }

    /// The bits of each unit, taken from the front of the leaves.
    pub(super) fn bits_of(&mut self, units: &[Unit], leaves: &mut &[Value]) -> Values {
        let bits = |unit: &Unit| {
            let own;
            (own, *leaves) = leaves.split_at(unit.leaves());
            if let [bits] = own { *bits } else { self.encode(Pointer::of(own)) }
        };
        units.iter().map(bits).collect()
    }

    /// Makes one load, store or atomic. One that leads nowhere is no error, as it may never run.
    pub fn access(
        &mut self,
        op: Op,
        ty: Type,
        at: Pointer,
        data: &[Value],
        results: usize,
    ) -> Values {
        if self.builder.known(at.surface) == Some(self.no_surface.into()) {
            self.warn("no buffer has this fixed address: reads give zero, and writes are dropped");
            return Values::from_elem(self.builder.constant(0, ty.width()), results);
        }
        self.expose(at.surface);
        let mut args = Values::from_slice(&[at.surface, at.offset]);
        args.extend_from_slice(data);
        self.builder.emit(op, ty, &args, results)
    }

    pub(super) fn read_units(
        &mut self,
        pointer: Pointer,
        units: &[Unit],
        access: Access,
    ) -> Result<Values> {
        self.spend(units.len())?;
        let mut leaves = Values::new();
        if let Some(slot) = self.slot_at(pointer.surface) {
            for &unit in units {
                let align = align_at(access, unit.offset).align;
                leaves.extend(self.read_slot(slot, pointer, unit, align.into()));
            }
            return Ok(leaves);
        }
        for run in runs(units) {
            let (Unit { offset, .. }, width) = (run[0], run[0].width());
            let place = self.displace(pointer, offset);
            let loaded = self.known_constants(place, width, run.len()).unwrap_or_else(|| {
                let op = Op::Load(align_at(access, offset));
                self.access(op, width.unsigned(), place, &[], run.len())
            });
            for (&unit, bits) in run.iter().zip(loaded) {
                leaves.extend(self.leaves_of(unit, bits));
            }
        }
        Ok(leaves)
    }

    pub(super) fn write_units(
        &mut self,
        pointer: Pointer,
        units: &[Unit],
        mut leaves: &[Value],
        access: Access,
    ) -> Result<()> {
        self.spend(units.len())?;
        if let Some(slot) = self.slot_at(pointer.surface) {
            for &unit in units {
                self.write_slot(slot, pointer, unit, leaves);
                leaves = &leaves[unit.leaves()..];
            }
            return Ok(());
        }
        for run in runs(units) {
            let place = self.displace(pointer, run[0].offset);
            let stored = self.bits_of(run, &mut leaves);
            let op = Op::Store(align_at(access, run[0].offset));
            self.access(op, run[0].width().unsigned(), place, &stored, 0);
        }
        Ok(())
    }

    /// Loads consecutive elements of one width.
    pub fn load_row(
        &mut self,
        pointer: Pointer,
        count: usize,
        width: Width,
        align: u32,
    ) -> Result<Values> {
        let units: Vec<_> = Unit::row(0, count as u32, width).collect();
        self.read_units(pointer, &units, plain(align))
    }

    pub fn store_row(&mut self, pointer: Pointer, values: &[Value], align: u32) -> Result<()> {
        let width = self.builder.function.width(values[0]).max(Width::Byte);
        let values: Values =
            values.iter().map(|&value| self.builder.resize(value, width)).collect();
        let units: Vec<_> = Unit::row(0, values.len() as u32, width).collect();
        self.write_units(pointer, &units, &values, plain(align))
    }
}
