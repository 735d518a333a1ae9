//! What a send asks of a shared function. The fields of each message's descriptor are here.

mod decode;
mod describe;
mod encode;
mod field;
mod function;
mod lengths;
mod lsc;

pub(super) use decode::read;
pub(super) use function::{function, functions};
pub use lsc::{Lsc, LscOp};

use super::{Error, Result, Send, bits::Reader};
use super::{bits, field::unified};
use crate::{hardware::target::Target, support::table::table};

/// The surface that is the work-group's local memory.
pub const LOCAL_SURFACE: u8 = 254;
/// The surface whose offsets are addresses.
pub const STATELESS_SURFACE: u8 = 255;
/// The same, but not coherent with the CPU.
pub const INCOHERENT_SURFACE: u8 = 253;
/// The `simd` of a message with two slots, each of which has four components side by side.
pub const SIMD4X2: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    Write,
}

/// The cache that a block or scattered dword message goes through. Only `Data` takes writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cache {
    Data,
    Constant,
    Sampler,
}

/// The writes that a fence waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FencedMemory {
    Global,
    /// From Gen11. Before that, local memory needs no fence.
    Local,
    /// Typed writes, on Ivy Bridge and on Xe-HPG.
    RenderCache,
}

table! {
    /// A row is the bytes that move.
    pub enum BlockSize: u16 {
        /// One oword, in the low half of a register.
        LowOword => 16,
        HighOword => 16,
        Owords2 => 32,
        Owords4 => 64,
        Owords8 => 128,
    }
}

impl BlockSize {
    pub const fn bytes(self) -> u16 {
        *self.row()
    }
}

table! {
    /// A row is the name, the code, and the operands that follow the address.
    pub enum AtomicOp: (&'static str, u8, u8) {
        And => ("and", 1, 1),
        Or => ("or", 2, 1),
        Xor => ("xor", 3, 1),
        Exchange => ("exchange", 4, 1),
        Inc => ("increment", 5, 0),
        Dec => ("decrement", 6, 0),
        Add => ("add", 7, 1),
        Sub => ("subtract", 8, 1),
        ReverseSub => ("reverse subtract", 9, 1),
        SignedMax => ("signed max", 10, 1),
        SignedMin => ("signed min", 11, 1),
        UnsignedMax => ("unsigned max", 12, 1),
        UnsignedMin => ("unsigned min", 13, 1),
        /// Writes the second operand where memory equals the first.
        CompareExchange => ("compare and exchange", 14, 2),
        /// Returns the new value, unlike all others.
        PreDec => ("pre-decrement", 15, 0),
    }
}

impl AtomicOp {
    pub const fn name(self) -> &'static str {
        self.row().0
    }

    pub const fn operands(self) -> u8 {
        self.row().2
    }
}

table! {
    /// A row is the name and the code.
    pub enum SamplerOp: (&'static str, u8) {
        Sample => ("sample", 0),
        SampleBias => ("sample_b", 1),
        SampleLod => ("sample_l", 2),
        SampleCompare => ("sample_c", 3),
        SampleDerivatives => ("sample_d", 4),
        SampleBiasCompare => ("sample_b_c", 5),
        SampleLodCompare => ("sample_l_c", 6),
        /// Takes u, lod, v, r before Gen9, and u, v, lod, r on it.
        Load => ("ld", 7),
        Gather4 => ("gather4", 8),
        Lod => ("lod", 9),
        ResInfo => ("resinfo", 10),
        SampleInfo => ("sampleinfo", 11),
        SampleKillPixel => ("sample+killpix", 12),
        Gather4Compare => ("gather4_c", 16),
        Gather4Offset => ("gather4_po", 17),
        Gather4OffsetCompare => ("gather4_po_c", 18),
        SampleDerivativesCompare => ("sample_d_c", 20),
        SampleMin => ("sample_min", 22),
        SampleMax => ("sample_max", 23),
        /// From Gen9: `SampleLod` at level 0, with no lod parameter.
        SampleLodZero => ("sample_lz", 24),
        SampleCompareLodZero => ("sample_c_lz", 25),
        /// From Gen9: `Load` at level 0, which takes u, v, r.
        LoadLodZero => ("ld_lz", 26),
        LoadMultisampleWide => ("ld2dms_w", 28),
        LoadControlSurface => ("ld_mcs", 29),
        LoadMultisample => ("ld2dms", 30),
        LoadSingleSample => ("ld2dss", 31),
    }
}

/// `simd` is 8, 16 or [`SIMD4X2`]. `channels` has a bit set for each of x, y, z and w that moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Message {
    Untyped {
        access: Access,
        surface: u8,
        simd: u8,
        channels: u8,
    },
    UntypedAtomic {
        op: AtomicOp,
        surface: u8,
        simd: u8,
        returns: bool,
    },
    /// Moves 1, 2 or 4 `bytes` at any address, in a dword for each lane.
    ByteScattered {
        access: Access,
        surface: u8,
        simd: u8,
        bytes: u8,
    },
    /// Its offsets count dwords.
    DwordScattered {
        access: Access,
        cache: Cache,
        surface: u8,
        simd: u8,
    },
    /// The header's dword 2 is the offset: in owords if `aligned`, and otherwise (reads only) in
    /// bytes, a multiple of 4.
    OwordBlock {
        access: Access,
        cache: Cache,
        surface: u8,
        size: BlockSize,
        aligned: bool,
    },
    /// Moves whole `registers` at `offset` registers into the thread's scratch space. With
    /// `per_dword` each dword obeys its own channel of the mask.
    Scratch {
        access: Access,
        registers: u8,
        offset: u16,
        per_dword: bool,
    },
    A64Untyped {
        access: Access,
        simd: u8,
        channels: u8,
    },
    /// Moves `count` elements of 1, 4 or 8 bytes for each lane. Up to four bytes share one dword.
    A64Scattered {
        access: Access,
        simd: u8,
        element_bytes: u8,
        count: u8,
    },
    /// On eight lanes of 4 or 8 `bytes`.
    A64Atomic {
        op: AtomicOp,
        bytes: u8,
        returns: bool,
    },
    /// The header's first qword is the address.
    A64Block {
        access: Access,
        size: BlockSize,
        aligned: bool,
    },
    /// On eight lanes. `high_slots` takes bits 15:8 of the header's pixel mask, not 7:0.
    Typed {
        access: Access,
        surface: u8,
        channels: u8,
        high_slots: bool,
    },
    MediaBlock {
        access: Access,
        surface: u8,
    },
    /// With `commit` it answers with one register, once earlier writes can be seen. From Gen8,
    /// `flushes` writes the L3 cache's data out, where the sampler finds it.
    Fence {
        memory: FencedMemory,
        commit: bool,
        flushes: bool,
    },
    /// Empties the sampler's cache, and answers with one register.
    FlushSampler,
    Sampler {
        op: SamplerOp,
        surface: u8,
        sampler: u8,
        simd: u8,
    },
    Barrier,
    OpenGateway,
    CloseGateway,
    /// `notify` 0 raises nothing, 1 raises n0.0, and 2 raises n0.2.
    Forward {
        notify: u8,
    },
    /// To the thread spawner, or on Xe-HPG to the gateway.
    EndThread,
    Lsc(Lsc),
    RenderTarget {
        access: Access,
        surface: u8,
    },
    /// A message that compute kernels have no use for, by name.
    Other(&'static str),
}

/// The registers that a send moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Lengths {
    /// Whether the payload starts with a header, which `payload` counts.
    pub header: bool,
    pub payload: u8,
    /// The second part of a split send.
    pub second_payload: u8,
    pub response: u8,
}

/// The memory that a message touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    /// Buffers and images, by a surface or by an address.
    Global,
    Local,
    Scratch,
}

impl Send {
    /// The lengths, unless a0 holds the descriptor.
    pub fn lengths(&self) -> Option<Lengths> {
        // These fields lie alike on every target.
        let bits = Reader::new(field::word(self.desc?), Target::Ivb);
        Some(Lengths {
            header: self.sfid < field::sfid::LSC_LOCAL && bits.peek(&field::HEADER) != 0,
            payload: bits.peek(&field::PAYLOAD_LENGTH) as u8,
            second_payload: self.second_payload_length(),
            response: bits.peek(&field::RESPONSE_LENGTH) as u8,
        })
    }

    /// Known even where a0 holds the descriptor, though not where it holds the extended one.
    pub fn second_payload_length(&self) -> u8 {
        (self.ex_desc >> Self::SECOND_LENGTH_SHIFT & 0x1f) as u8
    }

    /// The message. For a descriptor in a0, fill in `desc` first.
    pub fn message(&self, target: Target) -> Result<Message> {
        let word = self.descriptors().ok_or_else(|| Error("the descriptor is in a0.0".into()))?;
        read(&mut Reader::new(word, target), self)
    }

    /// Both descriptors as the word that the fields of messages lie in.
    pub(super) fn descriptors(&self) -> Option<u128> {
        Some(field::word(self.desc?) | u128::from(self.ex_desc) << field::EX_BASE)
    }
}

impl Message {
    pub fn surface(self) -> Option<u8> {
        match self {
            Self::Untyped { surface, .. }
            | Self::UntypedAtomic { surface, .. }
            | Self::ByteScattered { surface, .. }
            | Self::DwordScattered { surface, .. }
            | Self::OwordBlock { surface, .. }
            | Self::Typed { surface, .. }
            | Self::MediaBlock { surface, .. }
            | Self::Sampler { surface, .. }
            | Self::RenderTarget { surface, .. } => Some(surface),
            Self::Lsc(lsc) => lsc.surface,
            _ => None,
        }
    }

    /// The lanes of a message that has an address for each.
    pub fn simd(self) -> Option<u8> {
        match self {
            Self::Untyped { simd, .. }
            | Self::UntypedAtomic { simd, .. }
            | Self::ByteScattered { simd, .. }
            | Self::DwordScattered { simd, .. }
            | Self::A64Untyped { simd, .. }
            | Self::A64Scattered { simd, .. }
            | Self::Sampler { simd, .. } => Some(simd),
            Self::A64Atomic { .. } | Self::Typed { .. } => Some(8),
            _ => None,
        }
    }

    /// The direction of a plain read or write.
    pub fn access(self) -> Option<Access> {
        match self {
            Self::Untyped { access, .. }
            | Self::ByteScattered { access, .. }
            | Self::DwordScattered { access, .. }
            | Self::OwordBlock { access, .. }
            | Self::Scratch { access, .. }
            | Self::A64Untyped { access, .. }
            | Self::A64Scattered { access, .. }
            | Self::A64Block { access, .. }
            | Self::Typed { access, .. }
            | Self::MediaBlock { access, .. }
            | Self::Lsc(Lsc { op: LscOp::Move(access), .. })
            | Self::RenderTarget { access, .. } => Some(access),
            Self::Sampler { .. } => Some(Access::Read),
            _ => None,
        }
    }

    pub fn is_atomic(self) -> bool {
        matches!(
            self,
            Self::UntypedAtomic { .. }
                | Self::A64Atomic { .. }
                | Self::Lsc(Lsc { op: LscOp::Atomic { .. }, .. })
        )
    }

    pub fn reads_memory(self) -> bool {
        self.is_atomic() || self.access() == Some(Access::Read)
    }

    pub fn writes_memory(self) -> bool {
        self.is_atomic() || self.access() == Some(Access::Write)
    }

    /// `None` for a fence, a gateway message and the like, which no access should move across.
    pub fn memory(self) -> Option<Memory> {
        match self {
            Self::Scratch { .. } => Some(Memory::Scratch),
            _ if self.surface() == Some(LOCAL_SURFACE) => Some(Memory::Local),
            _ => (self.reads_memory() || self.writes_memory()).then_some(Memory::Global),
        }
    }
}

/// Where a send keeps these bits of [`Send::descriptors`].
pub(super) fn place_in_send(word: u128, target: Target) -> u128 {
    if bits::Layout::of(target) != bits::Layout::Gen12 {
        return word;
    }
    let extended = (word >> field::EX_BASE) as u32 >> Send::SECOND_LENGTH_SHIFT;
    bits::scatter(field::descriptor(word).into(), &unified::runs(&unified::DESCRIPTOR))
        | bits::scatter(extended.into(), &unified::runs(&unified::EX_DESC))
}
