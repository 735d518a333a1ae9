//! The instructions that compute within one item.

use super::{
    immediate,
    statement::{Statement, excerpt, type_name},
    translate::Translator,
};
use crate::{
    ir::{Comparison, Function, Input, Inst, Op, Type, Value, Values, Width},
    support::diagnostic::{Diagnostic, Result},
};

/// The number that Beignet gives the timestamp register.
const TIMESTAMP_ARF: u32 = 11;

impl Translator<'_, '_> {
    pub fn convert_half(&mut self, statement: &Statement, from: Type, to: Type) -> Result<Value> {
        for (&given, meant) in statement.types.iter().zip([to, from]) {
            // Any word may hold a half's bits.
            let fits = given == meant || (meant == Type::F16 && given.width() == Width::Word);
            self.require(statement, fits, given)?;
        }
        self.convert(statement, from, to, false)
    }

    pub fn ordered(&mut self, statement: &Statement, ty: Type) -> Result<Value> {
        self.require(statement, ty.is_float(), ty)?;
        let mut sides = self.sources(statement, ty)?;
        for side in &mut sides {
            *side = self.emit(Op::Compare(Comparison::Eq), ty, &[*side, *side]);
        }
        Ok(self.emit(Op::And, Type::Bool, &sides))
    }

    pub fn upsample(&mut self, statement: &Statement, width: Width, ty: Type) -> Result<Value> {
        self.require(statement, ty.is_integer() && ty.width() == width, ty)?;
        let mut halves = self.sources(statement, ty)?;
        for half in &mut halves {
            *half = self.resize(*half, Width::ALL[width as usize - 1]);
        }
        Ok(self.emit(Op::Concat, ty, &[halves[1], halves[0]]))
    }

    pub fn bit_scan(&mut self, statement: &Statement, forwards: bool, ty: Type) -> Result<Value> {
        self.require(statement, matches!(ty, Type::S32 | Type::U32), ty)?;
        let bits = self.read(statement.sources[0], Width::Dword)?;
        if forwards {
            return Ok(self.emit(Op::FirstBitLow, Type::U32, &[bits]));
        }
        let (top, zeros) = (self.dword(31), self.emit(Op::LeadingZeros, ty, &[bits]));
        Ok(self.emit(Op::Sub, ty, &[top, zeros]))
    }

    pub fn query(&mut self, statement: &Statement, input: Input, ty: Type) -> Result<Value> {
        self.require(statement, ty.is_integer(), ty)?;
        let value = self.function.input(input, Width::Dword);
        Ok(self.resize(value, ty.width()))
    }

    pub fn read_arf(&mut self, statement: &Statement) -> Result<Value> {
        if statement.numbers[0] != TIMESTAMP_ARF {
            return Err(statement.error("only the timestamp register, arf:11, can be read"));
        }
        Ok(self.emit(Op::Timestamp, Type::U32, &[]))
    }

    pub fn region(&mut self, statement: &Statement) -> Result<Value> {
        if statement.numbers[0] >= 8 {
            return Err(statement.error("a register has only dwords 0 to 7"));
        }
        let args =
            [self.read(statement.sources[0], Width::Dword)?, self.dword(statement.numbers[0])];
        Ok(self.emit(Op::Shuffle, Type::U32, &args))
    }

    fn sources(&mut self, statement: &Statement, ty: Type) -> Result<Values> {
        let mut values = Values::new();
        self.read_all(&statement.sources, ty.width(), &mut values)?;
        Ok(values)
    }

    pub fn plain(&mut self, statement: &Statement, op: Op, ty: Type) -> Result<Value> {
        let width = ty.width();
        let (op, ty) = match op {
            Op::Mul if ty.is_float() => (Op::LooseMul, ty),
            Op::And | Op::Or | Op::Xor if ty.is_float() => (op, width.unsigned()),
            Op::Compare(Comparison::Eq | Comparison::Ne) if ty == Type::Bool => {
                let sides = self.sources(statement, ty)?;
                let differ = self.emit(Op::Xor, ty, &sides);
                let is_equality = op == Op::Compare(Comparison::Eq);
                return Ok(if is_equality { self.emit(Op::Not, ty, &[differ]) } else { differ });
            }
            Op::CountBits if ty.is_integer() => return self.count_bits(statement, width),
            _ => (op, ty),
        };
        let is_allowed = match op {
            Op::Compare(_) => ty != Type::Bool,
            // With a signed type the hardware would look for something else.
            Op::FirstBitHigh => ty == Type::U32,
            _ => op.takes(ty),
        };
        self.require(statement, is_allowed, ty)?;
        let mut args = Values::new();
        for (index, &source) in statement.sources.iter().enumerate() {
            let width = match (op, index) {
                (Op::Select, 0) => Width::Bool,
                (Op::Shl | Op::Shr | Op::Asr, 1) => {
                    self.states[source.register].width.unwrap_or(width).max(Width::Byte)
                }
                _ => width,
            };
            args.push(self.read(source, width)?);
        }
        Ok(if op == Op::Copy { self.copy(args[0], ty) } else { self.emit(op, ty, &args) })
    }

    /// Only in a fragment is a copy worth an instruction: there every line should show.
    fn copy(&mut self, value: Value, ty: Type) -> Value {
        if self.dump.is_partial() { self.emit(Op::Copy, ty, &[value]) } else { value }
    }

    fn count_bits(&mut self, statement: &Statement, width: Width) -> Result<Value> {
        let bits = self.read(statement.sources[0], width)?;
        let low = self.resize(bits, Width::Dword);
        let count = self.emit(Op::CountBits, Type::U32, &[low]);
        if width < Width::Qword {
            return Ok(count);
        }
        let high = self.emit(Op::Extract(1), Type::U32, &[bits]);
        let more = self.emit(Op::CountBits, Type::U32, &[high]);
        Ok(self.emit(Op::Add, Type::U32, &[count, more]))
    }

    pub fn immediate(&mut self, statement: &Statement, ty: Type) -> Result<Value> {
        let bits = match immediate::half_argument(statement.word) {
            Some(bits)
                if ty == Type::F16
                    && self.is_as_in_1_0(statement.value, "a half is given as bits") =>
            {
                immediate::parse(bits, Type::U16)
            }
            _ => immediate::parse(statement.word, ty),
        };
        let Some(bits) = bits else {
            let message = format!("`{}` is no value of {}", excerpt(statement.word), type_name(ty));
            return Err(Diagnostic::error(statement.value, message));
        };
        if immediate::overflows(statement.word, ty, bits) {
            let message = format!("this is too large for {}, so it is infinite", type_name(ty));
            self.remarks.warn(statement.value, message, None);
        }
        let constant = self.function.constant(bits, ty.width());
        Ok(self.copy(constant, ty))
    }

    pub fn convert(
        &mut self,
        statement: &Statement,
        from: Type,
        to: Type,
        saturate: bool,
    ) -> Result<Value> {
        self.require(statement, from != Type::Bool && to != Type::Bool, Type::Bool)?;
        let value = self.read(statement.sources[0], from.width())?;
        let saturate = saturate && from.is_integer() && to.is_integer();
        let keeps_bits = from == to
            || (!saturate && from.width() == to.width() && from.is_integer() && to.is_integer());
        if keeps_bits {
            return Ok(self.copy(value, to));
        }
        Ok(self.emit(Op::Convert { from, saturate }, to, &[value]))
    }

    pub fn bitcast(&mut self, statement: &Statement) -> Result<()> {
        let (to, from) = (statement.types[0], statement.types[1]);
        self.require(statement, from != Type::Bool && to != Type::Bool, Type::Bool)?;
        let (to_bytes, from_bytes) = (to.width().bytes() as usize, from.width().bytes() as usize);
        let (given, taken) =
            (statement.sources.len() * from_bytes, statement.destinations.len() * to_bytes);
        if given != taken || given == 0 {
            let message = format!("the sources have {given} bytes, and the destinations {taken}");
            return Err(statement.error(message));
        }
        let sources = self.sources(statement, from)?;
        let bits = to.width().unsigned();
        let results: Values = if to_bytes > from_bytes {
            let groups = sources.chunks(to_bytes / from_bytes);
            groups.map(|parts| self.emit(Op::Concat, bits, parts)).collect()
        } else if to_bytes < from_bytes {
            let count = from_bytes / to_bytes;
            let part =
                |at| self.emit(Op::Extract((at % count) as u8), bits, &[sources[at / count]]);
            (0..statement.destinations.len()).map(part).collect()
        } else {
            sources
        };
        self.write_all(statement, &results, to)
    }
}

/// The first argument, if it is a constant or a fragment's copy of one.
pub fn first_constant(function: &Function, inst: &Inst) -> Option<u64> {
    let copy = function.producer(inst.args[0]).filter(|it| it.op == Op::Copy);
    function.as_constant(copy.unwrap_or(inst).args[0])
}

/// Beignet prints the negation of a real as a subtraction from −0, which may be loaded anywhere.
pub fn find_negations(function: &mut Function) {
    for id in function.insts.indices() {
        let inst = &function.insts[id];
        if inst.op == Op::Sub
            && inst.ty.is_float()
            && first_constant(function, inst) == Some(inst.ty.real_bits(-0.0))
        {
            function.insts[id].op = Op::Neg;
            function.insts[id].args.remove(0);
        }
    }
}
