//! The messages of Xe-HPG's load and store cache. One descriptor format serves them all, and they
//! take their number of lanes from the instruction.

use std::fmt;

use super::{
    Access, AtomicOp, FencedMemory, LOCAL_SURFACE, Lengths, Message,
    field::{self, field, sfid},
};
use crate::hardware::isa::{
    GRF_BYTES, Result, Role,
    bits::{
        Field, Reader,
        Values::{self, Channels, Count, Names},
        Writer,
    },
    codes::Codes,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LscOp {
    Move(Access),
    Atomic { op: AtomicOp, returns: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lsc {
    pub op: LscOp,
    /// Its dword offsets lie in this surface. With none, its addresses are qwords.
    pub surface: Option<u8>,
    /// Of an element. A byte or a word travels in a dword.
    pub bytes: u8,
    /// A bit for each consecutive element that moves.
    pub elements: u64,
    /// One lane moves a block, whose elements lie side by side in the registers.
    pub transposed: bool,
}

const OP: Field = field("operation", 5, 0, Values::Message);
const ADDRESS_SIZE: Field =
    field("address size", 8, 7, Names(&["", "16 bits", "32 bits", "64 bits"]));
const DATA_SIZE: Field = field(
    "data size",
    11,
    9,
    Names(&["byte", "word", "dword", "qword", "byte in a dword", "word in a dword"]),
);
const VECTOR_SIZE: Field =
    field("vector size", 14, 12, Names(&["1", "2", "3", "4", "8", "16", "32", "64"]));
const TRANSPOSED: Field =
    field("transpose", 15, 15, Names(&["an address for each lane", "one block"]));
const CHANNELS: Field = field("channel enables", 15, 12, Channels(true));
const LOAD_CACHING: Field = field(
    "caching",
    19,
    17,
    Names(&[
        "as the surface says",
        "none",
        "L3",
        "L1",
        "L1 and L3",
        "L1 streaming",
        "L1 streaming, and L3",
        "L1 read once, and L3",
    ]),
);
const STORE_CACHING: Field = field(
    "caching",
    19,
    17,
    Names(&[
        "as the surface says",
        "none",
        "L3 write-back",
        "L1 write-through",
        "L1 write-through, L3 write-back",
        "L1 streaming",
        "L1 streaming, L3 write-back",
        "L1 and L3 write-back",
    ]),
);
const ADDRESS_KIND: Field = field(
    "address kind",
    30,
    29,
    Names(&["flat", "bindless surface", "surface state", "binding table"]),
);
const SURFACE: Field = Field::new(
    Role::Message,
    "surface",
    field::EX_BASE + 31,
    field::EX_BASE + 24,
    Count("binding table entry ", 1, ""),
)
.unmoved();
const SCOPE: Field = field(
    "fence scope",
    11,
    9,
    Names(&["group", "local", "tile", "GPU", "all GPUs", "system release", "system acquire"]),
);
const FLUSH: Field = field(
    "flush",
    14,
    12,
    Names(&["none", "evict", "invalidate", "discard", "clean", "L3", "none"]),
);

const LOAD: u8 = 0;
const LOAD_CHANNELS: u8 = 2;
const STORE: u8 = 4;
const STORE_CHANNELS: u8 = 6;
const FENCE: u8 = 31;
const ATOMICS: Codes<AtomicOp> = &[
    (8, AtomicOp::Inc),
    (9, AtomicOp::Dec),
    (11, AtomicOp::Exchange),
    (12, AtomicOp::Add),
    (13, AtomicOp::Sub),
    (14, AtomicOp::SignedMin),
    (15, AtomicOp::SignedMax),
    (16, AtomicOp::UnsignedMin),
    (17, AtomicOp::UnsignedMax),
    (18, AtomicOp::CompareExchange),
    (24, AtomicOp::And),
    (25, AtomicOp::Or),
    (26, AtomicOp::Xor),
];
const DATA_SIZES: Codes<u8> = &[(2, 4), (3, 8), (4, 1), (5, 2)];
const VECTOR_SIZES: Codes<u32> =
    &[(0, 1), (1, 2), (2, 3), (3, 4), (4, 8), (5, 16), (6, 32), (7, 64)];
const A32: u8 = 2;
const A64: u8 = 3;
const FLAT: u8 = 0;
const BINDING_TABLE: u8 = 3;
const CACHED: u8 = 4;
const WRITE_BACK: u8 = 7;
const TILE: u8 = 2;
const EVICT: u8 = 1;
const INVALIDATE: u8 = 2;

pub(super) fn read(bits: &mut Reader, function: u8) -> Result<Message> {
    let (code, is_local) = (bits.byte(&OP), function == sfid::LSC_LOCAL);
    if code == FENCE {
        bits.get(&SCOPE);
        let memory = match function {
            sfid::LSC_LOCAL => FencedMemory::Local,
            sfid::LSC_TYPED => FencedMemory::RenderCache,
            _ => FencedMemory::Global,
        };
        return Ok(Message::Fence {
            memory,
            commit: bits.peek(&field::RESPONSE_LENGTH) > 0,
            flushes: bits.byte(&FLUSH) == EVICT,
        });
    }
    let op = match (code, ATOMICS.iter().find(|it| it.0 == code)) {
        _ if function == sfid::LSC_TYPED => return Ok(Message::Other("typed LSC access")),
        (LOAD | LOAD_CHANNELS, _) => LscOp::Move(Access::Read),
        (STORE | STORE_CHANNELS, _) => LscOp::Move(Access::Write),
        (_, Some(&(_, op))) => {
            LscOp::Atomic { op, returns: bits.peek(&field::RESPONSE_LENGTH) > 0 }
        }
        (10, _) => return Ok(Message::Other("LSC atomic load")),
        (19..=23, _) => return Ok(Message::Other("LSC float atomic")),
        _ => return Err(bits.reserved(&OP)),
    };
    bits.get(if op == LscOp::Move(Access::Read) { &LOAD_CACHING } else { &STORE_CACHING });
    let surface = match (bits.byte(&ADDRESS_KIND), bits.byte(&ADDRESS_SIZE)) {
        (FLAT, A32) if is_local => Some(LOCAL_SURFACE),
        (FLAT, A64) if !is_local => None,
        (BINDING_TABLE, A32) if !is_local => Some(bits.byte(&SURFACE)),
        _ => return Ok(Message::Other("LSC access by a surface state, or with a short address")),
    };
    let (elements, transposed) = match code {
        LOAD_CHANNELS | STORE_CHANNELS => (bits.get(&CHANNELS), false),
        _ => (u64::MAX >> (64 - bits.coded(&VECTOR_SIZE, VECTOR_SIZES)?), bits.flag(&TRANSPOSED)),
    };
    Ok(Message::Lsc(Lsc {
        op,
        surface,
        bytes: bits.coded(&DATA_SIZE, DATA_SIZES)?,
        elements,
        transposed,
    }))
}

/// Gives the shared function. The scopes and the flushes are those that IGC asks for.
pub(super) fn write_fence(bits: &mut Writer, memory: FencedMemory, flushes: bool) -> u8 {
    bits.set(&OP, FENCE);
    bits.set(&ADDRESS_SIZE, A32);
    if memory == FencedMemory::Local {
        return sfid::LSC_LOCAL;
    }
    bits.set(&SCOPE, TILE);
    bits.set(&FLUSH, if flushes { EVICT } else { INVALIDATE });
    if memory == FencedMemory::Global { sfid::LSC_GLOBAL } else { sfid::LSC_TYPED }
}

impl Lsc {
    /// Gives the shared function.
    pub(super) fn write(self, bits: &mut Writer) -> u8 {
        let is_local = self.surface == Some(LOCAL_SURFACE);
        match self.op {
            LscOp::Move(access) => {
                let (code, caching) =
                    if access == Access::Read { (LOAD, CACHED) } else { (STORE, WRITE_BACK) };
                bits.set(&OP, code);
                bits.set(&LOAD_CACHING, if is_local { 0 } else { caching });
            }
            LscOp::Atomic { op, .. } => bits.set_coded(&OP, ATOMICS, op),
        }
        if self.elements.trailing_ones() != self.elements.count_ones() {
            bits.fail("an LSC vector has no gaps");
        }
        bits.set_coded(&VECTOR_SIZE, VECTOR_SIZES, self.elements.count_ones());
        bits.set_coded(&DATA_SIZE, DATA_SIZES, self.bytes);
        bits.set(&TRANSPOSED, self.transposed);
        bits.set(&ADDRESS_SIZE, if self.surface.is_some() { A32 } else { A64 });
        if let Some(surface) = self.surface.filter(|_| !is_local) {
            bits.set(&ADDRESS_KIND, BINDING_TABLE);
            bits.set(&SURFACE, surface);
        }
        if is_local { sfid::LSC_LOCAL } else { sfid::LSC_GLOBAL }
    }

    /// Each element starts a register, but for those of a block. A message may carry more addresses
    /// than it has lanes.
    pub fn lengths(self, lanes: u8) -> Lengths {
        let registers = |bytes: usize| bytes.div_ceil(GRF_BYTES) as u8;
        let (lanes, slot, count) =
            (usize::from(lanes), usize::from(self.bytes.max(4)), self.elements.count_ones() as u8);
        let data = if self.transposed {
            registers(usize::from(count) * slot)
        } else {
            count.saturating_mul(registers(lanes * slot))
        };
        let (second_payload, response) = match self.op {
            LscOp::Move(Access::Read) => (0, data),
            LscOp::Move(Access::Write) => (data, 0),
            LscOp::Atomic { op, returns } => {
                (data.saturating_mul(op.operands()), if returns { data } else { 0 })
            }
        };
        Lengths {
            header: false,
            payload: registers(lanes * if self.surface.is_some() { 4 } else { 8 }),
            second_payload,
            response,
        }
    }
}

impl fmt::Display for Lsc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, kind) =
            (self.elements.count_ones(), if self.surface.is_none() { "A64 " } else { "" });
        let unit = ["byte", "word", "dword", "qword"][self.bytes.ilog2() as usize];
        match self.op {
            LscOp::Atomic { op, .. } => write!(f, "{kind}atomic {} of a {unit}", op.name()),
            LscOp::Move(access) if self.transposed => {
                write!(f, "{kind}block {access} of {} bytes", count * u32::from(self.bytes))
            }
            LscOp::Move(access) => write!(
                f,
                "{kind}{access} of {count} {unit}{} a lane",
                if count == 1 { "" } else { "s" }
            ),
        }
    }
}
