//! How many registers each message moves.

use super::{Access, BlockSize, Lengths, Message, SIMD4X2};
use crate::hardware::isa::GRF_BYTES;

/// The registers for a dword in each lane.
fn dwords(simd: u8) -> u8 {
    simd.div_ceil(8)
}

fn channel_registers(simd: u8, channels: u8) -> u8 {
    if simd == SIMD4X2 { 1 } else { channels.count_ones() as u8 * dwords(simd) }
}

fn block_registers(size: BlockSize) -> u8 {
    size.bytes().div_ceil(GRF_BYTES as u16) as u8
}

impl Message {
    /// The lengths of the message as one payload, where the message alone fixes them. `header` asks
    /// for a header, and counts only where the message leaves the choice.
    pub fn lengths(self, header: bool) -> Option<Lengths> {
        let (header, addresses, data) = match self {
            Self::Untyped { simd, channels, .. } => {
                (header, dwords(simd), channel_registers(simd, channels))
            }
            Self::ByteScattered { simd, .. } | Self::DwordScattered { simd, .. } => {
                (header, dwords(simd), dwords(simd))
            }
            Self::OwordBlock { size, .. } | Self::A64Block { size, .. } => {
                (true, 0, block_registers(size))
            }
            Self::Scratch { registers, .. } => (true, 0, registers),
            Self::A64Untyped { simd, channels, .. } => {
                (false, simd.div_ceil(4), channel_registers(simd, channels))
            }
            Self::A64Scattered { simd, element_bytes, count, .. } => {
                (false, simd.div_ceil(4), (element_bytes * count).div_ceil(4) * dwords(simd))
            }
            Self::UntypedAtomic { op, simd, returns, .. } => {
                // With two slots, both operands of a compare and exchange share a register.
                let operands = if simd == SIMD4X2 { op.operands().min(1) } else { op.operands() };
                return Some(whole(
                    header,
                    (1 + operands) * dwords(simd),
                    u8::from(returns) * dwords(simd),
                ));
            }
            Self::A64Atomic { op, bytes, returns } => {
                return Some(whole(
                    false,
                    2 + op.operands() * bytes / 4,
                    u8::from(returns) * bytes / 4,
                ));
            }
            Self::Fence { commit, .. } => return Some(whole(true, 0, commit.into())),
            Self::FlushSampler => return Some(whole(true, 0, 1)),
            Self::Barrier
            | Self::OpenGateway
            | Self::CloseGateway
            | Self::Forward { .. }
            | Self::EndThread => {
                return Some(Lengths { header, payload: 1, ..Lengths::default() });
            }
            _ => return None,
        };
        Some(match self.access()? {
            Access::Read => whole(header, addresses, data),
            Access::Write => whole(header, addresses + data, 0),
        })
    }
}

fn whole(header: bool, body: u8, response: u8) -> Lengths {
    Lengths { header, payload: u8::from(header) + body, second_payload: 0, response }
}
