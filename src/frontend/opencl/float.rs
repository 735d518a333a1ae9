//! Arithmetic on floats, with just the liberties that each operation allows.

use rustc_hash::FxHashSet;

use super::{
    builder::Builder,
    library,
    module::{Accuracy, FastMath, Predicate},
};
use crate::{
    ir::{Comparison, Op, Type, Value, Width},
    support::diagnostic::Result,
};

/// The products that may be fused with a sum, if that sum agrees.
///
/// The IR fuses a `LooseMul` with any sum that uses it. So every product is made strict, and a sum
/// that may contract gets a loose copy of its own.
#[derive(Default)]
pub struct Contraction {
    products: FxHashSet<Value>,
}

impl Contraction {
    pub fn arithmetic(
        &mut self,
        b: &mut Builder,
        (op, flags): (Op, FastMath),
        ty: Type,
        [x, y]: [Value; 2],
    ) -> Result<Value> {
        Ok(match op {
            Op::Neg => b.op(op, ty, &[x]),
            Op::Rem => library::scalar(b, "fmod", ty, &[x, y])?,
            Op::Div => divide(b, flags.accuracy, ty, [x, y])?,
            Op::Mul if flags.contract => {
                let product = b.op(op, ty, &[x, y]);
                self.products.insert(product);
                product
            }
            _ if flags.contract => {
                let terms = [x, y].map(|term| self.loosen(b, ty, term));
                b.op(op, ty, &terms)
            }
            _ => b.op(op, ty, &[x, y]),
        })
    }

    fn loosen(&self, b: &mut Builder, ty: Type, term: Value) -> Value {
        let made_by =
            |value, op| b.function.producer(value).filter(|inst| (inst.op, inst.ty) == (op, ty));
        let product = made_by(term, Op::Neg).map_or(term, |negation| negation.args[0]);
        let inst = made_by(product, Op::Mul).filter(|_| self.products.contains(&product));
        let Some(factors) = inst.map(|inst| inst.args.clone()) else { return term };
        let loose = b.op(Op::LooseMul, ty, &factors);
        if product == term { loose } else { b.op(Op::Neg, ty, &[loose]) }
    }
}

fn divide(b: &mut Builder, accuracy: Accuracy, ty: Type, [x, y]: [Value; 2]) -> Result<Value> {
    let divisor = b.known(y).map(|bits| ty.real(bits).abs());
    let least = if ty == Type::F16 { 1.0 / 16384.0 } else { f32::MIN_POSITIVE.into() };
    let has_normal_reciprocal = divisor.is_some_and(|size| (least..=1.0 / least).contains(&size));
    let is_power_of_two = divisor.is_some_and(|size| libm::frexp(size).0 == 0.5);
    let is_reciprocal = b.known(x).is_some_and(|bits| ty.real(bits).abs() == 1.0);
    // The IR's plain division multiplies by the reciprocal, and for doubles is correctly rounded.
    let is_plain = match accuracy {
        _ if ty == Type::F64 => true,
        Accuracy::CorrectlyRounded => has_normal_reciprocal && is_power_of_two,
        Accuracy::OpenCl => ty == Type::F32 && (has_normal_reciprocal || is_reciprocal),
        Accuracy::Reciprocal | Accuracy::Approximate => true,
    };
    Ok(match accuracy {
        _ if is_plain => b.op(Op::Div, ty, &[x, y]),
        Accuracy::CorrectlyRounded => b.op(Op::ExactDiv, ty, &[x, y]),
        _ => library::scalar(b, "divide", ty, &[x, y])?,
    })
}

pub fn compare(b: &mut Builder, predicate: Predicate, ty: Type, [x, y]: [Value; 2]) -> Value {
    let mut compare = |test, x, y| b.op(Op::Compare(test), ty, &[x, y]);
    let (op, first, second) = match predicate {
        Predicate::Plain(test) => return compare(test, x, y),
        Predicate::Never => return b.constant(0, Width::Bool),
        Predicate::LessOrGreater => {
            (Op::Or, compare(Comparison::Lt, x, y), compare(Comparison::Gt, x, y))
        }
        Predicate::Ordered => {
            (Op::And, compare(Comparison::Eq, x, x), compare(Comparison::Eq, y, y))
        }
    };
    b.binary(op, first, second)
}
