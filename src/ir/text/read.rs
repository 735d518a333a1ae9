//! Reads the text that the printer writes.
//!
//! A first pass finds the blocks, and makes every parameter and result, so that the second can read
//! arguments that are defined further down. The verifier then judges the whole.

use rustc_hash::FxHashMap;

use super::{
    header,
    lexer::{self, Lexer},
    words,
};
use crate::{
    ir::{
        ArgumentKind, BlockId, Cfg, Edge, Function, ImageField, Input, InstId, Op, Origin, Space,
        Terminator, Type, Types, Value, Values, Width, verify,
    },
    support::{
        diagnostic::{Diagnostic, Result, Severity, Span},
        limits::Limit,
    },
};

fn is_heading(line: &Lexer) -> bool {
    let mut tokens = line.tokens();
    tokens.next() == Some("kernel") && tokens.nth(1) == Some("(")
}

fn is_label(line: &Lexer) -> bool {
    line.tokens().last() == Some(":")
}

/// Whether a line starts `kernel NAME(`, which in OpenCL C has a type in between.
pub fn recognises(text: &str) -> bool {
    let has_heading = |(at, _)| {
        let start = text[..at].rfind(['\n', '\r']).map_or(0, |end| end + 1);
        lexer::lines(&text[start..]).next().is_some_and(|line| is_heading(&line))
    };
    // The heading is the first line but for comments, so a long text need not be searched.
    text.contains("kernel") && text.match_indices("kernel").take(16).any(has_heading)
}

/// The kernels of the text, in its order.
pub fn read(text: &str, warnings: &mut Vec<Diagnostic>) -> Result<Vec<Function>> {
    let mut lines = lexer::lines(text).skip_while(|line| !is_heading(line)).peekable();
    let mut kernels = Vec::new();
    while let Some(heading) = lines.next() {
        Limit::Kernels.check(kernels.len() as u64 + 1, heading.span())?;
        let mut signature = header::read_heading(heading)?;
        while let Some(line) = lines.next_if(|line| !is_label(line) && !is_heading(line)) {
            header::read_line(line, &mut signature)?;
        }
        if let Some(index) = signature.resolve_overlaps() {
            let name = &signature.constants[index].name;
            let message =
                format!("{name:?} overlaps other constant data, and the later line holds");
            warnings.push(Diagnostic::warning(heading.span(), message));
        }
        let mut reader = Reader::new(Function::new(signature));
        while let Some(line) = lines.next_if(|line| !is_heading(line)) {
            reader.declare(line)?;
        }
        kernels.push(reader.finish(heading.span(), warnings)?);
    }
    Ok(kernels)
}

/// What a line has left for the second pass.
enum Pending {
    Arguments(InstId),
    Terminator(BlockId),
}

struct Reader<'a> {
    function: Function,
    values: FxHashMap<&'a str, Value>,
    inputs: FxHashMap<String, Input>,
    blocks: FxHashMap<&'a str, BlockId>,
    labels: Vec<Span>,
    operations: FxHashMap<&'a str, (Op, Type)>,
    /// The block that has not had its terminator yet.
    open: Option<BlockId>,
    pending: Vec<(Pending, Lexer<'a>)>,
}

impl<'a> Reader<'a> {
    fn new(function: Function) -> Self {
        let mut inputs: FxHashMap<_, _> = words::builtin_inputs().collect();
        let [arguments, objects] = words::references(&function.signature);
        for (index, name) in (0..).zip(arguments) {
            inputs.insert(name, Input::Argument { index, offset: 0 });
        }
        inputs.extend((0..).zip(objects).map(|(index, name)| (name, Input::Object(index))));
        let (values, blocks, labels, operations, open, pending) = Default::default();
        Self { function, values, inputs, blocks, labels, operations, open, pending }
    }

    fn declare(&mut self, mut line: Lexer<'a>) -> Result<()> {
        let span = line.span();
        Limit::Instructions.check(self.pending.len() as u64, span)?;
        if is_label(&line) {
            return self.label(line);
        }
        let Some(block) = self.open else {
            return Err(Diagnostic::error(
                span,
                "the block above has ended, so this needs a label",
            ));
        };
        if matches!(line.peek(), "return" | "jump" | "branch") {
            (self.function.blocks[block].origin, self.open) = (Origin::at(span), None);
            self.pending.push((Pending::Terminator(block), line));
            return Ok(());
        }
        let mut results = Vec::new();
        if line.tokens().any(|token| token == "=") {
            while results.is_empty() || line.eat(",") {
                results.push((line.word("the name of a result")?, line.last));
            }
            line.expect("=")?;
        }
        let (op, ty) = self.operation(&mut line)?;
        let id = self.function.add_inst(op, ty, &[], results.len(), Origin::at(span));
        self.function.blocks[block].insts.push(id);
        for (index, (name, span)) in results.into_iter().enumerate() {
            self.define(name, span, self.function.insts[id].results[index])?;
        }
        self.pending.push((Pending::Arguments(id), line));
        Ok(())
    }

    fn require_ended(&self) -> Result<()> {
        self.open.map_or(Ok(()), |block| {
            let message = "this block must end in `jump`, `branch` or `return`";
            Err(Diagnostic::error(self.labels[block.index()], message))
        })
    }

    fn label(&mut self, mut line: Lexer<'a>) -> Result<()> {
        self.require_ended()?;
        let name = line.word("a label")?;
        let block =
            if self.labels.is_empty() { Function::ENTRY } else { self.function.add_block() };
        if self.blocks.insert(name, block).is_some() {
            return Err(line.error(format!("another block is named `{name:.40}` too")));
        }
        self.labels.push(line.last);
        self.open = Some(block);
        line.list(&mut |line| {
            let (name, span) = (line.word("the name of a parameter")?, line.last);
            line.expect(":")?;
            let param = self.function.add_param(block, line.width()?);
            self.define(name, span, param)
        })?;
        line.expect(":")?;
        line.end()
    }

    fn define(&mut self, name: &'a str, span: Span, value: Value) -> Result<()> {
        let is_digits = |it: &str| !it.is_empty() && it.bytes().all(|it| it.is_ascii_digit());
        match name.strip_prefix('%') {
            Some(source) => {
                let numbered = source.rsplit_once('.').filter(|parts| is_digits(parts.1));
                self.function.names.set(value, numbered.map_or(source, |parts| parts.0));
            }
            None if name.strip_prefix('v').is_some_and(is_digits) => {}
            None => {
                let message = "the name of a value is `%` and a word, or `v` and a number";
                return Err(Diagnostic::error(span, message));
            }
        }
        self.values.insert(name, value).map_or(Ok(()), |_| {
            let message =
                format!("`{name:.40}` is defined twice; in SSA form each value is defined once");
            Err(Diagnostic::error(span, message))
        })
    }

    /// The printer defines the mnemonics: this looks for the operation that it would print so.
    fn operation(&mut self, line: &mut Lexer<'a>) -> Result<(Op, Type)> {
        let word = line.word("an operation")?;
        if let Some(&known) = self.operations.get(word) {
            return Ok(known);
        }
        let typed = word.rsplit_once('.').and_then(|(mnemonic, suffix)| {
            Some((mnemonic, *Type::ALL.iter().find(|ty| ty.name() == suffix)?))
        });
        let mnemonic = typed.map_or(word, |typed| typed.0);
        let digits = mnemonic.split(|letter: char| !letter.is_ascii_digit());
        let numbers: Vec<_> = digits.filter_map(|digits| digits.parse().ok()).take(2).collect();
        let Some(op) = Op::all(&numbers).into_iter().find(|op| op.to_string() == mnemonic) else {
            let stem = |text: &str| text.split('.').next().map(String::from);
            let mut forms = Op::all(&[4]).into_iter().map(|op| op.to_string());
            let like = forms.find(|form| stem(form) == stem(word));
            let hint =
                like.map_or(String::new(), |form| format!("; one form of it is `{form}.u32`"));
            return Err(line.error(format!("there is no operation `{word:.40}`{hint}")));
        };
        let ty = match typed {
            _ if op.properties().types == Types::Ignored => Type::U32,
            Some((_, ty)) => ty,
            None => return Err(line.error(format!("this needs a type, as in `{op}.u32`"))),
        };
        self.operations.insert(word, (op, ty));
        Ok((op, ty))
    }

    fn finish(mut self, heading: Span, warnings: &mut Vec<Diagnostic>) -> Result<Function> {
        self.require_ended()?;
        if self.labels.is_empty() {
            return Err(Diagnostic::error(heading, "this kernel has no block, such as `b0:`"));
        }
        for (pending, mut line) in std::mem::take(&mut self.pending) {
            match pending {
                Pending::Arguments(id) => self.arguments(&mut line, id)?,
                Pending::Terminator(id) => {
                    self.function.blocks[id].terminator = self.terminator(&mut line)?
                }
            }
            line.end()?;
        }
        let cfg = Cfg::new(&self.function);
        for id in self.function.blocks.indices().filter(|&id| !cfg.is_reachable(id)) {
            let message = "nothing leads to this block, so it is dropped";
            warnings.push(Diagnostic::warning(self.labels[id.index()], message));
            self.function.erase(id);
        }
        verify(&self.function).map_err(|it| Diagnostic { severity: Severity::Error, ..it })?;
        Ok(self.function)
    }

    fn arguments(&mut self, line: &mut Lexer<'a>, id: InstId) -> Result<()> {
        let (op, ty) = (self.function.insts[id].op, self.function.insts[id].ty);
        let mut args = Values::new();
        if op.is_access() {
            args.push(self.space(line)?);
            let space = self.function.as_space(args[0]);
            // `printf` keeps its output there, by volatile accesses.
            if space == Some(Space::Constant) && op.has_effect() && !op.synchronises() {
                return Err(line.error("constant memory cannot be written"));
            }
            line.expect("[")?;
            args.push(self.value(line, op.argument_type(ty, 1, space))?);
            line.expect("]")?;
        }
        while if args.is_empty() { !line.peek().is_empty() } else { line.eat(",") } {
            args.push(self.value(line, op.argument_type(ty, args.len(), None))?);
        }
        let guard = line.eat("if").then(|| self.value(line, Type::Bool)).transpose()?;
        (self.function.insts[id].args, self.function.insts[id].guard) = (args, guard);
        Ok(())
    }

    fn space(&mut self, line: &mut Lexer<'a>) -> Result<Value> {
        if line.eat("space") {
            line.expect("(")?;
            let chosen = self.value(line, Type::U32)?;
            return line.expect(")").map(|()| chosen);
        }
        let buffer = |word: &str| {
            let Input::Argument { index, .. } = *self.inputs.get(word)? else { return None };
            let kind = self.function.signature.arguments[usize::from(index)].kind;
            let ArgumentKind::Global { bti } = kind else { return None };
            Some(Space::Buffer(bti))
        };
        let named = |word| Space::NAMED.into_iter().find(|it| it.name() == word).or(buffer(word));
        let space = line.parse("a global argument, constant, local, private or absolute", named)?;
        Ok(self.function.space(space))
    }

    fn terminator(&mut self, line: &mut Lexer<'a>) -> Result<Terminator> {
        Ok(match line.take() {
            "return" => Terminator::Return,
            "jump" => Terminator::Jump(self.edge(line)?),
            _ => {
                let condition = self.value(line, Type::Bool)?;
                let mut edge = || line.expect(",").and_then(|()| self.edge(line));
                Terminator::Branch(condition, [edge()?, edge()?])
            }
        })
    }

    fn edge(&mut self, line: &mut Lexer<'a>) -> Result<Edge> {
        let mut edge =
            Edge::to(line.parse("the label of a block", |it| self.blocks.get(it).copied())?);
        line.list(&mut |line| {
            let param = self.function.blocks[edge.to].params.get(edge.args.len());
            let width = param.map_or(Width::Dword, |&param| self.function.width(param));
            self.value(line, width.unsigned()).map(|arg| edge.args.push(arg))
        })?;
        Ok(edge)
    }

    /// A constant or an input is read as a `ty`, unless a suffix gives another width.
    fn value(&mut self, line: &mut Lexer<'a>, mut ty: Type) -> Result<Value> {
        let (word, span) = (line.word("a value")?, line.last);
        if let Some(&value) = self.values.get(word) {
            return Ok(value);
        }
        if line.eat(":") {
            ty = line.width()?.unsigned();
        }
        if let Some(input) = self.input(word) {
            return Ok(self.function.input(input, input.width().unwrap_or(ty.width())));
        }
        match constant(word, ty) {
            Some(bits) => Ok(self.function.constant(bits, ty.width())),
            None if word == words::UNDEFINED => Ok(self.function.undefined(ty.width())),
            None if word.starts_with(|it: char| it.is_ascii_digit() || "+-.".contains(it)) => {
                Err(Diagnostic::error(span, format!("`{word:.40}` is not a {}", ty.name())))
            }
            None => Err(Diagnostic::error(span, format!("`{word:.40}` is not defined"))),
        }
    }

    fn input(&self, word: &str) -> Option<Input> {
        let argument = |name: &str| match self.inputs.get(name)? {
            Input::Argument { index, .. } => Some(*index),
            _ => None,
        };
        if let Some(&input) = self.inputs.get(word) {
            Some(input)
        } else if let Some(register) = word.strip_prefix(words::FREE) {
            register.parse().ok().map(Input::Free)
        } else if let Some((name, offset)) = word.split_once('+') {
            Some(Input::Argument { index: argument(name)?, offset: offset.parse().ok()? })
        } else {
            let (name, field) = word.split_once('.')?;
            if field == words::BUFFER_OFFSET {
                return argument(name).map(Input::BufferOffset);
            }
            let field = *ImageField::ALL.iter().find(|it| *it.row() == field)?;
            Some(Input::ImageInfo { argument: argument(name)?, field })
        }
    }
}

/// Hex gives the bits of any type. An integer may have either sign.
fn constant(word: &str, ty: Type) -> Option<u64> {
    let width = ty.width();
    let fits =
        |&bits: &u64| ty.real(bits).is_finite() || !word.contains(|it: char| it.is_numeric());
    match (word.strip_prefix("0x"), ty) {
        (_, Type::Bool) => word.parse::<bool>().ok().map(u64::from),
        (Some(digits), _) => u64::from_str_radix(digits, 16).ok().filter(|&it| it <= width.mask()),
        (None, Type::F32) => word.parse::<f32>().ok().map(|it| it.to_bits().into()).filter(fits),
        (None, Type::F16 | Type::F64) => word.parse().ok().map(|it| ty.real_bits(it)).filter(fits),
        (None, _) => {
            let range = width.signed().range().0..=width.unsigned().range().1;
            word.parse::<i128>().ok().filter(|it| range.contains(it)).map(|it| it as u64)
        }
    }
}
