//! Programs of machine instructions, on virtual or on physical registers.
//!
//! Blocks have two kinds of edges. A lane follows the logical ones. The thread also takes the
//! physical ones, while the lanes that ended the block wait further on:
//!
//! ```text
//!        if                  logical   if → then, if → else, then → endif, else → endif
//!       /  \                 physical  then → else
//!    then ⇢ else
//!       \  /
//!      endif
//! ```

mod builder;
mod foreign;
pub mod lives;
mod memory;
mod registers;
mod rule;
mod verify;

pub use builder::{Builder, Condition, Rewriter, Span, block_exec, integer_type, lanes_on, parts};
pub use foreign::{cut_into_blocks, from_decoded};
use index_vec::IndexVec;
pub use memory::{Memory, MemoryEffect};
pub use registers::{Layout, Registers, Run, VFlag, VInst, VInstr, VOperand, VReg, Virtual};
pub use rule::Rule;
use smallvec::SmallVec;
pub use verify::verify;

use crate::{
    hardware::{
        abi::{Patch, Section},
        isa::{
            Flag, Grf, Inst, Opcode, Operand, Place,
            footprint::{Numbered, Through, Touch, Unit},
        },
    },
    ir::Origin,
    support::index::index_type,
};

index_type! { pub struct BlockId; }
index_type! {
    /// Names one instruction through all stages, from the one that makes it.
    pub struct InstrId;
}

/// The place of an instruction that a branch names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Start(BlockId),
    /// The branch that ends the block.
    End(BlockId),
}

impl Label {
    pub fn block(self) -> BlockId {
        let (Self::Start(block) | Self::End(block)) = self;
        block
    }
}

/// What later passes must know of an instruction, and its fields do not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role<R> {
    Plain,
    /// A `mov` between equal layouts, which goes if both ends get the same place. One that
    /// `gathers` fills in a part of a message.
    Copy {
        gathers: bool,
    },
    /// Keeps its source alive, and makes no code.
    Keep,
    /// The driver writes an address over its immediate.
    Relocated(Patch, Section),
    /// It lies before an entry point, whose offset must not depend on what compacts.
    FullSize,
    /// Starts its destination's life with no content, and makes no code.
    Undefined,
    /// An `endif` that names its own place goes on to the next instruction.
    Branch {
        jip: Label,
        uip: Option<Label>,
    },
    /// Its immediate counts from the address of these registers.
    AddressOf(R, u8),
    /// Its indirect operand stays within these registers.
    Indexes(R, u8),
    /// A `wait` for another thread to write this register.
    Receives(R),
}

#[derive(Clone, Copy, Debug)]
pub struct Instr<R = Grf, F = Flag> {
    pub inst: Inst<R, F>,
    pub id: InstrId,
    pub origin: Origin,
    pub rule: Rule,
    pub role: Role<R>,
    /// What the destination's registers held before still matters, in the lanes that are on.
    pub merges: bool,
    pub memory: MemoryEffect,
}

impl<R: Numbered, F: Numbered> Instr<R, F> {
    pub fn is_copy(&self) -> bool {
        matches!(self.role, Role::Copy { .. })
    }

    /// Whether it steers the thread, and so keeps its place at the edge of its block.
    pub fn is_control(&self) -> bool {
        matches!(self.role, Role::Branch { .. })
            || (self.inst.opcode.sources() == 0
                && !matches!(self.inst.opcode, Opcode::Nop | Opcode::Sync))
            || self.inst.opcode == Opcode::Ret
            || self.inst.send().is_some_and(|send| send.end_of_thread)
    }

    /// The instruction's footprint, with what its role adds. Reads come before writes.
    pub fn footprint(&self, mut visit: impl FnMut(Touch)) {
        let range = |first: R, count: u8| first.number()..first.number() + u32::from(count);
        let whole = |number, writes| Touch {
            unit: Unit::Grf(number),
            mask: u32::MAX,
            writes,
            through: Through::Implicit,
            nth: 0,
        };
        match self.role {
            Role::Indexes(first, count) => {
                self.inst.indirect_footprint(range(first, count), &mut visit)
            }
            Role::AddressOf(first, count) => {
                range(first, count).for_each(|number| visit(whole(number, false)))
            }
            _ => {}
        }
        self.inst.footprint(&mut visit);
        if let Role::Receives(reg) = self.role {
            visit(whole(reg.number(), true));
        }
    }
}

impl<R: Copy + PartialEq, F: Copy> Instr<R, F> {
    /// The same instruction on other registers. `place` maps a register and a byte offset in it.
    pub fn map_registers<S, G>(
        &self,
        place: impl Fn(R, u16) -> (S, u16),
        flag: impl Fn(F) -> G,
    ) -> Instr<S, G> {
        let operand = |operand: &Operand<R>| {
            let place = match operand.place {
                Place::Grf { reg, offset } => {
                    let (reg, offset) = place(reg, offset);
                    Place::Grf { reg, offset }
                }
                Place::Absent => Place::Absent,
                Place::Arf { reg, offset } => Place::Arf { reg, offset },
                Place::Indirect { address, offset } => Place::Indirect { address, offset },
                Place::Imm(bits) => Place::Imm(bits),
            };
            let &Operand { ty, region, negate, abs, channels, .. } = operand;
            Operand { place, ty, region, negate, abs, channels }
        };
        let role = match self.role {
            Role::Plain => Role::Plain,
            Role::Copy { gathers } => Role::Copy { gathers },
            Role::Keep => Role::Keep,
            Role::FullSize => Role::FullSize,
            Role::Relocated(patch, section) => Role::Relocated(patch, section),
            Role::Undefined => Role::Undefined,

            Role::Branch { jip, uip } => Role::Branch { jip, uip },
            Role::AddressOf(first, count) => Role::AddressOf(place(first, 0).0, count),
            Role::Indexes(first, count) => Role::Indexes(place(first, 0).0, count),
            Role::Receives(reg) => Role::Receives(place(reg, 0).0),
        };
        let Inst { opcode, exec, pred, cond, saturate, control, detail, ref dst, ref src, .. } =
            self.inst;
        let (dst, src, flag) = (
            operand(dst),
            [operand(&src[0]), operand(&src[1]), operand(&src[2])],
            flag(self.inst.flag),
        );
        let inst = Inst { opcode, exec, pred, cond, flag, saturate, control, dst, src, detail };
        let Self { id, origin, rule, merges, memory, .. } = *self;
        Instr { inst, role, id, origin, rule, merges, memory }
    }

    /// Whether it copies a place to itself.
    pub fn is_idle_copy(&self) -> bool {
        matches!(self.role, Role::Copy { .. }) && self.inst.dst.place == self.inst.src[0].place
    }
}

#[derive(Clone, Debug)]
pub struct Block<R = Grf, F = Flag> {
    /// A branch can stand only last, and an `endif` only first.
    pub instrs: Vec<Instr<R, F>>,
    /// Where a lane may go next.
    pub logical: SmallVec<[BlockId; 2]>,
    /// Where else the thread may go next, while the lanes that end this block wait.
    pub physical: SmallVec<[BlockId; 2]>,
    /// Loops around the block.
    pub depth: u32,
    /// Whether lanes that started the kernel may be off here.
    pub divergent: bool,
    /// Lanes may wait at this block's start while the thread runs the blocks from this one on.
    pub waits_from: Option<BlockId>,
}

impl<R, F> Default for Block<R, F> {
    fn default() -> Self {
        Self {
            instrs: Vec::new(),
            logical: SmallVec::new(),
            physical: SmallVec::new(),
            depth: 0,
            divergent: false,
            waits_from: None,
        }
    }
}

impl<R, F> Block<R, F> {
    /// A guess at how often it runs: eight times for each loop around it.
    pub fn weight(&self) -> u64 {
        8u64.pow(self.depth.min(6))
    }

    /// Where the thread may go next.
    pub fn successors(&self) -> impl Iterator<Item = BlockId> {
        self.logical.iter().chain(&self.physical).copied()
    }
}

/// The blocks lie in memory in the order of their ids.
#[derive(Clone, Debug)]
pub struct Program<R = Grf, F = Flag> {
    pub blocks: IndexVec<BlockId, Block<R, F>>,
    pub ids: Ids,
}

impl<R, F> Default for Program<R, F> {
    fn default() -> Self {
        Self { blocks: IndexVec::new(), ids: Ids::default() }
    }
}

impl<R, F> Program<R, F> {
    pub fn instrs(&self) -> impl Iterator<Item = &Instr<R, F>> {
        self.blocks.iter().flat_map(|block| &block.instrs)
    }
}

/// Hands out instruction ids.
#[derive(Clone, Debug, Default)]
pub struct Ids(u32);

impl Ids {
    pub fn fresh(&mut self) -> InstrId {
        self.0 += 1;
        InstrId::from_raw(self.0 - 1)
    }

    pub fn count(&self) -> usize {
        self.0 as usize
    }

    pub fn instr<R, F>(&mut self, inst: Inst<R, F>, origin: Origin, rule: Rule) -> Instr<R, F> {
        let (role, memory) = (Role::Plain, MemoryEffect::NONE);
        Instr { inst, id: self.fresh(), origin, rule, role, merges: false, memory }
    }
}

impl Instr {
    /// A bit for each general register that it reads, and for each that it writes.
    pub fn general_registers(&self) -> [u128; 2] {
        let mut sets = [0; 2];
        self.footprint(|touch| {
            if let Unit::Grf(number) = touch.unit {
                sets[usize::from(touch.writes)] |= 1 << number;
            }
        });
        sets
    }
}
