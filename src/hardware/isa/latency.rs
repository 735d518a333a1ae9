//! The timing model.
//!
//! Intel publishes no latencies. These are round figures near the estimates that Mesa's Intel
//! backend uses, for messages that hit a cache. They rank schedules; they predict no run time.

use super::SyncFn;
use super::swsb::{Flow, Pipe};
use super::{
    Detail, GRF_BYTES, Inst, MathFn, Opcode,
    message::{Memory, Message},
};
use crate::{
    hardware::target::{Generation, Target},
    support::table::table,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    /// Cycles until the thread can issue its next instruction.
    pub issue: u32,
    /// Cycles from the issue until the result can be read.
    pub result: u32,
    /// The pipe that it takes, and for how many cycles. Before Gen12 the thread waits for all of them.
    pub port: Port,
    pub busy: u32,
}

table! {
    /// What an instruction is issued to. A row is its name.
    pub enum Port: &'static str {
        Float => "float",
        /// It also takes reals where they have no pipe of their own.
        Integer => "ALU",
        Math => "math",
        Send => "send",
        Control => "control",
    }
}

/// When a thread can issue next. The scheduler, the timeline and the simulator all keep time by it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    pub now: u64,
    free: [u64; Port::ALL.len()],
}

impl Clock {
    /// The first cycle at which an instruction could issue, if its operands were ready.
    #[inline]
    pub fn earliest(&self, timing: &Timing) -> u64 {
        self.now.max(self.free[timing.port as usize])
    }

    /// Undoes the last issue, which was of this instruction.
    pub fn take_back(&mut self, timing: &Timing) {
        self.now -= u64::from(timing.issue);
        self.free[timing.port as usize] = self.now;
    }

    #[inline]
    pub fn issue(&mut self, timing: &Timing, cycle: u64) {
        self.now = cycle + u64::from(timing.issue);
        self.free[timing.port as usize] = cycle + u64::from(timing.busy);
    }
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
        Generation::Gen8
        | Generation::Gen9
        | Generation::Gen11
        | Generation::Gen12
        | Generation::Gen125 => 8,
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
    let registers = bytes.div_ceil(GRF_BYTES as u32);
    let passes = registers * CYCLES_PER_REGISTER;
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
        Detail::Sync(SyncFn::Barrier) => (GATEWAY, 0),
        Detail::Sync(_) => (1, 0),
        // 64-bit operations run at half the rate for each register, through a longer pipe.
        Detail::None if widest == 8 => (2 * passes, depth + 4),
        Detail::None | Detail::TruthTable(_) => (passes, depth),
    };
    let port = match (inst.detail, inst.flow(target)) {
        (Detail::Math(_), _) => Port::Math,
        (Detail::Send(_), _) => Port::Send,
        (Detail::Branch { .. }, _) | (_, Flow::Idle) => Port::Control,
        (_, Flow::InOrder(Pipe::Float)) => Port::Float,
        _ => Port::Integer,
    };
    // From Gen12 a pipe takes a register a cycle, and the thread need not wait for it to take more.
    let (issue, busy) = match port {
        Port::Float | Port::Integer if target.has_scoreboard() => (1, registers),
        Port::Math if target.has_scoreboard() => (1, issue),
        _ => (issue, issue),
    };
    Timing { issue, result: busy + delay, port, busy }
}
