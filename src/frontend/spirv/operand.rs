//! Types, constants and the other values that instructions name.

use std::rc::Rc;

use super::{link::Linker, literal, text::Instruction};
use crate::{
    frontend::opencl::{
        module::{
            Builtin, Cast, Domain, Opcode, Operand, Operation, ParameterType, Predicate, Term,
        },
        types::{AddressSpace, Shape, TypeId, Types},
    },
    hardware::abi::sampler,
    ir::{Comparison, Type},
    support::{
        diagnostic::{Diagnostic, Result},
        limits::Limit,
    },
};

pub fn space(class: Instruction, at: usize) -> Result<AddressSpace> {
    Ok(match class.word(at)? {
        // A built-in variable is read from a private copy.
        "Function" | "Input" | "Private" => AddressSpace::Private,
        "CrossWorkgroup" => AddressSpace::Global,
        name if name.starts_with("DeviceOnly") || name.starts_with("HostOnly") => {
            AddressSpace::Global
        }
        "UniformConstant" => AddressSpace::Constant,
        "Workgroup" => AddressSpace::Local,
        "Generic" => AddressSpace::Generic,
        other => return Err(class.error(format!("the storage class {other} is not supported"))),
    })
}

/// What a value of a pointer type points to.
pub fn pointee(value: Instruction) -> Result<Instruction> {
    let ty = value.ty()?;
    if ty.name == "TypePointer" { ty.definition(1) } else { Err(value.error("this is no pointer")) }
}

impl<'a> Linker<'a> {
    /// Runs `work` one level deeper, since types and constants may nest without end.
    fn nested<T>(
        &mut self,
        it: Instruction,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.spend(it)?;
        Limit::TypeNesting.check(self.depth, it.span)?;
        self.depth += 1;
        let outcome = work(self);
        self.depth -= 1;
        outcome
    }

    pub fn ty(&mut self, it: Instruction<'a>) -> Result<TypeId> {
        if let Some(&known) = self.known_types.get(&it.index) {
            return Ok(known);
        }
        let shape = self.nested(it, |this| this.shape(it))?;
        let ty = self.types.intern(shape);
        Limit::TypeNesting.check(self.types[ty].depth.into(), it.span)?;
        self.known_types.insert(it.index, ty);
        Ok(ty)
    }

    fn shape(&mut self, it: Instruction<'a>) -> Result<Shape> {
        Ok(match it.name {
            "TypeVoid" | "TypeOpaque" => Shape::Void,
            "TypeBool" => Shape::Integer(1),
            "TypeInt" if let bits @ 1..=64 = it.number(0)? => Shape::Integer(bits),
            "TypeFloat"
                if it.count() == 1
                    && let Some(ty) = [Type::F16, Type::F32, Type::F64]
                        .into_iter()
                        .find(|ty| Ok(ty.width().bits()) == it.number(0)) =>
            {
                Shape::Float(ty)
            }
            "TypeVector"
                if let (count @ 1..=64, lane) = (it.number(1)?, self.ty(it.definition(0)?)?)
                    && self.types[lane].depth == 0
                    && lane != Types::VOID =>
            {
                Shape::Vector(count, lane)
            }
            "TypeArray" => {
                let count = self.known(it, 1).and_then(|count| count.try_into().ok());
                Shape::Array(
                    count.ok_or_else(|| it.expected(1, "a constant length"))?,
                    self.ty(it.definition(0)?)?,
                )
            }
            "TypeStruct" => {
                let fields =
                    (0..it.count()).map(|at| self.ty(it.definition(at)?)).collect::<Result<_>>()?;
                Shape::Structure { fields, packed: it.annotation("CPacked").is_some() }
            }
            "TypePointer" => Shape::Pointer(space(it, 0)?),
            "TypeImage" => Shape::Pointer(AddressSpace::Image),
            "TypeSampler" => Shape::Pointer(AddressSpace::Sampler),
            "TypeSampledImage" => {
                let fields = [AddressSpace::Image, AddressSpace::Sampler]
                    .map(|it| self.types.intern(Shape::Pointer(it)));
                Shape::Structure { fields: fields.into(), packed: false }
            }
            "TypeEvent" | "TypeDeviceEvent" | "TypeQueue" | "TypePipe" | "TypeReserveId" => {
                Shape::Pointer(AddressSpace::Handle)
            }
            _ => return Err(it.error("this is no type that a kernel can use")),
        })
    }

    /// The type of an instruction's result, which must fit in registers.
    pub fn result_type(&mut self, it: Instruction<'a>) -> Result<TypeId> {
        let ty = self.ty(it.ty()?)?;
        Limit::Scalars.check(self.types[ty].leaves.into(), it.span).map(|()| ty)
    }

    /// The value of an operand that is an integer constant.
    pub fn known(&mut self, it: Instruction<'a>, at: usize) -> Option<i128> {
        let operand = self.operand(it, at).ok()?;
        match operand.term {
            Term::Number(number) => Some(number),
            _ => super::fold::integer(&self.types, &operand, false).map(i128::from),
        }
    }

    /// Whether the first operand is the scope of a sub-group, and not that of a work-group.
    pub fn is_sub_group_scope(&mut self, it: Instruction<'a>) -> Result<bool> {
        match self.known(it, 0) {
            Some(scope @ (2 | 3)) => Ok(scope == 3),
            _ => Err(it.expected(0, "the constant scope Workgroup or Subgroup")),
        }
    }

    pub fn operand(&mut self, it: Instruction<'a>, at: usize) -> Result<Operand> {
        let definition = it.definition(at)?;
        let ty = self.ty(definition.ty().map_err(|_| it.expected(at, "a value"))?)?;
        let term = match self.locals.get(&definition.index) {
            Some(&local) => Term::Local(local),
            None => self.nested(it, |this| this.constant(definition, ty))?,
        };
        Ok(Operand { ty, term, span: it.span })
    }

    pub fn operands(&mut self, it: Instruction<'a>, from: usize) -> Result<Vec<Operand>> {
        (from..it.count()).map(|at| self.operand(it, at)).collect()
    }

    fn constant(&mut self, it: Instruction<'a>, ty: TypeId) -> Result<Term> {
        Ok(match (it.name.trim_start_matches("Spec"), &self.types[ty].shape) {
            ("Undef", _) => Term::Undefined,
            ("ConstantNull", _) | ("ConstantFalse", Shape::Integer(1)) => Term::Zero,
            ("ConstantTrue", Shape::Integer(1)) => Term::Number(1),
            ("Constant", &Shape::Integer(bits)) => {
                let number = literal::integer(it.word(0)?)
                    .filter(|it| (-(1 << (bits - 1))..1 << bits).contains(it));
                Term::Number(
                    number.ok_or_else(|| it.expected(0, &format!("an integer of {bits} bits")))?,
                )
            }
            ("Constant", &Shape::Float(float)) => Term::Number(
                literal::float(it.word(0)?, float).ok_or_else(|| it.expected(0, "a float"))?.into(),
            ),
            ("ConstantComposite", _) => {
                let members = self.operands(it, 0)?;
                self.composite(it, ty, members)?.term
            }
            ("ConstantSampler", _) => {
                let modes = [
                    ("None", 0),
                    ("ClampToEdge", sampler::EDGE),
                    ("Clamp", sampler::BORDER),
                    ("Repeat", sampler::REPEAT),
                    ("RepeatMirrored", sampler::MIRROR),
                ];
                let mode = modes
                    .iter()
                    .find(|mode| it.word(0) == Ok(mode.0))
                    .ok_or_else(|| it.expected(0, "an addressing mode"))?;
                let filter =
                    if it.word(2)? == "Linear" { sampler::LINEAR } else { sampler::NEAREST };
                let bits = self.dword(it, mode.1 | filter | u32::from(it.number(1)? != 0));
                self.builtin(it, "make_sampler", ty, vec![bits], ParameterType::default())?.term
            }
            ("ConstantOp", _) => {
                let operation = it.unwrapped()?;
                self.pure(operation, ty)?
                    .ok_or_else(|| it.expected(0, "an operation on constants"))?
                    .term
            }
            ("Variable", Shape::Pointer(_)) => self.variable(it)?,
            _ => return Err(it.error(
                "this is neither a constant of its type, nor a value of the function that uses it",
            )),
        })
    }

    /// A vector may be made of smaller vectors.
    pub fn composite(
        &mut self,
        it: Instruction,
        ty: TypeId,
        members: Vec<Operand>,
    ) -> Result<Operand> {
        let (types, count) = (&self.types, members.len() as u32);
        let fits = match types[ty].shape {
            Shape::Vector(lanes, lane) => {
                members.iter().all(|it| types.lanes(it.ty).1 == lane)
                    && members.iter().map(|it| types.lanes(it.ty).0).sum::<usize>()
                        == lanes as usize
            }
            _ => {
                types[ty].depth > 0
                    && types.member(ty, count).is_none()
                    && (0..).zip(&members).all(|(at, it)| {
                        types.member(ty, at).is_some_and(|member| member.ty == it.ty)
                    })
            }
        };
        if fits {
            Ok(Operand { ty, term: Term::Members(members.into()), span: it.span })
        } else {
            Err(mismatch(it))
        }
    }

    /// The operation as a value, which is worked out wherever it is used.
    pub fn node(
        &self,
        it: Instruction,
        opcode: Opcode,
        ty: TypeId,
        operands: Vec<Operand>,
    ) -> Result<Operand> {
        let operation = Operation { opcode, ty, operands };
        if !operation.is_well_typed(&self.types) {
            return Err(mismatch(it));
        }
        Ok(Operand { ty, term: Term::Expression(Rc::new(operation)), span: it.span })
    }

    /// A function of OpenCL C, all of whose parameters are alike.
    pub fn builtin(
        &self,
        it: Instruction,
        name: &str,
        ty: TypeId,
        operands: Vec<Operand>,
        each: ParameterType,
    ) -> Result<Operand> {
        let builtin = Builtin {
            name: name.into(),
            parameters: vec![each; operands.len()],
            accuracy: self.fast_math(it, ty).accuracy,
        };
        self.node(it, Opcode::Builtin(builtin.into()), ty, operands)
    }

    /// The same number in each lane.
    pub fn splat(&self, it: Instruction, ty: TypeId, number: i128) -> Operand {
        let lane =
            Operand { ty: self.types.lanes(ty).1, term: Term::Number(number), span: it.span };
        if self.types.is_vector(ty) {
            Operand { ty, term: Term::Splat(lane.into()), span: it.span }
        } else {
            lane
        }
    }

    /// Integers of so many bits, in as many lanes as `like` has.
    pub fn integers(&mut self, bits: u32, like: TypeId) -> TypeId {
        let (lane, (count, _)) = (self.types.intern(Shape::Integer(bits)), self.types.lanes(like));
        if self.types.is_vector(like) {
            self.types.intern(Shape::Vector(count as u32, lane))
        } else {
            lane
        }
    }

    pub fn dword(&mut self, it: Instruction, number: u32) -> Operand {
        let ty = self.integers(32, Types::BOOL);
        self.splat(it, ty, number.into())
    }

    pub fn resized(&self, it: Instruction, value: Operand, ty: TypeId) -> Result<Operand> {
        if value.ty == ty {
            Ok(value)
        } else {
            self.node(
                it,
                Opcode::Cast(Cast::Number(Domain::Unsigned, Domain::Unsigned)),
                ty,
                vec![value],
            )
        }
    }

    pub fn compare(
        &mut self,
        it: Instruction,
        test: Comparison,
        domain: Domain,
        operands: Vec<Operand>,
    ) -> Result<Operand> {
        let ty = self.integers(1, operands.first().map_or(Types::BOOL, |first| first.ty));
        self.node(
            it,
            Opcode::Compare { predicate: Predicate::Plain(test), domain, negated: false },
            ty,
            operands,
        )
    }

    pub fn is_nonzero(&mut self, it: Instruction, value: Operand) -> Result<Operand> {
        let zero = self.splat(it, value.ty, 0);
        self.compare(it, Comparison::Ne, Domain::Unsigned, vec![value, zero])
    }
}

pub fn mismatch(it: Instruction) -> Diagnostic {
    it.error(format!("Op{} cannot have these types", it.name))
}
