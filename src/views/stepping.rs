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
use crate::{
    hardware::isa::{Flag, Opcode},
    run::{launch::Element, sim},
};

fn writer(code: &Compilation, found: sim::Writer) -> Writer {
    let sim::Writer { thread, step, offset, operand, lane } = found;
    Writer { thread, step, row: code.row_at(offset), operand: operand as u32, lane: lane as u32 }
}

/// Whether an operand holds values, and not a message's header or addresses.
fn is_data(step: &sim::Step, operand: usize) -> bool {
    let Some(send) = step.inst.send() else { return true };
    let header = usize::from(send.lengths().is_some_and(|it| it.header));
    let message = send.message(step.target).ok();
    let addresses = match message.map(|it| (it.simd(), it.surface())) {
        Some((Some(_), Some(_))) => 1,
        Some((Some(_), None)) => 2,
        _ => 0,
    };
    let earlier = step.operands[..operand].iter().filter(|it| !it.is_written()).count();
    step.operands[operand].is_written() || earlier >= header + addresses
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
        let carried = self.carried_type(code, &found, request.element_type.as_deref());
        let operand = |(index, operand): (usize, &sim::OperandLanes)| {
            let element = carried
                .filter(|it| it.bytes() == operand.element.bytes() && is_data(&found, index));
            let operand = sim::OperandLanes {
                element: element.unwrap_or(operand.element),
                ..operand.clone()
            };
            OperandValues {
                role: listing::role(operand.role),
                lanes: operand.shown().collect(),
                element_type: operand.element.name().into(),
                text: operand.name,
            }
        };
        Ok(Step {
            thread,
            step,
            steps: last + 1,
            row,
            tokens: code.tokens(code.binary(), row as usize),
            mask: found.enabled >> found.inst.exec.offset,
            active: found.active,
            flags: (0..).zip(found.flags).map(flag).collect(),
            operands: found.operands.iter().enumerate().map(operand).collect(),
        })
    }

    /// The type of the bits that a message or a plain copy moves, which its own types do not say.
    fn carried_type(
        &self,
        code: &Compilation,
        step: &sim::Step,
        traced: Option<&str>,
    ) -> Option<Element> {
        let traced = traced.and_then(|name| Element::try_from(name.to_owned()).ok());
        let Some(send) = step.inst.send() else {
            let is_copy = matches!(step.inst.opcode, Opcode::Mov | Opcode::Sel)
                && step.inst.cond.is_none()
                && step.inst.dst.ty == step.inst.src[0].ty;
            return traced.filter(|it| is_copy && it.format().is_some());
        };
        let name = send.message(code.target).ok().and_then(|message| code.argument_of(message));
        let buffers = &self.results().ok()?.summary.buffers;
        let buffer = buffers.iter().find(|it| Some(&*it.name) == name && !it.is_image);
        buffer.and_then(|it| Element::try_from(it.element_type.clone()).ok()).or(traced)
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
