//! Sets of cells as bit masks, on boards of up to 32 cells.

use std::{array, iter};

use crate::{Move, Shape};

/// Sets of cells are `u32` masks.
pub const MAX_CELLS: usize = 32;

/// The cells of a set, lowest first.
#[inline]
pub fn cells_in(set: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut set = set.into();
    iter::from_fn(move || {
        let cell = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        cell
    })
}

/// The masks with which a set of cells, a bit for each, is moved about a board.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// The board's shape.
    pub shape: Shape,
    /// The set of every cell.
    pub all: u32,
    first_col: u32,
    last_col: u32,
    dark: u32,
    /// The column of each cell, to spare a division.
    cols: [u8; MAX_CELLS],
}

impl Grid {
    /// The masks of a shape with up to [`MAX_CELLS`] cells.
    pub fn new(shape: Shape) -> Grid {
        let first_col = (0..shape.rows()).map(|row| 1_u32 << (row * shape.cols())).sum();
        Grid {
            shape,
            all: u32::MAX >> (MAX_CELLS - shape.cells()),
            first_col,
            last_col: first_col << (shape.cols() - 1),
            dark: (0..shape.cells()).map(|cell| (shape.distance(0, cell) % 2) << cell).sum(),
            cols: array::from_fn(|cell| shape.locate(cell).1 as u8),
        }
    }

    /// The set moved one step, less whatever falls off the board.
    #[inline]
    pub fn shifted(self, set: u32, step: Move) -> u32 {
        match step {
            Move::Up => set >> self.shape.cols(),
            Move::Left => (set & !self.first_col) >> 1,
            Move::Right => (set & !self.last_col) << 1,
            Move::Down => set << self.shape.cols() & self.all,
        }
    }

    /// The cells that a blank at `blank` can reach without moving any of `tiles`.
    #[inline]
    pub fn region(self, tiles: u32, blank: usize) -> u32 {
        let mut region = 1 << blank;
        loop {
            let beside = Move::ALL.iter().fold(region, |set, &step| set | self.shifted(region, step));
            if beside & !tiles == region {
                return region;
            }
            region = beside & !tiles;
        }
    }

    /// Every region that `tiles` leave, by lowest cell.
    pub fn regions(self, tiles: u32) -> impl Iterator<Item = u32> {
        let mut free = self.all & !tiles;
        iter::from_fn(move || {
            let region = self.region(tiles, cells_in(free).next()?);
            free &= !region;
            Some(region)
        })
    }

    /// The (from, to) cells of every move of a tile into `region`.
    pub fn slides(self, tiles: u32, region: u32) -> impl Iterator<Item = (usize, usize)> {
        Move::ALL.into_iter().flat_map(move |step| {
            let targets = cells_in(self.shifted(tiles, step) & region);
            targets.map(move |to| (to.wrapping_add_signed(-self.shape.offset(step)), to))
        })
    }

    /// The chessboard colour of the cells, summed modulo 2. Every move flips it.
    pub fn colour(self, set: u32) -> usize {
        (set & self.dark).count_ones() as usize % 2
    }

    /// By move: whether that step from `cell` comes nearer to `target`.
    #[inline]
    pub fn steps_towards(&self, cell: u8, target: u8) -> [bool; 4] {
        let col = self.cols[usize::from(cell) % MAX_CELLS];
        let target_col = self.cols[usize::from(target) % MAX_CELLS];
        let row = cell - col;
        let target_row = target - target_col;
        [target_row < row, target_col < col, target_col > col, target_row > row]
    }

    /// Every set of `size` cells, in numerical order.
    ///
    /// This is Gosper's step. Adding the lowest bit carries the lowest run of ones into one higher bit, and the rest of
    /// that run drops to the bottom: 0110 is followed by 1001.
    pub fn sets(self, size: usize) -> impl Iterator<Item = u32> {
        let sets = iter::successors(Some((1_u64 << size) - 1), |&set| {
            let carried = set + (1 << set.trailing_zeros());
            Some(carried | (set ^ carried) >> (set.trailing_zeros() + 2))
        });
        sets.take_while(move |&set| set <= self.all.into()).map(|set| set as u32)
    }
}
