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
pub(crate) mod shape;
pub(crate) mod shorthand;
mod sink;
mod unit;
mod unroll;
mod variation;

pub(crate) use self::{builder::Builder, unit::Unit};
use crate::{diagnostic::Result, ir::Function, lower, options::Options, target::Target};

/// Says whether it may have changed anything.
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

/// Optimises `function` unless the options say not to, and lowers it to what `target` can select.
/// `observe` sees it after each pass that had something to do.
pub fn run(
    function: &mut Function,
    target: Target,
    options: &Options,
    observe: &mut dyn FnMut(&'static str, &Function),
) -> Result<()> {
    let mut unit = Unit::new(function, target, options);
    lower::refuse_unsupported(unit.function, &unit.cfg, target)?;
    for &(name, pass) in if options.optimize { PASSES } else { &[] } {
        if pass(&mut unit) {
            observe(name, unit.function);
        }
    }
    lower::run(&mut unit)?;
    observe("lower", unit.function);
    // Lowering has made invariants of its own.
    if options.optimize && !unit.loops.all.is_empty() {
        let has_moved = hoist::run(&mut unit);
        unit.clean();
        if has_moved {
            observe("hoist again", unit.function);
        }
    }
    Ok(())
}

fn simplify(unit: &mut Unit) -> bool {
    unit.simplify();
    true
}
