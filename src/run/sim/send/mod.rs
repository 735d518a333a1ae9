//! Sends: where a message's payload and response lie, and which shared function takes it.

mod access;
mod aligned;
mod blocks;
mod data_port;
mod gateway;
mod images;
mod lines;
mod traffic;

use self::aligned::Rows;
use std::cell::OnceCell;
use std::ops::Range;

pub use gateway::{Forward, Request};
pub use lines::Lines;

use super::{
    cause::{Cause, Use},
    cells::{Cell, little_endian},
    execute::{Executor, Fatal},
    file,
};
use crate::{
    hardware::{
        isa::{
            self, Detail, GRF_BYTES, Inst,
            message::{Access, Message},
        },
        target::{MemoryMessages, Target},
    },
    run::device::lanes_of,
};

/// A message, and the bytes of the register file that it takes and fills.
#[derive(Clone, Debug)]
pub struct Envelope {
    send: isa::Send,
    pub message: Message,
    pub has_header: bool,
    /// The second is empty but in a split send.
    pub payloads: [Range<usize>; 2],
    pub response: Range<usize>,
    /// No other thread could be waiting for it.
    is_quiet: bool,
    /// Set once the message has been found to be sound, and of a shape that has a short cut.
    rows: OnceCell<Box<Rows>>,
}

impl Envelope {
    pub fn depends_on_a0(inst: &Inst) -> bool {
        let is_indirect =
            |operand: &isa::Operand| matches!(operand.place, isa::Place::Indirect { .. });
        inst.send().is_some_and(|send| send.desc.is_none() || send.ex_desc_address.is_some())
            || inst.sources().chain([&inst.dst]).any(is_indirect)
    }

    /// `a0` is the bytes of the address register.
    pub fn new(inst: &Inst, a0: &[u8], target: Target) -> Result<Self, Fatal> {
        let element = |index: u8, size: usize| {
            little_endian(&a0[usize::from(index) * size % GRF_BYTES..][..size]) as u32
        };
        let send = inst.send().ok_or_else(|| Fatal("it has no message".into()))?;
        let desc = send.desc.or(Some(
            element(0, 4) & if target.has_scoreboard() { u32::MAX } else { DESCRIPTOR_IN_A0 },
        ));
        let ex_desc = send.ex_desc_address.map_or(send.ex_desc, |dword| element(dword, 4));
        // With ExBSO, a0 holds a place among the surface states, which are not modelled.
        let ex_desc_address = send.ex_desc_address.filter(|_| inst.control.ex_bso);
        let send = isa::Send { desc, ex_desc, ex_desc_address, ..*send };
        let message = send
            .message(target)
            .map_err(|error| Fatal(format!("its message is invalid: {error}")))?;
        let lengths = send.lengths().unwrap_or_default();
        let range = |operand: &isa::Operand, count: u8, what: &str| {
            let start = match operand.place {
                _ if count == 0 => return Ok(0..0),
                isa::Place::Grf { reg, .. } => usize::from(reg.0) * GRF_BYTES,
                isa::Place::Indirect { address, offset } => {
                    let word = element(address, 2) as u16;
                    usize::from(word.wrapping_add_signed(offset)) / GRF_BYTES * GRF_BYTES
                }
                _ => return Err(Fatal(format!("its {what} is not in the general registers"))),
            };
            let end = start + usize::from(count) * GRF_BYTES;
            let past = || Fatal(format!("its {what} runs past the last register"));
            (end <= file::GENERAL_BYTES).then_some(start..end).ok_or_else(past)
        };
        let second = if inst.src[1].is_absent() { 0 } else { lengths.second_payload };
        let payloads = [
            range(&inst.src[0], lengths.payload, "payload")?,
            range(&inst.src[1], second, "second payload")?,
        ];
        let response = range(&inst.dst, lengths.response, "response")?;
        let is_quiet = message.is_atomic()
            || message.access() == Some(Access::Read)
            || matches!(message, Message::Fence { .. });
        Ok(Self {
            send,
            message,
            has_header: lengths.header,
            payloads,
            response,
            is_quiet,
            rows: OnceCell::new(),
        })
    }

    /// The instruction with its descriptors filled in.
    pub fn resolved(&self, inst: &Inst) -> Inst {
        Inst { detail: Detail::Send(self.send), ..*inst }
    }

    /// Where a byte of the payload lies, counting the header.
    #[inline]
    fn at(&self, byte: usize) -> usize {
        let [first, second] = &self.payloads;
        if byte < first.len() { first.start + byte } else { second.start + byte - first.len() }
    }

    fn payload_bytes(&self) -> usize {
        self.payloads[0].len() + self.payloads[1].len()
    }

    /// The first byte of the payload after the header.
    fn body(&self) -> usize {
        if self.has_header { GRF_BYTES } else { 0 }
    }

    /// Checks the lengths against the bytes that the message moves after its header, and returns.
    fn expect(&self, body: usize, response: usize) -> Result<(), Fatal> {
        let check = |what: &str, actual: usize, needed: usize| {
            let (actual, needed) = (actual / GRF_BYTES, needed.div_ceil(GRF_BYTES));
            let wrong =
                || Fatal(format!("its {what} length is {actual}, and this message needs {needed}"));
            (actual == needed).then_some(()).ok_or_else(wrong)
        };
        check("message", self.payload_bytes(), self.body() + body)?;
        check("response", self.response.len(), response)
    }

    fn expect_header(&self) -> Result<(), Fatal> {
        let has_header = self.has_header && self.payload_bytes() > 0;
        has_header.then_some(()).ok_or_else(|| Fatal("its message needs a header".into()))
    }
}

/// Only the low 29 bits of a0.0 are used.
const DESCRIPTOR_IN_A0: u32 = (1 << 29) - 1;

impl Executor<'_> {
    pub fn send(&mut self, known: Option<&Envelope>) -> Result<Option<Request>, Fatal> {
        let (unmasked, predicate) = (self.unmasked(), self.predicate());
        let (enabled, unsure) = (unmasked & predicate.value, unmasked & predicate.undefined);
        let ends = self.op.inst.send().is_some_and(|send| send.end_of_thread);
        if enabled | unsure == 0 && !ends {
            return Ok(None);
        }
        if self.op.inst.send().is_some_and(|send| send.desc.is_none()) {
            self.require(file::ADDRESS, DESCRIPTOR_IN_A0.into(), Use::Header, None);
        }
        let target = self.image.target;
        let envelope = match known {
            Some(envelope) => envelope,
            None => &Envelope::new(
                &self.op.inst,
                &self.thread.registers.bytes[file::ADDRESS..],
                target,
            )?,
        };
        if known.is_none() {
            self.thread.scoreboard.reissue(self.op, envelope, target);
        }
        self.shared.messages += 1;

        self.shared.changes += u64::from(!envelope.is_quiet);
        if unsure != 0 {
            self.report_predicate(unsure, Use::Predicate);
        }
        if unmasked != self.op.all {
            self.note_masked_response(envelope, self.op.all & !unmasked);
        }
        if let Some(rows) = envelope.rows.get().filter(|_| !ends)
            && self.move_aligned(rows, enabled)
        {
            return Ok(None);
        }
        self.deliver(envelope, enabled, ends)
    }

    #[inline(never)]
    fn deliver(
        &mut self,
        envelope: &Envelope,
        enabled: u32,
        ends: bool,
    ) -> Result<Option<Request>, Fatal> {
        let request = match envelope.message {
            Message::Typed { .. } | Message::MediaBlock { .. } | Message::Sampler { .. } => {
                self.send_to_image(envelope, enabled)?;
                None
            }
            Message::Fence { commit, .. } => self.fence(envelope, commit).map(|()| None)?,
            Message::FlushSampler => self.fence(envelope, true).map(|()| None)?,
            Message::Barrier
            | Message::OpenGateway
            | Message::CloseGateway
            | Message::Forward { .. }
            | Message::EndThread => self.send_to_gateway(envelope)?,
            Message::RenderTarget { .. } => {
                return Err(Fatal("a kernel has no render target".into()));
            }
            Message::Other(name) => {
                return Err(Fatal(format!("the simulator does not model its message ({name})")));
            }
            _ => {
                self.send_to_data_port(envelope, enabled)?;
                None
            }
        };
        if ends && envelope.message != Message::EndThread {
            self.break_rule(
                None,
                format_args!("ends the thread without telling the thread spawner"),
            );
        }
        Ok(if ends { Some(Request::End) } else { request })
    }

    /// Every access completes at once here, so a fence has only its reply to give.
    fn fence(&mut self, envelope: &Envelope, commit: bool) -> Result<(), Fatal> {
        if self.image.target.memory == MemoryMessages::DataPort {
            envelope.expect_header()?;
        }
        envelope.expect(GRF_BYTES - envelope.body(), if commit { GRF_BYTES } else { 0 })?;
        self.spoil(envelope.response.clone(), "the reply to the fence");
        self.thread.fenced = super::race::Fenced::All;
        Ok(())
    }

    fn note_masked_response(&mut self, envelope: &Envelope, masked: u32) {
        let row_bytes = (4 * self.op.lanes).max(GRF_BYTES);
        for row in envelope.response.clone().step_by(row_bytes) {
            let starts = lanes_of(masked).map(|lane| row + 4 * lane);
            self.note_masked(starts.filter(|&at| at < envelope.response.end), 4, masked);
        }
    }

    /// The bits of `mask` in a dword of the header.
    fn header(&mut self, envelope: &Envelope, dword: usize, mask: u32) -> u32 {
        self.require(envelope.at(4 * dword), mask.into(), Use::Header, None) as u32
    }

    fn spoil(&mut self, bytes: Range<usize>, what: &'static str) {
        if !bytes.is_empty() {
            let cause = self.shared.causes.id(Cause::Spoiled { at: self.op.offset, what });
            self.thread.registers.fill(bytes, Cell::junk(cause));
        }
    }
}
