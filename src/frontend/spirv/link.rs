//! Makes a module of a kernel, and of each function and variable that it turns out to reach.

use std::rc::Rc;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::{
    build::mismatch,
    literal,
    text::{File, Instruction},
    types,
};
use crate::{
    frontend::opencl::{
        module::{
            self, Block, Exit, Function, FunctionId, Global, GlobalId, KernelAttributes,
            LocalIndex, Module, Name, Opcode, Operand, Operation, Parameter, Term, aligned,
        },
        types::{AddressSpace, Shape, TypeId, Types},
    },
    ir::Width,
    support::{diagnostic::Result, limits::Limit, sort},
};

/// Instructions are known by their indices in the file.
pub struct Linker<'a> {
    pub file: &'a File,
    pub types: Types,
    pub known_types: FxHashMap<usize, TypeId>,
    pub depth: u64,
    steps: u64,
    pub contracts: bool,
    /// The functions and variables that have been named so far, in that order.
    functions: IndexVec<FunctionId, Instruction<'a>>,
    globals: IndexVec<GlobalId, Instruction<'a>>,
    numbers: FxHashMap<usize, usize>,
    /// Of the function that is being read.
    function: Function,
    pub locals: FxHashMap<usize, LocalIndex>,
    /// What makes its copies of built-in variables.
    prologue: Vec<module::Instruction>,
}

impl File {
    pub(in crate::frontend) fn module(&self, kernel: usize, steps: &mut u64) -> Result<Module> {
        let entry = self.instruction(self.entry_points[kernel]);
        let (head, width) = (
            entry.definition(1)?,
            if self.has_32_bit_pointers { Width::Dword } else { Width::Qword },
        );
        let (known_types, functions, globals, numbers, function, locals, prologue) =
            Default::default();
        // With defaults of its own, a kernel contracts only what is marked.
        let contracts =
            ["ContractionOff", "FPFastMathDefault"].iter().all(|it| head.annotation(it).is_none());
        let types = Types::new(width);
        let mut linker = Linker {
            file: self,
            types,
            known_types,
            depth: 0,
            steps: *steps,
            contracts,
            functions,
            globals,
            numbers,
            function,
            locals,
            prologue,
        };
        let module = linker.link(entry, head);
        *steps = linker.steps;
        module.map(|(functions, globals, attributes)| Module {
            types: linker.types,
            functions,
            globals,
            attributes,
        })
    }
}

type Linked = (IndexVec<FunctionId, Function>, IndexVec<GlobalId, Global>, KernelAttributes);

impl<'a> Linker<'a> {
    pub fn spend(&mut self, it: Instruction) -> Result<()> {
        self.steps += 1;
        Limit::Translation.check(self.steps, it.span)
    }

    fn link(&mut self, entry: Instruction<'a>, head: Instruction<'a>) -> Result<Linked> {
        let kernel = self.forwarded(head).unwrap_or(head);
        self.callee(kernel).ok_or_else(|| entry.expected(1, "a function with a body"))?;
        let (mut functions, mut globals) = (IndexVec::new(), IndexVec::new());
        while let Some(&head) = self.functions.get(functions.next_idx()) {
            functions.push(self.function(head)?);
        }
        self.locals.clear();
        while let Some(&variable) = self.globals.get(globals.next_idx()) {
            globals.push(self.global(variable)?);
        }
        functions[Module::KERNEL].name = entry.string(2)?;
        self.describe_arguments(head, &mut functions[Module::KERNEL])?;

        Ok((functions, globals, self.attributes(head)?))
    }

    /// Gives nothing for a function that is only declared.
    pub fn callee(&mut self, head: Instruction<'a>) -> Option<FunctionId> {
        let has_body = head.name == "Function" && self.body(head).any(|it| it.name == "Label");
        has_body.then(|| {
            FunctionId::new(
                *self
                    .numbers
                    .entry(head.index)
                    .or_insert_with(|| self.functions.push(head).index()),
            )
        })
    }

    pub fn body(&self, head: Instruction) -> impl Iterator<Item = Instruction<'a>> + use<'a> {
        self.file
            .from(head.index + 1)
            .take_while(|it| !matches!(it.name, "FunctionEnd" | "Function"))
    }

    pub fn parameters(&self, head: Instruction) -> impl Iterator<Item = Instruction<'a>> + use<'a> {
        self.body(head)
            .take_while(|it| it.name != "Label")
            .filter(|it| it.name == "FunctionParameter")
    }

    fn alignment(&mut self, it: Instruction<'a>) -> Result<Option<u32>> {
        let by_id =
            it.annotation("AlignmentId").and_then(|by| self.known(by, 2)).map(|it| it as u32);
        let align = it.annotation("Alignment").map(|by| by.number(2)).transpose()?.or(by_id);
        if align.is_some_and(|align| !align.is_power_of_two()) {
            return Err(it.error("an alignment must be a power of two"));
        }
        Ok(align)
    }

    /// The address of a variable outside the functions.
    pub fn variable(&mut self, it: Instruction<'a>) -> Result<Term> {
        if it.annotation("BuiltIn").is_none() {
            return Ok(Term::Global(GlobalId::new(
                *self.numbers.entry(it.index).or_insert_with(|| self.globals.push(it).index()),
            )));
        }
        let (ty, pointer) = (self.ty(types::pointee(it)?)?, self.result_type(it)?);
        let value = self.built_in_variable(it, ty)?;
        let (result, align) = (self.new_local(Name::None), self.types[ty].align);
        self.locals.insert(it.index, result);
        let place = Operand { ty: pointer, term: Term::Local(result), span: it.span };
        let allocation = self.node(it, Opcode::Alloca { ty, align }, pointer, Vec::new())?;
        let store =
            self.node(it, Opcode::Store(aligned(align)), Types::VOID, vec![value, place])?;
        let unused = self.new_local(Name::None);
        self.prologue.extend([instruction(result, allocation), instruction(unused, store)]);
        Ok(Term::Local(result))
    }

    fn global(&mut self, it: Instruction<'a>) -> Result<Global> {
        let (ty, space) = (self.ty(types::pointee(it)?)?, types::space(it, 0)?);
        let initializer = (it.count() > 1).then(|| self.operand(it, 1)).transpose()?;
        if initializer.as_ref().is_some_and(|it| it.ty != ty) || space != types::space(it.ty()?, 0)?
        {
            return Err(mismatch(it));
        }
        Ok(Global {
            name: it.given_name().unwrap_or_else(|| format!("variable{}", it.index)),
            span: it.span,
            ty,
            space,
            is_constant: it.annotation("Constant").is_some() || space == AddressSpace::Constant,
            align: self.alignment(it)?.unwrap_or(self.types[ty].align),
            initializer,
        })
    }

    fn new_local(&mut self, name: Name) -> LocalIndex {
        self.function.locals.push(name);
        self.function.locals.len() - 1
    }

    fn function(&mut self, head: Instruction<'a>) -> Result<Function> {
        let result = Some(self.result_type(head)?).filter(|&ty| ty != Types::VOID);
        self.function = Function {
            name: head.given_name().unwrap_or_default(),
            span: head.span,
            result,
            ..Function::default()
        };
        self.locals.clear();
        // Blocks may come in any order, so each id gets its number first.
        let mut labels = FxHashMap::default();
        for it in self.body(head).filter(|it| it.result.is_some()) {
            self.spend(it)?;
            if it.name == "Label" {
                labels.insert(it.index, labels.len());
                self.function.blocks.push(Block { span: it.span, ..Block::default() });
            } else {
                let local =
                    self.new_local(it.given_name().map_or(Name::None, |name| Name::word(&name)));
                self.locals.insert(it.index, local);
            }
        }
        for it in self.parameters(head) {
            let is_copy = super::entry::is_by_value(it);
            let parameter = Parameter {
                name: it.given_name().unwrap_or_default(),
                span: it.span,
                local: self.local(it)?,
                ty: self.result_type(it)?,
                by_value: is_copy.then(|| self.ty(types::pointee(it)?)).transpose()?,
                align: self.alignment(it)?,
                declared: String::new(),
            };
            self.function.parameters.push(parameter);
        }
        let mut open = None;
        for it in self.body(head) {
            match (it.name, open) {
                (
                    "Line" | "NoLine" | "Nop" | "LoopMerge" | "SelectionMerge" | "LifetimeStart"
                    | "LifetimeStop" | "AssumeTrueKHR" | "LoopControlINTEL",
                    _,
                ) => {}
                ("ExtInst", _) if super::library::is_debug_information(it) => {}
                ("FunctionParameter", None) => {}
                ("Label", None) if it.result.is_some() => open = Some(labels[&it.index]),
                ("Label", Some(_)) => {
                    return Err(it.error("the block before this one has no branch or return"));
                }
                (_, None) => return Err(it.error("this instruction is in no block")),
                (_, Some(block)) => match self.exit(it, &labels)? {
                    Some(exit) => {
                        (self.function.blocks[block].exit, self.function.blocks[block].span, open) =
                            (exit, it.span, None)
                    }
                    None => self.statement(it, block, &labels)?,
                },
            }
        }
        if open.is_some() {
            return Err(head.error("the function's last block has no branch or return"));
        }
        let mut function = std::mem::take(&mut self.function);
        function.blocks[0].instructions.splice(..0, self.prologue.drain(..));
        function.order_blocks().map(|()| function)
    }

    fn local(&self, it: Instruction) -> Result<LocalIndex> {
        self.locals
            .get(&it.index)
            .copied()
            .ok_or_else(|| it.error("this needs an id for its result"))
    }

    fn statement(
        &mut self,
        it: Instruction<'a>,
        block: usize,
        labels: &FxHashMap<usize, usize>,
    ) -> Result<()> {
        let ty = if it.result.is_some() { self.result_type(it)? } else { Types::VOID };
        let result =
            self.locals.get(&it.index).copied().unwrap_or_else(|| self.new_local(Name::None));
        let mut made = Vec::new();
        match it.name {
            "Phi" if block > 0 => {
                let number = self.function.blocks[block].phis.len();
                self.function.blocks[block].phis.push((result, ty));
                for at in (0..it.count()).step_by(2) {
                    let (value, from) = (self.operand(it, at)?, label(it, at + 1, labels)?);
                    let incoming = self.function.incoming.entry((from, block)).or_default();
                    if value.ty != ty {
                        return Err(mismatch(it));
                    }
                    if incoming.last().is_none_or(|last| last.0 != number) {
                        incoming.push((number, value));
                    }
                }
            }
            "Variable" => {
                let held = self.ty(types::pointee(it)?)?;
                let align = self.alignment(it)?.unwrap_or(self.types[held].align);
                made.push(instruction(
                    result,
                    self.node(it, Opcode::Alloca { ty: held, align }, ty, Vec::new())?,
                ));
                if it.count() > 1 {
                    let operands = vec![
                        self.operand(it, 1)?,
                        Operand { ty, term: Term::Local(result), span: it.span },
                    ];
                    let store =
                        self.node(it, Opcode::Store(aligned(align)), Types::VOID, operands)?;
                    made.push(instruction(self.new_local(Name::None), store));
                }
            }
            _ => {
                let value = self.operation(it, ty)?;
                if value.ty != ty && it.result.is_some() {
                    return Err(mismatch(it));
                }
                made.push(instruction(result, value));
            }
        }
        self.function.blocks[block].instructions.append(&mut made);
        Ok(())
    }

    fn exit(
        &mut self,
        it: Instruction<'a>,
        labels: &FxHashMap<usize, usize>,
    ) -> Result<Option<Exit>> {
        let target = |at| {
            Some(label(it, at, labels)?)
                .filter(|&block| block > 0)
                .ok_or_else(|| it.error("nothing may branch to a function's first block"))
        };
        let result = self.function.result;
        let mut typed = |wanted: Option<TypeId>| {
            Some(self.operand(it, 0)?)
                .filter(|it| Some(it.ty) == wanted)
                .ok_or_else(|| mismatch(it))
        };
        Ok(Some(match it.name {
            "Unreachable" => Exit::Unreachable,
            "Return" if result.is_none() => Exit::Return(None),
            "Return" | "ReturnValue" => Exit::Return(Some(typed(result)?)),
            "Branch" => Exit::Jump(target(0)?),
            "BranchConditional" => {
                Exit::Branch(typed(Some(Types::BOOL))?, [target(1)?, target(2)?])
            }
            "Switch" => {
                let value = Some(self.operand(it, 0)?)
                    .filter(|it| matches!(self.types[it.ty].shape, Shape::Integer(_)))
                    .ok_or_else(|| mismatch(it))?;
                let case = |at| {
                    let number = literal::integer(it.word(at)?)
                        .ok_or_else(|| it.expected(at, "a number"))?;
                    Ok((target(at + 1)?, self.splat(it, value.ty, number)))
                };
                let mut cases = (2..it.count()).step_by(2).map(case).collect::<Result<Vec<_>>>()?;
                sort::by_key(&mut cases, |case| case.0);
                Exit::Switch { value, default: target(1)?, cases }
            }
            _ => return Ok(None),
        }))
    }
}

fn label(it: Instruction, at: usize, labels: &FxHashMap<usize, usize>) -> Result<usize> {
    labels
        .get(&it.definition(at)?.index)
        .copied()
        .ok_or_else(|| it.expected(at, "a label of this function"))
}

fn instruction(result: LocalIndex, Operand { ty, term, span }: Operand) -> module::Instruction {
    let copy = |term| Operation {
        opcode: Opcode::Identity,
        ty,
        operands: vec![Operand { ty, term, span }],
    };
    let operation = match term {
        Term::Expression(operation) => {
            Rc::try_unwrap(operation).unwrap_or_else(|shared| copy(Term::Expression(shared)))
        }
        term => copy(term),
    };
    module::Instruction { result, operation, span }
}
