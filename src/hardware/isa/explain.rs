//! A name and a meaning for every bit of an instruction.
//!
//! The decoder lists the fields that it reads, so this view cannot disagree with it.

use super::Send;
use super::{
    COMPACT_BYTES, Error, Inst, Operand, Place, Result, Role,
    bits::{self, Field, Reader, Run, Values},
    compact, decode, field, message, text,
};
use crate::{hardware::target::Target, support::sort};

/// One field of one instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explained {
    /// No other field of the instruction has it.
    pub name: String,
    /// The highest and lowest bit of each run, the least significant run first.
    pub bits: Vec<(u32, u32)>,
    pub value: u64,
    pub meaning: String,
    pub role: Role,
    /// The fields of the full form that an index of the compact form stands for.
    pub parts: Vec<Explained>,
}

impl Explained {
    fn new(name: String, role: Role, runs: &[Run], word: u128, meaning: String) -> Self {
        let ends = |run: &Run| (u32::from(run.low + run.len - 1), u32::from(run.low));
        let bits = runs.iter().filter(|run| run.len > 0).map(ends).collect();
        Self { name, bits, value: bits::gather(word, runs), meaning, role, parts: Vec::new() }
    }

    fn runs(&self) -> Vec<Run> {
        self.bits.iter().map(|&(high, low)| Run::new(high as u8, low as u8)).collect()
    }

    fn mask(&self) -> u128 {
        bits::scatter(u64::MAX, &self.runs())
    }
}

/// The fields of the instruction that `bytes` start with, from bit 0 up. Every bit is in exactly
/// one, even if the instruction cannot be decoded.
pub fn explain(bytes: &[u8], target: Target) -> Vec<Explained> {
    let (word, length) = (decode::word(bytes), decode::length(bytes));
    let mut fields = match decode::full_word(bytes, target) {
        Ok(full) if length == COMPACT_BYTES => compact_fields(word, full, target),
        Ok(full) => full_fields(full, length, target),
        Err(_) => Vec::new(),
    };
    let (name, meaning) = match decode::decode(bytes, target) {
        Ok(_) => ("unused", "nothing that this instruction reads"),
        Err(_) => ("undecoded", "unknown, since the instruction cannot be decoded"),
    };
    let named = fields.iter().fold(0, |mask, field| mask | field.mask());
    let mut low = 0;
    let end = (length.min(bytes.len()) * 8) as u8;
    while low < end {
        let unnamed = ((named >> low).trailing_zeros() as u8).min(32 - low % 32).min(end - low);
        if unnamed > 0 {
            let high = low + unnamed - 1;
            let name =
                if high == low { format!("{name} {low}") } else { format!("{name} {high}:{low}") };
            fields.push(Explained::new(
                name,
                Role::Plain,
                &[Run::new(high, low)],
                word,
                meaning.into(),
            ));
        }
        low += unnamed.max(1);
    }
    sort::by_key(&mut fields, |field| field.mask().trailing_zeros());
    fields
}

/// `bytes` with the field that [`explain`] calls `name` set to `value`.
pub fn set_field(bytes: &[u8], target: Target, name: &str, value: u64) -> Result<Vec<u8>> {
    let field = explain(bytes, target).into_iter().find(|field| field.name == name);
    let field =
        field.ok_or_else(|| Error(format!("the instruction has no field called {name:?}")))?;
    let width = field.mask().count_ones();
    if u128::from(value) >> width != 0 {
        return Err(Error(format!("{value} does not fit the {width} bits of {name}")));
    }
    let word = decode::word(bytes) & !field.mask() | bits::scatter(value, &field.runs());
    Ok(word
        .to_le_bytes()
        .iter()
        .chain(bytes.iter().skip(size_of::<u128>()))
        .take(bytes.len())
        .copied()
        .collect())
}

fn full_fields(word: u128, length: usize, target: Target) -> Vec<Explained> {
    let mut reader = Reader::tracing(word, target);
    let inst = decode::read(&mut reader, length).ok();
    let send = inst.as_ref().and_then(Inst::send).filter(|send| send.desc.is_some());
    let message = send.map_or(Vec::new(), |send| message_fields(send, word, target));
    let mut taken = message.iter().fold(0, |mask, field| mask | field.mask());
    let explain = |field: &Field| {
        let meaning = meaning(field, word, inst.as_ref(), target);
        Explained::new(field.title(), field.role, field.runs(target), word, meaning)
    };
    let own = reader.trace.into_iter().flatten().filter(|field| {
        let is_free = field.mask(target) & taken == 0;
        // Before it gave up, the decoder may have read some bits in two ways.
        taken |= if is_free && inst.is_none() { field.mask(target) } else { 0 };
        is_free
    });
    own.map(explain).chain(message).collect()
}

/// The fields of a send's message, wherever the instruction keeps the bits of its descriptors.
fn message_fields(send: &Send, word: u128, target: Target) -> Vec<Explained> {
    let descriptors = send.descriptors().unwrap_or(0);
    let mut reader = Reader::tracing(descriptors, target);
    let about =
        message::read(&mut reader, send).map_or_else(|reason| reason.0, |it| it.to_string());
    let explain = |field: &Field| {
        let meaning = match field.values {
            Values::Message => about.clone(),
            _ => meaning(field, descriptors, None, target),
        };
        let places = (0..128)
            .filter(|bit| field.mask(target) >> bit & 1 != 0)
            .map(|bit| message::place_in_send(1 << bit, target).trailing_zeros() as u8);
        let mut runs: Vec<Run> = Vec::new();
        for low in places {
            match runs.last_mut() {
                Some(run) if run.low + run.len == low => run.len += 1,
                _ => runs.push(Run::new(low, low)),
            }
        }
        Explained::new(field.title(), field.role, &runs, word, meaning)
    };
    reader.trace.into_iter().flatten().map(explain).collect()
}

fn compact_fields(word: u128, full: u128, target: Target) -> Vec<Explained> {
    let expanded = full_fields(full, COMPACT_BYTES, target);
    let marker = &field::COMPACT;
    let size = meaning(marker, word, None, target);
    let mut fields =
        vec![Explained::new(marker.title(), marker.role, marker.runs(target), word, size)];
    for part in compact::parts(full, target) {
        let stands_for = bits::scatter(u64::MAX, part.stands_for);
        let covered: Vec<_> =
            expanded.iter().filter(|field| field.mask() & stands_for != 0).cloned().collect();
        let mut field = Explained::new(part.name.into(), part.role, part.at, word, String::new());
        match (part.table.get(field.value as usize), covered.first()) {
            (Some(entry), _) => {
                field.meaning = format!("entry {} of its table, which is {entry:#x}", field.value);
                field.parts = covered;
            }
            (None, Some(copy)) => (field.meaning, field.role) = (copy.meaning.clone(), copy.role),
            (None, None) => (field.meaning, field.role) = ("not read".into(), Role::Plain),
        }
        fields.push(field);
    }
    fields
}

fn meaning(field: &Field, word: u128, inst: Option<&Inst>, target: Target) -> String {
    let value = field.get(word, target);
    let operand = inst.and_then(|inst| operand(inst, field.role));
    match (field.values, inst, operand) {
        (Values::Names(names), ..) => {
            let name = names.get(value as usize).copied().filter(|name| !name.is_empty());
            name.unwrap_or("reserved").into()
        }
        (Values::Count(before, unit, after), ..) => {
            format!("{before}{}{after}", value * u64::from(unit))
        }
        (Values::Signed(before, unit, after), ..) => {
            format!(
                "{before}{}{after}",
                bits::sign_extend(value, field.width(target)) * i64::from(unit)
            )
        }
        (Values::Scoreboard, Some(inst), _) => inst.control.swsb.meaning(),
        (Values::Function, ..) => {
            message::function(value as u8, target).map_or("reserved", |it| it.title).into()
        }
        (Values::Swizzle, ..) => text::swizzle(value as u8),
        (Values::Channels(true), ..) => text::channel_enables(value as u8),
        (Values::Channels(false), ..) => text::channel_enables(!value as u8),
        (Values::Register, _, Some(Operand { place: Place::Arf { reg, .. }, .. })) => {
            text::arf_name(*reg, target)
        }
        (Values::Register, _, Some(Operand { place: Place::Grf { reg, .. }, .. })) => {
            reg.to_string()
        }
        (Values::Register, ..) => format!("r{value}"),
        (Values::Type, _, Some(operand)) => format!(":{}", operand.ty.name()),
        (Values::Tokens, Some(inst), _) => {
            let tokens = text::tokens(inst, target, false, &|distance| distance.to_string());
            let text: String = tokens
                .into_iter()
                .filter(|token| token.role == field.role)
                .map(|token| token.text)
                .collect();
            if field.role == Role::Opcode {
                format!("{text}. {}", inst.opcode.summary())
            } else {
                text
            }
        }
        _ => format!("code {value}"),
    }
}

fn operand(inst: &Inst, role: Role) -> Option<&Operand> {
    let index = Role::SOURCES.iter().position(|source| *source == role);
    match index {
        // A branch has one source, in the fields of either.
        Some(index) => inst.sources().nth(index).or(inst.sources().next()),
        None => (role == Role::Dst).then_some(&inst.dst),
    }
}
