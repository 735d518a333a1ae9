//! A kernel's tree to one scalar function.
//!
//! An LLVM value is a list of IR values, its leaves: one for each lane or field, one for each 64
//! bits of a wide integer, and a surface, an offset and a tag for a pointer.
//!
//! The translation is optimistic. It takes each `alloca` to fit in registers, and each pointer to
//! keep the leaves that it first has. What proves otherwise is noted as a doubt,
//! and the kernel is translated again if code was already made on the wrong assumption.

mod access;
mod atomic;
mod control;
mod globals;
mod integer;
mod merge;
mod operation;
mod pointer;
mod signature;
mod slots;
mod transfer;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::{atomic::BUFFER_FENCE, integer::container, pointer::Pointer};
use self::{control::Frame, merge::Merge, slots::Slot};
use super::{
    builder::Builder,
    library::Library,
    syntax::{self, Module, Types},
};
use crate::{
    frontend::remarks,
    hardware::abi::surface,
    ir::{BlockId, Cfg, Function, Signature, Variables},
    support::{
        diagnostic::{Diagnostic, Result, Span},
        limits::Limit,
    },
};

/// After this many rounds the translation assumes nothing, which cannot fail.
const HOPEFUL_ROUNDS: u32 = 6;

/// What an instruction of a finished kernel costs, which bounds the memory of a whole file.
const STEPS_TO_KEEP: usize = 4;
/// The bytes of a name or of constant data that cost one step.
const STEP_BYTES: usize = 16;

/// What all the kernels of a file share.
#[derive(Default)]
pub struct Shared {
    pub library: Library,
    /// Scalars translated so far, those of discarded rounds too.
    work: u64,
    join_steps: u64,
}

/// Names something that is assumed, in the same way in every round.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Assumption {
    /// Which inlined call, in the order of translation.
    frame: u32,
    local: usize,
    about: Subject,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    StaysInRegisters,
    /// Of a structure argument.
    IsOnlyRead,
    /// Of one leaf of the pointer at this byte.
    IsConstant(u32, u8),
}

#[derive(Default)]
struct Doubts {
    known: FxHashSet<Assumption>,
    of_everything: bool,
    /// Whether code was made on an assumption that has since failed.
    spoil_round: bool,
}

impl Doubts {
    fn allow(&self, assumption: Assumption) -> bool {
        !self.of_everything && !self.known.contains(&assumption)
    }

    fn add(&mut self, assumption: Assumption, was_relied_on: bool) {
        self.known.insert(assumption);
        self.spoil_round |= was_relied_on;
    }
}

pub struct Translator<'a> {
    pub builder: Builder,
    pub types: &'a Types,
    pub shared: &'a mut Shared,
    pub warnings: Vec<Diagnostic>,
    module: &'a Module<'a>,
    doubts: &'a mut Doubts,
    /// The calls that are being inlined, the kernel first.
    frames: Vec<Frame<'a>>,
    frame_count: u32,
    variables: Variables,
    /// The scalars of phis and of slots.
    variable_count: usize,
    slots: Vec<Slot>,
    merges: Vec<Merge>,
    globals: FxHashMap<usize, Pointer>,
    /// The variables that have room among the constants but no data yet, each with its entry.
    unfilled: Vec<(usize, usize)>,
    is_filling: bool,
    /// The surface after the last argument's, which stands for all that the kernel lacks.
    no_surface: u8,
    stack_top: u32,
    stack_align: u32,
    /// A block that defines a value, another that uses it, and that use.
    distant_uses: Vec<(BlockId, BlockId, Span)>,
}

pub fn kernel(
    module: &Module<'_>,
    kernel: &syntax::Function<'_>,
    shared: &mut Shared,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Function> {
    let mut doubts = Doubts::default();
    let mut round = 0;
    loop {
        round += 1;
        (doubts.of_everything, doubts.spoil_round) = (round > HOPEFUL_ROUNDS, false);
        let signature = Signature { name: kernel.name.clone(), ..Signature::default() };
        let function = Function::new(signature);
        let mut translator = Translator {
            builder: Builder { function, block: Function::ENTRY, span: kernel.span, operations: 0 },
            types: &module.types,
            shared,
            warnings: Vec::new(),
            module,
            doubts: &mut doubts,
            frames: Vec::new(),
            frame_count: 0,
            variables: Variables::default(),
            variable_count: 0,
            slots: Vec::new(),
            merges: Vec::new(),
            globals: FxHashMap::default(),
            unfilled: Vec::new(),
            is_filling: false,
            no_surface: surface::FIRST_ARGUMENT,
            stack_top: 0,
            stack_align: 4,
            distant_uses: Vec::new(),
        };
        translator.enter_kernel(kernel)?;
        translator.run()?;
        if !translator.doubts.spoil_round {
            return translator.finish(warnings);
        }
    }
}

impl Translator<'_> {
    /// Counts work that may make no instruction, so that no file takes long.
    pub fn spend(&mut self, scalars: usize) -> Result<()> {
        let operations = std::mem::take(&mut self.builder.operations);
        self.shared.work += (scalars + operations + self.types.walked.take()) as u64;
        Limit::Instructions.check(self.size() as u64, self.builder.span)?;
        Limit::Translation.check(self.shared.work, self.builder.span)
    }

    /// The instructions so far. A block's exit, a phi and a variable each count as one.
    fn size(&self) -> usize {
        let function = &self.builder.function;
        function.insts.len() + function.blocks.len() + self.slots.len() + self.variable_count
    }

    fn finish(mut self, warnings: &mut Vec<Diagnostic>) -> Result<Function> {
        self.spend(self.size() * STEPS_TO_KEEP)?;
        let mut function = self.builder.function;
        let cfg = Cfg::new(&function);
        for (definition, user, span) in self.distant_uses {
            if cfg.is_reachable(user) && !cfg.dominates(definition, user) {
                let message = "a path reaches this use without passing the value's definition";
                return Err(Diagnostic::error(span, message));
            }
        }
        self.variables.finish_limited(
            &mut function,
            &mut self.shared.join_steps,
            self.builder.span,
        )?;
        let stack_bytes = &mut function.signature.stack_bytes;
        *stack_bytes = stack_bytes.next_multiple_of(self.stack_align);
        self.warnings.truncate(remarks::MOST.saturating_sub(warnings.len()));
        warnings.append(&mut self.warnings);
        Ok(function)
    }
}
