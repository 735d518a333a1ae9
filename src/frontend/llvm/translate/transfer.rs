//! `memcpy`, `memmove` and `memset`.

use super::{
    Pointer, Translator,
    access::{Unit, UnitKind},
    container,
};
use crate::{
    frontend::llvm::syntax::plain,
    ir::{Comparison, Op, Value, Values, Width},
    support::diagnostic::Result,
};

/// Anything longer is moved by a loop.
const MOST_UNROLLED_UNITS: u32 = 32;

fn widest(multiple: u32) -> Width {
    container(8 << (multiple | 4).trailing_zeros())
}

impl Translator<'_> {
    /// The units of a transfer that needs no loop.
    fn unrolled(&mut self, places: &[Pointer], size: Value, align: u32) -> Option<Vec<Unit>> {
        let size = self.builder.known(size)? as u32;
        if let Some(units) = places.iter().find_map(|&place| self.slot_units(place, size)) {
            return Some(units);
        }
        let width = widest(align);
        let (count, rest) = (size / width.bytes(), size % width.bytes());
        let units = Unit::row(0, count, width).chain(Unit::row(size - rest, rest, Width::Byte));
        (count <= MOST_UNROLLED_UNITS).then(|| units.collect())
    }

    /// The units of one trip of a loop, and the bytes that they span.
    fn stride(&self, size: Value, align: u32) -> (Vec<Unit>, u32) {
        let multiple = self.builder.known(size).map_or(1, |size| size as u32);
        let width = widest(align | multiple);
        let bytes = (1 << (multiple | 16).trailing_zeros()).min(4 * width.bytes());
        (Unit::row(0, bytes / width.bytes(), width).collect(), bytes)
    }

    pub fn copy_memory(
        &mut self,
        to: Pointer,
        from: Pointer,
        size: Value,
        align: u32,
        may_overlap: bool,
    ) -> Result<()> {
        if let Some(units) = self.unrolled(&[to, from], size, align) {
            let leaves = self.read_units(from, &units, plain(align))?;
            return self.write_units(to, &units, &leaves, plain(align));
        }
        let (units, bytes) = self.stride(size, align);
        let [start, step] = [0, bytes].map(|bits| self.builder.dword(bits));
        let repeat = self.builder.open_loop(start, size);
        let mut at = repeat.index;
        if may_overlap {
            let runs_down =
                self.builder.binary(Op::Compare(Comparison::Gt), to.offset, from.offset);
            let last = self.builder.binary(Op::Sub, size, step);
            let mirrored = self.builder.binary(Op::Sub, last, at);
            at = self.builder.select(runs_down, mirrored, at);
        }
        let [to, from] = [to, from].map(|pointer| self.advance(pointer, at, 1));
        let leaves = self.read_units(from, &units, plain(align | bytes))?;
        self.write_units(to, &units, &leaves, plain(align | bytes))?;
        self.builder.close_loop(repeat, step);
        Ok(())
    }

    pub fn fill_memory(&mut self, to: Pointer, byte: Value, size: Value, align: u32) -> Result<()> {
        if let Some(units) = self.unrolled(&[to], size, align) {
            return self.fill_units(to, &units, byte, align);
        }
        let (units, bytes) = self.stride(size, align);
        let [start, step] = [0, bytes].map(|bits| self.builder.dword(bits));
        let repeat = self.builder.open_loop(start, size);
        let to = self.advance(to, repeat.index, 1);
        self.fill_units(to, &units, byte, align | bytes)?;
        self.builder.close_loop(repeat, step);
        Ok(())
    }

    fn fill_units(&mut self, to: Pointer, units: &[Unit], byte: Value, align: u32) -> Result<()> {
        let mut leaves = Values::new();
        for &unit in units {
            let wide = self.builder.resize(byte, unit.width());
            let bits = self.builder.with_constant(Op::Mul, wide, u64::MAX / 0xff);
            match unit.kind {
                UnitKind::Pointer(_) if self.builder.known(bits) == Some(0) => {
                    leaves.extend(self.null().leaves());
                }
                _ => leaves.extend(self.leaves_of(unit, bits)),
            }
        }
        self.write_units(to, units, &leaves, plain(align))
    }
}
