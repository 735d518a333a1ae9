//! A scalar, per-lane SSA form on a plain control-flow graph.
//!
//! A value is untyped bits of some [`Width`]; an instruction's [`Type`] says how to read them.
//! Blocks take parameters in place of phis. Constants and the kernel's inputs are values that
//! stand in no block.

pub mod analysis;
pub mod evaluate;
mod function;
mod input;
mod names;
mod op;
mod origin;
mod signature;
mod space;
mod structure;
pub mod text;
mod types;
mod variables;
mod verify;

pub use analysis::{
    cfg::{Cfg, edges_into},
    loops::{Loop, LoopId, Loops},
};
pub use evaluate::evaluate;
pub use function::{
    Block, BlockId, Def, Edge, Function, Inst, InstId, Terminator, Value, ValueData, Values,
};
pub use input::{ImageField, Input};
pub use names::Names;
pub use op::{
    Access, Array, AtomicOp, BLOCK_DWORDS, Combine, Comparison, Divergence, Fence, Fold,
    MAX_ELEMENTS, MESSAGE_DWORDS, MathFn, Op, Operand, Operands, Results, Rounding, Scope, Types,
};
pub use origin::{Origin, Rewrite};
pub use signature::{Argument, ArgumentKind, Constant, MAX_TABLE_BYTES, Object, Signature};
pub use space::Space;
pub use structure::{Exit, LoopRegion, Structure};
pub use text::Line;
pub use types::{Type, Width};
pub use variables::{Variable, Variables};
pub use verify::verify;
