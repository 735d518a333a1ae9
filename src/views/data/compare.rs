//! Two compilations side by side.

use super::{
    listing::{Change, Token},
    source::{Figures, Summary},
};

requests! {
    pub struct Window {
        pub start: u32,
        pub count: u32,
    }
}

answers! {
    /// The session's code is on the left, and the other input's on the right.
    #[derive(Default)]
    pub struct Comparison {
        pub right: Summary,
        /// Aligned pairs; none if the other input was refused.
        pub total: u32,
        /// The pairs that differ by more than a consistent renumbering of registers.
        pub differences: Vec<u32>,
        /// The pairs that are equal, but stand at another place in the order of the code.
        pub moves: Vec<u32>,
        /// For each row on the left, the index of its pair.
        pub pair_of_row: Vec<u32>,
    }

    pub struct Pair {
        pub left: Option<Side>,
        pub right: Option<Side>,
        /// "added" where a side is missing.
        pub change: Change,
    }

    pub struct Side {
        /// Of "binary".
        pub row: u32,
        pub line: Option<u32>,
        pub tokens: Vec<Token>,
    }

    /// One row of the table of all targets.
    pub struct TargetFigures {
        pub target: String,
        pub simd: Option<u8>,
        pub figures: Option<Figures>,
        /// Why there are no figures.
        pub refusal: Option<String>,
    }
}
