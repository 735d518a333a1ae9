//! Correctly rounded division of doubles, by the hardware's own macro, four lanes at a time.
//!
//! `invm` gives an estimate of the reciprocal, or else the quotient itself and a flag that says so.
//! Ten `madm`s refine it. Their intermediate results keep two more bits of exponent in the
//! accumulators `mme0` to `mme7`, so that none overflows or underflows.

use super::Selector;
use crate::{
    backend::mir::{Builder, Condition, Rule, VOperand, parts},
    hardware::isa::{Detail, Exec, MathFn, NO_MACRO_ACCUMULATOR, Opcode, PredMode, Type},
    ir::Inst,
};

const LANES: u8 = 4;

/// The values of the division of `A` by `B`. Each `Y` is nearer to the reciprocal and each `Q` to
/// the quotient; `E` and `R` are what they miss by.
#[derive(Clone, Copy)]
enum Term {
    Zero,
    One,
    A,
    B,
    MinusB,
    Y0,
    Q0,
    E0,
    R0,
    Y1,
    E1,
    Y2,
    Q1,
    Y3,
    R1,
    Quotient,
}

/// Each row has a result, the sources of x + y·z, and the result's accumulator.
const STEPS: [(Term, [Term; 3], u8); 10] = {
    use Term::*;
    [
        (Q0, [Zero, A, Y0], 1),
        (E0, [One, MinusB, Y0], 2),
        (R0, [A, MinusB, Q0], 3),
        (Y1, [Y0, E0, Y0], 4),
        (E1, [One, MinusB, Y1], 5),
        (Y2, [Y0, E0, Y1], 6),
        (Q1, [Q0, R0, Y1], 7),
        (Y3, [Y1, Y2, E1], 0),
        (R1, [A, MinusB, Q1], 1),
        (Quotient, [Q1, R1, Y3], NO_MACRO_ACCUMULATOR),
    ]
};

fn in_accumulator(operand: VOperand, number: u8) -> VOperand {
    VOperand { channels: Some(number), ..operand }
}

impl Selector<'_> {
    pub(super) fn divide_doubles(&mut self, inst: &Inst) {
        let exec =
            if self.is_uniform(inst.results[0]) { Exec::unmasked(LANES) } else { self.varying() };
        let [a, b] = [0, 1].map(|index| self.register(inst.args[index], Type::DF));
        let [zero, one] =
            [0f64, 1.0].map(|it| self.in_register(VOperand::imm(it.to_bits(), Type::DF)));
        // The macro takes only whole registers. One serves every part, if the lanes are all alike.
        let given = [zero, one, a, b].map(|source| match (source.stride(), source.offset()) {
            (0, _) => (
                self.compute(
                    Rule::PlainOperand,
                    Opcode::Mov,
                    Exec::unmasked(LANES),
                    Type::DF,
                    &[source],
                ),
                0,
            ),
            (1, 0) => (source, 1),
            _ => (self.compute(Rule::PlainOperand, Opcode::Mov, exec, Type::DF, &[source]), 1),
        });
        let quotient = self.temporary(exec, Type::DF);
        for part in parts(exec, LANES) {
            let [zero, one, a, b] = given.map(|(row, step)| {
                in_accumulator(row.at_element(step * u32::from(part.offset)), NO_MACRO_ACCUMULATOR)
            });
            let result = quotient.at_element(part.offset.into());
            let mut terms = vec![zero, one, a, b, b.negated(), in_accumulator(result, 0)];
            let flag = self.code.registers.add_flag();
            let start = &mut self
                .emit(
                    Rule::DivisionMacro,
                    Opcode::Math,
                    part,
                    terms[Term::Y0 as usize],
                    &[terms[Term::A as usize], terms[Term::B as usize]],
                )
                .inst;
            (start.detail, start.flag, start.control.align16) =
                (Detail::Math(MathFn::Invm), flag, true);
            for (term, sources, accumulator) in STEPS {
                let is_last = matches!(term, Term::Quotient);
                let dst = in_accumulator(
                    if is_last { result } else { self.temporary(part, Type::DF) },
                    accumulator,
                );
                let sources = sources.map(|it| terms[it as usize]);
                self.emit(Rule::DivisionMacro, Opcode::Madm, part, dst, &sources)
                    .when(Condition::new(flag, PredMode::Normal).inverted_if(true))
                    .merging(is_last);
                terms.insert(term as usize, dst);
            }
        }
        self.define(inst.results[0], if exec.no_mask { quotient.scalar() } else { quotient });
    }
}
