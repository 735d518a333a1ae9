//! What the dispatcher can put in a new thread's registers.

use serde::{Deserialize, Serialize};

use crate::{
    hardware::isa::REGISTER,
    support::json::{self, Error, Result},
};

/// Of one axis under Intel's dispatch: a word for each lane, in whole registers.
pub fn local_id_bytes(lanes: u8) -> u32 {
    (2 * u32::from(lanes)).max(REGISTER)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PayloadEntry {
    pub what: PayloadKind,
    /// The number of the argument that it is about, if it is about one.
    #[serde(default)]
    pub index: u32,
    /// Bytes from the start of r1.
    pub offset: u32,
    /// The entry holds only these bytes of its value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub piece: Option<Piece>,
}

impl PayloadEntry {
    pub const fn new(what: PayloadKind, index: u32, offset: u32) -> Self {
        Self { what, index, offset, piece: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece {
    pub start: u32,
    pub bytes: u32,
}

/// The content of a payload entry. Dimensions count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
pub enum PayloadKind {
    LocalId(u8),
    BlockIp,
    DwBlockIp,
    LocalSize(u8),
    EnqueuedLocalSize(u8),
    GlobalSize(u8),
    GlobalOffset(u8),
    NumGroups(u8),
    WorkDim,
    ThreadNumber,
    ThreadId,
    Argument,
    StackBuffer,
    StackSize,
    ConstantAddrspace,
    /// Placed by the offsets in `images`.
    ImageInfo,
    /// What must be added to each offset into a buffer's surface.
    BufferOffset,
    SamplerAddressing,
    SamplerNormalised,
    /// All ones for a sampler with a border and no filter.
    SamplerSnap,
    PrintBuffer,
}

const PAYLOAD_NAMES: &[(&str, PayloadKind)] = &[
    ("local_id_0", PayloadKind::LocalId(0)),
    ("local_id_1", PayloadKind::LocalId(1)),
    ("local_id_2", PayloadKind::LocalId(2)),
    ("block_ip", PayloadKind::BlockIp),
    ("dw_block_ip", PayloadKind::DwBlockIp),
    ("local_size_0", PayloadKind::LocalSize(0)),
    ("local_size_1", PayloadKind::LocalSize(1)),
    ("local_size_2", PayloadKind::LocalSize(2)),
    ("enqueued_local_size_0", PayloadKind::EnqueuedLocalSize(0)),
    ("enqueued_local_size_1", PayloadKind::EnqueuedLocalSize(1)),
    ("enqueued_local_size_2", PayloadKind::EnqueuedLocalSize(2)),
    ("global_size_0", PayloadKind::GlobalSize(0)),
    ("global_size_1", PayloadKind::GlobalSize(1)),
    ("global_size_2", PayloadKind::GlobalSize(2)),
    ("global_offset_0", PayloadKind::GlobalOffset(0)),
    ("global_offset_1", PayloadKind::GlobalOffset(1)),
    ("global_offset_2", PayloadKind::GlobalOffset(2)),
    ("num_groups_0", PayloadKind::NumGroups(0)),
    ("num_groups_1", PayloadKind::NumGroups(1)),
    ("num_groups_2", PayloadKind::NumGroups(2)),
    ("work_dim", PayloadKind::WorkDim),
    ("thread_number", PayloadKind::ThreadNumber),
    ("thread_id", PayloadKind::ThreadId),
    ("argument", PayloadKind::Argument),
    ("stack_buffer", PayloadKind::StackBuffer),
    ("stack_size", PayloadKind::StackSize),
    ("constant_addrspace", PayloadKind::ConstantAddrspace),
    ("image_info", PayloadKind::ImageInfo),
    ("buffer_offset", PayloadKind::BufferOffset),
    ("sampler_address", PayloadKind::SamplerAddressing),
    ("sampler_normalized", PayloadKind::SamplerNormalised),
    ("sampler_snap_wa", PayloadKind::SamplerSnap),
    ("printf_buffer", PayloadKind::PrintBuffer),
];

/// Makes a kind of entry for one dimension.
pub type ForDimension = fn(u8) -> PayloadKind;

impl PayloadKind {
    pub const fn is_about_argument(self) -> bool {
        use PayloadKind::{
            Argument, BufferOffset, SamplerAddressing, SamplerNormalised, SamplerSnap,
        };
        matches!(
            self,
            Argument | BufferOffset | SamplerAddressing | SamplerNormalised | SamplerSnap
        )
    }

    /// For a kind with dimensions: what makes one for each, and this one's.
    pub const fn by_dimension(self) -> Option<(ForDimension, u8)> {
        Some(match self {
            Self::LocalId(axis) => (Self::LocalId, axis),
            Self::LocalSize(axis) => (Self::LocalSize, axis),
            Self::EnqueuedLocalSize(axis) => (Self::EnqueuedLocalSize, axis),
            Self::GlobalSize(axis) => (Self::GlobalSize, axis),
            Self::GlobalOffset(axis) => (Self::GlobalOffset, axis),
            Self::NumGroups(axis) => (Self::NumGroups, axis),
            _ => return None,
        })
    }

    pub fn name(self) -> &'static str {
        PAYLOAD_NAMES.iter().find(|row| row.1 == self).expect("a dimension is 0, 1 or 2").0
    }
}

impl From<PayloadKind> for &str {
    fn from(what: PayloadKind) -> Self {
        what.name()
    }
}

impl TryFrom<String> for PayloadKind {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        json::named("payload entry", PAYLOAD_NAMES, |row| row.0, &name).map(|row| row.1)
    }
}
