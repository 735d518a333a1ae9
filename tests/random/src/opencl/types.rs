//! The types of random kernels' variables.

use std::{fmt, rc::Rc};

use fastrand::Rng;

use crate::pick;

/// An integer, or a vector of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Number {
    pub bits: u32,
    pub is_signed: bool,
    pub lanes: usize,
}

pub const UINT: Number = Number { bits: 32, is_signed: false, lanes: 1 };
pub const WIDTHS: [u32; 4] = [8, 16, 32, 64];
pub const LANES: [usize; 6] = [1, 2, 3, 4, 8, 16];

impl Number {
    pub fn random(rng: &mut Rng, lanes: usize) -> Self {
        Self { bits: pick(rng, &[8, 16, 32, 32, 32, 64]), is_signed: rng.bool(), lanes }
    }

    /// Long vectors are rare, since they make long code.
    pub fn any(rng: &mut Rng) -> Self {
        let lanes = match rng.u32(..40) {
            0 => pick(rng, &[8, 16]),
            1..10 => rng.usize(2..=4),
            _ => 1,
        };
        Self::random(rng, lanes)
    }

    /// The type of a kernel's buffers, which has no padding.
    pub fn element(rng: &mut Rng) -> Self {
        let lanes = pick(rng, &[1, 1, 1, 1, 1, 1, 2, 4]);
        Self::random(rng, lanes)
    }

    pub fn with_lanes(self, lanes: usize) -> Self {
        Self { lanes, ..self }
    }

    pub fn unsigned(self) -> Self {
        Self { is_signed: false, ..self }
    }

    pub fn bytes(self) -> usize {
        self.bits as usize / 8 * self.lanes
    }

    /// The name of `base` with this many lanes.
    pub fn vector_of(self, base: &str) -> String {
        if self.lanes == 1 { base.into() } else { format!("{base}{}", self.lanes) }
    }

    /// Converts a value that has as many lanes.
    pub fn convert(self, value: &str) -> String {
        if self.lanes == 1 {
            format!("({self})({value})")
        } else {
            format!("convert_{self}({value})")
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let base = ["char", "short", "int", "long"][self.bits.ilog2() as usize - 3];
        write!(f, "{}{}", if self.is_signed { "" } else { "u" }, self.vector_of(base))
    }
}

#[derive(Clone, PartialEq, Eq)]
pub enum Type {
    Number(Number),
    Array(Rc<Type>, usize),
    Record(Rc<Record>),
}

/// Its members are `m0`, `m1` and so on. A union's all have one size and no padding.
#[derive(PartialEq, Eq)]
pub struct Record {
    pub name: String,
    pub is_union: bool,
    pub members: Vec<Type>,
}

impl Type {
    /// A member or a variable, which may hold the records so far.
    pub fn random(rng: &mut Rng, records: &[Rc<Record>]) -> Self {
        let single = match rng.u32(..4) {
            0 if !records.is_empty() => Self::Record(pick(rng, records)),
            _ => Self::Number(Number::any(rng)),
        };
        let length = rng.usize(2..=5);
        let is_array = rng.u32(..4) == 0 && single.scalars() * length <= 16;
        if is_array { Self::Array(single.into(), length) } else { single }
    }

    pub fn scalars(&self) -> usize {
        match self {
            Self::Number(number) => number.lanes,
            Self::Array(element, length) => element.scalars() * length,
            Self::Record(record) if record.is_union => record.members[0].scalars(),
            Self::Record(record) => record.members.iter().map(Self::scalars).sum(),
        }
    }

    pub fn declare(&self, name: &str) -> String {
        match self {
            Self::Number(number) => format!("{number} {name}"),
            Self::Array(element, length) => element.declare(&format!("{name}[{length}]")),
            Self::Record(record) => format!("{} {name}", record.name),
        }
    }
}

impl Record {
    pub fn random(rng: &mut Rng, name: String, earlier: &[Rc<Self>]) -> Self {
        let (is_union, bytes) = (rng.u32(..3) == 0, pick(rng, &[8, 16]));
        let member = |_| match Number::random(rng, 1) {
            _ if !is_union => Type::random(rng, earlier),
            scalar if rng.bool() => Type::Number(scalar.with_lanes(bytes / scalar.bytes())),
            scalar => Type::Array(Type::Number(scalar).into(), bytes / scalar.bytes()),
        };
        Self { name, is_union, members: (0..3).map(member).collect() }
    }

    pub fn definition(&self, is_packed: bool) -> String {
        let member = |(index, ty): (usize, &Type)| ty.declare(&format!("m{index}")) + "; ";
        format!(
            "typedef {}{} {{ {}}} {};",
            if self.is_union { "union" } else { "struct" },
            if is_packed { " __attribute__((packed))" } else { "" },
            self.members.iter().enumerate().map(member).collect::<String>(),
            self.name
        )
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Private,
    Global,
    Local,
    Generic,
}

impl Space {
    pub const ALL: [Self; 4] = [Self::Private, Self::Global, Self::Local, Self::Generic];

    pub fn qualifier(self) -> &'static str {
        ["private ", "global ", "local ", ""][self as usize]
    }
}
