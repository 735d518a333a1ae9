//! How a kernel uses its launch, as far as its code shows. A proposed launch is shaped to suit.

use index_vec::{IndexVec, index_vec};

use super::Element;
use crate::{
    hardware::abi::{KernelImage, Parameter, PayloadKind},
    ir::{ArgumentKind, Def, Function, Input, Inst, Op, Type, Value, Width},
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// The highest dimension whose ids it reads, counting from 0.
    pub last_axis: u8,

    pub arguments: Vec<ArgumentUsage>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ArgumentUsage {
    pub element: Option<Element>,
    /// The most elements in one access, or the coordinates of an image.
    pub count: usize,
    pub is_read: bool,
    pub is_written: bool,
}

impl From<&KernelImage> for Usage {
    /// Machine code has no types, but the payload tells the dimensions.
    fn from(image: &KernelImage) -> Self {
        let axis = |what| if let PayloadKind::LocalId(axis) = what { axis } else { 0 };
        let argument = |parameter: &Parameter| {
            let element = [Element::U8, Element::I16].get(parameter.align.max(1).ilog2() as usize);
            ArgumentUsage { element: element.copied(), ..ArgumentUsage::default() }
        };
        Self {
            last_axis: image.payload.iter().map(|entry| axis(entry.what)).max().unwrap_or(0),

            arguments: image.args.iter().map(argument).collect(),
        }
    }
}

impl From<&Function> for Usage {
    fn from(function: &Function) -> Self {
        let facts = Facts::new(function);
        let mut usage = Self {
            last_axis: 0,

            arguments: vec![Default::default(); function.signature.arguments.len()],
        };
        for inst in insts(function) {
            for value in inst.uses() {
                match function.values[value].def {
                    Def::Input(Input::LocalId(axis) | Input::GroupId(axis)) => {
                        usage.last_axis = usage.last_axis.max(axis);
                    }
                    Def::Input(Input::Argument { index, .. })
                        if facts.pointers[value].is_none() =>
                    {
                        if let Some(argument) = usage.arguments.get_mut(usize::from(index)) {
                            argument.note(element(facts.reals[value], function.width(value)), 1);
                        }
                    }
                    _ => {}
                }
            }
            usage.note_access(function, &facts, inst);
        }
        usage
    }
}

impl Usage {
    fn note_access(&mut self, function: &Function, facts: &Facts, inst: &Inst) {
        let bound_at = |surface: u64| {
            let is_there = |kind| match kind {
                ArgumentKind::Global { bti } | ArgumentKind::Image { bti } => {
                    surface == u64::from(bti)
                }
                _ => false,
            };
            function.signature.arguments.iter().position(|argument| is_there(argument.kind))
        };
        let addressed = || {
            function.as_constant(inst.args[0]).and_then(bound_at).or(facts.pointers[inst.args[1]])
        };
        let (argument, data, count) = match inst.op {
            Op::Load(_) | Op::BlockLoad | Op::Atomic(_) => {
                (addressed(), &inst.results[..], inst.results.len())
            }
            Op::Store(_) | Op::BlockStore => (addressed(), &inst.args[2..], inst.args.len() - 2),
            Op::Sample { bti, .. } | Op::ReadTexel { bti } => {
                (bound_at(bti.into()), &inst.results[..], inst.args.len())
            }
            Op::WriteTexel { bti } => (bound_at(bti.into()), &inst.args[..4], inst.args.len() - 4),
            _ => return,
        };
        let Some(argument) = argument.and_then(|index| self.arguments.get_mut(index)) else {
            return;
        };
        let real = data.iter().find_map(|&value| facts.reals[value]);
        argument
            .note(element(real.or(inst.ty.is_float().then_some(inst.ty)), inst.ty.width()), count);
        argument.is_read |= inst.op.reads_memory();
        argument.is_written |= inst.op.has_effect();
    }
}

impl ArgumentUsage {
    /// Reals go before integers, since code also moves a real as an integer.
    fn note(&mut self, element: Element, count: usize) {
        let is_real = |element: Element| element.format().is_some();
        self.element =
            Some(self.element.filter(|&old| is_real(old) || !is_real(element)).unwrap_or(element));
        self.count = self.count.max(count);
    }
}

struct Facts {
    /// The real type in which a value is computed or used.
    reals: IndexVec<Value, Option<Type>>,
    /// The pointer argument that an address is made from.
    pointers: IndexVec<Value, Option<usize>>,
}

impl Facts {
    fn new(function: &Function) -> Self {
        let pointer = |def| {
            let Def::Input(Input::Argument { index, .. }) = def else { return None };
            let kind = function.signature.arguments.get(usize::from(index))?.kind;
            (!matches!(kind, ArgumentKind::Value { .. })).then_some(index.into())
        };
        let mut pointers: IndexVec<Value, _> =
            function.values.iter().map(|value| pointer(value.def)).collect();
        let mut reals = index_vec![None; function.values.len()];
        for block in &function.blocks {
            for inst in block.insts.iter().map(|&id| &function.insts[id]) {
                let from = if let Op::Convert { from, .. } = inst.op { from } else { inst.ty };
                let typed = inst
                    .args
                    .iter()
                    .map(|&value| (value, from))
                    .chain(inst.results.iter().map(|&value| (value, inst.ty)));
                let is_arithmetic = inst.op.is_pure() || inst.op.is_convergent();
                for (value, ty) in typed.filter(|&(value, ty)| {
                    is_arithmetic && ty.is_float() && function.width(value) == ty.width()
                }) {
                    reals[value] = Some(ty);
                }
                if let (true, Some(&result)) = (inst.op.is_pure(), inst.results.first()) {
                    pointers[result] = inst.args.iter().find_map(|&value| pointers[value]);
                }
            }
            for edge in block.terminator.edges() {
                for (&param, &value) in function.blocks[edge.to].params.iter().zip(&edge.args) {
                    pointers[param] = pointers[param].or(pointers[value]);
                    reals[param] = reals[param].or(reals[value]);
                }
            }
        }
        Self { reals, pointers }
    }
}

fn insts(function: &Function) -> impl Iterator<Item = &Inst> {
    function.blocks.iter().flat_map(|block| &block.insts).map(|&id| &function.insts[id])
}

fn element(real: Option<Type>, width: Width) -> Element {
    match (real, width) {
        (Some(Type::F16), _) => Element::F16,
        (Some(Type::F64), _) => Element::F64,
        (Some(_), _) => Element::F32,
        (None, Width::Bool | Width::Byte) => Element::U8,
        (None, Width::Word) => Element::I16,
        (None, Width::Dword) => Element::I32,
        (None, Width::Qword) => Element::I64,
    }
}
