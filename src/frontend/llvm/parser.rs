//! The parser's place in the text, and the grammar of types and attributes.

use rustc_hash::FxHashMap;

use super::{
    body::Scope,
    index::Index,
    lexer::{Lexer, Token, TokenKind},
    link::Symbols,
    metadata::Node,
    operand::starts_constant,
};
use crate::{
    frontend::opencl::{
        module::{Accuracy, FastMath},
        types::{AddressSpace, Shape, TypeId, Types},
    },
    ir::{Type, Width},
    support::{
        diagnostic::{Diagnostic, Result, Span},
        limits::Limit,
    },
};

/// The bytes of text that count as one step of the translation.
const BYTES_PER_STEP: usize = 64;

/// The attributes and flags that change a meaning. docs/llvm-ir.md says why the others do not.
#[derive(Default)]
pub struct Attributes {
    pub align: Option<u32>,
    pub by_value: Option<TypeId>,
    pub by_reference: Option<TypeId>,
    pub space: Option<AddressSpace>,
    pub is_constant: bool,
    pub is_external: bool,
    pub is_alias: bool,
    pub is_volatile: bool,
    pub is_atomic: bool,
    pub fast_math: FastMath,
}

pub struct Parser<'a> {
    pub text: &'a str,
    pub index: &'a Index,
    pub token: Token<'a>,
    /// Where the token before ended.
    end: u32,
    lexer: Lexer<'a>,
    depth: u64,
    steps: &'a mut u64,
    pub types: Types,
    named_types: FxHashMap<&'a str, TypeId>,
    pub symbols: Symbols<'a>,
    pub scope: Scope<'a>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, index: &'a Index, steps: &'a mut u64) -> Self {
        Self {
            text,
            index,
            token: Token::default(),
            end: 0,
            lexer: Lexer::new(text, 0),
            depth: 0,
            steps,
            types: Types::new(index.pointer_width.unwrap_or(Width::Qword)),
            named_types: FxHashMap::default(),
            symbols: Symbols::default(),
            scope: Scope::default(),
        }
    }

    /// Counts bytes that are read. Many kernels, or many uses, may lead to the same ones.
    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        *self.steps += bytes.div_ceil(BYTES_PER_STEP) as u64;
        Limit::Translation.check(*self.steps, self.token.span)
    }

    pub fn node(&mut self, number: u32) -> Result<Option<Node<'a>>> {
        let node = Node::read(self.text, self.index, number);
        self.spend(node.as_ref().map_or(0, |node| node.length))?;
        Ok(node)
    }

    pub fn advance(&mut self) -> Token<'a> {
        self.end = self.token.span.end;
        std::mem::replace(&mut self.token, self.lexer.token())
    }

    pub fn second(&self) -> Token<'a> {
        { self.lexer }.token()
    }

    pub fn seek(&mut self, at: usize) {
        self.lexer = Lexer::new(self.text, at);
        self.advance();
    }

    /// Reads something elsewhere in the text, and comes back.
    fn visit<T>(&mut self, at: usize, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let before = (self.token, self.end, self.lexer);
        self.seek(at);
        let found = read(self)?;
        self.spend(self.token.span.end as usize - at)?;
        (self.token, self.end, self.lexer) = before;
        Ok(found)
    }

    /// Bounds the recursion through types and constants.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        Limit::TypeNesting.check(self.depth, self.token.span)?;
        let found = read(self);
        self.depth -= 1;
        found
    }

    pub fn span_from(&self, start: Span) -> Span {
        Span { start: start.start, end: self.end.max(start.end) }
    }

    /// The instruction that is being read, as far as it has been.
    pub fn instruction_span(&self) -> Span {
        self.span_from(self.scope.instruction)
    }

    pub fn is(&self, text: &str) -> bool {
        matches!(self.token.kind, TokenKind::Word | TokenKind::Mark) && self.token.text == text
    }

    pub fn is_at_line_end(&self) -> bool {
        self.token.starts_line || self.token.kind == TokenKind::End
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.is(text);
        if found {
            self.advance();
        }
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn take(&mut self, kind: TokenKind, what: &str) -> Result<Token<'a>> {
        if self.token.kind == kind { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Diagnostic {
        let Span { start, end } = self.token.span;
        if self.token.kind == TokenKind::End {
            let last = self.text.floor_char_boundary(self.end.saturating_sub(1) as usize);
            let span = Span::new(last..self.end as usize);
            return Diagnostic::error(span, format!("expected {what}, but the text ends here"));
        }
        let found = &self.text[start as usize..end as usize];
        let found = found[..found.floor_char_boundary(40)].escape_debug();
        Diagnostic::error(self.token.span, format!("expected {what}, not `{found}`"))
    }

    pub fn count(&mut self) -> Result<u32> {
        let count = self.token.text.parse().ok().filter(|_| self.token.kind == TokenKind::Number);
        let count = count.ok_or_else(|| self.expected("a whole number below 2³²"))?;
        self.advance();
        Ok(count)
    }

    /// Null has an alignment of 2³², and 32-bit offsets can show no more than half of that.
    pub fn alignment(&mut self) -> Result<u32> {
        let span = self.token.span;
        if self.token.text == "4294967296" {
            self.advance();
            return Ok(1 << 31);
        }
        let align = self.count()?;
        ensure(align.is_power_of_two(), span, "an alignment must be a power of two")?;
        Ok(align)
    }

    /// Reads items between commas, and the mark that closes them.
    pub fn list(
        &mut self,
        close: &str,
        item: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if self.eat(close) {
            return Ok(());
        }
        item(self)?;
        while self.eat(",") {
            item(self)?;
        }
        self.expect(close)
    }

    /// Skips one token, or a bracket with all that it holds.
    pub fn skip_group(&mut self) -> Result<()> {
        let start = self.token.span;
        let mut open = 0;
        loop {
            let token = self.advance();
            match (token.kind, token.text) {
                (TokenKind::Mark, "(" | "[" | "{" | "<") => open += 1,
                (TokenKind::Mark, ")" | "]" | "}" | ">") => open -= 1,
                (TokenKind::End, _) if open == 0 => return Err(self.expected("more")),
                (TokenKind::End, _) => {
                    return Err(Diagnostic::error(start, "this is never closed"));
                }
                _ => {}
            }
            if open <= 0 {
                return Ok(());
            }
        }
    }

    /// Reads all the words up to a type or a value.
    pub fn attributes(&mut self) -> Result<Attributes> {
        let mut found = Attributes::default();
        loop {
            if self.token.kind == TokenKind::String {
                self.advance();
                self.eat("=");
                continue;
            }
            let word = self.token.text;
            if self.token.kind != TokenKind::Word || starts_type(word) || starts_constant(word) {
                return Ok(found);
            }
            if self.is("addrspace") {
                found.space = Some(self.address_space()?);
                continue;
            }
            self.advance();
            match word {
                "align" => found.align = Some(self.alignment()?),
                "cc" => drop(self.count()?),
                "byval" | "byref" => {
                    self.expect("(")?;
                    let kept =
                        if word == "byval" { &mut found.by_value } else { &mut found.by_reference };
                    *kept = Some(self.sized_type()?);
                    self.expect(")")?;
                }
                "alias" | "ifunc" => found.is_alias = true,
                "constant" => found.is_constant = true,
                "external" | "extern_weak" | "externally_initialized" => found.is_external = true,
                "volatile" => found.is_volatile = true,
                "atomic" => found.is_atomic = true,
                "contract" => found.fast_math.contract = true,
                "arcp" => {
                    found.fast_math.accuracy = found.fast_math.accuracy.max(Accuracy::Reciprocal)
                }
                "afn" => found.fast_math.accuracy = Accuracy::Approximate,
                "fast" => {
                    found.fast_math = FastMath { contract: true, accuracy: Accuracy::Approximate }
                }
                // A constant expression's operands stand apart from its flags.
                _ if self.is("(") && self.token.span.start == self.end => self.skip_group()?,
                _ => {}
            }
        }
    }

    fn address_space(&mut self) -> Result<AddressSpace> {
        if !self.eat("addrspace") {
            return Ok(AddressSpace::Private);
        }
        self.expect("(")?;
        let span = self.token.span;
        let space = match self.count()? {
            0 => AddressSpace::Private,
            1 | 5 | 6 => AddressSpace::Global,
            2 => AddressSpace::Constant,
            3 => AddressSpace::Local,
            4 => AddressSpace::Generic,
            _ => return Err(Diagnostic::error(span, "SPIR has no such address space")),
        };
        self.expect(")")?;
        Ok(space)
    }

    pub fn sized_type(&mut self) -> Result<TypeId> {
        let start = self.token.span;
        let ty = self.any_type()?;
        ensure(ty != Types::VOID, self.span_from(start), "this type has no size")?;
        Ok(ty)
    }

    /// The type of something that registers hold.
    pub fn value_type(&mut self) -> Result<TypeId> {
        let start = self.token.span;
        let ty = self.sized_type()?;
        Limit::Scalars.check(self.types[ty].leaves.into(), self.span_from(start))?;
        Ok(ty)
    }

    /// A function's type stands for its result's, which is all that a call needs of it.
    pub fn any_type(&mut self) -> Result<TypeId> {
        let start = self.token;
        let mut ty = self.nested(Self::base_type)?;
        loop {
            if self.is("(") {
                self.skip_group()?;
            } else if self.is("*") || self.is("addrspace") {
                let space = self.address_space()?;
                self.expect("*")?;
                let object = start.text.strip_prefix("opencl.").filter(|_| ty == Types::VOID);
                ty = self.types.intern(Shape::Pointer(object.map_or(space, object_space)));
            } else {
                Limit::TypeNesting.check(self.types[ty].depth.into(), start.span)?;
                return Ok(ty);
            }
        }
    }

    fn base_type(&mut self) -> Result<TypeId> {
        let token = self.token;
        let is_bracket = self.is("[") || self.is("<") || self.is("{");
        let is_known = token.kind == TokenKind::Word && starts_type(token.text);
        if !(is_known || is_bracket || token.kind == TokenKind::Local) {
            return Err(self.expected("a type"));
        }
        self.advance();
        let shape = match token.text {
            _ if token.kind == TokenKind::Local => return self.named_type(token),
            "void" | "label" | "metadata" | "token" | "opaque" => Shape::Void,
            "half" => Shape::Float(Type::F16),
            "float" => Shape::Float(Type::F32),
            "double" => Shape::Float(Type::F64),
            "ptr" => Shape::Pointer(self.address_space()?),
            "target" => {
                let name = self.second().text;
                self.skip_group()?;
                Shape::Pointer(object_space(name.trim_start_matches("spirv.")))
            }
            "{" => self.structure(false)?,
            "<" if self.eat("{") => {
                let shape = self.structure(true)?;
                self.expect(">")?;
                shape
            }
            "[" | "<" => self.sequence(token)?,
            name => match name[1..].parse() {
                Ok(bits @ 1..=1024) => Shape::Integer(bits),
                _ => {
                    let message = format!("the type `{name}` is not supported");
                    return Err(Diagnostic::error(token.span, message));
                }
            },
        };
        Ok(self.types.intern(shape))
    }

    fn structure(&mut self, packed: bool) -> Result<Shape> {
        let mut fields = Vec::new();
        self.list("}", &mut |parser| parser.sized_type().map(|field| fields.push(field)))?;
        Ok(Shape::Structure { fields, packed })
    }

    fn sequence(&mut self, open: Token<'a>) -> Result<Shape> {
        let count = self.count()?;
        self.expect("x")?;
        let element = self.sized_type()?;
        if open.text == "[" {
            self.expect("]")?;
            return Ok(Shape::Array(count, element));
        }
        self.expect(">")?;
        let span = self.span_from(open.span);
        Limit::Scalars.check(count.into(), span)?;
        let holds_scalars = count > 0 && self.types[element].depth == 0;
        ensure(holds_scalars, span, "a vector must hold one or more numbers or pointers")?;
        Ok(Shape::Vector(count, element))
    }

    fn named_type(&mut self, name: Token<'a>) -> Result<TypeId> {
        // Only through a pointer may a type hold itself, and a pointer needs no pointee.
        if self.is("*") || self.is("addrspace") {
            return Ok(Types::VOID);
        }
        if let Some(&ty) = self.named_types.get(name.text) {
            return Ok(ty);
        }
        let Some(&at) = self.index.types.get(name.text) else {
            return Err(Diagnostic::error(name.span, "expected a type; none has this name"));
        };
        self.named_types.insert(name.text, self.types.intern(EMPTY));
        let ty = self.visit(at, Self::any_type)?;
        self.named_types.insert(name.text, ty);
        Ok(ty)
    }
}

/// Stands for a type within its own definition, as in a pointer to an array of it.
const EMPTY: Shape = Shape::Structure { fields: Vec::new(), packed: false };

pub fn ensure(holds: bool, span: Span, message: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Diagnostic::error(span, message)) }
}

fn object_space(name: &str) -> AddressSpace {
    match name.get(..5) {
        Some("image" | "Image") => AddressSpace::Image,
        Some("sampl" | "Sampl") => AddressSpace::Sampler,
        _ => AddressSpace::Handle,
    }
}

fn starts_type(word: &str) -> bool {
    matches!(word.as_bytes(), [b'i', b'0'..=b'9', ..])
        || matches!(word, "void" | "half" | "float" | "double" | "ptr" | "target")
        || matches!(word, "label" | "metadata" | "token" | "opaque")
        || matches!(word, "bfloat" | "fp128" | "x86_fp80" | "ppc_fp128")
}
