//! Steps through a finished run, and traces a value back, by replay.

use super::{
    Compilation, Result,
    data::run::{
        Direction, ElementRequest, FlagValue, OperandValues, Step, StepRequest, TraceRequest,
        Writer,
    },
    execution::Execution,
    listing,
};
use crate::{hardware::isa::Flag, run::sim};

fn writer(code: &Compilation, found: sim::Writer) -> Writer {
    let sim::Writer { thread, step, offset, operand, lane } = found;
    Writer { thread, step, row: code.row_at(offset), operand: operand as u32, lane: lane as u32 }
}

impl Execution {
    pub fn step(&mut self, code: &Compilation, request: &StepRequest) -> Result<Step> {
        let StepRequest { thread, seek, ref breakpoints, .. } = *request;
        let missing = || format!("thread {thread} executes nothing in this run");
        let path = self.debugger.path(thread);
        let last = (path.len() as u32).checked_sub(1).ok_or_else(missing)?;
        let offsets: Vec<_> = breakpoints.iter().map(|&row| code.offset_of(row)).collect();
        let breaks = |&step: &u32| offsets.contains(&path[step as usize]);
        let from = request.step.min(last);
        let step = match seek {
            None => from,
            Some(Direction::Forwards) => (from + 1..last).find(breaks).unwrap_or(last),
            Some(Direction::Backwards) => (0..from).rfind(breaks).unwrap_or(0),
        };

        let found = self.debugger.step(thread, step).ok_or_else(missing)?;
        let row = code.row_at(found.offset);
        let flag = |(number, flag): (u8, sim::FlagBits)| FlagValue {
            name: Flag(number).to_string(),
            bits: (flag.bits & !flag.undefined).into(),
            undefined: flag.undefined.into(),
        };
        let operand = |operand: &sim::OperandLanes| OperandValues {
            role: listing::role(operand.role),
            text: operand.name.clone(),
            lanes: operand.shown().collect(),
        };
        Ok(Step {
            thread,
            step,
            steps: last + 1,
            row,
            tokens: code.binary().tokens(row as usize),
            mask: found.enabled >> found.inst.exec.offset,
            active: found.active,
            flags: (0..).zip(found.flags).map(flag).collect(),
            operands: found.operands.iter().map(operand).collect(),
        })
    }

    pub fn trace_element(
        &mut self,
        code: &Compilation,
        request: &ElementRequest,
    ) -> Result<Option<Writer>> {
        let (name, mut bytes) = self.results()?.locate(request.buffer, request.element)?;
        let name = name.to_owned();
        Ok(bytes.find_map(|byte| self.debugger.last_store(&name, byte)).map(|it| writer(code, it)))
    }

    pub fn trace_operand(&mut self, code: &Compilation, request: &TraceRequest) -> Option<Writer> {
        let TraceRequest { thread, step, operand, lane } = *request;
        self.debugger
            .writer(thread, step, operand as usize, lane as usize)
            .map(|it| writer(code, it))
    }

    /// The row that stored the first wrong value.
    pub fn first_wrong_store(&mut self, code: &Compilation) -> Option<u32> {
        let mut buffers = (0..).zip(&self.results().ok()?.summary.buffers);
        let (buffer, element) =
            buffers.find_map(|(index, it)| Some((index, it.first_difference?)))?;
        Some(self.trace_element(code, &ElementRequest { buffer, element }).ok()??.row)
    }
}
