//! LLVM IR text to `ir`.
//!
//! `syntax` parses the module. `translate` then turns each kernel into one scalar function, with
//! its calls inlined. `builtins` takes the calls to OpenCL's functions and LLVM's intrinsics, and
//! leaves those that only compute to `library`, where they are written as text.

mod builder;
mod builtins;
mod help;
mod library;
mod syntax;
mod translate;

use std::borrow::Cow;

pub use help::help;

use super::margin;
use crate::{
    ir::Function,
    support::{
        diagnostic::{Diagnostic, Result, Span},
        limits::Limit,
    },
};

/// The text as LLVM IR, if it is that, without a mail's quote marks or a log's prefixes.
pub fn find(text: &str) -> Option<Cow<'_, str>> {
    if recognises(text) {
        let has_colours = text.contains('\x1b');
        return Some(if has_colours { margin::unquote(text).into() } else { text.into() });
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

/// A kernel that is refused is left out with a warning, unless that would leave none.
pub fn read(text: &str, warnings: &mut Vec<Diagnostic>) -> Result<Vec<Function>> {
    Limit::Input.check(text.len() as u64, Span::default())?;
    let module = syntax::parse(text, warnings)?;
    let mut shared = translate::Shared::default();
    let (mut kernels, mut refusals) = (Vec::new(), Vec::new());
    for (count, kernel) in (1..).zip(module.functions.iter().filter(|each| each.is_kernel)) {
        Limit::Kernels.check(count, kernel.span)?;
        match translate::kernel(&module, kernel, &mut shared, warnings) {
            Ok(function) => kernels.push(function),
            Err(error) => refusals.push((&kernel.name, error)),
        }
    }
    if kernels.is_empty() {
        return Err(refusals
            .into_iter()
            .next()
            .map_or_else(|| no_kernel(&module), |first| first.1));
    }
    for (name, Diagnostic { span, message, .. }) in refusals {
        let message = format!("the kernel {name:?} is left out: {message}");
        warnings.push(Diagnostic::warning(span, message));
    }
    Ok(kernels)
}

fn no_kernel(module: &syntax::Module<'_>) -> Diagnostic {
    let span = module.functions.first().map(|function| function.span).unwrap_or_default();
    let message = "this LLVM IR has no kernel: a function needs `kernel` in OpenCL C, which is \
                   `spir_kernel` here";
    Diagnostic::error(span, message)
}
