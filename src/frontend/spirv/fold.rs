//! Works out an integer that `OpSpecConstantOp`s compute, for where only a number will do.

use crate::{
    frontend::opencl::{
        module::{Cast, Domain, Opcode, Operand, Operation, Predicate, Term},
        types::{Shape, Types},
    },
    ir::{self, Op, Type},
    support::real::Real,
};

/// The value of a scalar integer, extended to 64 bits with its sign or with zeros.
pub fn integer(types: &Types, operand: &Operand, is_signed: bool) -> Option<u64> {
    let Shape::Integer(width @ ..=64) = types[operand.ty].shape else { return None };
    let bits = match &operand.term {
        Term::Number(number) => *number as u64,
        Term::Zero => 0,
        Term::Expression(operation) => result(types, operation)?,
        _ => return None,
    };
    let (top, unused) = (bits << (64 - width), 64 - width);
    Some(if is_signed { (top as i64 >> unused) as u64 } else { top >> unused })
}

fn result(types: &Types, Operation { opcode, operands, .. }: &Operation) -> Option<u64> {
    let at = |index: usize, is_signed| integer(types, operands.get(index)?, is_signed);
    let binary = |op, is_signed| {
        let ty = if is_signed { Type::S64 } else { Type::U64 };
        ir::evaluate(op, ty, &[at(0, is_signed)?, at(1, is_signed)?], Real::F32)
    };
    match *opcode {
        Opcode::Integer { op, signed } => binary(op, signed),
        Opcode::Compare { predicate: Predicate::Plain(test), domain, negated } => {
            Some(binary(Op::Compare(test), domain == Domain::Signed)? ^ u64::from(negated))
        }
        Opcode::Cast(Cast::Number(from, _)) => at(0, from == Domain::Signed),
        Opcode::Select => at(if at(0, false)? == 1 { 1 } else { 2 }, false),
        _ => None,
    }
}
