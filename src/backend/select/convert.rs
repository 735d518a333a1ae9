//! Conversions, and taking values apart and together.

use smallvec::SmallVec;

use super::{
    Selector,
    operands::{Home, Reads, immediate},
    types::machine_type,
};
use crate::{
    backend::mir::{Builder, Rule, VOperand, integer_type},
    hardware::isa::{Exec, Opcode, Place, Type},
    ir::{self, Inst, Value, Width},
};

impl Selector<'_> {
    pub(super) fn convert(&mut self, inst: &Inst, from: ir::Type, saturate: bool) {
        let (result, arg) = (inst.results[0], inst.args[0]);
        let (from, to, exec) = (machine_type(from), machine_type(inst.ty), self.exec_of(result));
        let integers = !from.is_float() && !to.is_float();
        if from == to || (integers && !saturate && to.bytes() <= from.bytes()) {
            return self.extract(inst, 0);
        }
        if !self.target.halves && (from == Type::HF || to == Type::HF) {
            return self.convert_half_bits(inst, from);
        }
        let source = if from.bytes() == 8 && !from.is_float() {
            self.plain(arg, from)
        } else {
            self.source(arg, from, Reads::Number)
        };
        let mut source = self.in_register(source);
        let sizes = [source.ty.bytes(), to.bytes()];
        if sizes.contains(&1) && (sizes.contains(&8) || from == Type::HF || to == Type::HF) {
            let between =
                integer_type(4, if to.bytes() == 1 { to } else { source.ty }.is_signed_integer());
            source = self.converted(Rule::ConversionStep, exec, between, source, true);
        }
        if integers && !saturate {
            self.define_extension(inst, source);
        } else {
            let converted = self.converted(Rule::Conversion, exec, to, source, !to.is_float());
            self.define_part(result, converted);
        }
    }

    /// Defines the result as an extension that its users may do themselves.
    pub(super) fn define_extension(&mut self, inst: &Inst, narrow: VOperand) {
        self.make(
            inst,
            Rule::Conversion,
            Opcode::Mov,
            machine_type(inst.ty.width().signed()),
            &[narrow],
        );
        if let Some(home) = &mut self.homes[inst.results[0]] {
            home.narrow =
                Some(narrow).filter(|_| u32::from(narrow.ty.bytes()) < inst.ty.width().bytes());
        }
    }

    fn converted(
        &mut self,
        rule: Rule,
        exec: Exec,
        to: Type,
        source: VOperand,
        clamps: bool,
    ) -> VOperand {
        let dst = self.narrowing_temporary(exec, to, &[source]);
        // A real clamps by itself, though only to a dword's range or wider.
        let saturate = clamps && (!source.ty.is_float() || to.bytes() < 4);
        let rule = if saturate { Rule::Saturate } else { rule };
        self.emit(rule, Opcode::Mov, exec, dst, &[source]).inst.saturate = saturate;
        dst
    }

    fn convert_half_bits(&mut self, inst: &Inst, from: Type) {
        if from == Type::HF {
            let source = self.register(inst.args[0], Type::W);
            self.make(inst, Rule::HalfStorage, Opcode::F16to32, Type::F, &[source]);
        } else {
            let (source, exec) =
                (self.register(inst.args[0], Type::F), self.exec_of(inst.results[0]));
            let dst = self.strided_temporary(exec, Type::W, 4);
            self.emit(Rule::HalfStorage, Opcode::F32to16, exec, dst, &[source]);
            self.define(inst.results[0], dst);
        }
    }

    /// A part needs no instruction: a region reads it.
    pub(super) fn extract(&mut self, inst: &Inst, mut index: u8) {
        let (result, ty) = (inst.results[0], machine_type(inst.ty.width().signed()));
        let mut home = match self.pairs.get(&inst.args[0]) {
            Some(pair) => Home::at(pair[usize::from(index * ty.bytes() / 4)]),
            None => self.home(inst.args[0]),
        };
        if home.operand.ty.bytes() == 4 {
            index %= 4 / ty.bytes();
        }
        let narrow = home.narrow.filter(|_| index == 0);
        if let Some(narrow) = narrow.filter(|narrow| narrow.ty.bytes() >= ty.bytes()) {
            home = Home::at(narrow);
        }
        let is_dword = home.padded
            || (self.function.width(inst.args[0]) == Width::Dword && home.operand.ty.bytes() == 4);
        self.define_part(result, home.operand.part(ty, index));
        if let Some(part) = &mut self.homes[result] {
            part.padded = is_dword
                && index == 0
                && ty.bytes() < 4
                && part.operand.place == home.operand.place
                && !part.operand.is_imm();
            part.narrow = narrow.filter(|narrow| narrow.ty.bytes() < ty.bytes());
        }
    }

    /// Defines a value that may lie at a qword's stride, where each of its readers must split.
    pub(super) fn define_part(&mut self, value: Value, part: VOperand) {
        let splits =
            part.ty.bytes() < 8 && part.stride_bytes() * u32::from(self.lanes.min(16)) > 64;
        let operand = if splits && self.kernel.uses[value] > 2 {
            let (raw, exec) = (integer_type(part.ty.bytes(), true), self.varying());
            self.compute(Rule::Unpack, Opcode::Mov, exec, Type::D, &[part.retyped(raw)])
                .retyped(raw)
        } else {
            part
        };
        self.define(value, operand);
    }

    pub(super) fn concat(&mut self, inst: &Inst) {
        let (result, exec) = (inst.results[0], self.exec_of(inst.results[0]));
        let ty = machine_type(self.function.width(inst.args[0]).unsigned());
        let mut parts: SmallVec<[VOperand; 8]> =
            inst.args.iter().map(|&arg| self.home(arg).operand.retyped(ty)).collect();
        // No destination has a stride of eight.
        if parts.len() == 8
            || (!self.target.qwords && inst.ty.width() == Width::Qword && parts.len() > 2)
        {
            parts = parts
                .chunks(parts.len() / 2)
                .map(|half| self.pack(Rule::Pack, exec, half))
                .collect();
        }
        if !self.target.qwords && inst.ty.width() == Width::Qword {
            self.pairs.insert(result, [parts[0], parts[1]]);
        } else {
            let packed = self.pack(Rule::Pack, exec, &parts);
            self.define(result, packed);
        }
    }

    /// Joins parts of one type, lowest first.
    pub(super) fn pack(&mut self, rule: Rule, exec: Exec, parts: &[VOperand]) -> VOperand {
        let ty = parts[0].ty;
        let whole = integer_type(ty.bytes() * parts.len() as u8, false);
        let packed = self.strided_temporary(exec, whole, whole.bytes().max(4));
        for (index, &part) in (0..).zip(parts) {
            // A byte destination with a stride of four takes a byte or a dword, and no word.
            let source = match part.place {
                Place::Imm(bits) if ty.bytes() == 1 => {
                    let register = self.in_register(immediate(bits, Type::UD));
                    register.retyped(ty)
                }
                _ => part,
            };
            self.emit(rule, Opcode::Mov, exec, packed.part(ty, index), &[source])
                .merging(index > 0);
        }
        packed
    }
}
