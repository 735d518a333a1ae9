//! Operands, and the operations that take their values whole.

use smallvec::SmallVec;

use super::{BYTES_PER_STEP, Translator};
use crate::{
    frontend::opencl::{
        builtins::{self, Argument, Call},
        integer,
        memory::{Pointer, fence_if},
        module::{AtomicUpdate, Cast, Domain, MemoryOrder, Opcode, Operand, Operation, Term},
        types::{AddressSpace, Shape, TypeId, container, limb_bits},
    },
    ir::{Comparison, Op, Terminator, Value, Values, Width},
    support::{diagnostic::Result, limits::Limit},
};

pub type Operands = SmallVec<[Values; 3]>;

impl Translator<'_> {
    /// `undef` and `poison` are zero, since code may store them or mask them out.
    pub(super) fn value(&mut self, operand: &Operand) -> Result<Values> {
        let (types, &Operand { ty, ref term, span }) = (self.b.types, operand);
        Limit::Scalars.check(types[ty].leaves.into(), span)?;
        self.b.spend(types[ty].steps())?;
        Ok(match term {
            Term::Local(local) => self.calls.value(&self.b, *local, operand)?,
            Term::Global(global) => self.globals[*global].leaves(),
            Term::Number(number) => {
                let limb = |(bits, low): (u32, u32)| {
                    let limb = (number >> (64 * low).min(127)) as u64 & u64::MAX >> (64 - bits);
                    self.b.constant(limb, container(bits))
                };
                limb_bits(types.lane_bits(ty)).zip(0..).map(limb).collect()
            }
            Term::Zero | Term::Undefined => builtins::zero(&mut self.b, ty),
            Term::Members(members) => self.values(members)?.into_iter().flatten().collect(),
            Term::Splat(lane) => {
                let lane = self.value(lane)?;
                lane.iter().copied().cycle().take(types[ty].leaves as usize).collect()
            }
            Term::Bytes(bytes) => {
                bytes.iter().map(|&byte| self.b.constant(byte.into(), Width::Byte)).collect()
            }
            Term::Expression(operation) => self.operation(operation)?,
        })
    }

    pub(super) fn values(&mut self, operands: &[Operand]) -> Result<Operands> {
        operands.iter().map(|operand| self.value(operand)).collect()
    }

    pub(super) fn as_pointer(&self, ty: TypeId, leaves: &[Value]) -> Pointer {
        Pointer::of(self.b.types.space(ty).unwrap_or(AddressSpace::Generic), leaves)
    }

    pub(super) fn operation(&mut self, operation: &Operation) -> Result<Values> {
        let &Operation { ref opcode, ty, ref operands } = operation;
        let mut values = self.values(operands)?;
        let (b, memory, types) = (&mut self.b, &mut self.memory, &self.module.types);
        let pointer = |at: usize| {
            let space = types.space(operands[at].ty).expect("the operation is well typed");
            Pointer::of(space, &values[at])
        };
        Ok(match *opcode {
            Opcode::Load(access) => memory.load(b, pointer(0), ty, access)?,
            Opcode::Store(access) => {
                memory.store(b, pointer(1), (operands[0].ty, &values[0]), access)?;
                Values::new()
            }
            Opcode::CopyMemory { access, may_overlap } => {
                let size = b.resize(values[2][0], Width::Dword);
                memory.copy(b, [pointer(0), pointer(1)], size, access, may_overlap)?;
                Values::new()
            }
            Opcode::FillMemory(access) => {
                let byte = b.resize(values[1][0], Width::Byte);
                let size = b.resize(values[2][0], Width::Dword);
                memory.fill(b, pointer(0), [byte, size], access)?;
                Values::new()
            }
            Opcode::MaskPointer => {
                let address = memory.provenance.address(b, pointer(0));
                let mask = integer::index(b, &values[1], operands[1].ty, true, types.pointer_width);
                let masked = b.binary(Op::And, address, mask);
                let distance = b.binary(Op::Sub, masked, address);
                pointer(0).advance(b, distance, 1).leaves()
            }
            Opcode::AtomicLoad(order) | Opcode::Atomic(_, order) => {
                self.atomic(operation, order, pointer(0), &values[1..])?
            }
            Opcode::Fence => {
                fence_if(b, true);
                Values::new()
            }
            Opcode::Trap => {
                b.close(Terminator::Return);
                b.block = b.function.add_block();
                Values::new()
            }
            Opcode::Nothing => builtins::zero(b, ty),
            Opcode::Builtin(ref builtin) => {
                b.spend(builtin.name.len() / BYTES_PER_STEP)?;
                let declared =
                    builtin.parameters.iter().copied().chain(std::iter::repeat(<_>::default()));
                let arguments = operands.iter().zip(declared).zip(values);
                let arguments: Vec<_> = arguments
                    .map(|((operand, declared), leaves)| Argument {
                        ty: operand.ty,
                        declared,
                        leaves,
                    })
                    .collect();
                Call { b, memory, name: &builtin.name, arguments: &arguments, result: ty }
                    .translate(builtin.accuracy)?
            }
            Opcode::Intrinsic { ref name, signed } => {
                let arguments = operands.iter().map(|operand| operand.ty).zip(values);
                builtins::intrinsic(b, name, signed, arguments, ty)?
            }
            Opcode::Cast(Cast::Bits) if types.lane_bits(ty) != types.lane_bits(operands[0].ty) => {
                let pieces = integer::pieces_of(b, operands[0].ty, &values[0]);
                integer::repack(b, &pieces, 0, &types.leaf_bits(ty))
            }
            Opcode::Cast(Cast::Bits) | Opcode::Identity => values.swap_remove(0),
            Opcode::ExtractValue(leaf) => {
                Values::from_slice(&values[0][leaf as usize..][..types[ty].leaves as usize])
            }
            Opcode::InsertValue(leaf) => {
                let member = values.swap_remove(1);
                values[0][leaf as usize..][..member.len()].copy_from_slice(&member);
                values.swap_remove(0)
            }
            Opcode::Reduce(op) => {
                let (first, rest) = values[0].split_at(types[ty].leaves as usize);
                rest.chunks(first.len()).try_fold(Values::from_slice(first), |total, limbs| {
                    integer::binary(b, op, false, ty, [&total, limbs])
                })?
            }
            Opcode::Shuffle => self.shuffle(ty, &values)?,
            Opcode::ExtractElement | Opcode::InsertElement => self.element(operation, values),
            Opcode::Select if !types.is_vector(operands[0].ty) => {
                self.choose(values[0][0], ty, &values[1], &values[2])
            }
            Opcode::Integer { .. }
            | Opcode::Float(..)
            | Opcode::Compare { .. }
            | Opcode::Cast(_)
            | Opcode::Select
            | Opcode::ArithmeticFence
            | Opcode::Address(_) => self.each_lane(operation, &values)?,
            Opcode::Alloca { .. } | Opcode::Call(_) => {
                return Err(b.error("this cannot be part of a constant"));
            }
        })
    }

    fn atomic(
        &mut self,
        operation: &Operation,
        order: MemoryOrder,
        at: Pointer,
        values: &[Values],
    ) -> Result<Values> {
        let (b, memory, types) = (&mut self.b, &mut self.memory, &self.module.types);
        let ty = operation.operands.get(1).map_or(operation.ty, |operand| operand.ty);
        let is_pointer = types.space(ty).is_some();
        let number = match types[ty].shape {
            Shape::Pointer(_) => Some(types.pointer_width.unsigned()),
            Shape::Vector(..) => None,
            _ => types.lane_type(ty, false),
        };
        let number = number.ok_or_else(|| b.error("an atomic must be on a number or a pointer"))?;
        let bits = |leaves: &Values| match is_pointer {
            true => memory.provenance.address(b, Pointer::generic(leaves)),
            false => leaves[0],
        };
        let operands: Values = values.iter().map(bits).collect();
        fence_if(b, order.releases);
        let old = match operation.opcode {
            Opcode::Atomic(AtomicUpdate::Native(op, domain), _) => {
                let ty = number.width().integer(domain == Domain::Signed);
                memory.atomic(b, (op, ty), at, &operands)?
            }
            Opcode::Atomic(AtomicUpdate::Computed(function), _) => {
                memory.atomic_in_loop(b, (function, number), at, operands[0])?
            }
            _ => memory.atomic_load(b, at, number.width())?,
        };
        fence_if(b, order.acquires);
        let mut leaves =
            if is_pointer { Pointer::from_address(b, old).leaves() } else { [old][..].into() };
        if operation.ty != ty {
            leaves.push(b.binary(Op::Compare(Comparison::Eq), old, operands[0]));
        }
        Ok(leaves)
    }
}
