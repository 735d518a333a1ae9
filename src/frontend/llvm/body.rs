//! The grammar of a function's blocks.

use rustc_hash::FxHashMap;

use super::{
    lexer::{Token, TokenKind, display},
    parser::{Parser, ensure},
};
use crate::{
    frontend::opencl::{
        module::{
            Accuracy, Block, BlockIndex, Exit, FastMath, Function, Instruction, LocalIndex, Name,
            Opcode, Operation,
        },
        types::{Shape, Types},
    },
    support::{
        diagnostic::{Diagnostic, Result, Span},
        sort,
    },
};

/// The names within one function. Values and labels are numbered as they are first named.
#[derive(Default)]
pub struct Scope<'a> {
    locals: FxHashMap<&'a str, LocalIndex>,
    names: Vec<Name>,
    is_defined: Vec<bool>,
    labels: FxHashMap<&'a str, BlockIndex>,
    /// For each block whose label has yet to be seen, its first mention.
    awaited: Vec<Option<Span>>,
    /// The number that the entry has when it has no label.
    pub entry_number: u32,
    /// The nodes of the source's variables, as the debug records name them.
    pub variables: Vec<u32>,
    /// The first token of the instruction that is being read.
    pub instruction: Span,
}

impl<'a> Scope<'a> {
    fn add(&mut self, name: Name) -> LocalIndex {
        self.names.push(name);
        self.is_defined.push(false);
        self.names.len() - 1
    }

    pub fn local(&mut self, text: &'a str) -> LocalIndex {
        self.locals.get(text).copied().unwrap_or_else(|| {
            let local = self.add(text.parse().map_or_else(|_| Name::word(text), Name::Number));
            self.locals.insert(text, local);
            local
        })
    }

    pub fn define(&mut self, name: Option<Token<'a>>) -> Result<LocalIndex> {
        let Some(name) = name else { return Ok(self.add(Name::None)) };
        let local = self.local(name.text);
        let is_new = !std::mem::replace(&mut self.is_defined[local], true);
        ensure(is_new, name.span, "a value of this name is already defined")?;
        Ok(local)
    }

    fn label(&mut self, name: Token<'a>) -> BlockIndex {
        if name.text.parse() == Ok(self.entry_number) {
            return 0;
        }
        *self.labels.entry(name.text).or_insert_with(|| {
            self.awaited.push(Some(name.span));
            self.awaited.len() - 1
        })
    }
}

impl<'a> Parser<'a> {
    /// Reads from after the opening brace to after the closing one.
    pub fn body(&mut self, function: &mut Function) -> Result<()> {
        self.scope.awaited.push(None);
        if self.token.kind == TokenKind::Label {
            let entry = self.advance();
            self.scope.labels.insert(entry.text, 0);
            self.scope.entry_number = entry.text.parse().unwrap_or(u32::MAX);
        }
        let mut index = 0;
        loop {
            let block = self.block(index, function)?;
            function.blocks.resize_with(self.scope.awaited.len(), Block::default);
            function.blocks[index] = block;
            if self.eat("}") {
                break;
            }
            let label =
                self.take(TokenKind::Label, "a label, or the `}` that ends the function")?;
            index = self.scope.label(label);
            let is_new = self.scope.awaited[index].take().is_some();
            ensure(is_new, label.span, "a block of this name is already defined")?;
        }
        if let Some(&span) = self.scope.awaited.iter().flatten().next() {
            return Err(Diagnostic::error(span, "no block has this label"));
        }
        function.locals = std::mem::take(&mut self.scope.names);
        function.order_blocks()
    }

    fn block(&mut self, index: BlockIndex, function: &mut Function) -> Result<Block> {
        let mut block = Block::default();
        loop {
            let start = self.token.span;
            self.scope.instruction = start;
            if self.token.kind == TokenKind::Hash && self.token.text.starts_with("dbg_") {
                self.advance();
                self.expect("(")?;
                self.debug_record()?;
                continue;
            }
            if let Some(exit) = self.exit(function)? {
                (block.exit, block.span) = (exit, self.span_from(start));
                self.trailers(None)?;
                return Ok(block);
            }
            let name = (self.token.kind == TokenKind::Local).then(|| self.advance());
            if name.is_some() {
                self.expect("=")?;
            }
            let result = self.scope.define(name)?;
            if self.eat("phi") {
                let is_placed = index != 0 && block.instructions.is_empty();
                ensure(is_placed, start, "a `phi` must open a block, and not the first one")?;
                self.phi(result, index, &mut block, function)?;
                self.trailers(None)?;
                continue;
            }
            let (mut operation, span) = (self.operation(false)?, self.span_from(start));
            self.trailers(Some(&mut operation))?;
            block.instructions.push(Instruction { result, operation, span });
        }
    }

    /// Reads the rest of `#dbg_value(i32 %5, !12, …)` or of a call like it, and gives the value the
    /// name of the variable.
    pub fn debug_record(&mut self) -> Result<()> {
        let (mut value, mut variable) = (None, None);
        for position in 0.. {
            let mut last = self.token;
            while !self.is(",") && !self.is(")") {
                last = self.token;
                self.skip_group()?;
            }
            match (position, last.kind) {
                (0, TokenKind::Local) => value = Some(self.scope.local(last.text)),
                (1, TokenKind::Metadata) => variable = last.text.parse().ok(),
                _ => {}
            }
            if self.advance().text == ")" {
                break;
            }
        }
        let Some(variable) = variable else { return Ok(()) };
        self.scope.variables.push(variable);
        if let Some(value) =
            value.filter(|&value| matches!(self.scope.names[value], Name::Number(_)))
            && let Some(name) = self.node(variable)?.and_then(|node| node.field("name"))
        {
            self.scope.names[value] = Name::word(&display(name));
        }
        Ok(())
    }

    fn phi(
        &mut self,
        result: LocalIndex,
        index: BlockIndex,
        block: &mut Block,
        function: &mut Function,
    ) -> Result<()> {
        self.attributes()?;
        let ty = self.value_type()?;
        let number = block.phis.len();
        block.phis.push((result, ty));
        loop {
            self.expect("[")?;
            let value = self.operand(ty)?;
            self.expect(",")?;
            let from = self.take(TokenKind::Local, "a label")?;
            self.expect("]")?;
            // A switch with several cases for one target is listed once for each.
            let values = function.incoming.entry((self.scope.label(from), index)).or_default();
            if values.last().is_none_or(|last| last.0 != number) {
                values.push((number, value));
            }
            if !self.has_more() {
                return Ok(());
            }
        }
    }

    fn target(&mut self) -> Result<BlockIndex> {
        self.expect("label")?;
        let label = self.take(TokenKind::Local, "a label")?;
        let target = self.scope.label(label);
        ensure(target != 0, label.span, "nothing may jump to a function's first block")?;
        Ok(target)
    }

    fn next_target(&mut self) -> Result<BlockIndex> {
        self.expect(",")?;
        self.target()
    }

    fn exit(&mut self, function: &Function) -> Result<Option<Exit>> {
        let start = self.token.span;
        Ok(Some(if self.eat("unreachable") {
            Exit::Unreachable
        } else if self.eat("ret") {
            let value = if self.eat("void") { None } else { Some(self.typed_operand()?) };
            let fits = value.as_ref().map(|value| value.ty) == function.result;
            ensure(fits, self.span_from(start), "the function returns another type")?;
            Exit::Return(value)
        } else if self.eat("br") {
            if self.is("label") {
                return Ok(Some(Exit::Jump(self.target()?)));
            }
            self.expect("i1")?;
            Exit::Branch(self.operand(Types::BOOL)?, [self.next_target()?, self.next_target()?])
        } else if self.eat("switch") {
            self.switch()?
        } else {
            return Ok(None);
        }))
    }

    fn switch(&mut self) -> Result<Exit> {
        let value = self.typed_operand()?;
        let is_integer = matches!(self.types[value.ty].shape, Shape::Integer(_));
        ensure(is_integer, value.span, "a `switch` needs an integer")?;
        let default = self.next_target()?;
        self.expect("[")?;
        let mut cases = Vec::new();
        while !self.eat("]") {
            let case = self.typed_operand()?;
            ensure(case.ty == value.ty, case.span, "the `switch` is on another type")?;
            cases.push((self.next_target()?, case));
        }
        sort::by_key(&mut cases, |(target, case)| (*target, case.span));
        Ok(Exit::Switch { value, default, cases })
    }

    /// Reads the metadata and the like at the end of an instruction.
    fn trailers(&mut self, mut operation: Option<&mut Operation>) -> Result<()> {
        while self.eat(",") {
            if self.token.kind == TokenKind::Metadata {
                let (kind, node) = (self.advance().text, self.metadata_value()?);
                if let ("fpmath", Some(node), Some(operation)) = (kind, node, &mut operation) {
                    self.allow_error(node, operation)?;
                }
            } else if self.eat("align") || self.eat("addrspace") {
                self.skip_group()?;
            } else {
                return Err(self.expected("metadata"));
            }
        }
        let ends = self.is_at_line_end() || self.is("}");
        if ends { Ok(()) } else { Err(self.expected("the end of the instruction")) }
    }

    /// Applies `!fpmath`. A node that was left out is taken for the one that clang makes.
    fn allow_error(&mut self, node: u32, operation: &mut Operation) -> Result<()> {
        let accuracy = match &mut operation.opcode {
            Opcode::Float(_, FastMath { accuracy, .. }) => accuracy,
            Opcode::Builtin(builtin) => &mut builtin.accuracy,
            _ => return Ok(()),
        };
        let allows = |units: &str| units.parse().is_ok_and(|units: f32| units >= 2.5);
        let is_allowed = self.node(node)?.is_none_or(|node| node.items().any(allows));
        if is_allowed && *accuracy == Accuracy::CorrectlyRounded {
            *accuracy = Accuracy::OpenCl;
        }
        Ok(())
    }

    /// Gives the node's number, unless the node stands in place.
    pub fn metadata_value(&mut self) -> Result<Option<u32>> {
        let node = self.take(TokenKind::Metadata, "a metadata node")?;
        if self.is("(") || node.text.is_empty() {
            self.skip_group()?;
        }
        Ok(node.text.parse().ok())
    }
}
