//! A short cut for the instructions that kernels spend their time in: plain operations whose
//! operands fit in dwords and are defined. It works on sixteen lanes at once, in loops that
//! vectorise, and must give just what the general path gives.

use std::{array, cmp::Ordering};

use super::holds;
use crate::{
    hardware::{
        isa::{Cond, GRF_BYTES, Inst, Opcode, Type},
        target::Target,
    },
    run::sim::{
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
    #[inline]
    fn apply(self, a: &Row, b: &Row) -> Row {
        let signed = |bits: u32| (bits ^ u32::from(!self.is_signed) << 31) as i32;
        compare(self.cond, a.map(signed), b.map(signed))
    }
}

/// All ones in each lane where the condition holds.
#[inline]
fn compare<T: PartialOrd>(cond: Cond, a: [T; LANES], b: [T; LANES]) -> Row {
    let truth = |holds: bool| u32::from(holds).wrapping_neg();
    let [less, equal, greater] = [Ordering::Less, Ordering::Equal, Ordering::Greater]
        .map(|order| truth(holds(cond, Some(order)) != holds(cond, None)));
    let unordered = truth(holds(cond, None));
    array::from_fn(|lane| {
        let (a, b) = (&a[lane], &b[lane]);
        unordered ^ (truth(a < b) & less | truth(a == b) & equal | truth(a > b) & greater)
    })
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
    fn apply(self, [a, b, c]: &[Row; 3], predicate: u32, float: Real) -> Row {
        macro_rules! each {
            (|$a:pat_param, $b:pat_param| $value:expr) => {
                array::from_fn(|lane| {
                    let ($a, $b) = (a[lane], b[lane]);
                    $value
                })
            };
        }
        let select =
            |first: Row| array::from_fn(|lane| a[lane] & first[lane] | b[lane] & !first[lane]);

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
            Self::FloatAdd => each!(|a, b| float.add(a.into(), b.into()) as u32),
            Self::FloatMultiply => each!(|a, b| float.mul(a.into(), b.into()) as u32),
            Self::FloatMad => array::from_fn(|lane| {
                float.mad(b[lane].into(), c[lane].into(), a[lane].into()) as u32
            }),
            Self::FloatCompare(cond) => {
                let decode = |bits: u32| float.decode(bits.into()) as f32;
                compare(cond, a.map(decode), b.map(decode))
            }
        }
    }
}

impl Executor<'_> {
    /// Runs the instruction and gives true, or else changes nothing and gives false.
    #[inline]
    pub(super) fn take_short_cut(&mut self, cut: ShortCut, computation: &Computation) -> bool {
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
        let (on, lanes) = (row::spread(enabled), self.op.lanes);
        let (mut sources, mut undefined) = ([[0; LANES]; 3], 0);
        for (source, values) in computation.sources.iter().zip(&mut sources) {
            *values = read(source, &registers.bytes, lanes);
            if !matches!(source.place, Place::Immediate(_)) {
                undefined |= row::any(&read(source, &registers.undefined, lanes), &on);
            }
            interpret(source, values);
        }
        if undefined != 0 {
            return false;
        }

        // Each format gets loops of its own.
        let result = match self.thread.single() {
            Real::F32 => cut.apply(&sources, predicate.value, Real::F32),
            _ => cut.apply(&sources, predicate.value, Real::F32WithDenormals),
        };
        self.write_dwords(&computation.dst, &result, enabled, &on);
        self.note_masked_dst(&computation.dst, unmasked);
        if let Some(cond) = self.op.inst.cond.filter(|_| !selects) {
            let Operand { ty, size, .. } = computation.dst;
            let truths = match computation.opcode {
                Opcode::Cmp => result,
                _ => Test { cond, is_signed: ty.is_signed_integer() }
                    .apply(&result.map(|bits| bits << (32 - 8 * size)), &[0; LANES]),
            };
            self.write_flag(enabled, row::any(&array::from_fn(|lane| 1 << lane), &truths));
        }
        true
    }

    #[inline]
    fn write_dwords(&mut self, dst: &Operand, values: &Row, enabled: u32, on: &Row) {
        let registers = &mut self.thread.registers;
        match dst.place {
            Place::Direct { layout: Layout::Linear { start, stride: 4 }, .. } if dst.size == 4 => {
                row::blend(&mut registers.bytes[start..], values, on);
                row::blend(&mut registers.undefined[start..], &[0; LANES], on);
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

/// Lanes past `lanes` may hold anything. The architecture registers leave room to read them.
#[inline(always)]
fn read(source: &Operand, bytes: &[u8], lanes: usize) -> Row {
    match source.place {
        Place::Immediate(bits) => [bits as u32; LANES],
        Place::Direct { layout: Layout::Linear { start, stride: 4 }, .. } if source.size == 4 => {
            row::of_halves(bytes, start, start + GRF_BYTES)
        }
        Place::Direct { ref layout, .. } => {
            let mask = u32::MAX >> (32 - 8 * source.size);
            let element = |at: usize| u32::from_le_bytes(bytes[at..at + 4].as_chunks().0[0]) & mask;
            match *layout {
                Layout::Linear { start, stride: 0 } => [element(start); LANES],
                _ => array::from_fn(|lane| if lane < lanes { element(layout.at(lane)) } else { 0 }),
            }
        }
        _ => [0; LANES],
    }
}

/// Extends a source's sign and applies its modifiers.
#[inline]
fn interpret(source: &Operand, values: &mut Row) {
    if source.size < 4 && source.ty.is_signed_integer() {
        let unused = 32 - 8 * source.size;
        *values = values.map(|value| ((value << unused) as i32 >> unused) as u32);
    }
    if source.has_modifier() && source.ty.is_float() {
        let (clear, flip) = (u32::from(source.abs) << 31, u32::from(source.negate) << 31);
        *values = values.map(|value| value & !clear ^ flip);
    } else if source.negate {
        *values = values.map(u32::wrapping_neg);
    }
}
