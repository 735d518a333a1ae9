//! The messages that threads synchronise with, and `wait`.

use std::ops::Range;

use super::Envelope;
use crate::{
    hardware::{
        isa::{GRF_BYTES, message::Message},
        target::Generation,
    },
    run::sim::{
        cause::Use,
        cells::Cell,
        dispatch,
        execute::{Executor, Fatal},
        finding::LaneList,
        race,
    },
};

/// What a message asks of the thread's group.
#[derive(Clone, Debug)]
pub enum Request {
    Barrier,
    Forward(Box<Forward>),
    End,
}

#[derive(Clone, Debug)]
pub struct Forward {
    /// As the recipient's sr0.0 has it.
    pub recipient: u32,
    /// From the recipient's register base.
    pub bytes: Range<usize>,
    pub data: Vec<Cell>,
    /// The sub-register of n0 to raise.
    pub notifies: Option<usize>,
}

impl Executor<'_> {
    pub(super) fn send_to_gateway(
        &mut self,
        envelope: &Envelope,
    ) -> Result<Option<Request>, Fatal> {
        envelope.expect(GRF_BYTES - envelope.body(), 0)?;
        Ok(match envelope.message {
            Message::Barrier => self.barrier(envelope),
            Message::Forward { notify } => {
                Some(Request::Forward(Box::new(self.forward(envelope, notify)?)))
            }
            Message::OpenGateway => {
                self.thread.gateway_base = (self.header(envelope, 5, 0xff << 21) >> 21) as usize;
                None
            }
            Message::EndThread => {
                self.end_thread(envelope);
                None
            }
            _ => None,
        })
    }

    fn barrier(&mut self, envelope: &Envelope) -> Option<Request> {
        // Beside the id lie controls such as the barrier's thread count, so the whole dword matters.
        let (dword, own) = (self.header(envelope, 2, u32::MAX), self.group.barrier_id);
        let id = dword & dispatch::barrier_id_mask(self.image.target);
        if self.image.target.generation >= Generation::Gen125 && dword != own | own >> 8 {
            self.break_rule(None, format_args!("has {dword:#010x} in dword 2, and a barrier of the group's {} threads needs {:#010x}", own >> 24, own | own >> 8));
        } else if id != own {
            self.break_rule(
                None,
                format_args!("names the barrier {id:#010x}, but r0.2 gives the group {own:#010x}"),
            );
            // The run goes on as though the id were right, so that other faults still show.
        }
        self.thread.barriers_sent += 1;
        Some(Request::Barrier)
    }

    fn forward(&mut self, envelope: &Envelope, notify: u8) -> Result<Forward, Fatal> {
        let recipient =
            self.require(envelope.at(16), u64::from(dispatch::PLACE) << 16, Use::Address, None)
                as u32
                >> 16;
        let control = self.header(envelope, 5, 0x1fff_0700) as usize;
        let (offset, length) = (control >> 16, 1 << (control >> 8 & 7));
        if length > 16 || offset % length != 0 {
            return Err(Fatal(format!(
                "a forwarded message cannot put {length} bytes at byte {offset}"
            )));
        }
        let registers = &self.thread.registers;
        let cell = |at: usize| match registers.cell(at) {
            cell if cell.undefined == 0 => cell,
            cell => Cell { cause: self.shared.causes.of_register(cell.cause, at), ..cell },
        };
        let data = (0..length).map(|byte| envelope.at(byte)).map(cell).collect();
        let notifies = [None, Some(0), Some(2)].get(usize::from(notify)).copied().flatten();
        Ok(Forward { recipient, bytes: offset..offset + length, data, notifies })
    }

    fn end_thread(&mut self, envelope: &Envelope) {
        if self.header(envelope, 5, dispatch::thread_id_mask(self.image.target))
            != dispatch::thread_id(self.thread, self.image.target)
        {
            self.break_rule(
                None,
                format_args!("ends the thread with something other than a copy of r0"),
            );
        }
        if !self.op.inst.send().is_some_and(|send| send.end_of_thread) {
            self.break_rule(
                None,
                format_args!("releases the thread's resources without ending it"),
            );
        }
        if let Some(&(_, lanes)) = self.thread.parked.first() {
            self.break_rule(
                None,
                format_args!(
                    "ends the thread while {} still wait at a branch's target",
                    LaneList(lanes)
                ),
            );
        }
    }

    /// Takes a notification, and with it all that its senders had seen.
    pub fn wait(&mut self, register: usize) {
        let thread = &mut *self.thread;
        let Some(notification) = thread.notifications[register].pop_front() else { return };
        race::join(&mut thread.clock, &notification.clock);
        thread.barriers_passed += u32::from(notification.is_barrier);
        let arrived = thread.deliveries.extract_if(.., |it| it.time <= thread.clock[it.sender]);
        for delivery in arrived {
            for (at, cell) in (delivery.start..).zip(delivery.data) {
                // Unless the thread has since written over it.
                if thread.registers.undefined[at] != 0
                    && thread.registers.causes[at] == delivery.cause
                {
                    thread.registers.set_cell(at, cell);
                }
            }
        }
    }
}
