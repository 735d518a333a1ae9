//! A random kernel with a random way to compile and run it.

use fastrand::Rng;

use super::Recipe;
use crate::{
    driver::reduce::{Failure, Trial},
    hardware::target::Target,
    support::options::{ByteGather, Options, Simd, Workgroup},
};

/// The target, the options and the order that a seed stands for. The launch is left empty.
pub fn conditions(seed: u64) -> Trial {
    let mut rng = Rng::with_seed(seed.rotate_left(32));
    let [optimize, pre_schedule, post_schedule, compact] = [(); 4].map(|()| rng.u32(..5) > 0);
    let options = Options {
        simd: [None, Some(Simd::X8), Some(Simd::X16)][rng.usize(..3)],
        optimize,
        pre_schedule,
        post_schedule,
        compact,
        byte_gather: [ByteGather::Auto, ByteGather::On, ByteGather::Off][rng.usize(..3)],
        workgroup: if rng.u32(..4) == 0 { Workgroup::Gateway } else { Workgroup::Slm },
        ..Options::default()
    };
    let target = Target::ALL[rng.usize(..Target::ALL.len())];
    Trial {
        launch: Default::default(),
        target,
        options,
        order: rng.bool().then(|| rng.u64(..1000)),
    }
}

pub struct Case {
    pub text: String,
    pub trial: Trial,
}

impl Case {
    pub fn new(recipe: Recipe, conditions: Trial) -> Self {
        let kernel = recipe.generate();
        Self { text: kernel.text, trial: Trial { launch: kernel.launch, ..conditions } }
    }

    /// A kernel that is invalid counts as a failure too: the generator's.
    pub fn failure(&self) -> Option<Failure> {
        let judged = self.trial.read(&self.text).and_then(|kernel| self.trial.judge(&kernel));
        judged.unwrap_or_else(|error| Some(error.into()))
    }
}

/// Compares the simulated code with the interpreter, with every verifier on and no finding allowed.
pub fn check(seed: u64) -> Result<(), Failure> {
    let conditions = conditions(seed);
    Case::new(Recipe::new(seed, conditions.target), conditions).failure().map_or(Ok(()), Err)
}
