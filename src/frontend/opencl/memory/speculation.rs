//! The guesses that a round of translation makes, and those that have failed.

use rustc_hash::FxHashSet;

use crate::frontend::opencl::module::LocalIndex;

/// A chain of phis can refute one guess a round, so each kind is given up after this many.
const MAX_ROUNDS: u32 = 6;

/// Names a value in the same way in every round.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Site {
    /// Which inlined call, in the order of translation.
    pub frame: u32,
    pub local: LocalIndex,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Guess {
    /// A private variable needs no address.
    StaysInRegisters(Site),
    /// A structure argument is never changed, and needs no address.
    IsOnlyRead(Site),
    /// The pointer at this byte of a phi or a variable has one value in this leaf.
    IsInvariant { site: Site, byte: u32, leaf: u8 },
    /// No untraced pointer comes to this byte of a phi or a variable.
    IsTraced { site: Site, byte: u32 },
}

#[derive(Default)]
pub struct Speculation {
    refuted: FxHashSet<Guess>,
    round: u32,
    /// Whether this round made code on a guess that has since failed.
    pub has_failed: bool,
}

impl Speculation {
    pub fn holds(&self, guess: Guess) -> bool {
        // An untraced pointer makes the slowest code, so this guess is the last to go.
        let rounds = if matches!(guess, Guess::IsTraced { .. }) { 2 } else { 1 } * MAX_ROUNDS;
        self.round < rounds && !self.refuted.contains(&guess)
    }

    pub fn refute(&mut self, guess: Guess, was_relied_on: bool) {
        self.refuted.insert(guess);
        self.has_failed |= was_relied_on;
    }

    pub fn next_round(self) -> Self {
        Self { round: self.round + 1, has_failed: false, ..self }
    }
}
