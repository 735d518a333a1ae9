//! Logic, shifts, bit fields and byte order.

use super::{
    Selector,
    arithmetic::wrapping_type,
    operands::{Home, Reads, immediate},
    types::{dword, machine_type},
};
use crate::{
    backend::mir::{Builder, Rule, VOperand, integer_type},
    hardware::isa::{Exec, Opcode, Place, Type},
    ir::{Inst, Op, Value, Width},
};

pub fn logic_opcode(op: Op) -> Opcode {
    match op {
        Op::And => Opcode::And,
        Op::Or => Opcode::Or,
        Op::Xor => Opcode::Xor,
        _ => Opcode::Not,
    }
}

impl Selector<'_> {
    pub(super) fn logic(&mut self, inst: &Inst) {
        let ty = wrapping_type(inst.ty);
        if inst.op == Op::Not {
            let source = if ty.bytes() == 8 {
                self.plain(inst.args[0], ty)
            } else {
                self.source(inst.args[0], ty, Reads::Bits)
            };
            let source = self.in_register(source);
            self.make(inst, Rule::Direct, Opcode::Not, ty, &[source]);
            return;
        }
        let is_field =
            if inst.op == Op::And { self.extract_bits(inst) } else { self.insert_bits(inst) };
        if is_field {
            return;
        }
        let (mut sources, swapped) = self.sources(&inst.args, ty, Reads::Bits, true);
        for (index, source) in sources.iter_mut().enumerate() {
            if let Some(not) = self
                .made_by(inst.args[index ^ usize::from(swapped)], Op::Not)
                .filter(|_| self.target.inverting_logic)
            {
                *source = self.register(not.args[0], ty).negated();
            }
        }
        self.make(inst, Rule::Direct, logic_opcode(inst.op), ty, &sources);
        if let Some((whole, mask @ (0xff | 0xffff))) = self.with_constant(inst.results[0], Op::And)
        {
            self.note_field(inst.results[0], whole, 0, mask.count_ones(), false);
        }
    }

    /// The operand for a field that is a whole byte or word of a dword.
    fn field(&mut self, whole: Value, offset: u32, bits: u32, signed: bool) -> Option<VOperand> {
        let fits = self.function.width(whole) == Width::Dword
            && matches!(bits, 8 | 16)
            && offset.is_multiple_of(bits);
        let operand = self.home(whole).operand;
        (fits && operand.stride_bytes() <= 4 && !operand.is_imm())
            .then(|| operand.part(integer_type(bits as u8 / 8, signed), (offset / bits) as u8))
    }

    /// Lets users read the field in place.
    fn note_field(&mut self, value: Value, whole: Value, offset: u32, bits: u32, signed: bool) {
        let narrow = self.field(whole, offset, bits, signed);
        if let Some(home) = &mut self.homes[value] {
            home.narrow = narrow;
        }
    }

    /// `(x >> offset) & mask`, by a region or by `bfe`.
    fn extract_bits(&mut self, inst: &Inst) -> bool {
        let result = inst.results[0];
        let Some((shifted, mask)) =
            self.with_constant(result, Op::And).filter(|_| inst.ty.width() == Width::Dword)
        else {
            return false;
        };
        let Some((whole, offset)) =
            self.with_constant(shifted, Op::Shr).or(self.with_constant(shifted, Op::Asr))
        else {
            return false;
        };
        let (offset, bits) = (offset as u32 % 32, mask.trailing_ones());
        if mask >> bits != 0 || bits == 0 || bits == 32 || offset + bits > 32 {
            return false;
        }
        if let Some(field) = self.field(whole, offset, bits, false) {
            self.make(inst, Rule::Field, Opcode::Mov, Type::D, &[field]);
            self.note_field(result, whole, offset, bits, false);
            return true;
        }
        // Its two constants need registers, which only a loop repays.
        let pays = self.nesting.outside_loops().is_some()
            && self.is_used_once(shifted)
            && !self.is_uniform(result)
            && self.lanes.min(16) <= self.target.three_source_lanes;
        if pays {
            let [bits, offset] =
                [bits, offset].map(|number| self.in_register(immediate(number.into(), Type::UD)));
            let whole = self.register(whole, Type::UD);
            self.make(inst, Rule::BitField, Opcode::Bfe, Type::UD, &[bits, offset, whole]);
        }
        pays
    }

    /// `(x << n)` joined with a value below 2ⁿ, as in a rotate. `bfi2` shifts by its mask's zeros.
    pub(super) fn insert_bits(&mut self, inst: &Inst) -> bool {
        let is_wanted = inst.ty.width() == Width::Dword
            && !inst.ty.is_float()
            && !self.is_uniform(inst.results[0])
            && self.lanes.min(16) <= self.target.bit_insert_lanes;
        for (high, low) in [(0, 1), (1, 0)].map(|(high, low)| (inst.args[high], inst.args[low])) {
            let Some((inserted, count)) =
                self.with_constant(high, Op::Shl).filter(|_| is_wanted && self.is_used_once(high))
            else {
                continue;
            };
            let count = count % 32;
            let fits = self
                .with_constant(low, Op::Shr)
                .is_some_and(|(_, dropped)| dropped % 32 + count >= 32)
                || self.with_constant(low, Op::And).is_some_and(|(_, mask)| mask >> count == 0);
            let is_plain = |home: Home| home.narrow.is_none() && home.operand.stride() <= 1;
            if fits && is_plain(self.home(inserted)) {
                let mask = self.in_register(immediate(u64::MAX << count, Type::D));
                let sources = [mask, self.register(inserted, Type::D), self.register(low, Type::D)];
                self.make(inst, Rule::BitField, Opcode::Bfi2, Type::D, &sources);
                return true;
            }
        }
        false
    }

    pub(super) fn shift(&mut self, inst: &Inst) {
        let (result, value, width) = (inst.results[0], inst.args[0], inst.ty.width());
        let count = match self.home(inst.args[1]).operand {
            VOperand { place: Place::Imm(bits), .. } => dword(bits as u32 % width.bits().max(32)),
            operand if operand.ty.bytes() == 8 => operand.part(Type::D, 0),
            // No instruction has both a byte and a qword.
            _ if width == Width::Qword => self
                .extended(inst.args[1], machine_type(self.function.width(inst.args[1]).unsigned())),
            _ => self.term(
                inst.args[1],
                false,
                machine_type(self.function.width(inst.args[1]).signed()),
            ),
        };
        if let (Op::Shl, Width::Qword, Place::Imm(count @ ..31), Some(narrow)) =
            (inst.op, width, count.place, self.as_dword(value))
        {
            let product = self.widening_multiply(
                self.exec_of(result),
                narrow,
                immediate(1 << count, narrow.ty),
            );
            self.define(result, product);
            return;
        }
        let (opcode, ty) = match inst.op {
            Op::Shl => (Opcode::Shl, machine_type(width.signed())),
            Op::Shr => (Opcode::Shr, machine_type(width.unsigned())),
            _ => (Opcode::Asr, machine_type(width.signed())),
        };
        let source = match inst.op {
            Op::Shl | Op::Shr if width != Width::Qword => {
                self.source(value, ty, if inst.op == Op::Shl { Reads::Bits } else { Reads::Number })
            }
            _ => self.plain(value, ty),
        };
        // Where both sources are narrow the shift is one of words, and would lose the bits above.
        let source = if source.ty.bytes() < 4 && count.ty.bytes() < 4 && width == Width::Dword {
            self.plain(value, ty)
        } else {
            source
        };
        let sources = [
            self.in_register(source),
            if count.is_imm() && ty == Type::UD { count.retyped(ty) } else { count },
        ];
        self.make(inst, Rule::Direct, opcode, ty, &sources);
        if let (Op::Shr | Op::Asr, Place::Imm(count)) = (inst.op, count.place) {
            self.note_field(
                result,
                value,
                count as u32,
                32u32.wrapping_sub(count as u32),
                inst.op == Op::Asr,
            );
        }
    }

    pub(super) fn count_bits(&mut self, inst: &Inst) {
        let opcode = match inst.op {
            Op::LeadingZeros => Opcode::Lzd,
            Op::FirstBitHigh => Opcode::Fbh,
            Op::FirstBitLow => Opcode::Fbl,
            Op::CountBits => Opcode::Cbit,
            _ => Opcode::Bfrev,
        };
        let source = self.register(inst.args[0], Type::UD);
        self.make(inst, Rule::Direct, opcode, Type::UD, &[source]);
    }

    pub(super) fn swap_bytes(&mut self, inst: &Inst) {
        let (ty, exec) = (wrapping_type(inst.ty), self.exec_of(inst.results[0]));
        let source = self.register(inst.args[0], ty);
        let swapped = if ty.bytes() == 8 {
            let halves = [1, 0].map(|half| {
                let packed = self.compute(
                    Rule::Unpack,
                    Opcode::Mov,
                    exec,
                    Type::D,
                    &[source.part(Type::D, half)],
                );
                self.reverse_bytes(exec, packed)
            });
            self.pack(Rule::Pack, exec, &halves)
        } else {
            self.reverse_bytes(exec, source)
        };
        self.define(inst.results[0], swapped);
    }

    fn reverse_bytes(&mut self, exec: Exec, source: VOperand) -> VOperand {
        let bytes: Vec<_> =
            (0..source.ty.bytes()).rev().map(|index| source.part(Type::UB, index)).collect();
        self.pack(Rule::SwapBytes, exec, &bytes)
    }
}
