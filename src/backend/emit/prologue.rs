//! The code with which an Xe-HPG thread loads its own payload.
//!
//! Memory holds the data that all threads share, less the first register, and then each thread's
//! local ids. A thread that starts at 0 has only that first register, in r1. One whose ids the
//! hardware has made starts at the second entry, with the ids and that register in their places.

use crate::{
    backend::mir::{Instr, InstrId, Program, Role, Rule},
    hardware::{
        isa::{
            Detail, Exec, FULL_BYTES, GRF_COUNT, Grf, Inst, Opcode, Operand, Place, REGISTER,
            Region, SyncFn, Type,
            message::{Access, BlockSize, Cache, INCOHERENT_SURFACE, Message},
        },
        target::Target,
    },
    ir::Origin,
};

/// An entry point lies at a multiple of this many bytes.
const ENTRY_ALIGNMENT: usize = 64;
/// The register that ends the thread is free until then.
const HEADER: u8 = GRF_COUNT as u8 - 1;
const BLOCKS: [(u32, BlockSize); 3] =
    [(4, BlockSize::Owords8), (2, BlockSize::Owords4), (1, BlockSize::Owords2)];

/// In bytes.
pub struct Sizes {
    pub local_ids: u32,
    /// Of the shared data: what the kernel reads, and all that the driver gives.
    pub read: u32,
    pub given: u32,
}

fn scalar(reg: u8, offset: u16, ty: Type) -> Operand {
    Operand::new(Place::Grf { reg: Grf(reg), offset }, ty, Region::SCALAR)
}
fn whole(reg: u8) -> Operand {
    Operand { region: Region::PAYLOAD, ..scalar(reg, 0, Type::UD) }
}
fn inst(opcode: Opcode, size: u8, dst: Operand, sources: &[Operand]) -> Inst {
    let mut inst = Inst::new(
        opcode,
        Exec::unmasked(size),
        Operand { region: Region::stride(1), ..dst },
        sources,
    );
    inst.control.align16 = false;
    inst
}

fn address() -> Operand {
    scalar(HEADER, 8, Type::UD)
}
fn advance(bytes: u32) -> Inst {
    inst(Opcode::Add, 1, address(), &[address(), Operand::imm(bytes.into(), Type::UD)])
}

fn start() -> [Inst; 2] {
    [
        inst(Opcode::Mov, 8, whole(HEADER), &[Operand::imm(0, Type::UD)]),
        inst(
            Opcode::And,
            1,
            address(),
            &[scalar(0, 0, Type::UD), Operand::imm((!63u32).into(), Type::UD)],
        ),
    ]
}

fn load(code: &mut Vec<Inst>, mut first: u32, mut registers: u32, target: Target) {
    while let Some(&(count, size)) = BLOCKS.iter().find(|block| block.0 <= registers) {
        let message = Message::OwordBlock {
            access: Access::Read,
            cache: Cache::Data,
            surface: INCOHERENT_SURFACE,
            size,
            aligned: false,
        };
        let send = message
            .lengths(true)
            .and_then(|lengths| message.send(target, lengths).ok())
            .expect("the target has the message");
        code.push(Inst {
            detail: Detail::Send(send),
            ..inst(Opcode::Send, 8, whole(first as u8), &[whole(HEADER)])
        });
        (first, registers) = (first + count, registers - count);
        code.extend((registers > 0).then(|| advance(count * REGISTER)));
    }
}

/// Gives the last instruction before the second entry.
pub fn add(program: &mut Program, sizes: &Sizes, target: Target) -> InstrId {
    let (ids, inline) = (sizes.local_ids / REGISTER, 1 + sizes.local_ids / REGISTER);
    let thread = scalar(HEADER, 0, Type::UW);
    let mut code = Vec::from(start());
    code.push(inst(
        Opcode::And,
        1,
        thread,
        &[scalar(0, 8, Type::UW), Operand::imm(0xff, Type::UW)],
    ));
    code.extend((sizes.given > REGISTER).then(|| advance(sizes.given - REGISTER)));
    code.push(inst(
        Opcode::Mad,
        1,
        address(),
        &[address(), thread, Operand::imm(sizes.local_ids.into(), Type::UW)],
    ));
    code.push(inst(Opcode::Mov, 8, whole(inline as u8), &[whole(1)]));
    load(&mut code, 1, ids, target);
    // Waiting here spares the usual entry the waits.
    code.push(Inst {
        detail: Detail::Sync(SyncFn::AllWritten),
        ..Inst::new(Opcode::Sync, Exec::SCALAR, Operand::ABSENT, &[])
    });
    let entry = code.len();
    if sizes.read > REGISTER {
        code.extend(start());
        load(&mut code, inline + 1, sizes.read / REGISTER - 1, target);
    }
    let added: Vec<_> = code
        .into_iter()
        .map(|inst| program.ids.instr(inst, Origin::default(), Rule::LoadPayload))
        .collect();
    let instrs = &mut program.blocks.raw[0].instrs;
    instrs.splice(..0, added);
    instrs[entry - 1].id
}

/// Pads the first entry, which ends in `last`, and gives the offset of the second.
pub fn align_entry(program: &mut Program, last: InstrId) -> u32 {
    let instrs = &mut program.blocks.raw[0].instrs;
    let count = instrs.iter().position(|instr| instr.id == last).map_or(0, |index| index + 1);
    let padded = count.next_multiple_of(ENTRY_ALIGNMENT / FULL_BYTES);
    let nop = Inst::new(Opcode::Nop, Exec::masked(1), Operand::ABSENT, &[]);
    let padding: Vec<Instr> = (count..padded)
        .map(|_| program.ids.instr(nop, Origin::default(), Rule::EntryPadding))
        .collect();
    instrs.splice(count..count, padding);
    instrs[..padded].iter_mut().for_each(|instr| instr.role = Role::FullSize);
    (padded * FULL_BYTES) as u32
}
