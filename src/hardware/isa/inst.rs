//! The one instruction type, which serves selection, scheduling and decoding.

use super::{Flag, Grf, MathFn, Opcode, Operand};
use super::{SyncFn, swsb::Swsb};

/// The channels that an instruction runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Exec {
    pub size: u8,
    /// The first channel of the execution mask and of the flag, a multiple of 4.
    pub offset: u8,
    pub no_mask: bool,
}

impl Exec {
    pub const SCALAR: Self = Self::unmasked(1);

    pub const fn masked(size: u8) -> Self {
        Self { size, offset: 0, no_mask: false }
    }

    pub const fn unmasked(size: u8) -> Self {
        Self { size, offset: 0, no_mask: true }
    }
}

/// How flag bits enable a channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PredMode {
    /// Each channel by its own bit.
    Normal,
    /// By any bit of the channel's aligned group of this size.
    Any(u8),
    All(u8),
    /// By the channel's bit in either flag register.
    AnyVertical,
    AllVertical,
    /// Align16: by the bit of component 0 to 3 in the channel's group of four.
    Replicate(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Predicate {
    pub mode: PredMode,
    pub invert: bool,
}

/// A conditional modifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cond {
    Eq,
    Ne,
    Gt,
    Ge,
    Lt,
    Le,
    Overflow,
    Unordered,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ThreadControl {
    #[default]
    Normal,
    Atomic,
    Switch,
    NoPreempt,
}

/// The controls that most instructions leave off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Control {
    /// The access mode. Before Gen11, three-source instructions always have it.
    pub align16: bool,
    pub acc_write: bool,
    pub branch_ctrl: bool,
    pub no_dd_clear: bool,
    pub no_dd_check: bool,
    pub breakpoint: bool,
    pub thread: ThreadControl,
    /// The two threads of a fused pair send one after the other.
    pub serialize: bool,
    /// A send's a0 holds a surface's place, and no length.
    pub ex_bso: bool,
    pub swsb: Swsb,
}

/// The message of a send. `src[0]` is its payload, and `src[1]` the second part of a split one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Send {
    /// The shared function.
    pub sfid: u8,
    /// The descriptor, or `None` where a0.0 holds it.
    pub desc: Option<u32>,
    /// The extended descriptor, without the shared function and the end-of-thread bit.
    pub ex_desc: u32,
    /// The dword of a0 that holds the extended descriptor instead.
    pub ex_desc_address: Option<u8>,
    pub end_of_thread: bool,
}

impl Send {
    /// Where the extended descriptor has the length of the second payload.
    pub(super) const SECOND_LENGTH_SHIFT: u32 = 6;
}

/// What only some opcodes have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Detail {
    None,
    Math(MathFn),
    Sync(SyncFn),
    /// The result of `bfn` for each value of src0 + 2·src1 + 4·src2.
    TruthTable(u8),
    Send(Send),
    /// Distances in bytes from the start of this instruction, on every generation and for `jmpi` too.
    /// `uip` is 0 where the opcode has none, and `calla` counts from the start of the code. A branch
    /// whose distance is in a register has that as `src[0]`, and no detail.
    Branch {
        jip: i32,
        uip: i32,
    },
}

/// An instruction on general registers `R` and flags `F`, which are virtual until allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Inst<R = Grf, F = Flag> {
    pub opcode: Opcode,
    pub exec: Exec,
    pub pred: Option<Predicate>,
    pub cond: Option<Cond>,
    /// The one flag that `pred` reads and `cond` writes.
    pub flag: F,
    pub saturate: bool,
    pub control: Control,
    pub dst: Operand<R>,
    pub src: [Operand<R>; 3],
    pub detail: Detail,
}

impl<R: Copy, F: Default> Inst<R, F> {
    pub fn new(opcode: Opcode, exec: Exec, dst: Operand<R>, sources: &[Operand<R>]) -> Self {
        let mut src = [Operand::ABSENT; 3];
        src[..sources.len()].copy_from_slice(sources);
        Self {
            opcode,
            exec,
            pred: None,
            cond: None,
            flag: F::default(),
            saturate: false,
            control: Control { align16: opcode.sources() == 3, ..Control::default() },
            dst,
            src,
            detail: Detail::None,
        }
    }
}

impl<R, F> Inst<R, F> {
    pub fn sources(&self) -> impl Iterator<Item = &Operand<R>> {
        self.src.iter().filter(|source| !source.is_absent())
    }

    /// How many sources the opcode takes, or for `math` its function.
    pub fn source_count(&self) -> usize {
        match self.detail {
            Detail::Math(function) => function.sources(),
            _ => self.opcode.sources(),
        }
    }

    /// Whether it is the `math` that starts an IEEE macro, and writes its flag.
    pub fn is_macro_start(&self) -> bool {
        matches!(self.detail, Detail::Math(function) if function.is_macro())
    }

    /// Whether `flag` means anything.
    pub fn uses_flag(&self) -> bool {
        self.pred.is_some() || self.cond.is_some() || self.is_macro_start()
    }

    pub fn send(&self) -> Option<&Send> {
        match &self.detail {
            Detail::Send(send) => Some(send),
            _ => None,
        }
    }
}
