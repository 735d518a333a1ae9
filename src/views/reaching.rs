//! Reaching definitions over a finished program: which instructions wrote the bytes that each one
//! reads. That is what stays the same when registers are renumbered consistently.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::{
    backend::mir::{Instr, lives, lives::Block},
    hardware::isa::{
        GRF_BYTES, GRF_COUNT,
        footprint::{Touch, Unit},
    },
    support::sort,
};

const FLAG_COUNT: usize = 4;

/// One definition of one run of the bytes that an instruction reads.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Read {
    /// How many bytes the instruction reads before this run.
    pub position: u32,
    /// `None` for what the thread begins with.
    pub writer: Option<u32>,
    /// From the first byte that the writer wrote, or else from r0.
    pub offset: i32,
}

/// An index into [`Sets`].
type SetId = u32;
/// The definitions of each byte of each register, and then of each channel of each flag.
type State = Vec<Rc<[SetId; GRF_BYTES]>>;

const ENTRY: SetId = 0;

/// Sets of definitions, each kept once. A definition is its row plus one, or [`ENTRY`], and the set
/// of it alone has the same number.
struct Sets {
    members: Vec<Rc<[u32]>>,
    ids: FxHashMap<Rc<[u32]>, SetId>,
    unions: FxHashMap<(SetId, SetId), SetId>,
}

impl Sets {
    fn new(rows: usize) -> Self {
        let members = (0..=rows as u32).map(|definition| [definition].into()).collect();
        Self { members, ids: FxHashMap::default(), unions: FxHashMap::default() }
    }

    fn union(&mut self, a: SetId, b: SetId) -> SetId {
        if a == b {
            return a;
        }
        *self.unions.entry((a, b)).or_insert_with(|| {
            let mut members = [a, b].map(|set| &*self.members[set as usize]).concat();
            sort::ascending(&mut members);
            members.dedup();
            *self.ids.entry(members.into()).or_insert_with_key(|members| {
                self.members.push(members.clone());
                self.members.len() as SetId - 1
            })
        })
    }
}

fn slot(touch: Touch) -> Option<usize> {
    match touch.unit {
        Unit::Grf(number) => Some(number as usize).filter(|&number| number < GRF_COUNT),
        Unit::Flag(number) => Some(GRF_COUNT + number as usize % FLAG_COUNT),
        Unit::Arf(_) => None,
    }
}

fn bytes_of(mask: u32) -> impl Iterator<Item = usize> {
    (0..GRF_BYTES).filter(move |byte| mask >> byte & 1 != 0)
}

fn write(instr: &Instr, row: usize, state: &mut State, sets: &mut Sets) {
    let (definition, merges) = (row as SetId + 1, lives::merges(instr));
    instr.footprint(|touch| {
        let Some(slot) = slot(touch).filter(|_| touch.writes) else { return };
        let register = Rc::make_mut(&mut state[slot]);
        for byte in bytes_of(touch.mask) {
            register[byte] =
                if merges { sets.union(register[byte], definition) } else { definition };
        }
    });
}

/// The state at the start of each block that can be reached. Only live bytes are joined, which
/// keeps the sets small.
fn block_entries(instrs: &[Instr], blocks: &[Block], sets: &mut Sets) -> Vec<Option<State>> {
    let live_in = lives::live_in(instrs, blocks);
    let mut entries: Vec<Option<State>> = vec![None; blocks.len()];
    let mut is_pending = vec![false; blocks.len()];
    if !blocks.is_empty() {
        (entries[0], is_pending[0]) = (Some(initial()), true);
    }
    let mut first = 0;
    while let Some(index) = (first..blocks.len()).find(|&index| is_pending[index]) {
        (is_pending[index], first) = (false, index);
        let mut state = entries[index].clone().unwrap_or_else(initial);
        blocks[index].rows.clone().for_each(|row| write(&instrs[row], row, &mut state, sets));
        for &next in &blocks[index].successors {
            let mut has_grown = entries[next].is_none();
            let entry = entries[next].get_or_insert_with(|| state.clone());
            for (slot, (known, arriving)) in entry.iter_mut().zip(&state).enumerate() {
                let live = live_in[next].get(slot).copied().unwrap_or(u32::MAX);
                for byte in bytes_of(if Rc::ptr_eq(known, arriving) { 0 } else { live }) {
                    let joined = sets.union(known[byte], arriving[byte]);
                    if joined != known[byte] {
                        (Rc::make_mut(known)[byte], has_grown) = (joined, true);
                    }
                }
            }
            if has_grown {
                (is_pending[next], first) = (true, first.min(next));
            }
        }
    }
    entries
}

fn initial() -> State {
    let unwritten = Rc::new([ENTRY; GRF_BYTES]);
    vec![unwritten; GRF_COUNT + FLAG_COUNT]
}

/// The first byte that an instruction writes, among the registers and among the flags.
fn first_written(instr: &Instr) -> [i32; 2] {
    let mut first = [i32::MAX; 2];
    instr.footprint(|touch| {
        if let Some(slot) = slot(touch).filter(|_| touch.writes) {
            let first = &mut first[usize::from(slot >= GRF_COUNT)];
            *first = (*first).min((slot * GRF_BYTES) as i32 + touch.mask.trailing_zeros() as i32);
        }
    });
    first
}

/// What each row reads.
pub fn reads(instrs: &[Instr], blocks: &[Block]) -> Vec<Vec<Read>> {
    let mut sets = Sets::new(instrs.len());
    let entries = block_entries(instrs, blocks, &mut sets);
    let bases: Vec<_> = instrs.iter().map(first_written).collect();
    let mut all = Vec::with_capacity(instrs.len());
    for (block, entry) in blocks.iter().zip(entries) {
        let mut state = entry.unwrap_or_else(initial);
        for row in block.rows.clone() {
            let (mut reads, mut position) = (Vec::new(), 0);
            instrs[row].footprint(|touch| {
                let Some(slot) = slot(touch).filter(|_| !touch.writes) else { return };
                let register = &state[slot];
                // Beside written bytes, unwritten ones are padding, wherever they lie.
                let is_payload = bytes_of(touch.mask).all(|byte| register[byte] == ENTRY);
                let mut last = None;
                for byte in bytes_of(touch.mask) {
                    position += 1;
                    if last.replace(register[byte]) == Some(register[byte]) {
                        continue;
                    }
                    let at = (slot * GRF_BYTES + byte) as i32;
                    reads.extend(sets.members[register[byte] as usize].iter().map(|definition| {
                        let writer = definition.checked_sub(1);
                        let offset = match writer {
                            Some(row) => at - bases[row as usize][usize::from(slot >= GRF_COUNT)],
                            None if is_payload => at,
                            None => 0,
                        };
                        Read { position, writer, offset }
                    }));
                }
            });
            all.push(reads);
            write(&instrs[row], row, &mut state, &mut sets);
        }
    }
    all
}
