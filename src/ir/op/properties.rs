//! The columns of the table of operations, and the questions that passes ask of it.

use super::{Op, Scope};
use crate::ir::{Space, Type, Width};

#[derive(Clone, Copy, Debug)]
pub struct Properties {
    pub effect: Effect,
    pub divergence: Divergence,
    /// It involves other lanes, and so never moves across control flow.
    pub is_convergent: bool,
    /// Its two arguments may be exchanged.
    pub commutes: bool,
    pub types: Types,
    pub operands: Operands,
    pub results: Results,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Pure,
    /// Pure, but it must not run in a thread that did not ask for it.
    Unspeculatable,
    ReadsLanes,
    ReadsMemory,
    WritesMemory,
    /// An atomic or a volatile load, through which items may talk with no barrier.
    Observes,
    /// A volatile store, through which items may talk likewise.
    Publishes,
    /// It touches no memory itself, and must stay where it is.
    Orders,
}

/// When the results may differ between the active lanes of a thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Divergence {
    Never,
    /// Where any argument does.
    Inherited,
    /// Where the last argument, which is a lane's number, does.
    OfLaneNumber,
    Always,
}

/// The types that an operation exists for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Types {
    Any,
    Bool,
    /// Integers and bools.
    Bits,
    Numbers,
    Integers,
    Reals,
    DwordIntegers,
    Dwords,
    DwordsAndQwords,
    /// The instruction's type means nothing.
    Ignored,
}

impl Types {
    fn contains(self, ty: Type) -> bool {
        match self {
            Self::Any | Self::Ignored => true,
            Self::Bool => ty == Type::Bool,
            Self::Bits => !ty.is_float(),
            Self::Numbers => ty != Type::Bool,
            Self::Integers => ty.is_integer(),
            Self::Reals => ty.is_float(),
            Self::DwordIntegers => matches!(ty, Type::S32 | Type::U32),
            Self::Dwords => ty.width() == Width::Dword,
            Self::DwordsAndQwords => ty.width() >= Width::Dword,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// It has the instruction's type.
    Own,
    Of(Type),
    /// It has the type that a conversion starts from.
    Source,
    /// The address space of an access.
    Space,
    /// A dword, or a qword in the absolute space.
    Address,
    /// An integer of any width.
    Count,
    /// It is wide enough to have the part that is extracted.
    Whole,
    /// One of the equal parts that make up the result.
    Part,
}

/// The `fixed` ones come first, and then from `least` to `most` of the `repeated` one.
#[derive(Clone, Copy, Debug)]
pub struct Operands {
    pub fixed: &'static [Operand],
    pub repeated: Operand,
    pub least: usize,
    pub most: usize,
}

impl Operands {
    pub const fn exactly(fixed: &'static [Operand]) -> Self {
        Self { fixed, repeated: Operand::Own, least: 0, most: 0 }
    }

    pub const fn then(self, repeated: Operand, least: usize, most: usize) -> Self {
        Self { repeated, least, most, ..self }
    }

    pub fn at(&self, index: usize) -> Operand {
        self.fixed.get(index).copied().unwrap_or(self.repeated)
    }
}

/// All but `Bool` have the instruction's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Results {
    None,
    One,
    Bool,
    Texel,
    /// From one to `MAX_ELEMENTS`.
    Elements,
}

/// The most elements of one access.
pub const MAX_ELEMENTS: usize = 16;

/// The most dwords that one message moves for each lane.
pub const MESSAGE_DWORDS: usize = 4;

/// The sizes at which a uniform load is worth the header of a block message.
pub const BLOCK_DWORDS: [usize; 2] = [16, 8];

impl Properties {
    pub(super) const fn pure(types: Types, operands: Operands) -> Self {
        let (effect, divergence, results) = (Effect::Pure, Divergence::Inherited, Results::One);
        Self { effect, divergence, is_convergent: false, commutes: false, types, operands, results }
    }

    pub(super) const fn commutative(self) -> Self {
        Self { commutes: true, ..self }
    }

    pub(super) const fn convergent(self) -> Self {
        Self { is_convergent: true, ..self }
    }

    pub(super) const fn with(self, effect: Effect, results: Results) -> Self {
        Self { effect, results, ..self }
    }

    pub(super) const fn diverging(self, divergence: Divergence) -> Self {
        Self { divergence, ..self }
    }
}

impl Op {
    /// Whether the operation exists for the type.
    pub fn takes(self, ty: Type) -> bool {
        self.properties().types.contains(ty)
            && !matches!(self, Self::Convert { from: Type::Bool, .. })
    }

    /// How an argument is read. Where the operation leaves its width open, this is the usual one.
    pub fn argument_type(self, ty: Type, index: usize, space: Option<Space>) -> Type {
        match (self.properties().operands.at(index), self) {
            (Operand::Source, Self::Convert { from, .. }) | (Operand::Of(from), _) => from,
            (Operand::Own | Operand::Source, _) => ty,
            (Operand::Address, _) => space.map_or(Width::Dword, Space::address_width).unsigned(),
            (Operand::Space | Operand::Count | Operand::Whole | Operand::Part, _) => Type::U32,
        }
    }

    pub fn result_width(self, ty: Type) -> Width {
        if self.properties().results == Results::Bool { Width::Bool } else { ty.width() }
    }

    /// Whether the results depend on the arguments alone, so that it may be merged or dropped.
    #[inline]
    pub fn is_pure(self) -> bool {
        matches!(self.properties().effect, Effect::Pure | Effect::Unspeculatable)
    }

    pub fn may_speculate(self) -> bool {
        self.properties().effect == Effect::Pure
    }

    /// Whether it must run even if nothing uses its results.
    #[inline]
    pub fn has_effect(self) -> bool {
        match self.properties().effect {
            Effect::Pure | Effect::Unspeculatable | Effect::ReadsLanes | Effect::ReadsMemory => {
                false
            }
            Effect::WritesMemory | Effect::Observes | Effect::Publishes | Effect::Orders => true,
        }
    }

    pub fn reads_memory(self) -> bool {
        matches!(self.properties().effect, Effect::ReadsMemory | Effect::Observes)
    }

    /// Whether items may talk through it with no barrier.
    pub fn synchronises(self) -> bool {
        matches!(self.properties().effect, Effect::Observes | Effect::Publishes)
    }

    /// Whether it takes an address space and an address.
    #[inline]
    pub fn is_access(self) -> bool {
        matches!(self.properties().operands.fixed, [Operand::Space, ..])
    }

    /// Whether it may run in only some of the active lanes, under a guard.
    pub fn may_have_guard(self) -> bool {
        self.is_access() && !self.is_convergent()
    }

    /// Whether all lanes get the same result, whatever their arguments.
    pub fn is_uniform(self) -> bool {
        self.properties().divergence == Divergence::Never
    }

    pub fn is_convergent(self) -> bool {
        self.properties().is_convergent
    }

    #[inline]
    pub fn commutes(self) -> bool {
        self.properties().commutes
    }

    /// Whether every thread of the group must be at the instruction before any goes on.
    pub fn waits_for_group(self) -> bool {
        matches!(
            self,
            Self::Barrier(_)
                | Self::Broadcast
                | Self::Collective { scope: Scope::Workgroup, .. }
                | Self::Vote { scope: Scope::Workgroup, .. }
        )
    }
}
