//! A goal that leaves some cells open.

use std::fmt;

use itertools::Itertools;

use super::Shape;
use crate::{Result, invalid};

/// A goal in which some cells, written `?`, may hold any tile that is left over. That includes the blank, unless a cell
/// asks for it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PartialBoard {
    shape: Shape,
    tiles: Vec<Option<u8>>,
}

impl PartialBoard {
    /// From its cells row by row, with 0 for the blank and `None` for an open cell.
    ///
    /// # Errors
    /// If the number of cells is not the shape's, or more than one asks for the blank.
    pub fn new(shape: Shape, tiles: impl Into<Vec<Option<u8>>>) -> Result<PartialBoard> {
        let tiles = tiles.into();
        shape.check_cells(tiles.len())?;
        match tiles.iter().filter(|&&tile| tile == Some(0)).count() {
            0 if !tiles.contains(&None) => Err(invalid!("there is no blank")),
            0 | 1 => Ok(PartialBoard { shape, tiles }),
            blanks => Err(invalid!("there are {blanks} blanks")),
        }
    }

    /// Its rows and columns.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The cells row by row, with 0 for the blank and `None` for an open cell.
    pub fn tiles(&self) -> &[Option<u8>] {
        &self.tiles
    }

    /// One way to fill the open cells: the lowest numbers that are not named, in order, and then the blank.
    pub(super) fn filled(&self) -> Vec<u8> {
        let is_unnamed = |tile: &u8| !self.tiles.contains(&Some(*tile));
        let open = self.tiles.iter().filter(|tile| tile.is_none()).count();
        let blank = Some(0).filter(is_unnamed);
        let mut spare = (1..=u8::MAX).filter(is_unnamed).take(open - blank.iter().len()).chain(blank);
        self.tiles.iter().filter_map(|tile| tile.or_else(|| spare.next())).collect()
    }
}

impl fmt::Display for PartialBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |tile: &Option<u8>| tile.map_or("?".into(), |tile| tile.to_string());
        let row = |row: &[Option<u8>]| row.iter().map(word).join(" ");
        f.write_str(&self.tiles.chunks(self.shape.cols()).map(row).join("/"))
    }
}
