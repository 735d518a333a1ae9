//! Scalarisation: the operations that treat each lane of a vector alike, or that move lanes.

use super::{Translator, operation::Operands};
use crate::{
    frontend::opencl::{
        float,
        integer::{self, Piece},
        memory::Pointer,
        module::{Cast, Domain, Opcode, Operand, Operation, Predicate},
        types::{Shape, TypeId, container},
    },
    ir::{Op, Type, Value, Values, Width},
    support::diagnostic::Result,
};

impl Translator<'_> {
    pub(super) fn shuffle(&mut self, ty: TypeId, values: &Operands) -> Result<Values> {
        let size = self.b.types[self.b.types.lanes(ty).1].leaves as usize;
        let (both, mut leaves) = ([&values[0][..], &values[1]].concat(), Values::new());
        for &index in &values[2] {
            let lane = self.b.known(index).and_then(|index| both.chunks(size).nth(index as usize));
            leaves.extend_from_slice(lane.ok_or_else(|| {
                self.b.error("a shuffle's mask must be constant, and name only its lanes")
            })?);
        }
        Ok(leaves)
    }

    /// Reads or replaces one lane, whose index need not be constant.
    pub(super) fn element(&mut self, operation: &Operation, mut values: Operands) -> Values {
        let (operands, types) = (&operation.operands, self.b.types);
        let (lane, last) = (types.lanes(operands[0].ty).1, operands.len() - 1);
        let size = types[lane].leaves as usize;
        let index = self.b.resize(values[last][0], Width::Dword);
        let mut vector = std::mem::take(&mut values[0]);
        let inserts = matches!(operation.opcode, Opcode::InsertElement);
        let mut other = Values::from_slice(if inserts { &values[1] } else { &vector[..size] });
        for (position, own) in (0..).zip(vector.chunks_mut(size)) {
            let is_chosen = self.b.equals(index, position);
            if inserts {
                let chosen = self.choose(is_chosen, lane, &other, own);
                own.copy_from_slice(&chosen);
            } else {
                other = self.choose(is_chosen, lane, own, &other);
            }
        }
        if inserts { vector } else { other }
    }

    pub(super) fn choose(
        &mut self,
        condition: Value,
        ty: TypeId,
        x: &[Value],
        y: &[Value],
    ) -> Values {
        let (b, types) = (&mut self.b, &self.module.types);
        if let Some(known) = b.known(condition) {
            return Values::from_slice(if known == 1 { x } else { y });
        }
        let mut leaves = Values::new();
        for (_, scalar) in types.scalars(ty) {
            let (x, y) = (&x[leaves.len()..], &y[leaves.len()..]);
            match types[scalar].shape {
                Shape::Pointer(_) => {
                    let pointers = [x, y].map(Pointer::generic);
                    leaves.extend(self.memory.provenance.select(b, condition, pointers).leaves());
                }
                Shape::Float(float @ (Type::F32 | Type::F64)) => {
                    leaves.push(b.op(Op::Select, float, &[condition, x[0], y[0]]));
                }
                _ => {
                    let limbs = x.iter().zip(y).take(types[scalar].leaves as usize);
                    leaves.extend(limbs.map(|(&x, &y)| b.select(condition, x, y)));
                }
            }
        }
        leaves
    }

    /// An operand that is no vector serves every lane.
    pub(super) fn each_lane(&mut self, operation: &Operation, values: &Operands) -> Result<Values> {
        let (types, mut leaves) = (self.b.types, Values::new());
        for index in 0..types.lanes(operation.ty).0 {
            let lane = |(operand, leaves): (&Operand, &Values)| -> Values {
                let (count, _) = types.lanes(operand.ty);
                let size = leaves.len() / count;
                Values::from_slice(&leaves[index % count * size..][..size])
            };
            let lanes: Operands = operation.operands.iter().zip(values).map(lane).collect();
            leaves.extend(self.lane(operation, &lanes)?);
            self.b.spend(lanes.len())?;
        }
        Ok(leaves)
    }

    fn lane(&mut self, operation: &Operation, args: &[Values]) -> Result<Values> {
        let (b, types) = (&mut self.b, &self.module.types);
        let [to, from] = [operation.ty, operation.operands[0].ty].map(|ty| types.lanes(ty).1);
        let (x, y) = (&args[0][..], &args[args.len() - 1][..]);
        let value = match (&operation.opcode, &types[from].shape) {
            (Opcode::Select, _) => return Ok(self.choose(x[0], to, &args[1], y)),
            (&Opcode::Address(stepped), _) => {
                return Ok(self.address(stepped, &operation.operands, args)?.leaves());
            }
            (&Opcode::Cast(cast), _) => return self.cast(cast, x, from, to),
            (&Opcode::Integer { op, signed }, _) => {
                return integer::binary(b, op, signed, from, [x, y]);
            }
            (&Opcode::Float(op, flags), &Shape::Float(ty)) => {
                self.contraction.arithmetic(b, (op, flags), ty, [x[0], y[0]])?
            }
            (Opcode::ArithmeticFence, &Shape::Float(ty)) => b.op(Op::Copy, ty, x),
            (&Opcode::Compare { predicate, domain, negated }, shape) => {
                let signed = domain == Domain::Signed;
                let holds = match (predicate, shape) {
                    (_, &Shape::Float(ty)) => float::compare(b, predicate, ty, [x[0], y[0]]),
                    (Predicate::Plain(test), Shape::Pointer(_)) => {
                        let pointers = [x, y].map(Pointer::generic);
                        self.memory.provenance.compare(b, (test, signed), pointers)
                    }
                    (Predicate::Plain(test), _) => integer::compare(b, test, signed, from, [x, y]),
                    _ => unreachable!("only floats have the other predicates"),
                };
                if negated { b.not(holds) } else { holds }
            }
            _ => unreachable!("the operation is well typed, and goes lane by lane"),
        };
        Ok(Values::from_slice(&[value]))
    }

    /// One lane of `getelementptr`.
    fn address(
        &mut self,
        mut ty: TypeId,
        operands: &[Operand],
        args: &[Values],
    ) -> Result<Pointer> {
        let (b, types, mut pointer) = (&mut self.b, &self.module.types, Pointer::generic(&args[0]));
        for (position, (operand, limbs)) in operands.iter().zip(args).enumerate().skip(1) {
            let index = integer::index(b, limbs, operand.ty, true, pointer.index_width(b));
            (pointer, ty) = match types[ty].shape {
                _ if position == 1 => (pointer.advance(b, index, types[ty].size), ty),
                Shape::Array(_, element) | Shape::Vector(_, element) => {
                    (pointer.advance(b, index, types[element].size), element)
                }
                _ => {
                    let field = b.known(index).and_then(|at| types.member(ty, at as u32));
                    let field = field.ok_or_else(|| b.error("an index names no member"))?;
                    (pointer.displace(b, field.offset), field.ty)
                }
            };
        }
        Ok(pointer)
    }

    fn cast(&mut self, cast: Cast, leaves: &[Value], from: TypeId, to: TypeId) -> Result<Values> {
        let (b, types) = (&mut self.b, &self.module.types);
        let (from_bits, to_bits) = (types.lane_bits(from), types.lane_bits(to));
        let value = match (cast, &types[from].shape, &types[to].shape) {
            (Cast::PointerToInteger, ..) => {
                let value = self.memory.provenance.address(b, Pointer::generic(leaves));
                let whole = Piece { value, bits: types.pointer_width.bits() };
                return Ok(integer::repack(b, &[whole], 0, &types.leaf_bits(to)));
            }
            (Cast::IntegerToPointer, ..) => return Ok(Pointer::from_address(b, leaves[0]).leaves()),
            (_, &Shape::Pointer(from), &Shape::Pointer(to)) => {
                return Ok(self.memory.cast(b, Pointer::of(from, leaves), to).leaves());
            }
            (_, &Shape::Float(from), &Shape::Float(to)) => b.convert(leaves[0], from, to),
            (Cast::Number(_, domain), &Shape::Float(from), _) if to_bits <= 64 => {
                let ty = container(to_bits.max(8)).integer(domain == Domain::Signed);
                let whole = b.convert(leaves[0], from, ty);
                integer::narrow(b, whole, to_bits)
            }
            (Cast::Number(Domain::Unsigned, _), _, &Shape::Float(to)) if from_bits == 1 => {
                b.convert(leaves[0], Type::Bool, to)
            }
            (Cast::Number(domain, _), _, &Shape::Float(to)) if from_bits <= 64 => {
                let (whole, ty) = integer::widen(b, leaves[0], from_bits, domain == Domain::Signed);
                b.convert(whole, ty, to)
            }
            (Cast::Number(domain, _), Shape::Integer(_), Shape::Integer(_)) => {
                return Ok(integer::resize(b, leaves, from, to, domain == Domain::Signed));
            }
            _ => return Err(b.error("only integers of up to 64 bits convert to and from floats")),
        };
        Ok(Values::from_slice(&[value]))
    }
}
