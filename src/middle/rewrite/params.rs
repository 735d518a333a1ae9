//! Reads and changes the parameters of blocks.

use crate::ir::{
    BlockId, Cfg, Def, Function, Inst, InstId, Op, Origin, Rewrite, Type, Value, ValueData, Values,
    Width,
};

/// Gives each edge into `block` one more argument, which `derive` makes in the edge's source from
/// the argument at `index`.
pub fn pass(
    function: &mut Function,
    cfg: &Cfg,
    (block, index): (BlockId, usize),
    derive: &mut dyn FnMut(&mut Function, BlockId, Value) -> Value,
) {
    for from in cfg.sources(block) {
        for side in 0..function.blocks[from].terminator.edges().len() {
            let edge = &function.blocks[from].terminator.edges()[side];
            if edge.to == block {
                let arg = derive(function, from, edge.args[index]);
                function.blocks[from].terminator.edges_mut()[side].args.push(arg);
            }
        }
    }
}

/// Makes the former parameter `value` the result of an instruction, which no block lists yet.
pub fn define(
    function: &mut Function,
    value: Value,
    (op, ty): (Op, Type),
    args: &[Value],
    origin: Origin,
) -> InstId {
    let (args, results) = (Values::from_slice(args), Values::from_slice(&[value]));
    let id = function.insts.push(Inst { op, ty, args, results, guard: None, origin });
    function.values[value].def = Def::Result(id);
    id
}

/// Takes a parameter out of its block, so that it can be defined anew. A dead one keeps its place.
pub fn release(function: &mut Function, (block, index): (BlockId, usize)) -> Value {
    let data: ValueData = function.values[function.blocks[block].params[index]];
    std::mem::replace(&mut function.blocks[block].params[index], function.values.push(data))
}

/// Has each chosen qword parameter travel as its lowest one or two dwords.
pub fn split_qwords(
    function: &mut Function,
    cfg: &Cfg,
    rewrite: Rewrite,
    dwords: &dyn Fn(Value) -> Option<u8>,
) {
    for &block in &cfg.order {
        let origin = function.blocks[block].origin.rewritten(rewrite);
        let mut joins = Vec::new();
        for index in 0..function.blocks[block].params.len() {
            let param = function.blocks[block].params[index];
            let Some(count) =
                (function.width(param) == Width::Qword).then(|| dwords(param)).flatten()
            else {
                continue;
            };
            let mut halves = [function.constant(0, Width::Dword); 2];
            for part in 0..count {
                halves[usize::from(part)] = function.add_param(block, Width::Dword);
                pass(function, cfg, (block, index), &mut |function, from, arg| {
                    function.append(from, Op::Extract(part), Type::U32, &[arg], origin)
                });
            }
            release(function, (block, index));
            joins.push(define(function, param, (Op::Concat, Type::U64), &halves, origin));
        }
        if !joins.is_empty() {
            function.blocks[block].insts.splice(..0, joins);
        }
    }
}
