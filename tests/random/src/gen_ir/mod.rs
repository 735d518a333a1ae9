//! Random kernels whose results are exactly determined, for comparing compiled code with the
//! interpreter.
//!
//! Each kernel uses a random part of the features, so that rare mixtures come up often.

mod arguments;
mod atomic;
mod check;
mod collective;
mod condition;
mod control;
mod expression;
mod generator;
mod idiom;
mod image;
mod integer;
mod loops;
mod memory;
mod pointer;
mod writer;

pub use check::{Case, check};
use fastrand::Rng;
use genplay::{hardware::target::Target, run::launch::Launch, table};

table! {
    /// A row is the name, the share of kernels that have it in percent, and whether the target
    /// must have wide types.
    pub enum Feature: (&'static str, u32, bool) {
        Narrow => ("narrow", 50, false),
        Long => ("long", 45, false),
        Float => ("float", 50, false),
        /// Where the target has no instruction for it, the last bits are not the interpreter's.
        Power => ("power", 100, false),
        Half => ("half", 35, true),
        Double => ("double", 35, true),
        Idioms => ("idioms", 60, false),
        /// Short expressions and bodies, which passes with a budget can take on.
        Terse => ("terse", 40, false),
        Branches => ("branches", 75, false),
        Loops => ("loops", 65, false),
        Exits => ("exits", 50, false),
        Irreducible => ("irreducible", 30, false),
        Global => ("global", 55, false),
        Local => ("local", 35, false),
        Private => ("private", 35, false),
        Constants => ("constants", 25, false),
        /// Offsets that are not constants.
        Indexing => ("indexing", 65, false),
        Unaligned => ("unaligned", 35, false),
        /// Surfaces chosen by lane, or generic pointers.
        Surfaces => ("surfaces", 30, false),
        /// Pointers in variables.
        Pointers => ("pointers", 25, false),
        WidePointers => ("wide-pointers", 25, true),
        Structures => ("structures", 20, false),
        Atomics => ("atomics", 30, false),
        LongAtomics => ("long-atomics", 40, true),
        Barriers => ("barriers", 30, false),
        Subgroups => ("subgroups", 25, false),
        Workgroups => ("workgroups", 25, false),
        Blocks => ("blocks", 20, false),
        Images => ("images", 15, false),
        Timestamps => ("timestamps", 4, false),
        /// More conditions at once than there are flags.
        Flags => ("flags", 12, false),
        Pressure => ("pressure", 12, false),
        /// A smaller last group. Blocks need whole threads, and rule it out.
        Uneven => ("uneven", 30, false),
    }
}

impl Feature {
    pub fn name(self) -> &'static str {
        self.row().0
    }

    pub fn suits(self, target: Target) -> bool {
        if self == Self::Double {
            target.doubles
        } else if self == Self::Power {
            target.divides_floats
        } else {
            target.has_absolute_addresses() || !self.row().2
        }
    }
}

/// What a kernel is made from.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub seed: u64,
    /// The number of statements, each of about ten instructions.
    pub size: u32,
    features: u64,
}

pub struct Kernel {
    /// Gen IR.
    pub text: String,
    pub launch: Launch,
}

impl Recipe {
    /// A size and features that the seed chooses, among those that the target has.
    pub fn new(seed: u64, target: Target) -> Self {
        let mut rng = Rng::with_seed(seed);
        let size = match rng.u32(..100) {
            0 => rng.u32(100..400),
            1..20 => rng.u32(20..60),
            _ => rng.u32(2..20),
        };
        Feature::ALL.iter().fold(Self { seed, size, features: 0 }, |recipe, &feature| {
            recipe.with(feature, rng.u32(..100) < feature.row().1 && feature.suits(target))
        })
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features >> feature as u32 & 1 != 0
    }

    pub fn with(self, feature: Feature, is_on: bool) -> Self {
        let others = self.features & !(1 << feature as u32);
        Self { features: others | u64::from(is_on) << feature as u32, ..self }
    }

    pub fn generate(self) -> Kernel {
        generator::generate(self, Rng::with_seed(!self.seed))
    }
}
