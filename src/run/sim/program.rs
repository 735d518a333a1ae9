//! The code, decoded once and made ready to run.

use super::dependency::{self, Usage};
use smallvec::SmallVec;
use std::rc::Rc;

use super::{
    alu::ShortCut,
    cells::low_bits,
    file,
    operand::{Operand, Place, Shape},
    send::Envelope,
    timing::Cost,
};
use crate::{
    hardware::{
        abi::KernelImage,
        isa::{
            self, Decoded, Detail, GRF_BYTES, Inst, MathFn, Opcode, SyncFn, Type,
            message::{self, Message},
            rules::{self, Rule},
        },
        target::Target,
    },
    run::device::Memory,
};

/// Rules about fields that play no part in what the instruction does. A run passes over them.
const MERE_SPELLING: [Rule; 6] = [
    Rule::Jump,
    Rule::WidthWithinExec,
    Rule::SingleRow,
    Rule::WidthOne,
    Rule::SingleChannel,
    Rule::ZeroStrides,
];

/// An instruction, with all that does not depend on the thread worked out.
#[derive(Debug)]
pub struct Op {
    pub number: u32,
    /// Bytes from the start of the code.
    pub offset: u32,
    pub inst: Inst,
    pub lanes: usize,
    /// A bit for each lane.
    pub all: u32,
    pub action: Action,
    pub short_cut: Option<ShortCut>,
    /// It has a short cut, and no rule or pipe can stand against it.
    pub sprints: bool,
    pub cost: Cost,
    /// Where the compiler keeps the scoreboard.
    pub usage: Option<Rc<Usage>>,

    /// The hardware's rules that it breaks whatever its data.
    pub broken: Vec<Rule>,
    pub is_volatile: bool,
}

#[derive(Debug)]
pub enum Action {
    Compute(Box<Computation>),
    /// To the instruction of this number, where one starts at the target.
    Jump(Option<u32>),
    /// The numbers of the instructions at JIP and UIP, where one starts there.
    Branch {
        jip: Option<u32>,
        uip: Option<u32>,
    },
    /// `link` is the byte of the registers that holds the return address, and then the callers.
    Call {
        to: Option<u32>,
        link: usize,
    },
    Return {
        link: usize,
    },
    /// Holds the message unless a0 has a say in it.
    Send(Option<Envelope>),
    /// On a sub-register of n0.
    Wait(usize),
    Nothing,
    /// It cannot be run, for this reason.
    Refuse(String),
}

#[derive(Debug)]
pub struct Computation {
    /// The instruction's own, but `mov` for the opcodes that only move or convert.
    pub opcode: Opcode,
    pub function: Option<MathFn>,
    pub dst: Operand,
    /// The accumulator comes last, for the opcodes that read it.
    pub sources: SmallVec<[Operand; 3]>,
    /// Where AccWrEn puts the result, or where the remainder of a division goes.
    pub second_dst: Option<Operand>,
    /// The lanes that an Align16 destination, or an `smov`, enables.
    pub write_mask: u32,
    pub kind: Domain,
    pub is_indirect: bool,
    /// It reads a register that mirrors the thread's state.
    pub reads_state: bool,
    /// It only waits for its source, or chooses between a register and itself, as a fix for an erratum does.
    pub does_nothing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    /// Copies or selects bits.
    Raw,
    Integer,
    /// In the widest real type of the operands.
    Real(Type),
}

#[derive(Debug)]
pub struct Program {
    pub ops: Vec<Op>,
    /// Whether any thread can write to another's registers.
    pub forwards: bool,
    /// Whether an instruction may lack a wait for one in a pipe. If not, no thread follows its pipes.
    pub pipes_may_clash: bool,
}

impl Program {
    /// `volatile` has the offsets of those accesses, in order.
    pub fn new(image: &KernelImage, volatile: &[u32]) -> Self {
        let decoded = isa::decode_program(&image.code, image.target);
        let mut ops: Vec<_> =
            decoded.iter().map(|one| Op::new(one, &decoded, image.target)).collect();
        ops.iter_mut().for_each(|op| op.is_volatile = volatile.binary_search(&op.offset).is_ok());
        let forwards = |op: &Op| {
            matches!(
                op.action,
                Action::Send(Some(Envelope { message: Message::Forward { .. }, .. }))
            )
        };
        let pipes_may_clash = dependency::pipes_may_clash(&ops);
        ops.iter_mut().for_each(|op| op.sprints &= !pipes_may_clash);
        Self { forwards: ops.iter().any(forwards), pipes_may_clash, ops }
    }

    /// Whether any message could write to the surface of this index.
    pub fn may_write(&self, surface: usize, memory: &Memory) -> bool {
        self.ops.iter().any(|op| match op.action {
            Action::Send(Some(Envelope { message, .. })) => {
                let bound = message.surface().and_then(|bti| memory.bound_at(bti));
                message.writes_memory()
                    && bound.map_or(message.memory() == Some(message::Memory::Global), |index| {
                        index == surface
                    })
            }
            Action::Send(None) => true,
            _ => false,
        })
    }
}

impl Op {
    fn new(decoded: &Decoded, program: &[Decoded], target: Target) -> Self {
        let illegal = Inst::new(Opcode::Illegal, isa::Exec::SCALAR, isa::Operand::ABSENT, &[]);
        let inst = *decoded.inst.as_ref().unwrap_or(&illegal);
        let number_at = |distance: i32| {
            let offset = decoded.offset.checked_add_signed(distance as isize)?;
            let number = program.binary_search_by_key(&offset, |decoded| decoded.offset);
            number.ok().map(|number| number as u32)
        };
        let action = match &decoded.inst {
            Ok(inst) => action(inst, target, number_at),
            Err(error) => Err(format!("it cannot be decoded: {error}")),
        };
        let action = action.unwrap_or_else(Action::Refuse);
        let mut broken = match action {
            Action::Refuse(_) => Vec::new(),
            _ => rules::check(&inst, target),
        };
        broken.retain(|rule| !MERE_SPELLING.contains(rule));
        let lanes = usize::from(inst.exec.size);
        let cost = Cost::new(&inst, &action, target);
        let usage = target
            .has_scoreboard()
            .then(|| Rc::new(Usage::new(decoded.offset as u32, &inst, &action, None, target)));
        let short_cut = match &action {
            Action::Compute(computation) => ShortCut::find(&inst, computation, target),
            _ => None,
        };
        Self {
            sprints: short_cut.is_some() && broken.is_empty(),
            short_cut,
            usage,
            number: number_at(0).unwrap_or(0),
            offset: decoded.offset as u32,
            inst,
            lanes,
            all: low_bits(lanes) as u32,
            action,
            cost,
            broken,
            is_volatile: false,
        }
    }
}

fn action(
    inst: &Inst,
    target: Target,
    number_at: impl Fn(i32) -> Option<u32>,
) -> Result<Action, String> {
    use Opcode::{Calla, Dp2, Dp3, Dp4, Dph, Line, Pln, Sad2, Sada2};
    let is_ip =
        |operand: &isa::Operand| matches!(operand.place, isa::Place::Arf { reg: isa::Arf::IP, .. });
    Ok(match (inst.opcode, inst.detail) {
        (_, Detail::Sync(SyncFn::Barrier)) => Action::Wait(0),
        (Opcode::Nop | Opcode::Sync, _) => Action::Nothing,
        (Opcode::Illegal, _) => return Err("it is the illegal instruction".into()),
        (Calla | Dp2 | Dp3 | Dp4 | Dph | Line | Pln | Sad2 | Sada2, _) => {
            return Err(format!("the simulator does not model {}", inst.opcode.name()));
        }
        (Opcode::Wait, _) => match inst.src[0].place {
            isa::Place::Arf { reg: isa::Arf::NOTIFICATION, offset: offset @ (0 | 4 | 8) } => {
                Action::Wait(usize::from(offset / 4))
            }
            _ => return Err("it waits on something other than n0.0, n0.1 or n0.2".into()),
        },
        (_, Detail::Send(_)) if Envelope::depends_on_a0(inst) => Action::Send(None),
        (_, Detail::Send(_)) => {
            Action::Send(Some(Envelope::new(inst, &[0; GRF_BYTES], target).map_err(|it| it.0)?))
        }
        (Opcode::Call, Detail::Branch { jip, .. }) => {
            Action::Call { to: number_at(jip), link: link(&inst.dst)? }
        }
        (Opcode::Ret, _) => Action::Return { link: link(&inst.src[0])? },
        (Opcode::Jmpi, Detail::Branch { jip, .. }) => Action::Jump(number_at(jip)),
        (Opcode::Add, _)
            if is_ip(&inst.dst)
                && is_ip(&inst.src[0])
                && let isa::Place::Imm(bits) = inst.src[1].place =>
        {
            let distance =
                if inst.src[1].ty == Type::W { (bits as i16).into() } else { bits as i32 };
            Action::Jump(number_at(distance))
        }
        (_, Detail::Branch { jip, uip }) => {
            Action::Branch { jip: number_at(jip), uip: number_at(uip) }
        }
        (opcode, _) if opcode.is_branch() => {
            return Err(
                "the simulator does not model a jump whose distance is in a register".into()
            );
        }
        _ => Action::Compute(Box::new(Computation::new(inst)?)),
    })
}

fn link(operand: &isa::Operand) -> Result<usize, String> {
    match operand.place {
        isa::Place::Grf { reg, offset } if offset <= 24 => {
            Ok(usize::from(reg.0) * GRF_BYTES + usize::from(offset))
        }
        _ => Err("its return address is not in a general register".into()),
    }
}

impl Computation {
    fn new(inst: &Inst) -> Result<Self, String> {
        let function = match inst.detail {
            Detail::Math(function) => Some(function),
            _ => None,
        };
        // In the division and root macros, the channel fields name extra bits of precision instead.
        let is_macro =
            inst.opcode == Opcode::Madm || matches!(function, Some(MathFn::Invm | MathFn::Rsqrtm));
        let shape = shape(inst, inst.control.align16 && !is_macro);
        let mut dst = Operand::destination(&inst.dst, shape)?;
        let source = |source| Operand::source(source, shape);
        let mut sources: SmallVec<[_; 3]> =
            inst.src[..inst.source_count()].iter().map(source).collect::<Result<_, _>>()?;
        let mut moved = u32::MAX;
        match inst.opcode {
            Opcode::F16to32 => sources[0].ty = Type::HF,
            Opcode::F32to16 => dst.ty = Type::HF,
            // Its second source has a bit for each lane that it moves.
            Opcode::Smov => match sources.pop().map(|it| it.place) {
                Some(Place::Immediate(bits)) => moved = bits as u32,
                _ => return Err("the simulator models smov only with an immediate mask".into()),
            },
            _ => {}
        }
        let opcode = match inst.opcode {
            Opcode::F16to32 | Opcode::F32to16 | Opcode::Movi | Opcode::Dim | Opcode::Smov => {
                Opcode::Mov
            }
            opcode => opcode,
        };
        let kind = kind(opcode, inst, &dst, &sources);
        let accumulator = accumulator(inst, kind, &sources);
        if matches!(opcode, Opcode::Mac | Opcode::Mach) {
            sources.push(accumulator.clone());
        }
        let second_dst = match (function, dst.span()) {
            (Some(MathFn::IntDivBoth), Some(span))
                if span.end + GRF_BYTES <= file::GENERAL_BYTES =>
            {
                Some(Operand::packed(
                    span.start + GRF_BYTES,
                    dst.ty,
                    (span.len() / dst.size).max(1),
                ))
            }
            _ => inst.control.acc_write.then_some(accumulator),
        };
        if dst.span().is_some_and(|span| span.start == file::IP) {
            return Err("the simulator does not model this write to ip".into());
        }
        let is_indirect =
            sources.iter().chain([&dst]).any(|it| matches!(it.place, Place::Indirect { .. }));
        let channels = inst.dst.channels.filter(|_| shape.align16);
        let is_dst = |source: &Operand| {
            source.ty == dst.ty
                && !source.has_modifier()
                && (0..shape.lanes)
                    .all(|lane| source.at(lane).is_some() && source.at(lane) == dst.at(lane))
        };
        let is_plain = !(inst.saturate || is_indirect || dst.ty.is_float())
            && inst.pred.is_none()
            && second_dst.is_none();
        Ok(Self {
            opcode,
            does_nothing: is_plain
                && match opcode {
                    Opcode::Mov => dst.is_null() && inst.cond.is_none(),
                    Opcode::Csel => sources[..2].iter().all(is_dst),
                    _ => false,
                },
            function,
            write_mask: channels.map_or(moved, |channels| u32::from(channels & 15) * 0x1111_1111),
            kind,
            is_indirect,
            reads_state: sources
                .iter()
                .filter_map(Operand::span)
                .any(|span| file::mirrors_state(span.start)),
            dst,
            sources,
            second_dst,
        })
    }
}

fn shape(inst: &Inst, align16: bool) -> Shape {
    let start = match inst.dst.place {
        isa::Place::Grf { offset, .. } => offset.into(),
        isa::Place::Arf { offset, .. } => offset.into(),
        _ => 0,
    };
    let stride = usize::from(inst.dst.region.hstride.max(1)) * usize::from(inst.dst.ty.bytes());
    Shape { lanes: inst.exec.size.into(), align16, dst: (start, stride) }
}

fn kind(opcode: Opcode, inst: &Inst, dst: &Operand, sources: &[Operand]) -> Domain {
    let is_same = |source: &Operand| {
        let is_integer = !source.ty.is_float() && !dst.ty.is_float();
        !source.has_modifier() && (source.ty == dst.ty || (is_integer && source.size == dst.size))
    };
    let only_moves =
        matches!(opcode, Opcode::Mov | Opcode::Sel) && !inst.saturate && inst.cond.is_none();
    let extends = inst.control.acc_write || (dst.is_accumulator() && !dst.ty.is_float());
    let is_real = |operand: &&Operand| operand.ty.is_float();
    if only_moves && !extends && sources.iter().all(is_same) {
        Domain::Raw
    } else if sources.iter().any(|source| is_real(&source)) {
        let widest = sources.iter().chain([dst]).filter(is_real).max_by_key(|it| it.ty.bytes());
        Domain::Real(widest.map_or(Type::F, |operand| operand.ty))
    } else {
        Domain::Integer
    }
}

/// The accumulator that an instruction uses without naming it. Only reals reach acc1 by their quarter.
fn accumulator(inst: &Inst, kind: Domain, sources: &[Operand]) -> Operand {
    let (ty, registers) = match kind {
        Domain::Real(ty) => (ty, 2),
        _ => match sources.iter().map(|source| source.size).max() {
            Some(8) => (Type::Q, 1),
            Some(4) => (Type::D, 1),
            _ => (Type::W, 1),
        },
    };
    // An instruction of a few lanes takes the channels that lie where its destination does.
    let first = match inst.dst.place {
        isa::Place::Grf { offset, .. }
            if ty == Type::D && inst.dst.ty.is_dword() && inst.exec.size < 8 =>
        {
            usize::from(offset / 4)
        }
        _ => usize::from(inst.exec.offset),
    };
    let offset = first * usize::from(ty.bytes()) % (registers * GRF_BYTES);
    Operand::packed(file::ACCUMULATOR + offset, ty, inst.exec.size.into())
}
