//! Drops the instructions and parameters that no effect depends on, and counts the uses of the rest.

use index_vec::{IndexVec, index_vec};

use super::{Unit, params::edges_into};
use crate::ir::{Def, Inst, Op, Value, Width};

pub fn remove(unit: &mut Unit) {
    let keeps_source = !unit.options.optimize;
    let is_root =
        |inst: &Inst| inst.op.has_effect() || (keeps_source && inst.origin.rewrite.is_none());
    count_uses(unit, &is_root);
    let Unit { function, cfg, uses, .. } = unit;
    let function = &mut **function;
    let is_used = |value: &Value| uses[*value] > 0;
    for &block in &cfg.order {
        let insts = &mut function.insts;
        function.blocks[block].insts.retain(|&id| {
            let inst = &mut insts[id];
            if is_root(inst) {
                return true;
            }
            let last_used = inst.results.iter().rposition(is_used);
            if let (Some(last), Op::Load(access)) = (last_used, inst.op)
                && inst.ty.width() >= Width::Dword
                && access.align >= 4
            {
                inst.results.truncate(last + 1);
            }
            last_used.is_some()
        });
        if function.blocks[block].params.iter().all(is_used) {
            continue;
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
}

fn count_uses(unit: &mut Unit, is_root: &dyn Fn(&Inst) -> bool) {
    let Unit { function, cfg, uses, .. } = unit;
    uses.clear();
    uses.resize(function.values.len(), 0);
    let mut pending = Vec::with_capacity(32);
    let mut count = |value: Value, pending: &mut Vec<Value>| {
        uses[value] += 1;
        if uses[value] == 1 {
            pending.push(value);
        }
    };
    let mut is_live = index_vec![false; function.insts.len()];
    let mut param_index: IndexVec<Value, u32> = IndexVec::new();
    for block in cfg.order.iter().map(|&block| &function.blocks[block]) {
        for (index, &param) in block.params.iter().enumerate() {
            param_index.resize(function.values.len(), 0);
            param_index[param] = index as u32;
        }
        for &id in block.insts.iter().filter(|&&id| is_root(&function.insts[id])) {
            is_live[id] = true;
            function.insts[id].uses().for_each(|value| count(value, &mut pending));
        }
        if let Some(condition) = block.terminator.condition() {
            count(condition, &mut pending);
        }
    }
    while let Some(value) = pending.pop() {
        match function.values[value].def {
            Def::Result(id) if !std::mem::replace(&mut is_live[id], true) => {
                function.insts[id].uses().for_each(|value| count(value, &mut pending));
            }
            Def::Param(block) => {
                for (_, edge) in edges_into(function, cfg, block) {
                    count(edge.args[param_index[value] as usize], &mut pending);
                }
            }
            _ => {}
        }
    }
}
