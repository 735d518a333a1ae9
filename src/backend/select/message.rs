//! Payloads, and the sends that carry them.

use smallvec::SmallVec;

use super::{
    Selector,
    boolean::Condition,
    emit::{dword, integer_type},
};
use crate::{
    backend::mir::{Layout, Rule, VInstr, VOperand, VReg},
    hardware::{
        isa::{
            Detail, Exec, GRF_BYTES, Inst, Opcode, Operand, Place, Region, Type,
            message::{Lengths, Message},
        },
        target::Target,
    },
};

pub type Operands = SmallVec<[VOperand; 4]>;

/// The first of some registers, and how many there are.
pub type Span<R> = (R, u8);

/// The send of a message whose payload is in one span or, for a split send, in two.
pub fn send<R: Copy, F: Default>(
    target: Target,
    exec: Exec,
    message: Message,
    header: bool,
    payload: &[Span<R>],
    response: Option<Span<R>>,
) -> Inst<R, F> {
    let lengths = Lengths {
        header,
        payload: payload[0].1,
        second_payload: payload.get(1).map_or(0, |span| span.1),
        response: response.map_or(0, |span| span.1),
    };
    let operand = |span: Span<R>, region| {
        Operand::new(Place::Grf { reg: span.0, offset: 0 }, Type::UD, region)
    };
    let sources: SmallVec<[_; 2]> =
        payload.iter().map(|&span| operand(span, Region::PAYLOAD)).collect();
    let dst = response.map_or(Operand::null(Type::UD), |span| operand(span, Region::stride(1)));
    let mut inst = Inst::new(
        if payload.len() > 1 { Opcode::Sends } else { Opcode::Send },
        exec,
        dst,
        &sources,
    );
    inst.detail = Detail::Send(
        message
            .send(target, lengths)
            .expect("selection asks only for messages that the target has"),
    );
    inst
}

/// How a block message of so many registers runs. Channels 8 to 15 enable the second and the fourth.
pub fn block_exec(registers: u8) -> Exec {
    Exec::unmasked(if registers > 1 { 16 } else { 8 })
}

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
}

impl<'a> Request<'a> {
    /// One message for all the lanes, with no header, result or guard.
    pub fn new(
        rule: Rule,
        exec: Exec,
        message: &'a dyn Fn(Exec) -> Message,
        operands: &'a [VOperand],
    ) -> Self {
        let (most_lanes, results) = (exec.size, (0, Type::D));
        Self { rule, exec, most_lanes, message, header: None, operands, results, guard: None }
    }
}

/// The registers that hold a dword, or a qword, for each of a message's 8 or 16 slots.
fn registers_for(exec: Exec, ty: Type) -> u8 {
    exec.size.max(8) * ty.bytes().max(4) / GRF_BYTES as u8
}

impl Selector<'_> {
    pub(super) fn send(
        &mut self,
        rule: Rule,
        exec: Exec,
        message: Message,
        header: bool,
        payload: &[Span<VReg>],
        response: Option<Span<VReg>>,
    ) -> &mut VInstr {
        self.push(rule, send(self.target, exec, message, header, payload, response))
    }

    pub(super) fn shared_registers(&mut self, count: u8) -> VReg {
        self.code.registers.add(u32::from(count) * GRF_BYTES as u32, Layout::Shared)
    }

    /// Registers for the given types, one after the other, with the operand for each.
    fn lay_out(
        &mut self,
        exec: Exec,
        types: impl Iterator<Item = Type> + Clone,
    ) -> (Span<VReg>, Operands) {
        let count = types.clone().map(|ty| registers_for(exec, ty)).sum();
        let stride = types
            .clone()
            .map(|ty| ty.bytes())
            .reduce(|a, b| if a == b { a } else { 0 })
            .unwrap_or(0);
        let layout = if exec == self.varying() && stride != 0 {
            Layout::Lanes(stride)
        } else {
            Layout::Shared
        };
        let first = self.code.registers.add(u32::from(count) * GRF_BYTES as u32, layout);
        let operands = types.scan(first, |next, ty| {
            let reg = std::mem::replace(next, *next + usize::from(registers_for(exec, ty)));
            Some(VOperand::row(reg, ty, u8::from(exec.size > 1)))
        });
        ((first, count), operands.collect())
    }

    /// The operands, for the lanes of `exec`, in consecutive registers after the header.
    fn gather(
        &mut self,
        exec: Exec,
        header: Option<VOperand>,
        operands: &[VOperand],
    ) -> Span<VReg> {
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
            return (reg, registers_for(exec, only.ty));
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
            self.copy(rule, exec, place, source);
            if exec.size == 1 && place.ty.bytes() == 8 {
                // The message has room for eight qwords.
                self.undefine(exec, place.plus_bytes(GRF_BYTES as u32));
            }
        }
        span
    }

    /// Sends the message, in halves if it must be, and gives its results.
    pub(super) fn request(&mut self, request: &Request) -> Operands {
        let &Request { rule, exec, header, operands, results: (count, ty), guard, .. } = request;
        let types = std::iter::repeat_n(ty, count);
        let (whole, results) = if count > 0 {
            self.lay_out(exec, types.clone())
        } else {
            ((self.r0, 0), Operands::new())
        };
        for part in Self::parts(exec, request.most_lanes) {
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
                        whole.0 + usize::from(part.offset / 8 * registers_for(part, ty)),
                        registers_for(part, ty),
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
            .when(guard);
            for (result, place) in results.iter().zip(places) {
                self.emit(
                    Rule::Payload,
                    Opcode::Mov,
                    part,
                    result.at_element(part.offset.into()),
                    &[place],
                );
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
