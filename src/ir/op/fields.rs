//! What an operation holds besides its arguments. A table's row is the name in the IR's text.

use std::fmt;

use crate::{ir::Type, support::table::table};

table! {
    /// With a NaN, only `Ne` holds.
    pub enum Comparison: &'static str {
        Eq => "eq",
        Ne => "ne",
        Lt => "lt",
        Le => "le",
        Gt => "gt",
        Ge => "ge",
    }
}

impl Comparison {
    /// The comparison of integers that holds where this one does not.
    pub fn inverse(self) -> Self {
        [Self::Ne, Self::Eq, Self::Ge, Self::Gt, Self::Le, Self::Lt][self as usize]
    }

    /// The same comparison with its arguments exchanged.
    pub fn mirrored(self) -> Self {
        [Self::Eq, Self::Ne, Self::Gt, Self::Ge, Self::Lt, Self::Le][self as usize]
    }
}

table! {
    pub enum Rounding: &'static str {
        Down => "down",
        Up => "up",
        Zero => "zero",
        Even => "even",
    }
}

table! {
    /// The hardware's approximate functions.
    pub enum MathFn: &'static str {
        Rcp => "rcp",
        Rsq => "rsq",
        Sqrt => "sqrt",
        Sin => "sin",
        Cos => "cos",
        Log2 => "log2",
        Exp2 => "exp2",
        Pow => "pow",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// The address is a multiple of this power of two.
    pub align: u8,
    pub volatile: bool,
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.align{}", if self.volatile { ".volatile" } else { "" }, self.align)
    }
}

table! {
    /// `Min` and `Max` are signed by the instruction's type. A row also says how many values
    /// follow the address.
    pub enum AtomicOp: (&'static str, usize) {
        Inc => ("inc", 0),
        Dec => ("dec", 0),
        Add => ("add", 1),
        Sub => ("sub", 1),
        And => ("and", 1),
        Or => ("or", 1),
        Xor => ("xor", 1),
        Min => ("min", 1),
        Max => ("max", 1),
        Exchange => ("exchange", 1),
        CompareExchange => ("compare_exchange", 2),
    }
}

impl AtomicOp {
    pub fn operands(self) -> usize {
        self.row().1
    }
}

impl Array {
    /// What an array of `length` takes of a thread that is `lanes` wide. After its rows comes one more
    /// register, which takes the writes of lanes that are off.
    pub fn registers(length: i64, lanes: u8) -> i64 {
        length * i64::from(lanes / 8) + 1
    }
}

/// The kinds of memory whose accesses a fence orders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Fence {
    pub local: bool,
    pub global: bool,
    pub image: bool,
    /// It is a sub-group's barrier too. That takes no code, since lanes run in step.
    pub lanes: bool,
}

impl fmt::Display for Fence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = [
            (self.local, ".local"),
            (self.global, ".global"),
            (self.image, ".image"),
            (self.lanes, ".lanes"),
        ];
        kinds.iter().filter(|kind| kind.0).try_for_each(|kind| f.write_str(kind.1))
    }
}

table! {
    pub enum Scope: &'static str {
        /// The active lanes of one thread.
        Subgroup => "subgroup",
        Workgroup => "workgroup",
    }
}

table! {
    pub enum Fold: &'static str {
        Reduce => "reduce",
        Inclusive => "inclusive",
        Exclusive => "exclusive",
    }
}

table! {
    pub enum Combine: &'static str {
        Add => "add",
        Min => "min",
        Max => "max",
    }
}

/// A private array in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    pub number: u8,
    /// In dwords, and never 0.
    pub length: u8,
}

impl Array {
    /// The element that an index names. Only its low word counts, and past the end it names the last.
    pub fn element(self, index: u64) -> u8 {
        (index as u16).min((self.length - 1).into()) as u8
    }
}

impl fmt::Display for Array {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, ".{}.of{}", self.number, self.length)
    }
}

/// Lets the reader try every form of an operation against a mnemonic.
pub trait Field: Sized {
    /// Every value of the field, where a number must be one of `numbers`.
    fn values(numbers: &[u16]) -> Vec<Self>;
}

macro_rules! fields {
    ($numbers:ident; $($($ty:ty),+ => $values:expr;)*) => {$($(
        impl Field for $ty {
            #[allow(unused_variables)]
            fn values($numbers: &[u16]) -> Vec<Self> {
                $values
            }
        }
    )+)*};
}

fields! {
    numbers;
    Comparison, Rounding, MathFn, AtomicOp, Scope, Fold, Combine, Type => Self::ALL.to_vec();
    bool => vec![false, true];
    u16 => numbers.to_vec();
    u8 => numbers.iter().filter_map(|&number| number.try_into().ok()).collect();
    Access => {
        let both = |align| [false, true].map(|volatile| Self { align, volatile });
        u8::values(numbers).into_iter().flat_map(both).collect()
    };
    Array => {
        let (all, lengths) = (u8::values(numbers), || u8::values(numbers).into_iter().filter(|&it| it > 0));
        all.into_iter().flat_map(|number| lengths().map(move |length| Self { number, length })).collect()
    };
    Fence => {
        let fence = |bits: u8| Self { local: bits & 1 > 0, global: bits & 2 > 0, image: bits & 4 > 0, lanes: bits > 7 }; (0..16).map(fence).collect()
    };
}
