//! Integers, and above all addresses, taken apart as linear expressions.

use smallvec::{SmallVec, smallvec};

use crate::ir::{Function, Inst, Op, Value, Width};

/// How many instructions one sum may be gathered from.
const MAX_EXPANDED: usize = 12;

/// Values with their factors.
pub type Terms = SmallVec<[(Value, u64); 4]>;

/// The values that an instruction adds up, with their factors, if it is linear.
#[inline]
pub fn operands(function: &Function, inst: &Inst) -> Option<[Option<(Value, u64)>; 2]> {
    if !inst.ty.is_integer() || inst.ty.width() < Width::Dword {
        return None;
    }
    let term = |index: usize, factor: u64| Some((inst.args[index], factor));
    let constant = || function.as_constant(inst.args[1]);
    Some(match inst.op {
        Op::Add => [term(0, 1), term(1, 1)],
        Op::Sub => [term(0, 1), term(1, u64::MAX)],
        Op::Neg => [term(0, u64::MAX), None],
        Op::Mul => [term(0, constant()?), None],
        Op::Shl => [term(0, 1 << constant().filter(|&by| by < 32)?), None],
        _ => return None,
    })
}

/// A constant plus multiples of values, modulo their width.
#[derive(Default)]
pub struct Sum {
    pub terms: Terms,
    pub constant: u64,
    /// The values that were looked into, from the sum itself on.
    pub expanded: SmallVec<[Value; 8]>,
}

impl Sum {
    /// Takes `root` apart, and with it each operand that `looks_into` allows.
    pub fn gather(function: &Function, root: Value, looks_into: &dyn Fn(Value) -> bool) -> Self {
        let mask = function.width(root).mask();
        let mut sum = Self::default();
        let mut pending: SmallVec<[(Value, u64); 8]> = smallvec![(root, 1)];
        while let Some((value, factor)) = pending.pop() {
            let may_expand =
                sum.expanded.len() < MAX_EXPANDED && (value == root || looks_into(value));
            let inner = function
                .producer(value)
                .filter(|_| may_expand)
                .and_then(|inst| operands(function, inst));
            if let Some(bits) = function.as_constant(value) {
                sum.constant = sum.constant.wrapping_add(bits.wrapping_mul(factor)) & mask;
            } else if let Some(inner) = inner {
                sum.expanded.push(value);
                for (operand, by) in inner.into_iter().rev().flatten() {
                    pending.push((operand, by.wrapping_mul(factor)));
                }
            } else if let Some(term) = sum.terms.iter_mut().find(|term| term.0 == value) {
                term.1 = term.1.wrapping_add(factor) & mask;
            } else {
                sum.terms.push((value, factor & mask));
            }
        }
        sum.terms.retain(|term| term.1 != 0);
        sum
    }
}

/// The short form of a [`Sum`]: one value, if any, and a signed offset. The builder keeps a sum's
/// constant outermost, so one step finds it.
pub fn split_constant(function: &Function, address: Value) -> (Option<Value>, i64) {
    let split = match function.producer(address).and_then(|inst| operands(function, inst)) {
        Some([Some((base, 1)), Some((offset, 1))]) => {
            Some(Some(base)).zip(function.as_constant(offset))
        }
        _ => Some(None).zip(function.as_constant(address)),
    };
    // Offsets stay far enough from the ends of their range to be added to.
    let is_small = |&(_, offset): &(_, i64)| offset.unsigned_abs() < 1 << 30;
    let signed = |(base, offset)| (base, function.width(address).sign_extend(offset));
    split.map(signed).filter(is_small).unwrap_or((Some(address), 0))
}
