//! Checks the invariants that every pass may rely on and must keep, in the reachable blocks:
//!
//! 1. The entry has no parameters and no predecessors.
//! 2. Each parameter and result is defined once, and its `Def` says where.
//! 3. A definition dominates its uses, and comes before those in its own block.
//! 4. An edge passes one value of the right width for each parameter of its target.
//! 5. A branch's condition is a bool. So is a guard, which only loads, stores and atomics have.
//! 6. An instruction has the type, arguments and results that its `Op` describes.
//! 7. A constant surface fits a byte, so none but `ABSOLUTE` itself can be taken for that.

use index_vec::{IndexVec, index_vec};

use super::{AtomicOp, BlockId, Cfg, Def, Function, Inst, MathFn, Op, Origin, Type, Value, Width};
use crate::{
    hardware::abi::surface,
    support::diagnostic::{Diagnostic, Result},
};

pub fn verify(function: &Function) -> Result<()> {
    let fault = |origin: Origin, block: BlockId, problem: &str| {
        let message = format!("invalid IR in b{}: {problem}", block.index());
        Err(Diagnostic::internal(origin.span, message))
    };
    let cfg = Cfg::new(function);
    if !function.blocks[Function::ENTRY].params.is_empty()
        || !cfg.predecessors[Function::ENTRY].is_empty()
    {
        return fault(Origin::default(), Function::ENTRY, "the entry has a parameter or an edge");
    }
    // Dominators come earlier in the order, so a value has its home by the time it is used.
    let mut scope = Scope { function, cfg: &cfg, homes: index_vec![None; function.values.len()] };
    for &id in &cfg.order {
        let block = &function.blocks[id];
        if let Err(problem) = scope.define(&block.params, Def::Param(id), id) {
            return fault(block.origin, id, &problem);
        }
        for &inst_id in &block.insts {
            let inst = &function.insts[inst_id];
            let checked = scope
                .check_uses(&mut inst.uses(), id)
                .and_then(|()| check_shape(function, inst).map_err(str::to_owned))
                .and_then(|()| scope.define(&inst.results, Def::Result(inst_id), id));
            if let Err(problem) = checked {
                return fault(inst.origin, id, &format!("`{}`: {problem}", function.show(inst)));
            }
        }
        if let Err(problem) = scope.check_uses(&mut block.terminator.uses(), id) {
            return fault(block.origin, id, &format!("at its end, {problem}"));
        }
        if block.terminator.condition().is_some_and(|value| function.width(value) != Width::Bool) {
            return fault(block.origin, id, "the condition is not a bool");
        }
        for edge in block.terminator.edges() {
            let width = |value: &Value| function.width(*value);
            if !edge.args.iter().map(width).eq(function.blocks[edge.to].params.iter().map(width)) {
                let problem = format!("its edge does not fit the parameters of b{}", edge.to.raw());
                return fault(block.origin, id, &problem);
            }
        }
    }
    Ok(())
}

type Checked<Problem> = std::result::Result<(), Problem>;

struct Scope<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    homes: IndexVec<Value, Option<BlockId>>,
}

impl Scope<'_> {
    fn define(&mut self, values: &[Value], def: Def, block: BlockId) -> Checked<String> {
        for &value in values {
            if self.homes[value].replace(block).is_some() || self.function.values[value].def != def
            {
                return Err(format!("v{} is also defined elsewhere", value.index()));
            }
        }
        Ok(())
    }

    fn check_uses(&self, uses: &mut dyn Iterator<Item = Value>, block: BlockId) -> Checked<String> {
        for value in uses {
            if matches!(self.function.values[value].def, Def::Param(_) | Def::Result(_))
                && !self.homes[value].is_some_and(|home| self.cfg.dominates(home, block))
            {
                return Err(format!("the definition of v{} does not dominate", value.index()));
            }
        }
        Ok(())
    }
}

impl Op {
    /// Whether the operation exists for the type.
    pub fn takes(self, ty: Type) -> bool {
        match self {
            Self::Copy | Self::Select | Self::Keep | Self::Compare(_) => true,
            Self::Barrier(_) | Self::Fence(_) | Self::DebuggerWait => true,
            Self::And | Self::Or | Self::Xor | Self::Not => !ty.is_float(),
            Self::Vote { .. } => ty == Type::Bool,
            Self::LooseMul | Self::Mad | Self::Lerp | Self::Round(_) | Self::Math(_) => {
                ty.is_float()
            }
            Self::Rem | Self::MulHigh | Self::AddSat | Self::SubSat | Self::MadSat => {
                ty.is_integer()
            }
            Self::HalfAdd | Self::RoundedHalfAdd | Self::SwapBytes => ty.is_integer(),
            Self::Shl | Self::Shr | Self::Asr => ty.is_integer(),
            Self::LeadingZeros | Self::FirstBitHigh | Self::FirstBitLow => {
                matches!(ty, Type::S32 | Type::U32)
            }
            Self::CountBits | Self::ReverseBits => matches!(ty, Type::S32 | Type::U32),
            Self::Atomic(_) => ty.width() >= Width::Dword,
            Self::Sample { .. } | Self::ReadTexel { .. } | Self::WriteTexel { .. } => {
                ty.width() == Width::Dword
            }
            Self::Timestamp => ty.width() == Width::Dword,
            Self::Convert { from, .. } => from != Type::Bool && ty != Type::Bool,
            _ => ty != Type::Bool,
        }
    }
}

impl AtomicOp {
    /// How many values follow the address.
    pub fn operands(self) -> usize {
        match self {
            Self::Inc | Self::Dec => 0,
            Self::CompareExchange => 2,
            _ => 1,
        }
    }
}

fn check_shape(function: &Function, inst: &Inst) -> Checked<&'static str> {
    let (op, width) = (inst.op, inst.ty.width());
    if !op.takes(inst.ty) {
        return Err("the operation does not exist for this type");
    }
    let is_access = matches!(op, Op::Load(_) | Op::Store(_) | Op::Atomic(_));
    if inst.guard.is_some_and(|guard| !is_access || function.width(guard) != Width::Bool) {
        return Err("it cannot have this guard");
    }
    if matches!(op, Op::Load(access) | Op::Store(access) if !access.align.is_power_of_two()) {
        return Err("the alignment is not a power of two");
    }
    let results = match op {
        Op::Load(_) | Op::BlockLoad | Op::MediaLoad { .. } => 1..=16,
        Op::Sample { .. } | Op::ReadTexel { .. } => 4..=4,
        Op::Atomic(_) => 1..=1,
        _ if op.has_effect() => 0..=0,
        _ => 1..=1,
    };
    let result_width = if matches!(op, Op::Compare(_)) { Width::Bool } else { width };
    if !results.contains(&inst.results.len())
        || inst.results.iter().any(|&result| function.width(result) != result_width)
    {
        return Err("the results are wrong in number or width");
    }
    if !arguments_fit(function, inst) {
        return Err("the arguments are wrong in number or width");
    }
    if op.is_access() && function.as_constant(inst.args[0]) > Some(surface::ABSOLUTE.into()) {
        return Err("there is no such surface");
    }
    Ok(())
}

fn arguments_fit(function: &Function, inst: &Inst) -> bool {
    use Width::{Bool, Dword, Qword};
    let width = inst.ty.width();
    let widths: smallvec::SmallVec<[Width; 8]> =
        inst.args.iter().map(|&arg| function.width(arg)).collect();
    // The widths of the first arguments, then the width of the rest and how many there may be.
    let fit = |first: &[Width], each: Width, count: std::ops::RangeInclusive<usize>| {
        widths.strip_prefix(first).is_some_and(|rest| {
            count.contains(&rest.len()) && rest.iter().all(|&width| width == each)
        })
    };
    let surface = inst.args.first().and_then(|&surface| function.as_constant(surface));
    let place = [Dword, if surface == Some(surface::ABSOLUTE.into()) { Qword } else { Dword }];
    match inst.op {
        Op::Barrier(_) | Op::Fence(_) | Op::Timestamp | Op::DebuggerWait => widths.is_empty(),
        Op::Add | Op::Sub | Op::Mul | Op::LooseMul | Op::Div | Op::Rem | Op::MulHigh => {
            widths[..] == [width; 2]
        }
        Op::AddSat | Op::SubSat | Op::HalfAdd | Op::RoundedHalfAdd | Op::Min | Op::Max => {
            widths[..] == [width; 2]
        }
        Op::And | Op::Or | Op::Xor | Op::Compare(_) | Op::Math(MathFn::Pow) => {
            widths[..] == [width; 2]
        }
        Op::MadSat | Op::Mad | Op::Lerp => widths[..] == [width; 3],
        Op::Shl | Op::Shr | Op::Asr => matches!(widths[..], [a, n] if a == width && n != Bool),
        Op::Select => widths[..] == [Bool, width, width],
        Op::Convert { from, .. } => widths[..] == [from.width()],
        Op::Extract(part) => {
            matches!(widths[..], [whole] if (u32::from(part) + 1) * width.bits() <= whole.bits())
        }
        Op::Concat => widths.first().is_some_and(|&part| {
            let count = (width.bits() / part.bits()) as usize;
            part != Bool && fit(&[], part, count..=count)
        }),
        Op::Load(_) | Op::BlockLoad => widths[..] == place,
        Op::Store(_) | Op::BlockStore => fit(&place, width, 1..=16),
        Op::Atomic(op) => fit(&place, width, op.operands()..=op.operands()),
        Op::ReadArgument(_) => widths[..] == [Dword],
        Op::Sample { .. } | Op::ReadTexel { .. } => fit(&[], Dword, 1..=3),
        Op::WriteTexel { .. } => fit(&[], Dword, 5..=7),
        Op::MediaLoad { .. } => widths[..] == [Dword; 2],
        Op::MediaStore { .. } => fit(&[Dword; 2], width, 1..=16),
        Op::Shuffle => widths[..] == [width, Dword],
        Op::Broadcast => fit(&[width], Dword, 1..=3),
        _ => widths[..] == [width],
    }
}
