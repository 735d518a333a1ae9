//! Matches the rows of two listings.

use crate::hardware::isa::{Detail, Inst, Operand, Place, Region};

/// Longer lists are aligned a window at a time, which keeps the work linear.
const WINDOW: usize = 256;

/// An instruction without the numbers of its registers and the lengths of its jumps.
pub type Shape = Inst<(), ()>;

pub fn shape<R: Copy, F>(inst: &Inst<R, F>) -> Shape {
    let operand = |operand: &Operand<R>, is_scalar: bool| Operand {
        place: match operand.place {
            // Scalars share registers, so a scalar's offset is a part of its number.
            Place::Grf { offset, .. } => {
                Place::Grf { reg: (), offset: if is_scalar { 0 } else { offset } }
            }
            Place::Arf { reg, offset } => Place::Arf { reg: reg.kind(), offset },
            Place::Indirect { address, offset } => Place::Indirect { address, offset },
            Place::Imm(bits) => Place::Imm(bits),
            Place::Absent => Place::Absent,
        },
        ty: operand.ty,
        region: operand.region,
        negate: operand.negate,
        abs: operand.abs,
        channels: operand.channels,
    };
    Inst {
        opcode: inst.opcode,
        exec: inst.exec,
        pred: inst.pred,
        cond: inst.cond,
        flag: (),
        saturate: inst.saturate,
        control: inst.control,
        dst: operand(&inst.dst, inst.exec.size == 1),
        src: inst.src.each_ref().map(|source| operand(source, source.region == Region::SCALAR)),
        detail: if let Detail::Branch { .. } = inst.detail { Detail::None } else { inst.detail },
    }
}

/// Pairs two lists of rows in order, for the highest sum of `likeness`. A likeness of 0 is no pair.
pub fn align(
    mut left: &[u32],
    mut right: &[u32],
    likeness: &dyn Fn(u32, u32) -> u16,
    pairs: &mut Vec<[Option<u32>; 2]>,
) {
    while !left.is_empty() || !right.is_empty() {
        let (rows, columns) = (left.len().min(WINDOW), right.len().min(WINDOW));
        let at = |row: usize, column: usize| row * (columns + 1) + column;
        let mut best = vec![0; at(rows, columns) + 1];
        for row in (0..rows).rev() {
            for column in (0..columns).rev() {
                let paired = best[at(row + 1, column + 1)] + likeness(left[row], right[column]);
                best[at(row, column)] =
                    paired.max(best[at(row + 1, column)]).max(best[at(row, column + 1)]);
            }
        }
        // Near a window's end the choice is blind to what follows, so half is left for the next.
        let is_last = rows == left.len() && columns == right.len();
        let (mut row, mut column) = (0, 0);
        while (row, column) != (rows, columns) && (is_last || row.max(column) < WINDOW / 2) {
            let here = best[at(row, column)];
            let like =
                if row < rows && column < columns { likeness(left[row], right[column]) } else { 0 };
            let is_pair = like > 0 && here == best[at(row + 1, column + 1)] + like;
            let takes_left = is_pair || (row < rows && here == best[at(row + 1, column)]);
            let takes_right = is_pair || !takes_left;
            pairs.push([takes_left.then(|| left[row]), takes_right.then(|| right[column])]);
            row += usize::from(takes_left);
            column += usize::from(takes_right);
        }
        (left, right) = (&left[row..], &right[column..]);
    }
}

/// Given each row's former position, marks the most rows that can be said not to have moved.
pub fn in_place(former: &[Option<u32>]) -> Vec<bool> {
    // The row that ends the best rising sequence of each length, and each row's predecessor in it.
    let mut ends: Vec<usize> = Vec::new();
    let mut before = vec![None; former.len()];
    for (row, position) in former.iter().enumerate().filter(|(_, position)| position.is_some()) {
        let length = ends.partition_point(|&end| former[end] < *position);
        before[row] = length.checked_sub(1).map(|shorter| ends[shorter]);
        match ends.get_mut(length) {
            Some(end) => *end = row,
            None => ends.push(row),
        }
    }
    let mut stays = vec![false; former.len()];
    std::iter::successors(ends.last().copied(), |&row| before[row])
        .for_each(|row| stays[row] = true);
    stays
}

#[cfg(test)]
mod tests {
    use super::{align, in_place};

    #[test]
    fn insertions_are_found_across_windows() {
        let left: Vec<u32> = (0..2000).collect();
        let right: Vec<u32> = (0..2100).filter(|row| row % 7 != 0).collect();
        let mut pairs = Vec::new();
        align(&left, &right, &|a, b| (a == b).into(), &mut pairs);
        let side = |index: usize| pairs.iter().filter_map(|pair| pair[index]).collect::<Vec<_>>();
        assert_eq!((side(0), side(1)), (left, right));
        assert_eq!(pairs.len(), 2000 + (2000..2100).filter(|row| row % 7 != 0).count());
    }

    #[test]
    fn one_hoisted_row_is_the_one_that_moved() {
        let stays = in_place(&[Some(3), Some(0), None, Some(1), Some(2), Some(4)]);
        assert_eq!(stays, [false, true, false, true, true, true]);
    }
}
