//! Collectives among the threads of a work-group, through local memory.
//!
//! Each thread writes its partial result, and after a barrier reads the others'. A quick thread
//! could then overwrite its partial while a slow one still reads it, so collectives alternate
//! between two areas, and where both may be in use another barrier comes first.

use super::R0;
use super::{
    Selector,
    fold::{Operation, Planes},
    memory::Scattered,
    message::{Operands, Request},
    types::{dword, machine_type, word},
};
use crate::{
    backend::mir::{
        Builder, Condition, Memory, MemoryEffect, Rule, VOperand, integer_type, lanes_on,
    },
    hardware::{
        abi::{PayloadKind, surface},
        isa::{
            Cond, Exec, Opcode, PredMode, Type,
            message::{Access, FencedMemory},
        },
    },
    ir::{Combine, Fold, Inst, LoopRegion, Op, Scope},
    support::{
        diagnostic::{Result, Span},
        limits::Limit,
        options::{Undo, Workgroup},
    },
};

/// A qword for each thread of the largest group.
const AREA_BYTES: u32 = 8 * (Limit::GroupItems.most() as u32 / 8);
const BOTH_AREAS: u8 = 0b11;
/// The partial results that a thread reads at once.
const BATCH: u8 = 8;

/// Whether the threads of a group exchange values for it.
pub fn exchanges(op: Op) -> bool {
    matches!(
        op,
        Op::Broadcast
            | Op::Collective { scope: Scope::Workgroup, .. }
            | Op::Vote { scope: Scope::Workgroup, .. }
    )
}

pub struct Areas {
    /// Where the kernel's own local memory ends.
    start: u32,
    count: u32,
    /// Of what follows the areas.
    align: u32,
    /// A bit for each area that another thread may still be reading.
    pub in_use: u8,
}

impl Areas {
    pub fn new(start: u32) -> Self {
        Self { start, count: 0, align: 1, in_use: 0 }
    }

    fn offset(&self, area: u32) -> u32 {
        self.start.next_multiple_of(8) + area * AREA_BYTES
    }

    /// Fixes the end of local memory before any area is used, and gives it.
    pub fn reserve(&mut self, is_needed: bool, align: u32) -> Result<u32> {
        (self.count, self.align) = (if is_needed { 2 } else { 0 }, align);
        self.total_bytes()
    }

    pub fn total_bytes(&self) -> Result<u32> {
        let bytes = if self.count == 0 { self.start } else { self.offset(self.count) };
        let bytes = bytes.next_multiple_of(self.align);
        Limit::LocalMemory.check(bytes.into(), Span::default()).map(|()| bytes)
    }
}

impl Selector<'_> {
    /// The last round of a loop may have left either area in use.
    pub(super) fn expect_collectives(&mut self, body: &LoopRegion) {
        let blocks = &self.kernel.exchanging_blocks;
        if blocks
            .get(blocks.partition_point(|&block| block < body.header))
            .is_some_and(|&block| body.contains(block))
        {
            self.areas.in_use = BOTH_AREAS;
        }
    }

    /// Runs `write` on an area that no thread reads, then waits until all threads have done so.
    /// If that is `undone`, the barrier stands before the write, and only a fence after it.
    pub(super) fn publish(
        &mut self,
        rule: Rule,
        undone: bool,
        write: impl FnOnce(&mut Self, u32),
    ) -> u32 {
        if self.areas.in_use == BOTH_AREAS || undone {
            self.local_fence();
            self.barrier(if undone { Rule::Barrier } else { Rule::AreaReuse });
        }
        let area = self.areas.in_use.trailing_ones();
        self.areas.count = self.areas.count.max(area + 1);
        let offset = self.areas.offset(area);
        write(self, offset);
        self.local_fence();
        if undone {
            self.memory_fence(FencedMemory::Global, false)
        } else {
            self.barrier(rule)
        }
        self.areas.in_use = 1 << area;
        offset
    }

    /// Writes `values` to local memory, or with none reads `count` dwords.
    pub(super) fn local_access(
        &mut self,
        rule: Rule,
        exec: Exec,
        address: VOperand,
        values: &[VOperand],
        count: usize,
        guard: Option<Condition>,
    ) -> Operands {
        let access = if values.is_empty() { Access::Read } else { Access::Write };
        let wanted = Scattered {
            access,
            surface: Some(surface::LOCAL),
            bytes: 4,
            count: count + values.len(),
            is_aligned_dwords: true,
        };
        let target = self.target;
        let message = |part| wanted.message(part, target);
        let operands: Operands = [address].into_iter().chain(values.iter().copied()).collect();
        let memory = MemoryEffect::of(&[Memory::Local], !values.is_empty());
        let request = Request::new(rule, exec, &message, &operands, memory);
        self.request(&Request { results: (count, Type::D), guard, ..request })
    }

    /// The address of element `index` of an area.
    pub(super) fn element_address(
        &mut self,
        rule: Rule,
        exec: Exec,
        area: u32,
        index: VOperand,
        dwords: usize,
    ) -> VOperand {
        let offset =
            self.compute(rule, Opcode::Shl, exec, Type::D, &[index, dword(1 + dwords as u32)]);
        if area == 0 {
            offset
        } else {
            self.compute(rule, Opcode::Add, exec, Type::D, &[offset, dword(area)])
        }
    }

    /// The planes as dwords with no undefined byte.
    pub(super) fn split_into_dwords(&mut self, exec: Exec, planes: &Planes) -> Operands {
        match planes.0[..] {
            [whole] if whole.ty.bytes() == 8 => {
                (0..2).map(|half| whole.part(Type::D, half)).collect()
            }
            [narrow] if narrow.ty.bytes() < 4 && !narrow.is_imm() => {
                let bits = narrow.retyped(integer_type(narrow.ty.bytes(), false));
                Operands::from_slice(&[self.compute(
                    Rule::Payload,
                    Opcode::Mov,
                    exec,
                    Type::D,
                    &[bits],
                )])
            }
            _ => planes.0.iter().copied().collect(),
        }
    }

    /// Dwords as planes of the types in `like`.
    pub(super) fn join_dwords(&mut self, exec: Exec, dwords: &[VOperand], like: &Planes) -> Planes {
        if dwords.len() > like.0.len() {
            let whole = self.pack(Rule::Pack, exec, dwords);
            return like.map(|plane| whole.retyped(plane.ty));
        }
        Planes(dwords.iter().zip(&like.0).map(|(dword, plane)| dword.retyped(plane.ty)).collect())
    }

    pub(super) fn workgroup(&mut self, inst: &Inst, fold: Fold, combine: Combine) {
        let operation = Operation::new(combine, inst.ty, self.target.qwords);
        let (own, total) = self.fold_lanes(inst, fold, &operation);
        let others = self.exchange(&operation, &total, fold == Fold::Reduce);
        if fold != Fold::Reduce {
            self.combine(Rule::Partial, combine, Exec::unmasked(self.lanes), &own, &others);
        }
        self.define_planes(inst.results[0], if fold == Fold::Reduce { &others } else { &own });
    }

    /// Combines the partial results of all threads, or of those before this one.
    pub(super) fn exchange(
        &mut self,
        operation: &Operation,
        partial: &Planes,
        of_all: bool,
    ) -> Planes {
        if self.options.workgroup == Workgroup::Gateway {
            return self.hand_on(operation, partial, of_all);
        }
        let (rule, exec, dwords) =
            (Rule::Partial, Exec::unmasked(BATCH), self.split_into_dwords(Exec::SCALAR, partial));
        let thread = self.launch_value(PayloadKind::ThreadId);
        let mut own_address = thread;
        let undone = self.options.undo == Undo::WgBarrier;
        let area = self.publish(Rule::PartialsBarrier, undone, |selector, area| {
            own_address = selector.element_address(rule, Exec::SCALAR, area, thread, dwords.len());
            selector.local_access(rule, Exec::SCALAR, own_address, &dwords, 0, None);
        });
        let threads = self.launch_value(PayloadKind::ThreadNumber);
        let end = if of_all {
            self.element_address(rule, Exec::SCALAR, area, threads, dwords.len())
        } else {
            own_address
        };
        let end = if self.may_be_idle() {
            let (is_on, last) = (lanes_on(self, R0), self.temporary(Exec::SCALAR, Type::D));
            self.emit(Rule::AnyLane, Opcode::Sel, Exec::SCALAR, last, &[end, dword(0)]).when(is_on);
            last
        } else {
            end
        };
        let numbers = self.lane_numbers();
        let addresses = self.element_address(rule, exec, area, numbers, dwords.len());
        let sums = self.copy_planes(Rule::Identity, exec, &operation.identity);
        sums.0.iter().chain([&addresses]).for_each(|&plane| _ = self.joined(plane));

        // Fused threads have no jump. A round too many finds nothing in range.
        let is_fused = self.target.fused_threads;
        self.start_loop(is_fused);
        let flag = self.code.registers.add_flag();
        let in_range = Condition::new(flag, PredMode::Normal);
        self.emit(rule, Opcode::Cmp, exec, VOperand::null(Type::D), &[addresses, end])
            .setting(Cond::Lt, flag);
        let loaded = self.local_access(rule, exec, addresses, &[], dwords.len(), Some(in_range));
        let loaded = self.join_dwords(exec, &loaded, &operation.identity);
        let mut identities = operation.identity.0.iter();
        let batch = loaded.map(|plane| {
            let identity = self.as_second(*identities.next().expect("one for each plane"));
            let dst = self.temporary(exec, plane.ty);
            self.emit(Rule::Identity, Opcode::Sel, exec, dst, &[plane, identity]).when(in_range);
            dst
        });
        self.combine(rule, operation.combine, exec, &sums, &batch);
        let step = word(u16::from(BATCH) * 4 * dwords.len() as u16);
        self.emit(rule, Opcode::Add, exec, addresses, &[addresses, step]).merging(true);
        let mut repeats = Condition::new(flag, PredMode::All(BATCH));
        if is_fused {
            repeats = Condition::new(self.code.registers.add_flag(), PredMode::Normal);
            self.emit(
                rule,
                Opcode::Cmp,
                self.varying(),
                VOperand::null(Type::D),
                &[addresses.scalar(), end],
            )
            .setting(Cond::Lt, repeats.flag);
        }
        self.end_loop(Some(repeats));
        // All lanes leave together.
        self.block().waits_from = None;
        self.reduce(operation.combine, &sums, BATCH)
    }

    pub(super) fn broadcast(&mut self, inst: &Inst) {
        let (rule, exec) = (Rule::Broadcast, self.varying());
        let value = self.planes(inst.args[0], inst.ty);
        let dwords = self.split_into_dwords(exec, &value);
        let area = self.publish(rule, false, |selector, area| {
            let ids: Operands =
                inst.args[1..].iter().map(|&id| selector.plain(id, Type::UD)).collect();
            let chosen = Condition::new(selector.code.registers.add_flag(), PredMode::Normal);
            for (dimension, &id) in (0..).zip(&ids) {
                let own = selector.launch_value(PayloadKind::LocalId(dimension));
                selector
                    .emit(rule, Opcode::Cmp, exec, VOperand::null(Type::UD), &[own, id])
                    .setting(Cond::Eq, chosen.flag)
                    .when((dimension > 0).then_some(chosen));
            }
            selector.local_access(rule, exec, dword(area), &dwords, 0, Some(chosen));
        });
        let loaded = self.local_access(rule, Exec::SCALAR, dword(area), &[], dwords.len(), None);
        let like = value.map(|plane| {
            if value.0.len() == 1 { VOperand { ty: machine_type(inst.ty), ..plane } } else { plane }
        });
        let result = self.join_dwords(Exec::SCALAR, &loaded, &like);
        self.define_planes(inst.results[0], &result);
    }
}
