//! Keeps a small constant table in registers, where each lane of a loop looks up its own element.
//!
//! ```text
//! v = load constant[(i & 60) + 16]     =>     v = read_constant.1 (i & 60)
//! ```
//!
//! Filling the registers takes an instruction for each dword, which only a loop earns back.

use rustc_hash::FxHashMap;

use crate::{
    ir::{Inst, MAX_TABLE_BYTES, Op, Rewrite, Space, Type, Width},
    middle::rewrite::Unit,
};

/// The tables of one kernel.
const MAX_TABLES: usize = 4;

pub fn run(unit: &mut Unit) -> bool {
    if unit.function.signature.constants.is_empty() || unit.loops.all.is_empty() {
        return false;
    }
    let (variations, mut tables, mut reads) = (unit.variations(), Vec::new(), FxHashMap::default());
    let looped = unit.cfg.order.iter().filter(|&&block| unit.loops.around(block).is_some());
    for &id in looped.flat_map(|&block| &unit.function.blocks[block].insts) {
        let inst = &unit.function.insts[id];
        let Some(table) =
            table_of(unit, inst).filter(|_| !variations.of(inst.args[1]).is_uniform())
        else {
            continue;
        };
        if tables.len() < MAX_TABLES && !tables.contains(&table) {
            tables.push(table);
        }
        reads.extend(tables.contains(&table).then_some((id, table)));
    }
    if reads.is_empty() {
        return false;
    }
    unit.rewrite(&mut |b, id| {
        let Some(&table) = reads.get(&id) else { return b.keep(id) };
        b.explain(Rewrite::Table);
        let Inst { ty, args, results, .. } = b.function.insts[id].clone();
        let offset =
            b.sub(args[1], u64::from(b.function.signature.constants[usize::from(table)].offset));
        let element = b.op(Op::ReadConstant(table), ty, &[offset]);
        b.replace(results[0], element);
    });
    true
}

/// The small table that holds every element which the instruction could load.
fn table_of(unit: &Unit, inst: &Inst) -> Option<u16> {
    let Op::Load(access) = inst.op else { return None };
    let (width, size) = (inst.ty.width(), inst.ty.width().bytes());
    let is_plain = !access.volatile && inst.results.len() == 1 && width <= Width::Dword;
    unit.function.space_of(inst).filter(|&space| space == Space::Constant && is_plain)?;
    let known = unit.known_bits(inst.args[1]);
    let (first, last) = known.bounds(Type::U32);
    let mut constants = unit.function.signature.constants.iter();
    let index = constants.position(|it| {
        let (start, bytes) = (it.offset, it.data.len());
        let is_aligned = start.is_multiple_of(size) && known.trailing_zeros() >= size.ilog2();
        is_aligned
            && bytes <= MAX_TABLE_BYTES
            && first as u64 >= start.into()
            && last as u64 + u64::from(size) <= u64::from(start) + bytes as u64
    })?;
    index.try_into().ok()
}
