//! Which bytes an access touches, and which instructions may touch the same.

use index_vec::{IndexVec, index_vec};

use super::Unit;
use crate::{
    hardware::abi::surface,
    ir::{Function, Inst, LoopId, Op, Value},
};

/// Of each lane, in one load or store message.
pub const MESSAGE_DWORDS: usize = 4;
pub const MESSAGE_BYTES: i64 = 4 * MESSAGE_DWORDS as i64;

/// An address as a value and a constant.
pub fn split_address(function: &Function, address: Value) -> (Option<Value>, i64) {
    let sum = function
        .producer(address)
        .filter(|inst| matches!(inst.op, Op::Add) && inst.ty.is_integer());
    let split = sum.and_then(|sum| Some((Some(sum.args[0]), function.as_constant(sum.args[1])?)));
    let whole = || function.as_constant(address).map(|offset| (None, offset));
    // Offsets stay far enough from the ends of their range to be added to.
    let is_small = |&(_, offset): &(_, i64)| offset.unsigned_abs() < 1 << 30;
    let signed = |(base, offset)| (base, function.width(address).sign_extend(offset));
    split.or_else(whole).map(signed).filter(is_small).unwrap_or((Some(address), 0))
}

/// A set of the memories that are apart from each other. Any two buffers may be one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Spaces(u8);

impl Spaces {
    const NONE: Self = Self(0);
    pub const STACK: Self = Self(1);
    const LOCAL: Self = Self(2);
    const GLOBAL: Self = Self(4);
    pub const ALL: Self = Self(7);

    /// Constant memory is in none, since nothing writes it.
    pub fn of_surface(function: &Function, surface: Value) -> Self {
        match function.as_constant(surface).map(|bti| bti as u8) {
            Some(surface::CONSTANT) => Self::NONE,
            Some(surface::STACK) => Self::STACK,
            Some(surface::LOCAL) => Self::LOCAL,
            Some(surface::ABSOLUTE) => Self::GLOBAL.with(Self::STACK),
            Some(_) => Self::GLOBAL,
            None => Self::ALL,
        }
    }

    /// What may read differently after the instruction, by its own doing or by another thread's.
    pub fn changed_by(function: &Function, inst: &Inst) -> Self {
        match inst.op {
            Op::Store(access) if !access.volatile => Self::of_surface(function, inst.args[0]),
            Op::Keep => Self::NONE,
            op if op.has_effect() => {
                Self::reached_by(function, inst).with(Self::LOCAL).with(Self::GLOBAL)
            }
            _ => Self::NONE,
        }
    }

    /// What the instruction itself reads or writes.
    pub fn reached_by(function: &Function, inst: &Inst) -> Self {
        match inst.op {
            op if op.is_access() => Self::of_surface(function, inst.args[0]),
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
pub fn changed_spaces(unit: &Unit) -> IndexVec<LoopId, Spaces> {
    let function = &*unit.function;
    let mut changed = index_vec![Spaces::default(); unit.loops.all.len()];
    for (id, this) in unit.loops.all.iter_enumerated() {
        let insts = this.blocks.iter().flat_map(|&block| &function.blocks[block].insts);
        let own = insts.map(|&inst| Spaces::changed_by(function, &function.insts[inst]));
        changed[id] = own.fold(changed[id], Spaces::with);
        this.parent.inspect(|&parent| changed[parent] = changed[parent].with(changed[id]));
    }
    changed
}

/// The bytes of a load or store that is not volatile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Extent {
    pub surface: Value,
    pub spaces: Spaces,
    pub base: Option<Value>,
    pub start: i64,
    pub end: i64,
    pub guard: Option<Value>,
}

impl Extent {
    pub fn of(function: &Function, inst: &Inst) -> Option<Self> {
        let (Op::Load(access) | Op::Store(access)) = inst.op else { return None };
        let (base, start) = split_address(function, inst.args[1]);
        let size = elements(inst).len() as i64 * i64::from(inst.ty.width().bytes());
        let (surface, guard) = (inst.args[0], inst.guard);
        let spaces = Spaces::of_surface(function, surface);
        (!access.volatile).then_some(Self {
            surface,
            spaces,
            base,
            start,
            end: start + size,
            guard,
        })
    }

    /// Whether their offsets can be compared.
    pub fn shares_base(&self, other: &Self) -> bool {
        (self.surface, self.base) == (other.surface, other.base)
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
