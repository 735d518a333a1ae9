//! Arrays that only ever hold a copy of an argument, which can be read in their place. clang 22
//! copies each structure that a kernel takes.

use super::reach::Reach;
use crate::{
    ir::{ArgumentKind, Def, Function, Input, Op, Rewrite, analysis::alias::elements},
    middle::rewrite::Builder,
};

/// The argument that every store takes its bytes from, and the offset in the stack that it starts at.
pub fn copied(function: &Function, array: &[Reach]) -> Option<(u16, i64)> {
    let inst = |reach: &Reach| &function.insts[reach.id];
    let size = |reach: &Reach| i64::from(inst(reach).ty.width().bytes());
    let mut sources = array.iter().filter(|it| inst(it).results.is_empty()).flat_map(|reach| {
        (0..).zip(elements(inst(reach))).map(move |(element, &value)| {
            match function.values[value].def {
                Def::Input(Input::Argument { index, offset }) if reach.count == 1 => {
                    Some((index, reach.first + element * size(reach) - i64::from(offset)))
                }
                _ => None,
            }
        })
    });
    let (index, origin) = sources.next()??;
    let ArgumentKind::Value { bytes } = function.signature.arguments[usize::from(index)].kind
    else {
        return None;
    };
    let fits = |reach: &Reach| {
        let end = reach.first + reach.stride * (reach.count - 1) + reach.size;
        let is_aligned = (reach.first - origin) % size(reach) == 0
            && (reach.count == 1 || reach.stride % size(reach) == 0);
        is_aligned
            && reach.first >= origin
            && end <= origin + i64::from(bytes)
            && inst(reach).guard.is_none()
    };
    (sources.all(|it| it == Some((index, origin))) && array.iter().all(fits))
        .then_some((index, origin))
}

pub fn access(b: &mut Builder, reach: &Reach, index: u16, origin: i64) {
    b.explain(Rewrite::ArgumentCopy);
    let inst = b.function.insts[reach.id].clone();
    for (element, &result) in (0..).zip(&inst.results) {
        let offset = reach.place(b, origin - element * i64::from(inst.ty.width().bytes()));
        let value = b.op(Op::ReadArgument(index), inst.ty.width().unsigned(), &[offset]);
        b.replace(result, value);
    }
}
