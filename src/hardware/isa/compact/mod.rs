//! The 8-byte form of an instruction, in which indices into fixed tables stand for groups of fields.

mod equivalent;
mod formats;
mod tables;

use self::formats::{Group, Part};
use super::{
    COMPACT_BYTES, Encoding, Error, FULL_BYTES, Inst, Opcode, Operand, Place, Result, Type,
    bits::{self, Layout, Reader},
    codes, decode, encode, field,
};
use crate::hardware::target::Target;

const IMMEDIATE_SHIFT: u32 = 96;
const IMMEDIATE: u128 = (u32::MAX as u128) << IMMEDIATE_SHIFT;

impl Part {
    #[inline]
    fn expand(&self, compact: u64) -> u128 {
        let value = bits::gather(compact.into(), self.at);
        bits::scatter(self.table.get(value as usize).copied().unwrap_or(value), self.stands_for)
    }
}

/// Both forms have the opcode in one place.
fn is_ternary(word: u128, target: Target) -> bool {
    /// A bit for each code, on each target.
    const CODES: [u128; Target::ALL.len()] = {
        let (mut codes, mut index) = ([0; Target::ALL.len()], 0);
        while index < codes.len() * Opcode::ALL.len() {
            let (target, opcode) =
                (index / Opcode::ALL.len(), Opcode::ALL[index % Opcode::ALL.len()]);
            let generation = Target::ALL[target].row().generation;
            codes[target] |= ((opcode.sources() == 3 && opcode.exists_on(generation)) as u128)
                << opcode.code(generation);
            index += 1;
        }
        codes
    };
    CODES[target as usize] >> (word & const { field::OPCODE.masks()[0] }) & 1 != 0
}

/// The source that is an immediate.
fn immediate_source(full: u128, target: Target) -> Option<usize> {
    let bits = Reader::new(full, target);
    [decode::is_immediate(&bits, 0), decode::is_immediate(&bits, 1)].iter().position(|&is| is)
}

/// The dword that the few bits of a compact immediate stand for, and where in it they start.
fn widen(short: u32, full: u128, source: usize, target: Target) -> (u32, u32) {
    if Layout::of(target) != Layout::Gen12 {
        return (bits::sign_extend(short.into(), 13) as u32, 0);
    }
    let (code, short) = (field::SRC[source].place.ty.get(full, target), short & 0xfff);
    let (signed, twice) =
        (bits::sign_extend(short.into(), 12) as u32, |word: u32| (word & 0xffff) * 0x1_0001);
    match codes::types(target)[1].iter().find(|it| u64::from(it.0) == code).map(|it| it.1) {
        Some(Type::F) => (short << 20, 20),
        Some(Type::HF) => (twice(short << 4), 4),
        Some(Type::D) => (signed, 0),
        Some(Type::W) => (twice(signed), 0),
        Some(Type::UW) => (twice(short), 0),
        _ => (short, 0),
    }
}

/// Those that fit least often come first.
fn groups(
    full: u128,
    immediate: Option<usize>,
    target: Target,
) -> impl Iterator<Item = &'static Group> {
    let format = formats::of(target.generation);
    let last = if immediate.is_some() { format.with_immediate } else { format.with_register };
    let (ternary, count) =
        if is_ternary(full, target) { (format.ternary, 0) } else { (&[][..], 3) };
    [format.first, last, format.common].into_iter().take(count).chain(ternary.iter().copied())
}

/// The fields of the compact form of `full`.
pub(super) fn parts(full: u128, target: Target) -> impl Iterator<Item = &'static Part> {
    groups(full, immediate_source(full, target), target).flat_map(|group| group.parts)
}

/// The full-size instruction that `compact` stands for.
pub(super) fn expand(compact: u64, target: Target) -> Result<u128> {
    let format = formats::of(target.generation);
    let expand = |groups: &[&Group]| {
        groups.iter().flat_map(|group| group.parts).fold(0, |full, it| full | it.expand(compact))
    };
    if is_ternary(compact.into(), target) {
        return match format.ternary {
            [] => Err(Error(format!("a three-source instruction has no compact form on {target}"))),
            groups => Ok(expand(groups)),
        };
    }
    let full = expand(&[format.first, format.with_register, format.common]);
    let Some(source) = immediate_source(full, target) else { return Ok(full) };
    let full = expand(&[format.first, format.with_immediate, format.common]);
    let (value, _) = widen((full >> IMMEDIATE_SHIFT) as u32, full, source, target);
    Ok(full & !IMMEDIATE | u128::from(value) << IMMEDIATE_SHIFT)
}

/// The compact form that stands for `full`, in all the bits of `significant`.
pub(super) fn shrink(mut full: u128, mut significant: u128, target: Target) -> Option<u64> {
    let format = formats::of(target.generation);
    let immediate = immediate_source(full, target);
    if is_ternary(full, target) {
        format.ternary.first()?;
    } else if let Some(source) = immediate {
        let [value, mask] = [full, significant].map(|word| (word >> IMMEDIATE_SHIFT) as u32);
        let short = value >> widen(0, full, source, target).1;
        if (widen(short, full, source, target).0 ^ value) & mask != 0 {
            return None;
        }
        full = full & !IMMEDIATE | u128::from(short) << IMMEDIATE_SHIFT;
        significant = significant & !IMMEDIATE | format.with_immediate.full_mask & IMMEDIATE;
    }
    let (mut compact, mut unplaced) =
        (const { field::COMPACT.masks()[0] as u64 }, full & significant);
    for group in groups(full, immediate, target) {
        compact |= (group.shrink)(full, significant)?;
        unplaced &= !group.full_mask;
    }
    (unplaced == 0).then_some(compact)
}

/// The shortest encoding that has the effect of `inst`, perhaps with other types or regions.
/// Branches keep their full size, so that patching a distance moves nothing.
pub fn encode_compact(inst: &Inst, target: Target) -> Result<Encoding> {
    let full = encode::full_word(inst, target, FULL_BYTES)?;
    let opcode = inst.opcode;
    if Layout::of(target) == Layout::Gen12
        && !opcode.is_branch()
        && !opcode.is_send()
        && !matches!(opcode, Opcode::Nop | Opcode::Math)
    {
        // Intel's tools give no type to a source that is absent, though the tables have entries that do.
        let kept = if opcode.sources() == 1 && !inst.src[0].is_imm() {
            field::SRC[1].place.ty.mask(target) | field::SRC[1].place.file.mask(target)
        } else {
            0
        };
        let compact = fitting(inst, full, kept, target).or_else(|| {
            let other = Some(equivalent::respell(inst, target)).filter(|other| other != inst)?;
            fitting(&other, encode::full_word(&other, target, FULL_BYTES).ok()?, kept, target)
        });
        return Ok(Encoding::new(compact.map_or(full, u128::from)));
    }
    // No table has a 64-bit type, and Intel's tools never compact these opcodes.
    if opcode.is_branch()
        || opcode.is_send()
        || Layout::of(target) == Layout::Gen12
        || inst.dst.is_absent()
        || inst.dst.ty.bytes() == 8
    {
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
        let other = Some(equivalent::respell(inst, target)).filter(|other| other != inst)?;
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
    let has_form = inst.opcode != Opcode::Math || Layout::of(target) != Layout::Gen12;
    let compact = fitting(inst, full, 0, target).filter(|_| has_form);
    let lacking = || Error(format!("{target} has no compact form of this instruction"));
    compact.map(|word| Encoding::new(word.into())).ok_or_else(lacking)
}

/// The compact form of `full`, which encodes `inst`, with whatever ignored bits it takes outside `kept`.
fn fitting(inst: &Inst, full: u128, kept: u128, target: Target) -> Option<u64> {
    shrink(full, u128::MAX, target).or_else(|| {
        let (_, significant) = decode::significant_bits(full, COMPACT_BYTES, target).ok()?;
        // These tell whether the compact form has an immediate.
        let marks = field::SRC.iter().map(|it| {
            if Layout::of(target) == Layout::Gen12 { &it.is_immediate } else { &it.place.file }
        });
        let marks =
            marks.filter(|_| inst.opcode.sources() < 3 || Layout::of(target) != Layout::Gen12);
        shrink(
            full,
            marks.fold(significant | kept, |mask, field| mask | field.mask(target)),
            target,
        )
    })
}
