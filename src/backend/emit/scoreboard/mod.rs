//! Writes into each Gen12 instruction what it must wait for.
//!
//! A forward dataflow analysis over the thread's edges finds what may be in flight before each
//! instruction. Its field has room for one distance and one token. Other tokens are awaited by an
//! instruction just before it that has room, or else by a `sync`.
//!
//! ```text
//! send r2 …                    send r2 …        {$0}
//! send r4 …                    send r4 …        {$1}
//! shl  r6 …            =>      shl  r6 …        {$1.dst}
//! mad  r8 r2 r4 r6             mad  r8 r2 r4 r6 {@1,$0.dst}
//! ```
//!
//! Distances count instructions, so no later pass may add one that runs in a pipe.

mod flight;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::flight::{ALWAYS, Flight, Node};
use super::layout::targets_of;
use crate::{
    backend::mir::{Program, Rule},
    hardware::{
        isa::{
            Detail, Exec, Inst, Opcode, Operand, SyncFn, Type,
            swsb::{self, Flow, Pipe, Swsb, TokenUse, Waits},
        },
        target::{Dependencies, Target},
    },
};

/// How many instructions earlier than needed a token may be awaited.
const REACH: usize = 2;

pub fn add_waits(program: &mut Program, target: Target) {
    let each = program.blocks.iter().flat_map(|block| {
        block.instrs.iter().map(|instr| (instr.inst, Node::new(instr, block.divergent, target)))
    });
    let (insts, mut nodes): (Vec<_>, Vec<_>) = each.unzip();
    let holders = nodes.iter_mut().filter(|node| node.flow == Flow::OutOfOrder && !node.steers);
    holders.zip((0..swsb::TOKENS).cycle()).for_each(|(node, token)| node.token = Some(token));
    let jumps = targets_of(program).into_iter().zip(&insts).map(|(to, inst)| {
        let past_loop = to.uip.filter(|_| inst.opcode == Opcode::Break).map(|latch| latch + 1);
        [to.jip, to.uip, past_loop].into_iter().flatten().collect()
    });
    let jumps: Vec<SmallVec<[usize; 3]>> = jumps.collect();
    let arriving = jumps.iter().flatten().map(|&to| (to, Flight::default())).collect();
    let mut pass =
        Pass { target, insts: &insts, nodes: &nodes, jumps: &jumps, arriving, plans: Vec::new() };
    while pass.sweep() {}
    let mut plans = pass.plans.into_iter();
    for block in &mut program.blocks {
        for (mut instr, plan) in std::mem::take(&mut block.instrs).into_iter().zip(&mut plans) {
            block.instrs.extend(
                plan.syncs
                    .into_iter()
                    .map(|sync| program.ids.instr(sync, instr.origin, Rule::Wait)),
            );
            instr.inst.control.swsb = plan.own;
            block.instrs.push(instr);
        }
    }
}

/// The fault of `undo=wait`.
pub fn drop_a_wait(program: &mut Program) {
    let mut instrs = program.blocks.iter_mut().flat_map(|block| &mut block.instrs);
    instrs.any(|it| {
        it.inst.control.swsb.token.take_if(|token| token.0 == TokenUse::Result).is_some()
    });
}

#[derive(Default)]
struct Plan {
    syncs: Vec<Inst>,
    own: Swsb,
}

struct Pass<'a> {
    target: Target,
    insts: &'a [Inst],
    nodes: &'a [Node],
    jumps: &'a [SmallVec<[usize; 3]>],
    /// What the branches bring to each of their targets.
    arriving: FxHashMap<usize, Flight>,
    plans: Vec<Plan>,
}

impl Pass<'_> {
    /// Plans every instruction anew, and says whether a branch backwards has brought news.
    fn sweep(&mut self) -> bool {
        let (mut flight, mut has_news) = (Flight::default(), false);
        self.plans.clear();
        for (index, node) in self.nodes.iter().enumerate() {
            if let Some(other) = self.arriving.get(&index) {
                flight.merge(other);
            }
            let plan = self.plan(index, &mut flight);
            let mut inst = self.insts[index];
            inst.control.swsb = plan.own;
            plan.syncs
                .iter()
                .for_each(|sync| flight.settle(sync.waits(self.target), ALWAYS, self.nodes));
            flight.settle(inst.waits(self.target), node.lanes, self.nodes);
            flight.issue(index, self.nodes);
            self.plans.push(plan);
            for &to in &self.jumps[index] {
                has_news |= self.arriving.get_mut(&to).is_some_and(|other| other.merge(&flight))
                    && to <= index;
            }
        }
        has_news
    }

    fn plan(&mut self, index: usize, flight: &mut Flight) -> Plan {
        let (inst, node) = (&self.insts[index], &self.nodes[index]);
        let mut waits = flight.needs(node, self.nodes);
        if node.steers {
            waits.distances = [1; 2];
        }
        let mut own = Swsb {
            distance: self.distance(waits),
            token: node.token.map(|token| (TokenUse::Take, token)),
        };
        // Taking a token waits for its last holder.
        let taken = node.token.map_or(0, |token| 1 << token);
        (waits.results, waits.sources) = (waits.results & !taken, waits.sources & !taken);
        let mut tokens: SmallVec<[_; 4]> =
            [(TokenUse::Sources, waits.sources), (TokenUse::Result, waits.results)]
                .into_iter()
                .flat_map(|(usage, set)| {
                    (0..swsb::TOKENS)
                        .filter(move |token| set >> token & 1 != 0)
                        .map(move |token| (usage, token))
                })
                .collect();
        let mut lone_distance = None;
        if own.token.is_some() {
            match self.fitted(inst, own) {
                Some(fitted) => own = fitted,
                None => lone_distance = own.distance.take(),
            }
        } else if let Some(fitted) =
            tokens.last().and_then(|&token| self.fitted(inst, Swsb { token: Some(token), ..own }))
        {
            own = fitted;
            tokens.pop();
        }
        tokens.retain(|token| !self.hoist(index, *token, flight));
        tokens.extend(
            node.token
                .filter(|&token| flight.is_crowded(token, self.nodes))
                .map(|token| (TokenUse::Result, token)),
        );
        Plan { syncs: syncs(&tokens, lone_distance), own }
    }

    fn distance(&self, waits: Waits) -> Option<(Pipe, u8)> {
        Some(match waits.distances {
            [0, 0] => return None,
            [_, count] if self.target.dependencies == Dependencies::OnePipe => {
                (Pipe::Inferred, count)
            }
            [count, 0] => (Pipe::Float, count),
            [0, count] => (Pipe::Integer, count),
            [float, integer] => (Pipe::All, float.min(integer)),
        })
    }

    /// The same waits in a form that the instruction's field can hold.
    fn fitted(&self, inst: &Inst, mut swsb: Swsb) -> Option<Swsb> {
        if let (Some((pipe, _)), Some(_), Dependencies::TwoPipes) =
            (&mut swsb.distance, swsb.token, self.target.dependencies)
        {
            *pipe = match inst.inferred_pipe(self.target) {
                Pipe::All => Pipe::All,
                // The compilers disagree on the pipe of an instruction with no source.
                inferred
                    if [inferred, Pipe::Inferred].contains(pipe) && !inst.src[0].is_absent() =>
                {
                    Pipe::Inferred
                }
                _ => return None,
            };
        }
        swsb.encode(inst.opcode, self.target).map(|_| swsb)
    }

    /// Lets an instruction just before this one wait for the token, if one can.
    fn hoist(&mut self, index: usize, token: (TokenUse, u8), flight: &mut Flight) -> bool {
        for host in (index.saturating_sub(REACH)..index).rev() {
            let (inst, node, plan) = (&self.insts[host], &self.nodes[host], &self.plans[host]);
            if self.arriving.contains_key(&(host + 1))
                || inst.opcode.is_branch()
                || node.token == Some(token.1)
                || node.flow == Flow::Idle
            {
                break;
            }
            let has_room = plan.own.token.is_none() && self.nodes[index].lanes & !node.lanes == 0;
            if let Some(fitted) =
                self.fitted(inst, Swsb { token: Some(token), ..plan.own }).filter(|_| has_room)
            {
                self.plans[host].own = fitted;
                flight.settle(
                    sync(SyncFn::Nop, 0, Swsb { distance: None, token: Some(token) })
                        .waits(self.target),
                    node.lanes,
                    self.nodes,
                );
                return true;
            }
        }
        false
    }
}

fn sync(function: SyncFn, tokens: u64, swsb: Swsb) -> Inst {
    let listed = (tokens != 0).then(|| Operand::imm(tokens, Type::UD));
    let mut inst = Inst::new(Opcode::Sync, Exec::SCALAR, Operand::ABSENT, listed.as_slice());
    (inst.detail, inst.control.swsb) = (Detail::Sync(function), swsb);
    inst
}

/// Each `sync` lists tokens of one use, and has a field for one more token or for a distance.
fn syncs(tokens: &[(TokenUse, u8)], distance: Option<(Pipe, u8)>) -> Vec<Inst> {
    let mut singles: SmallVec<[Swsb; 3]> =
        distance.map(|_| Swsb { distance, token: None }).into_iter().collect();
    let mut lists = SmallVec::<[_; 2]>::new();
    for (usage, function) in
        [(TokenUse::Sources, SyncFn::AllRead), (TokenUse::Result, SyncFn::AllWritten)]
    {
        match tokens.iter().filter(|it| it.0 == usage).fold(0u64, |set, it| set | 1 << it.1) {
            0 => {}
            set if set.is_power_of_two() && singles.is_empty() => {
                singles.push(Swsb { distance: None, token: Some((usage, set.ilog2() as u8)) })
            }
            set => lists.push((function, set)),
        }
    }
    let count = singles.len().max(lists.len());
    (0..count)
        .map(|index| {
            let (function, set) = lists.get(index).copied().unwrap_or((SyncFn::Nop, 0));
            sync(function, set, singles.get(index).copied().unwrap_or_default())
        })
        .collect()
}
