//! Splits the text into instructions, and finds where each id is defined and what is said of it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{grammar, literal};
use crate::{
    frontend::{SourceFile, SourceLocation, SourceMap, margin},
    support::{
        diagnostic::{Diagnostic, Result, Span},
        limits::Limit,
    },
};

/// Each use of an id may look through them all.
const MAX_ANNOTATIONS: usize = 64;

pub fn recognises(text: &str) -> bool {
    text.contains("OpCapability") && text.contains("OpMemoryModel")
}

/// Ids are numbered as they are met, whether they are spelt as names or as numbers.
pub type Id = usize;

#[derive(Clone, Copy, Debug)]
struct Token {
    span: Span,
    id: Option<Id>,
}

#[derive(Debug)]
struct Parts {
    span: Span,
    result: Option<Id>,
    /// The opcode is the first.
    tokens: Range<usize>,
}

#[derive(Debug, Default)]
pub struct File {
    text: String,
    tokens: Vec<Token>,
    instructions: Vec<Parts>,
    /// For each id, its instruction, and those that name, decorate or configure it.
    definitions: Vec<Option<usize>>,
    annotations: FxHashMap<Id, Vec<usize>>,
    pub(super) entry_points: Vec<usize>,
    pub(super) has_32_bit_pointers: bool,
}

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    file: &'a File,
    pub index: usize,
    pub span: Span,
    /// Without its `Op`.
    pub name: &'a str,
    pub result: Option<Id>,
    ty: Option<Id>,
    operands: &'a [Token],
}

/// The words and the strings between two places, with no comments.
fn words(text: &str, Range { mut start, end }: Range<usize>) -> impl Iterator<Item = Span> {
    std::iter::from_fn(move || {
        loop {
            let rest = text[start..end]
                .trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
            start = end - rest.len();
            let mut is_escaped = true;
            let closes = |letter| {
                !std::mem::replace(&mut is_escaped, false) && {
                    is_escaped = letter == '\\';
                    letter == '"'
                }
            };
            let length = match rest.bytes().next()? {
                b';' => rest.find(['\n', '\r']),
                b'"' => rest.find(closes).map(|at| at + 1),
                _ => rest.find(|letter: char| letter.is_whitespace() || letter == ';'),
            };
            let span = Span::new(start..start + length.unwrap_or(rest.len()));
            start = span.end as usize;
            if !rest.starts_with(';') {
                return Some(span);
            }
        }
    })
}

fn is_opcode(word: &str) -> bool {
    word.strip_prefix("Op")
        .is_some_and(|rest| rest.starts_with(|letter: char| letter.is_ascii_uppercase()))
}

impl File {
    /// Whatever stands before the first capability, or after the last function, is passed over.
    pub fn new(text: &str) -> Result<Self> {
        let mut file = Self { text: margin::unquote(text), ..Self::default() };
        let text = &file.text;
        let start = text.find("OpCapability").unwrap_or(0);
        let end = text
            .rfind("OpFunctionEnd")
            .filter(|&at| at > start)
            .map_or(text.len(), |at| at + "OpFunctionEnd".len());
        let (mut ids, mut words, mut result) =
            (FxHashMap::default(), words(text, start..end).peekable(), None);
        while let Some(span) = words.next() {
            let (word, count) = (&text[span.range()], ids.len());
            let id = word.starts_with('%').then(|| *ids.entry(word).or_insert(count));
            if let Some(id) =
                id.filter(|_| words.next_if(|next| &text[next.range()] == "=").is_some())
            {
                result = Some((id, span));
                continue;
            }
            if is_opcode(word) {
                let (result, span) =
                    result.take().map_or((None, span), |(id, span)| (Some(id), span));
                file.instructions.push(Parts {
                    span,
                    result,
                    tokens: file.tokens.len()..file.tokens.len(),
                });
            }
            let last = file.instructions.last_mut().filter(|_| result.is_none());
            let last = last.ok_or_else(|| {
                Diagnostic::error(span, "an opcode such as `OpLoad` is expected here")
            })?;
            (last.span.end, last.tokens.end) = (span.end, last.tokens.end + 1);
            file.tokens.push(Token { span, id });
        }
        drop(words);
        file.definitions = vec![None; ids.len()];
        (0..file.instructions.len()).try_for_each(|index| file.note(index))?;
        Limit::Kernels.check(file.entry_points.len() as u64, Span::default())?;
        if file.entry_points.is_empty() {
            return Err(Diagnostic::error(
                Span::default(),
                "this SPIR-V has no `OpEntryPoint Kernel`",
            ));
        }
        Ok(file)
    }

    fn note(&mut self, index: usize) -> Result<()> {
        let it = self.instruction(index);
        let (span, result) = (it.span, it.result);
        match (it.name, it.word(0).unwrap_or_default()) {
            ("Capability", "Shader") => return Err(it.error("this is a Vulkan or OpenGL shader, with the capability Shader; genplay reads OpenCL kernels")),
            ("Capability", name) if grammar::CAPABILITIES.split(' ').all(|known| known != grammar::usual(name)) => {
                return Err(it.error(format!("the capability {name} is not supported")));
            }
            ("MemoryModel", model @ ("Physical32" | "Physical64")) => self.has_32_bit_pointers = model == "Physical32",
            ("MemoryModel", model) => return Err(it.error(format!("the addressing model {model} is not OpenCL's"))),
            ("EntryPoint", "Kernel") => self.entry_points.push(it.id(1).and(it.string(2)).map(|_| index)?),
            ("Name" | "Decorate" | "DecorateId" | "ExecutionMode" | "ExecutionModeId", _) => {
                let target = it.id(0)?;
                self.annotate(target, &[index], span)?;
            }
            ("GroupDecorate", _) => {
                let (group, targets) = (it.id(0)?, it.ids(1)?);
                let shared = self.annotations.get(&group).cloned().unwrap_or_default();
                Limit::Translation.check((shared.len() * targets.len() * self.instructions.len().isqrt()) as u64, span)?;
                targets.into_iter().try_for_each(|target| self.annotate(target, &shared, span))?;
            }
            _ => {}
        }
        match result.and_then(|id| self.definitions[id].replace(index)) {
            Some(_) => Err(Diagnostic::error(span, "this id is defined twice")),
            None => Ok(()),
        }
    }

    fn annotate(&mut self, target: Id, instructions: &[usize], span: Span) -> Result<()> {
        let all = self.annotations.entry(target).or_default();
        all.extend(instructions);
        if all.len() > MAX_ANNOTATIONS {
            let message = format!("an id has at most {MAX_ANNOTATIONS} names and decorations");
            return Err(Diagnostic::error(span, message));
        }
        Ok(())
    }

    pub(super) fn instruction(&self, index: usize) -> Instruction<'_> {
        let Parts { span, result, ref tokens } = self.instructions[index];
        let (name, mut operands) = (
            &self.text[self.tokens[tokens.start].span.range()][2..],
            &self.tokens[tokens.start + 1..tokens.end],
        );
        let is_typed =
            result.is_some() && grammar::operands(name).is_none_or(|it| it.starts_with('T'));
        let ty = is_typed.then(|| operands.split_off_first()?.id).flatten();
        Instruction { file: self, index, span, name, result, ty, operands }
    }

    pub(super) fn from(&self, index: usize) -> impl Iterator<Item = Instruction<'_>> {
        (index..self.instructions.len()).map(|index| self.instruction(index))
    }

    pub fn kernels(&self) -> Vec<String> {
        self.entry_points.iter().flat_map(|&index| self.instruction(index).string(2)).collect()
    }

    /// Each `OpLine` holds until the next, or to the end of its block.
    pub fn source_map(&self) -> SourceMap {
        let (mut map, mut files, mut location) = (SourceMap::default(), FxHashMap::default(), None);
        for it in self.from(0) {
            let mut file = |at: usize, text: Option<String>| {
                let name = it.definition(at).and_then(|it| it.string(0)).ok()?;
                Some(*files.entry(name.clone()).or_insert_with(|| {
                    map.files.push(SourceFile { name, text });
                    map.files.len() - 1
                }))
            };
            match it.name {
                "Source" => drop(file(2, it.string(3).ok())),
                "Line" => {
                    let (line, column) = (it.number(1).unwrap_or(0), it.number(2).unwrap_or(0));
                    let place = file(0, None).filter(|_| line > 0).map(|file| SourceLocation {
                        file,
                        line,
                        column,
                    });
                    location = place.map(|place| map.add_location(place, None));
                }
                "NoLine" | "Label" | "FunctionEnd" => location = None,
                _ => location.into_iter().for_each(|location| map.add_range(it.span, location)),
            }
        }
        map
    }
}

impl<'a> Instruction<'a> {
    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.span, message)
    }

    pub fn count(self) -> usize {
        self.operands.len()
    }

    /// The operation that an `OpSpecConstantOp` stands for.
    pub fn unwrapped(self) -> Result<Self> {
        Ok(Self { name: self.word(0)?, operands: &self.operands[1..], ..self })
    }

    fn token(self, at: usize) -> Result<Token> {
        self.operands
            .get(at)
            .copied()
            .ok_or_else(|| self.error(format!("Op{} needs more operands", self.name)))
    }

    pub fn word(self, at: usize) -> Result<&'a str> {
        Ok(&self.file.text[self.token(at)?.span.range()])
    }

    pub fn expected(self, at: usize, what: &str) -> Diagnostic {
        self.token(at).map_or_else(
            |error| error,
            |token| Diagnostic::error(token.span, format!("{what} is expected here")),
        )
    }

    pub fn number(self, at: usize) -> Result<u32> {
        let number = literal::integer(self.word(at)?.trim_start_matches('!'));
        number.and_then(|it| it.try_into().ok()).ok_or_else(|| self.expected(at, "a number"))
    }

    pub fn string(self, at: usize) -> Result<String> {
        let inner = self.word(at)?.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
        let parts = inner.ok_or_else(|| self.expected(at, "a string"))?.split("\\\\");
        Ok(parts.map(|part| part.replace('\\', "")).collect::<Vec<_>>().join("\\"))
    }

    pub fn id(self, at: usize) -> Result<Id> {
        self.token(at)?.id.ok_or_else(|| self.expected(at, "an id"))
    }

    pub fn ids(self, from: usize) -> Result<Vec<Id>> {
        (from..self.count()).map(|at| self.id(at)).collect()
    }

    fn defining(self, id: Id, span: Span) -> Result<Self> {
        let index = self.file.definitions[id]
            .ok_or_else(|| Diagnostic::error(span, "nothing defines this id"))?;
        Ok(self.file.instruction(index))
    }

    /// The instruction that defines an operand.
    pub fn definition(self, at: usize) -> Result<Self> {
        self.defining(self.id(at)?, self.token(at)?.span)
    }

    /// The instruction that defines the type of its result.
    pub fn ty(self) -> Result<Self> {
        self.defining(
            self.ty.ok_or_else(|| self.error(format!("Op{} gives no value", self.name)))?,
            self.span,
        )
    }

    /// The decoration or the execution mode of this name on its result. Its parameters start at 2.
    pub fn annotation(self, name: &str) -> Option<Self> {
        self.annotations().find(|it| it.name != "Name" && it.word(1).is_ok_and(|word| word == name))
    }

    pub fn annotations(self) -> impl Iterator<Item = Self> {
        let indices = self.result.and_then(|id| self.file.annotations.get(&id));
        indices.into_iter().flatten().map(move |&index| self.file.instruction(index))
    }

    /// What `OpName` calls its result.
    pub fn given_name(self) -> Option<String> {
        self.annotations().find(|it| it.name == "Name")?.string(1).ok()
    }
}

/// The text with another value for the specialisation constant of this `SpecId`.
pub fn specialise(text: &str, id: u32, value: &str) -> Result<String> {
    let file = File::new(text)?;
    let has_id =
        |it: &Instruction| it.annotation("SpecId").is_some_and(|it| it.number(2) == Ok(id));
    let absent = || {
        Diagnostic::error(
            Span::default(),
            format!("no specialisation constant has the SpecId {id}"),
        )
    };
    let constant = file.from(0).find(has_id).ok_or_else(absent)?;
    let opcode = file.tokens[file.instructions[constant.index].tokens.start].span;
    let (span, new) = match (constant.name, value.trim()) {
        ("SpecConstant", number) if !number.contains(char::is_whitespace) => {
            (constant.token(0)?.span, number)
        }
        ("SpecConstantTrue" | "SpecConstantFalse", "1" | "true") => (opcode, "OpSpecConstantTrue"),
        ("SpecConstantTrue" | "SpecConstantFalse", "0" | "false") => {
            (opcode, "OpSpecConstantFalse")
        }
        _ => return Err(constant.error(format!("{value:?} is no value for this constant"))),
    };
    Ok([&text[..span.start as usize], new, &text[span.end as usize..]].concat())
}
