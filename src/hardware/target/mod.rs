//! The table of targets. Passes ask for a capability, never for a generation.

mod core;
mod costs;

use std::{fmt, str::FromStr};

pub use self::{core::Core, costs::Costs};
use crate::support::table::table;

/// The layout of instructions and messages. Only `isa` and `sim` look at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Generation {
    Gen7,
    Gen75,
    Gen8,
    Gen9,
}

#[derive(Debug)]
pub struct Capabilities {
    pub name: &'static str,
    pub title: &'static str,
    pub aliases: &'static [&'static str],
    pub generation: Generation,
    /// `mul` takes all 32 bits of both sources.
    pub dword_multiply: bool,
    /// 64-bit integers are native.
    pub qwords: bool,
    pub doubles: bool,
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
    /// r0.5 gives the hardware thread's id with its two lowest bits on top.
    pub rotated_thread_id: bool,
    /// The bits of r0.2 that are the barrier id.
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
    pub costs: Costs,
    pub core: Core,
}

/// Sixteen signed bits that count eight bytes, less the length of the branch itself.
const SHORT_REACH: u32 = i16::MAX as u32 * 8 - 16;
const LONG_REACH: u32 = i32::MAX as u32;

/// The most scratch memory that any target gives a thread.
pub const MAX_SCRATCH: u32 = 2 << 20;

const IVB: Capabilities = Capabilities {
    name: "ivb",
    title: "Ivy Bridge (Gen7)",
    aliases: &["gen7", "byt"],
    generation: Generation::Gen7,
    dword_multiply: false,
    qwords: false,
    doubles: false,
    halves: false,
    replicates_halves: false,
    float_denormals: false,
    mixes_floats: false,
    restricted_regions: false,
    split_sends: false,
    slow_byte_gather: true,
    inverting_logic: false,
    paired_registers: true,
    three_source_lanes: 8,
    compare_lanes: 8,
    bit_insert_lanes: 8,
    address_lanes: 8,
    absolute_lanes: 0,
    compare_switches: true,
    compare_needs_dwords: true,
    math_needs_gap: false,
    unread_flags_hang: false,
    else_skips_endif: false,
    lean_image_messages: false,
    flushes_sampler: false,
    sets_local_index: false,
    images_in_render_cache: true,
    local_blocks: false,
    resets_notification: false,
    group_threads: 64,
    rotated_thread_id: false,
    barrier_id_mask: 0x0f00_0000,
    least_scratch: 1 << 10,
    most_scratch: 12 << 10,
    scratch_doubles: false,
    branch_reach: SHORT_REACH,
    jump_reach: SHORT_REACH,
    costs: costs::GEN7_TO_GEN9,
    core: Core::new(8, 8),
};

const HSW: Capabilities = Capabilities {
    name: "hsw",
    title: "Haswell (Gen7.5)",
    aliases: &["gen7.5", "gen75"],
    generation: Generation::Gen75,
    slow_byte_gather: false,
    three_source_lanes: 16,
    compare_lanes: 16,
    compare_needs_dwords: false,
    sets_local_index: true,
    images_in_render_cache: false,
    rotated_thread_id: true,
    core: Core::new(10, 7),
    least_scratch: 2 << 10,
    most_scratch: MAX_SCRATCH,
    scratch_doubles: true,
    jump_reach: LONG_REACH,
    ..IVB
};

const BDW: Capabilities = Capabilities {
    name: "bdw",
    title: "Broadwell (Gen8)",
    aliases: &["gen8"],
    generation: Generation::Gen8,
    dword_multiply: true,
    qwords: true,
    doubles: true,
    halves: true,
    group_threads: 56,
    core: Core::new(8, 7),
    float_denormals: true,
    slow_byte_gather: true,
    inverting_logic: true,
    paired_registers: false,
    bit_insert_lanes: 16,
    address_lanes: 16,
    absolute_lanes: 8,
    compare_switches: false,
    math_needs_gap: true,
    unread_flags_hang: true,
    else_skips_endif: true,
    flushes_sampler: true,
    sets_local_index: false,
    rotated_thread_id: false,
    least_scratch: 1 << 10,
    branch_reach: LONG_REACH,
    ..HSW
};

const CHV: Capabilities = Capabilities {
    name: "chv",
    title: "Cherry View (Gen8 LP)",
    aliases: &["bsw"],
    replicates_halves: true,
    group_threads: 42,
    core: Core::new(6, 7),
    mixes_floats: true,
    restricted_regions: true,
    ..BDW
};

const SKL: Capabilities = Capabilities {
    name: "skl",
    title: "Skylake (Gen9)",
    aliases: &["gen9", "kbl", "cfl"],
    generation: Generation::Gen9,
    mixes_floats: true,
    split_sends: true,
    replicates_halves: true,
    resets_notification: true,
    absolute_lanes: 16,
    lean_image_messages: true,
    barrier_id_mask: 0x8f00_0000,
    ..BDW
};

const BXT: Capabilities = Capabilities {
    name: "bxt",
    title: "Broxton (Gen9 LP)",
    aliases: &["apl", "glk"],
    group_threads: 36,
    core: Core::new(6, 6),
    restricted_regions: true,
    ..SKL
};

table! {
    /// A GPU to compile for.
    pub enum Target: Capabilities {
        Ivb => IVB,
        Hsw => HSW,
        Bdw => BDW,
        Chv => CHV,
        Skl => SKL,
        Bxt => BXT,
    }
}

impl Capabilities {
    /// The least scratch space that the dispatcher can give, and that holds so many bytes.
    pub fn scratch_size(&self, bytes: u32) -> u32 {
        let bytes = bytes.next_multiple_of(self.least_scratch);
        if self.scratch_doubles && bytes > 0 { bytes.next_power_of_two() } else { bytes }
    }

    pub const fn has_absolute_addresses(&self) -> bool {
        self.absolute_lanes > 0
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
