//! `convert_…`, `vload…` and `vstore…`, whose names hold their types and their rounding.

use super::{Call, Outcome};
use crate::{
    frontend::opencl::{
        library::{self, Lanes},
        memory::Pointer,
    },
    ir::{Op, Rounding, Type, Value, Values, Width},
    support::diagnostic::Result,
};

/// Splits off a suffix such as `_rte`.
fn split_rounding(name: &str) -> (&str, Option<Rounding>) {
    match name.rsplit_once('_') {
        Some((rest, "rte")) => (rest, Some(Rounding::Even)),
        Some((rest, "rtz")) => (rest, Some(Rounding::Zero)),
        Some((rest, "rtp")) => (rest, Some(Rounding::Up)),
        Some((rest, "rtn")) => (rest, Some(Rounding::Down)),
        _ => (name, None),
    }
}

impl Call<'_, '_> {
    pub(super) fn conversion(&mut self) -> Outcome {
        let (name, rounding) = split_rounding(self.name);
        let stem = name.trim_end_matches("_sat").trim_end_matches(|end: char| end.is_ascii_digit());
        Ok(Some(match stem.split_once('_').unwrap_or((stem, "")) {
            ("convert", target) => {
                let (signed, saturate) = match target.trim_start_matches('u') {
                    "char" | "short" | "int" | "long" | "half" | "float" | "double" => {
                        (!target.starts_with('u'), name.ends_with("_sat"))
                    }
                    _ => return Ok(None),
                };
                let to = self.result_type(signed)?;
                let source = self.number(0)?;
                self.convert_lanes(source, to, rounding, saturate)?
            }
            (verb @ ("vload" | "vloada"), kind @ ("" | "half")) => {
                let to = self.result_type(false)?;
                let stored = if kind == "half" { Type::F16 } else { to };
                let count = self.result_lanes();
                let (pointer, align) =
                    self.row_address(0, count, stored.width(), verb == "vloada")?;
                let values =
                    self.memory.load_row(self.b, pointer, (count, stored.width()), align)?;
                self.convert_lanes(Lanes { ty: stored, values }, to, None, false)?
            }
            (verb @ ("vstore" | "vstorea"), kind @ ("" | "half")) => {
                let source = self.number(0)?;
                let stored = if kind == "half" { Type::F16 } else { source.ty };
                let values = self.convert_lanes(source, stored, rounding, false)?;
                let (pointer, align) =
                    self.row_address(1, values.len(), stored.width(), verb == "vstorea")?;
                self.memory.store_row(self.b, pointer, &values, align)?;
                Values::new()
            }
            _ => return Ok(None),
        }))
    }

    /// From an index and a pointer, which are the arguments from `first` on. Also gives the alignment.
    fn row_address(
        &mut self,
        first: usize,
        count: usize,
        width: Width,
        is_aligned: bool,
    ) -> Result<(Pointer, u32)> {
        let (index, base) = (self.dword(first)?, self.pointer(first + 1)?);
        let stride =
            width.bytes() * if is_aligned { count.next_power_of_two() } else { count } as u32;
        Ok((base.advance(self.b, index, stride), if is_aligned { stride } else { width.bytes() }))
    }

    fn convert_lanes(
        &mut self,
        source: Lanes,
        to: Type,
        rounding: Option<Rounding>,
        saturate: bool,
    ) -> Result<Values> {
        let from = source.ty;
        let convert = |&(mut value): &Value| {
            if saturate && from.is_integer() && to.is_integer() {
                return self.b.op(Op::Convert { from, saturate }, to, &[value]);
            }
            if let Some(rounding) = rounding.filter(|_| from.is_float() && to.is_integer()) {
                value = self.b.op(Op::Round(rounding), from, &[value]);
            }
            self.b.convert(value, from, to)
        };
        let nearest = Lanes { ty: to, values: source.values.iter().map(convert).collect() };
        let is_exact = from == to || !to.is_float() || from.width() < to.width();
        let correction = match rounding.filter(|_| !is_exact) {
            Some(Rounding::Down) => "rounded_down",
            Some(Rounding::Up) => "rounded_up",
            Some(Rounding::Zero) => "rounded_to_zero",
            Some(Rounding::Even) | None => return Ok(nearest.values),
        };
        Ok(library::call(self.b, correction, &[source, nearest])?.swap_remove(0).values)
    }
}
