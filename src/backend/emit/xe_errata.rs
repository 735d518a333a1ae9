//! The faults of Gen11 and later that need an instruction of no other use.

use smallvec::SmallVec;

use crate::{
    backend::mir::{Instr, Program, Rule},
    hardware::{
        isa::{
            Arf, Cond, Detail, Exec, Grf, Inst, Opcode, Operand, Place, Region, SyncFn, Type,
            message::{FencedMemory, Message},
        },
        target::{MemoryMessages, Target},
    },
};

pub fn work_around(program: &mut Program, target: Target) {
    let writes_accumulator =
        |instr: &Instr| instr.inst.control.acc_write || instr.inst.dst.is_accumulator();
    let must_clear = target.clears_accumulator && program.instrs().any(writes_accumulator);
    let mut is_first = target.has_scoreboard();
    for block in &mut program.blocks {
        let (mut live, old) = (LiveSends::default(), std::mem::take(&mut block.instrs));
        let (count, instrs) = (old.len(), &mut block.instrs);
        for (index, instr) in old.into_iter().enumerate() {
            let inst = &instr.inst;
            let mut add = |instrs: &mut Vec<Instr>, rule, inst| {
                instrs.push(program.ids.instr(inst, instr.origin, rule))
            };
            let ends = inst.send().is_some_and(|send| send.end_of_thread);
            if std::mem::take(&mut is_first) && !inst.exec.no_mask && inst.exec.offset > 0 {
                add(instrs, Rule::FirstInstruction, clear(Operand::null(Type::UD), 8));
            }
            if target.suppresses_reads && may_skip_reads(inst) {
                add(instrs, Rule::ReadSuppression, idle_select());
            }
            if must_clear && ends {
                add(
                    instrs,
                    Rule::ClearAccumulator,
                    clear(
                        Operand::new(
                            Place::Arf { reg: Arf::ACCUMULATOR, offset: 0 },
                            Type::F,
                            Region::stride(1),
                        ),
                        16,
                    ),
                );
            }
            if target.memory == MemoryMessages::Lsc && is_local_fence(inst, target) {
                add(
                    instrs,
                    Rule::DrainWrites,
                    Inst {
                        detail: Detail::Sync(SyncFn::AllWritten),
                        ..Inst::new(Opcode::Sync, Exec::SCALAR, Operand::ABSENT, &[])
                    },
                );
            }
            if target.live_sends == 0 {
                instrs.push(instr);
                continue;
            }
            live.retire(&instr);
            let (is_last, is_branch) = (index + 1 == count && !ends, inst.opcode.is_branch());
            let room = if inst.send().is_some() {
                target.live_sends - 1
            } else if is_last && is_branch {
                0
            } else {
                target.live_sends
            };
            live.limit(room, |retiring| add(instrs, Rule::RetireSend, retiring));
            instrs.push(instr);
            live.start(&instr);
            if is_last {
                live.limit(0, |retiring| add(instrs, Rule::RetireSend, retiring));
            }
        }
    }
}

fn clear(dst: Operand, size: u8) -> Inst {
    Inst::new(Opcode::Mov, Exec::unmasked(size), dst, &[Operand::imm(0, dst.ty)])
}

fn may_skip_reads(inst: &Inst) -> bool {
    matches!(inst.opcode, Opcode::If | Opcode::While | Opcode::Break)
        || (inst.send().is_some() && inst.pred.is_some() && !inst.dst.is_null())
}

/// Reads three sources, and changes nothing.
fn idle_select() -> Inst {
    let words = Operand::new(Place::Grf { reg: Grf(0), offset: 0 }, Type::W, Region::implied(4, 1));
    let mut inst = Inst::new(
        Opcode::Csel,
        Exec::unmasked(4),
        Operand { region: Region::stride(1), ..words },
        &[words; 3],
    );
    (inst.cond, inst.control.align16) = (Some(Cond::Eq), false);
    inst
}

fn is_local_fence(inst: &Inst, target: Target) -> bool {
    inst.send().is_some_and(|send| {
        matches!(send.message(target), Ok(Message::Fence { memory: FencedMemory::Local, .. }))
    })
}

/// The registers of the sends that nothing has had to wait for, the oldest first.
#[derive(Default)]
struct LiveSends(SmallVec<[[u128; 2]; 3]>);

impl LiveSends {
    fn start(&mut self, instr: &Instr) {
        self.0.extend(instr.inst.send().map(|_| instr.general_registers()));
    }

    fn retire(&mut self, instr: &Instr) {
        if !self.0.is_empty() {
            let [reads, writes] = instr.general_registers();
            self.0.retain(|&mut [payload, reply]| {
                writes & (payload | reply) == 0 && reads & reply == 0
            });
        }
    }

    /// Retires the oldest until `most` are left, each by a move of a payload register to itself.
    fn limit(&mut self, most: u8, mut emit: impl FnMut(Inst)) {
        while self.0.len() > usize::from(most) {
            let reg = self.0[0][0].trailing_zeros() as u8;
            self.0.retain(|&mut [payload, reply]| (payload | reply) >> reg & 1 == 0);
            let source =
                Operand::new(Place::Grf { reg: Grf(reg), offset: 0 }, Type::UD, Region::PAYLOAD);
            emit(Inst::new(
                Opcode::Mov,
                Exec::unmasked(8),
                Operand { region: Region::stride(1), ..source },
                &[source],
            ));
        }
    }
}
