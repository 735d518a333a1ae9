//! Parses a kernel, and then each function and variable that it turns out to reach.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::{
    body::Scope,
    index::{Index, Symbol},
    lexer::{Token, TokenKind, display},
    parser::Parser,
};
use crate::{
    frontend::{
        Remarks,
        opencl::{
            Module,
            module::{Function, FunctionId, Global, GlobalId, Parameter},
            types::{AddressSpace, Types},
        },
    },
    support::diagnostic::{Diagnostic, Result, Span},
};

/// The functions and variables that have been named so far, which are numbered in that order.
#[derive(Default)]
pub struct Symbols<'a> {
    numbers: FxHashMap<&'a str, usize>,
    functions: IndexVec<FunctionId, Span>,
    /// Each one's definition, and its first use.
    globals: IndexVec<GlobalId, (Span, Span)>,
}

pub fn link(
    text: &str,
    index: &Index,
    kernel: &str,
    steps: &mut u64,
    remarks: &mut Remarks,
) -> Result<Module> {
    let mut parser = Parser::new(text, index, steps);
    parser.function_named(kernel);
    let (mut function, head) = parser.function(Module::KERNEL)?;
    let attributes = parser.kernel(&mut function, &head, remarks)?;
    let (mut functions, mut globals) = (index_vec::index_vec![function], IndexVec::new());
    while functions.len() < parser.symbols.functions.len() {
        functions.push(parser.function(functions.next_idx())?.0);
    }
    while globals.len() < parser.symbols.globals.len() {
        globals.push(parser.global(globals.next_idx())?);
    }
    Ok(Module { types: parser.types, functions, globals, attributes })
}

/// What stands between a function's parameters and its body.
#[derive(Default)]
pub struct Head<'a> {
    /// Each kind of metadata, with its node's number.
    pub attachments: Vec<(Token<'a>, u32)>,
    /// The other tokens, among which are attributes and the numbers of their groups.
    pub attributes: Vec<Token<'a>>,
}

impl<'a> Parser<'a> {
    /// Gives nothing where the file does not define the function.
    pub fn function_named(&mut self, name: &'a str) -> Option<FunctionId> {
        let Symbol::Function(span) = *self.index.symbols.get(name)? else { return None };
        let Symbols { numbers, functions, .. } = &mut self.symbols;
        Some(FunctionId::new(*numbers.entry(name).or_insert_with(|| functions.push(span).index())))
    }

    pub fn global_named(
        &mut self,
        Token { text: name, span: used, .. }: Token<'a>,
    ) -> Result<GlobalId> {
        let why = match self.index.symbols.get(name) {
            Some(&Symbol::Variable(span)) => {
                let Symbols { numbers, globals, .. } = &mut self.symbols;
                let number =
                    numbers.entry(name).or_insert_with(|| globals.push((span, used)).index());
                return Ok(GlobalId::new(*number));
            }
            Some(Symbol::Function(_)) => {
                "is a function, and pointers to functions are not supported, so neither are blocks \
                 or device enqueue"
            }
            None => "is not defined",
        };
        Err(Diagnostic::error(used, format!("{name:?} {why}")))
    }

    fn global(&mut self, id: GlobalId) -> Result<Global> {
        let (definition, span) = self.symbols.globals[id];
        self.start(definition)?;
        let name = display(self.advance().text);
        self.expect("=")?;
        let attributes = self.attributes()?;
        if attributes.is_alias {
            let message = format!("{name:?} is an alias, and aliases are not supported");
            return Err(Diagnostic::error(span, message));
        }
        let ty = self.sized_type()?;
        let initializer = if attributes.is_external { None } else { Some(self.operand(ty)?) };
        let mut align = self.types[ty].align;
        while !self.is_at_line_end() {
            if self.eat("align") {
                align = self.alignment()?;
            } else {
                self.skip_group()?;
            }
        }
        let space = attributes.space.unwrap_or(AddressSpace::Private);
        Ok(Global {
            name,
            span,
            ty,
            space,
            is_constant: attributes.is_constant,
            align,
            initializer,
        })
    }

    fn start(&mut self, definition: Span) -> Result<()> {
        self.seek(definition.start as usize);
        self.scope = Scope::default();
        self.spend(definition.range().len())
    }

    fn function(&mut self, id: FunctionId) -> Result<(Function, Head<'a>)> {
        self.start(self.symbols.functions[id])?;
        self.expect("define")?;
        self.attributes()?;
        let result = if self.is("void") { self.any_type()? } else { self.value_type()? };
        let name = self.take(TokenKind::Global, "the function's name")?;
        let mut function = Function {
            name: display(name.text),
            span: name.span,
            result: (result != Types::VOID).then_some(result),
            ..Function::default()
        };
        self.expect("(")?;
        self.list(")", &mut |parser| {
            if !parser.eat("...") {
                function.parameters.push(parser.parameter(id == Module::KERNEL)?);
            }
            Ok(())
        })?;
        let mut head = Head::default();
        while !self.eat("{") {
            match self.token.kind {
                TokenKind::Metadata => {
                    let kind = self.advance();
                    head.attachments.extend(self.metadata_value()?.map(|node| (kind, node)));
                }
                TokenKind::Label | TokenKind::Local | TokenKind::End => {
                    return Err(self.expected("`{`"));
                }
                _ => {
                    head.attributes.push(self.token);
                    self.skip_group()?;
                }
            }
        }
        self.body(&mut function)?;
        Ok((function, head))
    }

    /// A parameter that has only a number gets no name here.
    fn parameter(&mut self, is_of_kernel: bool) -> Result<Parameter> {
        let start = self.token.span;
        let ty = self.value_type()?;
        let attributes = self.attributes()?;
        let token = (self.token.kind == TokenKind::Local).then(|| self.advance());
        let name = token.map(|token| token.text).filter(|name| name.parse::<u32>().is_err());
        self.scope.entry_number += u32::from(name.is_none());
        // `byref` makes no copy, but a kernel has nothing else to refer to than its argument.
        let by_value = attributes.by_value.or(attributes.by_reference.filter(|_| is_of_kernel));
        Ok(Parameter {
            name: name.map(display).unwrap_or_default(),
            span: self.span_from(start),
            local: self.scope.define(token)?,
            ty,
            by_value: by_value.filter(|_| self.types.space(ty).is_some()),
            align: attributes.align,
            declared: String::new(),
        })
    }
}
