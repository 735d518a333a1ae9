//! Checks the invariants that every pass may rely on and must keep, in the reachable blocks:
//!
//! 1. The entry has no parameters and no predecessors.
//! 2. Each parameter and result is defined once, and its `Def` says where.
//! 3. A definition dominates its uses, and comes before those in its own block.
//! 4. An edge passes one value of the right width for each parameter of its target.
//! 5. A branch's condition is a bool. So is a guard, which only loads, stores and atomics have.
//! 6. An instruction has the type, arguments and results that its `Op` describes.
//! 7. The arguments, objects, images and samplers that it names are in the signature.

use super::MAX_TABLE_BYTES;
use index_vec::{IndexVec, index_vec};

use super::{
    ArgumentKind, BlockId, Cfg, Def, Function, Input, Inst, MAX_ELEMENTS, Op, Operand, Operands,
    Origin, Results, Signature, Value, Width,
};
use crate::support::diagnostic::{Diagnostic, Result};

pub fn verify(function: &Function) -> Result<()> {
    let fault = |origin: Origin, problem: &str| Err(Diagnostic::internal(origin.span, problem));
    let cfg = Cfg::new(function);
    if !function.blocks[Function::ENTRY].params.is_empty()
        || !cfg.predecessors[Function::ENTRY].is_empty()
    {
        return fault(
            function.blocks[Function::ENTRY].origin,
            "the first block can have no parameters, and no edge into it",
        );
    }
    // Dominators come earlier in the order, so a value has its home by the time it is used.
    let mut scope = Scope { function, cfg: &cfg, homes: index_vec![None; function.values.len()] };
    for &id in &cfg.order {
        let block = &function.blocks[id];
        if let Err(problem) = scope.define(&block.params, Def::Param(id), id) {
            return fault(block.origin, &problem);
        }
        for &inst_id in &block.insts {
            let inst = &function.insts[inst_id];
            let checked = scope
                .check_uses(&mut inst.uses(), id)
                .and_then(|()| check_shape(function, inst))
                .and_then(|()| scope.define(&inst.results, Def::Result(inst_id), id));
            if let Err(problem) = checked {
                return fault(inst.origin, &format!("`{}`: {problem}", function.show(inst)));
            }
        }
        if let Err(problem) = scope.check_uses(&mut block.terminator.uses(), id) {
            return fault(block.origin, &problem);
        }
        if block.terminator.condition().is_some_and(|value| function.width(value) != Width::Bool) {
            return fault(block.origin, "the condition is not a bool");
        }
        for edge in block.terminator.edges() {
            let width = |value: &Value| function.width(*value);
            if !edge.args.iter().map(width).eq(function.blocks[edge.to].params.iter().map(width)) {
                return fault(block.origin, "an edge does not fit the parameters of its target");
            }
        }
    }
    Ok(())
}

type Checked = std::result::Result<(), String>;

struct Scope<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    homes: IndexVec<Value, Option<BlockId>>,
}

impl Scope<'_> {
    fn define(&mut self, values: &[Value], def: Def, block: BlockId) -> Checked {
        for &value in values {
            if self.homes[value].replace(block).is_some() || self.function.values[value].def != def
            {
                return Err(format!(
                    "{} is also defined elsewhere",
                    self.function.show_value(value)
                ));
            }
        }
        Ok(())
    }

    fn check_uses(&self, uses: &mut dyn Iterator<Item = Value>, block: BlockId) -> Checked {
        for value in uses {
            let is_at_hand = || self.homes[value].is_some_and(|it| self.cfg.dominates(it, block));
            let problem = match self.function.values[value].def {
                Def::Param(_) | Def::Result(_) if !is_at_hand() => {
                    "is not defined on every path here"
                }
                Def::Input(input)
                    if !is_given(&self.function.signature, input, self.function.width(value)) =>
                {
                    "is not something that this kernel is given"
                }
                _ => continue,
            };
            return Err(format!("{} {problem}", self.function.show_value(value)));
        }
        Ok(())
    }
}

fn is_given(signature: &Signature, input: Input, width: Width) -> bool {
    let kind = |index: u16| signature.arguments.get(usize::from(index)).map(|it| it.kind);
    let exists = match input {
        Input::LocalId(axis)
        | Input::GroupId(axis)
        | Input::NumGroups(axis)
        | Input::LocalSize(axis)
        | Input::EnqueuedLocalSize(axis)
        | Input::GlobalSize(axis)
        | Input::GlobalOffset(axis) => axis < 3,
        Input::Object(index) => (index as usize) < signature.objects.len(),
        Input::Argument { index, offset } => match kind(index) {
            Some(ArgumentKind::Value { bytes }) => u32::from(offset) < bytes,
            Some(_) => offset < 8,
            None => false,
        },
        Input::BufferOffset(index) => matches!(kind(index), Some(ArgumentKind::Global { .. })),
        Input::ImageInfo { argument, .. } => {
            matches!(kind(argument), Some(ArgumentKind::Image { .. }))
        }
        _ => true,
    };
    exists && input.width().is_none_or(|own| own == width)
}

fn check_shape(function: &Function, inst: &Inst) -> Checked {
    let (op, properties) = (inst.op, inst.op.properties());
    let require = |holds: bool, problem: &str| if holds { Ok(()) } else { Err(problem.to_owned()) };
    require(op.takes(inst.ty), "the operation does not exist for this type")?;
    if let Some(guard) = inst.guard {
        require(op.may_have_guard(), "only a load, a store or an atomic can have a guard")?;
        require(function.width(guard) == Width::Bool, "the guard is not a bool")?;
    }
    if let Op::Load(access) | Op::Store(access) = op {
        require(access.align.is_power_of_two(), "the alignment is not a power of two")?;
    }
    let results = match properties.results {
        Results::None => [0, 0],
        Results::One | Results::Bool => [1, 1],
        Results::Texel => [4, 4],
        Results::Elements => [1, MAX_ELEMENTS],
    };
    check_count("results", inst.results.len(), results)?;
    let fits = |&result: &Value| function.width(result) == op.result_width(inst.ty);
    require(inst.results.iter().all(fits), "a result has the wrong width")?;
    let Operands { fixed, least, most, .. } = properties.operands;
    check_count("arguments", inst.args.len(), [least, most].map(|more| fixed.len() + more))?;
    if let Some(index) = (0..inst.args.len()).find(|&index| !argument_fits(function, inst, index)) {
        let arg = inst.args[index];
        return Err(format!(
            "{} cannot be a {} here",
            function.show_value(arg),
            function.width(arg).name()
        ));
    }
    require(is_declared(function, inst), "the kernel has no such argument or sampler")
}

fn check_count(what: &str, count: usize, [least, most]: [usize; 2]) -> Checked {
    match (least..=most).contains(&count) {
        true => Ok(()),
        false if least == most => Err(format!("the number of {what} must be {least}")),
        false => Err(format!("the number of {what} must be from {least} to {most}")),
    }
}

fn argument_fits(function: &Function, inst: &Inst, index: usize) -> bool {
    let (width, own) = (function.width(inst.args[index]), inst.ty.width());
    match (inst.op.properties().operands.at(index), inst.op) {
        // Folding may give a lane's choice the absolute space's tag, which lowering then refuses.
        (Operand::Address, _) if width == Width::Dword => true,
        (Operand::Count, _) => width != Width::Bool,
        (Operand::Whole, Op::Extract(part)) => (u32::from(part) + 1) * own.bits() <= width.bits(),
        (Operand::Part, _) => {
            width.bits() * inst.args.len() as u32 == own.bits() && width != Width::Bool
        }
        _ => width == inst.op.argument_type(inst.ty, index, function.space_of(inst)).width(),
    }
}

fn is_declared(function: &Function, inst: &Inst) -> bool {
    let signature = &function.signature;
    let has = |kind| signature.arguments.iter().any(|argument| argument.kind == kind);
    match inst.op {
        Op::Sample { bti, sampler } => {
            has(ArgumentKind::Image { bti }) && usize::from(sampler) < signature.samplers.len()
        }
        Op::ReadTexel { bti }
        | Op::WriteTexel { bti }
        | Op::MediaLoad { bti }
        | Op::MediaStore { bti } => has(ArgumentKind::Image { bti }),
        Op::ReadConstant(index) => {
            signature
                .constants
                .get(usize::from(index))
                .is_some_and(|it| it.data.len() <= MAX_TABLE_BYTES)
                && inst.ty.width() <= Width::Dword
        }
        Op::ReadArgument(index) => (signature.arguments.get(usize::from(index)))
            .is_some_and(|argument| matches!(argument.kind, ArgumentKind::Value { .. })),
        _ => true,
    }
}
