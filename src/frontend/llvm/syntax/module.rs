//! The grammar of all that stands outside functions.

use rustc_hash::FxHashMap;

use super::{
    Function, Module, Parameter, Space, Symbol, Types, Variable,
    body::Names,
    lexer::{Kind, Lexer, Token, unescape},
    parser::{NamedType, Parser, ensure},
};
use crate::{
    frontend::margin,
    support::{
        diagnostic::{Diagnostic, Result, Span},
        limits::Limit,
    },
};

pub fn parse<'a>(text: &'a str, warnings: &mut Vec<Diagnostic>) -> Result<Module<'a>> {
    let mut parser = Parser::new(text, 8);
    parser.survey()?;
    let (mut functions, mut variables) = (Vec::new(), Vec::new());
    let mut symbols = FxHashMap::default();
    let mut skipped = None;
    while parser.token.kind != Kind::End {
        let Token { kind, text: word, span, .. } = parser.token;
        let (name, symbol) = match (kind, word) {
            (Kind::Word, "define") => {
                let (name, function) = parser.function()?;
                functions.push(function);
                (name, Symbol::Function(functions.len() - 1))
            }
            (Kind::Global, _) if parser.second().text == "=" => {
                let name = parser.token;
                let Some(variable) = parser.variable()? else {
                    symbols.entry(name.text).or_insert(Symbol::Alias);
                    continue;
                };
                variables.push(variable);
                (name, Symbol::Variable(variables.len() - 1))
            }
            _ => {
                let is_llvm =
                    matches!(word, "declare" | "attributes" | "target" | "source_filename")
                        || kind == Kind::Metadata
                        || word.starts_with('$')
                        || parser.named_types.contains_key(word);
                // Such a line is left over from a function whose head or brace is damaged.
                let is_stray = kind == Kind::Local && !is_llvm && parser.second().text == "=";
                ensure(!is_stray, span, "this instruction is outside any function")?;
                if !is_llvm && word != "`" {
                    skipped.get_or_insert(span);
                }
                parser.skip_line();
                continue;
            }
        };
        let is_new = symbols.insert(name.text, symbol).is_none();
        ensure(is_new, name.span, "something of this name is already defined")?;
    }
    if let Some(span) = skipped {
        let message =
            "this line is not LLVM IR: it is skipped, as are any others outside functions";
        warnings.push(Diagnostic::warning(span, message));
    }
    let has_private_constants = variables.iter().any(|each| each.space == Space::Private);
    Ok(Module { types: parser.types, functions, variables, has_private_constants, symbols })
}

fn display_name(text: &str) -> String {
    String::from_utf8_lossy(&unescape(text)).into_owned()
}

impl<'a> Parser<'a> {
    /// Finds the target, the types and the metadata, which may all stand after their uses.
    fn survey(&mut self) -> Result<()> {
        let mut next = 0;
        for line in self.text.split_inclusive(['\n', '\r']) {
            let mut lexer = Lexer::new(self.text, next);
            next += line.len();
            let line = line.trim_start_matches(margin::is_blank);
            let may_define_type = line.starts_with('%') && line.contains("type");
            if !(may_define_type || line.starts_with('!') || line.starts_with("target")) {
                continue;
            }
            let [name, second, third] = [(); 3].map(|()| lexer.token());
            match (name.kind, second.text, third.text) {
                (Kind::Metadata, "=", _) => {
                    self.nodes.insert(name.text, third.span.start as usize);
                }
                (Kind::Local, "=", "type") => {
                    self.named_types.insert(name.text, NamedType::Unread(third.span.end as usize));
                }
                (Kind::Word, "triple", "=") => {
                    self.types.pointer_bytes = pointer_bytes(lexer.token())?
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Gives nothing for an alias, or for a list of LLVM's own.
    fn variable(&mut self) -> Result<Option<Variable<'a>>> {
        let name = self.advance();
        self.advance();
        self.names = Names::default();
        let attributes = self.attributes()?;
        let ty = self.any_type()?;
        if name.text.starts_with("llvm.") || self.is(",") && !attributes.is_external {
            self.skip_line();
            return Ok(None);
        }
        let initial = if attributes.is_external { None } else { Some(self.operand(ty)?) };
        let mut align = self.types[ty].align;
        while !self.is_at_line_end() {
            if self.eat("align") {
                align = self.alignment()?;
            } else {
                self.skip_group()?;
            }
        }
        Ok(Some(Variable {
            name: display_name(name.text),
            ty,
            space: attributes.space.unwrap_or(Space::Private),
            is_constant: attributes.is_constant,
            align,
            initial,
        }))
    }

    fn function(&mut self) -> Result<(Token<'a>, Function<'a>)> {
        self.advance();
        self.names = Names::default();
        let is_kernel = self.attributes()?.is_kernel;
        let result = if self.is("void") { self.any_type()? } else { self.value_type()? };
        let name = self.take(Kind::Global, "the function's name")?;
        let mut function = Function {
            name: display_name(name.text),
            span: name.span,
            is_kernel,
            result: (result != Types::VOID).then_some(result),
            ..Function::default()
        };
        self.expect("(")?;
        self.list(")", &mut |parser| {
            if !parser.eat("...") {
                function.parameters.push(parser.parameter(function.parameters.len())?);
            }
            Ok(())
        })?;
        while !self.eat("{") {
            match self.token.kind {
                Kind::Metadata => self.attachment(&mut function)?,
                Kind::Label | Kind::Local | Kind::End => return Err(self.expected("`{`")),
                _ => self.skip_group()?,
            }
        }
        self.body(&mut function)?;
        Ok((name, function))
    }

    fn parameter(&mut self, position: usize) -> Result<Parameter> {
        let start = self.token.span;
        let ty = self.value_type()?;
        let attributes = self.attributes()?;
        let token = (self.token.kind == Kind::Local).then(|| self.advance());
        let name = token.map(|token| token.text).filter(|name| name.parse::<u32>().is_err());
        self.names.entry_number += u32::from(name.is_none());
        Ok(Parameter {
            name: name.map_or_else(|| format!("arg{position}"), display_name),
            span: self.span_from(start),
            local: self.names.define(token)?,
            ty,
            by_value: attributes.by_value.filter(|_| self.types.space(ty).is_some()),
            align: attributes.align,
            declared: String::new(),
        })
    }

    fn attachment(&mut self, function: &mut Function<'a>) -> Result<()> {
        let kind = self.advance().text;
        let node = self.metadata_value()?;
        let parameters = function.parameters.iter_mut();
        let count = parameters.len();
        match kind {
            "kernel_arg_name" => {
                for (parameter, name) in parameters.zip(self.node(node, count)?) {
                    parameter.name = display_name(name);
                }
            }
            "kernel_arg_base_type" => {
                for (parameter, declared) in parameters.zip(self.node(node, count)?) {
                    parameter.declared = declared.into();
                }
            }
            "intel_reqd_sub_group_size" => {
                function.sub_group_size = self.node(node, 1)?.first().and_then(|n| n.parse().ok());
            }
            _ => {}
        }
        Ok(())
    }

    /// The first strings and numbers of a metadata node. People often leave the nodes out.
    fn node(&mut self, number: &str, count: usize) -> Result<Vec<&'a str>> {
        let Some(&at) = self.nodes.get(number) else { return Ok(Vec::new()) };
        self.visit(at, |parser| {
            let mut items = Vec::new();
            while items.len() < count && !parser.is("}") && !parser.is_at_line_end() {
                let token = parser.advance();
                if matches!(token.kind, Kind::String | Kind::Number) {
                    items.push(token.text);
                }
            }
            // Any number of functions may name one node.
            parser.reread += parser.token.span.end as usize - at;
            Limit::Translation.check(parser.reread as u64, parser.token.span)?;
            Ok(items)
        })
    }
}

fn pointer_bytes(triple: Token<'_>) -> Result<u32> {
    match triple.text.split('-').next() {
        Some("spir" | "spirv32") => Ok(4),
        Some("spir64" | "spirv64") => Ok(8),
        _ => Err(other_target(triple.span)),
    }
}

fn other_target(span: Span) -> Diagnostic {
    let message = "this LLVM IR is for another machine; make it with \
                   `clang -x cl -target spir64 -O2 -S -emit-llvm`";
    Diagnostic::error(span, message)
}
