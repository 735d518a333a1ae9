//! Making instructions and registers.

use super::{Selector, boolean::Condition};
use crate::{
    backend::mir::{Block, BlockId, Layout, Role, Rule, VFlag, VInst, VInstr, VOperand, VReg},
    hardware::isa::{Cond, Exec, Opcode, Type},
    ir::{self, Value},
};

/// The machine type that reads a value as `ty` does. A boolean is a signed dword.
pub fn machine_type(ty: ir::Type) -> Type {
    match ty {
        ir::Type::S8 => Type::B,
        ir::Type::U8 => Type::UB,
        ir::Type::S16 => Type::W,
        ir::Type::U16 => Type::UW,
        ir::Type::S32 | ir::Type::Bool => Type::D,
        ir::Type::U32 => Type::UD,
        ir::Type::S64 => Type::Q,
        ir::Type::U64 => Type::UQ,
        ir::Type::F16 => Type::HF,
        ir::Type::F32 => Type::F,
        ir::Type::F64 => Type::DF,
    }
}

pub fn integer_type(bytes: u8, signed: bool) -> Type {
    let types =
        [[Type::UB, Type::B], [Type::UW, Type::W], [Type::UD, Type::D], [Type::UQ, Type::Q]];
    types[bytes.trailing_zeros() as usize][usize::from(signed)]
}

/// The type that holds results: integers below a dword get a whole one for each lane, which spares
/// them the stride rules of narrow destinations and makes them message payloads as they are.
pub fn result_type(ty: Type) -> Type {
    if ty.is_float() || ty.bytes() >= 4 { ty } else { Type::D }
}

pub fn dword(value: u32) -> VOperand {
    VOperand::imm(value.into(), Type::D)
}

pub fn word(value: u16) -> VOperand {
    VOperand::imm(value.into(), Type::UW)
}

impl VInstr {
    pub(super) fn merging(&mut self, merges: bool) -> &mut Self {
        self.merges = merges;
        self
    }

    pub(super) fn when(&mut self, condition: impl Into<Option<Condition>>) -> &mut Self {
        if let Some(condition) = condition.into() {
            (self.inst.pred, self.inst.flag) = (Some(condition.predicate), condition.flag);
        }
        self
    }

    pub(super) fn setting(&mut self, cond: Cond, flag: VFlag) -> &mut Self {
        (self.inst.cond, self.inst.flag) = (Some(cond), flag);
        self
    }
}

impl Selector<'_> {
    pub(super) fn block_id(&self) -> BlockId {
        self.code.program.blocks.last_idx()
    }

    pub(super) fn block(&mut self) -> &mut Block<VReg, VFlag> {
        let id = self.block_id();
        &mut self.code.program.blocks[id]
    }

    pub(super) fn push(&mut self, rule: Rule, inst: VInst) -> &mut VInstr {
        let rule =
            if rule == Rule::Direct && inst.exec == Exec::SCALAR { Rule::Scalar } else { rule };
        let instr = self.code.program.ids.instr(inst, self.origin, rule);
        self.block().instrs.push_mut(instr)
    }

    pub(super) fn emit(
        &mut self,
        rule: Rule,
        opcode: Opcode,
        exec: Exec,
        dst: VOperand,
        sources: &[VOperand],
    ) -> &mut VInstr {
        self.push(rule, VInst::new(opcode, exec, dst, sources))
    }

    /// Emits into a new register.
    pub(super) fn compute(
        &mut self,
        rule: Rule,
        opcode: Opcode,
        exec: Exec,
        ty: Type,
        sources: &[VOperand],
    ) -> VOperand {
        let dst = self.temporary(exec, ty);
        self.emit(rule, opcode, exec, dst, sources);
        dst
    }

    /// A `mov` of bits, which the allocator may remove if both ends lie alike.
    pub(super) fn copy(
        &mut self,
        rule: Rule,
        exec: Exec,
        dst: VOperand,
        source: VOperand,
    ) -> &mut VInstr {
        // The allocator knows only which registers a copy joins, so it must start both.
        let whole = dst.offset() == 0
            && source.offset() == 0
            && (exec == Exec::SCALAR || dst.stride() == 1);
        let alike = source.reg().is_some()
            && !source.has_modifier()
            && source.ty.bytes() == dst.ty.bytes()
            && (exec == Exec::SCALAR || source.stride() == dst.stride());
        let is_copy = whole && alike && exec.offset == 0;
        let raw = |operand: VOperand| operand.retyped(integer_type(operand.ty.bytes(), true));
        let (dst, source) = if alike { (raw(dst), raw(source)) } else { (dst, source) };
        let instr = self.emit(rule, Opcode::Mov, exec, dst, &[source]);
        if is_copy {
            instr.role = Role::Copy;
        }
        instr
    }

    /// All lanes that are on.
    pub(super) fn varying(&self) -> Exec {
        Exec::masked(self.lanes)
    }

    pub(super) fn is_uniform(&self, value: Value) -> bool {
        self.kernel.uniformity.is_uniform(value)
    }

    /// How the instructions that make `value` run.
    pub(super) fn exec_of(&self, value: Value) -> Exec {
        if self.is_uniform(value) { Exec::SCALAR } else { self.varying() }
    }

    /// `exec` in parts of at most `most` lanes.
    pub(super) fn parts(exec: Exec, most: u8) -> impl Iterator<Item = Exec> + use<> {
        let size = exec.size.min(most);
        (0..exec.size / size).map(move |index| Exec { size, offset: index * size, ..exec })
    }

    pub(super) fn temporary(&mut self, exec: Exec, ty: Type) -> VOperand {
        self.strided_temporary(exec, ty, ty.bytes())
    }

    pub(super) fn strided_temporary(&mut self, exec: Exec, ty: Type, stride_bytes: u8) -> VOperand {
        let layout =
            if exec == self.varying() { Layout::Lanes(stride_bytes) } else { Layout::Shared };
        let reg = self.code.registers.add(u32::from(exec.size) * u32::from(stride_bytes), layout);
        VOperand::row(reg, ty, if exec.size == 1 { 0 } else { stride_bytes / ty.bytes() })
    }

    /// Marks a register that is written again in a later block.
    pub(super) fn joined(&mut self, operand: VOperand) -> VOperand {
        if let Some(reg) = operand.reg() {
            self.code.registers.run_mut(reg).joined = true;
        }
        operand
    }
}
