//! The order of a pattern's tiles, read row by row, and its rank among all orders.
//!
//! A tile's *label* is its place in the goal's order, so the goal has rank 0. Ranks are lexicographic.

use std::array;

/// The most tiles in a pattern. Ten on 4x4 would take 12 GB.
pub const MAX_TILES: usize = 9;

pub const FACTORIALS: [u32; 16] = {
    let (mut factorials, mut n) = ([1; 16], 1);
    while n <= MAX_TILES {
        factorials[n] = factorials[n - 1] * n as u32;
        n += 1;
    }
    factorials
};

/// The set of cells and the rank of the order, given the cell of each label.
#[inline(always)]
pub fn locate(cells: &[u8]) -> (u32, u32) {
    let set = cells.iter().fold(0_u32, |set, &cell| set | 1 << (cell % 32));
    let (mut smaller, mut rank) = (0_u32, 0);
    for &cell in cells {
        let later = |set: u32| (set >> 1 >> (cell % 32)).count_ones();
        rank += later(smaller) * FACTORIALS[later(set) as usize % 16];
        smaller |= 1 << (cell % 32);
    }
    (set, rank)
}

pub fn rank(labels: &[u8]) -> u32 {
    let digit = |at: usize| labels[at..].iter().filter(|&&later| later < labels[at]).count() as u32;
    (0..labels.len()).map(|at| digit(at) * FACTORIALS[labels.len() - 1 - at]).sum()
}

/// Steps to the order with the next rank. The last order stays as it is.
pub fn advance(labels: &mut [u8]) {
    if let Some(pivot) = labels.windows(2).rposition(|pair| pair[0] < pair[1]) {
        let larger = labels.iter().rposition(|&label| label > labels[pivot]).unwrap_or(pivot);
        labels.swap(pivot, larger);
        labels[pivot + 1..].reverse();
    }
}

/// For each rank in turn, the rank after the tile in place `from` moves to place `to`.
pub fn moved_ranks(tiles: usize, from: usize, to: usize) -> impl Iterator<Item = u32> {
    let mut labels: [u8; MAX_TILES] = array::from_fn(|label| label as u8);
    (0..FACTORIALS[tiles]).map(move |_| {
        let mut moved = labels;
        if from < to {
            moved[from..=to].rotate_left(1)
        } else {
            moved[to..=from].rotate_right(1)
        }
        advance(&mut labels[..tiles]);
        rank(&moved[..tiles])
    })
}

/// The place in the order of the tile in `cell`.
#[inline(always)]
pub fn place(set: impl Into<u64>, cell: usize) -> usize {
    (set.into() & ((1 << cell) - 1)).count_ones() as usize
}
