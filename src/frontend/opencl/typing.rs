//! The type rules of operations.

use smallvec::SmallVec;

use super::{
    module::{AtomicUpdate, Cast, Domain, Opcode, Operation, Predicate},
    types::{Shape, TypeId, Types},
};
use crate::ir::{AtomicOp, Op};

impl Operation {
    /// Calls are checked against their callees later, as they are translated.
    pub fn is_well_typed(&self, types: &Types) -> bool {
        let ty = self.ty;
        let given: SmallVec<[TypeId; 4]> = self.operands.iter().map(|each| each.ty).collect();
        let lanes = |ty| types.lanes(ty).0;
        let reads = |ty, domain: Domain| match types.lane_shape(ty) {
            Shape::Integer(_) => domain != Domain::Float,
            Shape::Float(_) => domain == Domain::Float,
            _ => false,
        };
        let points = |ty| matches!(types.lane_shape(ty), Shape::Pointer(_));
        let is_pointer = |ty| types.space(ty).is_some();
        let is_integer = |ty| matches!(types[ty].shape, Shape::Integer(_));
        let holds = |vector, lane| types.is_vector(vector) && types.lanes(vector).1 == lane;
        let bits = |ty| lanes(ty) as u32 * types.lane_bits(ty);
        let are_alike = |count| given.len() == count && given.iter().all(|&each| each == ty);
        match (&self.opcode, &given[..]) {
            (Opcode::Integer { .. }, _) => are_alike(2) && reads(ty, Domain::Unsigned),
            (Opcode::Float(op, _), _) => {
                are_alike(if *op == Op::Neg { 1 } else { 2 }) && reads(ty, Domain::Float)
            }
            (&Opcode::Compare { domain, predicate, .. }, &[a, b]) => {
                let is_plain = matches!(predicate, Predicate::Plain(_));
                let suits = match domain {
                    Domain::Float => reads(a, domain),
                    _ => is_plain && (reads(a, domain) || points(a)),
                };
                a == b && suits && types.lanes(ty) == (lanes(a), Types::BOOL)
            }
            (Opcode::Cast(Cast::Bits), &[a]) if !points(a) => bits(a) > 0 && bits(a) == bits(ty),
            (&Opcode::Cast(cast), &[a]) if lanes(a) == lanes(ty) => match cast {
                Cast::Number(from, to) => reads(a, from) && reads(ty, to),
                Cast::PointerToInteger => points(a) && reads(ty, Domain::Unsigned),
                Cast::IntegerToPointer => reads(a, Domain::Unsigned) && points(ty),
                Cast::Bits | Cast::Space => points(a) && points(ty),
            },
            (Opcode::Select, &[condition, a, b]) => {
                let is_bool = types.lanes(condition).1 == Types::BOOL;
                [a, b] == [ty; 2] && is_bool && [1, lanes(a)].contains(&lanes(condition))
            }
            (Opcode::Identity, _) => are_alike(1),
            (Opcode::ArithmeticFence, _) => are_alike(1) && reads(ty, Domain::Float),
            (Opcode::Address(_), [base, indices @ ..]) => {
                points(*base)
                    && points(ty)
                    && indices.iter().all(|&index| reads(index, Domain::Signed))
                    && given.iter().all(|&each| [1, lanes(ty)].contains(&lanes(each)))
            }
            (Opcode::ExtractElement, &[vector, index]) => holds(vector, ty) && is_integer(index),
            (Opcode::InsertElement, &[vector, lane, index]) => {
                vector == ty && holds(vector, lane) && is_integer(index)
            }
            (Opcode::Shuffle, &[a, b, mask]) => {
                let lane = types.lanes(ty).1;
                let is_mask = *types.lane_shape(mask) == Shape::Integer(32);
                holds(a, lane) && holds(b, lane) && is_mask && lanes(mask) == lanes(ty)
            }
            // A reader finds the member's type and its leaf together.
            (Opcode::ExtractValue(_), [_]) => true,
            (Opcode::InsertValue(_), &[whole, _]) => whole == ty,
            (Opcode::Reduce(_), &[vector]) => holds(vector, ty) && is_integer(ty),
            (Opcode::Alloca { .. }, []) => is_pointer(ty),
            (Opcode::Load(_) | Opcode::AtomicLoad(_), &[pointer]) => is_pointer(pointer),
            (Opcode::Store(_), &[_, pointer]) => is_pointer(pointer) && ty == Types::VOID,
            (Opcode::CopyMemory { .. }, &[to, from, size]) => {
                is_pointer(to) && is_pointer(from) && is_integer(size) && ty == Types::VOID
            }
            (Opcode::FillMemory(_), &[to, byte, size]) => {
                is_pointer(to) && is_integer(byte) && is_integer(size) && ty == Types::VOID
            }
            (Opcode::MaskPointer, &[pointer, mask]) => {
                pointer == ty && is_pointer(pointer) && is_integer(mask)
            }
            (Opcode::Atomic(AtomicUpdate::Native(AtomicOp::CompareExchange, _), _), given) => {
                let &[pointer, a, b] = given else { return false };
                let is_pair = matches!(&types[ty].shape,
                    Shape::Structure { fields, .. } if fields[..] == [a, Types::BOOL]);
                is_pointer(pointer) && a == b && (ty == a || is_pair)
            }
            (Opcode::Atomic(AtomicUpdate::Native(AtomicOp::Inc | AtomicOp::Dec, _), _), given) => {
                matches!(*given, [pointer] if is_pointer(pointer))
            }
            (Opcode::Atomic(..), &[pointer, value]) => is_pointer(pointer) && value == ty,
            (Opcode::Fence | Opcode::Trap, []) => ty == Types::VOID,
            (Opcode::Nothing, []) | (Opcode::Intrinsic { .. }, [_, ..]) => true,
            (Opcode::Call(_) | Opcode::Builtin(_), _) => true,
            _ => false,
        }
    }
}
