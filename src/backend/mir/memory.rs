//! Which memory an instruction may touch.

use super::{Instr, Role, Rule};
use crate::hardware::{
    abi::surface,
    isa::{
        Opcode,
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
    /// One register of the thread's scratch space.
    Scratch(u16),
}

impl Memory {
    pub fn number(self) -> u32 {
        match self {
            Self::Global => 0,
            Self::Local => 1,
            Self::Stack => 2,
            Self::Scratch(register) => 3 + u32::from(register),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryUse {
    None,
    Access {
        memory: Memory,
        writes: bool,
    },
    /// By an address, which may lie in a buffer or in the stack.
    Absolute {
        writes: bool,
    },
    Scratch {
        first: u16,
        count: u8,
        writes: bool,
    },
    /// No access that another thread could see may cross it.
    Barrier,
}

impl MemoryUse {
    pub fn of<R, F>(instr: &Instr<R, F>, target: Target) -> Self {
        let Some(send) = instr.inst.send() else {
            let waits = instr.inst.opcode == Opcode::Wait || matches!(instr.role, Role::Awaits);
            return if waits { Self::Barrier } else { Self::None };
        };
        let Ok(message) = send.message(target) else { return Self::Barrier };
        let writes = message.writes_memory();
        if let Message::Scratch { offset, registers, .. } = message {
            return Self::Scratch { first: offset, count: registers, writes };
        }
        // Other compilers number their surfaces in their own way.
        let own_surface = message.surface().filter(|_| instr.rule != Rule::Foreign);
        let memory = match (message.memory(), own_surface) {
            (None, _) => return Self::Barrier,
            (Some(message::Memory::Local), _) => Memory::Local,
            (_, Some(surface::CONSTANT)) if !writes => return Self::None,
            (_, Some(surface::STACK)) => Memory::Stack,
            (_, None) if instr.rule != Rule::Foreign => return Self::Absolute { writes },
            _ => Memory::Global,
        };
        Self::Access { memory, writes }
    }

    /// Visits each memory, with whether it counts as written.
    pub fn for_each(self, mut visit: impl FnMut(Memory, bool)) {
        match self {
            Self::None => {}
            Self::Access { memory, writes } => visit(memory, writes),
            Self::Absolute { writes } => {
                [Memory::Global, Memory::Stack].into_iter().for_each(|memory| visit(memory, writes))
            }
            Self::Scratch { first, count, writes } => {
                (first..first + u16::from(count))
                    .for_each(|register| visit(Memory::Scratch(register), writes));
            }
            Self::Barrier => {
                [Memory::Global, Memory::Local].into_iter().for_each(|memory| visit(memory, true))
            }
        }
    }
}
