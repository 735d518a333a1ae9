//! The grammar of instructions and constant expressions.

use super::{
    lexer::TokenKind,
    parser::{Attributes, Parser, ensure},
};
use crate::{
    frontend::opencl::{
        module::{
            AtomicUpdate, Cast,
            Domain::{Float, Signed, Unsigned},
            FastMath, MemoryOrder, Opcode, Operand, Operation, Predicate, Term, aligned,
        },
        types::{AddressSpace, Shape, TypeId, Types},
    },
    ir::{Access, AtomicOp, Comparison, Op},
    support::{
        diagnostic::{Diagnostic, Result},
        limits::Limit,
    },
};

/// The operations that need no more than their name to be known.
fn plain_opcode(name: &str) -> Option<Opcode> {
    let [unsigned, signed] = [false, true].map(|signed| move |op| Opcode::Integer { op, signed });
    let float = |op| Opcode::Float(op, FastMath::default());
    let number = |from, to| Opcode::Cast(Cast::Number(from, to));
    Some(match name {
        "add" => unsigned(Op::Add),
        "sub" => unsigned(Op::Sub),
        "mul" => unsigned(Op::Mul),
        "udiv" => unsigned(Op::Div),
        "sdiv" => signed(Op::Div),
        "urem" => unsigned(Op::Rem),
        "srem" => signed(Op::Rem),
        "and" => unsigned(Op::And),
        "or" => unsigned(Op::Or),
        "xor" => unsigned(Op::Xor),
        "shl" => unsigned(Op::Shl),
        "lshr" => unsigned(Op::Shr),
        "ashr" => signed(Op::Asr),
        "fneg" => float(Op::Neg),
        "fadd" => float(Op::Add),
        "fsub" => float(Op::Sub),
        "fmul" => float(Op::Mul),
        "fdiv" => float(Op::Div),
        "frem" => float(Op::Rem),
        "trunc" | "zext" => number(Unsigned, Unsigned),
        "sext" => number(Signed, Signed),
        "fptrunc" | "fpext" => number(Float, Float),
        "fptoui" => number(Float, Unsigned),
        "fptosi" => number(Float, Signed),
        "uitofp" => number(Unsigned, Float),
        "sitofp" => number(Signed, Float),
        "bitcast" => Opcode::Cast(Cast::Bits),
        "ptrtoint" | "ptrtoaddr" => Opcode::Cast(Cast::PointerToInteger),
        "inttoptr" => Opcode::Cast(Cast::IntegerToPointer),
        "addrspacecast" => Opcode::Cast(Cast::Space),
        "select" => Opcode::Select,
        "freeze" => Opcode::Identity,
        "extractelement" => Opcode::ExtractElement,
        "insertelement" => Opcode::InsertElement,
        "shufflevector" => Opcode::Shuffle,
        _ => return None,
    })
}

pub fn is_constant_operation(name: &str) -> bool {
    matches!(name, "getelementptr" | "icmp" | "fcmp") || plain_opcode(name).is_some()
}

fn predicate(name: &str, is_float: bool) -> Option<Opcode> {
    let float = |predicate, negated| Some(Opcode::Compare { predicate, domain: Float, negated });
    let (prefix, relation) = name.split_at_checked(name.len().checked_sub(2)?)?;
    let test = match (relation, name) {
        (_, "ord" | "uno") if is_float => return float(Predicate::Ordered, name == "uno"),
        (_, "true" | "false") if is_float => return float(Predicate::Never, name == "true"),
        ("eq", _) => Comparison::Eq,
        ("ne", _) => Comparison::Ne,
        ("lt", _) => Comparison::Lt,
        ("le", _) => Comparison::Le,
        ("gt", _) => Comparison::Gt,
        ("ge", _) => Comparison::Ge,
        _ => return None,
    };
    let domain = match (prefix, is_float, matches!(relation, "eq" | "ne")) {
        ("o" | "u", true, _) => return Some(Opcode::float_comparison(test, prefix == "o")),
        ("", false, true) | ("u", false, false) => Unsigned,
        ("s", false, false) => Signed,
        _ => return None,
    };
    Some(Opcode::Compare { predicate: Predicate::Plain(test), domain, negated: false })
}

fn update(name: &str) -> Option<AtomicUpdate> {
    let native = AtomicUpdate::Native;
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
        "nand" => AtomicUpdate::Computed("nand"),
        "fadd" => AtomicUpdate::Computed("add"),
        "fsub" => AtomicUpdate::Computed("sub"),
        "fmin" => AtomicUpdate::Computed("min"),
        "fmax" => AtomicUpdate::Computed("max"),
        "fminimum" => AtomicUpdate::Computed("llvm.minimum"),
        "fmaximum" => AtomicUpdate::Computed("llvm.maximum"),
        "uinc_wrap" => AtomicUpdate::Computed("increment_to"),
        "udec_wrap" => AtomicUpdate::Computed("decrement_from"),
        "usub_cond" => AtomicUpdate::Computed("sub_if_room"),
        "usub_sat" => AtomicUpdate::Computed("sub_sat"),
        _ => return None,
    })
}

impl Parser<'_> {
    /// A constant expression has its operands in parentheses, each with its type.
    pub fn operation(&mut self, is_constant: bool) -> Result<Operation> {
        let name = self.take(TokenKind::Word, "an instruction")?;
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
        if !operation.is_well_typed(&self.types) {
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
            next.kind == TokenKind::Metadata
                || next.kind == TokenKind::Word && matches!(next.text, "align" | "addrspace")
        };
        self.is(",") && !is_trailer(self) && self.eat(",")
    }

    fn operands(&mut self) -> Result<Vec<Operand>> {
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
            let is_last = self.second().kind != TokenKind::Word;
            match meaning(self.token.text).filter(|_| self.token.kind == TokenKind::Word) {
                None if is_last => return Err(self.expected(what)),
                None => self.advance(),
                Some(found) => {
                    self.advance();
                    return Ok(found);
                }
            };
        }
    }

    fn computation(&mut self, name: &str, is_constant: bool) -> Result<Operation> {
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
            Some(Opcode::Float(op, _)) => Opcode::Float(op, flags.fast_math),
            Some(opcode) => opcode,
            None => {
                let stepped = self.sized_type()?;
                self.expect(",")?;
                Opcode::Address(stepped)
            }
        };
        let shares_type =
            matches!(opcode, Opcode::Integer { .. } | Opcode::Float(..) | Opcode::Compare { .. });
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

    fn member_access(&mut self, inserts: bool) -> Result<Operation> {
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

    fn alloca(&mut self) -> Result<Operation> {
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
        let pointer = self.types.intern(Shape::Pointer(AddressSpace::Private));
        Ok(Operation { opcode, ty: pointer, operands: Vec::new() })
    }

    fn access_alignment(&mut self, ty: TypeId) -> Result<u32> {
        if !(self.is(",") && self.second().kind == TokenKind::Word && self.second().text == "align")
        {
            return Ok(self.types[ty].align);
        }
        self.advance();
        self.advance();
        self.alignment()
    }

    fn memory_order(&mut self) -> Result<MemoryOrder> {
        let mut order = MemoryOrder::default();
        while self.token.kind == TokenKind::Word && !self.token.starts_line {
            let word = self.advance().text;
            order.acquires |= matches!(word, "acquire" | "acq_rel" | "seq_cst");
            order.releases |= matches!(word, "release" | "acq_rel" | "seq_cst");
            if word == "syncscope" {
                self.skip_group()?;
            }
        }
        Ok(order)
    }

    fn access(&mut self, loads: bool) -> Result<Operation> {
        let Attributes { is_volatile: volatile, is_atomic, .. } = self.attributes()?;
        let mut ty = Types::VOID;
        if loads {
            ty = self.value_type()?;
            self.expect(",")?;
        }
        let mut operands = self.operands()?;
        let order = if is_atomic { Some(self.memory_order()?) } else { None };
        let align = self.access_alignment(if loads { ty } else { operands[0].ty })?;
        let access = Access { volatile, ..aligned(align) };
        let opcode = match (order, loads) {
            (None, true) => Opcode::Load(access),
            (None, false) => Opcode::Store(access),
            (Some(order), true) => Opcode::AtomicLoad(order),
            (Some(order), false) => {
                ty = operands[0].ty;
                operands.reverse();
                Opcode::Atomic(AtomicUpdate::Native(AtomicOp::Exchange, Unsigned), order)
            }
        };
        Ok(Operation { opcode, ty, operands })
    }

    fn atomic(&mut self, name: &str) -> Result<Operation> {
        let update = match name {
            "fence" => {
                self.memory_order()?;
                return Ok(Operation { opcode: Opcode::Fence, ty: Types::VOID, operands: vec![] });
            }
            "cmpxchg" => AtomicUpdate::Native(AtomicOp::CompareExchange, Unsigned),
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
}
