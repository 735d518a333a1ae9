//! Alias analysis: which bytes an access touches, and which instructions may touch the same.

use index_vec::IndexVec;

use super::linear::split_constant;
use crate::ir::{Function, Inst, LoopId, Loops, Op, Space, Value};

/// A set of the memories that are apart from each other. Any two buffers may be one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Spaces(u8);

impl Spaces {
    const NONE: Self = Self(0);
    pub const PRIVATE: Self = Self(1);
    const LOCAL: Self = Self(2);
    const GLOBAL: Self = Self(4);
    /// No address leads to these.
    const ARRAYS: Self = Self(8);
    pub const ALL: Self = Self(7);

    /// Constant memory is in none, since nothing writes it.
    pub fn of(function: &Function, space: Value) -> Self {
        match function.as_space(space) {
            Some(Space::Constant) => Self::NONE,
            Some(Space::Private) => Self::PRIVATE,
            Some(Space::Local) => Self::LOCAL,
            Some(Space::Absolute) => Self::GLOBAL.with(Self::PRIVATE),
            Some(Space::Buffer(_)) => Self::GLOBAL,
            None => Self::ALL,
        }
    }

    /// What may read differently after the instruction, by its own doing or by another thread's.
    pub fn changed_by(function: &Function, inst: &Inst) -> Self {
        match inst.op {
            Op::Store(access) if !access.volatile => Self::of(function, inst.args[0]),
            Op::Keep => Self::NONE,
            Op::WriteArray(_) => Self::ARRAYS,
            op if op.has_effect() => {
                Self::reached_by(function, inst).with(Self::LOCAL).with(Self::GLOBAL)
            }
            _ => Self::NONE,
        }
    }

    /// What the instruction itself reads or writes.
    pub fn reached_by(function: &Function, inst: &Inst) -> Self {
        match inst.op {
            op if op.is_access() => Self::of(function, inst.args[0]),
            Op::ReadArray(_) => Self::ARRAYS,
            op if op.reads_memory() => Self::GLOBAL,
            _ => Self::NONE,
        }
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// What each loop, with those inside it, may change.
pub fn changed_spaces(function: &Function, loops: &Loops) -> IndexVec<LoopId, Spaces> {
    let of_block = |block| {
        let changes = function.insts_of(block).map(|inst| Spaces::changed_by(function, inst));
        changes.fold(Spaces::NONE, Spaces::with)
    };
    loops.fold(of_block, Spaces::with)
}

/// The bytes of a load or store that is not volatile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Extent {
    pub space: Value,
    pub spaces: Spaces,
    pub base: Option<Value>,
    pub start: i64,
    pub end: i64,
    pub guard: Option<Value>,
}

impl Extent {
    pub fn of(function: &Function, inst: &Inst) -> Option<Self> {
        let (Op::Load(access) | Op::Store(access)) = inst.op else { return None };
        let (base, start) = split_constant(function, inst.args[1]);
        let size = elements(inst).len() as i64 * i64::from(inst.ty.width().bytes());
        let (space, guard) = (inst.args[0], inst.guard);
        let spaces = Spaces::of(function, space);
        (!access.volatile).then_some(Self { space, spaces, base, start, end: start + size, guard })
    }

    /// Whether their offsets can be compared.
    pub fn shares_base(&self, other: &Self) -> bool {
        (self.space, self.base) == (other.space, other.base)
    }

    pub fn may_overlap(&self, other: &Self) -> bool {
        self.spaces.meets(other.spaces)
            && (!self.shares_base(other) || (self.start < other.end && other.start < self.end))
    }

    pub fn covers(&self, other: &Self) -> bool {
        self.shares_base(other) && self.start <= other.start && other.end <= self.end
    }

    pub fn size(&self) -> i64 {
        self.end - self.start
    }

    /// From the first byte of either to the last.
    pub fn spanning(self, other: &Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end), ..self }
    }
}

/// What a load gives, or a store takes.
pub fn elements(inst: &Inst) -> &[Value] {
    if inst.results.is_empty() { &inst.args[2..] } else { &inst.results }
}
