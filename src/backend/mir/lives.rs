//! What the general registers hold over a finished program, worked out from its footprints alone,
//! so that foreign code gets the same answers.

use std::ops::Range;

use super::{Instr, Program};
use crate::{
    hardware::isa::{GRF_BYTES, GRF_COUNT, Opcode, Place, footprint::Unit},
    support::sort,
};

/// Consecutive instructions of the whole program.
pub struct Block {
    pub rows: Range<usize>,
    pub successors: Vec<usize>,
}

pub fn blocks_of<R, F>(program: &Program<R, F>) -> Vec<Block> {
    let mut end = 0;
    let block = |block: &super::Block<R, F>| {
        end += block.instrs.len();
        let successors = block.successors().map(|next| next.index()).collect();
        Block { rows: end - block.instrs.len()..end, successors }
    };
    program.blocks.iter().map(block).collect()
}

/// A bit for each byte of each register.
pub type Bytes = [u32; GRF_COUNT];

const NO_BYTES: Bytes = [0; GRF_COUNT];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Reads,
    /// Writes, but what was there before may remain.
    Merges,
    Overwrites,
}

/// Whether what its destination held before may remain.
pub fn merges(instr: &Instr) -> bool {
    let inst = &instr.inst;
    let is_conditional = inst.pred.is_some() && inst.opcode != Opcode::Sel;
    matches!(inst.dst.place, Place::Indirect { .. }) || (is_conditional && instr.merges)
}

/// Visits the reads and then the writes, each with its register and bytes.
fn effects(instr: &Instr, mut visit: impl FnMut(Effect, usize, u32)) {
    let write = if merges(instr) { Effect::Merges } else { Effect::Overwrites };
    instr.footprint(|touch| match touch.unit {
        Unit::Grf(register) if (register as usize) < GRF_COUNT => {
            visit(if touch.writes { write } else { Effect::Reads }, register as usize, touch.mask);
        }
        _ => {}
    });
}

pub fn predecessors(blocks: &[Block]) -> Vec<Vec<usize>> {
    let mut predecessors = vec![Vec::new(); blocks.len()];
    for (index, block) in blocks.iter().enumerate() {
        block.successors.iter().for_each(|&next| predecessors[next].push(index));
    }
    predecessors
}

/// Adds `more` to `bytes`, and gives those that were not there yet, if any.
fn add(bytes: &mut Bytes, more: &Bytes) -> Option<Bytes> {
    let new: Bytes = std::array::from_fn(|register| more[register] & !bytes[register]);
    bytes.iter_mut().zip(more).for_each(|(mask, more)| *mask |= more);
    (new != NO_BYTES).then_some(new)
}

/// The bytes that are live at the start of each block.
pub fn live_in(instrs: &[Instr], blocks: &[Block]) -> Vec<Bytes> {
    let predecessors = predecessors(blocks);
    let mut live_in = vec![NO_BYTES; blocks.len()];
    let (mut is_pending, mut end) = (vec![true; blocks.len()], blocks.len());
    while let Some(index) = is_pending[..end].iter().rposition(|&is_pending| is_pending) {
        (is_pending[index], end) = (false, index);
        let mut live = live_at(&blocks[index].successors, &live_in);
        for instr in instrs[blocks[index].rows.clone()].iter().rev() {
            effects(instr, |effect, register, mask| {
                live[register] &= if effect == Effect::Overwrites { !mask } else { u32::MAX };
            });
            effects(instr, |effect, register, mask| {
                live[register] |= if effect == Effect::Reads { mask } else { 0 };
            });
        }
        if add(&mut live_in[index], &live).is_some() {
            for &before in &predecessors[index] {
                (is_pending[before], end) = (true, end.max(before + 1));
            }
        }
    }
    live_in
}

/// The bytes that are live at the start of any of these blocks.
fn live_at(blocks: &[usize], live_in: &[Bytes]) -> Bytes {
    let mut live = NO_BYTES;
    for &block in blocks {
        add(&mut live, &live_in[block]);
    }
    live
}

/// Some bytes of one register, from their writer to their last reader.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Life {
    /// `None` for what the thread begins with.
    pub writer: Option<u32>,
    pub last_row: u32,
    pub register: usize,
    pub mask: u32,
}

/// Each named part of the payload has a life of its own, which is forgotten unless it is read.
pub fn lives(instrs: &[Instr], blocks: &[Block], payload: &[Part]) -> Vec<Life> {
    let mut open: Vec<Vec<Life>> = vec![Vec::new(); GRF_COUNT];
    let mut unread = NO_BYTES;
    let parts: Vec<_> = payload.iter().flat_map(|(bytes, _)| masks(bytes.clone())).collect();
    parts.iter().for_each(|&(register, mask)| unread[register] |= mask);
    let mut ended = Vec::new();
    // Keeps alive what holds these bytes, and gives those that nothing holds.
    let prolong = |lives: &mut [Life], mask: u32, row: u32| {
        lives.iter_mut().filter(|life| life.mask & mask != 0).fold(mask, |unheld, life| {
            life.last_row = row;
            unheld & !life.mask
        })
    };
    let live_in = live_in(instrs, blocks);
    // The later blocks at which some lanes wait. Their values stay while the others run.
    let mut waiting: Vec<usize> = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        waiting.retain(|&later| later > index);
        let held = live_at(&waiting, &live_in);
        for row in block.rows.start as u32..block.rows.end as u32 {
            effects(&instrs[row as usize], |effect, register, mut mask| {
                let lives = &mut open[register];
                if effect == Effect::Reads && unread[register] & mask != 0 {
                    for &(_, part) in parts.iter().filter(|it| it.0 == register && it.1 & mask != 0)
                    {
                        let mask = part & unread[register];
                        lives.extend((mask != 0).then_some(Life {
                            writer: None,
                            last_row: row,
                            register,
                            mask,
                        }));
                        unread[register] &= !mask;
                    }
                }
                if effect == Effect::Overwrites {
                    unread[register] &= !mask;
                    prolong(lives, mask & held[register], row);
                    for life in lives.iter_mut().filter(|life| life.mask & mask != 0) {
                        ended.push(Life { mask: life.mask & mask, ..*life });
                        life.mask &= !mask;
                    }
                    lives.retain(|life| life.mask != 0);
                } else {
                    mask = prolong(lives, mask, row);
                }
                // Bytes that are read beside written ones are a payload's unused part.
                let is_padding = effect == Effect::Reads
                    && instrs[row as usize].inst.send().is_some()
                    && lives.iter().any(|it| it.writer.is_some());
                if mask != 0 && !is_padding {
                    let writer = (effect != Effect::Reads).then_some(row);
                    lives.push(Life { writer, last_row: row, register, mask });
                }
            });
        }
        let Some(last) = block.rows.clone().last() else { continue };
        let live = live_at(&block.successors, &live_in);
        for (register, lives) in open.iter_mut().enumerate() {
            prolong(lives, live[register] | held[register], last as u32);
        }
        for &later in block.successors.iter().filter(|_| instrs[last].inst.opcode != Opcode::Jmpi) {
            if !waiting.contains(&later) {
                waiting.push(later);
            }
        }
    }
    ended.extend(open.into_iter().flatten());
    sort::ascending(&mut ended);
    ended.dedup_by(|next, life| {
        let is_same = Life { mask: life.mask, ..*next } == *life
            && (life.writer.is_some() || part_of(payload, life) == part_of(payload, next));
        life.mask |= if is_same { next.mask } else { 0 };
        is_same
    });
    ended
}

/// A part of the payload: its bytes from the start of r0, and its name.
pub type Part<'a> = (Range<u32>, &'a str);

/// The registers that hold these bytes, each with its share of them.
fn masks(bytes: Range<u32>) -> impl Iterator<Item = (usize, u32)> {
    let size = GRF_BYTES as u32;
    (bytes.start / size..bytes.end.div_ceil(size)).map(move |register| {
        let holds = |byte: &u32| bytes.contains(&(register * size + byte));
        (register as usize, (0..size).filter(holds).fold(0, |mask, byte| mask | 1 << byte))
    })
}

pub fn part_of<'a>(payload: &[Part<'a>], life: &Life) -> Option<&'a str> {
    let byte = (life.register * GRF_BYTES) as u32 + life.mask.trailing_zeros();
    payload.iter().find(|(bytes, _)| life.writer.is_none() && bytes.contains(&byte)).map(|it| it.1)
}

/// The rows that may have last written `bytes` when `row` runs, and whether some may be unwritten.
pub fn writers(instrs: &[Instr], blocks: &[Block], row: usize, bytes: Bytes) -> (Vec<u32>, bool) {
    let predecessors = predecessors(blocks);
    let mut sought_at_end = vec![NO_BYTES; blocks.len()];
    let (mut writers, mut from_entry) = (Vec::new(), false);
    let mut pending = vec![(blocks.partition_point(|block| block.rows.end <= row), row, bytes)];
    while let Some((index, end, mut sought)) = pending.pop() {
        for row in (blocks[index].rows.start..end).rev() {
            effects(&instrs[row], |effect, register, mask| {
                if effect != Effect::Reads && sought[register] & mask != 0 {
                    writers.push(row as u32);
                    sought[register] &= if effect == Effect::Overwrites { !mask } else { u32::MAX };
                }
            });
        }
        from_entry |= index == 0 && sought != NO_BYTES;
        for &before in &predecessors[index] {
            let new = add(&mut sought_at_end[before], &sought);
            pending.extend(new.map(|new| (before, blocks[before].rows.end, new)));
        }
    }
    sort::ascending(&mut writers);
    writers.dedup();
    (writers, from_entry)
}

/// The bytes that are live at each of so many rows.
pub fn pressure(lives: &[Life], rows: usize) -> Vec<u32> {
    let mut growth = vec![0i32; rows + 1];
    for life in lives {
        growth[life.writer.unwrap_or(0) as usize] += life.mask.count_ones() as i32;
        growth[life.last_row as usize] -= life.mask.count_ones() as i32;
    }
    let level = |level: &mut i32, growth: &i32| {
        *level += growth;
        Some(*level as u32)
    };
    growth[..rows].iter().scan(0, level).collect()
}
