//! The timing model.
//!
//! Intel publishes no latencies. These are round figures near the estimates that Mesa's Intel
//! backend uses, for messages that hit a cache. They rank schedules; they predict no run time.

use super::{
    Detail, GRF_BYTES, Inst, MathFn, Opcode,
    message::{Memory, Message},
};
use crate::hardware::target::{Generation, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    /// Cycles until the thread can issue its next instruction.
    pub issue: u32,
    /// Cycles from the issue until the result can be read.
    pub result: u32,
}

/// The ALU takes four dwords a cycle, and a thread can issue every other cycle.
const CYCLES_PER_REGISTER: u32 = 2;
/// A branch refills the thread's instruction queue.
const BRANCH: u32 = 8;
const LOCAL_MEMORY: u32 = 40;
const DATA_CACHE: u32 = 100;
const SAMPLER: u32 = 200;
const GATEWAY: u32 = 30;

const fn alu_depth(generation: Generation) -> u32 {
    match generation {
        Generation::Gen7 => 12,
        Generation::Gen75 => 10,
        Generation::Gen8 | Generation::Gen9 => 8,
    }
}

/// Passes through the math unit for each register, and the stages that it adds to the ALU's.
const fn math_cost(function: MathFn) -> (u32, u32) {
    match function {
        MathFn::Pow | MathFn::Fdiv => (4, 16),
        MathFn::IntDivBoth | MathFn::IntQuotient | MathFn::IntRemainder => (8, 20),
        _ => (2, 8),
    }
}

pub fn timing<R, F>(inst: &Inst<R, F>, target: Target) -> Timing {
    let widest = inst.src[0].ty.bytes().max(inst.dst.ty.bytes());
    let bytes = u32::from(inst.exec.size) * u32::from(widest);
    let passes = bytes.div_ceil(GRF_BYTES as u32) * CYCLES_PER_REGISTER;
    let depth = alu_depth(target.generation);
    let (issue, delay) = match inst.detail {
        Detail::Branch { .. } => (BRANCH, 0),
        Detail::Math(function) => (passes * math_cost(function).0, depth + math_cost(function).1),
        Detail::Send(send) => {
            let delay = match send.message(target) {
                Ok(Message::Sampler { .. } | Message::FlushSampler) => SAMPLER,
                Ok(Message::Barrier | Message::Forward { .. }) => GATEWAY,
                Ok(message) if message.memory() == Some(Memory::Local) => LOCAL_MEMORY,
                _ => DATA_CACHE,
            };
            let lengths = send.lengths().unwrap_or_default();
            let registers = lengths.payload + lengths.second_payload + lengths.response;
            (CYCLES_PER_REGISTER, delay + u32::from(registers) * CYCLES_PER_REGISTER)
        }
        Detail::None if inst.opcode == Opcode::Wait => (GATEWAY, 0),
        // 64-bit operations run at half the rate for each register, through a longer pipe.
        Detail::None if widest == 8 => (2 * passes, depth + 4),
        Detail::None => (passes, depth),
    };
    Timing { issue, result: issue + delay }
}
