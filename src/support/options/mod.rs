//! What a user can choose about a compilation.

mod settings;

pub use self::settings::{Form, SETTINGS};
use super::table::table;

/// Lanes in one hardware thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Simd {
    X8 = 8,
    X16 = 16,
    X32 = 32,
}

impl Simd {
    /// From the narrowest to the widest.
    pub const ALL: [Self; 3] = [Self::X8, Self::X16, Self::X32];

    pub fn from_lanes(lanes: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|simd| u32::from(simd.lanes()) == lanes)
    }

    pub const fn lanes(self) -> u8 {
        self as u8
    }
}

impl TryFrom<u32> for Simd {
    type Error = String;

    fn try_from(lanes: u32) -> Result<Self, String> {
        Self::from_lanes(lanes).ok_or_else(|| format!("the SIMD width is 8, 16 or 32, not {lanes}"))
    }
}

/// Whose conventions a kernel is dispatched by. `hardware::abi` says what they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Abi {
    #[default]
    Beignet,
    Intel,
}

/// How a single byte or short is loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ByteGather {
    /// As the target table says.
    #[default]
    Auto,
    On,
    Off,
}

/// How the threads of a work-group exchange partial results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Workgroup {
    #[default]
    Slm,
    Gateway,
}

/// A historical fix to take away, so that its fault can be watched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Undo {
    #[default]
    None,
    WgBarrier,
    WgMask,
    LongDeps,
    Wait,
}

impl Undo {
    /// What the user must be told while the fix is away.
    pub const fn warning(self) -> Option<&'static str> {
        Some(match self {
            Self::None => return None,
            Self::WgBarrier => {
                "A fix is undone: work-group functions read partial results with no barrier."
            }
            Self::WgMask => "A fix is undone: masked lanes do not hold the operation's identity.",
            Self::Wait => {
                "A wait is taken away: from Gen12, the first use of a message's reply lacks it."
            }
            Self::LongDeps => {
                "A fix is undone: the scheduler misses the second register of a strided region."
            }
        })
    }
}

table! {
    /// What `skip` can leave out. A row is its name there and as a stage, and its name in the trade.
    pub enum Optimisation: (&'static str, &'static str) {
        Rebase => ("rebase", "pointer base analysis"),
        Simplify => ("simplify", "value numbering and peepholes"),
        Messages => ("messages", "peepholes on messages"),
        Booleans => ("booleans", "bytes that are bools"),
        Thread => ("thread", "jump threading"),
        Rotate => ("rotate", "loop rotation"),
        Unroll => ("unroll", "full loop unrolling"),
        Narrow => ("narrow", "demanded bits"),
        Promote => ("promote", "scalar replacement of aggregates"),
        Relocate => ("relocate", "relocation of local and constant data"),
        Sink => ("sink", "tail merging"),
        Flatten => ("flatten", "if-conversion"),
        Reassociate => ("reassociate", "reassociation"),
        Forward => ("forward", "load forwarding"),
        Merge => ("merge", "load and store vectorization"),
        Tables => ("tables", "constant tables in registers"),
        Hoist => ("hoist", "loop-invariant code motion"),
        Induction => ("induction", "strength reduction"),
        Advance => ("advance", "loads ahead of branches"),
        Delay => ("delay", "updates after the last use"),
    }
}

impl Optimisation {
    pub const fn name(self) -> &'static str {
        self.row().0
    }
}

/// A set of optimisations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Skipped(u32);

impl Skipped {
    pub fn contains(self, optimisation: Optimisation) -> bool {
        self.0 >> optimisation as u32 & 1 == 1
    }

    pub fn with(self, optimisation: Optimisation) -> Self {
        Self(self.0 | 1 << optimisation as u32)
    }
}

/// Below this, the payload and one instruction's operands may not fit.
pub const MIN_REGISTERS: u32 = 16;
/// All that a thread has.
pub const MAX_REGISTERS: u32 = 128;

/// How to compile. Start from the default, and change it with [`Options::set`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// `None` leaves the width to the kernel, or else to the compiler.
    pub simd: Option<Simd>,
    /// `None` takes Beignet's dispatch wherever that can serve.
    pub abi: Option<Abi>,
    pub optimize: bool,
    pub pre_schedule: bool,
    pub post_schedule: bool,
    pub compact: bool,
    pub byte_gather: ByteGather,
    pub workgroup: Workgroup,
    pub undo: Undo,
    pub skip: Skipped,
    /// How many general registers the allocator may use.
    pub registers: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            simd: None,
            abi: None,
            optimize: true,
            pre_schedule: true,
            post_schedule: true,
            compact: true,
            byte_gather: ByteGather::default(),
            workgroup: Workgroup::default(),
            undo: Undo::default(),
            skip: Skipped::default(),
            registers: MAX_REGISTERS,
        }
    }
}
