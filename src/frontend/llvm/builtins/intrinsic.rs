//! LLVM's intrinsics.

use super::{Call, Outcome};
use crate::{
    frontend::llvm::{
        library::Lanes,
        syntax::{Operand, Shape},
        translate::Translator,
    },
    ir::{Op, Terminator, Type, Values, Width},
    support::diagnostic::Result,
};

impl Translator<'_> {
    pub(super) fn intrinsic(&mut self, call: &Call<'_>, align: u32) -> Outcome {
        let family = call.name.split('.').nth(1).unwrap_or_default();
        match family {
            "dbg" | "lifetime" | "assume" | "invariant" | "donothing" | "sideeffect"
            | "prefetch" | "var" | "fake" => {}
            "experimental" if call.name.contains("noalias.scope") => {}
            "expect" | "launder" | "strip" | "ssa" | "annotation" | "ptr" | "arithmetic" => {
                return self.value(self.operand(call, 0)?).map(Some);
            }
            "is" if call.name.starts_with("llvm.is.constant") => {}
            "trap" | "ubsantrap" => {
                self.builder.close(Terminator::Return);
                self.builder.block = self.builder.function.add_block();
            }
            "memcpy" | "memmove" => {
                let (to, from) = (self.pointer_operand(call, 0)?, self.pointer_operand(call, 1)?);
                let size = self.dword_operand(call, 2)?;
                self.copy_memory(to, from, size, align, family == "memmove")?;
            }
            "memset" => {
                let (to, size) = (self.pointer_operand(call, 0)?, self.dword_operand(call, 2)?);
                let byte = self.number_operand(call, 1)?.lane(0);
                let byte = self.builder.resize(byte, Width::Byte);
                self.fill_memory(to, byte, size, align)?;
            }
            "ptrmask" => {
                let (mut pointer, mask) =
                    (self.pointer_operand(call, 0)?, self.dword_operand(call, 1)?);
                pointer.offset = self.builder.binary(Op::And, pointer.offset, mask);
                return Ok(Some(pointer.leaves()));
            }
            "vector" => return self.reduction(call),
            _ => return self.computed_intrinsic(call),
        }
        Ok(Some(self.zero(call.ty)))
    }

    fn reduction(&mut self, call: &Call<'_>) -> Outcome {
        // These take lanes of any width, as the closed form of a sum over a loop needs.
        let op = match call.name.split('.').nth(3) {
            Some("add") => Op::Add,
            Some("mul") => Op::Mul,
            Some("and") => Op::And,
            Some("or") => Op::Or,
            Some("xor") => Op::Xor,
            _ => return self.computed_intrinsic(call),
        };
        let vector = self.operand(call, 0)?;
        let lane = self.types.lanes(vector.ty).1;
        if lane != call.ty || !matches!(self.types[lane].shape, Shape::Integer(_)) {
            return Err(self.mismatch(call));
        }
        let leaves = self.value(vector)?;
        let (first, rest) = leaves.split_at(self.types[lane].leaves as usize);
        let mut total = Values::from_slice(first);
        for limbs in rest.chunks(first.len()) {
            total = self.integer_operation(op, false, lane, [&total, limbs])?;
        }
        Ok(Some(total))
    }

    pub(super) fn computed_intrinsic(&mut self, call: &Call<'_>) -> Outcome {
        // The name ends in its types.
        let ends = call.name.rmatch_indices('.').map(|(end, _)| &call.name[..end]).take(3);
        let Some(name) = { ends }.find(|name| self.shared.library.has_builtin(name)) else {
            return Ok(None);
        };
        let stem = name.trim_start_matches("llvm.").trim_start_matches("vector.reduce.");
        let signed = matches!(stem, "abs" | "smin" | "smax" | "scmp" | "ldexp" | "powi")
            || ["sadd.", "ssub.", "smul."].iter().any(|start| stem.starts_with(start));
        let first = self.operand(call, 0)?.ty;
        let own_bits = self.types.lane_bits(first);
        let mut args = Vec::new();
        for operand in call.operands {
            args.push(self.widened_operand(call, operand, signed)?);
        }
        // The library's intrinsics on integers are told the true width, which may be odd.
        if args[0].ty.is_integer() {
            let width = self.builder.constant(own_bits.into(), args[0].ty.width());
            args.push(Lanes::scalar(args[0].ty, width));
        }
        let results = self.call_library(name, &args)?;
        let values = results.iter().flat_map(|result| &result.values);
        let sizes = self.types.leaf_bits(call.ty);
        if values.clone().count() != sizes.len() {
            return Err(self.mismatch(call));
        }
        let types = results.iter().flat_map(|result| result.values.iter().map(|_| result.ty));
        let fitted = values.zip(types).zip(sizes).map(|((&value, ty), bits)| {
            let value = if ty.is_signed() && bits > ty.width().bits() {
                self.builder.convert(value, ty, Type::S64)
            } else {
                value
            };
            self.narrow(value, bits)
        });
        Ok(Some(fitted.collect()))
    }

    fn widened_operand(
        &mut self,
        call: &Call<'_>,
        operand: &Operand<'_>,
        signed: bool,
    ) -> Result<Lanes> {
        let leaves = self.value(operand)?;
        match *self.types.lane_shape(operand.ty) {
            Shape::Real(ty) => Ok(Lanes { ty, values: leaves }),
            Shape::Integer(bits @ ..=64) => {
                let mut lanes = Lanes { ty: Type::U8, values: Values::new() };
                for leaf in leaves {
                    let value;
                    (value, lanes.ty) = self.widen(leaf, bits, signed);
                    lanes.values.push(value);
                }
                Ok(lanes)
            }
            _ => Err(self.mismatch(call)),
        }
    }
}
