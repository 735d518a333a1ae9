//! `memcpy`, `memmove` and `memset`.

use super::{Memory, Pointer, Unit, access::align_at};
use crate::{
    frontend::opencl::{builder::Builder, types::container},
    ir::{Access, Comparison, Op, Value, Values, Width},
    support::diagnostic::Result,
};

/// Anything longer is moved by a loop.
const MAX_UNROLLED_UNITS: u32 = 32;

fn widest(multiple: u32) -> Width {
    container(8 << (multiple | 4).trailing_zeros())
}

/// The units of one trip of a loop, and the bytes that they span.
fn stride(b: &Builder, size: Value, access: Access) -> (Vec<Unit>, u32) {
    let multiple = b.known(size).map_or(1, |size| size as u32);
    let width = widest(u32::from(access.align) | multiple);
    let bytes = (1 << (multiple | 16).trailing_zeros()).min(4 * width.bytes());
    (Unit::row(0, bytes / width.bytes(), width).collect(), bytes)
}

impl Memory {
    /// The units of a transfer that needs no loop.
    fn unrolled(
        &self,
        b: &mut Builder,
        ends: &[Pointer],
        size: Value,
        access: Access,
    ) -> Option<Vec<Unit>> {
        let size = b.known(size)? as u32;
        let mut ends = ends.iter();
        ends.find_map(|&end| self.slots.units(b, &self.provenance, end, size)).or_else(|| {
            let width = widest(access.align.into());
            let (count, rest) = (size / width.bytes(), size % width.bytes());
            let units = Unit::row(0, count, width).chain(Unit::row(size - rest, rest, Width::Byte));
            (count <= MAX_UNROLLED_UNITS).then(|| units.collect())
        })
    }

    pub fn copy(
        &mut self,
        b: &mut Builder,
        [to, from]: [Pointer; 2],
        size: Value,
        access: Access,
        may_overlap: bool,
    ) -> Result<()> {
        if let Some(units) = self.unrolled(b, &[to, from], size, access) {
            let leaves = self.read_units(b, from, &units, access)?;
            return self.write_units(b, to, &units, &leaves, access);
        }
        let (units, bytes) = stride(b, size, access);
        let [start, step] = [0, bytes].map(|bits| b.dword(bits));
        let repeat = b.open_loop(start, size);
        let mut at = repeat.index;
        if may_overlap {
            let runs_down = self.provenance.compare(b, (Comparison::Gt, false), [to, from]);
            let last = b.binary(Op::Sub, size, step);
            let mirrored = b.binary(Op::Sub, last, at);
            at = b.select(runs_down, mirrored, at);
        }
        let [to, from] = [to, from].map(|pointer| pointer.advance(b, at, 1));
        let leaves = self.read_units(b, from, &units, align_at(access, bytes))?;
        self.write_units(b, to, &units, &leaves, align_at(access, bytes))?;
        b.close_loop(repeat, step);
        Ok(())
    }

    pub fn fill(
        &mut self,
        b: &mut Builder,
        to: Pointer,
        [byte, size]: [Value; 2],
        access: Access,
    ) -> Result<()> {
        if let Some(units) = self.unrolled(b, &[to], size, access) {
            return self.fill_units(b, to, &units, byte, access);
        }
        let (units, bytes) = stride(b, size, access);
        let [start, step] = [0, bytes].map(|bits| b.dword(bits));
        let repeat = b.open_loop(start, size);
        let to = to.advance(b, repeat.index, 1);
        self.fill_units(b, to, &units, byte, align_at(access, bytes))?;
        b.close_loop(repeat, step);
        Ok(())
    }

    fn fill_units(
        &mut self,
        b: &mut Builder,
        to: Pointer,
        units: &[Unit],
        byte: Value,
        access: Access,
    ) -> Result<()> {
        let mut leaves = Values::new();
        for &unit in units {
            let wide = b.resize(byte, unit.width);
            let bits = b.with_constant(Op::Mul, wide, u64::MAX / 0xff);
            leaves.extend(unit.decode(b, bits));
        }
        self.write_units(b, to, units, &leaves, access)
    }
}
