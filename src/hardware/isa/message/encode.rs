//! Messages to descriptors.

use super::lsc;
use super::{
    Access, AtomicOp, FencedMemory, LOCAL_SURFACE, Lengths, Message, SIMD4X2, STATELESS_SURFACE,
    field::{self, PortMessage, gateway, sfid},
};
use crate::hardware::{
    isa::{Result, Send, bits::Writer},
    target::{Generation, MemoryMessages, Target},
};

impl Message {
    /// The send that carries this message. For a surface that is known only at run time, give
    /// surface 0, take `desc` out, and put it into a0.0 with the surface in its low byte.
    pub fn send(self, target: Target, lengths: Lengths) -> Result<Send> {
        let mut bits = Writer::new(target);
        // An LSC fence takes the same register, and does not call it a header.
        let is_lsc_fence =
            matches!(self, Self::Fence { .. }) && target.memory == MemoryMessages::Lsc;
        bits.set(&field::HEADER, lengths.header && !is_lsc_fence);
        bits.set(&field::PAYLOAD_LENGTH, lengths.payload);
        bits.set(&field::RESPONSE_LENGTH, lengths.response);
        if lengths.second_payload
            > if target.has_scoreboard() {
                31
            } else if target.split_sends {
                15
            } else {
                0
            }
        {
            let length = lengths.second_payload;
            bits.fail(format!("{target} cannot send a second payload of {length} registers"));
        }
        let (sfid, word) = (self.write(&mut bits), bits.finish()?);
        Ok(Send {
            sfid,
            desc: Some(field::descriptor(word)),
            ex_desc: (word >> field::EX_BASE) as u32
                | u32::from(lengths.second_payload) << Send::SECOND_LENGTH_SHIFT,
            ex_desc_address: None,
            end_of_thread: self == Self::EndThread,
        })
    }

    /// Writes the function control, and gives the shared function.
    fn write(self, bits: &mut Writer) -> u8 {
        let generation = bits.target.generation;
        let kind = match self {
            Self::Sampler { op, surface, sampler, simd } => {
                bits.set(&field::SAMPLER_OP, op.row().1);
                bits.set(&field::SURFACE, surface);
                bits.set(&field::SAMPLER, sampler);
                bits.set_coded(&field::SAMPLER_SIMD, field::SAMPLER_SIMDS, simd);
                return sfid::SAMPLER;
            }
            Self::FlushSampler => {
                bits.set(&field::SAMPLER_OP, field::SAMPLER_FLUSH.0);
                bits.set_coded(&field::SAMPLER_SIMD, field::SAMPLER_SIMDS, field::SAMPLER_FLUSH.1);
                return sfid::SAMPLER;
            }
            Self::Barrier => return to_gateway(bits, gateway::BARRIER, 0),
            Self::OpenGateway => return to_gateway(bits, gateway::OPEN, 0),
            Self::CloseGateway => return to_gateway(bits, gateway::CLOSE, 0),
            Self::Forward { notify } => return to_gateway(bits, gateway::FORWARD, notify),
            Self::EndThread => {
                bits.set(&field::KEEPS_URB, true);
                return if generation >= Generation::Gen125 {
                    sfid::GATEWAY
                } else {
                    sfid::SPAWNER
                };
            }
            Self::Lsc(lsc) => return lsc.write(bits),
            Self::Fence { memory, flushes, .. } if bits.target.memory == MemoryMessages::Lsc => {
                return lsc::write_fence(bits, memory, flushes);
            }
            Self::Scratch { access, registers, offset, per_dword } => {
                bits.set(&field::IS_SCRATCH, true);
                bits.set(&field::SCRATCH_WRITES, access == Access::Write);
                bits.set(&field::SCRATCH_PER_DWORD, per_dword);
                bits.set_coded(&field::SCRATCH_SIZE, field::scratch_sizes(generation), registers);
                bits.set(&field::SCRATCH_OFFSET, offset);
                return sfid::DATA_CACHE;
            }
            Self::Untyped { access, simd, channels, .. } => {
                untyped(bits, simd, channels);
                PortMessage::Untyped(access)
            }
            Self::UntypedAtomic { op, simd: SIMD4X2, returns, .. } => {
                atomic(bits, op, returns);
                PortMessage::UntypedAtomic4x2
            }
            Self::UntypedAtomic { op, simd, returns, .. } => {
                atomic(bits, op, returns);
                bits.set_coded(&field::ATOMIC_SIMD, field::ATOMIC_SIMDS, simd);
                PortMessage::UntypedAtomic
            }
            Self::ByteScattered { access, simd, bytes, .. } => {
                bits.set_coded(&field::BYTE_SIMD, field::SCATTERED_SIMDS, simd);
                bits.set_coded(&field::BYTE_COUNT, field::BYTE_COUNTS, bytes);
                PortMessage::ByteScattered(access)
            }
            Self::DwordScattered { access, cache, simd, .. } => {
                bits.set_coded(&field::DWORD_SIMD, field::DWORD_SIMDS, simd);
                PortMessage::DwordScattered(access, cache)
            }
            Self::OwordBlock { access, cache, size, aligned, .. } => {
                bits.set_coded(&field::BLOCK_SIZE, field::BLOCK_SIZES, size);
                match (aligned, access) {
                    (true, _) => PortMessage::OwordBlock(access, cache),
                    (false, Access::Read) => PortMessage::UnalignedOwordBlock(cache),
                    (false, Access::Write) => PortMessage::Other("unaligned block write"),
                }
            }
            Self::A64Untyped { access, simd, channels } => {
                untyped(bits, simd, channels);
                PortMessage::A64Untyped(access)
            }
            Self::A64Scattered { access, simd, element_bytes, count } => {
                bits.set_coded(&field::A64_SIMD, field::SCATTERED_SIMDS, simd);
                bits.set_coded(&field::A64_ELEMENT, field::A64_ELEMENTS, element_bytes);
                bits.set_coded(&field::A64_COUNT, field::POWERS_OF_TWO, count);
                PortMessage::A64Scattered(access)
            }
            Self::A64Atomic { op, bytes, returns } => {
                atomic(bits, op, returns);
                bits.set_coded(&field::ATOMIC_BYTES, field::ATOMIC_SIZES, bytes);
                PortMessage::A64Atomic
            }
            Self::A64Block { access, size, aligned } => {
                bits.set_coded(&field::BLOCK_SIZE, field::BLOCK_SIZES, size);
                bits.set(&field::A64_BLOCK_KIND, !aligned);
                PortMessage::A64Block(access)
            }
            Self::Typed { access, channels, high_slots, .. } => {
                bits.set(&field::DISABLED_CHANNELS, channels ^ 0xf);
                match generation {
                    Generation::Gen7 => bits.set(&field::GEN7_SLOTS, high_slots),
                    _ => bits.set(&field::SLOTS, 1 + u8::from(high_slots)),
                }
                PortMessage::Typed(access)
            }
            Self::Fence { memory, commit, flushes } => {
                bits.set(&field::FLUSH_DATA, flushes);
                bits.set(&field::COMMIT, commit);
                if memory == FencedMemory::RenderCache {
                    PortMessage::RenderFence
                } else {
                    PortMessage::Fence
                }
            }
            Self::MediaBlock { access, .. } => PortMessage::MediaBlock(access),
            Self::RenderTarget { access, .. } => PortMessage::RenderTarget(access),
            Self::Other(name) => PortMessage::Other(name),
        };
        let by_address = match self {
            Self::Fence { memory: FencedMemory::Local, .. } => LOCAL_SURFACE,
            Self::Fence { .. } => 0,
            _ => STATELESS_SURFACE,
        };
        bits.set(&field::SURFACE, self.surface().unwrap_or(by_address));
        let mut rows = field::PORT_MESSAGES.iter();
        let Some(row) = rows.find(|row| row.4 == kind && (row.2..=row.3).contains(&generation))
        else {
            bits.fail(format!("{} has no such message: {self:?}", bits.target));
            return 0;
        };
        bits.set(&field::PORT_TYPE, row.1);
        row.0
    }
}

fn to_gateway(bits: &mut Writer, function: u8, notify: u8) -> u8 {
    bits.set(&field::GATEWAY_OP, function);
    bits.set_coded(&field::NOTIFY, field::NOTIFIES, notify);
    sfid::GATEWAY
}

fn untyped(bits: &mut Writer, simd: u8, channels: u8) {
    bits.set_coded(&field::UNTYPED_SIMD, field::UNTYPED_SIMDS, simd);
    bits.set(&field::DISABLED_CHANNELS, channels ^ 0xf);
}

fn atomic(bits: &mut Writer, op: AtomicOp, returns: bool) {
    bits.set(&field::ATOMIC_OP, op.row().1);
    bits.set(&field::ATOMIC_RETURNS, returns);
}
