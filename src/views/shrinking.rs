//! A reduction in slices.

use super::data::run::Reduction;
use crate::{
    driver::reduce::{Reducer, Trial},
    support::diagnostic::Result,
};

/// A slice compiles and runs about this many instructions of the IR, and at least one kernel.
const SLICE: usize = 200;

pub struct Shrinking {
    reducer: Reducer,
    original_instructions: usize,
    is_done: bool,
}

impl Shrinking {
    pub fn start(text: &str, trial: Trial) -> Result<Self> {
        let reducer = Reducer::new(text, trial)?;
        Ok(Self { original_instructions: reducer.instructions(), reducer, is_done: false })
    }

    pub fn advance(&mut self) -> Reduction {
        let trials = SLICE.div_ceil(self.reducer.instructions().max(SLICE / 8));
        self.is_done = self.is_done || (0..trials).any(|_| self.reducer.step());
        self.progress()
    }

    pub fn progress(&self) -> Reduction {
        Reduction {
            done: self.is_done,
            failure: self.reducer.failure().to_string(),
            attempts: self.reducer.trials() as u32,
            original_instructions: self.original_instructions as u32,
            instructions: self.reducer.instructions() as u32,
            text: self.reducer.text().into(),
        }
    }
}
