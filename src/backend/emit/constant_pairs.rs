//! Loads two scalar constants that lie side by side with one 64-bit immediate. A polynomial has one
//! for each term, since a `mad` takes no immediate.
//!
//! ```text
//! (W) mov (1) r4.2:d 7
//! (W) mov (1) r4.3:d 9      =>      (W) mov (1) r4.1:uq 0x900000007
//! ```

use crate::{
    backend::mir::{Instr, Program, Role, Rule},
    hardware::isa::{Exec, Grf, Inst, Opcode, Operand, Place, Region, Type, footprint::Unit},
};

/// How far ahead the second of a pair is looked for.
const REACH: usize = 8;

/// Says whether it joined any.
pub fn join(program: &mut Program) -> bool {
    let mut has_joined = false;
    for block in &mut program.blocks {
        let mut kept = 0;
        for index in 0..block.instrs.len() {
            let (earlier, rest) = block.instrs.split_at_mut(index);
            if rest[0].inst.opcode != Opcode::Mov
                || !join_to_earlier(&mut earlier[..kept], &rest[0])
            {
                if kept < index {
                    earlier[kept] = rest[0];
                }
                kept += 1;
            }
        }
        has_joined |= kept < block.instrs.len();
        block.instrs.truncate(kept);
    }
    has_joined
}

fn join_to_earlier(earlier: &mut [Instr], second: &Instr) -> bool {
    let Some((reg, offset, bits)) = scalar_constant(second) else { return false };
    let near = earlier.len().saturating_sub(REACH);
    let partner = |(index, first)| {
        let (.., bits) = scalar_constant(first).filter(|it| (it.0, it.1) == (reg, offset ^ 4))?;
        Some((index, bits))
    };
    let Some((index, other)) = earlier.iter().enumerate().skip(near).rev().find_map(partner) else {
        return false;
    };
    let mut is_free = true;
    for between in &earlier[index + 1..] {
        between.footprint(|touch| {
            is_free &= touch.unit != Unit::Grf(reg.0.into()) || touch.mask >> offset & 15 == 0
        });
    }
    if is_free {
        let [low, high] = if offset % 8 == 0 { [bits, other] } else { [other, bits] };
        let (first, place) = (&mut earlier[index], Place::Grf { reg, offset: offset & !4 });
        first.inst.dst = Operand::new(place, Type::UQ, Region::stride(1));
        first.inst.src[0] = Operand::imm(high << 32 | low, Type::UQ);
        first.rule = Rule::ConstantPair;
    }
    is_free
}

/// The register, the byte and the bits of a move of one dword.
fn scalar_constant(instr: &Instr) -> Option<(Grf, u16, u64)> {
    let Inst { opcode, exec, ref dst, src: [ref source, ..], .. } = instr.inst;
    let (Place::Grf { reg, offset }, Place::Imm(bits)) = (dst.place, source.place) else {
        return None;
    };
    let is_plain = instr.role == Role::Plain && !instr.inst.uses_flag() && !instr.inst.saturate;
    let is_dword = dst.ty.is_dword() && source.ty.is_dword();
    (opcode == Opcode::Mov && exec == Exec::SCALAR && is_plain && is_dword).then_some((
        reg,
        offset,
        bits & u64::from(u32::MAX),
    ))
}
