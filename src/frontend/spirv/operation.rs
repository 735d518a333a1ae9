//! The instructions that are operations of the front end: arithmetic, aggregates, memory and calls.

use super::{build::mismatch, link::Linker, text::Instruction, types};
use crate::{
    frontend::{
        mangling,
        opencl::{
            self,
            module::{
                Accuracy, Builtin, Cast, Domain, FastMath, Opcode, Operand, ParameterType,
                Predicate, Term, aligned,
            },
            types::{Shape, TypeId, Types},
        },
    },
    ir::{Access, Comparison, Op, Type},
    support::diagnostic::Result,
};

const INTEGER: &[(&str, Op, bool)] = &[
    ("IAdd", Op::Add, false),
    ("ISub", Op::Sub, false),
    ("IMul", Op::Mul, false),
    ("UDiv", Op::Div, false),
    ("SDiv", Op::Div, true),
    ("UMod", Op::Rem, false),
    ("SRem", Op::Rem, true),
    ("BitwiseOr", Op::Or, false),
    ("BitwiseXor", Op::Xor, false),
    ("BitwiseAnd", Op::And, false),
    ("LogicalOr", Op::Or, false),
    ("LogicalAnd", Op::And, false),
    ("LogicalNotEqual", Op::Xor, false),
    ("ShiftLeftLogical", Op::Shl, false),
    ("ShiftRightLogical", Op::Shr, false),
    ("ShiftRightArithmetic", Op::Asr, true),
];
const FLOAT: &[(&str, Op)] = &[
    ("FNegate", Op::Neg),
    ("FAdd", Op::Add),
    ("FSub", Op::Sub),
    ("FMul", Op::Mul),
    ("FDiv", Op::Div),
    ("FRem", Op::Rem),
];
/// By the end of the opcode's name. Its start says how the operands are read.
const TESTS: &[(&str, Comparison)] = &[
    ("NotEqual", Comparison::Ne),
    ("LessThanEqual", Comparison::Le),
    ("GreaterThanEqual", Comparison::Ge),
    ("Equal", Comparison::Eq),
    ("LessThan", Comparison::Lt),
    ("GreaterThan", Comparison::Gt),
];
const CONVERSIONS: &[(&str, Domain, Domain)] = &[
    ("ConvertFToU", Domain::Float, Domain::Unsigned),
    ("ConvertFToS", Domain::Float, Domain::Signed),
    ("ConvertSToF", Domain::Signed, Domain::Float),
    ("ConvertUToF", Domain::Unsigned, Domain::Float),
    ("UConvert", Domain::Unsigned, Domain::Unsigned),
    ("SConvert", Domain::Signed, Domain::Signed),
    ("FConvert", Domain::Float, Domain::Float),
    ("SatConvertSToU", Domain::Signed, Domain::Unsigned),
    ("SatConvertUToS", Domain::Unsigned, Domain::Signed),
];

impl<'a> Linker<'a> {
    /// OpenCL allows a float quotient some error, and a kernel contraction, unless they are forbidden.
    pub fn fast_math(&self, it: Instruction, ty: TypeId) -> FastMath {
        let mode =
            it.annotation("FPFastMathMode").and_then(|it| it.word(2).ok()).unwrap_or_default();
        let has = |name: &str| mode.split('|').any(|it| it == name || it == "Fast");
        let accuracy = match self.types.lane_shape(ty) {
            _ if has(if it.name == "FDiv" { "AllowRecip" } else { "Fast" }) => {
                Accuracy::Approximate
            }
            Shape::Float(Type::F32) => Accuracy::OpenCl,
            _ => Accuracy::CorrectlyRounded,
        };
        let contract =
            (self.contracts || has("AllowContract")) && it.annotation("NoContraction").is_none();
        FastMath { contract, accuracy }
    }

    pub fn operation(&mut self, it: Instruction<'a>, ty: TypeId) -> Result<Operand> {
        if let Some(value) = self.pure(it, ty)? {
            return Ok(value);
        }
        let (opcode, operands) = match it.name {
            "Undef" => return Ok(Operand { ty, term: Term::Undefined, span: it.span }),
            "Load" if it.definition(0)?.annotation("BuiltIn").is_some() => {
                return self.built_in_variable(it.definition(0)?, ty).map(|value| at(value, it));
            }
            "Load" => (Opcode::Load(self.access(it, 1, ty)?), vec![self.operand(it, 0)?]),
            "Store" => {
                let value = self.operand(it, 1)?;
                (Opcode::Store(self.access(it, 2, value.ty)?), vec![value, self.operand(it, 0)?])
            }
            "CopyMemory" | "CopyMemorySized" => {
                let is_sized = it.name.ends_with("Sized");
                let held = if is_sized {
                    Types::VOID
                } else {
                    self.ty(types::pointee(it.definition(0)?)?)?
                };
                let size = if is_sized {
                    self.operand(it, 2)?
                } else {
                    self.dword(it, self.types[held].size)
                };
                let access = self.access(it, 2 + usize::from(is_sized), held)?;
                (
                    Opcode::CopyMemory { access, may_overlap: false },
                    vec![self.operand(it, 0)?, self.operand(it, 1)?, size],
                )
            }
            "FunctionCall" => (self.call(it)?, self.operands(it, 1)?),
            name if let Some(name) = name.strip_prefix("Atomic") => {
                return self.atomic(it, name, ty);
            }
            _ => return self.library(it, ty),
        };
        self.node(it, opcode, ty, operands)
    }

    fn call(&mut self, it: Instruction<'a>) -> Result<Opcode> {
        let head = it.definition(0)?;
        let symbol = head
            .annotation("LinkageAttributes")
            .and_then(|it| it.string(2).ok())
            .or(head.given_name())
            .unwrap_or_default();
        // `llvm-spirv` writes these out bit by bit, in functions that it names after them.
        let stem = symbol.strip_prefix("spirv.llvm_").and_then(|it| it.split('_').next());
        if let Some(stem @ ("bswap" | "fshl" | "fshr")) = stem {
            return Ok(Opcode::Intrinsic { name: format!("llvm.{stem}").into(), signed: false });
        }
        if let Some(function) = self.callee(head) {
            return Ok(Opcode::Call(function));
        }
        let (name, parameters) =
            mangling::demangle(&symbol).ok_or_else(|| it.error(opencl::no_body(&symbol)))?;
        Ok(Opcode::Builtin(
            Builtin { name: name.into(), parameters, accuracy: Accuracy::OpenCl }.into(),
        ))
    }

    /// From the memory operands at `from`. A copy may have them for both ends, and takes the weaker.
    fn access(&self, it: Instruction, mut from: usize, ty: TypeId) -> Result<Access> {
        let pointers = if it.name.starts_with("Copy") { 2 } else { 1 };
        let (mut align, mut volatile) = (None, (0..pointers).any(|at| is_volatile(it, at)));
        while from < it.count() {
            // An id is a hint on aliasing.
            let Some(mask) = Some(it.word(from)?).filter(|it| !it.starts_with('%')) else {
                from += 1;
                continue;
            };
            let bits = mask.strip_prefix('!').map_or(Ok(0), |_| it.number(from))?;
            let has = |name, bit: u32| bits & bit != 0 || mask.split('|').any(|it| it == name);
            let given = if has("Aligned", 2) { it.number(from + 1)? } else { self.types[ty].align };
            (align, volatile) =
                (Some(given.min(align.unwrap_or(given))), volatile || has("Volatile", 1));
            from = if bits == 0 { from + 1 + usize::from(has("Aligned", 2)) } else { it.count() };
        }
        Ok(Access { volatile, ..aligned(align.unwrap_or(self.types[ty].align)) })
    }

    /// The instructions that may also be constants. Gives nothing for any other.
    pub fn pure(&mut self, it: Instruction<'a>, ty: TypeId) -> Result<Option<Operand>> {
        let integer = |op| Opcode::Integer { op, signed: false };
        let float =
            |predicate, negated| Opcode::Compare { predicate, domain: Domain::Float, negated };
        let opcode = match it.name {
            name if let Some(&(_, op, signed)) = INTEGER.iter().find(|row| row.0 == name) => {
                // The count of a shift may have another width.
                let (first, second) = (self.operand(it, 0)?, self.operand(it, 1)?);
                let second =
                    if name.starts_with("Shift") { self.resized(it, second, ty)? } else { second };
                return self
                    .node(it, Opcode::Integer { op, signed }, ty, vec![first, second])
                    .map(Some);
            }
            name if let Some(&(_, op)) = FLOAT.iter().find(|row| row.0 == name) => {
                Opcode::Float(op, self.fast_math(it, ty))
            }
            name if let Some(&(_, from, to)) = CONVERSIONS.iter().find(|row| row.0 == name) => {
                return self.convert(it, from, to, ty).map(Some);
            }
            name if let Some((start, test)) =
                TESTS.iter().find_map(|&(end, test)| Some((name.strip_suffix(end)?, test))) =>
            {
                match start {
                    "FOrd" | "FUnord" => Opcode::float_comparison(test, start == "FOrd"),
                    "S" | "U" | "I" | "Ptr" | "Logical" => {
                        let domain = if start == "S" { Domain::Signed } else { Domain::Unsigned };
                        Opcode::Compare {
                            predicate: Predicate::Plain(test),
                            domain,
                            negated: false,
                        }
                    }
                    _ => return Ok(None),
                }
            }
            "LessOrGreater" => float(Predicate::LessOrGreater, false),
            "Ordered" | "Unordered" => float(Predicate::Ordered, it.name == "Unordered"),
            "Any" => Opcode::Reduce(Op::Or),
            "All" => Opcode::Reduce(Op::And),
            "Select" => Opcode::Select,
            "VectorExtractDynamic" => Opcode::ExtractElement,
            "VectorInsertDynamic" => Opcode::InsertElement,
            "ConvertPtrToU" => Opcode::Cast(Cast::PointerToInteger),
            "ConvertUToPtr" => Opcode::Cast(Cast::IntegerToPointer),
            "PtrCastToGeneric" | "GenericCastToPtr" => Opcode::Cast(Cast::Space),
            "Bitcast" => {
                let from = self.operand(it, 0)?.ty;
                if [from, ty].map(|ty| self.types.space(ty).is_some())
                    == [ty, from].map(|ty| self.types.is_vector(ty))
                    && self.types.is_vector(from) != self.types.is_vector(ty)
                {
                    return self.cast_through_integer(it, ty).map(Some);
                }
                Opcode::Cast(
                    match [from, ty]
                        .map(|ty| matches!(self.types.lane_shape(ty), Shape::Pointer(_)))
                    {
                        [true, false] => Cast::PointerToInteger,
                        [false, true] => Cast::IntegerToPointer,
                        _ if from == ty => return self.operand(it, 0).map(Some),
                        [true, true] => Cast::Space,
                        [false, false] => Cast::Bits,
                    },
                )
            }
            "CopyObject" | "CopyLogical" | "ExpectKHR" => return self.operand(it, 0).map(Some),
            name if name.contains("CrossWorkgroup") => return self.operand(it, 0).map(Some),
            "SNegate" | "Not" | "LogicalNot" => {
                let (op, first) = if it.name == "SNegate" { (Op::Sub, 0) } else { (Op::Xor, -1) };
                let operands = vec![self.splat(it, ty, first), self.operand(it, 0)?];
                return self.node(it, integer(op), ty, operands).map(Some);
            }
            "AccessChain" | "InBoundsAccessChain" | "PtrAccessChain" | "InBoundsPtrAccessChain" => {
                let (stepped, mut operands) =
                    (self.ty(types::pointee(it.definition(0)?)?)?, self.operands(it, 0)?);
                if !it.name.contains("Ptr") {
                    operands.insert(1, self.dword(it, 0));
                }
                return self.node(it, Opcode::Address(stepped), ty, operands).map(Some);
            }
            "CompositeConstruct" | "SampledImage" => {
                let members = self.operands(it, 0)?;
                return self.composite(it, ty, members).map(Some);
            }
            "CompositeExtract" | "CompositeInsert" => return self.member(it, ty).map(Some),
            "VectorShuffle" => {
                // Any lane will do where the mask names none.
                let lane = |at| {
                    it.number(at)
                        .map(|lane| self.dword(it, if lane == u32::MAX { 0 } else { lane }))
                };
                let lanes = (2..it.count()).map(lane).collect::<Result<_>>()?;
                let mask = self.integers(32, ty);
                let operands = vec![
                    self.operand(it, 0)?,
                    self.operand(it, 1)?,
                    self.composite(it, mask, lanes)?,
                ];
                return self.node(it, Opcode::Shuffle, ty, operands).map(Some);
            }
            "SMod" | "FMod" => return self.modulus(it, ty).map(Some),
            "VectorTimesScalar" => {
                let scalar = Some(self.operand(it, 1)?)
                    .filter(|it| it.ty == self.types.lanes(ty).1)
                    .ok_or_else(|| mismatch(it))?;
                let operands = vec![
                    self.operand(it, 0)?,
                    Operand { ty, term: Term::Splat(scalar.into()), span: it.span },
                ];
                return self
                    .node(it, Opcode::Float(Op::Mul, self.fast_math(it, ty)), ty, operands)
                    .map(Some);
            }
            "SizeOf" | "PtrDiff" => {
                let held = self.ty(types::pointee(it.definition(0)?)?)?;
                let size = Some(self.splat(it, ty, self.types[held].size.into()))
                    .filter(|_| self.types.lane_bits(ty) > 0)
                    .ok_or_else(|| mismatch(it))?;
                if it.name == "SizeOf" {
                    return Ok(Some(size));
                }
                let addresses = self
                    .operands(it, 0)?
                    .into_iter()
                    .map(|end| self.node(it, Opcode::Cast(Cast::PointerToInteger), ty, vec![end]));
                let bytes =
                    self.node(it, integer(Op::Sub), ty, addresses.collect::<Result<_>>()?)?;
                return self
                    .node(it, Opcode::Integer { op: Op::Div, signed: true }, ty, vec![bytes, size])
                    .map(Some);
            }
            _ => return Ok(None),
        };
        let operands = self.operands(it, 0)?;
        self.node(it, opcode, ty, operands).map(Some)
    }

    fn convert(
        &mut self,
        it: Instruction<'a>,
        from: Domain,
        to: Domain,
        ty: TypeId,
    ) -> Result<Operand> {
        let operands = self.operands(it, 0)?;
        let plain = self.node(it, Opcode::Cast(Cast::Number(from, to)), ty, operands.clone())?;
        let saturates =
            it.name.starts_with("Sat") || it.annotation("SaturatedConversion").is_some();
        let rounding = it.annotation("FPRoundingMode").map(|it| it.word(2)).transpose()?;
        if !saturates && rounding.is_none() {
            return Ok(plain);
        }
        // The result's own type gives the width.
        let kind = [(Domain::Signed, "int"), (Domain::Unsigned, "uint")]
            .iter()
            .find(|it| it.0 == to)
            .map_or("float", |it| it.1);
        let name = format!(
            "convert_{kind}{}{}",
            if saturates { "_sat" } else { "" },
            rounding.map_or(String::new(), |it| format!("_{it}").to_lowercase())
        );
        self.builtin(
            it,
            &name,
            ty,
            operands,
            ParameterType { is_signed: from == Domain::Signed, ..Default::default() },
        )
    }

    fn member(&mut self, it: Instruction<'a>, ty: TypeId) -> Result<Operand> {
        let last = usize::from(it.name == "CompositeInsert");
        let operands =
            (0..=last).rev().map(|at| self.operand(it, at)).collect::<Result<Vec<_>>>()?;
        let (mut inner, mut leaf) = (operands[0].ty, 0u32);
        for at in last + 1..it.count() {
            let member = self
                .types
                .member(inner, it.number(at)?)
                .ok_or_else(|| it.expected(at, "the index of a member"))?;
            (inner, leaf) = (member.ty, leaf.saturating_add(member.first_leaf));
        }
        if inner != operands.get(1).map_or(ty, |value| value.ty) {
            return Err(mismatch(it));
        }
        self.node(
            it,
            if last == 0 { Opcode::ExtractValue(leaf) } else { Opcode::InsertValue(leaf) },
            ty,
            operands,
        )
    }

    /// A remainder with the sign of the divisor.
    fn modulus(&mut self, it: Instruction<'a>, ty: TypeId) -> Result<Operand> {
        let (operands, divisor, zero) =
            (self.operands(it, 0)?, self.operand(it, 1)?, self.splat(it, ty, 0));
        let (domain, strict) =
            (if it.name == "SMod" { Domain::Signed } else { Domain::Float }, FastMath::default());
        let opcode = |op| {
            if domain == Domain::Float {
                Opcode::Float(op, strict)
            } else {
                Opcode::Integer { op, signed: true }
            }
        };
        let remainder = self.node(it, opcode(Op::Rem), ty, operands)?;
        let [is_above, is_below] = [Comparison::Gt, Comparison::Lt]
            .map(|test| self.compare(it, test, domain, vec![remainder.clone(), zero.clone()]));
        let is_negative = self.compare(it, Comparison::Lt, domain, vec![divisor.clone(), zero])?;
        let differs =
            self.node(it, Opcode::Select, is_negative.ty, vec![is_negative, is_above?, is_below?])?;
        let moved = self.node(it, opcode(Op::Add), ty, vec![remainder.clone(), divisor])?;
        self.node(it, Opcode::Select, ty, vec![differs, moved, remainder])
    }

    /// `OpBitcast` between a pointer and a vector of its size.
    fn cast_through_integer(&mut self, it: Instruction<'a>, ty: TypeId) -> Result<Operand> {
        let integer = self.types.intern(Shape::Integer(self.types.pointer_width.bits()));
        let [first, second] = if self.types.is_vector(ty) {
            [Cast::PointerToInteger, Cast::Bits]
        } else {
            [Cast::Bits, Cast::IntegerToPointer]
        };
        let operands = vec![self.operand(it, 0)?];
        let bits = self.node(it, Opcode::Cast(first), integer, operands)?;
        self.node(it, Opcode::Cast(second), ty, vec![bits])
    }
}

/// Whether a pointer is decorated so, or is made in a few steps from one that is.
fn is_volatile(user: Instruction, at: usize) -> bool {
    let base = |it: &Instruction<'_>| {
        it.name.contains("AccessChain") || it.name.contains("Cast") || it.name == "Bitcast"
    };
    std::iter::successors(user.definition(at).ok(), |it| it.definition(0).ok().filter(|_| base(it)))
        .take(8)
        .any(|it| it.annotation("Volatile").is_some())
}

/// The value as though the instruction had made it.
fn at(value: Operand, it: Instruction) -> Operand {
    Operand { span: it.span, ..value }
}
