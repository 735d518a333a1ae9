//! Builds the expressions that instructions are translated to.

use std::rc::Rc;

use super::{link::Linker, text::Instruction};
use crate::{
    frontend::opencl::{
        module::{
            Builtin, Cast, Domain, Opcode, Operand, Operation, ParameterType, Predicate, Term,
        },
        types::{Shape, TypeId, Types},
    },
    ir::Comparison,
    support::diagnostic::{Diagnostic, Result},
};

impl Linker<'_> {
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
