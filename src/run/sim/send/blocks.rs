//! The data port's block messages, to buffers and to scratch space.

use super::{Envelope, access::Location};
use crate::{
    hardware::isa::{
        GRF_BYTES,
        message::{Access, BlockSize, INCOHERENT_SURFACE, Message},
    },
    run::sim::{
        cause::Use,
        dispatch,
        execute::{Executor, Fatal},
        race::Space,
    },
};
use std::ops::Range;

impl Executor<'_> {
    pub(super) fn block_message(&mut self, envelope: &Envelope, enabled: u32) -> Result<(), Fatal> {
        envelope.expect_header()?;
        let in_register = |size: BlockSize| {
            let start = if size == BlockSize::HighOword { 16 } else { 0 };
            start..start + usize::from(size.bytes())
        };
        let (access, start, bytes, mask) = match envelope.message {
            Message::OwordBlock { access, surface, size, aligned, .. } => {
                let offset = self.require(envelope.at(8), u32::MAX.into(), Use::Address, None);
                let offset = if aligned { offset * 16 } else { self.aligned(offset, 4, None) };
                if surface == INCOHERENT_SURFACE
                    && self.image.target.loads_payload
                    && access == Access::Read
                {
                    return self.load_payload(envelope, offset as u32, in_register(size));
                }
                let mask = match access {
                    Access::Write => BlockMask::Dwords,
                    Access::Read if aligned => BlockMask::Owords,
                    Access::Read => BlockMask::Ignored,
                };
                (access, self.in_surface(surface, offset as u32), in_register(size), mask)
            }
            Message::A64Block { access, size, aligned } => {
                let address = self.require(envelope.at(0), u64::MAX, Use::Address, None);
                let address = self.aligned(address, if aligned { 16 } else { 4 }, None);
                (access, self.at_address(address), in_register(size), BlockMask::Ignored)
            }
            Message::Scratch { access, registers, offset, per_dword } => {
                // Code reaches past the range of the descriptor's offset by adding to the base.
                let base = self.header(envelope, 5, dispatch::SCRATCH_BASE);
                let further = base.wrapping_sub(dispatch::scratch_base(self.thread));
                if further >= self.image.scratch_bytes {
                    self.break_rule(
                        None,
                        format_args!("has a scratch base outside the thread's scratch space"),
                    );
                }
                let offset = i64::from(further) + i64::from(offset) * GRF_BYTES as i64;
                let start = Location { space: Space::Scratch, offset };
                let mask = if per_dword { BlockMask::Dwords } else { BlockMask::Owords };
                (access, start, 0..usize::from(registers) * GRF_BYTES, mask)
            }
            _ => return Err(Fatal("the data port does not take its message".into())),
        };
        match access {
            Access::Read => envelope.expect(0, bytes.end)?,
            Access::Write => envelope.expect(bytes.end, 0)?,
        }
        self.count_traffic([start].into_iter(), bytes.len());
        // Sixteen channels serve each pair of registers, however few the send enables.
        let is_on = |dword: usize| enabled >> (dword % 16) & 1 != 0;
        for byte in bytes.clone().step_by(4) {
            let (dword, location) = (byte / 4, start.plus(byte - bytes.start));
            let moves = match mask {
                BlockMask::Ignored => true,
                BlockMask::Owords => (dword & !3..=dword | 3).any(is_on),
                BlockMask::Dwords => is_on(dword),
            };
            match access {
                Access::Read if moves => self.load(location, 4, envelope.response.start + byte),
                Access::Write if moves => {
                    self.store(location, 4, envelope.at(GRF_BYTES + byte), Some(dword % 16), true)
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Past the payload's end lies whatever the driver put there next.
    fn load_payload(
        &mut self,
        envelope: &Envelope,
        address: u32,
        bytes: Range<usize>,
    ) -> Result<(), Fatal> {
        envelope.expect(0, bytes.end)?;
        self.header(envelope, 5, dispatch::SCRATCH_BASE);
        self.spoil(envelope.response.clone(), "what lies outside the thread's payload");
        let (thread, start) =
            (&mut *self.thread, address.wrapping_sub(dispatch::PAYLOAD_ADDRESS) as usize);
        for (from, to) in (start..thread.payload.bytes.len()).zip(bytes) {
            thread.registers.set_cell(envelope.response.start + to, thread.payload.cell(from));
        }
        Ok(())
    }
}

/// How a block message obeys the execution mask.
#[derive(Clone, Copy)]
enum BlockMask {
    Ignored,
    /// An oword moves if any of its four lanes is enabled.
    Owords,
    Dwords,
}
