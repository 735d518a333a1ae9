//! Where each generation's compact form has its fields, and what they stand for.

use super::tables;
use crate::hardware::{
    isa::{
        Role::{self, Control, Dst, Modifier, Src0, Src1, Src2},
        bits::{self, Run},
    },
    target::Generation,
};

/// A field of the compact form, and the bits of the full form that it stands for.
pub struct Part {
    pub name: &'static str,
    pub role: Role,
    pub at: &'static [Run],
    pub stands_for: &'static [Run],
    /// The values that the field indexes. Without any, the bits are copied.
    pub table: &'static [u64],
}

pub struct Group {
    pub parts: &'static [Part],
    pub full_mask: u128,
    /// From a full form and its significant bits. Every instruction is tried against the parts, so
    /// their runs are constants here.
    pub shrink: fn(u128, u128) -> Option<u64>,
}

macro_rules! group {
    ($($role:expr, $name:literal, [$($high:literal : $low:literal),*]
        => [$($full_high:literal : $full_low:literal),*] $(in $table:ident)?;)*) => {
        &Group {
            parts: &[$(Part {
                name: $name,
                role: $role,
                at: &[$(Run::new($high, $low)),*],
                stands_for: &[$(Run::new($full_high, $full_low)),*],
                table: [$(tables::$table,)? &[]][0],
            }),*],
            full_mask: $($(Run::new($full_high, $full_low).mask())|*)|*,
            shrink: |full, significant| Some($({
                const RUNS: &[Run] = &[$(Run::new($full_high, $full_low)),*];
                let value = bits::gather(full & significant, RUNS);
                $(let value = index_in(tables::$table, value, bits::gather(significant, RUNS))?;)?
                bits::scatter(value, &[$(Run::new($high, $low)),*]) as u64
            })|*),
        }
    };
}

#[inline(always)]
fn index_in(table: &[u64], value: u64, mask: u64) -> Option<u64> {
    table.iter().position(|entry| entry & mask == value).map(|index| index as u64)
}

const COMMON: &Group = group! {
    Role::Opcode, "opcode", [6:0] => [6:0];
    Control, "breakpoint", [7:7] => [30:30];
    Control, "accumulator write", [23:23] => [28:28];
    Modifier, "conditional modifier", [27:24] => [27:24];
    Src0, "src0 index", [34:30] => [88:77] in SOURCE;
    Dst, "dst register", [47:40] => [60:53];
    Src0, "src0 register", [55:48] => [76:69];
};

const GEN7: &Group = group! {
    Role::Exec, "control index", [12:8] => [23:8, 31:31, 90:89] in CONTROL;
    Dst, "data type index", [17:13] => [46:32, 63:61] in GEN7_TYPES;
};

const GEN8: &Group = group! {
    Role::Exec, "control index", [12:8] => [8:8, 34:34, 10:9, 23:12, 33:31] in CONTROL;
    Dst, "data type index", [17:13] => [46:35, 94:89, 63:61] in GEN8_TYPES;
};

const WITH_REGISTER: &Group = group! {
    Dst, "subregister index", [22:18] => [52:48, 68:64, 100:96] in SUBREGISTERS;
    Src1, "src1 index", [39:35] => [120:109] in SOURCE;
    Src1, "src1 register", [63:56] => [108:101];
};

const WITH_IMMEDIATE: &Group = group! {
    Dst, "subregister index", [22:18] => [52:48, 68:64] in SUBREGISTERS;
    Src1, "immediate", [63:56, 39:35] => [108:96];
};

const TERNARY: &Group = group! {
    Role::Opcode, "opcode", [6:0] => [6:0];
    Role::Exec, "control index", [9:8] => [28:8, 36:32] in TERNARY_CONTROL;
    Dst, "source index", [11:10] => [55:37, 72:65, 93:86, 114:107] in TERNARY_SOURCES;
    Dst, "dst register", [18:12] => [62:56];
    Src0, "src0 replicate", [28:28] => [64:64];
    Control, "breakpoint", [30:30] => [30:30];
    Modifier, "saturate", [31:31] => [31:31];
    Src1, "src1 replicate", [32:32] => [85:85];
    Src2, "src2 replicate", [33:33] => [106:106];
    Src0, "src0 subregister", [36:34] => [75:73];
    Src1, "src1 subregister", [39:37] => [96:94];
    Src2, "src2 subregister", [42:40] => [117:115];
    Src0, "src0 register", [49:43] => [82:76];
    Src1, "src1 register", [56:50] => [103:97];
    Src2, "src2 register", [63:57] => [124:118];
};

const GEN11: &Group = group! {
    Role::Exec, "control index", [12:8] => [8:8, 34:34, 10:9, 23:12, 33:31] in CONTROL;
    Dst, "data type index", [17:13] => [46:35, 94:89, 63:61] in GEN11_TYPES;
};

const GEN12_COMMON: &Group = group! {
    Role::Opcode, "opcode", [6:0] => [6:0];
    Control, "breakpoint", [7:7] => [30:30];
    Control, "software scoreboard", [15:8] => [15:8];
    Dst, "dst register", [23:16] => [63:56];
    Src0, "src0 register", [47:40] => [79:72];
};

/// Xe-HPG changes four of Gen12's tables, and none of its places.
macro_rules! gen12 {
    ($src0:ident, $src1:ident, $ternary_control:ident [$($strides:tt)*], $ternary_sources:ident) => {
        Format {
            first: group! {
                Role::Exec, "control index", [28:24] => [28:16, 34:31, 95:92] in GEN12_CONTROL;
                Src0, "src0 index", [51:48] => [45:44, 65:64, 87:80] in $src0;
            },
            with_register: group! {
                Dst, "data type index", [34:30] => [43:35, 50:46, 66:66, 91:88, 98:98] in GEN12_TYPES;
                Dst, "subregister index", [39:35] => [55:51, 71:67, 103:99] in GEN12_SUBREGISTERS;
                Src1, "src1 index", [55:52] => [97:96, 121:112] in $src1;
                Src1, "src1 register", [63:56] => [111:104];
            },
            with_immediate: GEN12_WITH_IMMEDIATE,
            common: GEN12_COMMON,
            ternary: &[group! {
                Role::Exec, "control index", [28:24] => [28:16, 34:31, 42:36, $($strides)*, 50:50, 82:80, 90:88, 95:92] in $ternary_control;
                Dst, "source index", [34:30] => [35:35, 47:43, 66:64, 87:83, 91:91, 98:96, 114:112] in $ternary_sources;
                Dst, "subregister index", [39:35] => [55:51, 71:67, 103:99, 119:115] in GEN12_TERNARY_SUBREGISTERS;
                Src2, "src2 register", [55:48] => [127:120];
                Src1, "src1 register", [63:56] => [111:104];
            }, GEN12_COMMON],
        }
    };
}

const GEN12_WITH_IMMEDIATE: &Group = group! {
    Dst, "data type index", [34:30] => [43:35, 50:46, 66:66, 91:88] in GEN12_TYPES;
    Dst, "subregister index", [39:35] => [55:51, 71:67] in GEN12_SUBREGISTERS;
    Src1, "immediate", [63:52] => [107:96];
};

const GEN12: &Format =
    &gen12!(GEN12_SRC0, GEN12_SRC1, GEN12_TERNARY_CONTROL [48:48], GEN12_TERNARY_SOURCES);
const GEN125: &Format =
    &gen12!(GEN125_SRC0, GEN125_SRC1, GEN125_TERNARY_CONTROL [49:48], GEN125_TERNARY_SOURCES);

pub struct Format {
    /// The group that fits least often.
    pub first: &'static Group,
    pub with_register: &'static Group,
    pub with_immediate: &'static Group,
    pub common: &'static Group,
    /// Empty where three-source instructions have no compact form.
    pub ternary: &'static [&'static Group],
}

const fn before_gen12(first: &'static Group, ternary: &'static [&'static Group]) -> Format {
    Format {
        first,
        with_register: WITH_REGISTER,
        with_immediate: WITH_IMMEDIATE,
        common: COMMON,
        ternary,
    }
}

pub const fn of(generation: Generation) -> &'static Format {
    match generation {
        Generation::Gen7 | Generation::Gen75 => &const { before_gen12(GEN7, &[]) },
        Generation::Gen8 | Generation::Gen9 => &const { before_gen12(GEN8, &[TERNARY]) },
        Generation::Gen11 => &const { before_gen12(GEN11, &[]) },
        Generation::Gen12 => GEN12,
        Generation::Gen125 => GEN125,
    }
}
