//! Where no message takes an absolute address, finds the buffer that starts nearest below it.
//!
//! ```text
//!                               dx = sub p, @x;  dy = sub p, @y
//!                               c = lt dy, dx
//! v = load absolute[p]    =>    v = load space(select c, y, x)[select c, dy, dx]
//! ```

use crate::{
    ir::{ArgumentKind, Comparison, Input, Rewrite, Space, Type, Width},
    middle::rewrite::Unit,
};

pub fn run(unit: &mut Unit) -> bool {
    let is_absolute = |inst| unit.function.space_of(inst) == Some(Space::Absolute);
    if unit.target.has_absolute_addresses() || !unit.insts().any(is_absolute) {
        return false;
    }
    let arguments = (0..).zip(&unit.function.signature.arguments);
    let buffers: Vec<_> = (arguments.filter_map(|(index, it)| match it.kind {
        ArgumentKind::Global { bti } => Some((index, Space::Buffer(bti))),
        _ => None,
    }))
    .collect();
    unit.rewrite(&mut |b, id| {
        let inst = &b.function.insts[id];
        if b.function.space_of(inst) == Some(Space::Absolute) {
            let address = inst.args[1];
            b.explain(Rewrite::BufferSearch);
            let mut tag = b.function.space(buffers.first().map_or(Space::Constant, |it| it.1));
            let mut nearest = b.constant(Space::NOWHERE, Width::Qword);
            for &(index, buffer) in &buffers {
                let start = b.function.input(Input::Argument { index, offset: 0 }, Width::Qword);
                // Below a buffer's start the distance wraps, and is too great to be chosen.
                let distance = b.sub(address, start);
                let is_nearer = b.compare(Comparison::Lt, Type::U64, distance, nearest);
                tag = b.select(is_nearer, u64::from(buffer.tag()), tag);
                nearest = b.select(is_nearer, distance, nearest);
            }
            let location = [tag, b.extract(nearest, 0, Width::Dword)];
            b.function.insts[id].args[..2].copy_from_slice(&location);
        }
        b.keep(id);
    });
    true
}
