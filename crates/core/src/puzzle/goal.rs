use derive_more::{Display, From};
use itertools::Itertools;

use super::{Board, Move, PartialBoard, Shape};
use crate::{Result, ensure};

/// What is to be reached. Parsing takes `blank-last`, `blank-first`, `snail`, `rows`, `columns`, `fringes`,
/// `checkerboard`, `first-row`, `first-fringe`, or a board, in which `?` leaves a cell open.
///
/// In the four *class goals* the blank ends last, and each tile in any cell of the same class as its blank-last home.
///
/// ```
/// use taquin::{Goal, Shape};
///
/// let snail = Goal::Snail.board(Shape::new(3, 3)?)?;
/// assert_eq!(snail.to_string(), "1 2 3/8 0 4/7 6 5");
/// # Ok::<(), taquin::Error>(())
/// ```
#[derive(Display, From, Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[display(rename_all = "kebab-case")]
pub enum Goal {
    /// The tiles in reading order, then the blank.
    #[default]
    BlankLast,
    /// The blank, then the tiles in reading order, as in most research.
    BlankFirst,
    /// The tiles in a clockwise spiral from the top left, ending in the blank.
    Snail,
    /// Any board.
    #[from]
    Board(Board),
    /// The class goal whose classes are the rows.
    Rows,
    /// The class goal whose classes are the columns.
    Columns,
    /// The class goal whose classes are the top row with the left column, then the same of what is left, and so on.
    Fringes,
    /// The class goal whose classes are the two colours of a chessboard.
    Checkerboard,
    /// The top row as blank-last has it, and the other tiles anywhere.
    FirstRow,
    /// The top row and the left column as blank-last has them, and the other tiles anywhere.
    FirstFringe,
    /// A board with open cells.
    Partial(PartialBoard),
}

impl Goal {
    const ARRANGEMENTS: [Goal; 3] = [Goal::BlankLast, Goal::BlankFirst, Goal::Snail];

    /// The shape that it has, if it is written out.
    pub fn shape(&self) -> Option<Shape> {
        match self {
            Goal::Board(board) => Some(board.shape()),
            Goal::Partial(partial) => Some(partial.shape()),
            _ => None,
        }
    }

    /// Whether it names a tile for every cell, as class goals and partial ones do not.
    pub fn is_whole(&self) -> bool {
        matches!(self, Goal::Board(_)) || Goal::ARRANGEMENTS.contains(self)
    }

    /// The class of each cell, if this is a class goal. The blank's is 0.
    pub(super) fn cell_classes(&self, shape: Shape) -> Option<Vec<u8>> {
        let class: fn((usize, usize)) -> usize = match self {
            Goal::Rows => |(row, _)| row,
            Goal::Columns => |(_, col)| col,
            Goal::Fringes => |(row, col)| row.min(col),
            Goal::Checkerboard => |(row, col)| (row + col) % 2,
            _ => return None,
        };
        Some((0..shape.cells() - 1).map(|cell| 1 + class(shape.locate(cell)) as u8).chain([0]).collect())
    }

    /// The number that each cell must hold, for a board whose sorted numbers are these.
    pub(super) fn wanted_numbers(&self, shape: Shape, numbers: &[u8]) -> Result<Vec<Option<u8>>> {
        let board = self.board(shape)?;
        Ok(match self {
            Goal::Partial(partial) => partial.tiles().to_vec(),
            Goal::Board(_) => board.tiles().iter().copied().map(Some).collect(),
            _ => {
                let is_named = |(row, col): (usize, usize)| match self {
                    Goal::FirstRow => row == 0,
                    Goal::FirstFringe => row == 0 || col == 0,
                    _ => true,
                };
                let number =
                    |(cell, &place): (usize, &u8)| is_named(shape.locate(cell)).then(|| numbers[usize::from(place)]);
                board.tiles().iter().enumerate().map(number).collect()
            }
        })
    }

    /// This goal on a given shape. Of the boards that meet a class goal or a partial one, it gives the tidiest.
    ///
    /// # Errors
    /// If the goal is a board of another shape.
    pub fn board(&self, shape: Shape) -> Result<Board> {
        let cells = shape.cells();
        same_shape(shape, self.shape().unwrap_or(shape))?;
        Board::with_twins(
            shape,
            match self {
                Goal::BlankFirst => (0..cells).map(|tile| tile as u8).collect(),
                Goal::Snail => spiral(shape),
                Goal::Board(board) => board.tiles().to_vec(),
                Goal::Partial(partial) => partial.filled(),
                _ => (1..=cells).map(|tile| (tile % cells) as u8).collect(),
            },
        )
    }

    /// The named goal that `board` is, or else the board itself.
    pub fn of(board: &Board) -> Goal {
        let named = Goal::ARRANGEMENTS.into_iter().find(|goal| goal.board(board.shape()).is_ok_and(|it| it == *board));
        named.unwrap_or_else(|| Goal::Board(board.clone()))
    }
}

#[doc(hidden)]
impl Goal {
    /// The same goal under its name, if it is a board that has one.
    pub fn by_name(&self) -> Goal {
        if let Goal::Board(board) = self { Goal::of(board) } else { self.clone() }
    }

    pub const NAMES: &str =
        "blank-last, blank-first, snail, rows, columns, fringes, checkerboard, first-row, first-fringe";

    /// The goal with this name, in any case, and with a space or an underscore for its hyphen.
    pub fn named(name: &str) -> Option<Goal> {
        use Goal::*;
        let name = Some(name.trim()).filter(|name| name.len() < 16)?.replace([' ', '_'], "-");
        let named = [BlankLast, BlankFirst, Snail, Rows, Columns, Fringes, Checkerboard, FirstRow, FirstFringe];
        named.into_iter().find(|goal| goal.to_string().eq_ignore_ascii_case(&name))
    }

    /// This goal for one board. A whole goal becomes the very arrangement that the board's own tiles must take.
    pub fn spelt_out_for(&self, board: &Board) -> Result<Goal> {
        let wanted = self.wanted_numbers(board.shape(), &board.sorted_tiles())?;
        if !self.is_whole() {
            return Ok(self.clone());
        }
        Board::with_twins(board.shape(), wanted.into_iter().flatten().collect_vec()).map(Goal::Board)
    }
}

pub fn same_shape(board: Shape, goal: Shape) -> Result<()> {
    ensure!(board == goal, "the board is {board} but its goal is {goal}");
    Ok(())
}

fn spiral(shape: Shape) -> Vec<u8> {
    const CLOCKWISE: [Move; 4] = [Move::Right, Move::Down, Move::Left, Move::Up];
    let mut tiles = vec![0; shape.cells()];
    let (mut cell, mut turns) = (0, 0);
    for tile in 1..shape.cells() {
        tiles[cell] = tile as u8;
        cell = loop {
            match shape.neighbour(cell, CLOCKWISE[turns % 4]) {
                Some(next) if tiles[next] == 0 => break next,
                _ => turns += 1,
            }
        };
    }
    tiles
}
