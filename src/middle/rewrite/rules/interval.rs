//! Tests of one value against constants, as the ranges of values that pass them. Joining these
//! turns the tree of comparisons that a `switch` became back into one test for each case.

use crate::{
    ir::{
        Comparison::{Eq, Ge, Gt, Le, Lt, Ne},
        Op, Value, Width,
    },
    middle::rewrite::Builder,
};

/// `count` values from `first` on, wrapping round. That covers signed and unsigned bounds alike.
#[derive(Clone, Copy, PartialEq)]
struct Interval {
    first: u64,
    count: u64,
    /// How many values the width has.
    all: u64,
}

impl Interval {
    fn complement(self) -> Self {
        Self { first: (self.first + self.count) % self.all, count: self.all - self.count, ..self }
    }

    /// `None` if the overlap is in two pieces.
    fn overlap(self, other: Self) -> Option<Self> {
        let from_start = |outer: Self, inner: Self| {
            let skipped = (inner.first + self.all - outer.first) % self.all;
            Self { count: outer.count.saturating_sub(skipped).min(inner.count), ..inner }
        };
        match (from_start(self, other), from_start(other, self)) {
            (one, two) if two.count == 0 || one == two => Some(one),
            (one, two) => (one.count == 0).then_some(two),
        }
    }
}

fn interval(b: &Builder, test: Value) -> Option<(Value, Interval)> {
    let opposite = b.unary(test, Op::Not);
    let inst = b.function.producer(opposite.unwrap_or(test))?;
    let Op::Compare(how) = inst.op else { return None };
    if !inst.ty.is_integer() || inst.ty.width() == Width::Qword {
        return None;
    }
    let all = inst.ty.width().mask() + 1;
    let lowest = if inst.ty.is_signed() { all / 2 } else { 0 };
    let bound = b.constant_of(inst.args[1])?;
    let (first, count) = match how {
        Eq | Ne => (bound, 1),
        Lt | Ge => (lowest, bound ^ lowest),
        Le | Gt => (lowest, (bound ^ lowest) + 1),
    };
    let (value, added) = b.with_constant(inst.args[0], Op::Add).unwrap_or((inst.args[0], 0));
    let passing = Interval { first: (first + all - added) % all, count, all };
    let is_inverted = matches!(how, Ne | Ge | Gt) != opposite.is_some();
    Some((value, if is_inverted { passing.complement() } else { passing }))
}

/// The `And` or `Or` of two tests, as one.
pub fn join(b: &mut Builder, op: Op, x: Value, y: Value) -> Option<Value> {
    let ((value, first), (other, second)) = (interval(b, x)?, interval(b, y)?);
    let joined = match op {
        _ if value != other => return None,
        Op::And => first.overlap(second)?,
        _ => first.complement().overlap(second.complement())?.complement(),
    };
    let (width, rest) = (b.width(value), joined.complement());
    let from = |start: u64| {
        [(0, width.unsigned()), (joined.all / 2, width.signed())]
            .into_iter()
            .find(|end| end.0 == start)
    };
    Some(match (from(joined.first), from(rest.first)) {
        _ if joined.count == 0 || rest.count == 0 => {
            b.constant((rest.count == 0).into(), Width::Bool)
        }
        _ if joined == first => x,
        _ if joined == second => y,
        _ if joined.count == 1 => b.compare(Eq, width.unsigned(), value, joined.first),
        _ if rest.count == 1 => b.compare(Ne, width.unsigned(), value, rest.first),
        (Some((_, ty)), _) => b.compare(Lt, ty, value, rest.first),
        (_, Some((_, ty))) => b.compare(Ge, ty, value, joined.first),
        _ => {
            let (how, inner) = if joined.count <= rest.count { (Lt, joined) } else { (Ge, rest) };
            let distance = b.sub(value, inner.first);
            b.compare(how, width.unsigned(), distance, inner.count)
        }
    })
}
