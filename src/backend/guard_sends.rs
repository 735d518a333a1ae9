//! Keeps a thread from sending messages while it only follows the other thread of its fused pair.
//!
//! Such a thread runs a block with no lane on. That stops its masked instructions, and its scalars
//! reach nothing outside the block, but an unmasked message would still be sent.
//!
//! ```text
//!                          (W) cmp (ne)f0.0 r0 r0
//!                              cmp (eq)f0.0 r0 r0
//! (W) send (1) …     =>    (W&f0.0.any16h) send (1) …
//! ```

use super::{
    mir::{Builder, Rewriter, Virtual, lanes_on},
    select::R0,
};
use crate::hardware::target::Target;

pub fn guard_sends(code: &mut Virtual, target: Target) {
    let mut known = None;
    Rewriter::run(code, target, |b, index, instr| {
        known = known.filter(|_| index > 0);
        let inst = &instr.inst;
        // Selection has seen to those that have a predicate of their own.
        let needs_guard = b.block().divergent
            && inst.send().is_some()
            && inst.exec.no_mask
            && inst.pred.is_none();
        let guard = needs_guard.then(|| *known.get_or_insert_with(|| lanes_on(b, R0)));
        b.keep(*instr).when(guard);
    });
}
