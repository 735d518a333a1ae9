//! Blocks, phis and calls. Calls are inlined on a stack of frames, with no recursion.

use smallvec::SmallVec;

use super::{
    Translator,
    frames::{Frame, Join},
};
use crate::{
    frontend::opencl::{
        integer,
        memory::{Allocation, Pointer},
        module::{
            BlockIndex, Exit, Function, Instruction, LocalIndex, Name, Opcode, Operand, Operation,
            Parameter,
        },
        types::{POINTER_LEAVES, TypeId, Types, container},
    },
    ir::{Comparison, Edge, Op, Terminator, Values, Width},
    support::diagnostic::Result,
};

impl<'a> Translator<'a> {
    /// Translates until the kernel's frame ends.
    pub(super) fn run(&mut self) -> Result<()> {
        while let Some(frame) = self.calls.frames.last_mut() {
            let function = frame.function;
            let index = function.order[frame.position];
            let block = &function.blocks[index];
            if let Some(instruction) = block.instructions.get(frame.next) {
                frame.next += 1;
                self.b.span = instruction.span;
                self.instruction(instruction)?;
                continue;
            }
            (frame.position, frame.next) = (frame.position + 1, 0);
            let following = function.order.get(frame.position).copied();
            self.b.span = block.span;
            match (&block.exit, following) {
                // The only return needs no jump, and so its constants stay constants.
                (Exit::Return(value), None) if frame.exit.is_none() => {
                    let leaves = self.optional_value(value)?;
                    self.end_call(leaves);
                }
                (exit, Some(following)) => {
                    self.exit(exit, index)?;
                    self.enter_block(following)?;
                }
                (exit, None) => {
                    self.exit(exit, index)?;
                    let exit = self.function_exit()?;
                    let leaves = self.enter_join(&exit);
                    self.end_call(leaves);
                }
            }
        }
        Ok(())
    }

    fn instruction(
        &mut self,
        Instruction { result, operation, .. }: &'a Instruction,
    ) -> Result<()> {
        self.b.spend(1)?;
        let leaves = match operation.opcode {
            Opcode::Call(callee) => {
                return self.begin_call(&self.module.functions[callee], operation);
            }
            Opcode::Alloca { ty, align } => {
                let frame = self.calls.top();
                let name = match &frame.function.locals[*result] {
                    Name::Word(word) => word.trim_end_matches(".addr"),
                    Name::Number(number) => &format!("private{number}"),
                    Name::None => "private",
                };
                let variable = Allocation { site: frame.site(*result), name, ty, align };
                self.memory.allocate(&mut self.b, variable)?.leaves()
            }
            _ => self.operation(operation)?,
        };
        self.calls.define(&mut self.b, *result, operation.ty, leaves);
        Ok(())
    }

    /// The private variable that stands for a parameter, if it is passed by value.
    pub(super) fn copy_of(&mut self, parameter: &'a Parameter) -> Option<Allocation<'a>> {
        let (ty, site) = (parameter.by_value?, self.calls.top().site(parameter.local));
        let align = parameter.align.unwrap_or(self.b.types[ty].align);
        let name = if parameter.name.is_empty() { "argument" } else { &parameter.name };
        Some(Allocation { site, name, ty, align })
    }

    fn begin_call(&mut self, callee: &'a Function, call: &Operation) -> Result<()> {
        let declared = callee.parameters.iter().map(|parameter| parameter.ty);
        if !declared.eq(call.operands.iter().map(|operand| operand.ty))
            || callee.result.unwrap_or(Types::VOID) != call.ty
        {
            let message = format!("this call does not match the types of {:?}", callee.name);
            return Err(self.b.error(message));
        }
        let arguments = self.values(&call.operands)?;
        self.calls.push(&mut self.b, callee, self.memory.stack_top)?;
        for (parameter, mut leaves) in callee.parameters.iter().zip(arguments) {
            if let Some(variable) = self.copy_of(parameter) {
                let original = self.as_pointer(parameter.ty, &leaves);
                leaves = self.memory.private_copy(&mut self.b, variable, original)?.leaves();
            }
            self.calls.define(&mut self.b, parameter.local, parameter.ty, leaves);
        }
        Ok(())
    }

    fn end_call(&mut self, leaves: Values) {
        self.memory.stack_top = self.calls.top().stack_top;
        self.calls.frames.pop();
        if let Some(call) = self.calls.frames.last().map(Frame::current) {
            self.calls.define(&mut self.b, call.result, call.operation.ty, leaves);
        }
    }

    fn optional_value(&mut self, operand: &Option<Operand>) -> Result<Values> {
        operand.as_ref().map_or(Ok(Values::new()), |operand| self.value(operand))
    }

    fn new_join(&mut self, values: &[(LocalIndex, TypeId)]) -> Result<Join> {
        let (types, block) = (self.b.types, self.b.function.add_block());
        let mut pointers = SmallVec::new();
        for &(local, ty) in values {
            self.b.declared += types[ty].leaves as usize;
            self.b.spend(types[ty].steps())?;
            for (offset, scalar) in types.scalars(ty) {
                if types.space(scalar).is_some() {
                    let leaf = self.b.function.blocks[block].params.len();
                    let site = self.calls.top().site(local);
                    pointers.push((leaf, self.memory.provenance.add_merge(site, offset)));
                }
                for bits in types.leaf_bits(scalar) {
                    self.b.function.add_param(block, container(bits));
                }
            }
        }
        Ok(Join { block, pointers })
    }

    fn edge_to(&mut self, join: &Join, args: Values) -> Edge {
        for &(leaf, merge) in &join.pointers {
            self.memory.provenance.offer(&self.b, merge, Pointer::generic(&args[leaf..]));
        }
        Edge { to: join.block, args }
    }

    fn enter_join(&mut self, join: &Join) -> Values {
        let mut leaves = self.b.enter(join.block);
        for &(leaf, merge) in &join.pointers {
            let pointer = &mut leaves[leaf..leaf + POINTER_LEAVES];
            self.memory.provenance.refine(&mut self.b, merge, pointer);
        }
        leaves
    }

    fn function_exit(&mut self) -> Result<Join> {
        let &mut Frame { function, ref mut exit, .. } = self.calls.top();
        let result = function.result.map(|ty| (function.locals.len(), ty));
        let join = exit.take().map_or_else(|| self.new_join(result.as_slice()), Ok)?;
        Ok(self.calls.top().exit.insert(join).clone())
    }

    fn block_join(&mut self, block: BlockIndex) -> Result<Join> {
        let &mut Frame { function, ref mut joins, .. } = self.calls.top();
        let phis = &function.blocks[block].phis;
        let join = joins[block].take().map_or_else(|| self.new_join(phis), Ok)?;
        Ok(self.calls.top().joins[block].insert(join).clone())
    }

    fn enter_block(&mut self, block: BlockIndex) -> Result<()> {
        let join = self.block_join(block)?;
        let mut leaves = self.enter_join(&join).into_iter();
        for &(local, ty) in &self.calls.top().function.blocks[block].phis {
            let own = leaves.by_ref().take(self.b.types[ty].leaves as usize).collect();
            self.calls.define(&mut self.b, local, ty, own);
        }
        Ok(())
    }

    fn edge(&mut self, from: BlockIndex, to: BlockIndex) -> Result<Edge> {
        let function = self.calls.top().function;
        let incoming = function.incoming.get(&(from, to)).map_or(&[][..], Vec::as_slice);
        if incoming.len() != function.blocks[to].phis.len() {
            return Err(self.b.error("a `phi` that this jumps to has no value for this block"));
        }
        let mut args = Values::new();
        for (_, operand) in incoming {
            args.extend(self.value(operand)?);
        }
        let join = self.block_join(to)?;
        Ok(self.edge_to(&join, args))
    }

    fn exit(&mut self, exit: &Exit, from: BlockIndex) -> Result<()> {
        let terminator = match exit {
            Exit::Unreachable => Terminator::Return,
            Exit::Return(value) => {
                let (leaves, exit) = (self.optional_value(value)?, self.function_exit()?);
                Terminator::Jump(self.edge_to(&exit, leaves))
            }
            Exit::Jump(to) => Terminator::Jump(self.edge(from, *to)?),
            Exit::Branch(condition, [then, otherwise]) => {
                let edges = [self.edge(from, *then)?, self.edge(from, *otherwise)?];
                Terminator::Branch(self.value(condition)?[0], edges)
            }
            Exit::Switch { value, default, cases } => self.switch(value, *default, cases, from)?,
        };
        self.b.close(terminator);
        Ok(())
    }

    /// Each target gets one test, so that the lanes that go there go together.
    fn switch(
        &mut self,
        value: &Operand,
        mut default: BlockIndex,
        cases: &[(BlockIndex, Operand)],
        from: BlockIndex,
    ) -> Result<Terminator> {
        let leaves = self.value(value)?;
        let unlisted = &self.calls.top().function.blocks[default];
        if unlisted.instructions.is_empty() && matches!(unlisted.exit, Exit::Unreachable) {
            default = cases.last().map_or(default, |case| case.0);
        }
        for group in cases.chunk_by(|a, b| a.0 == b.0).filter(|group| group[0].0 != default) {
            let mut is_taken = self.b.constant(0, Width::Bool);
            for (_, case) in group {
                let case = self.value(case)?;
                let matches = integer::compare_limbs(&mut self.b, Comparison::Eq, &leaves, &case);
                is_taken = self.b.binary(Op::Or, is_taken, matches);
            }
            let (taken, rest) = (self.edge(from, group[0].0)?, self.b.function.add_block());
            self.b.close(Terminator::Branch(is_taken, [taken, Edge::to(rest)]));
            self.b.block = rest;
        }
        Ok(Terminator::Jump(self.edge(from, default)?))
    }
}
