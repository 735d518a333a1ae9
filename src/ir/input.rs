//! The values that a kernel is given.

use super::{Signature, Space, Width};
use crate::support::table::table;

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
    /// The address of one of the signature's objects, in that object's space.
    Object(u32),
    /// Where this item's part of private memory starts.
    StackPointer,
    /// The absolute address of private memory: a qword.
    StackBuffer,
    StackSize,
    /// The absolute address of constant memory: a qword.
    ConstantBase,
    /// The address by which the runtime of `printf` knows constant memory: a qword.
    Strings,
    /// The address of Intel's buffer for `printf`: a qword.
    PrintBuffer,
    /// How far into its surface a buffer argument starts.
    BufferOffset(u16),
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
    pub fn varies(self, signature: &Signature) -> bool {
        match self {
            Self::LocalId(_) | Self::LaneId | Self::StackPointer | Self::Free(_) => true,
            Self::Object(index) => signature.objects[index as usize].space == Space::Private,
            Self::GroupId(_)
            | Self::NumGroups(_)
            | Self::LocalSize(_)
            | Self::EnqueuedLocalSize(_)
            | Self::GlobalSize(_)
            | Self::GlobalOffset(_)
            | Self::WorkDim
            | Self::ThreadCount
            | Self::ThreadId
            | Self::SimdWidth
            | Self::StackBuffer
            | Self::StackSize
            | Self::ConstantBase
            | Self::Strings
            | Self::PrintBuffer
            | Self::BufferOffset(_)
            | Self::Argument { .. }
            | Self::ImageInfo { .. } => false,
        }
    }

    /// Its width, unless each use chooses one.
    pub fn width(self) -> Option<Width> {
        match self {
            Self::Argument { .. } | Self::Free(_) => None,
            Self::StackBuffer | Self::ConstantBase | Self::Strings | Self::PrintBuffer => {
                Some(Width::Qword)
            }
            _ => Some(Width::Dword),
        }
    }
}

table! {
    pub enum ImageField: &'static str {
        Width => "width",
        Height => "height",
        Depth => "depth",
        DataType => "data_type",
        ChannelOrder => "channel_order",
    }
}
