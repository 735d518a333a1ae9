//! The grammar and the type rules of instructions and constant expressions.

use super::{
    Cast, MemoryOrder, Opcode, Operand, Operation,
    Reading::{self, Real, Signed, Unsigned},
    Shape, Space, Term, Test, TypeId, Types, Update,
    lexer::Kind,
    parser::{Attributes, Parser, ensure},
    plain,
};
use crate::{
    ir::{Access, AtomicOp, Comparison, Op},
    support::{
        diagnostic::{Diagnostic, Result},
        limits::Limit,
    },
};

/// The operations that need no more than their name to be known.
fn plain_opcode(name: &str) -> Option<Opcode<'static>> {
    let arithmetic = Opcode::Arithmetic;
    let number = |from, to| Opcode::Cast(Cast::Number(from, to));
    Some(match name {
        "add" => arithmetic(Op::Add, Unsigned),
        "sub" => arithmetic(Op::Sub, Unsigned),
        "mul" => arithmetic(Op::Mul, Unsigned),
        "udiv" => arithmetic(Op::Div, Unsigned),
        "sdiv" => arithmetic(Op::Div, Signed),
        "urem" => arithmetic(Op::Rem, Unsigned),
        "srem" => arithmetic(Op::Rem, Signed),
        "and" => arithmetic(Op::And, Unsigned),
        "or" => arithmetic(Op::Or, Unsigned),
        "xor" => arithmetic(Op::Xor, Unsigned),
        "shl" => arithmetic(Op::Shl, Unsigned),
        "lshr" => arithmetic(Op::Shr, Unsigned),
        "ashr" => arithmetic(Op::Asr, Signed),
        "fneg" => arithmetic(Op::Neg, Real),
        "fadd" => arithmetic(Op::Add, Real),
        "fsub" => arithmetic(Op::Sub, Real),
        "fmul" => arithmetic(Op::Mul, Real),
        "fdiv" => arithmetic(Op::Div, Real),
        "frem" => arithmetic(Op::Rem, Real),
        "trunc" | "zext" => number(Unsigned, Unsigned),
        "sext" => number(Signed, Signed),
        "fptrunc" | "fpext" => number(Real, Real),
        "fptoui" => number(Real, Unsigned),
        "fptosi" => number(Real, Signed),
        "uitofp" => number(Unsigned, Real),
        "sitofp" => number(Signed, Real),
        "bitcast" => Opcode::Cast(Cast::Bits),
        "ptrtoint" | "ptrtoaddr" => Opcode::Cast(Cast::PointerToInteger),
        "inttoptr" => Opcode::Cast(Cast::IntegerToPointer),
        "addrspacecast" => Opcode::Cast(Cast::Space),
        "select" => Opcode::Select,
        "freeze" => Opcode::Freeze,
        "extractelement" => Opcode::ExtractElement,
        "insertelement" => Opcode::InsertElement,
        "shufflevector" => Opcode::Shuffle,
        _ => return None,
    })
}

pub fn is_constant_operation(name: &str) -> bool {
    matches!(name, "getelementptr" | "icmp" | "fcmp") || plain_opcode(name).is_some()
}

fn predicate(name: &str, is_real: bool) -> Option<Opcode<'static>> {
    let (prefix, relation) = name.split_at_checked(name.len().checked_sub(2)?)?;
    // With the comparison whose failure is the relation or a NaN.
    let (plain, opposite) = match relation {
        "eq" => (Test::Plain(Comparison::Eq), Test::Apart),
        "ne" if is_real => (Test::Apart, Test::Plain(Comparison::Eq)),
        "ne" => (Test::Plain(Comparison::Ne), Test::Never),
        "lt" => (Test::Plain(Comparison::Lt), Test::Plain(Comparison::Ge)),
        "le" => (Test::Plain(Comparison::Le), Test::Plain(Comparison::Gt)),
        "gt" => (Test::Plain(Comparison::Gt), Test::Plain(Comparison::Le)),
        "ge" => (Test::Plain(Comparison::Ge), Test::Plain(Comparison::Lt)),
        _ if is_real && matches!(name, "ord" | "uno") => (Test::Ordered, Test::Ordered),
        _ if is_real && matches!(name, "true" | "false") => {
            let negated = name == "true";
            return Some(Opcode::Compare { test: Test::Never, reading: Real, negated });
        }
        _ => return None,
    };
    let is_equality = matches!(relation, "eq" | "ne");
    let (test, reading, negated) = match (prefix, is_real) {
        ("u", true) if relation == "ne" => (Test::Plain(Comparison::Ne), Real, false),
        ("u", true) => (opposite, Real, true),
        ("o", true) => (plain, Real, false),
        ("", false) if is_equality => (plain, Unsigned, false),
        ("u", false) if !is_equality => (plain, Unsigned, false),
        ("s", false) if !is_equality => (plain, Signed, false),
        _ => return None,
    };
    Some(Opcode::Compare { test, reading, negated })
}

fn update(name: &str) -> Option<Update<'static>> {
    let native = Update::Native;
    Some(match name {
        "xchg" => native(AtomicOp::Exchange, Unsigned),
        "add" => native(AtomicOp::Add, Unsigned),
        "sub" => native(AtomicOp::Sub, Unsigned),
        "and" => native(AtomicOp::And, Unsigned),
        "or" => native(AtomicOp::Or, Unsigned),
        "xor" => native(AtomicOp::Xor, Unsigned),
        "min" => native(AtomicOp::Min, Signed),
        "max" => native(AtomicOp::Max, Signed),
        "umin" => native(AtomicOp::Min, Unsigned),
        "umax" => native(AtomicOp::Max, Unsigned),
        "nand" => Update::Computed("nand"),
        "fadd" => Update::Computed("add"),
        "fsub" => Update::Computed("sub"),
        "fmin" => Update::Computed("min"),
        "fmax" => Update::Computed("max"),
        _ => return None,
    })
}

impl<'a> Parser<'a> {
    /// A constant expression has its operands in parentheses, each with its type.
    pub fn operation(&mut self, is_constant: bool) -> Result<Operation<'a>> {
        let name = self.take(Kind::Word, "an instruction")?;
        let operation = match name.text {
            "tail" | "musttail" | "notail" => self.expect("call").and_then(|()| self.call())?,
            "call" => self.call()?,
            "alloca" => self.alloca()?,
            "load" | "store" => self.access(name.text == "load")?,
            "atomicrmw" | "cmpxchg" | "fence" => self.atomic(name.text)?,
            "extractvalue" | "insertvalue" => self.member_access(name.text == "insertvalue")?,
            text if is_constant_operation(text) => self.computation(text, is_constant)?,
            text => {
                let message = format!("`{text}` is not an instruction that a kernel can have");
                return Err(Diagnostic::error(name.span, message));
            }
        };
        let span = self.span_from(name.span);
        if !self.is_well_typed(&operation) {
            return Err(Diagnostic::error(
                span,
                format!("these types do not suit `{}`", name.text),
            ));
        }
        Limit::Scalars.check(self.types[operation.ty].leaves.into(), span)?;
        Ok(operation)
    }

    /// Passes a comma, unless what follows it belongs to the end of the instruction.
    pub fn has_more(&mut self) -> bool {
        let is_trailer = |parser: &Self| {
            let next = parser.second();
            next.kind == Kind::Metadata
                || next.kind == Kind::Word && matches!(next.text, "align" | "addrspace")
        };
        self.is(",") && !is_trailer(self) && self.eat(",")
    }

    fn operands(&mut self) -> Result<Vec<Operand<'a>>> {
        let mut operands = vec![self.typed_operand()?];
        while self.has_more() {
            self.eat("inrange");
            operands.push(self.typed_operand()?);
        }
        Ok(operands)
    }

    /// Reads the words up to one that `meaning` knows. Those before it are flags.
    fn keyword<T>(&mut self, what: &str, meaning: impl Fn(&str) -> Option<T>) -> Result<T> {
        loop {
            let is_last = self.second().kind != Kind::Word;
            match meaning(self.token.text).filter(|_| self.token.kind == Kind::Word) {
                None if is_last => return Err(self.expected(what)),
                None => self.advance(),
                Some(found) => {
                    self.advance();
                    return Ok(found);
                }
            };
        }
    }

    fn computation(&mut self, name: &str, is_constant: bool) -> Result<Operation<'a>> {
        let known = match name {
            "icmp" | "fcmp" => {
                Some(self.keyword("a predicate", |word| predicate(word, name == "fcmp"))?)
            }
            _ => plain_opcode(name),
        };
        let flags = self.attributes()?;
        if is_constant {
            self.expect("(")?;
        }
        let opcode = match known {
            Some(Opcode::Arithmetic(Op::Mul, Real)) if flags.may_fuse => {
                Opcode::Arithmetic(Op::LooseMul, Real)
            }
            Some(Opcode::Arithmetic(Op::Div, Real)) if !flags.may_approximate => {
                Opcode::StrictDivide
            }
            Some(opcode) => opcode,
            None => {
                let stepped = self.sized_type()?;
                self.expect(",")?;
                Opcode::Address(stepped)
            }
        };
        let shares_type = matches!(
            opcode,
            Opcode::Arithmetic(..) | Opcode::StrictDivide | Opcode::Compare { .. }
        );
        let operands = if shares_type && !is_constant && name != "fneg" {
            let first = self.typed_operand()?;
            self.expect(",")?;
            let second = self.operand(first.ty)?;
            vec![first, second]
        } else {
            self.operands()?
        };
        let (first, last) = (operands[0].ty, operands[operands.len() - 1].ty);
        let ty = match opcode {
            Opcode::Cast(_) => self.expect("to").and_then(|()| self.value_type())?,
            Opcode::Compare { .. } => self.with_lanes_of(first, Types::BOOL),
            Opcode::Select => last,
            Opcode::ExtractElement => self.types.lanes(first).1,
            Opcode::Shuffle => self.with_lanes_of(last, self.types.lanes(first).1),
            Opcode::Address(_) => {
                let vector = operands.iter().find(|operand| self.types.is_vector(operand.ty));
                let model = vector.map_or(first, |vector| vector.ty);
                self.with_lanes_of(model, self.types.lanes(first).1)
            }
            _ => first,
        };
        if is_constant {
            self.expect(")")?;
        }
        Ok(Operation { opcode, ty, operands })
    }

    fn with_lanes_of(&mut self, model: TypeId, lane: TypeId) -> TypeId {
        match self.types[model].shape {
            Shape::Vector(count, _) if self.types[lane].depth == 0 => {
                self.types.intern(Shape::Vector(count, lane))
            }
            _ => lane,
        }
    }

    fn member_access(&mut self, inserts: bool) -> Result<Operation<'a>> {
        let mut operands = vec![self.typed_operand()?];
        if inserts {
            self.expect(",")?;
            operands.push(self.typed_operand()?);
        }
        let (mut ty, mut leaf) = (operands[0].ty, 0);
        while self.has_more() {
            let span = self.token.span;
            let index = self.count()?;
            let member = self.types.member(ty, index);
            let member =
                member.ok_or_else(|| Diagnostic::error(span, "there is no such member"))?;
            (ty, leaf) = (member.ty, leaf + member.first_leaf);
        }
        if !inserts {
            return Ok(Operation { opcode: Opcode::ExtractValue(leaf), ty, operands });
        }
        ensure(operands[1].ty == ty, operands[1].span, "the member has another type")?;
        Ok(Operation { opcode: Opcode::InsertValue(leaf), ty: operands[0].ty, operands })
    }

    fn alloca(&mut self) -> Result<Operation<'a>> {
        self.attributes()?;
        let mut ty = self.sized_type()?;
        if self.has_more() {
            let Operand { term, span, .. } = self.typed_operand()?;
            let Term::Number(count) = term else {
                return Err(Diagnostic::error(span, "an `alloca` must have a constant size"));
            };
            ty = self.types.intern(Shape::Array(count.try_into().unwrap_or(u32::MAX), ty));
        }
        let opcode = Opcode::Alloca { ty, align: self.access_alignment(ty)? };
        let pointer = self.types.intern(Shape::Pointer(Space::Private));
        Ok(Operation { opcode, ty: pointer, operands: Vec::new() })
    }

    fn access_alignment(&mut self, ty: TypeId) -> Result<u32> {
        if !(self.is(",") && self.second().kind == Kind::Word && self.second().text == "align") {
            return Ok(self.types[ty].align);
        }
        self.advance();
        self.advance();
        self.alignment()
    }

    fn memory_order(&mut self) -> Result<MemoryOrder> {
        let mut order = MemoryOrder::default();
        while self.token.kind == Kind::Word && !self.token.starts_line {
            let word = self.advance().text;
            order.acquires |= matches!(word, "acquire" | "acq_rel" | "seq_cst");
            order.releases |= matches!(word, "release" | "acq_rel" | "seq_cst");
            if word == "syncscope" {
                self.skip_group()?;
            }
        }
        Ok(order)
    }

    fn access(&mut self, loads: bool) -> Result<Operation<'a>> {
        let Attributes { is_volatile: volatile, is_atomic, .. } = self.attributes()?;
        let mut ty = Types::VOID;
        if loads {
            ty = self.value_type()?;
            self.expect(",")?;
        }
        let mut operands = self.operands()?;
        let order = if is_atomic { Some(self.memory_order()?) } else { None };
        let align = self.access_alignment(if loads { ty } else { operands[0].ty })?;
        let access = Access { volatile, ..plain(align) };
        let opcode = match (order, loads) {
            (None, true) => Opcode::Load(access),
            (None, false) => Opcode::Store(access),
            (Some(order), true) => Opcode::AtomicLoad(order),
            (Some(order), false) => {
                ty = operands[0].ty;
                operands.reverse();
                Opcode::Atomic(Update::Native(AtomicOp::Exchange, Unsigned), order)
            }
        };
        Ok(Operation { opcode, ty, operands })
    }

    fn atomic(&mut self, name: &str) -> Result<Operation<'a>> {
        let update = match name {
            "fence" => {
                self.memory_order()?;
                return Ok(Operation { opcode: Opcode::Fence, ty: Types::VOID, operands: vec![] });
            }
            "cmpxchg" => Update::Native(AtomicOp::CompareExchange, Unsigned),
            _ => self.keyword("a supported atomic operation", update)?,
        };
        self.attributes()?;
        let operands = self.operands()?;
        let mut ty = operands[operands.len() - 1].ty;
        if name == "cmpxchg" {
            let fields = vec![ty, Types::BOOL];
            ty = self.types.intern(Shape::Structure { fields, packed: false });
        }
        Ok(Operation { opcode: Opcode::Atomic(update, self.memory_order()?), ty, operands })
    }

    fn call(&mut self) -> Result<Operation<'a>> {
        self.attributes()?;
        let ty = self.any_type()?;
        if self.token.kind != Kind::Global {
            let message = "only a function that is named can be called: calls through pointers, \
                           blocks and inline assembly are not supported";
            return Err(Diagnostic::error(self.token.span, message));
        }
        let callee = self.advance().text;
        let mut operands = Vec::new();
        let mut align = u32::MAX;
        self.expect("(")?;
        self.list(")", &mut |parser| {
            if parser.eat("metadata") {
                while !parser.is(",") && !parser.is(")") {
                    parser.skip_group()?;
                }
                return Ok(());
            }
            let ty = parser.value_type()?;
            let promised = parser.attributes()?.align;
            if parser.types.space(ty).is_some() {
                align = align.min(promised.unwrap_or(1));
            }
            parser.operand(ty).map(|operand| operands.push(operand))
        })?;
        while !self.is_at_line_end() && !self.is(",") && !self.is("}") {
            self.skip_group()?;
        }
        Ok(Operation { opcode: Opcode::Call { callee, align }, ty, operands })
    }

    fn is_well_typed(&self, Operation { opcode, ty, operands }: &Operation<'a>) -> bool {
        let (types, ty) = (&self.types, *ty);
        let given: smallvec::SmallVec<[TypeId; 4]> = operands.iter().map(|each| each.ty).collect();
        let lanes = |ty| types.lanes(ty).0;
        let reads = |ty, reading: Reading| match types.lane_shape(ty) {
            Shape::Integer(_) => reading != Real,
            Shape::Real(_) => reading == Real,
            _ => false,
        };
        let points = |ty| matches!(types.lane_shape(ty), Shape::Pointer(_));
        let is_pointer = |ty| types.space(ty).is_some();
        let is_index = |ty| matches!(types[ty].shape, Shape::Integer(_));
        let bits = |ty| lanes(ty) as u32 * types.lane_bits(ty);
        match (*opcode, &given[..]) {
            (Opcode::Arithmetic(Op::Neg, _), given) => given.len() == 1 && reads(ty, Real),
            (Opcode::Arithmetic(_, reading), &[a, b]) => a == b && reads(a, reading),
            (Opcode::StrictDivide, &[a, b]) => a == b && reads(a, Real),
            (Opcode::Compare { reading, .. }, &[a, b]) => {
                a == b && (reads(a, reading) || reading != Real && points(a))
            }
            (Opcode::Cast(Cast::Bits), &[a]) if !points(a) => bits(a) > 0 && bits(a) == bits(ty),
            (Opcode::Cast(cast), &[a]) if lanes(a) == lanes(ty) => match cast {
                Cast::Number(from, to) => reads(a, from) && reads(ty, to),
                Cast::PointerToInteger => points(a) && reads(ty, Unsigned),
                Cast::IntegerToPointer => reads(a, Unsigned) && points(ty),
                Cast::Bits | Cast::Space => points(a) && points(ty),
            },
            (Opcode::Select, &[condition, a, b]) => {
                let is_bool = types.lanes(condition).1 == Types::BOOL;
                a == b && is_bool && [1, lanes(a)].contains(&lanes(condition))
            }
            (Opcode::Address(_), [base, indices @ ..]) => {
                points(*base)
                    && indices.iter().all(|&index| reads(index, Signed))
                    && given.iter().all(|&each| [1, lanes(ty)].contains(&lanes(each)))
            }
            (Opcode::ExtractElement, &[vector, index]) => {
                types.is_vector(vector) && is_index(index)
            }
            (Opcode::InsertElement, &[vector, lane, index]) => {
                types.is_vector(vector) && types.lanes(vector).1 == lane && is_index(index)
            }
            (Opcode::Shuffle, &[a, b, mask]) => {
                a == b && types.is_vector(a) && *types.lane_shape(mask) == Shape::Integer(32)
            }
            (Opcode::Load(_) | Opcode::AtomicLoad(_), &[pointer]) => is_pointer(pointer),
            (Opcode::Store(_), &[_, pointer]) => is_pointer(pointer),
            (Opcode::Atomic(Update::Native(AtomicOp::CompareExchange, _), _), given) => {
                matches!(*given, [pointer, a, b] if is_pointer(pointer) && a == b)
            }
            (Opcode::Atomic(..), &[pointer, _]) => is_pointer(pointer),
            (Opcode::Freeze, [_]) => true,
            (Opcode::ExtractValue(_) | Opcode::InsertValue(_) | Opcode::Alloca { .. }, _) => true,
            (Opcode::Fence | Opcode::Call { .. }, _) => true,
            _ => false,
        }
    }
}
