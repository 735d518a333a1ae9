//! Integers of any width.
//!
//! One of an odd width lies in the next wider value, with zeros above it. One of more than 64 bits
//! is a list of limbs, the lowest first, and its last limb may be narrow.

use super::{
    builder::Builder,
    types::{TypeId, container},
};
use crate::{
    ir::{Comparison, Op, Type, Value, Values, Width},
    support::diagnostic::Result,
};

/// Some bits of a longer string, in their container.
#[derive(Clone, Copy)]
pub struct Piece {
    pub value: Value,
    pub bits: u32,
}

impl Piece {
    fn is_whole(self) -> bool {
        self.bits > 1 && container(self.bits).bits() == self.bits
    }
}

/// Extends an integer of up to 64 bits to a type that has arithmetic.
pub fn widen(b: &mut Builder, value: Value, bits: u32, signed: bool) -> (Value, Type) {
    let width = container(bits.max(8));
    let ty = width.integer(signed);
    (extend(b, Piece { value, bits }, ty), ty)
}

fn extend(b: &mut Builder, Piece { value, bits }: Piece, ty: Type) -> Value {
    let own = container(bits);
    match (ty.is_signed(), own) {
        (false, _) => b.resize(value, ty.width()),
        (true, Width::Bool) => b.mask(value, ty.width()),
        (true, _) => {
            let unused = b.constant((own.bits() - bits).into(), own);
            let raised = b.binary(Op::Shl, value, unused);
            let value = b.op(Op::Asr, own.signed(), &[raised, unused]);
            b.convert(value, own.signed(), ty)
        }
    }
}

/// Keeps the low bits of a value.
pub fn narrow(b: &mut Builder, value: Value, bits: u32) -> Value {
    let value = b.resize(value, container(bits));
    b.with_constant(Op::And, value, u64::MAX >> (64 - bits))
}

pub fn pieces_of(b: &Builder, ty: TypeId, leaves: &[Value]) -> Vec<Piece> {
    let bits = b.types.leaf_bits(ty);
    leaves.iter().zip(bits).map(|(&value, bits)| Piece { value, bits }).collect()
}

/// Cuts the pieces, from bit `start` on, into others of the given sizes. Zeros follow them.
pub fn repack(b: &mut Builder, mut pieces: &[Piece], mut start: u32, sizes: &[u32]) -> Values {
    let cut = |&bits: &u32| {
        while let Some(passed) = pieces.first().filter(|first| first.bits <= start) {
            (pieces, start) = (&pieces[1..], start - passed.bits);
        }
        start += bits;
        cut(b, pieces, start - bits, bits)
    };
    sizes.iter().map(cut).collect()
}

/// Bit `start` lies in the first piece.
fn cut(b: &mut Builder, pieces: &[Piece], start: u32, bits: u32) -> Value {
    let width = container(bits);
    let Some(&first) = pieces.first() else { return b.constant(0, width) };
    if first.is_whole() && (Piece { bits, ..first }).is_whole() && start.is_multiple_of(bits) {
        if first.bits > bits {
            let part = Op::Extract((start / bits) as u8);
            return b.op(part, width.unsigned(), &[first.value]);
        }
        let parts = pieces.get(..(bits / first.bits) as usize).unwrap_or_default();
        if parts.len() > 1 && parts.iter().all(|part| part.bits == first.bits) {
            let parts: Values = parts.iter().map(|part| part.value).collect();
            return b.op(Op::Concat, width.unsigned(), &parts);
        }
    }
    let (mut joined, mut filled, mut skip) = (b.constant(0, width), 0, start);
    for piece in pieces {
        if filled >= bits {
            break;
        }
        let part = b.with_constant(Op::Shr, piece.value, skip.into());
        let part = b.resize(part, width);
        let part = b.with_constant(Op::Shl, part, filled.into());
        joined = b.binary(Op::Or, joined, part);
        (filled, skip) = (filled + piece.bits - skip, 0);
    }
    if filled > bits { narrow(b, joined, bits) } else { joined }
}

/// The limbs, then enough copies of the sign for any shift or extension.
fn sign_extended(b: &mut Builder, ty: TypeId, limbs: &[Value]) -> Vec<Piece> {
    let mut pieces = pieces_of(b, ty, limbs);
    let top = pieces.len() - 1;
    pieces[top] = Piece { value: extend(b, pieces[top], Type::S64), bits: 64 };
    let last_bit = b.dword(63);
    let sign = b.op(Op::Asr, Type::S64, &[pieces[top].value, last_bit]);
    pieces.extend([Piece { value: sign, bits: 64 }; 16]);
    pieces
}

pub fn resize(b: &mut Builder, limbs: &[Value], from: TypeId, to: TypeId, signed: bool) -> Values {
    let (from_bits, to_bits) = (b.types.lane_bits(from), b.types.lane_bits(to));
    if to_bits > 64 {
        let pieces = if signed { sign_extended(b, from, limbs) } else { pieces_of(b, from, limbs) };
        return repack(b, &pieces, 0, &b.types.leaf_bits(to));
    }
    let mut value = limbs[0];
    if signed && to_bits > from_bits {
        value = extend(b, Piece { value, bits: from_bits }, container(to_bits).signed());
    }
    Values::from_slice(&[narrow(b, value, to_bits)])
}

/// An index or a size, extended or truncated to a width.
pub fn index(b: &mut Builder, limbs: &[Value], ty: TypeId, signed: bool, width: Width) -> Value {
    match b.types.lane_bits(ty) {
        bits if signed && bits < width.bits() => {
            extend(b, Piece { value: limbs[0], bits }, width.signed())
        }
        _ => b.resize(limbs[0], width),
    }
}

pub fn binary(
    b: &mut Builder,
    op: Op,
    signed: bool,
    ty: TypeId,
    [x, y]: [&[Value]; 2],
) -> Result<Values> {
    if matches!(op, Op::And | Op::Or | Op::Xor) {
        return Ok(x.iter().zip(y).map(|(&x, &y)| b.binary(op, x, y)).collect());
    }
    let bits = b.types.lane_bits(ty);
    let is_shift = matches!(op, Op::Shl | Op::Shr | Op::Asr);
    if bits > 64 && is_shift && b.known(y[0]).is_none() {
        return shift_in_steps(b, op, ty, x, y[0]);
    }
    if bits > 64 {
        b.spend(x.len() * x.len())?;
        let pieces = wide_operation(b, op, ty, x, y)?;
        return Ok(repack(b, &pieces, 0, &b.types.leaf_bits(ty)));
    }
    let (x, wide) = widen(b, x[0], bits, signed);
    let (y, _) = widen(b, y[0], bits, signed && op != Op::Asr);
    let result = b.op(op, wide, &[x, y]);
    Ok(Values::from_slice(&[narrow(b, result, bits)]))
}

/// Shifts by each power of two that the count has.
fn shift_in_steps(
    b: &mut Builder,
    op: Op,
    ty: TypeId,
    x: &[Value],
    count: Value,
) -> Result<Values> {
    let mut limbs = Values::from_slice(x);
    for power in 0..=(b.types.lane_bits(ty) - 1).ilog2() {
        let step = b.constant(1 << power, Width::Qword);
        let shifted = binary(b, op, false, ty, [&limbs, &[step]])?;
        let bit = b.binary(Op::And, count, step);
        let is_skipped = b.equals(bit, 0);
        for (limb, shifted) in limbs.iter_mut().zip(shifted) {
            *limb = b.select(is_skipped, *limb, shifted);
        }
    }
    Ok(limbs)
}

/// Such integers come from copies of structures, and from the closed forms of loops.
fn wide_operation(
    b: &mut Builder,
    op: Op,
    ty: TypeId,
    x: &[Value],
    y: &[Value],
) -> Result<Vec<Piece>> {
    let bits = b.types.lane_bits(ty);
    let zero = b.constant(0, Width::Qword);
    let mut qwords = |limbs: &[Value]| -> Values {
        limbs.iter().map(|&limb| b.resize(limb, Width::Qword)).collect()
    };
    let (mut sum, terms) = (qwords(x), qwords(y));
    let count = b.known(y[0]).map(|count| count.min(bits.into()) as u32);
    match (op, count) {
        (Op::Shl, Some(count)) => {
            let zeros = (0..count).step_by(64).map(|low| (count - low).min(64));
            let zero = |bits| Piece { value: b.constant(0, container(bits)), bits };
            let mut pieces: Vec<_> = zeros.map(zero).collect();
            pieces.extend(pieces_of(b, ty, x));
            return Ok(pieces);
        }
        (Op::Shr | Op::Asr, Some(count)) => {
            let pieces = if op == Op::Asr { sign_extended(b, ty, x) } else { pieces_of(b, ty, x) };
            sum = repack(b, &pieces, count, &vec![64; x.len()]);
        }
        (Op::Add | Op::Sub, _) => {
            for (place, &term) in terms.iter().enumerate() {
                carry_into(b, op, &mut sum[place..], term);
            }
        }
        (Op::Mul, _) => {
            let factors = std::mem::replace(&mut sum, Values::from_elem(zero, x.len()));
            for (i, &x) in factors.iter().enumerate() {
                for (j, &y) in terms[..factors.len() - i].iter().enumerate() {
                    for (op, place) in [(Op::Mul, i + j), (Op::MulHigh, i + j + 1)] {
                        let term = b.binary(op, x, y);
                        carry_into(b, Op::Add, &mut sum[place..], term);
                    }
                }
            }
        }
        _ => return Err(b.error("only integers of up to 64 bits can be divided")),
    }
    Ok(sum.iter().map(|&value| Piece { value, bits: 64 }).collect())
}

/// Adds a qword to the first limb, or subtracts it, and carries through the rest.
fn carry_into(b: &mut Builder, op: Op, limbs: &mut [Value], mut term: Value) {
    let wrapped = Op::Compare(if op == Op::Add { Comparison::Lt } else { Comparison::Gt });
    for limb in limbs {
        let before = std::mem::replace(limb, b.binary(op, *limb, term));
        let carry = b.binary(wrapped, *limb, before);
        term = b.resize(carry, Width::Qword);
    }
}

pub fn compare(
    b: &mut Builder,
    test: Comparison,
    signed: bool,
    ty: TypeId,
    [x, y]: [&[Value]; 2],
) -> Value {
    let (top, bits) = (x.len() - 1, (b.types.lane_bits(ty) - 1) % 64 + 1);
    if top == 0 {
        let ((x, wide), (y, _)) = (widen(b, x[0], bits, signed), widen(b, y[0], bits, signed));
        return b.op(Op::Compare(test), wide, &[x, y]);
    }
    let [x, y] = [x, y].map(|limbs| {
        let mut limbs = Values::from_slice(limbs);
        limbs[top] = b.with_constant(Op::Xor, limbs[top], u64::from(signed) << (bits - 1));
        limbs
    });
    compare_limbs(b, test, &x, &y)
}

/// Unsigned: the highest limbs that differ decide.
pub fn compare_limbs(b: &mut Builder, test: Comparison, x: &[Value], y: &[Value]) -> Value {
    let mut outcome = None;
    for (&x, &y) in x.iter().zip(y) {
        let width = b.function.width(x).max(Width::Byte);
        let [x, y] = [x, y].map(|limb| b.resize(limb, width));
        let here = b.binary(Op::Compare(test), x, y);
        outcome = Some(outcome.map_or(here, |below| {
            let is_tie = b.binary(Op::Compare(Comparison::Eq), x, y);
            b.select(is_tie, below, here)
        }));
    }
    outcome.expect("an integer has a limb")
}
