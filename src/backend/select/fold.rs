//! Reductions, scans and votes among the lanes of one thread.
//!
//! A fold runs whatever the mask, on a copy in which the lanes that are off hold the identity.

use smallvec::SmallVec;

use super::{
    Selector,
    operands::immediate,
    types::{dword, machine_type},
};
use crate::{
    backend::mir::{Builder, Condition, Layout, Rule, VOperand, integer_type},
    hardware::isa::{Cond, Exec, GRF_BYTES, Opcode, PredMode, Type},
    ir::{self, Combine, Fold, Inst, Scope, Value},
    support::options::Undo,
};

/// A value in one operand, or a qword in two on a target without 64-bit types, the low one first.
#[derive(Clone)]
pub struct Planes(pub SmallVec<[VOperand; 2]>);

impl Planes {
    pub fn map(&self, change: impl FnMut(VOperand) -> VOperand) -> Self {
        Self(self.0.iter().copied().map(change).collect())
    }

    /// Every `stride`th element from `first` on.
    pub fn every(&self, first: u8, stride: u8) -> Self {
        self.map(|plane| plane.at_element(first.into()).with_stride(stride))
    }
}

/// What a collective combines, and how.
#[derive(Clone)]
pub struct Operation {
    pub combine: Combine,
    /// As immediates, which also give the planes their types.
    pub identity: Planes,
}

impl Operation {
    pub fn new(combine: Combine, ty: ir::Type, has_qwords: bool) -> Self {
        let bits = match combine {
            Combine::Add => 0,
            _ if ty.is_float() => ty.real_bits(if combine == Combine::Min {
                f64::INFINITY
            } else {
                f64::NEG_INFINITY
            }),
            Combine::Min => ty.range().1 as u64,
            Combine::Max => ty.range().0 as u64,
        };
        let own = machine_type(ty);
        let work =
            if own.is_float() { own } else { integer_type(own.bytes().max(4), ty.is_signed()) };
        let whole = immediate(bits, work);
        let planes = match work.bytes() == 8 && !has_qwords {
            true => {
                [whole.part(Type::UD, 0), whole.part(integer_type(4, ty.is_signed()), 1)].into()
            }
            false => SmallVec::from_slice(&[whole]),
        };
        Self { combine, identity: Planes(planes) }
    }
}

impl Selector<'_> {
    pub(super) fn planes(&mut self, value: Value, ty: ir::Type) -> Planes {
        let Some(pair) = self.pairs.get(&value).copied().or_else(|| {
            let whole = self.home(value).operand;
            (whole.ty.bytes() == 8 && !self.target.qwords)
                .then(|| [0, 1].map(|half| whole.part(Type::UD, half)))
        }) else {
            return Planes(SmallVec::from_slice(&[self.plain(value, machine_type(ty))]));
        };
        Planes([pair[0].retyped(Type::UD), pair[1].retyped(integer_type(4, ty.is_signed()))].into())
    }

    pub(super) fn define_planes(&mut self, value: Value, planes: &Planes) {
        match planes.0[..] {
            [low, high] => _ = self.pairs.insert(value, [low, high]),
            _ => _ = self.define(value, planes.0[0]),
        }
    }

    pub(super) fn move_planes(
        &mut self,
        rule: Rule,
        exec: Exec,
        dst: &Planes,
        source: &Planes,
        merges: bool,
    ) {
        for (&dst, &source) in dst.0.iter().zip(&source.0) {
            self.emit(rule, Opcode::Mov, exec, dst, &[source]).merging(merges);
        }
    }

    /// A copy that may be changed in place.
    pub(super) fn copy_planes(&mut self, rule: Rule, exec: Exec, source: &Planes) -> Planes {
        source.map(|plane| self.compute(rule, Opcode::Mov, exec, plane.ty, &[plane]))
    }

    /// Combines `other` into `dst`.
    pub(super) fn combine(
        &mut self,
        rule: Rule,
        combine: Combine,
        exec: Exec,
        dst: &Planes,
        other: &Planes,
    ) {
        let (a, b) = (&dst.0, &other.0);
        let cond = if combine == Combine::Min { Cond::Lt } else { Cond::Ge };
        if combine == Combine::Add || a.len() == 1 {
            for (&a, &b) in a.iter().zip(b) {
                let opcode = if combine == Combine::Add { Opcode::Add } else { Opcode::Sel };
                self.emit(rule, opcode, exec, a, &[a, b]).merging(true).inst.cond =
                    Some(cond).filter(|_| opcode == Opcode::Sel);
            }
        }
        if a.len() == 1 {
            return;
        }
        let flag = self.code.registers.add_flag();
        let set = Condition::new(flag, PredMode::Normal);
        let mut compare = |cond, x: VOperand, y, when: Option<Condition>| {
            self.emit(rule, Opcode::Cmp, exec, VOperand::null(x.ty), &[x, y])
                .setting(cond, flag)
                .when(when);
        };
        if combine == Combine::Add {
            compare(Cond::Lt, a[0], b[0], None);
            self.emit(rule, Opcode::Add, exec, a[1], &[a[1], immediate(1, a[1].ty)])
                .when(set)
                .merging(true);
        } else {
            let (less, greater) = if combine == Combine::Min { (b, a) } else { (a, b) };
            compare(Cond::Lt, less[0], greater[0], None);
            compare(Cond::Le, less[1], greater[1], Some(set));
            compare(Cond::Lt, less[1], greater[1], Some(set.inverted_if(true)));
            a.iter().zip(b).for_each(|(&a, &b)| {
                _ = self.emit(rule, Opcode::Mov, exec, a, &[b]).when(set).merging(true)
            });
        }
    }

    /// The lanes' values, with the identity in those that are off. If `lead`, a register of
    /// identities stands before them.
    pub(super) fn workspace(
        &mut self,
        operation: &Operation,
        value: &Planes,
        lead: bool,
    ) -> Planes {
        let exec = Exec::unmasked(self.lanes);
        let workspace = operation.identity.map(|identity| {
            let before = if lead { GRF_BYTES as u32 } else { 0 };
            let bytes = before + u32::from(self.lanes) * u32::from(identity.ty.bytes());
            // Operands that must line up all start a register.
            let bytes = if self.target.aligned_reals { bytes.max(GRF_BYTES as u32) } else { bytes };
            let start =
                VOperand::row(self.code.registers.add(bytes, Layout::Shared), identity.ty, 1);
            if lead {
                self.emit(
                    Rule::Identity,
                    Opcode::Mov,
                    Exec::unmasked(GRF_BYTES as u8 / identity.ty.bytes()),
                    start,
                    &[identity],
                );
            }
            start.plus_bytes(before)
        });
        if self.options.undo == Undo::WgMask {
            workspace.0.iter().for_each(|&plane| self.undefine(exec, plane));
        } else {
            self.move_planes(Rule::Identity, exec, &workspace, &operation.identity, false);
        }
        self.move_planes(Rule::Identity, self.varying(), &workspace, value, true);
        workspace
    }

    /// Folds the first `count` elements into the first, which it gives.
    pub(super) fn reduce(&mut self, combine: Combine, workspace: &Planes, count: u8) -> Planes {
        for half in
            std::iter::successors(Some(count / 2), |half| Some(half / 2).filter(|&half| half > 0))
        {
            self.combine(
                Rule::Fold,
                combine,
                Exec::unmasked(half),
                workspace,
                &workspace.every(half, 1),
            );
        }
        workspace.every(0, 0)
    }

    /// An inclusive scan in place. Each step adds the last of a scanned run to all of the next run.
    pub(super) fn scan(&mut self, combine: Combine, workspace: &Planes) {
        let lanes = self.lanes;
        let mut step = |count, dst: Planes, source: Planes| {
            self.combine(Rule::Scan, combine, Exec::unmasked(count), &dst, &source)
        };
        // Short runs are many, so one instruction takes the same element of each.
        step(lanes / 2, workspace.every(1, 2), workspace.every(0, 2));
        for element in [2, 3] {
            step(lanes / 4, workspace.every(element, 4), workspace.every(1, 4));
        }
        for run in [4, 8, 16].into_iter().filter(|&run| run < lanes) {
            for first in (run..lanes).step_by(2 * usize::from(run)) {
                step(run, workspace.every(first, 1), workspace.every(first - 1, 0));
            }
        }
    }

    /// Each lane's left neighbour, in a workspace with a lead.
    pub(super) fn shift_right(&mut self, workspace: &Planes) -> Planes {
        let shifted = workspace.map(|plane| {
            let lead =
                VOperand::row(plane.reg().expect("a workspace is in registers") - 1, plane.ty, 1);
            lead.plus_bytes(GRF_BYTES as u32 - u32::from(plane.ty.bytes()))
        });
        self.copy_planes(Rule::Scan, Exec::unmasked(self.lanes), &shifted)
    }

    /// The thread's own part of a collective: its result for the lanes, and its total.
    pub(super) fn fold_lanes(
        &mut self,
        inst: &Inst,
        fold: Fold,
        operation: &Operation,
    ) -> (Planes, Planes) {
        let value = self.planes(inst.args[0], inst.ty);
        let workspace = self.workspace(operation, &value, fold == Fold::Exclusive);
        if fold == Fold::Reduce {
            let total = self.reduce(operation.combine, &workspace, self.lanes);
            return (total.clone(), total);
        }
        self.scan(operation.combine, &workspace);
        let total = workspace.every(self.lanes - 1, 0);
        (if fold == Fold::Exclusive { self.shift_right(&workspace) } else { workspace }, total)
    }

    pub(super) fn subgroup(&mut self, inst: &Inst, fold: Fold, combine: Combine) {
        let (result, _) =
            self.fold_lanes(inst, fold, &Operation::new(combine, inst.ty, self.target.qwords));
        self.define_planes(inst.results[0], &result);
    }

    pub(super) fn vote(&mut self, inst: &Inst, scope: Scope, all: bool) {
        // `any` sees the bits of lanes that are off too, so those are cleared first.
        let (flag, everywhere, same) =
            (self.code.registers.add_flag(), Exec::unmasked(self.lanes), self.r0_dword(1));
        self.emit(Rule::Vote, Opcode::Cmp, everywhere, VOperand::null(Type::UD), &[same, same])
            .setting(Cond::Ne, flag);
        self.test(inst.args[0], all, self.varying(), flag);
        let outcome = Condition::new(flag, PredMode::Any(self.lanes)).inverted_if(all);
        let (yes, own) = (self.in_register(dword(u32::MAX)), self.temporary(Exec::SCALAR, Type::D));
        self.emit(Rule::Vote, Opcode::Sel, Exec::SCALAR, own, &[yes, dword(0)]).when(outcome);
        if scope == Scope::Subgroup {
            // Only scalars take this flag: Align16 has no such predicate.
            self.remember(inst.results[0], outcome, Exec::SCALAR, false);
            self.define(inst.results[0], own);
        } else {
            // Unsigned, true is the greatest value, and so the identity of `all`.
            let operation =
                Operation::new(if all { Combine::Min } else { Combine::Max }, ir::Type::U32, true);
            let total = self.exchange(
                &operation,
                &Planes(SmallVec::from_slice(&[own.retyped(Type::UD)])),
                true,
            );
            self.define(inst.results[0], total.0[0].retyped(Type::D));
        }
    }
}
