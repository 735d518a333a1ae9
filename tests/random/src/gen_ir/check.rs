//! A random kernel with a random way to compile and run it.

use genplay::driver::reduce::{Failure, Trial};

use super::Recipe;
use crate::conditions;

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
