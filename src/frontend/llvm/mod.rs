//! The reader of LLVM IR text.
//!
//! `index` finds where each function, variable, type and metadata node stands, and reads none of
//! them. `link` then parses just those that one kernel reaches, into an `opencl::Module`. So a
//! file's other kernels cost only the scan.

mod body;
mod call;
mod debug_info;
mod help;
mod index;
mod instruction;
mod kernel;
mod lexer;
mod link;
mod metadata;
mod operand;
mod parser;

use std::borrow::Cow;

pub use help::help;

use self::index::Index;
use super::{Remarks, SourceMap, margin, opencl::Module};
use crate::support::diagnostic::Result;

/// The text as LLVM IR, if it is that, without a mail's quote marks or a log's prefixes.
pub fn find(text: &str) -> Option<Cow<'_, str>> {
    if recognises(text) {
        return Some(margin::without_colours(text));
    }
    if !text.contains("spir_kernel") {
        return None;
    }
    let plain = margin::unquote(text);
    let mut heads = plain.split(['\n', '\r']).filter(|line| line.contains("spir_kernel"));
    let prefix = heads.find_map(|head| {
        let prefix = head.split_once("define")?.0.trim();
        (prefix.len() <= margin::LONGEST_PREFIX && !prefix.contains([';', '`'])).then_some(prefix)
    })?;
    let plain = margin::without_prefix(&plain, prefix);
    recognises(&plain).then_some(plain.into())
}

/// Whether some line opens as only one of LLVM's does.
fn recognises(text: &str) -> bool {
    text.split(['\n', '\r']).any(|line| {
        let mut words = line.split(margin::is_blank).filter(|word| !word.is_empty());
        match words.next() {
            Some("define") => words.any(|word| word.starts_with('@')),
            Some("target") => matches!(words.next(), Some("triple" | "datalayout")),
            _ => false,
        }
    })
}

/// A file that has been indexed. Its methods take the text that it was made of.
#[derive(Debug)]
pub struct File {
    index: Index,
    /// The text without its margins, if it had any.
    cleaned: Option<String>,
}

impl File {
    /// Takes what [`find`] gave.
    pub fn new(text: Cow<'_, str>, remarks: &mut Remarks) -> Result<Self> {
        let index = Index::new(&text, remarks)?;
        let cleaned = if let Cow::Owned(cleaned) = text { Some(cleaned) } else { None };
        Ok(Self { index, cleaned })
    }

    /// The names of the kernels, of which there is one at least.
    pub fn kernels(&self) -> Vec<String> {
        self.index.kernels.iter().map(|name| lexer::display(name)).collect()
    }

    pub(super) fn module(
        &self,
        text: &str,
        kernel: usize,
        steps: &mut u64,
        remarks: &mut Remarks,
    ) -> Result<Module> {
        let text = self.cleaned.as_deref().unwrap_or(text);
        link::link(text, &self.index, &self.index.kernels[kernel], steps, remarks)
    }

    pub fn source_map(&self, text: &str) -> SourceMap {
        debug_info::source_map(self.cleaned.as_deref().unwrap_or(text), &self.index)
    }
}
