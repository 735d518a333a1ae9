//! Two binaries side by side.

use super::{
    Compilation,
    data::{
        compare::{Comparison, Pair, Side},
        listing::Change,
    },
    matching::{self, Rows},
    window,
};

pub struct Alignment {
    right: Compilation,
    pairs: Vec<(Rows, Change)>,
}

impl Alignment {
    pub fn new(left: &Compilation, right: Compilation) -> Self {
        Self { pairs: matching::compare(left, &right), right }
    }

    /// All but the summary of the right side.
    pub fn describe(&self) -> Comparison {
        let total = self.pairs.len() as u32;
        let having = |changes: &[Change]| {
            (0..total).filter(|&index| changes.contains(&self.pairs[index as usize].1)).collect()
        };
        Comparison {
            right: Default::default(),
            total,
            differences: having(&[Change::Added, Change::Changed]),
            moves: having(&[Change::Moved]),
            pair_of_row: (0..total).filter(|&it| self.pairs[it as usize].0[0].is_some()).collect(),
        }
    }

    pub fn pairs(&self, left: &Compilation, start: u32, count: u32) -> Vec<Pair> {
        let side = |code: &Compilation, row: u32| Side {
            row,
            line: code.line_of(code.binary(), row as usize),
            tokens: code.brief_tokens(code.binary(), row as usize),
        };
        let pair = |&([a, b], change): &(Rows, Change)| Pair {
            left: a.map(|row| side(left, row)),
            right: b.map(|row| side(&self.right, row)),
            change,
        };
        self.pairs[window(start, count, self.pairs.len())].iter().map(pair).collect()
    }
}
