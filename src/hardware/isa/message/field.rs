//! The fields of a descriptor, placed as they lie in a send before Gen12, and the codes that they hold.

use super::{
    Access::{self, Read, Write},
    BlockSize, Cache, SIMD4X2,
};
use crate::hardware::{
    isa::{
        Role,
        bits::{
            Field,
            Values::{self, Channels, Count, Message, Names},
        },
        codes::Codes,
    },
    target::Generation::{self, Gen7, Gen8, Gen9, Gen75, Gen125},
};

pub const BASE: u8 = 96;
/// The extended descriptor is taken to lie just below.
pub const EX_BASE: u8 = 64;

pub fn word(descriptor: u32) -> u128 {
    u128::from(descriptor) << BASE
}

pub fn descriptor(word: u128) -> u32 {
    (word >> BASE) as u32
}

pub const fn field(name: &'static str, high: u8, low: u8, values: Values) -> Field {
    Field::new(Role::Message, name, BASE + high, BASE + low, values).unmoved()
}

const YES_NO: Values = Names(&["no", "yes"]);
const REGISTERS: Values = Count("", 1, " registers");

pub const PAYLOAD_LENGTH: Field = field("payload length", 28, 25, REGISTERS);
pub const RESPONSE_LENGTH: Field = field("response length", 24, 20, REGISTERS);
pub const HEADER: Field = field("header present", 19, 19, YES_NO);
/// What a message that is known by name alone has below the lengths.
pub const FUNCTION_CONTROL: Field = field("function control", 18, 0, Message);

pub const SURFACE: Field = field("surface", 7, 0, Count("binding table entry ", 1, ""));
pub const PORT_TYPE: Field =
    field("message type", 17, 14, Message).gen8(BASE + 18, BASE + 14).unmoved();
pub const PORT_CONTROL: Field = field("message control", 13, 8, Message);
pub const DISABLED_CHANNELS: Field = field("channel mask", 11, 8, Channels(false));
pub const UNTYPED_SIMD: Field = field("SIMD mode", 13, 12, Names(&["SIMD4x2", "SIMD16", "SIMD8"]));
pub const ATOMIC_OP: Field = field("atomic operation", 11, 8, Message);
pub const ATOMIC_SIMD: Field = field("SIMD mode", 12, 12, Names(&["SIMD16", "SIMD8"]));
pub const ATOMIC_BYTES: Field = field("data size", 12, 12, Names(&["dword", "qword"]));
pub const ATOMIC_RETURNS: Field = field("returns data", 13, 13, YES_NO);
const EIGHT_OR_SIXTEEN: Values = Names(&["SIMD8", "SIMD16"]);
pub const BYTE_SIMD: Field = field("SIMD mode", 8, 8, EIGHT_OR_SIXTEEN);
pub const BYTE_COUNT: Field = field("data size", 11, 10, Names(&["byte", "word", "dword"]));
pub const DWORD_SIMD: Field = field("block size", 9, 8, Names(&["", "", "8 dwords", "16 dwords"]));
pub const BLOCK_SIZE: Field = field(
    "block size",
    10,
    8,
    Names(&["1 oword, low", "1 oword, high", "2 owords", "4 owords", "8 owords"]),
);
pub const A64_BLOCK_KIND: Field = field(
    "block kind",
    12,
    11,
    Names(&["aligned owords", "unaligned owords", "dual owords", "hwords"]),
);
pub const A64_ELEMENT: Field = field("element size", 9, 8, Names(&["byte", "dword", "qword"]));
pub const A64_COUNT: Field = field("elements for each lane", 11, 10, Names(&["1", "2", "4", "8"]));
pub const A64_SIMD: Field = field("SIMD mode", 12, 12, EIGHT_OR_SIXTEEN);
pub const GEN7_SLOTS: Field = field("slot group", 13, 13, Names(&["low 8 slots", "high 8 slots"]));
pub const SLOTS: Field =
    field("slot group", 13, 12, Names(&["SIMD4x2", "low 8 slots", "high 8 slots"]));
pub const FLUSH_DATA: Field = field("flush L3 data", 12, 12, YES_NO);
pub const COMMIT: Field = field("commit", 13, 13, YES_NO);

pub const IS_SCRATCH: Field = field("category", 18, 18, Names(&["surface", "scratch"]));
pub const SCRATCH_WRITES: Field = field("operation", 17, 17, Names(&["read", "write"]));
pub const SCRATCH_PER_DWORD: Field = field("channel mode", 16, 16, Names(&["oword", "dword"]));
pub const SCRATCH_SIZE: Field = field("block size", 13, 12, Message);
pub const SCRATCH_OFFSET: Field = field("offset", 11, 0, Count("byte ", 32, ""));

pub const SAMPLER: Field = field("sampler", 11, 8, Count("sampler state ", 1, ""));
pub const SAMPLER_OP: Field = field("message type", 16, 12, Message);
pub const SAMPLER_SIMD: Field =
    field("SIMD mode", 18, 17, Names(&["SIMD4x2", "SIMD8", "SIMD16", "SIMD32"]));

pub const GATEWAY_OP: Field = field("gateway function", 2, 0, Message);
pub const NOTIFY: Field = field("notify", 16, 15, Names(&["nothing", "n0.0", "n0.2"]));
pub const SPAWNS: Field =
    field("spawner operation", 0, 0, Names(&["end the thread", "spawn a thread"]));
pub const KEEPS_URB: Field =
    field("resource select", 4, 4, Names(&["free the URB handle", "no URB handle to free"]));

pub const UNTYPED_SIMDS: Codes<u8> = &[(0, SIMD4X2), (1, 16), (2, 8)];
pub const ATOMIC_SIMDS: Codes<u8> = &[(0, 16), (1, 8)];
pub const SCATTERED_SIMDS: Codes<u8> = &[(0, 8), (1, 16)];
pub const DWORD_SIMDS: Codes<u8> = &[(2, 8), (3, 16)];
/// The message type and the lanes that together flush the sampler's cache.
pub const SAMPLER_FLUSH: (u8, u8) = (31, 32);
pub const SAMPLER_SIMDS: Codes<u8> = &[(0, SIMD4X2), (1, 8), (2, 16), (3, 32)];
pub const ATOMIC_SIZES: Codes<u8> = &[(0, 4), (1, 8)];
pub const BYTE_COUNTS: Codes<u8> = &[(0, 1), (1, 2), (2, 4)];
pub const A64_ELEMENTS: Codes<u8> = &[(0, 1), (1, 4), (2, 8)];
pub const POWERS_OF_TWO: Codes<u8> = &[(0, 1), (1, 2), (2, 4), (3, 8)];
pub const NOTIFIES: Codes<u8> = &[(0, 0), (1, 1), (2, 2)];
pub const BLOCK_SIZES: Codes<BlockSize> = &[
    (0, BlockSize::LowOword),
    (1, BlockSize::HighOword),
    (2, BlockSize::Owords2),
    (3, BlockSize::Owords4),
    (4, BlockSize::Owords8),
];

pub fn scratch_sizes(generation: Generation) -> Codes<u8> {
    if generation >= Gen8 { POWERS_OF_TWO } else { &[(0, 1), (1, 2), (3, 4)] }
}

pub mod sfid {
    pub const SAMPLER: u8 = 2;
    pub const GATEWAY: u8 = 3;
    pub const SAMPLER_CACHE: u8 = 4;
    pub const RENDER_CACHE: u8 = 5;
    pub const URB: u8 = 6;
    pub const SPAWNER: u8 = 7;
    pub const MOTION_ESTIMATION: u8 = 8;
    pub const CONSTANT_CACHE: u8 = 9;
    pub const DATA_CACHE: u8 = 10;
    pub const PIXEL_INTERPOLATOR: u8 = 11;
    pub const DATA_CACHE_1: u8 = 12;
    pub const CHECK_AND_REFINE: u8 = 13;
    pub const LSC_TYPED: u8 = 13;
    pub const LSC_LOCAL: u8 = 14;
    pub const LSC_GLOBAL: u8 = 15;
}

pub mod gateway {
    pub const OPEN: u8 = 0;
    pub const CLOSE: u8 = 1;
    pub const FORWARD: u8 = 2;
    pub const TIMESTAMP: u8 = 3;
    pub const BARRIER: u8 = 4;
    pub const UPDATE_STATE: u8 = 5;
    pub const MMIO: u8 = 6;
}

/// What a data port's message type selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PortMessage {
    Untyped(Access),
    UntypedAtomic,
    UntypedAtomic4x2,
    ByteScattered(Access),
    DwordScattered(Access, Cache),
    OwordBlock(Access, Cache),
    UnalignedOwordBlock(Cache),
    A64Untyped(Access),
    A64Scattered(Access),
    A64Atomic,
    A64Block(Access),
    Typed(Access),
    MediaBlock(Access),
    Fence,
    RenderFence,
    RenderTarget(Access),
    Other(&'static str),
}

/// The shared function, the message type, the first and last generation, and what they select.
/// Where two rows select the same, the encoder takes the first.
#[rustfmt::skip]
pub const PORT_MESSAGES: &[(u8, u8, Generation, Generation, PortMessage)] = {
    use sfid::{CONSTANT_CACHE, DATA_CACHE, DATA_CACHE_1, RENDER_CACHE, SAMPLER_CACHE};
    &[
        (DATA_CACHE_1, 0x01, Gen75, Gen125, PortMessage::Untyped(Read)),
        (DATA_CACHE_1, 0x02, Gen75, Gen125, PortMessage::UntypedAtomic),
        (DATA_CACHE_1, 0x03, Gen75, Gen125, PortMessage::UntypedAtomic4x2),
        (DATA_CACHE_1, 0x04, Gen75, Gen125, PortMessage::MediaBlock(Read)),
        (DATA_CACHE_1, 0x05, Gen75, Gen125, PortMessage::Typed(Read)),
        (DATA_CACHE_1, 0x06, Gen75, Gen125, PortMessage::Other("typed atomic")),
        (DATA_CACHE_1, 0x07, Gen75, Gen125, PortMessage::Other("typed atomic SIMD4x2")),
        (DATA_CACHE_1, 0x09, Gen75, Gen125, PortMessage::Untyped(Write)),
        (DATA_CACHE_1, 0x0a, Gen75, Gen125, PortMessage::MediaBlock(Write)),
        (DATA_CACHE_1, 0x0b, Gen75, Gen125, PortMessage::Other("atomic counter")),
        (DATA_CACHE_1, 0x0c, Gen75, Gen125, PortMessage::Other("atomic counter SIMD4x2")),
        (DATA_CACHE_1, 0x0d, Gen75, Gen125, PortMessage::Typed(Write)),
        (DATA_CACHE_1, 0x10, Gen8, Gen125, PortMessage::A64Scattered(Read)),
        (DATA_CACHE_1, 0x11, Gen8, Gen125, PortMessage::A64Untyped(Read)),
        (DATA_CACHE_1, 0x12, Gen8, Gen125, PortMessage::A64Atomic),
        (DATA_CACHE_1, 0x13, Gen8, Gen125, PortMessage::Other("A64 atomic SIMD4x2")),
        (DATA_CACHE_1, 0x14, Gen8, Gen125, PortMessage::A64Block(Read)),
        (DATA_CACHE_1, 0x15, Gen8, Gen125, PortMessage::A64Block(Write)),
        (DATA_CACHE_1, 0x19, Gen8, Gen125, PortMessage::A64Untyped(Write)),
        (DATA_CACHE_1, 0x1a, Gen8, Gen125, PortMessage::A64Scattered(Write)),
        (DATA_CACHE_1, 0x1b, Gen9, Gen125, PortMessage::Other("untyped float atomic")),
        (DATA_CACHE_1, 0x1c, Gen9, Gen125, PortMessage::Other("untyped float atomic SIMD4x2")),
        (DATA_CACHE_1, 0x1d, Gen9, Gen125, PortMessage::Other("A64 float atomic")),
        (DATA_CACHE_1, 0x1e, Gen9, Gen125, PortMessage::Other("A64 float atomic SIMD4x2")),
        (DATA_CACHE, 0x0, Gen7, Gen125, PortMessage::OwordBlock(Read, Cache::Data)),
        (DATA_CACHE, 0x1, Gen7, Gen125, PortMessage::UnalignedOwordBlock(Cache::Data)),
        (DATA_CACHE, 0x2, Gen7, Gen125, PortMessage::Other("oword dual block read")),
        (DATA_CACHE, 0x3, Gen7, Gen125, PortMessage::DwordScattered(Read, Cache::Data)),
        (DATA_CACHE, 0x4, Gen7, Gen125, PortMessage::ByteScattered(Read)),
        (DATA_CACHE, 0x5, Gen7, Gen7, PortMessage::Untyped(Read)),
        (DATA_CACHE, 0x6, Gen7, Gen7, PortMessage::UntypedAtomic),
        (DATA_CACHE, 0x7, Gen7, Gen125, PortMessage::Fence),
        (DATA_CACHE, 0x8, Gen7, Gen125, PortMessage::OwordBlock(Write, Cache::Data)),
        (DATA_CACHE, 0xa, Gen7, Gen125, PortMessage::Other("oword dual block write")),
        (DATA_CACHE, 0xb, Gen7, Gen125, PortMessage::DwordScattered(Write, Cache::Data)),
        (DATA_CACHE, 0xc, Gen7, Gen125, PortMessage::ByteScattered(Write)),
        (DATA_CACHE, 0xd, Gen7, Gen7, PortMessage::Untyped(Write)),
        (CONSTANT_CACHE, 0x0, Gen7, Gen125, PortMessage::OwordBlock(Read, Cache::Constant)),
        (CONSTANT_CACHE, 0x1, Gen7, Gen125, PortMessage::UnalignedOwordBlock(Cache::Constant)),
        (CONSTANT_CACHE, 0x2, Gen7, Gen125, PortMessage::Other("constant oword dual block read")),
        (CONSTANT_CACHE, 0x3, Gen7, Gen125, PortMessage::DwordScattered(Read, Cache::Constant)),
        (RENDER_CACHE, 0x4, Gen7, Gen7, PortMessage::MediaBlock(Read)),
        (RENDER_CACHE, 0x5, Gen7, Gen7, PortMessage::Typed(Read)),
        (RENDER_CACHE, 0x6, Gen7, Gen7, PortMessage::Other("typed atomic")),
        (RENDER_CACHE, 0x7, Gen7, Gen75, PortMessage::RenderFence),
        (RENDER_CACHE, 0xa, Gen7, Gen7, PortMessage::MediaBlock(Write)),
        (RENDER_CACHE, 0xc, Gen7, Gen125, PortMessage::RenderTarget(Write)),
        (RENDER_CACHE, 0xd, Gen7, Gen7, PortMessage::Typed(Write)),
        (RENDER_CACHE, 0xd, Gen9, Gen125, PortMessage::RenderTarget(Read)),
        (SAMPLER_CACHE, 0x1, Gen7, Gen125, PortMessage::UnalignedOwordBlock(Cache::Sampler)),
        (SAMPLER_CACHE, 0x4, Gen7, Gen125, PortMessage::MediaBlock(Read)),
        (SAMPLER_CACHE, 0x6, Gen75, Gen125, PortMessage::Other("surface info read")),
    ]
};
