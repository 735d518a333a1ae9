//! Follows undefined bits from an instruction's sources to its results.
//!
//! A result bit counts as defined only if it would be the same whatever the undefined bits held.
//! The rules see that for moves, selects, logic, shifts, bit fields and the low bits of sums and
//! products. For anything else, one undefined bit spoils the whole lane.

use super::{
    Job, Workspace, holds,
    integer::{self, extend},
};
use crate::{
    hardware::{
        isa::{Cond, Opcode},
        target::Target,
    },
    run::{
        device::lanes_of,
        sim::{
            cause::{Cause, CauseId},
            cells::low_bits,
            execute::Executor,
            file,
            operand::{Operand, Place},
            program::Domain,
        },
    },
};

const ALL: i128 = -1;

/// What is undefined in one lane's results.
#[derive(Clone, Copy, Debug, Default)]
pub struct Taint {
    /// Of the result at its full precision.
    bits: i128,
    flag: bool,
    /// For each byte of the result.
    causes: [CauseId; 8],
}

impl Executor<'_> {
    /// Works out the taints before anything is written, and gives the lanes that have one.
    /// `unsure` are the lanes whose predicate is undefined.
    #[cold]
    pub(super) fn find_taints(&mut self, job: Job, enabled: u32, unsure: u32) -> u32 {
        let mut tainted = 0;
        for lane in lanes_of(enabled | unsure) {
            let mut masks = [0; 3];
            for (source, mask) in job.sources.iter().zip(&mut masks) {
                let registers = &self.thread.registers;
                *mask = source.at(lane).map_or(0, |at| registers.undefined_bits(at, source.size));
            }
            let taint = if unsure >> lane & 1 != 0 {
                self.taint_by_predicate(job, lane, masks)
            } else if masks != [0; 3] {
                self.taint_by_sources(job, lane, masks)
            } else {
                continue;
            };
            tainted |= u32::from(taint.bits != 0 || taint.flag) << lane;
            self.shared.workspace.taints[lane] = taint;
        }
        tainted
    }

    #[cold]
    pub(super) fn apply_taints(&mut self, job: Job, tainted: u32) {
        let registers = &mut self.thread.registers;
        for lane in lanes_of(tainted) {
            let Taint { bits, flag, causes } = self.shared.workspace.taints[lane];
            if let Some(at) = job.dst.at(lane) {
                for (byte, &cause) in causes[..job.dst.size].iter().enumerate() {
                    registers.taint(at + byte, (bits >> (8 * byte)) as u64 & 0xff, cause);
                }
            }
            let second = job.computation.second_dst.as_ref().filter(|_| bits != 0);
            if let Some((second, at)) = second.and_then(|second| Some((second, second.at(lane)?))) {
                registers.taint(at, low_bits(8 * second.size), causes[0]);
            }
            if flag && job.writes_flag() {
                let channel = (usize::from(job.op.inst.exec.offset) + lane) % 32;
                registers.taint(file::flag(job.op.inst.flag), 1 << channel, causes[0]);
            }
        }
    }

    /// The lane gets one of two values, so only the bits in which they agree are defined.
    fn taint_by_predicate(&mut self, job: Job, lane: usize, masks: [u64; 3]) -> Taint {
        let (Workspace { raw, .. }, registers) = (&*self.shared.workspace, &self.thread.registers);
        let bits = match (job.computation.kind, job.computation.opcode) {
            (Domain::Raw, Opcode::Sel) => {
                (masks[0] | masks[1] | (raw[0][lane] ^ raw[1][lane])).into()
            }
            _ => ALL,
        };
        let at = self.undefined_flag_byte(lane);
        Taint {
            bits,
            flag: true,
            causes: [self.shared.causes.of_register(registers.causes[at], at); 8],
        }
    }

    fn taint_by_sources(&mut self, job: Job, lane: usize, mut masks: [u64; 3]) -> Taint {
        let Job { computation, op, dst, .. } = job;
        let workspace = &*self.shared.workspace;
        let selects = computation.opcode == Opcode::Sel && op.inst.cond.is_none();
        if selects {
            masks[usize::from(job.predicate.value >> lane & 1 != 0)] = 0;
        }
        if let (Opcode::Csel, Some(cond), 0) = (computation.opcode, op.inst.cond, masks[2]) {
            let order = match job.sources[2].real(self.thread.single()) {
                Some(real) => real.compare(workspace.raw[2][lane], 0),
                None => Some(workspace.integers[2][lane].cmp(&0)),
            };
            masks[usize::from(holds(cond, order))] = 0;
        }
        let (bits, shift) = match computation.kind {
            Domain::Raw => ((masks[0] | masks[1]).into(), 0),
            Domain::Real(_) => (any(masks.iter().any(|&mask| mask != 0)), 0),
            Domain::Integer => {
                let values = [0, 1, 2].map(|source| workspace.integers[source][lane]);
                integer_taint(job, self.image.target, values, masks)
            }
        };
        let bits = if op.inst.saturate || (dst.ty.is_float() && computation.kind != Domain::Raw) {
            any(bits != 0)
        } else {
            bits
        };
        let kept = low_bits(8 * dst.size);
        let (undefined, known) =
            (bits as u64 & kept, workspace.result[lane] & kept & !(bits as u64));
        let flag = match op.inst.cond {
            Some(Cond::Eq | Cond::Ne) => undefined != 0 && known == 0,
            Some(Cond::Overflow) => bits != 0,
            _ => undefined != 0,
        };
        let mut causes = [CauseId::UNWRITTEN; 8];
        if bits != 0 {
            let first = (undefined.trailing_zeros() / 8 % 8) as usize;
            for (byte, cause) in causes[..dst.size].iter_mut().enumerate() {
                let byte = if undefined >> (8 * byte) & 0xff == 0 { first } else { byte };
                *cause = self.cause_of_byte(job, lane, masks, byte as i32 - shift / 8);
            }
        }
        Taint { bits, flag, causes }
    }

    /// The cause in the sources' byte `preferred`, or else in the nearest undefined byte.
    fn cause_of_byte(&mut self, job: Job, lane: usize, masks: [u64; 3], preferred: i32) -> CauseId {
        let mut cause = None;
        for (index, source) in job.sources.iter().enumerate() {
            let undefined = (0..8).filter(|byte| masks[index] >> (8 * byte) & 0xff != 0);
            let byte = undefined.min_by_key(|byte: &i32| byte.abs_diff(preferred));
            let Some((at, byte)) = source.at(lane).zip(byte) else { continue };
            let (at, id) = match &job.computation.sources[index].place {
                Place::Indirect { words, .. } if at == file::NULL => {
                    self.cause_of_address(words[lane])
                }
                _ => (at + byte as usize, self.thread.registers.causes[at + byte as usize]),
            };
            let id = self.shared.causes.of_register(id, at);
            cause = Some(self.shared.causes.graver(cause, id));
        }
        cause.unwrap_or_default()
    }

    /// Why a word of a0 leads nowhere.
    fn cause_of_address(&mut self, word: u8) -> (usize, CauseId) {
        let (start, registers) = (file::ADDRESS + 2 * usize::from(word), &self.thread.registers);
        if let Some(at) = (start..start + 2).find(|&at| registers.undefined[at] != 0) {
            return (at, registers.causes[at]);
        }
        let what = "an indirect read outside the general registers";
        (start, self.shared.causes.id(Cause::Spoiled { at: self.op.offset, what }))
    }
}

fn any(is_undefined: bool) -> i128 {
    if is_undefined { ALL } else { 0 }
}

/// A carry takes an undefined bit to all those above it.
fn carried(mask: i128) -> i128 {
    mask | mask.wrapping_neg()
}

/// The undefined bits of a source's value, once it is extended and modified.
fn widened(source: &Operand, mask: u64, inverts: bool) -> i128 {
    let mask = extend(source, mask);
    match () {
        () if source.is_accumulator() => carried(mask),
        () if inverts => mask,
        () if source.abs => any(mask != 0),
        () if source.negate => carried(mask),
        () => mask,
    }
}

/// The undefined bits of an integer result, and how far to the left the sources' bits have moved.
fn integer_taint(job: Job, target: Target, [a, b, c]: [i128; 3], masks: [u64; 3]) -> (i128, i32) {
    let (inst, opcode) = (&job.op.inst, job.computation.opcode);
    let inverts = integer::inverts(opcode, target);
    let mask =
        |index: usize| job.sources.get(index).map_or(0, |it| widened(it, masks[index], inverts));
    let (in_a, in_b, in_c) = (mask(0), mask(1), mask(2));
    let width = integer::shift_width(job);
    let count = b as u32 & (width - 1);
    let is_same = inst.src[0] == inst.src[1];
    let bits = match opcode {
        Opcode::Shl | Opcode::Shr | Opcode::Asr if in_b as u32 & (width - 1) != 0 => {
            any(a != 0 || in_a != 0)
        }
        Opcode::Shl => return (in_a << count, count as i32),
        Opcode::Shr => {
            return (((in_a as u64 & low_bits(width as usize)) >> count).into(), -(count as i32));
        }
        Opcode::Asr => return (in_a >> count, -(count as i32)),
        Opcode::Bfe if (in_a | in_b) & 31 == 0 => {
            let is_signed = job.sources[2].ty.is_signed_integer();
            return (integer::extract(a, b, in_c, is_signed), -(b as i32 & 31));
        }
        Opcode::Bfi2 if in_a == 0 => integer::insert(a, in_b, in_c),
        Opcode::Bfrev => (in_a as u32).reverse_bits().into(),
        Opcode::Xor | Opcode::Cmp if is_same => 0,
        Opcode::Mov | Opcode::Not | Opcode::Xor => in_a | in_b,
        Opcode::Sel if inst.cond.is_none() => in_a | in_b,
        Opcode::Csel if in_c == 0 => in_a | in_b,
        Opcode::And => (in_a | in_b) & (in_a | a) & (in_b | b),
        Opcode::Or => (in_a | in_b) & (in_a | !a) & (in_b | !b),
        // A carry is undefined only where the least and the greatest possible sums differ.
        Opcode::Add | Opcode::Addc => {
            in_a | in_b | ((a & !in_a).wrapping_add(b & !in_b) ^ (a | in_a).wrapping_add(b | in_b))
        }
        Opcode::Subb | Opcode::Add3 | Opcode::Mad => carried(in_a | in_b | in_c),
        Opcode::Rol | Opcode::Ror if in_b & 31 == 0 => {
            integer::rotate_left(in_a, if opcode == Opcode::Rol { b } else { -b }, job.dst.size)
        }
        // A bit is defined if it is the same for every choice of the undefined ones.
        Opcode::Bfn => {
            let flipped = |choice: u8| {
                [(a, in_a), (b, in_b), (c, in_c)]
                    .into_iter()
                    .zip(0..)
                    .map(move |((value, mask), index)| value ^ mask & any(choice >> index & 1 != 0))
            };
            let result = |choice| {
                let mut sources = flipped(choice);
                integer::by_truth_table(inst.detail, [(); 3].map(|()| sources.next().unwrap_or(0)))
            };
            (1..8).fold(0, |bits, choice| bits | result(choice) ^ result(0))
        }
        Opcode::Mul => {
            let used = if integer::takes_low_word(job, target) { 0xffff } else { ALL };
            // The lowest bit that might be set in one factor moves the other's undefined bits up.
            let scaled = |mask: i128, by: i128| mask.checked_shl(by.trailing_zeros()).unwrap_or(0);
            carried(scaled(in_a, (b | in_b) & used) | scaled(in_b & used, a | in_a))
        }
        Opcode::Cmp if matches!(inst.cond, Some(Cond::Eq | Cond::Ne)) => {
            any((a ^ b) & !(in_a | in_b) == 0)
        }
        // Only the bits up to the first set one matter, as when it finds the first enabled lane.
        Opcode::Fbl => any((a & !in_a).trailing_zeros() >= in_a.trailing_zeros()),
        _ => ALL,
    };
    (bits, 0)
}
