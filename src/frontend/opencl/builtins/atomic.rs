//! OpenCL 1.2's atomics, and those of 2.0.

use super::{Call, Outcome};
use crate::{
    frontend::opencl::{
        memory::{Pointer, fence_if},
        module::MemoryOrder,
        types::AddressSpace,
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

impl Call<'_, '_> {
    pub(super) fn atomic(&mut self) -> Outcome {
        let Some(("atom" | "atomic", name)) = self.name.split_once('_') else { return Ok(None) };
        let (is_explicit, name) = (name.ends_with("_explicit"), name.trim_end_matches("_explicit"));
        let op = named_operation(name.trim_start_matches("fetch_"));
        let operands = match (name, op) {
            (_, Some(op)) => op.operands(),
            ("load" | "flag_test_and_set" | "flag_clear", _) => 0,
            ("init", _) => 1,
            ("compare_exchange_strong" | "compare_exchange_weak", _) => 2,
            _ => return Ok(None),
        };
        let pointer = self.pointer(0)?;
        let is_from_opencl_1 =
            op.is_some() && !name.starts_with("fetch_") && !matches!(name, "exchange" | "store");
        let mut is_ordered = !is_from_opencl_1 && name != "init";
        if is_explicit {
            let orders =
                operands + 1..self.arguments.len().min(operands + 2 + usize::from(operands == 2));
            is_ordered = false;
            for index in orders {
                let order = self.dword(index)?;
                is_ordered |= self.b.known(order) != Some(RELAXED);
            }
        }
        let order = MemoryOrder {
            acquires: is_ordered && !matches!(name, "store" | "flag_clear"),
            releases: is_ordered && name != "load",
        };
        fence_if(self.b, order.releases);
        let old = self.atomic_access(name, op, pointer)?;
        fence_if(self.b, order.acquires);
        Ok(Some(Values::from_slice(&[old])))
    }

    fn atomic_access(
        &mut self,
        name: &str,
        op: Option<AtomicOp>,
        pointer: Pointer,
    ) -> Result<Value> {
        let signed = self.argument(0)?.declared.is_signed;
        if name.starts_with("flag_") {
            let flag = self.b.dword((name != "flag_clear").into());
            let old =
                self.memory.atomic(self.b, (AtomicOp::Exchange, Type::U32), pointer, &[flag])?;
            return Ok(self.b.with_constant(Op::Compare(Comparison::Ne), old, 0));
        }
        if name == "load" || matches!(op, Some(AtomicOp::Inc | AtomicOp::Dec)) {
            let ty = self.result_type(false)?.width().unsigned();
            return match op {
                Some(op) => self.memory.atomic(self.b, (op, ty), pointer, &[]),
                None => self.memory.atomic_load(self.b, pointer, ty.width()),
            };
        }
        let takes_two = op.map_or(name != "init", |op| op.operands() == 2);
        let last = self.number(1 + usize::from(takes_two))?;
        let (value, width) = (last.lane(0), last.ty.width());
        let ty = width.integer(signed);
        match op {
            Some(AtomicOp::CompareExchange) => {
                let expected = self.number(1)?.lane(0);
                self.memory.atomic(
                    self.b,
                    (AtomicOp::CompareExchange, ty),
                    pointer,
                    &[expected, value],
                )
            }
            Some(op) if last.ty.is_float() && op != AtomicOp::Exchange => {
                let function = (name.trim_start_matches("fetch_"), last.ty);
                self.memory.atomic_in_loop(self.b, function, pointer, value)
            }
            Some(op) => self.memory.atomic(self.b, (op, ty), pointer, &[value]),
            None if name == "init" => {
                self.memory.store_row(self.b, pointer, &[value], width.bytes()).map(|()| value)
            }
            None => self.compare_exchange(ty, pointer, value),
        }
    }

    /// Only a failure writes the expected value, which other items may be reading.
    fn compare_exchange(&mut self, ty: Type, pointer: Pointer, desired: Value) -> Result<Value> {
        let (place, width) = (self.pointer(1)?, ty.width());
        let (b, memory) = (&mut *self.b, &mut *self.memory);
        let expected = memory.load_row(b, place, (1, width), width.bytes())?[0];
        let old =
            memory.atomic(b, (AtomicOp::CompareExchange, ty), pointer, &[expected, desired])?;
        let has_failed = b.binary(Op::Compare(Comparison::Ne), old, expected);
        let is_own = place.space == AddressSpace::Private
            || memory.provenance.slot_at(b, place.tag).is_some();
        let succeeded = (!is_own).then(|| b.branch(has_failed));
        memory.store_row(b, place, &[old], width.bytes())?;
        if let Some(succeeded) = succeeded {
            b.end_branch(succeeded);
        }
        Ok(b.not(has_failed))
    }
}
