//! The passes from IR to IR.

pub(crate) mod access;
mod branches;
mod builder;
pub(crate) mod bytes;
mod dead_code;
mod duplicate;
mod edges;
pub(crate) mod facts;
mod flatten;
mod forward;
mod hoist;
mod induction;
mod lockstep;
mod merge;
mod messages;
mod narrow;
pub(crate) mod params;
mod promote;
mod reassociate;
mod rebase;
mod relocate;
mod rotate;
mod rules;
pub(crate) mod shorthand;
mod sink;
mod unit;
mod unroll;
mod variation;

pub(crate) use self::{builder::Builder, unit::Unit};
use crate::ir::Function;

/// Says whether it did anything that is worth showing.
type Pass = fn(&mut Unit) -> bool;

const PASSES: &[(&str, Pass)] = &[
    ("rebase", rebase::run),
    ("simplify", simplify),
    ("messages", messages::run),
    ("rotate", rotate::run),
    ("unroll", unroll::run),
    ("narrow", narrow::run),
    ("promote", promote::run),
    ("relocate", relocate::run),
    ("sink", sink::run),
    ("flatten", flatten::run),
    ("reassociate", reassociate::run),
    ("forward", forward::run),
    ("merge", merge::run),
    ("hoist", hoist::run),
    ("induction", induction::run),
];

/// Sees the function after each pass that had something to do.
pub type Observer<'a> = &'a mut dyn FnMut(&'static str, &Function);

pub(crate) fn before_lowering(unit: &mut Unit, observe: Observer) {
    for &(name, pass) in PASSES {
        if pass(unit) {
            observe(name, unit.function);
        }
    }
}

/// Lowering has made invariants of its own.
pub(crate) fn after_lowering(unit: &mut Unit, observe: Observer) {
    if !unit.loops.all.is_empty() {
        let has_moved = hoist::run(unit);
        unit.clean();
        if has_moved {
            observe("hoist again", unit.function);
        }
    }
}

fn simplify(unit: &mut Unit) -> bool {
    unit.simplify();
    true
}
