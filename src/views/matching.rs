//! Pairs the instructions of two binaries, from their bytes alone, so that the answer is the same
//! however each of them came in.
//!
//! Instructions are first matched by their surroundings in the data flow, as in Weisfeiler and
//! Lehman's test for isomorphism: a wide neighbourhood first, then ever narrower ones. That finds
//! them in any order. Those that kept their order are anchors, and the rest are aligned between them.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::{
    Compilation,
    align::{self, Shape},
    data::listing::Change,
    listing::Listing,
    reaching::{self, Read},
};
use crate::{hardware::isa::Detail, support::sort};

/// How many steps of data flow the widest neighbourhood reaches.
const WIDEST: usize = 3;
const SAME_SHAPE: u16 = 2;
const SAME_OPCODE: u16 = 1;

/// A row of each side, or of only one.
pub type Rows = [Option<u32>; 2];

fn hash(value: impl Hash) -> u64 {
    // Hashes are summed, so the hasher's near-linear result is stirred once more.
    let hash = FxBuildHasher.hash_one(value);
    (hash ^ hash >> 15).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(31)
}

fn sum(hashes: impl Iterator<Item = u64>) -> u64 {
    hashes.fold(0, u64::wrapping_add)
}

/// One binary, without the numbers of its registers.
struct Side {
    /// With the instruction's length. What cannot be decoded, or is partly unknown, goes by its bytes.
    shapes: Vec<(Result<Shape, Vec<u8>>, usize)>,
    reads: Vec<Vec<Read>>,
    /// The rows that each branch names. One that names no row has its distance.
    targets: Vec<Vec<Result<u32, i32>>>,
}

impl Side {
    fn of(code: &Compilation) -> Self {
        let listing = Listing::of_code(&code.kernel, None);
        let decoded = &listing.binary().expect("it was decoded").decoded;
        let row_at = |offset: usize| match decoded.binary_search_by_key(&offset, |it| it.offset) {
            Err(_) if offset == code.code().len() => Some(decoded.len()),
            found => found.ok(),
        };
        let (mut shapes, mut targets) = (Vec::new(), Vec::new());
        for row in decoded {
            let unknown = &code.kernel.listed.unknown;
            let inst = row.inst.as_ref().ok().filter(|_| unknown.mask(row, code.target) == 0);
            let digits = || unknown.hex(code.code(), row, code.target).into_bytes();
            shapes.push((inst.map(align::shape).ok_or_else(digits), row.length));
            targets.push(match row.inst.as_ref().map(|inst| (inst.opcode, inst.detail)) {
                Ok((opcode, Detail::Branch { jip, uip })) => {
                    let reach = |distance: i32| {
                        let offset =
                            opcode.origin(row.offset).checked_add_signed(distance as isize);
                        offset.and_then(row_at).map(|row| row as u32).ok_or(distance)
                    };
                    let uip = opcode.has_uip(code.target.generation).then_some(uip);
                    [jip].into_iter().chain(uip).map(reach).collect()
                }
                _ => Vec::new(),
            });
        }
        Self { shapes, reads: reaching::reads(listing.physical(), &listing.blocks), targets }
    }

    /// Each row's colour, mixed with those of the rows that it reads and that read it.
    fn refine(&self, colours: &[u64]) -> Vec<u64> {
        let mut around = vec![0u64; colours.len()];
        for (row, reads) in self.reads.iter().enumerate() {
            for &Read { position, writer, offset } in reads {
                let source = writer.map(|writer| colours[writer as usize]);
                around[row] = around[row].wrapping_add(hash((position, source, offset)));
                if let Some(around) = writer.map(|writer| &mut around[writer as usize]) {
                    *around = around.wrapping_add(hash((position, colours[row])));
                }
            }
        }
        colours.iter().zip(around).map(hash).collect()
    }

    /// Value numbers: each row's shape, with all the earlier rows that it depends on.
    fn value_numbers(&self, shapes: &[u64]) -> Vec<u64> {
        let mut numbers = shapes.to_vec();
        for (row, reads) in self.reads.iter().enumerate() {
            let source = |read: &Read| {
                hash((read.position, read.writer.map(|it| numbers[it as usize]), read.offset))
            };
            numbers[row] = hash((shapes[row], sum(reads.iter().map(source))));
        }
        numbers
    }

    /// Colourings of the rows, the most telling first.
    fn colourings(&self) -> Vec<Vec<u64>> {
        let shapes: Vec<_> = self.shapes.iter().map(|(shape, _)| hash(shape)).collect();
        let numbers = self.value_numbers(&shapes);
        let widening = |first: Vec<u64>| {
            std::iter::successors(Some(first), |colours| Some(self.refine(colours)))
                .take(WIDEST + 1)
        };
        let mut colourings: Vec<_> = widening(shapes).skip(1).chain(widening(numbers)).collect();
        colourings.reverse();
        colourings
    }
}

/// For each row on the left, the row on the right that has its place in the data flow.
fn twins(sides: &[Side; 2]) -> Vec<Option<u32>> {
    let mut twins = sides.each_ref().map(|side| vec![None; side.shapes.len()]);
    for (left, right) in sides[0].colourings().into_iter().zip(sides[1].colourings()) {
        let mut single = Vec::new();
        for (side, colours) in [left, right].into_iter().enumerate() {
            let rows =
                (0u32..).zip(colours).filter(|&(row, _)| twins[side][row as usize].is_none());
            single.extend(rows.map(|(row, colour)| (colour, side, row)));
        }
        sort::ascending(&mut single);
        for alike in single.chunk_by(|a, b| a.0 == b.0) {
            let (left, right) = alike.split_at(alike.partition_point(|it| it.1 == 0));
            // With unequal counts, the alignment knows better which of them is the odd one.
            for (&(.., a), &(.., b)) in left.iter().zip(right).filter(|_| left.len() == right.len())
            {
                (twins[0][a as usize], twins[1][b as usize]) = (Some(b), Some(a));
            }
        }
    }
    let [twins, _] = twins;
    twins
}

/// Every row of both sides, in the left side's order.
fn pair(sides: &[Side; 2]) -> Vec<Rows> {
    let twins = twins(sides);
    let mut has_twin = vec![false; sides[1].shapes.len()];
    twins.iter().flatten().for_each(|&row| has_twin[row as usize] = true);
    let shape = |side: usize, row: u32| &sides[side].shapes[row as usize].0;
    let likeness = |a: u32, b: u32| match (shape(0, a), shape(1, b)) {
        _ if twins[a as usize].is_some() => 0,
        (a, b) if a == b => SAME_SHAPE,
        (Ok(a), Ok(b)) if a.opcode == b.opcode => SAME_OPCODE,
        _ => 0,
    };
    let anchors = (0..).zip(&twins).zip(align::in_place(&twins));
    let anchors = anchors.filter_map(|((a, b), stays)| Some((a, b.filter(|_| stays)?)));
    let ends = (twins.len() as u32, has_twin.len() as u32);
    let (mut pairs, mut from) = (Vec::new(), (0, 0));
    for (a, b) in anchors.chain([ends]) {
        let left: Vec<_> = (from.0..a).collect();
        let right: Vec<_> = (from.1..b).filter(|&row| !has_twin[row as usize]).collect();
        align::align(&left, &right, &likeness, &mut pairs);
        pairs.extend(((a, b) != ends).then_some([Some(a), Some(b)]));
        from = (a + 1, b + 1);
    }
    for [left, right] in &mut pairs {
        *right = right.or(left.and_then(|row| twins[row as usize]));
    }
    pairs
}

/// Two instructions are the same if they have one shape and one size, read what the same
/// instructions wrote, and jump to the same place.
pub fn compare(left: &Compilation, right: &Compilation) -> Vec<(Rows, Change)> {
    let sides = [left, right].map(Side::of);
    let pairs = pair(&sides);
    let mut pair_of = sides.each_ref().map(|side| vec![0; side.shapes.len()]);
    for (index, rows) in pairs.iter().enumerate() {
        for (side, row) in rows.iter().enumerate() {
            row.inspect(|&row| pair_of[side][row as usize] = index);
        }
    }
    // A schedule may put another instruction first at a label, so a place is known by the set of
    // the paired rows above it.
    let places = pair_of.each_ref().map(|pair_of| {
        let weight = |&pair: &usize| if pairs[pair].contains(&None) { 0 } else { hash(pair + 1) };
        let below = pair_of.iter().scan(0u64, |sum, pair| {
            *sum = sum.wrapping_add(weight(pair));
            Some(*sum)
        });
        [0].into_iter().chain(below).collect::<Vec<_>>()
    });
    let meaning = |side: usize, row: u32| {
        let (Side { shapes, reads, targets }, row) = (&sides[side], row as usize);
        let read =
            |it: &Read| (it.position, it.writer.map(|it| pair_of[side][it as usize]), it.offset);
        let mut reads: Vec<_> = reads[row].iter().map(read).collect();
        sort::ascending(&mut reads);
        let place = |target: &Result<u32, i32>| target.map(|row| places[side][row as usize]);
        (&shapes[row], reads, targets[row].iter().map(place).collect::<Vec<_>>())
    };

    let mut equals = vec![None; sides[0].shapes.len()];
    for &[a, b] in &pairs {
        if let Some((a, b)) = a.zip(b).filter(|&(a, b)| meaning(0, a) == meaning(1, b)) {
            equals[a as usize] = Some(b);
        }
    }
    let stays = align::in_place(&equals);
    let change = |rows: Rows| match rows {
        [Some(a), Some(_)] if stays[a as usize] => Change::Same,
        [Some(a), Some(_)] if equals[a as usize].is_some() => Change::Moved,
        [Some(_), Some(_)] => Change::Changed,
        _ => Change::Added,
    };
    pairs.iter().map(|&rows| (rows, change(rows))).collect()
}
