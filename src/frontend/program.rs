//! A file of OpenCL kernels, each of which is translated only when it is asked for.

use super::{Remarks, SourceMap, llvm, opencl};
use crate::{
    ir::Function,
    support::diagnostic::{Diagnostic, Result},
};

/// Its methods take the text that it was made of.
#[derive(Debug)]
pub enum Program {
    Llvm(llvm::File),
    SpirV(super::spirv::File),
}

impl Program {
    /// The names of the kernels, those that will be refused too. There is one at least.
    pub fn names(&self) -> Vec<String> {
        match self {
            Self::Llvm(file) => file.kernels(),
            Self::SpirV(file) => file.kernels(),
        }
    }

    pub fn source_map(&self, text: &str) -> SourceMap {
        match self {
            Self::Llvm(file) => file.source_map(text),
            Self::SpirV(file) => file.source_map(),
        }
    }

    /// The kernel at a position among the names.
    pub fn kernel(&self, text: &str, position: usize, remarks: &mut Remarks) -> Result<Function> {
        self.translate(text, position, &mut 0, remarks)
    }

    /// The first kernels that are not refused, up to `count` of them. One that is refused is left
    /// out with a warning, unless that would leave none.
    pub fn kernels(
        &self,
        text: &str,
        count: usize,
        remarks: &mut Remarks,
    ) -> Result<Vec<Function>> {
        let (mut kernels, mut refusals, mut steps) = (Vec::new(), Vec::new(), 0);
        for (position, name) in self.names().into_iter().enumerate() {
            match self.translate(text, position, &mut steps, remarks) {
                Ok(kernel) => kernels.push(kernel),
                Err(error) => refusals.push((name, error)),
            }
            if kernels.len() == count {
                break;
            }
        }
        if kernels.is_empty() {
            return Err(refusals.swap_remove(0).1);
        }
        for (name, Diagnostic { span, message, .. }) in refusals {
            remarks.warn(span, format!("the kernel {name:?} is left out: {message}"), None);
        }
        Ok(kernels)
    }

    fn translate(
        &self,
        text: &str,
        position: usize,
        steps: &mut u64,
        remarks: &mut Remarks,
    ) -> Result<Function> {
        let module = match self {
            Self::Llvm(file) => file.module(text, position, steps, remarks)?,
            Self::SpirV(file) => file.module(position, steps)?,
        };
        opencl::translate(&module, steps)
    }
}
