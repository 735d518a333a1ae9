//! The types and the lanes that the values of the IR get.

use super::Selector;
use crate::{
    backend::{
        mir::{BlockId, Builder, VOperand},
        select::Virtual,
    },
    hardware::{
        isa::{Exec, Type},
        target::Target,
    },
    ir::{self, Origin, Value},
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

impl Builder for Selector<'_> {
    fn code(&mut self) -> &mut Virtual {
        &mut self.code
    }

    fn block_id(&self) -> BlockId {
        self.code.program.blocks.last_idx()
    }

    fn origin(&self) -> Origin {
        self.origin
    }

    fn target(&self) -> Target {
        self.target
    }
}

impl Selector<'_> {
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

    /// Marks a register that is written again in a later block.
    pub(super) fn joined(&mut self, operand: VOperand) -> VOperand {
        if let Some(reg) = operand.reg() {
            self.code.registers.run_mut(reg).joined = true;
        }
        operand
    }
}
