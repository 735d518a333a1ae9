//! The passes, in order, each with the reason for its place.

use super::pipeline::stage;
use crate::{
    backend,
    middle::{lower, opt, rewrite::Unit, structurize},
    support::{diagnostic::Result, options::Optimisation},
};

/// `run` says whether it did anything that is worth showing.
pub struct Pass<Run> {
    /// Links hold these names.
    pub name: &'static str,
    /// With none, the pass is needed for correct code.
    pub optimisation: Option<Optimisation>,
    pub run: Run,
}

pub type MachinePass = Pass<fn(&mut backend::Unit) -> Result<bool>>;
pub type IrPass = Pass<fn(&mut Unit) -> Result<bool>>;

macro_rules! optional {
    ($optimisation:ident $(as $name:literal)?, $run:expr) => {
        Pass {
            name: [$($name,)? Optimisation::$optimisation.name()][0],
            optimisation: Some(Optimisation::$optimisation),
            run: |unit| Ok($run(unit)),
        }
    };
}

const fn required<Run>(name: &'static str, run: Run) -> Pass<Run> {
    Pass { name, optimisation: None, run }
}

pub const IR: &[IrPass] = &[
    // It comes first, so that what is refused does not depend on the options.
    required("refuse", |unit| {
        lower::refuse_unsupported(unit).and(unit.function.check_edges()).map(|()| false)
    }),
    // Folding must know which floats are flushed.
    required("denormals", |unit| {
        Ok(lower::denormals::run(unit.function, &unit.cfg, !unit.target.float_denormals))
    }),
    // Loads from constant memory fold only at addresses that are numbers.
    required("constants", |unit| Ok(lower::layout::constants(unit))),
    // Algebra would hide which term of an address is the buffer's.
    optional!(Rebase, opt::rebase::run),
    // Only the pointers whose buffer is still unknown need it.
    required("find buffers", |unit| Ok(lower::buffer_search::run(unit))),
    // Value numbering folds the offsets that it adds and takes away.
    required("dispatch", lower::dispatch::run),
    // Every later pass relies on its known bits and its canonical forms.
    optional!(Simplify, opt::simplify),
    // A value that is loaded whole needs no joining in the passes below.
    optional!(Messages, opt::messages::run),
    // A test of a bool is one that an edge can decide.
    optional!(Booleans, opt::booleans::run),
    // It brings out the exits of loops, which rotation looks for.
    optional!(Thread, opt::jump_threading::run),
    // The passes on loops look for the test at the bottom.
    optional!(Rotate, opt::loop_rotation::run),
    // It makes the indices of private arrays constants.
    optional!(Unroll, opt::unroll::run),
    // SROA and reassociation see through 32-bit addresses only.
    optional!(Narrow, opt::narrow::run),
    // It needs the objects, and leaves arms with no accesses for if-conversion.
    optional!(Promote, opt::sroa::run),
    // By now it is known which objects stay in memory.
    required("layout", |unit| Ok(lower::layout::run(unit))),
    // Reassociation folds the offsets that it adds.
    optional!(Relocate, opt::relocate::run),
    // It shortens arms, or empties them, before they are weighed.
    optional!(Sink, opt::tail_merging::run),
    // The passes below work within a block, and gain from longer ones.
    optional!(Flatten, opt::if_conversion::run),
    // It writes addresses as one base and constants, which the next two compare.
    optional!(Reassociate, opt::reassociate::run),
    // A load that is dropped need not be merged.
    optional!(Forward, opt::load_forwarding::run),
    // Hoisting and strength reduction would part neighbouring addresses.
    optional!(Merge, opt::access_vectorizer::run),
    // Loads that could share a message have done so.
    optional!(Tables, opt::constant_tables::run),
    // A step must be outside its loop to count as invariant.
    optional!(Hoist, opt::licm::run),
    // It comes late, since its counters hide the algebra of addresses.
    optional!(Induction, opt::strength_reduction::run),
    // It moves only the loads and the branches that the passes above have left.
    optional!(Advance, opt::load_advancing::run),
    // All above work on whole operations, which this takes apart.
    required("lower", |unit| lower::run(unit).map(|()| true)),
    // Lowering has made invariants of its own.
    optional!(Hoist as "hoist again", opt::licm::run_and_clean),
    // It sees the instructions that lowering has made, and no later pass reorders them.
    optional!(Delay, opt::loop_updates::run),
    // Any pass that cleans the graph would undo it.
    required("structure", |unit| structurize::run(unit).map(|()| true)),
];

/// These run for each width that is tried.
pub const VIRTUAL: &[MachinePass] = &[
    // It makes an instruction for every value, in case some user cannot look through it.
    required("select", |unit| unit.select()),
    // What is dead need not be made legal, nor be in the payload.
    required("sweep", |unit| unit.sweep()),
    // The scheduler and the allocator must see the instructions that will really be issued.
    required("legalize", |unit| unit.legalize()),
    // Its compares are legal as they are, and wider than legalisation would leave them.
    required("guard sends", |unit| unit.guard_sends()),
    // Only legal operands show where a run can be cut.
    required(stage::SELECTION, |unit| unit.split_runs()),
    // A spill costs more than any stall, so the first order is the one that fits.
    required(stage::FIRST_SCHEDULE, |unit| unit.schedule_for_pressure()),
    // Flags go first, since one that is evicted needs a general register.
    required(stage::ALLOCATION, |unit| unit.allocate()),
];

pub const PHYSICAL: &[MachinePass] = &[
    // The schedule should not plan for what then goes.
    required("repeated constants", |unit| unit.drop_repeated_constants()),
    // Only allocation shows which of them are neighbours.
    required("constant pairs", |unit| unit.pair_constants()),
    // It hides latency within the freedom that the allocator has left.
    required("last schedule", |unit| unit.schedule_for_latency()),
    // No schedule may move it past an entry point.
    required("load payload", |unit| unit.load_payload()),
    // They depend on which instructions are neighbours.
    required("errata", |unit| unit.work_around_errata()),
    // It counts instructions, so it is the last to add one.
    required("scoreboard", |unit| unit.add_waits()),
    // Distances need every size.
    required(stage::FINAL, |unit| unit.encode()),
];
