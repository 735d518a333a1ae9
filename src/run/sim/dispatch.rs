//! What the dispatcher puts in a new thread's registers.

use super::operand::MAX_LANES;
use super::program::Op;
use super::{
    cause::Cause,
    cells::{Cells, low_bits},
    execute::{GroupState, Shared},
    file,
    thread::{Status, Thread},
};
use crate::{
    hardware::{
        abi::{
            IntelDispatch, KernelImage, ParameterKind, Patch, PayloadEntry, PayloadKind, sampler,
        },
        isa::GRF_BYTES,
        target::{Generation, Target, ThreadId},
    },
    run::device::{self, Geometry, Memory, lanes_of},
};

/// Where a kernel that loads its own payload finds it.
pub const PAYLOAD_ADDRESS: u32 = 0x7_4040;
pub use crate::hardware::abi::SCRATCH_BASE;
/// The EU and the thread's slot, in sr0.0.
pub const PLACE: u32 = 0xf07;
/// The threads that those bits can tell apart.
pub const PLACES: u32 = 128;

/// In r0.2. Xe-HPG has the number of the group's threads there.
pub fn barrier_id_mask(target: Target) -> u32 {
    match target.generation {
        Generation::Gen7 | Generation::Gen75 | Generation::Gen8 => 0x0f00_0000,
        Generation::Gen9 => 0x8f00_0000,
        Generation::Gen11 | Generation::Gen12 => 0x7f00_0000,
        Generation::Gen125 => 0xff00_0000,
    }
}

/// In r0.5.
pub fn thread_id_mask(target: Target) -> u32 {
    if target.generation >= Generation::Gen11 { 0x3ff } else { 0x1ff }
}

/// Haswell puts the low two bits of the id above the others.
pub fn thread_id(thread: &Thread, target: Target) -> u32 {
    let id = thread.hardware_id;
    match target.thread_id {
        ThreadId::Rotated => (id / 4) | (id % 4) << 7,
        ThreadId::InHeader(_) => id,
        // There r0.5 does not tell threads apart.
        ThreadId::InState => id % 2,
    }
}

/// Never 0, and a whole number of kilobytes.
pub fn scratch_base(thread: &Thread) -> u32 {
    let pitch = (thread.scratch.bytes.len() as u32 + 1).next_multiple_of(!SCRATCH_BASE + 1);
    (thread.hardware_id + 1) * pitch
}

/// Scattered, so that no kernel gets by with working it out from r0.5.
pub fn place(thread: &Thread) -> u32 {
    let place = (thread.hardware_id * 37 + 11) % PLACES;
    (place / 8) << 8 | (place % 8)
}

/// Xe-HPG's sr0.0 skips bits 3 and 6, and has other facts above the id.
fn with_gaps(id: u32) -> u32 {
    id & 7 | (id >> 3 & 3) << 4 | id >> 5 << 7 | 1 << 20
}

/// The image as the driver leaves it: with addresses in its code, and its arguments' samplers.
pub fn loaded(image: &KernelImage, memory: &Memory) -> KernelImage {
    let mut loaded = image.clone();
    for relocation in image.intel.iter().flat_map(|intel| &intel.relocations) {
        let address = memory.surfaces[Memory::CONSTANTS].address + u64::from(relocation.offset);
        let (bits, bytes) = match relocation.patch {
            Patch::Qword => (address, 8),
            Patch::Low => (address, 4),
            Patch::High => (address >> 32, 4),
        };
        device::store(&mut loaded.code, relocation.at.into(), bytes, bits);
    }
    for (index, parameter) in image.args.iter().enumerate() {
        if let Some(entry) = parameter.sampler.map(usize::from) {
            loaded.samplers.resize(loaded.samplers.len().max(entry + 1), 0);
            loaded.samplers[entry] = device::load(memory.argument(index), 0, 4) as u32;
        }
    }
    loaded
}

/// A group whose threads are being started.
pub struct Dispatch<'a> {
    pub image: &'a KernelImage,
    pub geometry: &'a Geometry,
    pub ops: &'a [Op],
    pub state: &'a GroupState,
    pub shared: &'a mut Shared,
}

impl Dispatch<'_> {
    pub fn thread(&mut self, index: u32, hardware_id: u32, registers: Cells) -> Thread {
        let (image, simd) = (self.image, u32::from(self.image.simd));
        let group = self.geometry.group(self.state.number);
        let mut clock = vec![0; group.threads(simd) as usize];
        clock[index as usize] = 1;
        let dispatched = group.dispatch_mask(index, simd);
        let mut thread = Thread {
            number: self.state.number * self.geometry.group(0).threads(simd) + index,
            index: index as usize,
            hardware_id,
            status: Status::Ready,
            next: 0,
            steps: 0,
            dispatched,
            active: dispatched,
            is_held_back: false,
            parked: Default::default(),
            registers,
            accumulator_high: Vec::new(),
            stack: Cells::new((image.stack_bytes_per_lane * simd) as usize),
            scratch: Cells::new(image.scratch_bytes as usize),
            notifications: Default::default(),
            deliveries: Vec::new(),
            gateway_base: 0,
            last_uses: Vec::new(),
            clock,
            barriers_sent: 0,
            barriers_passed: 0,
            scoreboard: Default::default(),
            in_flight: Default::default(),
            payload: Cells::default(),
            fenced: Default::default(),
            spin: Default::default(),
        };
        self.write_header(&mut thread, group.id);
        self.write_payload(&mut thread, group);
        if let Some(intel) = image.intel.as_ref().filter(|_| image.target.loads_payload) {
            self.withhold_payload(&mut thread, group, intel);
        }
        thread
    }

    /// Moves to memory all of the payload that the kernel must load for itself, and picks its entry.
    fn withhold_payload(&self, thread: &mut Thread, group: device::Group, intel: &IntelDispatch) {
        let (ids, all) = (intel.local_id_bytes as usize, self.image.payload_bytes as usize);
        let (inline, ids) = (intel.inline_bytes as usize, ids.min(all));
        let mut given: Vec<_> =
            (GRF_BYTES..GRF_BYTES + all).map(|at| thread.registers.cell(at)).collect();
        let shared = given.split_off(ids);
        let (inline, rest) = shared.split_at(inline.min(shared.len()));
        let start = self.image.cross_thread_bytes().saturating_sub(intel.inline_bytes) as usize
            + thread.index * ids;
        thread.payload = Cells::new(start + ids);
        (0..)
            .zip(rest)
            .chain((start..).zip(&given))
            .for_each(|(at, &cell)| thread.payload.set_cell(at, cell));
        let has_ids = intel.entry_with_ids > 0 && group.has_hardware_ids();
        let (arriving, unwritten) =
            (given.iter().filter(|_| has_ids).chain(inline), Cells::new(1).cell(0));
        for (at, &cell) in
            (GRF_BYTES..GRF_BYTES + all).zip(arriving.chain(std::iter::repeat(&unwritten)))
        {
            thread.registers.set_cell(at, cell);
        }
        thread.registers.set_field(0, !63, PAYLOAD_ADDRESS);
        thread.registers.set_field(8, 0xff, thread.index as u32);
        if has_ids {
            thread.next = self.ops.partition_point(|op| op.offset < intel.entry_with_ids) as u32;
        }
    }

    fn write_header(&self, thread: &mut Thread, [x, y, z]: [u32; 3]) {
        let target = self.image.target;
        let has_local_index = target.generation == Generation::Gen75;
        let fields = [
            (0, if has_local_index { 0x0f00_0000 } else { 0 }, self.state.local_index << 24),
            (4, u32::MAX, x),
            (8, barrier_id_mask(target), self.state.barrier_id),
            (
                20,
                thread_id_mask(target) | SCRATCH_BASE,
                thread_id(thread, target) | scratch_base(thread),
            ),
            (24, u32::MAX, y),
            (28, u32::MAX, z),
            (
                file::STATE,
                u32::MAX,
                if target.thread_id == ThreadId::InState {
                    with_gaps(thread.hardware_id)
                } else {
                    place(thread)
                },
            ),
            (file::STATE + 8, u32::MAX, thread.dispatched),
            (file::STATE + 12, u32::MAX, thread.dispatched),
            (file::CONTROL, u32::MAX, 0),
        ];
        for (at, mask, bits) in fields {
            thread.registers.set_field(at, mask, bits);
        }
    }

    fn write_payload(&mut self, thread: &mut Thread, group: device::Group) {
        let start = |offset: u32| GRF_BYTES + offset as usize;
        // Zeros follow a local or constant pointer unless another entry lies there.
        for entry in self.image.payload.iter().filter(|_| self.image.intel.is_none()) {
            let kind = self.image.args.get(entry.index as usize).map(|parameter| parameter.kind);
            let is_offset = matches!(kind, Some(ParameterKind::Local | ParameterKind::Constant));
            if entry.what == PayloadKind::Argument
                && is_offset
                && entry.offset + 8 <= self.image.payload_bytes
            {
                thread.registers.set(start(entry.offset + 4), 4, 0);
            }
        }
        for entry in &self.image.payload {
            self.write_entry(thread, group, entry, start(entry.offset));
        }
        let memory = &self.shared.memory;
        for binding in &self.image.images {
            let shape = memory.bound_at(binding.bti).and_then(|index| memory.surfaces[index].image);
            let facts = shape.iter().flat_map(device::image::info);
            for (offset, fact) in binding.offsets().into_iter().zip(facts) {
                if let Some(offset) = offset {
                    thread.registers.set(start(offset), 4, fact.into());
                }
            }
        }
    }

    fn write_entry(
        &mut self,
        thread: &mut Thread,
        group: device::Group,
        entry: &PayloadEntry,
        at: usize,
    ) {
        let (geometry, memory) = (self.geometry, &self.shared.memory);
        let (simd, size) = (usize::from(self.image.simd), self.image.entry_bytes(entry) as usize);
        let registers = &mut thread.registers;
        let sampler = || device::load(memory.argument(entry.index as usize), 0, 4) as u32;
        let value = match entry.what {
            PayloadKind::LocalId(axis) => {
                let (masked, size) = (low_bits(simd) as u32 & !thread.dispatched, size / simd);
                let (mut row, lanes) =
                    ([0; 4 * MAX_LANES + 4], thread.dispatched.count_ones() as usize);
                for (lane, id) in group
                    .local_ids_from((thread.index * simd) as u32, axis.into())
                    .take(lanes)
                    .enumerate()
                {
                    row[size * lane..][..4].copy_from_slice(&id.to_le_bytes());
                }
                registers.write(at, &row[..size * lanes]);
                for lane in lanes_of(masked) {
                    let cause = self.shared.causes.id(Cause::MaskedPayload { lanes: masked });
                    registers.taint(at + size * lane, low_bits(8 * size), cause);
                }
                return;
            }
            PayloadKind::BlockIp | PayloadKind::DwBlockIp => {
                for lane in 0..simd {
                    let ip = if thread.dispatched >> lane & 1 != 0 { 0 } else { 0xffff };
                    registers.set(at + size / simd * lane, size / simd, ip);
                }
                return;
            }
            PayloadKind::Argument => {
                let start = entry.piece.map_or(0, |piece| piece.start as usize);
                return registers
                    .write(at, &memory.argument(entry.index as usize)[start..][..size]);
            }
            PayloadKind::ImageInfo => return,
            PayloadKind::BufferOffset => 0,
            PayloadKind::PrintBuffer => memory.print_buffer(),
            PayloadKind::SamplerAddressing => {
                let mut modes = sampler::INTEL_MODES.iter();
                modes
                    .find(|mode| mode.0 == sampler() & sampler::ADDRESS_MODE)
                    .map_or(0, |mode| mode.1.into())
            }
            PayloadKind::SamplerNormalised => (sampler() % 2 * sampler::INTEL_NORMALISED).into(),
            PayloadKind::SamplerSnap => {
                let snaps =
                    sampler() & (sampler::ADDRESS_MODE | sampler::LINEAR) == sampler::BORDER;
                u64::from(snaps).wrapping_neg()
            }
            PayloadKind::LocalSize(axis) => group.size[usize::from(axis)].into(),
            PayloadKind::EnqueuedLocalSize(axis) => geometry.local[usize::from(axis)].into(),
            PayloadKind::GlobalSize(axis) => geometry.global[usize::from(axis)].into(),
            PayloadKind::GlobalOffset(axis) => geometry.offset[usize::from(axis)].into(),
            PayloadKind::NumGroups(axis) => geometry.groups[usize::from(axis)].into(),
            PayloadKind::WorkDim => geometry.dimensions.into(),
            PayloadKind::ThreadNumber => group.threads(simd as u32).into(),
            PayloadKind::ThreadId => thread.index as u64,
            PayloadKind::StackBuffer => memory.surfaces[Memory::STACK].address,
            PayloadKind::StackSize => memory.surfaces[Memory::STACK].bytes.len() as u64,
            PayloadKind::ConstantAddrspace => memory.surfaces[Memory::CONSTANTS].address,
        };
        registers.set(at, size, value >> (8 * entry.piece.map_or(0, |piece| piece.start % 8)));
    }
}
