//! ABI lowering: rewrites what the IR assumes of Beignet's dispatch into what Intel's offers.
//!
//! A constant argument is a buffer, a buffer of bytes or shorts may start within its surface, and
//! `printf` has a buffer of its own.

use super::constant_arguments::ConstantArguments;
use crate::{
    hardware::abi::printf,
    ir::{
        Argument, ArgumentKind, Comparison, Def, Input, InstId, Op, Rewrite, Space, Type, Value,
        Width,
    },
    middle::rewrite::{Builder, Unit},
    support::{diagnostic::Result, options::Abi},
};

pub fn run(unit: &mut Unit) -> Result<bool> {
    let signature = &unit.function.signature;
    let header =
        signature.constants.iter().find(|it| it.name == printf::HEADER).map(|it| it.offset);
    if unit.abi == Abi::Beignet {
        if header.is_some() {
            let base = unit.function.constant(printf::STRING_BASE, Width::Qword);
            replace_input(unit, &|input, _| (input == Input::Strings).then_some(base));
        }
        return Ok(header.is_some());
    }
    let tables = ConstantArguments::new(unit);
    let arguments = (0..).zip(&unit.function.signature.arguments);
    let unaligned: Vec<(u16, u8)> = arguments
        .filter(|(_, argument)| has_offset(argument))
        .filter_map(|(index, argument)| Some((index, argument.kind.bti()?)))
        .collect();
    if header.is_none() && unaligned.is_empty() && tables.is_none() {
        return Ok(false);
    }
    let mut outcome = Ok(());
    unit.rewrite(&mut |b, id| {
        if b.function.insts[id].op.is_access() {
            b.explain(Rewrite::Dispatch);
            if header.is_some_and(|header| redirect_printf(b, id, header)) {
                return;
            }
            if let Some(tables) = tables.as_ref().filter(|_| outcome.is_ok()) {
                outcome = tables.redirect(b, id);
            }
            unaligned.iter().for_each(|&buffer| add_buffer_offset(b, id, buffer));
        }
        b.keep(id);
    });
    outcome.map(|()| true)
}

/// Whether a buffer may start within its surface, whose own start the driver aligns to a dword.
pub fn has_offset(argument: &Argument) -> bool {
    matches!(argument.kind, ArgumentKind::Global { .. }) && argument.align < 4
}

/// `new` also takes the value that the input is now.
pub fn replace_input(unit: &mut Unit, new: &dyn Fn(Input, Value) -> Option<Value>) {
    for &block in &unit.cfg.order {
        unit.function.rewrite_uses(
            block,
            &mut |function, value| match function.values[value].def {
                Def::Input(input) => new(input, value).unwrap_or(value),
                _ => value,
            },
        );
    }
    unit.table.unsettle();
}

fn add_buffer_offset(b: &mut Builder, id: InstId, (index, bti): (u16, u8)) {
    let [space, address] = [0, 1].map(|at| b.function.insts[id].args[at]);
    if b.constant_of(space).is_none_or(|tag| tag == u64::from(bti))
        && b.width(address) == Width::Dword
    {
        let offset = b.function.input(Input::BufferOffset(index), Width::Dword);
        let (is_it, zero) = (
            b.compare(Comparison::Eq, Type::U32, space, u64::from(bti)),
            b.constant(0, Width::Dword),
        );
        let offset = b.select(is_it, offset, zero);
        b.function.insts[id].args[1] = b.add(address, offset);
    }
}

/// Only `printf` writes constant memory. Says whether the access has been replaced.
fn redirect_printf(b: &mut Builder, id: InstId, header: u32) -> bool {
    let inst = &b.function.insts[id];
    if b.function.space_of(inst) != Some(Space::Constant) {
        return false;
    }
    let offset = match (inst.op, inst.args[1]) {
        (Op::Load(_), at) if b.constant_of(at) == Some((header + printf::END).into()) => {
            let (result, end) =
                (inst.results[0], b.constant(printf::BUFFER_BYTES.into(), Width::Dword));
            b.replace(result, end);
            return true;
        }
        (Op::Atomic(_), _) => b.constant(0, Width::Qword),
        (Op::Store(_), at) => b.resize(at, false, Width::Qword),
        _ => return false,
    };
    let buffer = b.function.input(Input::PrintBuffer, Width::Qword);
    let location = [b.function.space(Space::Absolute), b.add(buffer, offset)];
    b.function.insts[id].args[..2].copy_from_slice(&location);
    false
}
