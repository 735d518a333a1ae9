//! The statements of one function or fragment, before they are given a meaning.

use super::{
    cursor::{Cursor, is_name_byte, is_word_byte},
    locate,
    opcodes::{Directive, Meaning},
    statement::{self, Registers, Statement},
};
use crate::{
    ir::Width,
    support::{
        diagnostic::{Diagnostic, Fix, Result, Span},
        limits::Limit,
    },
};

pub struct Dump<'a> {
    /// Where it starts, with the prefix of its lines.
    pub start: Cursor<'a>,
    pub span: Span,
    pub heading: Option<Statement<'a>>,
    pub is_ended: bool,
    /// Whether it has a `##` line or an omission, as only Beignet's own text does.
    pub has_marks: bool,
    /// Whether it declares a register that is not special.
    pub has_declarations: bool,
    /// Each `...` among the declarations, or anywhere in a fragment.
    pub omissions: Vec<Span>,
    pub registers: Registers<'a>,
    /// All but the declarations of registers.
    pub directives: Vec<(Directive, Statement<'a>)>,
    pub instructions: Vec<Statement<'a>>,
}

/// Every function in the text, or else its one fragment, or else nothing.
pub fn parse(text: &str) -> Result<Vec<Dump<'_>>> {
    let mut dumps: Vec<Dump> = Vec::new();
    let mut from = 0;
    while let Some(start) = locate::function(text, from) {
        let dump = Dump::parse(start, text.len())?;
        Limit::Kernels.check(dumps.len() as u64 + 1, dump.span)?;
        from = dump.span.end as usize;
        dumps.push(dump);
    }
    if dumps.is_empty()
        && let Some((start, end)) = locate::fragment(text)
    {
        dumps.push(Dump::parse(start, end)?);
    }
    Ok(dumps)
}

impl<'a> Dump<'a> {
    fn parse(start: Cursor<'a>, end: usize) -> Result<Self> {
        let mut dump = Self {
            start,
            span: start.span_from(start.at),
            heading: None,
            is_ended: false,
            has_marks: false,
            has_declarations: false,
            omissions: Vec::new(),
            registers: Registers::default(),
            directives: Vec::new(),
            instructions: Vec::new(),
        };
        let mut cursor = start;
        dump.registers.all.reserve(128);
        while !dump.is_ended && cursor.at < end {
            match cursor.peek() {
                Some(b'#') => dump.skip_counts(&mut cursor),
                Some(b'`') if dump.heading.is_some() && cursor.eat("```") => break,
                Some(b'.') if dump.declare_quickly(&mut cursor).is_some() => {}
                _ if dump.skip_omission(&mut cursor)? => {}
                _ => {
                    let statement = statement::parse(&mut cursor, &mut dump.registers)?;
                    dump.add(statement)?;
                }
            }
            dump.span.end = cursor.at as u32;
            cursor.skip_blanks();
        }
        Ok(dump)
    }

    pub fn name(&self) -> &'a str {
        self.heading.as_ref().map_or("fragment", |heading| heading.word)
    }

    /// Whether it is as Beignet prints it, and not as someone would type it.
    pub fn is_printed(&self) -> bool {
        self.has_marks || self.has_declarations
    }

    /// Whether instructions may be missing.
    pub fn is_cut(&self) -> bool {
        self.heading.is_none() || !self.is_ended
    }

    /// Whether registers and results may have their other ends in text that is not here.
    pub fn is_partial(&self) -> bool {
        self.is_cut() || !self.is_printed()
    }

    /// Whether the kernel may have arguments that no line declares.
    pub fn may_lack_arguments(&self) -> bool {
        let is_whole = self.is_printed() && self.omissions.is_empty();
        self.heading.is_none() || (!is_whole && self.first_argument().is_none())
    }

    /// The number of the first argument's register.
    pub fn first_argument(&self) -> Option<u32> {
        self.first(Directive::Input).map(|it| self.registers.all[it.sources[0].register].number)
    }

    pub fn first(&self, wanted: Directive) -> Option<&Statement<'a>> {
        self.directives.iter().find(|(directive, _)| *directive == wanted).map(|found| &found.1)
    }

    /// What stands in a span, without the blanks and prefixes between.
    pub fn words(&self, span: Span) -> Vec<&'a str> {
        let mut cursor = self.start;
        cursor.at = span.start as usize;
        let mut words = Vec::new();
        while cursor.at < span.end as usize {
            let start = cursor.at;
            cursor.token();
            words.push(&cursor.text[start..cursor.at.min(span.end as usize)]);
            cursor.skip_blanks();
        }
        words
    }

    /// Adds a line at the top.
    pub fn insertion(&self, line: &str) -> Fix {
        let (at, text) = match &self.heading {
            Some(heading) => (heading.span.end, format!("\n{line}")),
            None => (self.span.start, format!("{line}\n")),
        };
        Fix { at, replaces: 0, text }
    }

    /// Skips `## 4 input registers ##`, which tells nothing new, or a comment after one `#`.
    fn skip_counts(&mut self, cursor: &mut Cursor) {
        if cursor.take_while(|byte| byte == b'#').len() == 1 {
            return cursor.skip_line();
        }
        let mut ahead = *cursor;
        loop {
            ahead.skip_blanks();
            match ahead.take_while(is_word_byte) {
                "input" | "output" | "pushed" => {}
                "register" | "registers" | "block" | "blocks" => self.has_marks = true,
                word if word.parse::<u32>().is_ok() => {}
                _ => return,
            }
            *cursor = ahead;
        }
    }

    fn skip_omission(&mut self, cursor: &mut Cursor) -> Result<bool> {
        let start = cursor.at;
        let rest = &cursor.text.as_bytes()[start..];
        let may_be_one = matches!(rest, [b'[' | b'<' | b'(' | 0x80.., ..] | [b'.', b'.', ..]);
        let marks = ["...", "…", "[...]", "[…]", "(...)", "<snip>", "[snip]"];
        if !may_be_one || !marks.iter().any(|mark| cursor.eat(mark)) {
            return Ok(false);
        }
        while cursor.eat("..") {}
        if !cursor.rest().starts_with(".d") {
            cursor.eat(".");
        }
        let span = cursor.span_from(start);
        if self.heading.is_some() && !self.instructions.is_empty() {
            let message = "instructions are left out here: paste them all, or remove the \
                `.decl_function` line to compile the rest as a fragment";
            return Err(Diagnostic::error(span, message));
        }
        self.has_marks = true;
        self.omissions.push(span);
        Ok(true)
    }

    fn add(&mut self, statement: Statement<'a>) -> Result<()> {
        let count = self.instructions.len() + self.directives.len();
        Limit::Instructions.check(count as u64 + 1, statement.span)?;
        match statement.opcode.meaning {
            Meaning::Directive(Directive::Register) => self.declare(&statement)?,
            Meaning::Directive(Directive::End) => self.is_ended = true,
            Meaning::Directive(Directive::Function) if statement.span.start == self.span.start => {
                if statement.word.is_empty() {
                    return Err(statement.error("the function has no name"));
                }
                self.heading = Some(statement);
            }
            Meaning::Directive(Directive::Function) => {
                return Err(statement.error("the function before this one has no `.end_function`"));
            }
            Meaning::Directive(directive) => self.directives.push((directive, statement)),
            _ => {
                // The declarations come first, and there is about one for each instruction.
                if self.instructions.is_empty() {
                    self.instructions.reserve(self.registers.all.len());
                }
                self.instructions.push(statement)
            }
        }
        Ok(())
    }

    /// Most of a dump is declarations, so those that stand just as printed skip the general parser.
    fn declare_quickly(&mut self, cursor: &mut Cursor<'a>) -> Option<()> {
        let mut ahead = *cursor;
        ahead.eat(".decl.").then_some(())?;
        let width = if ahead.eat(Width::Dword.name()) {
            Width::Dword
        } else {
            *Width::ALL.iter().rfind(|width| ahead.eat(width.name()))?
        };
        ahead.eat(" %").then_some(())?;
        let number = ahead.number()?;
        let name = if ahead.eat(" ") { ahead.take_while(is_name_byte) } else { "" };
        matches!(ahead.text.as_bytes()[ahead.at..], [b'\n', b'.' | b'#', ..]).then_some(())?;
        let id = self.registers.numbered(number)?;
        let register = Some(&mut self.registers.all[id]).filter(|it| it.width.is_none())?;
        (register.width, register.name) = (Some(width), name);
        register.declaration = ahead.span_from(cursor.at);
        self.has_declarations |= name.is_empty();
        *cursor = ahead;
        Some(())
    }

    fn declare(&mut self, statement: &Statement<'a>) -> Result<()> {
        let Some(&width) = Width::ALL.iter().rfind(|width| width.name() == statement.modifiers)
        else {
            return Err(statement.bad_head("the width must be bool, byte, word, dword or qword"));
        };
        let register = &mut self.registers.all[statement.sources[0].register];
        if register.width.replace(width).is_some_and(|earlier| earlier != width) {
            let message = format!("%{} is already declared with another width", register.number);
            return Err(statement.error(message));
        }
        register.name = statement.word;
        register.declaration = statement.span;
        self.has_declarations |= register.name.is_empty();
        Ok(())
    }
}
