//! What a user can choose about a compilation.

/// Lanes in one hardware thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Simd {
    X8 = 8,
    X16 = 16,
}

impl Simd {
    pub fn from_lanes(lanes: u32) -> Option<Self> {
        [Self::X8, Self::X16].into_iter().find(|simd| u32::from(simd.lanes()) == lanes)
    }

    pub const fn lanes(self) -> u8 {
        self as u8
    }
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// `None` leaves the width to the kernel, or else to the compiler.
    pub simd: Option<Simd>,
    pub optimize: bool,
    pub pre_schedule: bool,
    pub post_schedule: bool,
    pub compact: bool,
    pub byte_gather: ByteGather,
    pub workgroup: Workgroup,
    pub undo: Undo,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            simd: None,
            optimize: true,
            pre_schedule: true,
            post_schedule: true,
            compact: true,
            byte_gather: ByteGather::default(),
            workgroup: Workgroup::default(),
            undo: Undo::default(),
        }
    }
}
