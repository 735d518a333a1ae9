//! Reductions and scans over a group, a sub-group, or a cluster of lanes.

use super::{Call, Outcome};
use crate::{
    frontend::opencl::{
        builder::Builder,
        library::{self, Lanes},
    },
    ir::{Combine, Comparison, Fold, Op, Scope, Type, Value, Values, Width},
    support::diagnostic::Result,
};

const PREFIXES: [(&str, Scope); 5] = [
    ("work_group_", Scope::Workgroup),
    ("sub_group_non_uniform_", Scope::Subgroup),
    ("sub_group_clustered_", Scope::Subgroup),
    ("sub_group_", Scope::Subgroup),
    ("intel_sub_group_", Scope::Subgroup),
];

const FOLDS: [(&str, Fold); 3] = [
    ("reduce_", Fold::Reduce),
    ("scan_inclusive_", Fold::Inclusive),
    ("scan_exclusive_", Fold::Exclusive),
];

fn strip<'a, T: Copy>(name: &'a str, prefixes: &[(&str, T)]) -> Option<(&'a str, T)> {
    prefixes.iter().find_map(|&(prefix, meaning)| Some((name.strip_prefix(prefix)?, meaning)))
}

/// The library's function for an operator, and the bits of its identity.
fn operator(name: &str, ty: Type) -> Option<(&'static str, u64)> {
    let (ones, sign) = (ty.width().mask(), u64::from(ty.is_signed()) << (ty.width().bits() - 1));
    let number = |float, integer| if ty.is_float() { ty.real_bits(float) } else { integer };
    Some(match name {
        "add" => ("add", 0),
        "mul" => ("multiply", number(1.0, 1)),
        "min" => ("min", number(f64::INFINITY, ones ^ sign)),
        "max" => ("max", number(f64::NEG_INFINITY, sign)),
        "and" => ("and", ones),
        "logical_and" => ("and", 1),
        "or" | "logical_or" => ("or", 0),
        "xor" | "logical_xor" => ("xor", 0),
        _ => return None,
    })
}

impl Call<'_, '_> {
    pub(super) fn collective(&mut self) -> Outcome {
        let parts = strip(self.name, &PREFIXES).and_then(|(rest, scope)| {
            strip(rest, &FOLDS).map(|(operator, fold)| (scope, fold, operator))
        });
        let Some((scope, fold, name)) = parts else { return Ok(None) };
        let Lanes { ty, values } = self.number(0)?;
        let cluster = self.name.contains("clustered").then(|| self.dword(1)).transpose()?;
        let native = [("add", Combine::Add), ("min", Combine::Min), ("max", Combine::Max)];
        if let (Some(("", combine)), None) = (strip(name, &native), cluster) {
            let op = Op::Collective { scope, fold, combine };
            return Ok(Some(values.iter().map(|&value| self.b.op(op, ty, &[value])).collect()));
        }
        let Some(operator) = operator(name, ty).filter(|_| scope == Scope::Subgroup) else {
            return Ok(None);
        };
        let mut results = Values::new();
        for mut value in values {
            if name.starts_with("logical_") {
                let is_true = self.b.with_constant(Op::Compare(Comparison::Ne), value, 0);
                value = self.b.resize(is_true, ty.width());
            }
            results.push(fold_lane_by_lane(self.b, operator, (fold, cluster), ty, value)?);
        }
        Ok(Some(results))
    }
}

/// All lanes visit each active lane together, and each takes in those that count for it.
fn fold_lane_by_lane(
    b: &mut Builder,
    (function, identity): (&str, u64),
    (fold, cluster): (Fold, Option<Value>),
    ty: Type,
    value: Value,
) -> Result<Value> {
    let always = b.constant(1, Width::Bool);
    let active = library::scalar(b, "lanes_where", Type::Bool, &[always])?;
    let own = library::scalar(b, "get_sub_group_local_id", Type::U32, &[])?;
    let identity = b.constant(identity, ty.width());
    let state = b.pass_to_new_block(&[active, identity]);
    let (header, unvisited, total) = (b.block, state[0], state[1]);
    let goes_on = b.with_constant(Op::Compare(Comparison::Ne), unvisited, 0);
    let exit = b.branch(goes_on);

    let lane = b.op(Op::FirstBitLow, Type::U32, &[unvisited]);
    let other = b.op(Op::Shuffle, ty, &[value, lane]);
    let counts = match (fold, cluster) {
        (_, Some(size)) => {
            let difference = b.binary(Op::Xor, lane, own);
            b.binary(Op::Compare(Comparison::Lt), difference, size)
        }
        (Fold::Reduce, None) => always,
        (Fold::Inclusive, None) => b.binary(Op::Compare(Comparison::Le), lane, own),
        (Fold::Exclusive, None) => b.binary(Op::Compare(Comparison::Lt), lane, own),
    };
    let combined = library::scalar(b, function, ty, &[total, other])?;
    let next = b.select(counts, combined, total);
    let below = b.with_constant(Op::Sub, unvisited, 1);
    let rest = b.binary(Op::And, unvisited, below);
    b.jump(header, &[rest, next]);
    b.block = exit;
    Ok(total)
}
