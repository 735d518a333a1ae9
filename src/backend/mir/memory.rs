//! Which memory an instruction may touch. Whoever makes a message states that.

use crate::hardware::{
    isa::{
        Detail, Inst, Opcode, SyncFn,
        message::{self, Message},
    },
    target::Target,
};

/// Two accesses may overlap only if their `Memory` is equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    /// All buffers and images, since two arguments may name the same one.
    Global,
    Local,
    Stack,
    /// Every volatile access writes this, so that they keep their order.
    Volatile,
    /// One register of the thread's scratch space.
    Scratch(u16),
}

impl Memory {
    const WHOLE: [Self; 4] = [Self::Global, Self::Local, Self::Stack, Self::Volatile];

    pub const fn number(self) -> u32 {
        match self {
            Self::Global => 0,
            Self::Local => 1,
            Self::Stack => 2,
            Self::Volatile => 3,
            Self::Scratch(register) => 4 + register as u32,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryEffect {
    /// Each set has a bit for each memory's number.
    Access { reads: u8, writes: u8 },
    /// A spill or a fill, in registers from the start of scratch space.
    Scratch { first: u16, count: u8, writes: bool },
}

impl MemoryEffect {
    pub const NONE: Self = Self::of(&[], false);
    /// No access that another thread could see may cross it.
    pub const BARRIER: Self = Self::of(&[Memory::Global, Memory::Local, Memory::Volatile], true);

    pub const fn of(memories: &[Memory], writes: bool) -> Self {
        let (mut set, mut index) = (0, 0);
        while index < memories.len() {
            set |= 1 << memories[index].number();
            index += 1;
        }
        Self::Access { reads: set, writes: if writes { set } else { 0 } }
    }

    /// Both at once. Neither may be a spill or a fill.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Access { reads, writes }, Self::Access { reads: more, writes: others }) => {
                Self::Access { reads: reads | more, writes: writes | others }
            }
            _ => unreachable!("spills are made after selection has ordered the accesses"),
        }
    }

    pub fn is_volatile(self) -> bool {
        matches!(self, Self::Access { reads, .. } if reads >> Memory::Volatile.number() & 1 != 0)
    }

    pub fn is_barrier(self) -> bool {
        matches!(self, Self::Access { .. }) && self.and(Self::BARRIER) == self
    }

    /// All that the fields of another compiler's instruction tell.
    pub fn decoded(inst: &Inst, target: Target) -> Self {
        let Some(send) = inst.send() else {
            return if inst.opcode == Opcode::Wait || inst.detail == Detail::Sync(SyncFn::Barrier) {
                Self::BARRIER
            } else {
                Self::NONE
            };
        };
        let Ok(message) = send.message(target) else { return Self::BARRIER };
        let writes = message.writes_memory();
        match (message, message.memory()) {
            (Message::Scratch { offset, registers, .. }, _) => {
                Self::Scratch { first: offset, count: registers, writes }
            }
            (_, None) => Self::BARRIER,
            (_, Some(message::Memory::Local)) => Self::of(&[Memory::Local], writes),
            (_, Some(_)) => Self::of(&[Memory::Global], writes),
        }
    }

    /// Visits each memory, with whether it counts as written.
    pub fn for_each(self, mut visit: impl FnMut(Memory, bool)) {
        match self {
            Self::Access { reads: 0, .. } => {}
            Self::Access { reads, writes } => {
                let touched = Memory::WHOLE.into_iter().filter(|it| reads >> it.number() & 1 != 0);
                touched.for_each(|memory| visit(memory, writes >> memory.number() & 1 != 0));
            }
            Self::Scratch { first, count, writes } => {
                (0..count.into()).for_each(|nth: u16| visit(Memory::Scratch(first + nth), writes));
            }
        }
    }
}
