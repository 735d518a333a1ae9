//! Selects, and the idioms that are written with them.

use crate::{
    ir::{
        Comparison::{self, Eq, Ge, Gt, Le, Lt, Ne},
        Op, Rewrite, Type, Value, Values, Width,
    },
    middle::rewrite::Builder,
};

pub fn select(b: &mut Builder, ty: Type, condition: Value, yes: Value, no: Value) -> Option<Value> {
    if let Some(holds) = b.constant_of(condition) {
        return Some(if holds == 0 { no } else { yes });
    }
    if yes == no || b.is_undefined(no) {
        return Some(yes);
    }
    if b.is_undefined(yes) {
        return Some(no);
    }
    if let Some(opposite) = b.unary(condition, Op::Not) {
        return Some(b.op(Op::Select, ty, &[opposite, no, yes]));
    }
    let arm = |value: Value, side: usize| {
        b.selection(value).filter(|inner| inner[0] == condition).map_or(value, |inner| inner[side])
    };
    let arms = [arm(yes, 1), arm(no, 2)];
    if arms != [yes, no] {
        return Some(b.op(Op::Select, ty, &[condition, arms[0], arms[1]]));
    }
    if ty == Type::Bool {
        return between_bools(b, condition, yes, no);
    }
    let test = b.function.producer(condition)?;
    let (Op::Compare(how), compared, &[x, y]) = (test.op, test.ty, &test.args[..]) else {
        return None;
    };
    if compared.width() != ty.width() {
        return None;
    }
    let choice = Choice { how, ty: compared, x, y, yes, no };
    if compared.is_float() { real_extreme(b, choice) } else { idiom(b, choice) }
}

/// `yes` where `how` holds of `x` and `y`, which are read as `ty`, and else `no`.
struct Choice {
    how: Comparison,
    ty: Type,
    x: Value,
    y: Value,
    yes: Value,
    no: Value,
}

fn between_bools(b: &mut Builder, condition: Value, yes: Value, no: Value) -> Option<Value> {
    if b.unary(yes, Op::Not) == Some(no) || b.unary(no, Op::Not) == Some(yes) {
        return Some(b.xor(condition, no));
    }
    let known = |value, same| if value == condition { Some(same) } else { b.constant_of(value) };
    let (op, inverted, other) = match (known(yes, 1), known(no, 0)) {
        (_, Some(0)) => (Op::And, false, yes),
        (Some(1), _) => (Op::Or, false, no),
        (Some(_), _) => (Op::And, true, no),
        (_, Some(_)) => (Op::Or, true, yes),
        _ => return None,
    };
    let condition = if inverted { b.not(condition) } else { condition };
    Some(b.op(op, Type::Bool, &[condition, other]))
}

fn idiom(b: &mut Builder, Choice { how, ty, x, y, yes, no }: Choice) -> Option<Value> {
    let is_same_pair = [yes, no] == [x, y] || [yes, no] == [y, x];
    if matches!(how, Eq | Ne) {
        return is_same_pair.then_some(if how == Eq { no } else { yes });
    }
    // What is chosen where x is the lesser, and where it is the greater.
    let (below, above) = if matches!(how, Lt | Le) { (yes, no) } else { (no, yes) };
    let number = |value: Value| b.constant_of(value).map(|bits| ty.integer(bits));
    // `x < 8` is also `x <= 7`, so either bound will do.
    let neighbour =
        number(y).map(|bound| if matches!(how, Lt | Ge) { bound - 1 } else { bound + 1 });
    let is_bound = |value: Value| value == y || (neighbour.is_some() && number(value) == neighbour);
    let is_signed_zero = ty.is_signed() && number(y) == Some(0);
    let (op, args) = match () {
        _ if below == x && is_bound(above) => (Op::Min, &[x, above][..]),
        _ if above == x && is_bound(below) => (Op::Max, &[x, below][..]),
        _ if is_signed_zero && above == x && b.unary(below, Op::Neg) == Some(x) => {
            (Op::Abs, &[x][..])
        }
        _ => return None,
    };
    b.suggest(Rewrite::Idiom);
    Some(b.op(op, ty, args))
}

/// A select passes NaNs, zeros' signs and denormals on as they are, and `Min` and `Max` do not. They
/// agree on a result of arithmetic and a bound that is none of those and that a NaN would choose.
fn real_extreme(b: &mut Builder, Choice { how, ty, x, y, yes, no }: Choice) -> Option<Value> {
    let maker = b.function.producer(x)?;
    let is_flushed = maker.ty == ty
        && matches!(
            maker.op,
            Op::Add | Op::Sub | Op::Mul | Op::LooseMul | Op::Mad | Op::Div | Op::Min | Op::Max
        );
    let is_ordinary = (ty.real(b.constant_of(y)?) as f32).is_normal();
    let op = match how {
        Lt | Le => Op::Min,
        Gt | Ge => Op::Max,
        Eq | Ne => return None,
    };
    (is_flushed && is_ordinary && [yes, no] == [x, y]).then(|| {
        b.suggest(Rewrite::Idiom);
        b.op(op, ty, &[x, y])
    })
}

/// Whether a value is one of a few constants, by selects at most `depth` deep.
fn is_tabled(b: &Builder, value: Value, depth: u32) -> bool {
    let arms = || b.selection(value).filter(|_| depth > 0);
    b.constant_of(value).is_some()
        || arms()
            .is_some_and(|[_, yes, no]| is_tabled(b, yes, depth - 1) && is_tabled(b, no, depth - 1))
}

/// Takes an operation into a select of constants, where an arm then needs no work.
pub fn distribute(b: &mut Builder, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
    if args.len() > 2 || matches!(op, Op::Div | Op::Rem) || !op.may_speculate() {
        return None;
    }
    let is_test = matches!(op, Op::Compare(_));
    let of_constants = |&arg: &Value| {
        Some((arg, b.selection(arg).filter(|_| is_tabled(b, arg, 1 + u32::from(is_test)))?))
    };
    let (chosen, [condition, arms @ ..]) = args.iter().rev().find_map(of_constants)?;
    let folds = args.iter().all(|&arg| arg == chosen || is_tabled(b, arg, is_test.into()));
    let skips = arms.iter().any(|&arm| b.constant_of(arm) == Some(0))
        && !ty.is_float()
        && (matches!(op, Op::Add | Op::Or | Op::Xor) || (op == Op::Sub && args[1] == chosen));
    let is_last_use = b.uses(chosen) <= 1;
    let stays_narrow = ty.width() < Width::Qword || b.width(chosen) == Width::Qword;
    if !((folds && is_test) || ((folds || skips) && is_last_use && stays_narrow)) {
        return None;
    }
    let [yes, no] = arms.map(|arm| {
        let args: Values = args.iter().map(|&arg| if arg == chosen { arm } else { arg }).collect();
        b.op(op, ty, &args)
    });
    Some(b.op(Op::Select, if is_test { Type::Bool } else { ty }, &[condition, yes, no]))
}
