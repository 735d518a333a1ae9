//! Last touches, which hide a value's algebra but suit the instructions that will be selected.

use crate::{
    ir::{InstId, Op, Rewrite, Type, Value, Width},
    middle::rewrite::Builder,
};

pub fn visit(b: &mut Builder, id: InstId) {
    let inst = &b.function.insts[id];
    let (op, ty) = (inst.op, inst.ty);
    let shaped = match inst.args[..] {
        _ if !b.options.optimize => None,
        [x, y] if ty.is_float() && matches!(op, Op::Add | Op::Sub) => fuse(b, op, ty, x, y),
        [x, y] if matches!(op, Op::And | Op::Shr | Op::Asr) => field(b, op, x, y),
        [x, y] if matches!(op, Op::Mul) && ty.is_integer() => word_product(b, ty, x, y),
        _ => None,
    };
    match shaped {
        Some(value) => b.replace(b.function.insts[id].results[0], value),
        None => b.keep(id),
    }
}

fn fuse(b: &mut Builder, op: Op, ty: Type, x: Value, y: Value) -> Option<Value> {
    let (factors, negated, addend, is_first) = [(y, x, false), (x, y, true)]
        .into_iter()
        .filter_map(|(product, addend, is_first)| {
            let (factors, negated, uses) = loose_product(b, ty, product)?;
            Some((uses, (factors, negated, addend, is_first)))
        })
        .min_by_key(|candidate| candidate.0)?
        .1;
    // A multiply-add takes no immediate, and each constant costs a move.
    let constants = [factors[1], addend].map(|value| b.constant_of(value).is_some());
    if constants == [true; 2] {
        return None;
    }
    b.explain(Rewrite::Fused);
    let mut signed = |value, negated| if negated { b.op(Op::Neg, ty, &[value]) } else { value };
    let factor = signed(factors[0], negated != (op == Op::Sub && !is_first));
    let addend = signed(addend, op == Op::Sub && is_first);
    Some(b.op(Op::Mad, ty, &[factor, factors[1], addend]))
}

/// The factors, whether their product is negated, and how many use it.
fn loose_product(b: &Builder, ty: Type, value: Value) -> Option<([Value; 2], bool, u32)> {
    let made_by =
        |value, op| b.function.producer(value).filter(|inst| (inst.op, inst.ty) == (op, ty));
    let product = made_by(value, Op::Neg).map_or(value, |negation| negation.args[0]);
    let args = &made_by(product, Op::LooseMul)?.args;
    let uses = b.uses(product);
    let has_constant = b.constant_of(args[1]).is_some();
    (uses <= 1 || !has_constant).then_some(([args[0], args[1]], product != value, uses))
}

/// The top or the bottom of a value, as an extension of its byte or word.
fn field(b: &mut Builder, op: Op, x: Value, y: Value) -> Option<Value> {
    let (constant, width) = (b.constant_of(y)?, b.width(x));
    let (part, index) = match op {
        Op::And if constant.trailing_ones() == constant.count_ones() => {
            (Width::of_bits(constant.count_ones())?, 0)
        }
        Op::And => return None,
        _ => {
            let part = Width::of_bits(width.bits().checked_sub(u32::try_from(constant).ok()?)?)?;
            (part, width.bits() / part.bits() - 1)
        }
    };
    (part < width).then(|| {
        b.suggest(Rewrite::Field);
        let part = b.extract(x, index, part);
        b.resize(part, op == Op::Asr, width)
    })
}

fn word_product(b: &mut Builder, ty: Type, x: Value, y: Value) -> Option<Value> {
    let is_free = b.target.multiplies_dwords();
    let is_word = |value: Value| {
        let facts = b.known_bits(value);
        [Type::U16, Type::S16].into_iter().find(|&word| facts.fits(word))
    };
    let is_evident = |&value: &Value| {
        (b.extension(value).is_some() || b.constant_of(value).is_some()) && is_word(value).is_some()
    };
    if is_free || ty.width() != Width::Dword || [x, y].iter().any(is_evident) {
        return None;
    }
    let (from, short, other) = [(y, x), (x, y)]
        .into_iter()
        .find_map(|(short, other)| Some((is_word(short)?, short, other)))?;
    b.suggest(Rewrite::WordProduct);
    let word = b.verbatim(Op::Extract(0), from, &[short]);
    let extended = b.verbatim(Op::Convert { from, saturate: false }, ty, &[word]);
    Some(b.verbatim(Op::Mul, ty, &[other, extended]))
}
