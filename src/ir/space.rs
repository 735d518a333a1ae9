//! Address spaces.
//!
//! The first argument of an access is its space. That is a value, since a generic pointer lets each
//! lane choose, and so the ordinary folding of selects and parameters is what pins a space down.

use super::{Function, Inst, Value, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Space {
    /// The kernel's constant data, and then its constant arguments.
    Constant,
    /// The stacks of all items, end to end.
    Private,
    /// The buffer of the global argument with this binding.
    Buffer(u8),
    Local,
    /// All memory but local, by 64-bit addresses.
    Absolute,
}

impl Space {
    /// The binding of the first buffer or image.
    pub const FIRST_BINDING: u8 = 2;
    /// An offset that lies outside every memory.
    pub const NOWHERE: u64 = 1 << 31;

    /// The dword that stands for the space. Gen IR computes with these same numbers.
    pub const fn tag(self) -> u8 {
        match self {
            Self::Constant => 0,
            Self::Private => 1,
            Self::Buffer(binding) => binding,
            Self::Local => 254,
            Self::Absolute => 255,
        }
    }

    #[inline]
    pub fn from_tag(tag: u64) -> Option<Self> {
        let tag = u8::try_from(tag).ok()?;
        Some(Self::NAMED.into_iter().find(|it| it.tag() == tag).unwrap_or(Self::Buffer(tag)))
    }

    /// The spaces that every kernel has.
    pub const NAMED: [Self; 4] = [Self::Constant, Self::Private, Self::Local, Self::Absolute];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Constant => "constant",
            Self::Private => "private",
            Self::Buffer(_) => "global",
            Self::Local => "local",
            Self::Absolute => "absolute",
        }
    }

    pub fn address_width(self) -> Width {
        if self == Self::Absolute { Width::Qword } else { Width::Dword }
    }
}

impl Function {
    /// The value that names a space.
    pub fn space(&mut self, space: Space) -> Value {
        self.constant(space.tag().into(), Width::Dword)
    }

    /// The space that a value names, unless each lane chooses.
    #[inline]
    pub fn as_space(&self, value: Value) -> Option<Space> {
        self.as_constant(value).and_then(Space::from_tag)
    }

    /// The space of an access, unless each lane chooses. Lowering leaves no such choice.
    #[inline]
    pub fn space_of(&self, inst: &Inst) -> Option<Space> {
        inst.op.is_access().then(|| self.as_space(inst.args[0]))?
    }
}
