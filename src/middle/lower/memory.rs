//! Cuts loads, stores and atomics into messages.

use super::dispatch;
use crate::{
    ir::{
        Access, BLOCK_DWORDS, Comparison, Input, Inst, InstId, MESSAGE_DWORDS, Op, Rewrite, Space,
        Type, Value, Values, Width,
        analysis::{alias::elements, linear::split_constant},
    },
    middle::rewrite::{
        Builder,
        bytes::{bytes_of, gathers_bytes},
    },
    support::{
        diagnostic::{Diagnostic, Result},
        options::Abi,
    },
};

#[derive(Clone, Copy)]
pub struct Location {
    pub space: Value,
    pub address: Value,
    pub guard: Option<Value>,
    /// The address looks equal in all lanes, and a block message could read from it.
    pub takes_blocks: bool,
}

impl Location {
    /// Sends one message to `offset` bytes further on.
    fn send(
        self,
        b: &mut Builder,
        (op, ty): (Op, Type),
        offset: i64,
        data: &[Value],
        results: usize,
    ) -> Values {
        let mut args = Values::from_slice(&[self.space, b.add(self.address, offset as u64)]);
        args.extend_from_slice(data);
        let id = b.emit(op, ty, &args, results);
        b.function.insts[id].guard = self.guard.filter(|&guard| b.constant_of(guard) != Some(1));
        b.function.insts[id].results.clone()
    }

    fn load_dwords(self, b: &mut Builder, volatile: bool, offset: i64, count: u32) -> Values {
        let load = (Op::Load(Access { align: 4, volatile }), Type::U32);
        let mut dwords = Values::new();
        while let left @ 1.. = count as usize - dwords.len() {
            let block = BLOCK_DWORDS.into_iter().find(|&it| it <= left && self.takes_blocks);
            if block.is_some() {
                b.explain(Rewrite::UniformBlock);
            }
            let at = offset + 4 * dwords.len() as i64;
            dwords.extend(self.send(b, load, at, &[], block.unwrap_or(MESSAGE_DWORDS.min(left))));
        }
        dwords
    }
}

/// How far past a dword's start an address lies, if that is the same in every run.
fn skew(b: &Builder, address: Value, align: u8) -> Option<u32> {
    if align >= 4 || b.known_bits(address).trailing_zeros() >= 2 {
        return Some(0);
    }
    let (base, offset) = split_constant(b.function, address);
    base.is_none_or(|base| b.known_bits(base).trailing_zeros() >= 2).then_some(offset as u32 % 4)
}

/// Whether an access to a constant space is already one message of the right kind.
pub fn is_message(b: &Builder, id: InstId) -> bool {
    let inst = &b.function.insts[id];
    let (op, width, count, address) =
        (inst.op, inst.ty.width(), elements(inst).len(), inst.args[1]);
    let (Op::Load(access) | Op::Store(access)) = op else {
        return width == Width::Dword || b.width(address) == Width::Qword;
    };
    if width == Width::Dword && skew(b, address, access.align) == Some(0) {
        return access.align >= 4 && count <= MESSAGE_DWORDS;
    }
    width <= Width::Dword
        && count == 1
        && (matches!(op, Op::Store(_)) || gathers_bytes(b.target, b.options))
}

/// Gives the access's results.
pub fn lower(b: &mut Builder, id: InstId, place: Location) -> Result<Values> {
    let Inst { op, ty, args, results, .. } = b.function.insts[id].clone();
    Ok(match op {
        Op::Load(access) => load(b, place, access, ty.width(), results.len() as u32),
        Op::Store(access) => {
            store(b, place, access, &args[2..]);
            Values::new()
        }
        _ if ty.width() == Width::Dword => place.send(b, (op, ty), 0, &args[2..], 1),
        _ => {
            b.explain(Rewrite::WideAtomic);
            absolute(b, place)?.send(b, (op, ty), 0, &args[2..], 1)
        }
    })
}

/// The same bytes of a buffer, by their address.
pub fn absolute(b: &mut Builder, mut place: Location) -> Result<Location> {
    let buffer = match b.function.as_space(place.space) {
        Some(Space::Absolute) => return Ok(place),
        Some(Space::Buffer(binding)) => b.function.signature.bound_at(binding),
        _ => None,
    };
    let Some(index) = buffer else {
        let message = "the hardware has 64-bit atomics in global memory only, not in local memory";
        return Err(Diagnostic::error(b.origin.span, message));
    };
    // The argument's address already has the offset that a surface's accesses must add.
    if b.abi == Abi::Intel && dispatch::has_offset(&b.function.signature.arguments[index]) {
        let offset = b.function.input(Input::BufferOffset(index as u16), Width::Dword);
        place.address = b.sub(place.address, offset);
    }
    Ok(based_at(b, Input::Argument { index: index as u16, offset: 0 }, place))
}

/// The same bytes of a memory that starts at the absolute address `base`.
pub fn based_at(b: &mut Builder, base: Input, place: Location) -> Location {
    let base = b.function.input(base, Width::Qword);
    let offset = b.resize(place.address, false, Width::Qword);
    let space = b.function.space(Space::Absolute);
    Location {
        space,
        address: b.add(base, offset),
        guard: place.guard,
        takes_blocks: place.takes_blocks && b.target.qwords,
    }
}

/// Does a block access as one access of each lane for each element, and gives its results.
pub fn block_by_lanes(b: &mut Builder, id: InstId, place: Location) -> Values {
    let Inst { op, ty, args, results, .. } = b.function.insts[id].clone();
    b.explain(Rewrite::LaneByLane);
    let (width, bytes) = (ty.width(), u64::from(ty.width().bytes()));
    let [lane, lanes] =
        [Input::LaneId, Input::SimdWidth].map(|it| b.function.input(it, Width::Dword));
    let [own, row] = [lane, lanes].map(|count| {
        let offset = b.mul(count, bytes);
        b.resize(offset, false, b.width(place.address))
    });
    let (mut address, mut loaded) = (b.add(place.address, own), Values::new());
    let access = Access { align: bytes as u8, volatile: false };
    for index in 0..results.len().max(args.len() - 2) {
        let element = Location { address, ..place };
        match op {
            Op::BlockLoad => loaded.extend(load(b, element, access, width, 1)),
            _ => store(b, element, access, &[args[2 + index]]),
        }
        address = b.add(address, row);
    }
    loaded
}

fn load(b: &mut Builder, place: Location, access: Access, width: Width, count: u32) -> Values {
    let size = count * width.bytes();
    let skew = skew(b, place.address, access.align);
    let is_plain = width >= Width::Dword && skew == Some(0);
    let scatters = !is_plain && count == 1 && gathers_bytes(b.target, b.options);
    b.suggest(match () {
        _ if is_plain => Rewrite::Dwords,
        _ if scatters => Rewrite::Scattered,
        _ if count == 1 => Rewrite::SlowByteGather,
        _ => Rewrite::SeveralBytes,
    });
    let (parts, skipped) = match skew {
        _ if scatters => {
            let load = (Op::Load(access), width.min(Width::Dword).unsigned());
            let offsets = (0..i64::from(size)).step_by(4);
            (offsets.map(|at| place.send(b, load, at, &[], 1)[0]).collect(), 0)
        }
        Some(skew) => {
            let dwords = (skew + size).div_ceil(4);
            (place.load_dwords(b, access.volatile, -i64::from(skew), dwords), skew)
        }
        None => (load_and_shift(b, place, access, size), 0),
    };
    let bytes = bytes_of(b.function, &parts);
    let elements = bytes[skipped as usize..].chunks(width.bytes() as usize).take(count as usize);
    elements.map(|element| b.join(element, width)).collect()
}

/// The dwords that start at an address of unknown alignment, from the aligned ones that cover them.
fn load_and_shift(b: &mut Builder, place: Location, access: Access, size: u32) -> Values {
    let is_even = access.align >= 2 || b.known_bits(place.address).trailing_zeros() >= 1;
    let most_skew = if is_even { 2 } else { 3 };
    let (needed, covering) = (size.div_ceil(4), (size + most_skew).div_ceil(4));
    let aligned = Location { address: b.and(place.address, !3), ..place };
    let dwords = if covering > needed && b.width(place.address) == Width::Qword {
        // Past the end of a surface a read gives zero, but an absolute one could fault.
        let mut dwords = aligned.load_dwords(b, access.volatile, 0, needed);
        let end = b.add(place.address, u64::from(size - 1));
        let last = Location { address: b.and(end, !3), ..place };
        dwords.extend(last.load_dwords(b, access.volatile, 0, 1));
        dwords
    } else {
        aligned.load_dwords(b, access.volatile, 0, covering)
    };
    let low = b.extract(place.address, 0, Width::Dword);
    // A shift takes its count modulo 32, which drops all but the address's two lowest bits.
    let down = b.shl(low, 3);
    let shifted = |index: usize| {
        let bottom = b.shr(dwords[index], down);
        let Some(&next) = dwords.get(index + 1) else { return bottom };
        let (up, skew) = (b.neg(down), b.and(low, 3));
        let top = b.shl(next, up);
        let crosses = b.compare(Comparison::Ne, Type::U32, skew, 0);
        let both = b.or(bottom, top);
        b.select(crosses, both, bottom)
    };
    (0..needed as usize).map(shifted).collect()
}

fn store(b: &mut Builder, place: Location, access: Access, values: &[Value]) {
    let bytes = bytes_of(b.function, values);
    let skew = skew(b, place.address, access.align);
    let origin = b.origin;
    let mut at = 0;
    while at < bytes.len() {
        let left = bytes.len() - at;
        let to_boundary = skew.map(|skew| (4 - (skew as usize + at) % 4) % 4);
        let (align, size, count) = match to_boundary {
            Some(0) if left >= 4 => (4, 4, MESSAGE_DWORDS.min(left / 4)),
            // Reaching a boundary pays if several dwords can then share a message.
            Some(gap @ 1..) if left >= gap + 12 => (1, if gap == 2 { 2 } else { 1 }, 1),
            _ => (1, 1 << left.min(4).ilog2(), 1),
        };
        b.origin = origin;
        b.suggest(if align == 4 { Rewrite::Dwords } else { Rewrite::Scattered });
        let width = [Width::Byte, Width::Word, Width::Dword][size / 2];
        let data: Values =
            (0..count).map(|index| b.join(&bytes[at + 4 * index..], width)).collect();
        let op = Op::Store(Access { align, ..access });
        place.send(b, (op, width.unsigned()), at as i64, &data, 0);
        at += size * count;
    }
}
