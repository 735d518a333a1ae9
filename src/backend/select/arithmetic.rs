//! Sums, averages, the math unit and the real operations.

use super::{
    Selector,
    message::Operands,
    operands::{Reads, dword_immediate},
    types::{dword, machine_type},
};
use crate::{
    backend::mir::{Builder, Rule, VOperand, integer_type},
    hardware::isa::{Cond, Detail, Exec, MathFn, Opcode, Type},
    ir::{self, Inst, Op, Rounding, Value},
};

/// The type for an operation whose bits do not depend on the sign. Signed dwords compact best.
pub fn wrapping_type(ty: ir::Type) -> Type {
    machine_type(if ty.is_float() { ty } else { ty.width().signed() })
}

impl Selector<'_> {
    pub(super) fn add(&mut self, inst: &Inst) {
        if inst.op == Op::Add && self.insert_bits(inst) {
            return;
        }
        let ty = wrapping_type(inst.ty);
        let mut terms = [(inst.args[0], false), (inst.args[1], inst.op == Op::Sub)];
        if self.home(terms[0].0).operand.is_imm() {
            terms.swap(0, 1);
        }
        let [mut first, second] = terms.map(|(value, negated)| self.term(value, negated, ty));
        if ty.bytes() == 8 && first.ty.bytes() < 8 && second.ty.bytes() < 8 {
            first = self.plain(terms[0].0, ty);
            first = if terms[0].1 { first.negated() } else { first };
        }
        let sources = [self.in_register(first), self.as_second(second)];
        self.make(inst, Rule::Direct, Opcode::Add, ty, &sources);
    }

    /// A source of an `add` or the count of a shift, with its negation or its magnitude folded in.
    pub(super) fn term(&mut self, mut value: Value, mut negated: bool, ty: Type) -> VOperand {
        if let Some(inner) =
            self.made_by(value, Op::Neg).filter(|inner| inner.ty.is_integer() && !ty.is_float())
        {
            (value, negated) = (inner.args[0], !negated);
        }
        let operand =
            match self.counted_boolean(value).filter(|_| !ty.is_float() && ty.bytes() <= 4) {
                Some(operand) => operand,
                None if let Some(inner) = self.made_by(value, Op::Abs).filter(|it| {
                    it.ty == ir::Type::S32
                        && ty == Type::D
                        && self.homes[it.args[0]].is_some_and(|home| !home.operand.is_imm())
                }) =>
                {
                    VOperand { abs: true, ..self.plain(inner.args[0], ty) }
                }
                // The hardware negates a dword before it extends it to a qword.
                None if negated && ty == Type::Q => match self.function.as_constant(value) {
                    Some(bits) => {
                        return dword_immediate(bits.wrapping_neg())
                            .unwrap_or(VOperand::imm(bits.wrapping_neg(), ty));
                    }
                    None => self.plain(value, ty),
                },
                None => self.source(value, ty, Reads::Bits),
            };
        if negated { operand.negated() } else { operand }
    }

    pub(super) fn saturating(&mut self, inst: &Inst) {
        let (result, ty) = (inst.results[0], machine_type(inst.ty));
        let exec = self.exec_of(result);
        let [a, b] = [0, 1].map(|index| self.plain(inst.args[index], ty));
        if inst.op == Op::AddSat || ty.bytes() < 4 {
            let sources = match (inst.op, a.is_imm()) {
                (Op::AddSat, true) => [self.in_register(b), a],
                (Op::AddSat, false) => [a, b],
                _ => [self.in_register(a), self.in_register(b).negated()],
            };
            let dst = self.saturated(exec, Opcode::Add, ty, &sources);
            self.define(result, dst);
            return;
        }
        let (a, rule) = (self.in_register(a), Rule::SaturatingSubtract);
        if ty == Type::UD {
            // max(a, b) − b
            let greater = self.temporary(exec, ty);
            self.emit(rule, Opcode::Sel, exec, greater, &[a, b]).inst.cond = Some(Cond::Ge);
            self.make(
                inst,
                rule,
                Opcode::Add,
                Type::D,
                &[greater.retyped(Type::D), b.retyped(Type::D).negated()],
            );
        } else {
            // ~(~a + b)
            let inverted = self.compute(rule, Opcode::Not, exec, ty, &[a]);
            let sum = self.saturated(exec, Opcode::Add, ty, &[inverted, b]);
            self.make(inst, rule, Opcode::Not, ty, &[sum]);
        }
    }

    /// Emits with `.sat` into a new register, whose stride is the execution type's.
    pub(super) fn saturated(
        &mut self,
        exec: Exec,
        opcode: Opcode,
        ty: Type,
        sources: &[VOperand],
    ) -> VOperand {
        let dst = self.narrowing_temporary(exec, ty, sources);
        self.emit(Rule::Saturate, opcode, exec, dst, sources).inst.saturate = true;
        dst
    }

    pub(super) fn narrowing_temporary(
        &mut self,
        exec: Exec,
        ty: Type,
        sources: &[VOperand],
    ) -> VOperand {
        let execution = sources.iter().map(|source| source.ty.bytes()).fold(2, u8::max);
        self.strided_temporary(
            exec,
            ty,
            if execution > ty.bytes() { execution } else { ty.bytes().max(4) },
        )
    }

    pub(super) fn average(&mut self, inst: &Inst) {
        let (ty, exec) = (machine_type(inst.ty), self.exec_of(inst.results[0]));
        let (sources, _) = self.sources(&inst.args, ty, Reads::Number, true);
        let wide = integer_type(4, ty.is_signed_integer());
        if inst.op == Op::RoundedHalfAdd {
            self.make(inst, Rule::Average, Opcode::Avg, wide, &sources);
        } else if ty.bytes() < 4 {
            let sum = self.compute(Rule::Direct, Opcode::Add, exec, Type::D, &sources);
            self.make(inst, Rule::Direct, Opcode::Asr, Type::D, &[sum, dword(1)]);
        } else {
            let rounded = self.compute(Rule::Average, Opcode::Avg, exec, wide, &sources);
            let different = self.compute(Rule::Average, Opcode::Xor, exec, Type::D, &sources);
            let odd =
                self.compute(Rule::Average, Opcode::And, exec, Type::D, &[different, dword(1)]);
            self.make(
                inst,
                Rule::Average,
                Opcode::Add,
                Type::D,
                &[rounded.retyped(Type::D), odd.negated()],
            );
        }
    }

    pub(super) fn math(&mut self, inst: &Inst) {
        let ty = machine_type(inst.ty);
        let function = match inst.op {
            Op::Div if ty.is_float() => MathFn::Fdiv,
            Op::Div => MathFn::IntQuotient,
            Op::Math(ir::MathFn::Rcp) => MathFn::Inv,
            Op::Math(ir::MathFn::Rsq) => MathFn::Rsq,
            Op::Math(ir::MathFn::Sqrt) => MathFn::Sqrt,
            Op::Math(ir::MathFn::Sin) => MathFn::Sin,
            Op::Math(ir::MathFn::Cos) => MathFn::Cos,
            Op::Math(ir::MathFn::Log2) => MathFn::Log,
            Op::Math(ir::MathFn::Exp2) => MathFn::Exp,
            Op::Math(ir::MathFn::Pow) => MathFn::Pow,
            _ => MathFn::IntRemainder,
        };
        let sources = self.register_sources(&inst.args, ty);
        self.make(inst, Rule::Math, Opcode::Math, sources[0].ty, &sources).inst.detail =
            Detail::Math(function);
    }

    fn register_sources(&mut self, args: &[Value], ty: Type) -> Operands {
        let source = |&arg: &Value| {
            let operand = if ty.is_float() {
                self.source(arg, ty, Reads::Number)
            } else {
                self.extended(arg, ty)
            };
            self.in_register(operand)
        };
        args.iter().map(source).collect()
    }

    pub(super) fn three_source(&mut self, inst: &Inst) {
        let ty = machine_type(inst.ty);
        let mut sources = self.register_sources(&inst.args, ty);
        let (rule, opcode) =
            if inst.op == Op::Mad { (Rule::Mad, Opcode::Mad) } else { (Rule::Direct, Opcode::Lrp) };
        if opcode == Opcode::Mad {
            sources.rotate_right(1);
        }
        self.make(inst, rule, opcode, ty, &sources);
    }

    pub(super) fn unary(&mut self, inst: &Inst) {
        let ty = if inst.op == Op::Neg { wrapping_type(inst.ty) } else { machine_type(inst.ty) };
        let source = if ty.is_float() {
            self.source(inst.args[0], ty, Reads::Number)
        } else {
            self.plain(inst.args[0], ty)
        };
        let source = self.in_register(source);
        let (rule, opcode, source) = match inst.op {
            Op::Round(Rounding::Down) => (Rule::Direct, Opcode::Rndd, source),
            Op::Round(Rounding::Up) => (Rule::Direct, Opcode::Rndu, source),
            Op::Round(Rounding::Zero) => (Rule::Direct, Opcode::Rndz, source),
            Op::Round(Rounding::Even) => (Rule::Direct, Opcode::Rnde, source),
            Op::Neg => (Rule::Modifier, Opcode::Mov, source.negated()),
            _ => (
                Rule::Modifier,
                Opcode::Mov,
                VOperand {
                    abs: inst.ty.is_float() || inst.ty.is_signed(),
                    negate: false,
                    ..source
                },
            ),
        };
        self.make(inst, rule, opcode, ty, &[source]);
    }
}
