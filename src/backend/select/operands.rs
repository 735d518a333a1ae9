//! Where each value lives, and the cheapest operand that reads it.

use super::{
    Selector,
    types::{machine_type, result_type},
};
use crate::{
    backend::mir::{BlockId, Builder, Role, Rule, VInstr, VOperand, integer_type},
    hardware::isa::{Exec, OWORD, Opcode, Place, Type},
    ir::{Def, Inst, Op, Value, Width, analysis::known_bits::KnownBits},
};

#[derive(Clone, Copy)]
pub struct Home {
    pub operand: VOperand,
    /// For a value below a dword: the rest of its dword is defined, so it may be read as one.
    pub padded: bool,
    /// A narrower operand that extends to the value, by its own sign.
    pub narrow: Option<VOperand>,
    /// The one instruction that makes it.
    pub maker: Option<(BlockId, u32)>,
}

impl Home {
    pub fn at(operand: VOperand) -> Self {
        Self { operand, padded: false, narrow: None, maker: None }
    }
}

/// Something that is the same all through a thread.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Invariant {
    /// By its bits and its size.
    Constant(u64, u8),
    BarrierPayload,
    /// A piece of constant data, by its index.
    Table(u16),
    /// Each lane's number times four, as words.
    LaneOffsets,
    LaneNumbers,
    ThreadIndex,
    ThreadCount,
}

/// What an instruction's result depends on, of a source.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reads {
    /// The number that the type gives it.
    Number,
    /// Only its bits: the low bits of the result depend on none above them.
    Bits,
}

/// A constant in the type that it is read as. No immediate is a byte.
pub fn immediate(bits: u64, ty: Type) -> VOperand {
    match ty {
        Type::UB => VOperand::imm(bits & 0xff, Type::UW),
        Type::B => VOperand::imm(bits as i8 as u16 as u64, Type::W),
        _ => VOperand::imm(bits, Type::UQ).retyped(ty),
    }
}

/// A qword constant as a dword that extends to it.
pub fn dword_immediate(bits: u64) -> Option<VOperand> {
    let signed = i32::try_from(bits as i64).map(|_| Type::D);
    signed.or(u32::try_from(bits).map(|_| Type::UD)).ok().map(|ty| immediate(bits, ty))
}

impl<'a> Selector<'a> {
    /// Whether an unsigned dword is known to be less than `bound`.
    pub(super) fn is_below(&self, value: Value, bound: u32) -> bool {
        let known = KnownBits::of_value(self.function, value, self.lanes);
        known.bounds(crate::ir::Type::U32).1 < bound.into()
    }

    pub(super) fn home(&mut self, value: Value) -> Home {
        if let Some(home) = self.homes[value] {
            return home;
        }
        let width = self.function.width(value);
        let ty = machine_type(width.signed());
        match self.function.values[value].def {
            Def::Const(bits) => {
                Home::at(VOperand::imm(width.sign_extend(bits) as u64, Type::Q).retyped(ty))
            }
            Def::Undefined => Home::at(VOperand::imm(0, ty)),
            Def::Input(input) => {
                let home = self.input(input, ty);
                *self.homes[value].insert(home)
            }
            Def::Param(_) => {
                let stored = if self.is_packed_half(value) { ty } else { result_type(ty) };
                let home = self.temporary(self.exec_of(value), stored);
                let home = Home::at(self.joined(home).retyped(ty));
                *self.homes[value].insert(home)
            }
            Def::Result(_) => Home::at(self.boolean_home(value)),
        }
    }

    /// The value as `ty`, with no modifier. A constant is an immediate, of any size.
    pub(super) fn plain(&mut self, value: Value, ty: Type) -> VOperand {
        let operand = self.home(value).operand;
        match operand.place {
            Place::Imm(bits) => immediate(bits, ty),
            _ if self.function.width(value) == Width::Bool => operand,
            _ => operand.retyped(ty),
        }
    }

    pub(super) fn register(&mut self, value: Value, ty: Type) -> VOperand {
        let operand = self.plain(value, ty);
        self.in_register(operand)
    }

    /// An integer as a dword register, extended by the sign of `ty`.
    pub(super) fn extended(&mut self, value: Value, ty: Type) -> VOperand {
        let wide = integer_type(4, ty.is_signed_integer());
        match self.plain(value, ty) {
            VOperand { place: Place::Imm(bits), ty, .. } => {
                let number = if ty == Type::W { bits as i16 as u64 } else { bits };
                self.in_register(immediate(number, wide))
            }
            operand if operand.ty.bytes() == 4 => operand,
            operand => {
                self.compute(Rule::PlainOperand, Opcode::Mov, self.exec_of(value), wide, &[operand])
            }
        }
    }

    /// The value for an ALU instruction, read through its extension or its sign where that is free.
    pub(super) fn source(&mut self, value: Value, ty: Type, reads: Reads) -> VOperand {
        if ty.is_float() {
            return self.real_source(value, ty);
        }
        let home = self.home(value);
        let narrow = home.narrow.filter(|narrow| {
            reads == Reads::Bits || ty.is_signed_integer() || !narrow.ty.is_signed_integer()
        });
        match (home.operand.place, narrow) {
            (Place::Imm(bits), _) if ty.bytes() == 8 => dword_immediate(bits)
                .filter(|_| reads == Reads::Bits || ty == Type::Q || bits as i64 >= 0)
                .unwrap_or(immediate(bits, ty)),
            (Place::Imm(bits), _) if reads == Reads::Bits => {
                immediate(self.function.width(value).sign_extend(bits) as u64, Type::D)
            }
            (_, Some(narrow)) if ty.bytes() < 8 => narrow,
            // There a dword would first have to be spread out to qwords, which is the extension.
            (_, Some(narrow))
                if narrow.ty.bytes() == 4
                    && (!self.target.restricted_regions || narrow.stride() == 0) =>
            {
                narrow
            }
            _ if home.padded && reads == Reads::Bits => home.operand.retyped(Type::D),
            _ => self.plain(value, ty),
        }
    }

    fn real_source(&mut self, mut value: Value, ty: Type) -> VOperand {
        let (mut negate, mut abs) = (false, false);
        // Two steps reach −|x|.
        for _ in 0..2 {
            let Some(inst) = self.function.producer(value).filter(|inst| inst.ty.is_float()) else {
                break;
            };
            match inst.op {
                Op::Neg if self.function.as_constant(inst.args[0]).is_none() => negate ^= !abs,
                Op::Abs if self.function.as_constant(inst.args[0]).is_none() => abs = true,
                _ => break,
            }
            value = inst.args[0];
        }
        let operand = self.plain(value, ty);
        if operand.is_imm() { operand } else { VOperand { negate, abs, ..operand } }
    }

    /// Both sources of a binary instruction. Only the second may be an immediate, of at most 32
    /// bits, and a 64-bit operation needs one source of that width. The flag says that they swapped.
    pub(super) fn sources(
        &mut self,
        args: &[Value],
        ty: Type,
        reads: Reads,
        commutes: bool,
    ) -> ([VOperand; 2], bool) {
        let mut operands = [self.source(args[0], ty, reads), self.source(args[1], ty, reads)];
        let is_misplaced = self.target.bytes_in_src0_only
            && operands[1].ty.bytes() == 1
            && operands[0].ty.bytes() > 1;
        let swapped = commutes && (operands[0].is_imm() || is_misplaced);
        if swapped {
            operands.swap(0, 1);
        }
        if ty.bytes() == 8 && operands.iter().all(|operand| operand.ty.bytes() < 8) {
            operands[0] = self.plain(args[usize::from(swapped)], ty);
        }
        ([self.in_register(operands[0]), self.as_second(operands[1])], swapped)
    }

    pub(super) fn as_second(&mut self, operand: VOperand) -> VOperand {
        if operand.ty.bytes() == 8 { self.in_register(operand) } else { operand }
    }

    /// Puts an immediate in a scalar register.
    pub(super) fn in_register(&mut self, operand: VOperand) -> VOperand {
        let Place::Imm(bits) = operand.place else { return operand };
        let raw = integer_type(operand.ty.bytes(), true);
        let register = self.invariant(Invariant::Constant(bits, raw.bytes()), |selector| {
            let dst = selector.strided_temporary(Exec::SCALAR, raw, raw.bytes().max(4));
            let short = if raw == Type::Q { dword_immediate(bits) } else { None };
            selector.emit(
                Rule::Constant,
                Opcode::Mov,
                Exec::SCALAR,
                dst,
                &[short.unwrap_or(operand.retyped(raw))],
            );
            dst
        });
        register.retyped(operand.ty)
    }

    /// Runs `make`, whose instructions ignore the mask, unless its result is at hand. They go
    /// before all open loops.
    pub(super) fn invariant(
        &mut self,
        what: Invariant,
        make: impl FnOnce(&mut Self) -> VOperand,
    ) -> VOperand {
        if let Some(&(known, _)) =
            self.invariants.get(&what).filter(|entry| self.nesting.is_open(entry.1))
        {
            return known;
        }
        let start = self.block().instrs.len();
        let operand = make(self);
        let (block, scope) =
            self.nesting.outside_loops().unwrap_or((self.block_id(), self.nesting.scope()));
        if block != self.block_id() {
            let made = self.block().instrs.split_off(start);
            self.code.program.blocks[block].instrs.extend(made);
        }
        self.invariants.insert(what, (operand, scope));
        operand
    }

    /// The producer of `value`, if it is `op`.
    pub(super) fn made_by(&self, value: Value, op: Op) -> Option<&'a Inst> {
        self.function.producer(value).filter(|inst| inst.op == op)
    }

    /// The other argument and the constant, if `value` is `op` with a constant second argument.
    pub(super) fn with_constant(&self, value: Value, op: Op) -> Option<(Value, u64)> {
        let inst = self.made_by(value, op)?;
        Some((inst.args[0], self.function.as_constant(inst.args[1])?))
    }

    pub(super) fn is_used_once(&self, value: Value) -> bool {
        self.kernel.uses[value] == 1
    }

    pub(super) fn define(&mut self, value: Value, operand: VOperand) -> &mut Home {
        let padded = u32::from(operand.ty.bytes()) > self.function.width(value).bytes()
            && operand.ty.bytes() == 4
            && !operand.is_imm();
        self.homes[value].insert(Home { padded, ..Home::at(operand) })
    }

    /// Emits the one instruction that makes the result of `inst`, in a new register of type `ty`.
    pub(super) fn make(
        &mut self,
        inst: &Inst,
        rule: Rule,
        opcode: Opcode,
        ty: Type,
        sources: &[VOperand],
    ) -> &mut VInstr {
        let (result, exec) = (inst.results[0], self.exec_of(inst.results[0]));
        // A three-source instruction can write a lone half only near the start of an oword.
        let is_lone_half = exec.size == 1 && ty == Type::HF && opcode.sources() == 3;
        let stride = if is_lone_half {
            OWORD as u8
        } else if exec.size == 1 && opcode.sources() == 3 {
            result_type(ty).bytes().max(self.target.ternary_alignment)
        } else {
            result_type(ty).bytes()
        };
        let dst = self.strided_temporary(exec, result_type(ty), stride);
        let maker = (self.block_id(), self.block().instrs.len() as u32);
        self.define(result, dst).maker = Some(maker);
        self.emit(rule, opcode, exec, dst, sources)
    }

    /// The index of the instruction that makes `value`, if it is in this block and can still change.
    pub(super) fn maker(&self, value: Value) -> Option<usize> {
        let (block, index) = self.homes[value]?.maker?;
        let inst = &self.code.program.blocks[block].instrs[index as usize].inst;
        (block == self.block_id() && inst.pred.is_none() && inst.cond.is_none())
            .then_some(index as usize)
    }

    pub(super) fn copy_value(&mut self, inst: &Inst) {
        let ty = machine_type(inst.ty.width().signed());
        let source = self.plain(inst.args[0], ty);
        self.make(inst, Rule::Direct, Opcode::Mov, ty, &[source]);
    }

    pub(super) fn keep(&mut self, inst: &Inst) {
        let value = inst.args[0];
        let kept = self.home(value).operand;
        if kept.reg().is_some() {
            self.emit(
                Rule::Keep,
                Opcode::Mov,
                self.exec_of(value),
                VOperand::null(kept.ty),
                &[kept],
            )
            .role = Role::Keep;
        }
    }
}
