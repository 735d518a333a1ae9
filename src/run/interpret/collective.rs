//! The operations across the lanes of a thread or the threads of a group.

use super::{bits::Bits, thread::Thread};
use crate::{
    ir::{Combine, Fold, Inst, Op, Type},
    run::device::{Group, lanes_of},
    support::real::Real,
};

/// Runs the instruction in the active lanes of `threads`, which are in their order.
pub fn run(inst: &Inst, threads: &mut [Thread], group: Group, floats: Real) {
    let (Some(&source), Some(&result)) = (inst.args.first(), inst.results.first()) else { return };
    let active = |(at, thread): (usize, &Thread)| {
        lanes_of(thread.paths.last().map_or(0, |path| path.mask)).map(move |lane| (at, lane))
    };
    let items: Vec<_> = threads.iter().enumerate().flat_map(active).collect();
    let sources: Vec<_> = items.iter().map(|&(at, lane)| threads[at].get(source, lane)).collect();
    let width = inst.ty.width();
    let scan = |op, identity| {
        let mut sum = None;
        let sums = sources.iter().map(|&next| {
            *sum.insert(
                sum.map_or(next, |sum| Bits::evaluate(op, inst.ty, width, &[sum, next], floats)),
            )
        });
        std::iter::once(Bits::known(identity)).chain(sums).collect::<Vec<_>>()
    };
    let (sums, fold) = match inst.op {
        Op::Vote { all, .. } => (scan(if all { Op::And } else { Op::Or }, 0), Fold::Reduce),
        Op::Collective { fold, combine, .. } => {
            let op = [Op::Add, Op::Min, Op::Max][combine as usize];
            (scan(op, identity(combine, inst.ty)), fold)
        }
        _ => {
            for &(at, lane) in &items {
                let ids = inst.args[1..].iter().map(|&id| threads[at].get(id, lane));
                let found = place(ids, inst.op, threads[at].simd, group)
                    .and_then(|place| items.binary_search(&place).ok());
                threads[at].set(result, lane, found.map_or(Bits::unknown(width), |it| sources[it]));
            }
            return;
        }
    };
    for (index, &(at, lane)) in items.iter().enumerate() {
        let count = match fold {
            Fold::Reduce => items.len(),
            Fold::Inclusive => index + 1,
            Fold::Exclusive => index,
        };
        threads[at].set(result, lane, sums[count]);
    }
}

/// The thread and the lane that a shuffle or a broadcast names.
fn place(
    ids: impl Iterator<Item = Bits>,
    op: Op,
    simd: usize,
    group: Group,
) -> Option<(usize, usize)> {
    let sizes = if op == Op::Shuffle { [simd as u32, 1, 1] } else { group.size };
    let (mut item, mut stride) = (0, 1);
    for (id, size) in ids.zip(sizes) {
        if id.undefined != 0 || id.value >= size.into() {
            return None;
        }
        item += id.value as usize * stride;
        stride *= size as usize;
    }
    Some((item / simd, item % simd))
}

fn identity(combine: Combine, ty: Type) -> u64 {
    match combine {
        Combine::Add => 0,
        Combine::Min if ty.is_float() => ty.real_bits(f64::INFINITY),
        Combine::Max if ty.is_float() => ty.real_bits(f64::NEG_INFINITY),
        Combine::Min => ty.range().1 as u64,
        Combine::Max => ty.range().0 as u64 & ty.width().mask(),
    }
}
