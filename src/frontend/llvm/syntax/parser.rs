//! The parser's place in the text, and the grammar of types and attributes.

use rustc_hash::FxHashMap;

use super::{
    Shape, Space, TypeId, Types,
    body::Names,
    lexer::{Kind, Lexer, Token},
    operand::starts_constant,
};
use crate::{
    ir::Type,
    support::{
        diagnostic::{Diagnostic, Result, Span},
        limits::Limit,
    },
};

/// The few attributes and flags that matter.
#[derive(Default)]
pub struct Attributes {
    pub align: Option<u32>,
    pub by_value: Option<TypeId>,
    pub space: Option<Space>,
    pub is_kernel: bool,
    pub is_constant: bool,
    pub is_external: bool,
    pub is_volatile: bool,
    pub is_atomic: bool,
    pub may_fuse: bool,
    pub may_approximate: bool,
}

#[derive(Clone, Copy)]
pub enum NamedType {
    /// Where its definition starts. It is read at its first use, since uses may come first.
    Unread(usize),
    Read(TypeId),
}

pub struct Parser<'a> {
    pub text: &'a str,
    pub token: Token<'a>,
    /// Where the token before ended.
    end: u32,
    lexer: Lexer<'a>,
    depth: u64,
    pub types: Types,
    pub named_types: FxHashMap<&'a str, NamedType>,
    /// Where each numbered metadata node starts.
    pub nodes: FxHashMap<&'a str, usize>,
    /// The bytes of nodes that have been read for the functions that name them.
    pub reread: usize,
    pub names: Names<'a>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, pointer_bytes: u32) -> Self {
        let mut lexer = Lexer::new(text, 0);
        Self {
            text,
            token: lexer.token(),
            end: 0,
            lexer,
            depth: 0,
            types: Types::new(pointer_bytes),
            named_types: FxHashMap::default(),
            nodes: FxHashMap::default(),
            reread: 0,
            names: Names::default(),
        }
    }

    pub fn advance(&mut self) -> Token<'a> {
        self.end = self.token.span.end;
        std::mem::replace(&mut self.token, self.lexer.token())
    }

    pub fn second(&self) -> Token<'a> {
        { self.lexer }.token()
    }

    pub fn skip_line(&mut self) {
        self.lexer.skip_line();
        self.advance();
    }

    /// Reads something elsewhere in the text, and comes back.
    pub fn visit<T>(&mut self, at: usize, read: impl FnOnce(&mut Self) -> T) -> T {
        let place = (self.token, self.end, self.lexer);
        self.lexer = Lexer::new(self.text, at);
        self.advance();
        let found = read(self);
        (self.token, self.end, self.lexer) = place;
        found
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

    pub fn is(&self, text: &str) -> bool {
        matches!(self.token.kind, Kind::Word | Kind::Mark) && self.token.text == text
    }

    pub fn is_at_line_end(&self) -> bool {
        self.token.starts_line || self.token.kind == Kind::End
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

    pub fn take(&mut self, kind: Kind, what: &str) -> Result<Token<'a>> {
        if self.token.kind == kind { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Diagnostic {
        let Span { start, end } = self.token.span;
        if self.token.kind == Kind::End {
            let last = self.text.floor_char_boundary(self.end.saturating_sub(1) as usize);
            let span = Span::new(last..self.end as usize);
            return Diagnostic::error(span, format!("expected {what}, but the text ends here"));
        }
        let found = &self.text[start as usize..end as usize];
        let found = found[..found.floor_char_boundary(40)].escape_debug();
        Diagnostic::error(self.token.span, format!("expected {what}, not `{found}`"))
    }

    pub fn count(&mut self) -> Result<u32> {
        let count = self.token.text.parse().ok().filter(|_| self.token.kind == Kind::Number);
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
                (Kind::Mark, "(" | "[" | "{" | "<") => open += 1,
                (Kind::Mark, ")" | "]" | "}" | ">") => open -= 1,
                (Kind::End, _) if open == 0 => return Err(self.expected("more")),
                (Kind::End, _) => return Err(Diagnostic::error(start, "this is never closed")),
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
            if self.token.kind == Kind::String {
                self.advance();
                self.eat("=");
                continue;
            }
            let word = self.token.text;
            if self.token.kind != Kind::Word || starts_type(word) || starts_constant(word) {
                return Ok(found);
            }
            if self.is("addrspace") {
                found.space = Some(self.address_space()?);
                continue;
            }
            self.advance();
            match word {
                "align" => found.align = Some(self.alignment()?),
                "cc" => found.is_kernel = self.count()? == 76,
                "byval" | "byref" => {
                    self.expect("(")?;
                    found.by_value = Some(self.sized_type()?);
                    self.expect(")")?;
                }
                "spir_kernel" => found.is_kernel = true,
                "constant" => found.is_constant = true,
                "external" | "extern_weak" => found.is_external = true,
                "volatile" => found.is_volatile = true,
                "atomic" => found.is_atomic = true,
                "contract" => found.may_fuse = true,
                "arcp" | "afn" => found.may_approximate = true,
                "fast" => (found.may_fuse, found.may_approximate) = (true, true),
                // A constant expression's operands stand apart from its flags.
                _ if self.is("(") && self.token.span.start == self.end => self.skip_group()?,
                _ => {}
            }
        }
    }

    fn address_space(&mut self) -> Result<Space> {
        if !self.eat("addrspace") {
            return Ok(Space::Private);
        }
        self.expect("(")?;
        let span = self.token.span;
        let space = match self.count()? {
            0 => Space::Private,
            1 | 5 | 6 => Space::Global,
            2 => Space::Constant,
            3 => Space::Local,
            4 => Space::Generic,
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
        let is_known = token.kind == Kind::Word && starts_type(token.text);
        if !(is_known || is_bracket || token.kind == Kind::Local) {
            return Err(self.expected("a type"));
        }
        self.advance();
        let shape = match token.text {
            _ if token.kind == Kind::Local => return self.named_type(token),
            "void" | "label" | "metadata" | "token" | "opaque" => Shape::Void,
            "half" => Shape::Real(Type::F16),
            "float" => Shape::Real(Type::F32),
            "double" => Shape::Real(Type::F64),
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
        match self.named_types.get(name.text) {
            Some(&NamedType::Read(ty)) => Ok(ty),
            Some(&NamedType::Unread(at)) => {
                self.named_types.insert(name.text, NamedType::Read(self.types.intern(EMPTY)));
                let ty = self.visit(at, Self::any_type)?;
                self.named_types.insert(name.text, NamedType::Read(ty));
                Ok(ty)
            }
            None => Err(Diagnostic::error(name.span, "expected a type; none has this name")),
        }
    }
}

/// Stands for a type within its own definition, as in a pointer to an array of it.
const EMPTY: Shape = Shape::Structure { fields: Vec::new(), packed: false };

pub fn ensure(holds: bool, span: Span, message: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Diagnostic::error(span, message)) }
}

fn object_space(name: &str) -> Space {
    match name.get(..5) {
        Some("image" | "Image") => Space::Image,
        Some("sampl" | "Sampl") => Space::Sampler,
        _ => Space::Handle,
    }
}

fn starts_type(word: &str) -> bool {
    matches!(word.as_bytes(), [b'i', b'0'..=b'9', ..])
        || matches!(word, "void" | "half" | "float" | "double" | "ptr" | "target")
        || matches!(word, "label" | "metadata" | "token" | "opaque")
        || matches!(word, "bfloat" | "fp128" | "x86_fp80" | "ppc_fp128")
}
