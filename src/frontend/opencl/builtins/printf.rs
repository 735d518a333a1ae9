//! The kernel's half of `printf`: it writes a record, as `abi::printf` describes.

use fixedbitset::FixedBitSet;

use super::Call;
use crate::{
    frontend::opencl::{builder::Builder, library::Lanes, types::AddressSpace},
    hardware::abi::printf::{Class, END, Field, HEADER, HEADER_BYTES, NEXT},
    ir::{Access, AtomicOp, Comparison, Function, Inst, Op, Space, Type, Value, Values, Width},
    support::diagnostic::Result,
};

/// Nothing else writes constant memory, so the optimiser must leave these accesses alone.
const ACCESS: Access = Access { align: 4, volatile: true };

fn is_promotion(inst: &Inst) -> bool {
    matches!(inst.op, Op::Convert { from: Type::F32 | Type::F16, .. }) && inst.ty == Type::F64
}

/// C promotes a float to a double on its way to `printf`, and the record takes the float instead.
/// The promotion must then go, or a target without doubles would refuse the kernel for it.
pub fn drop_unused_promotions(function: &mut Function) {
    if function.signature.constants.iter().all(|constant| constant.name != HEADER) {
        return;
    }
    let Function { blocks, insts, values, .. } = function;
    let mut is_used = FixedBitSet::with_capacity(values.len());
    let by_exits = blocks.iter().flat_map(|block| block.terminator.uses());
    is_used.extend(insts.iter().flat_map(Inst::uses).chain(by_exits).map(Value::index));
    for block in blocks {
        block
            .insts
            .retain(|&id| !is_promotion(&insts[id]) || is_used[insts[id].results[0].index()]);
    }
}

fn access(b: &mut Builder, op: Op, offset: Value, data: &[Value]) -> Values {
    let args = [&[b.function.space(Space::Constant), offset], data].concat();
    b.emit(op, Type::U32, &args, usize::from(!matches!(op, Op::Store(_))))
}

impl Call<'_, '_> {
    /// Gives 0, or −1 where the runner has no room for the record.
    pub(super) fn printf(&mut self) -> Result<Values> {
        if self.pointer(0)?.space != AddressSpace::Constant {
            return Err(self.b.error("the format of `printf` must be in constant memory"));
        }
        let (mut description, mut record) = (Vec::new(), Vec::new());
        for index in 0..self.arguments.len() {
            let (class, Lanes { ty, values }) = self.field(index)?;
            let (lane_bytes, lanes) = (ty.width().bytes() as u8, values.len() as u8);
            description.extend(Field { class, lane_bytes, lanes }.encode());
            for value in values {
                if ty.width() == Width::Qword {
                    record.extend(
                        [0, 1].map(|part| self.b.op(Op::Extract(part), Type::U32, &[value])),
                    );
                } else {
                    record.push(self.b.resize(value, Width::Dword));
                }
            }
        }
        description.push(0);
        let b = &mut *self.b;
        let header = b.intern_constant(HEADER, vec![0; HEADER_BYTES as usize], 4)?;
        let description = b.intern_constant("printf.call", description, 4)?;
        record.insert(0, b.dword(description));

        let [next, end, size] =
            [header + NEXT, header + END, 4 * record.len() as u32].map(|it| b.dword(it));
        let [done, failed] = [0, u32::MAX].map(|bits| b.dword(bits));
        let join = b.block_taking(&[done]);
        let end = access(b, Op::Load(ACCESS), end, &[])[0];
        let is_listening = b.with_constant(Op::Compare(Comparison::Ne), end, 0);
        let unheard = b.branch(is_listening);
        let start = access(b, Op::Atomic(AtomicOp::Add), next, &[size])[0];
        let past = b.binary(Op::Add, start, size);
        let fits = b.binary(Op::Compare(Comparison::Lt), past, end);
        let full = b.branch(fits);
        for (part, dwords) in (0..).zip(record.chunks(4)) {
            let offset = b.with_constant(Op::Add, start, 16 * part);
            access(b, Op::Store(ACCESS), offset, dwords);
        }
        b.jump(join, &[done]);
        // The offset is put back to the end, so that it never wraps round.
        b.block = full;
        access(b, Op::Atomic(AtomicOp::Exchange), next, &[end]);
        b.end_branch(unheard);
        b.jump(join, &[failed]);
        Ok(b.enter(join))
    }

    fn field(&mut self, index: usize) -> Result<(Class, Lanes)> {
        if let Ok(pointer) = self.pointer(index) {
            if pointer.space == AddressSpace::Constant {
                let offset = self.memory.offset(self.b, pointer);
                return Ok((Class::String, Lanes::scalar(Type::U32, offset)));
            }
            let address = self.memory.provenance.address(self.b, pointer);
            return Ok((Class::Integer, Lanes::scalar(self.b.unsigned_type(address), address)));
        }
        let mut lanes = self.number(index)?;
        if lanes.values.len() > 16 {
            return Err(self.mismatch());
        }
        if let [value] = lanes.values[..]
            && let Some(inst) = self.b.function.producer(value).filter(|inst| is_promotion(inst))
            && let (Op::Convert { from, .. }, Type::F64) = (inst.op, lanes.ty)
        {
            lanes = Lanes::scalar(from, inst.args[0]);
        }
        Ok((if lanes.ty.is_float() { Class::Float } else { Class::Integer }, lanes))
    }
}
