//! Payloads, and the sends that carry them.

use smallvec::SmallVec;

use super::{R0, Selector, types::dword};
use crate::{
    backend::mir::{
        Builder, Condition, Layout, MemoryEffect, Role, Rule, Span, VOperand, integer_type, parts,
    },
    hardware::{
        isa::{Exec, GRF_BYTES, Opcode, Place, Type, message::Message},
        target::{MemoryMessages, Target},
    },
};

pub type Operands = SmallVec<[VOperand; 4]>;

/// A message with operands for each lane.
pub struct Request<'a> {
    pub rule: Rule,
    pub exec: Exec,
    /// The most lanes that one message takes.
    pub most_lanes: u8,
    /// The message for the lanes of a part of `exec`.
    pub message: &'a dyn Fn(Exec) -> Message,
    pub header: Option<VOperand>,
    pub operands: &'a [VOperand],
    /// The number of results, and their type.
    pub results: (usize, Type),
    pub guard: Option<Condition>,
    pub memory: MemoryEffect,
}

impl<'a> Request<'a> {
    /// One message for up to sixteen lanes, with no header, result or guard.
    pub fn new(
        rule: Rule,
        exec: Exec,
        message: &'a dyn Fn(Exec) -> Message,
        operands: &'a [VOperand],
        memory: MemoryEffect,
    ) -> Self {
        let (most_lanes, results) = (exec.size.min(16), (0, Type::D));
        Self {
            rule,
            exec,
            most_lanes,
            message,
            header: None,
            operands,
            results,
            guard: None,
            memory,
        }
    }
}

/// The registers that hold a dword, or a qword, for each of a message's 8 or 16 slots.
fn registers_for(exec: Exec, ty: Type, target: Target) -> u8 {
    // An LSC message has only as many slots as lanes.
    if exec.size == 1 && target.memory == MemoryMessages::Lsc {
        return 1;
    }
    exec.size.max(8) / 8 * ty.bytes().max(4) / 4
}

impl Selector<'_> {
    /// Registers for the given types, one after the other, with the operand for each.
    fn lay_out(
        &mut self,
        exec: Exec,
        types: impl Iterator<Item = Type> + Clone,
    ) -> (Span, Operands) {
        let target = self.target;
        let count = types.clone().map(|ty| registers_for(exec, ty, target)).sum();
        let first = self.shared_registers(count);
        let operands = types.scan(first, |next, ty| {
            let count = registers_for(exec, ty, target);
            let reg = std::mem::replace(next, *next + usize::from(count));
            self.code.registers.set_layout(reg, count.into(), Layout::of(exec, ty.bytes()));
            Some(VOperand::row(reg, ty, u8::from(exec.size > 1)))
        });
        ((first, count), operands.collect())
    }

    /// The operands, for the lanes of `exec`, in consecutive registers after the header.
    fn gather(&mut self, exec: Exec, header: Option<VOperand>, operands: &[VOperand]) -> Span {
        let raw = |operand: &VOperand| match operand.at_element(exec.offset.into()) {
            VOperand { place: Place::Imm(bits), ty, .. } if ty.bytes() < 4 => {
                VOperand::imm(bits, Type::D)
            }
            operand if operand.ty.bytes() < 4 => {
                self.as_padded(operand.retyped(integer_type(operand.ty.bytes(), false)))
            }
            operand => operand.retyped(integer_type(operand.ty.bytes(), true)),
        };
        let sources: SmallVec<[VOperand; 8]> =
            header.into_iter().chain(operands.iter().map(raw)).collect();
        if let [only] = sources[..]
            && let Some(reg) = only
                .reg()
                .filter(|_| only.stride() == 1 && only.offset() == 0 && only.ty.bytes() >= 4)
        {
            return (reg, registers_for(exec, only.ty, self.target));
        }
        let types = sources.iter().map(|source| integer_type(source.ty.bytes().max(4), true));
        let (span, places) =
            self.lay_out(if header.is_some() { Exec::unmasked(exec.size) } else { exec }, types);
        for (index, (&place, &source)) in places.iter().zip(&sources).enumerate() {
            let (rule, exec) = if index == 0 && header.is_some() {
                (Rule::Header, Exec::unmasked(8))
            } else {
                (Rule::Payload, exec)
            };
            self.gather_part(rule, exec, place, source);
            if exec.size == 1
                && place.ty.bytes() == 8
                && self.target.memory == MemoryMessages::DataPort
            {
                // The message has room for eight qwords.
                self.undefine(exec, place.plus_bytes(GRF_BYTES as u32));
            }
        }
        span
    }

    fn gather_part(&mut self, rule: Rule, exec: Exec, dst: VOperand, source: VOperand) {
        if let Role::Copy { gathers } = &mut self.copy(rule, exec, dst, source).role {
            *gathers = true;
        }
    }

    /// Sends the message, in halves if it must be, and gives its results.
    pub(super) fn request(&mut self, request: &Request) -> Operands {
        let &Request { rule, exec, header, operands, results: (count, ty), guard, .. } = request;
        let types = std::iter::repeat_n(ty, count);
        let (whole, results) =
            if count > 0 { self.lay_out(exec, types.clone()) } else { ((R0, 0), Operands::new()) };
        for part in parts(exec, request.most_lanes) {
            // A split send lets the address, at least, stay where it is.
            let first =
                if self.target.split_sends && header.is_none() { 1 } else { operands.len() };
            let mut payload: SmallVec<[_; 2]> = SmallVec::new();
            payload.push(self.gather(part, header, &operands[..first]));
            if first < operands.len() {
                let mut second = self.gather(part, None, &operands[first..]);
                // The two parts may not overlap.
                if second.0 == payload[0].0 {
                    let source = VOperand::row(
                        second.0,
                        integer_type(operands[first].ty.bytes().max(4), true),
                        1,
                    );
                    let (span, places) = self.lay_out(part, [source.ty].into_iter());
                    self.emit(Rule::Payload, Opcode::Mov, part, places[0], &[source]);
                    second = span;
                }
                payload.push(second);
            }
            let (response, places) = match count {
                _ if part == exec || count == 0 => (whole, Operands::new()),
                1 => (
                    (
                        whole.0
                            + usize::from(
                                part.offset / part.size * registers_for(part, ty, self.target),
                            ),
                        registers_for(part, ty, self.target),
                    ),
                    Operands::new(),
                ),
                _ => self.lay_out(part, types.clone()),
            };
            self.send(
                rule,
                part,
                (request.message)(part),
                header.is_some(),
                &payload,
                (count > 0).then_some(response),
            )
            .when(guard)
            .touching(request.memory);
            for (result, place) in results.iter().zip(places) {
                self.gather_part(Rule::Payload, part, result.at_element(part.offset.into()), place);
            }
        }
        results
    }

    /// A header of zeros, with room for `data` registers after it.
    pub(super) fn header(&mut self, rule: Rule, data: u8) -> VOperand {
        let header = VOperand::row(self.shared_registers(1 + data), Type::D, 1);
        self.emit(rule, Opcode::Mov, Exec::unmasked(8), header, &[dword(0)]);
        header
    }

    /// Sets element `index` of a header, by the type of `value`.
    pub(super) fn set_header(&mut self, header: VOperand, index: u32, value: VOperand) {
        let field =
            header.scalar().retyped(value.ty).plus_bytes(index * u32::from(value.ty.bytes()));
        self.emit(Rule::Header, Opcode::Mov, Exec::SCALAR, field, &[value.scalar()]).merging(true);
    }
}
