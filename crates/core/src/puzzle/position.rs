use itertools::Itertools;

use super::{Board, Move, Shape, goal::same_shape};
use crate::{Result, ensure};

/// A board as a search sees it: each tile is known by its *home*, the cell it has in the goal.
/// That makes every goal alike, but for the home of the blank.
#[derive(Clone, Debug)]
pub struct Position {
    shape: Shape,
    blank: u8,
    blank_home: u8,
    // Full-size arrays, so that a `u8` indexes them with no bounds check.
    /// By cell. The blank counts as the tile whose home is `blank_home`.
    homes: [u8; Shape::MAX_CELLS],
    /// By home: the inverse of `homes`.
    cells: [u8; Shape::MAX_CELLS],
}

/// One tile's move to the cell beside it.
#[derive(Clone, Copy, Debug)]
pub struct Slide {
    pub(crate) home: u8,
    pub(crate) from: u8,
    pub(crate) to: u8,
}

impl Slide {
    /// The home of the tile that moved.
    #[inline]
    pub fn home(self) -> usize {
        self.home.into()
    }

    /// The cell that it left, where the blank is now.
    #[inline]
    pub fn from(self) -> usize {
        self.from.into()
    }

    /// The cell that it is in now.
    #[inline]
    pub fn to(self) -> usize {
        self.to.into()
    }

    #[inline]
    pub(crate) fn reversed(self) -> Slide {
        Slide { home: self.home, from: self.to, to: self.from }
    }
}

impl Position {
    pub(crate) fn from_homes(shape: Shape, blank_home: usize, homes: &[u8]) -> Position {
        let blank_home = blank_home as u8;
        let zeros = [0; Shape::MAX_CELLS];
        let mut position = Position { shape, blank: 0, blank_home, homes: zeros, cells: zeros };
        position.arrange(homes);
        position
    }

    /// Becomes the position with these [`homes`](Self::homes), keeping its goal.
    #[inline]
    pub(crate) fn arrange(&mut self, homes: &[u8]) {
        self.arrange_by(|cell| homes[cell]);
    }

    /// As [`arrange`](Self::arrange), given the home of each cell's tile.
    #[inline]
    pub(crate) fn arrange_by(&mut self, home_at: impl Fn(usize) -> u8) {
        for cell in 0..self.shape.cells() {
            self.homes[cell] = home_at(cell);
            self.cells[usize::from(self.homes[cell])] = cell as u8;
        }
        self.blank = self.cells[self.blank_home()];
    }

    /// Its rows and columns.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The cell of the blank.
    #[inline]
    pub fn blank(&self) -> usize {
        self.blank.into()
    }

    /// The cell of the blank in the goal.
    #[inline]
    pub fn blank_home(&self) -> usize {
        self.blank_home.into()
    }

    /// The cell and the home of every tile, in reading order. The blank is no tile.
    pub fn tiles(&self) -> impl Iterator<Item = (usize, usize)> {
        let homes = self.homes().iter().map(|&home| usize::from(home));
        homes.enumerate().filter(|&(cell, _)| cell != self.blank())
    }

    #[inline]
    pub(crate) fn homes(&self) -> &[u8] {
        &self.homes[..self.shape.cells()]
    }

    #[inline]
    pub(crate) fn home_at(&self, cell: u8) -> u8 {
        self.homes[usize::from(cell)]
    }

    #[inline]
    pub(crate) fn cell_of(&self, home: u8) -> u8 {
        self.cells[usize::from(home)]
    }

    pub(crate) fn is_solved(&self) -> bool {
        self.tiles().all(|(cell, home)| cell == home)
    }

    /// Every solution's length has the parity of this.
    pub(crate) fn blank_distance(&self) -> u32 {
        self.shape.distance(self.blank(), self.blank_home())
    }

    /// The problem of getting from the goal to here. Its solutions, undone, solve this one.
    pub(crate) fn reversed(&self) -> Position {
        Position { blank: self.blank_home, blank_home: self.blank, homes: self.cells, cells: self.homes, ..*self }
    }

    /// The slide of the tile in a cell beside the blank.
    #[inline]
    pub(crate) fn slide_from(&self, from: u8) -> Slide {
        Slide { home: self.home_at(from), from, to: self.blank }
    }

    #[inline]
    pub(crate) fn apply(&mut self, slide: Slide) {
        self.homes[slide.to()] = slide.home;
        self.homes[slide.from()] = self.blank_home;
        self.cells[slide.home()] = slide.to;
        self.cells[usize::from(self.blank_home)] = slide.from;
        self.blank = slide.from;
    }
}

#[doc(hidden)]
impl Position {
    pub fn new(board: &Board, goal: &Board) -> Result<Position> {
        same_shape(board.shape(), goal.shape())?;
        ensure!(board.is_whole_set() && goal.is_whole_set(), "this needs boards that have each number once");
        let home_of_tile = goal.cells_by_tile();
        let homes = board.tiles().iter().map(|&tile| home_of_tile[usize::from(tile)]).collect_vec();
        Ok(Position::from_homes(board.shape(), home_of_tile[0].into(), &homes))
    }

    pub fn manhattan_distance(&self) -> usize {
        self.tiles().map(|(cell, home)| self.shape.distance(cell, home) as usize).sum()
    }

    /// What a legal move would do.
    #[inline]
    pub fn slide_for(&self, step: Move) -> Slide {
        self.slide_from(self.blank.wrapping_add_signed(self.shape.offset(step) as i8))
    }

    /// Makes a legal move.
    #[inline]
    pub fn step(&mut self, step: Move) -> Slide {
        let slide = self.slide_for(step);
        self.apply(slide);
        slide
    }
}
