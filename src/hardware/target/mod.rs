//! The table of targets. Passes ask for a capability, never for a generation.

mod core;
mod costs;
mod rows;

use std::{fmt, str::FromStr};

pub use self::{core::Core, costs::Costs, rows::MAX_SCRATCH};
use crate::support::table::table;

/// The layout of instructions and messages. Only `isa` and `sim` look at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Generation {
    Gen7,
    Gen75,
    Gen8,
    Gen9,
    Gen11,
    Gen12,
    Gen125,
}

/// Where a thread finds its number among all those of the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThreadId {
    /// In these bits of r0.5.
    InHeader(u32),
    /// In r0.5, with its two lowest bits on top.
    Rotated,
    /// In 14 bits of sr0.0, of which bits 3 and 6 are gaps.
    InState,
}

/// How a thread reaches buffers and local memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryMessages {
    DataPort,
    /// Through the load and store cache.
    Lsc,
}

/// Who makes an instruction wait for the ones that it depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dependencies {
    Hardware,
    /// The compiler, which counts distances in one pipe.
    OnePipe,
    /// The compiler, which counts distances in the float pipe and in the integer pipe.
    TwoPipes,
}

#[derive(Debug)]
pub struct Capabilities {
    pub name: &'static str,
    pub title: &'static str,
    pub aliases: &'static [&'static str],
    /// Products that people know it by.
    pub products: &'static str,
    pub generation: Generation,
    /// `mul` takes all 32 bits of both sources.
    pub dword_multiply: bool,
    /// 64-bit integers are native.
    pub qwords: bool,
    pub doubles: bool,
    /// `invm` and `madm` divide doubles.
    pub division_macro: bool,
    /// Halves can be computed with, and not only converted.
    pub halves: bool,
    /// A three-source instruction can give one half to all its lanes.
    pub replicates_halves: bool,
    /// Float arithmetic keeps denormals if cr0 says so.
    pub float_denormals: bool,
    /// An instruction other than `mov` may have both floats and halves.
    pub mixes_floats: bool,
    /// Operands of a 64-bit operation, or of a dword multiply, must line up in whole qwords.
    pub restricted_regions: bool,
    /// `sends` takes its payload from two register ranges.
    pub split_sends: bool,
    pub slow_byte_gather: bool,
    /// Negation of a logic instruction's source is bitwise NOT.
    pub inverting_logic: bool,
    /// A destination in two registers needs each source in two as well, or scalar.
    pub paired_registers: bool,
    /// The most lanes of a three-source instruction.
    pub three_source_lanes: u8,
    /// The most lanes of a `cmp` that writes a register.
    pub compare_lanes: u8,
    /// The most lanes of `bfi2`.
    pub bit_insert_lanes: u8,
    /// The words of the address register.
    pub address_lanes: u8,
    /// The most lanes of a message with 64-bit addresses, or 0 where addresses have 32 bits.
    pub absolute_lanes: u8,
    /// A `cmp` with a null destination must let another thread run.
    pub compare_switches: bool,
    /// A `cmp` of sixteen lanes sets its flag in time only if its null destination is a dword.
    pub compare_needs_dwords: bool,
    /// The instruction after a `pow` or an `fdiv` may not write two registers.
    pub math_needs_gap: bool,
    /// A flag that nothing has read since it was written can hang the GPU when the thread ends.
    pub unread_flags_hang: bool,
    /// An `else` that leaves no lane on may go on after its `endif`, and not at it.
    pub else_skips_endif: bool,
    /// The sampler has messages for level 0, and typed writes need no header.
    pub lean_image_messages: bool,
    /// A message can empty the sampler's cache.
    pub flushes_sampler: bool,
    /// The thread itself must tell the hardware where its group's local memory is.
    pub sets_local_index: bool,
    /// Typed writes go through the render cache, which takes a fence of its own.
    pub images_in_render_cache: bool,
    /// Block messages reach local memory.
    pub local_blocks: bool,
    /// n0.0 must be cleared before each barrier message.
    pub resets_notification: bool,
    /// The most threads in a work-group, on the family's usual part.
    pub group_threads: u32,
    pub thread_id: ThreadId,
    /// The bits of r0.2 that are the barrier id. With none, a barrier message counts the threads.
    pub barrier_id_mask: u32,
    /// The least and the most bytes of scratch memory that the dispatcher can give a thread.
    pub least_scratch: u32,
    pub most_scratch: u32,
    /// The sizes between those are powers of two, and not all multiples of the least.
    pub scratch_doubles: bool,
    /// The furthest that `if`, `else`, `endif`, `break` and `while` reach, in bytes.
    pub branch_reach: u32,
    /// The furthest that `jmpi` reaches, in bytes.
    pub jump_reach: u32,
    /// Three-source instructions are in Align1 mode, and take integers, strides and word immediates.
    pub align1_ternaries: bool,
    /// The bytes that the offset of such an instruction's destination is a multiple of.
    pub ternary_alignment: u8,
    /// Only src0 may be a byte.
    pub bytes_in_src0_only: bool,
    /// An instruction that writes reals cannot move a value within its register.
    pub aligned_reals: bool,
    /// The math unit divides integers.
    pub divides_integers: bool,
    /// The math unit has `fdiv` and `pow`.
    pub divides_floats: bool,
    /// The gateway forwards messages from one thread to another.
    pub forwards: bool,
    /// Writes to local memory need a fence before a barrier.
    pub fences_local_memory: bool,
    /// Two threads share an instruction pointer, so a block may run with no lane on.
    pub fused_threads: bool,
    /// The simulator runs such blocks. IGC's code relies on Arc never doing so.
    pub runs_idle_blocks: bool,
    /// The kernel itself loads its payload from memory.
    pub loads_payload: bool,
    /// Scratch space has an address, so that private arrays can lie in it.
    pub addressable_scratch: bool,
    /// The most sends that may be under way, none of them past the end of a block. 0 is no limit.
    pub live_sends: u8,
    /// A source that was just read may be reused stale after a branch or a predicated send.
    pub suppresses_reads: bool,
    /// The accumulator must be clear when a thread ends.
    pub clears_accumulator: bool,
    /// A thread that has written global memory must fence it before it ends.
    pub fences_at_end: bool,
    pub memory: MemoryMessages,
    pub dependencies: Dependencies,
    pub costs: Costs,
    pub core: Core,
}

table! {
    /// A GPU to compile for.
    pub enum Target: Capabilities {
        Ivb => rows::IVB,
        Hsw => rows::HSW,
        Bdw => rows::BDW,
        Chv => rows::CHV,
        Skl => rows::SKL,
        Bxt => rows::BXT,
        Icl => rows::ICL,
        Tgl => rows::TGL,
        Dg2 => rows::DG2,
    }
}

impl Capabilities {
    /// The least scratch space that the dispatcher can give, and that holds so many bytes.
    pub fn scratch_size(&self, bytes: u32) -> u32 {
        let bytes = bytes.next_multiple_of(self.least_scratch);
        if self.scratch_doubles && bytes > 0 { bytes.next_power_of_two() } else { bytes }
    }

    pub fn has_scoreboard(&self) -> bool {
        self.dependencies != Dependencies::Hardware
    }

    pub const fn has_absolute_addresses(&self) -> bool {
        self.absolute_lanes > 0
    }

    /// Whether one instruction multiplies two dwords, whatever their regions.
    pub const fn multiplies_dwords(&self) -> bool {
        self.dword_multiply && !self.restricted_regions
    }

    /// The targets of a family read much the same code.
    pub fn family(&self) -> &'static str {
        match self.generation {
            Generation::Gen7 | Generation::Gen75 => "Gen7",
            Generation::Gen8 => "Gen8",
            Generation::Gen9 | Generation::Gen11 => "Gen9 and Gen11",
            Generation::Gen12 | Generation::Gen125 => "Xe and Arc",
        }
    }
}

impl std::ops::Deref for Target {
    type Target = Capabilities;

    fn deref(&self) -> &Capabilities {
        self.row()
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_ascii_lowercase();
        let is_named = |target: &&Self| target.name == name || target.aliases.contains(&&*name);
        Self::ALL.iter().find(is_named).copied().ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|target| target.name).collect();
            format!("unknown target {text:?}; the targets are {}", names.join(", "))
        })
    }
}

impl serde::Serialize for Target {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

impl<'de> serde::Deserialize<'de> for Target {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
