//! Carries a byte that is only ever 0 or 1 between blocks as a bool.
//!
//! ```text
//!     jump b1(select c, 1, 0)             jump b1(c)
//! b1(v: byte):                   =>   b1(b: bool):
//!     branch (ne v, 0), …                 branch b, …
//! ```
//!
//! C keeps a `bool` in a byte, and only an optimiser takes it out again.

use rustc_hash::FxHashSet;

use crate::{
    ir::{Comparison, Def, Op, Rewrite, Type, Value, Width, edges_into},
    middle::rewrite::{Unit, params},
};

/// A value that is no bool spoils one parameter further in each sweep.
const MAX_SWEEPS: usize = 8;

pub fn run(unit: &mut Unit) -> bool {
    let Some(bools) = find(unit).filter(|bools| !bools.is_empty()) else { return false };
    let function = &mut *unit.function;
    let [zero, one] = [0, 1].map(|bits| function.constant(bits, Width::Byte));
    for &block in &unit.cfg.order {
        let origin = function.blocks[block].origin.rewritten(Rewrite::Simplified);
        for index in 0..function.blocks[block].params.len() {
            let param = function.blocks[block].params[index];
            if bools.contains(&param) {
                let truth = function.add_param(block, Width::Bool);
                params::pass(function, &unit.cfg, (block, index), &mut |function, from, arg| {
                    function.append(
                        from,
                        Op::Compare(Comparison::Ne),
                        Type::U8,
                        &[arg, zero],
                        origin,
                    )
                });
                params::release(function, (block, index));
                let select = params::define(
                    function,
                    param,
                    (Op::Select, Type::U8),
                    &[truth, one, zero],
                    origin,
                );
                function.blocks[block].insts.insert(0, select);
            }
        }
    }
    unit.table.unsettle();
    unit.simplify();
    true
}

/// Takes every byte parameter for a bool, until something else is seen to reach it.
fn find(unit: &Unit) -> Option<FxHashSet<Value>> {
    let function = &*unit.function;
    let params = unit.cfg.order.iter().flat_map(|&block| {
        (0..).zip(&function.blocks[block].params).map(move |(index, &param)| (block, index, param))
    });
    let bytes: Vec<_> =
        params.filter(|&(.., param)| function.width(param) == Width::Byte).collect();
    let mut bools: FxHashSet<_> = bytes.iter().map(|&(.., param)| param).collect();
    let is_truth =
        |value: &Value| matches!(function.values[*value].def, Def::Const(0 | 1) | Def::Undefined);
    for _ in 0..MAX_SWEEPS {
        let count = bools.len();
        for &(block, index, param) in &bytes {
            let is_bool = |value: Value| {
                let select = function.producer(value).filter(|inst| inst.op == Op::Select);
                is_truth(&value)
                    || bools.contains(&value)
                    || select.is_some_and(|inst| inst.args[1..].iter().all(is_truth))
            };
            if !edges_into(function, &unit.cfg, block).all(|(_, edge)| is_bool(edge.args[index])) {
                bools.remove(&param);
            }
        }
        if bools.len() == count {
            return Some(bools);
        }
    }
    None
}
