//! Demanded bits: does 64-bit arithmetic in 32 bits where nothing looks at its upper half, as in
//! most indices.
//!
//! ```text
//! w = mul.s64 x, 4               low = extract.0 x
//! a = extract.0 w         =>     a = mul.s32 low, 4
//! ```

use index_vec::{IndexVec, index_vec};

use crate::{
    ir::{Edge, Function, Inst, Op, Rewrite, Value, Values, Width},
    middle::rewrite::{Unit, params},
};

/// How often demands may go round the loops before every parameter is taken to be needed whole.
const MAX_SWEEPS: usize = 6;

pub fn run(unit: &mut Unit) -> bool {
    if !unit.insts().any(|inst| inst.ty.width() == Width::Qword) {
        return false;
    }
    let demanded = demanded_bits(unit);
    let is_low = |value: Value| demanded.get(value).is_some_and(|&bits| bits <= 32);
    let narrows = |function: &Function, inst: &Inst| {
        inst.ty.width() == Width::Qword
            && inst.results.first().is_some_and(|&result| is_low(result))
            && carried(function, inst, demanded[inst.results[0]]).is_some_and(|bits| bits <= 32)
            && (inst.op != Op::Shl || function.as_constant(inst.args[1]).is_some_and(|by| by < 32))
    };
    if !unit.insts().any(|inst| narrows(unit.function, inst)) {
        return false;
    }
    params::split_qwords(unit.function, &unit.cfg, Rewrite::Narrowed, &|p| is_low(p).then_some(1));
    unit.rewrite(&mut |b, id| {
        let inst = &b.function.insts[id];
        if !narrows(b.function, inst) {
            return b.keep(id);
        }
        let (op, ty, result) =
            (inst.op, Width::Dword.integer(inst.ty.is_signed()), inst.results[0]);
        let mut args = Values::from_slice(&inst.args);
        b.explain(Rewrite::Narrowed);
        for arg in &mut args {
            *arg = b.extract(*arg, 0, b.width(*arg).min(Width::Dword));
        }
        let low = b.op(op, ty, &args);
        let whole = b.resize(low, false, Width::Qword);
        b.replace(result, whole);
    });
    true
}

/// How many low bits of its operands the lowest `bits` of the result depend on, for an operation
/// that works alike at any width.
fn carried(function: &Function, inst: &Inst, bits: u8) -> Option<u8> {
    let constant = || inst.args.get(1).and_then(|&arg| function.as_constant(arg));
    match inst.op {
        Op::Select => Some(bits),
        _ if !inst.ty.is_integer() => None,
        Op::And => Some(bits.min(constant().map_or(64, |mask| 64 - mask.leading_zeros() as u8))),
        Op::Add | Op::Sub | Op::Mul | Op::Neg | Op::Or | Op::Xor | Op::Not | Op::Shl => Some(bits),
        Op::Shr | Op::Asr => constant().filter(|&by| by < 32).map(|by| (bits + by as u8).min(64)),
        _ => None,
    }
}

/// How many of each value's low bits matter.
fn demanded_bits(unit: &Unit) -> IndexVec<Value, u8> {
    let function = &*unit.function;
    let mut demanded: IndexVec<Value, u8> = index_vec![0; function.values.len()];
    for sweep in 0.. {
        let mut is_settled = true;
        for &id in unit.cfg.order.iter().rev() {
            let block = &function.blocks[id];
            for edge in block.terminator.edges() {
                for (&arg, &param) in edge.args.iter().zip(&function.blocks[edge.to].params) {
                    let bits = if sweep < MAX_SWEEPS { demanded[param] } else { 64 };
                    demanded[arg] = demanded[arg].max(bits);
                }
            }
            for inst in block.insts.iter().rev().map(|&inst| &function.insts[inst]) {
                let bits = match inst.op {
                    Op::Extract(part) => (part + 1) * inst.ty.width().bits() as u8,
                    _ if inst.ty.width() < Width::Qword || inst.results.is_empty() => 64,
                    _ => carried(function, inst, demanded[inst.results[0]]).unwrap_or(64),
                };
                let is_shift = matches!(inst.op, Op::Shl | Op::Shr | Op::Asr);
                for (index, &arg) in inst.args.iter().enumerate() {
                    demanded[arg] =
                        demanded[arg].max(if is_shift && index == 1 { 64 } else { bits });
                }
            }
            let has_reached = |(_, edge): (_, &Edge)| {
                edge.args
                    .iter()
                    .zip(&block.params)
                    .all(|(&arg, &param)| demanded[arg] >= demanded[param])
            };
            let edges = crate::ir::edges_into(function, &unit.cfg, id);
            is_settled &= edges
                .filter(|&(from, _)| unit.cfg.position(from) >= unit.cfg.position(id))
                .all(has_reached);
        }
        if is_settled {
            break;
        }
    }
    demanded
}
