//! Walks a module's kernel, and makes one scalar function of it.

mod control;
mod frames;
mod globals;
mod lanes;
mod operation;
mod signature;

use index_vec::IndexVec;

use self::frames::CallStack;
use super::{
    builder::Builder,
    builtins,
    float::Contraction,
    memory::{Memory, Pointer, Speculation},
    module::{GlobalId, Module},
};
use crate::{
    ir::{Function, Space},
    support::diagnostic::Result,
};

/// The bytes of a name or of constant data that count as one step.
const BYTES_PER_STEP: usize = 16;

/// One round of translation.
struct Translator<'a> {
    module: &'a Module,
    b: Builder<'a>,
    memory: Memory,
    calls: CallStack<'a>,
    contraction: Contraction,
    globals: IndexVec<GlobalId, Pointer>,
}

/// `steps` counts the work, which is bounded.
pub fn translate(module: &Module, steps: &mut u64) -> Result<Function> {
    let kernel = &module.functions[Module::KERNEL];
    let signature = signature::signature(module)?;
    let mut speculation = Speculation::default();
    loop {
        let mut translator = Translator {
            module,
            b: Builder::new(Function::new(signature.clone()), &module.types, kernel.span, *steps),
            memory: Memory::new(module, speculation),
            calls: CallStack::default(),
            contraction: Contraction::default(),
            globals: IndexVec::new(),
        };
        let outcome = translator.round();
        *steps = translator.b.steps;
        outcome?;
        if !translator.memory.provenance.speculation.has_failed {
            return translator.finish();
        }
        speculation = translator.memory.provenance.speculation.next_round();
    }
}

impl Translator<'_> {
    fn round(&mut self) -> Result<()> {
        self.place_globals()?;
        self.enter_kernel()?;
        self.run()
    }

    fn finish(mut self) -> Result<Function> {
        self.calls.check_dominance(&self.b.function)?;
        self.memory.slots.finish(&mut self.b)?;
        let mut function = self.b.function;
        builtins::drop_unused_promotions(&mut function);
        // The stacks of the items lie end to end, and each must be aligned.
        let signature = &mut function.signature;
        let on_stack = signature.objects.iter().filter(|object| object.space == Space::Private);
        let align = on_stack.map(|object| object.align).max().unwrap_or(1);
        signature.stack_bytes = signature.stack_bytes.next_multiple_of(align);
        Ok(function)
    }
}
