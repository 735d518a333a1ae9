//! Comparisons.

use crate::{
    ir::{
        Comparison::{self, Eq, Ge, Gt, Le, Lt, Ne},
        Def, Op, Rewrite, Type, Value, Width,
    },
    middle::rewrite::Builder,
};

pub fn compare(b: &mut Builder, how: Comparison, ty: Type, x: Value, y: Value) -> Option<Value> {
    if ty == Type::Bool {
        return Some(compare_bools(b, how, x, y));
    }
    if b.constant_of(x).is_some() {
        return Some(b.compare(how.mirrored(), ty, y, x));
    }
    if let Some(same) = b.existing(Op::Compare(how.mirrored()), ty, &[y, x]) {
        return Some(same);
    }
    if ty.is_float() {
        return None;
    }
    if let Some(holds) = decide(b, how, ty, x, y) {
        return Some(b.constant(holds.into(), Width::Bool));
    }
    let opposite = b.existing(Op::Compare(how.inverse()), ty, &[x, y]);
    if let Some(opposite) = opposite {
        return Some(b.not(opposite));
    }
    with_constant(b, how, ty, x, b.constant_of(y)?)
}

fn compare_bools(b: &mut Builder, how: Comparison, x: Value, y: Value) -> Value {
    let (x, y) = if matches!(how, Gt | Ge) { (y, x) } else { (x, y) };
    let x = if how == Ne { x } else { b.not(x) };
    match how {
        Eq | Ne => b.xor(x, y),
        Lt | Gt => b.and(x, y),
        Le | Ge => b.or(x, y),
    }
}

fn decide(b: &Builder, how: Comparison, ty: Type, x: Value, y: Value) -> Option<bool> {
    if x == y {
        return Some(matches!(how, Eq | Le | Ge));
    }
    let (left, right) = (b.known_bits(x).bounds(ty), b.known_bits(y).bounds(ty));
    let always = |how| match how {
        Eq => left.0 == right.1 && left.1 == right.0,
        Ne => left.1 < right.0 || left.0 > right.1,
        Lt => left.1 < right.0,
        Le => left.1 <= right.0,
        Gt => left.0 > right.1,
        Ge => left.0 >= right.1,
    };
    always(how).then_some(true).or(always(how.inverse()).then_some(false))
}

/// Aims at comparisons with zero, which the instruction that makes the value can do on the side.
fn with_constant(b: &mut Builder, how: Comparison, ty: Type, x: Value, k: u64) -> Option<Value> {
    let signed = ty.is_signed();
    let with_zero = match (how, ty.integer(k)) {
        (Lt, 1) => Some(if signed { Le } else { Eq }),
        (Ge, 1) => Some(if signed { Gt } else { Ne }),
        (Gt, -1) => Some(Ge),
        (Le, -1) => Some(Lt),
        (Gt, 0) if !signed || b.known_bits(x).is_natural() => Some(Ne),
        (Le, 0) if !signed || b.known_bits(x).is_natural() => Some(Eq),
        (Eq | Ne, _) if k.is_power_of_two() && b.known_bits(x).bits == k => Some(how.inverse()),
        _ => None,
    };
    if let Some(how) = with_zero {
        return Some(b.compare(how, ty, x, 0));
    }
    if matches!(how, Lt | Ge) && !signed && k.is_power_of_two() {
        let by = b.constant(k.trailing_zeros().into(), Width::Dword);
        let shifted = b.existing(Op::Shr, ty, &[x, by])?;
        return Some(b.compare(if how == Lt { Eq } else { Ne }, ty, shifted, 0));
    }
    if !matches!(how, Eq | Ne) {
        return None;
    }
    if let Some((inner, added)) = b.with_constant(x, Op::Add) {
        // The old value of a loop's counter must not outlive the new one.
        let is_param = matches!(b.function.values[inner].def, Def::Param(_));
        return (!is_param && k != 0).then(|| b.compare(how, ty, inner, k.wrapping_sub(added)));
    }
    if k != 0 || b.uses(x) > 1 {
        return None;
    }
    if let Some((field, mask)) = b.with_constant(x, Op::And) {
        let unshifted = match b.with_constant(field, Op::Shl) {
            Some((inner, by)) => (inner, mask.checked_shr(by as u32)?),
            None => {
                let (inner, by) = b.with_constant(field, Op::Shr)?;
                (inner, mask.checked_shl(by as u32)?)
            }
        };
        let masked = b.and(unshifted.0, unshifted.1);
        return Some(b.compare(how, ty, masked, 0));
    }
    let (dividend, divisor) = b.with_constant(x, Op::Rem)?;
    is_multiple(b, how, b.function.producer(x)?.ty, dividend, divisor)
}

/// A product with the inverse of an odd divisor turns its multiples into their quotients, and
/// every other value into something larger.
fn is_multiple(
    b: &mut Builder,
    how: Comparison,
    ty: Type,
    x: Value,
    divisor: u64,
) -> Option<Value> {
    if divisor.is_power_of_two() {
        let low_bits = b.and(x, divisor - 1);
        return Some(b.compare(how, ty, low_bits, 0));
    }
    if divisor.is_multiple_of(2) || ty.integer(divisor) < 0 {
        return None;
    }
    // Each of Newton's steps doubles the three bits that are right at first.
    let refine =
        |inverse: u64, _| inverse.wrapping_mul(2u64.wrapping_sub(divisor.wrapping_mul(inverse)));
    let (lowest, highest) = ty.range();
    let [below, above] = [-lowest, highest].map(|end| end as u64 / divisor);
    b.suggest(Rewrite::Divisible);
    let quotient = b.mul(x, (0..5).fold(divisor, refine));
    let raised = b.add(quotient, below);
    Some(b.compare(if how == Eq { Le } else { Gt }, ty.width().unsigned(), raised, below + above))
}
