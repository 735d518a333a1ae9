//! What each opcode takes, and the rules of particular opcodes.

use super::{Check, Rule, destination_step, is_scalar, offset, source_step};
use crate::hardware::{
    isa::{Arf, COMPACT_BYTES, Cond, Detail, MathFn, Opcode, Operand, Place, ThreadControl, Type},
    target::{Generation, Target},
};

/// A set of types.
type Types = u16;

const fn set(types: &[Type]) -> Types {
    match types {
        [first, rest @ ..] => 1 << *first as u16 | set(rest),
        [] => 0,
    }
}

const BYTES: Types = set(&[Type::B, Type::UB]);
const WORDS: Types = set(&[Type::W, Type::UW, Type::V, Type::UV]);
const DWORDS: Types = set(&[Type::D, Type::UD]);
const NARROW: Types = BYTES | WORDS | DWORDS;
const INTEGERS: Types = NARROW | set(&[Type::Q, Type::UQ]);
const SINGLES: Types = set(&[Type::F, Type::VF]);
const HALVES: Types = set(&[Type::HF]);
const DOUBLES: Types = set(&[Type::DF]);
const FLOATS: Types = SINGLES | HALVES | DOUBLES;
const ANY: Types = INTEGERS | FLOATS;

/// What an opcode allows beside plain operands.
pub(super) mod allows {
    pub const SATURATION: u8 = 1;
    pub const CONDITION: u8 = 2;
    pub const MODIFIERS: u8 = 4;
    pub const ACCUMULATOR_SOURCE: u8 = 8;
    pub const ACCUMULATOR_DESTINATION: u8 = 16;
}

/// The types of the sources, the types of the destination, and what else it [`allows`].
#[rustfmt::skip]
pub(super) fn signature(opcode: Opcode, generation: Generation) -> (Types, Types, u8) {
    use Opcode as Op;
    use allows::{
        ACCUMULATOR_DESTINATION as TO_ACC, ACCUMULATOR_SOURCE as FROM_ACC, CONDITION, MODIFIERS,
        SATURATION,
    };
    const ARITHMETIC: u8 = SATURATION | CONDITION | MODIFIERS;
    const ALL: u8 = ARITHMETIC | FROM_ACC | TO_ACC;
    let is_new = generation >= Generation::Gen11;
    let (sources, results, allowed) = match opcode {
        Op::Mad if is_new => (NARROW | FLOATS, NARROW | FLOATS, ALL),
        Op::Csel if is_new => (WORDS | DWORDS | FLOATS, WORDS | DWORDS | FLOATS, ARITHMETIC),
        Op::Rol | Op::Ror => (WORDS | DWORDS, WORDS | DWORDS, CONDITION | MODIFIERS),
        Op::Bfn => (WORDS | DWORDS, WORDS | DWORDS, 0),
        Op::Add3 => (WORDS | DWORDS, WORDS | DWORDS, ARITHMETIC),
        Op::Dp4a => (DWORDS, DWORDS, SATURATION | CONDITION),
        Op::Mov | Op::Sel | Op::Add => (ANY, ANY, ALL),
        Op::Movi | Op::Smov => (ANY, ANY, SATURATION | MODIFIERS | TO_ACC),
        Op::Dim => (DOUBLES, DOUBLES, SATURATION),
        Op::Not | Op::And | Op::Or | Op::Xor => (INTEGERS, INTEGERS, ALL & !SATURATION),
        Op::Shr | Op::Asr => (INTEGERS, INTEGERS, ALL),
        Op::Shl => (INTEGERS, INTEGERS, ALL & !TO_ACC),
        Op::Cmp | Op::Cmpn => (ANY, ANY, CONDITION | MODIFIERS | FROM_ACC),
        Op::Csel => (SINGLES | HALVES, SINGLES | HALVES, ARITHMETIC),
        Op::F32to16 => (SINGLES, WORDS | DWORDS, ARITHMETIC),
        Op::F16to32 => (WORDS | DWORDS, SINGLES, ARITHMETIC),
        Op::Bfrev | Op::Bfe | Op::Bfi1 | Op::Bfi2 | Op::Fbh => (DWORDS, DWORDS, 0),
        Op::Fbl | Op::Cbit => (NARROW, DWORDS, 0),
        Op::Lzd => (NARROW, DWORDS, ALL & !TO_ACC),
        Op::Math => (FLOATS | DWORDS, FLOATS | DWORDS, SATURATION | MODIFIERS),
        Op::Mul => (NARROW | FLOATS, ANY, ALL),
        Op::Avg => (NARROW, NARROW, ALL),
        Op::Frc => (SINGLES, SINGLES, ALL),
        Op::Rndu | Op::Rndd | Op::Rnde | Op::Rndz => (SINGLES, SINGLES, ARITHMETIC),
        Op::Mac => (NARROW | FLOATS, NARROW | FLOATS, ARITHMETIC | TO_ACC),
        Op::Mach => (DWORDS, DWORDS, ARITHMETIC | TO_ACC),
        Op::Addc | Op::Subb => (set(&[Type::UD]), set(&[Type::UD]), CONDITION | FROM_ACC | TO_ACC),
        Op::Sad2 | Op::Sada2 => (BYTES, WORDS, ARITHMETIC | TO_ACC),
        Op::Dp4 | Op::Dph | Op::Dp3 | Op::Dp2 | Op::Line | Op::Pln | Op::Lrp => {
            (SINGLES, SINGLES, ARITHMETIC | TO_ACC)
        }
        Op::Mad | Op::Madm => (FLOATS, FLOATS, ARITHMETIC | TO_ACC),
        _ => (ANY, ANY, 0),
    };
    // IGC is seen to keep the operands of nearly any instruction in the accumulators.
    (sources, results, if is_new && opcode != Op::Math { allowed | FROM_ACC | TO_ACC } else { allowed })
}

impl Check<'_> {
    pub(super) fn signature(&mut self) {
        let inst = self.inst;
        let (sources, results, allowed) = signature(inst.opcode, self.target.generation);
        self.require(
            Rule::SourceType,
            inst.sources().all(|source| sources & set(&[source.ty]) != 0),
        );
        self.require(Rule::DestinationType, results & set(&[inst.dst.ty]) != 0);
        self.forbid(Rule::NoSaturation, inst.saturate && allowed & allows::SATURATION == 0);
        self.forbid(Rule::NoCondition, inst.cond.is_some() && allowed & allows::CONDITION == 0);
        self.forbid(
            Rule::NoSourceModifier,
            allowed & allows::MODIFIERS == 0 && inst.sources().any(Operand::has_modifier),
        );
    }

    pub(super) fn particular_opcodes(&mut self) {
        let inst = self.inst;
        let (size, first) = (inst.exec.size, &inst.src[0]);
        match (inst.opcode, inst.detail) {
            (Opcode::Sel, _) => {
                self.require(Rule::Select, inst.pred.is_some() != inst.cond.is_some());
                let widest = inst.sources().map(|source| source.ty.bytes()).fold(2, u8::max);
                // IGC is seen to let it widen words on the big cores.
                let converts = inst.dst.ty.bytes() > widest;
                self.forbid(Rule::SelectConverts, converts && !self.is_big_core());
            }
            (Opcode::Csel, _) => {
                self.require(Rule::NeedsCondition, inst.cond.is_some());
                self.forbid(Rule::NoPredicate, inst.pred.is_some());
            }
            (Opcode::Cmp | Opcode::Cmpn, _) => self.compare(),
            (Opcode::Not | Opcode::And | Opcode::Or | Opcode::Xor, _) => {
                let has_abs = inst.sources().any(|source| source.abs);
                self.forbid(Rule::LogicAbsolute, has_abs && !self.before(Generation::Gen8));
                self.forbid(
                    Rule::LogicCondition,
                    matches!(inst.cond, Some(Cond::Overflow | Cond::Unordered)),
                );
            }
            (Opcode::Mul, _) => self.multiply(),
            (Opcode::Mad, _) => self.factors([&inst.src[1], &inst.src[2]]),
            (Opcode::Rol | Opcode::Ror, _) => {
                self.require(Rule::Rotate, first.ty.bytes() == inst.dst.ty.bytes())
            }
            (_, Detail::Math(function)) => self.math(function),
            (Opcode::Dp4 | Opcode::Dph | Opcode::Dp3 | Opcode::Dp2, _) => {
                let are_packed =
                    self.operands().all(|operand| operand.is_imm() || operand.region.hstride == 1);
                self.require(Rule::DotProduct, size >= 4 && are_packed);
            }
            (Opcode::Line | Opcode::Pln, _) => {
                let is_aligned = offset(first).is_none_or(|offset| offset.is_multiple_of(16));
                self.require(Rule::Plane, matches!(size, 8 | 16) && is_scalar(first) && is_aligned);
            }
            (Opcode::Movi, _) => self
                .require(Rule::IndexedMove, super::is_indirect(first) && first.ty == inst.dst.ty),
            (Opcode::F32to16, _) if !inst.control.align16 => {
                let is_aligned = offset(&inst.dst).is_none_or(|offset| offset.is_multiple_of(4));
                let are_low_words = inst.dst.ty.bytes() == 2 && inst.dst.region.hstride == 2;
                self.require(Rule::HalfDestination, is_aligned && are_low_words);
            }
            (Opcode::Sad2 | Opcode::Sada2, _) => self.require(Rule::AbsoluteDifferences, size >= 2),
            _ => {}
        }
    }

    fn compare(&mut self) {
        let inst = self.inst;
        self.require(Rule::NeedsCondition, inst.cond.is_some());
        if inst.dst.is_null() {
            let switches = inst.control.thread == ThreadControl::Switch;
            self.require(Rule::Gen7CompareSwitch, switches || !self.before(Generation::Gen8));
        } else if self.target == Target::Ivb {
            self.forbid(
                Rule::IvbCompareWidth,
                inst.exec.size > 8 && inst.sources().any(|source| source.ty.bytes() == 4),
            );
        }
    }

    fn factors(&mut self, factors: [&Operand; 2]) {
        let dwords = factors.iter().filter(|factor| factor.ty.is_dword()).count();
        self.forbid(Rule::DwordMultiply, dwords == 2 && !self.before(Generation::Gen11));
        self.forbid(
            Rule::MultiplySourceModifier,
            dwords == 1
                && self.target.generation == Generation::Gen12
                && factors.iter().any(|factor| factor.has_modifier()),
        );
    }

    fn multiply(&mut self) {
        let inst = self.inst;
        self.factors([&inst.src[0], &inst.src[1]]);
        let [first, second, _] = inst.src.map(|source| source.ty);
        if !first.is_dword() && !second.is_dword() {
            return;
        }
        self.forbid(Rule::MultiplyOrder, first.bytes() < 4);
        self.forbid(Rule::MultiplyToFloat, inst.dst.ty.is_float());
        self.forbid(
            Rule::MultiplyModifiers,
            inst.dst.ty.bytes() <= 4 && (inst.saturate || inst.cond.is_some()),
        );
        let is_gen8 = self.target.generation == Generation::Gen8;
        self.forbid(
            Rule::Gen8MultiplyAccumulator,
            is_gen8 && second.is_dword() && inst.dst.is_accumulator(),
        );
    }

    fn math(&mut self, function: MathFn) {
        let inst = self.inst;
        let is_gen7 = self.before(Generation::Gen8);
        let is_general = |operand: &Operand| matches!(operand.place, Place::Grf { .. });
        let [first, second, _] = &inst.src;
        let second_is_allowed =
            is_general(second) || second.is_absent() || (second.is_imm() && !is_gen7);
        self.require(
            Rule::MathOperands,
            (is_general(&inst.dst) || inst.dst.is_null()) && is_general(first) && second_is_allowed,
        );
        let types = match function {
            _ if function.is_integer() => DWORDS,
            _ if function.is_macro() => {
                if is_gen7 {
                    0
                } else {
                    SINGLES | DOUBLES
                }
            }
            _ if self.target.mixes_floats => SINGLES | HALVES,
            _ => SINGLES,
        };
        self.require(Rule::SourceType, inst.sources().all(|source| types & set(&[source.ty]) != 0));
        self.require(Rule::DestinationType, types & set(&[inst.dst.ty]) != 0);
        self.forbid(
            Rule::MathWidth,
            inst.exec.size > 8 && (function.is_integer() || self.has_type(Type::HF)),
        );
        self.forbid(
            Rule::MathExists,
            matches!(function, MathFn::Fdiv | MathFn::Pow) && !self.target.divides_floats,
        );
        if function.is_integer() {
            self.require(Rule::MathExists, self.target.divides_integers);
            self.forbid(Rule::NoSourceModifier, inst.sources().any(Operand::has_modifier));
            self.require(Rule::DivisionTypes, first.ty == second.ty);
        }
        let lines_up = |source: &Operand| {
            let is_level =
                source.ty != inst.dst.ty || source_step(source) == destination_step(&inst.dst);
            is_scalar(source)
                || (is_level
                    && source.region.uniform_stride().is_some()
                    && offset(source) == offset(&inst.dst))
        };
        let is_regular =
            if is_gen7 { inst.dst.region.hstride == 1 } else { inst.sources().all(lines_up) };
        self.require(Rule::MathRegions, is_regular || inst.control.align16);
    }

    /// Branches, and the other instructions that compute nothing.
    pub(super) fn control_flow(&mut self) {
        let inst = self.inst;
        let is_gen7 = self.before(Generation::Gen8);
        self.forbid(
            Rule::BranchAlign1,
            inst.opcode.is_branch() && inst.control.align16 && !is_gen7,
        );
        if let Detail::Branch { jip, uip } = inst.detail {
            self.require(Rule::BranchDistance, (jip | uip) % COMPACT_BYTES as i32 == 0);
        }
        let is_unconditional = matches!(inst.opcode, Opcode::Else | Opcode::Endif | Opcode::Wait);
        self.forbid(Rule::NoPredicate, is_unconditional && inst.pred.is_some());
        match inst.opcode {
            Opcode::Illegal => self.forbid(Rule::Illegal, true),
            Opcode::Jmpi => self.require(Rule::Jump, inst.exec.size == 1 && inst.exec.no_mask),
            Opcode::Brc | Opcode::Brd => {
                self.forbid(
                    Rule::BranchSwitch,
                    is_gen7 && inst.control.thread != ThreadControl::Switch,
                );
            }
            Opcode::Call | Opcode::Calla => {
                let is_aligned = offset(&inst.dst).is_some_and(|offset| offset.is_multiple_of(8));
                self.require(Rule::Call, inst.dst.ty.is_dword() && is_aligned);
            }
            Opcode::Wait => {
                let is_notification =
                    matches!(inst.src[0].place, Place::Arf { reg: Arf::NOTIFICATION, .. });
                self.require(Rule::Wait, inst.exec.size == 1 && is_notification);
            }
            _ => {}
        }
    }
}
