//! How large an input, a kernel and a run may be.

use crate::support::{
    diagnostic::{Diagnostic, Result, Span},
    table::table,
};

table! {
    /// A row is the most that is allowed, and what it counts.
    pub enum Limit: (u64, &'static str) {
        Input => (128 << 20, "bytes of input"),
        /// A link is compressed, so a short one could otherwise take a great deal of memory.
        Link => (16 << 20, "bytes in a link"),
        Instructions => (250_000, "instructions in a kernel"),
        Lowering => (1_000_000, "instructions that lowering adds to a kernel"),
        Selection => (1_000_000, "machine instructions selected for a kernel"),
        Kernels => (4096, "kernels in a file"),
        Nesting => (1024, "levels of nesting"),
        Inlining => (64, "levels of inlined calls"),
        TypeNesting => (32, "levels of nesting in a type or a constant"),
        Scalars => (1024, "scalars in one value"),
        Translation => (10_000_000, "steps in the translation of LLVM IR or SPIR-V"),
        Joins => (4_000_000, "steps in joining variables where paths meet"),
        Register => (1_000_000, "as the number of a register"),
        Carried => (250_000, "values carried from block to block, each counted at every edge"),
        Relays => (20_000, "exits from loops, each counted at every loop that it leaves"),
        Liveness => (50_000_000, "registers × the blocks that they are live in"),
        Arguments => (250, "arguments of a kernel"),
        ArgumentBytes => (2048, "bytes of kernel arguments"),
        /// The payload stays in its registers, so it must leave room for the rest.
        Payload => (96 * 32, "bytes of padded arguments and ids that a kernel reads"),
        /// A descriptor has four bits for the sampler's index.
        Samplers => (16, "samplers in a kernel"),
        LocalMemory => (64 << 10, "bytes of local memory"),
        Stack => (64 << 10, "bytes of stack for each item"),
        Constants => (4 << 20, "bytes of constant data"),
        Buffers => (64 << 20, "bytes of buffers in a launch"),
        PrivateMemory => (4 << 30, "bytes of stack, scratch and local memory in a whole run"),
        GroupItems => (1024, "items in a work-group"),
        Steps => (1_000_000_000, "instructions in a run"),
        InterpretedValues => (1 << 24, "values × items of a group in the interpreter"),
    }
}

/// The steps that a slow instruction counts for in the interpreter, so that any endless loop stops about as soon.
pub const SLOW_WEIGHT: u64 = 12;

impl Limit {
    pub const fn most(self) -> u64 {
        self.row().0
    }

    pub const fn unit(self) -> &'static str {
        self.row().1
    }

    /// The refusal, which names the limit.
    #[cold]
    pub fn exceeded(self, span: Span) -> Diagnostic {
        Diagnostic::error(
            span,
            format!("this is past the limit of {} {}", self.most(), self.unit()),
        )
    }

    pub fn check(self, count: u64, span: Span) -> Result<()> {
        if count > self.most() { Err(self.exceeded(span)) } else { Ok(()) }
    }
}
