//! The 8-byte form of an instruction, in which indices into fixed tables stand for groups of fields.

mod equivalent;
mod tables;

use super::{
    COMPACT_BYTES, Encoding, Error, FULL_BYTES, Inst, Opcode, Operand, Place, Result,
    Role::{self, Control, Dst, Modifier, Src0, Src1, Src2},
    bits::{self, Run},
    decode, encode, field,
};
use crate::hardware::target::{Generation, Target};

/// A field of the compact form, and the bits of the full form that it stands for.
pub(super) struct Part {
    pub name: &'static str,
    pub role: Role,
    pub at: &'static [Run],
    pub stands_for: &'static [Run],
    /// The values that the field indexes. Without any, the bits are copied.
    pub table: &'static [u64],
}

struct Group {
    parts: &'static [Part],
    full_mask: u128,
    /// From a full form and its significant bits. Every instruction is tried against the parts, so
    /// their runs are constants here.
    shrink: fn(u128, u128) -> Option<u64>,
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

/// The immediate's bit 12 also fills the 19 bits above it.
const WITH_IMMEDIATE: &Group = group! {
    Dst, "subregister index", [22:18] => [52:48, 68:64] in SUBREGISTERS;
    Src1, "immediate", [63:56, 39:35] => [108:96];
};
const IMMEDIATE_SIGN: Run = Run::new(108, 108);
const IMMEDIATE_FILL: Run = Run::new(127, 109);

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

impl Part {
    #[inline]
    fn expand(&self, compact: u64) -> u128 {
        let value = bits::gather(compact.into(), self.at);
        bits::scatter(self.table.get(value as usize).copied().unwrap_or(value), self.stands_for)
    }
}

/// Both forms have the opcode in one place.
fn is_ternary(word: u128) -> bool {
    const fn codes(opcodes: &[Opcode]) -> u128 {
        match opcodes {
            [first, rest @ ..] => ((first.sources() == 3) as u128) << first.code() | codes(rest),
            [] => 0,
        }
    }
    let code = word & const { field::OPCODE.masks()[0] };
    (const { codes(Opcode::ALL) }) >> code & 1 != 0
}

fn has_immediate(full: u128, target: Target) -> bool {
    // Both bits of the file field are set for an immediate, and for nothing else.
    const FILES: [[u128; 2]; 2] =
        [field::SRC[0].place.file.masks(), field::SRC[1].place.file.masks()];
    let layout = usize::from(target.generation >= Generation::Gen8);
    FILES.iter().any(|masks| full & masks[layout] == masks[layout])
}

fn by_generation(target: Target) -> &'static Group {
    if target.generation >= Generation::Gen8 { GEN8 } else { GEN7 }
}

/// Those that fit least often come first.
fn groups(full: u128, target: Target) -> impl Iterator<Item = &'static Group> {
    let last = if has_immediate(full, target) { WITH_IMMEDIATE } else { WITH_REGISTER };
    let (first, count) = if is_ternary(full) { (TERNARY, 1) } else { (by_generation(target), 3) };
    [first, last, COMMON].into_iter().take(count)
}

/// The fields of the compact form of `full`.
pub(super) fn parts(full: u128, target: Target) -> impl Iterator<Item = &'static Part> {
    groups(full, target).flat_map(|group| group.parts)
}

/// The full-size instruction that `compact` stands for.
pub(super) fn expand(compact: u64, target: Target) -> Result<u128> {
    let expand = |group: &Group| group.parts.iter().fold(0, |full, it| full | it.expand(compact));
    if is_ternary(compact.into()) {
        if target.generation < Generation::Gen8 {
            return Err(Error("a three-source instruction has no compact form before Gen8".into()));
        }
        return Ok(expand(TERNARY));
    }
    let full = expand(COMMON) | expand(by_generation(target));
    if !has_immediate(full, target) {
        return Ok(full | expand(WITH_REGISTER));
    }
    let full = full | expand(WITH_IMMEDIATE);
    Ok(if full & IMMEDIATE_SIGN.mask() == 0 { full } else { full | IMMEDIATE_FILL.mask() })
}

/// The compact form that stands for `full`, in all the bits of `significant`.
pub(super) fn shrink(full: u128, significant: u128, target: Target) -> Option<u64> {
    let mut compact = const { field::COMPACT.masks()[0] as u64 };
    let mut unplaced = full & significant;
    let is_ternary = is_ternary(full);
    if is_ternary && target.generation < Generation::Gen8 {
        return None;
    }
    for group in groups(full, target) {
        compact |= (group.shrink)(full, significant)?;
        unplaced &= !group.full_mask;
    }
    let is_negative =
        !is_ternary && has_immediate(full, target) && full & IMMEDIATE_SIGN.mask() != 0;
    let fill = if is_negative { IMMEDIATE_FILL.mask() & significant } else { 0 };
    (unplaced == fill).then_some(compact)
}

/// The shortest encoding that has the effect of `inst`, perhaps with other types or regions.
/// Branches keep their full size, so that patching a distance moves nothing.
pub fn encode_compact(inst: &Inst, target: Target) -> Result<Encoding> {
    let full = encode::full_word(inst, target, FULL_BYTES)?;
    let opcode = inst.opcode;
    // No table has a 64-bit type, and Intel's tools never compact these opcodes.
    if opcode.is_branch() || opcode.is_send() || inst.dst.is_absent() || inst.dst.ty.bytes() == 8 {
        return Ok(Encoding::new(full));
    }
    if !inst.sources().all(may_fit) {
        return Ok(Encoding::new(full));
    }
    let mut significant = u128::MAX;
    for (source, fields) in inst.src.iter().zip(&field::SRC) {
        // A table entry may give a subregister to a source that has none.
        if source.is_absent() && !inst.src[0].is_imm() || source.is_imm() && inst.src[1].is_absent()
        {
            significant &= !fields.place.offset.mask(target);
        }
    }
    let compact = shrink(full, significant, target).or_else(|| {
        let other = Some(equivalent::respell(inst)).filter(|other| other != inst)?;
        shrink(encode::full_word(&other, target, FULL_BYTES).ok()?, significant, target)
    });
    Ok(Encoding::new(compact.map_or(full, u128::from)))
}

/// Whether some spelling of the source could be in the tables, which saves searching them.
fn may_fit(source: &Operand) -> bool {
    match (source.place, source.ty.immediate_bytes()) {
        (Place::Imm(bits), 4) => (-4096..4096).contains(&(bits as i32)),
        (_, bytes) => bytes == 2 || bytes == 4,
    }
}

/// The compact form that decodes to `inst` itself, with whatever ignored bits it takes.
pub fn encode_compact_exactly(inst: &Inst, target: Target) -> Result<Encoding> {
    let full = encode::full_word(inst, target, COMPACT_BYTES)?;
    let (_, significant) = decode::significant_bits(full, COMPACT_BYTES, target)?;
    // The files tell whether the compact form has an immediate.
    let files = field::SRC[0].place.file.mask(target) | field::SRC[1].place.file.mask(target);
    let compact =
        shrink(full, u128::MAX, target).or_else(|| shrink(full, significant | files, target));
    let lacking = || Error(format!("{target} has no compact form of this instruction"));
    compact.map(|word| Encoding::new(word.into())).ok_or_else(lacking)
}
