//! Each target's way to multiply.

use super::{
    Selector,
    arithmetic::wrapping_type,
    operands::{Reads, dword_immediate, immediate},
    types::machine_type,
};
use crate::{
    backend::mir::{Builder, Rule, VOperand, integer_type, parts},
    hardware::isa::{Arf, Exec, Opcode, Place, Region, Type},
    ir::{Inst, Value},
};

impl Selector<'_> {
    pub(super) fn multiply(&mut self, inst: &Inst) {
        let ty = wrapping_type(inst.ty);
        let exec = self.exec_of(inst.results[0]);
        let (a, b) = (inst.args[0], inst.args[1]);
        if ty.is_float() || ty.bytes() < 4 {
            let (sources, _) = self.sources(&inst.args, ty, Reads::Number, true);
            self.make(inst, Rule::Direct, Opcode::Mul, ty, &sources);
        } else if ty == Type::Q {
            let product = self.multiply_qwords(exec, a, b);
            self.define(inst.results[0], product);
        } else if let Some((long, short)) = self
            .short_factor(b)
            .map(|short| (a, short))
            .or_else(|| self.short_factor(a).map(|short| (b, short)))
        {
            let long = self.source(long, ty, Reads::Bits);
            let sources = [self.in_register(long), short];
            self.make(inst, Rule::ShortMultiply, Opcode::Mul, ty, &sources);
        } else {
            let (a, b) = (self.plain(a, ty), self.plain(b, ty));
            let product = self.multiply_dwords(exec, a, b);
            self.define(inst.results[0], product);
        }
    }

    /// The value as a word operand, if it fits in one.
    pub(super) fn short_factor(&mut self, value: Value) -> Option<VOperand> {
        let home = self.home(value);
        if let Place::Imm(bits) = home.operand.place {
            return word_immediate(bits as u32);
        }
        let is_small = || !self.target.multiplies_dwords() && self.is_below(value, 1 << 16);
        home.narrow.or_else(|| is_small().then(|| home.operand.part(Type::UW, 0)))
    }

    /// The low dword of the product.
    pub(super) fn multiply_dwords(&mut self, exec: Exec, a: VOperand, b: VOperand) -> VOperand {
        let (a, b) = if a.is_imm() { (self.in_register(b), a) } else { (a, b) };
        let short = if let Place::Imm(bits) = b.place { word_immediate(bits as u32) } else { None };
        if let Some(short) = short {
            return self.compute(Rule::ShortMultiply, Opcode::Mul, exec, Type::D, &[a, short]);
        }
        if self.target.multiplies_dwords() {
            return self.compute(Rule::Direct, Opcode::Mul, exec, Type::D, &[a, b]);
        }
        let [low, high] = [0, 1].map(|half| {
            self.compute(
                Rule::SplitMultiply,
                Opcode::Mul,
                exec,
                Type::D,
                &[a, b.part(Type::UW, half)],
            )
        });
        let upper = low.part(Type::UW, 1);
        self.emit(Rule::SplitMultiply, Opcode::Add, exec, upper, &[upper, high.part(Type::UW, 0)])
            .merging(true);
        low
    }

    /// A qword as a narrower operand, if it extends one.
    pub(super) fn as_dword(&mut self, value: Value) -> Option<VOperand> {
        let home = self.home(value);
        match home.operand.place {
            Place::Imm(bits) => dword_immediate(bits),
            _ => home.narrow.filter(|narrow| narrow.ty.bytes() == 4),
        }
    }

    pub(super) fn widening_multiply(&mut self, exec: Exec, a: VOperand, b: VOperand) -> VOperand {
        let (a, b) = if a.is_imm() { (self.in_register(b), a) } else { (a, b) };
        let ty = integer_type(8, a.ty.is_signed_integer() || b.ty.is_signed_integer());
        self.compute(Rule::WideningMultiply, Opcode::Mul, exec, ty, &[a, b])
    }

    fn multiply_qwords(&mut self, exec: Exec, a: Value, b: Value) -> VOperand {
        let narrow = [self.as_dword(a), self.as_dword(b)];
        if let [Some(a), Some(b)] = narrow {
            // A constant below 2³¹ takes the other factor's sign.
            let like = |own: VOperand, other: VOperand| {
                if matches!(own.place, Place::Imm(bits) if bits >> 31 == 0) {
                    own.retyped(other.ty)
                } else {
                    own
                }
            };
            let (a, b) = (like(a, b), like(b, a));
            if a.ty == b.ty {
                return self.widening_multiply(exec, a, b);
            }
        }
        let [a, b] = [(a, narrow[0]), (b, narrow[1])].map(|(value, narrow)| {
            let whole = self.plain(value, Type::UQ);
            let high = whole.part(Type::D, 1);
            let is_zero =
                high.place == Place::Imm(0) || narrow.is_some_and(|narrow| narrow.ty == Type::UD);
            (
                narrow.map_or(whole.part(Type::UD, 0), |narrow| narrow.retyped(Type::UD)),
                (!is_zero).then_some(high),
            )
        });
        let product = self.widening_multiply(exec, a.0, b.0);
        let crossed = [(a.1, b.0), (b.1, a.0)]
            .into_iter()
            .filter_map(|(high, low)| Some((high?, low.retyped(Type::D))));
        for (high, low) in crossed {
            let (upper, term) = (product.part(Type::D, 1), self.multiply_dwords(exec, high, low));
            self.emit(Rule::LongMultiply, Opcode::Add, exec, upper, &[upper, term]).merging(true);
        }
        product
    }

    pub(super) fn multiply_high(&mut self, inst: &Inst) {
        let (result, ty) = (inst.results[0], machine_type(inst.ty));
        let exec = self.exec_of(result);
        let (a, b) = (self.plain(inst.args[0], ty), self.plain(inst.args[1], ty));
        let (a, b) = if a.is_imm() { (self.in_register(b), a) } else { (a, b) };
        if ty.bytes() < 4 {
            let product = self.compute(
                Rule::ShortMultiply,
                Opcode::Mul,
                exec,
                integer_type(4, ty.is_signed_integer()),
                &[a, b],
            );
            self.define(result, product.part(ty, 1));
        } else if self.target.qwords {
            let product = self.widening_multiply(exec, a, b);
            self.define_part(result, product.part(ty, 1));
        } else {
            // Ivy Bridge would give the second half of the mask an accumulator that cannot hold
            // dwords, so both halves run as the first, whatever the mask.
            // `mach` takes the accumulator's channel at its destination's offset, so that is 0.
            let high = VOperand::row(
                self.shared_registers(exec.size.div_ceil(8)),
                ty,
                u8::from(exec.size > 1),
            );
            let accumulator = VOperand::new(
                Place::Arf { reg: Arf::ACCUMULATOR, offset: 0 },
                ty,
                Region::stride(1),
            );
            for part in parts(exec, 8) {
                let [dst, a, b] =
                    [high, a, b].map(|operand| operand.at_element(part.offset.into()));
                let exec = Exec::unmasked(part.size);
                // Gen7 takes the low word by itself.
                let low = if self.target.align1_ternaries { b.part(Type::UW, 0) } else { b };
                self.emit(Rule::AccumulatorMultiply, Opcode::Mul, exec, accumulator, &[a, low]);
                self.emit(Rule::AccumulatorMultiply, Opcode::Mach, exec, dst, &[a, b])
                    .inst
                    .control
                    .acc_write = true;
            }
            self.define(result, high);
        }
    }
}

pub fn word_immediate(bits: u32) -> Option<VOperand> {
    let signed = i16::try_from(bits as i32).map(|_| Type::W);
    signed.or(u16::try_from(bits).map(|_| Type::UW)).ok().map(|ty| immediate(bits.into(), ty))
}
