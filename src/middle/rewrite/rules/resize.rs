//! Conversions, and the parts of values.

use smallvec::SmallVec;

use crate::{
    ir::{
        ArgumentKind, Def, Input, Op, Rewrite, Type, Value, Values, Width,
        analysis::known_bits::KnownBits,
    },
    middle::rewrite::Builder,
};

pub fn convert(b: &mut Builder, from: Type, to: Type, saturate: bool, x: Value) -> Option<Value> {
    if from.is_float() {
        return saturate.then(|| b.convert(x, from, to));
    }
    let (low, high) = b.known_bits(x).bounds(from);
    let clamps = saturate && to.is_integer() && (low < to.range().0 || high > to.range().1);
    if saturate && !clamps {
        return Some(b.convert(x, from, to));
    }
    if to.is_integer() && !saturate && to.width() <= from.width() {
        return Some(b.extract(x, 0, to.width()));
    }
    if let Some((inner, inner_type)) = b.extension(x)
        && (from.is_signed() || !inner_type.is_signed())
    {
        return Some(b.op(Op::Convert { from: inner_type, saturate }, to, &[inner]));
    }
    if from.width() == Width::Qword {
        let narrow = narrow_type(b.known_bits(x), from)?;
        let low = b.extract(x, 0, Width::Dword);
        return Some(b.op(Op::Convert { from: narrow, saturate }, to, &[low]));
    }
    if to.is_float() || saturate {
        return None;
    }
    if let Some((whole, 0)) = b.extraction(x)
        && b.width(whole) <= to.width()
        && b.known_bits(whole).fits(from)
    {
        return Some(b.resize(whole, from.is_signed(), to.width()));
    }
    (from.is_signed() && low >= 0).then(|| b.resize(x, false, to.width()))
}

/// The dword type that holds every value of a qword that is read as a `ty`.
fn narrow_type(facts: KnownBits, ty: Type) -> Option<Type> {
    let signed = (ty.is_signed() && facts.fits(Type::S32)).then_some(Type::S32);
    facts.fits(Type::U32).then_some(Type::U32).or(signed)
}

pub fn extract(b: &mut Builder, x: Value, part: u32, width: Width) -> Option<Value> {
    let (bits, whole) = (width.bits(), b.width(x));
    let start = part * bits;
    if width == whole {
        return Some(x);
    }
    let inst = match b.function.values[x].def {
        Def::Undefined => return Some(b.function.undefined(width)),
        Def::Input(input) => return part_of_input(b, input, start / 8, width),
        Def::Result(inst) => &b.function.insts[inst],
        _ => return None,
    };
    if inst.op == Op::Concat {
        let each = b.width(inst.args[0]).bits();
        let first = (start / each) as usize;
        return Some(match each >= bits {
            true => b.extract(inst.args[first], start % each / bits, width),
            false => {
                let parts = Values::from_slice(&inst.args[first..][..(bits / each) as usize]);
                b.op(Op::Concat, width.unsigned(), &parts)
            }
        });
    }
    if let Some((outer, offset)) = b.extraction(x) {
        // Where a qword is a pair, its halves are the only way into it.
        let is_open = b.target.qwords || b.width(outer) < Width::Qword;
        return is_open.then(|| b.extract(outer, (offset + start) / bits, width));
    }
    if let Some((inner, from)) = b.extension(x) {
        return match from.width() >= width {
            true => (start < from.width().bits()).then(|| b.extract(inner, part, width)),
            false => (part == 0).then(|| b.resize(inner, from.is_signed(), width)),
        };
    }
    if (whole, width) == (Width::Qword, Width::Dword)
        && let Some(upper) = from_upper_halves(b, x, part)
    {
        return Some(upper);
    }
    let inst = b.function.producer(x)?;
    let (inner, moved) = match inst.op {
        Op::Shr | Op::Asr => b.with_constant(x, inst.op).map(|(x, by)| (x, by as i64))?,
        _ => b.with_constant(x, Op::Shl).map(|(x, by)| (x, (by as i64).wrapping_neg()))?,
    };
    let source = u32::try_from(i64::from(start).checked_add(moved)?).ok()?;
    (source < whole.bits() && source % bits == 0).then(|| b.extract(inner, source / bits, width))
}

/// clang extends the sign of a qword's low half by shifting it up and down again, and spreads the
/// first shift over a sum. Such work is done in the upper halves alone.
fn from_upper_halves(b: &mut Builder, x: Value, part: u32) -> Option<Value> {
    let inst = b.function.producer(x).filter(|inst| inst.ty.is_integer())?;
    let (op, &[left, right]) = (inst.op, &inst.args[..]) else { return None };
    let is_upper = |b: &Builder, value| b.known_bits(value).trailing_zeros() >= 32;
    Some(match (op, part, b.constant_of(right)) {
        (Op::Shr | Op::Asr, 0, Some(by @ 1..32)) if is_upper(b, left) => {
            let upper = b.extract(left, 1, Width::Dword);
            b.shl(upper, 32 - by)
        }
        (Op::Shl, 1, Some(by @ 33..64)) => {
            let low = b.extract(left, 0, Width::Dword);
            b.shl(low, by - 32)
        }
        (Op::Mul, 1, _) if is_upper(b, right) => {
            let factors = [b.extract(left, 0, Width::Dword), b.extract(right, 1, Width::Dword)];
            b.op(op, Type::U32, &factors)
        }
        (Op::Add | Op::Sub | Op::Or, 1, _) if is_upper(b, left) && is_upper(b, right) => {
            let halves = [left, right].map(|it| b.extract(it, 1, Width::Dword));
            b.op(op, Type::U32, &halves)
        }
        _ => return None,
    })
}

fn part_of_input(b: &mut Builder, input: Input, at: u32, width: Width) -> Option<Value> {
    let Input::Argument { index, offset } = input else { return None };
    let offset = offset + at as u16;
    match b.function.signature.arguments[usize::from(index)].kind {
        ArgumentKind::Local | ArgumentKind::Constant if offset >= 4 => Some(b.constant(0, width)),
        ArgumentKind::Value { bytes } if u32::from(offset) + width.bytes() > bytes => None,
        _ if width < Width::Dword => None,
        _ => Some(b.function.input(Input::Argument { index, offset }, width)),
    }
}

pub fn read_argument(b: &mut Builder, index: u16, at: Value, width: Width) -> Option<Value> {
    let offset = u16::try_from(b.constant_of(at)?).ok()?;
    let ArgumentKind::Value { bytes } = b.function.signature.arguments[usize::from(index)].kind
    else {
        return None;
    };
    (u32::from(offset) + width.bytes() <= bytes)
        .then(|| b.function.input(Input::Argument { index, offset }, width))
}

pub fn concat(b: &mut Builder, parts: &[Value], width: Width) -> Option<Value> {
    if let [whole] = *parts {
        return Some(whole);
    }
    if parts[1..].iter().all(|&part| b.constant_of(part) == Some(0)) {
        return Some(b.resize(parts[0], false, width));
    }
    // Neighbouring parts of one value are one larger part.
    let each = b.width(parts[0]).bits();
    let joined = |pair: &[Value]| {
        let (whole, start) = b.extraction(pair[0])?;
        let is_next =
            start % (2 * each) == 0 && b.extraction(pair[1]) == Some((whole, start + each));
        is_next.then_some((whole, start / (2 * each)))
    };
    let larger = parts.chunks_exact(2).map(joined).collect::<Option<SmallVec<[_; 4]>>>()?;
    let part = Width::of_bits(2 * each)?;
    let larger: Values =
        larger.into_iter().map(|(whole, index)| b.extract(whole, index, part)).collect();
    Some(b.op(Op::Concat, width.unsigned(), &larger))
}

/// Does a qword operation on dwords, where the ranges of the values allow it.
pub fn narrow(b: &mut Builder, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
    let mut facts = [b.known_bits(args[0]); 3];
    facts.iter_mut().zip(args).for_each(|(facts, &arg)| *facts = b.known_bits(arg));
    let [x, y, _] = facts;
    let result = KnownBits::of_result(op, ty, facts);
    let is_short_shift = y.is_natural() && y.high < 32;
    let narrow = match op {
        Op::Add | Op::Sub | Op::Mul | Op::And | Op::Or | Op::Xor | Op::Select => {
            narrow_type(result, Type::S64)?
        }
        Op::Shl if is_short_shift => narrow_type(result, Type::S64)?,
        Op::Shr if is_short_shift => narrow_type(x, Type::U64)?,
        Op::Asr if is_short_shift && x.fits(Type::S32) => Type::S32,
        Op::Min | Op::Max | Op::Compare(_) => narrow_type(x.either(y), ty)?,
        // The lowest dword over −1 is no dword.
        Op::Div | Op::Rem if x.low > i32::MIN.into() => narrow_type(x.either(y), ty)?,
        _ => return None,
    };
    b.suggest(Rewrite::Narrowed);
    let low = |&arg: &Value| match b.width(arg) {
        Width::Qword => b.extract(arg, 0, Width::Dword),
        _ => arg,
    };
    let args: Values = args.iter().map(low).collect();
    let value = b.op(op, narrow, &args);
    Some(match op {
        Op::Compare(_) => value,
        _ => b.convert(value, narrow, Width::Qword.integer(narrow.is_signed())),
    })
}
