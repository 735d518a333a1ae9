//! Blocks, phis and calls. Calls are inlined on a stack of frames, with no recursion.

use super::{Pointer, STEP_BYTES, Translator, merge::Join};
use crate::{
    frontend::{
        llvm::syntax::{
            BlockIndex, Exit, Function, Instruction, LocalIndex, Opcode, Operand, Symbol, TypeId,
            Types,
        },
        remarks,
    },
    ir::{BlockId, Comparison, Edge, Op, Terminator, Values},
    support::{
        diagnostic::{Diagnostic, Result, Span},
        limits::Limit,
    },
};

#[derive(Clone)]
struct Local {
    ty: TypeId,
    leaves: Values,
    block: BlockId,
}

/// One call of a function.
pub struct Frame<'a> {
    function: &'a Function<'a>,
    pub number: u32,
    locals: Vec<Option<Local>>,
    /// For each block that an edge has led to so far.
    joins: Vec<Option<Join>>,
    /// The current block's place in the function's order, and the next instruction's in that.
    position: usize,
    next: usize,
    /// Where the `ret`s lead.
    exit: Option<Join>,
    stack_top: u32,
}

impl<'a> Translator<'a> {
    pub(super) fn frame(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("the kernel's frame lasts as long as the translation")
    }

    pub(super) fn push_frame(&mut self, function: &'a Function<'a>) -> Result<()> {
        if self.frames.iter().any(|frame| std::ptr::eq(frame.function, function)) {
            let name = &function.name;
            let message = format!("recursion is not supported: {name:?} leads to a call of itself");
            return Err(self.builder.error(message));
        }
        Limit::Inlining.check(self.frames.len() as u64, self.builder.span)?;
        self.spend(function.local_count + function.blocks.len())?;
        self.frame_count += 1;
        self.frames.push(Frame {
            function,
            number: self.frame_count,
            locals: vec![None; function.local_count],
            joins: vec![None; function.blocks.len()],
            position: 0,
            next: 0,
            exit: None,
            stack_top: self.stack_top,
        });
        Ok(())
    }

    pub(super) fn define(&mut self, local: LocalIndex, ty: TypeId, leaves: Values) {
        let block = self.builder.block;
        self.frame().locals[local] = Some(Local { ty, leaves, block });
    }

    pub(super) fn local(&mut self, local: LocalIndex, operand: &Operand<'_>) -> Result<Values> {
        let error = |message| Diagnostic::error(operand.span, message);
        let found = self.frame().locals.get(local).cloned().flatten();
        let Local { ty, leaves, block } =
            found.ok_or_else(|| error("nothing defines this value before it is used"))?;
        if ty != operand.ty {
            return Err(error("this value is defined with another type"));
        }
        if block != self.builder.block && block != crate::ir::Function::ENTRY {
            self.distant_uses.push((block, self.builder.block, operand.span));
        }
        Ok(leaves)
    }

    /// Translates until the kernel's frame ends.
    pub(super) fn run(&mut self) -> Result<()> {
        while let Some(frame) = self.frames.last_mut() {
            let function = frame.function;
            let index = function.order[frame.position];
            let block = &function.blocks[index];
            if let Some(instruction) = block.instructions.get(frame.next) {
                frame.next += 1;
                self.builder.span = instruction.span;
                self.instruction(instruction)?;
                continue;
            }
            (frame.position, frame.next) = (frame.position + 1, 0);
            let following = function.order.get(frame.position).copied();
            self.builder.span = block.span;
            match (&block.exit, following) {
                // The only `ret` needs no jump, and so its constants stay constants.
                (Exit::Return(value), None) if frame.exit.is_none() => {
                    let leaves = self.optional_value(value)?;
                    self.pop_frame(leaves);
                }
                (exit, Some(following)) => {
                    self.exit(exit, index)?;
                    self.enter_block(following);
                }
                (exit, None) => {
                    self.exit(exit, index)?;
                    let exit = self.function_exit();
                    let leaves = self.enter_join(&exit);
                    self.pop_frame(leaves);
                }
            }
        }
        Ok(())
    }

    fn instruction(&mut self, instruction: &'a Instruction<'a>) -> Result<()> {
        let Instruction { result, operation, .. } = instruction;
        self.spend(1)?;
        let leaves = match operation.opcode {
            Opcode::Call { callee, align } => {
                self.spend(callee.len() / STEP_BYTES)?;
                if let Some(&Symbol::Function(callee)) = self.module.symbols.get(callee) {
                    return self.call(&self.module.functions[callee], instruction);
                }
                self.builtin(callee, operation, align)?
            }
            Opcode::Alloca { ty, align } => self.allocate(*result, ty, align)?.leaves(),
            _ => self.operation(operation)?,
        };
        self.define(*result, operation.ty, leaves);
        Ok(())
    }

    fn call(&mut self, callee: &'a Function<'a>, call: &Instruction<'_>) -> Result<()> {
        let operands = &call.operation.operands;
        let declared = callee.parameters.iter().map(|parameter| parameter.ty);
        if !declared.eq(operands.iter().map(|operand| operand.ty))
            || callee.result.unwrap_or(Types::VOID) != call.operation.ty
        {
            let message = format!("this call does not match the types of {:?}", callee.name);
            return Err(self.builder.error(message));
        }
        let arguments = self.values(operands)?;
        self.push_frame(callee)?;
        for (parameter, mut leaves) in callee.parameters.iter().zip(arguments) {
            if let Some(ty) = parameter.by_value {
                leaves = self.private_copy(parameter, ty, Pointer::of(&leaves))?.leaves();
            }
            self.define(parameter.local, parameter.ty, leaves);
        }
        Ok(())
    }

    fn pop_frame(&mut self, leaves: Values) {
        self.stack_top = self.frame().stack_top;
        self.frames.pop();
        if let Some(&Frame { function, position, next, .. }) = self.frames.last() {
            let call = &function.blocks[function.order[position]].instructions[next - 1];
            self.define(call.result, call.operation.ty, leaves);
        }
    }

    fn optional_value(&mut self, operand: &Option<Operand<'_>>) -> Result<Values> {
        operand.as_ref().map_or(Ok(Values::new()), |operand| self.value(operand))
    }

    fn function_exit(&mut self) -> Join {
        let &mut Frame { function, ref mut exit, .. } = self.frame();
        let join = exit.take().unwrap_or_else(|| {
            let result = function.result.map(|ty| (function.local_count, ty));
            self.new_join(result.as_slice())
        });
        self.frame().exit.insert(join).clone()
    }

    fn block_join(&mut self, block: BlockIndex) -> Join {
        let &mut Frame { function, ref mut joins, .. } = self.frame();
        let join =
            joins[block].take().unwrap_or_else(|| self.new_join(&function.blocks[block].phis));
        self.frame().joins[block].insert(join).clone()
    }

    fn enter_block(&mut self, block: BlockIndex) {
        let join = self.block_join(block);
        let mut leaves = self.enter_join(&join).into_iter();
        for &(local, ty) in &self.frame().function.blocks[block].phis {
            let own = leaves.by_ref().take(self.types[ty].leaves as usize).collect();
            self.define(local, ty, own);
        }
    }

    fn edge(&mut self, from: BlockIndex, to: BlockIndex) -> Result<Edge> {
        let function = self.frame().function;
        let incoming = function.incoming.get(&(from, to)).map_or(&[][..], Vec::as_slice);
        if incoming.len() != function.blocks[to].phis.len() {
            return Err(self
                .builder
                .error("a `phi` that this jumps to has no value for this block"));
        }
        let mut leaves = Values::new();
        for (_, operand) in incoming {
            leaves.extend(self.incoming_value(operand)?);
        }
        let join = self.block_join(to);
        Ok(self.edge_to(&join, leaves))
    }

    fn exit(&mut self, exit: &Exit<'_>, from: BlockIndex) -> Result<()> {
        let terminator = match exit {
            Exit::Unreachable => Terminator::Return,
            Exit::Return(value) => {
                let (leaves, exit) = (self.optional_value(value)?, self.function_exit());
                Terminator::Jump(self.edge_to(&exit, leaves))
            }
            Exit::Jump(to) => Terminator::Jump(self.edge(from, *to)?),
            Exit::Branch(condition, [then, otherwise]) => {
                let edges = [self.edge(from, *then)?, self.edge(from, *otherwise)?];
                Terminator::Branch(self.value(condition)?[0], edges)
            }
            Exit::Switch { value, default, cases } => self.switch(value, *default, cases, from)?,
        };
        self.builder.close(terminator);
        Ok(())
    }

    /// One test for each target, so that the lanes that go there go together.
    fn switch(
        &mut self,
        value: &Operand<'_>,
        mut default: BlockIndex,
        cases: &[(BlockIndex, Operand<'_>)],
        from: BlockIndex,
    ) -> Result<Terminator> {
        let leaves = self.value(value)?;
        let unlisted = &self.frame().function.blocks[default];
        if unlisted.instructions.is_empty() && matches!(unlisted.exit, Exit::Unreachable) {
            default = cases.last().map_or(default, |case| case.0);
        }
        for group in cases.chunk_by(|a, b| a.0 == b.0).filter(|group| group[0].0 != default) {
            let mut is_taken = self.builder.constant(0, crate::ir::Width::Bool);
            for (_, case) in group {
                let case = self.value(case)?;
                let matches = self.compare_limbs(Comparison::Eq, &leaves, &case);
                is_taken = self.builder.binary(Op::Or, is_taken, matches);
            }
            let (taken, rest) = (self.edge(from, group[0].0)?, self.builder.function.add_block());
            self.builder.close(Terminator::Branch(is_taken, [taken, Edge::to(rest)]));
            self.builder.block = rest;
        }
        Ok(Terminator::Jump(self.edge(from, default)?))
    }

    /// Gives each place one warning, however often it is inlined.
    pub fn warn(&mut self, message: &str) {
        let span: Span = self.builder.span;
        if self.warnings.len() < remarks::MOST
            && self.warnings.iter().all(|warning| warning.span != span)
        {
            self.warnings.push(Diagnostic::warning(span, message));
        }
    }
}
