//! A kernel as a reader leaves it: typed SSA, with vectors, structures, pointers and calls.

use std::rc::Rc;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::types::{AddressSpace, TypeId, Types};
use crate::{
    ir::{Access, AtomicOp, Comparison, Op},
    support::{
        diagnostic::{Diagnostic, Result, Span},
        index::index_type,
    },
};

index_type! { pub struct FunctionId; }
index_type! { pub struct GlobalId; }

/// An index into a function's values.
pub type LocalIndex = usize;
/// An index into a function's blocks. The entry is 0.
pub type BlockIndex = usize;

/// This is the alignment of `long16`. Nothing gains by more.
pub const MAX_ALIGN: u32 = 128;

/// An access that is not volatile, at a multiple of `align`. It promises at most [`MAX_ALIGN`].
pub fn aligned(align: u32) -> Access {
    Access { align: 1 << (align | MAX_ALIGN).trailing_zeros(), volatile: false }
}

/// One kernel, with the functions and the variables that it reaches.
pub struct Module {
    pub types: Types,
    pub functions: IndexVec<FunctionId, Function>,
    pub globals: IndexVec<GlobalId, Global>,
    pub attributes: KernelAttributes,
}

impl Module {
    pub const KERNEL: FunctionId = FunctionId::from_raw_unchecked(0);
}

#[derive(Default)]
pub struct KernelAttributes {
    pub sub_group_size: Option<u32>,
    pub group_size: Option<[u32; 3]>,
    pub may_flush_denormals: bool,
}

/// A variable outside the functions. Those in local memory are such variables too.
pub struct Global {
    pub name: String,
    /// Where it is first used.
    pub span: Span,
    pub ty: TypeId,
    pub space: AddressSpace,
    pub is_constant: bool,
    pub align: u32,
    pub initializer: Option<Operand>,
}

#[derive(Default)]
pub struct Function {
    pub name: String,
    /// Where its name stands.
    pub span: Span,
    pub result: Option<TypeId>,
    pub parameters: Vec<Parameter>,
    /// Each value's name in the source.
    pub locals: Vec<Name>,
    pub blocks: Vec<Block>,
    /// The reachable blocks in reverse postorder, which puts each after its dominators.
    pub order: Vec<BlockIndex>,
    /// For each edge, the number of each phi at its end with the value that it gets.
    pub incoming: FxHashMap<(BlockIndex, BlockIndex), Vec<(usize, Operand)>>,
}

#[derive(Clone, Default)]
pub enum Name {
    #[default]
    None,
    Number(u32),
    Word(Box<str>),
}

impl Name {
    /// A function's names are copied at each call, so a long one is cut short.
    pub fn word(text: &str) -> Self {
        Self::Word(text[..text.floor_char_boundary(48)].into())
    }
}

pub struct Parameter {
    pub name: String,
    pub span: Span,
    pub local: LocalIndex,
    pub ty: TypeId,
    /// What a pointer points to, if the function gets its own copy of that.
    pub by_value: Option<TypeId>,
    pub align: Option<u32>,
    /// The OpenCL C type, where the input gives it.
    pub declared: String,
}

#[derive(Default)]
pub struct Block {
    pub phis: Vec<(LocalIndex, TypeId)>,
    pub instructions: Vec<Instruction>,
    pub exit: Exit,
    /// Where the exit stands.
    pub span: Span,
}

#[derive(Default)]
pub enum Exit {
    #[default]
    Unreachable,
    Return(Option<Operand>),
    Jump(BlockIndex),
    Branch(Operand, [BlockIndex; 2]),
    /// The cases are sorted by their targets.
    Switch {
        value: Operand,
        default: BlockIndex,
        cases: Vec<(BlockIndex, Operand)>,
    },
}

impl Exit {
    fn target(&self, index: usize) -> Option<BlockIndex> {
        match self {
            Self::Unreachable | Self::Return(_) => None,
            Self::Jump(target) => (index == 0).then_some(*target),
            Self::Branch(_, targets) => targets.get(index).copied(),
            Self::Switch { default, .. } if index == 0 => Some(*default),
            Self::Switch { cases, .. } => cases.get(index - 1).map(|case| case.0),
        }
    }
}

impl Function {
    /// Sets `order`, once all the blocks are there.
    pub fn order_blocks(&mut self) -> Result<()> {
        let mut seen = vec![false; self.blocks.len()];
        let mut stack = vec![(0, 0)];
        while let Some((block, visited)) = stack.pop() {
            let Some(target) = self.blocks[block].exit.target(visited) else {
                self.order.push(block);
                continue;
            };
            stack.push((block, visited + 1));
            if !std::mem::replace(&mut seen[target], true) {
                stack.push((target, 0));
            }
        }
        self.order.reverse();
        self.refuse_allocation_in_loops()
    }

    /// Each trip would need memory of its own, and a kernel's stack has a fixed size.
    fn refuse_allocation_in_loops(&self) -> Result<()> {
        let mut positions = vec![0; self.blocks.len()];
        self.order.iter().enumerate().for_each(|(position, &block)| positions[block] = position);
        let mut earliest_target = usize::MAX;
        for (position, &block) in self.order.iter().enumerate().rev() {
            let Block { exit, instructions, .. } = &self.blocks[block];
            let targets = (0..).map_while(|index| exit.target(index));
            earliest_target = targets.map(|to| positions[to]).fold(earliest_target, usize::min);
            let allocates =
                |it: &&Instruction| matches!(it.operation.opcode, Opcode::Alloca { .. });
            if earliest_target <= position
                && let Some(alloca) = instructions.iter().find(allocates)
            {
                let message = "private memory cannot be allocated inside a loop";
                return Err(Diagnostic::error(alloca.span, message));
            }
        }
        Ok(())
    }
}

pub struct Instruction {
    pub result: LocalIndex,
    pub operation: Operation,
    pub span: Span,
}

/// The translation relies on [`Operation::is_well_typed`], which a reader must check.
pub struct Operation {
    pub opcode: Opcode,
    /// The result's type.
    pub ty: TypeId,
    pub operands: Vec<Operand>,
}

/// How an operation reads a number's bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Domain {
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy)]
pub enum Predicate {
    Plain(Comparison),
    LessOrGreater,
    Ordered,
    Never,
}

#[derive(Clone, Copy)]
pub enum Cast {
    Number(Domain, Domain),
    Bits,
    PointerToInteger,
    IntegerToPointer,
    Space,
}

/// How close a result must be, from the strictest on.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Accuracy {
    #[default]
    CorrectlyRounded,
    /// OpenCL allows a quotient 2.5 units in the last place, and a root 3.
    OpenCl,
    /// A quotient may be a product with the reciprocal.
    Reciprocal,
    /// Anything like the result will do, as with `-cl-fast-relaxed-math`.
    Approximate,
}

/// The liberties that an operation on floats may take.
#[derive(Clone, Copy, Default)]
pub struct FastMath {
    /// A product and a sum may be fused if both have this.
    pub contract: bool,
    pub accuracy: Accuracy,
}

/// Which other accesses an atomic one keeps on their own side of it.
#[derive(Clone, Copy, Default)]
pub struct MemoryOrder {
    pub acquires: bool,
    pub releases: bool,
}

#[derive(Clone, Copy)]
pub enum AtomicUpdate {
    Native(AtomicOp, Domain),
    /// A function of the library, from the old value and the operand to the new value.
    Computed(&'static str),
}

/// What OpenCL C says of a built-in's parameter, and a [`TypeId`] does not. For a pointer, it
/// describes the pointee.
#[derive(Clone, Copy, Default)]
pub struct ParameterType {
    pub is_signed: bool,
    /// The size of a scalar or a vector.
    pub bytes: u32,
    pub image: Option<ImageType>,
}

#[derive(Clone, Copy)]
pub struct ImageType {
    pub dimensions: u8,
    pub is_array: bool,
    pub is_multisampled: bool,
}

/// A function of OpenCL C.
#[derive(Default)]
pub struct Builtin {
    pub name: String,
    pub parameters: Vec<ParameterType>,
    pub accuracy: Accuracy,
}

pub enum Opcode {
    /// Takes two integers of any one width.
    Integer {
        op: Op,
        signed: bool,
    },
    /// `Neg` takes one float, and `Add`, `Sub`, `Mul`, `Div` and `Rem` take two.
    Float(Op, FastMath),
    Compare {
        predicate: Predicate,
        domain: Domain,
        negated: bool,
    },
    Cast(Cast),
    Select,
    Identity,
    /// Gives its operand, in a way that no product is fused through.
    ArithmeticFence,
    /// `getelementptr`, with the type that the first index steps over.
    Address(TypeId),
    ExtractElement,
    InsertElement,
    Shuffle,
    /// These two name a member by its first leaf.
    ExtractValue(u32),
    InsertValue(u32),
    /// Combines the lanes of a vector of integers.
    Reduce(Op),
    Alloca {
        ty: TypeId,
        align: u32,
    },
    Load(Access),
    /// Takes the value, then the pointer.
    Store(Access),
    /// Takes the destination, the source and a size.
    CopyMemory {
        access: Access,
        may_overlap: bool,
    },
    /// Takes the destination, a byte and a size.
    FillMemory(Access),
    /// Clears the bits of a pointer's address that a mask lacks.
    MaskPointer,
    AtomicLoad(MemoryOrder),
    /// Takes the pointer first. A comparing exchange may give a pair, with whether it succeeded.
    Atomic(AtomicUpdate, MemoryOrder),
    Fence,
    Call(FunctionId),
    Builtin(Box<Builtin>),
    /// A function of the library that takes integers of any width up to 64 bits.
    Intrinsic {
        name: Box<str>,
        signed: bool,
    },
    /// Ends the work-item.
    Trap,
    /// A hint. Its result, if it has one, is zero.
    Nothing,
}

impl Opcode {
    /// A comparison of floats. With a NaN, an ordered one fails and any other holds.
    pub fn float_comparison(test: Comparison, is_ordered: bool) -> Self {
        let (predicate, negated) = match (test, is_ordered) {
            (Comparison::Ne, true) => (Predicate::LessOrGreater, false),
            (Comparison::Eq, false) => (Predicate::LessOrGreater, true),
            (Comparison::Ne, false) | (_, true) => (Predicate::Plain(test), false),
            (_, false) => (Predicate::Plain(test.inverse()), true),
        };
        Self::Compare { predicate, domain: Domain::Float, negated }
    }
}

#[derive(Clone)]
pub struct Operand {
    pub ty: TypeId,
    pub term: Term,
    pub span: Span,
}

#[derive(Clone)]
pub enum Term {
    Local(LocalIndex),
    Global(GlobalId),
    /// An integer, or the bits of a float.
    Number(i128),
    Zero,
    Undefined,
    Members(Rc<[Operand]>),
    Splat(Rc<Operand>),
    Bytes(Rc<[u8]>),
    Expression(Rc<Operation>),
}
