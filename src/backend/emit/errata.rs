//! The hardware's faults that depend on the final registers and order.

use crate::{
    backend::mir::{Program, Rule},
    hardware::{
        isa::{
            Arf, Detail, Exec, GRF_BYTES, Inst, MathFn, Opcode, Operand, Place, Region,
            ThreadControl, Type,
        },
        target::Target,
    },
};

pub fn work_around(program: &mut Program, target: Target) {
    // A bit for each flag. Only the last block is sure to run after the others.
    let (mut unread, last) = (0, program.blocks.last_idx());
    let mut may_need_gaps = false;
    for (id, block) in program.blocks.iter_mut_enumerated() {
        let mut unread_here = if id == last { std::mem::take(&mut unread) } else { 0 };
        for inst in block.instrs.iter_mut().map(|instr| &mut instr.inst) {
            match inst.opcode {
                Opcode::Cmp if inst.dst.is_null() => mend_null_compare(inst, target),
                Opcode::Math | Opcode::Wait => may_need_gaps = true,
                _ => {}
            }
            let halves = if inst.exec.size > 16 { 0b11 } else { 1 << (inst.exec.offset / 16) };
            if inst.writes_flag() {
                unread_here |= halves << inst.flag.0;
            } else if inst.pred.is_some() {
                unread_here &= !(halves << inst.flag.0);
            }
        }
        unread |= unread_here;
    }
    if target.align1_ternaries {
        super::xe_errata::work_around(program, target);
    }
    if may_need_gaps {
        leave_gaps(program, target);
    }
    if target.unread_flags_hang {
        read_flags(program, unread);
    }
}

fn mend_null_compare(inst: &mut Inst, target: Target) {
    if target.compare_switches {
        inst.control.thread = ThreadControl::Switch;
    }
    if target.compare_needs_dwords && inst.exec.size == 16 {
        inst.dst = Operand::null(Type::D);
    }
}

fn needs_gap(first: &Inst, second: &Inst, target: Target) -> bool {
    match first.detail {
        Detail::Math(MathFn::Pow | MathFn::Fdiv) => {
            let step = second.dst.region.hstride * second.dst.ty.bytes();
            // A null destination counts too, so its footprint would not do.
            let start = if let Place::Grf { offset, .. } = second.dst.place { offset } else { 0 };
            let last = usize::from(second.exec.size - 1) * usize::from(step);
            target.math_needs_gap && usize::from(start) + last >= GRF_BYTES
        }
        _ => first.opcode == Opcode::Wait && second.opcode == Opcode::Wait,
    }
}

fn leave_gaps(program: &mut Program, target: Target) {
    let mut next_block_start: Option<Inst> = None;
    for instrs in program.blocks.iter_mut().rev().map(|block| &mut block.instrs) {
        let is_gap_after = |&index: &usize| {
            let next = instrs.get(index + 1).map(|next| &next.inst).or(next_block_start.as_ref());
            next.is_some_and(|next| needs_gap(&instrs[index].inst, next, target))
        };
        let gaps: Vec<_> = (0..instrs.len()).filter(is_gap_after).collect();
        if !gaps.is_empty() {
            let mut gaps = gaps.into_iter().peekable();
            let nop = Inst::new(Opcode::Nop, Exec::masked(1), Operand::ABSENT, &[]);
            for (index, instr) in std::mem::take(instrs).into_iter().enumerate() {
                instrs.push(instr);
                if gaps.next_if_eq(&index).is_some() {
                    instrs.push(program.ids.instr(nop, instr.origin, Rule::Gap));
                }
            }
        }
        next_block_start = instrs.first().map(|first| first.inst).or(next_block_start);
    }
}

/// Reads the flags just before the thread ends, two to a register.
fn read_flags(program: &mut Program, flags: u8) {
    for register in (0..2).filter(|register| flags >> (2 * register) & 0b11 != 0) {
        let place = Place::Arf { reg: Arf(Arf::FLAG.0 + register), offset: 0 };
        let source = Operand::new(place, Type::UD, Region::SCALAR);
        let read = Inst::new(Opcode::Mov, Exec::SCALAR, Operand::null(Type::UD), &[source]);
        let last = program.blocks.last_idx();
        let instrs = &mut program.blocks[last].instrs;
        let end = instrs.len() - 1;
        instrs.insert(end, program.ids.instr(read, instrs[end].origin, Rule::UnreadFlag));
    }
}
