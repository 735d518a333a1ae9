//! The operations and their meaning.

/// A value that the launch or the hardware provides. Dimensions count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Input {
    LocalId(u8),
    GroupId(u8),
    NumGroups(u8),
    LocalSize(u8),
    EnqueuedLocalSize(u8),
    GlobalSize(u8),
    GlobalOffset(u8),
    WorkDim,
    /// Threads in the work-group.
    ThreadCount,
    /// This thread's index in the work-group.
    ThreadId,
    LaneId,
    SimdWidth,
    /// The offset of this item's stack in the stack surface.
    StackPointer,
    /// The absolute address of the stack surface: a qword.
    StackBuffer,
    StackSize,
    /// The absolute address of the constant surface: a qword.
    ConstantBase,
    /// As many bytes of an argument as the value is wide.
    Argument {
        index: u16,
        offset: u16,
    },
    ImageInfo {
        argument: u16,
        field: ImageField,
    },
    /// A register that a fragment reads and never sets. Each lane has its own value.
    Free(u32),
}

impl Input {
    /// Whether the lanes of a thread may have different values.
    pub fn varies(self) -> bool {
        matches!(self, Self::LocalId(_) | Self::LaneId | Self::StackPointer | Self::Free(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ImageField {
    Width,
    Height,
    Depth,
    DataType,
    ChannelOrder,
}

/// With a NaN, only `Ne` holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    Down,
    Up,
    Zero,
    Even,
}

/// The hardware's approximate functions. Only `Pow` has two arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MathFn {
    Rcp,
    Rsq,
    Sqrt,
    Sin,
    Cos,
    Log2,
    Exp2,
    Pow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// The address is a multiple of this power of two.
    pub align: u8,
    pub volatile: bool,
}

/// `Min` and `Max` are signed by the instruction's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    Inc,
    Dec,
    Add,
    Sub,
    And,
    Or,
    Xor,
    Min,
    Max,
    Exchange,
    CompareExchange,
}

/// The kinds of memory whose accesses a fence orders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Fence {
    pub local: bool,
    pub global: bool,
    pub image: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// The active lanes of one thread.
    Subgroup,
    Workgroup,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    Reduce,
    Inclusive,
    Exclusive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Combine {
    Add,
    Min,
    Max,
}

/// Unless a variant says otherwise, its arguments and its one result have the instruction's type.
///
/// Integers wrap. Reals round to nearest even, and `f32` arithmetic flushes denormals to zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Copy,
    Add,
    Sub,
    Mul,
    /// A real product that may be fused with a sum that uses it.
    LooseMul,
    /// Integers truncate. `f16` and `f32` give a × (1 ÷ b), and `f64` is correctly rounded.
    Div,
    Rem,
    MulHigh,
    AddSat,
    SubSat,
    /// a·b + c, clamped.
    MadSat,
    /// (a + b) >> 1, with no carry lost.
    HalfAdd,
    /// (a + b + 1) >> 1, with no carry lost.
    RoundedHalfAdd,
    /// Real a·b + c, rounded once.
    Mad,
    /// Real t·a + (1 − t)·b.
    Lerp,
    Neg,
    Abs,
    /// Of a real and a NaN, `Min` and `Max` give the real.
    Min,
    Max,
    And,
    Or,
    Xor,
    Not,
    /// A shift's count is an integer of any width, taken modulo 32, or modulo 64 for a qword.
    Shl,
    /// Fills with zeros, whatever the type's sign.
    Shr,
    /// Fills with the top bit, whatever the type's sign.
    Asr,
    /// Of a dword; 32 for 0.
    LeadingZeros,
    /// The leading zeros of a dword, but all ones for 0.
    FirstBitHigh,
    /// The trailing zeros of a dword, but all ones for 0.
    FirstBitLow,
    /// Of a dword.
    CountBits,
    /// Of a dword.
    ReverseBits,
    SwapBytes,
    Round(Rounding),
    Math(MathFn),
    /// The type is the arguments'; the result is a bool.
    Compare(Comparison),
    /// A bool, then the values for true and for false.
    Select,
    /// Between integers and reals, never bools. An integer extends by the sign of `from`, and
    /// clamps if `saturate`. A real always clamps to an integer's range, and NaN gives 0.
    Convert {
        from: super::Type,
        saturate: bool,
    },
    /// Part number `n`, from the low end, of a wider argument.
    Extract(u8),
    /// Joins narrower arguments of one width, lowest first.
    Concat,
    /// Takes a surface and an address, and gives up to 16 consecutive elements. The surface is a
    /// dword, and so is the address unless the surface is the constant `surface::ABSOLUTE`.
    Load(Access),
    /// Takes a surface, an address and the elements.
    Store(Access),
    /// As `Load`, at a uniform address: result k of lane l is element k × width + l. The first lane
    /// must be on.
    BlockLoad,
    /// Every lane must be on, and the address a multiple of 16.
    BlockStore,
    /// Takes a surface, an address and its 0 to 2 operands, and gives the old value.
    /// `CompareExchange` takes the expected value first.
    Atomic(AtomicOp),
    /// Reads argument number `n` at the dword byte offset that it takes, a multiple of its size.
    ReadArgument(u16),
    /// Takes one to three `f32` coordinates, and gives four dwords.
    Sample {
        bti: u8,
        sampler: u8,
    },
    /// Takes one to three `s32` coordinates, and gives four dwords.
    ReadTexel {
        bti: u8,
    },
    /// Takes four dwords, then one to three `s32` coordinates.
    WriteTexel {
        bti: u8,
    },
    /// Takes a uniform byte column and row. Result k of lane l is element l of row k.
    MediaLoad {
        bti: u8,
    },
    /// Takes a uniform byte column and row, then the rows.
    MediaStore {
        bti: u8,
    },
    /// Waits for the whole work-group, after the fence.
    Barrier(Fence),
    Fence(Fence),
    Collective {
        scope: Scope,
        fold: Fold,
        combine: Combine,
    },
    /// Whether a bool holds in any, or in all, of the active items.
    Vote {
        scope: Scope,
        all: bool,
    },
    /// Takes a value and a dword lane number, and gives that lane's value.
    Shuffle,
    /// Takes a value and one to three dword local ids, and gives the value of that item.
    Broadcast,
    /// Lane l gets dword l modulo 8 of the timestamp register.
    Timestamp,
    DebuggerWait,
    /// Keeps its argument alive, and makes no code.
    Keep,
}

impl Op {
    /// Whether the results depend on the arguments alone, so that it may be moved, merged or dropped.
    pub fn is_pure(self) -> bool {
        !self.has_effect() && !self.reads_memory() && !self.is_convergent()
    }

    /// Whether it may run in threads that did not ask for it. An index into an argument that no
    /// lane meant could lie outside the registers.
    pub fn may_speculate(self) -> bool {
        self.is_pure() && !matches!(self, Self::ReadArgument(_))
    }

    /// Whether it must run even if nothing uses its results.
    pub fn has_effect(self) -> bool {
        match self {
            Self::Load(access) => access.volatile,
            Self::Store(_)
            | Self::BlockStore
            | Self::Atomic(_)
            | Self::WriteTexel { .. }
            | Self::MediaStore { .. }
            | Self::Barrier(_)
            | Self::Fence(_)
            | Self::DebuggerWait
            | Self::Keep => true,
            _ => false,
        }
    }

    pub fn reads_memory(self) -> bool {
        matches!(
            self,
            Self::Load(_)
                | Self::BlockLoad
                | Self::Atomic(_)
                | Self::Sample { .. }
                | Self::ReadTexel { .. }
                | Self::MediaLoad { .. }
                | Self::Timestamp
        )
    }

    /// Whether it takes a surface and an address.
    pub fn is_access(self) -> bool {
        matches!(
            self,
            Self::Load(_) | Self::Store(_) | Self::Atomic(_) | Self::BlockLoad | Self::BlockStore
        )
    }

    /// Whether all lanes get the same result, whatever their arguments.
    pub fn is_uniform(self) -> bool {
        matches!(
            self,
            Self::Vote { .. } | Self::Broadcast | Self::Collective { fold: Fold::Reduce, .. }
        )
    }

    /// Whether items may talk through it with no barrier.
    pub fn synchronises(self) -> bool {
        match self {
            Self::Load(access) | Self::Store(access) => access.volatile,
            op => matches!(op, Self::Atomic(_)),
        }
    }

    /// Whether it involves other lanes, and so never moves across control flow.
    pub fn is_convergent(self) -> bool {
        matches!(
            self,
            Self::BlockLoad
                | Self::BlockStore
                | Self::MediaLoad { .. }
                | Self::MediaStore { .. }
                | Self::Barrier(_)
                | Self::Collective { .. }
                | Self::Vote { .. }
                | Self::Shuffle
                | Self::Broadcast
        )
    }
}
