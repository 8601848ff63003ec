use std::fmt;

use itertools::Itertools;

use super::{Move, Shape};
use crate::{Error, Remedy, Result, invalid};

/// An arrangement of the tiles 1, 2, ... and one blank, written 0. A board [with twins](Board::with_twins) may repeat
/// and skip numbers.
///
/// `Display` writes one line with `/` between rows; the alternate form, `{:#}`, writes a grid. Parsing takes both, and
/// also nested lists, a square board's cells in one row, and `_` for the blank. Digits need no spaces between them.
/// `formats::BoardParser` reads every other layout.
///
/// ```
/// use taquin::{Board, Move};
///
/// let mut board: Board = "1 2 3/4 5 6/7 0 8".parse()?;
/// assert_eq!(board.slide(Move::Right), Some(8));
/// assert_eq!(board.to_string(), "1 2 3/4 5 6/7 8 0");
/// # Ok::<(), taquin::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    shape: Shape,
    tiles: Vec<u8>,
}

impl Board {
    /// A board from its tiles, row by row, with 0 for the blank.
    ///
    /// # Errors
    /// Unless `tiles` holds each number below the shape's cell count once.
    pub fn new(shape: Shape, tiles: impl Into<Vec<u8>>) -> Result<Board> {
        let tiles = tiles.into();
        shape.check_cells(tiles.len())?;
        tile_set_fault(tiles.iter().map(|&tile| tile.into()), 0).map_or(Ok(Board { shape, tiles }), Err)
    }

    /// A board whose positive numbers may repeat and skip. Tiles with equal numbers are interchangeable.
    ///
    /// # Errors
    /// Unless `tiles` has the shape's cell count and one 0.
    pub fn with_twins(shape: Shape, tiles: impl Into<Vec<u8>>) -> Result<Board> {
        let tiles = tiles.into();
        shape.check_cells(tiles.len())?;
        match tiles.iter().filter(|&&tile| tile == 0).count() {
            0 => Err(invalid!("there is no blank")),
            1 => Ok(Board { shape, tiles }),
            blanks => Err(invalid!("there are {blanks} blanks")),
        }
    }

    /// Its numbers from the blank up.
    pub(crate) fn sorted_tiles(&self) -> Vec<u8> {
        let mut tiles = self.tiles.clone();
        tiles.sort_unstable();
        tiles
    }

    /// For tiles that are a whole set by construction.
    pub(crate) fn of_whole_set(shape: Shape, tiles: Vec<u8>) -> Board {
        debug_assert!(Board::new(shape, tiles.clone()).is_ok());
        Board { shape, tiles }
    }

    /// Its rows and columns.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The tiles row by row, with 0 for the blank.
    pub fn tiles(&self) -> &[u8] {
        &self.tiles
    }

    /// The cell of the blank.
    pub fn blank(&self) -> usize {
        self.tiles.iter().position(|&tile| tile == 0).expect("every board has a blank")
    }

    /// Moves the blank and returns the tile that slid, or leaves the board alone at an edge.
    pub fn slide(&mut self, step: Move) -> Option<u8> {
        let blank = self.blank();
        self.tiles.swap(blank, self.shape.neighbour(blank, step)?);
        Some(self.tiles[blank])
    }

    /// The board that the moves lead to.
    ///
    /// # Errors
    /// If a move takes the blank off the board.
    pub fn after(&self, moves: &[Move]) -> Result<Board> {
        let mut board = self.clone();
        for (number, &step) in (1..).zip(moves) {
            board.slide(step).ok_or_else(|| invalid!("move {number} ({}) leaves the board", step.letter()))?;
        }
        Ok(board)
    }
}

#[doc(hidden)]
impl Board {
    /// The same tiles in other cells.
    pub fn rearranged(&self, tiles: Vec<u8>) -> Board {
        let board = Board { shape: self.shape, tiles };
        debug_assert_eq!(board.sorted_tiles(), self.sorted_tiles());
        board
    }

    /// Whether it has each number below its cell count once.
    pub fn is_whole_set(&self) -> bool {
        tile_set_fault(self.tiles.iter().map(|&tile| tile.into()), 0).is_none()
    }

    /// The tile that each move slides, up to any move that leaves the board.
    pub fn tiles_slid(&self, moves: &[Move]) -> Vec<u8> {
        let mut board = self.clone();
        moves.iter().map_while(|&step| board.slide(step)).collect()
    }

    /// The moves that slide a tile with this number into the blank.
    pub fn moves_of_tile(&self, tile: u64) -> impl Iterator<Item = Move> {
        let holds_it = move |cell: usize| u64::from(self.tiles[cell]) == tile;
        Move::ALL.into_iter().filter(move |&step| self.shape.neighbour(self.blank(), step).is_some_and(holds_it))
    }

    /// The move that leads to `next`, if one does.
    pub fn move_to(&self, next: &Board) -> Option<Move> {
        Move::ALL.into_iter().find(|&step| self.after(&[step]).is_ok_and(|after| after == *next))
    }

    /// The cell of each tile, by tile.
    pub fn cells_by_tile(&self) -> Vec<u8> {
        let mut cells = vec![0; self.tiles.len()];
        for (cell, &tile) in self.tiles.iter().enumerate() {
            cells[usize::from(tile)] = cell as u8;
        }
        cells
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, row_end) = if f.alternate() {
            (self.tiles.iter().max().map_or(1, |highest| highest.to_string().len()), "\n")
        } else {
            (0, "/")
        };
        let row = |row: &[u8]| row.iter().map(|tile| format!("{tile:width$}")).join(" ");
        f.write_str(&self.tiles.chunks(self.shape.cols()).map(row).join(row_end))
    }
}

/// Why `values` are not the blank (0) and the tiles from 1, each once. Messages show tile `t` as
/// `t - lowered`, for input that counts its tiles from 0.
pub fn tile_set_fault(values: impl ExactSizeIterator<Item = u64>, lowered: u64) -> Option<Error> {
    let mut counts = vec![0_usize; values.len()];
    let mut foreign = Vec::new();
    for value in values {
        match usize::try_from(value).ok().and_then(|value| counts.get_mut(value)) {
            Some(count) => *count += 1,
            None => foreign.push(value - lowered),
        }
    }
    if counts.iter().all(|&count| count == 1) {
        return None;
    }
    let tiles_where = |wanted: fn(usize) -> bool| {
        (1..counts.len()).filter(|&tile| wanted(counts[tile])).map(|tile| tile as u64 - lowered).collect()
    };
    let mut faults = Vec::new();
    let mut report = |tiles: Vec<u64>, one: &str, many: &str| match tiles.len() {
        0 => {}
        1 => faults.push(format!("{} {one}", name_tiles(&tiles))),
        _ => faults.push(format!("{} {many}", name_tiles(&tiles))),
    };
    report(foreign, "is too large for this board", "are too large for this board");
    report(tiles_where(|count| count == 2), "appears twice", "appear twice");
    report(tiles_where(|count| count > 2), "appears many times", "appear many times");
    report(tiles_where(|count| count == 0), "is missing", "are missing");
    match counts[0] {
        0 => faults.push("there is no blank".into()),
        1 => {}
        blanks => faults.insert(0, format!("there are {blanks} blanks")),
    }
    let may_have_twins = counts[0] == 1 && counts.iter().any(|&count| count > 1);
    Some(Error::invalid(faults.join(" and ")).with_remedy(may_have_twins.then_some(Remedy::AllowTwins)))
}

/// "tile 7" or "tiles 7, 9", cut short if long.
pub fn name_tiles(tiles: &[impl fmt::Display]) -> String {
    const SHOWN: usize = 8;
    let plural = if tiles.len() == 1 { "" } else { "s" };
    format!("tile{plural} {}{}", tiles.iter().take(SHOWN).join(", "), if tiles.len() > SHOWN { ", ..." } else { "" })
}
