//! Values as runs of bytes.

use smallvec::SmallVec;

use super::Builder;
use crate::{
    hardware::target::Target,
    ir::{Function, MESSAGE_DWORDS, Op, Value, Values, Width},
    support::options::{ByteGather, Options},
};

/// Of each lane, in one load or store message.
pub const MESSAGE_BYTES: i64 = 4 * MESSAGE_DWORDS as i64;

/// Byte number `index` of a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Byte {
    pub value: Value,
    pub index: u32,
}

pub type Bytes = SmallVec<[Byte; 16]>;

/// The bytes of the values, in memory order.
pub fn bytes_of(function: &Function, values: &[Value]) -> Bytes {
    let each =
        |&value: &Value| (0..function.width(value).bytes()).map(move |index| Byte { value, index });
    values.iter().flat_map(each).collect()
}

/// Whether a single narrow or unaligned value is loaded by a byte-scattered message.
pub fn gathers_bytes(target: Target, options: &Options) -> bool {
    match options.byte_gather {
        ByteGather::Auto => !target.slow_byte_gather,
        choice => choice == ByteGather::On,
    }
}

impl Builder<'_> {
    /// The value that has the first bytes of the run.
    pub fn join(&mut self, bytes: &[Byte], width: Width) -> Value {
        let bytes = &bytes[..width.bytes() as usize];
        let is_run = |run: &[Byte]| {
            let Byte { value, index } = run[0];
            run.iter().zip(index..).all(|(&byte, index)| byte == Byte { value, index })
        };
        let Byte { value, index } = bytes[0];
        if is_run(bytes) {
            return match index % width.bytes() {
                _ if self.width(value) == width => value,
                0 => self.extract(value, index / width.bytes(), width),
                _ => {
                    let shifted = self.shr(value, u64::from(8 * index));
                    self.extract(shifted, 0, width)
                }
            };
        }
        let is_whole = |part: &Width| {
            let mut runs = bytes.chunks(part.bytes() as usize);
            *part < width && runs.all(|run| is_run(run) && run[0].index % part.bytes() == 0)
        };
        let part = [Width::Dword, Width::Word].into_iter().find(is_whole);
        let part = part.unwrap_or(Width::Byte);
        let starts = bytes.iter().step_by(part.bytes() as usize);
        let parts: Values =
            starts.map(|byte| self.extract(byte.value, byte.index / part.bytes(), part)).collect();
        self.op(Op::Concat, width.unsigned(), &parts)
    }

    /// Gives the values, which were loaded, these bytes instead.
    pub fn replace_with_bytes(&mut self, values: &[Value], mut bytes: &[Byte]) {
        for &old in values {
            let new = self.join(bytes, self.width(old));
            self.replace(old, new);
            bytes = &bytes[self.width(old).bytes() as usize..];
        }
    }
}
