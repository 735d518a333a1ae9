//! The input, read but not yet compiled.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{
    frontend::{
        self, Content, Language, Note, NoteKind, Program, Remarks, SourceMap, machine_code,
        machine_code::Piece, spirv,
    },
    hardware::{
        abi::{KernelCode, LineRow, LineTable, Listed, zebin},
        isa::{self, text::Assembled},
        target::Target,
    },
    ir::Function,
    support::{
        diagnostic::{Diagnostic, Result, Span},
        text::Text,
    },
};

pub struct Reading {
    pub text: Arc<Text>,
    pub kind: Language,
    pub warnings: Vec<Diagnostic>,
    pub notes: Vec<Note>,
    pub source_map: Arc<SourceMap>,
    body: Body,
    /// It is a listing that says what it is for.
    names_target: bool,
}

enum Body {
    Kernels(Vec<Function>),
    Program(Box<Program>),
    /// All are for one target.
    Machine(Vec<KernelCode>),
}

/// The one kernel of the input that is wanted.
pub enum Chosen {
    Ir(Box<Function>),
    Machine(Box<KernelCode>),
}

/// An error that has no place in the text.
pub fn refusal(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Span::default(), message)
}

/// A file's content as text, which for a binary is hex.
pub fn text_of(bytes: Vec<u8>) -> Result<String> {
    if spirv::is_binary(&bytes) {
        return spirv::print(&bytes);
    }
    if zebin::recognises(&bytes) {
        return Ok(hex_block(&bytes));
    }
    let text = String::from_utf8_lossy(&bytes);
    let is_binary = machine_code::is_binary(&bytes)
        && frontend::refuse_file(&bytes).and_then(|()| frontend::read(&text))?.language
            == Language::MachineCode;
    Ok(if is_binary { hex_lines(&bytes) } else { text.into() })
}

/// A binary file as text that reads back.
pub fn hex_block(bytes: &[u8]) -> String {
    bytes.chunks(32).map(|line| hex::encode(line) + "\n").collect()
}

/// The kernels for `target`, or else those for the first target that the binary has.
fn unpack(bytes: &[u8], target: Target, remarks: &mut Remarks) -> Result<Body> {
    let mut kernels = zebin::read(bytes).map_err(refusal)?;
    let mut targets: Vec<_> = kernels.iter().map(|kernel| kernel.target.name).collect();
    targets.dedup();
    let chosen = if targets.contains(&target.name) { target } else { kernels[0].target };
    kernels.retain(|kernel| kernel.target == chosen);
    let note = format!("A program binary for {}", targets.join(", "));
    remarks.note(NoteKind::Recognised, Span::default(), note);
    Ok(Body::Machine(kernels))
}

fn bare(Piece { name, assembled, lines }: Piece, target: Target, text: &Text) -> KernelCode {
    let Assembled { code, spans, unknown, .. } = assembled;
    let row = |(offset, span)| LineRow { offset, file: 0, line: text.line_of(span).unwrap_or(0) };
    let own = LineTable { files: Vec::new(), rows: spans.into_iter().map(row).collect() };
    KernelCode::bare(
        name.unwrap_or("code".into()),
        code,
        target,
        lines,
        Listed { lines: own, unknown },
    )
}

/// Machine code as text that reads back, an instruction to a line.
pub fn hex_lines(mut code: &[u8]) -> String {
    let mut text = String::new();
    while !code.is_empty() {
        let (line, rest) = code.split_at(isa::length(code).min(code.len()));
        let bytes: Vec<_> = line.iter().map(|byte| hex::encode([*byte])).collect();
        text += &(bytes.join(" ") + "\n");
        code = rest;
    }
    text
}

impl Reading {
    /// `target` is what bare machine code is read for.
    pub fn new(text: Arc<Text>, target: Target) -> Result<Self> {
        let frontend::Input { mut language, content, warnings, notes } =
            frontend::read(&text.string)?;
        let mut remarks = Remarks { warnings, notes };
        let mut names_target = false;
        let body = match content {
            Content::Kernels(kernels) => Body::Kernels(kernels),
            Content::Program(program) => Body::Program(program),
            Content::Image(image) => {
                Body::Machine(vec![KernelCode::of_image(*image, LineTable::default())])
            }
            Content::Container(bytes) => unpack(&bytes, target, &mut remarks)?,
            Content::MachineCode => {
                let code = machine_code::read(text.string.as_bytes(), target, &mut remarks)?;
                let first = &code.pieces[0].assembled.code;
                if zebin::recognises(first) {
                    language = Language::Container;
                    unpack(first, target, &mut remarks)?
                } else {
                    names_target = code.own_target.is_some();
                    let target = code.own_target.unwrap_or(target);
                    Body::Machine(
                        code.pieces.into_iter().map(|it| bare(it, target, &text)).collect(),
                    )
                }
            }
        };
        let Remarks { warnings, notes } = remarks;
        let source_map = Arc::new(match &body {
            Body::Program(program) => program.source_map(&text.string),
            _ => SourceMap::default(),
        });
        Ok(Self { text, kind: language, warnings, notes, source_map, body, names_target })
    }

    pub fn is_ir(&self) -> bool {
        matches!(self.body, Body::Kernels(_) | Body::Program(_))
    }

    /// A kernel image, a program binary and a dump of IGC's name their own.
    pub fn own_target(&self) -> Option<Target> {
        match &self.body {
            Body::Machine(kernels) if self.kind != Language::MachineCode || self.names_target => {
                Some(kernels[0].target)
            }
            _ => None,
        }
    }

    /// What was recognised, skipped and guessed.
    pub fn notes(&self) -> Vec<String> {
        let sentence = |note: &Note| {
            let kind = match note.kind {
                NoteKind::Recognised => return note.text.clone(),
                NoteKind::Skipped => "Skipped",
                NoteKind::Guessed => "Guessed",
            };
            match self.text.line_of(note.span) {
                Some(line) => format!("{kind} at line {line}: {}", note.text),
                None => format!("{kind}: {}", note.text),
            }
        };
        self.notes.iter().map(sentence).collect()
    }

    pub fn kernels(&self) -> Vec<String> {
        match &self.body {
            Body::Kernels(kernels) => kernels.iter().map(|it| it.signature.name.clone()).collect(),
            Body::Program(program) => program.names(),
            Body::Machine(kernels) if self.kind == Language::MachineCode && kernels.len() == 1 => {
                Vec::new()
            }
            Body::Machine(kernels) => kernels.iter().map(|it| it.name.clone()).collect(),
        }
    }

    /// The kernels' names for people: demangled, where that leaves them distinct.
    pub fn titles(&self) -> Vec<String> {
        let names = self.kernels();
        let title = |name: &String| frontend::source_name(name).unwrap_or_else(|| name.clone());
        let mut counts: FxHashMap<String, usize> = FxHashMap::default();
        names.iter().for_each(|name| *counts.entry(title(name)).or_default() += 1);
        let distinct = |name| Some(title(&name)).filter(|it| counts[it] == 1).unwrap_or(name);
        names.into_iter().map(distinct).collect()
    }

    /// Where the named kernel stands among them, or the first.
    fn position(&self, kernel: Option<&str>) -> Result<usize> {
        let (Some(kernel), names) = (kernel, self.kernels()) else { return Ok(0) };
        let among = |names: &[String]| names.iter().position(|name| name == kernel);
        among(&names)
            .or_else(|| among(&self.titles()))
            .or(names.is_empty().then_some(0))
            .ok_or_else(|| frontend::no_kernel(kernel, &self.titles()))
    }

    /// Takes the named kernel, or the first that is not refused. This may add to the warnings.
    pub fn choose(&mut self, kernel: Option<&str>) -> Result<Chosen> {
        let position = self.position(kernel)?;
        Ok(match &self.body {
            Body::Kernels(kernels) => Chosen::Ir(kernels[position].clone().into()),
            Body::Program(program) => {
                let (text, mut remarks) = (&self.text.string, Remarks::default());
                let function = match kernel {
                    Some(_) => program.kernel(text, position, &mut remarks),
                    None => program.kernels(text, 1, &mut remarks).map(|mut first| first.remove(0)),
                };
                remarks.warnings.retain(|warning| !self.warnings.contains(warning));
                self.warnings.append(&mut remarks.warnings);
                Chosen::Ir(function?.into())
            }
            Body::Machine(kernels) => Chosen::Machine(kernels[position].clone().into()),
        })
    }

    /// As [`Self::choose`], where only IR will do.
    pub fn function(&mut self, kernel: Option<&str>) -> Result<Function> {
        match self.choose(kernel)? {
            Chosen::Ir(function) => Ok(*function),
            _ => Err(refusal("this is machine code, and IR is needed")),
        }
    }
}
