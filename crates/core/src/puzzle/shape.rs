use std::str::FromStr;

use derive_more::Display;

use super::Move;
use crate::{Error, Result, ensure, invalid};

/// The rows and columns of a board, each from 2 to 16. Cells count from 0, row by row.
///
/// ```
/// let shape: taquin::Shape = "3x5".parse()?;
/// assert_eq!((shape.rows(), shape.cols(), shape.cells()), (3, 5, 15));
/// # Ok::<(), taquin::Error>(())
/// ```
#[derive(Display, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
// The text is made whole first, so that a width in the caller's format applies to it.
#[display("{}", format!("{rows}x{cols}"))]
pub struct Shape {
    rows: u8,
    cols: u8,
}

impl Shape {
    /// A shape of `rows` by `cols`.
    ///
    /// # Errors
    /// If a side is under 2 or over 16.
    pub fn new(rows: usize, cols: usize) -> Result<Shape> {
        ensure!(
            rows.min(cols) >= 2 && rows.max(cols) <= Self::MAX_SIDE,
            "boards run from 2x2 to 16x16, and {rows}x{cols} is outside that"
        );
        Ok(Shape { rows: rows as u8, cols: cols as u8 })
    }

    /// The height.
    #[inline]
    pub fn rows(self) -> usize {
        self.rows.into()
    }

    /// The width.
    #[inline]
    pub fn cols(self) -> usize {
        self.cols.into()
    }

    /// The number of tiles, plus one for the blank.
    #[inline]
    pub fn cells(self) -> usize {
        self.rows() * self.cols()
    }

    /// The row and column of a cell.
    #[inline]
    pub fn locate(self, cell: usize) -> (usize, usize) {
        (cell / self.cols(), cell % self.cols())
    }

    /// The Manhattan distance between two cells.
    pub fn distance(self, from: usize, to: usize) -> u32 {
        let from = self.locate(from);
        let to = self.locate(to);
        (from.0.abs_diff(to.0) + from.1.abs_diff(to.1)) as u32
    }

    /// The cell one step from `cell`, unless that is off the board.
    pub fn neighbour(self, cell: usize, step: Move) -> Option<usize> {
        let (row, col) = self.locate(cell);
        let inside = [row > 0, col > 0, col + 1 < self.cols(), row + 1 < self.rows()];
        inside[step as usize].then(|| cell.wrapping_add_signed(self.offset(step)))
    }

    /// What a step adds to a cell's number.
    #[inline]
    pub(crate) fn offset(self, step: Move) -> isize {
        let cols = self.cols() as isize;
        [-cols, -1, 1, cols][step as usize]
    }
}

#[doc(hidden)]
impl Shape {
    pub const MAX_SIDE: usize = 16;

    pub const MAX_CELLS: usize = Self::MAX_SIDE * Self::MAX_SIDE;

    pub fn check_cells(self, given: usize) -> Result<()> {
        ensure!(given == self.cells(), "a {self} board has {} cells, not {given}", self.cells());
        Ok(())
    }

    /// The square with this many cells, if there is one.
    pub fn square(cells: usize) -> Option<Shape> {
        Shape::new(cells.isqrt(), cells.isqrt()).ok().filter(|shape| shape.cells() == cells)
    }

    /// The steps that stay on the board, as a set for [`Move::each_in`].
    pub fn legal_moves(self, cell: usize) -> u32 {
        let legal = Move::ALL.into_iter().filter(|&step| self.neighbour(cell, step).is_some());
        legal.map(|step| 1 << step as u32).sum()
    }

    pub fn transposed(self) -> Shape {
        Shape { rows: self.cols, cols: self.rows }
    }

    /// This shape or its transpose, whichever is no wider than it is tall.
    pub fn upright(self) -> Shape {
        if self.cols > self.rows { self.transposed() } else { self }
    }
}

impl FromStr for Shape {
    type Err = Error;

    /// Reads `ROWSxCOLS`, or one number for a square.
    fn from_str(text: &str) -> Result<Shape> {
        let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (rows.trim().parse(), cols.trim().parse()) {
            (Ok(rows), Ok(cols)) => Shape::new(rows, cols),
            _ => Err(invalid!("`{text}` is not a size: write ROWSxCOLS, as in 4x4")),
        }
    }
}
