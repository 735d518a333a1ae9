//! A short cut for the instructions that kernels spend their time in: plain operations whose
//! operands fit in dwords and are defined. It works on sixteen lanes at once, in loops that
//! vectorise, and must give just what the general path gives.

use std::array;

use super::{holds, mask_of};
use crate::{
    device::Real,
    isa::{Cond, Inst, Opcode, Type},
    sim::{
        execute::Executor,
        file,
        operand::{Layout, Operand, Place},
        program::{Computation, Kind},
    },
    target::Target,
};

const LANES: usize = 16;
type Dwords = [u32; LANES];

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
    /// Orders as unsigned, once both sources are xored with the bias.
    Compare {
        cond: Cond,
        bias: u32,
    },
    FloatAdd,
    FloatMultiply,
    FloatMad,
    FloatCompare(Cond),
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
        let compares = inst.cond.filter(|_| *opcode == Opcode::Cmp);
        if usize::from(inst.exec.size) > LANES
            || has_extras
            || inst.cond != compares
            || !sources.iter().chain([dst]).all(is_plain)
        {
            return None;
        }
        let all = |test: &dyn Fn(&Operand) -> bool| sources.iter().all(test);
        let is_signed = |source: &Operand| source.ty.is_signed_integer();
        let is_unmodified = all(&|source| !source.has_modifier());
        Some(match (kind, opcode) {
            (Kind::Raw, Opcode::Mov) => Self::Move,
            (Kind::Raw, _) => Self::Select,
            (Kind::Real(_), _) if !all(&|source| source.ty == Type::F) => return None,
            (Kind::Real(_), Opcode::Cmp) => Self::FloatCompare(compares?),
            (Kind::Real(_), Opcode::Add) if dst.ty == Type::F => Self::FloatAdd,
            (Kind::Real(_), Opcode::Mul) if dst.ty == Type::F => Self::FloatMultiply,
            (Kind::Real(_), Opcode::Mad) if dst.ty == Type::F => Self::FloatMad,
            _ if *kind != Kind::Integer || dst.ty.is_float() || !all(&|source| !source.abs) => {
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
            (_, Opcode::Cmp) if all(&|it| is_signed(it) || it.size < 4) => {
                Self::Compare { cond: compares?, bias: 1 << 31 }
            }
            (_, Opcode::Cmp) if all(&|it| !is_signed(it)) => {
                Self::Compare { cond: compares?, bias: 0 }
            }
            _ => return None,
        })
    }

    /// `first` is all ones in the lanes where a select takes its first source.
    #[inline]
    fn apply(self, [a, b, c]: &[Dwords; 3], first: &Dwords) -> Dwords {
        macro_rules! each {
            (|$a:pat_param, $b:pat_param| $value:expr) => {
                array::from_fn(|lane| {
                    let ($a, $b) = (a[lane], b[lane]);
                    $value
                })
            };
        }
        let truth = |holds: bool| u32::from(holds).wrapping_neg();
        let float = Real::F32;
        match self {
            Self::Move => *a,
            Self::Select => array::from_fn(|lane| a[lane] & first[lane] | b[lane] & !first[lane]),
            Self::And => each!(|a, b| a & b),
            Self::Or => each!(|a, b| a | b),
            Self::Xor => each!(|a, b| a ^ b),
            Self::Add => each!(|a, b| a.wrapping_add(b)),
            Self::Multiply => each!(|a, b| a.wrapping_mul(b)),
            Self::ShiftLeft => each!(|a, b| a.wrapping_shl(b)),
            Self::ShiftRight => each!(|a, b| a.wrapping_shr(b)),
            Self::ShiftRightSigned => each!(|a, b| (a as i32).wrapping_shr(b) as u32),
            Self::Compare { cond, bias } => {
                each!(|a, b| truth(holds(cond, Some((a ^ bias).cmp(&(b ^ bias))))))
            }
            Self::FloatAdd => each!(|a, b| float.add(a.into(), b.into()) as u32),
            Self::FloatMultiply => each!(|a, b| float.mul(a.into(), b.into()) as u32),
            Self::FloatMad => array::from_fn(|lane| {
                float.mad(b[lane].into(), c[lane].into(), a[lane].into()) as u32
            }),
            Self::FloatCompare(cond) => {
                each!(|a, b| truth(holds(cond, float.compare(a.into(), b.into()))))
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
            || self.thread.single() != Real::F32
        {
            return false;
        }
        let enabled = if cut == ShortCut::Select { unmasked } else { unmasked & predicate.value };
        let (on, lanes) = (spread(enabled), self.op.lanes);
        let (mut sources, mut undefined) = ([[0; LANES]; 3], 0);
        for (source, values) in computation.sources.iter().zip(&mut sources) {
            *values = read(source, &registers.bytes, lanes);
            if !matches!(source.place, Place::Immediate(_)) {
                let masks = read(source, &registers.undefined, lanes);
                undefined |= (0..LANES).fold(0, |any, lane| any | masks[lane] & on[lane]);
            }
            interpret(source, values);
        }
        if undefined != 0 {
            return false;
        }

        let result = cut.apply(&sources, &spread(predicate.value));
        self.write_dwords(&computation.dst, &result, enabled, &on);
        self.note_masked_dst(&computation.dst, unmasked);
        if computation.opcode == Opcode::Cmp {
            self.write_flag(enabled, mask_of(LANES, |lane| result[lane] != 0));
        }
        true
    }

    #[inline]
    fn write_dwords(&mut self, dst: &Operand, values: &Dwords, enabled: u32, on: &Dwords) {
        let registers = &mut self.thread.registers;
        match dst.place {
            Place::Direct { layout: Layout::Linear { start, stride: 4 }, .. } if dst.size == 4 => {
                blend(&mut registers.bytes[start..], values, on);
                blend(&mut registers.undefined[start..], &[0; LANES], on);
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

/// All ones in each lane whose bit is set.
#[inline]
fn spread(mask: u32) -> Dwords {
    array::from_fn(|lane| if mask & 1 << lane != 0 { u32::MAX } else { 0 })
}

/// Lanes past `lanes` may hold anything. The architecture registers leave room to read them.
#[inline]
fn read(source: &Operand, bytes: &[u8], lanes: usize) -> Dwords {
    match source.place {
        Place::Immediate(bits) => [bits as u32; LANES],
        Place::Direct { layout: Layout::Linear { start, stride: 4 }, .. } if source.size == 4 => {
            let (dwords, _) = bytes[start..start + 4 * LANES].as_chunks();
            array::from_fn(|lane| u32::from_le_bytes(dwords[lane]))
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
fn interpret(source: &Operand, values: &mut Dwords) {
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

#[inline]
fn blend(bytes: &mut [u8], values: &Dwords, on: &Dwords) {
    let (dwords, _) = bytes[..4 * LANES].as_chunks_mut();
    for lane in 0..LANES {
        dwords[lane] =
            (u32::from_le_bytes(dwords[lane]) & !on[lane] | values[lane] & on[lane]).to_le_bytes();
    }
}
