//! A short cut for the instructions that kernels spend their time in: plain operations whose
//! operands fit in dwords and are defined. It works on one lane, or on sixteen in loops that
//! vectorise, and must give just what the general path gives.

use std::cmp::Ordering;

use super::holds;
use crate::{
    hardware::{
        isa::{Cond, Inst, Opcode, Type},
        target::Target,
    },
    run::sim::{
        cells::Cells,
        execute::Executor,
        file,
        operand::{Layout, Operand, Place},
        program::{Computation, Domain},
        row::{self, LANES, Row},
    },
    support::real::Real,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShortCut {
    Move,
    Select,
    And,
    Or,
    Xor,
    Add,
    Multiply,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    Compare(Test),
    /// A `sel` with a condition: the least or the greatest.
    Extreme(Test),
    FloatAdd,
    FloatMultiply,
    FloatMad,
    FloatCompare(Cond),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Test {
    cond: Cond,
    is_signed: bool,
}

impl Test {
    #[inline(always)]
    fn apply<const N: usize>(self, a: &Row<N>, b: &Row<N>) -> Row<N> {
        let signed = |bits: u32| (bits ^ u32::from(!self.is_signed) << 31) as i32;
        compare(self.cond, a, b, signed)
    }
}

/// All ones in each lane where the condition holds.
#[inline(always)]
fn compare<const N: usize, T: PartialOrd>(
    cond: Cond,
    a: &Row<N>,
    b: &Row<N>,
    decode: impl Fn(u32) -> T,
) -> Row<N> {
    let truth = |holds: bool| u32::from(holds).wrapping_neg();
    let unordered = truth(holds(cond, None));
    let of = |order| truth(holds(cond, Some(order))) ^ unordered;
    let (less, equal, greater) = (of(Ordering::Less), of(Ordering::Equal), of(Ordering::Greater));
    row::each(|lane| {
        let (a, b) = (decode(a[lane]), decode(b[lane]));
        unordered ^ (truth(a < b) & less | truth(a == b) & equal | truth(a > b) & greater)
    })
}

/// As [`Real::flush`] where `denormal` is the sign bit, and no change where it is all ones.
#[inline(always)]
fn flush(bits: u32, denormal: u32) -> u32 {
    bits & if bits & 0x7f80_0000 == 0 { denormal } else { u32::MAX }
}

/// a·b + c. Rounding the sum to a double first does no harm, unless that lands half way between
/// two floats, or among the denormals.
#[inline(always)]
fn fused<const N: usize>([a, b, c]: [&Row<N>; 3], float: Real, denormal: u32) -> Row<N> {
    let decode = |row: &Row<N>, lane: usize| f64::from(f32::from_bits(flush(row[lane], denormal)));
    let sum = |lane| decode(a, lane) * decode(b, lane) + decode(c, lane);
    let (low, high): (Row<N>, Row<N>) = (
        row::each(|lane| sum(lane).to_bits() as u32),
        row::each(|lane| (sum(lane).to_bits() >> 32) as u32 & !(1 << 31)),
    );
    let [least, infinite] =
        [f32::MIN_POSITIVE.into(), f64::INFINITY].map(|it| (it.to_bits() >> 32) as u32);
    let is_delicate = row::each(|lane| {
        let is_normal = (least..infinite).contains(&high[lane]);
        u32::from((low[lane] << 3 == 1 << 31) | !(is_normal | (high[lane] == 0)))
    });
    if row::any::<N>(&is_delicate, &[1; N]) == 0 {
        return row::each(|lane| (sum(lane) as f32).to_bits());
    }
    row::each(|lane| float.mad(a[lane].into(), b[lane].into(), c[lane].into()) as u32)
}

impl ShortCut {
    pub fn find(inst: &Inst, computation: &Computation, target: Target) -> Option<Self> {
        let Computation { opcode, dst, sources, kind, .. } = computation;
        let is_plain = |operand: &Operand| match &operand.place {
            Place::Direct { span, .. } => operand.size <= 4 && span.start < file::GENERAL_BYTES,
            place => operand.size <= 4 && matches!(place, Place::Null | Place::Immediate(_)),
        };
        let has_extras =
            inst.saturate || computation.second_dst.is_some() || computation.write_mask != u32::MAX;
        let has_plain_condition = match inst.cond {
            None => true,
            Some(cond) => {
                *opcode == Opcode::Cmp || (*kind == Domain::Integer && cond != Cond::Overflow)
            }
        };
        if usize::from(inst.exec.size) > LANES
            || has_extras
            || !has_plain_condition
            || !sources.iter().chain([dst]).all(is_plain)
        {
            return None;
        }
        let all = |test: &dyn Fn(&Operand) -> bool| sources.iter().all(test);
        let is_signed = |source: &Operand| source.ty.is_signed_integer();
        let is_unmodified = all(&|source| !source.has_modifier());
        let test = || {
            let as_signed = all(&|it| is_signed(it) || it.size < 4);
            let cond = inst.cond.filter(|_| as_signed || all(&|it| !is_signed(it)))?;
            Some(Test { cond, is_signed: as_signed })
        };
        Some(match (kind, opcode) {
            (Domain::Raw, Opcode::Mov) => Self::Move,
            (Domain::Raw, _) => Self::Select,
            (Domain::Real(_), _) if !all(&|source| source.ty == Type::F) => return None,
            (Domain::Real(_), Opcode::Cmp) => Self::FloatCompare(inst.cond?),
            (Domain::Real(_), Opcode::Add) if dst.ty == Type::F => Self::FloatAdd,
            (Domain::Real(_), Opcode::Mul) if dst.ty == Type::F => Self::FloatMultiply,
            (Domain::Real(_), Opcode::Mad) if dst.ty == Type::F => Self::FloatMad,
            _ if *kind != Domain::Integer || dst.ty.is_float() || !all(&|source| !source.abs) => {
                return None;
            }
            (_, Opcode::Mov) => Self::Move,
            (_, Opcode::Add) => Self::Add,
            (_, Opcode::Mul) if target.dword_multiply || sources[1].size < 4 => Self::Multiply,
            _ if !is_unmodified => return None,
            (_, Opcode::And) => Self::And,
            (_, Opcode::Or) => Self::Or,
            (_, Opcode::Xor) => Self::Xor,
            (_, Opcode::Shl) => Self::ShiftLeft,
            (_, Opcode::Shr) => Self::ShiftRight,
            (_, Opcode::Asr) if is_signed(&sources[0]) => Self::ShiftRightSigned,
            (_, Opcode::Cmp) => Self::Compare(test()?),
            (_, Opcode::Sel) => Self::Extreme(test()?),
            _ => return None,
        })
    }

    #[inline(always)]
    fn apply<const N: usize>(self, [a, b, c]: &[Row<N>; 3], predicate: u32, float: Real) -> Row<N> {
        macro_rules! each {
            (|$a:pat_param, $b:pat_param| $value:expr) => {
                row::each(|lane| {
                    let ($a, $b) = (a[lane], b[lane]);
                    $value
                })
            };
        }
        let select =
            |first: Row<N>| row::each(|lane| a[lane] & first[lane] | b[lane] & !first[lane]);
        let denormal = if float == Real::F32 { 1 << 31 } else { u32::MAX };
        let decode = |bits| f32::from_bits(flush(bits, denormal));
        let nan = Real::F32.encode(f64::NAN) as u32;
        let encode = |it: f32| if it.is_nan() { nan } else { flush(it.to_bits(), denormal) };

        match self {
            Self::Move => *a,
            Self::Select => select(row::spread(predicate)),
            Self::And => each!(|a, b| a & b),
            Self::Or => each!(|a, b| a | b),
            Self::Xor => each!(|a, b| a ^ b),
            Self::Add => each!(|a, b| a.wrapping_add(b)),
            Self::Multiply => each!(|a, b| a.wrapping_mul(b)),
            Self::ShiftLeft => each!(|a, b| a.wrapping_shl(b)),
            Self::ShiftRight => each!(|a, b| a.wrapping_shr(b)),
            Self::ShiftRightSigned => each!(|a, b| (a as i32).wrapping_shr(b) as u32),
            Self::Compare(test) => test.apply(a, b),
            Self::Extreme(test) => select(test.apply(a, b)),
            Self::FloatAdd => each!(|a, b| encode(decode(a) + decode(b))),
            Self::FloatMultiply => each!(|a, b| encode(decode(a) * decode(b))),
            Self::FloatMad => fused([b, c, a], float, denormal),
            Self::FloatCompare(cond) => compare(cond, a, b, decode),
        }
    }
}

impl Executor<'_> {
    /// Runs the instruction and gives true, or else changes nothing and gives false.
    #[inline]
    pub(super) fn take_short_cut(&mut self, cut: ShortCut, computation: &Computation) -> bool {
        match self.op.lanes {
            1 => self.short_cut_in::<1>(cut, computation),
            _ => self.short_cut_in::<LANES>(cut, computation),
        }
    }

    #[inline(never)]
    fn short_cut_in<const N: usize>(&mut self, cut: ShortCut, computation: &Computation) -> bool {
        let (unmasked, predicate) = (self.unmasked(), self.predicate());
        let registers = &self.thread.registers;
        if predicate.undefined != 0
            || registers.journal.is_some()
            || self.thread.rounding().is_some()
        {
            return false;
        }
        let selects = computation.opcode == Opcode::Sel;
        let enabled = if selects { unmasked } else { unmasked & predicate.value };
        let on = row::spread::<N>(enabled);
        let mut sources = [[0; N]; 3];
        for (source, values) in computation.sources.iter().zip(&mut sources) {
            if !read(source, registers, self.op.lanes, &on, values) {
                return false;
            }
            interpret(source, values);
        }

        let result = cut.apply(&sources, predicate.value, self.thread.single());
        self.write_dwords(&computation.dst, &result, enabled, &on);
        if unmasked != self.op.all {
            self.note_masked_dst(&computation.dst, unmasked);
        }
        if let Some(cond) = self.op.inst.cond.filter(|_| !selects) {
            let Operand { ty, size, .. } = computation.dst;
            let truths = match computation.opcode {
                Opcode::Cmp => result,
                _ => Test { cond, is_signed: ty.is_signed_integer() }
                    .apply(&row::each(|lane| result[lane] << (32 - 8 * size)), &[0; N]),
            };
            self.write_flag(enabled, row::any(&row::each(|lane| 1 << lane), &truths));
        }
        true
    }

    #[inline(always)]
    fn write_dwords<const N: usize>(
        &mut self,
        dst: &Operand,
        values: &Row<N>,
        enabled: u32,
        on: &Row<N>,
    ) {
        let registers = &mut self.thread.registers;
        match dst.place {
            Place::Direct { layout: Layout::Linear { start, stride }, .. }
                if dst.size == 4 && (stride == 4 || N == 1) =>
            {
                row::blend(&mut registers.bytes[start..], values, on);
                row::blend(&mut registers.undefined[start..], &[0; N], on);
            }
            Place::Direct { ref layout, .. } => {
                layout.scatter(
                    registers,
                    dst.size,
                    &values.map(u64::from)[..self.op.lanes],
                    enabled,
                );
            }
            _ => {}
        }
    }
}

/// Says whether the lanes that are `on` are defined. Those past `lanes` may hold anything, and the
/// architecture registers leave room to read them.
#[inline(always)]
fn read<const N: usize>(
    source: &Operand,
    registers: &Cells,
    lanes: usize,
    on: &Row<N>,
    values: &mut Row<N>,
) -> bool {
    let Cells { bytes, undefined, .. } = registers;
    let element = |plane, at| row::at::<1>(plane, at)[0] & u32::MAX >> (32 - 8 * source.size);
    match source.place {
        Place::Immediate(bits) => *values = [bits as u32; N],
        Place::Direct { layout: Layout::Linear { start, stride: 0 }, .. } => {
            *values = [element(bytes, start); N];
            return element(undefined, start) == 0;
        }
        Place::Direct { layout: Layout::Linear { start, stride: 4 }, .. } if source.size == 4 => {
            *values = row::at(bytes, start);
            return row::any(&row::at(undefined, start), on) == 0;
        }
        Place::Direct { ref layout, .. } => {
            let mut flaws = 0;
            for lane in 0..lanes.min(N) {
                values[lane] = element(bytes, layout.at(lane));
                flaws |= element(undefined, layout.at(lane)) & on[lane];
            }
            return flaws == 0;
        }
        _ => {}
    }
    true
}

/// Extends a source's sign and applies its modifiers.
#[inline(always)]
fn interpret<const N: usize>(source: &Operand, values: &mut Row<N>) {
    if source.size < 4 && source.ty.is_signed_integer() {
        let unused = 32 - 8 * source.size;
        *values = row::each(|lane| ((values[lane] << unused) as i32 >> unused) as u32);
    }
    if source.has_modifier() && source.ty.is_float() {
        let (clear, flip) = (u32::from(source.abs) << 31, u32::from(source.negate) << 31);
        *values = row::each(|lane| values[lane] & !clear ^ flip);
    } else if source.negate {
        *values = row::each(|lane| values[lane].wrapping_neg());
    }
}
