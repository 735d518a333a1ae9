//! Drops a move of a constant to a register that holds it already.
//!
//! A variable gets its first value once for the way round a loop and once for the way into it. Only
//! allocation shows that both are one register.
//!
//! ```text
//! mov r8 0                    mov r8 0
//! if                  =>      if
//!   mov r8 0                    loop …
//!   loop …
//! ```

use index_vec::{IndexVec, index_vec};

use smallvec::SmallVec;

use crate::{
    backend::mir::{BlockId, Instr, Program, Role},
    hardware::isa::{Inst, Opcode, Place, footprint::Unit},
};

/// Registers, each with a bit for each of its bytes.
type Bytes = SmallVec<[(u32, u32); 2]>;

/// Says whether it dropped any.
pub fn drop_repeated(program: &mut Program) -> bool {
    let mut ways_in: IndexVec<BlockId, u32> = index_vec![0; program.blocks.len()];
    program.blocks.iter().flat_map(|block| block.successors()).for_each(|to| ways_in[to] += 1);
    let (mut held, mut has_dropped, mut falls_through) =
        (Vec::<(Inst, Bytes)>::new(), false, false);
    for (id, block) in program.blocks.iter_mut_enumerated() {
        // Elsewhere, lanes may come on that have not run the first move.
        if !falls_through || ways_in[id] > 1 || block.waits_from.is_some() {
            held.clear();
        }
        falls_through = block.logical.contains(&(id + 1));
        block.instrs.retain(|instr| {
            let is_constant = is_constant(instr);
            if is_constant && held.iter().any(|it| it.0 == instr.inst) {
                has_dropped = true;
                return false;
            }
            if is_constant || !held.is_empty() {
                let written = written(instr);
                let is_hit = |old: &(u32, u32)| {
                    written.iter().any(|new| new.0 == old.0 && new.1 & old.1 != 0)
                };
                held.retain(|it| !it.1.iter().any(is_hit));
                held.extend(is_constant.then_some((instr.inst, written)));
            }
            true
        });
    }
    has_dropped
}

fn is_constant(instr: &Instr) -> bool {
    let inst = &instr.inst;
    let is_plain = instr.role == Role::Plain && inst.pred.is_none() && inst.cond.is_none();
    inst.opcode == Opcode::Mov
        && inst.src[0].is_imm()
        && is_plain
        && matches!(inst.dst.place, Place::Grf { .. })
        && !inst.exec.no_mask
}

fn written(instr: &Instr) -> Bytes {
    let mut registers = Bytes::new();
    instr.footprint(|touch| {
        if let (Unit::Grf(number), true) = (touch.unit, touch.writes) {
            registers.push((number, touch.mask));
        }
    });
    registers
}
