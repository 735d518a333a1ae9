//! The map of what the general registers hold.

use super::data::schedule::{LiveRange, RegisterMap};
use crate::{
    backend::mir::{
        Instr,
        lives::{Block, Life, Part, lives, part_of, pressure},
    },
    hardware::isa::{GRF_BYTES, GRF_COUNT},
};

/// A map without its spills and fills. `describe` gives a row's source line, and its value's name.
pub fn map(
    instrs: &[Instr],
    blocks: &[Block],
    payload: &[Part],
    describe: &dyn Fn(u32) -> (Option<u32>, Option<String>),
) -> RegisterMap {
    let lives = lives(instrs, blocks, payload);
    let is_one_value = |a: &Life, b: &Life| {
        (a.writer, a.last_row, a.register + 1, a.mask) == (b.writer, b.last_row, b.register, b.mask)
            && part_of(payload, a) == part_of(payload, b)
    };
    let range = |lives: &[Life]| {
        let (first, last) = (lives[0], lives[lives.len() - 1]);
        let byte = (first.register * GRF_BYTES) as u32 + first.mask.trailing_zeros();
        let end = ((last.register + 1) * GRF_BYTES) as u32 - last.mask.leading_zeros();
        let (line, value) = match first.writer {
            Some(row) => describe(row),
            None => (None, part_of(payload, &first).map(String::from)),
        };
        LiveRange {
            name: match lives.len() {
                1 => name_bytes(&format!("r{}", first.register), first.mask),
                _ => format!("r{}-r{}", first.register, last.register),
            },
            byte,
            bytes: end - byte,
            first_row: first.writer.unwrap_or(0),
            last_row: first.last_row,
            line,
            value,
        }
    };
    RegisterMap {
        rows: instrs.len() as u32,
        registers: GRF_COUNT as u32,
        register_bytes: GRF_BYTES as u32,
        ranges: lives.chunk_by(is_one_value).map(range).collect(),
        pressure: pressure(&lives, instrs.len()),
        spills: Vec::new(),
        fills: Vec::new(),
    }
}

/// Such as "r5 bytes 0-3, 8-11", or the bare name for a whole register.
pub fn name_bytes(register: &str, mut mask: u32) -> String {
    if mask == u32::MAX {
        return register.into();
    }
    let mut runs = Vec::new();
    while mask != 0 {
        let first = mask.trailing_zeros();
        let last = first + (mask >> first).trailing_ones() - 1;
        runs.push(if first == last { first.to_string() } else { format!("{first}-{last}") });
        mask &= !(u32::MAX >> (31 - last));
    }
    format!("{register} bytes {}", runs.join(", "))
}
