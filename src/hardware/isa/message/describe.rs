//! Messages in words.

use std::fmt;

use super::{Access, Cache, FencedMemory, LOCAL_SURFACE, Message, SIMD4X2};
use crate::hardware::isa::text::channel_enables;

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Read { "read" } else { "write" })
    }
}

fn through(cache: Cache) -> &'static str {
    match cache {
        Cache::Data => "",
        Cache::Constant => " through the constant cache",
        Cache::Sampler => " through the sampler cache",
    }
}

fn alignment(aligned: bool) -> &'static str {
    if aligned { "aligned" } else { "unaligned" }
}

/// What an untyped message moves.
fn dwords(channels: u8) -> String {
    match channels.count_ones() {
        1 => "1 dword a lane".into(),
        count => format!("{count} dwords a lane"),
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_words(f, None)
    }
}

impl Message {
    /// The message in words, with the name of what is bound at its surface where that is known.
    pub fn describe(self, surface_name: Option<&str>) -> String {
        fmt::from_fn(|f| self.write_words(f, surface_name)).to_string()
    }

    fn write_words(self, f: &mut fmt::Formatter<'_>, surface_name: Option<&str>) -> fmt::Result {
        match self {
            Self::Untyped { access, channels, .. } => {
                write!(f, "untyped {access} of {}", dwords(channels))
            }
            Self::UntypedAtomic { op, .. } => write!(f, "atomic {}", op.name()),
            Self::ByteScattered { access, bytes, .. } => {
                write!(f, "byte scattered {access} of {} bits", bytes * 8)
            }
            Self::DwordScattered { access, cache, .. } => {
                write!(f, "dword scattered {access}{}", through(cache))
            }
            Self::OwordBlock { access, cache, size, aligned, .. } => {
                write!(
                    f,
                    "{} block {access} of {} bytes{}",
                    alignment(aligned),
                    size.bytes(),
                    through(cache)
                )
            }
            Self::Scratch { access, registers, offset, .. } => {
                let (bytes, offset) = (u32::from(registers) * 32, u32::from(offset) * 32);
                write!(f, "scratch {access} of {bytes} bytes at {offset}")
            }
            Self::A64Untyped { access, channels, .. } => {
                write!(f, "A64 untyped {access} of {}", dwords(channels))
            }
            Self::A64Scattered { access, element_bytes, count, .. } => {
                write!(f, "A64 scattered {access} of {count} x {} bits", element_bytes * 8)
            }
            Self::A64Atomic { op, bytes, .. } => {
                write!(f, "A64 atomic {} of {} bits", op.name(), bytes * 8)
            }
            Self::A64Block { access, size, aligned } => {
                write!(f, "A64 {} block {access} of {} bytes", alignment(aligned), size.bytes())
            }
            Self::Typed { access, channels, .. } => {
                write!(f, "typed {access} of {}", channel_enables(channels))
            }
            Self::MediaBlock { access, .. } => write!(f, "media block {access}"),
            Self::Fence { memory: FencedMemory::Local, .. } => f.write_str("fence of local memory"),
            Self::Fence { memory: FencedMemory::RenderCache, .. } => {
                f.write_str("fence of the render cache")
            }
            Self::Fence { flushes: false, .. } => f.write_str("memory fence"),
            Self::Fence { .. } => f.write_str("memory fence that flushes L3"),
            Self::FlushSampler => f.write_str("flush the sampler's cache"),
            Self::Sampler { op, sampler, .. } => write!(f, "{} with sampler {sampler}", op.row().0),
            Self::Barrier => f.write_str("barrier"),
            Self::OpenGateway => f.write_str("open the gateway"),
            Self::CloseGateway => f.write_str("close the gateway"),
            Self::Forward { notify } => write!(f, "forward to another thread, notify {notify}"),
            Self::EndThread => f.write_str("end of thread"),
            Self::RenderTarget { access, .. } => write!(f, "render target {access}"),
            Self::Lsc(lsc) => write!(f, "{lsc}"),
            Self::Other(name) => f.write_str(name),
        }?;
        match self.simd() {
            Some(SIMD4X2) => f.write_str(", SIMD4x2")?,
            Some(simd) => write!(f, ", SIMD{simd}")?,
            None => {}
        }
        match (self.surface(), surface_name) {
            (Some(LOCAL_SURFACE), _) => f.write_str(", local memory"),
            // A name is the user's text, and must not end the comment that it stands in.
            (Some(surface), Some(name)) => {
                write!(f, ", surface {surface} ({})", name.escape_debug())
            }
            (Some(surface), None) => write!(f, ", surface {surface}"),
            (None, _) => Ok(()),
        }
    }
}
