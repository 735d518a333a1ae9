//! A scalar, per-lane SSA form on a plain control-flow graph.
//!
//! A value is untyped bits of some [`Width`]; an instruction's [`Type`] says how to read them.
//! Blocks take parameters in place of phis. Constants and the kernel's inputs are values that
//! stand in no block.

mod cfg;
mod dominators;
pub mod evaluate;
mod frontier;
mod function;
mod loops;
mod op;
mod origin;
mod print;
mod signature;
mod types;
mod variables;
mod verify;

pub use cfg::Cfg;
pub use evaluate::evaluate;
pub use function::{
    Block, BlockId, Def, Edge, Function, Inst, InstId, Terminator, Value, ValueData, Values,
};
pub use loops::{Loop, LoopId, Loops};
pub use op::{
    Access, AtomicOp, Combine, Comparison, Fence, Fold, ImageField, Input, MathFn, Op, Rounding,
    Scope,
};
pub use origin::{Origin, Rewrite};
pub use print::Line;
pub use signature::{Argument, ArgumentKind, Constant, Signature};
pub use types::{Type, Width};
pub use variables::{Variable, Variables};
pub use verify::verify;
