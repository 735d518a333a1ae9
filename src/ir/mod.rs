//! A scalar, per-lane SSA form on a plain control-flow graph.
//!
//! A value is untyped bits of some [`Width`]; an instruction's [`Type`] says how to read them.
//! Blocks take parameters in place of phis. Constants and the kernel's inputs are values that
//! stand in no block.

mod cfg;
mod function;
mod op;
mod origin;
mod signature;
mod types;

pub use cfg::Cfg;
pub use function::{
    Block, BlockId, Def, Edge, Function, Inst, InstId, Terminator, Value, ValueData, Values,
};
pub use op::{
    Access, AtomicOp, Combine, Comparison, Fence, Fold, ImageField, Input, MathFn, Op, Rounding,
    Scope,
};
pub use origin::{Origin, Rewrite};
pub use signature::{Argument, ArgumentKind, Constant, Signature, surface};
pub use types::{Type, Width};
