//! Parses one instruction or directive by its printed form.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    cursor::{Cursor, is_same, is_word_byte},
    opcodes::{Meaning, Opcode},
};
use crate::{
    ir::{Type, Width},
    support::{
        diagnostic::{Diagnostic, Result, Span},
        index::index_type,
        limits::Limit,
    },
};

index_type! { pub struct RegisterId; }

#[derive(Default)]
pub struct Register<'a> {
    pub number: u32,
    pub width: Option<Width>,
    /// Of a special register, or else empty.
    pub name: &'a str,
    pub declaration: Span,
    pub is_written: bool,
}

#[derive(Default)]
pub struct Registers<'a> {
    pub all: IndexVec<RegisterId, Register<'a>>,
    by_number: FxHashMap<u32, RegisterId>,
}

impl Registers<'_> {
    /// Gives nothing past the limit.
    #[inline]
    pub fn numbered(&mut self, number: u64) -> Option<RegisterId> {
        let number = (number <= Limit::Register.most()).then_some(number as u32)?;
        // A dump declares its registers in order, which saves the map.
        if self.all.get(number as usize).is_some_and(|register| register.number == number) {
            return Some(RegisterId::from_raw(number));
        }
        let new = Register { number, ..Register::default() };
        if self.by_number.is_empty() && self.all.len() == number as usize {
            return Some(self.all.push(new));
        }
        Some(*self.by_number.entry(number).or_insert_with(|| self.all.push(new)))
    }
}

#[derive(Clone, Copy)]
pub struct Operand {
    pub register: RegisterId,
    pub span: Span,
}

pub struct Statement<'a> {
    pub opcode: &'static Opcode,
    pub span: Span,
    /// The name and its suffixes.
    pub head: Span,
    pub types: SmallVec<[Type; 2]>,
    /// The suffixes after the types.
    pub modifiers: &'a str,
    pub destinations: SmallVec<[Operand; 1]>,
    pub sources: SmallVec<[Operand; 3]>,
    /// How many sources there are up to the end of a list of them.
    pub listed: u8,
    /// Labels, offsets and surfaces, in their order.
    pub numbers: SmallVec<[u32; 4]>,
    /// The register that chooses the surface.
    pub surface: Option<Operand>,
    /// A name or a value.
    pub word: &'a str,
    /// Of the value, or of the bytes in hexadecimal.
    pub value: Span,
    pub is_inverted: bool,
}

impl Statement<'_> {
    pub fn reads(&self) -> impl Iterator<Item = Operand> {
        self.sources.iter().copied().chain(self.surface)
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.span, message)
    }

    /// Says what is wrong with the suffixes, and how they should be.
    pub fn bad_head(&self, problem: &str) -> Diagnostic {
        Diagnostic::error(self.head, format!("{problem}: the form is `{}`", self.opcode.form()))
    }
}

/// A type's name comes first among its spellings. Releases before 1.2 dropped a letter.
const TYPES: [(&str, Type); 15] = [
    ("int32", Type::S32),
    ("uint32", Type::U32),
    ("float", Type::F32),
    ("int64", Type::S64),
    ("uint64", Type::U64),
    ("int16", Type::S16),
    ("uint16", Type::U16),
    ("int8", Type::S8),
    ("uint8", Type::U8),
    ("bool", Type::Bool),
    ("half", Type::F16),
    ("double", Type::F64),
    ("uin16", Type::U16),
    ("uin32", Type::U32),
    ("uin64", Type::U64),
];

pub fn type_name(ty: Type) -> &'static str {
    TYPES.iter().find(|row| row.1 == ty).map_or("", |row| row.0)
}

/// Splits at the first dot that does not lead.
pub fn split_head(head: &str) -> (&str, &str) {
    match head.as_bytes().get(1..).and_then(|rest| rest.iter().position(|&byte| byte == b'.')) {
        Some(at) => (&head[..=at], &head[at + 2..]),
        None => (head, ""),
    }
}

pub fn starts_statement(mut cursor: Cursor) -> bool {
    cursor.eat("##")
        || cursor.eat("...")
        || Opcode::named(split_head(cursor.take_while(is_word_byte)).0).is_some()
}

/// The start of a token, short enough for a message.
pub fn excerpt(text: &str) -> String {
    text.chars().take(40).flat_map(char::escape_debug).collect()
}

#[inline(always)]
pub fn parse<'a>(cursor: &mut Cursor<'a>, registers: &mut Registers<'a>) -> Result<Statement<'a>> {
    let start = cursor.at;
    let (name, mut modifiers) = split_head(cursor.take_while(is_word_byte));
    let Some(opcode) = Opcode::named(name) else {
        cursor.at = start;
        return Err(unknown(*cursor, name));
    };
    let head = cursor.span_from(start);
    if let Meaning::Refused(need) = opcode.meaning {
        let message = format!("{} is not supported: it needs {need}", opcode.name);
        return Err(Diagnostic::error(head, message));
    }
    let mut types = SmallVec::new();
    while !name.starts_with('.') && !modifiers.is_empty() {
        let (first, rest) = split_head(modifiers);
        let Some(row) = TYPES.iter().find(|row| is_same(row.0, first)) else { break };
        types.push(row.1);
        modifiers = rest;
    }
    let statement = Statement {
        opcode,
        span: head,
        head,
        types,
        modifiers,
        destinations: SmallVec::new(),
        sources: SmallVec::new(),
        listed: 0,
        numbers: SmallVec::new(),
        surface: None,
        word: "",
        value: Span::default(),
        is_inverted: false,
    };
    let mut parser = Parser { cursor: *cursor, registers, statement, failed_at: 0 };
    if let Err(expected) = parser.follow(opcode.operands) {
        return Err(parser.explain(expected));
    }
    *cursor = parser.cursor;
    parser.statement.span = cursor.span_from(start);
    Ok(parser.statement)
}

#[cold]
fn unknown(mut cursor: Cursor, name: &str) -> Diagnostic {
    let start = cursor.at;
    let token = cursor.token();
    let shown = excerpt(token);
    let message = match Opcode::named(&name.to_ascii_uppercase()) {
        Some(opcode) if token.contains('.') => format!("write `{name}` as `{}`", opcode.name),
        _ if token == "Local" => "a broadcast names its ids from X on, and skips none".to_owned(),
        _ if token.starts_with('%') => format!("`{shown}` is one operand too many"),
        _ => format!(
            "`{shown}` is not a Gen IR opcode or directive: mend the line, or put `//` before it"
        ),
    };
    Diagnostic::error(cursor.span_from(start), message)
}

enum Expected {
    Thing(&'static str),
    /// The rest of the form, from a character that is missing.
    Literal(&'static str),
    SmallerNumber,
}

type Step<T = ()> = std::result::Result<T, Expected>;

struct Parser<'a, 'r> {
    cursor: Cursor<'a>,
    registers: &'r mut Registers<'a>,
    statement: Statement<'a>,
    /// The end of the last thing that was read.
    failed_at: usize,
}

impl Parser<'_, '_> {
    fn follow(&mut self, form: &'static str) -> Step {
        let mut at = 0;
        while let Some(&symbol) = form.as_bytes().get(at) {
            at += 1;
            if symbol == b' ' || symbol == b',' {
                continue;
            }
            let rest = &form[at - 1..];
            self.failed_at = self.cursor.at;
            match symbol {
                b'[' => {
                    let mut depth = 0;
                    let closes = |byte| {
                        depth += i32::from(byte == b'[') - i32::from(byte == b']');
                        depth == 0
                    };
                    let length = rest.bytes().position(closes).unwrap_or(rest.len());
                    let before = self.cursor.at;
                    let sources = self.statement.sources.len();
                    if self.follow(&rest[1..length]).is_err() {
                        self.cursor.at = before;
                        self.statement.sources.truncate(sources);
                    }
                    at += length;
                }
                b'%' => {
                    let repeats = rest.as_bytes()[2..].starts_with("…".as_bytes());
                    self.operands(rest.as_bytes()[1] == b'd', repeats)?;
                    at += 1 + if repeats { '…'.len_utf8() } else { 0 };
                }
                b'N' => {
                    let number = self.number()?;
                    self.statement.numbers.push(number);
                }
                b'V' => self.value()?,
                b'W' => self.name(),
                b'H' => self.hex()?,
                b'B' => self.surface()?,
                _ if self.literal(symbol) => self.statement.is_inverted |= symbol == b'!',
                _ => return Err(Expected::Literal(rest)),
            }
        }
        Ok(())
    }

    /// Text copied from a page's source has entities for its angle brackets.
    fn literal(&mut self, symbol: u8) -> bool {
        self.cursor.skip_blanks();
        if self.cursor.peek() == Some(symbol) {
            self.cursor.at += 1;
            return true;
        }
        (symbol == b'<' && self.cursor.eat("&lt;")) || (symbol == b'>' && self.cursor.eat("&gt;"))
    }

    fn comes_next(&self, wanted: impl Fn(u8) -> bool) -> bool {
        let mut ahead = self.cursor;
        ahead.skip_blanks();
        ahead.peek().is_some_and(wanted)
    }

    fn number(&mut self) -> Step<u32> {
        self.cursor.skip_blanks();
        let number = self.cursor.number().ok_or(Expected::Thing("a number"))?;
        number.try_into().map_err(|_| Expected::Thing("a number of at most 32 bits"))
    }

    #[inline]
    fn operand(&mut self) -> Step<Operand> {
        self.cursor.skip_blanks();
        let start = self.cursor.at;
        if !self.cursor.eat("%") {
            return Err(Expected::Thing("a register"));
        }
        let number = self.cursor.number().ok_or(Expected::Thing("a register with a number"))?;
        let register = self.registers.numbered(number).ok_or(Expected::SmallerNumber)?;
        Ok(Operand { register, span: self.cursor.span_from(start) })
    }

    fn operands(&mut self, are_written: bool, repeats: bool) -> Step {
        while !repeats || self.comes_next(|byte| byte == b'%') {
            let operand = self.operand()?;
            if are_written {
                self.registers.all[operand.register].is_written = true;
                self.statement.destinations.push(operand);
            } else {
                self.statement.sources.push(operand);
            }
            if !repeats {
                break;
            }
            if self.statement.destinations.len().max(self.statement.sources.len()) > 128 {
                return Err(Expected::Thing("fewer registers"));
            }
            self.statement.listed = self.statement.sources.len() as u8;
        }
        Ok(())
    }

    fn value(&mut self) -> Step {
        self.cursor.skip_blanks();
        let start = self.cursor.at;
        if self
            .cursor
            .peek()
            .is_none_or(|byte| !byte.is_ascii_digit() && starts_statement(self.cursor))
        {
            return Err(Expected::Thing("a value"));
        }
        self.statement.word = self.cursor.token();
        self.statement.value = self.cursor.span_from(start);
        Ok(())
    }

    /// A name may be missing, and a wrapped line leaves it on the next.
    fn name(&mut self) {
        let mut ahead = self.cursor;
        ahead.skip_spaces();
        let is_wrapped = matches!(ahead.peek(), Some(b'\n' | b'\r'));
        ahead.skip_blanks();
        let start = ahead;
        if is_wrapped && !ahead.peek().is_some_and(|byte| byte.is_ascii_lowercase() || byte == b'_')
            || ahead.rest().starts_with(".decl")
        {
            return;
        }
        let name = ahead.token();
        let is_statement = || match is_wrapped {
            true => name.contains('.') || name.starts_with("decl_"),
            false => name.contains(['.', '#']) && starts_statement(start),
        };
        if !name.is_empty() && !is_statement() {
            self.statement.word = name;
            self.cursor = ahead;
        }
    }

    /// Long data may have been wrapped.
    fn hex(&mut self) -> Step {
        self.cursor.skip_blanks();
        let start = self.cursor.at;
        let mut ahead = self.cursor;
        loop {
            let token = ahead.token();
            if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_hexdigit()) {
                break;
            }
            self.cursor = ahead;
            ahead.skip_blanks();
        }
        self.statement.value = self.cursor.span_from(start);
        if self.cursor.at == start { Err(Expected::Thing("bytes in hexadecimal")) } else { Ok(()) }
    }

    /// `bti:2` and `bti: %r`; `bti %r` and `bti(mixed) %r` from 1.1; `bti: 2: 3` from 1.0.
    fn surface(&mut self) -> Step {
        if !self.comes_next(|byte| byte == b'b') {
            return Ok(());
        }
        self.cursor.skip_blanks();
        if !self.cursor.eat("bti:") {
            self.follow("bti[(mixed)][:]")?;
        }
        if self.comes_next(|byte| byte == b'%') {
            self.statement.surface = Some(self.operand()?);
            return Ok(());
        }
        self.follow("N")?;
        while self.comes_next(|byte| byte == b':') && self.statement.numbers.len() < 256 {
            self.follow(":N")?;
        }
        Ok(())
    }

    #[cold]
    fn explain(&self, expected: Expected) -> Diagnostic {
        let mut ahead = self.cursor;
        ahead.at = self.failed_at;
        ahead.skip_blanks();
        let (start, is_cut) = (ahead.at, ahead.peek().is_none() || starts_statement(ahead));
        let token = excerpt(ahead.token());
        let what = match expected {
            Expected::Thing(what) => what.to_owned(),
            Expected::Literal(rest) => format!("`{}`", &rest[..1]),
            Expected::SmallerNumber => return Limit::Register.exceeded(ahead.span_from(start)),
        };
        let form = self.statement.opcode.form();
        if is_cut {
            let span = Span::new(self.statement.head.start as usize..self.failed_at);
            return Diagnostic::error(
                span,
                format!("this ends before {what}: the form is `{form}`"),
            );
        }
        let message = format!("expected {what}, found `{token}`: the form is `{form}`");
        Diagnostic::error(ahead.span_from(start), message)
    }
}
