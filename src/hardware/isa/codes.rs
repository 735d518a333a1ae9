//! What the values of the enumerated fields stand for. Both directions read the same lists.

use super::bits::Layout;
use super::{
    Cond, Opcode, PredMode, Region, ThreadControl,
    Type::{self, B, D, DF, F, HF, Q, UB, UD, UQ, UV, UW, V, VF, W},
    bits::Field,
    field,
};
use crate::hardware::target::{Generation, Target};

pub type Codes<T> = &'static [(u8, T)];

pub const ARF: u8 = 0;
pub const GRF: u8 = 1;
pub const IMM: u8 = 3;

/// The swizzle and the channel enables that change nothing.
pub const SWIZZLE_XYZW: u8 = 0xe4;
pub const CHANNELS_XYZW: u8 = 0xf;

pub const EXEC_SIZES: Codes<u8> = &[(0, 1), (1, 2), (2, 4), (3, 8), (4, 16), (5, 32)];
pub const WIDTHS: Codes<u8> = &[(0, 1), (1, 2), (2, 4), (3, 8), (4, 16)];
pub const HSTRIDES: Codes<u8> = &[(0, 0), (1, 1), (2, 2), (3, 4)];
pub const VSTRIDES: Codes<u8> =
    &[(0, 0), (1, 1), (2, 2), (3, 4), (4, 8), (5, 16), (6, 32), (15, Region::ADDRESS_PER_ROW)];

const THREAD: Codes<ThreadControl> = &[
    (0, ThreadControl::Normal),
    (1, ThreadControl::Atomic),
    (2, ThreadControl::Switch),
    (3, ThreadControl::NoPreempt),
];

pub fn thread_controls(target: Target) -> Codes<ThreadControl> {
    if target.generation == Generation::Gen11 { THREAD } else { &THREAD[..3] }
}

pub const CONDS: Codes<Option<Cond>> = &[
    (0, None),
    (1, Some(Cond::Eq)),
    (2, Some(Cond::Ne)),
    (3, Some(Cond::Gt)),
    (4, Some(Cond::Ge)),
    (5, Some(Cond::Lt)),
    (6, Some(Cond::Le)),
    (8, Some(Cond::Overflow)),
    (9, Some(Cond::Unordered)),
];

const PREDICATES: Codes<Option<PredMode>> = &[
    (0, None),
    (1, Some(PredMode::Normal)),
    (2, Some(PredMode::AnyVertical)),
    (3, Some(PredMode::AllVertical)),
    (4, Some(PredMode::Any(2))),
    (5, Some(PredMode::All(2))),
    (6, Some(PredMode::Any(4))),
    (7, Some(PredMode::All(4))),
    (8, Some(PredMode::Any(8))),
    (9, Some(PredMode::All(8))),
    (10, Some(PredMode::Any(16))),
    (11, Some(PredMode::All(16))),
    (12, Some(PredMode::Any(32))),
    (13, Some(PredMode::All(32))),
];

const PREDICATES16: Codes<Option<PredMode>> = &[
    (0, None),
    (1, Some(PredMode::Normal)),
    (2, Some(PredMode::Replicate(0))),
    (3, Some(PredMode::Replicate(1))),
    (4, Some(PredMode::Replicate(2))),
    (5, Some(PredMode::Replicate(3))),
    (6, Some(PredMode::Any(4))),
    (7, Some(PredMode::All(4))),
];

pub fn predicates(align16: bool) -> (&'static Field, Codes<Option<PredMode>>) {
    if align16 { (&field::PREDICATE16, PREDICATES16) } else { (&field::PREDICATE, PREDICATES) }
}

// Gen7's type fields are too narrow for the later codes, so one list serves up to Gen9.
const REGISTER_TYPES: Codes<Type> = &[
    (0, UD),
    (1, D),
    (2, UW),
    (3, W),
    (4, UB),
    (5, B),
    (6, DF),
    (7, F),
    (8, UQ),
    (9, Q),
    (10, HF),
];
const IMMEDIATE_TYPES: Codes<Type> = &[
    (0, UD),
    (1, D),
    (2, UW),
    (3, W),
    (4, UV),
    (5, VF),
    (6, V),
    (7, F),
    (8, UQ),
    (9, Q),
    (10, DF),
    (11, HF),
];
const GEN11_REGISTER_TYPES: Codes<Type> = &[
    (0, UD),
    (1, D),
    (2, UW),
    (3, W),
    (4, UB),
    (5, B),
    (6, UQ),
    (7, Q),
    (8, HF),
    (9, F),
    (10, DF),
];
const GEN11_IMMEDIATE_TYPES: Codes<Type> = &[
    (0, UD),
    (1, D),
    (2, UW),
    (3, W),
    (4, UV),
    (5, V),
    (6, UQ),
    (7, Q),
    (8, HF),
    (9, F),
    (10, DF),
    (11, VF),
];
const GEN12_REGISTER_TYPES: Codes<Type> = &[
    (0, UB),
    (1, UW),
    (2, UD),
    (3, UQ),
    (4, B),
    (5, W),
    (6, D),
    (7, Q),
    (9, HF),
    (10, F),
    (11, DF),
];
const GEN12_IMMEDIATE_TYPES: Codes<Type> = &[
    (0, UV),
    (1, UW),
    (2, UD),
    (3, UQ),
    (4, V),
    (5, W),
    (6, D),
    (7, Q),
    (8, VF),
    (9, HF),
    (10, F),
    (11, DF),
];

/// The types of registers, and of immediates.
#[inline]
pub fn types(target: Target) -> [Codes<Type>; 2] {
    match target.generation {
        Generation::Gen7 | Generation::Gen75 | Generation::Gen8 | Generation::Gen9 => {
            [REGISTER_TYPES, IMMEDIATE_TYPES]
        }
        Generation::Gen11 => [GEN11_REGISTER_TYPES, GEN11_IMMEDIATE_TYPES],
        Generation::Gen12 | Generation::Gen125 => [GEN12_REGISTER_TYPES, GEN12_IMMEDIATE_TYPES],
    }
}

/// The types of a three-source instruction in Align1 mode, which are all reals or all integers.
pub fn align1_types(target: Target, are_real: bool) -> Codes<Type> {
    match (Layout::of(target), are_real) {
        (Layout::Gen12, true) => &[(1, HF), (2, F), (3, DF)],
        (Layout::Gen12, false) => &GEN12_REGISTER_TYPES[..8],
        (_, true) => &[(0, HF), (1, F), (2, DF)],
        (_, false) => &GEN11_REGISTER_TYPES[..6],
    }
}

pub fn align1_vstrides(target: Target) -> Codes<u8> {
    if Layout::of(target) == Layout::Gen12 {
        &[(0, 0), (1, 1), (2, 4), (3, 8)]
    } else {
        &[(0, 0), (1, 2), (2, 4), (3, 8)]
    }
}

/// The matrix instructions of Xe-HPG, by their codes.
pub const MATRIX_OPCODES: Codes<&str> = &[(0x59, "dpas"), (0x5a, "dpasw")];

pub const TERNARY_TYPES: Codes<Type> = &[(0, F), (1, D), (2, UD), (3, DF), (4, HF)];

/// The fields of a branch's JIP and UIP, and the bytes that they count.
pub fn distances(opcode: Opcode, target: Target) -> (&'static Field, &'static Field, i64) {
    match target.generation {
        Generation::Gen7 => (&field::JIP_QWORDS, &field::UIP_QWORDS, 8),
        Generation::Gen75 if !opcode.is_jump() => (&field::JIP_QWORDS, &field::UIP_QWORDS, 8),
        _ => (&field::JIP_BYTES, &field::UIP_BYTES, 1),
    }
}

/// The source whose fields may name a register that holds the branch's distance.
pub fn distance_source(opcode: Opcode) -> Option<usize> {
    match opcode {
        _ if opcode.is_jump() => Some(1),
        Opcode::Brd | Opcode::Brc => Some(0),
        _ => None,
    }
}

pub const DIM_HAS_NO_FLAG: &str = "dim takes no flag, whose number would lie in its immediate";
pub const IMMEDIATE_OVER_FUNCTION: &str = "a 64-bit immediate would lie over the function";
