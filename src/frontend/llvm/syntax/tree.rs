//! A module as the parser leaves it. Each operation's operands have types that suit it.

use rustc_hash::FxHashMap;

use super::{Space, TypeId, Types};
use crate::{
    ir::{Access, AtomicOp, Comparison, Op},
    support::diagnostic::Span,
};

/// Of a function's named values.
pub type LocalIndex = usize;
/// Of a function's blocks. The entry is 0.
pub type BlockIndex = usize;

/// That of `long16`. Nothing gains by more.
pub const WIDEST_ALIGN: u32 = 128;

/// An access that is not volatile, at a multiple of `align`.
pub fn plain(align: u32) -> Access {
    Access { align: 1 << (align | WIDEST_ALIGN).trailing_zeros(), volatile: false }
}

pub struct Module<'a> {
    pub types: Types,
    pub functions: Vec<Function<'a>>,
    pub variables: Vec<Variable<'a>>,
    /// Whether a private pointer may lead to constant data, and not only to the stack.
    pub has_private_constants: bool,
    pub symbols: FxHashMap<&'a str, Symbol>,
}

#[derive(Clone, Copy)]
pub enum Symbol {
    Function(usize),
    Variable(usize),
    Alias,
}

pub struct Variable<'a> {
    pub name: String,
    pub ty: TypeId,
    pub space: Space,
    pub is_constant: bool,
    pub align: u32,
    pub initial: Option<Operand<'a>>,
}

#[derive(Default)]
pub struct Function<'a> {
    pub name: String,
    /// Of its name.
    pub span: Span,
    pub is_kernel: bool,
    pub result: Option<TypeId>,
    pub parameters: Vec<Parameter>,
    pub sub_group_size: Option<u32>,
    pub local_count: usize,
    pub blocks: Vec<Block<'a>>,
    /// The reachable blocks, each after its dominators.
    pub order: Vec<BlockIndex>,
    /// For each edge, the number of each phi at its end with the value that it gets.
    pub incoming: FxHashMap<(BlockIndex, BlockIndex), Vec<(usize, Operand<'a>)>>,
}

pub struct Parameter {
    pub name: String,
    pub span: Span,
    pub local: LocalIndex,
    pub ty: TypeId,
    /// What a pointer points to, if the function gets its own copy of that.
    pub by_value: Option<TypeId>,
    pub align: Option<u32>,
    /// The OpenCL C type, where metadata gives it.
    pub declared: String,
}

#[derive(Default)]
pub struct Block<'a> {
    pub phis: Vec<(LocalIndex, TypeId)>,
    pub instructions: Vec<Instruction<'a>>,
    pub exit: Exit<'a>,
    /// Of the exit.
    pub span: Span,
}

#[derive(Default)]
pub enum Exit<'a> {
    #[default]
    Unreachable,
    Return(Option<Operand<'a>>),
    Jump(BlockIndex),
    Branch(Operand<'a>, [BlockIndex; 2]),
    /// The cases are sorted by their targets.
    Switch {
        value: Operand<'a>,
        default: BlockIndex,
        cases: Vec<(BlockIndex, Operand<'a>)>,
    },
}

impl Exit<'_> {
    pub fn target(&self, index: usize) -> Option<BlockIndex> {
        match self {
            Self::Unreachable | Self::Return(_) => None,
            Self::Jump(target) => (index == 0).then_some(*target),
            Self::Branch(_, targets) => targets.get(index).copied(),
            Self::Switch { default, .. } if index == 0 => Some(*default),
            Self::Switch { cases, .. } => cases.get(index - 1).map(|case| case.0),
        }
    }
}

pub struct Instruction<'a> {
    pub result: LocalIndex,
    pub operation: Operation<'a>,
    pub span: Span,
}

pub struct Operation<'a> {
    pub opcode: Opcode<'a>,
    /// Of the result.
    pub ty: TypeId,
    pub operands: Vec<Operand<'a>>,
}

/// How an operation reads a number's bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Unsigned,
    Signed,
    Real,
}

#[derive(Clone, Copy)]
pub enum Test {
    Plain(Comparison),
    /// Less or greater.
    Apart,
    Ordered,
    Never,
}

#[derive(Clone, Copy)]
pub enum Cast {
    Number(Reading, Reading),
    Bits,
    PointerToInteger,
    IntegerToPointer,
    Space,
}

/// Which other accesses an atomic one keeps on their own side of it.
#[derive(Clone, Copy, Default)]
pub struct MemoryOrder {
    pub acquires: bool,
    pub releases: bool,
}

/// What `atomicrmw` does.
#[derive(Clone, Copy)]
pub enum Update<'a> {
    Native(AtomicOp, Reading),
    /// A function of the library, from the old value and the operand to the new value.
    Computed(&'a str),
}

#[derive(Clone, Copy)]
pub enum Opcode<'a> {
    /// With one operand or two.
    Arithmetic(Op, Reading),
    /// An `fdiv` whose flags allow no shortcut.
    StrictDivide,
    Compare {
        test: Test,
        reading: Reading,
        negated: bool,
    },
    Cast(Cast),
    Select,
    Freeze,
    /// `getelementptr`, with the type that the first index steps over.
    Address(TypeId),
    ExtractElement,
    InsertElement,
    Shuffle,
    /// With the member's first leaf.
    ExtractValue(u32),
    InsertValue(u32),
    Alloca {
        ty: TypeId,
        align: u32,
    },
    Load(Access),
    /// Takes the value, then the pointer.
    Store(Access),
    AtomicLoad(MemoryOrder),
    Atomic(Update<'a>, MemoryOrder),
    Fence,
    Call {
        callee: &'a str,
        /// The least alignment that the call promises of its pointers.
        align: u32,
    },
}

pub struct Operand<'a> {
    pub ty: TypeId,
    pub term: Term<'a>,
    pub span: Span,
}

pub enum Term<'a> {
    Local(LocalIndex),
    Global(&'a str),
    /// An integer, or the bits of a real.
    Number(i128),
    Zero,
    Undefined,
    Members(Vec<Operand<'a>>),
    Splat(Box<Operand<'a>>),
    Bytes(Vec<u8>),
    Expression(Box<Operation<'a>>),
}
