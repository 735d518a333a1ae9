//! The instructions that may still be in flight at one point of the code.

use smallvec::SmallVec;

use crate::{
    backend::mir::Instr,
    hardware::{
        isa::{
            Arf,
            footprint::Unit,
            swsb::{self, Flow, Waits},
        },
        target::Target,
    },
};

/// The lanes of an instruction that runs even when none is on.
pub const ALWAYS: u64 = u64::MAX;

#[derive(Default)]
struct Touches {
    /// A bit for each general register.
    summary: u128,
    parts: SmallVec<[(Unit, u32); 4]>,
}

impl Touches {
    fn meets(&self, other: &Self, counts: impl Fn(Unit) -> bool) -> bool {
        let is_special =
            |touches: &Self| touches.parts.iter().any(|part| matches!(part.0, Unit::Arf(_)));
        (self.summary & other.summary != 0 || (is_special(self) && is_special(other)))
            && self.parts.iter().any(|own| {
                counts(own.0) && other.parts.iter().any(|it| it.0 == own.0 && it.1 & own.1 != 0)
            })
    }
}

/// What the pass must know of an instruction.
pub struct Node {
    pub flow: Flow,
    /// The token that it takes, if it runs out of order.
    pub token: Option<u8>,
    /// A bit for each lane, of which one must be on for it to run and wait.
    pub lanes: u64,
    /// It ends the thread or touches the thread's state, so nothing may overlap it.
    pub steers: bool,
    reads: Touches,
    writes: Touches,
}

impl Node {
    pub fn new(instr: &Instr, is_divergent: bool, target: Target) -> Self {
        let inst = &instr.inst;
        let (mut touches, mut steers) =
            (<[Touches; 2]>::default(), inst.send().is_some_and(|send| send.end_of_thread));
        let flow = inst.flow(target);
        instr.footprint(|touch| {
            let set = &mut touches[usize::from(touch.writes)];
            match touch.unit {
                // The hardware follows the flags.
                Unit::Flag(_) => return,
                Unit::Grf(number) => set.summary |= 1 << number,
                Unit::Arf(number) => {
                    steers |= ![Arf::ADDRESS, Arf::ACCUMULATOR].contains(&Arf(number).kind())
                }
            }
            set.parts
                .push((touch.unit, if flow == Flow::OutOfOrder { u32::MAX } else { touch.mask }));
        });
        // Outside all branches, a thread's first lane is on.
        let is_sure = inst.exec.no_mask || (!is_divergent && inst.exec.offset == 0);
        let lanes = if is_sure { ALWAYS } else { ((1 << inst.exec.size) - 1) << inst.exec.offset };
        let [reads, writes] = touches;
        Self { flow, token: None, lanes, steers, reads, writes }
    }

    fn needs_result(&self, older: &Self) -> bool {
        if self.flow != older.flow || self.flow == Flow::OutOfOrder {
            return older.writes.meets(&self.reads, |_| true)
                || older.writes.meets(&self.writes, |_| true);
        }
        // A pipe keeps its own writes in order, and follows the accumulator itself.
        older.writes.meets(&self.reads, |unit| unit != Unit::Arf(Arf::ACCUMULATOR.0))
    }

    fn overwrites_sources(&self, older: &Self) -> bool {
        let is_apart = self.flow != older.flow || self.flow == Flow::OutOfOrder;
        older.reads.meets(&self.writes, |unit| is_apart || unit == Unit::Arf(Arf::ADDRESS.0))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Entry {
    node: u32,
    /// In order, its least distance on any path. Out of order, 0 while it may read its sources.
    progress: u8,
}

#[derive(Clone, Default)]
pub struct Flight(Vec<Entry>);

impl Flight {
    /// Takes in what may be in flight on another path, and says whether that was news.
    pub fn merge(&mut self, other: &Self) -> bool {
        let mut has_changed = false;
        for &entry in &other.0 {
            match self.0.iter_mut().find(|own| own.node == entry.node) {
                Some(own) if own.progress <= entry.progress => continue,
                Some(own) => *own = entry,
                None => self.0.push(entry),
            }
            has_changed = true;
        }
        has_changed
    }

    pub fn needs(&self, node: &Node, nodes: &[Node]) -> Waits {
        let mut waits = Waits::default();
        for &Entry { node: older, progress } in self.0.iter().filter(|_| node.flow != Flow::Idle) {
            let older = &nodes[older as usize];
            match (older.flow, older.token) {
                (Flow::InOrder(pipe), _) => {
                    let least = &mut waits.distances[pipe.index()];
                    if (*least == 0 || progress < *least)
                        && (node.steers
                            || older.steers
                            || node.needs_result(older)
                            || node.overwrites_sources(older))
                    {
                        *least = progress.min(swsb::MAX_DISTANCE);
                    }
                }
                (_, Some(token)) if node.needs_result(older) => waits.results |= 1 << token,
                (_, Some(token)) if progress == 0 && node.overwrites_sources(older) => {
                    waits.sources |= 1 << token
                }
                _ => {}
            }
        }
        Waits { sources: waits.sources & !waits.results, ..waits }
    }

    /// An instruction with no lane on may skip its wait. So a wait settles only the instructions that
    /// cannot have run unless the one that waits runs too.
    pub fn settle(&mut self, waits: Waits, lanes: u64, nodes: &[Node]) {
        self.0.retain_mut(|entry| {
            let older = &nodes[entry.node as usize];
            match (older.flow, older.token) {
                _ if older.lanes & !lanes != 0 => true,
                (Flow::InOrder(pipe), _) => {
                    !(1..=entry.progress).contains(&waits.distances[pipe.index()])
                }
                (_, token) => {
                    let bit = token.map_or(0, |token| 1 << token);
                    entry.progress |= u8::from(waits.sources & bit != 0);
                    waits.results & bit == 0
                }
            }
        });
    }

    pub fn issue(&mut self, index: usize, nodes: &[Node]) {
        let node = &nodes[index];
        self.0.retain_mut(|entry| {
            let moves_on = matches!(node.flow, Flow::InOrder(_))
                && nodes[entry.node as usize].flow == node.flow;
            entry.progress += u8::from(moves_on);
            entry.progress <= swsb::PIPE_DEPTH && entry.node as usize != index
        });
        match node.flow {
            Flow::InOrder(_) => self.0.push(Entry { node: index as u32, progress: 1 }),
            Flow::OutOfOrder => self.0.push(Entry { node: index as u32, progress: 0 }),
            Flow::Idle => {}
        }
    }

    /// Whether more than a few instructions may hold the token, none of which a wait has settled.
    pub fn is_crowded(&self, token: u8, nodes: &[Node]) -> bool {
        self.0
            .iter()
            .filter(|entry| nodes[entry.node as usize].token == Some(token))
            .nth(MAX_HOLDERS)
            .is_some()
    }
}

/// This bounds the size of a state, and so the time of the pass.
const MAX_HOLDERS: usize = 3;
