//! Frame layout: drops the objects that nothing uses, closes the gaps, and makes addresses of the rest.
//!
//! ```text
//! object a: private[0], 16 bytes
//! object b: private[16], 64 bytes     =>     object b: private[0], 64 bytes
//! v = load private[&b]                       v = load private[stack_pointer]
//! ```

use index_vec::IndexVec;

use crate::{
    ir::{Def, Function, Input, Object, Op, Origin, Rewrite, Space, Type, Value, Width},
    middle::rewrite::Unit,
    support::sort,
};

pub fn run(unit: &mut Unit) -> bool {
    if unit.function.signature.objects.is_empty() {
        return false;
    }
    unit.clean();
    let function = &mut *unit.function;
    let is_used = |value: Value| unit.uses.get(value).is_some_and(|&uses| uses > 0);
    let inputs = function.values.iter_enumerated().filter_map(|(value, data)| match data.def {
        Def::Input(input) if is_used(value) => Some((value, input)),
        _ => None,
    });
    let (mut live, mut is_flat) = (Vec::new(), false);
    for (value, input) in inputs {
        match input {
            Input::Object(index) => {
                live.push((value, function.signature.objects[index as usize].clone()))
            }
            Input::StackPointer | Input::StackSize => is_flat = true,
            _ => {}
        }
    }
    let signature = &mut function.signature;
    if !std::mem::replace(&mut signature.is_laid_out, true) {
        sort::by_key(&mut live, |(_, object)| object.offset);
        let had = |space| signature.objects.iter().any(|object| object.space == space);
        // Code that reads the stack pointer itself may reach any byte of the stack.
        if had(Space::Private) && !is_flat {
            let (end, align) = pack(&mut live, Space::Private);
            signature.stack_bytes = end.next_multiple_of(align);
        }
        if had(Space::Local) {
            signature.slm_bytes = pack(&mut live, Space::Local).0;
        }
        signature.objects = live.iter().map(|(_, object)| object.clone()).collect();
    }
    give_addresses(unit, &live);
    // Analyses look at every value, and must not find one that names an object which is gone.
    let values = unit.function.values.iter_mut();
    let named = values.filter(|it| matches!(it.def, Def::Input(Input::Object(_))));
    named.for_each(|data| data.def = Def::Undefined);
    unit.simplify();
    true
}

/// Objects in constant memory stay where their data is, so their addresses are numbers from the start.
pub fn constants(unit: &mut Unit) -> bool {
    let Function { signature, values, .. } = &*unit.function;
    if signature.objects.iter().all(|object| object.space != Space::Constant) {
        return false;
    }
    let objects = values.iter_enumerated().filter_map(|(value, data)| match data.def {
        Def::Input(Input::Object(index)) => {
            Some((value, signature.objects[index as usize].clone()))
        }
        _ => None,
    });
    let objects: Vec<_> = objects.filter(|(_, object)| object.space == Space::Constant).collect();
    give_addresses(unit, &objects);
    unit.clean();
    true
}

fn give_addresses(unit: &mut Unit, objects: &[(Value, Object)]) {
    let function = &mut *unit.function;
    let mut addresses: IndexVec<Value, Value> = function.values.indices().collect();
    let body = std::mem::take(&mut function.blocks[Function::ENTRY].insts);
    objects.iter().for_each(|(value, object)| addresses[*value] = address(function, object));
    function.blocks[Function::ENTRY].insts.extend(body);
    for &block in &unit.cfg.order {
        function
            .rewrite_uses(block, &mut |_, value| addresses.get(value).copied().unwrap_or(value));
    }
    unit.table.unsettle();
}

/// Moves each object of a space down as far as its alignment and those before it allow. Objects that
/// overlap move together. Gives the end of the last, and the greatest alignment.
fn pack(objects: &mut [(Value, Object)], space: Space) -> (u32, u32) {
    let mut objects: Vec<_> =
        objects.iter_mut().map(|it| &mut it.1).filter(|it| it.space == space).collect();
    let align = objects.iter().map(|object| object.align).fold(4, u32::max);
    let (mut end, mut shift) = (0, 0);
    for object in &mut objects {
        shift += (object.offset - shift).saturating_sub(end) / align * align;
        object.offset -= shift;
        end = end.max(object.offset + object.bytes);
    }
    (end, align)
}

fn address(function: &mut Function, object: &Object) -> Value {
    let offset = function.constant(object.offset.into(), Width::Dword);
    if object.space != Space::Private {
        return offset;
    }
    let stack = function.input(Input::StackPointer, Width::Dword);
    let origin = Origin::default().rewritten(Rewrite::Placed);
    function.append(Function::ENTRY, Op::Add, Type::S32, &[stack, offset], origin)
}
