//! One instruction as one thread executed it, for people to look at.

use std::{array, fmt};

use super::{
    cells::Cells,
    execute, file,
    machine::{Flow, Machine},
    operand::Operand,
    program::{Action, Computation, Op},
    send::Envelope,
    thread::Thread,
};
use crate::{
    hardware::{
        isa::{self, Flag, GRF_BYTES, Inst, Opcode, Role, Type},
        target::Target,
    },
    run::launch::Element,
};

/// Shown, it is a line of a trace: the thread, the offset, the mask, the assembly and the result.
#[derive(Clone, Debug)]
pub struct Step {
    pub target: Target,
    pub thread: u32,
    /// How many instructions the thread had executed before.
    #[cfg(feature = "internals")]
    pub step: u32,
    pub offset: u32,
    pub inst: Inst,
    /// A bit for each of the thread's channels that is at this instruction.
    pub active: u32,
    /// A bit for each channel that executes it, after NoMask and the predicate.
    pub enabled: u32,
    /// f0.0, f0.1, f1.0 and f1.1, after the step.
    pub flags: [FlagBits; 4],
    /// The destination after the step, and then the sources before it.
    pub operands: Vec<OperandLanes>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FlagBits {
    pub bits: u16,
    pub undefined: u16,
}

/// An operand, or one row of dwords of a message.
#[derive(Clone, Debug)]
pub struct OperandLanes {
    pub role: Role,
    /// Its first register, or "immediate".
    pub name: String,
    pub element: Element,
    pub lanes: Vec<Lane>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lane {
    /// Before any source modifier.
    pub bits: u64,
    /// Whether all its bits are.
    pub is_defined: bool,
    /// Where it starts among the thread's registers: r1.0 is byte 32.
    pub byte: Option<usize>,
    /// The thread's last step that wrote any of its bytes. Only a `Debugger` knows it.
    pub writer: Option<u32>,
}

impl OperandLanes {
    pub fn is_written(&self) -> bool {
        self.role == Role::Dst
    }

    /// Each lane in decimal, or `None` where it is undefined.
    pub fn shown(&self) -> impl Iterator<Item = Option<String>> {
        self.lanes.iter().map(|lane| lane.is_defined.then(|| self.element.show(lane.bits)))
    }

    pub(super) fn lane_at(&self, byte: usize) -> Option<usize> {
        let holds = |start: usize| (start..start + self.element.bytes()).contains(&byte);
        self.lanes.iter().position(|lane| lane.byte.is_some_and(holds))
    }

    fn new(role: Role, operand: &Operand, count: usize, registers: &Cells) -> Self {
        let mut bits = vec![0; count];
        operand.read(registers, &mut bits);
        let lane =
            |(lane, bits)| Lane { bits, is_defined: true, byte: operand.at(lane), writer: None };
        let mut view = Self {
            role,
            name: operand.at(0).map_or_else(|| "immediate".into(), file::name),
            element: element(operand.ty),
            lanes: bits.into_iter().enumerate().map(lane).collect(),
        };
        view.refresh(registers);
        view
    }

    fn refresh(&mut self, registers: &Cells) {
        let size = self.element.bytes();
        for lane in &mut self.lanes {
            let Some(at) = lane.byte else { continue };
            lane.bits = registers.bits(at, size);
            lane.is_defined = registers.is_defined(at..at + size);
            let writers = registers.journal.iter().flat_map(|it| &it.writers[at..at + size]);
            lane.writer = writers.max().copied().flatten();
        }
    }
}

impl Step {
    /// Has the machine issue its next instruction.
    pub(super) fn take(machine: &mut Machine) -> Option<Self> {
        let (target, mut step) = (machine.setup.image.target, None);
        let mut observe = |op: &Op, thread: &Thread| {
            step = Some(Self::before(op, thread, target));
            Flow::Go
        };
        machine.advance(1, Some(&mut observe));
        let (mut step, registers) = (step?, &machine.current_thread()?.registers);
        // A register that mirrors the thread's state gets its value only as it is read.
        let is_stale = |it: &&mut OperandLanes| {
            it.is_written() || it.lanes[0].byte.is_some_and(file::mirrors_state)
        };
        step.operands.iter_mut().filter(is_stale).for_each(|operand| operand.refresh(registers));
        step.flags = array::from_fn(|number| {
            let at = file::flag(Flag(number as u8));
            FlagBits {
                bits: registers.bits(at, 2) as u16,
                undefined: registers.undefined_bits(at, 2) as u16,
            }
        });
        Some(step)
    }

    fn before(op: &Op, thread: &Thread, target: Target) -> Self {
        let registers = &thread.registers;
        let operands = match &op.action {
            Action::Compute(computation) => computed(op, computation, registers),
            Action::Send(_) => Envelope::new(&op.inst, &registers.bytes[file::ADDRESS..], target)
                .map_or_else(|_| Vec::new(), |envelope| sent(op, &envelope, registers)),
            _ => Vec::new(),
        };
        let mut enabled = execute::unmasked(op, thread);
        if op.inst.opcode != Opcode::Sel {
            enabled &= execute::predicate(op, registers).value;
        }
        Self {
            target,
            thread: thread.number,
            #[cfg(feature = "internals")]
            step: thread.steps,
            offset: op.offset,
            inst: op.inst,
            active: thread.active,
            enabled: enabled << op.inst.exec.offset,
            flags: Default::default(),
            operands,
        }
    }
}

fn computed(op: &Op, computation: &Computation, registers: &Cells) -> Vec<OperandLanes> {
    let written = [&computation.dst].into_iter().chain(&computation.second_dst);
    let written = written.filter(|dst| !dst.is_null()).map(|dst| (Role::Dst, dst));
    let view = |(role, operand): (Role, &Operand)| {
        let addressed = operand.addressed(registers, op.lanes);
        OperandLanes::new(role, addressed.as_ref().unwrap_or(operand), op.lanes, registers)
    };
    written.chain(Role::SOURCES.into_iter().zip(&computation.sources)).map(view).collect()
}

fn sent(op: &Op, envelope: &Envelope, registers: &Cells) -> Vec<OperandLanes> {
    let [first, second] = envelope.payloads.clone();
    let body = first.end.min(first.start + if envelope.has_header { GRF_BYTES } else { 0 });
    let parts = [
        (Role::Dst, envelope.response.clone()),
        (Role::Src0, first.start..body),
        (Role::Src0, body..first.end),
        (Role::Src1, second),
    ];
    let row_bytes = 4 * op.lanes.clamp(8, 16);
    let mut rows = Vec::new();
    for (role, part) in parts {
        for start in part.clone().step_by(row_bytes) {
            let count = row_bytes.min(part.end - start) / 4;
            rows.push(OperandLanes::new(
                role,
                &Operand::packed(start, Type::UD, count),
                count,
                registers,
            ));
        }
    }
    rows
}

fn element(ty: Type) -> Element {
    match ty {
        Type::UB => Element::U8,
        Type::B => Element::I8,
        Type::UW | Type::UV => Element::U16,
        Type::W | Type::V => Element::I16,
        Type::UD => Element::U32,
        Type::D => Element::I32,
        Type::UQ => Element::U64,
        Type::Q => Element::I64,
        Type::HF => Element::F16,
        Type::F | Type::VF => Element::F32,
        Type::DF => Element::F64,
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { thread, offset, enabled, inst, .. } = self;
        let place = |distance: i32| format!("{:#x}", offset.wrapping_add_signed(distance));
        let text = isa::text::print(inst, self.target, &place);
        write!(f, "thread {thread}  {offset:#06x}  {enabled:04x}  {text}")?;
        for operand in self.operands.iter().filter(|operand| operand.is_written()) {
            let lanes: Vec<_> =
                operand.shown().map(|lane| lane.unwrap_or_else(|| "?".into())).collect();
            write!(f, "  // {} = {}", operand.name, lanes.join(" "))?;
        }
        if inst.cond.is_some() && !matches!(inst.opcode, Opcode::Sel | Opcode::Csel) {
            let FlagBits { bits, undefined } = self.flags[usize::from(inst.flag.0 % 4)];
            write!(f, "  // {} = {:04x}", inst.flag, bits & !undefined)?;
        }
        Ok(())
    }
}
