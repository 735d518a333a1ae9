//! Shifts, masks and ors that only reverse the bytes of a value.

use crate::{
    ir::{Op, Rewrite, Value, Width},
    middle::rewrite::{Builder, bytes::Byte},
};

/// Enough for a qword that is put together a byte at a time.
const MAX_STEPS: usize = 16;

/// The low `width` of `x | y`, as one swap.
pub fn recognise(b: &mut Builder, (x, y): (Value, Value), width: Width) -> Option<Value> {
    let last = width.bytes().checked_sub(1).filter(|&last| last > 0)?;
    let source = |index| Some(origin(b, sole(b, (x, y), index)?));
    let first = source(last).filter(|first| first.index % width.bytes() == 0)?;
    let is_reversed = (0..last)
        .all(|index| source(index) == Some(Byte { index: first.index + last - index, ..first }));
    is_reversed.then(|| {
        b.suggest(Rewrite::Swapped);
        let whole = b.extract(first.value, first.index / width.bytes(), width);
        b.op(Op::SwapBytes, width.unsigned(), &[whole])
    })
}

/// The byte of whichever of the two can have a bit set there.
fn sole(b: &Builder, (x, y): (Value, Value), index: u32) -> Option<Byte> {
    match [x, y].map(|value| b.known_bits(value).bits >> (8 * index) & 0xff != 0) {
        [true, false] => Some(Byte { value: x, index }),
        [false, true] => Some(Byte { value: y, index }),
        _ => None,
    }
}

/// The earliest byte that this one is a copy of.
fn origin(b: &Builder, byte: Byte) -> Byte {
    std::iter::successors(Some(byte), |&byte| step_back(b, byte))
        .take(MAX_STEPS)
        .last()
        .unwrap_or(byte)
}

fn step_back(b: &Builder, Byte { value, index }: Byte) -> Option<Byte> {
    let whole_bytes = |op| {
        b.with_constant(value, op)
            .filter(|&(_, by)| by % 8 == 0 && by < b.width(value).bits().into())
    };
    let (value, index) = match b.function.producer(value)?.op {
        Op::Or => return sole(b, b.binary(value, Op::Or)?, index),
        Op::And => (
            b.with_constant(value, Op::And)
                .filter(|(_, mask)| mask >> (8 * index) & 0xff == 0xff)?
                .0,
            index,
        ),
        Op::Shl => whole_bytes(Op::Shl)
            .and_then(|(inner, by)| Some((inner, index.checked_sub(by as u32 / 8)?)))?,
        Op::Shr => whole_bytes(Op::Shr).map(|(inner, by)| (inner, index + by as u32 / 8))?,
        Op::Extract(_) => b.extraction(value).map(|(whole, start)| (whole, index + start / 8))?,
        _ => (b.extension(value)?.0, index),
    };
    (b.width(value) != Width::Bool && index < b.width(value).bytes())
        .then_some(Byte { value, index })
}
