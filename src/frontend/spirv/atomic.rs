//! The atomic instructions.

use spirv::MemorySemantics as Semantics;

use super::{link::Linker, text::Instruction};
use crate::{
    frontend::opencl::{
        module::{AtomicUpdate, Domain, MemoryOrder, Opcode, Operand},
        types::TypeId,
    },
    ir::AtomicOp,
    support::diagnostic::Result,
};

const BOTH_WAYS: Semantics = Semantics::ACQUIRE_RELEASE.union(Semantics::SEQUENTIALLY_CONSISTENT);
const ACQUIRES: i128 = Semantics::ACQUIRE.union(BOTH_WAYS).bits() as i128;
const RELEASES: i128 = Semantics::RELEASE.union(BOTH_WAYS).bits() as i128;

impl<'a> Linker<'a> {
    /// Each has a pointer, a scope and its semantics first.
    pub fn atomic(&mut self, it: Instruction<'a>, name: &str, ty: TypeId) -> Result<Operand> {
        let semantics = self.known(it, 2).unwrap_or(!0);
        let order = MemoryOrder {
            acquires: semantics & ACQUIRES != 0,
            releases: semantics & RELEASES != 0,
        };
        let mut operands = vec![self.operand(it, 0)?];
        let update = match name {
            "Load" => {
                return self.node(
                    it,
                    Opcode::AtomicLoad(MemoryOrder { releases: false, ..order }),
                    ty,
                    operands,
                );
            }
            "FlagTestAndSet" | "FlagClear" => {
                operands.push(self.dword(it, (name != "FlagClear").into()));
                let old = self.node(
                    it,
                    Opcode::Atomic(
                        AtomicUpdate::Native(AtomicOp::Exchange, Domain::Unsigned),
                        order,
                    ),
                    operands[1].ty,
                    operands,
                )?;
                return self.is_nonzero(it, old);
            }
            "FAddEXT" => AtomicUpdate::Computed("add"),
            "FMinEXT" => AtomicUpdate::Computed("min"),
            "FMaxEXT" => AtomicUpdate::Computed("max"),
            _ => {
                let op = match name {
                    "Store" | "Exchange" => AtomicOp::Exchange,
                    "CompareExchange" | "CompareExchangeWeak" => AtomicOp::CompareExchange,
                    "IIncrement" => AtomicOp::Inc,
                    "IDecrement" => AtomicOp::Dec,
                    "IAdd" => AtomicOp::Add,
                    "ISub" => AtomicOp::Sub,
                    "SMin" | "UMin" => AtomicOp::Min,
                    "SMax" | "UMax" => AtomicOp::Max,
                    "And" => AtomicOp::And,
                    "Or" => AtomicOp::Or,
                    "Xor" => AtomicOp::Xor,
                    _ => return self.library(it, ty),
                };
                AtomicUpdate::Native(
                    op,
                    if name.starts_with("SM") { Domain::Signed } else { Domain::Unsigned },
                )
            }
        };
        // A comparing exchange has two semantics, and then its new value before the expected one.
        operands.extend(
            self.operands(it, if name.starts_with("Compare") { 4 } else { 3 })?.into_iter().rev(),
        );
        let ty = if name == "Store" { operands.last().map_or(ty, |value| value.ty) } else { ty };
        self.node(it, Opcode::Atomic(update, order), ty, operands)
    }
}
