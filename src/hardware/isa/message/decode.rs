//! Descriptors to messages.

use super::lsc;
use super::{
    Access, AtomicOp, FencedMemory, LOCAL_SURFACE, Message, SIMD4X2, SamplerOp,
    field::{self, PortMessage, gateway, sfid},
};
use crate::hardware::{
    isa::{Error, Result, Send, bits::Reader},
    target::{Generation, MemoryMessages},
};

pub fn read(bits: &mut Reader, send: &Send) -> Result<Message> {
    let (function, has_lsc) = (send.sfid, bits.target.memory == MemoryMessages::Lsc);
    bits.get(&field::PAYLOAD_LENGTH);
    bits.get(&field::RESPONSE_LENGTH);
    if has_lsc && function >= sfid::LSC_TYPED {
        return match send.ex_desc_address {
            None => lsc::read(bits, function),
            Some(_) => Ok(Message::Other("LSC access to the surface that a0 names")),
        };
    }
    bits.get(&field::HEADER);
    let generation = bits.target.generation;
    let name = match function {
        sfid::SAMPLER => return sampler(bits),
        sfid::SPAWNER | sfid::MOTION_ESTIMATION if has_lsc => "ray tracing",
        sfid::GATEWAY => return gateway(bits),
        sfid::DATA_CACHE if bits.peek(&field::IS_SCRATCH) != 0 => return scratch(bits),
        sfid::DATA_CACHE
        | sfid::DATA_CACHE_1
        | sfid::CONSTANT_CACHE
        | sfid::RENDER_CACHE
        | sfid::SAMPLER_CACHE => {
            return data_port(bits, function);
        }
        sfid::SPAWNER if bits.peek(&field::SPAWNS) == 0 => {
            bits.get(&field::SPAWNS);
            bits.get(&field::KEEPS_URB);
            return Ok(Message::EndThread);
        }
        sfid::SPAWNER => "spawn a thread",
        sfid::URB => "URB access",
        sfid::MOTION_ESTIMATION => "motion estimation",
        sfid::PIXEL_INTERPOLATOR => "pixel interpolation",
        sfid::CHECK_AND_REFINE if generation >= Generation::Gen75 => "check and refinement",
        _ => return Err(Error(format!("{} has no shared function {function}", bits.target))),
    };
    bits.get(&field::FUNCTION_CONTROL);
    Ok(Message::Other(name))
}

fn sampler(bits: &mut Reader) -> Result<Message> {
    let find = |code| SamplerOp::ALL.iter().copied().find(|op| op.row().1 == code);
    let op = bits.find(&field::SAMPLER_OP, find)?;
    let (surface, sampler) = (bits.byte(&field::SURFACE), bits.byte(&field::SAMPLER));
    let simd = bits.coded(&field::SAMPLER_SIMD, field::SAMPLER_SIMDS)?;
    if (op.row().1, simd) == field::SAMPLER_FLUSH {
        return Ok(Message::FlushSampler);
    }
    Ok(Message::Sampler { op, surface, sampler, simd })
}

fn gateway(bits: &mut Reader) -> Result<Message> {
    Ok(match bits.byte(&field::GATEWAY_OP) {
        gateway::OPEN if bits.target.generation >= Generation::Gen125 => Message::EndThread,
        gateway::OPEN | gateway::CLOSE | gateway::FORWARD if !bits.target.forwards => {
            Message::Other("gateway event")
        }
        gateway::OPEN => Message::OpenGateway,
        gateway::CLOSE => Message::CloseGateway,
        gateway::FORWARD => {
            Message::Forward { notify: bits.coded(&field::NOTIFY, field::NOTIFIES)? }
        }
        gateway::BARRIER => Message::Barrier,
        gateway::TIMESTAMP => Message::Other("get the timestamp"),
        gateway::UPDATE_STATE => Message::Other("update the gateway's state"),
        gateway::MMIO => Message::Other("MMIO access"),
        _ => return Err(bits.reserved(&field::GATEWAY_OP)),
    })
}

fn scratch(bits: &mut Reader) -> Result<Message> {
    bits.get(&field::IS_SCRATCH);
    Ok(Message::Scratch {
        access: if bits.flag(&field::SCRATCH_WRITES) { Access::Write } else { Access::Read },
        registers: bits
            .coded(&field::SCRATCH_SIZE, field::scratch_sizes(bits.target.generation))?,
        offset: bits.get(&field::SCRATCH_OFFSET) as u16,
        per_dword: bits.flag(&field::SCRATCH_PER_DWORD),
    })
}

fn channels(bits: &mut Reader) -> u8 {
    !bits.byte(&field::DISABLED_CHANNELS) & 0xf
}

fn atomic_op(bits: &mut Reader) -> Result<AtomicOp> {
    bits.find(&field::ATOMIC_OP, |code| AtomicOp::ALL.iter().copied().find(|op| op.row().1 == code))
}

fn data_port(bits: &mut Reader, function: u8) -> Result<Message> {
    let generation = bits.target.generation;
    let kind = bits.find(&field::PORT_TYPE, |code| {
        let mut rows = field::PORT_MESSAGES.iter();
        let row = rows.find(|row| {
            (row.0, row.1) == (function, code) && (row.2..=row.3).contains(&generation)
        });
        row.map(|row| row.4)
    })?;
    let surface = bits.byte(&field::SURFACE);
    let other = |bits: &mut Reader, message| {
        bits.get(&field::PORT_CONTROL);
        message
    };
    Ok(match kind {
        PortMessage::Untyped(access) => {
            let simd = bits.coded(&field::UNTYPED_SIMD, field::UNTYPED_SIMDS)?;
            Message::Untyped { access, surface, simd, channels: channels(bits) }
        }
        PortMessage::UntypedAtomic | PortMessage::UntypedAtomic4x2 => {
            let simd = match kind {
                PortMessage::UntypedAtomic => {
                    bits.coded(&field::ATOMIC_SIMD, field::ATOMIC_SIMDS)?
                }
                _ => SIMD4X2,
            };
            let returns = bits.flag(&field::ATOMIC_RETURNS);
            Message::UntypedAtomic { op: atomic_op(bits)?, surface, simd, returns }
        }
        PortMessage::ByteScattered(access) => {
            let simd = bits.coded(&field::BYTE_SIMD, field::SCATTERED_SIMDS)?;
            let bytes = bits.coded(&field::BYTE_COUNT, field::BYTE_COUNTS)?;
            Message::ByteScattered { access, surface, simd, bytes }
        }
        PortMessage::DwordScattered(access, cache) => {
            let simd = bits.coded(&field::DWORD_SIMD, field::DWORD_SIMDS)?;
            Message::DwordScattered { access, cache, surface, simd }
        }
        PortMessage::OwordBlock(access, cache) => {
            let size = bits.coded(&field::BLOCK_SIZE, field::BLOCK_SIZES)?;
            Message::OwordBlock { access, cache, surface, size, aligned: true }
        }
        PortMessage::UnalignedOwordBlock(cache) => {
            let size = bits.coded(&field::BLOCK_SIZE, field::BLOCK_SIZES)?;
            Message::OwordBlock { access: Access::Read, cache, surface, size, aligned: false }
        }
        PortMessage::A64Untyped(access) => {
            let simd = bits.coded(&field::UNTYPED_SIMD, field::UNTYPED_SIMDS)?;
            Message::A64Untyped { access, simd, channels: channels(bits) }
        }
        PortMessage::A64Scattered(access) => Message::A64Scattered {
            access,
            simd: bits.coded(&field::A64_SIMD, field::SCATTERED_SIMDS)?,
            element_bytes: bits.coded(&field::A64_ELEMENT, field::A64_ELEMENTS)?,
            count: bits.coded(&field::A64_COUNT, field::POWERS_OF_TWO)?,
        },
        PortMessage::A64Atomic => Message::A64Atomic {
            op: atomic_op(bits)?,
            bytes: bits.coded(&field::ATOMIC_BYTES, field::ATOMIC_SIZES)?,
            returns: bits.flag(&field::ATOMIC_RETURNS),
        },
        PortMessage::A64Block(_) if bits.peek(&field::A64_BLOCK_KIND) > 1 => {
            other(bits, Message::Other("A64 dual oword or hword block"))
        }
        PortMessage::A64Block(access) => {
            let size = bits.coded(&field::BLOCK_SIZE, field::BLOCK_SIZES)?;
            Message::A64Block { access, size, aligned: !bits.flag(&field::A64_BLOCK_KIND) }
        }
        PortMessage::Typed(access) if generation == Generation::Gen7 => {
            let high_slots = bits.flag(&field::GEN7_SLOTS);
            Message::Typed { access, surface, channels: channels(bits), high_slots }
        }
        PortMessage::Typed(_) if bits.peek(&field::SLOTS) == 0 => {
            other(bits, Message::Other("typed SIMD4x2 access"))
        }
        PortMessage::Typed(access) => {
            let high_slots = bits.coded(&field::SLOTS, &[(1, false), (2, true)])?;
            Message::Typed { access, surface, channels: channels(bits), high_slots }
        }
        PortMessage::Fence | PortMessage::RenderFence => Message::Fence {
            memory: match (kind, surface) {
                (PortMessage::RenderFence, _) => FencedMemory::RenderCache,
                (_, LOCAL_SURFACE) => FencedMemory::Local,
                _ => FencedMemory::Global,
            },
            commit: bits.flag(&field::COMMIT),
            flushes: generation >= Generation::Gen8 && bits.flag(&field::FLUSH_DATA),
        },
        PortMessage::MediaBlock(access) => other(bits, Message::MediaBlock { access, surface }),
        PortMessage::RenderTarget(access) => other(bits, Message::RenderTarget { access, surface }),
        PortMessage::Other(name) => other(bits, Message::Other(name)),
    })
}
