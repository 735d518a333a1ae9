//! Integers of any width.
//!
//! One of an odd width lies in the next wider value, with zeros above it. One of more than 64 bits
//! is a list of limbs, the lowest first, and its last limb may be narrow.

use super::Translator;
use crate::{
    frontend::llvm::syntax::TypeId,
    ir::{Comparison, Op, Type, Value, Values, Width},
    support::diagnostic::Result,
};

/// The narrowest width that holds so many bits.
pub fn container(bits: u32) -> Width {
    Width::ALL.iter().copied().find(|width| width.bits() >= bits).unwrap_or(Width::Qword)
}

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

impl Translator<'_> {
    /// Extends an integer of up to 64 bits to a type that has arithmetic.
    pub fn widen(&mut self, value: Value, bits: u32, signed: bool) -> (Value, Type) {
        let width = container(bits.max(8));
        let ty = if signed { width.signed() } else { width.unsigned() };
        (self.extend(Piece { value, bits }, ty), ty)
    }

    fn extend(&mut self, Piece { value, bits }: Piece, ty: Type) -> Value {
        let builder = &mut self.builder;
        let own = container(bits);
        match (ty.is_signed(), own) {
            (false, _) => builder.resize(value, ty.width()),
            (true, Width::Bool) => builder.mask(value, ty.width()),
            (true, _) => {
                let unused = builder.constant((own.bits() - bits).into(), own);
                let raised = builder.binary(Op::Shl, value, unused);
                let value = builder.op(Op::Asr, own.signed(), &[raised, unused]);
                builder.convert(value, own.signed(), ty)
            }
        }
    }

    /// Keeps the low bits of a value.
    pub fn narrow(&mut self, value: Value, bits: u32) -> Value {
        let value = self.builder.resize(value, container(bits));
        self.builder.with_constant(Op::And, value, u64::MAX >> (64 - bits))
    }

    pub(super) fn pieces(&self, ty: TypeId, leaves: &[Value]) -> Vec<Piece> {
        let bits = self.types.leaf_bits(ty);
        leaves.iter().zip(bits).map(|(&value, bits)| Piece { value, bits }).collect()
    }

    /// Cuts the pieces, from bit `start` on, into others of the given sizes. Zeros follow them.
    pub(super) fn repack(&mut self, mut pieces: &[Piece], mut start: u32, sizes: &[u32]) -> Values {
        let cut = |&bits: &u32| {
            while let Some(passed) = pieces.first().filter(|first| first.bits <= start) {
                (pieces, start) = (&pieces[1..], start - passed.bits);
            }
            start += bits;
            self.cut(pieces, start - bits, bits)
        };
        sizes.iter().map(cut).collect()
    }

    /// Bit `start` lies in the first piece.
    fn cut(&mut self, pieces: &[Piece], start: u32, bits: u32) -> Value {
        let width = container(bits);
        let Some(&first) = pieces.first() else { return self.builder.constant(0, width) };
        if first.is_whole() && (Piece { bits, ..first }).is_whole() && start.is_multiple_of(bits) {
            if first.bits > bits {
                let part = Op::Extract((start / bits) as u8);
                return self.builder.op(part, width.unsigned(), &[first.value]);
            }
            let parts = pieces.get(..(bits / first.bits) as usize).unwrap_or_default();
            if parts.len() > 1 && parts.iter().all(|part| part.bits == first.bits) {
                let parts: Values = parts.iter().map(|part| part.value).collect();
                return self.builder.op(Op::Concat, width.unsigned(), &parts);
            }
        }
        let (mut joined, mut filled, mut skip) = (self.builder.constant(0, width), 0, start);
        for piece in pieces {
            if filled >= bits {
                break;
            }
            let part = self.builder.with_constant(Op::Shr, piece.value, skip.into());
            let part = self.builder.resize(part, width);
            let part = self.builder.with_constant(Op::Shl, part, filled.into());
            joined = self.builder.binary(Op::Or, joined, part);
            (filled, skip) = (filled + piece.bits - skip, 0);
        }
        if filled > bits { self.narrow(joined, bits) } else { joined }
    }

    /// The limbs, then enough copies of the sign for any shift or extension.
    fn sign_extended(&mut self, ty: TypeId, limbs: &[Value]) -> Vec<Piece> {
        let mut pieces = self.pieces(ty, limbs);
        let top = pieces.len() - 1;
        pieces[top] = Piece { value: self.extend(pieces[top], Type::S64), bits: 64 };
        let last_bit = self.builder.dword(63);
        let sign = self.builder.op(Op::Asr, Type::S64, &[pieces[top].value, last_bit]);
        pieces.extend([Piece { value: sign, bits: 64 }; 16]);
        pieces
    }

    pub fn resize_integer(
        &mut self,
        limbs: &[Value],
        from: TypeId,
        to: TypeId,
        signed: bool,
    ) -> Values {
        let (from_bits, to_bits) = (self.types.lane_bits(from), self.types.lane_bits(to));
        if to_bits > 64 {
            let pieces =
                if signed { self.sign_extended(from, limbs) } else { self.pieces(from, limbs) };
            return self.repack(&pieces, 0, &self.types.leaf_bits(to));
        }
        let mut value = limbs[0];
        if signed && to_bits > from_bits {
            value = self.extend(Piece { value, bits: from_bits }, container(to_bits).signed());
        }
        Values::from_slice(&[self.narrow(value, to_bits)])
    }

    /// An index or a size, as a dword.
    pub fn dword_of(&mut self, limbs: &[Value], ty: TypeId, signed: bool) -> Value {
        match self.types.lane_bits(ty) {
            bits @ ..32 if signed => self.extend(Piece { value: limbs[0], bits }, Type::S32),
            _ => self.builder.resize(limbs[0], Width::Dword),
        }
    }

    pub fn integer_operation(
        &mut self,
        op: Op,
        signed: bool,
        ty: TypeId,
        [a, b]: [&[Value]; 2],
    ) -> Result<Values> {
        if matches!(op, Op::And | Op::Or | Op::Xor) {
            return Ok(a.iter().zip(b).map(|(&a, &b)| self.builder.binary(op, a, b)).collect());
        }
        let bits = self.types.lane_bits(ty);
        let is_shift = matches!(op, Op::Shl | Op::Shr | Op::Asr);
        if bits > 64 && is_shift && self.builder.known(b[0]).is_none() {
            return self.shift_in_steps(op, ty, a, b[0]);
        }
        if bits > 64 {
            self.spend(a.len() * a.len())?;
            let pieces = self.wide_operation(op, ty, a, b)?;
            return Ok(self.repack(&pieces, 0, &self.types.leaf_bits(ty)));
        }
        let (a, wide) = self.widen(a[0], bits, signed);
        let (b, _) = self.widen(b[0], bits, signed && op != Op::Asr);
        let result = self.builder.op(op, wide, &[a, b]);
        Ok(Values::from_slice(&[self.narrow(result, bits)]))
    }

    /// Shifts by each power of two that the count has.
    fn shift_in_steps(&mut self, op: Op, ty: TypeId, a: &[Value], count: Value) -> Result<Values> {
        let mut limbs = Values::from_slice(a);
        for power in 0..=(self.types.lane_bits(ty) - 1).ilog2() {
            let step = self.builder.constant(1 << power, Width::Qword);
            let shifted = self.integer_operation(op, false, ty, [&limbs, &[step]])?;
            let bit = self.builder.binary(Op::And, count, step);
            let is_skipped = self.builder.equals(bit, 0);
            for (limb, shifted) in limbs.iter_mut().zip(shifted) {
                *limb = self.builder.select(is_skipped, *limb, shifted);
            }
        }
        Ok(limbs)
    }

    /// Such integers come from copies of structures, and from the closed forms of loops.
    fn wide_operation(
        &mut self,
        op: Op,
        ty: TypeId,
        a: &[Value],
        b: &[Value],
    ) -> Result<Vec<Piece>> {
        let bits = self.types.lane_bits(ty);
        let zero = self.builder.constant(0, Width::Qword);
        let mut qwords = |limbs: &[Value]| -> Values {
            limbs.iter().map(|&limb| self.builder.resize(limb, Width::Qword)).collect()
        };
        let (mut sum, terms) = (qwords(a), qwords(b));
        let count = self.builder.known(b[0]).map(|count| count.min(bits.into()) as u32);
        match (op, count) {
            (Op::Shl, Some(count)) => {
                let zeros = (0..count).step_by(64).map(|low| (count - low).min(64));
                let zero = |bits| Piece { value: self.builder.constant(0, container(bits)), bits };
                let mut pieces: Vec<_> = zeros.map(zero).collect();
                pieces.extend(self.pieces(ty, a));
                return Ok(pieces);
            }
            (Op::Shr | Op::Asr, Some(count)) => {
                let pieces =
                    if op == Op::Asr { self.sign_extended(ty, a) } else { self.pieces(ty, a) };
                sum = self.repack(&pieces, count, &vec![64; a.len()]);
            }
            (Op::Add | Op::Sub, _) => {
                for (place, &term) in terms.iter().enumerate() {
                    self.carry_into(op, &mut sum[place..], term);
                }
            }
            (Op::Mul, _) => {
                let factors = std::mem::replace(&mut sum, Values::from_elem(zero, a.len()));
                for (i, &x) in factors.iter().enumerate() {
                    for (j, &y) in terms[..a.len() - i].iter().enumerate() {
                        for (op, place) in [(Op::Mul, i + j), (Op::MulHigh, i + j + 1)] {
                            let term = self.builder.binary(op, x, y);
                            self.carry_into(Op::Add, &mut sum[place..], term);
                        }
                    }
                }
            }
            _ => return Err(self.builder.error("only integers of up to 64 bits can be divided")),
        }
        Ok(sum.iter().map(|&value| Piece { value, bits: 64 }).collect())
    }

    /// Adds a qword to the first limb, or subtracts it, and carries through the rest.
    fn carry_into(&mut self, op: Op, limbs: &mut [Value], mut term: Value) {
        let wrapped = Op::Compare(if op == Op::Add { Comparison::Lt } else { Comparison::Gt });
        for limb in limbs {
            let before = std::mem::replace(limb, self.builder.binary(op, *limb, term));
            let carry = self.builder.binary(wrapped, *limb, before);
            term = self.builder.resize(carry, Width::Qword);
        }
    }

    pub(super) fn compare_integers(
        &mut self,
        test: Comparison,
        signed: bool,
        ty: TypeId,
        [a, b]: [&[Value]; 2],
    ) -> Value {
        let (top, bits) = (a.len() - 1, (self.types.lane_bits(ty) - 1) % 64 + 1);
        if top == 0 {
            let ((a, wide), (b, _)) =
                (self.widen(a[0], bits, signed), self.widen(b[0], bits, signed));
            return self.builder.op(Op::Compare(test), wide, &[a, b]);
        }
        let [a, b] = [a, b].map(|limbs| {
            let mut limbs = Values::from_slice(limbs);
            limbs[top] =
                self.builder.with_constant(Op::Xor, limbs[top], u64::from(signed) << (bits - 1));
            limbs
        });
        self.compare_limbs(test, &a, &b)
    }

    /// Unsigned: the highest limbs that differ decide.
    pub(super) fn compare_limbs(&mut self, test: Comparison, a: &[Value], b: &[Value]) -> Value {
        let mut outcome = None;
        for (&a, &b) in a.iter().zip(b) {
            let width = self.builder.function.width(a).max(Width::Byte);
            let [a, b] = [a, b].map(|limb| self.builder.resize(limb, width));
            let here = self.builder.binary(Op::Compare(test), a, b);
            outcome = Some(outcome.map_or(here, |below| {
                let is_tie = self.builder.binary(Op::Compare(Comparison::Eq), a, b);
                self.builder.select(is_tie, below, here)
            }));
        }
        outcome.expect("an integer has a limb")
    }
}
