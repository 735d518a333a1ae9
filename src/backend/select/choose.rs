//! Selects, minima, maxima and clamps.

use super::{
    Selector,
    operands::Reads,
    types::{machine_type, result_type},
};
use crate::{
    backend::mir::{Builder, Layout, Rule, VInst},
    hardware::isa::{Cond, Exec, Opcode, Type},
    ir::{self, Inst, Op, Value, Width},
};

impl Selector<'_> {
    pub(super) fn choose(&mut self, inst: &Inst) {
        let (result, exec) = (inst.results[0], self.exec_of(inst.results[0]));
        let ty = machine_type(inst.ty.width().signed());
        if let Some(number) = if ty.bytes() <= 4 { self.counted_boolean(result) } else { None } {
            if number.negate || number.ty != Type::D || self.exec_of(inst.args[0]) != exec {
                self.make(inst, Rule::Boolean, Opcode::Mov, Type::D, &[number]);
            } else {
                self.define(result, number);
            }
            return;
        }
        if self.update_in_place(inst, false) || self.update_in_place(inst, true) {
            return;
        }
        // Only a modifier needs the real type, which would flush a denormal.
        let is_signed_real = |&arg: &Value| {
            self.function.producer(arg).is_some_and(|inner| {
                matches!(inner.op, Op::Neg | Op::Abs) && inner.ty == ir::Type::F32
            })
        };
        let ty = if inst.ty == ir::Type::F32
            && inst.args[1..].iter().all(|arg| is_signed_real(arg) || self.is_flushed(*arg))
        {
            Type::F
        } else {
            ty
        };
        let (sources, swapped) = self.sources(&inst.args[1..], ty, Reads::Bits, true);
        let condition = self.condition(inst.args[0], exec).inverted_if(swapped);
        self.make(inst, Rule::Select, Opcode::Sel, ty, &sources).when(condition);
    }

    /// Whether a real is the result of arithmetic, and so no denormal.
    fn is_flushed(&self, value: Value) -> bool {
        self.function.producer(value).is_some_and(|inst| {
            inst.ty.is_float() && matches!(inst.op, Op::Add | Op::Sub | Op::Mul | Op::Mad)
        })
    }

    /// Takes the one arm's register over, and computes the other into it under the predicate. That
    /// saves the `sel` wherever the copy coalesces.
    fn update_in_place(&mut self, inst: &Inst, on_false: bool) -> bool {
        let (updated, kept) =
            (inst.args[1 + usize::from(on_false)], inst.args[2 - usize::from(on_false)]);
        let exec = self.exec_of(inst.results[0]);
        let ty = result_type(machine_type(inst.ty.width().signed()));
        let Some(index) = self
            .maker(updated)
            .filter(|_| self.is_used_once(updated) && inst.ty.width() >= Width::Dword)
        else {
            return false;
        };
        let (maker, old) = (self.block().instrs[index], self.home(kept).operand);
        let layout = Layout::of(exec, ty.bytes());
        let can_take_over = old.offset() == 0
            && old.stride() <= 1
            && old.reg().is_some_and(|reg| self.code.registers.layout(reg) == layout);
        let reads_it = maker.inst.sources().any(|source| source.place == old.place);
        let takes_flag = !(maker.inst.opcode.sources() == 3 && exec == Exec::SCALAR);
        if maker.inst.exec != exec
            || !takes_flag
            || !can_take_over
            || !(reads_it || self.is_used_once(kept))
        {
            return false;
        }
        let condition = self.condition(inst.args[0], exec).inverted_if(on_false);
        let dst = self.temporary(exec, ty);
        self.copy(Rule::PredicatedUpdate, exec, dst, old.retyped(ty));
        let update = VInst { dst: dst.retyped(maker.inst.dst.ty), ..maker.inst };
        self.push(Rule::PredicatedUpdate, update).when(condition).merging(true).origin =
            maker.origin;
        self.define(inst.results[0], dst);
        true
    }

    pub(super) fn min_max(&mut self, inst: &Inst) {
        if !self.clamp(inst) {
            let ty = machine_type(inst.ty);
            let (sources, _) = self.sources(&inst.args, ty, Reads::Number, true);
            let cond = if inst.op == Op::Min { Cond::Lt } else { Cond::Ge };
            self.make(inst, Rule::MinMax, Opcode::Sel, ty, &sources).inst.cond = Some(cond);
        }
    }

    /// A clamp to 0..1, or to a narrower integer's range, is a saturating move.
    fn clamp(&mut self, inst: &Inst) -> bool {
        let inner_op = if inst.op == Op::Min { Op::Max } else { Op::Min };
        let Some((inner, outer_bound)) = self.with_constant(inst.results[0], inst.op) else {
            return false;
        };
        let Some((value, inner_bound)) = self.with_constant(inner, inner_op) else { return false };
        if self.function.producer(inner).is_some_and(|inner| inner.ty != inst.ty) {
            return false;
        }
        let bounds = if inst.op == Op::Min {
            (inner_bound, outer_bound)
        } else {
            (outer_bound, inner_bound)
        };
        let to = match (inst.ty, bounds.0 as i32, bounds.1 as i32) {
            // A NaN saturates to 0, as it does when the maximum is taken first.
            (ir::Type::F32, 0, 0x3f80_0000) if inst.op == Op::Min => Type::F,
            (ir::Type::S32, 0, 0xff) => Type::UB,
            (ir::Type::S32, 0, 0xffff) => Type::UW,
            (ir::Type::S32, -0x80, 0x7f) => Type::B,
            (ir::Type::S32, -0x8000, 0x7fff) => Type::W,
            _ => return false,
        };
        let source = self.source(value, machine_type(inst.ty), Reads::Number);
        let source = self.in_register(source);
        let clamped = self.saturated(self.exec_of(inst.results[0]), Opcode::Mov, to, &[source]);
        if to == Type::F {
            self.define(inst.results[0], clamped);
        } else {
            self.define_extension(inst, clamped);
        }
        true
    }
}
