//! Runs one instruction or terminator in the active lanes of a thread.

use std::fmt::Display;

use smallvec::SmallVec;

use super::{Fault, FaultKind, Machine, bits::Bits, collective, storage::Results, thread::Thread};
use crate::{
    hardware::{abi::printf, isa::OWORD},
    ir::{Array, Def, Function, Input, Inst, Object, Op, Space, Terminator, Value, Width},
    run::device::{self, Memory, image, lanes_of},
    support::{diagnostic::Span, limits::SLOW_WEIGHT},
};

/// More would only repeat the first.
const MAX_FAULTS: usize = 16;

/// The steps that an instruction counts for, which follow the time that it takes.
pub fn weight(inst: &Inst) -> u64 {
    match inst.op {
        Op::Math(_) => SLOW_WEIGHT,
        Op::Load(_) | Op::Store(_) => (inst.args.len() + inst.results.len()) as u64,
        op if op.is_pure() => 1,
        _ => SLOW_WEIGHT,
    }
}

impl Machine {
    /// Gives a thread its inputs, and its constants if it is a new one.
    pub fn start(&self, function: &Function, thread: &mut Thread, number: u32) {
        if thread.values.is_empty() {
            thread.simd = self.simd as usize;
            let initial = function.values.iter().map(|data| match data.def {
                Def::Const(bits) => Bits::known(bits),
                _ => Bits::unknown(data.width),
            });
            thread.values = initial.flat_map(|it| std::iter::repeat_n(it, thread.simd)).collect();
        }
        let mask = self.group.dispatch_mask(number, self.simd);
        for &(value, input) in &self.inputs {
            for lane in lanes_of(mask) {
                let bits = self.input(function, input, function.width(value), number, lane as u32);
                thread.set(value, lane, bits);
            }
        }
        thread.start(number, mask);
    }

    fn input(
        &self,
        function: &Function,
        input: Input,
        width: Width,
        thread: u32,
        lane: u32,
    ) -> Bits {
        let (geometry, surfaces) = (&self.geometry, &self.storage.memory.surfaces);
        let item = thread * self.simd + lane;
        let dword = match input {
            Input::LocalId(axis) => self.group.local_id(item)[axis as usize],
            Input::GroupId(axis) => self.group.id[axis as usize],
            Input::NumGroups(axis) => geometry.groups[axis as usize],
            Input::LocalSize(axis) => self.group.size[axis as usize],
            Input::EnqueuedLocalSize(axis) => geometry.local[axis as usize],
            Input::GlobalSize(axis) => geometry.global[axis as usize],
            Input::GlobalOffset(axis) => geometry.offset[axis as usize],
            Input::WorkDim => geometry.dimensions,
            Input::ThreadCount => self.group.threads(self.simd),
            Input::ThreadId => thread,
            Input::LaneId => lane,
            Input::SimdWidth => self.simd,
            Input::StackPointer => item * function.signature.stack_bytes,
            Input::Object(index) => {
                let Object { space, offset, .. } = function.signature.objects[index as usize];
                offset
                    + if space == Space::Private {
                        item * function.signature.stack_bytes
                    } else {
                        0
                    }
            }
            Input::StackSize => surfaces[Memory::STACK].bytes.len() as u32,
            Input::StackBuffer => return Bits::known(surfaces[Memory::STACK].address),
            Input::ConstantBase => return Bits::known(surfaces[Memory::CONSTANTS].address),
            Input::Argument { index, offset } => {
                return self.storage.argument(index, offset.into(), width);
            }
            Input::ImageInfo { argument, field } => {
                let bti = function.signature.arguments[usize::from(argument)].kind.bti();
                let surface = bti.and_then(|bti| self.storage.memory.bound_at(bti));
                match surface.and_then(|surface| surfaces[surface].image) {
                    Some(shape) => image::info(&shape)[field as usize],
                    None => return Bits::unknown(width),
                }
            }
            Input::Strings => return Bits::known(printf::STRING_BASE),
            Input::PrintBuffer => return Bits::known(self.storage.memory.print_buffer()),
            Input::BufferOffset(_) => 0,
            Input::Free(_) => return Bits::unknown(width),
        };
        Bits::known(u64::from(dword) & width.mask())
    }

    /// Gives false, and does nothing, if the thread has ended or must wait for its group.
    pub fn step(&mut self, function: &Function, thread: &mut Thread) -> bool {
        let Some(&path) = thread.paths.last() else { return false };
        let block = &function.blocks[path.block];
        if let Some(&inst) = block.insts.get(path.index) {
            let inst = &function.insts[inst];
            if inst.op.waits_for_group() {
                return false;
            }
            self.run(function, inst, thread, path.mask);
            self.count(1, weight(inst));
            thread.paths.last_mut().into_iter().for_each(|path| path.index += 1);
            return true;
        }
        thread.paths.pop();
        self.count(1, 1);
        let taken = match block.terminator {
            Terminator::Branch(condition, _) => {
                self.holds(thread, condition, path.mask, block.origin.span)
            }
            _ => path.mask,
        };
        for (edge, mask) in block.terminator.edges().iter().zip([taken, path.mask & !taken]) {
            thread.follow(function, &self.turns, path.block, edge, mask);
        }
        true
    }

    /// The lanes of `mask` where a bool is true.
    fn holds(&mut self, thread: &Thread, condition: Value, mask: u32, span: Span) -> u32 {
        lanes_of(mask).fold(0, |holds, lane| {
            let bits = thread.get(condition, lane);
            self.require_defined(&[bits], "a branch", span, thread, lane);
            holds | (bits.value as u32) << lane
        })
    }

    fn run(&mut self, function: &Function, inst: &Inst, thread: &mut Thread, mut mask: u32) {
        let width = inst.results.first().map_or(Width::Bool, |&result| function.width(result));
        match inst.op {
            Op::Fence(fence) if fence.lanes => return thread.touches.clear(),
            Op::Fence(_) => return thread.touches.fence(),
            Op::DebuggerWait | Op::Keep => return,
            Op::Collective { .. } | Op::Vote { .. } | Op::Shuffle => {
                return collective::run(
                    inst,
                    std::slice::from_mut(thread),
                    self.group,
                    function.signature.floats(),
                );
            }
            Op::ReadArray(array) | Op::WriteArray(array) => {
                return self.index(inst, array, thread, mask);
            }
            _ => {}
        }
        if let Some(guard) = inst.guard {
            let on = self.holds(thread, guard, mask, inst.origin.span);
            for lane in lanes_of(mask & !on) {
                inst.results.iter().for_each(|&it| thread.set(it, lane, Bits::unknown(width)));
            }
            mask = on;
        }
        if inst.op.is_pure() && !matches!(inst.op, Op::ReadArgument(_) | Op::ReadConstant(_)) {
            return thread.compute(inst, width, mask, function.signature.floats());
        }
        if let Some(breach) = breach_of_block_rules(inst, thread, mask) {
            self.report_undefined(breach, inst.origin.span, thread, mask.trailing_zeros() as usize);
        }
        // Lanes may rely on running in step within a sub-group whose size the kernel declares. Then
        // only those of one instruction can race.
        if function.signature.simd.is_some() {
            thread.touches.clear();
        }
        let mut args: SmallVec<[Bits; 8]> = SmallVec::from_elem(Bits::default(), inst.args.len());
        for turn in 0..thread.simd {
            let lane = if self.is_reversed { thread.simd - 1 - turn } else { turn };
            if mask >> lane & 1 == 0 {
                continue;
            }
            args.iter_mut().zip(&inst.args).for_each(|(bits, &arg)| *bits = thread.get(arg, lane));
            self.sanitize(function, inst, &args, thread, lane);
            let results = self.access(function, inst, &args, thread, lane);
            for (index, &result) in inst.results.iter().enumerate() {
                thread.set(
                    result,
                    lane,
                    results.get(index).copied().unwrap_or(Bits::unknown(width)),
                );
            }
        }
    }

    fn index(&mut self, inst: &Inst, array: Array, thread: &mut Thread, mask: u32) {
        for lane in lanes_of(mask) {
            let index = thread.get(inst.args[0], lane);
            self.require_defined(&[index], "an address", inst.origin.span, thread, lane);
            let element = (array, lane, array.element(index.value).into());
            if let [result] = inst.results[..] {
                let bits = thread.arrays.get(&element).copied();
                thread.set(result, lane, bits.unwrap_or(Bits::unknown(Width::Dword)));
            } else {
                thread.arrays.insert(element, thread.get(inst.args[1], lane));
            }
        }
    }

    fn access(
        &mut self,
        function: &Function,
        inst: &Inst,
        args: &[Bits],
        thread: &Thread,
        lane: usize,
    ) -> Results {
        let (address, data) = match inst.op {
            Op::WriteTexel { .. } => (&args[4..], &args[..4]),
            op if op.has_effect() => args.split_at(2),
            _ => (args, &[][..]),
        };
        // Reading an argument cannot fault, so it may run in lanes that do not need it.
        if let Op::ReadArgument(index) = inst.op {
            let read = || self.storage.argument(index, args[0].value, inst.ty.width());
            let is_aligned = args[0].value.is_multiple_of(inst.ty.width().bytes().into());
            return (args[0].undefined == 0 && is_aligned).then(read).into_iter().collect();
        }
        if let Op::ReadConstant(index) = inst.op {
            let (data, size) = (
                &function.signature.constants[usize::from(index)].data,
                inst.ty.width().bytes().into(),
            );
            let Bits { value: offset, undefined } = args[0];
            let is_sound =
                undefined == 0 && offset.is_multiple_of(size) && offset + size <= data.len() as u64;
            return is_sound
                .then(|| Bits::known(device::load(data, offset as i64, size as usize)))
                .into_iter()
                .collect();
        }
        self.require_defined(address, "an address", inst.origin.span, thread, lane);
        // The stack carries undefined bits as registers do. What was loaded may be copied within local
        // memory, and anywhere as the padding of an aggregate that has defined bytes.
        let has_defined_byte = |bits: &Bits| {
            bits.undefined.to_le_bytes()[..inst.ty.width().bytes() as usize].contains(&0)
        };
        let is_copy = |(bits, &value): (&Bits, &Value)| {
            bits.undefined == 0
                || function.producer(value).is_some_and(|it| matches!(it.op, Op::Load(_)))
        };
        let is_carried = || {
            matches!(inst.op, Op::Store(_))
                && match self.storage.find(args[0].value, args[1].value) {
                    Some((Memory::STACK, _)) => true,
                    place => {
                        data.iter().zip(&inst.args[2..]).all(is_copy)
                            && (place.is_none() || data.iter().any(has_defined_byte))
                    }
                }
        };
        if data.iter().any(|bits| bits.undefined != 0) && !is_carried() {
            self.require_defined(data, "a store", inst.origin.span, thread, lane);
        }
        match inst.op {
            Op::Timestamp => Results::from_slice(&[Bits::known(self.issued & Width::Dword.mask())]),
            op if op.is_access() => self.storage.access(inst, args, lane, thread.simd),
            _ => {
                self.storage.access_image(inst, args, lane, &function.signature).unwrap_or_default()
            }
        }
    }

    #[inline]
    fn require_defined(
        &mut self,
        values: &[Bits],
        what: &str,
        span: Span,
        thread: &Thread,
        lane: usize,
    ) {
        if values.iter().any(|bits| bits.undefined != 0) {
            let cause = format_args!("an undefined value reaches {what}");
            self.report_undefined(cause, span, thread, lane);
        }
    }

    /// Whether a fault at this place would be worth reporting.
    pub(super) fn is_new(&self, span: Span) -> bool {
        self.faults.len() < MAX_FAULTS && self.faults.iter().all(|fault| fault.span != span)
    }

    #[cold]
    fn report_undefined(&mut self, cause: impl Display, span: Span, thread: &Thread, lane: usize) {
        if self.is_new(span) {
            let item = self.geometry.name_item(self.group, thread.number * self.simd + lane as u32);
            let message = format!("In work-item {item}, {cause}.");
            self.faults.push(Fault { kind: FaultKind::Undefined, span, message });
        }
    }
}

/// A block message takes its place from the first lane, and writes whole owords whatever the mask.
fn breach_of_block_rules(inst: &Inst, thread: &Thread, mask: u32) -> Option<&'static str> {
    let writes = match inst.op {
        Op::BlockLoad | Op::MediaLoad { .. } => false,
        Op::BlockStore | Op::MediaStore { .. } => true,
        _ => return None,
    };
    let place = |lane| [0, 1].map(|index| thread.get(inst.args[index], lane).value);
    if mask & 1 == 0 || (writes && mask.count_ones() as usize != thread.simd) {
        Some("a block access runs with lanes off")
    } else if lanes_of(mask).any(|lane| place(lane) != place(0)) {
        Some("the lanes of a block access differ in its place")
    } else {
        (inst.op == Op::BlockStore && !place(0)[1].is_multiple_of(OWORD.into()))
            .then_some("a block store's address is no multiple of 16")
    }
}
