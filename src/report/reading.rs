//! The input, read but not yet compiled.

use std::rc::Rc;

use super::{Care, Compilation, data::share::Opened, export, share, text::Text};
use crate::{
    diagnostic::{Diagnostic, Result, Span},
    frontend::{self, Content, Language, Note, NoteKind, Remarks, machine_code},
    ir::Function,
    link::Link,
    options::Options,
    target::Target,
};

pub struct Reading {
    pub text: Rc<Text>,
    pub kind: Language,
    pub warnings: Vec<Diagnostic>,
    pub notes: Vec<Note>,
    body: Body,
}

enum Body {
    Kernels(Vec<Function>),
    Foreign(Box<Compilation>),
}

/// An error that has no place in the text.
pub fn refusal(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Span::default(), message)
}

/// A file's content as text, which for a raw binary is hex.
pub fn text_of(bytes: Vec<u8>) -> Result<String> {
    let is_binary = machine_code::is_binary(&bytes)
        && frontend::read(&bytes)?.language == Language::MachineCode;
    Ok(if is_binary { export::hex_lines(&bytes) } else { String::from_utf8_lossy(&bytes).into() })
}

/// A file that was given to the page.
pub fn open(bytes: Vec<u8>) -> super::Result<Opened> {
    let text = text_of(bytes).map_err(|error| error.message)?;
    Ok(match Link::recognise(&text) {
        Some(link) => Opened::Shared(share::from_link(link.map_err(|it| it.to_string())?)?.into()),
        None => Opened::Text(text),
    })
}

impl Reading {
    /// `target` is what bare machine code is read for.
    pub fn new(text: Rc<Text>, target: Target) -> Result<Self> {
        let frontend::Input { language, content, mut warnings, mut notes } =
            frontend::read(text.string.as_bytes())?;
        let body = match content {
            Content::Kernels(kernels) => Body::Kernels(kernels),
            Content::Image(image) => {
                Body::Foreign(Compilation::of_image(text.clone(), *image).into())
            }
            Content::MachineCode => {
                let mut remarks = Remarks { warnings, notes };
                let code = machine_code::read(text.string.as_bytes(), target, &mut remarks)?;
                Remarks { warnings, notes } = remarks;
                Body::Foreign(Compilation::of_code(text.clone(), code, target).into())
            }
        };
        Ok(Self { text, kind: language, warnings, notes, body })
    }

    pub fn is_ir(&self) -> bool {
        matches!(self.body, Body::Kernels(_))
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
            Body::Foreign(code) => code.image().iter().map(|image| image.kernel.clone()).collect(),
        }
    }

    /// Where the named kernel stands among them, or the first.
    fn position(&self, kernel: Option<&str>) -> Result<usize> {
        let (Some(kernel), names) = (kernel, self.kernels()) else { return Ok(0) };
        let position = names.iter().position(|name| name == kernel);
        position
            .or(names.is_empty().then_some(0))
            .ok_or_else(|| frontend::no_kernel(kernel, &names))
    }

    pub fn into_function(self, kernel: Option<&str>) -> Result<Function> {
        let position = self.position(kernel)?;
        match self.body {
            Body::Kernels(mut kernels) => Ok(kernels.swap_remove(position)),
            Body::Foreign(_) => Err(refusal("this is machine code, and IR is needed")),
        }
    }

    /// Foreign code is taken as it is.
    pub fn compile(
        self,
        kernel: Option<&str>,
        target: Target,
        options: Options,
        care: Care,
    ) -> Result<Compilation> {
        let position = self.position(kernel)?;
        match self.body {
            Body::Kernels(mut kernels) => Compilation::of_function(
                self.text,
                self.kind,
                kernels.swap_remove(position),
                target,
                options,
                care,
            ),
            Body::Foreign(compilation) => Ok(*compilation),
        }
    }
}
