//! Steps through a finished run, and traces a value back, by replay.

use super::{
    Compilation, Result,
    data::run::{ElementRequest, Step, StepRequest, TraceRequest, Writer},
    execution::Execution,
};

const MISSING: &str = "stepping is not connected yet";

impl Execution {
    pub fn step(&mut self, _: &Compilation, _: &StepRequest) -> Result<Step> {
        let _ = (&self.settings, &self.launch);
        Err(MISSING.into())
    }

    pub fn trace_element(
        &mut self,
        _: &Compilation,
        request: &ElementRequest,
    ) -> Result<Option<Writer>> {
        self.results()?.locate(request.buffer, request.element)?;
        Err(MISSING.into())
    }

    pub fn trace_operand(&mut self, _: &Compilation, _: &TraceRequest) -> Result<Option<Writer>> {
        Err(MISSING.into())
    }

    /// The row that stored the first wrong value.
    pub fn first_wrong_store(&mut self, code: &Compilation) -> Option<u32> {
        let mut buffers = (0..).zip(&self.results().ok()?.summary.buffers);
        let (buffer, element) =
            buffers.find_map(|(index, it)| Some((index, it.first_difference?)))?;
        Some(self.trace_element(code, &ElementRequest { buffer, element }).ok()??.row)
    }
}
