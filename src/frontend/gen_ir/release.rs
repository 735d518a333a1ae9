//! The special registers, and how each release of Beignet numbers them.

use super::{dump::Dump, opcodes::Meaning, statement::Statement};
use crate::{
    ir::{Input, Op},
    support::table::table,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Special {
    Input(Input),
    Constant(u64),
    /// Marks an image coordinate as unused.
    Invalid,
    /// Only Beignet's backend or runtime gives it a value.
    Private,
}

pub const STACK_POINTER: Special = Special::Input(Input::StackPointer);

type Row = (&'static str, Special);

macro_rules! dimensions {
    ($name:literal, $input:ident) => {
        &[
            (concat!($name, "_0"), Special::Input(Input::$input(0))),
            (concat!($name, "_1"), Special::Input(Input::$input(1))),
            (concat!($name, "_2"), Special::Input(Input::$input(2))),
        ]
    };
}

const LOCAL_ID: &[Row] = dimensions!("local_id", LocalId);
const GROUP_ID: &[Row] = dimensions!("group_id", GroupId);
const NUM_GROUPS: &[Row] = dimensions!("num_groups", NumGroups);
const LOCAL_SIZE: &[Row] = dimensions!("local_size", LocalSize);
const ENQUEUED: &[Row] = dimensions!("enqueued_local_size", EnqueuedLocalSize);
const GLOBAL_SIZE: &[Row] = dimensions!("global_size", GlobalSize);
const OFFSET: &[Row] = dimensions!("global_offset", GlobalOffset);
const THREAD: &[Row] = &[
    ("stack_pointer", STACK_POINTER),
    ("stack_buffer", Special::Input(Input::StackBuffer)),
    ("block_ip", Special::Private),
    ("barrier_id", Special::Private),
    ("thread_number", Special::Input(Input::ThreadCount)),
    ("work_dimension", Special::Input(Input::WorkDim)),
    ("zero", Special::Constant(0)),
    ("one", Special::Constant(1)),
    ("retVal", Special::Private),
];
const PRINTF: &[Row] = &[
    ("slm_offset", Special::Constant(0)),
    ("printf_buffer_pointer", Special::Private),
    ("printf_index_buffer_pointer", Special::Private),
];
const BLOCK_IP: &[Row] = &[("dwblockip", Special::Private)];
const LANE: &[Row] = &[("lane_id", Special::Input(Input::LaneId))];
const INVALID: &[Row] = &[("invalid", Special::Invalid)];
const UTILITY: &[Row] = &[("bti_utility", Special::Private)];
const PROFILING: &[Row] = &[
    ("profiling_buffer_pointer", Special::Private),
    ("profiling_timestamps0", Special::Private),
    ("profiling_timestamps1", Special::Private),
    ("profiling_timestamps2", Special::Private),
    ("profiling_timestamps3", Special::Private),
    ("profiling_timestamps4", Special::Private),
    ("threadid", Special::Input(Input::ThreadId)),
];
const WIDE: &[Row] = &[
    ("constant_addrspace_start", Special::Input(Input::ConstantBase)),
    ("stack_size", Special::Input(Input::StackSize)),
    ("enqueue_buffer_pointer", Special::Private),
];

/// The registers that mean the same in every release.
const COMMON: &[&[Row]] = &[LOCAL_ID, GROUP_ID, NUM_GROUPS, LOCAL_SIZE];

table! {
    /// A row is the name, and the special registers that follow the common ones. Newest first.
    pub enum Release: (&'static str, &'static [&'static [Row]]) {
        V1_3 => ("1.3", &[ENQUEUED, GLOBAL_SIZE, OFFSET, THREAD, BLOCK_IP, PROFILING, WIDE]),
        V1_2 => ("1.2", &[GLOBAL_SIZE, OFFSET, THREAD, BLOCK_IP, PROFILING]),
        V1_1 => ("1.1", &[GLOBAL_SIZE, OFFSET, THREAD, PRINTF, BLOCK_IP, LANE, INVALID, UTILITY]),
        V1_0_3 => ("1.0.3", &[GLOBAL_SIZE, OFFSET, THREAD, PRINTF, BLOCK_IP, INVALID]),
        V1_0 => ("1.0", &[GLOBAL_SIZE, OFFSET, THREAD, PRINTF, INVALID]),
    }
}

impl Release {
    pub fn name(self) -> &'static str {
        self.row().0
    }

    /// Whether a global address still holds its buffer's base, and `half(N)` gives bits.
    pub fn is_1_0(self) -> bool {
        matches!(self, Self::V1_0 | Self::V1_0_3)
    }

    /// The number after its special registers.
    pub fn first_argument(self) -> u32 {
        self.registers().count() as u32
    }

    fn registers(self) -> impl Iterator<Item = &'static Row> {
        COMMON.iter().chain(self.row().1).copied().flatten()
    }
}

pub fn special_named(name: &str) -> Option<Special> {
    let mut rows = Release::ALL.iter().flat_map(|release| release.registers());
    rows.find(|row| row.0 == name).map(|row| row.1)
}

impl Statement<'_> {
    /// Whether it adds to an integer in place, which is how a dump moves the stack pointer.
    pub fn is_step(&self) -> bool {
        self.opcode.meaning == Meaning::Plain(Op::Add)
            && self.destinations[0].register == self.sources[0].register
            && self.types.iter().all(|ty| ty.is_integer())
    }
}

/// What the registers that no `.decl` line names stand for.
pub struct Numbering {
    pub release: Release,
    /// Whether the text rules out the other releases.
    pub is_certain: bool,
    specials: Vec<&'static Row>,
}

impl Numbering {
    pub const COMMON: u32 = 12;

    pub fn of(dump: &Dump) -> Self {
        let registers = &dump.registers.all;
        let argument = dump.first_argument();
        let named = || registers.iter().filter(|register| !register.name.is_empty());
        let table = |release: Release| {
            let mut rows = Vec::with_capacity(registers.len().min(64));
            rows.extend(release.registers());
            rows
        };
        let fits_names = |specials: &[&Row]| {
            named().all(|it| specials.get(it.number as usize).is_some_and(|row| row.0 == it.name))
        };
        let candidates =
            || Release::ALL.iter().map(|&it| (it, table(it))).filter(|it| fits_names(&it.1));
        let is_certain = named().any(|register| register.number >= Self::COMMON);
        if let Some((release, specials)) =
            candidates().find(|it| Some(it.1.len() as u32) == argument)
        {
            // Someone who types a kernel may hit on an old release's number by chance.
            let is_certain = is_certain || dump.has_marks || release == Release::V1_3;
            return Self { release, is_certain, specials };
        }

        let Some((release, mut specials)) = candidates().next() else {
            // A build between releases: its names say it all.
            let has = |name| named().any(|it| it.name == name);
            let is_old = has("slm_offset") && !has("bti_utility");
            let release = if is_old { Release::V1_0 } else { Release::V1_3 };
            let specials = COMMON.iter().copied().flatten().collect();
            return Self { release, is_certain: false, specials };
        };
        let lowest = lowest_written(dump, argument.unwrap_or(u32::MAX).min(specials.len() as u32));
        if lowest < specials.len() as u32 {
            let is_from_a_dump = lowest >= Release::V1_0.first_argument();
            specials.truncate(if is_from_a_dump { Self::COMMON as usize } else { 0 });
        }
        Self { release, is_certain, specials }
    }

    /// The name and the meaning.
    pub fn special(&self, number: u32) -> Option<Row> {
        self.specials.get(number as usize).map(|row| **row)
    }
}

/// The lowest register that is written as no dump writes a special one, or else `lowest`.
fn lowest_written(dump: &Dump, mut lowest: u32) -> u32 {
    for statement in &dump.instructions {
        for result in &statement.destinations {
            let register = &dump.registers.all[result.register];
            let is_stack_pointer = |release: &Release| {
                release
                    .registers()
                    .nth(register.number as usize)
                    .is_some_and(|row| row.1 == STACK_POINTER)
            };
            if register.number < lowest
                && register.name.is_empty()
                && !(statement.is_step() && Release::ALL.iter().any(is_stack_pointer))
            {
                lowest = register.number;
            }
        }
    }
    lowest
}
