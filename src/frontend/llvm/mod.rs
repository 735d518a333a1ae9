//! LLVM IR text to `ir`.
//!
//! `syntax` parses the module. `translate` then turns each kernel into one scalar function, with
//! its calls inlined. `builtins` takes the calls to OpenCL's functions and LLVM's intrinsics, and
//! leaves those that only compute to `library`, where they are written as text.

mod builder;
mod builtins;
mod library;
mod syntax;
mod translate;

use crate::{
    diagnostic::{Diagnostic, Result, Span},
    ir::Function,
    limits::Limit,
};

/// Whether some line opens as only one of LLVM's does.
pub fn recognises(text: &str) -> bool {
    text.split(['\n', '\r']).any(|line| {
        let mut words = line.split(syntax::is_blank).filter(|word| !word.is_empty());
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
