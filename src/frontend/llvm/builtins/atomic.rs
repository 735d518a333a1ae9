//! OpenCL 1.2's atomics, and those of 2.0.

use super::{Call, Outcome};
use crate::{
    frontend::llvm::{
        syntax::MemoryOrder,
        translate::{Pointer, Translator},
    },
    ir::{AtomicOp, Comparison, Op, Type, Value, Values},
    support::diagnostic::Result,
};

/// `memory_order_relaxed`
const RELAXED: u64 = 0;

fn named_operation(name: &str) -> Option<AtomicOp> {
    Some(match name {
        "inc" => AtomicOp::Inc,
        "dec" => AtomicOp::Dec,
        "add" => AtomicOp::Add,
        "sub" => AtomicOp::Sub,
        "and" => AtomicOp::And,
        "or" => AtomicOp::Or,
        "xor" => AtomicOp::Xor,
        "min" => AtomicOp::Min,
        "max" => AtomicOp::Max,
        "xchg" | "exchange" | "store" => AtomicOp::Exchange,
        "cmpxchg" => AtomicOp::CompareExchange,
        _ => return None,
    })
}

impl Translator<'_> {
    pub(super) fn atomic(&mut self, call: &Call<'_>) -> Outcome {
        let Some(("atom" | "atomic", name)) = call.name.split_once('_') else { return Ok(None) };
        let (is_explicit, name) = (name.ends_with("_explicit"), name.trim_end_matches("_explicit"));
        let op = named_operation(name.trim_start_matches("fetch_"));
        let operands = match (name, op) {
            (_, Some(op)) => op.operands(),
            ("load" | "flag_test_and_set" | "flag_clear", _) => 0,
            ("init", _) => 1,
            ("compare_exchange_strong" | "compare_exchange_weak", _) => 2,
            _ => return Ok(None),
        };
        let pointer = self.pointer_operand(call, 0)?;
        let is_from_opencl_1 =
            op.is_some() && !name.starts_with("fetch_") && !matches!(name, "exchange" | "store");
        let mut is_ordered = !is_from_opencl_1 && name != "init";
        if is_explicit {
            let orders =
                operands + 1..call.operands.len().min(operands + 2 + usize::from(operands == 2));
            is_ordered = false;
            for index in orders {
                let order = self.dword_operand(call, index)?;
                is_ordered |= self.builder.known(order) != Some(RELAXED);
            }
        }
        let order = MemoryOrder {
            acquires: is_ordered && !matches!(name, "store" | "flag_clear"),
            releases: is_ordered && name != "load",
        };
        self.fence_if(order.releases);
        let old = self.atomic_builtin(call, name, op, pointer)?;
        self.fence_if(order.acquires);
        Ok(Some(Values::from_slice(&[old])))
    }

    fn atomic_builtin(
        &mut self,
        call: &Call<'_>,
        name: &str,
        op: Option<AtomicOp>,
        pointer: Pointer,
    ) -> Result<Value> {
        let signed = call.parameters.first().is_some_and(|pointee| pointee.is_signed);
        if name.starts_with("flag_") {
            let flag = self.builder.dword((name != "flag_clear").into());
            let old = self.update(AtomicOp::Exchange, Type::U32, pointer, &[flag])?;
            return Ok(self.builder.with_constant(Op::Compare(Comparison::Ne), old, 0));
        }
        if name == "load" || matches!(op, Some(AtomicOp::Inc | AtomicOp::Dec)) {
            let ty = self.result_width(call)?.unsigned();
            return match op {
                Some(op) => self.update(op, ty, pointer, &[]),
                None => self.atomic_load(pointer, ty.width()),
            };
        }
        let takes_two = op.map_or(name != "init", |op| op.operands() == 2);
        let last = self.number_operand(call, 1 + usize::from(takes_two))?;
        let (value, width) = (last.lane(0), last.ty.width());
        let ty = if signed { width.signed() } else { width.unsigned() };
        match op {
            Some(AtomicOp::CompareExchange) => {
                let expected = self.number_operand(call, 1)?.lane(0);
                self.update(AtomicOp::CompareExchange, ty, pointer, &[expected, value])
            }
            Some(op) if last.ty.is_float() && op != AtomicOp::Exchange => {
                self.update_in_loop(name.trim_start_matches("fetch_"), last.ty, pointer, value)
            }
            Some(op) => self.update(op, ty, pointer, &[value]),
            None if name == "init" => {
                self.store_row(pointer, &[value], width.bytes()).map(|()| value)
            }
            None => {
                let place = self.pointer_operand(call, 1)?;
                let expected = self.load_row(place, 1, width, width.bytes())?[0];
                let old =
                    self.update(AtomicOp::CompareExchange, ty, pointer, &[expected, value])?;
                self.store_row(place, &[old], width.bytes())?;
                Ok(self.builder.binary(Op::Compare(Comparison::Eq), old, expected))
            }
        }
    }
}
