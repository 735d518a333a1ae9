//! The dependency graph of a block.

use smallvec::SmallVec;

use crate::{
    backend::mir::{Instr, Memory},
    hardware::{
        isa::{
            Arf, GRF_COUNT, Type,
            footprint::{Numbered, Through, Touch, Unit},
            latency::{self, Timing},
        },
        target::Target,
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dependence {
    /// A read of what was written.
    True,
    /// A write over what was written.
    Output,
    /// A write over what was read.
    Anti,
    Memory,
    Barrier,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The bytes of a register, or the channels of a flag, that both ends touch.
    Bytes(Unit, u32),
    Memory(Memory),
    /// One end is a branch or ends the thread.
    Control,
}

/// Two instructions have an edge for each register that ties them.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub kind: Dependence,
    /// Cycles from the issue of `from` to the earliest issue of `to`.
    pub latency: u32,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Exact,
    /// The fault of `undo=long-deps`: a region that picks parts out of 64-bit values counts only
    /// its first register.
    FirstRegisterOfStrided,
}

/// Nodes are the indices of the instructions, and every edge leads to a later one.
pub struct Graph {
    /// Sorted by `to`.
    pub edges: Vec<Edge>,
    pub timings: Vec<Timing>,
    /// Where each node's incoming edges start.
    first_incoming: Vec<u32>,
}

impl Graph {
    pub fn new<R: Numbered, F: Numbered>(
        instrs: &[Instr<R, F>],
        target: Target,
        precision: Precision,
    ) -> Self {
        Builder { keeps_twins: true, ..Builder::default() }.build(instrs, target, precision)
    }

    #[allow(clippy::len_without_is_empty, reason = "nothing asks")]
    pub fn len(&self) -> usize {
        self.timings.len()
    }

    pub fn incoming(&self, node: usize) -> &[Edge] {
        &self.edges[self.first_incoming[node] as usize..self.first_incoming[node + 1] as usize]
    }

    /// For each node, the cycles from its issue to the end of the longest path through it.
    pub fn heights(&self) -> Vec<u32> {
        let mut heights: Vec<_> = self.timings.iter().map(|timing| timing.issue).collect();
        for edge in self.edges.iter().rev() {
            heights[edge.from as usize] =
                heights[edge.from as usize].max(edge.latency + heights[edge.to as usize]);
        }
        heights
    }

    /// The indices in `edges` of a longest path, in order.
    pub fn critical_path(&self) -> Vec<usize> {
        let mut longest = vec![(0, None); self.len()];
        for (index, edge) in self.edges.iter().enumerate() {
            let length = longest[edge.from as usize].0 + edge.latency;
            if length > longest[edge.to as usize].0 {
                longest[edge.to as usize] = (length, Some(index));
            }
        }
        let last = longest.iter().max_by_key(|entry| entry.0).and_then(|entry| entry.1);
        let mut path: Vec<_> =
            std::iter::successors(last, |&index| longest[self.edges[index].from as usize].1)
                .collect();
        path.reverse();
        path
    }
}

/// An earlier touch of the bytes in `mask`, which no write has covered since.
#[derive(Clone, Copy)]
struct Use {
    node: u32,
    mask: u32,
}

#[derive(Default)]
struct History {
    /// The number of the graph that it belongs to.
    graph: u32,
    writes: SmallVec<[Use; 4]>,
    reads: SmallVec<[Use; 4]>,
}

/// Keeps its tables from one block to the next.
#[derive(Default)]
pub(super) struct Builder {
    /// For each kind of place, an index into `histories`, plus one.
    tables: [Vec<u32>; 4],
    histories: Vec<History>,
    graph: u32,
    /// A value of two registers ties the same instructions twice, which tells a scheduler nothing.
    keeps_twins: bool,
}

impl Builder {
    #[inline(always)]
    fn history(&mut self, cause: Cause) -> &mut History {
        let (table, number) = match cause {
            Cause::Bytes(Unit::Grf(number), _) => (0, number),
            Cause::Bytes(Unit::Flag(number), _) => (1, number),
            Cause::Bytes(Unit::Arf(number), _) => (2, number.into()),
            Cause::Memory(memory) => (3, memory.number()),
            Cause::Control => unreachable!("control has no history"),
        };
        let (table, number) = (&mut self.tables[table], number as usize);
        if table.len() <= number {
            table.resize((number + 1).next_multiple_of(128), 0);
        }
        if table[number] == 0 {
            self.histories.push(History::default());
            table[number] = self.histories.len() as u32;
        }
        let history = &mut self.histories[table[number] as usize - 1];
        if std::mem::replace(&mut history.graph, self.graph) != self.graph {
            history.writes.clear();
            history.reads.clear();
        }
        history
    }

    /// Adds the edges into `to` that one touch makes, and records the touch.
    #[inline(always)]
    fn touch(
        &mut self,
        graph: &mut Graph,
        to: u32,
        cause: Cause,
        writes: bool,
        is_barrier: &[bool],
    ) {
        let mask = if let Cause::Bytes(_, mask) = cause { mask } else { u32::MAX };
        let keeps_twins = self.keeps_twins;
        let mut depend = |earlier: &Use, kind: Dependence| {
            if earlier.mask & mask == 0 || earlier.node == to {
                return;
            }
            let Timing { issue, result, .. } = graph.timings[earlier.node as usize];
            let (kind, latency, cause) = match cause {
                Cause::Bytes(unit, _) => {
                    let latency = if kind == Dependence::Anti { issue } else { result };
                    (kind, latency, Cause::Bytes(unit, earlier.mask & mask))
                }
                // A thread's messages to one unit keep their order, so none waits for a reply.
                _ if is_barrier[earlier.node as usize] || is_barrier[to as usize] => {
                    (Dependence::Barrier, issue, cause)
                }
                _ => (Dependence::Memory, issue, cause),
            };
            let is_twin =
                |last: &Edge| (last.from, last.to) == (earlier.node, to) && last.latency >= latency;
            if keeps_twins || !graph.edges.last().is_some_and(is_twin) {
                graph.edges.push(Edge { from: earlier.node, to, kind, latency, cause });
            }
        };
        let history = self.history(cause);
        history.writes.iter().for_each(|earlier| {
            depend(earlier, if writes { Dependence::Output } else { Dependence::True })
        });
        if !writes {
            return history.reads.push(Use { node: to, mask });
        }
        history.reads.iter().for_each(|earlier| depend(earlier, Dependence::Anti));
        if mask == u32::MAX {
            history.writes.clear();
            history.reads.clear();
        } else {
            for uses in [&mut history.writes, &mut history.reads] {
                uses.iter_mut().for_each(|earlier| earlier.mask &= !mask);
                uses.retain(|earlier| earlier.mask != 0);
            }
        }
        history.writes.push(Use { node: to, mask });
    }

    pub(super) fn build<R: Numbered, F: Numbered>(
        &mut self,
        instrs: &[Instr<R, F>],
        target: Target,
        precision: Precision,
    ) -> Graph {
        self.graph += 1;
        self.histories.reserve(GRF_COUNT.saturating_sub(self.histories.len()));
        let timings = instrs.iter().map(|instr| latency::timing(&instr.inst, target)).collect();
        let mut graph = Graph {
            edges: Vec::with_capacity(6 * instrs.len()),
            timings,
            first_incoming: Vec::with_capacity(instrs.len() + 1),
        };
        let mut is_barrier = vec![false; instrs.len()];
        let mut has_successor = vec![false; instrs.len()];
        let mut last_control: Option<u32> = None;
        for (to, instr) in (0..).zip(instrs) {
            let start = graph.edges.len();
            graph.first_incoming.push(start as u32);
            let mut steers = instr.is_control();
            instr.footprint(|mut touch| {
                // The write that starts a virtual register's life stays before those that fill it in.
                let starts_life =
                    touch.writes && !instr.merges && matches!(touch.unit, Unit::Grf(_));
                if R::IS_VIRTUAL && starts_life {
                    touch.mask = u32::MAX;
                }
                steers |= changes_how_all_runs(touch);
                if precision == Precision::Exact || !is_second_of_strided(instr, touch) {
                    let cause = Cause::Bytes(touch.unit, touch.mask);
                    self.touch(&mut graph, to, cause, touch.writes, &is_barrier);
                }
            });
            is_barrier[to as usize] = instr.memory.is_barrier();
            instr.memory.for_each(|memory, writes| {
                self.touch(&mut graph, to, Cause::Memory(memory), writes, &is_barrier)
            });

            let mut follows_control = false;
            for edge in &graph.edges[start..] {
                has_successor[edge.from as usize] = true;
                follows_control |= Some(edge.from) >= last_control;
            }
            let control_edge = |from: u32| Edge {
                from,
                to,
                kind: Dependence::Barrier,
                latency: graph.timings[from as usize].issue,
                cause: Cause::Control,
            };
            if steers {
                let loose_ends =
                    (last_control.unwrap_or(0)..to).filter(|&from| !has_successor[from as usize]);
                graph.edges.extend(loose_ends.map(control_edge));
                last_control = Some(to);
            } else if let Some(control) = last_control.filter(|_| !follows_control) {
                has_successor[control as usize] = true;
                graph.edges.push(control_edge(control));
            }
        }
        graph.first_incoming.push(graph.edges.len() as u32);
        graph
    }
}

fn changes_how_all_runs(touch: Touch) -> bool {
    let steers = |reg| [Arf::CONTROL, Arf::STATE, Arf::IP].contains(&Arf(reg).kind());
    touch.writes && matches!(touch.unit, Unit::Arf(reg) if steers(reg))
}

fn is_second_of_strided<R, F>(instr: &Instr<R, F>, touch: Touch) -> bool {
    let operand = match touch.through {
        Through::Destination => &instr.inst.dst,
        Through::Source(index) => &instr.inst.src[usize::from(index)],
        Through::Implicit => return false,
    };
    let picks_from_qwords = matches!(operand.ty.bytes(), 2 | 4)
        && operand.ty != Type::HF
        && operand.region.hstride * operand.ty.bytes() == 8;
    touch.nth > 0 && instr.inst.send().is_none() && picks_from_qwords
}
