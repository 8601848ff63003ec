//! What tells one table from another.

use super::grid::{Grid, cells_in};
use crate::{Shape, puzzle::Symmetry};

/// How a pattern table stores its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Encoding {
    /// Bit 1 of the value, for each region of the blank.
    ZeroAware,
    /// A byte: the least value over the regions of the blank.
    Classic,
}

/// All that a pattern table's entries depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableId {
    /// The board's shape, upright.
    pub shape: Shape,
    /// The homes of the pattern's tiles.
    pub cells: u32,
    /// The lowest cell of the region that holds the blank's home. Homes in one region share a table.
    pub blank: usize,
    /// How the values are stored.
    pub encoding: Encoding,
}

impl TableId {
    /// The one table that serves a pattern and all its turned and flipped forms, with the symmetry that
    /// carries the board onto it.
    pub fn serving(shape: Shape, cells: u32, blank_home: usize, encoding: Encoding) -> (TableId, Symmetry) {
        let grid = Grid::new(shape.upright());
        let forms = Symmetry::between(shape, grid.shape).map(|symmetry| {
            let cells = image(cells, symmetry);
            let blank = grid.region(cells, symmetry.cell(blank_home)).trailing_zeros() as usize;
            (TableId { shape: grid.shape, cells, blank, encoding }, symmetry)
        });
        let rows_spanned = |cells: u32| {
            cells.ilog2() as usize / grid.shape.cols() - cells.trailing_zeros() as usize / grid.shape.cols()
        };
        let preferred = forms.min_by_key(|(id, _)| (rows_spanned(id.cells), id.blank, id.cells));
        preferred.expect("every shape has an upright form")
    }

    /// How many tiles the pattern has.
    pub fn tiles(self) -> usize {
        self.cells.count_ones() as usize
    }

    /// The name under which the table is stored.
    pub fn file_name(self) -> String {
        let kind = if self.encoding == Encoding::Classic { "-classic" } else { "" };
        let digits = self.shape.cells().div_ceil(4);
        format!("{}-{}-{:0digits$x}-{}{kind}.pdb", self.shape, self.tiles(), self.cells, self.blank)
    }
}

pub fn image(set: u32, symmetry: Symmetry) -> u32 {
    cells_in(set).map(|cell| 1 << symmetry.cell(cell)).sum()
}
