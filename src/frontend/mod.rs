//! The readers of everything that people paste.

pub mod gen_ir;
pub mod llvm;
pub mod machine_code;
mod mangling;
mod margin;
mod near_miss;
pub mod opencl;
mod program;
mod remarks;
mod source_map;
pub mod spirv;

pub use mangling::source_name;
pub use near_miss::refuse_file;
pub use program::Program;
pub use remarks::{Note, NoteKind, Remarks};
pub use source_map::{SourceFile, SourceLocation, SourceMap};

use crate::{
    hardware::abi::{KernelImage, zebin},
    ir::Function,
    support::{
        diagnostic::{Diagnostic, Result, Span},
        limits::Limit,
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Language {
    GenIr,
    LlvmIr,
    SpirV,
    /// What `--emit ir` prints.
    OwnIr,
    MachineCode,
    KernelImage,
    /// One of Intel's program binaries.
    Container,
}

#[derive(Debug)]
pub enum Content {
    /// At least one, in the text's order.
    Kernels(Vec<Function>),
    Program(Box<Program>),
    Image(Box<KernelImage>),
    /// The bytes of a program binary.
    Container(Vec<u8>),
    /// Anything else is for `machine_code`, which needs a target to read it.
    MachineCode,
}

#[derive(Debug)]
pub struct Input {
    pub language: Language,
    pub content: Content,
    pub warnings: Vec<Diagnostic>,
    pub notes: Vec<Note>,
}

/// Tells the kind of the input from its content, and reads it.
pub fn read(text: &str) -> Result<Input> {
    Limit::Input.check(text.len() as u64, Span::default())?;
    refuse_file(text.as_bytes())?;
    let mut remarks = Remarks::default();
    let (language, content) = read_text(text, &mut remarks)?;
    Ok(Input { language, content, warnings: remarks.warnings, notes: remarks.notes })
}

/// The kernels of any kind of IR.
#[cfg(feature = "internals")]
pub fn kernels(text: &str) -> Result<Vec<Function>> {
    match read(text)?.content {
        Content::Kernels(kernels) => Ok(kernels),
        Content::Program(program) => program.kernels(text, usize::MAX, &mut Remarks::default()),
        _ => Err(Diagnostic::error(Span::default(), "this is neither Gen IR nor LLVM IR")),
    }
}

/// The refusal of a kernel's name that is not among the input's.
pub fn no_kernel(name: &str, names: &[String]) -> Diagnostic {
    let message = format!("there is no kernel {name:?}; the input has {}", names.join(", "));
    Diagnostic::error(Span::default(), message)
}

fn read_text(text: &str, remarks: &mut Remarks) -> Result<(Language, Content)> {
    let nowhere = |message: String| Diagnostic::error(Span::default(), message);
    let start = text.trim_start_matches('\u{feff}').trim_start();
    if start.is_empty() {
        return Err(nowhere("the input is empty".to_owned()));
    }
    if let Some(bytes) = from_hex(start, zebin::recognises) {
        return Ok((Language::Container, Content::Container(bytes)));
    }
    // A bare dump need not be searched for the marks of other languages.
    let is_dump = start.starts_with(".decl_function");
    if !is_dump
        && let plain = margin::without_colours(text)
        && crate::ir::text::recognises(&plain)
    {
        let kernels = crate::ir::text::read(&plain, &mut remarks.warnings)?;
        remarks.note(NoteKind::Recognised, Span::default(), "genplay's IR".to_owned());
        return Ok((Language::OwnIr, Content::Kernels(kernels)));
    }
    if !is_dump && spirv::recognises(text) {
        remarks.note(NoteKind::Recognised, Span::default(), "SPIR-V".to_owned());
        return Ok((
            Language::SpirV,
            Content::Program(Program::SpirV(spirv::File::new(text)?).into()),
        ));
    }
    if !gen_ir::has_function(text) {
        if let Some(plain) = llvm::find(text) {
            remarks.note(NoteKind::Recognised, Span::default(), "LLVM IR".to_owned());
            if plain != text {
                remarks.note(NoteKind::Skipped, Span::default(), margin::NOTE.to_owned());
            }
            let program = Program::Llvm(llvm::File::new(plain, remarks)?);
            return Ok((Language::LlvmIr, Content::Program(program.into())));
        }
        // A listing may quote any of these, and anything that is like Gen IR, between its lines.
        if machine_code::is_listing(text) {
            return Ok((Language::MachineCode, Content::MachineCode));
        }
        use near_miss::{ERROR_STATE, SELECTION_IR, SPIR_V_TEXT, VISA};
        near_miss::refuse_text(text, &[SELECTION_IR, SPIR_V_TEXT, VISA, ERROR_STATE])?;
    }
    let kernels = gen_ir::read(text, remarks)?;
    if !kernels.is_empty() {
        return Ok((Language::GenIr, Content::Kernels(kernels)));
    }
    // A log may start with JSON too, so this comes after the kernels. An image after a comment or
    // in a fence is told that it must be plain JSON.
    let is_json = |(before, rest): (&str, &str)| {
        rest.trim_start().starts_with('"') && (before.is_empty() || rest.contains("\"payload\""))
    };
    if start.split_once('{').is_some_and(is_json) {
        if !text.contains("\"payload\"") {
            near_miss::refuse_text(text, &[near_miss::LAUNCH, near_miss::EXPECTED])?;
        }
        let image = KernelImage::from_json(text).map_err(|error| nowhere(error.0))?;
        let note = format!("A kernel image for {}", image.target);
        remarks.note(NoteKind::Recognised, Span::default(), note);
        return Ok((Language::KernelImage, Content::Image(Box::new(image))));
    }
    if !machine_code::recognises(text) {
        near_miss::refuse_text(text, &[near_miss::OPENCL_C])?;
    }
    Ok((Language::MachineCode, Content::MachineCode))
}

/// The bytes of a binary file that is held as plain hex, if its start is of the wanted kind.
fn from_hex(text: &str, is_wanted: fn(&[u8]) -> bool) -> Option<Vec<u8>> {
    let digits = || text.bytes().filter(|byte| !byte.is_ascii_whitespace());
    let start = hex::decode(digits().take(16).collect::<Vec<_>>()).ok()?;
    is_wanted(&start).then(|| hex::decode(digits().collect::<Vec<_>>()).ok())?
}
