use std::fmt;

use super::{Board, Move, Shape};
use crate::{Error, Result};

/// The arrangement to reach. Parsing takes `blank-last`, `blank-first`, `snail` or a board.
///
/// ```
/// use taquin::{Goal, Shape};
///
/// let snail = Goal::Snail.board(Shape::new(3, 3)?)?;
/// assert_eq!(snail.to_string(), "1 2 3/8 0 4/7 6 5");
/// # Ok::<(), taquin::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// The tiles in reading order, then the blank.
    #[default]
    BlankLast,
    /// The blank, then the tiles in reading order, as in most research.
    BlankFirst,
    /// The tiles in a clockwise spiral from the top left, ending in the blank.
    Snail,
    /// Any board.
    Board(Board),
}

impl Goal {
    pub(crate) const NAMED: [Goal; 3] = [Goal::BlankLast, Goal::BlankFirst, Goal::Snail];

    /// The goal with this name, in any case.
    pub(crate) fn named(name: &str) -> Option<Goal> {
        Goal::NAMED.into_iter().find(|goal| goal.to_string().eq_ignore_ascii_case(name.trim()))
    }

    /// This goal on a given shape.
    ///
    /// # Errors
    /// If the goal is a board of another shape.
    pub fn board(&self, shape: Shape) -> Result<Board> {
        let cells = shape.cells();
        let tiles = match self {
            Goal::BlankLast => (1..=cells).map(|tile| (tile % cells) as u8).collect(),
            Goal::BlankFirst => (0..cells).map(|tile| tile as u8).collect(),
            Goal::Snail => spiral(shape),
            Goal::Board(board) => {
                same_shape(shape, board.shape())?;
                return Ok(board.clone());
            }
        };
        Ok(Board::of_whole_set(shape, tiles))
    }

    /// The named goal that `board` is, or else the board itself.
    pub fn of(board: &Board) -> Goal {
        let named = Goal::NAMED.into_iter().find(|goal| goal.board(board.shape()).is_ok_and(|it| it == *board));
        named.unwrap_or_else(|| Goal::Board(board.clone()))
    }
}

pub(super) fn same_shape(board: Shape, goal: Shape) -> Result<()> {
    if board == goal { Ok(()) } else { Err(Error::invalid(format!("the board is {board} but its goal is {goal}"))) }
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

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Goal::BlankLast => f.write_str("blank-last"),
            Goal::BlankFirst => f.write_str("blank-first"),
            Goal::Snail => f.write_str("snail"),
            Goal::Board(board) => write!(f, "{board}"),
        }
    }
}
