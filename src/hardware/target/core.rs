//! One core of the GPU, which Intel calls a subslice: what the timing model shares among threads.

/// The counts and the widths are from Intel's papers "The Compute Architecture of Intel Processor
/// Graphics" for Gen7.5 to Gen11, from its oneAPI GPU optimisation guide for Xe, and from the volume "Configurations" of each manual.
#[derive(Debug)]
pub struct Core {
    /// Execution units. Each takes eight dwords a cycle, and on Xe-HPG that many of both floats and integers.
    pub units: u64,
    pub threads_per_unit: u64,
}

impl Core {
    pub const LINE_BYTES: u64 = 64;
    /// A slice takes one line a cycle from memory, and Gen9's has three cores. Hits are not modelled.
    pub const CYCLES_PER_LINE: u64 = 3;
    /// Local memory moves one dword of each bank in a cycle (Intel's OpenCL optimisation guide).
    pub const BANKS: usize = 16;
    pub const LOCAL_BYTES: u64 = 64 << 10;
    /// Work-groups with a barrier that can be resident.
    pub const BARRIERS: u64 = 16;
    /// The sampler moves 64 bytes in a cycle, which is four lanes of four channels.
    pub const SAMPLER_LANES: u64 = 4;

    pub const fn new(units: u64, threads_per_unit: u64) -> Self {
        Self { units, threads_per_unit }
    }
}
