//! The structurizer: turns any control-flow graph into nested `if`s and loops with `break`s.
//!
//! Gen7 has no `goto`, so this is done on all targets. No block is ever duplicated: where the nesting
//! cannot say which lanes run a block, a boolean guard does. The result is again a plain SSA
//! function, which the interpreter can run. The nesting follows the dominator tree, as in Ramsey's
//! "Beyond Relooper", but guards stand where that has branches out of several levels.
//!
//! Take `if (p || q) x(); else y(); z();`, in which two edges lead to `x`:
//!
//! ```text
//! a: branch p, x, b          a;  to_x = p
//! b: branch q, x, y          if !p {
//! x: jump z            =>        b;  to_x = q
//! y: jump z                      if !q { y }
//! z: return                  }
//!                            if to_x { x }
//!                            z
//! ```
//!
//! 1. `normalize` gives each loop one header and one latch. It has nothing to do here.
//! 2. `plan` puts `b` and `y`, which have one way in, inside the arms that lead to them. `x` and `z`
//!    have two, so they follow the `if` of their dominator `a`. When `x` is reached, the lanes that
//!    ran `y` are waiting for `z`, so `x` needs a guard. When `z` is reached, no other lane waits.
//! 3. `nest` builds the new blocks. Guards and block parameters pass through variables, and SSA
//!    construction turns those into parameters of the new joins.
//! 4. `lcssa` routes each value that leaves a loop through a parameter of the loop's exit.

mod irreducible;
mod lcssa;
mod multiway;
mod nest;
mod normalize;
mod plan;

use index_vec::index_vec;

use super::rewrite::Unit;
use crate::{
    ir::{Exit, Function, Structure, Terminator},
    support::diagnostic::Result,
};

pub fn run(unit: &mut Unit) -> Result<()> {
    unit.structure = structure(unit.function)?;
    Ok(())
}

/// Afterwards a value that a loop defines is used outside it only through its exit's parameters.
pub fn structure(function: &mut Function) -> Result<Structure> {
    if function.blocks[Function::ENTRY].terminator == Terminator::Return {
        function.blocks.truncate(1);
        return Ok(Structure {
            exits: index_vec![Exit::Return],
            loops: Vec::new(),
            loop_of: index_vec![None],
        });
    }
    let (cfg, loops) = normalize::normalize(function)?;
    let plan = plan::Plan::new(function, &cfg, &loops);
    multiway::pass_values_to_exits(function, &cfg, &loops, &plan);
    let structure = nest::nest(function, &cfg, &loops, &plan)?;
    lcssa::run(function, &structure)?;
    function.check_edges()?;
    Ok(structure)
}
