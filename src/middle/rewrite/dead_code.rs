//! Dead code elimination: drops the instructions and parameters that no effect depends on, and
//! counts the uses of the rest.

use index_vec::IndexVec;

use super::Unit;
use crate::ir::{BlockId, Cfg, Def, Function, Inst, InstId, Op, Value, Width, edges_into};

pub fn remove(unit: &mut Unit) {
    let Unit { function, cfg, uses, options, .. } = unit;
    uses.clear();
    uses.resize(function.values.len(), 0);
    let states = index_vec::index_vec![State::Unseen; function.insts.len()];
    let mut marker =
        Marker { function, cfg, uses, states, indices: IndexVec::new(), late: Vec::new() };
    cfg.order.iter().rev().for_each(|&block| marker.block(block, !options.optimize));
    let states = marker.states;
    for &block in &cfg.order {
        let insts = &mut function.insts;
        function.blocks[block].insts.retain(|&id| {
            if states[id] == State::Shortens {
                let results = &mut insts[id].results;
                results.truncate(
                    results.iter().rposition(|&result| uses[result] > 0).map_or(1, |at| at + 1),
                );
            }
            states[id] != State::Passed
        });
        remove_params(function, cfg, block, uses);
    }
}

fn remove_params(function: &mut Function, cfg: &Cfg, block: BlockId, uses: &IndexVec<Value, u32>) {
    let is_used = |value: &Value| uses[*value] > 0;
    if function.blocks[block].params.iter().all(is_used) {
        return;
    }
    let mut params = std::mem::take(&mut function.blocks[block].params);
    for &predecessor in &cfg.predecessors[block] {
        for edge in function.blocks[predecessor].terminator.edges_mut() {
            if edge.to == block && edge.args.len() == params.len() {
                let mut stays = params.iter().map(is_used);
                edge.args.retain(|_| stays.next() == Some(true));
            }
        }
    }
    params.retain(|param| is_used(param));
    function.blocks[block].params = params;
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    /// Nothing used it when the sweep came by.
    Passed,
    Live,
    /// A live load, which may drop the dwords at its end.
    Shortens,
}

/// Sweeps backwards, which meets each use before its definition, but for those that go round a loop.
struct Marker<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    uses: &'a mut IndexVec<Value, u32>,
    states: IndexVec<InstId, State>,
    /// The place of each parameter that the sweep has passed.
    indices: IndexVec<Value, Option<u32>>,
    /// Values that have been found live, perhaps after the sweep passed them.
    late: Vec<Value>,
}

impl Marker<'_> {
    fn block(&mut self, id: BlockId, keeps_source: bool) {
        let function = self.function;
        let block = &function.blocks[id];
        block.terminator.condition().inspect(|&condition| self.uses[condition] += 1);
        for &id in block.insts.iter().rev() {
            let inst = &function.insts[id];
            let must_stay =
                || inst.op.has_effect() || (keeps_source && inst.origin.rewrite.is_none());
            let is_used = inst.results.iter().any(|&result| self.uses[result] > 0);
            if is_used && !(matches!(inst.op, Op::Load(_)) && must_stay()) {
                self.states[id] = state_of_used(inst);
            } else if must_stay() {
                self.states[id] = State::Live;
            } else {
                self.states[id] = State::Passed;
                continue;
            }
            inst.args.iter().for_each(|&arg| self.uses[arg] += 1);
            inst.guard.inspect(|&guard| self.uses[guard] += 1);
        }
        for (index, &param) in block.params.iter().enumerate() {
            self.indices.resize(function.values.len(), None);
            self.indices[param] = Some(index as u32);
            self.late.extend((self.uses[param] > 0).then_some(param));
        }
        while let Some(value) = self.late.pop() {
            match (function.values[value].def, self.indices[value].take()) {
                (Def::Param(block), Some(index)) => edges_into(function, self.cfg, block)
                    .for_each(|(_, edge)| self.count_late(edge.args[index as usize])),
                (Def::Result(id), _) if self.states[id] == State::Passed => {
                    self.states[id] = state_of_used(&function.insts[id]);
                    function.insts[id].uses().for_each(|value| self.count_late(value));
                }
                _ => {}
            }
        }
    }

    fn count_late(&mut self, value: Value) {
        self.uses[value] += 1;
        self.late.extend((self.uses[value] == 1).then_some(value));
    }
}

fn state_of_used(inst: &Inst) -> State {
    match inst.op {
        Op::Load(access) if access.align >= 4 && inst.ty.width() >= Width::Dword => State::Shortens,
        _ => State::Live,
    }
}
