//! The grammar of a function's blocks.

use rustc_hash::FxHashMap;

use super::{
    BlockIndex, Exit, Function, Instruction, LocalIndex, Shape, Types,
    lexer::{Kind, Token},
    parser::{Parser, ensure},
    tree::Block,
};
use crate::support::{
    diagnostic::{Diagnostic, Result, Span},
    sort,
};

/// Numbers the values and the labels of one function as they are first named.
#[derive(Default)]
pub struct Names<'a> {
    locals: FxHashMap<&'a str, LocalIndex>,
    is_defined: Vec<bool>,
    labels: FxHashMap<&'a str, BlockIndex>,
    /// For each block whose label has yet to be seen, its first mention.
    awaited: Vec<Option<Span>>,
    /// The number that the entry has when it has no label.
    pub entry_number: u32,
}

impl<'a> Names<'a> {
    pub fn local(&mut self, name: &'a str) -> LocalIndex {
        *self.locals.entry(name).or_insert_with(|| {
            self.is_defined.push(false);
            self.is_defined.len() - 1
        })
    }

    pub fn define(&mut self, name: Option<Token<'a>>) -> Result<LocalIndex> {
        let Some(name) = name else {
            self.is_defined.push(true);
            return Ok(self.is_defined.len() - 1);
        };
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
    pub fn body(&mut self, function: &mut Function<'a>) -> Result<()> {
        self.names.awaited.push(None);
        if self.token.kind == Kind::Label {
            let entry = self.advance();
            self.names.labels.insert(entry.text, 0);
            self.names.entry_number = entry.text.parse().unwrap_or(u32::MAX);
        }
        let mut index = 0;
        loop {
            let block = self.block(index, function)?;
            function.blocks.resize_with(self.names.awaited.len(), Block::default);
            function.blocks[index] = block;
            if self.eat("}") {
                break;
            }
            let label = self.take(Kind::Label, "a label, or the `}` that ends the function")?;
            index = self.names.label(label);
            let is_new = self.names.awaited[index].take().is_some();
            ensure(is_new, label.span, "a block of this name is already defined")?;
        }
        if let Some(&span) = self.names.awaited.iter().flatten().next() {
            return Err(Diagnostic::error(span, "no block has this label"));
        }
        function.local_count = self.names.is_defined.len();
        function.order = reverse_postorder(&function.blocks);
        Ok(())
    }

    fn block(&mut self, index: BlockIndex, function: &mut Function<'a>) -> Result<Block<'a>> {
        let mut block = Block::default();
        loop {
            let start = self.token.span;
            if self.token.kind == Kind::Hash && self.token.text.starts_with("dbg_") {
                self.advance();
                self.skip_group()?;
                continue;
            }
            if let Some(exit) = self.exit(function)? {
                (block.exit, block.span) = (exit, self.span_from(start));
                self.trailers()?;
                return Ok(block);
            }
            let name = (self.token.kind == Kind::Local).then(|| self.advance());
            if name.is_some() {
                self.expect("=")?;
            }
            let result = self.names.define(name)?;
            if self.eat("phi") {
                let is_placed = index != 0 && block.instructions.is_empty();
                ensure(is_placed, start, "a `phi` must open a block, and not the first one")?;
                self.phi(result, index, &mut block, function)?;
            } else {
                let operation = self.operation(false)?;
                block.instructions.push(Instruction {
                    result,
                    operation,
                    span: self.span_from(start),
                });
            }
            self.trailers()?;
        }
    }

    fn phi(
        &mut self,
        result: LocalIndex,
        index: BlockIndex,
        block: &mut Block<'a>,
        function: &mut Function<'a>,
    ) -> Result<()> {
        self.attributes()?;
        let ty = self.value_type()?;
        let number = block.phis.len();
        block.phis.push((result, ty));
        loop {
            self.expect("[")?;
            let value = self.operand(ty)?;
            self.expect(",")?;
            let from = self.take(Kind::Local, "a label")?;
            self.expect("]")?;
            // A switch with several cases for one target is listed once for each.
            let values = function.incoming.entry((self.names.label(from), index)).or_default();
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
        let label = self.take(Kind::Local, "a label")?;
        let target = self.names.label(label);
        ensure(target != 0, label.span, "nothing may jump to a function's first block")?;
        Ok(target)
    }

    fn next_target(&mut self) -> Result<BlockIndex> {
        self.expect(",")?;
        self.target()
    }

    fn exit(&mut self, function: &Function<'a>) -> Result<Option<Exit<'a>>> {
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

    fn switch(&mut self) -> Result<Exit<'a>> {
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

    /// Skips the metadata and the like at the end of an instruction.
    fn trailers(&mut self) -> Result<()> {
        while self.eat(",") {
            if self.token.kind == Kind::Metadata {
                self.advance();
                self.metadata_value()?;
            } else if self.eat("align") || self.eat("addrspace") {
                self.skip_group()?;
            } else {
                return Err(self.expected("metadata"));
            }
        }
        let ends = self.is_at_line_end() || self.is("}");
        if ends { Ok(()) } else { Err(self.expected("the end of the instruction")) }
    }

    /// Gives the node's number, unless the node stands in place.
    pub fn metadata_value(&mut self) -> Result<&'a str> {
        let node = self.take(Kind::Metadata, "a metadata node")?;
        if self.is("(") || node.text.is_empty() {
            self.skip_group()?;
        }
        Ok(node.text)
    }
}

fn reverse_postorder(blocks: &[Block<'_>]) -> Vec<BlockIndex> {
    let mut seen = vec![false; blocks.len()];
    let mut order = Vec::with_capacity(blocks.len());
    let mut stack = vec![(0, 0)];
    while let Some((block, visited)) = stack.pop() {
        let Some(target) = blocks[block].exit.target(visited) else {
            order.push(block);
            continue;
        };
        stack.push((block, visited + 1));
        if !std::mem::replace(&mut seen[target], true) {
            stack.push((target, 0));
        }
    }
    order.reverse();
    order
}
