//! Two binaries side by side.

use super::{
    Compilation,
    align::{self, Shape},
    data::{
        compare::{Comparison, Pair, Side},
        listing::Change,
    },
    window,
};
use crate::support::sort;

const SAME_SHAPE: u16 = 4;
const SAME_OPCODE: u16 = 2;
const SAME_LINE: u16 = 1;

pub struct Alignment {
    right: Compilation,
    pairs: Vec<([Option<u32>; 2], Change)>,
    pair_of_row: Vec<u32>,
}

impl Alignment {
    /// Code from one source is aligned line by line, in the source's order.
    pub fn new(left: &Compilation, right: Compilation) -> Self {
        let sides = [left, &right];
        let by_line = sides.iter().all(|side| side.function().is_some())
            && left.text.string == right.text.string;
        let shapes: [Vec<Shape>; 2] = sides.map(|side| {
            (0..side.binary().len()).filter_map(|row| side.binary().shape(row)).collect()
        });
        let mut rows = Vec::new();
        for (index, side) in sides.into_iter().enumerate() {
            let line = |row| side.line_of(side.binary(), row).filter(|_| by_line);
            rows.extend((0..shapes[index].len()).map(|row| (line(row), index, row as u32)));
        }
        sort::ascending(&mut rows);
        let likeness = |a: u32, b: u32| match (&shapes[0][a as usize], &shapes[1][b as usize]) {
            (a, b) if a.opcode != b.opcode => SAME_LINE * u16::from(by_line),
            (a, b) if a == b => SAME_SHAPE,
            _ => SAME_OPCODE,
        };
        let mut pairs = Vec::new();
        for group in rows.chunk_by(|a, b| a.0 == b.0) {
            let rows: Vec<_> = group.iter().map(|&(.., row)| row).collect();
            let (left, right) = rows.split_at(group.partition_point(|&(_, side, _)| side == 0));
            align::align(left, right, &likeness, &mut pairs);
        }

        // Lines hide the order of the code, so equal instructions are looked at in that order too.
        let mut twins = vec![None; shapes[0].len()];
        let mut pair_of_row = vec![0; shapes[0].len()];
        for (&[a, b], pair) in pairs.iter().zip(0..) {
            let Some(a) = a else { continue };
            twins[a as usize] = b.filter(|&b| likeness(a, b) == SAME_SHAPE);
            pair_of_row[a as usize] = pair;
        }
        let stays = align::in_place(&twins);
        let change = |pair: [Option<u32>; 2]| match pair {
            [Some(a), Some(_)] if stays[a as usize] => Change::Same,
            [Some(a), Some(_)] if twins[a as usize].is_some() => Change::Moved,
            [Some(_), Some(_)] => Change::Changed,
            _ => Change::Added,
        };
        let pairs = pairs.into_iter().map(|pair| (pair, change(pair))).collect();
        Self { right, pairs, pair_of_row }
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
            pair_of_row: self.pair_of_row.clone(),
        }
    }

    pub fn pairs(&self, left: &Compilation, start: u32, count: u32) -> Vec<Pair> {
        let side = |code: &Compilation, row: u32| Side {
            row,
            line: code.line_of(code.binary(), row as usize),
            tokens: code.binary().tokens(row as usize),
        };
        let pair = |&([a, b], change): &([Option<u32>; 2], Change)| Pair {
            left: a.map(|row| side(left, row)),
            right: b.map(|row| side(&self.right, row)),
            change,
        };
        self.pairs[window(start, count, self.pairs.len())].iter().map(pair).collect()
    }
}
