//! Two binaries side by side.

use std::collections::BTreeMap;

use super::{
    Compilation,
    align::{self, Shape},
    data::{
        compare::{Pair, Side},
        listing::Change,
    },
    window,
};

const SAME_SHAPE: u16 = 4;
const SAME_OPCODE: u16 = 2;
const SAME_LINE: u16 = 1;

pub struct Alignment {
    right: Compilation,
    pairs: Vec<([Option<u32>; 2], Change)>,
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
        let mut groups: BTreeMap<Option<u32>, [Vec<u32>; 2]> = BTreeMap::new();
        for (index, side) in sides.into_iter().enumerate() {
            for row in 0..shapes[index].len() {
                let line = side.line_of(side.binary(), row).filter(|_| by_line);
                groups.entry(line).or_default()[index].push(row as u32);
            }
        }
        let likeness = |a: u32, b: u32| match (&shapes[0][a as usize], &shapes[1][b as usize]) {
            (a, b) if a.opcode != b.opcode => SAME_LINE * u16::from(by_line),
            (a, b) if a == b => SAME_SHAPE,
            _ => SAME_OPCODE,
        };
        let mut pairs = Vec::new();
        for [left, right] in groups.values() {
            align::align(left, right, &likeness, &mut pairs);
        }
        let change = |pair: [Option<u32>; 2]| match pair {
            [Some(a), Some(b)] if likeness(a, b) == SAME_SHAPE => Change::Same,
            [Some(_), Some(_)] => Change::Changed,
            _ => Change::Added,
        };
        Self { pairs: pairs.into_iter().map(|pair| (pair, change(pair))).collect(), right }
    }

    pub fn total(&self) -> u32 {
        self.pairs.len() as u32
    }

    pub fn differences(&self) -> Vec<u32> {
        (0..self.total()).filter(|&index| self.pairs[index as usize].1 != Change::Same).collect()
    }

    /// For each row on the left, the index of its pair.
    pub fn pair_of_row(&self) -> Vec<u32> {
        let lefts =
            self.pairs.iter().zip(0..).filter_map(|((rows, _), pair)| Some((rows[0]?, pair)));
        lefts.collect::<BTreeMap<_, _>>().into_values().collect()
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
