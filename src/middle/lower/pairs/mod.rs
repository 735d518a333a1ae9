//! Qwords as pairs of dwords, for targets without 64-bit types.
//!
//! Each qword result is replaced by the `Concat` of its halves, which dies once its users have
//! taken it apart.

mod arithmetic;
mod convert;

use smallvec::SmallVec;

use super::shape;
use crate::{
    ir::{ArgumentKind, Cfg, Def, Function, Input, InstId, Op, Rewrite, Type, Value, Width},
    middle::rewrite::{Builder, Unit, bytes::bytes_of, params},
};

/// The low half, then the high one.
type Pair = [Value; 2];

pub fn has_qwords(function: &Function, cfg: &Cfg) -> bool {
    cfg.order.iter().map(|&block| &function.blocks[block]).any(|block| {
        block.insts.iter().any(|&id| touches_qword(function, id))
            || block.params.iter().any(|&param| function.width(param) == Width::Qword)
    })
}

fn touches_qword(function: &Function, id: InstId) -> bool {
    let inst = &function.insts[id];
    inst.args.iter().chain(&inst.results).any(|&value| function.width(value) == Width::Qword)
}

pub fn split_params(unit: &mut Unit) {
    params::split_qwords(unit.function, &unit.cfg, Rewrite::Paired, &|_| Some(2));
}

pub fn visit(b: &mut Builder, id: InstId) {
    if !touches_qword(b.function, id) {
        return shape::visit(b, id);
    }
    b.explain(Rewrite::Paired);
    if let Some(value) = lower(b, id) {
        b.replace(b.function.insts[id].results[0], value);
    }
}

fn halves(b: &mut Builder, value: Value) -> Pair {
    let input = match b.function.values[value].def {
        Def::Input(input) if input.width().is_none() => input,
        _ => return b.halves(value),
    };
    let high = match input {
        Input::Argument { index, offset } => {
            match b.function.signature.arguments[usize::from(index)].kind {
                ArgumentKind::Value { bytes } if u32::from(offset) + 4 < bytes => {
                    Some(Input::Argument { index, offset: offset + 4 })
                }
                ArgumentKind::Global { .. } if offset == 0 && b.target.has_absolute_addresses() => {
                    Some(Input::Argument { index, offset: 4 })
                }
                _ => None,
            }
        }
        // No text can name a register with so high a number.
        Input::Free(register) => Some(Input::Free(register | 1 << 31)),
        _ => None,
    };
    let high = high.map(|high| b.function.input(high, Width::Dword));
    [b.function.input(input, Width::Dword), high.unwrap_or(b.constant(0, Width::Dword))]
}

fn joined(b: &mut Builder, pair: Pair) -> Value {
    b.verbatim(Op::Concat, Type::U64, &pair)
}

/// Gives the result, if there is one.
fn lower(b: &mut Builder, id: InstId) -> Option<Value> {
    let inst = b.function.insts[id].clone();
    let (op, ty, args) = (inst.op, inst.ty, &inst.args[..]);
    // A narrower argument stands for both of its halves.
    let split = |&arg: &Value| if b.width(arg) == Width::Qword { halves(b, arg) } else { [arg; 2] };
    let pairs: SmallVec<[Pair; 4]> = args.iter().map(split).collect();
    let side =
        |half: usize| -> SmallVec<[Value; 4]> { pairs.iter().map(|pair| pair[half]).collect() };
    let pair = match op {
        _ if op.is_access() => {
            let whole = |(&arg, &pair): (&Value, &Pair)| {
                if b.width(arg) == Width::Qword { joined(b, pair) } else { arg }
            };
            let args: SmallVec<[Value; 4]> = args.iter().zip(&pairs).map(whole).collect();
            let new = b.emit(op, ty, &args, inst.results.len());
            b.function.insts[new].guard = inst.guard;
            let results = b.function.insts[new].results.clone();
            if ty.width() < Width::Qword {
                inst.results.iter().zip(results).for_each(|(&old, new)| b.replace(old, new));
                return None;
            }
            b.halves(results[0])
        }
        Op::Copy => pairs[0],
        Op::And | Op::Or | Op::Xor | Op::Not | Op::Select => {
            [0, 1].map(|half| b.op(op, Type::U32, &side(half)))
        }
        Op::SwapBytes => [1, 0].map(|half| b.op(op, Type::U32, &side(half))),
        Op::Shuffle | Op::Broadcast => [0, 1].map(|half| {
            let id = b.emit(op, Type::U32, &side(half), 1);
            b.function.insts[id].results[0]
        }),
        Op::Keep => {
            (0..2).for_each(|half| _ = b.emit(op, Type::U32, &side(half), 0));
            return None;
        }
        Op::ReadArgument(_) => [0, 4].map(|offset| {
            let at = b.add(args[0], offset);
            b.op(op, Type::U32, &[at])
        }),
        Op::Collective { .. } => {
            let whole = joined(b, pairs[0]);
            let id = b.emit(op, ty, &[whole], 1);
            b.halves(b.function.insts[id].results[0])
        }
        Op::Concat | Op::Extract(_) => {
            let is_split = b.width(args[0]) == Width::Qword;
            let bytes = bytes_of(b.function, if is_split { &pairs[0] } else { args });
            if let Op::Extract(part) = op
                && ty.width() < Width::Qword
            {
                return Some(
                    b.join(&bytes[usize::from(part) * ty.width().bytes() as usize..], ty.width()),
                );
            }
            [0, 4].map(|at| b.join(&bytes[at..], Width::Dword))
        }
        Op::Compare(how) => return Some(arithmetic::compare(b, how, ty, pairs[0], pairs[1])),
        Op::Convert { from, saturate } if ty.width() < Width::Qword => {
            return Some(convert::from_pair(b, from, ty, saturate, pairs[0]));
        }
        Op::Convert { from, saturate } => convert::to_pair(b, from, ty, saturate, pairs[0]),
        // Only the count of this shift is a qword.
        _ if ty.width() < Width::Qword => return Some(b.op(op, ty, &side(0))),
        _ => arithmetic::lower(b, op, ty, &pairs),
    };
    Some(joined(b, pair))
}
