//! Other spellings of an instruction, for when the tables lack its own.
//!
//! The tables have few mixtures of types and no word immediates, and of the many regions that name
//! the same elements they have one.

use crate::hardware::{
    isa::{Cond, Inst, Opcode, Operand, Place, Region, Type, bits::sign_extend},
    target::{Generation, Target},
};

/// An instruction with the same effect that the tables are likelier to have.
pub fn respell(original: &Inst, target: Target) -> Inst {
    let mut inst = *original;
    if inst.control.align16 {
        return inst;
    }
    // A dword multiply has rules of its own for regions on some targets.
    if !matches!(inst.opcode, Opcode::Mul | Opcode::Mach | Opcode::Math) {
        for source in inst.src.iter_mut().filter(|source| matches!(source.place, Place::Grf { .. }))
        {
            source.region = match source.region.uniform_stride() {
                Some(stride)
                    if target.generation == Generation::Gen125
                        && (stride == 1 || inst.opcode.sources() < 3) =>
                {
                    Region::new(stride, 1, 0)
                }
                _ if inst.opcode.sources() == 3 => source.region,
                Some(1) if inst.exec.size >= 8 && source.region.width > 8 => Region::new(8, 8, 1),
                Some(4) => Region::new(4, 1, 0),
                _ => source.region,
            };
        }
    }
    // Where the types choose the pipe, the distances that other instructions count depend on them.
    if let Some(ty) =
        common_type(&inst).filter(|_| !target.has_scoreboard() || !inst.dst.ty.is_float())
    {
        for operand in
            [&mut inst.dst].into_iter().chain(&mut inst.src).filter(|operand| !operand.is_absent())
        {
            if let (Place::Imm(bits), Type::W) = (&mut operand.place, operand.ty) {
                *bits = u64::from(sign_extend(*bits, 16) as u32);
            }
            operand.ty = ty;
        }
    }
    inst
}

/// A dword type that every operand can take with no change in the result.
fn common_type(inst: &Inst) -> Option<Type> {
    let [first, second, _] = &inst.src;
    // The accumulator keeps more than 32 bits, so there the sign always matters.
    let is_plain = |operand: &Operand| {
        !operand.abs && (operand.is_null() || !matches!(operand.place, Place::Arf { .. }))
    };
    if inst.saturate
        || inst.control.acc_write
        || !is_plain(&inst.dst)
        || !inst.sources().all(is_plain)
    {
        return None;
    }
    if inst.opcode == Opcode::Mov && inst.dst.ty == Type::F && first.ty == Type::F && first.is_imm()
    {
        return inst.cond.is_none().then_some(Type::UD);
    }
    let widens = |source: &Operand| source.is_imm() && matches!(source.ty, Type::W | Type::UW);
    if !inst.dst.ty.is_dword()
        || !inst.sources().all(|source| source.ty.is_dword() || widens(source))
    {
        return None;
    }
    let is_negated = inst.sources().any(|source| source.negate);
    match (inst.opcode, inst.cond) {
        (Opcode::Mov, None) => Some(if first.is_imm() { Type::UD } else { Type::D }),
        (
            Opcode::Add
            | Opcode::And
            | Opcode::Or
            | Opcode::Xor
            | Opcode::Not
            | Opcode::Shl
            | Opcode::Sel,
            None,
        ) => Some(Type::D),
        // A multiply by a word is the faster one.
        (Opcode::Mul, None) if second.ty.is_dword() => Some(Type::D),
        (Opcode::Shr | Opcode::Asr, None) if !is_negated => Some(first.ty),
        (
            Opcode::Cmp | Opcode::Sel,
            Some(Cond::Eq | Cond::Ne | Cond::Lt | Cond::Le | Cond::Gt | Cond::Ge),
        ) => {
            let fits_either = matches!(second.place, Place::Imm(bits) if bits < 1 << 15);
            let keeps_value =
                second.ty == first.ty || fits_either || (second.ty, first.ty) == (Type::W, Type::D);
            (keeps_value && !is_negated).then_some(first.ty)
        }
        _ => None,
    }
}
