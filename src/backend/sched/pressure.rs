//! The policy before allocation: from the end of the block, the instruction that leaves the fewest
//! bytes live. That sinks each computation towards its first use.

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::{
    Precision,
    graph::Builder,
    list::{self, Policy},
};
use crate::{
    backend::mir::{BlockId, Registers, VInstr, VReg, Virtual},
    hardware::{
        isa::{GRF_BYTES, footprint::Unit},
        target::Target,
    },
    support::sort,
};

/// A flag is scarcer than a register, so it counts for more than a SIMD16 value.
const FLAG_WEIGHT: i32 = 3 * GRF_BYTES as i32;
/// With more bytes live, spills are near.
const ROOM: i32 = 120 * GRF_BYTES as i32;
/// How many of the most recently released nodes are weighed.
const CHOICES: usize = 48;

/// Reorders a block if that lowers its load. `live_out` are its registers that outlive it.
pub fn reduce_pressure(
    code: &mut Virtual,
    blocks: impl Iterator<Item = (BlockId, Vec<VReg>)>,
    target: Target,
) -> bool {
    let Virtual { program, registers, .. } = code;
    let mut builder = Builder::default();
    let mut live = FixedBitSet::with_capacity(registers.count() + registers.flag_count());
    let mut changed = false;
    for (block, live_out) in blocks {
        live.clear();
        live.extend(live_out.iter().map(|reg| reg.index()));
        let mut level = live_out.iter().map(|&reg| registers.weight(reg) as i32).sum();
        for instrs in program.blocks[block].instrs.rchunks_mut(list::WINDOW) {
            let effects: Vec<_> = instrs.iter().map(|instr| Effect::of(instr, registers)).collect();
            let graph = builder.build(instrs, target, Precision::Exact);
            let mut load = Load { peak: level, excess: 0, level };
            let attempt = |is_depth_first| {
                let (live, ready) = (live.clone(), Vec::new());
                let mut policy = Pressure { effects: &effects, is_depth_first, live, ready, load };
                let order = list::schedule(&graph, &mut policy);
                (policy.load, order)
            };
            let mut best = attempt(false);
            // Vector code lists all its products before its sums, which the other order undoes.
            // Unless that cuts the excess by a third, the source's order spills less.
            if best.0.excess > 0
                && let other = attempt(true)
                && other.0.excess < best.0.excess * 2 / 3
            {
                best = other;
            }
            effects.iter().rev().for_each(|effect| load.add(effect.apply(&mut live)));
            level = load.level;
            if best.0 < load {
                sort::reorder_copies(instrs, best.1);
                changed = true;
            }
        }
    }
    changed
}

/// The bytes that an order keeps live. The peak alone would not tell orders apart where it lies
/// among a loop's last copies, which coalescing will remove.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Load {
    peak: i32,
    /// Over `ROOM`, summed over the instructions.
    excess: i64,
    level: i32,
}

impl Load {
    fn add(&mut self, growth: i32) {
        self.level += growth;
        self.peak = self.peak.max(self.level);
        self.excess += i64::from((self.level - ROOM).max(0));
    }
}

/// Registers and flags, by their index in the live set, with their weights.
type Weighted = SmallVec<[(u32, i32); 4]>;

#[derive(Default)]
struct Effect {
    reads: Weighted,
    starts: Weighted,
}

impl Effect {
    fn of(instr: &VInstr, registers: &Registers) -> Self {
        let mut effect = Self::default();
        instr.footprint(|touch| {
            let (entry, merges) = match touch.unit {
                Unit::Grf(number) => {
                    ((number, registers.weight(VReg::from_raw(number)) as i32), instr.merges)
                }
                Unit::Flag(number) => (
                    (registers.count() as u32 + number, FLAG_WEIGHT),
                    !instr.inst.exec.offset.is_multiple_of(16),
                ),
                Unit::Arf(_) => return,
            };
            let list = if touch.writes && !merges { &mut effect.starts } else { &mut effect.reads };
            if !list.contains(&entry) {
                list.push(entry);
            }
        });
        effect.starts.retain(|entry| !effect.reads.contains(entry));
        effect
    }

    /// How many more bytes are live before the instruction than after it.
    fn growth(&self, live: &FixedBitSet) -> i32 {
        let sum = |list: &Weighted, is_live| {
            list.iter()
                .filter(|entry| live[entry.0 as usize] == is_live)
                .map(|entry| entry.1)
                .sum::<i32>()
        };
        sum(&self.reads, false) - sum(&self.starts, true)
    }

    fn apply(&self, live: &mut FixedBitSet) -> i32 {
        let growth = self.growth(live);
        self.starts.iter().for_each(|entry| live.remove(entry.0 as usize));
        self.reads.iter().for_each(|entry| live.insert(entry.0 as usize));
        growth
    }
}

struct Pressure<'a> {
    effects: &'a [Effect],
    /// Whether a tie goes to the node that was released last.
    is_depth_first: bool,
    live: FixedBitSet,
    ready: Vec<u32>,
    load: Load,
}

impl Policy for Pressure<'_> {
    const BACKWARDS: bool = true;

    fn release(&mut self, node: u32) {
        self.ready.push(node);
    }

    fn pick(&mut self) -> u32 {
        // What frees bytes goes first. All else keeps its order, which finishes one expression
        // before it starts the next.
        let rank = |&(index, &node): &(usize, &u32)| {
            let place = if self.is_depth_first { index } else { node as usize };
            (self.effects[node as usize].growth(&self.live).min(1), std::cmp::Reverse(place))
        };
        let choices = self.ready.iter().enumerate().rev().take(CHOICES);
        let (index, _) = choices.min_by_key(rank).expect("a node has been released");
        let node = self.ready.remove(index);
        self.load.add(self.effects[node as usize].apply(&mut self.live));
        node
    }
}
