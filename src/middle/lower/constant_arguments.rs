//! Constant arguments under Intel's dispatch.
//!
//! A constant argument is no longer an offset into one surface, but a buffer of its own. It keeps a
//! made-up offset, whose top bits tell it from the others wherever provenance cannot.
//!
//! ```text
//! p = add @table, i            p = add 0x40000000, i
//! v = load constant[p]    =>   v = load @table[p - 0x40000000]
//! ```

use index_vec::IndexVec;

use super::dispatch::replace_input;
use crate::{
    ir::{
        ArgumentKind, Comparison, Def, Function, Input, InstId, Op, Origin, Rewrite, Space, Type,
        Value, Width,
        analysis::provenance::{self, Base},
    },
    middle::rewrite::{Builder, Unit},
    support::diagnostic::{Diagnostic, Result},
};

pub struct ConstantArguments {
    /// The binding that each has been given.
    bindings: Vec<u8>,
    /// The one numbered n lies at (n + 1) shifted by this.
    shift: u32,
    /// The base of each access's address.
    bases: IndexVec<InstId, Base>,
    has_absolute_constants: bool,
}

impl ConstantArguments {
    /// Makes them buffers, and puts their made-up offsets in the code.
    pub fn new(unit: &mut Unit) -> Option<Self> {
        let function = &mut *unit.function;
        let arguments = &mut function.signature.arguments;
        let indices: Vec<u16> = (0..)
            .zip(&*arguments)
            .filter(|it| it.1.kind == ArgumentKind::Constant)
            .map(|it| it.0)
            .collect();
        if indices.is_empty() {
            return None;
        }
        let mut bindings = Vec::new();
        for &index in &indices {
            let is_free = |bti: &u8| arguments.iter().all(|it| it.kind.bti() != Some(*bti));
            let bti =
                (Space::FIRST_BINDING..).find(is_free).expect("arguments are fewer than bindings");
            arguments[usize::from(index)].kind = ArgumentKind::Global { bti };
            bindings.push(bti);
        }
        let number = |input| match input {
            Input::Argument { index, offset: 0 } => {
                indices.binary_search(&index).ok().map(|n| n as u32)
            }
            _ => None,
        };
        let of_values = provenance::bases(function, &unit.cfg, &number);
        let base = |value: Option<&Value>| value.map_or(Base::None, |&value| of_values[value]);
        let bases = function.insts.iter().map(|inst| base(inst.args.get(1))).collect();
        let is_input = |def| def == Def::Input(Input::ConstantBase);
        let has_absolute_constants = function.values.iter().any(|value| is_input(value.def));
        let shift = (indices.len() as u32 + 1).leading_zeros();
        let tables = Self { bindings, shift, bases, has_absolute_constants };
        tables.give_offsets(unit, &number, &of_values);
        Some(tables)
    }

    fn start(&self, number: u32) -> u64 {
        u64::from(number + 1) << self.shift
    }

    /// A null argument has the offset 0, which only a comparison can tell.
    fn give_offsets(
        &self,
        unit: &mut Unit,
        number: &dyn Fn(Input) -> Option<u32>,
        bases: &IndexVec<Value, Base>,
    ) {
        let function = &mut *unit.function;
        let is_derived = |&arg: &Value| {
            bases[arg].is_based() && !matches!(function.values[arg].def, Def::Input(_))
        };
        let mut comparisons =
            function.insts.iter().filter(|inst| matches!(inst.op, Op::Compare(_)));
        let compares_derived = comparisons.any(|inst| inst.args.iter().any(is_derived));
        let body = std::mem::take(&mut function.blocks[Function::ENTRY].insts);
        let mut offsets = Vec::new();
        for value in function.values.indices() {
            let Def::Input(input) = function.values[value].def else { continue };
            let Some(number) = number(input) else { continue };
            let (width, origin) =
                (function.width(value), Origin::default().rewritten(Rewrite::Dispatch));
            let [start, zero] = [self.start(number), 0].map(|bits| function.constant(bits, width));
            let address = [function.input(input, Width::Qword), function.constant(0, Width::Qword)];
            let is_null = function.append(
                Function::ENTRY,
                Op::Compare(Comparison::Eq),
                Type::U64,
                &address,
                origin,
            );
            let exact = function.append(
                Function::ENTRY,
                Op::Select,
                width.unsigned(),
                &[is_null, zero, start],
                origin,
            );
            offsets.push((value, if compares_derived { exact } else { start }, exact));
        }
        let prologue = std::mem::replace(&mut function.blocks[Function::ENTRY].insts, body);
        let offset = |value: Value| offsets.iter().find(|it| it.0 == value);
        for &id in unit.cfg.order.iter().flat_map(|&block| &function.blocks[block].insts) {
            if let Op::Compare(_) = function.insts[id].op {
                function.insts[id]
                    .uses_mut()
                    .for_each(|arg| *arg = offset(*arg).map_or(*arg, |it| it.2));
            }
        }
        replace_input(unit, &|_, value| offset(value).map(|it| it.1));
        unit.function.blocks[Function::ENTRY].insts.splice(..0, prologue);
    }

    pub fn redirect(&self, b: &mut Builder, id: InstId) -> Result<()> {
        let [mut space, mut address] = [0, 1].map(|at| b.function.insts[id].args[at]);
        let base = self.bases.get(id).copied().unwrap_or(Base::None);
        let numbers = match (b.function.as_space(space), base) {
            (_, Base::None | Base::Unknown) => return Ok(()),
            (Some(Space::Absolute), Base::One(number)) if self.has_absolute_constants => {
                let constants = b.function.input(Input::ConstantBase, Width::Qword);
                let offset = b.sub(address, constants);
                (space, address) =
                    (b.function.space(Space::Constant), b.resize(offset, false, Width::Dword));
                number..number + 1
            }
            (Some(Space::Absolute), _) if self.has_absolute_constants => {
                let message = "this address may lie in one of several constant arguments, which Intel's dispatch keeps apart";
                return Err(Diagnostic::error(b.origin.span, message));
            }
            (Some(Space::Constant) | None, Base::One(number)) => number..number + 1,
            (Some(Space::Constant) | None, Base::Several) => 0..self.bindings.len() as u32,
            _ => return Ok(()),
        };
        let is_constant =
            b.compare(Comparison::Eq, Type::U32, space, u64::from(Space::Constant.tag()));
        let whole = address;
        for number in numbers {
            let mut is_it = is_constant;
            if base == Base::Several {
                let top = b.shr(whole, u64::from(self.shift));
                let is_within = b.compare(Comparison::Eq, Type::U32, top, u64::from(number + 1));
                is_it = b.and(is_it, is_within);
            }
            let offset = b.sub(whole, self.start(number));
            space = b.select(is_it, u64::from(self.bindings[number as usize]), space);
            address = b.select(is_it, offset, address);
        }
        b.function.insts[id].args[..2].copy_from_slice(&[space, address]);
        Ok(())
    }
}
