//! Stable sorting, through one copy of the library's code.
//!
//! A call of `slice::sort` adds a kilobyte to the gzipped wasm module for each type and key, so
//! these sort indices instead, and then move the items.

use std::cmp::Ordering;

pub fn ascending<T: Ord>(items: &mut [T]) {
    by(items, T::cmp);
}

pub fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |a, b| key(a).cmp(&key(b)));
}

pub fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if !items.is_sorted_by(|a, b| compare(a, b).is_le()) {
        let order = order(items.len(), &|a, b| compare(&items[a], &items[b]));
        reorder(items, order);
    }
}

#[inline(never)]
fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<u32> {
    let mut order: Vec<_> = (0..count as u32).collect();
    order.sort_by(|&a, &b| compare(a as usize, b as usize));
    order
}

/// Puts the item at `order[n]` in place `n`. Follows the cycles, since most items stay put.
pub fn reorder<T>(items: &mut [T], mut order: Vec<u32>) {
    for start in 0..items.len() {
        let mut place = start;
        loop {
            let from = std::mem::replace(&mut order[place], place as u32) as usize;
            if from == start {
                break;
            }
            items.swap(place, from);
            place = from;
        }
    }
}

/// As [`reorder`], with one move for each item in place of a swap, which pays for large ones.
pub fn reorder_copies<T: Copy>(items: &mut [T], mut order: Vec<u32>) {
    for start in 0..items.len() {
        if order[start] as usize != start {
            let (first, mut place) = (items[start], start);
            while let from = std::mem::replace(&mut order[place], place as u32) as usize
                && from != start
            {
                items[place] = items[from];
                place = from;
            }
            items[place] = first;
        }
    }
}
