//! The kernel's half of `printf`: it writes a record, as `abi::printf` describes.

use fixedbitset::FixedBitSet;

use super::Call;
use crate::{
    frontend::opencl::{builder::Builder, library::Lanes, types::AddressSpace},
    hardware::abi::printf::{self, END, HEADER, HEADER_BYTES, NEXT, Tag},
    ir::{
        Access, AtomicOp, Comparison, Function, Input, Inst, Op, Space, Type, Value, Values, Width,
    },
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

fn dwords(qword: Value, b: &mut Builder) -> [Value; 2] {
    [0, 1].map(|part| b.op(Op::Extract(part), Type::U32, &[qword]))
}

fn append_field(b: &mut Builder, record: &mut Vec<Value>, tag: Tag, lanes: &Lanes) {
    let (count, bytes) = (lanes.values.len(), tag.lane_bytes());
    record.push(b.dword(tag.code(count > 1)));
    record.extend((count > 1).then(|| b.dword(count as u32)));
    if bytes == 8 {
        return record.extend(lanes.values.iter().flat_map(|&value| dwords(value, b)));
    }
    let end = record.len() + count;
    for packed in lanes.values.chunks(4 / bytes as usize) {
        let mut dword = b.dword(0);
        for (place, &lane) in (0..).zip(packed) {
            let lane = b.resize(lane, Width::Dword);
            let lane = b.with_constant(Op::Shl, lane, place * 8 * u64::from(bytes));
            dword = b.binary(Op::Or, dword, lane);
        }
        record.push(dword);
    }
    record.resize(end, b.dword(0));
}

impl Call<'_, '_> {
    /// Gives 0, or −1 where the runner has no room for the record.
    pub(super) fn printf(&mut self) -> Result<Values> {
        if self.pointer(0)?.space != AddressSpace::Constant {
            return Err(self.b.error("the format of `printf` must be in constant memory"));
        }
        let format = self.pointer(0)?;
        let format = self.memory.offset(self.b, format);
        let mut record = dwords(self.string_address(format), self.b).to_vec();
        let given = self.arguments.len() - 1;
        for index in 1..=self.conversions(format).unwrap_or(given) {
            let missing = (Tag::Int, Lanes::scalar(Type::U32, self.b.dword(0)));
            let (tag, lanes) = if index <= given { self.field(index)? } else { missing };
            append_field(self.b, &mut record, tag, &lanes);
        }
        let b = &mut *self.b;
        let header = b.intern_constant(HEADER, vec![0; HEADER_BYTES as usize], 4)?;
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

    fn string_address(&mut self, offset: Value) -> Value {
        let base = self.b.function.input(Input::Strings, Width::Qword);
        let offset = self.b.resize(offset, Width::Qword);
        self.b.binary(Op::Add, base, offset)
    }

    /// How many values the format takes, if it is one of the kernel's own constants.
    fn conversions(&self, format: Value) -> Option<usize> {
        let offset = self.b.known(format)?;
        let mut constants = self.b.function.signature.constants.iter();
        let holder = constants.rfind(|constant| u64::from(constant.offset) <= offset)?;
        holder.data.get((offset - u64::from(holder.offset)) as usize..).map(printf::conversions)
    }

    fn field(&mut self, index: usize) -> Result<(Tag, Lanes)> {
        if let Ok(pointer) = self.pointer(index) {
            if pointer.space == AddressSpace::Constant {
                let offset = self.memory.offset(self.b, pointer);
                return Ok((Tag::String, Lanes::scalar(Type::U64, self.string_address(offset))));
            }
            let address = self.memory.provenance.address(self.b, pointer);
            let address = self.b.resize(address, Width::Qword);
            return Ok((Tag::Pointer, Lanes::scalar(Type::U64, address)));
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
        let (tag, ty) = match (lanes.ty, lanes.ty.width()) {
            (Type::F16 | Type::F32, _) => (Tag::Float, Type::F32),
            (Type::F64, _) => (Tag::Double, Type::F64),
            (_, Width::Bool | Width::Byte) => (Tag::Byte, Type::U8),
            (ty, Width::Word) => (Tag::Short, ty),
            (ty, Width::Dword) => (Tag::Int, ty),
            (ty, Width::Qword) => (Tag::Long, ty),
        };
        let values = lanes.values.iter().map(|&it| self.b.convert(it, lanes.ty, ty)).collect();
        Ok((tag, Lanes { ty, values }))
    }
}
