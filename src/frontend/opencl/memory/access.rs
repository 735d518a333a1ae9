//! Loads and stores of any type, as runs of like elements.

use super::{Memory, Pointer};
use crate::{
    frontend::opencl::{
        builder::Builder,
        integer::{self, Piece},
        module::aligned,
        types::{POINTER_LEAVES, Shape, TypeId, Types, container},
    },
    ir::{Access, Op, Space, Value, Values, Width},
    support::diagnostic::Result,
};

/// The most elements that one load or store takes.
const MAX_ELEMENTS: usize = 16;

/// What memory is accessed in: a byte, a word, a dword, a qword or a pointer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Unit {
    pub offset: u32,
    pub width: Width,
    pub is_pointer: bool,
}

impl Unit {
    /// `count` of one width, end to end from `start`.
    pub fn row(start: u32, count: u32, width: Width) -> impl Iterator<Item = Self> {
        let offset = move |index| start.wrapping_add(index * width.bytes());
        (0..count).map(move |index| Self { offset: offset(index), width, is_pointer: false })
    }

    pub fn leaves(self) -> usize {
        if self.is_pointer { POINTER_LEAVES } else { 1 }
    }

    pub fn end(self) -> u32 {
        self.offset + self.width.bytes()
    }

    /// The leaves that its bits stand for.
    pub fn decode(self, b: &mut Builder, bits: Value) -> Values {
        if self.is_pointer {
            Pointer::from_address(b, bits).leaves()
        } else {
            Values::from_slice(&[bits])
        }
    }
}

/// An integer of an odd width lies in memory as this many units of this width.
fn storage(bits: u32) -> (u32, Width) {
    let bytes = bits.div_ceil(8);
    let unit = 1 << (bytes | 8).trailing_zeros();
    (bytes / unit, container(unit * 8))
}

fn is_odd(types: &Types, scalar: TypeId) -> bool {
    !matches!(types.lane_bits(scalar), 0 | 8 | 16 | 32 | 64)
}

pub fn align_at(access: Access, offset: u32) -> Access {
    Access { volatile: access.volatile, ..aligned(u32::from(access.align) | offset) }
}

fn runs(units: &[Unit]) -> impl Iterator<Item = &[Unit]> {
    let adjoins = |a: &Unit, b: &Unit| {
        a.width == b.width && b.offset.wrapping_sub(a.offset) == a.width.bytes()
    };
    units.chunk_by(adjoins).flat_map(|run| run.chunks(MAX_ELEMENTS))
}

pub fn units(b: &mut Builder, ty: TypeId) -> Result<Vec<Unit>> {
    let types = b.types;
    b.spend(types[ty].steps())?;
    // LLVM packs such a vector bit by bit, and OpenCL has none.
    if types[ty].has_packed_lanes {
        return Err(b.error("a vector of bits or odd integers cannot be in memory"));
    }
    let mut units = Vec::new();
    for (offset, scalar) in types.scalars(ty) {
        if let Shape::Pointer(_) = types[scalar].shape {
            units.push(Unit { offset, width: types.pointer_width, is_pointer: true });
        } else {
            let (count, width) = storage(types.lane_bits(scalar));
            units.extend(Unit::row(offset, count, width));
        }
    }
    Ok(units)
}

/// A value's leaves, from those of its units.
pub fn from_stored(b: &mut Builder, ty: TypeId, stored: &[Value]) -> Values {
    let (types, mut leaves, mut stored) = (b.types, Values::new(), stored.iter().copied());
    for (_, scalar) in types.scalars(ty) {
        if is_odd(types, scalar) {
            let (count, width) = storage(types.lane_bits(scalar));
            let units = stored.by_ref().take(count as usize);
            let pieces: Vec<_> = units.map(|value| Piece { value, bits: width.bits() }).collect();
            leaves.extend(integer::repack(b, &pieces, 0, &types.leaf_bits(scalar)));
        } else {
            leaves.extend(stored.by_ref().take(types[scalar].leaves as usize));
        }
    }
    leaves
}

/// The leaves of a value's units, from its own.
pub fn to_stored(b: &mut Builder, ty: TypeId, mut leaves: &[Value]) -> Values {
    let (types, mut stored) = (b.types, Values::new());
    for (_, scalar) in types.scalars(ty) {
        let own;
        (own, leaves) = leaves.split_at(types[scalar].leaves as usize);
        if is_odd(types, scalar) {
            let (count, width) = storage(types.lane_bits(scalar));
            let pieces = integer::pieces_of(b, scalar, own);
            stored.extend(integer::repack(b, &pieces, 0, &vec![width.bits(); count as usize]));
        } else {
            stored.extend_from_slice(own);
        }
    }
    stored
}

/// What a load would give, if it is from a known place in a constant.
fn fold_load(b: &mut Builder, at: Pointer, width: Width, count: usize) -> Option<Values> {
    b.function.as_space(at.tag).filter(|&space| space == Space::Constant)?;
    let start = b.known(at.offset)? as u32;
    let constants = &b.function.signature.constants;
    let constant = &constants[constants.partition_point(|it| it.offset <= start).checked_sub(1)?];
    let bytes = width.bytes() as usize;
    let data = constant.data.get((start - constant.offset) as usize..)?.get(..count * bytes)?;
    let number = |bytes: &[u8]| bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
    let numbers: Vec<u64> = data.chunks(bytes).map(number).collect();
    Some(numbers.iter().map(|&bits| b.constant(bits, width)).collect())
}

impl Memory {
    pub fn load(
        &mut self,
        b: &mut Builder,
        pointer: Pointer,
        ty: TypeId,
        access: Access,
    ) -> Result<Values> {
        let units = units(b, ty)?;
        let stored = self.read_units(b, pointer, &units, access)?;
        Ok(from_stored(b, ty, &stored))
    }

    pub fn store(
        &mut self,
        b: &mut Builder,
        pointer: Pointer,
        (ty, leaves): (TypeId, &[Value]),
        access: Access,
    ) -> Result<()> {
        let (units, stored) = (units(b, ty)?, to_stored(b, ty, leaves));
        self.write_units(b, pointer, &units, &stored, access)
    }

    /// Loads consecutive elements of one width.
    pub fn load_row(
        &mut self,
        b: &mut Builder,
        pointer: Pointer,
        (count, width): (usize, Width),
        align: u32,
    ) -> Result<Values> {
        let units: Vec<_> = Unit::row(0, count as u32, width).collect();
        self.read_units(b, pointer, &units, aligned(align))
    }

    pub fn store_row(
        &mut self,
        b: &mut Builder,
        pointer: Pointer,
        values: &[Value],
        align: u32,
    ) -> Result<()> {
        let width = b.function.width(values[0]).max(Width::Byte);
        let values: Values = values.iter().map(|&value| b.resize(value, width)).collect();
        let units: Vec<_> = Unit::row(0, values.len() as u32, width).collect();
        self.write_units(b, pointer, &units, &values, aligned(align))
    }

    /// The bits of each unit, taken from the front of the leaves.
    pub fn encode(&mut self, b: &mut Builder, units: &[Unit], leaves: &mut &[Value]) -> Values {
        let bits = |unit: &Unit| {
            let own;
            (own, *leaves) = leaves.split_at(unit.leaves());
            if let [bits] = own { *bits } else { self.provenance.address(b, Pointer::generic(own)) }
        };
        units.iter().map(bits).collect()
    }

    pub(super) fn read_units(
        &mut self,
        b: &mut Builder,
        pointer: Pointer,
        units: &[Unit],
        access: Access,
    ) -> Result<Values> {
        b.spend(units.len())?;
        let mut leaves = Values::new();
        if self.provenance.slot_at(b, pointer.tag).is_some() {
            for &unit in units {
                let align = align_at(access, unit.offset).align.into();
                leaves.extend(self.slots.read(b, &mut self.provenance, pointer, unit, align));
            }
            return Ok(leaves);
        }
        for run in runs(units) {
            let Unit { offset, width, .. } = run[0];
            let at = pointer.displace(b, offset);
            let loaded = fold_load(b, at, width, run.len()).unwrap_or_else(|| {
                let load = (Op::Load(align_at(access, offset)), width.unsigned());
                self.access(b, load, at, &[], run.len())
            });
            for (&unit, bits) in run.iter().zip(loaded) {
                leaves.extend(unit.decode(b, bits));
            }
        }
        Ok(leaves)
    }

    pub(super) fn write_units(
        &mut self,
        b: &mut Builder,
        pointer: Pointer,
        units: &[Unit],
        mut leaves: &[Value],
        access: Access,
    ) -> Result<()> {
        b.spend(units.len())?;
        if self.provenance.slot_at(b, pointer.tag).is_some() {
            for &unit in units {
                self.slots.write(b, &mut self.provenance, pointer, unit, &leaves[..unit.leaves()]);
                leaves = &leaves[unit.leaves()..];
            }
            return Ok(());
        }
        for run in runs(units) {
            let Unit { offset, width, .. } = run[0];
            let (at, stored) = (pointer.displace(b, offset), self.encode(b, run, &mut leaves));
            self.access(b, (Op::Store(align_at(access, offset)), width.unsigned()), at, &stored, 0);
        }
        Ok(())
    }
}
