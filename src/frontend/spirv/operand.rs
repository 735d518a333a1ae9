//! Constants, and the other values that instructions name.

use super::{build::mismatch, link::Linker, literal, text::Instruction};
use crate::{
    frontend::opencl::{
        module::{Operand, ParameterType, Term},
        types::{Shape, TypeId},
    },
    hardware::abi::sampler,
    support::{diagnostic::Result, limits::Limit},
};

impl<'a> Linker<'a> {
    /// Runs `work` one level deeper, since types and constants may nest without end.
    pub fn nested<T>(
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
}
